"""Edits to the length of a run and of its steps."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from jutulgpt.engines.decks.deck import Deck
from jutulgpt.engines.decks.edits.editors import Editors, comment, new_number
from jutulgpt.engines.decks.schedule import Schedule
from jutulgpt.errors import UnclearError
from jutulgpt.formats.keywords import Keyword, format_array
from jutulgpt.ledger.edits import Edit
from jutulgpt.limits import MAX_STEPS


def time_editors(schedule: Schedule) -> Editors:
    if not schedule.times:
        return {}
    split = partial(_split_steps, schedule)
    duration = partial(_edit_duration, schedule)
    return {"schedule.duration": duration, "schedule.report_steps": split, "solver.max_step": split}


def _edit_duration(schedule: Schedule, deck: Deck, edit: Edit) -> Deck:
    """Return the deck with another duration. A longer run goes on with the last controls and steps like the last."""
    end = new_number(edit, schedule.duration)
    if end <= 0:
        raise UnclearError(f"{edit.key} must be longer than zero.")
    last_step = float(np.diff(schedule.times, prepend=0.0)[-1])
    count = _allowed(max(1, math.ceil((end - schedule.duration) / last_step - 1e-6)), len(schedule.times), edit)
    kept = [time for time in schedule.times if time < end * (1 - 1e-9)]
    return _retimed(deck, schedule, [*kept, *np.linspace(kept[-1] if kept else 0, end, count + 1)[1:]], edit)


def _split_steps(schedule: Schedule, deck: Deck, edit: Edit) -> Deck:
    """Return the deck with shorter report steps, which force shorter time steps on every engine."""
    steps = np.diff(schedule.times, prepend=0.0)
    if edit.key == "solver.max_step":
        parts = np.ceil(steps / max(new_number(edit, steps.max()), 1e-9) - 1e-9).clip(1)
    elif (ratio := new_number(edit, steps.size) / steps.size) >= 1 and ratio.is_integer():
        parts = np.full(steps.size, ratio)
    else:
        raise UnclearError(f"{edit.key} can only become a whole multiple of the deck's {steps.size}.")
    _allowed(int(parts.sum()), 0, edit)
    spans = zip(schedule.times, steps, parts, strict=True)
    times = [float(time) for end, step, count in spans for time in np.linspace(end - step, end, int(count) + 1)[1:]]
    return _retimed(deck, schedule, times, edit)


def _allowed(count: int, besides: int, edit: Edit) -> int:
    if count + besides > MAX_STEPS:
        raise UnclearError(f"That {edit.key} takes {count + besides:,} report steps; the limit is {MAX_STEPS:,}.")
    return count


def _retimed(deck: Deck, schedule: Schedule, times: list[float], edit: Edit) -> Deck:
    """Return the deck with each TSTEP or DATES as a TSTEP of the new times in its span. The last takes the rest."""
    steps = np.diff(times, prepend=0.0) / deck.units["time"].factor
    ends = [*np.searchsorted(times, list(schedule.clocks.values())[:-1], side="right"), len(times)]
    edits: dict[Keyword, list[Keyword]] = {}
    for keyword, start, end in zip(schedule.clocks, [0, *ends], ends, strict=False):
        text = f"TSTEP\n-- {comment(edit)}\n{format_array(steps[start:end])}\n" if end > start else ""
        edits[keyword] = [replace(keyword, name="TSTEP", text=text)] if text else []
    return deck.replaced(edits)
