"""The controls and events that a spec can state and JutulDarcy cannot follow."""

from jutulgpt.spec.events import EventSchedule, SetTargets


def refused_events(schedule: EventSchedule) -> list[str]:
    """Return a noun phrase for each thing in the schedule that only OPM Flow can run."""
    has_lift = any(event.control.thp or event.control.thp_limit for event in schedule.control_events)
    return ["tubing-head pressure (thp, thp_limit)"] if has_lift else []


def has_reservoir_rates(schedule: EventSchedule) -> bool:
    """Return whether a well or a group is held to a volume in the reservoir."""
    targets = [target for action in schedule.actions if isinstance(action, SetTargets) for target in action.targets]
    is_of_a_group = any(target.mode in ("reservoir_rate", "voidage_replacement") for target in targets)
    return is_of_a_group or any(event.control.control == "reservoir_rate" for event in schedule.control_events)
