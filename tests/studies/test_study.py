import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
import xarray

from jutulgpt.agent.state import CancelledError, Context
from jutulgpt.engines.protocol import FINISHED
from jutulgpt.errors import UsageError
from jutulgpt.interfaces import api
from jutulgpt.ledger.edits import Scale
from jutulgpt.ledger.entries import by_key
from jutulgpt.runs.sealing import seal
from jutulgpt.settings import load_settings
from jutulgpt.studies.impact import Options
from jutulgpt.studies.outcome import Outcome
from jutulgpt.studies.study import Study, perform, stored_study
from jutulgpt.studies.variations import Variation, without_effect
from tests.commands import jutulgpt
from tests.interfaces.test_mcp import data, with_client
from tests.studies.flooded import flooded_row

pytestmark = pytest.mark.opm


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return flooded_row(tmp_path_factory.mktemp("runs"))


def test_members_are_varied_as_assumed_and_a_failed_one_is_shown(run, settings):
    study = Study("impact", run, Options(), Context(settings))
    # The user stated the oil's viscosity, which a mobility ratio contradicts.
    variations = [Variation("ratio", {"fluid.mobility_ratio": 10.0}), Variation("<b>", {"rock.porosity": 3.0})]
    varied, impossible = study.run_members(variations)
    ledger = by_key(varied.open().ledger)
    assert varied.usable and varied.metrics["oil_produced"] < 0.95 * study.base
    assert ledger["fluid.mobility_ratio"].source == "assumed" and "impact" in ledger["fluid.mobility_ratio"].evidence
    assert without_effect({"rock.permeability": Scale(2)}, run, varied.open()) == ["rock.permeability"]
    assert api.replay(varied.folder).identical
    assert (impossible.verdict, impossible.metrics) == ("invalid", {})
    outcome = study.conclude(Outcome(summary=["Done."]), {})
    html = outcome.report.read_text()
    assert outcome.failed == 1 and "is impossible" in html and "&lt;b&gt;" in html
    assert str(run.folder) not in outcome.report.with_suffix(".json").read_text()


def test_a_cancelled_study_resumes_and_repeats_no_finished_member(run, settings):
    context = Context(settings.model_copy(update={"jobs": 1}))
    context.progress = lambda task, progress: context.cancel.set() if progress == FINISHED else None
    with pytest.raises(CancelledError) as stop:
        perform("impact", run, {"keys": ["wells.PROD.skin"]}, context)
    (first,) = run.folder.glob("studies/members/impact-wells-prod-skin*/run.json")
    written = first.stat().st_mtime_ns
    done = jutulgpt("resume", str(stop.value).split("`")[1].removeprefix("jutulgpt resume "), "--json")
    (effect,) = json.loads(done.stdout)["ranking"]
    assert (done.returncode, effect["key"], len(effect["trials"])) == (0, "wells.PROD.skin", 2)
    assert first.stat().st_mtime_ns == written


def test_wrong_starts_are_refused(run, tmp_path):
    with pytest.raises(UsageError, match="one of: oil_produced"):
        api.impact(run, metric="oil")
    with pytest.raises(UsageError, match="stays on a run's engine"):
        api.refine(run, engine="jutuldarcy")
    with pytest.raises(UsageError, match="tolerance"):
        api.crosscheck(run, tolerance=-1)
    with pytest.raises(UsageError, match="starts from a valid run"):
        api.refine(flooded_row(tmp_path, values={"rock.porosity": 20}))


def test_an_mcp_client_gets_a_typed_outcome_and_progress(run):
    heard = []

    async def progress(count, total, message):
        heard.append(message)

    found = with_client(
        run.folder.parent, lambda client: data(client, "impact", progress, run=run.folder.name, keys=["rock.kv_kh"])
    )
    assert [effect["key"] for effect in found["ranking"]] == ["rock.kv_kh"]
    assert "0 of 1 member" in heard


def test_two_ensembles_at_once_both_finish_and_a_damaged_member_is_run_again(run, tmp_path):
    def ensemble(values):
        return api.ensemble(run, vary=[f"rock.porosity={values}"])

    with ThreadPoolExecutor(3) as pool:
        first, same, longer = pool.map(ensemble, ["0.15, 0.25", "0.15, 0.25", "0.15, 0.25, 0.3"])
    assert first.percentiles == same.percentiles and (first.failed, longer.failed) == (0, 0)
    assert [xarray.load_dataset(found.dataset).sizes["member"] for found in (first, longer)] == [2, 3]
    (first.members[0].folder / "result.npz").write_bytes(b"cut off")
    (first.members[1].folder / "run.json").write_bytes(b"{")
    assert ensemble("0.15, 0.25").percentiles == first.percentiles
    with pytest.raises(UsageError, match="not of a study that you started"):
        stored_study(first.dataset.parent, load_settings(own_record=tmp_path))


def test_a_member_on_another_version_of_the_simulator_is_not_used(run, settings, tmp_path):
    older = run.header.model_copy(update={"versions": run.header.versions | {"OPM Flow": "2001.04"}})
    copy = seal(shutil.copytree(run.folder, tmp_path / "older", ignore=shutil.ignore_patterns("studies")), older)
    (member,) = Study("impact", copy, Options(), Context(settings)).run_members([Variation("same")])
    assert member.verdict == "valid" and "the run on 2001.04" in member.problem
