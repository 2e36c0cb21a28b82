"""Received and altered runs, and the files that a script reads from outside its folder."""

import json
import shutil

import pytest

from jutulgpt.agent.cluster.transfer import bundle_task, unpack_task
from jutulgpt.agent.inputs import derived_task, file_tasks
from jutulgpt.agent.programs import keep_script, with_program_of
from jutulgpt.agent.state import Draft, State
from jutulgpt.engines.jutuldarcy.projects import project_of
from jutulgpt.engines.program import NotPortableError
from jutulgpt.errors import UsageError
from jutulgpt.interfaces import api
from jutulgpt.runs.record import Run
from jutulgpt.runs.sealing import seal
from jutulgpt.runs.trust import remember_run
from tests.conftest import ROOT
from tests.engines import small_deck

SECRET = "not-a-real-key-1234"


@pytest.fixture
def settings(settings, tmp_path):
    return settings.model_copy(update={"cache": tmp_path / "cache"})


@pytest.fixture
def stranger(settings, tmp_path):
    return settings.model_copy(update={"own_record": tmp_path / "another user"})


@pytest.fixture
def script(tmp_path):
    """A script with a file beside it, a hidden one, one outside, and a link to that."""
    (folder := tmp_path / "work" / "model").mkdir(parents=True)
    (folder / "flood.jl").write_text("1")
    (folder / "poro.txt").write_text("0.2")
    (folder / ".env").write_text(SECRET)
    (folder.parent / "key.txt").write_text(SECRET)
    (folder / "link.txt").symlink_to(folder.parent / "key.txt")
    return folder / "flood.jl"


def recorded(task, script, settings):
    """Record a script that read all its files, as the report step does."""
    read = [script.parent / name for name in ("poro.txt", ".env", "../key.txt", "link.txt")]
    task.folder.mkdir(parents=True)
    program = keep_script(script, read, task.folder, task).relative_to(task.folder).as_posix()
    run = seal(task.folder, State(task=task).header().model_copy(update={"verdict": "valid", "program": program}))
    remember_run(run, task.origin, settings)
    return run


def copied(run, settings):
    task = derived_task(run, settings)
    return task, with_program_of(run, Draft(kind="script"), task).source


def holds_secret(folder):
    return any(SECRET.encode() in path.read_bytes() for path in folder.rglob("*") if path.is_file())


@pytest.fixture
def run(script, settings):
    return recorded(file_tasks(str(script), settings)[0], script, settings)


@pytest.fixture
def whole(script, settings):
    """The same run, made with --keep-outside-files."""
    return recorded(
        file_tasks(str(script), settings.model_copy(update={"keep_outside_files": True}))[0], script, settings
    )


def test_a_run_and_its_follow_up_hold_only_the_hashes_of_outside_and_hidden_files(run, settings):
    task, copy = copied(run, settings)
    assert [(copy.parent / name).read_text() for name in (".env", "../key.txt", "link.txt")] == [SECRET] * 3
    follow_up = recorded(task, copy, settings)
    assert set(run.outside_files) == {".env", "../key.txt", "link.txt"}
    assert follow_up.outside_files == run.outside_files and follow_up.text("program/poro.txt") == "0.2"
    assert not holds_secret(settings.out)


def test_an_outside_file_that_changed_or_is_elsewhere_is_named(run, script, settings, stranger):
    with pytest.raises(UsageError, match="--keep-outside-files"):
        derived_task(run, stranger)
    (script.parent / ".env").write_text("other")
    with pytest.raises(UsageError, match=r"\.env, which has changed"):
        derived_task(run, settings)


def test_outside_files_that_were_asked_for_travel_with_the_run_and_its_follow_ups(whole, script, stranger):
    shutil.rmtree(script.parents[1])
    follow_up = recorded(*copied(whole, stranger), stranger)
    assert follow_up.outside_files == {} and follow_up.text("program/key.txt") == SECRET


def test_only_the_users_own_record_grants_trust(whole, settings, stranger, tmp_path):
    moved = Run(shutil.move(whole.folder, tmp_path / "moved"))
    assert not derived_task(moved, settings).untrusted
    assert derived_task(moved, settings, untrusted=True).untrusted
    assert derived_task(moved, stranger).untrusted
    (moved.folder / moved.header.program).write_text("2")
    with pytest.raises(UsageError, match=r"flood\.jl was edited"):
        derived_task(moved, settings)
    assert derived_task(seal(moved.folder, moved.header), settings).untrusted


def test_a_project_in_or_around_a_run_is_not_loaded_and_the_users_own_is(run, script, settings, tmp_path):
    for folder in (run.folder / "program", run.folder, settings.out):
        (folder / "Project.toml").write_text('[deps]\nPlanted = "1"')
    assert project_of(copied(run, settings)[1], None).dependencies == []
    (script.parents[1] / "Project.toml").write_text('[deps]\nOwn = "1"')
    own = project_of(copied(run, settings)[1], None)
    assert (own.dependencies, own.folder) == (["Own"], script.parents[1])


@pytest.mark.parametrize("name", ["request.txt", "program/more.txt", "studies"])
def test_a_link_in_a_run_is_refused(whole, script, stranger, name):
    (whole.folder / name).symlink_to(script.parents[1] / "key.txt")
    with pytest.raises(UsageError, match="is a link"):
        derived_task(whole, stranger)
    if name == "request.txt":
        with pytest.raises(UsageError, match="is a link"):
            _ = whole.request


@pytest.mark.parametrize("program", ["../../elsewhere/key.txt", "/elsewhere/key.txt"])
def test_a_header_cannot_name_a_file_outside_its_run(run, program):
    (run.folder / "run.json").write_text(json.dumps(json.loads(run.stored_header) | {"program": program}))
    with pytest.raises(UsageError, match="not in the run's folder"):
        Run(run.folder)


@pytest.fixture
def stored(tmp_path):
    return Run(shutil.copytree(ROOT / "tests/runs/format_1", tmp_path / "received"))


@pytest.mark.parametrize("name", ["spec.yaml", "plan.json", "MODEL.DATA", "arrays/porosity.f64", "request.txt"])
def test_an_edited_file_of_a_run_is_not_passed_over(stored, settings, name):
    with (stored.folder / name).open("ab") as file:
        file.write(b"\n")
    with pytest.raises(UsageError, match=f"{name} was edited.*jutulgpt run .*spec.yaml"):
        file_tasks(str(stored.folder), settings)


def test_a_run_without_its_exports_is_still_taken_up(stored, settings):
    shutil.rmtree(stored.folder / "fields")
    assert file_tasks(str(stored.folder), settings)[0].parent == stored.folder


def test_a_received_plan_cannot_name_a_file_of_the_users(stored, script, settings):
    named = stored.plan[0].model_copy(update={"key": "rock.porosity_file", "value": {"file": str(script)}})
    (stored.folder / "plan.json").write_text(f"[{named.model_dump_json()}]")
    with pytest.raises(UsageError, match="without its hash"):
        derived_task(seal(stored.folder, stored.header), settings)


@pytest.mark.parametrize("kind", ["deck", "script", "request"])
@pytest.mark.parametrize("content", [f"-- {SECRET}\n", SECRET])
def test_a_received_deck_cannot_include_a_file_of_the_users(stored, tmp_path, settings, content, kind):
    (tmp_path / "private.inc").write_text(content)
    small_deck.write(stored.folder / "program", small_deck.before("PROPS", f"INCLUDE\n '{tmp_path}/private.inc' /"))
    (stored.folder / "plan.json").unlink()
    header = stored.header.model_copy(update={"kind": kind, "author": "user", "program": "program/SMALL.DATA"})
    with pytest.raises(UsageError, match="from that run's files alone") as refusal:
        derived_task(seal(stored.folder, header), settings)
    assert SECRET not in str(refusal.value)


def test_a_follow_up_on_a_cluster_gets_the_outside_files(run, settings, tmp_path):
    task = unpack_task(bundle_task(derived_task(run, settings), settings), tmp_path / "worker")
    shutil.rmtree(tmp_path / "work")
    copy = with_program_of(Run(task.parent), Draft(kind="script"), task).source
    assert copy.is_relative_to(tmp_path / "worker") and (copy.parent / "../key.txt").read_text() == SECRET


def test_a_script_that_might_do_without_a_file_is_not_sent_to_a_cluster(script, settings):
    script.write_text('name = "poro" * ".txt"\nporosity = isfile(name) ? parse(Float64, readline(name)) : 0.3')
    with pytest.raises(NotPortableError, match="looks for files"):
        bundle_task(file_tasks(str(script), settings)[0], settings)


def test_a_script_is_refused_where_it_would_miss_a_variable_that_is_set(script, settings, monkeypatch):
    script.write_text('include("rock.jl")\nENV["OWN"] = "1"; ENV["OWN"]; ENV["JUTUL_CELLS"]; get(ENV, "USER", "")')
    script.with_name("rock.jl").write_text('permeability = parse(Float64, get(ENV, "PERM", "100"))')
    for name in ("OWN", "JUTUL_CELLS", "USER"):
        monkeypatch.setenv(name, "1")
    assert file_tasks(str(script), settings)
    monkeypatch.setenv("PERM", "500")
    with pytest.raises(UsageError, match="reads the variable PERM"):
        file_tasks(str(script), settings)
    assert file_tasks(str(script), settings, waivers={"environment": "only a label"})


@pytest.mark.jutuldarcy
def test_a_stored_script_leaves_its_folder_only_for_the_user_who_made_the_run(script, tmp_path):
    marker = tmp_path / "marker"
    reads = f'read("../key.txt")\ntry write(raw"{marker}", "ran") catch end\n'
    script.write_text(reads + (ROOT / "tests/cases/scripts/fully_specified.jl").read_text())
    (run,) = api.run(script, out=tmp_path / "runs")
    marker.unlink()
    (own,) = api.run(run, out=tmp_path / "runs")
    assert (own.header.verdict, own.header.metrics) == (run.header.verdict, run.header.metrics) and run.header.metrics
    assert marker.read_text() == "ran" and not holds_secret(tmp_path / "runs")
    assert "--keep-outside-files" in api.replay(run, own_record=tmp_path / "another").differences[0]
    (whole,) = api.run(run, out=tmp_path / "whole", keep_outside_files=True)
    marker.unlink()
    (received,) = api.run(whole, out=tmp_path / "received", own_record=tmp_path / "another")
    assert received.header.untrusted and received.header.metrics == run.header.metrics and not marker.exists()
