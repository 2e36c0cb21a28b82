"""Real LangChain clients against the scripted server. None of this needs JutulDarcy."""

import pytest
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from jutulgpt.agent.graph_replay import replay_graph
from jutulgpt.agent.state import Context
from jutulgpt.errors import UsageError
from jutulgpt.interfaces import api
from jutulgpt.runs.events import read_events
from jutulgpt.settings import load_settings
from tests.commands import SMALL, checks, entry
from tests.scripted import Say, reading, reviewing

UNKNOWN = "Quarter five-spot on a 5 x 5 x 1 grid, with a syrupiness of 12 cP."


def planned(prompt=SMALL, **options):
    (run,) = api.run(prompt=prompt, dry_run=True, **options)
    return run


def calls(run):
    return [event for event in read_events(run.folder) if event["event"] == "model_call"]


@pytest.mark.parametrize(
    ("model", "address", "key"),
    [
        ("openai:gpt-4o", "OPENAI_BASE_URL", "OPENAI_API_KEY"),
        ("anthropic:claude-sonnet-4-5", "ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY"),
        ("google:gemini-2.5-flash", "GOOGLE_GEMINI_BASE_URL", "GOOGLE_API_KEY"),
        ("ollama:small", "OLLAMA_HOST", "UNUSED_KEY"),
    ],
)
def test_each_provider_is_called_and_logged_with_tokens_and_cost(server, monkeypatch, model, address, key):
    monkeypatch.setenv(address, server.address)
    monkeypatch.setenv(key, "not-a-real-key")
    server.replies = [reading()]
    run = planned(model=model)
    (call,) = calls(run)
    assert (call["model"], call["input_tokens"], call["output_tokens"]) == (model, 1000, 100)
    assert call["cost"] == 0 if model.startswith("ollama") else call["cost"] > 0
    assert SMALL in server.sent(0)
    assert "Estimated cost: $" in next(finding.message for finding in run.findings if finding.check == "cost")


def test_a_missing_key_or_provider_is_a_wrong_call(monkeypatch, tmp_path):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    for model, cause in (("openai:gpt-4o", "OPENAI_API_KEY"), ("gpt-4o", "PROVIDER:NAME")):
        with pytest.raises(UsageError, match=cause):
            planned(model=model, out=tmp_path)


def test_the_model_reads_what_the_rules_decline(server):
    assert planned(UNKNOWN, model="none").header.verdict == "unclear"
    server.replies = [reading(("fluid.oil.viscosity", "12 cP", "a syrupiness of 12 cP"))]
    found = entry(planned(UNKNOWN), "fluid.oil.viscosity")
    assert (found.value, found.source, found.evidence) == (pytest.approx(0.012), "user", "a syrupiness of 12 cP")


def test_a_long_quote_does_not_answer_for_another_demand(server):
    request = f"{UNKNOWN} The rock is mixed-wet."
    server.replies = [reading(("fluid.oil.viscosity", "12 cP", request))]
    assert planned(request).header.verdict == "unclear"


def test_a_value_keeps_its_key_beside_a_demand(server):
    server.replies = [reading(("fluid.oil.viscosity", "12 cP", "syrupiness of 12 cP"), needs_program=["Add a tracer"])]
    assert entry(planned(f"{UNKNOWN} Add a tracer."), "fluid.oil.viscosity").source == "user"


def test_the_first_stage_is_not_taken_for_the_whole_run(server):
    later = "then babysit for 3 years"
    stages = ("schedule.injection_time", "10 years", "for 10 years"), ("schedule.monitoring_time", "3 years", later)
    server.replies = [reading(*stages)]
    assert "ambiguous" in checks(planned(f"Inject CO2 for 10 years, {later}."))


def test_an_invented_value_is_never_the_users(server):
    server.replies = [reading(("initial.pressure", "250 bar", "at 250 bar"), ("rock.kv_kh", "0.2", "20 % porosity"))]
    run = planned()
    assert run.header.verdict == "planned"
    assert {entry(run, key).source for key in ("initial.pressure", "rock.kv_kh")} == {"assumed"}


def test_words_that_ask_for_nothing_run_nothing(server):
    server.replies = [reading(idle=["Howdy pardner"])]
    assert checks(planned("Howdy pardner")) == {"empty_request"}


def test_a_reader_cannot_quote_a_contradiction_or_a_missing_unit_away(server):
    for words, check in (("Use a porosity of 0.3", "contradiction"), ("Hold the producer at 2000", "missing_unit")):
        server.replies = [reading(needs_program=[words])]
        assert check in checks(planned(f"{SMALL} {words}."))


def test_a_fractures_numbers_are_not_the_rocks(server):
    words = "a fracture of 10 darcy that is 2 mm wide"
    server.replies = [reading(needs_program=[words])]
    run = planned(f"{SMALL} Add {words}.")
    stated = {found.key: found.value for found in run.ledger if found.source == "user"}
    assert (run.header.verdict, stated["request.demands.1"]) == ("planned", words)
    assert stated["request.quantities.2"] == pytest.approx(0.002) and "grid.width" not in stated


def test_rate_limits_are_waited_out(server):
    server.replies = [Say("Slow down", status=429), Say("Slow down", status=429), reading()]
    assert len(calls(planned())) == 1
    assert len(server.requests) == 3


def test_a_time_out_moves_up_a_tier(server):
    server.replies = [Say("late", delay=2), reading()]
    run = planned(models={"read": ["compatible:cheap", "compatible:dear"]}, model_timeout=0.5, model_retries=0)
    assert [call["model"] for call in calls(run)] == ["compatible:dear"]


def test_garbage_and_a_cut_off_reply_are_sent_back_to_a_better_model(server):
    server.replies = [Say("Certainly!"), Say('{"values": [{"ke', finish="length"), reading()]
    run = planned(models={"read": ["compatible:cheap", "compatible:dear"]})
    assert [request["model"] for request in server.requests] == ["cheap", "dear", "dear"]
    assert "cut off" in server.sent(2)
    assert run.header.verdict == "planned"


def test_endless_garbage_fails_unless_the_rules_understood_everything(server):
    server.replies = [Say("???")] * 6
    assert checks(planned(UNKNOWN)) == {"model_failed"}
    run = planned()
    assert (run.header.verdict, "model_failed" in checks(run, "warning")) == ("planned", True)


def test_an_exhausted_budget_stops_the_calls(server):
    server.replies = [Say("???")] * 3
    run = planned(UNKNOWN, prices={"compatible:scripted": (0, 10_000)}, budget=0.5)
    assert (run.header.verdict, checks(run), len(server.requests)) == ("failed", {"budget"}, 1)


def test_a_key_that_the_server_repeats_is_in_no_file(server, monkeypatch):
    monkeypatch.setenv("JUTULGPT_API_KEY", key := "sk-planted-0123456789")
    server.replies = [Say(f"Your key is {key}"), Say(f"Bad key {key}", status=401)]
    run = planned(UNKNOWN)
    assert "[key]" in run.findings[0].message
    assert not [path for path in run.folder.rglob("*") if path.is_file() and key.encode() in path.read_bytes()]


def write_pdf(path, *pages):
    with PdfPages(path) as pdf:
        for text in pages:
            (figure := Figure()).text(0.1, 0.5, text)
            pdf.savefig(figure)
    return path


def test_an_attachment_gives_values_with_quotes_and_pages(server, tmp_path):
    report = write_pdf(tmp_path / "study.pdf", "Introduction", "The oil viscosity is 7 cP.")
    server.replies = [
        reading(),
        reading(("fluid.oil.viscosity", "7 cP", "oil viscosity is 7 cP"), ("rock.kv_kh", "0.3", "kv/kh 0.3")),
    ]
    run = planned(attach=[report])
    assert entry(run, "fluid.oil.viscosity").evidence == 'study.pdf, page 2: "oil viscosity is 7 cP"'
    assert entry(run, "rock.kv_kh").source == "assumed"


def test_a_damaged_attachment_is_named_before_any_is_read(server, tmp_path):
    sound = write_pdf(tmp_path / "sound.pdf", "The oil viscosity is 7 cP.")
    (damaged := tmp_path / "damaged.pdf").write_bytes(sound.read_bytes()[:400])
    server.replies = [reading()]
    run = planned(attach=[sound, damaged])
    assert "damaged.pdf" in run.findings[0].message and len(server.requests) == 1


def test_sources_that_disagree_are_reported(server, tmp_path):
    notes = []
    server.replies = [reading()]
    for name, words, key, value in (
        ("a.txt", "Oil viscosity 7 cP", "fluid.oil.viscosity", "7 cP"),
        ("b.txt", "Oil viscosity 9 cP", "fluid.oil.viscosity", "9 cP"),
        ("c.txt", "Porosity 0.3", "rock.porosity", "0.3"),
    ):
        notes.append(tmp_path / name)
        notes[-1].write_text(words)
        server.replies.append(reading((key, value, words)))
    run = planned(attach=notes)
    assert run.header.verdict == "unclear"
    said = {f.severity: f.message for f in run.findings if f.check == "sources_disagree"}
    assert "a.txt" in said["error"] and "b.txt" in said["error"] and "c.txt" in said["warning"]


@pytest.mark.opm
def test_the_reviewer_sees_a_fresh_context_and_can_reject(server):
    server.replies = [reading(), reviewing(missing="for 2 years")]
    (run,) = api.run(prompt=SMALL, engine="opm")
    assert (run.header.verdict, checks(run)) == ("invalid", {"review"})
    assert [message["role"] for message in server.requests[1]["messages"]] == ["system", "user"]
    assert "rock.porosity = 0.2" in server.sent(1) and "oil_produced" in server.sent(1)


@pytest.mark.opm
def test_a_review_that_lists_no_demand_is_none(server):
    server.replies = [reading(), *[Say('{"demands": []}')] * 3]
    (run,) = api.run(prompt=SMALL, engine="opm")
    assert "not_reviewed" in checks(run, "warning")


def test_the_reviewer_is_not_asked_about_a_failed_check(server):
    server.replies = [reading(), reviewing()]
    (run,) = api.run(prompt="Quarter five-spot in a 1 m x 1 m x 1 m box, 20 x 20 x 1 cells, well radius 0.1 m.")
    assert (run.header.verdict, len(server.requests)) == ("invalid", 1)


@pytest.mark.opm
def test_the_graph_replays_from_the_logged_replies(server):
    server.replies = [
        reading(("fluid.oil.viscosity", "12 cP", "a syrupiness of 12 cP"), idle=["syrupiness"]),
        reviewing(),
    ]
    (run,) = api.run(prompt=UNKNOWN, engine="opm")
    assert run.header.verdict == "valid"
    assert replay_graph(run, Context(load_settings(model="none"))).model_dump(include={"identical", "differences"}) == {
        "identical": True,
        "differences": [],
    }
    assert len(server.requests) == 2
