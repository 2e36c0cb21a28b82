"""Events and groups on the real engines, against analytic answers, and the checks firing on altered results."""

import functools
import tempfile
from pathlib import Path

import numpy as np
import pytest

from jutulgpt.checks.against_spec import SpecRun, against_spec
from jutulgpt.engines.registry import engine_named
from jutulgpt.ledger.findings import errors
from jutulgpt.settings import load_settings
from tests.engines.solving import solved_plan
from tests.spec.planned import BAR, DAY, planned

ENGINES = [pytest.param(name, marks=getattr(pytest.mark, name)) for name in ("opm", "jutuldarcy")]
CORE = """
grid.cells = 200, 1, 1; grid.size = 1000, 100, 10 m; rock.porosity = 0.2; rock.permeability = 2 D;
initial.pressure = 200 bar; curves.exponent = 2; curves.residual = 0; curves.water.endpoint = 1;
curves.oil.endpoint = 1; fluid.water.viscosity = 1 cP; fluid.oil.viscosity = 4 cP;
wells.I.kind = injector; wells.I.cell = 1, 1; wells.I.reservoir_rate = 200 m3/d;
wells.P.kind = producer; wells.P.cell = 200, 1; wells.P.bhp = 200 bar; wells.P.max_water_cut = 90 %;
events.end.when = P water cut > 90 %; events.end.action = stop; schedule.duration = 1600 day
"""
TANK = """
fluid.phase = water; grid.cells = 5, 5, 1; grid.size = 1000, 1000, 20 m; rock.porosity = 0.2; rock.permeability = 1 D;
rock.compressibility = 6e-5 1/bar; fluid.water.compressibility = 4e-5 1/bar; initial.pressure = 200 bar;
boundaries.all = closed; wells.P.kind = producer; wells.P.cell = 3, 3; wells.P.rate = 125 m3/d; wells.P.uptime = 80 %;
events.end.when = mean pressure < 150 bar; events.end.action = stop; schedule.duration = 400 day
"""
FLOOD = """
grid.cells = 5, 5, 2; grid.size = 400, 400, 20 m; rock.permeability = 200 mD; initial.pressure = 200 bar;
schedule.duration = 2000 day; schedule.steps = 10; solver.max_step = 20 day;
wells.I.kind = injector; wells.I.cell = 1, 1; wells.A.kind = producer; wells.A.cell = 3, 3;
wells.B.kind = producer; wells.B.cell = 5, 5;
"""
EVENTS = f"""{FLOOD} injector.rate = 300 m3/d; producer.bhp = 180 bar; wells.B.start = 100 day;
events.work.at = 300 day; events.work.well = B; events.work.perforations = 1; events.work.skin = -1;
events.flip.when = A water cut > 50 %; events.flip.action = convert; events.flip.rate = 100 m3/d;
wells.I.stop = 1800 day
"""
GROUPS = f"""{FLOOD} injector.bhp_limit = 290 bar; producer.bhp_limit = 120 bar; wells.A.rate_limit = 120 m3/d;
field.liquid_rate = 200 m3/d; field.voidage_replacement = 1;
events.more.at = 1000 day; events.more.liquid_rate = 300 m3/d
"""


@functools.cache
def run(text, engine="opm"):
    made = planned(text)
    with tempfile.TemporaryDirectory() as folder:
        simulation = solved_plan(engine_named(engine, load_settings()), made, Path(folder))
    finished = SpecRun(made.spec, made.arrays, simulation.case, simulation.result)
    assert not errors(against_spec(finished))
    return finished


def faults(finished, spec=None, **changes):
    """Return the errors of the run with parts of its result altered, or against another spec."""
    altered = finished._replace(result=finished.result.model_copy(update=changes))
    altered = altered._replace(spec=planned(spec).spec) if spec else altered
    return [f"{finding.check}: {finding.message}" for finding in errors(against_spec(altered))]


@pytest.mark.parametrize("engine", ENGINES)
def test_a_water_cut_is_reached_when_welge_says(engine):
    # With quadratic curves and a viscosity ratio of 4, a fractional flow of 0.9 is at a saturation of 0.6.
    slope = 2 * 4 * 0.6 * 0.4 / (4 * 0.6**2 + 0.4**2) ** 2
    result = run(CORE, engine).result
    assert result.fired["max_water_cut.P"] / DAY == pytest.approx(2e5 / slope / 200, rel=0.02)
    assert result.times[-1] == pytest.approx(result.fired["end"])


@pytest.mark.parametrize("engine", ENGINES)
def test_a_tank_is_stopped_when_its_material_balance_says(engine):
    days = 4e6 * 1e-4 * 50 / (125 * 0.8)
    assert run(TANK, engine).result.times[-1] / DAY == pytest.approx(days, rel=0.02)


@pytest.mark.parametrize("engine", ENGINES)
def test_wells_are_drilled_converted_and_shut(engine):
    result = run(EVENTS, engine).result
    days, flipped = result.times / DAY, result.times > result.fired["flip.A"] * (1 + 1e-6)
    assert ((result.wells["B"].total_rate != 0) == (days > 100.01)).all()
    assert ((result.wells["I"].total_rate != 0) == (days < 1800.01)).all()
    assert result.wells["A"].rates["water"][flipped] * DAY == pytest.approx(100, rel=1e-3)
    assert (result.wells["A"].total_rate[~flipped] < 0).all()


@pytest.mark.parametrize("engine", ENGINES)
def test_a_target_is_shared_up_to_each_limit_and_voidage_replacement_keeps_the_pressure(engine):
    result = run(GROUPS, engine).result
    is_late = result.times > 1000.01 * DAY
    for well, (early, late) in {"A": (100, 120), "B": (100, 180)}.items():
        assert -result.wells[well].total_rate * DAY == pytest.approx(np.where(is_late, late, early), rel=0.01)
    assert result.mean_pressure[-1] == pytest.approx(result.mean_pressure[0], abs=3 * BAR)


@pytest.mark.opm
@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("cut > 50 %", "cut > 30 %", "event_time: The event `flip` of A happened only after"),
        ("cut > 50 %", "cut > 70 %", "event_time: The event `flip` of A happened too early"),
        ("stop = 1800 day", "stop = 1800 day; wells.B.max_water_cut = 1 %", "`max_water_cut` of B never happened"),
        (
            "start = 100 day",
            "start = 200 day",
            "event_effect: From 100 days on, well B flowed, though it was to be shut",
        ),
        ("start = 100 day", "start = 100.5 day", "No time step ends after 100.5 days"),
        ("flip.rate = 100", "flip.rate = 150", "well A was held to another control"),
        ("skin = -1", "skin = 2", "From 300 days on, B had other perforations or skin"),
        ("perforations = 1", "perforations = 2", "From 300 days on, B had other perforations or skin"),
    ],
)
def test_a_result_fails_against_other_events_than_it_was_solved_with(old, new, fault):
    assert any(fault in found for found in faults(run(EVENTS), EVENTS.replace(old, new)))


@pytest.mark.opm
def test_a_run_that_goes_on_after_its_stop_fails():
    finished = run(TANK)
    assert any("was to end" in found for found in faults(finished, fired={"end": finished.result.times[-5]}))


@pytest.mark.opm
@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("liquid_rate = 300", "liquid_rate = 270", "passed the liquid target of the field"),
        ("liquid_rate = 300", "liquid_rate = 330", "missed the liquid target of the field"),
        ("replacement = 1", "replacement = 1.05", "missed the voidage replacement target"),
        ("field.liquid", "wells.B.fraction = 0.5; field.liquid", "did not share the liquid target"),
    ],
)
def test_a_result_fails_against_other_targets_than_it_was_solved_with(old, new, fault):
    assert any(fault in found for found in faults(run(GROUPS), GROUPS.replace(old, new)))
