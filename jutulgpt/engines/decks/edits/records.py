"""Edits to the records that describe the fluids, the rock's compressibility and the initial equilibrium."""

import math
from dataclasses import replace
from functools import partial

from jutulgpt.engines.case import PhaseName
from jutulgpt.engines.decks import fluids
from jutulgpt.engines.decks.curves import table_count
from jutulgpt.engines.decks.deck import Deck
from jutulgpt.engines.decks.edits.editors import Editors, comment, editable, new_number
from jutulgpt.errors import UnclearError
from jutulgpt.formats.keywords import Keyword
from jutulgpt.ledger.edits import Edit
from jutulgpt.units.systems import Quantity

_ITEMS: dict[str, tuple[str, int, Quantity]] = {
    "rock.compressibility": ("ROCK", 1, "compressibility"),
    "fluid.water.compressibility": ("PVTW", 2, "compressibility"),
    "fluid.oil.compressibility": ("PVCDO", 2, "compressibility"),
    **{f"fluid.{phase}.surface_density": ("DENSITY", item, "density") for phase, item in fluids.DENSITY_ITEM.items()},
    "initial.pressure": ("EQUIL", 1, "pressure"),
    "initial.contact_depth": ("EQUIL", 2, "length"),
    "initial.gas_oil_contact_depth": ("EQUIL", 4, "length"),
}


def record_editors(deck: Deck) -> Editors:
    editors: Editors = {}
    for key, (name, item, quantity) in _ITEMS.items():
        if (keyword := deck.last(name)) and keyword.item(item) is not None and _has_phases_for(deck, key):
            editors[key] = partial(_edit_item, keyword, item, quantity)
    if table := deck.last("ROCKTAB", "ROCK2D"):
        editors["rock.compressibility"] = f"{table.name} ({table.place}) gives the rock's compaction as a table"
    elif not deck.last("ROCK") and fluids.reference_pressure(deck):
        editors["rock.compressibility"] = _add_rock_compressibility
    for phase in deck.phases:
        if (found := fluids.properties(deck, phase)) and found.viscosity:
            editors[f"fluid.{phase}.viscosity"] = partial(_edit_viscosity, phase, found.viscosity)
    if storage := deck.last("CO2STORE", "H2STORE"):
        reason = f"with {storage.name} ({storage.place}) the simulator works out the fluids' properties itself"
        editors |= {key: reason for key in editors if key.startswith("fluid.")}
    return editors


def _has_phases_for(deck: Deck, key: str) -> bool:
    if key == "initial.contact_depth":
        return "water" in deck.phases and len(deck.phases) > 1
    if key == "initial.gas_oil_contact_depth":
        return {"oil", "gas"} <= {*deck.phases}
    return not key.startswith("fluid.") or key.split(".")[1] in deck.phases


def _edit_item(keyword: Keyword, item: int, quantity: Quantity, deck: Deck, edit: Edit) -> Deck:
    """Change an item in every region. A record that is left empty repeats the one before it."""
    records, factor = editable(keyword), deck.units[quantity].factor
    stated = {index: keyword.number(item, index) for index, record in enumerate(keyword.records) if any(record)}
    if not edit.is_scale and len(set(stated.values())) > 1:
        raise UnclearError(
            f"{edit.key} differs between the regions of {keyword.name} ({keyword.place}), so one value would "
            "change more than the ledger shows. Give a factor, or edit the deck."
        )
    for index, before in stated.items():
        if before is not None:
            records[index][item] = new_number(edit, before * factor) / factor
    return deck.replaced({keyword: [keyword.with_records(records, comment(edit))]})


def _add_rock_compressibility(deck: Deck, edit: Edit) -> Deck:
    reference = fluids.reference_pressure(deck)
    assert reference is not None
    unit = deck.units["pressure"].factor
    rock = replace(reference[1], name="ROCK")
    records = [[reference[0] / unit, new_number(edit, math.nan) * unit]] * table_count(deck, 1)
    return deck.extended("PROPS", [rock.with_records(records, comment(edit))])


def _edit_viscosity(phase: PhaseName, before: float, deck: Deck, edit: Edit) -> Deck:
    """Return the deck with another viscosity for a phase. A table is scaled, and so keeps its shape."""
    keyword = deck.all(*fluids.PVT_KEYWORDS[phase])[-1]
    records, factor = editable(keyword), new_number(edit, before) / before
    for index, record in enumerate(records):
        for item in fluids.viscosity_items(keyword, len(record)):
            if (viscosity := keyword.number(item, index)) is not None:
                record[item] = viscosity * factor
    return deck.replaced({keyword: [keyword.with_records(records, comment(edit))]})
