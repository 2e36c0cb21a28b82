"""A word that could change the physics is read or declined, and never passed over. The cases are model-written."""

from pathlib import Path

import pytest

from jutulgpt.agent.reading.edits import read_edit
from jutulgpt.agent.reading.grounding import ground
from jutulgpt.agent.reading.rules import propose, read_request
from jutulgpt.planning.planner import plan

CASES = Path(__file__).parents[2] / "cases"
FLOOD = "Quarter five-spot on a 5 x 5 x 2 grid, 200 x 200 x 10 m. Oil viscosity 5 cP. Inject 50 m3/day."
GLOSSARY = """
saturated drive group pumped clean consolidated unconsolidated mature effective factor fraction ratio real ideal
steady continuous symmetric offshore deepwater marginal depleted fresh sour sweet volatile vuggy
karst shaly tight heavy light viscous compressible supercritical liquid mobile trapped dissolved declining rising
naturally strongly weakly partially net gross dual infinite active leaky wet mixed matrix carbonate chalk small
"""
PLACES = (
    "Waterflood a {} reservoir for 5 years.",
    "Waterflood, porosity 0.2. The oil is {}.",
    "This is for my {} study. Waterflood for 5 years.",
    "Waterflood a field called {}. Run 5 years.",
    "I want a waterflood for 5 years. We think it is {}.",
    "Waterflood for 5 years. Thanks, {}",
    "Waterflood with {} porosity 0.2.",
)


def lines(name):
    return (CASES / name).read_text(encoding="utf-8").splitlines()


def values(text):
    reading = read_request(text)
    assert reading.clear, reading.findings
    return {entry.key: entry.value for entry in reading.entries}


@pytest.fixture(scope="module")
def ledger():
    return plan(read_request(FLOOD).entries, CASES).ledger


@pytest.mark.parametrize("text", lines("declined_requests.txt"))
def test_a_request_for_physics_that_is_not_read_is_declined(text):
    assert not read_request(text).clear


@pytest.mark.parametrize("text", lines("declined_follow_ups.txt"))
def test_a_follow_up_that_could_be_misread_is_declined(text, ledger):
    assert not read_edit(text, ledger).clear


@pytest.mark.parametrize("word", GLOSSARY.split())
def test_no_place_or_capital_hides_a_word_of_the_field(word):
    texts = [place.format(form) for place in PLACES for form in (word, word.title())]
    assert [text for text in texts if read_request(text).clear] == []


@pytest.mark.parametrize(
    ("text", "key", "value"),
    [
        ("Waterflood an Oil-Wet sandstone of 200 mD.", "curves.wettability", "oil_wet"),
        ("Waterflood a mixed-wet reservoir.", "curves.wettability", "mixed_wet"),
        ("Deplete a reservoir of 2 cP oil, total compressibility 1e-4 1/bar.", "fluid.total_compressibility", 1e-9),
        ("Single-phase oil, ct = 1e-4 1/bar.", "fluid.total_compressibility", 1e-9),
        ("Waterflood of a heavy oil of 12 API.", "fluid.oil.api_gravity", 12),
        ("Waterflood, oil gravity 11 API.", "fluid.oil.api_gravity", 11),
        ("Five-spot with injectors at 86400 m3/d.", "injector.rate", 1),
        ("Waterflood with a central injector and four corner producers.", "pattern", "five_spot"),
        ("Waterflood with a single horizontal producer.", "producer.count", 1),
        ("Waterflood from corner to corner.", "pattern_repeats", False),
    ],
)
def test_words_with_a_key_are_read_into_it(text, key, value):
    found = values(text)
    assert found[key] == pytest.approx(value)
    assert "fluid.oil.compressibility" not in found


def test_a_named_pattern_repeats_though_its_wells_are_placed_too():
    assert "pattern_repeats" not in values("Quarter five-spot with the wells in opposite corners.")


@pytest.mark.parametrize("words", ["heavy", "saturated", "tight", "water drive"])
def test_a_language_model_cannot_call_known_physics_idle(words):
    text = f"Waterflood a {words} oil reservoir."
    assert not ground(text, propose(text), idle=[words]).clear


@pytest.mark.parametrize("words", ["Net-to-gross is 0.6", "NTG = 60 %", "A net to gross of 0.6"])
def test_net_to_gross_is_read(words):
    reading = read_request(f"A waterflood with 20 % porosity. {words}.")
    assert {entry.key: entry.value for entry in reading.entries}["rock.net_to_gross"] == pytest.approx(0.6)
    assert not reading.beyond_spec and not reading.findings
