"""The schedule with its cycles written out, and its report steps."""

import itertools
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from jutulgpt.spec.model import Period, Spec
from jutulgpt.spec.wells import Control

_SAME_TIME = 1e-9
"""Relative to the duration."""


@dataclass(frozen=True)
class Stage:
    """A stretch of time with the same controls."""

    name: str
    start: float
    end: float
    controls: dict[str, Control]
    """Every well has one. Its rates are those of the part of the well that is in the model."""
    steps: list[float]
    """The length of each report step."""


def spans(periods: Mapping[str, Period], cycles: int, duration: float) -> Iterator[tuple[str, float, float]]:
    """Each period's name, start and end, in the order run. Without periods there is one span, named `run`."""
    names = list(periods)
    cyclic = [index for index, name in enumerate(names) if periods[name].cyclic]
    if cyclic:
        first, last = cyclic[0], cyclic[-1] + 1
        names = names[:first] + names[first:last] * cycles + names[last:]
    start = 0.0
    for position, name in enumerate(names, start=1):
        end = start + periods[name].duration
        if end >= duration * (1 - _SAME_TIME) or position == len(names):
            yield name, start, duration
            return
        yield name, start, end
        start = end
    yield "run", start, duration


def timeline(spec: Spec) -> list[Stage]:
    schedule = spec.schedule
    first = {name: Control(**well.model_dump(include=set(Control.model_fields))) for name, well in spec.wells.items()}
    stages = []
    for name, start, end in spans(schedule.periods, schedule.cycles, schedule.duration):
        controls = first | schedule.periods[name].wells if schedule.periods else first
        controls = {well: _in_model(control, spec.wells[well].fraction) for well, control in controls.items()}
        steps = _steps(start, end, schedule.duration / schedule.steps, schedule.snapshots or [])
        stages.append(Stage(name, start, end, controls, steps))
    return stages


def _in_model(control: Control, fraction: float) -> Control:
    rates = {"rate": control.rate, "rate_limit": control.rate_limit}
    return control.model_copy(update={name: rate * fraction for name, rate in rates.items() if rate})


def _steps(start: float, end: float, step: float, snapshots: list[float]) -> list[float]:
    """Even steps of at most about `step` from each snapshot to the next."""
    margin = _SAME_TIME * end
    marks = [start, *sorted({time for time in snapshots if start + margin < time < end - margin}), end]
    steps = []
    for before, after in itertools.pairwise(marks):
        count = max(1, math.ceil((after - before) / step - 1e-3))
        steps += [(after - before) / count] * count
    return steps


def report_times(spec: Spec) -> list[float]:
    return list(itertools.accumulate(step for stage in timeline(spec) for step in stage.steps))
