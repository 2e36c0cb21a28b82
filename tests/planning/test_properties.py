"""Our correlations for CO2 and brine, against CoolProp."""

import itertools

import pytest
from CoolProp.CoolProp import PropsSI

from jutulgpt.spec import brine, co2

BAR = 1e5


@pytest.mark.parametrize("celsius", [2, 20, 29, 35, 45, 70, 120, 200])
def test_co2_as_gas_liquid_and_supercritical_fluid(celsius):
    temperature = celsius + 273.15
    for bar in (1, 30, 55, 60, 75, 80, 100, 200, 500, 1000):
        density = co2.density(bar * BAR, temperature)
        assert density == pytest.approx(PropsSI("D", "P", bar * BAR, "T", temperature, "CO2"), rel=0.005)
        if bar <= 500:
            viscosity = PropsSI("V", "P", bar * BAR, "T", temperature, "CO2")
            assert co2.viscosity(density, temperature) == pytest.approx(viscosity, rel=0.04)


@pytest.mark.parametrize(("salinity", "celsius"), list(itertools.product([0.035, 0.1, 0.2], [15.56, 39])))
def test_what_salt_does_to_water(salinity, celsius):
    temperature = celsius + 273.15
    salty, fresh = (
        {name: PropsSI(name, "P", BAR, "T", temperature, fluid) for name in "DVC"}
        for fluid in (f"INCOMP::MNA[{salinity}]", "Water")
    )
    assert fresh["D"] + brine.added_density(BAR, temperature, salinity) == pytest.approx(salty["D"], rel=0.003)
    assert fresh["V"] * brine.viscosity_factor(temperature, salinity) == pytest.approx(salty["V"], rel=0.04)
    assert fresh["C"] * brine.heat_capacity_factor(salinity) == pytest.approx(salty["C"], rel=0.015)


def test_the_heat_capacity_of_hot_brine():
    salty, fresh = (PropsSI("C", "P", 10 * BAR, "T", 390, fluid) for fluid in ("INCOMP::MITSW[0.1]", "Water"))
    assert brine.heat_capacity_factor(0.1) == pytest.approx(salty / fresh, rel=0.01)


def test_fresh_water_at_the_surface_and_where_it_boils():
    assert brine.surface_density(0) == pytest.approx(PropsSI("D", "P", 101325, "T", 288.71, "Water"), rel=1e-3)
    for temperature in (374, 420, 473):
        boiling = PropsSI("P", "T", temperature, "Q", 0, "Water")
        assert brine.boiling_pressure(temperature) == pytest.approx(boiling, rel=0.01)
