"""The events of a spec that a deck for Flow cannot state."""

from collections.abc import Collection, Iterable, Iterator

from jutulgpt.spec.events import Action, EventSchedule, Perforate, SetSkin, SetTargets


def events_beyond_flow(schedule: EventSchedule) -> Iterator[str]:
    """Yield a phrase for each such event."""
    for trigger in schedule.triggers:
        if trigger.threshold.quantity in ("temperature", "cooling"):
            yield f"a condition on temperature ({trigger.name})"
    conditional = [action for trigger in schedule.triggers for action in trigger.actions]
    later = [event for event in schedule.events if isinstance(event, Perforate | SetSkin) and event.time > 0]
    # COMPDAT states a skin together with whether each perforation is open, which has to be known beforehand.
    unknown = _wells_of(later, SetSkin) & _wells_of(conditional, Perforate)
    for trigger in schedule.triggers:
        others = [action for other in schedule.triggers if other is not trigger for action in other.actions]
        skins = _wells_of(trigger.actions, SetSkin) - _wells_of(trigger.actions, Perforate)
        unknown |= skins & _wells_of([*others, *later], Perforate)
    if unknown:
        wells = ", ".join(sorted(unknown))
        yield f"a new skin and new perforations for one well, where a condition decides which comes first ({wells})"


def targets_beyond_flow(schedule: EventSchedule, phases: Collection[str]) -> Iterator[str]:
    """Yield a phrase for a target on which Flow would abort as soon as the wells fell short of it."""
    targets = [target for action in schedule.actions if isinstance(action, SetTargets) for target in action.targets]
    if "oil" not in phases and any(target.mode == "reservoir_rate" for target in targets):
        yield "a group's reservoir_rate in a model without oil"


def _wells_of(actions: Iterable[Action], kind: type[Perforate] | type[SetSkin]) -> set[str]:
    return {action.well for action in actions if isinstance(action, kind)}
