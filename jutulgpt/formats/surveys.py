"""A deviation survey from a CSV file or a workbook."""

import itertools
import re
from pathlib import Path

import numpy as np

from jutulgpt.errors import UsageError
from jutulgpt.formats.cells import decimal_mark, is_number, number
from jutulgpt.formats.sheets import Row, read_sheets
from jutulgpt.formats.tables import MOST_TITLE_ROWS
from jutulgpt.grids.surveys import Survey
from jutulgpt.units.constants import FOOT

_HEADINGS = {
    "measured depth": r"md|measured depth|meas depth|depth md|mdepth|ahd|depth",
    "inclination": r"inc|incl|inclination|dev|deviation|drift|angle",
    "azimuth": r"az|azi|azm|azim|azimuth|direction",
}
_LENGTHS = {"m": 1.0, "metres": 1.0, "meters": 1.0, "ft": FOOT, "feet": FOOT, "usft": 1200 / 3937}
_ANGLES = {"deg": np.pi / 180, "degrees": np.pi / 180, "rad": 1.0, "radians": 1.0}
_REFERENCES = {"rkb", "kb", "rt", "true", "grid", "in"}


def read_survey(path: Path) -> Survey:
    """Return the first table with columns of measured depth, inclination and azimuth. Angles are degrees if unnamed."""
    try:
        for sheet in read_sheets(path):
            rows = list(sheet.rows())
            for start, row in enumerate(rows[:MOST_TITLE_ROWS]):
                if columns := _columns(row):
                    return _survey(rows[start:], columns, sheet.delimiter)
        raise UsageError("It has no table under the headings MD, inclination and azimuth, as in `MD (m),Inc,Azi`.")
    except UsageError as problem:
        raise UsageError(f"{path.name}: {str(problem).removeprefix(f'{path.name}: ')}") from None


def _words(text: str) -> list[str]:
    return re.findall(r"[a-z]+", text.lower())


def _columns(row: Row) -> list[int] | None:
    names = [" ".join(w for w in _words(cell.text) if w not in {*_LENGTHS, *_ANGLES, *_REFERENCES}) for cell in row]
    found = [
        [names.index(name) for name in spellings.split("|") if name in names][:1] for spellings in _HEADINGS.values()
    ]
    if not all(found):
        return None
    if repeated := [names[place] for (place,) in found if names.count(names[place]) > 1]:
        raise UsageError(f"It has more than one column `{repeated[0]}`. Keep one.")
    return [place for (place,) in found]


def _is_comment(row: Row) -> bool:
    """Return whether a row is commented out. A spreadsheet's error, such as #N/A, starts in the same way."""
    return row[0].text.startswith("#") and not re.fullmatch(r"#[A-Z/0]+[!?]?", row[0].text)


def _survey(rows: list[Row], columns: list[int], delimiter: str) -> Survey:
    head = list(itertools.takewhile(lambda row: not any(map(is_number, row)), rows)) or rows[:1]
    body = [row for row in rows[len(head) :] if any(map(is_number, row)) and not _is_comment(row)]
    for row in body:
        if len(row) <= max(columns) or any(cell.text for cell in row[len(head[0]) :]):
            raise UsageError(f"Line {row[0].line} has {len(row)} cells under {len(head[0])} headings.")
        if unread := [row[place] for place in columns if not is_number(row[place])]:
            raise UsageError(f"{unread[0]} is not a number. Give every station all three values, without units.")
    mark = decimal_mark([row[place] for row in body for place in columns], delimiter)
    values = []
    for place, units in zip(columns, (_LENGTHS, _ANGLES, _ANGLES), strict=True):
        written = [word for row in head if place < len(row) for word in _words(row[place].text) if word in units]
        if not written and units is _LENGTHS:
            raise UsageError(f"Its column `{head[0][place].text}` has no unit. Head it `MD (m)` or `MD (ft)`.")
        values.append(np.array([number(row[place], mark) for row in body]) * units[[*written, "deg"][0]])
    return Survey(*values)
