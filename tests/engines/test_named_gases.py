"""Named gases in a closed tank, whose pressure and purity follow from its moles and CoolProp alone."""

import numpy as np
import pytest
from CoolProp.CoolProp import PropsSI

from jutulgpt.checks.compositions import gases_as_named
from jutulgpt.engines.registry import engine_named
from jutulgpt.reporting import purity as report
from jutulgpt.reporting.answers import answer
from jutulgpt.reporting.units import Units
from jutulgpt.runs.exports import write_streams
from jutulgpt.runs.metrics import metrics
from jutulgpt.runs.purity import stored_component
from jutulgpt.runs.solved import Solved
from jutulgpt.settings import load_settings
from tests.engines.solving import planned, solved_plan

ENGINES = [pytest.param(name, marks=getattr(pytest.mark, name)) for name in ("jutuldarcy", "opm")]
DAY, KELVIN, START = 86400.0, 333.15, 6e6
GAS_VOLUME, INJECTED = 500 * 500 * 20 * 0.2 * 0.8, 100 * 5e5
TANK = {
    "grid.cells": [1, 1, 1],
    "grid.size": [500, 500, 20],
    "grid.top_depth": 1500,
    "rock.porosity": 0.2,
    "rock.permeability": "1 D",
    "rock.compressibility": "1e-9 1/bar",
    "fluid.water.compressibility": "1e-9 1/bar",
    "initial.pressure": START,
    "initial.temperature": KELVIN,
    "initial.water_saturation": 0.2,
    "pattern": "single_well",
    "injector.rate": "0.5 MSm3/day",
    "injector.composition": "hydrogen",
    "producer.rate": "0.25 MSm3/day",
    "schedule.periods.fill.duration": "100 days",
    "schedule.periods.draw.duration": "100 days",
    "schedule.periods.draw.kind": "producer",
    "schedule.steps": 4,
}


def solve(engine, values, folder):
    plan = planned(values=values)
    simulation = solved_plan(engine_named(engine, load_settings(out=folder, model="none")), plan, folder)
    return plan.spec, Solved.of(simulation.case, simulation.result, plan.ledger)


def moles(fluid, volume, pressure=101325.0, temperature=288.15):
    return volume * PropsSI("Dmolar", "P", pressure, "T", temperature, fluid)


@pytest.mark.parametrize("engine", ENGINES)
def test_hydrogen_follows_its_equation_of_state(engine, tmp_path):
    pressure = solve(engine, TANK, tmp_path)[1].result.fields["pressure"][:, 0]
    held = [moles("Hydrogen", GAS_VOLUME, START, KELVIN) + moles("Hydrogen", v) for v in (INJECTED, INJECTED / 2)]
    expected = [PropsSI("P", "Dmolar", amount / GAS_VOLUME, "T", KELVIN, "Hydrogen") for amount in held]
    assert pressure[[1, 3]] == pytest.approx(expected, rel=2e-3)


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    return solve("jutuldarcy", TANK | {"initial.composition": "methane"}, tmp_path_factory.mktemp("mixed"))


@pytest.mark.jutuldarcy
def test_hydrogen_mixes_with_methane_as_coolprop_says(mixed):
    solved = mixed[1]
    hydrogen, methane = moles("Hydrogen", INJECTED), moles("Methane", GAS_VOLUME, START, KELVIN)
    share = hydrogen / (hydrogen + methane)
    blend = f"Hydrogen[{share}]&Methane[{1 - share}]"
    drawn = moles(blend, INJECTED / 2)
    held = (hydrogen + methane, hydrogen + methane - drawn)
    expected = [PropsSI("P", "Dmolar|gas", amount / GAS_VOLUME, "T", KELVIN, blend) for amount in held]
    assert solved.result.fields["pressure"][[1, 3], 0] == pytest.approx(expected, rel=1e-3)
    found = metrics(solved.case, solved.result, solved.ledger.values())
    assert found["purity.hydrogen"] == pytest.approx(share, rel=1e-3)
    assert found["gas_produced"] == pytest.approx(INJECTED / 2, rel=1e-4)
    assert found["component_produced.hydrogen"] == pytest.approx(drawn * share * 2.01588e-3, rel=2e-3)
    assert solved.result.fields["hydrogen_mole_fraction"][-1] == pytest.approx(share, rel=1e-3)


@pytest.mark.jutuldarcy
def test_the_audit_reads_the_model_as_water_and_a_gas_of_components(mixed):
    case = mixed[1].case
    assert (case.physics, [phase.name for phase in case.phases]) == ("compositional", ["water", "gas"])
    assert case.components == ["water", "hydrogen", "methane"]
    assert case.molar_masses == pytest.approx({"hydrogen": 2.01588e-3, "methane": 16.0428e-3})
    assert case.phase("gas").viscosity == pytest.approx(PropsSI("V", "P", START, "T", KELVIN, "Methane"), rel=2e-3)


@pytest.mark.jutuldarcy
def test_purity_is_reported_and_exported(mixed, tmp_path):
    solved, units = mixed[1], Units(mixed[1].ledger.values())
    write_streams(tmp_path, solved)
    assert "hydrogen in production (mole fraction)" in (tmp_path / "components.csv").read_text()
    assert [chart.title for chart in report.charts(solved, units)] == ["Produced by INJ (mole %)"]
    assert [row[0] for row in next(report.tables(solved, units)).rows] == ["water", "hydrogen", "methane"]
    assert "hydrogen by moles" in answer(solved, metrics(solved.case, solved.result, solved.ledger.values()))


@pytest.mark.jutuldarcy
@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({}, None),
        ({"initial.composition": "methane 99 %, hydrogen 1 %"}, "The gas in place was built as"),
        ({"injector.composition": "hydrogen 99 %, methane 1 %"}, "INJ injected hydrogen, not"),
    ],
)
def test_another_gas_than_the_named_one_is_found(mixed, change, words):
    spec = planned(values=TANK | {"initial.composition": "methane"} | change).spec
    messages = [finding.message for finding in gases_as_named(spec, mixed[1].case, mixed[1].result)]
    assert [words in message for message in messages] == ([True] if words else [])


@pytest.mark.jutuldarcy
def test_the_lowest_purity_is_that_of_any_withdrawal(mixed):
    result = mixed[1].result.model_copy(deep=True)
    rates = result.wells["INJ"].component_rates
    first, pause = np.flatnonzero(rates["methane"] < -1e-3)[:2]
    rates["hydrogen"][first] /= 100
    for name in rates:
        rates[name][pause] = 0.0
    solved = Solved(mixed[1].case, result, mixed[1].ledger)
    assert "in withdrawal 1 of 2" in answer(solved, metrics(solved.case, result, solved.ledger.values()))


@pytest.mark.jutuldarcy
def test_a_cushion_is_not_taken_for_what_is_stored(mixed):
    result = mixed[1].result.model_copy(deep=True)
    result.wells["INJ"].component_rates["methane"][0] = 2000.0
    assert stored_component(Solved(mixed[1].case, result)) == "hydrogen"


@pytest.mark.parametrize(
    ("engine", "in_place"),
    [
        pytest.param("opm", "CO2", marks=pytest.mark.opm),
        pytest.param("jutuldarcy", "methane", marks=pytest.mark.jutuldarcy),
    ],
)
def test_stored_co2_earns_its_price_and_what_comes_back_is_not_sold(engine, in_place, tmp_path):
    gases = {"injector.composition": "CO2", "initial.composition": in_place, "question": "How much CO2 is stored?"}
    prices = {"economics.co2_price": "$60/t", "economics.gas_price": "0.3 USD/m3"}
    solved = solve(engine, TANK | gases | prices, tmp_path)[1]
    found = metrics(solved.case, solved.result, solved.ledger.values())
    injected, share = moles("CO2", INJECTED) * 0.04401, found.get("purity.co2", 1.0)
    assert found["component_injected.co2"] == pytest.approx(injected, rel=1e-3)
    sold = 0.3 * INJECTED / 2 * (1 - share)
    assert found["revenue"] == pytest.approx(0.06 * injected * (1 - share / 2) + sold, rel=3e-3)
    assert "in store" in answer(solved, found)
