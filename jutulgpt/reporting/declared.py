"""Sentences that are made from the fields' own declarations, so that a new key is described without new code."""

import re
from collections.abc import Collection
from typing import TYPE_CHECKING

from jutulgpt.ledger.keys import Key
from jutulgpt.reporting.values import counted, listed
from jutulgpt.spec.keys import SpecKey, declaration

if TYPE_CHECKING:
    from jutulgpt.reporting.narrative import Narrative

HAND_WRITTEN = ("grid", "rock", "regions", "fluid", "curves", "initial", "boundaries", "wells", "schedule", "targets")
"""The sections that have sentences of their own. Of their other keys, only the labelled and the stated are added."""
_SUBJECTS = {
    "initial": "the initial state",
    "economics": "the valuation",
    "fracture": "the permit",
    "footprint": "the pressure footprint",
    "boundaries": "the boundary",
    "curves": "the set of saturation curves",
    "targets": "the total to inject",
}
_WORDS = {"bhp": "bottom-hole pressure", "thp": "tubing-head pressure", "of": "watched well or group", "at": "time"}
_MOST_SENTENCES, _MOST_IN_BRIEF = 30, 5


def declared_sentences(narrative: "Narrative", sections: Collection[str]) -> list[str]:
    """Return a sentence for each part of these sections that has values which are not yet said."""
    owners: dict[str, list[str]] = {}
    told = narrative.said
    for key in narrative.entries:
        if Key(key).section in sections and Key(key).owner and key not in told and _is_worth_saying(narrative, key):
            owners.setdefault(Key(key).owner, []).append(key)
    most = _MOST_IN_BRIEF if narrative.brief else _MOST_SENTENCES
    said = []
    for owner, keys in list(owners.items())[:most]:
        is_again = any(Key(key).owner == owner for key in told)
        subject, clauses = _subject(owner), listed([_clause(narrative, key) for key in keys])
        said.append(f"{subject[0].upper()}{subject[1:]} {'also ' if is_again else ''}has {clauses}.")
    return said + ([f"The ledger has {counted(len(owners) - most, 'more such part')}."] if len(owners) > most else [])


def _is_worth_saying(narrative: "Narrative", key: str) -> bool:
    entry, known = narrative.entries[key], declaration(key)
    if known is None or known.input_only or entry.role != "physics" or entry.value is None:
        return False
    if Key(key).section in HAND_WRITTEN:
        return (bool(known.label) and entry.source != "inherited") or (entry.source == "user" and not narrative.brief)
    return bool(entry.value) or entry.source == "user" or not narrative.brief


def _subject(owner: str) -> str:
    """Return the words for a part of the spec: "the aquifer A" for `aquifers.A`."""
    parts, known = Key(owner).parts, declaration(owner)
    if known and known.name.endswith(".*"):
        own, outer = f"the {parts[-2].removesuffix('s')} {parts[-1]}", parts[:-2]
    else:
        own, outer = _SUBJECTS.get(owner, f"the {parts[-1].replace('_', ' ')}"), parts[:-1]
    return f"{own} of {_subject('.'.join(outer))}" if len(outer) > 1 else own


def _name(known: SpecKey) -> str:
    return known.label or " ".join(_WORDS.get(word, word) for word in Key(known.name).name.split("_"))


def _clause(narrative: "Narrative", key: str) -> str:
    known = declaration(key)
    assert known is not None
    name, text = _name(known), narrative.text(key)
    if not known.unit:
        return f"{name}: {text.replace('_', ' ') if known.choices else text}"
    is_plural = re.search(r"[^sua]s$", name.partition(" of ")[0])
    article = "" if is_plural else "an " if name[0] in "aeiou" else "a "
    return f"{article}{name} of {text}"


def event_sentences(narrative: "Narrative") -> list[str]:
    """Return a sentence for each stated event: when it happens, to what, and with which new values."""
    names, most = narrative.names("events"), _MOST_IN_BRIEF if narrative.brief else _MOST_SENTENCES
    said = [_event(narrative, f"events.{name}") for name in names[:most]]
    return said + ([f"The ledger has {counted(len(names) - most, 'more event')}."] if len(names) > most else [])


def _unsaid(narrative: "Narrative", prefix: str) -> list[str]:
    told = narrative.said
    keys = (key for key in narrative.entries if key.startswith(f"{prefix}.") and key not in told)
    return [key for key in keys if narrative.value(key) is not None and not getattr(declaration(key), "input_only", 1)]


def _event(narrative: "Narrative", prefix: str) -> str:
    if side := narrative.take(f"{prefix}.condition.side"):
        watched = narrative.take(f"{prefix}.condition.of")
        key = _unsaid(narrative, f"{prefix}.condition")[0]
        known = declaration(key)
        assert known is not None
        when = f"When the {_name(known)}{f' of {watched}' if watched else ''} is {side} {narrative.text(key)}"
    else:
        when = f"After {narrative.text(f'{prefix}.at')}" if narrative.value(f"{prefix}.at") else "At the start"
    action, group = narrative.take(f"{prefix}.action"), narrative.take(f"{prefix}.group")
    narrative.take(f"{prefix}.control")  # The new target says it.
    wells = listed(narrative.take(f"{prefix}.wells") or [])
    target = wells or (f"the group {group}" if group else "the run")
    values = listed([_clause(narrative, key) for key in _unsaid(narrative, prefix)])
    return f"{when}, {action} {target}{f', with {values}' if values else ''}."
