"""Report steps and the solver's time steps."""

import math

from jutulgpt.planning.draft import Draft
from jutulgpt.planning.injection import Injection
from jutulgpt.planning.periods import CYCLES, DURATION, Span, refuse_many_steps
from jutulgpt.units.constants import DAY

_STEPS = 40
_STEPS_IN_A_CYCLE = 12
_CELLS_IN_A_STEP = 0.5
"""How far the front may move along a row of cells. Longer implicit steps smear it ahead of the analytic one."""
_PORE_VOLUMES_IN_A_STEP = 0.025
_MOST_STEPS_IN_A_ROW = 2000
_MOST_STEPS = 400


def settle_steps(draft: Draft, injection: Injection, spans: list[Span]) -> None:
    duration = draft.keep(DURATION)
    if step := draft.take(key := "schedule.report_step"):
        refuse_many_steps(key, duration / step)
        draft.derive("schedule.steps", max(1, round(duration / step)), f"{DURATION} / {key}", key)
    cycles = draft.keep(CYCLES)
    usual = _STEPS if cycles == 1 else min(_STEPS_IN_A_CYCLE * cycles * math.ceil(3 / cycles), 1200)
    steps = draft.assume("schedule.steps", usual, "enough to draw smooth curves")
    refuse_many_steps("schedule.steps", steps)
    refuse_many_steps("schedule.snapshots", len(draft.keep("schedule.snapshots") or ()))
    longest = draft.assume("solver.max_step", *_longest_step(injection, spans, duration / steps))
    refuse_many_steps("solver.max_step", duration / longest / 10)
    if draft.keep("solver.first_step") is None:
        draft.derive("solver.first_step", min(DAY, longest / 10), "a tenth of solver.max_step, and at most a day")
    draft.assume("solver.max_iterations", 15, "a step that needs more is better cut")
    draft.assume("solver.max_cuts", 10, "halves a failing step down to a thousandth")


def _longest_step(injection: Injection, spans: list[Span], report_step: float) -> tuple[float, str]:
    reservoir, duration = injection.reservoir, spans[-1][2]
    rate = max(_throughput(injection, period) for period in {name for name, _, _ in spans})
    *across, along = sorted(reservoir.grid.cells)
    sweep = reservoir.project_volume / rate if rate else math.inf
    if along >= 10 * across[-1]:
        step, most = _CELLS_IN_A_STEP * sweep / along / reservoir.front_speed, _MOST_STEPS_IN_A_ROW
        reason = "moves the front at most half a cell, which keeps it sharp"
    else:
        step, most = _PORE_VOLUMES_IN_A_STEP * sweep, _MOST_STEPS
        reason = "injects at most 2.5 % of the pore volume"
    if step < duration / most:
        step, reason = duration / most, f"keeps the run to about {most} steps"
    if step > 0.9 * report_step:
        return report_step, "one report step"
    return report_step / math.ceil(report_step / step), reason


def _throughput(injection: Injection, period: str) -> float:
    """The reservoir rate of all injectors, estimated for those on pressure."""
    draft, pressure = injection.draft, injection.reservoir.initial.pressure
    producing = [
        draft.keep(duty.key("bhp")) for duty in injection.flowing("producer", period) if not injection.rate(duty)
    ]
    lowest, total = min(producing, default=pressure), 0.0
    for duty in injection.flowing("injector", period):
        if rate := injection.rate(duty):
            total += rate
        else:
            drive = max(draft.keep(duty.key("bhp")) - lowest, 0.0)
            total += injection.capacity(period) * drive / injection.allowed_rise([duty])
    return total
