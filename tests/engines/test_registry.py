"""A new engine or kind of program touches its own package and the registry, and nothing else."""

import ast
import re
import subprocess
import sys

import pytest

from jutulgpt.engines.decks.program import EclipseDeck
from jutulgpt.engines.opm.engine import OpmFlow
from jutulgpt.engines.registry import ENGINES, EngineInfo, ProgramKind, kind_of_file, program_kinds
from jutulgpt.errors import UsageError
from jutulgpt.interfaces import api
from jutulgpt.settings import load_settings
from tests.commands import entry
from tests.conftest import ROOT
from tests.engines import small_deck

PACKAGE = ROOT / "jutulgpt"
WORD_LISTS = [PACKAGE / "agent/reading/plain_words.py", PACKAGE / "agent/reading/vocabulary.py"]
"""The words that a request may hold, which include the names of much software."""
OUTSIDE = [path for path in PACKAGE.rglob("*.py") if PACKAGE / "engines" not in path.parents and path not in WORD_LISTS]
REQUEST = "Waterflood in 1D with 6 cells, 150 mD, for 1 year."


def engines_named(source):
    """Return the strings and imports in some code that name an engine. Docstrings and comments may."""
    names = [word for engine in ENGINES.values() for word in (engine.name, engine.title)]
    pattern = re.compile(rf"\b({'|'.join(names)})\b")
    nodes = list(ast.walk(ast.parse(source)))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    texts = [node.value for node in nodes if isinstance(node, ast.Constant) and node not in docstrings]
    texts += [ast.unparse(node) for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]
    return [text for text in texts if isinstance(text, str) and pattern.search(text)]


def kinds_tested(source):
    """Return the comparisons and patterns in some code that hold the name or the suffix of a kind of program."""
    words = {word.lower() for kind in program_kinds().values() for word in (kind.name, kind.suffix)}
    return [
        ast.unparse(node)
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Compare | ast.MatchValue)
        and any(isinstance(part, ast.Constant) and str(part.value).lower() in words for part in ast.walk(node))
    ]


@pytest.mark.parametrize("leaks_in", [engines_named, kinds_tested])
def test_no_code_outside_the_engines_names_one_or_tests_for_a_kind_of_program(leaks_in):
    leaks = {str(path.relative_to(ROOT)): leaks_in(path.read_text(encoding="utf-8")) for path in OUTSIDE}
    assert {name: found for name, found in leaks.items() if found} == {}


def test_the_search_for_leaks_finds_them():
    for code in ('name == "opm"', 'f"{case} needs JutulDarcy"', "from jutulgpt.engines.opm import log"):
        assert engines_named(code)
    for code in ('draft.kind != "deck"', 'path.suffix in (".jl", ".txt")'):
        assert kinds_tested(code)
    assert not engines_named('"""Like JutulDarcy."""')


def test_importing_the_registry_loads_no_engine_and_no_library():
    code = "import sys, jutulgpt.engines.registry; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert [name for name in loaded if name.startswith("jutulgpt.engines.")] == ["jutulgpt.engines.registry"]
    assert not {"numpy", "pydantic"} & set(loaded)


@pytest.mark.parametrize("name", ENGINES)
def test_an_engine_is_what_the_registry_says(name, settings):
    info = ENGINES[name]
    engine = info.load(settings)
    assert (engine.name, kind_of_file(engine.program_name)) == (name, info.runs[0])
    assert (engine.documentation() is not None) == info.has_documentation
    assert set(info.lints) <= set(info.runs)


def test_each_kind_of_program_words_the_same_fixes():
    assert len({frozenset(kind.load().fixes) for kind in program_kinds().values()}) == 1


class SecondFlow(OpmFlow):
    """The real Flow under another name."""

    name = "second"


class SecondDeck(EclipseDeck):
    """An Eclipse deck under another suffix, with fixes of its own."""

    fixes = {"permeability_range": "Mend it as this kind of model is mended."}


@pytest.fixture
def third_engine(monkeypatch, tmp_path):
    monkeypatch.setenv("JUTULGPT_OUT", str(tmp_path / "runs"))
    kind = ProgramKind("model", "a second deck", ".ecl", f"{__name__}:SecondDeck")
    info = EngineInfo("second", "Second Flow", f"{__name__}:SecondFlow", runs=(*ENGINES["opm"].runs, kind))
    monkeypatch.setitem(ENGINES, "second", info)


def test_only_a_registered_engine_can_be_asked_for():
    with pytest.raises(UsageError, match="engine: Input should be 'auto', 'jutuldarcy' or 'opm'"):
        load_settings(engine="second")


@pytest.mark.opm
def test_a_third_engine_runs_a_request_its_spec_and_a_follow_up_and_replays(third_engine):
    (run,) = api.run(prompt=REQUEST, engine="second")
    assert (run.header.engine, run.header.verdict, entry(run, "engine").value) == ("second", "valid", "second")
    assert "Second Flow" in (run.folder / "report.html").read_text(encoding="utf-8")
    assert api.replay(run.folder).identical
    (from_spec,) = api.run(run.folder / "spec.yaml", engine="second")
    assert (from_spec.header.engine, from_spec.header.metrics) == ("second", run.header.metrics)
    (follow_up,) = api.run(run.folder, set={"rock.permeability": "x2"})
    assert (follow_up.header.engine, follow_up.header.verdict) == ("second", "valid")


@pytest.mark.opm
def test_a_third_kind_of_program_is_recognised_edited_and_sent_to_its_engine(third_engine, tmp_path):
    model = small_deck.write(tmp_path).rename(tmp_path / "small.ecl")
    (run,) = api.run(model, set={"rock.porosity": "x1.5"})
    assert (run.header.kind, run.header.engine, run.header.verdict) == ("model", "second", "valid")
    assert entry(run, "rock.porosity").value == pytest.approx(0.3)
    assert {state.check: state.status for state in run.header.checks}["edit_as_asked"] == "passed"

    (follow_up,) = api.run(run.folder, set={"rock.permeability": "x1e9"}, dry_run=True)
    assert (follow_up.header.kind, follow_up.header.verdict) == ("model", "invalid")
    assert SecondDeck.fixes["permeability_range"] in [finding.fix for finding in follow_up.findings]

    (refused,) = api.run(model, engine="opm")
    assert refused.findings[0].message == "A second deck runs on Second Flow only. Leave out `--engine opm`."
