import re

import pytest

from jutulgpt.engines.case import Well
from jutulgpt.ledger.findings import error
from jutulgpt.reporting.comparison import comparison_figures, write_comparison
from jutulgpt.reporting.report import write_report
from tests.built_runs import DAY, box_grid, entry, flood_case, flood_result, flood_run, saved_run

MARKUP = "<script>x</script>"


def test_a_valid_report_stands_alone_and_leads_its_ledger_with_what_was_inherited(tmp_path):
    ledger = [
        entry("rock.porosity", 0.25),
        entry("solver.tolerance", 1e-3, source="inherited", role="numerical"),
        entry("fluid.oil.viscosity", 1e-3, "Pa*s", source="inherited"),
    ]
    html = write_report(flood_run(tmp_path, ledger=ledger)).read_text()
    assert "a recovery factor of 46.9 %" in html
    assert "Water breaks through at PROD after 50.4 days" in html
    assert html.index("fluid.oil.viscosity") < html.index("rock.porosity") < html.index("solver.tolerance")
    assert "<details><summary>Numerical (1)" in html
    assert "Grid fineness was not tested" in html
    assert re.findall(r'(?:src|href)="(.{15})', html) == ["data:image/png;"] * 2
    assert sorted(path.name for path in tmp_path.glob("figures/*")) == ["maps.png", "wells.png"]


def test_a_refinement_study_is_named(tmp_path):
    (tmp_path / "studies").mkdir()
    (tmp_path / "studies" / "refine-1.json").write_text('{"refined": "grid"}')
    assert "Grid fineness was tested" in write_report(saved_run(tmp_path)).read_text()


@pytest.mark.parametrize("verdict", ["unclear", "failed", "invalid", "planned", None])
def test_a_run_with_no_case_shows_its_findings_and_users_text_stays_text(tmp_path, verdict):
    for name in ("request.txt", "model.jl", "output.txt"):
        (tmp_path / name).write_text(MARKUP)
    ledger, findings = [entry(MARKUP, MARKUP, "", evidence=MARKUP)], [error("bad", MARKUP, "Say more.")]
    run = saved_run(tmp_path, None, None, ledger, findings, verdict=verdict, label=MARKUP, program="model.jl")
    html = write_report(run).read_text()
    assert "<script" not in html
    assert html.count("&lt;script&gt;x") == 9
    assert "Say more." in html


def test_a_refused_case_shows_its_start_even_with_a_well_outside_the_grid(tmp_path):
    case = flood_case(box_grid((3, 3, 2)))
    case.wells[1] = Well(name="PROD", cells=[99], radius=[0.1], direction=["z"])
    write_report(saved_run(tmp_path, case, verdict="invalid"))
    assert sorted(path.stem for path in tmp_path.glob("figures/*")) == ["grid", "maps", "section"]


def test_a_run_that_stopped_before_its_first_report_time_says_how_far_it_came(tmp_path):
    case = flood_case(wells=(), report_times=[400 * DAY])
    result = flood_result(case, field_times=[], fields={})
    html = write_report(saved_run(tmp_path, case, result, verdict="invalid")).read_text()
    assert "Only 100 days of 400 days were solved" in html


def variant(folder, label, viscosity, snapshot, **more):
    ledger = [entry("fluid.oil.viscosity", viscosity, "Pa*s"), entry("schedule.snapshots", [snapshot * DAY], "s")]
    return flood_run(folder / label, ledger=ledger, label=label, **more)


def test_variants_share_a_colour_scale_and_one_that_is_not_valid_is_named_and_not_drawn(tmp_path):
    runs = [
        variant(tmp_path, "thin", 1e-3, 50),
        variant(tmp_path, "thick", 2e-2, 100),
        variant(tmp_path, "broken", 1.0, 50, verdict="invalid"),
    ]
    drawn = comparison_figures(runs)
    assert [text.get_text() for text in drawn["curves"].axes[0].get_legend().get_texts()] == ["thin", "thick"]
    bar, *panels = drawn["water_saturation_maps"].axes
    assert [axes.get_title("left") for axes in panels] == ["50 days", "100 days"]
    assert bar.get_ylim() == pytest.approx((0.2, 0.8))
    html = write_comparison(runs, tmp_path).read_text()
    assert "broken is invalid" in html
    assert "<td>1 cP</td><td>20 cP</td>" in html
