"""The time that a question names, as a date, a calendar year or a time since the start."""

import re
from datetime import datetime
from typing import NamedTuple

from jutulgpt.formats.cells import Cell, is_date
from jutulgpt.spec.dates import iso_date
from jutulgpt.units.registry import UnitError, parse_unit

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = re.compile(
    rf"\b(?P<how>in|during|for|by|at|on|until|till|to|through|before|after|from|since|beyond|of)\s+"
    rf"(?P<end>(?:the\s+)?end\s+(?:of\s+)?)?(?:the\s+(?:start|beginning)\s+of\s+|(?:the\s+)?year\s+)?"
    rf"(?:(?P<day>\d{{4}}-\d\d-\d\d|\d\d?\s+{_MONTH}\s+\d{{4}})|(?P<month>{_MONTH}\s+)?(?P<year>(?:19|20|21)\d\d))"
    r"(?![.,]?\d)\s*(?P<next>[^\s,;?]*)",
    re.IGNORECASE,
)


class Dates(NamedTuple):
    """A moment, or the end of a calendar year or month that begins at `since`."""

    moment: datetime
    since: datetime | None = None


def named_dates(question: str) -> Dates | None:
    """Return the question's first date. "In 2030" is that whole year, "by 2030" its start and "after 2030" its end."""
    for found in _DATE.finditer(question):
        text = found["day"] or f"1 {found['month'] or 'January'} {found['year']}"
        if (not found["day"] and _is_unit(found["next"])) or not is_date(Cell(text, 0)):
            continue
        first, how = datetime.fromisoformat(iso_date("question", text)), found["how"].lower()
        if found["day"]:
            return Dates(first)
        years, month = divmod(first.month, 12) if found["month"] else (1, 0)
        end = datetime(first.year + years, month + 1, 1)
        if found["end"] or how in ("through", "after", "beyond"):
            return Dates(end)
        return Dates(end, first) if how in ("in", "during", "for", "of") else Dates(first)
    return None


def _is_unit(word: str) -> bool:
    try:
        return word.lower() not in ("", "a", "at", "in") and bool(parse_unit(word.rstrip(".")))
    except UnitError:
        return False
