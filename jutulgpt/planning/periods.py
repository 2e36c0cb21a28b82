"""The periods of the schedule, their cycles and the duration."""

import itertools
import math

from jutulgpt.errors import UnclearError
from jutulgpt.limits import MAX_STEPS
from jutulgpt.planning.conflicts import TooLargeError
from jutulgpt.planning.model import Model
from jutulgpt.planning.patterns import Site
from jutulgpt.planning.rules import Assumes
from jutulgpt.planning.scenarios import Scenario
from jutulgpt.planning.worksheet import Worksheet
from jutulgpt.spec.schedule import Period
from jutulgpt.spec.timeline import spans
from jutulgpt.units.constants import YEAR

PERIODS = "schedule.periods"
DURATION = "schedule.duration"
CYCLES = "schedule.cycles"

Span = tuple[str, float, float]
"""A period's name, and the times at which one run of it starts and ends."""


@Assumes(f"{PERIODS}.*.duration", sized_to=["schedule.injection_time", "schedule.seasonal"], needs=[DURATION])
def period_names(sheet: Worksheet, model: Model) -> None:
    """Put the periods in order, with those that the shorthands for storage and for monitoring stand for."""
    sheet.accept("schedule.seasonal")
    if sheet.get("schedule.seasonal"):
        names = _seasons(sheet, model.sites)
    elif sheet.stated("schedule.injection_time") or sheet.stated("schedule.monitoring_time"):
        names = _injection_then_monitoring(sheet, model.scenario)
    else:
        names = sheet.names(PERIODS)
    if unknown := [name for name in sheet.names(PERIODS) if name not in names]:
        raise UnclearError(f"There is no period `{PERIODS}.{unknown[0]}`. The periods are {', '.join(names)}.")
    sheet.assume_defaults(*(f"{PERIODS}.{name}" for name in names))
    sheet.put_in_order(PERIODS, names)
    repeating = [position for position, name in enumerate(names) if sheet.value(f"{PERIODS}.{name}.cyclic")]
    for before, after in itertools.pairwise(repeating):
        if after > before + 1:
            raise UnclearError(f"`{PERIODS}.{names[before + 1]}.cyclic` is false between periods that repeat.")
    model.periods = names


def _seasons(sheet: Worksheet, sites: list[Site]) -> list[str]:
    key, seasons = "schedule.seasonal", [f"{PERIODS}.injection.duration", f"{PERIODS}.withdrawal.duration"]
    injection = sheet.assume(seasons[0], YEAR / 2, "gas is stored from spring to autumn")
    withdrawal = sheet.assume(seasons[1], YEAR / 3, "gas is withdrawn in winter")
    if len({site.kind for site in sites}) == 1:
        sheet.derive(f"{PERIODS}.withdrawal.kind", "producer", key, using=[key])
    else:
        sheet.derive(f"{PERIODS}.injection.producer.control", "shut", key, using=[key])
        sheet.derive(f"{PERIODS}.withdrawal.injector.control", "shut", key, using=[key])
    if (rest := (YEAR - injection - withdrawal) / 2) < 0.01 * YEAR:
        return ["injection", "withdrawal"]
    formula = "half of what injection and withdrawal leave of a year"
    for name in ("autumn", "spring"):
        sheet.derive(f"{PERIODS}.{name}.duration", rest, formula, using=seasons, unless_stated=True)
        sheet.derive(f"{PERIODS}.{name}.kind", "shut", key, using=[key])
    return ["injection", "autumn", "withdrawal", "spring"]


def _injection_then_monitoring(sheet: Worksheet, scenario: Scenario) -> list[str]:
    injection, monitoring = f"{PERIODS}.injection.duration", f"{PERIODS}.monitoring.duration"
    sheet.copy(injection, "schedule.injection_time")
    sheet.copy(monitoring, "schedule.monitoring_time")
    if not sheet.stated(DURATION) and not sheet.stated(monitoring):
        sheet.assume(monitoring, sheet.value(injection), "as long again as the injection")
    elif not sheet.stated(DURATION):
        sheet.assume(injection, scenario.years * YEAR, f"usual for {scenario.title}")
    elif not sheet.stated(monitoring) and math.isclose(sheet.get(DURATION), sheet.get(injection)):
        return ["injection"]
    formula = "the injectors stop when monitoring starts"
    inputs = ["schedule.injection_time", "schedule.monitoring_time"]
    sheet.derive(f"{PERIODS}.monitoring.injector.control", "shut", formula, using=inputs)
    return ["injection", "monitoring"]


def plan_spans(sheet: Worksheet, names: list[str]) -> list[Span]:
    """Find the duration and the cycles of a schedule that has periods, and return the periods laid out in time."""
    lengths = [f"{PERIODS}.{name}.duration" for name in names]
    _fill_lengths(sheet, lengths)
    periods = {
        name: Period(duration=sheet.value(f"{PERIODS}.{name}.duration"), cyclic=sheet.value(f"{PERIODS}.{name}.cyclic"))
        for name in names
    }
    cycle, once = (math.fsum(p.duration for p in periods.values() if p.cyclic == mark) for mark in (True, False))
    duration = sheet.get(DURATION)
    if duration:
        sheet.accept(DURATION)
    if duration and cycle and not sheet.stated(CYCLES) and not sheet.stated("schedule.injection_time"):
        count = max(1, math.ceil(min((duration - once) / cycle, 1e12) - 0.02))
        cycles = sheet.derive(CYCLES, count, f"{DURATION} over the length of a cycle", using=[DURATION, *lengths])
    elif sheet.get("schedule.seasonal"):
        cycles = sheet.assume(CYCLES, 3, "enough years to see the cycle repeat")
    else:
        cycles = sheet.assume(CYCLES, 1, "the periods run once")
    refuse_many_steps(CYCLES, cycles * len(names))
    total = once + cycles * cycle
    # A run may stop within its last cycle, but every period must run.
    is_cut_short = duration and cycles > 1 and not once and total - cycle * (1 - 1e-6) < duration <= total
    if not is_cut_short:
        rivals = [CYCLES] if cycles > 1 else []
        formula = "the sum of the periods in all cycles"
        duration = sheet.derive(DURATION, total, formula, *rivals, using=lengths, tolerance=0.02)
    laid_out = list(spans(periods, cycles, duration))
    if missed := [name for name in names if name not in {name for name, _, _ in laid_out}]:
        raise UnclearError(f"{sheet.cite(DURATION)} ends before `{PERIODS}.{missed[0]}` starts.")
    return laid_out


def _fill_lengths(sheet: Worksheet, keys: list[str]) -> None:
    """Give the one period without a length what the others leave of the duration."""
    sheet.accept(*keys)
    missing = [key for key in keys if sheet.value(key) is None]
    if len(missing) > 1 or (missing and not sheet.stated(DURATION)):
        raise UnclearError(f"`{missing[0]}` is not given. Give every period's length, or all but one and the duration.")
    for key in missing:
        rest = sheet.get(DURATION) / (sheet.get(CYCLES) or 1) - sum(filter(None, map(sheet.value, keys)))
        if rest <= 0:
            others = " and ".join(sheet.cite(other) for other in keys if other != key)
            raise UnclearError(f"{sheet.cite(DURATION)} is too short for {others}.")
        sheet.derive(key, rest, f"what the other periods leave of {DURATION}", using=[DURATION, CYCLES, *keys])


def refuse_many_steps(key: str, steps: float) -> None:
    if steps > MAX_STEPS:
        raise TooLargeError(f"`{key}` comes to {steps:,.0f} steps; the limit is {MAX_STEPS:,}.")
