from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from jutulgpt.reporting.drawing.solid import outer_faces
from jutulgpt.reporting.drawing.style import png
from jutulgpt.reporting.drawing.views import map_view, section_view
from jutulgpt.reporting.figures import figures
from tests.built_runs import (
    DAY,
    box_grid,
    entry,
    faulted_grid,
    flood_case,
    flood_result,
    flood_run,
    saved_run,
    unstructured_grid,
)


def map_panels(figure):
    return [axes for axes in figure.axes if axes.images]


@pytest.mark.parametrize(
    ("grid", "names"),
    [
        (box_grid((1, 1, 1)), {"profiles"}),
        (box_grid((6, 1, 1)), {"profiles"}),
        (box_grid((1, 1, 6)), {"profiles"}),
        (box_grid((1, 4, 3)), {"section"}),
        (box_grid((4, 4, 1)), {"maps"}),
        (faulted_grid((4, 3, 2)), {"maps", "section", "grid"}),
        (unstructured_grid((4, 4, 1)), {"maps"}),
        (unstructured_grid((4, 3, 2)), {"maps", "section", "grid"}),
    ],
)
def test_each_kind_of_grid_gets_the_figures_that_suit_it(tmp_path, grid, names):
    drawn = figures(flood_run(tmp_path, grid))
    assert drawn.keys() == names | {"wells"}
    assert all(png(drawn[name]).startswith(b"\x89PNG") for name in names)


def test_a_section_has_the_shallow_cells_at_the_top_of_the_picture(tmp_path):
    case = flood_case(box_grid((3, 1, 2)), wells=())
    case.pressure = np.repeat([100e5, 200e5], 3)
    figure = figures(saved_run(tmp_path, case))["section"]
    png(figure)
    pixels, box = np.asarray(figure.canvas.buffer_rgba())[::-1], map_panels(figure)[0].bbox
    upper, lower = (pixels[int(box.y0 + share * box.height), int(box.x0 + 20), :3].sum() for share in (0.7, 0.3))
    assert upper < lower, "the low pressure, which is dark, lies above"


def test_a_small_change_is_not_hidden_by_the_hydrostatic_pressure(tmp_path):
    case = flood_case(pressure=np.linspace(100e5, 120e5, 16))
    result = flood_result(case, fields={"pressure": case.pressure + np.outer([1e5, 2e5], np.ones(16))})
    bar = figures(saved_run(tmp_path, case, result))["maps"].axes[0]
    assert (bar.get_ylabel(), bar.get_ylim()) == ("Pressure change (bar)", pytest.approx((1, 2)))


def test_a_map_averages_each_column_by_pore_volume():
    case = flood_case(box_grid((2, 2, 2)), pore_volume=np.repeat([1.0, 3.0], 4))
    view = map_view(case)
    assert view.means(np.arange(8.0)).tolist() == [3, 4, 5, 6]
    assert view.picture(20, 20)[[2, 2, 17], [2, 17, 2]].tolist() == [0, 1, 2]


def test_cells_smaller_than_a_pixel_leave_no_gap():
    assert (map_view(flood_case(box_grid((50, 50, 1)))).picture(37, 37) >= 0).all()


def test_a_section_passes_through_the_injector():
    view = section_view(flood_case(box_grid((5, 5, 2))))
    assert [well.name for well in view.wells] == ["INJ"]


def test_only_outer_faces_are_drawn():
    assert outer_faces(box_grid((5, 4, 3)))[0].size == 2 * (5 * 4 + 5 * 3 + 4 * 3)


def test_maps_are_at_the_snapshots_and_in_the_users_units(tmp_path):
    ledger = [
        entry("schedule.snapshots", [50 * DAY, 500 * DAY], "s"),
        entry("schedule.snapshot_pore_volumes", [0.3, 3]),
        entry("grid.size", [40, 40, 2], "m", shown_in="ft"),
    ]
    panels = map_panels(figures(flood_run(tmp_path, ledger=ledger))["maps"])
    assert [axes.get_title("left") for axes in panels] == ["0.2 PVI, 50 days"] * 2, "as measured, not as asked"
    assert panels[0].get_xlim() == pytest.approx((0, 40 / 0.3048))


def test_values_that_are_not_finite_and_names_like_mathematics_are_drawn(tmp_path):
    case = flood_case(box_grid((3, 3, 2)), wells=(r"$\nonsense{$", "_B"))
    case.permeability[:4] = [[0], [-1], [np.inf], [np.nan]]
    result = flood_result(case, mean_pressure=[np.nan, np.inf, 1e308, 0])
    result.fields["pressure"][:] = np.nan
    result.fields["water_saturation"][1, :2] = np.inf
    drawn = figures(saved_run(tmp_path, case, result))
    assert all(map(png, drawn.values()))
    assert "_B" in [text.get_text() for axes in drawn["wells"].axes for text in axes.get_legend().get_texts()]


def test_threads_draw_the_same_pictures(tmp_path):
    run = flood_run(tmp_path)
    with ThreadPoolExecutor(3) as pool:
        assert len(set(pool.map(lambda _: png(figures(run)["maps"]), range(3)))) == 1
