import math
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import exp1

from jutulgpt.engines.registry import engine_named
from jutulgpt.planning.cell_widths import Spacing, graded_widths, usual_count
from jutulgpt.planning.planner import plan
from tests.engines.solving import solved_plan
from tests.spec.planned import BAR, DAY, MD, YEAR, entries, planned

STORAGE = "fluid.system = co2_brine; injector.mass_rate = 1 Mt/year; grid.thickness = 100 m"


@given(
    st.floats(2e3, 2e5), st.lists(st.sampled_from([0.2, 0.35, 0.5, 0.8]), min_size=1, unique=True), st.integers(0, 9)
)
def test_graded_cells_fill_the_axis_and_are_centred_on_the_wells(length, places, extra):
    wells, spacing = [place * length for place in places], Spacing(20, 100, 500, 0.5)
    count = usual_count(length, wells, spacing) + extra
    widths = np.array(graded_widths(length, wells, spacing, count))
    assert (len(widths), widths.sum()) == (count, pytest.approx(length, rel=1e-12))
    centres = np.cumsum(widths) - widths / 2
    assert all(np.abs(centres - well).min() < 0.2 for well in wells)


@pytest.mark.parametrize(("more", "first"), [("", 0), ("regions.cap.kind = caprock", 1)])
def test_the_cells_under_the_seal_are_thin(more, first):
    made = planned(f"{STORAGE}; {more}")
    assert made.spec.grid.dz[first] < 1.5 and made.spec.wells["INJ"].heel[2] == first + 1
    assert math.prod(made.spec.grid.cells) < 10_000


def test_each_layer_keeps_its_thickness_when_graded():
    arrays = planned(f"{STORAGE}; rock.permeability = 100, 0.1, 300, 200 mD").arrays
    shares = [arrays.volumes[np.isclose(arrays.permeability[:, 0] / MD, k)].sum() for k in (100, 0.1, 300, 200)]
    assert shares == pytest.approx([arrays.volumes.sum() / 4] * 4)


@pytest.mark.parametrize("more", ["", "injector.place = west; producer.place = east"])
def test_a_doublets_wells_are_exactly_as_far_apart_as_stated(more):
    arrays = planned(f"fluid.system = geothermal; well_spacing = 1234 m; {more}").arrays
    injector, producer = (arrays.centroids[arrays.wells[name][0]] for name in ("INJ", "PROD"))
    assert math.dist(injector, producer) == pytest.approx(1234, abs=0.2)
    assert injector[0] > 4 * 1234


def test_the_margin_around_a_project_does_not_raise_its_assumed_rate():
    spec = planned("fluid.system = co2_brine").spec
    assert spec.grid.size[0] > 50_000
    assert 0.05e9 < spec.wells["INJ"].rate * spec.fluid.gas.surface_density * YEAR < 0.2e9


@pytest.mark.parametrize("more", ["grid.cells = 9, 9, 3", "injector.cell = 3, 3", "grid.dx = none"])
def test_cells_that_the_user_counts_stay_even(more):
    grid = planned(f"{STORAGE}; {more}").spec.grid
    assert grid.dx is None and grid.size[0] < 15_000


def test_stated_cells_that_would_stall_a_plume_are_reported():
    made = planned(f"{STORAGE}; grid.nz = 5; schedule.injection_time = 25 years; schedule.monitoring_time = 100 years")
    assert "thick_cells" in [finding.check for finding in made.findings]


def test_a_wider_box_leaves_the_cells_around_the_well_alone():
    usual = planned(STORAGE).spec.grid
    wide = planned(f"{STORAGE}; grid.length = {3 * usual.size[0]} m; grid.width = {3 * usual.size[1]} m").spec.grid
    assert sorted(wide.dx)[:19] == pytest.approx(sorted(usual.dx)[:19], abs=1.1)


def test_a_study_keeps_the_graded_grid():
    first = planned(STORAGE)
    assert plan([*first.ledger, *entries("--set rock.porosity=0.1")], Path()).spec.grid == first.spec.grid


def test_the_oil_above_a_contact_is_exact():
    arrays = planned("grid.size = 100, 100, 50 m; grid.top_depth = 2000 m; initial.contact_depth = 2017 m").arrays
    assert arrays.volumes[arrays.water_saturation < 1].sum() == pytest.approx(100 * 100 * 17)


@pytest.mark.opm
@pytest.mark.parametrize(("days", "sign", "absent"), [(2, -1, "injector"), (3000, 1, "producer")])
def test_a_lone_well_in_an_assumed_box_follows_theis(settings, tmp_path, days, sign, absent):
    kind = "injector" if sign > 0 else "producer"
    made = planned(
        f"fluid.phase = water; {absent}.count = 0; {kind}.rate = 200 m3/d; schedule.duration = {days} d;"
        "rock.permeability = 100 mD; grid.thickness = 20 m; fluid.water.viscosity = 1 cP; initial.pressure = 200 bar;"
        "fluid.total_compressibility = 1e-4 1/bar"
    )
    (well,) = solved_plan(engine_named("opm", settings), made, tmp_path).result.wells.values()
    diffusivity = 100 * MD / (0.2 * 1e-3 * 1e-9)
    theis = 200 / DAY * 1e-3 / (4 * math.pi * 100 * MD * 20) * exp1(0.1**2 / (4 * diffusivity * days * DAY))
    assert sign * (well.bhp[-1] - 200 * BAR) == pytest.approx(theis, rel=0.03)
