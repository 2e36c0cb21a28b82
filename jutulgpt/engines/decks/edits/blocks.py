"""Putting keywords into a deck's schedule at a time."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import timedelta

import numpy as np

from jutulgpt.engines.decks.deck import Deck
from jutulgpt.engines.decks.schedule import Schedule, Setting, date_record, read_schedule, unconditional, well_records
from jutulgpt.engines.decks.writing.text import report_steps
from jutulgpt.engines.schedule_edits import GroupEvent, WellEvent
from jutulgpt.formats.keywords import Item, Keyword, added
from jutulgpt.units.constants import DAY

_SAME_MOMENT = 0.01
"""Times that differ by fewer seconds than this are the same. Flow's clock counts milliseconds."""


@dataclass(frozen=True)
class Block:
    """The keywords that take effect at one time, and the TSTEP or DATES that leads on from it."""

    time: float
    keywords: list[Keyword]
    clock: Keyword
    settings: Mapping[str, Setting]
    """The wells have these controls after the keywords."""


class Timeline:
    def __init__(self, deck: Deck) -> None:
        self.deck = deck
        self.schedule = schedule = read_schedule(deck)
        self.blocks: list[Block] = []
        stages = {[0.0, *schedule.times][step]: settings for step, settings in schedule.stages.items()}
        time, keywords, settings = 0.0, list[Keyword](), stages.get(0.0, {})
        for keyword in unconditional(deck):
            if schedule.clocks.get(keyword, time) > time:
                settings = stages.get(time, settings)
                self.blocks.append(Block(time, keywords, keyword, settings))
                time, keywords = schedule.clocks[keyword], []
            else:
                keywords.append(keyword)

    def at(self, time: float) -> Block:
        """Return the block that is in force at a time."""
        return [block for block in self.blocks if block.time < time + _SAME_MOMENT][-1]

    def records(self, block: Block, well: str, *names: str) -> Iterator[tuple[Keyword, int]]:
        """Yield each record of some keywords in a block that names a well, or a pattern or a list that it fits."""
        for keyword in (keyword for keyword in block.keywords if keyword.name in names):
            matching = (record for record, name in well_records(keyword) if well in self.schedule.matching(name))
            yield from ((keyword, record) for record in matching)

    def since_definition(self, well: str) -> list[Block]:
        """Return the blocks from that in which a well is defined."""
        first = next(index for index, block in enumerate(self.blocks) if any(self.records(block, well, "WELSPECS")))
        return self.blocks[first:]

    def with_keywords(self, new: Iterable[tuple[Block, Iterable[Keyword]]], why: str) -> Deck:
        """Return the deck with keywords at the ends of blocks, each with a comment that says what it is for."""
        edits: dict[Keyword, list[Keyword]] = {}
        for block, keywords in new:
            edits.setdefault(block.clock, [block.clock])[-1:-1] = [_marked(keyword, why) for keyword in keywords]
        return self.deck.replaced(edits)


def keys_of(events: Iterable[WellEvent | GroupEvent], *others: str) -> str:
    """Return the keys that an edit is made for, as its comment names them."""
    return ", ".join(dict.fromkeys([*(event.key for event in events), *others]))


def _marked(keyword: Keyword, why: str) -> Keyword:
    name, _, rest = keyword.text.partition("\n")
    return replace(keyword, text=f"{name}\n-- Changed: {why}\n{rest}")


def with_break(deck: Deck, time: float) -> Deck:
    """Return the deck with a TSTEP or DATES that ends at a time within the run. All its report times are kept."""
    schedule = read_schedule(deck)
    clock = next(keyword for keyword, end in schedule.clocks.items() if end > time + _SAME_MOMENT)
    end = schedule.clocks[clock]
    start = max((other for other in schedule.clocks.values() if other < end), default=0.0)
    if time < start + _SAME_MOMENT:
        return deck
    inside = [other for other in schedule.times if start < other <= end]
    count = sum(other < time + _SAME_MOMENT for other in inside)
    before, after = [start, *inside[:count]], inside[count:]
    is_new = time - before[-1] > _SAME_MOMENT
    if clock.name == "DATES":
        parts = list(_split_dates(deck, schedule, clock, count, time - before[-1] if is_new else 0.0, time))
    else:
        before += [time] if is_new else []
        parts = [report_steps(np.diff(times).tolist(), deck.units) for times in (before, [before[-1], *after])]
    return deck.replaced({clock: [replace(clock, name=part.name, text=part.text) for part in parts]})


def _split_dates(
    deck: Deck, schedule: Schedule, clock: Keyword, count: int, step: float, time: float
) -> Iterator[Keyword]:
    """Yield the first `count` dates, a further step to the time if `step` is not zero, and the other dates."""
    moment = schedule.start + timedelta(seconds=round(time))
    is_whole_day = abs(time - round(time)) < _SAME_MOMENT and not (moment - moment.min).total_seconds() % DAY
    early: list[list[Item] | list[str | float]] = [*clock.records[:count]]
    if step and is_whole_day:
        early.append(date_record(moment))
    if early:
        yield added("DATES", *early, [])
    if step and not is_whole_day:
        yield report_steps([step], deck.units)
    yield added("DATES", *clock.records[count:])


def without_records(deck: Deck, dropped: Iterable[tuple[Keyword, int]], why: str) -> Deck:
    """Return the deck without some records. A keyword that is left with none goes too."""
    by_keyword: dict[Keyword, set[int]] = {}
    for keyword, record in dropped:
        by_keyword.setdefault(keyword, set()).add(record)
    edits = {}
    for keyword, records in by_keyword.items():
        kept = [items for record, items in enumerate(keyword.records) if record not in records]
        edits[keyword] = [keyword.with_records(kept, f"Changed: {why}")] if any(kept) else []
    return deck.replaced(edits)


def with_room(deck: Deck, name: str, sizes: Mapping[int, int]) -> Deck:
    """Return the deck with some items of a keyword such as WELLDIMS at least as large as given."""
    old = deck.last(name)
    items: list[Item | float] = list(old.records[0]) if old and old.records else []
    if old and all(old.integer(item) >= size for item, size in sizes.items()):
        return deck
    items += [None] * (max(sizes) + 1 - len(items))
    for item, size in sizes.items():
        items[item] = max(size, old.integer(item) if old else 0)
    new = (old or added(name)).with_records([items], "Changed: with room for what is added")
    return deck.replaced({old: [new]}) if old else deck.extended("RUNSPEC", [new])
