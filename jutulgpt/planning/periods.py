"""The periods of the schedule, their cycles and the duration."""

import math

from jutulgpt.errors import UnclearError
from jutulgpt.limits import MAX_STEPS
from jutulgpt.planning.draft import ConflictError, Draft, ImpossibleError
from jutulgpt.planning.patterns import Site
from jutulgpt.planning.scenarios import Scenario
from jutulgpt.spec.model import Period
from jutulgpt.spec.timeline import spans
from jutulgpt.units.constants import YEAR

PERIODS = "schedule.periods"
DURATION = "schedule.duration"
CYCLES = "schedule.cycles"

Span = tuple[str, float, float]


def settle_period_names(draft: Draft, sites: list[Site], scenario: Scenario) -> list[str]:
    """In order, after the shorthands for storage and for monitoring have been written out."""
    if draft.take("schedule.seasonal"):
        names = _seasons(draft, sites)
    elif draft.stated("schedule.injection_time") or draft.stated("schedule.monitoring_time"):
        names = _injection_then_monitoring(draft, scenario)
    else:
        names = draft.names(PERIODS)
    if unknown := [name for name in draft.names(PERIODS) if name not in names]:
        raise UnclearError(f"There is no period `{PERIODS}.{unknown[0]}`. The periods are {', '.join(names)}.")
    cyclic = [draft.assume(f"{PERIODS}.{name}.cyclic", True, "all periods repeat together") for name in names]
    # The spec lists its periods in the order in which the ledger first names them.
    for key in [key for name in names for key in draft.ledger if key.startswith(f"{PERIODS}.{name}.")]:
        draft.ledger[key] = draft.ledger.pop(key)
    if "TF" in (marks := "".join("T" if mark else "F" for mark in cyclic)).strip("F"):
        raise UnclearError(f"`{PERIODS}.{names[marks.index('TF') + 1]}.cyclic` is false between periods that repeat.")
    return names


def _seasons(draft: Draft, sites: list[Site]) -> list[str]:
    key = "schedule.seasonal"
    injection = draft.assume(f"{PERIODS}.injection.duration", YEAR / 2, "gas is stored from spring to autumn")
    withdrawal = draft.assume(f"{PERIODS}.withdrawal.duration", YEAR / 3, "gas is withdrawn in winter")
    if len({site.kind for site in sites}) == 1:
        draft.derive(f"{PERIODS}.withdrawal.kind", "producer", key)
    else:
        draft.derive(f"{PERIODS}.injection.producer.control", "shut", key)
        draft.derive(f"{PERIODS}.withdrawal.injector.control", "shut", key)
    if (rest := (YEAR - injection - withdrawal) / 2) < 0.01 * YEAR:
        return ["injection", "withdrawal"]
    for name in ("autumn", "spring"):
        draft.follow(f"{PERIODS}.{name}.duration", rest, "half of what injection and withdrawal leave of a year")
        draft.derive(f"{PERIODS}.{name}.kind", "shut", key)
    return ["injection", "autumn", "withdrawal", "spring"]


def _injection_then_monitoring(draft: Draft, scenario: Scenario) -> list[str]:
    injection, monitoring = f"{PERIODS}.injection.duration", f"{PERIODS}.monitoring.duration"
    draft.copy(injection, "schedule.injection_time")
    draft.copy(monitoring, "schedule.monitoring_time")
    if not draft.stated(DURATION) and not draft.stated(monitoring):
        draft.assume(monitoring, draft.keep(injection), "as long again as the injection")
    elif not draft.stated(DURATION):
        draft.assume(injection, scenario.years * YEAR, f"usual for {scenario.title}")
    elif not draft.stated(monitoring) and math.isclose(draft.peek(DURATION), draft.peek(injection)):
        return ["injection"]
    draft.derive(f"{PERIODS}.monitoring.injector.control", "shut", "the injectors stop when monitoring starts")
    return ["injection", "monitoring"]


def settle_spans(draft: Draft, names: list[str]) -> list[Span]:
    """The duration and the cycles of a schedule that has periods."""
    _settle_lengths(draft, names)
    periods = {
        name: Period(duration=draft.keep(f"{PERIODS}.{name}.duration"), cyclic=draft.keep(f"{PERIODS}.{name}.cyclic"))
        for name in names
    }
    cycle, once = (math.fsum(p.duration for p in periods.values() if p.cyclic == mark) for mark in (True, False))
    duration = draft.take(DURATION)
    if duration and cycle and not draft.stated(CYCLES) and not draft.stated("schedule.injection_time"):
        count = max(1, math.ceil(min((duration - once) / cycle, 1e12) - 0.02))
        cycles = draft.derive(CYCLES, count, f"{DURATION} over the length of a cycle")
    elif draft.peek("schedule.seasonal"):
        cycles = draft.assume(CYCLES, 3, "enough years to see the cycle repeat")
    else:
        cycles = draft.assume(CYCLES, 1, "the periods run once")
    refuse_many_steps(CYCLES, cycles * len(names))
    total = once + cycles * cycle
    # A run may stop within its last cycle, but every period must run.
    is_cut_short = duration and cycles > 1 and not once and total - cycle * (1 - 1e-6) < duration <= total
    if not is_cut_short:
        rivals = [CYCLES] if cycles > 1 else []
        duration = draft.derive(DURATION, total, "the sum of the periods in all cycles", *rivals, tolerance=0.02)
    laid_out = list(spans(periods, cycles, duration))
    if missed := [name for name in names if name not in {name for name, _, _ in laid_out}]:
        raise ConflictError(f"{draft.cite(DURATION)} ends before `{PERIODS}.{missed[0]}` starts.", DURATION, [])
    return laid_out


def _settle_lengths(draft: Draft, names: list[str]) -> None:
    keys = [f"{PERIODS}.{name}.duration" for name in names]
    missing = [key for key in keys if draft.keep(key) is None]
    if len(missing) > 1 or (missing and not draft.stated(DURATION)):
        raise UnclearError(f"`{missing[0]}` is not given. Give every period's length, or all but one and the duration.")
    for key in missing:
        rest = draft.take(DURATION) / (draft.take(CYCLES) or 1) - sum(filter(None, map(draft.keep, keys)))
        if rest <= 0:
            others = " and ".join(draft.cite(other) for other in keys if other != key)
            raise UnclearError(f"{draft.cite(DURATION)} is too short for {others}.")
        draft.derive(key, rest, f"what the other periods leave of {DURATION}")


def refuse_many_steps(key: str, steps: float) -> None:
    if steps > MAX_STEPS:
        raise ImpossibleError("too_large", f"`{key}` comes to {steps:,.0f} steps; the limit is {MAX_STEPS:,}.")
