"""The events that happened in a run, as a table and as numbered marks on the well curves."""

from collections.abc import Iterator
from typing import NamedTuple

from jutulgpt.reporting.page import Table
from jutulgpt.reporting.units import Units
from jutulgpt.reporting.values import counted, listed, number
from jutulgpt.runs.exports import date_at
from jutulgpt.runs.solved import Solved
from jutulgpt.runs.well_changes import WellChange, well_changes

_MOST_NUMBERED, _MOST_MARKED, _MOST_ROWS, _MOST_NAMES = 12, 60, 300, 6


class Occasion(NamedTuple):
    """All that happened at one time."""

    time: float
    changes: list[WellChange]

    @property
    def text(self) -> str:
        wells: dict[str, list[str]] = {}
        for change in self.changes:
            wells.setdefault(change.text, []).append(change.well)
        return "; ".join(f"{_subject(names)} {text}" for text, names in wells.items())


def _subject(names: list[str]) -> str:
    if len(names) == 1:
        return names[0]
    return f"each of {listed(names) if len(names) <= _MOST_NAMES else counted(len(names), 'well')}"


def occasions(solved: Solved) -> list[Occasion]:
    """Return what happened, by time. Where wells meet their limits very often, only the other changes are kept."""
    changes, result = well_changes(solved.result), solved.result
    if len({change.time for change in changes}) > _MOST_MARKED:
        changes = [change for change in changes if not change.is_limit]
    if result.ended_by:
        changes.append(WellChange(float(result.times[-1]), "the run", f"is ended by {result.ended_by}"))
    by_time: dict[float, list[WellChange]] = {}
    for change in changes:
        by_time.setdefault(change.time, []).append(change)
    return [Occasion(*item) for item in sorted(by_time.items())]


def marks(solved: Solved, units: Units) -> list[tuple[float, str]]:
    """Return each occasion's place on the time axis, with its number in the table if there is room for numbers."""
    found = occasions(solved)
    labels = [str(count) if len(found) <= _MOST_NUMBERED else "" for count in range(1, len(found) + 1)]
    places = [(units["time"].of(occasion.time), label) for occasion, label in zip(found, labels, strict=True)]
    return places if len(places) <= _MOST_MARKED else []


def tables(solved: Solved, units: Units) -> Iterator[Table]:
    found, rows = occasions(solved), []
    for count, occasion in enumerate(found[:_MOST_ROWS], start=1):
        date = date_at(solved.case, occasion.time)
        time = number(units["time"].of(occasion.time)) + (f" ({date.date().isoformat()})" if date else "")
        rows.append([str(count), time, occasion.text])
    note = f"These are the first {_MOST_ROWS} of {len(found):,}." if len(found) > _MOST_ROWS else ""
    columns = ["No.", units["time"].titled("Time"), "What happened"]
    yield Table("Events", columns, rows, note, folded=len(rows) > _MOST_NUMBERED, explained=True)
