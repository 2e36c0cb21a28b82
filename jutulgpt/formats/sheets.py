"""The rows of a CSV file or a workbook, as cells of plain text."""

import csv
import functools
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from jutulgpt.errors import UsageError, read_text
from jutulgpt.formats.cells import Cell
from jutulgpt.limits import MAX_ATTACHMENT_BYTES, MAX_DATA_BYTES, MAX_OBSERVATIONS

DELIMITERS = ";\t,|"
_TOO_MANY = f"It has more cells than the limit of {MAX_OBSERVATIONS:,}. Average them by day or by month."

Row = list[Cell]


@dataclass(frozen=True)
class Sheet:
    """One way to read a file: a CSV file split at one delimiter, or one worksheet."""

    rows: Callable[[], Iterator[Row]]
    """It yields the rows that are not empty."""
    delimiter: str
    """A worksheet has the comma, since its numbers are written with decimal points."""


def read_sheets(path: Path) -> list[Sheet]:
    """Return the ways to read the file. The caller takes the one in which it finds its headings."""
    if path.is_file() and zipfile.is_zipfile(path):
        return [Sheet(functools.partial(iter, rows), ",") for rows in _worksheets(path)]
    if path.suffix.lower() in (".xls", ".xlsx", ".xlsm") and path.is_file():
        raise UsageError(f"{path.name} is an old, damaged or locked workbook. Save it as .xlsx or CSV.")
    text = read_text(path, MAX_DATA_BYTES)
    if sum(map(text.count, DELIMITERS + "\n")) > MAX_OBSERVATIONS:
        raise UsageError(f"{path.name}: {_TOO_MANY}")
    return [Sheet(functools.partial(_csv_rows, text, delimiter), delimiter) for delimiter in DELIMITERS]


def _csv_rows(text: str, delimiter: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        for row in reader:
            cells = [Cell(_tidied(item), reader.line_num) for item in row]
            if any(cell.text for cell in cells):
                yield cells
    except csv.Error as problem:
        raise UsageError(f"Line {reader.line_num} is not CSV: {problem}.") from None


def _worksheets(path: Path) -> list[list[Row]]:
    """Return the rows of each visible worksheet. A formula gives the value that was last saved for it."""
    import openpyxl

    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_ATTACHMENT_BYTES:
                raise UsageError(f"It unpacks to more than the limit of {MAX_ATTACHMENT_BYTES:,} bytes.")
        with path.open("rb") as stream, warnings.catch_warnings(action="ignore"):
            values, formulas = (openpyxl.load_workbook(stream, True, data_only=flag) for flag in (True, False))
            visible = [sheet.title for sheet in values.worksheets if sheet.sheet_state == "visible"]
            return [list(_worksheet_rows(values[title], formulas[title])) for title in visible]
    except UsageError as problem:
        raise UsageError(f"{path.name}: {problem}") from None
    except Exception:
        # openpyxl raises whatever its parsers do on a file that is no workbook.
        raise UsageError(f"{path.name} is not a workbook that can be read. Save it as .xlsx or CSV.") from None


def _worksheet_rows(values: Any, formulas: Any) -> Iterator[Row]:
    count = 0
    for sheet in (values, formulas):
        sheet.reset_dimensions()
    for line, (row, written) in enumerate(zip(values.rows, formulas.rows, strict=True), start=1):
        count += len(row) + 1
        if count > MAX_OBSERVATIONS:
            raise UsageError(_TOO_MANY)
        for cell, source in zip(row, written, strict=True):
            if cell.value is None and source.data_type == "f" and cell.data_type != "str":
                raise UsageError(f"The formula in {source.coordinate} has no saved value. Open the file and save it.")
        cells = [Cell(_shown(cell.value, cell.number_format or ""), line) for cell in row]
        if any(cell.text for cell in cells):
            yield cells


def _shown(value: object, number_format: str) -> str:
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, int | float) and "%" in number_format:
        return f"{100 * value:.15g}%"
    return "" if value is None else _tidied(str(value))


def _tidied(text: str) -> str:
    """Return a cell's plain text, without the apostrophe or the formula ="text" that spreadsheets put around it."""
    text = " ".join(unicodedata.normalize("NFKC", text).replace("\ufeff", "").replace("\u200b", "").split())
    return re.sub(r"""^="(.*)"$|^'(.*?)'?$""", lambda kept: kept[1] or kept[2] or "", text)
