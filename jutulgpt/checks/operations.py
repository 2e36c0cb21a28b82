"""The checks of a spec's events and groups after the solve."""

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


def has_events(spec: Spec) -> bool:
    schedule = event_schedule(spec)
    return bool(spec.events or schedule.triggers or any(e.time for e in schedule.events if isinstance(e, Change)))


def has_group_targets(spec: Spec) -> bool:
    return any(isinstance(action, SetTargets) for action in event_schedule(spec).actions)


def event_times(spec: Spec, _arrays: Arrays, case: Case, result: Result) -> Iterator[Finding]:
    return triggers_obeyed(event_schedule(spec), case, result)


def event_effects(spec: Spec, arrays: Arrays, case: Case, result: Result) -> Iterator[Finding]:
    schedule = event_schedule(spec)
    yield from events_took_effect(schedule, case, result)
    yield from workovers_done(spec, arrays, case, Replay(schedule, result))


def group_targets(spec: Spec, _arrays: Arrays, _case: Case, result: Result) -> Iterator[Finding]:
    return group_targets_met(event_schedule(spec), result)
