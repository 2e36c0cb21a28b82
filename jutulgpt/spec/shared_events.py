"""Which of the events that act on many wells, such as `producers`, `P*` or a group, reach one of them."""

import math
from collections.abc import Mapping

from jutulgpt.spec.stated_events import StatedEvent
from jutulgpt.spec.wells import Well

_REOPENING = ("open", "reopen")


def names_well(event: StatedEvent, well: str) -> bool:
    """Return whether the event lists the well by its own name."""
    return well.lower() in map(str.lower, event.wells or ())


def reaching(name: str, well: Well, events: Mapping[str, StatedEvent]) -> dict[str, StatedEvent]:
    """Return the events without the shared ones that find the well not yet drilled, or shut for a reason of its own.

    A shared change of limits or of uptime also holds for a well that is drilled later. A shared shut-in that has not
    ended by the well's start is kept, since the well can neither flow then nor wait.
    """
    times = {key: event.at for key, event in events.items() if event.at is not None}
    timed = sorted(times, key=times.__getitem__)
    start = _start(name, well, events, timed)
    passed: set[str] = set()
    early_shut_ins: set[str] = set()
    is_shut_alone = is_left_shut = False
    for key in timed:
        event = events[key]
        is_shutting, is_opening = event.action == "shut", event.action in _REOPENING
        if names_well(event, name):
            is_shut_alone = is_shutting or (is_shut_alone and event.action in ("change", "perforate"))
            is_left_shut = is_left_shut and is_shut_alone
        elif times[key] >= (well.stop or math.inf):
            passed.add(key)
        elif times[key] < start or (is_opening and early_shut_ins and times[key] == start):
            if is_shutting:
                early_shut_ins.add(key)
            elif is_opening:
                passed |= {key, *early_shut_ins}
                early_shut_ins = set()
            elif not changes_only_limits(event):
                passed.add(key)
        elif is_shutting:
            is_left_shut = is_shut_alone
        elif is_opening and is_left_shut:
            passed.add(key)
            is_left_shut = False
    return {key: event for key, event in events.items() if key not in passed}


def changes_only_limits(event: StatedEvent) -> bool:
    return event.action == "change" and not (event.control or event.perforations) and event.skin is None


def _start(name: str, well: Well, events: Mapping[str, StatedEvent], timed: list[str]) -> float:
    """Return the time at which the well first opens, as far as its own keys and events tell."""
    drills = [events[key].at or 0.0 for key in timed if events[key].action == "drill"]
    if drills or well.start:
        return drills[0] if drills else well.start or 0.0
    is_field_shut = False
    for event in (events[key] for key in timed if events[key].action in ("shut", *_REOPENING)):
        if names_well(event, name):
            return (event.at or 0.0) if event.action == "open" and not is_field_shut else 0.0
        if event.action == "open" and not is_field_shut:
            break
        is_field_shut = event.action == "shut"
    return 0.0
