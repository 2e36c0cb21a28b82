"""Every example but the full-size anticline, from its file to its verdict, as `jutulgpt run` takes it.

Each valid one must also replay identically, and be rebuilt by its reproduction prompt.
"""

from pathlib import Path

import numpy as np
import pytest

from jutulgpt.interfaces import api
from jutulgpt.planning.planner import plan
from jutulgpt.spec.assignments import parse_block
from jutulgpt.spec.yaml_files import read_spec

EXAMPLES = Path(__file__).parents[1] / "examples"
YEAR = 365.25 * 86400
ENGINES = [pytest.param(name, marks=getattr(pytest.mark, name)) for name in ("opm", "jutuldarcy")]
WATERFLOODS = ["quarter_five_spot.txt", "waterflood.yaml", "buckley_leverett.yaml"]


@pytest.fixture
def run(tmp_path):
    def run(example, engine, verdict="valid"):
        runs = api.run(EXAMPLES / example, engine=engine, model="none", out=tmp_path)
        assert {each.header.verdict for each in runs} == {verdict}, [each.findings for each in runs]
        if verdict == "valid":
            assert api.replay(runs[0]).differences == []
            (prompt := tmp_path / "reproduction.txt").write_text(api.describe(runs[0], "prompt"))
            (rebuilt,) = api.run(prompt, engine=engine, model="none", out=tmp_path)
            assert rebuilt.header.metrics == pytest.approx(runs[0].header.metrics, rel=1e-3)
        return runs

    return run


def test_no_example_is_left_out():
    tested = Path(__file__).read_text()
    tested += (Path(__file__).parent / "engines" / "test_black_oil.py").read_text()
    examples = [path for path in EXAMPLES.rglob("*.*") if path.suffix != ".csv"]
    assert [path.name for path in examples if f'{path.name}"' not in tested] == []


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("example", WATERFLOODS)
def test_a_waterflood_produces_what_it_injects(run, example, engine):
    (flood,) = run(example, engine)
    metrics = flood.header.metrics
    assert metrics["oil_produced"] + metrics["water_produced"] == pytest.approx(metrics["water_injected"], rel=0.02)
    assert (flood.folder / "report.html").is_file()


@pytest.mark.parametrize("engine", ENGINES)
def test_the_readmes_field_model_answers_both_of_its_questions(run, engine):
    spec = (EXAMPLES / "field.yaml").read_text("utf-8").partition("\n")[2]
    assert spec in (EXAMPLES.parent / "README.md").read_text("utf-8")
    (field,) = run("field.yaml", engine)
    assert "NPV" in field.header.answer and "bubble point" in field.header.answer
    assert not field.result.wells["P2"].total_rate[field.result.times <= 2 * YEAR].any()


@pytest.mark.jutuldarcy
def test_the_caprock_holds_the_co2(run):
    (storage,) = run("co2_storage.txt", "jutuldarcy")
    co2 = {state: storage.result.fields[f"co2_{state}"][-1] for state in ("mobile", "trapped", "dissolved")}
    assert sum(co2.values()).sum() == pytest.approx(2e9, rel=0.01)
    assert all(mass.sum() > 1e8 for mass in co2.values())
    assert storage.result.fields["gas_saturation"][:, storage.case.regions["caprock"]].max() < 1e-3


@pytest.mark.parametrize("engine", ENGINES)
def test_the_gas_that_is_stored_comes_back_each_winter(run, engine):
    (storage,) = run("gas_storage.txt", engine)
    metrics = storage.header.metrics
    assert metrics["gas_injected"] == pytest.approx(3 * 2e6 * 365.25 / 2, rel=1e-3)
    assert metrics["gas_produced"] == pytest.approx(metrics["gas_injected"], rel=1e-3)
    assert storage.case.duration == pytest.approx(3 * YEAR)


@pytest.mark.jutuldarcy
def test_cold_water_reaches_the_doublets_producer(run):
    (doublet,) = run("geothermal_doublet.txt", "jutuldarcy")
    celsius = doublet.result.wells["PROD"].temperature - 273.15
    assert celsius[0] == pytest.approx(80, abs=2)
    assert 30 < celsius[-1] < celsius[0] - 2
    # Without the beds above and below and the open sides, which both delay it, a sharp front would take 16.4 years.
    assert 16.4 < doublet.header.metrics["thermal_breakthrough_time"] / YEAR < 25


@pytest.mark.parametrize("engine", ENGINES)
def test_an_unfavourable_mobility_ratio_leaves_more_oil(run, engine):
    favourable, unfavourable = run("reconstructions/mobility_ratio.txt", engine)
    assert favourable.header.metrics["oil_produced"] > 1.2 * unfavourable.header.metrics["oil_produced"]
    for years in (2, 4, 6, 8):
        assert np.isclose(favourable.result.field_times, years * YEAR).any()


@pytest.mark.parametrize("engine", ENGINES)
def test_the_anticlines_four_injectors_share_one_pore_volume(run, engine):
    (anticline,) = run("reconstructions/anticline_coarse.yaml", engine)
    wells, quarter = anticline.result.wells, anticline.header.metrics["pore_volume"] / 4
    injected = [wells[f"INJ{number}"].rates["water"] @ anticline.result.steps for number in range(1, 5)]
    assert injected == pytest.approx([quarter] * 4, rel=1e-3)


def test_the_full_size_anticline_is_the_coarse_one_on_300_000_cells():
    full, coarse = (
        {entry.key: entry.value for entry in read_spec(EXAMPLES / "reconstructions" / name)[0].entries}
        for name in ("anticline.yaml", "anticline_coarse.yaml")
    )
    assert np.prod(full["grid.cells"]) == 300_000
    assert full == coarse | {"grid.cells": full["grid.cells"]}


def test_the_anticlines_descriptions_state_compressibility_and_its_prompt_rebuilds_it():
    folder = EXAMPLES / "reconstructions"
    texts = [
        (folder / "anticline_descriptions" / name).read_text() for name in ("prompt.txt", "report.md", "journal.md")
    ]
    assert all("compressibility of 0.0001 1/bar" in " ".join(text.split()) for text in texts)
    original = plan(read_spec(folder / "anticline.yaml")[0].entries, folder)
    assert plan(parse_block(texts[0])[0], folder).spec == original.spec


@pytest.mark.parametrize("engine", ENGINES)
def test_cells_narrower_than_the_well_are_explained_before_any_solve(run, engine):
    (narrow,) = run("reconstructions/narrow_cells.txt", engine, verdict="invalid")
    assert narrow.result is None
    assert any("radius" in finding.message and finding.fix for finding in narrow.findings)
