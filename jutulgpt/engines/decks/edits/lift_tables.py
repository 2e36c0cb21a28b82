"""The lift table and tubing-head limit of a well that is added or converted. They are those of the deck's own wells."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from jutulgpt.engines.decks.edits.deck_wells import DeckWells
from jutulgpt.engines.decks.schedule import Setting
from jutulgpt.engines.decks.writing.controls import ITEMS, TABLE_ITEM, stated_record
from jutulgpt.engines.schedule_edits import ScheduleEdits, WellEvent
from jutulgpt.formats.keywords import format_item
from jutulgpt.spec.controls import Kind
from jutulgpt.spec.stated_events import StatedEvent
from jutulgpt.units.systems import Units


class _Lift(NamedTuple):
    thp: float | None = None
    """It is in Pa."""
    table: str | None = None
    amount: str | None = None
    """A producer has this much artificial lift, as the deck writes it."""

    def items(self, kind: Kind, units: Units) -> dict[int, str | None]:
        """Return the items of a control's record that state it."""
        thp = format_item(self.thp / units["pressure"].factor) if self.thp else None
        items = {ITEMS[kind]["thp"]: thp, TABLE_ITEM[kind]: self.table}
        return items | {TABLE_ITEM[kind] + 1: self.amount} if kind == "producer" else items


def assume_lift_tables(asked: ScheduleEdits, wells: DeckWells, unlimited: Collection[tuple[str, str]]) -> None:
    """Give the usual table to each event that drills or converts, if it has a tubing-head pressure or is listed.

    Without the tubing-head limit of its neighbours, such a well would draw down further than any of them can.
    """
    for index, change in list(enumerate(asked.well_events)):
        event = change.event
        has_own_thp = bool(event.thp or event.thp_limit)
        if event.action not in ("convert", "drill") or event.kind is None:
            continue
        if (change.key, change.well) not in unlimited and not (has_own_thp and change.well in asked.new_wells):
            continue
        (_, first), *later = _usual_lifts(wells, event.kind, change.time)
        conversions = [each.time for each in asked.timed(change.well) if each.event.kind and each.time > change.time]
        end = 0.0 if change.threshold or has_own_thp else min(conversions, default=float("inf"))
        followed = [(time, lift) for time, lift in later if time < end]
        named = next((lift for lift in (first, *(lift for _, lift in followed)) if lift.table), None)
        if named is None:
            continue
        reason = f"as most of the deck's {event.kind}s have{', and it changes with theirs' if followed else ''}"
        wells.assume(f"{change.key}.lift_table_number", named.table, reason)
        if not has_own_thp:
            wells.assume(f"{change.key}.thp_limit", named.thp, reason)
        asked.well_events[index] = replace(change, lift=first.items(event.kind, wells.deck.units))
        for time, lift in followed:
            step = StatedEvent.model_validate({"action": "change", "at": time})
            items = lift.items(event.kind, wells.deck.units)
            asked.well_events.append(WellEvent(change.key, change.well, step, is_assumed=True, lift=items))


def _usual_lifts(wells: DeckWells, kind: Kind, since: float) -> list[tuple[float, _Lift]]:
    """Return what most wells of a kind have at a time, and then each later change of that."""
    changes, now = [(since, _Lift())], wells.timeline.at(since).time
    for block in wells.timeline.blocks:
        settings = [each for each in block.settings.values() if each.kind == kind and not each.is_history]
        for lift, _ in Counter(_lift_of(setting, wells.deck.units) for setting in settings).most_common(1):
            if block.time <= now:
                changes = [(since, lift)]
            elif lift != changes[-1][1]:
                changes.append((block.time, lift))
    return changes


def _lift_of(setting: Setting, units: Units) -> _Lift:
    """Return a control's lift, or none where no tubing-head pressure holds or limits the well."""
    record, item = stated_record(setting, units), TABLE_ITEM[setting.kind]
    table, amount = record.items.get(item), record.items.get(item + 1) if setting.kind == "producer" else None
    if not record.values.get("thp") or str(table or 0) == "0":
        return _Lift()
    return _Lift(record.values["thp"], str(table), str(amount) if amount else None)
