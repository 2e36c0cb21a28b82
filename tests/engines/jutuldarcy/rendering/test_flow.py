"""Rock, wells, boundaries and the schedule, with one phase, where the answers are known in closed form."""

import math

import numpy as np
import pytest

pytestmark = pytest.mark.jutuldarcy

BAR, DAY = 1e5, 86400.0
PERMEABILITY, VISCOSITY, RATE, START = 1e-13, 1e-3, 10 / DAY, 200 * BAR
WATER = {
    "fluid.system": "single_phase",
    "fluid.water.viscosity": VISCOSITY,
    "fluid.water.density": 1000,
    "fluid.water.surface_density": 1000,
    "fluid.water.compressibility": 1e-11,
    "fluid.reference_pressure": START,
    "rock.compressibility": 1e-11,
    "rock.permeability": PERMEABILITY,
    "rock.porosity": 0.2,
    "grid.cells": [1, 1, 1],
    "grid.size": [100, 40, 10],
    "initial.state": "uniform",
    "initial.pressure": START,
    "schedule.steps": 4,
}
INJECTOR = {"wells.INJ.kind": "injector", "wells.INJ.cell": [1, 1], "wells.INJ.rate": RATE}
TANK = WATER | INJECTOR | {"schedule.duration": 10 * DAY}
PAIR = WATER | {
    "grid.cells": [3, 1, 1],
    "wells.INJ.kind": "injector",
    "wells.INJ.cell": [1, 1],
    "wells.PROD.kind": "producer",
    "wells.PROD.cell": [3, 1],
}


def last_pressure(simulation):
    return simulation.result.fields["pressure"][-1]


def test_graded_cells_follow_darcys_law(solve):
    flow = {"wells.INJ.rate": RATE, "wells.PROD.bhp": START, "schedule.duration": 10 * DAY}
    pressure = last_pressure(solve(PAIR | flow | {"grid.dx": [10, 30, 60]}))
    assert -np.diff(pressure) == pytest.approx(RATE * VISCOSITY / (PERMEABILITY * 400) * np.array([20, 45]), rel=1e-3)


@pytest.mark.parametrize("rock", [1e-8, 3e-8])
def test_compressible_rock_stores_what_is_injected(solve, rock):
    rise = last_pressure(solve(TANK | {"rock.compressibility": rock}))[0] - START
    assert rise == pytest.approx(math.log(1 + 100 / 8000) / (rock + 1e-11), rel=1e-3)


@pytest.mark.parametrize(
    ("side", "area", "distance", "permeability"),
    [("xmax", 400, 50, PERMEABILITY), ("ymin", 1000, 20, PERMEABILITY), ("top", 4000, 5, 0.01 * PERMEABILITY)],
)
def test_an_open_side_is_half_a_cell_away_in_its_own_direction(solve, side, area, distance, permeability):
    rise = last_pressure(solve(TANK | {f"boundaries.{side}": "open", "rock.kv_kh": 0.01}))[0] - START
    assert rise == pytest.approx(RATE * VISCOSITY * distance / (permeability * area), rel=1e-3)


@pytest.mark.parametrize(("direction", "length", "across"), [("z", 10, (100, 40)), ("y", 40, (100, 10))])
def test_a_well_has_peacemans_index_along_its_own_axis(solve, direction, length, across):
    well = {"wells.INJ.direction": direction, "wells.INJ.radius": 0.15, "wells.INJ.skin": 2, "rock.kv_kh": 1}
    simulation = solve(TANK | well | {"boundaries.xmax": "open"})
    index = 2 * math.pi * PERMEABILITY * length / (math.log(0.14 * math.hypot(*across) / 0.15) + 2)
    drop = simulation.result.wells["INJ"].bhp[-1] - last_pressure(simulation)[0]
    assert drop == pytest.approx(RATE * VISCOSITY / index, rel=1e-3)


@pytest.mark.parametrize(("structure", "cells"), [("anticline", [8, 1, 1]), ("dome", [4, 4, 1]), ("dome", [4, 4, 2])])
def test_a_folded_grid_keeps_its_volume_and_its_thickness(solve, structure, cells):
    fold = {"grid.cells": cells, "grid.structure": structure, "grid.relief": 15, "boundaries.xmax": "closed"}
    case = solve(TANK | fold | {"rock.compressibility": 1e-8}).case
    assert case.pore_volume.sum() == pytest.approx(0.2 * 100 * 40 * 10)
    assert [entry.value for entry in case.ledger if entry.key == "grid.size"] == [pytest.approx([100, 40, 10])]


def test_a_well_on_rate_falls_back_on_its_pressure_limit(solve):
    flow = {"wells.INJ.rate": RATE, "wells.INJ.bhp_limit": 202 * BAR, "wells.PROD.bhp": START}
    injector = solve(PAIR | flow | {"schedule.duration": 10 * DAY}).result.wells["INJ"]
    assert injector.bhp[-1] == pytest.approx(202 * BAR)
    assert 0 < injector.rates["water"][-1] < 0.7 * RATE


def test_a_well_on_pressure_falls_back_on_its_rate_limit(solve):
    flow = {"wells.INJ.bhp": 210 * BAR, "wells.PROD.bhp": 100 * BAR, "wells.PROD.rate_limit": RATE}
    producer = solve(PAIR | flow | {"schedule.duration": 10 * DAY}).result.wells["PROD"]
    assert producer.rates["water"][-1] == pytest.approx(-RATE)
    assert producer.bhp[-1] > 190 * BAR


def test_a_producer_on_its_limit_follows_that_limit_from_period_to_period(solve):
    periods = {
        "wells.INJ.bhp": START,
        "wells.PROD.rate": 100 * RATE,
        "wells.PROD.bhp_limit": 190 * BAR,
        "schedule.periods.high.duration": 10 * DAY,
        "schedule.periods.low.duration": 10 * DAY,
        "schedule.periods.low.wells.PROD.bhp_limit": 170 * BAR,
        "schedule.cycles": 2,
    }
    result = solve(PAIR | periods).result
    ends = np.interp(np.arange(1, 5) * 10 * DAY, result.times, result.wells["PROD"].bhp)
    assert ends == pytest.approx(np.array([190, 170, 190, 170]) * BAR)


def test_a_well_changes_role_in_each_cycle(solve):
    cycles = {
        "rock.compressibility": 1e-8,
        "schedule.periods.fill.duration": 10 * DAY,
        "schedule.periods.rest.duration": 10 * DAY,
        "schedule.periods.rest.kind": "shut",
        "schedule.periods.empty.duration": 10 * DAY,
        "schedule.periods.empty.wells.INJ.kind": "producer",
        "schedule.periods.empty.wells.INJ.rate": RATE,
        "schedule.cycles": 3,
    }
    result = solve(WATER | INJECTOR | cycles).result
    rates = np.interp(np.arange(1, 10) * 10 * DAY, result.times, result.wells["INJ"].rates["water"])
    assert rates == pytest.approx([RATE, 0, -RATE] * 3, abs=1e-4 * RATE)
    assert result.mean_pressure[-1] == pytest.approx(START, abs=0.01 * BAR)


@pytest.mark.parametrize("compressibility", [1e-11, 0])
def test_nothing_crosses_between_layers_through_a_shut_well(solve, compressibility):
    layers = {
        "grid.cells": [1, 1, 2],
        "rock.permeability": [PERMEABILITY, PERMEABILITY / 100],
        "rock.kv_kh": 0,
        "wells.INJ.perforations": [1, 2],
        "rock.compressibility": 1e-8,
        "fluid.water.compressibility": compressibility,
        "schedule.injection_time": 10 * DAY,
        "schedule.duration": 40 * DAY,
    }
    pressure = solve(WATER | INJECTOR | layers).result.fields["pressure"]
    assert pressure[0, 0] - pressure[0, 1] > BAR
    assert pressure[-1] == pytest.approx(pressure[0], abs=0.001 * BAR)


def test_the_solver_keeps_to_the_stated_steps(solve):
    steps = solve(TANK | {"rock.compressibility": 1e-8, "solver.first_step": 864, "solver.max_step": DAY}).result.steps
    assert steps[0] == pytest.approx(864)
    assert steps.max() == pytest.approx(DAY)


def test_a_gas_tank_follows_its_table(solve):
    gas = {
        "fluid.system": "single_phase",
        "fluid.gas.surface_density": 1,
        "fluid.gas.pvt.pressure": [BAR, 100 * BAR, 300 * BAR],
        "fluid.gas.pvt.density": [1, 100, 200],
        "fluid.gas.pvt.viscosity": [1e-5, 1.5e-5, 2e-5],
        "wells.INJ.rate": 8000 * 25 / (10 * DAY),
        "rock.compressibility": 0,
    }
    tank = {key: value for key, value in TANK.items() if not key.startswith("fluid.water")}
    assert last_pressure(solve(tank | gas))[0] == pytest.approx(250 * BAR, rel=1e-4)
