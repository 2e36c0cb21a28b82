import pytest

from jutulgpt.agent.reading.edits import named_program, read_edit
from jutulgpt.ledger.edits import Scale
from jutulgpt.ledger.entries import Entry

VALUES = {
    "fluid.oil.viscosity": 5e-3,
    "fluid.water.viscosity": 1e-3,
    "fluid.gas.viscosity": 2e-5,
    "rock.permeability": [1e-13, 2e-13],
    "rock.porosity": 0.2,
    "schedule.duration": 1e8,
    **{"wells.G1.kind": "injector", "wells.G1.phase": "gas", "wells.G1.rate": 30.0},
    **{"wells.W1.kind": "injector", "wells.W1.phase": "water", "wells.W1.rate": 0.01},
    **{"wells.P1.kind": "producer", "wells.P1.rate": None, "wells.P1.bhp": 100e5},
    "schedule.periods.late.wells.W1.rate": 0.02,
}
LEDGER = [Entry(key=key, value=value, source="user", evidence="CASE.DATA") for key, value in VALUES.items()]
W1_RATES = ("wells.W1.rate", "schedule.periods.late.wells.W1.rate")


@pytest.mark.parametrize(
    ("text", "changes"),
    [
        ("make the oil 20 cP", {"fluid.oil.viscosity": 0.02}),
        ("change the oil viscosity from 5 cP to 20 cP", {"fluid.oil.viscosity": 0.02}),
        ("double the permeability", {"rock.permeability": Scale(2)}),
        ("raise the gas injection rate by a fifth", {"wells.G1.rate": Scale(1.2)}),
        ("cut the water injection rate by 25 %", {key: Scale(0.75) for key in W1_RATES}),
        ("halve the rate of W1", {key: Scale(0.5) for key in W1_RATES}),
        ("set G1 to 86400 m3/d", {"wells.G1.rate": 1}),
        ("lower the producer pressure by 20 bar", {"wells.P1.bhp": Scale(0.8)}),
        ("lower the producer pressure to 20 bar", {"wells.P1.bhp": 20e5}),
        ("run twice as long", {"schedule.duration": Scale(2)}),
        ("reduce the oil viscosity by a factor of 4", {"fluid.oil.viscosity": Scale(0.25)}),
        ("permeability ten times higher, porosity 0.3", {"rock.permeability": Scale(10), "rock.porosity": 0.3}),
    ],
)
def test_an_edit_changes_exactly_the_keys_that_it_refers_to(text, changes):
    reading = read_edit(text, LEDGER)
    assert reading.findings == []
    assert {entry.key: entry.value for entry in reading.entries} == {k: pytest.approx(v) for k, v in changes.items()}
    assert all(entry.evidence in text for entry in reading.entries)


@pytest.mark.parametrize(
    "text",
    [
        "double the viscosity",
        "double the rate",
        "raise the pressure by 10 bar",
        "increase the porosity by 5 %",
        "increase the oil viscosity",
        "change the oil viscosity by 5 cP",
        "don't double the permeability",
        "double the permeability of the top layer",
        "double the permeability and the porosity",
        "double the production rate",
        "reduce the permeability by 150 %",
        "double the permeability and set it to 5 mD",
        "thanks",
    ],
)
def test_an_ambiguous_edit_is_declined(text):
    assert not read_edit(text, LEDGER).clear


def test_a_named_deck_is_split_from_the_words():
    file, rest = named_program('In "my decks/SPE1.DATA", raise the gas injection rate by a fifth.')
    assert file == "my decks/SPE1.DATA"
    assert [entry.key for entry in read_edit(rest, LEDGER).entries] == ["wells.G1.rate"]
    assert named_program("Waterflood the grid in field.GRDECL.") is None


def test_a_follow_up_of_asides_alone_changes_nothing():
    assert not read_edit("Thanks, Ingrid", []).clear
