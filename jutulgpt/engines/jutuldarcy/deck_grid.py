"""The ways in which JutulDarcy misreads the cells of a deck whose keywords it knows."""

from collections.abc import Iterator

import numpy as np

from jutulgpt.engines.decks.cells import CellArrays, boxed_keywords, targets
from jutulgpt.engines.decks.deck import Deck
from jutulgpt.engines.jutuldarcy.deck_wells import Fault
from jutulgpt.formats.boxes import OPERATIONS, box_items, box_of

_WITH_DEFAULTS = {"ACTNUM", "NTG", "SATNUM", "PVTNUM", "EQLNUM"}
_NEGLIGIBLE_PORE_VOLUME = 1e-5
_READ_IN_EDIT = ("EDIT", "BOX", "ENDBOX", "MULTX", "MULTY", "MULTZ", "MULTFLT")
_CELL_ARRAYS = ("PORO", "NTG", "PERMX", "PERMY", "PERMZ", "MULTX", "MULTY", "MULTZ", "MULTPV", "ACTNUM")


def other_boxes(deck: Deck) -> Iterator[Fault]:
    """Find partly defaulted boxes that JutulDarcy fills otherwise, and arrays from another section."""
    nx, ny, nz = deck.dims
    whole = slice(0, nz), slice(0, ny), slice(0, nx)
    in_force = whole
    sections: dict[str, str] = {}
    for keyword, box in boxed_keywords(deck):
        records = len(keyword.records) if keyword.name in ("BOX", *OPERATIONS) else 0
        before = in_force if keyword.name == "BOX" else box
        for record in range(records):
            now, items = box_of(keyword, record, before, deck.dims), box_items(keyword, record)
            edges = [[edge for span in each[::-1] for edge in (span.start, span.stop)] for each in (before, now)]
            if any(item is None and old != new for item, old, new in zip(items, *edges, strict=True)):
                yield keyword, "fills a partly defaulted box from the box before it, where OPM takes the grid's edges"
            before = now
        if keyword.name in ("ADD", "COPY"):
            named = {keyword.word(0, record) for record in range(records)} | targets(keyword)
            if any(sections.get(name, keyword.section) != keyword.section for name in named):
                yield keyword, "does not find an array of another section"
        sections |= dict.fromkeys(targets(keyword) - {""}, keyword.section)
        in_force = box


def other_arrays(deck: Deck) -> Iterator[Fault]:
    nx, ny, nz = deck.dims
    whole = slice(0, nz), slice(0, ny), slice(0, nx)
    stated: set[str] = set()
    for keyword, box in boxed_keywords(deck):
        if keyword.section == "EDIT" and keyword.affects_physics and keyword.name not in _READ_IN_EDIT:
            yield keyword, "does not apply this keyword in the EDIT section as Eclipse does"
        if keyword.name in _CELL_ARRAYS and np.isnan(keyword.numbers()).any():
            yield keyword, "does not keep a cell's earlier value where the array has a default"
        if keyword.name in ("DX", "DY", "DZ", "TOPS") and box[1:] != whole[1:]:
            yield keyword, "reads this array for the whole grid, whatever the BOX"
        for record in range(len(keyword.records)) if keyword.name == "EQUALS" else []:
            box, name = box_of(keyword, record, box, deck.dims), keyword.word(0, record)
            if name in _WITH_DEFAULTS - stated and (box != whole or name == "ACTNUM"):
                yield keyword, f"cannot set {name} here unless the deck has given that array for every cell"
            stated.add(name)
        stated.add(keyword.name)


def other_geometry(deck: Deck) -> Iterator[Fault]:
    if (nonnc := deck.last("NONNC")) and deck.last("ZCORN"):
        yield nonnc, "connects cells across faults all the same"
    if (corners := deck.last("ZCORN")) and deck.dims[2] == 1:
        yield corners, "mismeasures the cells and the well indices of a corner-point grid of one layer"
    if (unit := deck.last("GRIDUNIT")) and unit.word(0, default="M")[:1] != ("F" if deck.last("FIELD") else "M"):
        yield unit, "reads the grid in the deck's own units all the same"
    for least in deck.all("MINPV", "MINPORV") if not deck.last("ZCORN") or deck.last("MULTPV") else []:
        if (least.number(0) or 0.0) > _NEGLIGIBLE_PORE_VOLUME:
            yield least, "leaves MULTPV, and the volume of a block-centred cell, out of the pore volume that it tests"
    cells = CellArrays(deck)
    for axis, name in enumerate(("DZ", "DY", "DX")):
        along = np.moveaxis(cells.partly(name), axis, 0)
        if not np.allclose(along, along[:, :1, :1], equal_nan=True):
            yield cells.origins[name], "needs sizes that change only along their own axis"


def other_depths(deck: Deck) -> Iterator[Fault]:
    cells = CellArrays(deck)
    tops, thickness = cells.partly("TOPS"), cells.partly("DZ")
    if not np.allclose(tops[0], tops[0, 0, 0], rtol=0, atol=1e-6, equal_nan=True):
        yield cells.origins["TOPS"], "bends the cells to fit uneven tops, where the deck means level cells in steps"
    elif (np.abs((tops + thickness)[:-1] - tops[1:]) > 1e-5 * np.abs(tops[1:])).any():
        yield cells.origins["TOPS"], "reads only the first layer's tops, and closes the gaps between layers"


def contacts_within_cells(deck: Deck) -> Iterator[Fault]:
    """Find contacts that cut a cell, which JutulDarcy fills with the fluid at its centre whatever EQUIL asks."""
    cells = CellArrays(deck)
    if not (equil := deck.last("EQUIL")) or len(deck.phases) < 2 or not (depths := cells.depth_range()):
        return
    top, bottom = depths
    layer_edges = top + np.cumsum(cells.partly("DZ")[:, 0, 0])
    items = [item for item, phases in ((2, {"water"}), (4, {"oil", "gas"})) if phases <= {*deck.phases}]
    for record in range(len(equil.records)):
        contacts = [depth for item in items if (depth := equil.number(item, record)) is not None]
        cuts = any(top < depth < bottom and not np.isclose(layer_edges, depth, rtol=1e-9).any() for depth in contacts)
        if cuts and equil.number(8, record) != 0:
            yield equil, "fills a cell that a contact cuts with one fluid, as a 0 in item 9 would ask, and not in part"
