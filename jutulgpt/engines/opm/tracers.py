"""The tracers of a deck that was written from a spec, and what Flow found of them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from jutulgpt.engines.case import PhaseName
from jutulgpt.engines.decks.deck import Deck
from jutulgpt.formats.keywords import Keyword, added

_NAME = re.compile(r"^-- (T\d+) is (\S+)$", re.M)
_CARRIERS: dict[str, PhaseName] = {"WAT": "water", "GAS": "gas"}


class DeckTracer(NamedTuple):
    code: str
    name: str
    phase: PhaseName


def deck_tracers(deck: Deck) -> list[DeckTracer]:
    """Return the tracers to which a comment in TRACER gives a name."""
    if (keyword := deck.last("TRACER")) is None:
        return []
    names = dict(_NAME.findall(keyword.text))
    records = [(str(record[0]), str(record[1])) for record in keyword.records if len(record) > 1]
    return [DeckTracer(code, names[code], _CARRIERS[of]) for code, of in records if code in names and of in _CARRIERS]


def tracer_vectors(deck: Deck) -> Iterator[Keyword]:
    """Ask for the free part of each tracer's rates, since without oil Flow gives zero for the whole of a gas's."""
    yield from (added(f"WT{way}RF{tracer.code}", []) for tracer in deck_tracers(deck) for way in "IP")
