"""`crosscheck` takes its engines from the registry. Here each of them is OPM Flow under another name."""

import json

import pytest

from jutulgpt.engines.opm.engine import OpmFlow
from jutulgpt.engines.registry import ENGINES, EngineInfo
from jutulgpt.interfaces import api
from jutulgpt.ledger.findings import error
from jutulgpt.studies.outcome import Outcome
from tests.studies.flooded import flooded_row

pytestmark = pytest.mark.opm


class Twin(OpmFlow):
    pass


class ShortSteps(OpmFlow):
    def render(self, spec, folder):
        deck = super().render(spec, folder)
        deck.write_text(deck.read_text().replace(" 1 75 1e-12 /", " 1 15 1e-12 /"))
        return deck


class Unable(OpmFlow):
    def unsupported(self, spec):
        return [error("unsupported", "It has no oil.")]


@pytest.fixture
def crosscheck(tmp_path, monkeypatch):
    def with_engines(*others, **options):
        for name in set(ENGINES) - {"opm"}:
            monkeypatch.delitem(ENGINES, name)
        for engine in others:
            title = engine.__name__
            info = EngineInfo(title.lower(), title, f"{__name__}:{title}", ENGINES["opm"].runs)
            monkeypatch.setitem(ENGINES, info.name, info)
        return api.crosscheck(flooded_row(tmp_path), **options)

    order = dict(ENGINES)
    yield with_engines
    monkeypatch.undo()
    ENGINES.clear()
    ENGINES.update(order)


def test_one_engine_of_three_that_differs_is_named_first(crosscheck):
    found = crosscheck(Twin, ShortSteps, tolerance=1e-4)
    twin, short = found.comparisons["twin"], found.comparisons["shortsteps"]
    assert (found.engines, found.agree, twin.agree, short.agree) == (("opm", "twin", "shortsteps"), False, True, False)
    assert found.differences["oil_produced"] == short.differences["oil_produced"] > twin.differences["oil_produced"]
    assert found.summary[0].startswith("OPM Flow and ShortSteps do not agree")
    assert "Results (Twin)" in found.report.read_text()
    assert list(json.loads(found.report.with_suffix(".json").read_text())["comparisons"]) == ["twin", "shortsteps"]


def test_an_engine_that_cannot_run_the_case_is_named_beside_one_that_agrees(crosscheck):
    found = crosscheck(Unable, Twin)
    assert found.agree and found.failed == 1 and found.summary[0].startswith("OPM Flow and Twin agree")
    assert any(sentence.startswith("Unable gave no valid run") for sentence in found.summary)


def test_two_engines_give_the_released_fields_and_an_unsolved_case_confirms_nothing(crosscheck):
    found = crosscheck(Unable)
    assert not found.agree and found.summary[0].startswith("The run is not confirmed: Unable")
    own = ["agree", "differences", "curves", "ledger_differences", "tolerance", "engines", "metrics"]
    assert list(found.model_dump(mode="json")) == [*Outcome.model_fields, *own]
