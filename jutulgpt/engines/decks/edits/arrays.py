"""Edits to the arrays over cells. They go at the end of their section, after all that the deck does to the array."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from jutulgpt.engines.decks.cells import CellArrays, Cells, Mask, boxed_keywords, boxes_of, targets
from jutulgpt.engines.decks.deck import Deck
from jutulgpt.engines.decks.edits.connections import connections_obstacle, with_scaled_connections
from jutulgpt.engines.decks.edits.editors import Editors, comment
from jutulgpt.engines.region_edits import RegionEdit
from jutulgpt.errors import UnclearError
from jutulgpt.formats.keywords import Item, Keyword, format_array
from jutulgpt.ledger.edits import Edit

_PERMEABILITIES = ("PERMX", "PERMY", "PERMZ")
_TRANSMISSIBILITIES = ("TRANX", "TRANY", "TRANZ", "NNC", "EDITNNCR")
_EVERYWHERE = np.ones((1, 1, 1), dtype=bool)


def array_editors(deck: Deck) -> Editors:
    cells = CellArrays(deck)
    editors: Editors = {}
    if "PORO" in cells.origins:
        editors["rock.porosity"] = _overridden(deck, ("PORO",), ("PORV",)) or partial(_edit_porosity, cells)
    if set(_PERMEABILITIES) <= cells.origins.keys():
        reason = _overridden(deck, _PERMEABILITIES, _TRANSMISSIBILITIES) or connections_obstacle(deck)
        editors["rock.permeability"] = reason or partial(_edit_permeability, cells)
        editors["rock.kv_kh"] = reason or partial(_edit_anisotropy, cells)
    if cells.get("PRESSURE") is not None:
        editors["initial.pressure"] = partial(_edit_pressure, cells)
    return editors


def with_region(deck: Deck, region: RegionEdit) -> Deck:
    """Return the deck with the rock of one region changed."""
    within = _cells_of(deck, region)
    for name, edit in region.edits:
        editor = array_editors(deck).get(f"rock.{name}", f"it states no {name} that can be followed")
        if isinstance(editor, str):
            raise UnclearError(f"{edit.key} cannot be changed in {deck.name}: {editor}. Edit the deck instead.")
        deck = _IN_REGIONS[name](CellArrays(deck), deck, edit, within)
    return deck


def _cells_of(deck: Deck, region: RegionEdit) -> Mask:
    cells = CellArrays(deck)
    within = region.in_box(np.indices(deck.dims).T)
    if region.fipnum is not None:
        if (numbers := cells.get("FIPNUM")) is None:
            raise UnclearError(
                f"{deck.name} does not state FIPNUM for every cell, so region {region.name} cannot be found. "
                "Give a region of your own, with .i, .j and .layers."
            )
        within &= numbers == region.fipnum
    if not (within & cells.active).any():
        raise UnclearError(f"Region {region.name} has no active cell in {deck.name}.")
    return within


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


def _edit_porosity(cells: CellArrays, deck: Deck, edit: Edit, within: Mask = _EVERYWHERE) -> Deck:
    """Return the deck with another porosity. A cell without pores is inactive, and stays so."""
    if edit.is_scale:
        return _multiplied(deck, cells, ("PORO",), edit, within)
    before = _known(cells, "PORO", edit)
    return _restated(deck, cells, {"PORO": np.where(within & (before != 0), _per_layer(deck, edit), before)}, edit)


def _edit_permeability(cells: CellArrays, deck: Deck, edit: Edit, within: Mask = _EVERYWHERE) -> Deck:
    """Return the deck with another PERMX, to which PERMY and PERMZ keep their ratio."""
    if edit.is_scale:
        edited = _multiplied(deck, cells, _PERMEABILITIES, edit, within)
        return with_scaled_connections(edited, dict.fromkeys("XYZ", np.where(within, _per_layer(deck, edit), 1)), edit)
    along_x = _known(cells, "PERMX", edit)
    amount = _per_layer(deck, edit) / deck.units["permeability"].factor
    arrays = {}
    for name in _PERMEABILITIES:
        before = _known(cells, name, edit)
        ratio = np.divide(before, along_x, out=np.ones_like(along_x), where=along_x != 0)
        arrays[name] = np.where(within, amount * ratio, before)
    edited = _restated(deck, cells, arrays, edit)
    return with_scaled_connections(edited, dict.fromkeys("XYZ", _ratio(arrays["PERMX"], along_x)), edit)


def _edit_anisotropy(cells: CellArrays, deck: Deck, edit: Edit, within: Mask = _EVERYWHERE) -> Deck:
    if edit.is_scale:
        edited, ratio = _multiplied(deck, cells, ("PERMZ",), edit, within), np.where(within, _per_layer(deck, edit), 1)
    else:
        along_z = _known(cells, "PERMX", edit) * _per_layer(deck, edit)
        if not within.all():
            along_z = np.where(within, along_z, _known(cells, "PERMZ", edit))
        edited, ratio = _restated(deck, cells, {"PERMZ": along_z}, edit), _ratio(along_z, cells.partly("PERMZ"))
    return with_scaled_connections(edited, {"X": np.ones(1), "Y": np.ones(1), "Z": np.nan_to_num(ratio)}, edit)


_IN_REGIONS = {"porosity": _edit_porosity, "permeability": _edit_permeability, "kv_kh": _edit_anisotropy}


def _ratio(new: Cells, old: Cells) -> Cells:
    return new / np.where(old == 0, np.nan, old)


def _edit_pressure(cells: CellArrays, deck: Deck, edit: Edit) -> Deck:
    before = _known(cells, "PRESSURE", edit)
    scale = before if edit.is_scale else np.ones_like(before) / deck.units["pressure"].factor
    return _restated(deck, cells, {"PRESSURE": scale * _per_layer(deck, edit)}, edit)


def _known(cells: CellArrays, name: str, edit: Edit) -> Cells:
    if (values := cells.get(name)) is None:
        origin = cells.origins[name]
        raise UnclearError(
            f"{edit.key} cannot take a value, because only the simulator works out {name} "
            f"({origin.name}, {origin.place}). Give a factor, or edit the deck."
        )
    return np.nan_to_num(values)


def _per_layer(deck: Deck, edit: Edit) -> Cells:
    if isinstance(edit.amount, list) and len(edit.amount) not in (1, deck.dims[2]):
        raise UnclearError(f"{edit.key} has {len(edit.amount)} values, but {deck.name} has {deck.dims[2]} layers.")
    return np.array(edit.amount, dtype=float).reshape(-1, 1, 1)


def _multiplied(deck: Deck, cells: CellArrays, names: tuple[str, ...], edit: Edit, within: Mask) -> Deck:
    """Leave the arithmetic to the simulator, so that it does not matter how the deck came by its values."""
    nx, ny, _ = deck.dims
    factors = _per_layer(deck, edit).ravel().tolist()
    if len(factors) == 1:
        boxes = [[factors[0], *box] for box in boxes_of(np.broadcast_to(within, deck.dims[::-1]))]
    else:
        boxes = [[factor, 1, nx, 1, ny, layer, layer] for layer, factor in enumerate(factors, start=1)]
    records: list[list[Item | float]] = [[name, *box] for name in names for box in boxes]
    multiply = replace(cells.origins[names[0]], name="MULTIPLY")
    return deck.extended("GRID", [multiply.with_records([*records, []], comment(edit))])


def _restated(deck: Deck, cells: CellArrays, arrays: Mapping[str, Cells], edit: Edit) -> Deck:
    origin = cells.origins[next(iter(arrays))]
    new = [
        replace(origin, name=name, text=f"{name}\n-- {comment(edit)}\n{format_array(values.ravel())}\n")
        for name, values in arrays.items()
    ]
    whole_grid = [Keyword("ENDBOX", "ENDBOX\n\n")] if deck.last("BOX") else []
    return deck.extended("SOLUTION" if "PRESSURE" in arrays else "GRID", [*whole_grid, *new])
