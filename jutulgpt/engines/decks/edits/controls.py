"""New controls for a deck's wells. Each is stated again wherever the deck's later records would undo it."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace

from jutulgpt.engines.case import SURFACE_RATES, PhaseName, Target
from jutulgpt.engines.decks.deck import Deck
from jutulgpt.engines.decks.edits.blocks import Block, Timeline, keys_of, without_records
from jutulgpt.engines.decks.schedule import CONTROLS, names_connections
from jutulgpt.engines.decks.writing.controls import (
    TABLE_ITEM,
    WellRecord,
    control_keywords,
    injected,
    stated_record,
    surface_rate,
    uptime_keywords,
)
from jutulgpt.engines.decks.writing.text import listed
from jutulgpt.engines.schedule_edits import WellEvent
from jutulgpt.errors import UnclearError
from jutulgpt.formats.keywords import Keyword
from jutulgpt.spec.controls import Kind

STATUS_KEYWORDS = (*CONTROLS, "WELOPEN", "WTMULT")
_NO_WAY_TO_FOLLOW = ("WTADD", "WELCNTL", "WLISTARG", "WCONINJP", "WCONINJ", "WCYCLE")
_Role = tuple[Kind, PhaseName | None]


def changed_record(before: WellRecord, change: WellEvent, phases: Collection[PhaseName]) -> WellRecord:
    """Return the control with what an event states. An old target goes, unless it is a pressure, which is a limit."""
    event, record = change.event, before
    if (kind := event.kind or before.kind) != before.kind:
        record = WellRecord(kind, None, "other", {}, before.is_open)
    if kind == "injector" and event.phase and injected(event.phase) != record.phase:
        kept: dict[Target, float] = {target: value for target, value in record.values.items() if target == "bhp"}
        record = WellRecord(kind, injected(event.phase), "bhp" if record.target == "bhp" else "other", kept)
        record = replace(record, is_open=before.is_open)
    record = replace(record, items={**record.items, **change.lift})
    rate = _surface_rate(record, change, phases)
    values, target = dict(record.values), record.target
    if event.control and event.control != "shut":
        if target not in ("bhp", "thp"):
            values.pop(target, None)
        target = rate if event.control == "rate" else event.control
    stated: list[tuple[Target, float | None]] = [
        *((rate, number) for number in (event.rate_limit, event.rate)),
        *(("bhp", number) for number in (event.bhp_limit, event.bhp)),
        *(("thp", number) for number in (event.thp_limit, event.thp)),
        ("reservoir_rate", event.reservoir_rate),
    ]
    values |= {name: number for name, number in stated if number is not None}
    if target not in values and target in record.values:
        values[target] = record.values[target]
    if target not in (*values, "group"):
        raise UnclearError(f"`{change.key}` leaves well {change.well} without a target. Give it a rate or a bhp too.")
    if (event.thp or event.thp_limit) and str(record.items.get(TABLE_ITEM[kind]) or 0) == "0":
        raise UnclearError(f"`{change.key}` gives {change.well} a tubing-head pressure, but it has no lift table.")
    return replace(record, target=target, values=values)


def _surface_rate(record: WellRecord, change: WellEvent, phases: Collection[PhaseName]) -> Target:
    """Return the rate that an event's `rate` is: of the phase that it names, or else the one that the well has."""
    held = [target for target in (record.target, *record.values) if target in SURFACE_RATES]
    if held and not change.event.phase:
        return held[0]
    return surface_rate(record.kind, change.event.phase or ("oil" if "oil" in phases else "total"), phases)


@dataclass
class _Overrides:
    """What the events so far hold a well to, whatever the deck goes on to state."""

    phases: Collection[PhaseName]
    changes: list[tuple[WellEvent, _Role | None]] = field(default_factory=list)
    """Each holds while the well has the role beside it, and a conversion holds in any."""
    is_open: bool | None = None

    def add(self, change: WellEvent, stated: WellRecord) -> None:
        if change.sets_control:
            now = self.record(stated)
            self.changes.append(
                (change, None if change.event.action in ("convert", "drill") else (now.kind, now.phase))
            )
        if change.is_open is not None:
            self.is_open = change.is_open

    def record(self, stated: WellRecord) -> WellRecord:
        record = stated
        for change, role in self.changes:
            if role in (None, (record.kind, record.phase)):
                record = changed_record(record, change, self.phases)
        return record if self.is_open is None else replace(record, is_open=self.is_open)


def planned_records(timeline: Timeline, well: str, changes: Sequence[WellEvent]) -> Iterator[tuple[Block, WellRecord]]:
    """Yield the well's control wherever a timed event or the deck changes it, from the well's first control on."""
    overrides, last = _Overrides(timeline.deck.phases), None
    for block in timeline.since_definition(well):
        own = [change for change in changes if timeline.at(change.time) is block]
        setting = block.settings.get(well)
        if setting is None and own:
            raise UnclearError(f"`{own[0].key}` comes before the first control of {well} in {timeline.deck.name}.")
        if setting is None or (setting is last and not own):
            continue
        stated, last = stated_record(setting, timeline.deck.units), setting
        for change in own:
            overrides.add(change, stated)
        if overrides.is_open and setting.is_open:
            # From here the deck has the well open itself, so it may shut it again.
            overrides.is_open = None
        if overrides.changes and setting.computed:
            keyword = next(iter(setting.computed.values()))
            raise UnclearError(
                f"`{overrides.changes[0][0].key}` cannot change {well}: {keyword.name} ({keyword.place}) takes its "
                "control from a user-defined quantity. Edit the deck instead."
            )
        yield block, overrides.record(stated)


def with_controls(deck: Deck, well: str, changes: Sequence[WellEvent]) -> Deck:
    """Return the deck with timed events that open or shut one well or change its control, given in order of time."""
    timeline, why = Timeline(deck), keys_of(changes)
    for keyword in deck.all(*_NO_WAY_TO_FOLLOW)[:1]:
        raise UnclearError(f"`{why}` cannot be followed: {keyword.name} ({keyword.place}) sets wells' controls too.")
    new: list[tuple[Block, Iterator[Keyword]]] = []
    dropped: list[tuple[Keyword, int]] = []
    planned = list(planned_records(timeline, well, changes))
    is_changed = False
    for block, record in planned:
        stated = stated_record(block.settings[well], deck.units)
        if replace(record, is_open=stated.is_open) != stated or (is_changed and record == stated):
            is_changed = record != stated
            if is_changed or not any(timeline.records(block, well, *CONTROLS[:-1])):
                new.append((block, control_keywords({well: record}, deck.units)))
                dropped += _own_records(timeline, block, well)
        elif record != stated or any(timeline.at(change.time) is block for change in changes):
            new.append((block, status_keywords(well, record.is_open)))
    for change in changes:
        is_ever_open = any(record.is_open for block, record in planned if block.time >= timeline.at(change.time).time)
        if change.sets_control and change.is_open is None and not (is_ever_open or change.is_assumed):
            raise UnclearError(f"`{change.key}` has no effect, since {well} is shut from then on. Use `action=open`.")
    return without_records(timeline.with_keywords(new, why), dropped, why)


def status_keywords(well: str, is_open: bool) -> Iterator[Keyword]:
    return listed("WELOPEN", "Name, status", [[well, "OPEN" if is_open else "SHUT"]])


def _own_records(timeline: Timeline, block: Block, well: str) -> list[tuple[Keyword, int]]:
    """Return the records of a block that are for this well alone, and that a whole new control replaces."""
    records = timeline.records(block, well, *STATUS_KEYWORDS)
    return [each for each in records if each[0].item(0, each[1]) == well and not names_connections(*each)]


def with_uptimes(deck: Deck, well: str, changes: Sequence[WellEvent]) -> Deck:
    """Return the deck with a WEFAC at each of the events, and after each later one of the deck's for the well."""
    timeline, uptime, new = Timeline(deck), None, []
    for block in timeline.since_definition(well):
        own = [change.event.uptime for change in changes if timeline.at(change.time) is block]
        uptime = own[-1] if own else uptime
        if uptime and (own or any(timeline.records(block, well, "WEFAC"))):
            new.append((block, uptime_keywords({well: uptime})))
    return timeline.with_keywords(new, keys_of(changes))
