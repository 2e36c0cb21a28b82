"""The water, brine and CO2 that each engine builds, against CoolProp and Batzle and Wang."""

import pytest
from CoolProp.CoolProp import PropsSI

from jutulgpt.engines.registry import engine_named
from jutulgpt.spec import brine
from jutulgpt.spec.arrays import write_arrays
from jutulgpt.spec.fluids import brine_density
from tests.engines.solving import attempt, planned, solved_plan

ENGINES = [pytest.param(name, marks=getattr(pytest.mark, name)) for name in ("jutuldarcy", "opm")]
BAR, DAY = 1e5, 86400.0
AQUIFERS = [(500, 25, 0.0), (900, 39, 0.2), (1500, 55, 0.1), (3000, 100, 0.035), (4500, 130, 0.25)]
"""Depth in m, temperature in °C and salinity."""
COLUMN = {
    "grid.cells": [2, 1, 3],
    "grid.size": [200, 100, 60],
    "grid.structure": "flat",
    "pattern": "none",
    "boundaries.all": "closed",
    "schedule.steps": 1,
}
CO2 = {"fluid.system": "co2_brine", "fluid.dissolution": False}


@pytest.fixture
def build(settings, tmp_path):
    def build(name, values, depth, celsius, salinity):
        conditions = {"grid.top_depth": depth, "initial.temperature": celsius + 273.15, "fluid.salinity": salinity}
        plan, engine = planned(values=COLUMN | values | conditions), engine_named(name, settings)
        write_arrays(plan.arrays, tmp_path)
        (simulation,) = attempt(engine, engine.render(plan.spec, tmp_path), solve=False).simulations
        return plan.arrays, simulation.case

    return build


def assert_is_brine(phase, pressure, temperature, salinity):
    fresh = PropsSI("V", "P", pressure, "T", temperature, "Water")
    assert phase.density == pytest.approx(brine_density(pressure, temperature, salinity), rel=0.004)
    assert phase.viscosity == pytest.approx(fresh * brine.viscosity_factor(temperature, salinity), rel=0.01)
    if salinity == 0:
        assert phase.density == pytest.approx(PropsSI("D", "P", pressure, "T", temperature, "Water"), rel=0.001)
    if salinity <= 0.23:
        at_surface = PropsSI("D", "P", BAR, "T", 288.71, f"INCOMP::MNA[{salinity}]")
        assert phase.surface_density == pytest.approx(at_surface, rel=0.003)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(("depth", "celsius", "salinity"), AQUIFERS)
def test_brine_and_co2(build, engine, depth, celsius, salinity):
    arrays, case = build(engine, CO2, depth, celsius, salinity)
    water, gas = case.phases
    assert_is_brine(water, case.pressure, arrays.temperature, salinity)
    density, viscosity = (
        PropsSI(name, "P", arrays.nonwetting_pressure, "T", arrays.temperature, "CO2") for name in "DV"
    )
    # At 900 m CO2 is near its critical point, where a table is least exact.
    assert gas.density == pytest.approx(density, rel=0.03 if depth == 900 else 0.01)
    assert gas.viscosity == pytest.approx(viscosity, rel=0.04 if depth == 900 else 0.02)


@pytest.mark.jutuldarcy
@pytest.mark.parametrize(("depth", "celsius", "salinity"), [*AQUIFERS[1:4], (4000, 180, 0.0)])
def test_geothermal_water(build, depth, celsius, salinity):
    _, case = build("jutuldarcy", {"fluid.system": "geothermal"}, depth, celsius, salinity)
    assert_is_brine(case.phases[0], case.pressure, case.temperature, salinity)


@pytest.mark.jutuldarcy
@pytest.mark.parametrize(("salinity", "fluid"), [(0.0, "Water"), (0.1, "INCOMP::MITSW[0.1]")])
def test_injected_water_takes_up_its_true_heat(settings, tmp_path, salinity, fluid):
    """While the producer is still hot, the rock and its water give off what the injected water takes up."""
    row = {
        "fluid.system": "geothermal",
        "fluid.salinity": salinity,
        "grid.cells": [20, 1, 1],
        "grid.size": [1000, 100, 20],
        "boundaries.all": "closed",
        "initial.temperature": "115 °C",
        "initial.pressure": "100 bar",
        "rock.porosity": 0.02,
        "rock.permeability": "5 D",
        "rock.thermal.density": 2500,
        "rock.thermal.heat_capacity": 900,
        "rock.thermal.confining_beds": False,
        "wells.INJ.kind": "injector",
        "wells.INJ.cell": [1, 1],
        "wells.INJ.rate": "200 m3/day",
        "wells.INJ.temperature": "30 °C",
        "wells.PROD.kind": "producer",
        "wells.PROD.cell": [20, 1],
        "wells.PROD.bhp": "100 bar",
        "schedule.duration": 1000 * DAY,
        "schedule.steps": 4,
    }
    simulation = solved_plan(engine_named("jutuldarcy", settings), planned(values=row), tmp_path)
    cooling = (simulation.case.temperature - simulation.result.fields["temperature"][-1]) @ simulation.case.grid.volumes
    hot, cold = (PropsSI("H", "P", 100 * BAR, "T", kelvin, fluid) for kelvin in (388.15, 303.15))
    given_off = cooling * (0.98 * 2500 * 900 + 0.02 * 1000 * (hot - cold) / 85)
    assert given_off == pytest.approx(simulation.result.balances["water"].injected * (hot - cold), rel=0.015)


@pytest.mark.jutuldarcy
@pytest.mark.opm
def test_a_co2_well_pushes_against_the_entry_pressure_on_both_engines(settings, tmp_path):
    well = {
        "grid.cells": [6, 1, 1],
        "grid.size": [600, 100, 10],
        "grid.structure": "flat",
        "boundaries.all": "closed",
        "initial.pressure": "150 bar",
        "curves.entry_pressure": "2 bar",
        "wells.INJ.kind": "injector",
        "wells.INJ.cell": [1, 1],
        "wells.INJ.bhp": "160 bar",
        "schedule.duration": 200 * DAY,
    }
    plan = planned(values=CO2 | well)
    for name in ("jutuldarcy", "opm"):
        result = solved_plan(engine_named(name, settings), plan, tmp_path / name).result
        assert result.fields["pressure"][-1] == pytest.approx(158 * BAR, abs=0.1 * BAR)
