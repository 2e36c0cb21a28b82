"""The fracture limit, the capacity under it and the pressure footprint, against a closed tank and Theis."""

import numpy as np
import pytest
from CoolProp.CoolProp import PropsSI
from scipy.optimize import brentq
from scipy.special import exp1

from jutulgpt.checks.fracturing import limit_holds, rock_holds
from jutulgpt.errors import UnclearError
from jutulgpt.runs.metrics import metrics
from jutulgpt.spec.brine import plain_salinity
from tests.built_runs import entry, flood_case, flood_result
from tests.spec.planned import BAR, DAY, MD, ledger, planned
from tests.studies.floods import solved

SITE = "fluid.system = co2_brine; grid.cells = 5, 5, 3; grid.size = 3000, 3000, 60 m; grid.top_depth = 1500 m"
SITE += "; initial.temperature = 60 degC; fracture.limit = 90 %"
TANK = {
    "fluid.system": "co2_brine",
    "fluid.salinity": 0,
    "fluid.dissolution": "no",
    "grid.cells": "7, 7, 3",
    "grid.size": "3000, 3000, 30 m",
    "grid.top_depth": "1500 m",
    "rock.permeability": "300 mD",
    "rock.porosity": 0.2,
    "rock.compressibility": "5e-5 1/bar",
    "initial.pressure": "150 bar",
    "initial.datum_depth": "1500 m",
    "initial.temperature": "60 degC",
    "boundaries.all": "closed",
    "schedule.duration": "10 years",
    "schedule.steps": 20,
    "fracture.gradient": "0.16 bar/m",
    "fracture.limit": "90 %",
}
ENGINES = [pytest.param("opm", marks=pytest.mark.opm), pytest.param("jutuldarcy", marks=pytest.mark.jutuldarcy)]


def test_the_limit_holds_at_the_top_of_the_perforations_and_the_well_gets_it_at_its_own_datum():
    known = ledger(f"{SITE}; injector.mass_rate = 1 Mt/year; injector.perforations = 2, 3")
    head = PropsSI("D", "P", 154 * BAR, "T", 333.15, "CO2") * 9.80665 * 10
    assert known["wells.INJ.bhp_limit"].value == pytest.approx(0.9 * 0.16 * BAR * 1520 + head, abs=0.03 * BAR)
    assert (known["wells.INJ.bhp_limit"].source, known["fracture.gradient"].source) == ("derived", "assumed")


@pytest.mark.parametrize("well", ["", "injector.direction = x; injector.length = 1200 m"])
@pytest.mark.parametrize("parts", [2, 3])
def test_the_limit_follows_the_wells_first_cell_through_a_refinement(well, parts):
    made = planned(f"{SITE}; grid.refinement = 1, 1, {parts}; {well}")
    datum, half = made.arrays.centroids[made.arrays.wells["INJ"][0], 2], 10 / parts
    head = PropsSI("D", "P", 154 * BAR, "T", 333.15, "CO2") * 9.80665 * half
    assert made.spec.wells["INJ"].bhp == pytest.approx(0.9 * 0.16 * BAR * (datum - half) + head, abs=0.03 * BAR)


def test_an_injector_without_a_rate_runs_at_the_limit_of_a_measured_pressure():
    well = planned(f"{SITE}; fracture.pressure = 250 bar").spec.wells["INJ"]
    assert (well.control, well.bhp) == ("bhp", pytest.approx(225.6 * BAR, abs=0.1 * BAR))


def test_a_lower_limit_of_the_wells_own_holds_and_a_higher_one_is_refused():
    assert ledger(f"{SITE}; injector.bhp_limit = 200 bar; injector.mass_rate = 1 Mt/year")[
        "wells.INJ.bhp_limit"
    ].value == pytest.approx(200 * BAR)
    with pytest.raises(UnclearError, match=r"is above the 216\.\d+ bar"):
        planned(f"{SITE}; injector.bhp = 240 bar")


@pytest.mark.parametrize(
    ("more", "cause"),
    [("initial.pressure = 230 bar", "nothing can be injected"), ("fracture.gradient = 0.7 bar/m", "impossible")],
)
def test_an_impossible_permit_is_refused(more, cause):
    made = planned(f"{SITE}; {more}")
    assert made.spec is None and cause in made.findings[-1].message


def permit(gradient, limit=None):
    return [entry("fracture.gradient", gradient * BAR, "Pa/m"), entry("fracture.limit", limit)]


def test_a_well_above_the_limit_is_an_error_and_a_stated_gradient_replaces_the_assumed_one():
    """The injector is at 120 bar, and the top at 1,000 m."""
    result = flood_result(flood_case())
    (found,) = limit_holds(flood_case(ledger=permit(0.13, 0.9)), result)
    assert (found.severity, "92.2%" in found.message, "117 bar" in found.fix) == ("error", True, True)
    assert not list(limit_holds(flood_case(ledger=permit(0.14, 0.9)), result))
    assert not list(rock_holds(flood_case(), result))
    assert [found.check for found in rock_holds(flood_case(ledger=permit(0.11)), result)] == ["fracture_pressure"]


@pytest.mark.parametrize("engine", ENGINES)
def test_the_capacity_of_a_closed_aquifer_is_what_its_compressibility_makes_room_for(tmp_path, engine):
    run = solved(TANK, tmp_path, engine)
    found, start, end = run.header.metrics, 150 * BAR, 216 * BAR
    swelling = np.exp(5e-5 * 66) - PropsSI("D", "P", start, "T", 333.15, "Water") / PropsSI(
        "D", "P", end, "T", 333.15, "Water"
    )
    tank = 3000**2 * 30 * 0.2 * swelling * PropsSI("D", "P", end, "T", 333.15, "CO2")
    assert found["co2_capacity"] == pytest.approx(tank, rel=0.02)
    assert found["fracture_share"] == pytest.approx(0.9, abs=0.002)
    assert "Mt of CO2 fit under 90 %" in run.answer
    assert {"check": "fracture_limit", "status": "passed"} in run.as_json()["checks"]


@pytest.mark.opm
def test_a_rate_that_never_meets_the_limit_gives_no_capacity(tmp_path):
    run = solved(TANK | {"injector.mass_rate": "5 kt/year"}, tmp_path)
    assert "co2_capacity" not in run.header.metrics and "capacity is greater" in run.answer
    assert run.header.metrics["co2_injection_rate"] == pytest.approx(5e6 / 365.25 / DAY, rel=1e-3)


@pytest.mark.opm
def test_the_capacity_ends_when_rock_above_the_well_passes_the_limit(tmp_path):
    dipping = {"grid.structure": "dome", "grid.relief": "300 m", "injector.cell": "1, 4"}
    run = solved(TANK | dipping | {"injector.mass_rate": "40 kt/year"}, tmp_path)
    (found,) = (finding for finding in run.findings if finding.check == "fracture_limit")
    assert found.severity == "warning" and "passes the limit" in run.answer
    assert 0.7 < run.header.metrics["co2_capacity"] / run.header.metrics["co2_injected"] < 0.98


@pytest.mark.opm
def test_the_pressure_footprint_is_that_of_theis(tmp_path):
    aquifer = {
        "fluid.system": "single_phase",
        "fluid.water.viscosity": "0.5 cP",
        "fluid.water.compressibility": "4e-5 1/bar",
        "fluid.water.formation_volume_factor": 1,
        "rock.compressibility": "4e-5 1/bar",
        "rock.permeability": "100 mD",
        "rock.porosity": 0.2,
        "grid.thickness": "50 m",
        "pattern": "single_well",
        "injector.rate": "2000 m3/day",
        "schedule.duration": "365 day",
        "footprint.threshold": "1 bar",
    }
    run = solved(aquifer, tmp_path)
    scale, diffusivity = 2000 / DAY * 5e-4 / (4 * np.pi * 100 * MD * 50), 100 * MD / (0.2 * 5e-4 * 8e-10)
    for threshold, tolerance in ((0.5 * BAR, 0.02), (BAR, 0.02), (5 * BAR, 0.08)):
        radius = brentq(lambda r, p=threshold: scale * exp1(r**2 / (4 * diffusivity * 365 * DAY)) - p, 1, 1e5)
        found = metrics(run.case, run.result, [entry("footprint.threshold", threshold, "Pa")])
        assert found["footprint_radius"] == pytest.approx(radius, rel=tolerance)
        assert found["footprint_area"] == pytest.approx(np.pi * radius**2, rel=2 * tolerance)


def test_a_salinity_in_grams_a_litre_is_a_mass_fraction():
    """Brine of 18 % NaCl weighs 1.132 kg/L at 20 °C, and so holds 203.7 g/L."""
    assert float(plain_salinity("203.7 g/L")) == pytest.approx(0.18, abs=0.001)
    assert (plain_salinity("203700 mg/L"), plain_salinity("5 %")) == (plain_salinity("203.7 g/L"), "5 %")


@pytest.mark.opm
def test_co2_that_passes_the_seal_is_reported_and_earns_nothing(tmp_path):
    leaky = {key: value for key, value in TANK.items() if not key.startswith("fracture")} | {
        "grid.cells": "5, 5, 3",
        "grid.size": "500, 500, 30 m",
        "boundaries.all": "none",
        "regions.caprock.k": "2, 2",
        "regions.caprock.permeability": "0.05 mD",
        "regions.caprock.entry_pressure": "0.01 bar",
        "injector.perforations": "3, 3",
        "injector.mass_rate": "10 kt/year",
        "economics.co2_price": "$1/kg",
        "question": "Does any CO2 get through the caprock?",
    }
    run = solved(leaky, tmp_path)
    found = run.header.metrics
    assert found["co2_in_seal"] == pytest.approx(found["co2_in_place.caprock"]) and found["co2_leaked"] > 1e4
    assert found["revenue"] == pytest.approx(found["co2_injected"] - found["co2_leaked"])
    assert "have passed through it" in run.answer
