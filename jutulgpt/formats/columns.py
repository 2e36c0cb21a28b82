"""The columns of numbers in a CSV file or a workbook, found by their headings and converted to SI."""

import itertools
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from jutulgpt.errors import UsageError
from jutulgpt.formats.cells import NO_VALUE, Cell, decimal_mark, is_number, number
from jutulgpt.formats.headings import read_unit
from jutulgpt.formats.sheets import Row, read_sheets
from jutulgpt.grids.corner_points import Floats
from jutulgpt.units.registry import Unit, UnitError, parse_unit

MOST_ROWS = 2000
_MOST_TITLE_ROWS = 100
_NO_UNIT = ("", "-", "1", "dimensionless")
_SPREADSHEET_ERROR = re.compile(r"#[A-Z/0]+[!?]|#+")
_SUMMARY = re.compile(r"(grand |sub)?totals?\b|sum\b|average|mean\b|end\b|\(?\d+ rows?\b", re.IGNORECASE)


class Column(NamedTuple):
    """What a column holds."""

    headings: str
    """This pattern matches its heading, in lower case and with spaces between the words."""
    si: str = "1"
    example_unit: str | None = None
    """A column that has one must name its unit."""
    is_required: bool = True


class Columns(NamedTuple):
    values: dict[str, Floats]
    """A gap is NaN."""
    unread: list[str]
    """These are the headings of the file's other columns."""


def read_columns(path: Path, columns: Mapping[str, Column], example: str) -> Columns:
    """Return those of the columns that the file has. `example` is a row of headings, for a file that has none."""
    required = {name for name, column in columns.items() if column.is_required}
    found = []
    try:
        for sheet in read_sheets(path):
            for start, row in enumerate(itertools.islice(sheet.rows(), _MOST_TITLE_ROWS)):
                if required <= (places := _places(row, columns)).keys() and len(places) > 1:
                    found.append(_read(list(sheet.rows())[start:], places, columns, sheet.delimiter))
                    break
    except UsageError as problem:
        raise UsageError(str(problem) if path.name in str(problem) else f"{path.name}: {problem}") from None
    if not found:
        raise UsageError(f"{path.name} has no row of headings such as `{example}`.")
    if len(found) > 1:
        raise UsageError(f"{path.name} has such a table on {len(found)} worksheets. Keep one.")
    return found[0]


def is_heading_of(heading: str, columns: Mapping[str, Column]) -> bool:
    return bool(_places([Cell(heading, 0)], columns))


def _places(row: Row, columns: Mapping[str, Column]) -> dict[str, list[tuple[int, str]]]:
    """Return for each column the cells that head it, each with the unit that it names."""
    places: dict[str, list[tuple[int, str]]] = {}
    for place, cell in enumerate(row):
        for heading, unit in _splits(cell.text.lstrip("#- ")):
            words = re.sub(r"[\W_]+", " ", heading.lower().replace("μ", "mu")).strip()
            if name := next((name for name, each in columns.items() if re.fullmatch(each.headings, words)), None):
                places.setdefault(name, []).append((place, unit))
                break
    return places


def _splits(text: str) -> list[tuple[str, str]]:
    """Return the ways to read a heading as words and a unit."""
    if bracketed := re.fullmatch(r"(.*?)\s*[(\[](.*)[)\]]", text):
        return [(bracketed[1], bracketed[2])]
    ends = [(text[: gap.start()], text[gap.end() :]) for gap in re.finditer(r"[ _,]+", text[:80])]
    return [(text, ""), *((heading, unit) for heading, unit in ends if _unit(unit))]


def _unit(text: str) -> Unit | None:
    text = text.strip("()[] ")
    try:
        return parse_unit("1") if text.lower() in _NO_UNIT else read_unit(text)
    except UnitError:
        return None


def _read(
    rows: list[Row], places: dict[str, list[tuple[int, str]]], columns: Mapping[str, Column], delimiter: str
) -> Columns:
    for name, heads in places.items():
        if len(heads) > 1:
            raise UsageError(f"It has {len(heads)} columns for the {name.replace('_', ' ')}. Keep one.")
    head, *body = rows
    body = [row for row in body if not _is_remark(row, head)]
    units = body.pop(0) if body and not any(map(is_number, body[0])) else []
    if not 2 <= len(body) <= MOST_ROWS:
        raise UsageError(f"It has {len(body)} rows of numbers, and a table needs from 2 to {MOST_ROWS:,}.")
    for row in body:
        if any(cell.text for cell in row[len(head) :]):
            raise UsageError(
                f"Line {row[0].line} has {len(row)} cells under {len(head)} headings. "
                "Numbers with decimal commas need quotes, or semicolons between them."
            )
    cells = {name: [_at(row, place) for row in body] for name, ((place, _),) in places.items()}
    mark = decimal_mark(itertools.chain(*cells.values()), delimiter)
    values = {}
    for name, ((place, named),) in places.items():
        unit = _unit_of(head[place], named or (_at(units, place).text if units else ""), columns[name])
        numbers = [np.nan if cell.is_gap else number(cell, mark) for cell in cells[name]]
        shares = [0.01 if cell.text.endswith("%") and unit.factor == 1 else 1.0 for cell in cells[name]]
        values[name] = np.array([np.nan if n in NO_VALUE else unit.to_si(n) for n in numbers]) * shares
    read = {place for ((place, _),) in places.values()}
    return Columns(values, [cell.text for place, cell in enumerate(head) if cell.text and place not in read])


def _at(row: Row, place: int) -> Cell:
    return row[place] if place < len(row) else Cell("", row[0].line)


def _is_remark(row: Row, head: Row) -> bool:
    filled = [cell for cell in row if cell.text]
    if [cell.text for cell in row] == [cell.text for cell in head] or _SUMMARY.match(filled[0].text):
        return True
    if filled[0].text.startswith(("#", "--", "//")):
        return not (filled[0].is_gap or _SPREADSHEET_ERROR.fullmatch(filled[0].text))
    return len(filled) == 1 and row[0] is filled[0] and not is_number(row[0]) and not _unit(row[0].text)


def _unit_of(heading: Cell, text: str, column: Column) -> Unit:
    if column.example_unit and text.strip("()[] ").lower() in _NO_UNIT:
        raise UsageError(f"The heading {heading} has no unit. Add one, as in '{heading.text} ({column.example_unit})'.")
    if (unit := _unit(text)) is None or unit.si != column.si:
        wanted = f"a unit such as {column.example_unit}" if column.example_unit else "no such unit"
        raise UsageError(f"The heading {heading} has the unit '{text:.40}', and that column takes {wanted}.")
    return unit
