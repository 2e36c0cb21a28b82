"""Edits to a deck, read back from the case that OPM Flow builds."""

import pytest

from jutulgpt.engines.decks import program
from jutulgpt.engines.decks.changes import apply_changes
from jutulgpt.interfaces import api
from jutulgpt.ledger.edits import Scale
from tests.engines.small_deck import before, write

pytestmark = pytest.mark.opm
TWICE = Scale(2)


def edit_faults(tmp_path, overrides, *replacements):
    deck = write(tmp_path / "deck", *replacements)
    (run,) = api.run(deck, engine="opm", model="none", out=tmp_path / "runs", set=overrides, dry_run=True)
    (status,) = [state.status for state in run.header.checks if state.check == "edit_as_asked"]
    faults = [finding.message for finding in run.findings if finding.check == "edit_as_asked"]
    assert status == ("failed" if faults else "passed")
    return " ".join(faults)


def test_edits_that_are_right_pass(tmp_path):
    overrides = {"rock.porosity": "x1.1", "rock.permeability": "50 mD", "rock.kv_kh": "x2", "wells.IN.rate": "x2"}
    overrides |= {"fluid.oil.viscosity": "5 cP", "schedule.duration": "120 days", "wells.OUT.bhp": "130 bar"}
    assert edit_faults(tmp_path, overrides, before("PROPS", "EQUALS\n PORO 0.3 1 2 4* /\n PORO 0.1 4* 2 2 /\n/")) == ""


@pytest.mark.parametrize(
    ("asked", "made", "fault"),
    [
        ("rock.porosity", {"rock.porosity": Scale([2, 1])}, "the porosity is 0.2 in place of 0.4"),
        ("rock.permeability", {"rock.permeability": TWICE, "rock.kv_kh": TWICE}, "permeability along z"),
        ("wells.IN.rate", {"wells.IN.bhp_limit": TWICE}, "wells.IN.rate is 0.000231481 in place of 0.000462963"),
        ("wells.IN.rate", {"wells.IN.rate": TWICE, "initial.pressure": TWICE}, "the initial pressure"),
        ("fluid.oil.viscosity", {"fluid.water.viscosity": TWICE}, "the viscosity of water"),
    ],
)
def test_an_edit_that_misses_or_spills_is_an_error(tmp_path, monkeypatch, asked, made, fault):
    monkeypatch.setattr(program, "apply_changes", lambda deck, _: apply_changes(deck, made))
    assert fault in edit_faults(tmp_path, {asked: "x2"})
