"""Assumed cells along z that end at the fluid contacts, and centre one on each horizontal well."""

import itertools

import numpy as np

from jutulgpt.ledger.keys import Key
from jutulgpt.planning.worksheet import Values
from jutulgpt.spec.inputs.wells import DEPTHS

WATER_CONTACT, GAS_CONTACT = "initial.contact_depth", "initial.gas_oil_contact_depth"
_OIL_SHARE = 0.55
"""An oil rim gets at least about this share of the cells."""


def well_depth_keys(sheet: Values) -> list[str]:
    """Return the stated keys that say how deep a horizontal well is."""
    return [key for key in sheet.ending_in(*DEPTHS) if Key(key).section in ("wells", "injector", "producer")]


def cells_at_levels(sheet: Values, thickness: float, count: int) -> tuple[list[float], list[str]] | None:
    """Return the cells' thicknesses in a flat box with the keys that they fit, or None if there are too few cells."""
    top = sheet.value("grid.top_depth")
    contacts = {key: sheet.get(key) - top for key in (GAS_CONTACT, WATER_CONTACT) if sheet.stated(key)}
    edges = [0.0, thickness, *(level for level in contacts.values() if 0.02 < level / thickness < 0.98)]
    oil = max(contacts.get(GAS_CONTACT, 0.0), 0.0), min(contacts.get(WATER_CONTACT, thickness), thickness)
    rim = oil[1] - oil[0] if GAS_CONTACT in contacts and oil[1] > oil[0] else thickness
    weight = max(1.0, _OIL_SHARE / (1 - _OIL_SHARE) * (thickness - rim) / rim)
    usual = (thickness + (weight - 1) * rim) / count / weight
    wells: list[float] = []
    for key in well_depth_keys(sheet):
        level = _level(key, sheet.get(key), top, thickness, contacts)
        room = min(abs(level - edge) for edge in edges)
        if 0 < level < thickness and room > 0.05 * usual and all(abs(level - other) > usual for other in wells):
            half = room if room < 0.8 * usual else usual / 2
            edges += [level - half, level + half]
            wells.append(level)
    spans = list(itertools.pairwise(sorted({round(edge, 9) for edge in edges})))
    if not 1 < len(spans) <= count:
        return None
    shares = np.array([(b - a) * (weight if oil[0] < (a + b) / 2 < oil[1] else 1.0) for a, b in spans])
    shares[[any(a < level < b for level in wells) for a, b in spans]] = 0.0
    counts = np.ones(len(spans), dtype=int)
    for _ in range(count - len(spans)):
        counts[(shares / counts).argmax()] += 1
    widths = [(b - a) / n for (a, b), n in zip(spans, counts.tolist(), strict=True) for _ in range(n)]
    return widths, [*contacts, *well_depth_keys(sheet)]


def _level(key: str, value: float, top: float, thickness: float, contacts: dict[str, float]) -> float:
    """Return how far below the top a key puts a well, or NaN where its contact is not stated."""
    return {
        "depth": value - top,
        "below_top": value,
        "above_bottom": thickness - value,
        "above_contact": contacts.get(WATER_CONTACT, np.nan) - value,
        "below_gas_contact": contacts.get(GAS_CONTACT, np.nan) + value,
    }[Key(key).name]
