import shutil
import subprocess

import numpy as np
import pytest

from jutulgpt.grids.corner_points import Geometry
from jutulgpt.grids.random_fields import gaussian_field
from jutulgpt.settings import load_settings
from jutulgpt.spec.arrays import load_arrays, write_arrays
from jutulgpt.units.constants import GRAVITY
from tests.spec.planned import BAR, MD, planned

FOLD = (
    "grid.cells = 12, 9, 4; grid.structure = anticline; rock.permeability = 100, 900 mD; rock.porosity = 0.1, 0.3;"
    "rock.lognormal = both; boundaries.xmax = open; regions.top.layers = 1, 1"
)


def test_files_are_the_same_on_every_write_and_load_back(tmp_path):
    arrays = planned(FOLD).arrays
    assert write_arrays(arrays, tmp_path / "a") == write_arrays(planned(FOLD).arrays, tmp_path / "b")
    np.testing.assert_equal(vars(load_arrays(tmp_path / "a")), vars(arrays))


@pytest.mark.julia
def test_plain_julia_reads_them(tmp_path):
    write_arrays(arrays := planned(FOLD).arrays, tmp_path)
    code = 'print(reinterpret(Float64, read("arrays/porosity.f64"))[7])'
    julia = load_settings().julia or shutil.which("julia")
    assert float(subprocess.check_output([julia, "--startup-file=no", "-e", code], cwd=tmp_path)) == arrays.porosity[6]


def test_each_layer_has_its_stated_mean_and_the_seed_decides_the_field():
    arrays = planned(FOLD).arrays
    assert arrays.permeability[:, 0].reshape(2, -1).mean(axis=1) / MD == pytest.approx([100, 900])
    assert arrays.porosity.reshape(2, -1).mean(axis=1) == pytest.approx([0.1, 0.3])
    assert np.corrcoef(np.log(arrays.porosity[:216]), np.log(arrays.permeability[:216, 0]))[0, 1] > 0.5
    assert not np.allclose(planned(f"{FOLD}; rock.heterogeneity.seed = 2").arrays.porosity, arrays.porosity)


def test_a_field_has_unit_variance_and_its_correlation_length():
    axis = np.arange(400.0)
    field = gaussian_field([axis, axis, axis[:1]], (8, 2, 1), [3])[0]
    assert field.var() == pytest.approx(1, abs=0.05)
    assert (field[:, 8:] * field[:, :-8]).mean() == pytest.approx(np.exp(-1), abs=0.04)
    assert (field[2:] * field[:-2]).mean() == pytest.approx(np.exp(-1), abs=0.04)


def test_refinement_keeps_geology_shape_and_wells():
    coarse, fine = planned(FOLD), planned(f"{FOLD}; grid.refinement = 2, 3, 2")
    parents = np.ravel_multi_index((fine.arrays.ijk // [2, 3, 2]).T, (12, 9, 4), order="F")
    assert fine.spec.grid.cells == fine.arrays.dims == (24, 27, 8)
    assert (fine.arrays.permeability == coarse.arrays.permeability[parents]).all()
    assert np.bincount(parents, fine.arrays.volumes) == pytest.approx(coarse.arrays.volumes)
    assert np.bincount(parents, fine.arrays.centroids[:, 2]) / 12 == pytest.approx(coarse.arrays.centroids[:, 2])
    assert parents[fine.arrays.wells["PROD"]].tolist() == np.repeat(coarse.arrays.wells["PROD"], 2).tolist()


@pytest.mark.parametrize(("structure", "crest"), [("dome", [2, 2]), ("anticline", [2, 0]), ("dip", [0, 0])])
def test_structures_are_the_right_way_up(structure, crest):
    arrays = planned(
        f"grid.cells = 5, 5, 1; grid.structure = {structure}; grid.relief = 40 m; grid.top_depth = 900 m"
    ).arrays
    assert arrays.ijk[arrays.centroids[:, 2].round(9).argmin(), :2].tolist() == crest
    assert (arrays.zcorn.min(), arrays.zcorn.max()) == pytest.approx((900, 950))
    assert arrays.volumes.sum() == pytest.approx(500 * 500 * 10)


def test_the_volume_of_a_cell_with_slanted_pillars():
    pillars = np.array([[[[x, y, 0], [2 * x, 2 * y, 3]] for x in (0, 1)] for y in (0, 1)], dtype=float)
    depths = np.broadcast_to(np.array([0.0, 3.0]).reshape(1, 2, 1, 1, 1, 1), (1, 2, 1, 2, 1, 2))
    assert Geometry(pillars, depths, np.ones((1, 1, 1), dtype=bool)).volumes.item() == pytest.approx(
        3 * (1 + 4 + 2) / 3
    )


def test_graded_cells_grow_from_the_centre():
    arrays = planned(
        "grid.cells = 5, 1, 1; grid.length = 130 m; grid.grading = 2, 1, 1; grid.graded_from = centre"
    ).arrays
    assert arrays.extents[:, 0] == pytest.approx([40, 20, 10, 20, 40])


def test_an_oblique_fault_thinner_than_the_cells_has_no_gap():
    arrays = planned(
        "grid.cells = 20, 20, 1; regions.fault.trace = 90, 0, 410, 500 m; regions.fault.width = 1 m"
    ).arrays
    is_fault = (arrays.region == 1).reshape(20, 20)
    assert is_fault.any(axis=1).all() and is_fault.sum() < 30
    assert np.abs(np.diff(is_fault.argmax(axis=1))).max() == 1
    assert arrays.permeability[arrays.regions["fault"]] / MD == pytest.approx(0.1)


def test_open_sides_list_their_own_cells():
    arrays = planned("grid.cells = 3, 2, 2; boundaries.xmax = open; boundaries.top = open").arrays
    assert {side: cells.tolist() for side, cells in arrays.boundaries.items()} == {
        "xmax": [2, 5, 8, 11],
        "top": [*range(6)],
    }


COLUMN = (
    "grid.cells = 1, 1, 20; grid.thickness = 100 m; grid.top_depth = 1000 m; initial.pressure = 100 bar;"
    "pattern = none; initial.contact_depth = 1060 m; fluid.oil.compressibility = 0; fluid.water.compressibility = 0"
)


def test_hydrostatic_pressure_follows_each_phase():
    arrays = planned(COLUMN).arrays
    depth = arrays.centroids[:, 2]
    head = 850 * (np.minimum(depth, 1060) - 1000) + 1000 * np.maximum(depth - 1060, 0)
    assert arrays.pressure == pytest.approx(100 * BAR + GRAVITY * head)
    assert arrays.water_saturation.tolist() == [0.2] * 12 + [1.0] * 8


def test_capillary_pressure_gives_a_transition_zone():
    arrays = planned(f"{COLUMN}; curves.entry_pressure = 0.3 bar").arrays
    gap = 0.3 * BAR + 150 * GRAVITY * (1060 - arrays.centroids[:12, 2])
    assert (arrays.nonwetting_pressure - arrays.water_pressure)[:12] == pytest.approx(gap)
    assert arrays.water_saturation[:12] == pytest.approx(0.2 + 0.8 * (0.3 * BAR / gap) ** 2, abs=0.01)


def test_a_caprock_over_oil_holds_water_and_is_not_perforated():
    arrays = planned("grid.cells = 2, 2, 3; regions.caprock.kind = caprock").arrays
    assert arrays.water_saturation.tolist() == [1.0] * 4 + [0.2] * 8
    assert arrays.curve_index.tolist() == [1] * 4 + [0] * 8
    assert arrays.wells["INJ"].tolist() == [4, 8]
