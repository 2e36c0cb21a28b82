import pytest
from hypothesis import given
from hypothesis import strategies as st

from jutulgpt.errors import UnclearError, UsageError
from jutulgpt.spec.assignments import parse_assignment, parse_block, write_block
from jutulgpt.spec.keys import CATALOGUE
from jutulgpt.spec.values import format_value, parse_value
from tests.spec.planned import MD, planned


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("rock.permeability=200 mD", 200 * MD),
        ("rock.permeability = 500, 50, 200 mD", [500 * MD, 50 * MD, 200 * MD]),
        ("rock.permeability=[1 D, 50 mD]", [1000 * MD, 50 * MD]),
        ("rock.porosity=25 %", 0.25),
        ("rock.compressibility=4e-5 1/bar", 4e-10),
        ("fluid.oil.viscosity=0.01", 0.01),
        ("grid.cells=40x40x1", [40, 40, 1]),
        ("grid.cells=40,40,1", [40, 40, 1]),
        ("grid.size=1 km × 500 m × 30 ft", [1000, 500, 9.144]),
        ("pattern=Quarter five-spot", "quarter_five_spot"),
        ("curves.hysteresis=yes", True),
        ("wells.P-1.bhp_limit=none", None),
    ],
)
def test_values_as_people_type_them(text, value):
    found = parse_assignment(text).value
    assert found == (pytest.approx(value, rel=1e-9, abs=0) if isinstance(value, float | list) else value)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("rock.porosity", "KEY=VALUE"),
        ("rock.porosty=0.2", "nearest is `rock.porosity`"),
        ("porosity=0.2", "nearest is `rock.porosity`"),
        ("wells.I1.rat=5 m3/d", "nearest is `wells.I1.rate`"),
        ("wells.1$.rate=5 m3/d", "A name starts with a letter"),
        ("rock.permeability=200", "has no unit"),
        ("initial.pressure=200", "has no unit"),
        ("schedule.duration=10", "has no unit"),
        ("rock.permeability=200 bar", "such as mD"),
        ("rock.porosity=0,25", "comma"),
        ("rock.permeability=1,500 mD", "comma"),
        ("grid.size=1,320 x 1,320 x 30 ft", "comma"),
        ("grid.cells=4.5, 2, 1", "whole numbers"),
        ("rock.porosity=nan", "a number"),
        ("rock.porosity=1e999", "a number"),
        ("fluid.system=steam", "one of single_phase"),
    ],
)
def test_bad_values_name_their_cause(text, cause):
    with pytest.raises(UsageError, match=cause):
        parse_assignment(text)


@given(
    st.sampled_from(
        ["rock.permeability", "initial.temperature", "wells.A.rate", "schedule.duration", "grid.top_depth"]
    ),
    st.floats(1e-20, 1e12),
    st.sampled_from([None, "degF", "STB/day", "ft", "D"]),
)
def test_any_value_is_written_so_that_it_reads_back_exactly(key, value, unit):
    assert parse_value(key, format_value(key, value, unit))[0] == value


def test_a_block_is_found_inside_prose_and_keeps_the_users_units():
    made = planned("injector.rate = 400 STB/day")
    block = write_block(made.spec, made.ledger)
    found, rest = parse_block(f"Build this model, where kv = kh.\n{block}")
    assert "wells.INJ.rate = 400 STB/day" in [entry.evidence for entry in found]
    assert rest == "Build this model, where kv = kh."


def test_a_block_that_contradicts_itself_is_unclear():
    with pytest.raises(UnclearError, match="contradicts"):
        parse_block("rock.porosity = 0.2\nrock.porosity = 0.3")


def test_every_key_says_what_it_means():
    assert all(key.description.endswith(".") for key in CATALOGUE.values())
