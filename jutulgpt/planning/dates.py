"""Calendar dates, turned into times from the start of the run."""

from jutulgpt.errors import UnclearError
from jutulgpt.ledger.keys import Key
from jutulgpt.planning.worksheet import Values, Worksheet
from jutulgpt.spec.dates import seconds_between

START = "schedule.start_date"
_END = "schedule.end_date"
_TIMES = {"date": "at", "start_date": "start", "stop_date": "stop", "end_date": "end"}
"""The key that each date is a shorthand for."""


def calendar(sheet: Worksheet, _model: object) -> None:
    """Give each stated date its time."""
    sheet.accept(START)
    for key in sheet.ending_in(*_TIMES):
        if key != START:
            time = "schedule.duration" if key == _END else f"{Key(key).owner}.{_TIMES[Key(key).name]}"
            seconds = time_of(sheet, sheet.get(key), sheet.cite(key))
            if not seconds and Key(key).name in ("stop_date", "end_date"):
                raise UnclearError(f"{sheet.cite(key)} must be after {sheet.cite(START)}.")
            sheet.expand(key, time, seconds, f"{key} - {START}")


def time_of(sheet: Values, date: str, described: str) -> float:
    """Return the seconds from the start of the run to an ISO date."""
    if not sheet.stated(START):
        raise UnclearError(f"{described} is a date, so give `{START}` too, the day on which the run starts.")
    if (seconds := seconds_between(sheet.get(START), date)) < 0:
        raise UnclearError(f"{described} is before {sheet.cite(START)}.")
    return seconds
