"""What the result shows the wells to have done: opening, closing, converting and meeting their limits."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from jutulgpt.engines.result import Result, WellHistory

_STANDSTILL = 1e-4
"""Under this share of its largest rate a well has come to rest, and a simulator may shut and open it at will."""
_CONTROLS = {"bhp": "its bottom-hole pressure", "thp": "its tubing-head pressure", "group": "its group's target"}


class WellChange(NamedTuple):
    time: float
    well: str
    text: str
    is_minor: bool = False
    """Whether the well only got a new target, or went from one of its target and limits to another."""


def well_changes(result: Result) -> list[WellChange]:
    """Return each change in order of time. It is dated to the start of the first step that shows it."""
    starts = result.times - result.steps
    found = [
        WellChange(float(starts[step]), name, text, is_minor)
        for name, history in result.wells.items()
        for step, text, is_minor in _changes(history)
    ]
    return sorted(found, key=lambda change: change.time)


def _changes(history: WellHistory) -> Iterator[tuple[int, str, bool]]:
    rate = history.total_rate
    is_flowing = np.abs(rate) > _STANDSTILL * np.abs(rate).max(initial=0)
    was_open, doing, held = None, "", ""
    for step, control in enumerate(history.control):
        is_open = control not in ("shut", "stopped")
        now = _doing(history, step) if is_open and is_flowing[step] else doing
        if was_open is not None and is_open != was_open and (not doing or is_flowing[step - 1 : step + 1].any()):
            yield step, (f"opens and {now}" if is_flowing[step] else "opens") if is_open else "is shut", False
        elif is_open and doing and now != doing:
            yield step, f"now {now}", False
        elif is_open and is_flowing[step] and held and control != held:
            yield step, f"is now held by {_CONTROLS.get(control, 'its ' + control.replace('_', ' '))}", True
        was_open, doing = is_open, now
        held = control if is_open and is_flowing[step] else held if is_open else ""


def _doing(history: WellHistory, step: int) -> str:
    if history.total_rate[step] < 0:
        return "produces"
    return f"injects {max(history.rates, key=lambda phase: history.rates[phase][step])}"
