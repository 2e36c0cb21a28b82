"""What a schedule asks for in each solver step of a result, given the times at which its triggers fired."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from jutulgpt.engines.packing import Floats
from jutulgpt.engines.result import Result
from jutulgpt.spec.controls import Control
from jutulgpt.spec.events import Action, Change, EventSchedule, SetControl, ShutWell

SAME_MOMENT = 1e-6
"""An engine writes its times to about this share of their size."""


def step_ending_at(result: Result, time: float) -> int:
    """Return the step whose end is nearest to the time."""
    return int(np.abs(result.times - time).argmin())


@dataclass
class Replay:
    schedule: EventSchedule
    result: Result
    actions: list[tuple[int, Action]] = field(init=False)
    """Each action that was to be taken, in order, with the first step in which it acts."""
    controls: dict[str, dict[int, Control]] = field(init=False)
    """Each well's control from each of these steps on."""

    def __post_init__(self) -> None:
        result, middles = self.result, self.result.times - self.result.steps / 2
        fired = [trigger for trigger in self.schedule.triggers if trigger.name in result.fired]
        actions = [(step_ending_at(result, result.fired[t.name]) + 1, action) for t in fired for action in t.actions]
        timed = sorted((event for event in self.schedule.events if isinstance(event, Change)), key=lambda e: e.time)
        actions += [(int(np.searchsorted(middles, event.time)), event) for event in timed]
        self.actions = sorted((item for item in actions if item[0] < result.times.size), key=lambda item: item[0])
        self.controls = {well: {} for well in self.schedule.wells}
        held: set[str] = set()
        for step, action in self.actions:
            if isinstance(action, ShutWell):
                held.add(action.well)
                control = next(reversed(self.controls[action.well].values()))
            elif isinstance(action, SetControl):
                held -= {action.well} if action.reopens else set()
                control = action.control
            else:
                continue
            shut = control.model_copy(update={"control": "shut"})
            self.controls[action.well][step] = shut if action.well in held else control

    def stretches(self, well: str) -> list[tuple[Control, slice]]:
        """Return each control of the well, with the steps for which it holds."""
        controls = self.controls[well]
        ends = [*list(controls)[1:], self.result.times.size]
        return [(control, slice(first, end)) for (first, control), end in zip(controls.items(), ends, strict=False)]

    def is_open(self, well: str, kind: str | None = None, phase: str | None = None) -> NDArray[np.bool_]:
        """Return whether the well is to be open in each step, as this kind and with this phase if they are given."""
        found = np.zeros(self.result.times.size, dtype=bool)
        for control, steps in self.stretches(well):
            found[steps] = control.control != "shut" and kind in (None, control.kind) and phase in (None, control.phase)
        return found

    def uptime(self, well: str) -> Floats:
        shares = np.ones(self.result.times.size)
        for control, steps in self.stretches(well):
            shares[steps] = control.uptime or 1.0
        return shares

    def produced(self, wells: list[str], *phases: str) -> Floats:
        """Return the surface rate of these phases from the wells while they are producers, as a mean over time."""
        total = np.zeros(self.result.times.size)
        for well in wells:
            rates = [rate for phase, rate in self.result.wells[well].rates.items() if phase in phases]
            total -= np.where(self.is_open(well, "producer"), sum(rates), 0.0)
        return total
