import numpy as np
import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from jutulgpt.checks.transmissibility import transmissibility_faults
from jutulgpt.engines.registry import engine_named
from jutulgpt.errors import UnclearError
from jutulgpt.planning.planner import plan
from jutulgpt.reporting.drawing.views import map_view, section_view
from jutulgpt.spec.assignments import parse_block, write_block
from tests.engines.solving import solved_plan
from tests.spec.planned import DAY, MD, planned

ENGINES = [pytest.param(name, marks=getattr(pytest.mark, name)) for name in ("opm", "jutuldarcy")]
BOX = """fluid.system = single_phase; grid.cells = 6, 4, 2; grid.size = 600, 400, 20 m; schedule.duration = 10 day;
rock.permeability = 100 mD; wells.P.kind = producer; wells.P.cell = 1, 1; wells.P.rate = 1 m3/day;"""
ROW = """fluid.system = single_phase; grid.cells = 4, 1, 1; grid.size = 400, 100, 10 m; rock.permeability = 100 mD;
fluid.water.viscosity = 1 cP; fluid.water.density = 1000 kg/m3; fluid.water.surface_density = 1000 kg/m3;
wells.I.kind = injector; wells.I.cell = 1, 1; wells.I.rate = 5 m3/day; wells.P.kind = producer; wells.P.cell = 4, 1;
wells.P.bhp = 200 bar; initial.pressure = 200 bar; schedule.duration = 100 day; faults.F.x = 200 m;"""


def between(case):
    return dict(zip(map(tuple, case.connections.cells.tolist()), case.connections.transmissibility / MD, strict=True))


def faces(made, name="F"):
    """The fault's faces as (i, j, k, side), with the indices from one."""
    cells, sides = np.divmod(made.arrays.faults[name], 6)
    return np.column_stack([made.arrays.ijk[cells] + 1, sides]).tolist()


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("net", [1, 0.5])
def test_transmissibilities_are_those_of_a_hand_calculation(engine, net, settings, tmp_path):
    made = planned(
        f"{BOX} rock.net_to_gross = {net}; rock.permeability_y = 30 mD; rock.vertical_permeability = 5 mD;"
        "faults.A.x = 200 m; faults.A.multiplier = 0.1; faults.B.j = 2; faults.B.k = 1, 1; faults.B.sealing = yes"
    )
    built = between(solved_plan(engine_named(engine, settings), made, tmp_path).case)
    assert [built[0, 1], built[1, 2], built[0, 6]] == pytest.approx([1000 * net, 100 * net, 300 * net], rel=1e-4)
    assert built[0, 24] == pytest.approx(5000, rel=1e-4)
    assert (6, 12) not in built and built[30, 36] == pytest.approx(300 * net, rel=1e-4)


@pytest.mark.opm
@pytest.mark.parametrize(
    "text",
    [
        "faults.F.multiplier = 0.1",
        "faults.F.multiplier = 0.1; grid.refinement = 3, 1, 1",
        f"faults.F.permeability = {100 / 451} mD; faults.F.thickness = 2 m",
    ],
)
def test_the_drop_across_a_fault_is_darcys_and_outlasts_refinement(text, settings, tmp_path):
    made = planned(ROW + text)
    pressure = solved_plan(engine_named("opm", settings), made, tmp_path).result.fields["pressure"][-1]
    before, after = (pressure[np.abs(made.arrays.centroids[:, 0] - x).argmin()] for x in (150, 250))
    assert before - after == pytest.approx(5 / DAY * 1e-3 * 1000 / (100 * MD * 1000), rel=2e-3)


@pytest.mark.opm
@pytest.mark.parametrize("shape", ["flat", "dome"])
def test_the_check_sees_a_fault_or_a_permeability_that_was_built_otherwise(shape, settings, tmp_path):
    text = f"{BOX} grid.structure = {shape}; faults.F.x = 300 m; faults.F.multiplier = 0.1; faults.S.y = 100 m;"
    made = planned(text)
    case = solved_plan(engine_named("opm", settings), made, tmp_path).case
    for change, words in [
        ("faults.F.multiplier = 0.05", "across the fault F was built"),
        ("faults.F.multiplier = 0", "should seal"),
        ("faults.S.multiplier = 0.5", "built closed"),
        ("rock.ky_kx = 0.5", "along y"),
    ]:
        other = planned(text + change)
        assert words in next(transmissibility_faults(other.spec, other.arrays, case))
    drawn = case.model_copy(update={"faults": made.arrays.faults})
    lines = {outline.name: outline.segments for outline in map_view(drawn).outlines}
    assert lines["F"][..., 0] == pytest.approx(300) and lines["S"][..., 1] == pytest.approx(100)
    assert [outline.name for outline in section_view(drawn).outlines] == ["F"]


@pytest.mark.parametrize(
    "place",
    ["i = 3", "i = 3, 4", "x = 300 m", "x = 1000 ft", "trace = 300, 0, 300, 400 m", "distance = 250 m"],
)
def test_each_way_to_place_a_fault_gives_the_same_faces_and_replays(place, tmp_path):
    made = planned(f"{BOX} faults.F.{place}")
    assert faces(made) == [[3, j, k, 1] for k in (1, 2) for j in range(1, 5)]
    assert made.spec.faults["F"].multiplier == 0 and not made.findings
    assert plan(parse_block(write_block(made.spec))[0], tmp_path).spec == made.spec


@pytest.mark.parametrize("place", ["x = 300 m; faults.F.y = 0 to 200 m", "i = 3; faults.F.j = 1, 2"])
def test_a_fault_may_end_within_the_model(place):
    assert faces(planned(f"{BOX} faults.F.{place}; faults.F.k = 2, 2")) == [[3, 1, 2, 1], [3, 2, 2, 1]]


@pytest.mark.parametrize("seed", range(20))
def test_any_sealing_trace_from_side_to_side_cuts_the_model_in_two(seed):
    # Multiples of 50 m also pass through the cells' centres and corners.
    west, middle, east = 50 * np.random.default_rng(seed).integers(2, 7, 3)
    made = planned(f"{BOX} faults.F.trace = 0, {west}, {50 * (seed % 9 + 2)}, {middle}, 600, {east} m")
    multipliers, ijk = made.arrays.multipliers[:24], made.arrays.ijk[:24]
    first = [np.flatnonzero((multipliers[:, side] > 0) & (ijk[:, side // 2] < last)) for side, last in ((1, 5), (3, 3))]
    rows, columns = np.concatenate(first), np.concatenate([first[0] + 1, first[1] + 6])
    count, blocks = connected_components(coo_array((np.ones(rows.size), (rows, columns)), (24, 24)), directed=False)
    assert count == 2 and blocks[0] != blocks[-1]


def test_a_fault_that_lands_far_from_its_distance_is_reported():
    (finding,) = planned(f"{BOX} faults.F.distance = 180 m; faults.F.side = north").findings
    assert (finding.check, finding.severity) == (
        "fault_moved",
        "warning",
    ) and "y = 200 m, not at 230" in finding.message


@pytest.mark.parametrize("place", ["x = 900 m", "i = 9", "i = 6", "trace = 10, 10, 20, 20 m"])
def test_a_fault_between_no_cells_is_an_error(place):
    assert planned(f"{BOX} faults.F.{place}").findings[-1].severity == "error"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x = 300 m; faults.F.i = 2", "both place it"),
        ("i = 1, 4", "not a plane"),
        ("trace = 1, 2, 3 m", "at least two points"),
        ("sealing = yes; faults.F.multiplier = 0.5", "contradicts"),
        ("multiplier = 0.5; faults.F.permeability = 1 mD", "both given"),
        ("distance = 100 m; faults.F.well = Q", "one well"),
    ],
)
def test_what_cannot_hold_is_named(text, cause):
    with pytest.raises(UnclearError, match=cause):
        planned(f"{BOX} faults.F.{text}")
