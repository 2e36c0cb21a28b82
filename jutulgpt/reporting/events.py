"""The events that happened in a run, as a table and as numbered marks on the well curves."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from jutulgpt.engines.result import WellHistory
from jutulgpt.reporting.page import Table
from jutulgpt.reporting.units import Units
from jutulgpt.reporting.values import counted, listed, number, quantity
from jutulgpt.runs.exports import date_at
from jutulgpt.runs.solved import Solved
from jutulgpt.runs.well_changes import WellChange, well_changes

_KINDS = {"bhp": "pressure", "thp": "pressure", "mass_rate": "mass_rate"}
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


def occasions(solved: Solved, units: Units) -> list[Occasion]:
    """Return what happened, by time. Where targets and limits change very often, only the other changes are kept."""
    changes, result = well_changes(solved.result), solved.result
    changes += [*_new_targets(solved, units, changes), *_workovers(solved), *_group_targets(solved)]
    if len({change.time for change in changes}) > _MOST_MARKED:
        changes = [change for change in changes if not change.is_minor]
    changes = [WellChange(time, f"the condition {name}", "is met") for name, time in result.fired.items()] + changes
    if result.ended_by:
        changes.append(WellChange(float(result.times[-1]), result.ended_by, "ends the run"))
    by_time: dict[float, list[WellChange]] = {}
    starts = np.append(0.0, result.times)
    for change in changes:
        by_time.setdefault(float(starts[np.abs(starts - change.time).argmin()]), []).append(change)
    return [Occasion(*item) for item in sorted(by_time.items())]


def _new_targets(solved: Solved, units: Units, known: list[WellChange]) -> Iterator[WellChange]:
    """Yield each new target of a well that was open already, and that does not follow a history of rates."""
    result = solved.result
    for name, history in result.wells.items():
        starts = result.times - result.steps
        controls = {float(starts[step]): control for step, control in history.in_force.items()}
        controls = controls or {p.start: p.controls[name] for p in solved.case.periods if name in p.controls}
        told = [change.time for change in known if change.well == name and not change.is_minor]
        for (_, before), (time, now) in itertools.pairwise(sorted(controls.items(), key=lambda item: item[0])):
            step = int(np.searchsorted(result.times, time * (1 + 1e-6)))
            if step == result.times.size or history.control[step] == "shut" or np.isclose(told, time).any():
                continue
            is_new = now.target != before.target or not np.isclose(now.value or 0, before.value or 0, atol=0)
            if is_new and now.target and now.value and not now.observed:
                is_gas = now.target == "gas_rate" or (now.target == "rate" and _is_mostly_gas(history, step))
                kind = "gas_rate" if is_gas else _KINDS.get(now.target, "liquid_rate")
                yield WellChange(time, name, f"gets a new target of {quantity(now.value, units[kind])}", True)


def _is_mostly_gas(history: WellHistory, step: int) -> bool:
    return max(history.rates, key=lambda phase: abs(history.rates[phase][step])) == "gas"


def _workovers(solved: Solved) -> Iterator[WellChange]:
    """Yield each change of a well's perforations or skin, as its well indices show it."""
    result = solved.result
    for name, history in result.wells.items():
        indices = {float((result.times - result.steps)[step]): own for step, own in history.well_indices.items()}
        indices = indices or {p.start: p.well_indices[name] for p in solved.case.periods if name in p.well_indices}
        for (_, before), (time, now) in itertools.pairwise(sorted(indices.items(), key=lambda item: item[0])):
            if time < result.times[-1] and before.any() and not np.allclose(now, before, rtol=1e-4, atol=0):
                is_moved = ((now > 0) != (before > 0)).any()
                yield WellChange(time, name, "is perforated anew" if is_moved else "gets a new skin or well index")


def _group_targets(solved: Solved) -> Iterator[WellChange]:
    for group in solved.case.groups or ():
        for start in {control.start for control in group.controls}:
            if start and start < solved.result.times[-1]:
                yield WellChange(start, f"the group {group.name}", "gets new targets")


def marks(solved: Solved, units: Units) -> list[tuple[float, str]]:
    """Return each occasion's place on the time axis, with its number in the table if there is room for numbers."""
    found = occasions(solved, units)
    labels = [str(count) if len(found) <= _MOST_NUMBERED else "" for count in range(1, len(found) + 1)]
    places = [(units["time"].of(occasion.time), label) for occasion, label in zip(found, labels, strict=True)]
    return places if len(places) <= _MOST_MARKED else []


def tables(solved: Solved, units: Units) -> Iterator[Table]:
    found, rows = occasions(solved, units), []
    for count, occasion in enumerate(found[:_MOST_ROWS], start=1):
        date = date_at(solved.case, occasion.time)
        time = number(units["time"].of(occasion.time)) + (f" ({date.date().isoformat()})" if date else "")
        rows.append([str(count), time, occasion.text])
    note = f"These are the first {_MOST_ROWS} of {len(found):,}." if len(found) > _MOST_ROWS else ""
    columns = ["No.", units["time"].titled("Time"), "What happened"]
    yield Table("Events", columns, rows, note, folded=len(rows) > _MOST_NUMBERED, explained=True)
