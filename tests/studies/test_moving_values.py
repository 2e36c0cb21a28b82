"""`ensemble`, `match` and `optimize` on real simulators."""

import json
import re

import numpy as np
import pytest
import xarray

from jutulgpt.errors import UsageError
from jutulgpt.interfaces import api
from jutulgpt.planning.planner import plan
from jutulgpt.runs.record import Run
from jutulgpt.runs.sealing import write_ledger
from jutulgpt.spec.assignments import parse_assignment
from jutulgpt.studies.optimize.controls import read_controls
from jutulgpt.studies.parameters.parameter import ledger_values
from jutulgpt.studies.parameters.parsing import read_parameters
from jutulgpt.studies.parameters.sampling import sample
from jutulgpt.studies.parameters.usual import usual_spread
from jutulgpt.studies.variations import Variation, edits_for
from tests.built_runs import saved_run
from tests.commands import entry, jutulgpt
from tests.engines.small_deck import write as write_deck
from tests.interfaces.test_mcp import data as tool_data
from tests.interfaces.test_mcp import with_client
from tests.studies.floods import MILLIDARCY, TINY, noisy_observations, solved

ZONED = TINY | {"regions.east.i": "2, 3"}
on_both_engines = pytest.mark.parametrize(
    "engine", [pytest.param(name, marks=getattr(pytest.mark, name)) for name in ("opm", "jutuldarcy")]
)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return solved(ZONED, tmp_path_factory.mktemp("run"))


def parameters(run, *texts):
    return read_parameters(texts, run, usual_spread)


@pytest.mark.opm
@pytest.mark.parametrize(
    ("text", "median", "high"),
    [
        ("rock.permeability=100..300 mD", 200 * MILLIDARCY, 280 * MILLIDARCY),
        ("rock.permeability[2]=loguniform(x0.1, 10)", 1, 10**0.8),
        ("initial.pressure=normal(200, 5 barg)", 201.01325e5, 207.421e5),
        ("fluid.oil.viscosity=lognormal(3 cP, 0.5)", 3e-3, 5.6939e-3),
        ("rock.compressibility=1e-7..1e-4 1/bar", 5.005e-10, 9.001e-10),
        ("rock.porosity=triangular(10, 20, 30 %)", 0.2, 0.25528),
    ],
)
def test_distributions_are_read_with_their_units(run, text, median, high):
    (parameter,) = parameters(run, text)
    assert parameter.distribution.ppf([0.5, 0.9]) == pytest.approx([median, high], rel=1e-4, abs=0)


@pytest.mark.opm
@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        (["rock.permeabilty=x1..x2"], "nearest that can: `rock.permeability`"),
        (["wells.P9.bhp=100..200 bar"], "has no `wells.P9.bhp`"),
        (["rock.permeability=100..300"], "has no unit"),
        (["rock.permeability=1..3 bar"], "such as mD"),
        (["initial.pressure=normal(200 bar, 5)"], "with a unit"),
        (["rock.porosity=0,1..0,3"], "comma"),
        (["rock.porosity=0.3..0.1"], "lowest number first"),
        (["rock.porosity=beta(1, 2)"], "LOW..HIGH"),
        (["rock.porosity[3]"], "layers 1 to 2"),
        (["rock.porosity[1]", "rock.porosity"], "same value"),
        (["regions.east.permeability=x1..x2"], "permeability_multiplier"),
        (["rock.permeability_file=nowhere/*.npy"], "No file"),
    ],
)
def test_a_bad_parameter_is_refused_before_any_run(run, texts, cause):
    with pytest.raises(UsageError, match=re.escape(cause)):
        parameters(run, *texts)


@pytest.mark.opm
def test_a_larger_sample_holds_a_smaller_and_uses_choices_evenly(run):
    read = parameters(run, "rock.porosity[2]", "rock.heterogeneity.seed=1..12", "boundaries.xmax=open, closed")
    few, many = sample(read, 5, 0), sample(read, 12, 0)
    assert [row[:2] for row in few] == [row[:2] for row in many[:5]]
    assert [row[2] for row in many].count("open") == 6
    assert ledger_values(read, many[0], run)["rock.porosity"] == pytest.approx([0.2, 0.2 * many[0][0]])


@pytest.mark.opm
def test_a_sweep_keeps_its_failure_and_is_not_run_twice(run):
    found = api.ensemble(run, vary=["rock.porosity=0.15, 20, 0.25"])
    assert found.failed == 1
    assert "1 of 3 members could not be used" in found.report.read_text()
    oil = [member.metrics["oil_produced"] for member in found.members if member.usable]
    assert found.percentiles["oil_produced"]["P90"] == pytest.approx(0.9 * min(oil) + 0.1 * max(oil))
    with xarray.open_dataset(found.dataset) as data:
        assert list(data["usable"]) == [1, 0, 1]
        assert data["pressure"].dims == ("member", "time", "k", "j", "i")
        assert data["pressure"].sel(member=2).isnull().all()
        last, injector = found.members[2].open().result, data.sel(member=3, i=1, j=1, k=2)
        assert injector["water_saturation"][-1] == pytest.approx(last.fields["water_saturation"][-1, 9])
        assert (injector["porosity"], injector["depth"]) == pytest.approx((0.25, 2007.5))
        rates = data["well.oil_production_rate"].sel(member=3, well="PROD")
        assert (rates[1:] * data["time"].diff("time")).sum() == pytest.approx(oil[1])
    written = [(member.folder / "run.json").stat().st_mtime_ns for member in found.members]
    again = jutulgpt("resume", found.dataset.parent, "--json")
    assert json.loads(again.stdout)["percentiles"] == found.percentiles
    assert written == [(member.folder / "run.json").stat().st_mtime_ns for member in found.members]


@pytest.mark.opm
def test_files_of_realisations_are_taken_in_order(run, tmp_path, monkeypatch):
    for number in (10, 2):
        np.save(tmp_path / f"field {number}.npy", np.full(18, 50.0 * number))
    monkeypatch.chdir(tmp_path)
    found = api.ensemble(run, vary=["rock.permeability_file=field *.npy"])
    with xarray.open_dataset(found.dataset) as data:
        assert list(data["permeability_x"].mean(["i", "j", "k"]) / MILLIDARCY) == pytest.approx([100, 500])


@pytest.mark.opm
def test_a_deck_is_varied_by_layer(tmp_path):
    (deck,) = api.run(write_deck(tmp_path), out=tmp_path / "runs", engine="opm")
    (member,) = api.ensemble(deck, vary=["rock.permeability[1]=x2"]).members
    ratio = member.open().case.permeability[:, 0] / deck.case.permeability[:, 0]
    assert ratio == pytest.approx(np.where(deck.case.grid.ijk[:, 2] == 0, 2, 1))


@on_both_engines
def test_a_twin_finds_a_regional_multiplier_and_keeps_it(tmp_path, engine):
    key, idle = "regions.east.permeability_multiplier", "rock.compressibility"
    start = solved(ZONED, tmp_path / "start", engine)
    data = noisy_observations(solved(ZONED | {key: 0.4}, tmp_path / "truth", engine), 0.005)
    found = api.match(start, data, fit=[key, idle], noise=0.005, members=5, iterations=1)
    assert found.parameters[0].value == pytest.approx(0.4, rel=0.1)
    assert found.undetermined == [idle]
    assert found.misfit_after < 1.5 < 5 < found.misfit_before
    fitted = Run(found.fitted_run)
    assert fitted.header.verdict == "valid"
    assert f"fitted to {data.name}" in entry(fitted, key).evidence
    (forecast,) = api.run(fitted, set={"schedule.duration": "900 day"}, dry_run=True, out=tmp_path)
    assert entry(forecast, key).value == found.parameters[0].value


@pytest.mark.opm
def test_match_says_what_it_needs(run):
    done = jutulgpt("match", run.folder)
    assert done.returncode == 2
    assert "--data FILE.csv" in done.stderr


@on_both_engines
def test_recovery_rises_until_a_limit_holds_it(tmp_path, engine):
    stated = {key: value for key, value in TINY.items() if key != "injector.rate"}
    start = solved(stated | {"targets.injected_volume": "24000 m3"}, tmp_path, engine)
    found = api.optimize(start, objective="recovery", controls=["wells.INJ.rate"], limits=["water_injected<=30000 m3"])
    best = Run(found.optimised_run)
    assert best.header.verdict == "valid"
    assert best.case.duration == start.case.duration
    assert 29700 < best.header.metrics["water_injected"] <= 30000
    assert found.after == best.header.metrics["recovery_factor"] > found.before


@pytest.mark.opm
def test_present_value_follows_prices_and_an_impossible_limit_fails(run):
    prices = ["oil=100/m3", "water_production=0", "water_injection=$2/m3"]
    limits, metrics = ["oil_produced>=1e9 m3"], run.header.metrics
    found = api.optimize(run, controls=["wells.INJ.rate"], prices=prices, discount=0, limits=limits, max_runs=3)
    assert found.before == pytest.approx(100 * metrics["oil_produced"] - 2 * metrics["water_injected"])
    assert not found.succeeded
    assert found.optimised_run is None


@on_both_engines
def test_an_ensemble_with_no_options_says_what_it_varied(tmp_path, engine):
    found = api.ensemble(solved(TINY, tmp_path, engine), members=2)
    assert list(found.varied) == ["rock.permeability", "rock.porosity"]
    assert any("No --vary" in sentence for sentence in found.summary)
    assert not found.failed
    with xarray.open_dataset(found.dataset) as data:
        assert data["porosity"].mean(["i", "j", "k"]).values == pytest.approx(data["input.rock.porosity"].values)
        assert data["field.oil_produced"].values[:, -1] == pytest.approx(data["metric.oil_produced"].values)


@pytest.mark.parametrize(
    "total",
    [
        "injector.total_rate=200 m3/day",
        "injector.pore_volume_rate=0.1 1/year",
        "injector.mass_rate=50 t/day",
        "targets.pore_volumes_injected=0.7",
    ],
)
def test_one_control_leaves_the_other_wells_and_the_duration(tmp_path, total):
    texts = ["pattern=five_spot", "injector.count=4", "grid.cells=5, 5, 1", "schedule.duration=5 year", total]
    before = plan(map(parse_assignment, texts), tmp_path)
    write_ledger(tmp_path, before.ledger, "plan.json")
    run = saved_run(tmp_path, ledger=before.ledger)
    values = read_controls(["wells.INJ2.rate=x1..x2"], run).values(np.ones(1))
    after = plan([*before.ledger, *edits_for(Variation("trial", values), "optimize", run)], tmp_path, values).spec
    factors = [after.wells[f"INJ{n}"].rate / before.spec.wells[f"INJ{n}"].rate for n in (1, 2, 3, 4)]
    assert factors == pytest.approx([1, 2, 1, 1])
    assert after.schedule.duration == before.spec.schedule.duration


@pytest.mark.opm
def test_an_mcp_client_has_all_three_and_can_name_no_file(run):
    async def conversation(client):
        name, own = run.folder.name, run.text("wells.csv")
        swept = await tool_data(client, "ensemble", run=name, vary=["rock.porosity=0.15, 20, 0.25"])
        assert swept["failed"] == 1
        fit = {"fit": ["rock.porosity"], "members": 4, "iterations": 1}
        fitted = await tool_data(client, "match", run=name, observations=own, **fit)
        assert fitted["misfit_before"] < 1e-4
        assert fitted["parameters"][0]["value"] == pytest.approx(0.2, rel=0.02)
        best = await tool_data(client, "optimize", run=name, controls=["wells.INJ.rate"], max_runs=3)
        assert best["after"] > best["before"]
        refused = await client.call_tool("ensemble", {"run": name, "vary": ["rock.porosity_file=*.npy"]})
        assert "cannot name the user's files" in refused.content[0].text

    with_client(run.folder.parent, conversation)
