import csv
import subprocess
import sys
from xml.etree import ElementTree

import meshio
import numpy as np
import pytest

from jutulgpt.runs import exports
from jutulgpt.runs.exports import well_table, write_exports
from tests.built_runs import TOP, box_grid, faulted_grid, flood_case, flood_result, unstructured_grid


def exported(folder, case):
    write_exports(folder, case, flood_result(case))
    with (folder / "wells.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_csv_has_units_dates_and_water_cut(tmp_path):
    rows = exported(tmp_path, flood_case(start_date="2020-01-01"))
    assert rows[-1] == {
        "well": "PROD",
        "time (day)": "100",
        "date": "2020-04-10 00:00:00",
        "control": "rate",
        "bhp (bar)": "90",
        "oil production rate (m3/day)": "2",
        "oil produced (m3)": "300",
        "water production rate (m3/day)": "2",
        "water produced (m3)": "100",
        "water injection rate (m3/day)": "0",
        "water injected (m3)": "0",
        "water cut (fraction)": "0.5",
    }
    assert rows[0]["water cut (fraction)"] == ""


def test_well_names_stay_text_in_a_spreadsheet(tmp_path):
    rows = exported(tmp_path, flood_case(wells=("=SUM(A1)", 'Å, "B"')))
    assert [rows[0]["well"], rows[-1]["well"]] == ["'=SUM(A1)", 'Å, "B"']


def test_a_model_without_wells_has_a_header_and_fields(tmp_path):
    assert exported(tmp_path, flood_case(wells=())) == []
    assert (tmp_path / "fields" / "fields.pvd").exists()


def test_the_table_is_the_csv_with_real_dates():
    case = flood_case(start_date="2020-01-01")
    table = well_table(case, flood_result(case))
    assert table.groupby("well")["oil produced (m3)"].last().to_dict() == pytest.approx({"INJ": 0, "PROD": 300})
    assert table["date"].dt.month.iloc[-1] == 4


@pytest.mark.parametrize("grid", [box_grid((3, 2, 2)), box_grid((5, 1, 1)), faulted_grid((4, 2, 2))])
def test_fields_are_the_right_way_up_with_positive_volumes(tmp_path, grid):
    exported(tmp_path, flood_case(grid))
    mesh = meshio.read(tmp_path / "fields" / "state_00002.vtu")
    corners = mesh.points[mesh.cells_dict["hexahedron"]]
    assert corners.mean(axis=1) == pytest.approx(grid.centroids * [1, 1, -1])
    assert mesh.points[:, 2].max() == pytest.approx(-TOP)
    assert np.linalg.det(corners[:, [1, 3, 4]] - corners[:, :1]) == pytest.approx(grid.volumes)
    assert mesh.cell_data["pressure_bar"][0][0] == pytest.approx(110)


def test_cells_of_other_shapes_are_points(tmp_path):
    exported(tmp_path, flood_case(unstructured_grid((3, 3, 2))))
    assert len(meshio.read(tmp_path / "fields" / "state_00000.vtu").cells_dict["vertex"]) == 18


def test_a_large_grid_keeps_the_start_and_the_end_and_nothing_of_an_earlier_export(tmp_path, monkeypatch):
    exported(tmp_path, flood_case())
    monkeypatch.setattr(exports, "MOST_TIMES", 1)
    exported(tmp_path, flood_case())
    series = ElementTree.parse(tmp_path / "fields" / "fields.pvd").findall(".//DataSet")
    assert [item.get("timestep") for item in series] == ["0", "100"]
    assert sorted(path.name for path in tmp_path.glob("fields/state*")) == [item.get("file") for item in series]


def test_the_run_path_loads_neither_pandas_nor_pyplot_nor_scipy():
    code = "import sys, jutulgpt.runs.exports, jutulgpt.reporting.report; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"pandas", "matplotlib.pyplot", "scipy"} & set(loaded)


def test_a_shut_well_has_no_bottom_hole_pressure():
    result = flood_result(case := flood_case())
    result.wells["PROD"].control[2:] = ["shut", "shut"]
    assert well_table(case, result).query("well == 'PROD'")["bhp (bar)"].isna().tolist() == [False, False, True, True]
