"""Black oil and dry gas on both engines, against Eclipse and against material balances."""

import numpy as np
import pytest
from scipy.optimize import brentq

from jutulgpt.checks.black_oil import black_oil_as_planned
from jutulgpt.engines.registry import engine_named
from jutulgpt.reporting import fluids as drawn
from jutulgpt.reporting.units import Units
from jutulgpt.runs.metrics import metrics
from jutulgpt.runs.solved import Solved
from jutulgpt.settings import load_settings
from jutulgpt.spec.arrays import write_arrays
from tests.engines.solving import EXAMPLES, attempt, planned, produced, solved_plan

STB, PSI, BAR, DAY = 0.158987294928, 6894.757293, 1e5, 86400
ENGINES = [pytest.param(name, marks=getattr(pytest.mark, name)) for name in ("opm", "jutuldarcy")]

PRESSURES = np.linspace(10, 210, 11)
RS, BO = 0.6 * PRESSURES, 1.05 + 0.0016 * PRESSURES
BG, OIL_VISCOSITY, GAS_VISCOSITY = 1.1 / PRESSURES, 1.6 - 0.004 * PRESSURES, 0.012 + 5e-5 * PRESSURES


def listed(values, unit=""):
    return f"{', '.join(f'{value:.8g}' for value in values)} {unit}"


TANK = {
    "grid.cells": "5, 5, 1",
    "grid.size": "500, 500, 10 m",
    "rock.permeability": "2 D",
    "rock.compressibility": "0 1/bar",
    "fluid.water.compressibility": "1e-9 1/bar",
    "pattern": "single_well",
}
SOLUTION_GAS = TANK | {
    "fluid.oil.pvt.pressure": listed(PRESSURES, "bar"),
    "fluid.oil.pvt.gas_oil_ratio": listed(RS),
    "fluid.oil.pvt.formation_volume_factor": listed(BO),
    "fluid.oil.pvt.viscosity": listed(OIL_VISCOSITY, "cP"),
    "fluid.oil.bubble_point": "190 bar",
    "fluid.oil.compressibility": "2e-4 1/bar",
    "fluid.gas.pvt.pressure": listed([*PRESSURES, 300], "bar"),
    "fluid.gas.pvt.formation_volume_factor": listed([*BG, 1.1 / 300]),
    "fluid.gas.pvt.viscosity": listed([*GAS_VISCOSITY, 0.027], "cP"),
    "initial.pressure": "240 bar",
    "curves.water.residual": "0.2",
    "curves.gas.exponent": "2",
    "curves.gas.residual": "0.05",
    "curves.gas.endpoint": "0.8",
    "curves.oil_in_gas.exponent": "3",
    "curves.oil_in_gas.residual": "0.15",
    "producer.rate": "15 m3/day",
    "producer.phase": "oil",
    "producer.bhp_limit": "30 bar",
    "schedule.duration": "10 years",
    "schedule.steps": "120",
}
RIM = {
    "grid.cells": "5, 1, 7",
    "grid.size": "500, 300, 35 m",
    "grid.top_depth": "1565 m",
    "initial.gas_oil_contact_depth": "1575 m",
    "initial.contact_depth": "1590 m",
    "initial.pressure": "158 bar",
    "curves.entry_pressure": "0.05 bar",
    "schedule.duration": "1 year",
}
WAG = {
    "grid.cells": "5, 5, 2",
    "initial.pressure": "200 bar",
    "curves.hysteresis": "yes",
    "producer.bhp": "180 bar",
    "schedule.cycles": "3",
    **{f"schedule.periods.{phase}.duration": "6 months" for phase in ("water", "gas")},
    **{f"schedule.periods.{phase}.injector.phase": phase for phase in ("water", "gas")},
    "schedule.periods.water.injector.rate": "300 m3/day",
    "schedule.periods.gas.injector.rate": "60000 Sm3/day",
}


def solve(engine, plan, folder):
    simulation = solved_plan(engine_named(engine, load_settings(out=folder / "runs")), plan, folder)
    assert list(black_oil_as_planned(plan.spec, plan.arrays, simulation.case, simulation.result)) == []
    return simulation


def tarner():
    """Return pressures in bar, and the recovery and the gas-oil ratio at each, for SOLUTION_GAS."""
    initial_factor, initial_ratio = np.interp(190, PRESSURES, BO) * np.exp(-2e-4 * 50), 0.6 * 190

    def state(pressure, recovery):
        """Return the gas that has left one stock-tank m³ of the original oil, and the gas-oil ratio that flows."""
        rs, bo, bg = 0.6 * pressure, 1.05 + 0.0016 * pressure, 1.1 / pressure
        oil = 0.8 * (1 - recovery) * bo / initial_factor
        gas_to_oil = 0.8 * (max(0.8 - oil - 0.05, 0) / 0.6) ** 2 / ((oil - 0.15) / 0.65) ** 3
        viscosities = (1.6 - 0.004 * pressure) / (0.012 + 5e-5 * pressure)
        left = (1 - recovery) * rs + (initial_factor - (1 - recovery) * bo) / bg
        return initial_ratio - left, rs + gas_to_oil * viscosities * bo / bg

    def imbalance(recovery, pressure, before):
        gone, ratio = state(pressure, recovery)
        return gone - before[3] - (recovery - before[1]) * (ratio + before[2]) / 2

    expansion = 1 - np.exp(-2e-4 * 50)
    rows = [(190.0, expansion, initial_ratio, expansion * initial_ratio)]
    for pressure in np.arange(189.5, 29, -0.5):
        recovery = brentq(imbalance, rows[-1][1], 0.5, args=(pressure, rows[-1]))
        rows.append((pressure, recovery, *state(pressure, recovery)[::-1]))
    return np.array(rows[::-1]).T[:3]


@pytest.mark.parametrize("engine", ENGINES)
def test_spe1_case_2_is_within_a_percent_of_eclipse(engine, tmp_path):
    assert len((EXAMPLES / "spe1/case2.yaml").read_text().splitlines()) < 60
    result = solve(engine, planned("spe1/case2.yaml", base=EXAMPLES / "spe1"), tmp_path).result
    assert produced(result, "oil") / STB == pytest.approx(51_619_600, rel=0.01)


@pytest.mark.parametrize("engine", ENGINES)
def test_solution_gas_drive_follows_tarners_balance(engine, tmp_path):
    plan = planned(values=SOLUTION_GAS)
    simulation = solve(engine, plan, tmp_path)
    result, found = simulation.result, metrics(simulation.case, simulation.result, plan.ledger)
    oil, gas = (-result.wells["PROD"].rates[phase] for phase in ("oil", "gas"))
    in_place = 500 * 500 * 10 * 0.2 * 0.8 / (1.354 * np.exp(-0.01))
    recovery, pressure = np.cumsum(oil * result.steps) / in_place, result.mean_pressure / BAR
    levels, (pressures, recoveries, ratios) = np.arange(180, 39, -20), tarner()
    assert pressure[-1] < 40
    for simulated, expected in ((recovery, recoveries), (gas / np.maximum(oil, 1e-30), ratios)):
        at_levels = np.interp(levels, pressure[::-1], simulated[::-1])
        assert at_levels == pytest.approx(np.interp(levels, pressures, expected), rel=0.03)
    assert [found["oil_in_place"], found["total_gas_in_place"]] == pytest.approx([in_place, 114 * in_place], rel=1e-3)
    assert found["bubble_point_time"] == pytest.approx(in_place * (1 - np.exp(-0.01)) / 15 * DAY, rel=0.02)
    figure = drawn.figure(Solved.of(simulation.case, result, plan.ledger), Units(plan.ledger))
    assert max(figure.axes[0].lines[0].get_ydata()) == pytest.approx(114)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_gas_field_follows_its_p_over_z_line(engine, tmp_path):
    """The z of this gas is pyrestoolbox's, at every 500 psi."""
    z = [0.9666, 0.9395, 0.9204, 0.9107, 0.9105, 0.9192, 0.9355, 0.9579, 0.9849]
    values = {"fluid.gas.specific_gravity": "0.65", "initial.pressure": "4500 psia", "initial.temperature": "220 degF"}
    values |= {"producer.rate": "24000 Sm3/day", "producer.bhp_limit": "400 psia", "schedule.duration": "12 years"}
    result = solve(engine, planned(values=TANK | values), tmp_path).result
    pressures = PSI * np.arange(500, 4501, 500)
    in_place = 500 * 500 * 10 * 0.2 * 0.8 * pressures[-1] / z[-1] / 101325 * 288.15 / ((220 + 459.67) / 1.8)
    line = pressures[-1] / z[-1] * (1 + np.cumsum(result.wells["PROD"].rates["gas"] * result.steps) / in_place)
    assert result.mean_pressure[-1] < pressures[0]
    at_pressures = np.interp(pressures[:-1], result.mean_pressure[::-1], line[::-1])
    assert at_pressures == pytest.approx((pressures / z)[:-1], rel=0.01)


@pytest.mark.parametrize("engine", ENGINES)
def test_an_oil_rim_without_wells_stays_at_rest(engine, tmp_path):
    simulation = solve(engine, planned(values=RIM | {"pattern": "none"}), tmp_path)
    for phase in simulation.case.phases:
        assert simulation.result.fields[f"{phase.name}_saturation"][-1] == pytest.approx(phase.saturation, abs=3e-3)
    assert simulation.result.fields["pressure"][-1] == pytest.approx(simulation.case.pressure, abs=0.02 * BAR)


@pytest.mark.opm
@pytest.mark.jutuldarcy
def test_the_engines_agree_on_wag_with_trapped_gas(tmp_path):
    first, second = (solve(name, planned(values=WAG), tmp_path / name).result for name in ("opm", "jutuldarcy"))
    for phase in ("oil", "gas"):
        assert produced(first, phase) == pytest.approx(produced(second, phase), rel=0.01)


@pytest.mark.opm
def test_without_redissolution_spe1_is_eclipses_case_1(settings, tmp_path):
    plan = planned("spe1/case2.yaml", {"fluid.redissolution": "no"}, EXAMPLES / "spe1")
    assert produced(solve("opm", plan, tmp_path).result, "oil") / STB == pytest.approx(45.9e6, rel=0.01)
    assert "fluid.redissolution" in engine_named("jutuldarcy", settings).unsupported(plan.spec)[0].message


@pytest.mark.opm
@pytest.mark.parametrize("change", [{"fluid.three_phase_model": "stone2"}, {"curves.hysteresis": "no"}])
def test_each_option_of_the_curves_reaches_flow(tmp_path, change):
    usual, changed = (solve("opm", planned(values=WAG | more), tmp_path / str(len(more))) for more in ({}, change))
    assert np.abs(changed.result.fields["oil_saturation"] - usual.result.fields["oil_saturation"]).max() > 0.01


@pytest.mark.opm
@pytest.mark.parametrize(
    ("other", "words"),
    [
        ({"fluid.oil.bubble_point": "170 bar"}, "The gas in place was built as"),
        ({"fluid.oil.pvt.formation_volume_factor": listed(np.where(PRESSURES < 100, BO * 0.98, BO))}, "the oil had"),
        ({"fluid.gas.pvt.formation_volume_factor": listed([*BG * 1.02, 1.1 / 300])}, "the gas had"),
    ],
)
def test_another_fluid_than_the_specs_fails_the_check(settings, tmp_path, other, words):
    engine, quick = engine_named("opm", settings), SOLUTION_GAS | {"schedule.steps": "10", "grid.cells": "1, 1, 1"}
    plan, built = planned(values=quick), planned(values=quick | other)
    write_arrays(built.arrays, tmp_path)
    (simulation,) = attempt(engine, engine.render(built.spec, tmp_path)).simulations
    findings = black_oil_as_planned(plan.spec, plan.arrays, simulation.case, simulation.result)
    assert words in " ".join(finding.message for finding in findings if finding.severity == "error")
