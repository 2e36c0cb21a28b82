"""Checks that each event came when it should, and did what it says."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from jutulgpt.checks.event_replay import SAME_MOMENT, Replay, step_ending_at
from jutulgpt.checks.planned import is_built_as
from jutulgpt.checks.scales import in_time
from jutulgpt.checks.well_targets import controls_in_force, listed
from jutulgpt.checks.wording import gas_oil_ratio_text, pressure_text, rate_text
from jutulgpt.engines.case import Case
from jutulgpt.engines.packing import Floats
from jutulgpt.engines.result import Result
from jutulgpt.ledger.findings import Finding, error, note, warning
from jutulgpt.spec.controls import ECONOMIC_LIMITS
from jutulgpt.spec.events import FIELD, Change, EventSchedule, StopRun, Threshold, Trigger
from jutulgpt.units.constants import ZERO_CELSIUS

TOLERANCE = 1e-3
"""A quantity within this share of its threshold may be taken to be on either side of it."""
_OVERSHOOT = {"water_cut": 0.03, "cooling": 0.5, "temperature": 0.5}
"""How far these may pass their thresholds in one step without a warning, in their SI units."""
_PRESSURE_OVERSHOOT, _RATE_OVERSHOOT = 0.03, 0.15
_ECONOMIC_LIMITS = tuple(f"{name}." for name in ECONOMIC_LIMITS)
_LEAK = 1e-3


def watched_values(replay: Replay, threshold: Threshold) -> Floats:
    """Return the quantity at the end of each step, and NaN where the threshold cannot hold."""
    result, quantity = replay.result, threshold.quantity
    if quantity == "mean_pressure":
        return result.mean_pressure
    wells = [threshold.well] if threshold.well else replay.schedule.members(threshold.group or FIELD)
    kind = {"injection_rate": "injector", "bhp": None}.get(quantity, "producer")
    is_open = np.any([replay.is_open(well, kind) & _was_open(result, well) for well in wells], axis=0)
    history, uptime = result.wells[wells[0]], replay.uptime(wells[0]) if threshold.well else 1.0
    oil, water, gas = (replay.produced(wells, phase) / uptime for phase in ("oil", "water", "gas"))
    temperature = np.full(oil.size, np.nan) if history.temperature is None else history.temperature
    with np.errstate(divide="ignore", invalid="ignore"):
        values = {
            "water_cut": water / (water + oil),
            "gas_oil_ratio": np.where(oil > 0, gas / oil, np.nan),
            "oil_rate": oil,
            "water_rate": water,
            "gas_rate": gas,
            "liquid_rate": oil + water,
            "injection_rate": history.total_rate / uptime,
            "bhp": history.bhp,
            "temperature": temperature,
            "cooling": temperature[is_open.argmax()] - temperature,
        }
    return np.where(is_open, values[quantity], np.nan)


def _was_open(result: Result, well: str) -> NDArray[np.bool_]:
    return ~np.isin(result.wells[well].control, ("shut", "stopped"))


def triggers_obeyed(schedule: EventSchedule, case: Case, result: Result) -> Iterator[Finding]:
    """Report a trigger that fired though its condition did not hold, or that did not fire as soon as it held."""
    replay, waiting = Replay(schedule, result), []
    for trigger in schedule.triggers:
        threshold = trigger.threshold
        values = np.where(result.times > trigger.start * (1 + SAME_MOMENT), watched_values(replay, threshold), np.nan)
        excess = (values - threshold.value) * (1 if threshold.is_above else -1)
        margin = TOLERANCE * (1.0 if threshold.quantity in ("temperature", "cooling") else threshold.value)
        time = result.fired.get(trigger.name)
        # An engine need not test a condition after the run's last step.
        step = result.times.size - 1 if time is None else step_ending_at(result, time)
        if (earlier := np.flatnonzero(excess[:step] > margin)).size:
            when = "never happened" if time is None else f"happened only after {in_time(time)}"
            held = _state(case, threshold, values[earlier[0]], result.times[earlier[0]])
            yield error("event_time", f"{_title(trigger)} {when}, though {held}.")
        elif time is None:
            waiting += [] if trigger.name.startswith(_ECONOMIC_LIMITS) else [trigger.name]
        elif excess[step] < -margin or (np.isnan(excess[step]) and not _may_have_died(replay, trigger, step)):
            state = _state(case, threshold, values[step], time)
            yield error("event_time", f"{_title(trigger)} happened too early: {state}.")
        else:
            yield note(
                "event_time", f"{_title(trigger)} took effect, as {_state(case, threshold, values[step], time)}."
            )
            if step and excess[step - 1] <= margin and excess[step] > _allowed_overshoot(threshold):
                message = f"{_title(trigger)} came late, since one time step carried it well past its value."
                yield warning("event_time", message, "Set a shorter `solver.max_step`.")
    if waiting:
        yield note("event_time", f"{listed(waiting, 'The event')} never happened, as no condition for that held.")
    yield from _stopped_as_asked(schedule, result)


def _may_have_died(replay: Replay, trigger: Trigger, step: int) -> bool:
    """Return whether the trigger waited for a low rate, and its wells were to be open but could not flow at all."""
    threshold = trigger.threshold
    wells = [threshold.well] if threshold.well else replay.schedule.members(threshold.group or FIELD)
    is_low_rate = threshold.quantity.endswith("_rate") and not threshold.is_above
    return is_low_rate and any(replay.is_open(well)[step] for well in wells)


def _allowed_overshoot(threshold: Threshold) -> float:
    share = _PRESSURE_OVERSHOOT if threshold.quantity in ("bhp", "mean_pressure") else _RATE_OVERSHOOT
    return _OVERSHOOT.get(threshold.quantity, share * threshold.value)


def _title(trigger: Trigger) -> str:
    name, _, well = trigger.name.partition(".")
    what = "limit" if trigger.name.startswith(_ECONOMIC_LIMITS) else "event"
    return f"The {what} `{name}`" + (f" of {well.partition('.')[0]}" if well else "")


def _state(case: Case, threshold: Threshold, value: float, time: float) -> str:
    subject = threshold.well or (f"the group {threshold.group}" if threshold.group else "the reservoir")
    if np.isnan(value):
        return f"{subject} did not flow after {in_time(time)}"
    texts = {
        "water_cut": f"{value:.1%}",
        "gas_oil_ratio": gas_oil_ratio_text(case, value),
        "bhp": pressure_text(case, value),
        "mean_pressure": pressure_text(case, value),
        "temperature": f"{value - ZERO_CELSIUS:.4g} °C",
        "cooling": f"{value:.3g} K",
    }
    text = texts.get(threshold.quantity, rate_text(case, value, threshold.quantity == "gas_rate"))
    return f"the {threshold.quantity.replace('_', ' ')} of {subject} was {text} after {in_time(time)}"


def _stopped_as_asked(schedule: EventSchedule, result: Result) -> Iterator[Finding]:
    stops = [each for each in schedule.triggers if any(isinstance(action, StopRun) for action in each.actions)]
    times = [result.fired[stop.name] for stop in stops if stop.name in result.fired]
    end = min(times, default=schedule.duration)
    if (times or (stops and result.ended_by)) and abs(result.times[-1] - end) > SAME_MOMENT * end:
        yield error("event_effect", f"The run was to end after {in_time(end)}, not {in_time(result.times[-1])}.")


def events_took_effect(schedule: EventSchedule, case: Case, result: Result) -> Iterator[Finding]:
    """Report an event inside a solver step, and a well that was not held to the control that its events give it."""
    times = {event.time for event in schedule.events if isinstance(event, Change) and 0 < event.time < result.times[-1]}
    if missed := [t for t in sorted(times) if abs(result.times[step_ending_at(result, t)] - t) > SAME_MOMENT * t]:
        yield error("event_time", f"No time step ends after {in_time(missed[0])}, where an event is to happen.")
    replay = Replay(schedule, result)
    for well in schedule.wells:
        if fault := next(_faults(replay, case, well), None):
            step, what = fault
            start = result.times[step] - result.steps[step]
            yield error("event_effect", f"From {in_time(start)} on, well {well} {what}.")


def _faults(replay: Replay, case: Case, well: str) -> Iterator[tuple[int, str]]:
    """Yield each step in which the well begins to depart from its events, with what it does there."""
    result, history = replay.result, replay.result.wells[well]
    in_force = [control for control, steps in controls_in_force(case, result, well) for _ in steps]
    trickle = 1e-9 * float(np.median(case.pore_volume)) / case.duration
    leaks = {phase: max(trickle, _LEAK * np.abs(rate).max()) for phase, rate in history.rates.items()}
    is_flowing = _was_open(result, well) & (np.abs(history.total_rate) > trickle)
    for control, steps in replay.stretches(well):
        for phase, rate in history.rates.items():
            if control.control == "shut":
                wrong, what = np.abs(rate[steps]) > leaks[phase], "flowed, though it was to be shut"
            elif control.kind == "injector" and phase != control.phase:
                wrong = rate[steps] > np.maximum(leaks[phase], 0.01 * history.total_rate[steps])
                what = f"injected {phase}, not {control.phase}"
            else:
                continue
            if wrong.any():
                yield steps.start + int(wrong.argmax()), what
        if control.control == "shut":
            continue
        # An engine cannot always tell the control of a well that has stopped flowing.
        telling = [step for step in range(steps.start, steps.stop) if step == steps.start or is_flowing[step]]
        for step in sorted({id(in_force[step]): step for step in reversed(telling)}.values()):
            if not is_built_as(control, in_force[step], len(case.phases)):
                yield step, "was held to another control than its events give it"
