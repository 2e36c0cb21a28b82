"""Events, conditions and groups on JutulDarcy, held against the checks of a spec and against OPM Flow."""

import itertools

import numpy as np
import pytest

from jutulgpt.checks.against_spec import SpecRun, against_spec
from jutulgpt.engines.jutuldarcy.rendering.refused_events import refused_events
from jutulgpt.engines.registry import engine_named
from jutulgpt.ledger.findings import errors
from jutulgpt.spec.arrays import write_arrays
from jutulgpt.spec.controls import Control
from jutulgpt.spec.events import EventSchedule, SetControl
from jutulgpt.units.constants import BAR, DAY
from tests.engines.solving import attempt, planned, solved_plan

FLOOD = """
grid: {size: 600 x 600 x 21 m, cells: 8 x 8 x 3}
rock: {porosity: 0.2, permeability: 150 mD}
fluid.oil.viscosity: 3 cP
initial.pressure: 230 bar
schedule.duration: 1800 days
schedule.steps: 30
solver.max_step: 10 days
"""
BLACK_OIL = FLOOD + "fluid: {system: black_oil, oil.api: 35, oil.bubble_point: 215 bar, gas.specific_gravity: 0.7}\n"

CASES = {
    "timed": FLOOD
    + """
wells:
  I1: {kind: injector, cell: [1, 1], rate: 500 m3/d, bhp_limit: 330 bar, uptime: 80 %}
  P1: {kind: producer, cell: [4, 5], liquid_rate: 250 m3/d, bhp_limit: 150 bar, uptime: 90 %}
  P2: {kind: producer, cell: [8, 8], bhp: 200 bar}
  P3: {kind: producer, cell: [8, 2], bhp: 200 bar, start: 400 days}
events:
  - {at: 300 days, well: P2, skin: 5}
  - {at: 700 days, well: P2, layers: [2, 2]}
  - {at: 900 days, well: P1, action: convert, rate: 200 m3/d, bhp_limit: 330 bar}
  - {at: 1200 days, well: I1, action: shut}
  - {at: 1500 days, well: I1, action: open}
schedule.start_date: 2027-01-01
""",
    "conditional": FLOOD
    + """
wells:
  I1: {kind: injector, cell: [1, 1], rate: 600 m3/d, bhp_limit: 330 bar}
  P1: {kind: producer, cell: [4, 4], bhp: 200 bar, max_water_cut: 60 %}
  P2: {kind: producer, cell: [8, 8], bhp: 200 bar}
  P3: {kind: producer, cell: [8, 1], bhp: 200 bar}
events:
  infill: {when: P1 water cut > 30 %, well: P3, action: drill}
  squeeze: {when: P2 water cut > 20 %, well: P2, layers: [1, 1], skin: 2}
  flip: {when: P3 water cut > 50 %, well: P3, action: convert, rate: 100 m3/d, bhp_limit: 330 bar}
  end: {when: field water cut > 70 %, action: stop}
""",
    "plateau with voidage": FLOOD
    + """
wells:
  I1: {kind: injector, cell: [1, 1], bhp_limit: 330 bar}
  I2: {kind: injector, cell: [8, 1], bhp_limit: 245 bar}
  P1: {kind: producer, cell: [3, 6], bhp_limit: 190 bar, uptime: 70 %}
  P2: {kind: producer, cell: [8, 8], bhp_limit: 190 bar}
field: {oil_rate: 500 m3/d, voidage_replacement: 1}
events.cut: {at: 1400 days, group: field, liquid_rate: 300 m3/d}
""",
    "voidage of wells on pressure": FLOOD
    + """
wells:
  I1: {kind: injector, cell: [1, 1], bhp_limit: 400 bar}
  P1: {kind: producer, cell: [8, 8], bhp: 200 bar}
field.voidage_replacement: 1
""",
    "black oil": BLACK_OIL
    + """
wells:
  W1: {kind: injector, cell: [1, 1], phase: water, reservoir_rate: 100 m3/d, bhp_limit: 330 bar}
  G1: {kind: injector, cell: [8, 1], phase: gas, bhp_limit: 350 bar}
  P1: {kind: producer, cell: [1, 8], reservoir_rate: 150 m3/d, bhp_limit: 100 bar}
  P2: {kind: producer, cell: [8, 8], liquid_rate: 100 m3/d, bhp_limit: 100 bar, max_gas_oil_ratio: 400}
groups.gas: {wells: [G1, P1, P2], reinjection: 0.6}
""",
    "gas plateau": """
fluid: {system: water_gas, gas.specific_gravity: 0.65}
grid: {size: 1000 x 1000 x 20 m, cells: 8 x 8 x 1}
rock: {porosity: 15 %, permeability: 10 mD}
initial: {water_saturation: 25 %, pressure: 300 bar, temperature: 100 °C}
wells:
  P1: {kind: producer, cell: [2, 2], bhp_limit: 60 bar}
  P2: {kind: producer, cell: [6, 6], bhp_limit: 60 bar, skin: 10, min_rate: 20000 Sm3/d}
field.gas_rate: 400000 Sm3/d
events.ease: {when: mean pressure < 220 bar, group: field, gas_rate: 300000 Sm3/d}
schedule: {duration: 2500 days, steps: 25}
solver.max_step: 10 days
""",
}


def plan_of(text, folder):
    (folder / "case.yaml").write_text(text, encoding="utf-8")
    plan = planned(folder / "case.yaml", base=folder)
    assert plan.spec, plan.findings
    return plan


def script_of(text, folder, settings):
    plan = plan_of(text, folder)
    write_arrays(plan.arrays, folder)
    return plan, engine_named("jutuldarcy", settings).render(plan.spec, folder)


@pytest.fixture
def run(settings, tmp_path):
    """The simulation of a spec, which must pass every check, those of its events and groups too."""
    folders = (tmp_path / f"run {number}" for number in itertools.count())

    def run(text, engine="jutuldarcy"):
        plan = plan_of(text, tmp_path)
        simulation = solved_plan(engine_named(engine, settings), plan, next(folders))
        assert not errors(list(against_spec(SpecRun(plan.spec, plan.arrays, simulation.case, simulation.result))))
        return simulation

    return run


def volumes(result, until):
    """The surface m³ of each phase that each well gave, and that it took."""
    seconds = np.diff(np.minimum(result.times, until), prepend=0)
    return {
        (name, phase, sign): (sign * rates).clip(min=0) @ seconds
        for name, well in result.wells.items()
        for phase, rates in well.rates.items()
        for sign in (-1, 1)
    }


@pytest.mark.jutuldarcy
@pytest.mark.opm
@pytest.mark.parametrize("name", CASES)
def test_the_engines_agree(run, name):
    ours, theirs = run(CASES[name]).result, run(CASES[name], "opm").result
    assert ours.fired == pytest.approx(theirs.fired, abs=21 * DAY)
    assert bool(ours.ended_by) == bool(theirs.ended_by) == (name == "conditional")
    end = min(ours.times[-1], theirs.times[-1])
    found, wanted = volumes(ours, end), volumes(theirs, end)
    for (well, phase, sign), volume in found.items():
        whole = max(value for (_, other, _), value in wanted.items() if other == phase)
        assert volume == pytest.approx(wanted[well, phase, sign], abs=0.01 * whole + 1), (well, phase)
    pressures = [np.trapezoid(each.mean_pressure, each.times) / np.ptp(each.times) for each in (ours, theirs)]
    assert pressures[0] == pytest.approx(pressures[1], rel=0.01)


@pytest.mark.jutuldarcy
def test_the_audit_reads_what_held_each_well(run):
    simulation = run(CASES["conditional"])
    case, result = simulation.case, simulation.result
    assert all(control.provisional for control in case.periods[0].controls.values())
    assert [control.kind for control in result.wells["P3"].in_force.values()] == ["shut", "producer", "injector"]
    before, after = result.wells["P2"].well_indices.values()
    assert 0 < after[0] < before[0] and not after[1:].any()
    assert result.field_times[-1] == result.times[-1] == result.fired["end"]
    assert case.changeable == []


@pytest.mark.jutuldarcy
def test_replaced_voidage_holds_the_pressure(run):
    simulation = run(CASES["voidage of wells on pressure"])
    assert simulation.result.mean_pressure == pytest.approx(simulation.case.pressure.mean(), abs=0.5 * BAR)
    (field,) = simulation.case.groups
    assert [(each.target, each.value) for each in field.controls] == [("voidage_replacement", 1)]


@pytest.mark.jutuldarcy
def test_an_edited_script_runs_as_edited_and_no_longer_passes_for_its_spec(settings, tmp_path):
    plan, script = script_of(CASES["conditional"], tmp_path, settings)
    text = script.read_text().replace(":P1, :water_cut, >, 0.6,", ":P1, :water_cut, >, 0.7,")
    script.write_text(text.replace("sort!(events;", "at(95.5*day, SetSkin(:P2, 1.0))\nsort!(events;"))
    (simulation,) = attempt(engine_named("jutuldarcy", settings), script).simulations
    assert simulation.case.periods[1].start == pytest.approx(95.5 * DAY)
    found = errors(list(against_spec(SpecRun(plan.spec, plan.arrays, simulation.case, simulation.result))))
    assert any("`max_water_cut` of P1 happened only after" in finding.message for finding in found)


def test_a_history_is_written_as_a_table(settings, tmp_path):
    rows = "".join(f"{30 * month},P1,{100 + month}\n" for month in range(60))
    (tmp_path / "rates.csv").write_text("time (day),well,oil rate (m3/day)\n" + rows)
    wells = "wells.P1: {kind: producer, cell: [8, 8], phase: oil, bhp_limit: 50 bar}\nhistory: rates.csv\n"
    text = script_of(FLOOD + wells, tmp_path, settings)[1].read_text()
    assert text.count("ProducerControl(") == 1
    assert "100.0, 101.0, 102.0" in text


def test_tubing_head_pressure_is_refused_by_name():
    lifted = Control(kind="producer", control="thp", phase="oil", thp=20 * BAR)
    schedule = EventSchedule(["P"], {}, [SetControl(0.0, "P", lifted)], DAY, DAY)
    assert refused_events(schedule) == ["tubing-head pressure (thp, thp_limit)"]
