"""Deviated and horizontal wells: their course, their lengths in the cells, and their indices."""

import math
from pathlib import Path

import numpy as np
import pytest

from jutulgpt.engines.registry import engine_named
from jutulgpt.errors import UnclearError, UsageError
from jutulgpt.formats.surveys import read_survey
from jutulgpt.grids.crossings import crossings
from jutulgpt.grids.surveys import Survey
from jutulgpt.planning.planner import plan
from jutulgpt.spec.arrays import write_arrays
from jutulgpt.spec.assignments import parse_block, write_block
from jutulgpt.spec.layers import layered
from jutulgpt.spec.well_index import well_index
from tests.engines.solving import attempt, produced
from tests.spec.planned import planned

BOX = "grid.size = 1200, 500, 30 m; grid.top_depth = 1100 m; injector.count = 0;"
SLANTED = (
    "grid.size = 400, 300, 40 m; grid.cells = 8, 5, 4; grid.top_depth = 1100 m;"
    "rock.permeability = 300, 40, 90, 500 mD;"
    "rock.kv_kh = 0.2; fluid.phase = oil; wells.P.kind = producer; wells.P.bhp = 80 bar; wells.P.skin = 1.5;"
    "wells.P.path = 30, 40, 1100.5, 330, 215, 1139 m; schedule.duration = 2 days; schedule.steps = 4"
)


def points(text, name="PROD"):
    return np.reshape(planned(text).spec.wells[name].path, (-1, 3))


@pytest.mark.opm
def test_the_indices_are_those_that_opm_computes_for_the_same_trajectory(settings, tmp_path):
    ours, flow = planned(SLANTED), engine_named("opm", settings)
    write_arrays(ours.arrays, tmp_path)
    deck = flow.render(ours.spec, tmp_path)
    text = deck.read_text()
    start = text.index("COMPDAT")
    trajectory = (
        "WELTRAJ\n'P' 1 30 40 1100.5 0 /\n'P' 1 330 215 1139 349.438 /\n/\n"
        "COMPTRAJ\n'P' 1 0 349.438 2* 'OPEN' 2* 0.2 1* 1.5 /\n/\n"
    )
    deck.write_text(text[:start] + trajectory + text[text.index("\n/\n", start) + 3 :])
    outcome = attempt(flow, deck, solve=False)
    assert outcome.failure is None, outcome.failure
    (theirs,) = outcome.simulations[0].case.wells
    assert theirs.cells.tolist() == ours.arrays.wells["P"].tolist()
    assert theirs.well_index == pytest.approx(well_index(ours.spec, ours.arrays, "P"), rel=1e-5, abs=0)


@pytest.mark.opm
def test_a_slanted_well_is_built_as_planned_on_flow(solve):
    assert produced(solve(planned(SLANTED + "; grid.refinement = 2, 1, 2")).result, "oil") > 0


@pytest.mark.jutuldarcy
@pytest.mark.parametrize("more", ["", "; grid.structure = dome; grid.relief = 2 m; rock.net_to_gross = 0.7"])
def test_both_engines_produce_alike_from_a_slanted_well(solve, more):
    slanted = planned(SLANTED + more)
    flow, jutuldarcy = (produced(solve(slanted, engine).result, "oil") for engine in ("opm", "jutuldarcy"))
    assert jutuldarcy == pytest.approx(flow, rel=0.01)


def test_a_path_through_whole_cells_has_the_indices_of_a_well_along_that_axis():
    grid = "grid.size = 400, 300, 40 m; grid.cells = 8, 5, 4; grid.top_depth = 1100 m; rock.kv_kh = 0.1;"
    grid += "rock.net_to_gross = 0.6; wells.P.kind = producer;"
    for path, heel, toe in [
        ("50, 150, 1115, 250, 150, 1115", "2, 3, 2", "5, 3, 2"),
        ("75, 90, 1100, 75, 90, 1140", "2, 2, 1", "2, 2, 4"),
    ]:
        by_path, by_cells = (
            planned(f"{grid} wells.P.path = {path} m"),
            planned(f"{grid} wells.P.heel = {heel}; wells.P.toe = {toe}"),
        )
        indices = [well_index(each.spec, each.arrays, "P") for each in (by_path, by_cells)]
        assert indices[0] == pytest.approx(indices[1], rel=1e-5, abs=0)


@pytest.mark.parametrize("seed", range(25))
def test_the_lengths_in_the_cells_add_up_to_the_path(seed):
    random = np.random.default_rng(seed)
    nx, ny, nz = random.integers(1, 9, 3)
    shape = random.choice(["dip", "dome", "anticline"])
    grid = planned(f"{BOX} grid.cells = {nx}, {ny}, {nz}; grid.structure = {shape}; grid.relief = 10 m").spec.grid
    path = random.uniform([0, 0, 1111], [1200, 500, 1129], (random.integers(2, 6), 3))
    if seed % 3 == 0:
        path[:, 1] = 500 * random.integers(0, ny + 1) / ny
    crossed = crossings(layered(grid), path)
    assert crossed.lengths.sum() == pytest.approx(np.linalg.norm(np.diff(path, axis=0), axis=1).sum(), rel=1e-4)
    assert len({tuple(cell) for cell in crossed.ijk}) == len(crossed.ijk)


def test_minimum_curvature_follows_a_circle():
    radius = 300.0
    survey = Survey(np.array([0, 1000, 1000 + radius * math.pi / 2]), np.radians([0, 0, 90]), np.radians([0, 0, 30]))
    angles = np.radians([10.0, 45, 90])
    out, down = radius * (1 - np.cos(angles)), 1000 + radius * np.sin(angles)
    exact = np.column_stack([out / 2, out * math.sqrt(3) / 2, down])
    assert survey.offsets(1000 + radius * angles) == pytest.approx(exact, abs=1e-6)


@pytest.mark.parametrize(
    "content",
    [
        b"MD (m),Inc,Azi\n0,0,0\n900,0,0\n1230.5,90,90\n1800,90,90\n",
        "Well A-1\r\n\r\nTVD;Measured depth;Azimuth;Inclination\r\nm;m;°;°\r\n0;0;0;0\r\n900;900;0;0\r\n"
        "1110;1230,5;90;90\r\n;;;\r\n1110;1800;90;90\r\n".encode("utf-16"),
    ],
)
def test_a_survey_file_gives_the_completed_part_of_the_well(tmp_path, content):
    (tmp_path / "a.csv").write_bytes(content)
    well = "producer.position = 100, 250 m; producer.survey.file = a.csv; producer.completion = 1300 to 1700 m"
    spec = planned(BOX + well, tmp_path).spec
    radius = 330.5 / (math.pi / 2)
    heel, toe = [100 + radius + 69.5, 250, 900 + radius], [100 + radius + 469.5, 250, 900 + radius]
    assert spec.wells["PROD"].path == pytest.approx(heel + toe, abs=1e-3)
    assert plan(parse_block(write_block(spec))[0], Path()).spec == spec


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("MD,Inc,Azi\n0,0,0\n9,0,0", "has no unit"),
        ("x,y\n1,2", "no table"),
        ("MD (m),Inc,Azi\n0,0,0\n9,?,0", "not a number"),
        ("MD (m),Inc,Azi\n0,0,0\n#N/A,4,0", "not a number"),
    ],
)
def test_a_survey_file_that_cannot_be_read_says_why(tmp_path, text, cause):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(UsageError, match=f"a.csv: .*{cause}"):
        read_survey(tmp_path / "a.csv")


@pytest.mark.parametrize(
    ("key", "depth"),
    [
        ("below_top = 3 m", 1103),
        ("above_contact = 5 m", 1115),
        ("depth = 1107.3 m", 1107.3),
        ("above_bottom = 18 m", 1112),
    ],
)
def test_a_horizontal_well_has_its_length_and_a_cell_centred_on_its_depth(key, depth):
    landed = planned(f"{BOX} initial.contact_depth = 1120 m; producer.length = 700 m; producer.{key}")
    assert landed.spec.wells["PROD"].path == pytest.approx([250, 250, depth, 950, 250, depth])
    assert landed.arrays.centroids[landed.arrays.wells["PROD"], 2] == pytest.approx(depth)
    assert np.isclose(np.cumsum(landed.spec.grid.dz), 20).any()


def test_a_well_below_the_top_follows_a_dome():
    dome = planned(f"{BOX} grid.relief = 40 m; producer.length = 700 m; producer.below_top = 6 m")
    layers = dome.arrays.ijk[dome.arrays.wells["PROD"], 2]
    assert np.ptp(np.reshape(dome.spec.wells["PROD"].path, (-1, 3))[:, 2]) > 10
    assert set(layers) == {int(6 / (30 / dome.spec.grid.cells[2]))}


def test_a_slanted_well_crosses_the_reservoir_on_its_azimuth():
    heel, toe = points(
        f"{BOX} producer.inclination = 60 deg; producer.azimuth = 180 deg; producer.position = 600, 400 m"
    )
    assert [*heel, *toe] == pytest.approx([600, 400, 1100, 600, 400 - 30 * math.sqrt(3), 1130], abs=1e-4)


def test_cells_end_at_both_contacts_and_a_vertical_producer_keeps_to_the_oil():
    rim = planned(
        f"{BOX} fluid.system = black_oil; initial.gas_oil_contact_depth = 1112 m; initial.contact_depth = 1119 m"
    )
    assert rim.arrays.extents[rim.arrays.wells["PROD"], 2].sum() == pytest.approx(7)
    assert len(rim.arrays.wells["PROD"]) >= 5


@pytest.mark.parametrize(
    ("text", "check"),
    [
        ("producer.length = 700 m; producer.depth = 1200 m", "outside"),
        ("producer.length = 900 m; producer.azimuth = 0 deg", "outside"),
        ("producer.length = 700 m; producer.below_top = 9 m; producer.skin = -5", "impossible"),
    ],
)
def test_a_path_that_does_not_fit_is_invalid(text, check):
    refused = planned(BOX + text)
    assert refused.spec is None
    assert check in refused.findings[-1].check


def test_stated_points_that_leave_the_model_are_reported():
    (finding,) = planned(f"{BOX} producer.path = 600, 250, 1070, 600, 250, 1130 m").findings
    assert (finding.check, "30 m of the 60 m" in finding.message) == ("well_outside", True)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("producer.path = 1, 2, 1100, 4 m", "x, y and depth"),
        ("producer.above_contact = 5 m", "needs `initial.contact_depth`"),
        ("producer.below_top = 5 m; producer.depth = 1110 m", "no effect"),
        ("producer.below_top = 5 m; producer.perforations = 1, 2", "both say where"),
        ("producer.survey.measured_depth = 0, 1200 m; producer.survey.inclination = 0, 5 deg", "of one length"),
    ],
)
def test_what_cannot_be_meant_is_refused(text, cause):
    with pytest.raises(UnclearError, match=cause):
        planned(BOX + text)


def test_thick_cells_that_change_the_stand_off_are_reported():
    text = f"{BOX} initial.contact_depth = 1120 m; producer.length = 700 m; producer.above_contact = 3 m; grid.nz = 2"
    (finding,) = planned(text).findings
    assert (finding.check, "5.5 m below" in finding.message) == ("well_moved", True)
