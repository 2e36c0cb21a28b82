"""Edits to the arrays over cells. They go at the end of their section, after all that the deck does to the array."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from jutulgpt.engines.decks.cells import CellArrays, Cells, boxed_keywords, targets
from jutulgpt.engines.decks.deck import Deck
from jutulgpt.engines.decks.edits.change import Change, Edits
from jutulgpt.errors import UnclearError
from jutulgpt.formats.keywords import Item, Keyword, format_array

_PERMEABILITIES = ("PERMX", "PERMY", "PERMZ")
_TRANSMISSIBILITIES = ("TRANX", "TRANY", "TRANZ", "NNC", "EDITNNCR")


def array_edits(deck: Deck) -> Edits:
    cells = CellArrays(deck)
    edits: Edits = {}
    if "PORO" in cells.origins:
        edits["rock.porosity"] = _overridden(deck, ("PORO",), ("PORV",)) or partial(_change_porosity, cells)
    if set(_PERMEABILITIES) <= cells.origins.keys():
        reason = _overridden(deck, _PERMEABILITIES, _TRANSMISSIBILITIES)
        edits["rock.permeability"] = reason or partial(_change_permeability, cells)
        edits["rock.kv_kh"] = reason or partial(_change_anisotropy, cells)
    if cells.get("PRESSURE") is not None:
        edits["initial.pressure"] = partial(_change_pressure, cells)
    return edits


def _overridden(deck: Deck, arrays: tuple[str, ...], derived: tuple[str, ...]) -> str | None:
    """Say where the deck sets, and does not only scale, what the simulator would work out from the arrays."""
    for keyword, _ in boxed_keywords(deck):
        watched = {*derived, *arrays} if keyword.section != "GRID" else {*derived}
        if keyword.name == "IMPORT" and keyword.section == "EDIT":
            return f"IMPORT ({keyword.place}) may state {derived[0]}, which would override the change"
        if (found := targets(keyword) & watched) and not _only_scales(keyword, found):
            return f"{keyword.name} ({keyword.place}) sets {min(found)} outright, which would override the change"
    return None


def _only_scales(keyword: Keyword, names: set[str]) -> bool:
    if keyword.name == "EQUALS":
        records = (record for record in range(len(keyword.records)) if keyword.word(0, record) in names)
        return all(keyword.number(1, record) == 0 for record in records)
    return keyword.name in ("MULTIPLY", "MULTIREG") or (keyword.name == "NNC" and not any(keyword.records))


def _change_porosity(cells: CellArrays, deck: Deck, change: Change) -> Deck:
    """A cell without pores is inactive, and stays so."""
    if change.is_factor:
        return _multiplied(deck, cells, ("PORO",), change)
    has_pores = _known(cells, "PORO", change) != 0
    return _restated(deck, cells, {"PORO": has_pores * _per_layer(deck, change)}, change)


def _change_permeability(cells: CellArrays, deck: Deck, change: Change) -> Deck:
    """PERMX takes the change, and the others keep their ratio to it."""
    if change.is_factor:
        return _multiplied(deck, cells, _PERMEABILITIES, change)
    along_x = _known(cells, "PERMX", change)
    amount = _per_layer(deck, change) / deck.units["permeability"].factor
    ratios = {
        name: np.divide(_known(cells, name, change), along_x, out=np.ones_like(along_x), where=along_x != 0)
        for name in _PERMEABILITIES
    }
    return _restated(deck, cells, {name: amount * ratio for name, ratio in ratios.items()}, change)


def _change_anisotropy(cells: CellArrays, deck: Deck, change: Change) -> Deck:
    if change.is_factor:
        return _multiplied(deck, cells, ("PERMZ",), change)
    return _restated(deck, cells, {"PERMZ": _known(cells, "PERMX", change) * _per_layer(deck, change)}, change)


def _change_pressure(cells: CellArrays, deck: Deck, change: Change) -> Deck:
    before = _known(cells, "PRESSURE", change)
    scale = before if change.is_factor else np.ones_like(before) / deck.units["pressure"].factor
    return _restated(deck, cells, {"PRESSURE": scale * _per_layer(deck, change)}, change)


def _known(cells: CellArrays, name: str, change: Change) -> Cells:
    if (values := cells.get(name)) is None:
        origin = cells.origins[name]
        raise UnclearError(
            f"{change.key} cannot take a value, because only the simulator works out {name} "
            f"({origin.name}, {origin.place}). Give a factor, or edit the deck."
        )
    return np.nan_to_num(values)


def _per_layer(deck: Deck, change: Change) -> Cells:
    if isinstance(change.amount, list) and len(change.amount) not in (1, deck.dims[2]):
        raise UnclearError(f"{change.key} has {len(change.amount)} values, but {deck.name} has {deck.dims[2]} layers.")
    return np.array(change.amount, dtype=float).reshape(-1, 1, 1)


def _multiplied(deck: Deck, cells: CellArrays, names: tuple[str, ...], change: Change) -> Deck:
    """Leave the arithmetic to the simulator, so that it does not matter how the deck came by its values."""
    nx, ny, nz = deck.dims
    factors = _per_layer(deck, change).ravel().tolist()
    layers = [(1, nz)] if len(factors) == 1 else [(layer, layer) for layer in range(1, nz + 1)]
    records: list[list[Item | float]] = [
        [name, factor, 1, nx, 1, ny, *span] for name in names for factor, span in zip(factors, layers, strict=True)
    ]
    multiply = replace(cells.origins[names[0]], name="MULTIPLY")
    return deck.extended("GRID", [multiply.with_records([*records, []], change.note)])


def _restated(deck: Deck, cells: CellArrays, arrays: Mapping[str, Cells], change: Change) -> Deck:
    origin = cells.origins[next(iter(arrays))]
    new = [
        replace(origin, name=name, text=f"{name}\n-- {change.note}\n{format_array(values.ravel())}\n")
        for name, values in arrays.items()
    ]
    whole_grid = [Keyword("ENDBOX", "ENDBOX\n\n")] if deck.last("BOX") else []
    return deck.extended("SOLUTION" if "PRESSURE" in arrays else "GRID", [*whole_grid, *new])
