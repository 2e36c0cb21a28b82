"""A table of values in time: its headings and its rows, without what stands above or below them."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass

from jutulgpt.errors import UsageError
from jutulgpt.formats.cells import Cell, is_date, is_number
from jutulgpt.formats.headings import Heading, read_heading
from jutulgpt.formats.sheets import Row, Sheet

MOST_TITLE_ROWS = 100
MOST_HEADING_ROWS = 4
_SUMMARY = re.compile(r"(grand |sub)?totals?\b|sum\b|average|mean\b|end\b|\(?\d+ rows?\b", re.IGNORECASE)


@dataclass
class TimeTable:
    headings: list[Heading]
    rows: list[Row]
    delimiter: str

    def column(self, role: str) -> int | None:
        places = [place for place, heading in enumerate(self.headings) if heading.role == role]
        if len(places) > 1 and role != "time":
            raise UsageError(f"It has {len(places)} columns for the {role}. Keep one.")
        return next((place for place in places if self.headings[place].unit), next(iter(places), None))


def read_table(sheets: Sequence[Sheet], wells: Sequence[str]) -> TimeTable:
    """Return the first table that has a column of times or dates."""
    for sheet in sheets:
        for start, row in enumerate(itertools.islice(sheet.rows(), MOST_TITLE_ROWS)):
            roles = [read_heading(cell.text, wells).role for cell in row]
            clock = next((roles.index(role) for role in ("date", "time") if role in roles), None)
            if clock is not None and (table := _table(list(sheet.rows()), start, clock, wells)):
                return TimeTable(*table, sheet.delimiter)
    raise UsageError(
        "It has no table under a heading such as `date` or `time (days)`. "
        "Save it as CSV, with commas, semicolons or tabs between the columns."
    )


def _is_data(row: Row, clock: int) -> bool:
    return clock < len(row) and (is_number(row[clock]) or is_date(row[clock]))


def _table(rows: list[Row], start: int, clock: int, wells: Sequence[str]) -> tuple[list[Heading], list[Row]] | None:
    """Return the headings and the rows, or None if the row at `start` is a title, such as `Date, 2024-03-31`."""
    below = range(start + 1, min(start + 1 + MOST_HEADING_ROWS, len(rows)))
    first = next((place for place in below if any(is_number(cell) or is_date(cell) for cell in rows[place])), None)
    head = rows[start:first]
    if first is None or len(head[0]) < 2 or any(is_date(cell) for cell in head[0]):
        return None
    head = [row for row in head if row is head[0] or not _is_remark(row, clock)]
    width = max(map(len, head))
    texts = [[cell.text for cell in row] + [""] * (width - len(row)) for row in head]
    texts += _wells_above(rows[:start], width, wells)
    headings = [read_heading(" ".join(filter(None, parts)).lstrip("# "), wells) for parts in zip(*texts, strict=True)]
    repeated = {tuple(cell.text for cell in row) for row in head}
    body = [row for row in rows[first:] if tuple(c.text for c in row) not in repeated and not _is_remark(row, clock)]
    return headings, [_fitted(row, width) for row in body]


def _wells_above(above: list[Row], width: int, wells: Sequence[str]) -> list[list[str]]:
    """Return any row of well names over the headings. A merged cell stands for the columns to its right too."""
    names = ([cell.text for cell in above[-1]] + [""] * width)[:width] if above else [""]
    if names[0] or not {name.lower() for name in names} & {well.lower() for well in wells}:
        return []
    for place in range(1, width):
        names[place] = names[place] or names[place - 1]
    return [names]


def _is_remark(row: Row, clock: int) -> bool:
    filled = [cell for cell in row if cell.text]
    if filled[0].text.startswith(("#", "--", "//")):
        return not filled[0].is_gap
    is_prose = not any(map(is_number, filled)) and row[0] is filled[0] and len(filled) == 1
    return not _is_data(row, clock) and (is_prose or bool(_SUMMARY.match(filled[0].text)))


def _fitted(row: Row, width: int) -> Row:
    if any(cell.text for cell in row[width:]):
        raise UsageError(
            f"Line {row[0].line} has {len(row)} cells under {width} headings. "
            "Numbers with decimal commas need quotes, or semicolons between them."
        )
    return (row + [Cell("", row[0].line)] * width)[:width]
