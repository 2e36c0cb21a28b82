"""The key that a value belongs to, where it was written under another name or its form says more than its key."""

import re
from contextlib import suppress

from jutulgpt.formats.cells import Cell, is_date, is_number
from jutulgpt.ledger.keys import Key
from jutulgpt.spec.events import FIELD
from jutulgpt.spec.keys import CATALOGUE, generic
from jutulgpt.units.registry import UnitError, parse_quantity

_RENAMED = [
    (r"^(?i:groups\.field|field)(?=\.|$)", f"groups.{FIELD}"),
    (r"^(events\.[^.]+)\.when\.", r"\1.condition."),
    (r"^(events\.[^.]+\.condition)\.(?:well|group)$", r"\1.of"),
    (r"^(events\.[^.]+)\.well$", r"\1.wells"),
    (r"^(events\.[^.]+)\.time$", r"\1.at"),
    (r"^(events\.[^.]+)\.to$", r"\1.kind"),
    (r"\.max_gor$", ".max_gas_oil_ratio"),
    (r"\.vrr$", ".voidage_replacement"),
    (r"\.efficiency(?:_factor)?$", ".uptime"),
]
_DATED = {"at": "date", "start": "start_date", "stop": "stop_date"}
_BY_MASS = {"rate": "mass_rate", "total_rate": "total_mass_rate"}
_IN_RESERVOIR = re.compile(r"(?:M*RB|Rm3)/")


def meant_key(key: str, text: str | None) -> str:
    """Return the key that takes the text: a date, a mass rate and a reservoir-volume rate have their own."""
    for pattern, replacement in _RENAMED:
        if generic(key) not in CATALOGUE and generic(renamed := re.sub(pattern, replacement, key)) != generic(key):
            key = renamed
    key = re.sub(r"^groups\.(?i:field)(?=\.|$)", f"groups.{FIELD}", key)
    sibling = f"{Key(key).owner}.{_sibling(Key(key).name, (text or '').strip())}"
    return sibling if generic(sibling) in CATALOGUE else key


def _sibling(name: str, text: str) -> str:
    cell = Cell(text, 0)
    if name in _DATED and not is_number(cell) and is_date(cell):
        return _DATED[name]
    if name in _BY_MASS:
        with suppress(UnitError):
            unit = parse_quantity(text)[1]
            if unit.si == "kg/s":
                return _BY_MASS[name]
            if name == "rate" and _IN_RESERVOIR.match(unit.name):
                return "reservoir_rate"
    return name
