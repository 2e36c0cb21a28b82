"""Each fluid and each property of the curves has its physical effect."""

import numpy as np
import pytest

from tests.engines.solving import produced

pytestmark = pytest.mark.jutuldarcy

BAR, YEAR = 1e5, 365.25 * 86400
FLOOD = {
    "pattern": "quarter_five_spot",
    "grid.cells": [5, 5, 2],
    "grid.size": [200, 200, 10],
    "injector.rate": "30 m3/day",
    "schedule.duration": "4 year",
    "schedule.steps": 4,
}
CO2 = {
    "fluid.system": "co2_brine",
    "grid.cells": [5, 1, 4],
    "grid.size": [500, 100, 40],
    "grid.structure": "flat",
    "boundaries.xmin": "open",
    "boundaries.xmax": "open",
    "boundaries.ymin": "closed",
    "boundaries.ymax": "closed",
    "injector.perforations": [4, 4],
    "injector.mass_rate": "30000 tonne/year",
    "schedule.injection_time": "1 year",
    "schedule.duration": "10 year",
    "schedule.steps": 10,
}
SEALED = CO2 | {"regions.caprock.kind": "caprock", "regions.caprock.permeability": "10 mD"}


def test_a_table_of_straight_lines_is_corey_with_exponent_one(solve):
    corey = {"curves.exponent": 1, "curves.residual": 0.2}
    table = {"curves.table.saturation": [0.2, 0.8], "curves.table.water": [0, 1], "curves.table.nonwetting": [1, 0]}
    oil = [produced(solve(FLOOD | curves).result, "oil") for curves in (corey, table, {"curves.exponent": 2})]
    assert oil[1] == pytest.approx(oil[0], rel=1e-3)
    assert oil[2] != pytest.approx(oil[0], rel=0.02)


@pytest.mark.parametrize(("system", "entry"), [("water_oil", 0.1 * BAR), ("water_gas", 0.7 * BAR)])
def test_capillary_pressure_holds_a_transition_zone_against_gravity(solve, system, entry):
    column = {
        "fluid.system": system,
        "pattern": "none",
        "grid.cells": [1, 1, 10],
        "grid.size": [100, 100, 50],
        "grid.top_depth": 1000,
        "grid.structure": "flat",
        "initial.contact_depth": 1040,
        "curves.entry_pressure": entry,
        "schedule.duration": "10 year",
        "schedule.steps": 2,
    }
    simulation = solve(column)
    start = simulation.case.phases[0].saturation
    assert ((start > 0.25) & (start < 0.75)).sum() >= 3
    assert simulation.result.fields["water_saturation"][-1] == pytest.approx(start, abs=0.005)


def test_co2_goes_in_by_the_tonne_and_rises(solve):
    result = solve(CO2 | {"curves.hysteresis": False}).result
    assert result.balances["CO2"].injected == pytest.approx(3e7, rel=1e-3)
    by_layer = result.fields["gas_saturation"][-1].reshape(4, 5).sum(axis=1)
    assert by_layer[0] > 2 * by_layer[3]


def test_a_well_draws_brine_at_its_rate_while_co2_goes_in(solve):
    wells = {"injector.mass_rate": "2000 tonne/year", "injector.cell": [1, 1], "producer.cell": [5, 1]}
    result = solve(CO2 | wells | {"producer.rate": "10 m3/day", "schedule.duration": "2 year"}).result
    assert produced(result, "water") == pytest.approx(7305, rel=0.005)


def test_salt_lowers_the_solubility_of_co2(solve):
    fresh, salty = (solve(CO2 | {"fluid.salinity": salinity}) for salinity in (0, 0.15))
    # Brine in the well's own cell is saturated in both.
    dissolved = [each.result.fields["co2_dissolved"][0, 17] for each in (fresh, salty)]
    assert 0.4 < dissolved[1] / dissolved[0] < 0.7
    assert salty.case.phases[0].density[0] - fresh.case.phases[0].density[0] == pytest.approx(105, abs=10)


def test_without_dissolution_all_co2_stays_free(solve):
    simulation = solve(CO2 | {"fluid.dissolution": False})
    fields = simulation.result.fields
    left = 3e7 - simulation.result.balances[simulation.case.components[1]].outflow
    assert (fields["co2_mobile"][-1] + fields["co2_trapped"][-1]).sum() == pytest.approx(left, rel=1e-3)


def test_hysteresis_leaves_co2_behind_the_rising_plume(solve):
    drained, trapped = (
        solve(CO2 | {"curves.hysteresis": hysteresis}).result.fields["gas_saturation"][-1, 17]
        for hysteresis in (False, True)
    )
    assert trapped > 2 * drained > 0


def test_entry_pressure_alone_keeps_co2_out_of_a_permeable_caprock(solve):
    leaking, sealing = (
        solve(SEALED | {"regions.caprock.entry_pressure": entry}).result.fields["gas_saturation"][-1, :5].max()
        for entry in (0.01 * BAR, 20 * BAR)
    )
    assert leaking > 0.1 and sealing < 1e-6


def test_a_brine_aquifer_with_open_sides_starts_at_rest(solve):
    resting = {key: value for key, value in CO2.items() if not key.startswith(("injector", "schedule.injection"))}
    simulation = solve(resting | {"pattern": "none", "grid.structure": "dip", "fluid.salinity": 0.2})
    water = simulation.result.balances["H2O"]
    assert water.inflow + water.outflow < 1e-4 * water.initial
    assert simulation.result.fields["pressure"][-1] == pytest.approx(simulation.case.pressure, abs=10)


def test_free_co2_at_the_start_has_the_stated_saturation(solve):
    simulation = solve(CO2 | {"initial.water_saturation": 0.9})
    assert simulation.case.phases[1].saturation == pytest.approx(0.1, abs=1e-4)


def test_cold_water_cools_rock_with_less_heat_capacity_sooner(solve):
    doublet = {
        "fluid.system": "geothermal",
        "grid.cells": [10, 1, 1],
        "grid.size": [500, 100, 20],
        "initial.temperature": "80 °C",
        "injector.temperature": "30 °C",
        "injector.rate": "150 m3/day",
        "injector.cell": [1, 1],
        "producer.cell": [10, 1],
        "boundaries.all": "closed",
        "rock.porosity": 0.2,
        "rock.thermal.density": 2500,
        "rock.thermal.confining_beds": False,
        "schedule.duration": "3 year",
        "schedule.steps": 3,
    }
    for capacity in (500, 1000):
        simulation = solve(doublet | {"rock.thermal.heat_capacity": capacity})
        temperature = simulation.result.fields["temperature"][-1]
        # The heat that the water took up is what the rock and the water in it gave off.
        cooled = ((353.15 - temperature) * simulation.case.grid.volumes).sum() / 50
        water = 990 * 4170
        assert cooled == pytest.approx(150 * 1095.75 * water / (0.2 * water + 0.8 * 2500 * capacity), rel=0.1)
        assert np.all(np.diff(temperature[:6]) > 0)
