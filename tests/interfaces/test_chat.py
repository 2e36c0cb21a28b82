"""The chat, in a real pseudo-terminal."""

import os

import pexpect
import pytest

from jutulgpt.interfaces.chat.routing import route
from jutulgpt.runs.browsing import list_runs
from tests.commands import COMMAND, SMALL, entry, jutulgpt
from tests.scripted import Say


def open_chat(out, *flags):
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": "1", "PROMPT_TOOLKIT_NO_CPR": "1", "BROWSER": "true"}
    arguments = [*COMMAND[1:], "--out", str(out), "--engine", "opm", *flags]
    chat = pexpect.spawn(COMMAND[0], arguments, env=environment, encoding="utf-8", timeout=300, dimensions=(50, 200))
    chat.expect("›")
    return chat


def say(chat, words, *expected):
    chat.send(f"{words}\r")
    for pattern in expected:
        chat.expect(pattern)


@pytest.mark.opm
def test_a_conversation_without_a_model(tmp_path):
    chat = open_chat(tmp_path)
    say(chat, f"{SMALL}\x1b\rInject 50 m3/day.", "Size of the model", "volume in place", "m]")
    say(chat, "", "Oil viscosity", "cP]")
    say(chat, "8", "has no unit", "cP]")
    say(chat, "8 cP", "Initial pressure", "bar]")
    say(chat, "", "valid", "Oil produced", "/impact", "›")
    say(chat, "make the oil 20 cP", "Changing the last case", "fluid.oil.viscosity.*8 cP.*20 cP", "›")
    say(chat, "why did water arrive so early?", "times as viscous", "›")
    say(chat, "/undo", "Set aside", "›")
    say(chat, "/ledger oil.visc", "8 cP", "›")
    say(chat, "/code", "RUNSPEC", "›")
    say(chat, "/plots", "report.html", "›")
    say(chat, "/describe --level journal", "compressib", "›")
    say(chat, "/set grid.cells=200 200 2", "cuts")
    chat.sendintr()
    chat.expect("Cancelled")
    chat.expect("›")
    chat.sendeof()
    chat.expect(pexpect.EOF)
    first = list_runs(tmp_path)[0][0]
    assert (entry(first, "fluid.oil.viscosity").source, entry(first, "initial.pressure").source) == ("user", "assumed")

    chat = open_chat(tmp_path, "--resume")
    say(chat, "/ledger oil.visc", "8 cP", "›")
    say(chat, "/quit", pexpect.EOF)


def test_a_models_answer_is_streamed_cited_and_counted(server, tmp_path):
    server.replies = [Say("Use setup_well\nwith a list of cells [1].")]
    chat = open_chat(tmp_path)
    say(chat, "How do I make a horizontal well?", r"list of cells \[1\]", r"\[1\] \S+", "›")
    say(chat, "/cost", "Model calls: 1", "›")
    say(chat, "/quit", pexpect.EOF)
    assert server.requests[0]["stream"] and "setup_well" in server.sent(0)


def test_the_chat_needs_a_terminal():
    done = jutulgpt()
    assert done.returncode == 2 and "terminal" in done.stderr


@pytest.mark.parametrize(
    ("text", "kind"), [("What is a skin factor?", "question"), ("Could you set up a five-spot?", "new"), (SMALL, "new")]
)
def test_a_first_line_is_a_question_or_a_case(text, kind):
    assert route(text, None) == kind
