import numpy as np
import pytest

from jutulgpt.engines.decks.deck import read_deck
from jutulgpt.engines.decks.ledger import deck_ledger
from jutulgpt.ledger.comparison import compare
from jutulgpt.spec.arrays import write_arrays
from tests.engines.solving import planned, produced, solved_plan

DAY = 86400
SMALL = {
    "grid.cells": "[5, 4, 3]",
    "grid.size": "[250, 200, 15] m",
    "schedule.duration": "200 day",
    "schedule.steps": "4",
}
WELLS = {
    **{"wells.I.kind": "injector", "wells.I.cell": "[1, 1]", "wells.I.rate": "30 m^3/day"},
    **{"wells.P.kind": "producer", "wells.P.cell": "[5, 4]", "wells.P.bhp": "180 bar"},
    "initial.pressure": "200 bar",
}
GAS = {
    "fluid.system": "water_gas",
    "initial.water_saturation": "1",
    "wells.I.phase": "gas",
    "wells.I.rate": "5000 m^3/day",
}
CAPROCK = {"regions.seal.kind": "caprock", "regions.seal.k": "[1, 1]", "wells.I.perforations": "[3, 3]"}
CAPROCK |= {"wells.P.perforations": "[3, 3]"}


@pytest.fixture
def run(flow, tmp_path_factory):
    def run(values):
        plan = planned(values=SMALL | values)
        return plan, solved_plan(flow, plan, tmp_path_factory.mktemp("run"))

    return run


def test_the_deck_states_the_specs_values_and_is_the_same_each_time(flow, tmp_path):
    plan = planned("waterflood.yaml", {"rock.lognormal": "both"})
    for folder in (tmp_path / "a", tmp_path / "b"):
        write_arrays(plan.arrays, folder)
        deck = read_deck(flow.render(plan.spec, folder))
    assert list(deck.files)[:2] == ["MODEL.DATA", "arrays/PORO.inc"]
    assert all((tmp_path / "a" / name).read_bytes() == path.read_bytes() for name, path in deck.files.items())
    ledger = deck_ledger(deck)
    assert len({entry.key for entry in ledger} & {entry.key for entry in plan.ledger}) > 25
    differing = {found.key for found in compare(plan.ledger, ledger) if found.before and found.after}
    assert differing == {"rock.porosity", "rock.permeability"}


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"fluid.system": "geothermal"}, "heat"),
        ({"fluid.system": "co2_brine", "fluid.dissolution": "true"}, "dissolves"),
    ],
)
def test_physics_that_flow_lacks_is_named(flow, values, words):
    (finding,) = flow.unsupported(planned(values=values).spec)
    assert (finding.severity, words in finding.message) == ("error", True)


@pytest.mark.opm
@pytest.mark.parametrize(
    "values",
    [
        {"grid.structure": "dome", "grid.relief": "20 m", "rock.lognormal": "both", "curves.capillary": "true"},
        {"grid.grading": "[1.3, 1, 1.5]", "grid.refinement": "[2, 1, 2]"},
        {"fluid.system": "single_phase", "fluid.phase": "water"},
        {"fluid.system": "single_phase", "fluid.phase": "oil"},
        {"fluid.system": "single_phase", "fluid.phase": "gas"},
        {"fluid.oil.pvt.pressure": "[50, 400] bar", "fluid.oil.pvt.density": "[800, 830] kg/m^3"}
        | {"fluid.oil.pvt.viscosity": "[2, 4] cP"},
        dict.fromkeys([f"{part}.compressibility" for part in ("rock", "fluid.water", "fluid.oil")], "0 1/bar"),
        GAS | CAPROCK,
        {"fluid.system": "co2_brine", "fluid.dissolution": "false", "wells.I.rate": "5000 m^3/day"},
    ],
)
def test_flow_builds_and_solves_what_the_spec_says(run, values):
    plan, simulation = run(WELLS | values)
    case, arrays = simulation.case, plan.arrays
    assert case.pressure == pytest.approx(arrays.pressure, rel=1e-6)
    assert case.pore_volume == pytest.approx(arrays.pore_volume, rel=1e-4)
    assert {name: cells.tolist() for name, cells in case.regions.items()} == {
        name: cells.tolist() for name, cells in arrays.regions.items()
    }
    assert case.findings == []
    injector = plan.spec.wells["I"]
    assert simulation.result.wells["I"].rates[injector.phase] == pytest.approx(injector.rate, rel=1e-3)


@pytest.mark.opm
@pytest.mark.parametrize("system", ["single_phase", "water_gas"])
def test_an_aquifer_that_is_open_all_round_stays_at_rest(run, system):
    still = {"pattern": "none", "boundaries.all": "open", "initial.state": "hydrostatic", "fluid.system": system}
    still |= {"initial.water_saturation": "1", "curves.capillary": "true"} if system == "water_gas" else {}
    plan, simulation = run(still | {"grid.structure": "dip", "grid.relief": "30 m"})
    assert np.abs(simulation.result.fields["pressure"][-1] - plan.arrays.pressure).max() < 20


@pytest.mark.opm
def test_what_is_injected_leaves_through_an_open_side(run):
    injector = {key: value for key, value in WELLS.items() if not key.startswith("wells.P")}
    _, simulation = run(injector | {"fluid.system": "single_phase", "boundaries.xmax": "open"})
    water = simulation.result.balances["water"]
    assert water.outflow == pytest.approx(water.injected + water.initial - water.final, rel=1e-3)
    assert water.outflow > 0.9 * water.injected


@pytest.mark.opm
def test_hysteresis_traps_gas_when_a_well_changes_its_role(run):
    cycle = GAS | {"boundaries.sides": "open", "wells.I.kind": "injector", "wells.I.cell": "[3, 2]"}
    cycle |= {"initial.pressure": "200 bar", "schedule.periods.fill.duration": "60 day"}
    cycle |= {"schedule.periods.rest.duration": "20 day", "schedule.periods.rest.wells.I.control": "shut"}
    cycle |= {"schedule.periods.draw.duration": "120 day", "schedule.periods.draw.wells.I.kind": "producer"}
    cycle |= {"schedule.periods.draw.wells.I.bhp": "190 bar", "wells.I.rate": "50000 m^3/day", "schedule.steps": "10"}
    (_, free), (_, held) = (
        run(cycle | {"curves.hysteresis": "false"}),
        run(cycle | {"curves.trapped_saturation": "0.4"}),
    )
    assert [period.controls["I"].kind for period in held.case.periods] == ["injector", "shut", "producer"]
    assert 0 < produced(held.result, "gas") < 0.9 * produced(free.result, "gas")


@pytest.mark.opm
def test_stored_co2_is_all_accounted_for_and_hysteresis_traps_more(run):
    storage = {"fluid.system": "co2_brine", "fluid.dissolution": "false", "curves.gas.residual": "0.05"}
    shares = []
    for curves in ({"curves.hysteresis": "false"}, {"curves.trapped_saturation": "0.4"}):
        result = run(storage | curves)[1].result
        mobile, trapped = (result.fields[name][-1].sum() for name in ("co2_mobile", "co2_trapped"))
        assert mobile + trapped == pytest.approx(result.balances["gas"].final, rel=1e-5)
        shares.append(trapped / (mobile + trapped))
    assert 0 < shares[0] < shares[1] < 1


@pytest.mark.opm
def test_a_horizontal_well_falls_back_on_its_limit(run):
    well = {"wells.H.kind": "producer", "wells.H.heel": "[4, 2, 2]", "wells.H.toe": "[2, 2, 2]"}
    _, simulation = run(
        well | {"wells.H.rate": "20 m^3/day", "wells.H.bhp_limit": "150 bar", "initial.pressure": "200 bar"}
    )
    (built,), history = simulation.case.wells, simulation.result.wells["H"]
    assert (built.cells.tolist(), built.direction) == ([28, 27, 26], ["x"] * 3)
    assert (history.control[0], history.control[-1], history.bhp[-1]) == ("liquid_rate", "bhp", pytest.approx(150e5))


@pytest.mark.opm
def test_a_producer_starts_to_flow_once_the_pressure_passes_its_own(run):
    _, simulation = run(WELLS | {"wells.P.bhp": "230 bar"})
    oil = simulation.result.wells["P"].rates["oil"]
    assert oil[0] == pytest.approx(0, abs=1e-9)
    assert oil[-1] < -10 / DAY


@pytest.mark.opm
@pytest.mark.parametrize("system", ["water_oil", "single_phase"])
def test_a_core_flood_is_not_swamped_by_the_volume_of_its_wells(run, system):
    core = {"grid.size": "[30, 5, 5] cm", "grid.cells": "[20, 1, 1]", "schedule.duration": "2 hour"}
    _, simulation = run(core | {"fluid.system": system, "injector.rate": "1 cm^3/min", "rock.porosity": "0.2"})
    result = simulation.result
    assert sum(produced(result, phase) for phase in result.balances) == pytest.approx(120e-6, rel=0.02)
    assert produced(result, "water") > 20e-6


@pytest.mark.opm
def test_solver_settings_reach_flow(run):
    _, simulation = run(WELLS | {"solver.max_step": "5 day", "solver.first_step": "0.25 day", "solver.max_cuts": "17"})
    assert (simulation.result.steps[0], simulation.result.steps.max()) == pytest.approx((0.25 * DAY, 5 * DAY), rel=1e-4)
    assert [entry.value for entry in simulation.case.ledger if entry.key == "solver.flow.SolverMaxRestarts"] == [17]
