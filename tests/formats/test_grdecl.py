import shutil

import numpy as np
import pytest

from jutulgpt.errors import UnclearError, UsageError
from jutulgpt.planning.planner import plan
from jutulgpt.spec.arrays import write_arrays
from jutulgpt.spec.assignments import parse_block, write_block
from tests.spec.planned import MD, grdecl, planned


def from_file(tmp_path, text, more=""):
    (tmp_path / "block.grdecl").write_bytes(text.encode())
    return planned(f"grid.file = block.grdecl; {more}", tmp_path)


def test_a_faulted_grid_with_an_inactive_cell(tmp_path):
    made = from_file(tmp_path, grdecl())
    arrays = made.arrays
    assert (made.spec.grid.cells, made.spec.grid.size, made.spec.grid.top_depth) == ((3, 2, 2), (30, 40, 10), 1000)
    assert arrays.volumes == pytest.approx([1000] * 11)
    assert arrays.centroids[2] == pytest.approx([25, 10, 1004.5])
    assert arrays.porosity.tolist() == [0.2] * 5 + [0.1] * 6
    assert arrays.permeability[-1] / MD == pytest.approx([10, 10, 10])
    assert arrays.ijk[arrays.wells["PROD"]].tolist() == [[2, 1, 1]]


def test_feet_and_windows_line_ends(tmp_path):
    arrays = from_file(tmp_path, "\ufeff" + grdecl("FEET").replace("\n", "\r\n")).arrays
    assert arrays.volumes == pytest.approx([1000 * 0.3048**3] * 11)


PETREL = b"""-- Exported by : J\xf8rgen
PINCH                                  -- Generated : Petrel
  /

NOECHO                                 -- Generated : Petrel

MAPUNITS                               -- Generated : Petrel
  METRES /

GDORIENT                               -- Generated : Petrel
  INC INC INC DOWN RIGHT /
"""


@pytest.mark.parametrize("opening", [PETREL, b"PINCH /\nNOECHO\nMAPUNITS METRES /\n", b"PINCH\n 0.001 GAP /\n"])
def test_an_export_reads_as_the_bare_grid(tmp_path, opening):
    (tmp_path / "export.grdecl").write_bytes(opening + grdecl(extra="PORO 12*0.3 /\nECHO\n").encode())
    arrays = planned("grid.file = export.grdecl", tmp_path).arrays
    assert arrays.volumes == pytest.approx([1000] * 11)
    assert arrays.porosity.tolist() == [0.3] * 11


def test_a_file_without_a_unit_takes_the_stated_one_or_warns(tmp_path):
    text = grdecl().replace("GRIDUNIT\n'METRES' /\n", "")
    assert [finding.check for finding in from_file(tmp_path, text).findings] == ["grid_unit"]
    assert from_file(tmp_path, text, "grid.file_unit = feet").spec.grid.top_depth == pytest.approx(304.8)
    with pytest.raises(UnclearError, match="contradicts"):
        from_file(tmp_path, grdecl(), "grid.file_unit = feet")


@pytest.mark.parametrize("text", ["1,5;2,5;3,5", "1,5 2,5 3,5"])
def test_decimal_commas_are_not_taken_for_separators(tmp_path, text):
    (tmp_path / "k.csv").write_text(text)
    with pytest.raises(UsageError, match="commas inside"):
        planned("grid.cells = 3, 2, 1; rock.permeability_file = k.csv", tmp_path)


def test_a_stated_value_goes_before_the_grid_files(tmp_path):
    assert set(from_file(tmp_path, grdecl(), "rock.porosity = 0.3").arrays.porosity) == {0.3}


def test_refinement_keeps_the_fault_and_the_inactive_cell(tmp_path):
    arrays = from_file(tmp_path, grdecl(), "grid.refinement = 2, 1, 2").arrays
    assert arrays.volumes == pytest.approx([250] * 44)
    assert arrays.centroids[:, 2].max() == pytest.approx(1010.75)


def test_a_run_folder_holds_the_file_under_its_hash(tmp_path):
    made = from_file(tmp_path, grdecl())
    write_arrays(made.arrays, tmp_path / "run")
    (tmp_path / "block.grdecl").write_text("changed")
    assert plan(parse_block(write_block(made.spec))[0], tmp_path / "run").spec == made.spec
    assert plan(made.ledger, tmp_path).spec == made.spec
    shutil.rmtree(tmp_path / "run")
    with pytest.raises(UsageError, match="has changed"):
        plan(made.ledger, tmp_path)


@pytest.mark.parametrize(
    ("text", "error", "cause"),
    [
        (grdecl(actnum="11*1"), UsageError, "ACTNUM has 11 values, but the grid needs 12"),
        (grdecl(extra="PORO\n12*0.2"), UsageError, "PORO is not closed"),
        (grdecl(extra="PORO\n12*0,2 /"), UsageError, "'12.0,2', which is not a number"),
        (grdecl(extra="PORO\n12*0.2\nPERMX\n12*1 /"), UsageError, "'PERMX'.*missing"),
        (grdecl(extra="PORO\n99999999999*0.2 /"), UsageError, "the limit"),
        (grdecl(extra="TRANZ\n12*0 /"), UnclearError, "block.grdecl:27: 'TRANZ'"),
        (grdecl(extra="SATNUM\n6*1 6*2 /"), UnclearError, "SATNUM"),
        (grdecl(extra="PINCH\n 2 /"), UnclearError, "This PINCH"),
        (grdecl(extra="PORO\n 6*0.2 /\n 6*0.1 /"), UsageError, "after its closing"),
        ("PORO\n1 /", UsageError, "SPECGRID"),
    ],
    ids=range(10),
)
def test_what_cannot_be_read_is_named(tmp_path, text, error, cause):
    with pytest.raises(error, match=cause):
        from_file(tmp_path, text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [(grdecl(extra="PORO\n12*20 /"), "rock.porosity_file"), ("SPECGRID\n9000 9000 9000 /", "the limit")],
    ids=["percent", "huge"],
)
def test_impossible_files_are_errors(tmp_path, text, cause):
    assert cause in from_file(tmp_path, text).findings[-1].message


@pytest.mark.parametrize(
    "text", ["1 2 3\n4 5 6\n", "# mD\n1,2,3\n4,5,6", '"1","2","3"\n"4","5","6"', "PERMX\n1 2 3 4 5 6D0 /"]
)
def test_a_property_from_text(tmp_path, text):
    (tmp_path / "k.txt").write_text(text)
    arrays = planned("grid.cells = 3, 2, 1; rock.permeability_file = k.txt", tmp_path).arrays
    assert arrays.permeability[:, 0] / MD == pytest.approx([1, 2, 3, 4, 5, 6])


def test_a_numpy_array_must_have_x_fastest(tmp_path):
    np.save(tmp_path / "k.npy", np.arange(1, 7).reshape(2, 3))
    arrays = planned("grid.cells = 3, 2, 1; rock.permeability_file = k.npy", tmp_path).arrays
    assert arrays.permeability[3, 0] / MD == pytest.approx(4)
    with pytest.raises(UsageError, match="shape"):
        planned("grid.cells = 2, 3, 1; rock.permeability_file = k.npy", tmp_path)
