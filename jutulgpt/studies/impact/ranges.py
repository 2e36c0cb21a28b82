"""The range that real fields have for a value that nobody gave, narrowed by what was given.

An assumed value and an inherited one get the same range, since neither is evidence about the user's field.
"""

import fnmatch

from jutulgpt.ledger.entries import Entry
from jutulgpt.ledger.keys import Key
from jutulgpt.spec.controls import RETURN_TEMPERATURES
from jutulgpt.spec.keys import declaration
from jutulgpt.spec.ranges import Range, between
from jutulgpt.studies.impact.surroundings import Surroundings

_OF_SCRIPTS = {
    "fluid.thermal.heat_capacity": between("brine to fresh water", 3300.0, 4200.0),
    "fluid.thermal.conductivity": between("cold brine to hot water", 0.55, 0.69),
    "*.temperature": RETURN_TEMPERATURES,
}
"""The ranges of values that a script can have and a spec cannot."""


def plausible_range(entry: Entry, case: Surroundings) -> Range | None:
    """Return the first of the key's ranges whose conditions hold."""
    if declared := declaration(entry.key):
        ranges = [declared.plausible] if isinstance(declared.plausible, Range) else declared.plausible
    else:
        ranges = [found for pattern, found in _OF_SCRIPTS.items() if fnmatch.fnmatchcase(entry.key, pattern)]
    return next((found for found in ranges if _holds(found, entry, case)), None)


def _holds(plausible: Range, entry: Entry, case: Surroundings) -> bool:
    if plausible.is_for_absence:
        return not entry.value
    if entry.value is None or (plausible.part and plausible.part not in _unnamed_parts(entry.key)):
        return False
    if not plausible.stated:
        return True
    # Only an assumption has followed what was stated; an engine's default has not.
    return entry.source == "assumed" and any(fnmatch.filter(case.stated, pattern) for pattern in plausible.stated)


def _unnamed_parts(key: str) -> list[str]:
    """Return the key's parts without the name of its region, which may be `gas` or `water` too."""
    parsed = Key(key)
    return ["regions", *parsed.parts[2:]] if parsed.region else parsed.parts
