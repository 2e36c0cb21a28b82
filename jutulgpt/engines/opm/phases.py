"""Decks that the wheel can only run with three phases get the missing ones, at a saturation that stays zero."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from jutulgpt.engines.case import PhaseName
from jutulgpt.engines.decks.cells import CellArrays
from jutulgpt.engines.decks.curves import Table, saturation_tables, table_count
from jutulgpt.engines.decks.deck import PHASES, Deck
from jutulgpt.engines.decks.ledger import AQUIFERS
from jutulgpt.formats.keywords import Item, Keyword, added, format_records
from jutulgpt.units.constants import BAR

_STRAIGHT_LINES = np.array([[0.0, 0.0, 1.0, 0.0], [1.0, 1.0, 0.0, 0.0]])
_ALMOST = 1 - 1e-6
"""Flow refuses end points whose sum is a rounding error above one."""
_BELOW_ANY_RESERVOIR = 5000.0
"""A contact this many metres under the top lies below any reservoir."""


def simulator_for(deck: Deck) -> str:
    """Return the name of the one of the wheel's three simulators that can run the deck."""
    native = {("water",): "OnePhaseSimulator", ("water", "gas"): "GasWaterSimulator"}
    if deck.last(*AQUIFERS) and not deck.last("CO2STORE", "H2STORE"):
        # With one phase an aquifer crashes Flow, and with gas and water it feeds the equation of the gas.
        return "BlackOilSimulator"
    return native.get(tuple(deck.phases), "BlackOilSimulator")


def absent_phases(deck: Deck) -> list[PhaseName]:
    three = simulator_for(deck) == "BlackOilSimulator"
    return [phase for phase in PHASES if three and phase not in deck.phases]


def with_absent_phases(deck: Deck) -> Deck:
    if not (absent := absent_phases(deck)):
        return deck
    edits: dict[Keyword, list[Keyword]] = {keyword: [] for keyword in deck.all("SOF2", "SGWFN")}
    edits |= {keyword: [_with_contacts(deck, keyword)] for keyword in deck.all("EQUIL")}
    return (
        deck.replaced(edits)
        .extended("RUNSPEC", [added(phase.upper()) for phase in absent])
        .extended("PROPS", [*(_pvt(deck, phase) for phase in absent), *_curves(deck)])
        .extended("SOLUTION", [] if deck.last("EQUIL") else _saturations(deck))
    )


def _pvt(deck: Deck, phase: PhaseName) -> Keyword:
    bar = BAR / deck.units["pressure"].factor
    if phase == "gas":
        factor = deck.units["gas_volume"].factor / deck.units["reservoir_volume"].factor
        return added("PVDG", *[[bar, 0.01 * factor, 1.0, 1000 * bar, 0.005 * factor, 1.0]] * table_count(deck, 1))
    return added("PVTW" if phase == "water" else "PVCDO", *[[bar, 1.0, 1e-5 / bar, 1.0, 0.0]] * table_count(deck, 1))


def _keyword(name: str, tables: list[Table]) -> Keyword:
    records = [[None if np.isnan(value) else value for value in table.ravel().tolist()] for table in tables]
    return Keyword(name, f"{name}\n{format_records(records)}\n")


def _curves(deck: Deck) -> Iterator[Keyword]:
    """Yield curves for the absent phases that meet the deck's own at their end points, and leave those as they are."""
    if len(deck.phases) == 1:
        yield from (_keyword(name, [_STRAIGHT_LINES] * table_count(deck)) for name in ("SWOF", "SGOF"))
    elif "oil" not in deck.phases:
        yield from _gas_water_curves(deck)
    elif water_oil := saturation_tables(deck, "SWOF"):
        yield _keyword(
            "SGOF", [_STRAIGHT_LINES * [_ALMOST * (1 - table[0, 0]), 1, table[0, 2], 0] for table in water_oil]
        )
    elif gas_oil := saturation_tables(deck, "SGOF"):
        yield _keyword("SWOF", [_STRAIGHT_LINES * [1, 1, table[0, 2], 0] for table in gas_oil])
    else:
        oil = saturation_tables(deck, "SOF2")
        yield _keyword("SOF3", [table[:, [0, 1, 1]] for table in oil])
        lines = [_STRAIGHT_LINES[:, [0, 1, 3]] * [_ALMOST * table[-1, 0], 1, 0] for table in oil]
        yield _keyword("SGFN" if "water" in deck.phases else "SWFN", lines)


def _gas_water_curves(deck: Deck) -> Iterator[Keyword]:
    """Yield curves for an oil that has the pressure of the gas, and that cannot flow until there is much of it."""
    water = saturation_tables(deck, "SWFN")
    if by_gas := saturation_tables(deck, "SGWFN"):
        water = [np.column_stack([1 - table[::-1, 0], table[::-1, 2:]]) for table in by_gas]
        yield _keyword("SWFN", water)
        yield _keyword("SGFN", [table[:, [0, 1, 3]] * [_ALMOST, 1, 0] for table in by_gas])
    oil = np.array([[0.0, 0.0, 0.0], [0.5, 0.0, 0.0], [1.0, 1.0, 1.0]])
    yield _keyword("SOF3", [oil * [1 - table[0, 0], 1, 1] for table in water])


def _with_contacts(deck: Deck, equil: Keyword) -> Keyword:
    """Return EQUIL with contacts that leave no room for an absent phase: outside the reservoir, or on each other."""
    top = extent[1] if (extent := CellArrays(deck).extent()) else 0.0
    records = []
    for index, stated in enumerate(equil.records):
        record: list[Item | float] = [*stated, *[None] * (6 - len(stated))]
        datum, water_contact = equil.number(0, index) or 0.0, equil.number(2, index) or 0.0
        above = min(top, datum) - 1
        below = max(top, datum) + _BELOW_ANY_RESERVOIR / deck.units["length"].factor
        if "water" not in deck.phases:
            water_contact = below
            record[2:4] = [water_contact, 0]
        if "oil" not in deck.phases or "gas" not in deck.phases:
            record[4:6] = [min(above, water_contact) if "oil" in deck.phases else water_contact, 0]
        records.append(record)
    return replace(equil, text=f"EQUIL\n{format_records(records)}\n")


def _saturations(deck: Deck) -> Iterator[Keyword]:
    whole_grid = [index for count in deck.dims for index in (1, count)]
    names: dict[PhaseName, str] = {"water": "SWAT", "gas": "SGAS"}
    for phase, name in names.items():
        if phase not in deck.phases or len(deck.phases) == 1:
            yield added("EQUALS", [name, float(phase in deck.phases), *whole_grid], [])
