"""Single items of a deck that the simulators accept although they cannot be right: percentages, inches and datums."""

from collections.abc import Iterator

import numpy as np

from jutulgpt.engines.case import DEEP
from jutulgpt.engines.decks.cells import CellArrays
from jutulgpt.engines.decks.deck import Deck
from jutulgpt.formats.keywords import Keyword
from jutulgpt.ledger.findings import Finding

CHECK = "deck_item"
_FRACTIONS = {
    "WEFAC": (1, "an efficiency factor"),
    "GEFAC": (1, "an efficiency factor"),
    "WECON": (3, "a water-cut limit"),
    "GECON": (3, "a water-cut limit"),
    "CECON": (5, "a water-cut limit"),
}
"""The item of each keyword that is a fraction, counted from zero, and its meaning."""
_NO_LIMIT = 1000.0
"""A limit from here up is no percentage, but the usual way to switch it off."""
_ROUNDING = 1e-3
_GREATEST_NET_TO_GROSS = 2.0
"""Up to here, a net-to-gross above 1 may be a deliberate way to add volume."""
_WIDEST_WELL = 1.2
"""The greatest plausible diameter of a well, in metres."""
_DATUM_REACH = 500.0
"""The farthest that a datum plausibly lies above or below the grid, in metres."""
_OVERBURDEN = 2.3e4
"""The gradient of the overburden's pressure, in Pa/m."""


def item_findings(deck: Deck, cells: CellArrays) -> Iterator[Finding]:
    yield from _percentages(deck)
    yield from _diameters(deck)
    yield from _net_to_gross(cells)
    if depths := cells.depth_range():
        yield from _datums(deck, *depths)
        yield from _overpressure(deck, depths[0])


def _stated(deck: Deck, name: str, item: int) -> Iterator[tuple[Keyword, int, float]]:
    """Yield each record that gives this item as a number, and not as a default or a user-defined quantity."""
    for keyword in deck.all(name):
        for record in range(len(keyword.records)):
            if (text := keyword.item(item, record)) and not text[0].isalpha():
                yield keyword, record, keyword.to_number(text)


def _percentages(deck: Deck) -> Iterator[Finding]:
    for name, (item, meaning) in _FRACTIONS.items():
        for keyword, record, value in _stated(deck, name, item):
            if value > 1 and (value < _NO_LIMIT or name.endswith("EFAC")):
                problem = f"gives {keyword.word(0, record)} {meaning} of {value:g}, but that is a fraction of 1"
                yield keyword.finding(CHECK, "error", problem, f"For {value:g} %, write {value / 100:g}.")


def _net_to_gross(cells: CellArrays) -> Iterator[Finding]:
    highest = np.nan_to_num(cells.partly("NTG")[cells.active]).max(initial=0.0)
    if highest > 1 + _ROUNDING:
        yield cells.origins["NTG"].finding(
            CHECK,
            "error" if highest > _GREATEST_NET_TO_GROSS else "warning",
            f"gives a net-to-gross of up to {highest:g}, but that is a fraction of 1",
            "Write a percentage as a fraction, and divide a net thickness by the cell's own.",
        )


def _diameters(deck: Deck) -> Iterator[Finding]:
    length = deck.units["length"]
    for keyword, record, value in _stated(deck, "COMPDAT", 8):
        if value * length.factor > _WIDEST_WELL and keyword.item(7, record) is None:
            problem = f"gives {keyword.word(0, record)} a wellbore {value:g} {length.shown} across"
            yield keyword.finding(CHECK, "warning", problem, f"Item 9 is in {length.shown}, not in inches.")


def _datums(deck: Deck, top: float, bottom: float) -> Iterator[Finding]:
    """Yield a finding for a datum far from the grid. A simulator carries its pressure through any height of fluid."""
    length = deck.units["length"]
    reach = _DATUM_REACH / length.factor
    for name, item in (("EQUIL", 0), ("WELSPECS", 4)):
        for keyword, record, depth in _stated(deck, name, item):
            if depth > 0 and not top - reach <= depth <= bottom + reach:
                owner = f" for {keyword.word(0, record)}" if name == "WELSPECS" else ""
                yield keyword.finding(
                    CHECK,
                    "warning",
                    f"has a datum{owner} at {depth:g} {length.shown}, far from the grid, which lies from {top:g} to "
                    f"{bottom:g} {length.shown}. Its pressure is that at the datum",
                    f"Check item {item + 1}, which is a depth in {length.shown}.",
                )


def _overpressure(deck: Deck, top: float) -> Iterator[Finding]:
    length, pressure = deck.units["length"], deck.units["pressure"]
    if top * length.factor < DEEP:
        return
    for keyword, record, value in _stated(deck, "EQUIL", 1):
        depth = keyword.number(0, record) or 0.0
        if depth > 0 and value * pressure.factor > _OVERBURDEN * depth * length.factor:
            yield keyword.finding(
                CHECK,
                "warning",
                f"has {value:g} {pressure.shown} at {depth:g} {length.shown}, which is more than the rock above weighs",
                "Item 1 is the datum's depth, and item 2 the pressure there.",
            )
