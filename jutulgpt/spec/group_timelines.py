"""The groups' targets in time and their triggers."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from jutulgpt.errors import UnclearError
from jutulgpt.spec.events import FIELD, EventSchedule, GroupTarget, SetControl, SetTargets, Threshold, Trigger
from jutulgpt.spec.groups import INJECTION_TARGETS, PRODUCTION_TARGETS, GroupTargets
from jutulgpt.spec.stated_events import StatedEvent

Stated = dict[str, float]
"""A group's targets by their fields."""


def stated_targets(part: GroupTargets | None) -> Stated:
    return {name: value for name in GroupTargets.model_fields if (value := getattr(part, name, None))}


def replaced_targets(before: Stated, event: StatedEvent) -> Stated:
    """Return the targets after an event, whose own replace all that are to produce, or all that are to inject."""
    new = stated_targets(event.targets)
    dropped = [name for side in (PRODUCTION_TARGETS, INJECTION_TARGETS) if new.keys() & side for name in side]
    return {name: value for name, value in before.items() if name not in dropped} | new


def typed_targets(group: str, stated: Stated, injected: Collection[str]) -> tuple[GroupTarget, ...]:
    """Return the targets for a group that injects these phases. Of two, water replaces voidage and gas is put back."""
    targets: dict[tuple[str, str], tuple[str, GroupTarget]] = {}
    for name, value in stated.items():
        phase: Any = name.partition("_")[0]
        if name == "reservoir_rate":
            target = GroupTarget("producer", "reservoir_rate", "total", value)
        elif name in PRODUCTION_TARGETS:
            target = GroupTarget("producer", "rate", phase, value)
        elif name in ("voidage_replacement", "reinjection"):
            liked = ("water", "gas") if name == "voidage_replacement" else ("gas", "water")
            phase = next((each for each in (*liked, "oil") if each in injected), liked[0])
            target = GroupTarget("injector", name, phase, value)  # type: ignore[arg-type]
        else:
            target = GroupTarget("injector", "rate", phase, value)
        other, _ = targets.setdefault((target.kind, phase if target.kind == "injector" else ""), (name, target))
        if other != name:
            raise UnclearError(f"The group {group} has `{other}` and `{name}` for the same wells. Keep one of them.")
    return tuple(target for _, target in targets.values())


def _injected_phases(schedule: EventSchedule, group: str) -> dict[float, set[str]]:
    """Return what the group's open injectors may inject from each time on. With none open, it is all they ever do."""
    members = set(schedule.members(group))

    def phases(controls: Any) -> set[str]:
        own = (control for well, control in controls if well in members and control.control != "shut")
        return {control.phase for control in own if control.kind == "injector"}

    actions = [action for trigger in schedule.triggers for action in trigger.actions]
    on_conditions = phases((action.well, action.control) for action in actions if isinstance(action, SetControl))
    ever = phases((event.well, event.control) for event in schedule.control_events)
    return {stage.start: phases(stage.controls.items()) | on_conditions or ever for stage in schedule.stages()}


def group_timeline(
    group: str,
    first: Stated,
    events: Mapping[str, StatedEvent],
    watched: Mapping[str, Threshold],
    schedule: EventSchedule,
) -> Iterator[SetTargets | Trigger]:
    """Yield the group's targets. `events` are those that change them, and `schedule` has the wells' controls."""
    injected_from = _injected_phases(schedule, group)
    stated, injected, timed = first, set[str](), list[SetTargets]()
    for time in sorted({*injected_from, *(event.at for event in events.values() if event.at is not None)}):
        injected = injected_from.get(time, injected)
        for event in events.values():
            stated = replaced_targets(stated, event) if event.at == time else stated
        targets = typed_targets(group, stated, injected)
        if targets != (timed[-1].targets if timed else ()):
            timed.append(SetTargets(time, group, targets))
    yield from timed
    sides = {frozenset(name in PRODUCTION_TARGETS for name in stated_targets(events[each].targets)) for each in watched}
    for name, threshold in watched.items():
        if len(sides) > 1 or any(change.time for change in timed):
            raise UnclearError(
                f"`events.{name}` sets a target of {group} on a condition, but its other targets change too. "
                "Give the event a time, which a run without it can show."
            )
        targets = typed_targets(group, replaced_targets(stated, events[name]), injected)
        yield Trigger(name, threshold, (SetTargets(0.0, group, targets),))


def refuse_unfit_targets(schedule: EventSchedule) -> None:
    """Refuse a target that no well could follow, and a well that a target of its group and of the field would share."""
    controls = [event for event in schedule.control_events if event.control.control != "shut"]
    roles = {(event.well, event.control.kind, event.control.phase) for event in controls}
    led: dict[tuple[str, str], set[str]] = {}
    for change in schedule.actions:
        for target in change.targets if isinstance(change, SetTargets) else ():
            assert isinstance(change, SetTargets)
            members = set(schedule.members(change.group))
            kinds = {(kind, phase if kind == "injector" else "") for well, kind, phase in roles if well in members}
            role = (target.kind, target.phase if target.kind == "injector" else "")
            if role not in kinds:
                who = f"{role[1]} {role[0]}".strip()
                raise UnclearError(f"The group {change.group} has a target for its {who}s, but no such well flows.")
            if target.mode in ("voidage_replacement", "reinjection") and ("producer", "") not in kinds:
                raise UnclearError(f"The group {change.group} has no producer, which its `{target.mode}` needs.")
            led.setdefault(role, set()).add(change.group)
    for (kind, _), groups in led.items():
        if FIELD in groups and len(groups) > 1:
            raise UnclearError(
                f"The field and the group {min(groups - {FIELD})} both have a target for their {kind}s. A well can "
                "follow one such target: give one to the field, or one to each group."
            )
