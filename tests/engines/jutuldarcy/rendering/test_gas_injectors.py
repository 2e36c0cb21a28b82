"""A gas injector through several layers, at almost the rock's pressure. Water stands in the foot of its bore."""

import pytest

from jutulgpt.units.constants import BAR

ENGINES = [pytest.param(name, marks=getattr(pytest.mark, name)) for name in ("opm", "jutuldarcy")]
COLUMN = {
    "grid.cells": [5, 1, 3],
    "grid.size": "500 m, 100 m, 30 m",
    "grid.top_depth": "1500 m",
    "initial.pressure": "150 bar",
    "initial.water_saturation": 1,
    "rock.permeability": "500 mD",
    "wells.INJ.kind": "injector",
    "wells.INJ.phase": "gas",
    "wells.INJ.cell": [1, 1],
    "schedule.duration": "2 years",
}
SLOW_CO2 = COLUMN | {
    "fluid.system": "co2_brine",
    "fluid.dissolution": False,
    "boundaries.all": "closed",
    "boundaries.xmax": "open",
    "wells.INJ.rate": "500 m^3/day",
    "curves.gas.residual": 0.05,
    "curves.water.residual": 0.2,
    "curves.trapped_saturation": 0.35,
}


@pytest.mark.parametrize("engine", ENGINES)
def test_a_closed_model_fills_to_the_pressure_of_the_well(solve, engine):
    closed = {"fluid.system": "water_gas", "boundaries.all": "closed", "wells.INJ.bhp": "165 bar"}
    result = solve(COLUMN | closed, engine).result
    assert result.fields["pressure"][-1, 0] == pytest.approx(165 * BAR, abs=0.02 * BAR)


@pytest.mark.parametrize("engine", ENGINES)
def test_gas_does_not_enter_below_the_depth_to_which_it_can_push_the_water(solve, engine):
    simulation = solve(SLOW_CO2, engine)
    water, gas = (phase.density[0] for phase in simulation.case.phases)
    overpressure = simulation.result.wells["INJ"].bhp.max() - simulation.case.pressure[0]
    assert overpressure < (water - gas) * 9.81 * 20
    saturation = simulation.result.fields["gas_saturation"]
    assert saturation[-1, 0] > 0.05
    assert saturation[:, 10:].max() < 1e-3


@pytest.mark.parametrize("engine", ENGINES)
def test_trapped_co2_is_killoughs(solve, engine):
    fields = solve(SLOW_CO2, engine).result.fields
    highest, now = fields["gas_saturation"][:, 0].max(), fields["gas_saturation"][-1, 0]
    land = 1 / (0.35 - 0.05) - 1 / (0.8 - 0.05)
    residual = 0.05 + (highest - 0.05) / (1 + 0.1 * (0.8 - highest) + land * (highest - 0.05))
    trapped, mobile = fields["co2_trapped"][-1, 0], fields["co2_mobile"][-1, 0]
    assert trapped / (trapped + mobile) == pytest.approx(residual / now, rel=3e-3)
