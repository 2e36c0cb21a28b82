"""East and north on a grid from a file, however its cells are counted."""

import numpy as np
import pytest

from jutulgpt.checks.against_spec import SpecRun, against_spec
from jutulgpt.engines.registry import engine_named
from jutulgpt.ledger.findings import errors
from tests.engines.solving import solved_plan
from tests.spec.planned import planned

EAST, NORTH = 456000, 6785000
GRIDS = {
    "j runs north": (lambda i, j: (EAST + i, NORTH + j), ""),
    "j runs south": (lambda i, j: (EAST + i, NORTH + 500 - j), ""),
    "i runs north and j west": (lambda i, j: (EAST + 500 - j, NORTH + i), ""),
    "MAPAXES points y south": (lambda i, j: (i, j), f"MAPAXES\n{EAST} 0 {EAST} {NORTH + 500} 9e6 {NORTH + 500} /\n"),
}
PRODUCER = "wells.P.kind = producer; wells.P.bhp = 90 bar; wells.P."


def on_grid(tmp_path, name, text, more=""):
    """Plan on 5 × 5 cells of 100 m, which cover the same square of the map whatever the name."""
    place, axes = GRIDS[name]
    pillars = (place(100 * i, 100 * j) for j in range(6) for i in range(6))
    coord = "\n".join(f"{x} {y} 1000 {x} {y} 1010" for x, y in pillars)
    rock = "ZCORN\n100*1000 100*1010 /\nPORO\n25*0.2 /\nPERMX\n25*100 /\nFACIES\n25*2 /\n"
    (tmp_path / "g.grdecl").write_text(f"{axes}METRIC\nSPECGRID\n5 5 1 1 F /\nCOORD\n{coord} /\n{rock}{more}")
    return planned(f"grid.file = g.grdecl; initial.pressure = 100 bar; {text}", tmp_path)


def on_map(made, cells):
    return (made.arrays.centroids[cells, :2] - made.arrays.coord.reshape(-1, 3)[:, :2].min(axis=0)).round().tolist()


@pytest.mark.parametrize("name", GRIDS)
@pytest.mark.parametrize(
    ("place", "expected"),
    [
        ("place = north", [250, 450]),
        ("place = southwest", [50, 50]),
        ("position = 150, 350 m", [150, 350]),
        (f"position = {EAST + 150}, {NORTH + 350} m", [150, 350]),
    ],
)
def test_a_well_lies_where_the_map_says(tmp_path, name, place, expected):
    made = on_grid(tmp_path, name, PRODUCER + place)
    assert on_map(made, made.arrays.wells["P"]) == [expected]
    assert made.arrays.ijk[made.arrays.wells["P"][0], 1] == {
        "j runs north": expected[1] // 100,
        "i runs north and j west": 4 - expected[0] // 100,
    }.get(name, 4 - expected[1] // 100)


@pytest.mark.parametrize("name", GRIDS)
def test_an_aquifer_and_an_open_side_lie_where_the_map_says(tmp_path, name):
    text = "place = centre; aquifers.A.side = north; aquifers.A.volume_ratio = 5; boundaries.xmin = open"
    made = on_grid(tmp_path, name, PRODUCER + text)
    assert {y for _, y in on_map(made, made.arrays.aquifers["A"] // 6)} == {450}
    (cells,) = made.arrays.boundaries.values()
    assert {x for x, _ in on_map(made, cells)} == {50}


@pytest.mark.opm
def test_flow_lets_water_out_at_the_north_of_a_grid_whose_j_runs_south(tmp_path, settings):
    text = "wells.I.kind = injector; wells.I.bhp = 110 bar; wells.I.place = south; boundaries.ymax = open"
    made = on_grid(tmp_path, "j runs south", text)
    run = solved_plan(engine_named("opm", settings), made, tmp_path / "run")
    assert not errors(list(against_spec(SpecRun(made.spec, made.arrays, run.case, run.result))))
    outlets = np.flatnonzero(sum(run.result.boundary_outflow.values()))
    assert {y for _, y in on_map(made, outlets)} == {450}


def test_a_well_is_measured_from_a_fault_of_the_file(tmp_path):
    fault = "FAULTS\n 'Fault 1' 1 5 1 1 1 1 Y /\n/\n"
    text = "distance_from = Fault_1; wells.P.distance = 250 m; wells.P.side = south"
    made = on_grid(tmp_path, "j runs south", PRODUCER + text, fault)
    assert on_map(made, made.arrays.wells["P"]) == [[250, 150]]


def test_a_grid_that_is_turned_on_the_map_says_that_north_is_its_own(tmp_path):
    made = on_grid(tmp_path, "j runs north", PRODUCER + "place = north", "MAPAXES\n-1 0 0 0 0 1 /\n")
    assert "map_axes" in [finding.check for finding in made.findings]


@pytest.mark.parametrize("name", GRIDS)
@pytest.mark.parametrize(("east", "north"), [(0, 0), (EAST, NORTH)])
def test_a_path_lies_where_the_map_says(tmp_path, name, east, north):
    path = f"path = {east + 120}, {north + 350}, 1002, {east + 380}, {north + 350}, 1008 m"
    made = on_grid(tmp_path, name, PRODUCER + path)
    assert on_map(made, made.arrays.wells["P"]) == [[150, 350], [250, 350], [350, 350]]
