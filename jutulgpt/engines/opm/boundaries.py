"""What enters and leaves a deck's reservoir other than through wells."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from jutulgpt.engines.decks.deck import Deck
from jutulgpt.engines.decks.schedule import Schedule, unconditional
from jutulgpt.formats.keywords import Keyword


class Faces(NamedTuple):
    """The outer faces that one BCCON record names."""

    number: int
    direction: str
    """It is I, I-, J, J-, K or K-."""
    ijk: NDArray[np.intp]


def block_vectors(deck: Deck) -> Iterator[str]:
    """Yield the summary vectors that `boundary_flow` reads for each cell on an open boundary."""
    for phase in deck.phases:
        letter = phase[0].upper()
        yield from ("BPR" if phase == "oil" else f"B{letter}PR", f"B{letter}DEN", f"B{letter}VIS", f"B{letter}KR")
    yield from (vector for switch, vector in (("DISGAS", "BRS"), ("VAPOIL", "BRV")) if deck.last(switch))


def outer_faces(deck: Deck, active: NDArray[np.bool_]) -> Iterator[Faces]:
    """Yield the faces of each BCCON record, given the active cells by (k, j, i). Inner faces take no condition."""
    padded = np.pad(active.T, 1)
    for keyword in deck.all("BCCON"):
        for record in (index for index, items in enumerate(keyword.records) if items):
            spans = [
                np.arange(max(keyword.integer(item, record, 1), 1), min(keyword.integer(item + 1, record, n), n) + 1)
                for item, n in zip((1, 3, 5), deck.dims, strict=True)
            ]
            cells = np.stack(np.meshgrid(*spans, indexing="ij"), axis=-1).reshape(-1, 3)
            side = keyword.word(7, record, "?")
            if side[0] not in "XYZIJK":
                raise keyword.fault(f"has the direction '{side}'. Use X, X-, Y, Y-, Z or Z-")
            axis, backward = "XYZIJK".index(side[0]) % 3, side.endswith("-")
            neighbours = cells + np.eye(3, dtype=int)[axis] * (-1 if backward else 1)
            outer = padded[tuple(cells.T)] & ~padded[tuple(neighbours.T)]
            yield Faces(keyword.integer(0, record), "IJK"[axis] + ("-" if backward else ""), cells[outer] - 1)


def statements(deck: Deck, schedule: Schedule, name: str) -> Iterator[tuple[float, Keyword, int]]:
    """Yield each record of a schedule keyword, with the time from which it holds."""
    now = 0.0
    for keyword in unconditional(deck):
        now = schedule.clocks.get(keyword, now)
        if keyword.name == name:
            yield from ((now, keyword, record) for record, items in enumerate(keyword.records) if items)


def conditions(deck: Deck, schedule: Schedule, time: float) -> dict[int, tuple[str, str, float, float]]:
    """Return, by number, the kind, component, mass flux and pressure (or NaN) that BCPROP holds at a time."""
    return {
        keyword.integer(0, record): (
            keyword.word(1, record),
            keyword.word(2, record),
            (keyword.number(3, record) or 0.0) * deck.units["mass_flux"].factor,
            (keyword.number(4, record) or np.nan) * deck.units["pressure"].factor,
        )
        for start, keyword, record in statements(deck, schedule, "BCPROP")
        if start <= time
    }


def source_masses(deck: Deck, schedule: Schedule, end: float) -> Iterator[tuple[str, float]]:
    """Yield the component and kilograms of each SOURCE record, which holds until the next for the same place."""
    until: dict[tuple[str, ...], float] = {}
    for start, keyword, record in reversed(list(statements(deck, schedule, "SOURCE"))):
        place = tuple(keyword.word(item, record) for item in range(4))
        rate = (keyword.number(4, record) or 0.0) * deck.units["mass_rate"].factor
        yield place[3].lower(), rate * max(until.get(place, end) - start, 0.0)
        until[place] = min(start, end)
