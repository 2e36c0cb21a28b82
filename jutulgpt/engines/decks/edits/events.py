"""New wells, events, economic limits and group targets, written into a deck's schedule."""

from collections.abc import Iterator, Sequence

from jutulgpt.engines.decks.deck import Deck
from jutulgpt.engines.decks.edits.blocks import Block, Timeline, keys_of, with_break, with_room
from jutulgpt.engines.decks.edits.controls import with_controls, with_uptimes
from jutulgpt.engines.decks.edits.deck_wells import DeckWells
from jutulgpt.engines.decks.edits.editors import editable
from jutulgpt.engines.decks.edits.perforations import COMPDAT_ITEMS, connections, moved, require_active, with_workovers
from jutulgpt.engines.decks.edits.triggers import group_records, restates_targets, with_triggers
from jutulgpt.engines.decks.schedule import well_records
from jutulgpt.engines.decks.writing.actions import gas_oil_unit
from jutulgpt.engines.decks.writing.targets import target_keywords
from jutulgpt.engines.decks.writing.text import Record, listed
from jutulgpt.engines.schedule_edits import GroupEvent, NewWell, ScheduleEdits, WellEvent
from jutulgpt.errors import UnclearError
from jutulgpt.formats.keywords import Keyword
from jutulgpt.spec.events import GroupTarget, SetTargets, Threshold

_WECON_ITEMS = {"oil_rate": 1, "gas_rate": 2, "water_cut": 3, "gas_oil_ratio": 4}
_RATIOS, _WORKOVER = (3, 4, 5), 6
_PREFERRED_PHASE = 5
"""These are items of WECON and of WELSPECS."""


def with_schedule_edits(deck: Deck, asked: ScheduleEdits, wells: DeckWells) -> Deck:
    """Return the deck with all that is asked of its schedule. What that leads to assume is added to `wells`."""
    for time in asked.times:
        deck = with_break(deck, time)
    for well, cell in asked.moves.items():
        deck, has_dropped = moved(deck, well, cell)
        if has_dropped:
            reason = "the connection factors and Kh in COMPDAT were for the cells that the well has left"
            wells.assume(f"wells.{well}.well_index", "peaceman", reason)
    for well, new in asked.new_wells.items():
        deck = _with_well(deck, new, asked.timed(well)[0])
    changed = dict.fromkeys(change.well for change in asked.well_events)
    for well, changes in ((well, asked.timed(well)) for well in changed):
        if workovers := [each for each in changes if each.event.perforations or each.event.skin is not None]:
            deck = with_workovers(deck, well, workovers)
        if controls := [each for each in changes if each.sets_control or each.is_open is not None]:
            deck = with_controls(_with_preferred_phase(deck, controls[0]), well, controls)
        if uptimes := [each for each in changes if each.event.uptime]:
            deck = with_uptimes(deck, well, uptimes)
    if asked.limits:
        deck = _with_limits(Timeline(deck), asked.limits)
    if timed := [each for each in asked.group_events if each.threshold is None]:
        deck = _with_targets(Timeline(deck), timed)
    deck = with_triggers(deck, asked)
    return _with_room_for_wells(deck) if asked.new_wells or changed else deck


def _preferred_phase(deck: Deck, change: WellEvent) -> str:
    event = change.event
    produced = next(phase for phase in ("oil", "gas", "water") if phase in deck.phases)
    return (event.phase if event.kind == "injector" and event.phase else produced).upper()


def _with_well(deck: Deck, new: NewWell, drill: WellEvent) -> Deck:
    """Return the deck with a well that is defined, perforated and open, and whose control is still to be written."""
    timeline, well, (i, j), (first, last) = Timeline(deck), drill.well, new.cell, new.layers
    require_active(deck, [(i, j, k) for k in range(first, last + 1)], f"wells.{well}.cell")
    head: Record = [well, new.group, i, j, None, _preferred_phase(deck, drill)]
    diameter = 2 * new.radius / deck.units["length"].factor
    bore: Record = [well, i, j, first, last, "OPEN", None, None, diameter, None, new.skin]
    keywords = [
        *listed("WELSPECS", "Name, group, i, j, depth of the BHP, phase", [head]),
        *listed("COMPDAT", COMPDAT_ITEMS, [bore]),
        *listed("WCONPROD", "Its control", [[well, "OPEN", "BHP"]]),
    ]
    return timeline.with_keywords([(timeline.at(drill.time), keywords)], f"wells.{well}")


def _with_preferred_phase(deck: Deck, change: WellEvent) -> Deck:
    """Return the deck with the phase in WELSPECS that suits a well which is converted from its first control on."""
    timeline = Timeline(deck)
    first = next(block for block in timeline.blocks if change.well in block.settings)
    if change.event.action != "convert" or timeline.at(change.time) is not first:
        return deck
    edits = {}
    for keyword in deck.all("WELSPECS"):
        records = editable(keyword)
        for items in (records[record] for record, name in well_records(keyword) if name == change.well):
            items += [None] * (_PREFERRED_PHASE + 1 - len(items))
            items[_PREFERRED_PHASE] = _preferred_phase(deck, change)
            edits[keyword] = [keyword.with_records(records, f"Changed: {change.key}")]
    return deck.replaced(edits)


def _with_limits(timeline: Timeline, limits: dict[str, list[Threshold]]) -> Deck:
    """Return the deck with a WECON where each well is defined or its history ends, and after each of the deck's own."""
    records: dict[float, list[Record]] = {}
    for well, own in limits.items():
        stated: list[tuple[Keyword, int]] = []
        blocks = timeline.since_definition(well)
        first = max(blocks[0].time, timeline.schedule.forecast_start)
        for block in blocks:
            stated += (anew := list(timeline.records(block, well, "WECON")))
            if block.time == first or (anew and block.time > first):
                records.setdefault(block.time, []).append(_wecon(timeline.deck, well, own, stated[-1:]))
    about = "Name, least oil and gas rates, highest water cut, gas-oil ratio and water-gas ratio, what is shut"
    new = [(timeline.at(time), listed("WECON", about, each)) for time, each in records.items()]
    return timeline.with_keywords(new, "economic limits")


def _wecon(deck: Deck, well: str, limits: list[Threshold], stated: list[tuple[Keyword, int]]) -> Record:
    items: Record = [well, *(stated[0][0].records[stated[0][1]][1:] if stated else [])]
    items += [None] * (_WORKOVER + 1 - len(items))
    units = {"oil_rate": deck.units["liquid_rate"].factor, "gas_rate": deck.units["gas_rate"].factor}
    units |= {"water_cut": 1.0, "gas_oil_ratio": gas_oil_unit(deck.units)}
    if unknown := [limit.quantity for limit in limits if limit.quantity not in _WECON_ITEMS]:
        raise UnclearError(f"WECON has no limit on the {unknown[0].replace('_', ' ')} of {well}. Use an event.")
    new = {_WECON_ITEMS[limit.quantity]: limit.value / units[limit.quantity] for limit in limits}
    if new.keys() & _RATIOS:
        for keyword, record in stated:
            has_others = any(keyword.number(item, record) for item in _RATIOS if item not in new)
            if has_others and keyword.word(_WORKOVER, record) != "WELL":
                raise UnclearError(
                    f"The limit cannot shut {well}, since WECON ({keyword.place}) does something else at its other "
                    "ratios, and a well has one such response. Edit the deck instead."
                )
        items[_WORKOVER] = "WELL"
    return [new.get(index, item) for index, item in enumerate(items)]


def _with_targets(timeline: Timeline, events: Sequence[GroupEvent]) -> Deck:
    """Return the deck with each target from its time, and again after each of the deck's own for the same stream."""
    deck, new = timeline.deck, list[tuple[Block, Iterator[Keyword]]]()
    held: dict[str, dict[str, GroupTarget]] = {}
    for block in timeline.blocks:
        own = [each.change for each in events if timeline.at(each.change.time) is block]
        for change in own:
            streams = held.setdefault(change.group, {})
            streams |= {target.phase if target.kind == "injector" else "": target for target in change.targets}
        for group, streams in held.items():
            if any(change.group == group for change in own) or restates_targets(block, group):
                change = SetTargets(block.time, group, tuple(streams.values()))
                stated = group_records(timeline, block, group)
                new.append((block, target_keywords(change, [], deck.phases, deck.units, stated=stated)))
    return timeline.with_keywords(new, keys_of(events))


def _with_room_for_wells(deck: Deck) -> Deck:
    wells = DeckWells(deck)
    timeline, groups = wells.timeline, wells.groups
    most = max(len(connections(timeline, well, timeline.blocks[-1])) for well in timeline.schedule.wells)
    sizes = [len(timeline.schedule.wells), most, len(groups) - 1, wells.largest_group]
    return with_room(deck, "WELLDIMS", dict(enumerate(sizes)))
