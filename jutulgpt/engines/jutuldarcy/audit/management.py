"""The well manager of a rendered script: what it plans before the solve, and what held each well in each step."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from jutulgpt.engines.case import Case, Control, Group, GroupControl, GroupTarget, Period
from jutulgpt.engines.jutuldarcy.audit.capture import Capture
from jutulgpt.engines.jutuldarcy.audit.controls import neutral_control
from jutulgpt.engines.jutuldarcy.audit.messages import Node, floats
from jutulgpt.engines.packing import Floats
from jutulgpt.engines.result import Result

_FIELD = "FIELD"
_SAME_TIME = 1e-9
_RATES: dict[str, GroupTarget] = {"oil": "oil_rate", "water": "water_rate", "gas": "gas_rate", "liquid": "liquid_rate"}


def is_managed(capture: Capture) -> bool:
    return capture.message.get("management") is not None


def _actions(plan: Node) -> Iterator[tuple[float | None, Node]]:
    """Yield each action with its time, which is None where a trigger takes it."""
    yield from ((event["time"], event["action"]) for event in plan["events"])
    yield from ((None, action) for trigger in plan["triggers"] for action in trigger["actions"])


def _worked_over(plan: Node) -> set[str]:
    return {action["well"] for _, action in _actions(plan) if action.type in ("Perforate", "SetSkin")}


def _as_managed(control: Control, own: Node) -> Control:
    """Return the control with what only the manager knows of it. Its rates are already means over time."""
    if control.kind != "shut":
        control.uptime = own["uptime"]
        if own["reservoir_rate"] is not None:
            control.target, control.value = "reservoir_rate", own["reservoir_rate"]
    return control


def with_management(case: Case, capture: Capture) -> Case:
    """Return the case with its uptimes, reservoir-volume rates, workovers and groups."""
    if not is_managed(capture):
        return case
    plan = capture.message["management"]
    provisional, worked_over = _provisional_wells(plan, capture), _worked_over(plan)
    waiting = [event for event in reversed(plan["events"]) if event["action"].type == "SetControl"]
    own: dict[str, Node] = {}
    indices = {well: capture.initial("WellIndices", well) for well in worked_over}
    for period, stretch in zip(case.periods, capture.stretches, strict=True):
        while waiting and waiting[-1]["time"] <= period.start * (1 + _SAME_TIME):
            action = waiting.pop()["action"]
            own[action["well"]] = action
        for well, control in period.controls.items():
            _as_managed(control, own[well]).provisional = well in provisional
        for well in sorted(worked_over):
            _note_indices(period, well, stretch.forces.mask(well), capture, indices)
    return case.model_copy(update={"groups": _groups(plan, capture)})


def _note_indices(period: Period, well: str, mask: Floats | None, capture: Capture, last: dict[str, Floats]) -> None:
    control = period.controls[well]
    if control.kind != "shut" and mask is not None:
        indices = capture.initial("WellIndices", well) * mask / control.uptime
        if not np.allclose(indices, last[well], rtol=1e-9, atol=0):
            period.well_indices[well] = last[well] = indices


def _provisional_wells(plan: Node, capture: Capture) -> set[str]:
    """Return the wells whose flow a trigger or a group's target may change or end."""
    wells: set[str] = set()
    for time, action in _actions(plan):
        if action.type == "SetTargets":
            wells.update(plan["groups"][action["group"]])
        elif action.type == "StopRun":
            wells.update(capture.wells)
        elif time is None:
            wells.add(action["well"])
    return wells


def _groups(plan: Node, capture: Capture) -> list[Group]:
    controls: dict[str, list[GroupControl]] = defaultdict(list)
    for time, action in _actions(plan):
        if action.type == "SetTargets":
            controls[action["group"]] += [_group_control(time, target) for target in action["targets"]]
    groups = [
        Group(name=name, parent=_FIELD, wells=wells, controls=controls[name])
        for name, wells in plan["groups"].items()
        if name != _FIELD
    ]
    others = [well for well in capture.wells if not any(well in group.wells for group in groups)]
    return [Group(name=_FIELD, parent=None, wells=others, controls=controls[_FIELD]), *groups] if plan["groups"] else []


def _group_control(start: float | None, target: Node) -> GroupControl:
    kind, mode, phase = target["kind"], target["mode"], target["phase"]
    name = _RATES.get(phase, "rate") if (kind, mode) == ("producer", "rate") else mode
    injected = phase if kind == "injector" else None
    return GroupControl(start=start, kind=kind, phase=injected, target=name, value=target["value"])


class ManagedWells:
    """What held each well, step by step, from the solver's own requested controls, limits and perforation masks."""

    def __init__(self, capture: Capture) -> None:
        self._capture = capture
        self._worked_over = _worked_over(capture.message["management"])
        self._in_force: dict[str, dict[int, Control]] = defaultdict(dict)
        self._indices: dict[str, dict[int, Floats]] = defaultdict(dict)
        self._held_by: dict[str, list[str | None]] = defaultdict(list)
        self._reservoir_rates: dict[str, list[float]] = defaultdict(list)
        self._fired: dict[str, int] = {}
        self._ended_by: str | None = None
        self._steps = 0

    def add(self, step: Node) -> None:
        notes = step["management"]
        for well, live in step["in_force"].items():
            own = notes["standing"][well]
            control = _as_managed(self._control(live, own), own)
            if control != next(reversed(self._in_force[well].values()), None):
                self._in_force[well][self._steps] = control
            if well in self._worked_over and control.kind != "shut":
                self._add_indices(well, floats(live["mask"]) / control.uptime)
            self._held_by[well].append(own["held_by"])
            self._reservoir_rates[well].append(live["reservoir_rate"])
        self._fired |= dict.fromkeys(notes["fired"], self._steps)
        self._ended_by = notes["ended_by"]
        self._steps += 1

    def _control(self, live: Node, own: Node) -> Control:
        """Return the well's own control, without the limits by which the manager holds it to a share."""
        limits: dict[str, Any] = dict(live["limits"] or {})
        for name in own["caps"] or {}:
            limits[name] = own["limits"].get(name, np.inf)
        return neutral_control(self._capture, live["control"], limits, stated=own["limits"])

    def _add_indices(self, well: str, factors: Floats) -> None:
        indices, last = self._capture.initial("WellIndices", well) * factors, list(self._indices[well].values())[-1:]
        if not last or not np.allclose(indices, last[0], rtol=1e-9, atol=0):
            self._indices[well][self._steps] = indices

    def added_to(self, result: Result) -> Result:
        for well, in_force in self._in_force.items():
            history = result.wells[well]
            history.in_force, history.well_indices = in_force, self._indices[well]
            history.control = [cap or own for cap, own in zip(self._held_by[well], history.control, strict=True)]
            if self._capture.physics != "compositional":
                history.reservoir_rate = floats(self._reservoir_rates[well])
        result.fired = {name: float(result.times[step]) for name, step in self._fired.items()}
        result.ended_by = self._ended_by and f"the event `{self._ended_by}`"
        return result
