"""The pressure limit of a well that is added or converted without one. It is that of the deck's own wells."""

from collections.abc import Collection
from dataclasses import replace

from jutulgpt.engines.decks.edits.deck_wells import DeckWells
from jutulgpt.engines.schedule_edits import ScheduleEdits, WellEvent
from jutulgpt.spec.stated_events import StatedEvent


def assume_pressure_limits(asked: ScheduleEdits, wells: DeckWells, unlimited: Collection[tuple[str, str]]) -> None:
    """Give a limit to each event that drills or converts, and whose key and well are listed."""
    for index, change in list(enumerate(asked.well_events)):
        if (change.key, change.well) not in unlimited or change.event.action not in ("convert", "drill"):
            continue
        others = [each for each in asked.well_events if each.well == change.well and each is not change]
        later = [each for each in others if each.threshold or each.time >= change.time]
        limits = wells.usual_pressure_limits(str(change.event.kind), change.time)
        if not limits or any(_has_pressure(each) and each.event.at == change.event.at for each in later):
            continue
        (_, first), *changes = limits
        ends = [each.time for each in later if each.threshold or each.event.kind or _has_pressure(each)]
        ends += [each.time for each in later if each.is_open is False]
        end = 0.0 if change.threshold else min(ends, default=float("inf"))
        followed = [(time, limit) for time, limit in changes if time < end]
        reason = f"as most of the deck's {change.event.kind}s have{', and it changes with theirs' if followed else ''}"
        wells.assume(f"{change.key}.bhp_limit", first, reason)
        asked.well_events[index] = replace(change, event=change.event.model_copy(update={"bhp_limit": first}))
        for time, limit in followed:
            event = StatedEvent.model_validate({"action": "change", "at": time, "bhp_limit": limit})
            asked.well_events.append(WellEvent(change.key, change.well, event, is_assumed=True))


def _has_pressure(change: WellEvent) -> bool:
    return bool(change.event.bhp or change.event.bhp_limit)
