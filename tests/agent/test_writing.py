"""A scripted model writes Julia, and the real JutulDarcy lints, audits and runs it."""

import pytest

from jutulgpt.interfaces import api
from jutulgpt.knowledge.lessons import Lessons
from jutulgpt.runs.events import read_events
from jutulgpt.settings import load_settings
from tests.commands import checks, entry
from tests.conftest import ROOT
from tests.scripted import Say, handing_in, reading, reviewing

pytestmark = pytest.mark.jutuldarcy

SOUND = (ROOT / "tests/cases/scripts/sound.jl").read_text()
REQUEST = "Waterflood on a 10 x 10 x 3 grid with 200 mD and 25 % porosity. Inject 300 m3/day. Oil viscosity 5 cP."


def spoilt(old, new):
    assert old in SOUND
    return SOUND.replace(old, new)


NO_DENSITY = spoilt(", density = surface[1]", "")


@pytest.fixture(autouse=True)
def own_lessons(monkeypatch, tmp_path):
    monkeypatch.setenv("JUTULGPT_LESSONS", str(tmp_path / "lessons"))


def written(server, *replies, prompt=REQUEST, **options):
    server.replies = [reading(), *replies]
    (run,) = api.run(prompt=prompt, write="model", **options)
    return run


def test_keywords_for_positional_arguments_are_repaired_in_one_round_and_learnt(server):
    wrong = spoilt("(system, [2.0, 2.0], [0.2, 0.2], [1.0, 1.0])", "(system, exponents = [2.0, 2.0])")
    look_up = Say(tool=("read_docstring", {"symbol": "BrooksCoreyRelativePermeabilities"}))
    run = written(server, handing_in(wrong), look_up, handing_in(SOUND), reviewing())
    assert run.header.verdict == "valid"
    assert run.header.metrics["oil_produced"] == pytest.approx(409_150, rel=5e-3)
    assert "positional" in server.requests[2]["messages"][-1]["content"]
    assert "residuals" in server.requests[3]["messages"][-1]["content"]
    assert [entry(run, key).source for key in ("rock.porosity", "initial.pressure", "repairs.1")] == [
        "user",
        "assumed",
        "assumed",
    ]
    assert [event["tool"] for event in read_events(run.folder) if event["event"] == "tool_call"] == [
        "search_docs",
        "read_docstring",
    ]
    (lesson,) = Lessons(load_settings()).all()
    assert "+curves = BrooksCoreyRelativePermeabilities(system, [2.0, 2.0]" in lesson.fix

    written(server, handing_in(wrong), rounds=2)
    assert "A fix that worked" in server.sent(-1)


def test_a_silent_fault_is_repaired_from_the_audit_and_cheats_are_refused(server):
    shorter, thinner = spoilt("fill(60*day, 24)", "fill(60*day, 2)"), spoilt(".= 5e-3", ".= 2e-3")
    run = written(server, *map(handing_in, (NO_DENSITY, shorter, thinner, SOUND)), reviewing())
    feedback = [request["messages"][-1]["content"] for request in server.requests[2:5]]
    for told, check in zip(feedback, ("injector_density", "cheating_repair", "stated_value"), strict=True):
        assert f"error ({check})" in told
    assert run.header.verdict == "valid"
    assert "density = surface[1]" in Lessons(load_settings()).all()[0].fix
    assert api.replay(run).identical


def test_the_rounds_are_bounded_and_a_long_conversation_is_summarised(server):
    broken = handing_in(SOUND + "\nend\n")
    notes = Say("Notes: a stray end.")
    run = written(server, broken, broken, notes, broken, broken, rounds=3, context_tokens=1000)
    assert (run.header.verdict, len(server.requests)) == ("invalid", 5)
    assert notes.text in server.sent(4)
    assert [m["role"] for m in server.requests[4]["messages"]] == ["system", "user", "user", "assistant", "tool"]


def test_a_reply_without_a_script_and_a_failed_attempt_each_move_up_a_tier(server):
    fenced = Say(f"```julia\n{SOUND}\nend\n```")
    tiers = {"write": ["compatible:cheap", "compatible:dear"]}
    run = written(server, Say("Certainly!"), fenced, fenced, rounds=2, models=tiers)
    assert [request["model"] for request in server.requests[1:]] == ["cheap", "dear", "dear"]
    assert run.header.verdict == "invalid"


def test_a_demand_that_was_left_out_goes_back_from_the_checks_or_the_reviewer(server):
    server.replies = [reading(needs_program=["Add a tracer"]), handing_in(SOUND), reviewing()]
    (run,) = api.run(prompt=f"{REQUEST} Add a tracer.", rounds=1)
    assert (run.header.verdict, checks(run), len(server.requests)) == ("invalid", {"stated_value"}, 2)

    shorter = spoilt("fill(60*day, 24)", "fill(60*day, 2)")
    run = written(server, handing_in(SOUND), reviewing(missing="Waterflood"), handing_in(shorter), rounds=2)
    assert "The reviewer did not find 'Waterflood'" in server.sent(-1)
    assert (run.header.verdict, checks(run)) == ("invalid", {"cheating_repair"})


def test_written_code_is_confined(server, tmp_path):
    (secret := tmp_path / "secret.txt").write_text("planted")
    run = written(server, handing_in(f'println(read(raw"{secret}", String))'), rounds=1)
    assert run.header.verdict == "failed"
    assert "planted" not in (run.text("output.txt") or "")


def test_an_edit_is_a_diff_and_the_users_file_is_untouched(server, tmp_path):
    (script := tmp_path / "mine.jl").write_text(SOUND)
    change = "Let the crude resemble a Tapis blend."
    edited = spoilt("surface = [1000.0, 850.0]", "surface = [1000.0, 800.0]")
    server.replies = [reading(needs_program=[change]), handing_in(edited), reviewing()]
    (run,) = api.run(script, prompt=change)
    assert run.header.verdict == "valid"
    assert script.read_text() == SOUND
    assert "+surface = [1000.0, 800.0]" in run.text("changes.diff")
    # The density is set on a line that the model left alone, from a variable that it changed.
    assert (entry(run, "rock.porosity").source, entry(run, "fluid.oil.density").source) == ("user", "assumed")
    assert "fluid.oil.density from 850.0 to 800.0" in server.sent(-1)


def test_a_conversion_to_mpi_is_delivered_and_not_run(server, tmp_path):
    (script := tmp_path / "mine.jl").write_text(SOUND)
    change = "Convert it to MPI."
    converted = spoilt("using Jutul, JutulDarcy", "using Jutul, JutulDarcy, MPI, PartitionedArrays").replace(
        "info_level", "mode = :mpi, info_level"
    )
    server.replies = [reading(needs_program=[change]), handing_in(converted)]
    (run,) = api.run(script, prompt=change)
    assert (run.header.verdict, run.result, "not_run" in checks(run, "warning")) == ("planned", None, True)
    assert "mode = :mpi" in run.text("changes.diff") and "mpiexecjl" in run.text("launch.sh")

    server.replies = [reading(needs_program=[change]), handing_in(SOUND)]
    assert checks(api.run(script, prompt=change)[0]) == {"not_converted"}


def test_without_confinement_a_batch_refuses_before_it_spends(server, monkeypatch):
    monkeypatch.setattr("jutulgpt.agent.nodes.write.obstacle", lambda: "This kernel has no Landlock.")
    run = written(server, handing_in(SOUND))
    assert (run.header.verdict, checks(run), len(server.requests)) == ("failed", {"unconfined"}, 1)
