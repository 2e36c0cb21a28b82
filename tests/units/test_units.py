import subprocess
import sys

import pint
import pytest
from hypothesis import given
from hypothesis import strategies as st

from jutulgpt.units.names import DEFINED
from jutulgpt.units.registry import UnitError, parse_quantity, parse_unit
from jutulgpt.units.systems import SYSTEMS


@pytest.mark.parametrize(
    ("text", "value", "si"),
    [
        ("80 md", 7.895386e-14, "m^2"),
        ("1.5 darcy", 1.480385e-12, "m^2"),
        ("5 cP", 5e-3, "Pa*s"),
        ("0.5 mPa·s", 5e-4, "Pa*s"),
        ("22 MPa", 22e6, "Pa"),
        ("3000 psia", 20684272, "Pa"),
        ("10 barg", 1101325, "Pa"),
        ("400 STB/day", 7.360523e-4, "m^3/s"),
        ("600 BFPD", 1.1040784e-3, "m^3/s"),
        ("2 Tcf", 5.6633693e10, "m^3"),
        ("30 MMrb", 4769618.8, "m^3"),
        ("1 Mscf/d", 28.316847 / 86400, "m^3/s"),
        ("1 MMscf/D", 28316.847 / 86400, "m^3/s"),
        ("1 MSm3/d", 1e6 / 86400, "m^3/s"),
        ("864 cubic metres per day", 0.01, "m^3/s"),
        ("1 Mt/year", 31.688088, "kg/s"),
        ("1 million tonnes a year", 31.688088, "kg/s"),
        ("60 °C", 333.15, "K"),
        ("212 °F", 373.15, "K"),
        ("30 °C/km", 0.03, "K/m"),
        ("25%", 0.25, "1"),
        ("35000 ppm", 0.035, "1"),
        ("3e-6 /psi", 4.351132e-10, "1/Pa"),
        ("40 acres", 161874.26, "m^2"),
        ("2.5 W/(m K)", 2.5, "W/m/K"),
        ("90 degrees", 1.5707963, "rad"),
    ],
)
def test_engineers_units(text, value, si):
    found, unit = parse_quantity(text)
    assert (found, unit.si) == (pytest.approx(value, rel=1e-6, abs=0), si)


@pytest.mark.parametrize("text", ["5 furlongs", "1 MT", "3 Mm3", "bar", "2 m/", "1 m^", "4 M"])
def test_unknown_and_ambiguous_units_are_refused(text):
    with pytest.raises(UnitError):
        parse_quantity(text)


@given(st.sampled_from(sorted(DEFINED)), st.floats(1e-3, 1e6))
def test_every_unit_reads_back_by_its_name(name, value):
    unit = parse_unit(name)
    assert parse_unit(unit.name) == unit
    assert unit.from_si(unit.to_si(value)) == pytest.approx(value, rel=1e-9)


def test_dimensions():
    assert [parse_unit(name).si for name in ("STB/day", "m3/h", "t/day")] == ["m^3/s", "m^3/s", "kg/s"]
    assert [parse_unit(name).si for name in ("deg", "%", "STB/day/psi")] == ["rad", "1", "m^3/s/Pa"]


IN_PINT = {
    **{name: name for name in ("percent", "ppm", "deg", "km", "cm", "mm", "µm", "ft", "inch", "mile", "ha", "minute")},
    **{name: name for name in ("hour", "day", "week", "year", "month", "century", "g", "mg", "lb", "t", "Mt", "Gt")},
    **{name: name for name in ("mPa", "kPa", "MPa", "GPa", "bar", "mbar", "atm", "psi", "cP", "poise", "degC", "degF")},
    **{name: name for name in ("degR", "L", "mL", "gal", "kJ", "MJ", "GJ", "kW", "MW", "MWh", "GWh")},
    **{"D": "darcy", "mD": "millidarcy", "µD": "microdarcy", "nD": "nanodarcy", "kt": "kilotonne"},
    **{"STB": "oil_barrel", "bpd": "oil_barrel/day", "scf": "ft**3", "gpm": "gallon/minute", "tpa": "t/year"},
}


def test_sizes_agree_with_pint():
    registry = pint.UnitRegistry()
    ours = {name: parse_unit(name).to_si(7.0) for name in IN_PINT}
    theirs = {name: registry.Quantity(7.0, IN_PINT[name]).to(parse_unit(name).si).magnitude for name in IN_PINT}
    assert ours == pytest.approx(theirs, rel=1e-12, abs=0)


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_decks_unit_is_the_one_that_its_name_reads_as(system):
    for factor, si, shown in SYSTEMS[system].values():
        assert parse_unit(shown).factor == pytest.approx(factor, rel=1e-14, abs=0)
        assert parse_unit(shown).si == parse_unit(si).si


def test_planning_and_converting_load_nothing_heavy():
    code = (
        "import sys, jutulgpt.planning.planner, jutulgpt.units.systems as systems; systems.size_of('STB/day');"
        "sys.exit(bool({'pint', 'scipy', 'pandas'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
