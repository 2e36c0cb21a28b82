import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from jutulgpt import bundled
from jutulgpt.engines.jutuldarcy.engine import JutulDarcy
from jutulgpt.errors import UsageError
from jutulgpt.interfaces.cli import cli
from jutulgpt.knowledge.answers import answer
from jutulgpt.knowledge.library import open_library

ASK = [sys.executable, "-c", "from jutulgpt.interfaces.cli import main; main()", "ask", "--json", "--model", "none"]


def variables(settings, **more):
    own = {"CACHE": settings.cache, "JULIA_PROJECT": settings.julia_project, "EMBEDDING_MODEL": "none"}
    return os.environ | {f"JUTULGPT_{name}": str(value) for name, value in own.items()} | more


def test_without_jutuldarcy_the_notes_answer_and_say_so(bare):
    reply = answer("What kind of well models can I use in the simulator?", open_library(bare))
    assert "JutulDarcy is not installed" in reply.answer
    assert "Only keywords" in reply.answer
    assert "| `MultiSegmentWell` |" in reply.answer
    assert {"SimpleWell", "MultiSegmentWell"} <= {source.symbol for source in reply.sources[:5]}
    with pytest.raises(UsageError, match="not installed"):
        open_library(bare).symbol("setup_well")


def test_where_the_model_cannot_be_had_keywords_answer_and_say_so(bare, tmp_path):
    offline = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path), "JUTULGPT_EMBEDDING_MODEL": "all-MiniLM-L6-v2"}
    done = subprocess.run([*ASK, "LRAT"], env=variables(bare, **offline), capture_output=True, check=True)
    reply = json.loads(done.stdout)
    assert "could not be downloaded" in reply["answer"]
    assert reply["sources"][0]["symbol"] == "SurfaceLiquidRateTarget"


def test_two_commands_at_once_build_one_index(bare):
    commands = [subprocess.Popen([*ASK, "NNC"], env=variables(bare), stdout=subprocess.PIPE) for _ in range(2)]
    first, second = (json.loads(command.communicate()[0]) for command in commands)
    assert first == second
    assert first["sources"][0]["symbol"] == "setup_nnc_connections"
    assert len(list(bare.cache.glob("knowledge/index-*/passages.json"))) == 1


def test_the_index_follows_the_notes(bare, tmp_path, monkeypatch):
    monkeypatch.setattr(bundled, "NOTES", tmp_path)
    for symbol in ("first", "second"):
        (tmp_path / "topic.md").write_text(f"## Topic\nSymbols: {symbol}\nWords: zebra\n\nText.\n")
        assert [passage.symbol for passage in open_library(bare).search("zebras")] == [symbol]


def test_the_index_follows_the_installed_version(bare):
    states = set()
    for version in ("0.3.6", "0.3.7", "0.3.7"):
        (bare.julia_project / "Manifest.toml").write_text(f'[[deps.JutulDarcy]]\nversion = "{version}"\n')
        states.add(JutulDarcy(bare).documentation().state())
    assert len(states) == 2


@pytest.mark.parametrize("question", ["", " \n", "wells " * 10_000])
def test_an_empty_or_endless_question_is_refused(bare, question):
    with pytest.raises(UsageError, match="question"):
        open_library(bare).search(question)


@pytest.mark.parametrize("question", ["???", "the", "qwzx"])
def test_no_match_is_said_and_not_made_up(bare, question):
    reply = answer(question, open_library(bare))
    assert reply.sources == []
    assert "Nothing matches" in reply.answer


@pytest.mark.jutuldarcy
def test_signatures_and_source_are_the_installed_ones(library):
    symbol = library.symbol("JutulDarcy.reservoir_domain")
    assert "porosity = 0.1" in symbol.signatures[0]
    assert "Set up a `DataDomain`" in symbol.docstring
    assert "function reservoir_domain(g;" in library.source_code("reservoir_domain")
    assert library.symbol("KilloughHysteresis").spelling == "JutulDarcy.KilloughHysteresis"
    with pytest.raises(UsageError, match="setup_vertical_well"):
        library.symbol("setup_verticle_well")


@pytest.mark.jutuldarcy
def test_without_the_notes_the_installed_documentation_answers(settings):
    found = open_library(settings.model_copy(update={"use_notes": False})).search("Peaceman index", 20)
    assert found[0].symbol == "compute_peaceman_index"
    assert found[0].source.startswith("JutulDarcy ")
    assert "note" not in {passage.kind for passage in found}


@pytest.mark.jutuldarcy
def test_a_symbol_that_is_named_comes_first():
    outcome = CliRunner().invoke(cli, ["ask", "does well_symbols return all wells", "--json", "--model", "none"])
    assert json.loads(outcome.stdout)["sources"][0]["symbol"] == "well_symbols"
