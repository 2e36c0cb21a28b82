"""The checks of a spec's events and groups after the solve, as one list."""

from collections.abc import Iterator

from jutulgpt.checks.event_replay import Replay
from jutulgpt.checks.events import events_took_effect, triggers_obeyed
from jutulgpt.checks.groups import group_targets_met
from jutulgpt.checks.workovers import workovers_done
from jutulgpt.engines.case import Case
from jutulgpt.engines.result import Result
from jutulgpt.ledger.findings import Finding
from jutulgpt.spec.arrays import Arrays
from jutulgpt.spec.events import Change, SetTargets
from jutulgpt.spec.model import Spec
from jutulgpt.spec.timeline import event_schedule


def operation_checks(spec: Spec) -> list[str]:
    """Return the names of the checks that apply to the spec."""
    schedule = event_schedule(spec)
    has_events = spec.events or schedule.triggers or any(e.time for e in schedule.events if isinstance(e, Change))
    has_targets = any(isinstance(action, SetTargets) for action in schedule.actions)
    return [*(["event_time", "event_effect"] if has_events else []), *(["group_target"] if has_targets else [])]


def operated_as_planned(spec: Spec, arrays: Arrays, case: Case, result: Result) -> Iterator[Finding]:
    """Hold the result to the spec's events, limits and group targets."""
    checks, schedule = operation_checks(spec), event_schedule(spec)
    if "event_time" in checks:
        yield from triggers_obeyed(schedule, case, result)
        yield from events_took_effect(schedule, case, result)
        yield from workovers_done(spec, arrays, case, Replay(schedule, result))
    if "group_target" in checks:
        yield from group_targets_met(schedule, result)
