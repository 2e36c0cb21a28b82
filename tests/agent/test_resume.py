"""Unfinished work that was moved, received, altered or damaged."""

import shutil
import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import pytest

from jutulgpt.agent.batch import record_batch
from jutulgpt.agent.inputs import request_task, tasks_for
from jutulgpt.agent.running import run_task
from jutulgpt.agent.state import Context
from jutulgpt.errors import UsageError
from jutulgpt.interfaces import api
from jutulgpt.interfaces.chat.session import Session
from jutulgpt.runs.events import read_events
from jutulgpt.runs.sealing import altered_files
from tests.commands import checks, entry
from tests.engines import small_deck

pytestmark = pytest.mark.opm
REQUEST = "Waterflood in 1D with 6 cells, 150 mD, for 1 year."


@pytest.fixture
def settings(settings):
    return settings.model_copy(update={"engine": "opm"})


def stopped(settings, stage="writing the program"):
    """A run that was cancelled at the end of the step which shows this stage."""
    context = Context(settings)
    context.progress = lambda task, progress: context.cancel.set() if progress.stage == stage else None
    (run,) = run_task(request_task(REQUEST, settings), context)
    assert checks(run) == {"cancelled"}
    return run.folder


@pytest.mark.parametrize("stage", ["reading", "writing the program"])
def test_a_moved_run_resumes_where_it_now_is(settings, tmp_path, stage):
    moved = shutil.move(stopped(settings, stage), tmp_path / "elsewhere")
    (run,) = api.resume(moved)
    assert (run.folder, run.header.verdict, altered_files(run)) == (moved, "valid", [])
    assert [event["event"] for event in read_events(moved)].count("interpreted") == 1
    assert not list(settings.out.iterdir()) and not (moved / ".progress").exists()


@pytest.mark.parametrize("name", ["read", "rendered"])
def test_a_run_that_an_earlier_release_left_unfinished_resumes(tmp_path, name):
    """The archive holds REQUEST with `--set rock.permeability=x2`, as format 1's first release left it at two steps."""
    with tarfile.open(Path(__file__).with_name("unfinished.tar.gz")) as archive:
        archive.extractall(tmp_path, filter="data")
    (run,) = api.resume(tmp_path / name, own_record=tmp_path / "own")
    assert run.header.verdict == "valid"
    assert entry(run, "rock.permeability").evidence == "--set rock.permeability=x2"
    assert run.header.metrics["oil_produced"] == pytest.approx(28473.43, rel=1e-4)
    assert [event["event"] for event in read_events(run.folder)].count("interpreted") == 1


def test_a_copy_and_its_original_both_resume(settings, tmp_path):
    copy = shutil.copytree(original := stopped(settings), tmp_path / "copy")
    (first,) = api.resume(copy)
    assert (original / ".progress").exists()
    assert api.resume(original)[0].header.metrics == first.header.metrics != {}


def test_a_batch_resumes_in_a_project_that_was_renamed(settings, tmp_path):
    (project := tmp_path / "before").mkdir()
    spec = shutil.copy(stopped(settings) / "spec.yaml", project)
    settings = settings.model_copy(update={"out": project / "logs"})
    batch = record_batch(tasks_for([spec, str(small_deck.write(tmp_path))], None, settings), settings)
    project.rename(tmp_path / "after")
    runs = api.resume(tmp_path / "after" / "logs" / batch.name, engine="opm")
    assert [(run.folder.parent, run.header.verdict) for run in runs] == [(tmp_path / "after" / "logs", "valid")] * 2
    assert not project.exists()


def test_another_users_work_is_not_resumed(settings, tmp_path):
    for folder in (stopped(settings), record_batch([request_task(REQUEST, settings)], settings)):
        with pytest.raises(UsageError, match="not one that you started"):
            api.resume(folder, own_record=tmp_path / "another user")


@pytest.mark.parametrize("name", ["MODEL.DATA", "spec.yaml", "arrays/porosity.f64", ".progress/task.json"])
def test_an_edited_file_is_named_and_left_as_it_is(settings, name):
    file = stopped(settings) / name
    file.write_bytes(edited := file.read_bytes() + b"\n")
    with pytest.raises(UsageError, match=name):
        api.resume(next(settings.out.iterdir()))
    assert file.read_bytes() == edited


def test_a_checkpoint_that_is_another_runs_or_damaged_is_refused(settings):
    own, other = (stopped(settings) / ".progress" / "checkpoint.sqlite" for _ in range(2))
    with closing(sqlite3.connect(other)) as source, closing(sqlite3.connect(own)) as target:
        source.backup(target)
    other.write_bytes(b"x" * 5000)
    for checkpoint in (own, other):
        with pytest.raises(UsageError, match="cannot be resumed: its checkpoint"):
            api.resume(checkpoint.parents[1])


def test_a_solve_that_this_user_did_not_make_is_made_again(settings):
    (folder := stopped(settings)).joinpath(".progress/attempt-1-0.npz").write_bytes(b"planted")
    assert api.resume(folder)[0].header.verdict == "valid"


def test_a_moved_chat_finds_its_cases(tmp_path):
    (case := tmp_path / "logs" / "case").mkdir(parents=True)
    (session := Session.new(tmp_path / "logs").model_copy(update={"cases": [case]})).save()
    (tmp_path / "logs").rename(tmp_path / "moved")
    assert Session.stored(tmp_path / "moved" / session.folder.name).cases == [tmp_path / "moved" / "case"]
