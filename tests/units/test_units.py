import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jutulgpt.units.names import DEFINED
from jutulgpt.units.registry import UnitError, compatible, parse_quantity, parse_unit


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
    assert (found, unit.si) == (pytest.approx(value, rel=1e-6), si)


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
    assert compatible("STB/day", "m3/h")
    assert not compatible("t/day", "m3/day")
    assert not compatible("deg", "%")


def test_importing_the_planner_loads_nothing_heavy():
    code = "import sys, jutulgpt.planning.planner; sys.exit(bool({'pint', 'scipy', 'pandas'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
