"""Conditional events, written into a deck as actions."""

from collections.abc import Iterator
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import Literal

from jutulgpt.engines.case import PhaseName
from jutulgpt.engines.decks.deck import PHASES, Deck
from jutulgpt.engines.decks.edits.blocks import Block, Timeline, keys_of, with_room
from jutulgpt.engines.decks.edits.controls import STATUS_KEYWORDS, changed_record, status_keywords
from jutulgpt.engines.decks.edits.perforations import is_reconnected, perforation_keywords, restated_skin
from jutulgpt.engines.decks.schedule import well_records
from jutulgpt.engines.decks.writing import actions
from jutulgpt.engines.decks.writing.controls import control_keywords, possible_rates, stated_record, uptime_keywords
from jutulgpt.engines.decks.writing.targets import target_keywords
from jutulgpt.engines.schedule_edits import GroupEvent, ScheduleEdits, WellEvent
from jutulgpt.errors import UnclearError
from jutulgpt.formats.keywords import Item, Keyword
from jutulgpt.ledger.keys import Key
from jutulgpt.spec.events import FIELD, Threshold, Trigger

_BY_PRODUCTION: dict[Literal["voidage_replacement", "reinjection"], str] = {
    "voidage_replacement": "VREP",
    "reinjection": "REIN",
}
_LISTS_OF_A_WELL, _LISTS = 10, 11
"""These are items of WELLDIMS."""


def with_triggers(deck: Deck, asked: ScheduleEdits) -> Deck:
    """Return the deck with an action for each conditional event, from when all the wells that it names are there."""
    timeline = Timeline(deck)
    bodies: list[tuple[str, Threshold, Block, list[Keyword]]] = []
    for change in asked.well_events:
        if change.threshold:
            block = _first_block(timeline, change.threshold, change.well)
            bodies.append((change.name, change.threshold, block, list(_well_body(timeline, block, change, asked))))
    for each in asked.group_events:
        if each.threshold:
            block = _first_block(timeline, each.threshold, group=each.change.group)
            bodies.append((Key(each.key).name, each.threshold, block, list(_group_body(timeline, block, each))))
    for name, threshold in asked.stops.items():
        bodies.append((name, threshold, _first_block(timeline, threshold), [actions.end_of_run()]))
    if not bodies:
        return deck
    new: list[tuple[Block, list[Keyword]]] = list(_keeping_shut(timeline, asked))
    for number, (name, threshold, block, body) in enumerate(bodies, start=len(deck.all("ACTIONX")) + 1):
        trigger = Trigger(name, threshold, ())
        new.append((block, actions.action_keywords(trigger, number, body, deck.phases, deck.units)))
    events: list[WellEvent | GroupEvent] = [*asked.well_events, *asked.group_events]
    conditional = [each for each in events if each.threshold]
    deck = timeline.with_keywords(new, keys_of(conditional, *(f"events.{name}" for name in asked.stops)))
    if len(new) > len(bodies):
        sizes = deck.last("WELLDIMS")
        more = {item: (sizes.integer(item, default=1) if sizes else 1) + 1 for item in (_LISTS_OF_A_WELL, _LISTS)}
        deck = with_room(deck, "WELLDIMS", more)
    return with_room(deck, "ACTDIMS", dict(enumerate(actions.action_sizes(deck.keywords))))


def _first_block(timeline: Timeline, threshold: Threshold, well: str | None = None, group: str | None = None) -> Block:
    wells = {name for name in (well, threshold.well) if name}
    groups = {name for name in (group, threshold.group) if name} - {FIELD}
    for block in timeline.blocks:
        is_forecast = block.time >= timeline.schedule.forecast_start
        for keyword in (keyword for keyword in block.keywords if keyword.name in ("WELSPECS", "GRUPTREE")):
            groups -= {name for record in keyword.records for name in record[:2]}
        if is_forecast and wells <= block.settings.keys() and not groups:
            return block
    raise UnclearError(
        f"{timeline.deck.name} does not define {', '.join(sorted(wells | groups))} before its last step."
    )


def _well_body(timeline: Timeline, block: Block, change: WellEvent, asked: ScheduleEdits) -> Iterator[Keyword]:
    deck, well, event = timeline.deck, change.well, change.event
    if change.is_open is False:
        yield from actions.shut_list("ADD", [well])
        yield from status_keywords(well, is_open=False)
        return
    _refuse_later_changes(timeline, block, change, asked)
    if event.skin is not None:
        yield from restated_skin(timeline, block, change)
    if event.perforations:
        yield from perforation_keywords(timeline, block, change)
    if change.sets_control:
        before = stated_record(block.settings[well], deck.units)
        record = changed_record(before, change, deck.phases)
        yield from control_keywords({well: record}, deck.units, possible_rates(deck.phases))
        if change.is_open is None and well in _shuttable(asked):
            yield from actions.still_shut()
    if change.is_open:
        yield from actions.shut_list("DEL", [well] if well in _shuttable(asked) else [])
        yield from status_keywords(well, is_open=True)
    yield from uptime_keywords({well: event.uptime} if event.uptime else {})


def _refuse_later_changes(timeline: Timeline, first: Block, change: WellEvent, asked: ScheduleEdits) -> None:
    """Refuse an event that the schedule would undo, or whose meaning depends on what has happened before it."""
    well, event = change.well, change.event
    names = [*(STATUS_KEYWORDS if change.sets_control or change.is_open else ()), *(["WEFAC"] if event.uptime else [])]
    is_workover = event.perforations or event.skin is not None
    for block in (block for block in timeline.blocks if block.time > first.time):
        later = [keyword for keyword, _ in timeline.records(block, well, *names)]
        if later or (is_workover and is_reconnected(timeline, block, well)):
            what = f"{later[0].name} ({later[0].place})" if later else "a later change of its connections"
            raise UnclearError(
                f"`{change.key}` changes {well} on a condition, which {what} would undo. Give the event a time, "
                "which a run without it can show."
            )
    for other in (each for each in asked.well_events if each.threshold and each.well == well and each is not change):
        if (other.sets_control and change.sets_control) or (is_workover and other.event.skin is not None):
            raise UnclearError(f"`{change.key}` and `{other.key}` both change {well} on a condition. Give one a time.")


def _group_body(timeline: Timeline, first: Block, event: GroupEvent) -> Iterator[Keyword]:
    group = event.change.group
    if any(restates_targets(block, group) for block in timeline.blocks if block.time > first.time):
        raise UnclearError(
            f"`{event.key}` sets a target of {group} on a condition, which the schedule's later ones would undo. "
            "Give the event a time, which a run without it can show."
        )
    stated = {item for keyword in timeline.deck.all("GCONINJE") for record in keyword.records for item in record[2:3]}
    modes = [mode for mode, word in _BY_PRODUCTION.items() if word in map(str.upper, filter(None, stated))]
    earlier = [replace(each, mode=mode) for each in event.change.targets if each.kind == "injector" for mode in modes]
    return target_keywords(
        event.change, earlier, timeline.deck.phases, timeline.deck.units, True, group_records(timeline, first, group)
    )


def group_records(timeline: Timeline, until: Block, group: str) -> dict[PhaseName | None, list[Item]]:
    """Return a group's last record of GCONPROD (under None), and of GCONINJE for each phase, by a block."""
    found: dict[PhaseName | None, list[Item]] = {}
    keywords = (keyword for block in timeline.blocks if block.time <= until.time for keyword in block.keywords)
    for keyword in (keyword for keyword in keywords if keyword.name in ("GCONPROD", "GCONINJE")):
        for record in (record for record, name in well_records(keyword) if fnmatchcase(group, name)):
            injected = [phase for phase in PHASES if keyword.word(1, record)[:1] == phase[0].upper()]
            found[injected[0] if injected and keyword.name == "GCONINJE" else None] = keyword.records[record]
    return found


def restates_targets(block: Block, group: str) -> bool:
    keywords = (keyword for keyword in block.keywords if keyword.name in ("GCONPROD", "GCONINJE", "GRUPTARG"))
    return any(fnmatchcase(group, name) for keyword in keywords for _, name in well_records(keyword))


def _shuttable(asked: ScheduleEdits) -> set[str]:
    return {change.well for change in asked.well_events if change.threshold and change.is_open is False}


def _keeping_shut(timeline: Timeline, asked: ScheduleEdits) -> Iterator[tuple[Block, list[Keyword]]]:
    """Yield the keywords that keep a well shut after an action has shut it, until a timed event opens it."""
    wells = sorted(_shuttable(asked))
    if wells and not any(keyword.item(0) == actions.SHUT_LIST for keyword in timeline.deck.all("WLIST")):
        yield timeline.blocks[0], list(actions.shut_list("NEW"))
    for block in timeline.blocks[1:]:
        changes = (change for well in wells for change in asked.timed(well) if timeline.at(change.time) is block)
        keywords = list(actions.shut_list("DEL", [change.well for change in changes if change.is_open]))
        if any(any(timeline.records(block, well, *STATUS_KEYWORDS)) for well in wells):
            yield block, [*keywords, *actions.still_shut()]
