"""The recordings are fit to share, and a replay notices when one no longer holds."""

import copy

import pytest

from jutulgpt.engines.protocol import Job, Observer
from tests.engines.jutuldarcy.audit.recordings import ABSOLUTE_PATH, differences, layout, name_of, replay


@pytest.fixture
def job(scripts, tmp_path):
    return Job(program=scripts / "sound_project.jl", scratch=tmp_path)


@pytest.fixture
def recording(archive, job):
    return archive[name_of(job, Observer())]


def case_of(recording):
    return next(exchange for exchange in recording["exchanges"] if exchange["topic"] == "case")


def test_the_recordings_are_small_and_name_no_machine(archive):
    assert archive.path.stat().st_size < 2e6
    strings = {text for line in archive.lines.values() for text in line.split('"') if "/" in text}
    assert "<folder>/parts/flood.jl" in strings
    assert [text for text in strings if ABSOLUTE_PATH.search(text)] == []


def test_a_replay_does_not_go_on_where_the_audit_would_stop(recording, job):
    with pytest.raises(AssertionError, match="answers a `case` message otherwise"):
        replay(recording, job, Observer(admit=lambda case: False))


def test_a_replay_notices_that_an_included_file_was_edited(recording, job, tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/rock.jl").write_text("# other rock")
    (moved := tmp_path / job.program.name).write_bytes(job.program.read_bytes())
    with pytest.raises(AssertionError, match="answers a `source` message otherwise"):
        replay(recording, Job(program=moved, scratch=tmp_path / "scratch"), Observer())


def test_a_field_that_the_tracer_no_longer_sends_makes_a_recording_out_of_date(recording):
    fresh = copy.deepcopy(recording)
    del case_of(fresh)["message"]["fluid"]["gravity"]
    assert layout(recording) - layout(fresh) == {"case.fluid.gravity: float"}


def test_a_value_that_the_simulator_changes_makes_a_recording_out_of_date(recording, job):
    fresh = copy.deepcopy(recording)
    case_of(fresh)["message"]["fluid"]["gravity"] = 9.81
    assert list(differences(replay(recording, job, Observer()), replay(fresh, job, Observer()))) == ["case 1: gravity"]
