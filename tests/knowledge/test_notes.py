"""Our notes must be true of the installed simulator."""

import re

import pytest

from jutulgpt.engines.jutuldarcy.engine import JutulDarcy
from jutulgpt.knowledge.notes import read_notes

NOTES = read_notes()
CODE = [code.replace("\n", " ") for note in NOTES for code in re.findall(r"`([^`]+)`", note.text)]


def test_notes_are_topics_with_symbols_and_other_words():
    assert len({note.title for note in NOTES}) == len(NOTES) > 0
    assert [note.title for note in NOTES if not note.symbols or not note.aliases] == []
    assert [note.title for note in NOTES if "?" in note.title + note.aliases] == []


@pytest.mark.jutuldarcy
def test_each_listed_symbol_exists(library):
    assert {symbol for note in NOTES for symbol in note.symbols} - set(library.symbols) == set()


@pytest.mark.jutuldarcy
def test_each_name_in_the_text_is_in_the_source(library):
    files = (file for package in library.catalogue.packages for file in package.folder.glob("src/**/*.jl"))
    words = {word for file in files for word in re.findall(r"\w+!?", file.read_text(encoding="utf-8"))}
    names = {word for code in CODE if re.fullmatch(r"[@:\w.!]+", code) for word in re.findall(r"\w+!?", code)}
    assert names - words == set()


@pytest.mark.jutuldarcy
def test_the_calls_in_the_notes_pass_lint(settings, tmp_path):
    calls = [code for code in CODE if re.search(r"[\w!]\(", code)]
    variables = {
        word for code in calls for word in re.findall(r"(?<![\w.:])[A-Za-z]\w*\b(?![(!]|\.[A-Za-z.]+\w*!?\()", code)
    }
    script = tmp_path / "notes.jl"
    script.write_text(
        "using Jutul, JutulDarcy, GeoEnergyIO, MultiComponentFlash\n"
        f"function notes({', '.join(sorted(variables - {'true', 'false', 'end'}))})\n" + "\n".join(calls) + "\nend\n"
    )
    # Plotting and export functions get their methods from packages that may be absent.
    findings = [found.message for found in JutulDarcy(settings).lint(script) if "has no methods" not in found.message]
    assert findings == []
