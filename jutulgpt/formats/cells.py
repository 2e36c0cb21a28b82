"""Numbers and dates as spreadsheets write them. Where a file leaves two readings open, none is guessed."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from jutulgpt.errors import UsageError

Decimal = Literal["point", "comma"]
DateOrder = Literal["dmy", "mdy"]

GAPS = {"", "-", "--", "–", "—", "na", "n/a", "n.a.", "#n/a", "#na", "nan", "null", "none", "missing", "*", "."}
NO_VALUE = (-999.0, -999.25, -9999.0, -99999.0)
"""What logging and production databases write for a gap."""
_MARKS: dict[Decimal, tuple[str, str]] = {"point": (".", ","), "comma": (",", ".")}
"""The decimal mark, and the separator of thousands that goes with it."""
_NUMBERS = {
    decimal: re.compile(
        rf"[-+]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{group} '’]\d{{3}})+)(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?"
    )
    for decimal, (mark, group) in _MARKS.items()
}
_CLOCK = re.compile(r"[ T,]+(\d{1,2}):(\d\d)(?::(\d\d(?:\.\d+)?))?\s*([AP]M)?(?:Z|\s*UTC|[-+]\d\d:?\d\d)?$", re.I)
_NAMED_MONTHS = [
    form.replace("M", month).replace("Y", year)
    for form in ("%d M Y", "M %d Y")
    for month in ("%b", "%B")
    for year in ("%Y", "%y")
]
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)


class Cell(NamedTuple):
    text: str
    line: int

    @property
    def is_gap(self) -> bool:
        return self.text.lower() in GAPS

    def __str__(self) -> str:
        return f"'{self.text[:40]}' on line {self.line}"


def _digits(cell: Cell) -> str:
    return cell.text.replace("−", "-").removesuffix("%").strip()


def _marks(cell: Cell) -> list[Decimal]:
    return [decimal for decimal, pattern in _NUMBERS.items() if pattern.fullmatch(_digits(cell))]


def is_number(cell: Cell) -> bool:
    return bool(_marks(cell))


def decimal_mark(
    cells: Iterable[Cell],
    delimiter: str,
    fix: str = "Save the file with commas between the columns and decimal points.",
) -> Decimal:
    """Return the decimal mark of the whole file, from the numbers that can only be read in one way."""
    telling: dict[Decimal, Cell] = {}
    doubtful = None
    for cell in cells:
        if len(marks := _marks(cell)) == 1:
            telling.setdefault(marks[0], cell)
        elif marks and ("," in cell.text or ("." in cell.text and delimiter != ",")):
            doubtful = doubtful or cell
    if len(telling) > 1:
        raise UsageError(f"{telling['point']} has a decimal point, but {telling['comma']} a comma. Use one of them.")
    if doubtful and not telling:
        raise UsageError(f"{doubtful} may hold decimals or thousands. {fix}")
    return next(iter(telling), "point")


def number(cell: Cell, decimal: Decimal) -> float:
    if decimal not in _marks(cell):
        raise UsageError(f"{cell} is not a number with a decimal {decimal}. Leave a cell empty for a gap.")
    digits = re.sub(r"[ '’,]" if decimal == "point" else r"[ '’.]", "", _digits(cell))
    if abs(value := float(digits.replace(",", "."))) > 1e30:
        raise UsageError(f"{cell} is too large to be a measurement.")
    return value


def _readings(cell: Cell) -> dict[DateOrder, datetime]:
    """Return the cell's date for each order of day and month in which it is one."""
    text, clock = cell.text, timedelta()
    if time := _CLOCK.search(text):
        hour = int(time[1]) % 12 + 12 * (time[4].upper() == "PM") if time[4] else int(time[1])
        text, clock = text[: time.start()], timedelta(hours=hour, minutes=int(time[2]), seconds=float(time[3] or 0))
    if re.fullmatch(r"[1-6]\d{4}([.,]\d+)?", text):
        return dict.fromkeys(("dmy", "mdy"), _SPREADSHEET_EPOCH + timedelta(days=float(text.replace(",", "."))))
    either = ["%Y %m %d", *_NAMED_MONTHS]
    if len(text) == 8:
        either.append("%Y%m%d")
    forms: dict[DateOrder, list[str]] = {
        "dmy": [*either, "%d %m %Y", "%d %m %y"],
        # Where dates have points, the day comes first.
        "mdy": [*either, *(["%d %m %Y", "%d %m %y"] if "." in text else ["%m %d %Y", "%m %d %y"])],
    }
    words, found = " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", text))), {}
    for order, candidates in forms.items():
        for form in candidates:
            with suppress(ValueError):
                found[order] = datetime.strptime(words, form) + clock
                break
    return found


def is_date(cell: Cell) -> bool:
    return bool(_readings(cell))


def dates(
    cells: list[Cell], order: DateOrder | None = None, fix: str = "Write dates as in 2024-03-31."
) -> list[datetime]:
    known = {text: _readings(cell) for text, cell in {cell.text: cell for cell in cells}.items()}
    orders: list[DateOrder] = [order] if order else ["dmy", "mdy"]
    for cell in cells:
        if not (orders := [each for each in orders if each in known[cell.text]]):
            raise UsageError(f"{cell} is not a whole date in the form of the others. Write dates as in 2024-03-31.")
    for cell in cells:
        if len({known[cell.text][each] for each in orders}) > 1:
            raise UsageError(f"{cell} may have the day or the month first. {fix}")
    return [known[cell.text][orders[0]] for cell in cells]
