"""A doublet and the heat of its confining beds, held against Gringarten and Sauty's and Lauwerier's solutions."""

import math

import numpy as np
import pytest
from CoolProp.CoolProp import PropsSI
from scipy.special import erfc

from jutulgpt.errors import UnclearError
from jutulgpt.planning.planner import plan
from jutulgpt.runs.cooling import measure
from jutulgpt.runs.doublets import analytic_breakthrough
from jutulgpt.runs.flows import breakthroughs, heat_capacity
from jutulgpt.runs.solved import Solved
from jutulgpt.units.constants import BAR, DAY, YEAR
from tests.engines.solving import EXAMPLES, planned

DOUBLET = {
    "fluid.system": "geothermal",
    "well_spacing": "1200 m",
    "grid.thickness": "100 m",
    "grid.nz": 1,
    "grid.top_depth": "2200 m",
    "rock.porosity": 0.18,
    "rock.permeability": "300 mD",
    "initial.temperature": "75 °C",
    "injector.rate": "200 m3/h",
    "injector.temperature": "35 °C",
    "schedule.duration": "80 years",
}
INSULATED = {"rock.thermal.confining_beds": False}
ROW = {
    "fluid.system": "geothermal",
    "grid.cells": [60, 1, 1],
    "grid.size": [600, 100, 5],
    "boundaries.all": "closed",
    "rock.porosity": 0.2,
    "rock.permeability": "5 D",
    "initial.temperature": "80 °C",
    "initial.pressure": "200 bar",
    "injector.cell": [1, 1],
    "injector.rate": "100 m3/day",
    "injector.temperature": "40 °C",
    "producer.cell": [60, 1],
    "producer.bhp": "200 bar",
    "schedule.duration": "10 years",
    "schedule.steps": 2,
    "solver.max_step": "60 days",
}


def water_heat_capacity(celsius):
    return PropsSI("C", "P", 200 * BAR, "T", celsius + 273.15, "Water")


def sharp_front_time(celsius):
    water = PropsSI("D", "P", 200 * BAR, "T", celsius + 273.15, "Water") * water_heat_capacity(celsius)
    stored = 0.18 * water + 0.82 * 2650 * 900
    return math.pi / 3 * 1200**2 * 100 * stored / (200 / 3600 * 998 * water_heat_capacity(celsius))


@pytest.mark.jutuldarcy
def test_the_assumed_grid_gives_a_sharp_fronts_time_within_a_tenth(solve):
    simulation = solve(DOUBLET | INSULATED)
    assert breakthroughs(simulation.result, "thermal")["PROD"] == pytest.approx(sharp_front_time(55), rel=0.1)
    assert heat_capacity(simulation.case) == pytest.approx(water_heat_capacity(75), rel=0.01)


@pytest.mark.jutuldarcy
def test_refinement_brings_the_breakthrough_to_gringarten_and_sautys(solve):
    """The split is odd, as that of `refine` is, so the wells stay where they were."""
    values = DOUBLET | {"grid.refinement": [3, 3, 1], "solver.max_step": YEAR / 3, "schedule.duration": "68 years"}
    simulation = solve(values)
    analytic = analytic_breakthrough(simulation.case, simulation.result, planned(values=values).spec.rock.thermal)
    assert breakthroughs(simulation.result, "thermal")["PROD"] == pytest.approx(analytic, rel=0.03)


@pytest.mark.jutuldarcy
def test_beds_delay_it_as_gringarten_and_sauty_found_and_a_stated_cooling_ends_the_run(solve):
    values = DOUBLET | {"cooling_threshold": "2 °C", "events.end.when": "cooling > 2.2 °C", "events.end.action": "stop"}
    made, simulation = planned(values=values), solve(values)
    case, result = simulation.case, simulation.result
    analytic = analytic_breakthrough(case, result, made.spec.rock.thermal)
    assert analytic / YEAR == pytest.approx(64.3, rel=0.01)
    first = breakthroughs(result, "thermal")["PROD"]
    assert first == pytest.approx(analytic, rel=0.1)
    assert first < measure(Solved.of(case, result, made.ledger))["cooling_time"] < result.fired["end"] < 80 * YEAR


@pytest.mark.jutuldarcy
def test_a_thin_layer_cools_as_lauwerier_found(solve):
    simulation = solve(ROW)
    case, flow = simulation.case, 100 / DAY * 998 * water_heat_capacity(60)
    swept = 100 * case.grid.centroids[:, 0]
    lag = 10 * YEAR - swept * 5 * (0.2 * 990 * water_heat_capacity(60) + 0.8 * 2650 * 900) / flow
    analytic = erfc(math.sqrt(2.0 * 1000 * 2400) * swept / flow / np.sqrt(lag))
    cooled = (case.temperature - simulation.result.fields["temperature"][-1]) / 40
    assert analytic[-1] < 0.1
    assert cooled[2:] == pytest.approx(analytic[2:], abs=0.03)
    assert not case.has_open_boundary


@pytest.mark.jutuldarcy
@pytest.mark.parametrize("structure", ["flat", "dome"])
def test_what_a_producer_gives_in_its_uptime_is_reinjected_and_it_stays_as_hot_as_its_rock(solve, structure):
    values = {
        "fluid.system": "geothermal",
        "grid.cells": [9, 7, 3],
        "grid.size": [1800, 1400, 30],
        "grid.structure": structure,
        "injector.bhp_limit": "330 bar",
        "producer.rate": "40 m3/h",
        "producer.uptime": "60 %",
        "field.reinjection": 1,
        "schedule.duration": "1 year",
        "schedule.steps": 3,
    }
    simulation = solve(values)
    injector, producer = (simulation.result.wells[name] for name in ("INJ", "PROD"))
    assert injector.rates["water"] == pytest.approx(0.6 * 40 / 3600, rel=2e-3)
    cells = next(well.cells for well in simulation.case.wells if well.name == "PROD")
    assert producer.temperature[-1] == pytest.approx(simulation.case.temperature[cells].mean(), abs=0.5)


def test_beds_and_the_second_order_scheme_are_assumed():
    made = planned(values=DOUBLET | {"cooling_threshold": "3.6 °F"})
    thermal = made.spec.rock.thermal
    assert (thermal.confining_beds, thermal.advection) == (True, "weno")
    assert thermal.cooling_threshold == pytest.approx(2)
    assert not {"insulated_reservoir", "smeared_front"} & {finding.check for finding in made.findings}


def test_an_insulated_dome_says_what_its_answer_lacks():
    made = planned(values=DOUBLET | INSULATED | {"grid.structure": "dome"})
    assert made.spec.rock.thermal.advection == "upwind"
    assert {"insulated_reservoir", "smeared_front"} <= {finding.check for finding in made.findings}


@pytest.mark.parametrize(
    ("values", "key"),
    [
        (INSULATED | {"rock.thermal.bed_conductivity": "2.5 W/m/K"}, "bed_conductivity"),
        ({"grid.structure": "dome", "rock.thermal.advection": "weno"}, "advection"),
    ],
)
def test_what_would_have_no_effect_is_refused(values, key):
    with pytest.raises(UnclearError, match=key):
        planned(values=DOUBLET | values)


def test_a_spec_stored_before_there_were_beds_keeps_its_model():
    new_keys = ("rock.thermal.confining_beds", "rock.thermal.advection", "rock.thermal.bed_")
    stored = [entry for entry in planned(values=DOUBLET).ledger if not entry.key.startswith(new_keys)]
    thermal = plan(stored, EXAMPLES).spec.rock.thermal
    assert (thermal.confining_beds, thermal.advection) == (False, "upwind")
