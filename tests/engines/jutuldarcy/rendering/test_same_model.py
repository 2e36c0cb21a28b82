"""The script and OPM Flow's deck are the same model."""

import numpy as np
import pytest

from tests.engines.solving import produced

pytestmark = [pytest.mark.jutuldarcy, pytest.mark.opm]

FLOOD = {
    "pattern": "quarter_five_spot",
    "grid.cells": [6, 6, 3],
    "grid.size": [300, 300, 15],
    "injector.rate": "100 m3/day",
    "schedule.duration": "4 year",
    "schedule.steps": 16,
}
GAS = {
    "fluid.system": "water_gas",
    "grid.cells": [5, 5, 3],
    "grid.structure": "dome",
    "wells.PROD.kind": "producer",
    "wells.PROD.cell": [3, 3],
    "wells.PROD.perforations": [1, 2],
    "wells.PROD.bhp": "100 bar",
    "initial.pressure": "120 bar",
    "schedule.duration": "1 year",
}
FEATURES = {
    "lognormal anticline": FLOOD | {"grid.structure": "anticline", "rock.lognormal": "both", "rock.kv_kh": 0.1},
    "horizontal producer": FLOOD | {"producer.direction": "x", "producer.length": "150 m", "rock.kv_kh": 0.1},
    "open side": FLOOD | {"boundaries.xmax": "open", "producer.cell": [2, 6], "producer.rate": "40 m3/day"},
    "fault zone": FLOOD | {"regions.fault.kind": "fault"},
    "capillary pressure": FLOOD | {"curves.entry_pressure": "0.5 bar"},
    "curves of a region": FLOOD | {"regions.top.k": [1, 1], "regions.top.curves.oil.residual": 0.4},
    "gas with a table": GAS,
    "gas with capillary pressure": GAS | {"curves.entry_pressure": "0.5 bar"},
    "gas with hysteresis": GAS
    | {
        "curves.hysteresis": True,
        "boundaries.bottom": "open",
        "initial.contact_depth": 1220,
        "grid.top_depth": 1200,
        "grid.size": [1000, 1000, 30],
        "grid.structure": "flat",
        "wells.PROD.perforations": [1, 1],
        "rock.kv_kh": 0.001,
    },
}


def assert_agree(solve, values):
    ours, theirs = solve(values).result, solve(values, engine="opm").result
    phase = "oil" if "oil" in ours.balances else "gas"
    assert produced(ours, phase) == pytest.approx(produced(theirs, phase), rel=0.01)
    assert ours.mean_pressure[-1] == pytest.approx(theirs.mean_pressure[-1], rel=0.005)
    assert np.abs(ours.fields["water_saturation"][-1] - theirs.fields["water_saturation"][-1]).mean() < 0.005


@pytest.mark.parametrize("feature", FEATURES)
def test_both_engines_agree(solve, feature):
    assert_agree(solve, FEATURES[feature])


@pytest.mark.parametrize("handedness", [1, -1])
def test_a_turned_and_faulted_grid_with_inactive_cells(solve, tmp_path, handedness):
    i, j = np.meshgrid(np.arange(7) * 50.0, np.arange(7) * 50.0 * handedness)
    x, y = 0.8 * i - 0.6 * j, 0.6 * i + 0.8 * j
    coord = np.stack([x, y, 0 * x + 1900, x, y, 0 * x + 2100], axis=-1)
    zcorn = 2000 + np.array([0, 5, 5, 10, 10, 15.0])[:, None, None] + np.zeros((12, 1)) + np.repeat([0, 7], 6)
    actnum = np.ones((3, 6, 6), dtype=int)
    actnum[:, 2:4, 1] = actnum[1, 5, 5] = 0
    arrays = {"COORD": coord, "ZCORN": zcorn, "ACTNUM": actnum}
    text = "".join(f"{name}\n{' '.join(map(str, values.ravel()))} /\n" for name, values in arrays.items())
    (tmp_path / "field.grdecl").write_text(f"SPECGRID\n6 6 3 1 F /\n{text}")
    flood = {key: value for key, value in FLOOD.items() if not key.startswith("grid.")}
    assert_agree(solve, flood | {"grid.file": "field.grdecl"})


def test_a_producer_from_several_depths_with_almost_no_drawdown(solve):
    gentle = {
        "fluid.system": "water_oil",
        "grid.cells": [4, 3, 2],
        "grid.size": "370 m, 127 m, 28 m",
        "rock.permeability": "700 mD",
        "fluid.oil.viscosity": "0.65 cP",
        "curves.entry_pressure": "0.1 bar",
        "initial.water_saturation": 0.32,
        "schedule.duration": "320 day",
        "targets.pore_volumes_injected": 0.007,
    }
    assert_agree(solve, gentle)
