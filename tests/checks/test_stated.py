"""A built case that differs from its plan in any one way fails the check."""

import numpy as np
import pytest

from jutulgpt.checks.properties import within_tables
from jutulgpt.checks.stated import built_as_planned
from jutulgpt.engines.opm import rendering
from jutulgpt.engines.opm.engine import OpmFlow
from jutulgpt.engines.result import Result
from jutulgpt.settings import load_settings
from jutulgpt.spec.arrays import write_arrays
from tests.engines.solving import attempt, planned

BAR = 1e5
STORAGE = {
    "fluid.system": "co2_brine",
    "fluid.dissolution": False,
    "fluid.salinity": 0.1,
    "grid.cells": [4, 3, 2],
    "grid.size": [400, 300, 20],
    "grid.structure": "dome",
    "wells.INJ.kind": "injector",
    "wells.INJ.cell": [2, 2],
    "wells.INJ.rate": "5000 m3/day",
    "wells.INJ.bhp_limit": "200 bar",
    "initial.pressure": "150 bar",
    "schedule.duration": "100 day",
}


def built(plan, folder):
    flow = OpmFlow(load_settings())
    write_arrays(plan.arrays, folder)
    return attempt(flow, flow.render(plan.spec, folder), solve=False).simulations[0].case


def messages(plan, case):
    return [finding.message for finding in built_as_planned(plan.spec, plan.ledger, plan.arrays, case)]


@pytest.fixture(scope="module")
def storage(tmp_path_factory):
    plan = planned(values=STORAGE)
    return plan, built(plan, tmp_path_factory.mktemp("storage"))


@pytest.mark.opm
@pytest.mark.parametrize(
    ("part", "field", "factor", "words"),
    [
        (lambda case: case, "pore_volume", 1.01, "pore volume in cell"),
        (lambda case: case, "porosity", 1.01, "porosity in cell"),
        (lambda case: case, "permeability", np.array([1, 1, 0.9]), "permeability along k"),
        (lambda case: case, "pressure", 1.001, "initial pressure"),
        (lambda case: case, "report_times", 0.99, "to last 99 days"),
        (lambda case: case.grid, "volumes", 1 + 0.01 * (np.arange(24) == 5), "bulk volume in cell (2, 2, 1)"),
        (lambda case: case.grid, "centroids", 1.0001, "depth in cell"),
        (lambda case: case.phases[0], "surface_density", 0.93, "water's surface density"),
        (lambda case: case.phases[0], "saturation", 0.99, "water's saturation"),
        (lambda case: case.phases[0], "viscosity", 1.15, "water's viscosity"),
        (lambda case: case.phases[1], "density", 0.85, "gas's density"),
        (lambda case: case.phases[1], "viscosity", np.nan, "gas's viscosity"),
        (lambda case: case.wells[0], "well_index", 1.02, "index of well INJ"),
        (lambda case: case.wells[0], "radius", 2, "radius of well INJ"),
        (lambda case: case.wells[0], "reference_depth", 1.001, "reference depth of well INJ"),
        (lambda case: case.periods[0].controls["INJ"], "value", 1.01, "another control"),
    ],
)
def test_one_wrong_quantity_is_named(storage, part, field, factor, words):
    plan, sound = storage
    case = sound.model_copy(deep=True)
    assert messages(plan, case) == []
    setattr(part(case), field, getattr(part(case), field) * factor)
    assert any(words in message for message in messages(plan, case))


@pytest.mark.opm
def test_a_mass_fraction_in_the_place_of_a_mole_fraction_is_caught(storage, tmp_path, monkeypatch):
    monkeypatch.setattr(rendering.fluids.brine, "mole_fraction", lambda salinity: salinity)
    assert any("water's density" in message for message in messages(storage[0], built(storage[0], tmp_path)))


GAS_TABLE = {"fluid.system": "water_gas", "initial.pressure": "100 bar", "fluid.gas.pvt.pressure": "[50, 200] bar"}
OIL_TABLE = {"initial.pressure": "100 bar", "fluid.oil.pvt.pressure": "[50, 200] bar"}
HOT = {"fluid.system": "geothermal", "initial.temperature": "180 °C"}


@pytest.mark.parametrize(
    ("values", "bar", "severities"),
    [
        (GAS_TABLE, 210, []),
        (GAS_TABLE, 250, ["error"]),
        (GAS_TABLE, 20, ["error"]),
        (OIL_TABLE | {"fluid.oil.pvt.density": "[800, 810] kg/m^3"}, 250, ["warning"]),
        (HOT, 20, []),
        (HOT, 9, ["error"]),
        (HOT, 1100, ["error"]),
    ],
)
def test_a_pressure_at_which_the_fluid_is_unknown(values, bar, severities):
    fields = {"pressure": np.array([[100 * BAR, bar * BAR]])}
    result = Result(times=[1.0], wells={}, mean_pressure=[100 * BAR], balances={}, field_times=[1.0], fields=fields)
    assert [finding.severity for finding in within_tables(planned(values=values).spec, result)] == severities
