"""No reader can get a value called the user's, or leave one out, unless the request bears it out."""

import pytest

from jutulgpt.agent.reading.claims import Claim
from jutulgpt.agent.reading.grounding import ground
from jutulgpt.agent.reading.rules import propose
from jutulgpt.ledger.entries import by_key
from jutulgpt.ledger.findings import errors

TEXT = "Waterflood with 25% porosity. Water viscosity is 0.5 cP. Hold the producer at 150 bar for 3 years."


def with_claim(text, key, value, quote, **options):
    return ground(text, [*propose(text), Claim(key=key, value=value, quote=quote)], **options)


@pytest.mark.parametrize(
    ("text", "key", "value", "quote"),
    [
        (TEXT, "rock.permeability", 1e-13, "100 mD"),
        (TEXT, "rock.permeability", 1e-13, "25% porosity"),
        (TEXT, "rock.permeability", 1e-13, ""),
        (TEXT, "fluid.oil.viscosity", 5e-4, "0.5 cP"),
        (TEXT, "fluid.oil.viscosity", 5e-4, TEXT),
        (TEXT, "initial.pressure", 150e5, "150 bar"),
        (TEXT, "injector.bhp", 150e5, "producer at 150 bar"),
        (TEXT, "initial.water_saturation", 0.25, "25%"),
        (TEXT, "grid.thickness", 150, "150"),
        (TEXT, "pattern", "line_drive", "Waterflood"),
        (TEXT, "rock.colour", 0.25, "25%"),
        (TEXT, "grid.cells", "many", "25%"),
        ("Waterflood, the producer at 2000.", "producer.bhp", 2000, "producer at 2000"),
        ("Waterflood, the producer at 2000.", "grid.nx", 2000, "2000"),
        ("Waterflood; the oil is not 5 cP.", "fluid.oil.viscosity", 5e-3, "5 cP"),
        ("Waterflood; the water is a syrupy 5 cP.", "fluid.oil.viscosity", 5e-3, "5 cP"),
        ("Waterflood; the producer idles at 90 bar.", "initial.pressure", 90e5, "90 bar"),
        ("Waterflood; the producer idles at 90 bar.", "curves.entry_pressure", 90e5, "90 bar"),
        ("Waterflood with a bubble point of 150 bar.", "initial.pressure", 150e5, "150 bar"),
        ("Waterflood with a porosity of at least 0.2.", "rock.porosity", 0.2, "0.2"),
        ("Waterflood with porosity 0,2 at 3,000 psi.", "initial.pressure", 3000 * 6894.757, "3,000 psi"),
        ("Waterflood with a viscosity of 7 cP.", "fluid.oil.viscosity", 7.0, "7 cP"),
    ],
)
def test_a_claim_that_the_words_do_not_bear_out_is_refused(text, key, value, quote):
    reading = with_claim(text, key, value, quote)
    assert key not in by_key(reading.entries)
    assert "ungrounded" in [finding.check for finding in reading.findings]


def test_a_wrong_conversion_is_refused_and_the_words_are_reported():
    claims = [claim for claim in propose(TEXT) if claim.key != "producer.bhp"]
    reading = ground(TEXT, [*claims, Claim(key="producer.bhp", value=150, quote="producer at 150 bar")])
    assert "producer.bhp" not in by_key(reading.entries)
    assert "producer at 150 bar" in errors(reading.findings)[0].message


@pytest.mark.parametrize("dropped", propose(TEXT), ids=lambda claim: claim.key)
def test_whatever_a_reader_leaves_out_is_reported(dropped):
    (finding,) = ground(TEXT, [claim for claim in propose(TEXT) if claim != dropped]).findings
    assert finding.severity == "error"
    assert dropped.quote in finding.message


def test_the_ledger_gets_the_value_and_the_spelling_of_the_request():
    claim = Claim(key="rock.permeability", value=9.87e-14, quote="permeability  100 MD")
    (entry,) = ground("Permeability 100 mD", [claim]).entries
    assert (entry.evidence, entry.source, entry.shown_in) == ("Permeability 100 mD", "user", "mD")
    assert entry.value == pytest.approx(9.869233e-14, rel=1e-6, abs=0)


def test_a_reader_may_give_a_role_that_the_rules_could_not():
    text = "Waterflood; the oil is a syrupy 50 cP."
    assert not with_claim(text, "fluid.oil.viscosity", 0.05, "syrupy 50 cP").clear
    reading = with_claim(text, "fluid.oil.viscosity", 0.05, "syrupy 50 cP", idle=["syrupy"])
    assert reading.clear
    assert by_key(reading.entries)["fluid.oil.viscosity"].source == "user"
    assert [finding.severity for finding in reading.findings] == ["warning"]


def test_one_number_does_not_serve_two_keys():
    text = "Waterflood with a viscosity of 7 cP."
    claims = [Claim(key=f"fluid.{phase}.viscosity", value=7e-3, quote="7 cP") for phase in ("oil", "water")]
    assert "fluid.water.viscosity" not in by_key(ground(text, [*propose(text), *claims]).entries)


def test_a_reading_of_unknown_words_is_an_assumption():
    reading = with_claim("Waterflood with facing rows.", "pattern", "line_drive", "facing rows")
    assert reading.clear
    assert by_key(reading.entries)["pattern"].source == "assumed"


@pytest.mark.parametrize("words", ["with steam", "with fractures", "at 200 bar", "without gravity"])
def test_numbers_negations_and_physics_cannot_be_called_idle(words):
    text = f"Waterflood {words}."
    assert not ground(text, propose(text), idle=[words]).clear
