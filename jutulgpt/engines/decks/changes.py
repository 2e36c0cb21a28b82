"""Changes to ledger keys, made as edits to a deck."""

import math
import re
from collections.abc import Iterable, Mapping
from typing import Any

from jutulgpt.engines.decks.deck import Deck
from jutulgpt.engines.decks.edits.arrays import array_editors, with_region
from jutulgpt.engines.decks.edits.editors import Editors, comment
from jutulgpt.engines.decks.edits.events import with_schedule_edits
from jutulgpt.engines.decks.edits.perforations import skin_editors
from jutulgpt.engines.decks.edits.records import record_editors
from jutulgpt.engines.decks.edits.requests import Requests, schedule_keys
from jutulgpt.engines.decks.edits.times import time_editors
from jutulgpt.engines.decks.edits.wells import well_editors
from jutulgpt.engines.decks.ledger import deck_ledger
from jutulgpt.engines.decks.schedule import read_schedule
from jutulgpt.engines.region_edits import region_edits
from jutulgpt.engines.schedule_edits import ScheduleEdits
from jutulgpt.errors import UnclearError
from jutulgpt.ledger.comparison import same_value
from jutulgpt.ledger.edits import Edit, following_edits
from jutulgpt.ledger.entries import Entry, by_key
from jutulgpt.ledger.keys import Key
from jutulgpt.ledger.origins import Override
from jutulgpt.spec.keys import declaration

_OF_A_WELL = "It also takes cell, layers, kind, start, stop, uptime, max_water_cut, max_gas_oil_ratio and min_rate."
_ADDITIONS = (
    "A deck also takes new wells (wells.NAME.kind, .cell, .rate), events (events.NAME.at, .wells, .action), regions "
    "(regions.NAME.layers, .permeability_multiplier), limits (producer.max_water_cut), targets (groups.FIELD.oil_rate) "
    "and prices (economics.oil_price)."
)


def apply_changes(deck: Deck, changes: Mapping[str, Any]) -> tuple[Deck, list[Entry]]:
    """Return the edited deck, with an entry for each changed key that says what was done, and for each assumption."""
    if not changes:
        return deck, []
    _refuse_second_edits(deck, changes)
    deck, numbers, others = _with_numbers(deck, changes)
    ledger = by_key(deck_ledger(deck))
    for edit in numbers:
        _read_back(edit, ledger.get(edit.key))
    assumed: list[Entry] = []
    for region in region_edits(others, deck.dims):
        deck = with_region(deck, region)
    if of_schedule := [edit for edit in others if not Key(edit.key).region]:
        requests = Requests(deck, of_schedule)
        deck, assumed = with_schedule_edits(deck, requests.asked, requests.wells), requests.wells.assumed
    ledger = by_key(deck_ledger(deck)) if others else ledger
    return deck, [*(_recorded(edit, ledger.get(edit.key)) for edit in (*numbers, *others)), *assumed]


def asked_of_schedule(deck: Deck, changes: Mapping[str, Any]) -> ScheduleEdits:
    """Return what the changes ask of the deck's wells and groups, beyond the numbers that it already states."""
    deck, _, others = _with_numbers(deck, changes)
    return Requests(deck, [edit for edit in others if not Key(edit.key).region]).asked


def _with_numbers(deck: Deck, changes: Mapping[str, Any]) -> tuple[Deck, list[Edit], list[Edit]]:
    """Return the deck with the edits of numbers that it states, those edits, and the others, which add to it."""
    edits = [Edit.of(key, value) for key, value in changes.items()]
    adding = schedule_keys(edits, read_schedule(deck).wells) | {edit.key for edit in edits if Key(edit.key).region}
    numbers = [edit for edit in edits if edit.key not in adding]
    numbers += _reservoir_rates(deck, numbers)
    for edit in numbers:
        editor = _editors(deck).get(edit.key)
        if editor is None:
            raise UnclearError(f"{edit.key} cannot be changed in {deck.name}. {_alternatives(edit.key, deck)}")
        if isinstance(editor, str):
            raise UnclearError(f"{edit.key} cannot be changed in {deck.name}: {editor}. Edit the deck instead.")
        deck = editor(deck, _checked(edit))
    return deck, numbers, [edit for edit in edits if edit.key in adding]


def changeable_keys(deck: Deck) -> list[str]:
    return [key for key, editor in _editors(deck).items() if callable(editor)]


def _reservoir_rates(deck: Deck, made: list[Edit]) -> list[Edit]:
    """Return the edits that carry a factor on a well's rate into the periods in which it is held on RESV."""
    following = following_edits({edit.key: edit for edit in made})
    keys = _editors(deck) if following else {}
    return [edit for edit in following if edit.key in keys]


def _refuse_second_edits(deck: Deck, keys: Iterable[str]) -> None:
    """Refuse an event or a multiplier that this copy of a deck already has, since the new one would come on top."""
    names = {".".join(Key(key).parts[:2]) for key in keys if Key(key).section == "events"}
    names |= {key for key in keys if key.endswith("_multiplier")}
    for name in sorted(names):
        earlier = re.compile(rf"^-- Changed: (.*, )?{re.escape(name)}(?![\w-])", re.MULTILINE)
        if any(earlier.search(keyword.text) for keyword in deck.keywords if "-- Changed: " in keyword.text):
            raise UnclearError(
                f"`{name}` is already written into this copy of {deck.name}. To change it, run the original deck "
                "with all of its keys. To add to it, use another name."
            )


def _checked(edit: Edit) -> Edit:
    numbers = edit.amount if isinstance(edit.amount, list) and edit.amount else [edit.amount]
    least = -math.inf if Key(edit.key).name == "skin" else 0
    if not all(isinstance(number, int | float) and least <= number < math.inf for number in numbers):
        raise UnclearError(f"{edit.key} cannot become {edit.value!r}. Give a number that is not negative, or a factor.")
    return edit


def _read_back(edit: Edit, entry: Entry | None) -> None:
    """Refuse a value that the edited deck does not state. The built case shows the other kinds of change."""
    is_one_item = edit.key.startswith(("wells.", "initial.")) or edit.key.endswith("compressibility")
    is_one_item = is_one_item and Key(edit.key).name != "skin"
    if is_one_item and entry and not edit.is_scale and not same_value(entry.value, edit.amount):
        raise UnclearError(f"{edit.key} cannot be set, because {entry.evidence} overrides it. Edit the deck instead.")


def _recorded(edit: Edit, entry: Entry | None) -> Entry:
    if entry is None:
        unit = declared.unit if (declared := declaration(edit.key)) and not edit.is_scale else ""
        return Entry(key=edit.key, value=edit.value, unit=unit, source="user", origin=Override(comment(edit)))
    return entry.model_copy(update={"origin": entry.origin.worded(f"{comment(edit)}, in a copy of {entry.evidence}")})


def _alternatives(key: str, deck: Deck) -> str:
    keys = changeable_keys(deck)
    near = [other for other in keys if other.rpartition(".")[0] == key.rpartition(".")[0]] or keys
    listed = f"These can: {', '.join(near[:30])}{', …' if len(near) > 30 else ''}."
    if (well := Key(key).well) is None:
        return f"{listed} {_ADDITIONS} For anything else, edit the deck."
    if well in read_schedule(deck).wells:
        return f"{listed} To hold the well to something else, set wells.{well}.control too. {_OF_A_WELL}"
    return f"{listed} To add a well {well}, give its `kind` and its `cell` too."


def _editors(deck: Deck) -> Editors:
    schedule = read_schedule(deck)
    wells = well_editors(deck, schedule) | skin_editors(schedule)
    return array_editors(deck) | record_editors(deck) | time_editors(schedule) | wells
