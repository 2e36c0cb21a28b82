import math

import numpy as np
import pytest

from jutulgpt.engines.registry import engine_named
from jutulgpt.spec.timeline import timeline
from tests.engines.solving import solved_plan
from tests.spec.planned import BAR, DAY, MD, YEAR, planned

BOX = "grid.cells = 9, 9, 1; grid.size = 400, 400, 10 m"


def injected_daily(spec):
    return DAY * sum(c.rate for c in timeline(spec)[0].controls.values() if c.kind == "injector")


@pytest.mark.parametrize(
    ("text", "in_model"),
    [
        ("pattern = five_spot", 80),
        ("pattern = five_spot; injector.count = 1", 80),
        ("pattern = line_drive", 80),
        ("pattern = line_drive; injector.count = 3", 120),
        ("pattern = line_drive; pattern_repeats = false", 80),
        ("pattern = quarter_five_spot", 80),
        ("pattern = quarter_five_spot; pattern_repeats = true", 20),
        ("pattern = five_spot; pattern_repeats = false", 320),
        ("pattern = five_spot; boundaries.sides = open", 320),
        ("pattern = peripheral", 320),
        ("injector.count = 4; producer.count = 1", 320),
    ],
)
def test_a_stated_rate_is_the_whole_wells_and_the_model_takes_its_share(text, in_model):
    spec = planned(f"{BOX}; injector.rate = 80 m3/d; {text}").spec
    assert {round(well.rate * DAY) for well in spec.wells.values() if well.kind == "injector"} == {80}
    assert injected_daily(spec) == pytest.approx(in_model)


@pytest.mark.parametrize("pattern", ["five_spot", "line_drive"])
@pytest.mark.parametrize(
    "total", ["injector.total_rate = 100 m3/d", "targets.injected_volume = 36525 m3; schedule.duration = 1 year"]
)
def test_a_total_is_the_models(pattern, total):
    assert injected_daily(planned(f"{BOX}; pattern = {pattern}; {total}").spec) == pytest.approx(100)


def test_an_assumed_rate_passes_one_pore_volume_through_the_model():
    made = planned(f"{BOX}; pattern = five_spot")
    assert injected_daily(made.spec) / DAY * 10 * YEAR == pytest.approx(made.arrays.pore_volume.sum(), rel=0.02)
    assert [finding.check for finding in made.findings] == ["fractional_wells"]


def test_a_row_of_cells_has_whole_wells():
    spec = planned("grid.dimensions = 1; pattern = line_drive; injector.rate = 8 m3/d").spec
    assert injected_daily(spec) == pytest.approx(8)


def test_a_corner_well_stays_in_the_corner_of_a_refined_grid():
    arrays = planned(f"{BOX}; pattern = five_spot; grid.refinement = 3, 3, 1").arrays
    assert [arrays.ijk[arrays.wells[name][0], :2].tolist() for name in ("INJ1", "INJ3")] == [[0, 0], [26, 26]]


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=getattr(pytest.mark, name)) for name in ("opm", "jutuldarcy")]
)
@pytest.mark.parametrize(
    ("pattern", "cells", "apart", "share"),
    [("five_spot", "11, 11", 400 / math.sqrt(2), 1), ("quarter_five_spot", "8, 14", 400 * math.sqrt(2), 0.25)],
)
def test_a_five_spot_flows_as_muskat_says(name, settings, tmp_path, pattern, cells, apart, share):
    made = planned(
        f"fluid.phase = water; pattern = {pattern}; grid.cells = {cells}, 1; grid.size = 400, 400, 10 m;"
        "rock.permeability = 100 mD; fluid.water.viscosity = 1 cP; initial.pressure = 200 bar;"
        "injector.bhp = 210 bar; producer.bhp = 190 bar; schedule.duration = 100 d; schedule.steps = 4"
    )
    result = solved_plan(engine_named(name, settings), made, tmp_path).result
    injected = np.sum([max(well.rates["water"][-1], 0) for well in result.wells.values()])
    muskat = math.pi * 100 * MD * 10 * 20 * BAR / (1e-3 * (math.log(apart / 0.1) - 0.619))
    assert injected == pytest.approx(share * muskat, rel=0.01)
