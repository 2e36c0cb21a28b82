"""The controls and events that a spec can state and JutulDarcy cannot follow."""

from jutulgpt.spec.events import EventSchedule, Perforate, SetSkin, SetTargets


def refused_events(schedule: EventSchedule) -> list[str]:
    """Return a noun phrase for each thing in the schedule that cannot be rendered."""
    controls = [event.control for event in schedule.control_events]
    kinds = {type(action) for action in schedule.actions}
    is_stated = {
        "tubing-head pressure (thp, thp_limit)": any(each.thp or each.thp_limit for each in controls),
        "reservoir-volume rates (reservoir_rate)": any(each.reservoir_rate for each in controls),
        "uptime": any(each.uptime for each in controls),
        "events on a condition": bool(schedule.triggers),
        "changes of perforations or skin": bool(kinds & {Perforate, SetSkin}),
        "group targets": SetTargets in kinds,
    }
    return [phrase for phrase, stated in is_stated.items() if stated]
