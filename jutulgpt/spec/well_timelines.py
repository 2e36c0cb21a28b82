"""One well's controls in time and its triggers, from its periods, its history, its limits and the events on it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from jutulgpt.errors import UnclearError
from jutulgpt.spec.conditions import economic_rate
from jutulgpt.spec.controls import FITTING_LIMITS, LIMITS, RATE_FIELDS, TARGETS, Control
from jutulgpt.spec.events import SAME_TIME, Action, Perforate, SetControl, SetSkin, ShutWell, Threshold, Trigger
from jutulgpt.spec.shared_events import changes_only_limits, names_well
from jutulgpt.spec.stated_events import StatedEvent
from jutulgpt.spec.wells import Well

_OPENING = ("drill", "open", "reopen", "convert")
_KEPT_BY_CONVERSION = ("uptime",)


def control_fields(event: StatedEvent) -> dict[str, Any]:
    """Return what the event states of a control."""
    return {name: value for name in Control.model_fields if (value := getattr(event, name)) is not None}


def changed_control(name: str, event: StatedEvent, before: Control, is_led: bool) -> Control:
    """Return the control after the event. A new target takes the place of the old, and the limits that fit it stay.

    The pressure of a well that `is_led` by a group's target is a limit, so a new limit replaces it.
    """
    stated, kept = control_fields(event), dict(before)
    if event.action == "convert":
        kept = {each: kept[each] for each in _KEPT_BY_CONVERSION}
    elif event.kind not in (None, before.kind):
        raise UnclearError(f"`events.{name}.kind` makes an {before.kind} of the other kind. Use `action: convert`.")
    elif event.phase not in (None, before.phase) and before.control == "rate" and not event.control:
        raise UnclearError(f"`events.{name}.phase` changes what the rate is of. Give the event a rate too.")
    if event.control:
        kept |= dict.fromkeys(TARGETS)
    values = kept | stated
    if is_led and not event.control and (own_limit := f"{values['control']}_limit") in ("bhp_limit", "thp_limit"):
        values[values["control"]] = stated.pop(own_limit, values[values["control"]])
    for limit in LIMITS:
        if limit in stated and limit not in FITTING_LIMITS[values["control"]]:
            raise UnclearError(f"`events.{name}.{limit}` does not fit a well whose control is {values['control']}.")
    if values["phase"] != "gas":
        values["composition"] = None
    return Control(**values)


@dataclass
class WellTimeline:
    """The attributes without a default are what the spec states. Creating it fills in the others."""

    name: str
    well: Well
    by_periods: dict[float, Control]
    """The controls that the periods give, from the start and from each time at which they change."""
    events: dict[str, StatedEvent]
    """The events that act on the well."""
    watched: dict[str, Threshold]
    """What each conditional one of them waits for."""
    phases: tuple[str, ...]
    refinement: int
    """The number of layers that each layer of the grid is split into."""
    is_led: bool
    """Whether a group of the well has a target at some time."""
    led_from: float = math.inf
    """The time from which a group's target takes the place of the last rate of the well's history."""
    changes: list[SetControl | Perforate | SetSkin] = field(default_factory=list)
    triggers: list[Trigger] = field(default_factory=list)
    opened: float = 0.0
    """The time until which the well is not drilled. It is infinite where a condition decides."""

    def __post_init__(self) -> None:
        self._planned = self.by_periods | dict(self._history())
        self._timed = sorted(
            ((self._snapped(event.at), name, event) for name, event in self.events.items() if event.at is not None),
            key=lambda item: item[0],
        )
        self.first_opening = self._find_first_opening()
        self._add_controls()
        self._add_workovers()
        self.triggers += self._limits()
        self._add_conditional_events()

    def _snapped(self, time: float) -> float:
        """Return the time, or the start of a period that differs from it only by rounding."""
        return next((start for start in self.by_periods if math.isclose(start, time, rel_tol=SAME_TIME)), time)

    def _history(self) -> Iterator[tuple[float, Control]]:
        if not (history := self.well.history):
            return
        if len(self.by_periods) > 1:
            raise UnclearError(f"{self.name} follows a history, so periods cannot change its control too.")
        first = self.by_periods[0.0]
        for time, rate in ({0.0: 0.0} | dict(zip(history.times, history.rates, strict=True))).items():
            # A recorded rate is a mean over time, which already counts the downtime.
            yield time, first.model_copy(update={"rate": rate / (first.uptime or 1)} if rate else {"control": "shut"})

    def _find_first_opening(self) -> str | None:
        """Return the event until which the well is shut: one that drills it, or opens it before anything shuts it."""
        drills = [name for name, event in self.events.items() if event.action == "drill"]
        if len(drills) + (self.well.start is not None) > 1:
            other = f"events.{drills[1]}" if len(drills) > 1 else f"wells.{self.name}.start"
            raise UnclearError(f"`events.{drills[0]}` and `{other}` both drill {self.name}. Keep one of them.")
        shut_times = [event.at or 0.0 for event in self.events.values() if event.action == "shut"]
        times = {name: math.inf if event.at is None else event.at for name, event in self.events.items()}
        opens = sorted((name for name, event in self.events.items() if event.action == "open"), key=times.__getitem__)
        is_first = bool(opens) and self.well.start is None and all(time > times[opens[0]] for time in shut_times)
        first = drills[0] if drills else opens[0] if is_first else None
        self.opened = self._snapped(times[first] if first else self.well.start or 0.0)
        return first

    def _add_controls(self) -> None:
        """Follow the periods, the history and the timed events. What an event shuts, no later period opens."""
        stop = self.well.stop or math.inf
        if stop <= self.opened < math.inf:
            raise UnclearError(f"`wells.{self.name}.stop` is not after the well starts.")
        control, is_held, last = self._planned[0.0], self.opened > 0, None
        self._first_flowing: Control | None = None
        times = {*self._planned, *(at for at, _, _ in self._timed), self.opened, self.led_from, stop}
        for time in sorted(times - {math.inf}):
            control, reopens = self._planned.get(time, control), False
            is_held = is_held and time != self.opened
            for name, event in ((name, event) for at, name, event in self._timed if at == time):
                self._refuse_untimely(name, event, time, stop)
                control = changed_control(name, event, control, self.is_led) if control_fields(event) else control
                if event.action in _OPENING:
                    is_held, reopens = False, name != self.first_opening
                    self._refuse_without_target(name, control)
                is_held = is_held or event.action == "shut"
            if time == self.led_from and time < stop:
                control = self._released(control)
            is_shut = is_held or time >= stop
            if control.control != "shut" and not self._first_flowing:
                self._first_flowing = control
            now = self._in_model(control.model_copy(update={"control": "shut"}) if is_shut else control)
            if now != last or reopens:
                self.changes.append(SetControl(time, self.name, now, reopens and not is_shut))
            last = now

    def _released(self, control: Control) -> Control:
        """Return the control of a well whose group takes over from its history. Only its pressure limit holds it."""
        if control.control == "shut" or any(event.control for at, _, event in self._timed if at <= self.led_from):
            return control
        if control.bhp_limit:
            return control.model_copy(update={"control": "bhp", "bhp": control.bhp_limit, "rate": None})
        if control.thp_limit:
            return control.model_copy(update={"control": "thp", "thp": control.thp_limit, "rate": None})
        raise UnclearError(
            f"After its history, {self.name} follows a group's target as far as its pressure allows. "
            f"Give `{control.kind}.bhp_limit`, or an event that gives {self.name} a target of its own."
        )

    def _refuse_untimely(self, name: str, event: StatedEvent, time: float, stop: float) -> None:
        holds_later = changes_only_limits(event) and not names_well(event, self.name) and self.opened < math.inf
        if time < self.opened and not holds_later:
            why = "a condition opens" if self.opened == math.inf else "it comes before the start of"
            raise UnclearError(f"`events.{name}` cannot act at its time, since {why} {self.name}.")
        if time >= stop:
            raise UnclearError(f"`events.{name}` is not before `wells.{self.name}.stop`, which shuts it for good.")
        if control_fields(event) and name != self.first_opening and max(self._planned) > time:
            raise UnclearError(
                f"`events.{name}` changes the control of {self.name}, which later periods or its history would undo. "
                "State the change there."
            )

    def _refuse_without_target(self, name: str, control: Control) -> None:
        if control.control == "shut" and all(each.control == "shut" for each in self._planned.values()):
            raise UnclearError(f"`events.{name}` opens {self.name}, which has no target. Give the event a rate or bhp.")

    def _in_model(self, control: Control) -> Control:
        """Return the control with the rates of the well's part in the model, and no limit that is out of place."""
        values: dict[str, Any] = {
            name: rate * self.well.fraction for name in RATE_FIELDS if (rate := getattr(control, name))
        }
        if control.control != "shut":
            values |= {limit: None for limit in LIMITS if limit not in FITTING_LIMITS[control.control]}
        if control.phase == "total" and {"oil", "gas"} <= set(self.phases):
            values["phase"] = "liquid"
        return control.model_copy(update=values)

    def _add_workovers(self) -> None:
        if self.well.first_perforations:
            self.changes.append(self._perforate(0.0, self.well.first_perforations))
        for time, _, event in self._timed:
            self.changes += self._workovers(time, event)

    def _workovers(self, time: float, event: StatedEvent) -> Iterator[Perforate | SetSkin]:
        if event.perforations:
            yield self._perforate(time, event.perforations)
        if event.skin is not None:
            yield SetSkin(time, self.name, event.skin)

    def _perforate(self, time: float, cells: tuple[int, int]) -> Perforate:
        return Perforate(time, self.name, ((cells[0] - 1) * self.refinement + 1, cells[1] * self.refinement))

    def _limits(self) -> Iterator[Trigger]:
        """Yield a trigger for each economic limit, and another from each time at which an event reopens the well."""
        well = self.well
        least = well.min_rate and well.min_rate * well.fraction
        limits: list[tuple[str, Any, float | None]] = [
            ("max_water_cut", "water_cut", well.max_water_cut),
            ("max_gas_oil_ratio", "gas_oil_ratio", well.max_gas_oil_ratio),
            ("min_rate", economic_rate(self.phases), least),
        ]
        controls = [change for change in self.changes if isinstance(change, SetControl)]
        again = [change.time for change in controls if change.reopens and change.control.kind == "producer"]
        # A limit is for the forecast. It does not shut a well that is known to have gone on producing.
        first = well.history.times[-1] if well.history else 0.0
        for number, start in enumerate([first, *(time for time in again if time > first)], start=1):
            for key, quantity, value in limits:
                if value:
                    name = f"{key}.{self.name}" + (f".{number}" if number > 1 else "")
                    threshold = Threshold(quantity, key != "min_rate", value, well=self.name)
                    yield Trigger(name, threshold, (ShutWell(0.0, self.name),), start)

    def _add_conditional_events(self) -> None:
        has_limits = bool(self.triggers)
        control = self._first_flowing or self._planned[0.0]
        if self.first_opening in self.watched:
            control = changed_control(self.first_opening, self.events[self.first_opening], control, self.is_led)
        for name, threshold in self.watched.items():
            event = self.events[name]
            actions: list[Action] = [*self._workovers(0.0, event)]
            if event.action == "shut":
                actions.append(ShutWell(0.0, self.name))
            elif event.action in _OPENING or control_fields(event):
                after = changed_control(name, event, control, self.is_led)
                self._refuse_without_target(name, after)
                self._refuse_unknown_order(name, after, has_limits)
                actions.append(SetControl(0.0, self.name, self._in_model(after), event.action in _OPENING))
            start = self.opened if self.opened < math.inf else 0.0
            if self._is_reopened(event):
                start = self._timed[0][0]
            self.triggers.append(Trigger(f"{name}.{self.name}", threshold, tuple(actions), start))

    def _refuse_unknown_order(self, name: str, after: Control, has_limits: bool) -> None:
        """Refuse a conditional control whose meaning would depend on what else has happened by the time it fires."""
        event, is_first = self.events[name], name == self.first_opening
        watches_itself = self.watched[name].well == self.name
        is_shut_in_time = self.well.stop or any(other.action == "shut" for _, _, other in self._timed)
        rivals = {
            other: self.events[other]
            for other in self.watched
            if other not in (name, self.first_opening) and not is_first
        }
        changes = {other: set(control_fields(each)) for other, each in rivals.items() if control_fields(each)}
        if event.action == "change" and watches_itself and self.watched[name].quantity != "bhp":
            changes = {other: fields for other, fields in changes.items() if rivals[other].action != "convert"}
        timed = [each for each in self.changes if isinstance(each, SetControl) and each.control.control != "shut"]
        reasons = {
            "its control also changes in time": len(timed) > 1 or len(self._planned) > 1,
            "its condition could be spent before another one shuts the well": event.action in ("open", "reopen")
            and any(other.action == "shut" for other in rivals.values()),
            "it is also shut at a stated time": is_shut_in_time and not watches_itself and not self._is_reopened(event),
            "it may not be drilled by then": self.opened == math.inf and not is_first and not watches_itself,
            "another condition changes other parts of its control": event.action != "convert"
            and any(fields != set(control_fields(event)) for fields in changes.values()),
            "its economic limit may have shut it, and would not shut it again": has_limits
            and event.action in _OPENING
            and after.kind == "producer" == self.well.kind
            and not is_first,
        }
        if reason := next((reason for reason, applies in reasons.items() if applies), None):
            raise UnclearError(
                f"`events.{name}` sets the control of {self.name} on a condition, but {reason}. "
                "Give the event a time, which a run without it can show."
            )

    def _is_reopened(self, event: StatedEvent) -> bool:
        """Return whether the event opens a well that its one timed event shut."""
        is_shut_once = [other.action for _, _, other in self._timed] == ["shut"] and not self.well.stop
        return is_shut_once and event.action in ("open", "reopen")
