import json
from pathlib import Path

import pytest

from jutulgpt.ledger.edits import Scale
from jutulgpt.ledger.entries import Entry
from jutulgpt.ledger.keys import Key
from jutulgpt.ledger.origins import Assumption, Formula, Inference, Line, Override, Quote, Simulator, StudyChoice

FORMAT_1 = Path(__file__).parents[1] / "runs" / "format_1"


@pytest.mark.parametrize(
    "origin",
    [Quote("--set is only a word here"), Line("a.jl:3", "a.jl", 3), Formula("= twice that", ("grid.length",))],
)
def test_an_origin_is_stored_whatever_its_text_looks_like(origin):
    entry = Entry(key="rock.porosity", value=0.2, source="user", origin=origin)
    stored = json.loads(entry.model_dump_json())
    assert stored["evidence"] == origin.text
    assert Entry.model_validate(stored) == entry


def test_a_factor_is_stored_as_times():
    entry = Entry(key="rock.porosity", value=Scale(1.5), source="user", origin=Override("--set"))
    assert json.loads(entry.model_dump_json())["value"] == {"times": 1.5}
    assert Entry.model_validate_json(entry.model_dump_json()).value == Scale(1.5)


@pytest.mark.parametrize(
    ("source", "origin"),
    [
        ("user", Override("--set rock.porosity=0.2")),
        ("user", Quote("20 % porosity")),
        ("user", Line("model.jl:12", "model.jl", 12)),
        ("assumed", StudyChoice("Varied by impact: its range")),
        ("assumed", Inference("Read from 'tight'.")),
        ("assumed", Assumption("usual for sandstone")),
        ("derived", Formula("= injector.total_rate / 4", ("injector.total_rate",))),
        ("inherited", Simulator("reservoir_domain")),
    ],
)
def test_an_entry_of_the_first_release_gets_its_origin(source, origin):
    assert Entry.model_validate({"key": "k", "value": 1, "source": source, "evidence": origin.text}).origin == origin


def test_a_stored_ledger_keeps_every_field():
    stored = json.loads((FORMAT_1 / "ledger.json").read_text())
    assert [Entry.model_validate(each).model_dump(mode="json", exclude={"origin"}) for each in stored] == stored


def test_a_key_names_its_well_period_and_region():
    key = Key("schedule.periods.winter.wells.INJ.rate")
    assert (key.section, key.period, key.well, key.region, key.name) == ("schedule", "winter", "INJ", None, "rate")
    assert Key("regions.wells.porosity").well is None
    assert key.matches("schedule.**") and not key.matches("schedule.*", "wells.*.rate")
    assert not Key("schedule").matches("schedule.**")
