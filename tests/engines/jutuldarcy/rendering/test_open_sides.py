"""An open side is one model: what crosses it is the same on both engines."""

import pytest

from tests.engines.solving import produced

pytestmark = [pytest.mark.jutuldarcy, pytest.mark.opm]

OIL = {
    "fluid.system": "water_oil",
    "grid.cells": [4, 3, 2],
    "grid.size": "400 m, 150 m, 20 m",
    "initial.pressure": "220 bar",
    "fluid.oil.viscosity": "10 cP",
    "boundaries.sides": "open",
    "wells.PROD.kind": "producer",
    "wells.PROD.cell": [4, 3],
    "wells.PROD.bhp": "190 bar",
    "schedule.duration": "1 year",
    "solver.max_step": "5 day",
}
UPDIP = {
    "fluid.system": "co2_brine",
    "fluid.dissolution": False,
    "grid.cells": [9, 1, 3],
    "grid.size": "900 m, 200 m, 30 m",
    "grid.top_depth": "1500 m",
    "grid.structure": "dip",
    "grid.relief": "40 m",
    "curves.entry_pressure": "0.2 bar",
    "rock.permeability": "200 mD",
    "boundaries.xmin": "open",
    "boundaries.xmax": "open",
    "boundaries.ymin": "closed",
    "boundaries.ymax": "closed",
    "wells.INJ.kind": "injector",
    "wells.INJ.place": "centre",
    "wells.INJ.mass_rate": "0.02 Mt/year",
    "schedule.injection_time": "3 years",
    "schedule.monitoring_time": "10 years",
    "solver.max_step": "30 day",
}


@pytest.mark.parametrize("more", [{}, {"curves.entry_pressure": "0.3 bar"}], ids=["viscous", "capillary"])
def test_water_that_is_drawn_into_an_oil_cell_with_a_producer(solve, more):
    ours, theirs = solve(OIL | more).result, solve(OIL | more, engine="opm").result
    assert ours.balances["water"].inflow > ours.balances["oil"].produced
    assert ours.balances["water"].inflow == pytest.approx(theirs.balances["water"].inflow, rel=0.01)
    assert produced(ours, "oil") == pytest.approx(produced(theirs, "oil"), rel=0.01)


def test_co2_that_rises_out_through_an_updip_side(solve):
    ours, theirs = solve(UPDIP).result, solve(UPDIP, engine="opm").result
    (_, left), (_, also_left) = ours.boundary_outflow.values(), theirs.boundary_outflow.values()
    assert left.sum() > 0.2 * theirs.balances["gas"].injected
    assert left == pytest.approx(also_left, abs=0.01 * also_left.sum())
