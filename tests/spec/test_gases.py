"""Named gases: how compositions are read, and their properties and tables against CoolProp's own solver."""

import numpy as np
import pytest
from CoolProp.CoolProp import PropsSI
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.interpolate import RegularGridInterpolator

from jutulgpt.errors import UnclearError
from jutulgpt.spec import gases
from jutulgpt.spec.compositions import COMPONENTS, parse_composition
from jutulgpt.spec.mixture_tables import TABULATED, mixture_table, refuse_condensation

BAR = 1e5


def coolprop(quantity, composition, pressure, temperature):
    fluid = "&".join(f"{COMPONENTS[name][0]}[{share}]" for name, share in composition)
    return PropsSI(quantity, "P|supercritical", pressure, "T", temperature, f"HEOS::{fluid}")


@pytest.mark.parametrize(
    "text",
    [
        "methane 0.85, hydrogen 0.15",
        "85% CH4, 15% H2",
        "C1: 85; H₂: 15",
        "{Methane=0.85, Hydrogen=0.15}",
        "[15 mol% hydrogen, methane]",
        "85 % methane and 150000 ppm H2",
        "methane 85, hydrogen 15, co2 0",
    ],
)
def test_a_composition_is_read_as_engineers_write_it(text):
    assert dict(parse_composition(text)) == pytest.approx({"methane": 0.85, "hydrogen": 0.15})


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("methane 0.8, hydrogen 0.1", "add up to 0.9"),
        ("methane, hydrogen", "no shares for methane and hydrogen"),
        ("decane", "not a known gas"),
        ("methane 0,5, co2 0,5", "decimal point"),
        ("CH4 0.5, methane 0.5", "methane twice"),
        ("methane 1.2, co2 -0.2", "negative"),
        ("0.9, 0.1", "not a component"),
        ('h2 "); run(`x`)', "not a component"),
    ],
)
def test_a_composition_that_is_not_one_is_refused(text, words):
    with pytest.raises(UnclearError, match=words):
        parse_composition(text)


@pytest.mark.parametrize("name", ["hydrogen", "methane", "nitrogen", "co2", "helium"])
@pytest.mark.parametrize("temperature", [308.15, 343.15, 423.15])
def test_a_pure_gas_has_coolprops_properties(name, temperature):
    pressure, fluid = BAR * np.array([1, 20, 60, 80, 100, 200, 500, 1000]), COMPONENTS[name][0]
    density, viscosity = gases.properties(((name, 1.0),), pressure, temperature)
    assert density == pytest.approx(PropsSI("D", "P", pressure, "T", temperature, fluid), rel=5e-4)
    assert viscosity == pytest.approx(PropsSI("V", "P", pressure, "T", temperature, fluid), rel=5e-4)
    assert gases.standard_density(((name, 1.0),)) == pytest.approx(PropsSI("D", "P", 101325, "T", 288.15, fluid))


@pytest.mark.parametrize("text", ["h2 50, ch4 50", "co2 50, ch4 50", "c1 90, c2 5, c3 2, n2 3", "air"])
def test_a_mixtures_standard_density_is_coolprops(text):
    composition = parse_composition(text)
    assert gases.standard_density(composition) == pytest.approx(coolprop("D", composition, 101325, 288.15), rel=1e-3)


def test_the_viscosity_of_a_mixture_is_that_of_lemmons_air():
    pressure = BAR * np.array([1, 100, 300])
    viscosity = gases.properties(parse_composition("air"), pressure, 330.0)[1]
    assert viscosity == pytest.approx(PropsSI("V", "P", pressure, "T", 330.0, "Air"), rel=0.035)


@pytest.fixture(scope="module")
def table():
    named = map(parse_composition, ["c1 92, c2 5, co2 3", "hydrogen", "nitrogen", "h2 40, n2 60"])
    return mixture_table(list(named), 333.15, TABULATED)


@settings(max_examples=25)
@given(st.lists(st.floats(0.01, 1), min_size=3, max_size=3), st.floats(2, 600))
def test_any_blend_in_a_table_has_coolprops_density(table, shares, bars):
    native, hydrogen, nitrogen = np.array(shares) / sum(shares)
    fractions = {"methane": 0.92 * native, "ethane": 0.05 * native, "co2": 0.03 * native}
    fractions |= {"hydrogen": hydrogen, "nitrogen": nitrogen}
    place = table.blend_of @ [fractions[name] for name in table.components]
    axes = [*[np.linspace(0, 1, len(table.viscosity))] * 2, table.pressure]
    volume = RegularGridInterpolator(axes, table.volume_times_pressure)([*place, bars * BAR])[0] / (bars * BAR)
    assert 1 / volume == pytest.approx(coolprop("Dmolar", fractions.items(), bars * BAR, 333.15), rel=4e-3)


@pytest.mark.parametrize(("text", "celsius"), [("co2", 25), ("propane", 60), ("c1 80, c3 10, c6 10", 60)])
def test_a_gas_that_condenses_is_refused(text, celsius):
    with pytest.raises(UnclearError, match="a liquid can condense"):
        refuse_condensation([parse_composition(text)], 273.15 + celsius, TABULATED)


def test_more_gases_than_a_table_has_axes_for_are_refused():
    with pytest.raises(UnclearError, match="up to 4 gases"):
        mixture_table([parse_composition(name) for name in ("h2", "n2", "ch4", "co2", "he")], 340.0, TABULATED)
