"""A table of events from CSV or xlsx, with a row for each event and a column for each of its keys."""

import itertools
import re
from collections.abc import Iterable, Iterator
from typing import NoReturn

from jutulgpt.errors import UnclearError, UsageError
from jutulgpt.formats.cells import Cell, Decimal, dates, decimal_mark, is_date, is_number, number
from jutulgpt.formats.headings import read_unit, without_unit
from jutulgpt.formats.sheets import Row, read_sheets
from jutulgpt.formats.tables import MOST_TITLE_ROWS
from jutulgpt.ledger.origins import Line
from jutulgpt.planning.conflicts import ImpossibleError, TooLargeError
from jutulgpt.planning.model import Model
from jutulgpt.planning.validation import impossible_values
from jutulgpt.planning.worksheet import Worksheet
from jutulgpt.spec.assignments import make_entry
from jutulgpt.spec.keys import keys_in
from jutulgpt.spec.money import in_dollars
from jutulgpt.units.registry import UnitError

FILE = "schedule.events_file"
MOST_EVENTS = 500
_HEADINGS = {
    "at": "time t day days year years month months",
    "date": "dates",
    "when": "condition if",
    "wells": "well well_name wellname",
    "action": "event operation activity",
    "kind": "type to role well_type",
    "phase": "fluid",
    "bhp": "bottom_hole_pressure",
    "thp": "tubing_head_pressure",
    "skin": "skin_factor",
    "rate": "injection_rate inj_rate",
    "cost": "capex",
    "uptime": "efficiency",
    "": "comment comments note notes remark remarks description name no id",
}
_KEYS = {heading: key for key, headings in _HEADINGS.items() for heading in headings.split()}
_PAIRS = {"cell": ("i", "j"), "position": ("x", "y")}
"""Keys whose two values may have a column each."""
_WHOLE = {half: key for key, halves in _PAIRS.items() for half in halves}
_FLUID_AND_KIND = re.compile(r"(oil|gas|water)[\s_-]+(\w+)", re.IGNORECASE)
_MONEY_HEADING = re.compile(r"(.*)\(([^()]*\$[^()]*)\)")
_USE_HISTORY = "Give rates that change often as `schedule.history_file`."
_EXAMPLE = "date,well,action,rate (m3/day),bhp (bar)"

Column = tuple[str, str]
"""The last part of a key, or "" for a column of remarks, and the unit of the column's bare numbers."""


def listed_events(sheet: Worksheet, model: Model) -> None:
    """State the events in the table, each under the name `lineN`."""
    if FILE not in model.files:
        return
    file = model.files[FILE].name
    try:
        cells = list(_as_keys(_cells(*_table(model))))
    except (UsageError, UnitError) as problem:
        raise UsageError(f"`{FILE}`: {file}: {str(problem).removeprefix(f'{file}: ')}") from None
    for name, cell in cells:
        where = f"{file}:{cell.line}"
        try:
            entry = make_entry(f"events.line{cell.line}.{name}", cell.text, "user", Line(where))
        except UnclearError as problem:
            raise UnclearError(f"{where}: {problem}") from None
        if entry.value is not None and not sheet.stated(entry.key):
            sheet.imply(entry.key, entry.value, where, using=[FILE])
            sheet.given[entry.key] = sheet.given[entry.key].model_copy(update={"shown_in": entry.shown_in})
    if findings := impossible_values(sheet):
        raise ImpossibleError(findings[0].message, findings[0].fix)


def _column(text: str) -> Column | None:
    if money := _MONEY_HEADING.fullmatch(text):
        amount = f"$1{money[2][1:]}" if money[2].startswith("$") else f"1 {money[2]}"
        text = f"{money[1]} ({in_dollars(amount).removeprefix('1 ')})"
    words, unit = without_unit(text)
    name = "_".join(re.findall(r"[^\W_]+", words.lower()))
    key = _KEYS.get(name, name)
    if key == "at" and not unit and name not in ("at", "time", "t"):
        unit = read_unit(name)
    return (key, unit.name if unit else "") if key in ("", *_WHOLE, *keys_in("events.*")) else None


def _table(model: Model) -> tuple[list[Column], list[Row], str]:
    """Return the columns, the rows below their headings, and the delimiter."""
    for sheet in read_sheets(model.files[FILE]):
        for start, head in enumerate(itertools.islice(sheet.rows(), MOST_TITLE_ROWS)):
            columns = [_column(cell.text) for cell in head]
            keys = [column[0] for column in columns if column and column[0]]
            if len(keys) < 2 or not {"at", "date", "when"} & set(keys):
                continue
            if None in columns:
                _refuse_headings([cell for cell, column in zip(head, columns, strict=True) if column is None])
            if repeated := [key for key in keys if keys.count(key) > 1]:
                raise UsageError(f"It has two columns for `{repeated[0]}`. Keep one.")
            rows = [row for row in itertools.islice(sheet.rows(), start + 1, None) if not _is_passed_over(row, head)]
            if not rows:
                raise UsageError("It has no rows under its headings.")
            if len(rows) > MOST_EVENTS:
                raise TooLargeError(f"`{FILE}` has {len(rows):,} events; the limit is {MOST_EVENTS}.", _USE_HISTORY)
            for row in rows:
                named = [bool(cell.text) for cell in head] + [False] * len(row)
                if stray := [cell for cell, is_named in zip(row, named, strict=False) if cell.text and not is_named]:
                    raise UsageError(f"{stray[0]} has no heading. Numbers with decimal commas need quotes.")
            return [column for column in columns if column], rows, sheet.delimiter
    raise UsageError(f"It has no headings such as `{_EXAMPLE}`.")


def _refuse_headings(unknown: list[Cell]) -> NoReturn:
    others = f" Nor is {' or '.join(repr(cell.text) for cell in unknown[1:]):.200}." if unknown[1:] else ""
    known = ", ".join([*(key for key in keys_in("events.*") if "." not in key), *_WHOLE])
    raise UsageError(
        f"The heading {unknown[0]} is no key of an event.{others} "
        f"A column headed `comment` is passed over, and the keys are {known}."
    )


def _is_passed_over(row: Row, head: Row) -> bool:
    return row[0].text.startswith(("#", "//")) or [cell.text for cell in row] == [cell.text for cell in head]


def _cells(columns: list[Column], rows: list[Row], delimiter: str) -> Iterator[tuple[str, Cell]]:
    """Yield each filled cell with its key, and with its text as a spec would have it."""
    filled = [(*column, cell) for row in rows for column, cell in zip(columns, row, strict=False) if column[0]]
    filled = [(key, unit, cell) for key, unit, cell in filled if not cell.is_gap]
    dated = [
        cell for key, _, cell in filled if key == "date" or (key == "at" and is_date(cell) and not is_number(cell))
    ]
    moments = dict(zip(dated, dates(dated), strict=True))
    is_amount = {key: known.unit and float in known.alternatives for key, known in keys_in("events.*").items()}
    is_amount |= {half: key == "position" for half, key in _WHOLE.items()}
    decimal: Decimal = decimal_mark((cell for key, _, cell in filled if is_amount[key]), delimiter)
    for key, unit, cell in filled:
        if key in ("at", "date") and cell in moments:
            yield "date", Cell(moments[cell].isoformat(" "), cell.line)
        elif is_amount[key] and is_number(cell):
            if not unit and keys_in("events.*")[_WHOLE.get(key, key)].unit != "1":
                raise UsageError(f"{cell} has no unit. Put one in its heading, as in `{_EXAMPLE}`.")
            yield key, Cell(f"{number(cell, decimal)!r} {'%' if cell.text.endswith('%') else unit}", cell.line)
        else:
            yield key, cell


def _as_keys(cells: Iterable[tuple[str, Cell]]) -> Iterator[tuple[str, Cell]]:
    """Yield the cells with each pair of columns joined, and with a kind such as `water injector` taken apart."""
    for line, cells_of_row in itertools.groupby(cells, key=lambda each: each[1].line):
        row = {key: cell.text for key, cell in cells_of_row}
        for key, halves in _PAIRS.items():
            if not (values := [row.pop(half) for half in halves if half in row]):
                continue
            if len(values) < 2 or key in row:
                raise UsageError(f"Line {line} needs either `{key}`, or both `{halves[0]}` and `{halves[1]}`.")
            row[key] = ", ".join(values)
        if named := _FLUID_AND_KIND.fullmatch(row.get("kind", "")):
            fluid, row["kind"] = named[1].lower(), named[2]
            if row["kind"].lower().startswith("inj") and row.setdefault("phase", fluid).lower() != fluid:
                raise UsageError(f"Line {line} has a {fluid} injector inject {row['phase']}.")
        for fluid in ("water", "gas"):
            # Without a well, this is the target of a group.
            if "wells" in row and f"{fluid}_injection_rate" in row and f"{fluid}_rate" not in row:
                row[f"{fluid}_rate"] = row.pop(f"{fluid}_injection_rate")
        yield from ((key, Cell(text, line)) for key, text in row.items())
