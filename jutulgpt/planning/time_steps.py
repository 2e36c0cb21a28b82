"""Report steps and the solver's time steps."""

import math

from jutulgpt.planning.conditions import step_for_conditions
from jutulgpt.planning.model import Model
from jutulgpt.planning.periods import CYCLES, DURATION, Span, refuse_many_steps
from jutulgpt.planning.reservoir import PORE_VOLUME
from jutulgpt.planning.rules import Assumes, in_any_period
from jutulgpt.planning.well_rates import WellRates
from jutulgpt.planning.worksheet import Worksheet
from jutulgpt.spec.controls import ECONOMIC_LIMITS
from jutulgpt.units.constants import DAY

_STEPS = 40
_STEPS_IN_A_CYCLE = 12
_CELLS_IN_A_STEP = 0.5
"""How far the front may move along a row of cells. Longer implicit steps smear it ahead of the analytic one."""
_PORE_VOLUMES_IN_A_STEP = 0.025
_MOST_STEPS_IN_A_ROW = 2000
_MOST_STEPS = 400
_CONTROLS = in_any_period("wells.*.rate", "wells.*.bhp")
_WATCHED = ["events.*.when", "events.*.condition.side"]
_WATCHED += [f"{owner}.{name}" for owner in ("wells.*", "producer") for name in ECONOMIC_LIMITS]


@Assumes("schedule.steps", needs=[CYCLES])
@Assumes(
    "solver.max_step",
    needs=[DURATION, "schedule.steps", "grid.cells", *PORE_VOLUME, *_CONTROLS, *_WATCHED],
)
def report_and_time_steps(sheet: Worksheet, model: Model) -> None:
    """Choose the number of report steps, and time steps that are short enough for the fronts."""
    duration = sheet.value(DURATION)
    if step := sheet.get(key := "schedule.report_step"):
        refuse_many_steps(key, duration / step)
        sheet.derive("schedule.steps", max(1, round(duration / step)), f"{DURATION} / {key}", key, using=[DURATION])
    cycles = sheet.value(CYCLES)
    usual = _STEPS if cycles == 1 else min(_STEPS_IN_A_CYCLE * cycles * math.ceil(3 / cycles), 1200)
    steps = sheet.assume("schedule.steps", usual, "enough to draw smooth curves")
    refuse_many_steps("schedule.steps", steps)
    refuse_many_steps("schedule.snapshots", len(sheet.value("schedule.snapshots") or ()))
    for_fronts = _longest_step(model.rates, model.spans, duration / steps)
    longest = sheet.assume("solver.max_step", *step_for_conditions(sheet, for_fronts, duration / steps))
    refuse_many_steps("solver.max_step", duration / longest / 10)
    sheet.accept("solver.first_step")
    if sheet.value("solver.first_step") is None:
        formula = "a tenth of solver.max_step, and at most a day"
        sheet.derive("solver.first_step", min(DAY, longest / 10), formula, using=["solver.max_step"])
    sheet.assume_defaults("schedule", "solver")


def _longest_step(rates: WellRates, spans: list[Span], report_step: float) -> tuple[float, str]:
    """Return the longest time step to assume, in s, with the reason."""
    reservoir, duration = rates.reservoir, spans[-1][2]
    rate = max(_throughput(rates, period) for period in {name for name, _, _ in spans})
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


def _throughput(rates: WellRates, period: str) -> float:
    """Return the reservoir rate of all injectors, estimated for those on pressure."""
    pressure = rates.reservoir.initial.pressure
    producing = [rates.pressure(well) for well in rates.flowing("producer", period) if not rates.rate(well)]
    lowest, total = min(producing, default=pressure), 0.0
    for well in rates.flowing("injector", period):
        if rate := rates.rate(well):
            total += rate
        else:
            drive = max(rates.pressure(well) - lowest, 0.0)
            total += rates.capacity(period) * drive / rates.allowed_rise([well])
    return total
