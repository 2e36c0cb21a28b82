import pytest

from jutulgpt.ledger.entries import array_summary
from jutulgpt.reporting.units import KINDS, Units
from jutulgpt.reporting.values import entry_text, metric_text, number
from jutulgpt.units.registry import parse_unit, to_si
from tests.built_runs import DAY, entry

MILLIDARCY = to_si(1.0, "mD")


@pytest.mark.parametrize(
    ("given", "text"),
    [
        (entry("rock.permeability", 200 * MILLIDARCY, "m^2"), "200 mD"),
        (entry("rock.permeability", [500 * MILLIDARCY, 2000 * MILLIDARCY], "m^2"), "500, 2000 mD"),
        (entry("rock.porosity", 0.25, shown_in="%"), "25 %"),
        (entry("rock.porosity", array_summary([0.1, 0.3])), "0.1 to 0.3 (mean 0.2; 2 values)"),
        (entry("grid.size", [1000, 500, 20], "m"), "1000 × 500 × 20 m"),
        (entry("initial.pressure", 2e7, "Pa", shown_in="MPa"), "20 MPa"),
        (entry("initial.pressure", 2e7, "Pa", shown_in="no such unit"), "200 bar"),
        (entry("initial.pressure", 2e7, "Pa", shown_in="ft"), "200 bar"),
        (entry("initial.temperature", 353.15, "K"), "80 °C"),
        (entry("solver.largest_temperature_change", 50, "K"), "50 K"),
        (entry("fluid.oil.compressibility", 1e-10, "1/Pa"), "1e-5 1/bar"),
        (entry("schedule.duration", 3650 * DAY, "s"), "3,650 days"),
        (entry("schedule.duration", 3652.5 * DAY, "s"), "10 years"),
        (entry("wells.A.bhp_limit", None, "Pa"), "none"),
        (entry("wells.A.bhp_limit", "Infinity", "Pa"), "Infinity"),
        (entry("wells.A.well_index", 2e-12, "m^3"), "2e-12 m³"),
        (entry("fluid.dissolution", True, ""), "yes"),
    ],
)
def test_a_value_is_shown_in_the_unit_written_or_a_usual_one(given, text):
    assert entry_text(given, Units([given])) == text


def test_results_follow_the_users_unit_system():
    units = Units([entry("initial.pressure", 2e7, "Pa", shown_in="psi")])
    assert metric_text("oil_produced", to_si(5000.0, "stb"), units) == "5,000 stb"
    assert metric_text("gas_produced", to_si(7.0, "Mscf"), units) == "7 Mscf"
    assert metric_text("mean_pressure.north", to_si(3000.0, "psi"), units) == "3,000 psi"


def test_the_units_of_a_rendered_deck_do_not_outvote_the_users():
    from_deck = [
        entry(key, 1, unit, "derived", shown_in=unit) for key, unit in (("grid.dx", "m"), ("density", "kg/m^3"))
    ]
    assert Units([*from_deck, entry("initial.pressure", 2e7, "Pa", shown_in="psi")])["length"].label == "ft"


def test_a_gas_rate_does_not_set_the_unit_of_liquids():
    units = Units([entry("injector.rate", 9, "m^3/s", shown_in="MSm3/day"), entry("wells.A.phase", "gas", "")])
    assert (units["gas"].label, units["liquid"].label) == ("MSm³", "m³")


def test_a_well_radius_in_inches_does_not_set_the_unit_of_the_maps():
    assert Units([entry("wells.A.radius", 0.1, "m", shown_in="inch")])["length"].label == "m"


def test_a_rise_in_gauge_pressure_has_no_offset():
    units = Units([entry("initial.pressure", 2e7, "Pa", shown_in="barg")])
    assert metric_text("peak_pressure_rise", 5e5, units) == "5 bar"


def test_every_usual_unit_has_the_dimension_of_its_kind():
    for kind in KINDS.values():
        assert parse_unit(kind.metric).si == parse_unit(kind.field).si == kind.si


@pytest.mark.parametrize(
    ("value", "text"), [(409150.4, "409,150"), (0.012345, "0.01235"), (-0.0, "0"), (2.5e9, "2.5e9"), (99.996, "100")]
)
def test_numbers(value, text):
    assert number(value) == text
