"""Wells that are placed in words, and the repeating patterns."""

import math

import numpy as np
import pytest

from jutulgpt.errors import UnclearError
from jutulgpt.runs.shut_pressures import bottom_hole_pressure
from tests.spec.planned import BAR, MD, planned

BOX = "grid.size = 2100, 1100, 20 m; grid.cells = 21, 11, 1; grid.top_depth = 1500 m;"


def places(text):
    found = planned(BOX + text)
    return {name: tuple(found.arrays.centroids[cells[0], :2].round()) for name, cells in found.arrays.wells.items()}


def producers(text):
    return list(places(f"injector.count = 0; {text}").values())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("producer.place = NW", [(50, 1050)]),
        ("producer.place = South-east corner", [(2050, 50)]),
        ("producer.place = west edge", [(50, 550)]),
        ("producer.count = 2; producer.place = opposite corners", [(50, 50), (2050, 1050)]),
        ("producer.count = 3; producer.place = north", [(350, 1050), (1050, 1050), (1750, 1050)]),
        ("producer.count = 4; producer.place = edges", [(1050, 50), (2050, 550), (1050, 1050), (50, 550)]),
        ("producer.place = crest", [(1050, 550)]),
        ("grid.structure = dome; producer.count = 2; producer.place = crest", [(750, 550), (1350, 550)]),
        ("grid.structure = anticline; producer.count = 2; producer.place = crest", [(1050, 250), (1050, 850)]),
        ("grid.dip = 2 deg; producer.place = updip", [(50, 550)]),
        ("grid.structure = dome; producer.count = 2; producer.place = flanks", [(1050, 850), (1050, 250)]),
        ("grid.structure = anticline; producer.count = 2; producer.place = flanks", [(1650, 550), (450, 550)]),
        ("grid.structure = dome; producer.place = west flank; producer.down_flank = 0.85", [(150, 550)]),
        ("faults.F.x = 800 m; producer.distance_from = f; producer.distance = 250 m; producer.side = W", [(550, 550)]),
        ("faults.F.i = 8; producer.distance_from = F; producer.distance = 250 m", [(1050, 550)]),
        ("producer.distance_from = north edge; producer.distance = 350 m", [(1050, 750)]),
        (
            "grid.structure = dip; grid.relief = 210 m; initial.contact_depth = 1650 m;"
            "producer.distance_from = OWC; producer.distance = 450 m",
            [(1050, 550)],
        ),
    ],
)
def test_a_place_in_words(text, expected):
    assert producers(text) == expected


def test_a_well_is_measured_from_one_that_is_named_after_it():
    found = places(
        "wells.B.kind = injector; wells.B.distance_from = A; wells.B.distance = 424.26 m; wells.B.side = north-east;"
        "wells.A.kind = producer; wells.A.place = centre"
    )
    assert list(found.items()) == [("B", (1350, 850)), ("A", (1050, 550))]


def test_a_cell_that_moves_a_well_from_its_distance_is_reported():
    text = "injector.count = 0; producer.distance_from = west; producer.distance = 110 m"
    assert "well_moved" in [finding.check for finding in planned(BOX + text).findings]


def test_graded_cells_are_narrowest_at_injectors_on_the_flanks():
    dome = planned(
        "fluid.system = co2_brine; grid.size = 8000, 8000, 70 m; grid.relief = 120 m;"
        "injector.count = 2; injector.place = flanks"
    )
    cells = [cells[0] for cells in dome.arrays.wells.values()]
    assert dome.arrays.centroids[cells, :2] == pytest.approx(np.array([[6400, 4000], [1600, 4000]]), abs=1)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("grid.structure = flat; producer.place = crest", "model is flat"),
        ("grid.structure = anticline; producer.place = north flank", "falls to east and west"),
        ("producer.count = 2; producer.place = NE", "one corner for 2 wells"),
        ("producer.distance_from = F9; producer.distance = 100 m", "names no well or fault"),
        ("producer.distance_from = west", "needs `producer.distance`"),
        (
            "faults.F.x = 800 m; producer.distance_from = F; producer.distance = 99 m; producer.side = north",
            "runs along",
        ),
        ("producer.distance_from = PROD; producer.distance = 100 m", "circle"),
        (
            "grid.dip = 1 deg; initial.contact_depth = 1900 m;"
            "producer.distance_from = contact; producer.distance = 9 m",
            "does not meet",
        ),
    ],
)
def test_a_place_that_cannot_be_meant_is_refused(text, cause):
    with pytest.raises(UnclearError, match=cause):
        producers(text)


@pytest.mark.parametrize(
    ("pattern", "injectors", "producers"),
    [
        ("inverted 5-spot", 1, 1),
        ("seven-spot", 4, 2),
        ("inverted seven-spot", 2, 4),
        ("nine-spot", 3, 1),
        ("inverted nine-spot", 1, 3),
        ("staggered line drive", 0.5, 0.5),
    ],
)
def test_a_pattern_holds_its_share_of_the_wells(pattern, injectors, producers):
    wells = planned(f"pattern = {pattern}").spec.wells.values()
    worth = [sum(well.fraction for well in wells if well.kind == kind) for kind in ("injector", "producer")]
    assert worth == [injectors, producers]


def _rate(solve, pattern, size, cells):
    """The steady rate of a whole injector of water, over 2π k h Δp / μ."""
    element = planned(
        f"pattern = {pattern}; grid.size = {size}, 10 m; grid.cells = {cells}, 1; fluid.phase = water;"
        "fluid.water.viscosity = 1 cP; rock.permeability = 100 mD; initial.pressure = 200 bar; injector.bhp = 205 bar;"
        "producer.bhp = 195 bar; schedule.duration = 200 days; schedule.steps = 4"
    )
    histories = solve(element).result.wells
    injectors = {name: well.fraction for name, well in element.spec.wells.items() if well.kind == "injector"}
    rate = sum(histories[name].total_rate[-1] for name in injectors) / sum(injectors.values())
    return rate / (2 * math.pi * 100 * MD * 10 * 10 * BAR / 1e-3)


@pytest.mark.opm
def test_a_seven_spot_has_muskats_rate(solve):
    rate = _rate(solve, "seven spot", f"600, {200 * math.sqrt(3)}", "33, 19")
    assert rate == pytest.approx(1 / (3 * (math.log(200 / 0.1) - 0.569)), rel=0.01)


@pytest.mark.opm
def test_a_staggered_line_drive_of_equal_spacings_is_a_five_spot(solve):
    rate = _rate(solve, "staggered line drive", "200, 400", "11, 21")
    assert rate == pytest.approx(1 / (2 * (math.log(200 * math.sqrt(2) / 0.1) - 0.619)), rel=0.01)


@pytest.mark.opm
def test_a_shut_well_reads_the_pressure_of_a_closed_tank(solve):
    tank = planned(
        "grid.size = 200, 200, 10 m; grid.cells = 5, 5, 1; fluid.phase = water;"
        "fluid.total_compressibility = 1e-4 1/bar;"
        "rock.porosity = 0.25; initial.pressure = 200 bar; injector.count = 0; producer.rate = 10 m3/d;"
        "schedule.periods.flow.duration = 10 days; schedule.periods.rest.duration = 10 days;"
        "schedule.periods.rest.kind = shut; schedule.steps = 8"
    )
    solved = solve(tank)
    assert solved.result.wells["PROD"].control[-1] == "shut"
    assert bottom_hole_pressure(solved.case, solved.result, "PROD")[-1] == pytest.approx(190 * BAR, abs=0.02 * BAR)
