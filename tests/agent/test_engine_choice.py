"""Which engine takes a deck, and what a run without a solve is called."""

import pytest

from jutulgpt.engines.jutuldarcy.engine import JutulDarcy
from jutulgpt.engines.protocol import Attempt, Failure
from jutulgpt.interfaces import api
from tests.commands import entry
from tests.engines import small_deck

pytestmark = pytest.mark.opm


@pytest.fixture(autouse=True)
def runs_folder(monkeypatch, tmp_path):
    monkeypatch.setenv("JUTULGPT_OUT", str(tmp_path / "runs"))


@pytest.fixture
def jutuldarcy_throws(monkeypatch):
    thrown = Attempt(failure=Failure(kind="exception", message='KeyError: key "IN" not found'))
    monkeypatch.setattr(JutulDarcy, "requirements", lambda self: [])
    monkeypatch.setattr(JutulDarcy, "run", lambda self, job, observer: thrown)


def test_auto_hands_on_a_deck_that_jutuldarcy_cannot_build(jutuldarcy_throws, tmp_path):
    (run,) = api.run(small_deck.write(tmp_path), engine="auto")
    assert (run.header.engine, run.header.verdict) == ("opm", "valid")
    assert run.header.metrics["water_injected"] == pytest.approx(4000, rel=1e-3)
    assert "KeyError" in entry(run, "engine").evidence


def test_an_engine_that_was_asked_for_is_kept(jutuldarcy_throws, tmp_path):
    (run,) = api.run(small_deck.write(tmp_path), engine="jutuldarcy")
    assert (run.header.engine, run.header.verdict) == ("jutuldarcy", "failed")


@pytest.mark.parametrize(("keyword", "advised"), [("ENDSCALE\n/", True), ("SOLVENT", False)])
def test_another_engine_is_advised_only_where_it_takes_the_deck(tmp_path, keyword, advised):
    deck = small_deck.write(tmp_path, small_deck.before("METRIC", keyword))
    (run,) = api.run(deck, engine="jutuldarcy", dry_run=True)
    assert run.header.verdict == "invalid"
    assert any("--engine opm" in (finding.fix or "") for finding in run.findings) == advised


def test_a_valid_run_lists_its_checks_and_its_fluids_as_built(tmp_path):
    (run,) = api.run(small_deck.write(tmp_path), engine="opm")
    states = {state.check: state.status for state in run.header.checks}
    assert states["mass_balance"] == states["well_control"] == states["saturation_table"] == "passed"
    assert entry(run, "built.oil.density").value == pytest.approx(820 / 1.2, rel=1e-3)
    assert entry(run, "built.oil.viscosity").value == pytest.approx(2.5e-3, rel=1e-3)
