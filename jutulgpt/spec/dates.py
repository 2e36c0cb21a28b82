"""Calendar dates, as people write them."""

from datetime import datetime

from jutulgpt.errors import UnclearError, UsageError
from jutulgpt.formats.cells import Cell, dates, is_date, is_number


def _whole_date(text: str) -> Cell | None:
    """Return the text as a date with a day. A month or a year alone stands for its first day."""
    if text.isdigit() and len(text) == 4:
        return Cell(f"{text}-01-01", 0)
    if is_number(Cell(text, 0)):
        return None
    return next(filter(is_date, (Cell(form, 0) for form in (text, f"1 {text}", f"{text}-01"))), None)


def is_calendar_date(text: str) -> bool:
    return _whole_date(text) is not None


def iso_date(key: str, text: str) -> str:
    """Return the date in ISO 8601, with its time of day only where it has one."""
    if (cell := _whole_date(text)) is None:
        raise UnclearError(f"`{key}` must be a date such as 2027-03-31, not '{text:.80}'.")
    try:
        (moment,) = dates([cell])
    except UsageError:
        raise UnclearError(
            f"`{key}`: '{text}' may have the day or the month first. Write it as in 2027-03-31."
        ) from None
    return moment.isoformat(" ").removesuffix(" 00:00:00")


def seconds_between(start: str, end: str) -> float:
    """Return the time from one ISO date to another."""
    return (datetime.fromisoformat(end) - datetime.fromisoformat(start)).total_seconds()
