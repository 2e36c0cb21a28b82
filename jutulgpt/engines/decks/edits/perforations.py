"""Edits to where a deck's well lies, where it is open, and its skin."""

from collections.abc import Iterator, Sequence
from functools import partial

from jutulgpt.engines.decks.cells import CellArrays
from jutulgpt.engines.decks.deck import Deck
from jutulgpt.engines.decks.edits.blocks import Block, Timeline, keys_of
from jutulgpt.engines.decks.edits.editors import Editors, comment, editable, new_number, own_record
from jutulgpt.engines.decks.schedule import Schedule, names_connections, unconditional
from jutulgpt.engines.decks.writing.text import Record, listed
from jutulgpt.engines.schedule_edits import WellEvent
from jutulgpt.errors import UnclearError
from jutulgpt.formats.keywords import Keyword
from jutulgpt.ledger.edits import Edit

COMPDAT_ITEMS = "Name, i, j, k1, k2, status, curves, connection factor, diameter, Kh, skin"
_STATUS, _FACTOR, DIAMETER, _KH, _SKIN, _DRAINAGE_RADIUS = 5, 7, 8, 9, 10, 13
_OF_ONE_CELL = (_FACTOR, _KH, _DRAINAGE_RADIUS)
"""These items of COMPDAT hold only for the cell that they were worked out for."""
_I_ITEMS = {"WELSPECS": 2, "COMPDAT": 1, "WELOPEN": 2, "WPIMULT": 2, "COMPLUMP": 1, "CSKIN": 1}
"""Each of these keywords has an i in this item, and a j in the next."""
_OTHER_COMPLETIONS = ("WELSEGS", "COMPDATL", "COMPDATM", "COMPTRAJ")

Cell = tuple[int, int, int]


def connections(timeline: Timeline, well: str, until: Block) -> dict[Cell, Record]:
    """Return the items of the last COMPDAT record for each cell that a well has by a block."""
    found: dict[Cell, Record] = {}
    head = (0, 0)
    for block in (block for block in timeline.blocks if block.time <= until.time):
        for keyword, record in timeline.records(block, well, "WELSPECS", "COMPDAT"):
            if keyword.name == "WELSPECS":
                head = keyword.integer(2, record) or head[0], keyword.integer(3, record) or head[1]
                continue
            i, j = keyword.integer(1, record) or head[0], keyword.integer(2, record) or head[1]
            items = [keyword.item(item, record) for item in range(_DRAINAGE_RADIUS + 1)]
            for k in range(keyword.integer(3, record), keyword.integer(4, record) + 1):
                found[i, j, k] = [well, i, j, k, k, *items[_STATUS:]]
    return found


def _states_factor(items: Sequence[object]) -> bool:
    return len(items) > _FACTOR and float(str(items[_FACTOR] or 0).lower().replace("d", "e")) > 0


def _refuse_other_completions(timeline: Timeline, well: str, key: str) -> None:
    for keyword in timeline.deck.all(*_OTHER_COMPLETIONS):
        if any(keyword.item(0, record) == well for record in range(len(keyword.records))):
            raise UnclearError(
                f"`{key}` cannot give {well} other cells, since {keyword.name} ({keyword.place}) describes its bore. "
                "Edit the deck instead."
            )


def skin_editors(schedule: Schedule) -> Editors:
    return {f"wells.{well}.skin": partial(_edit_skin, well) for well in schedule.wells}


def _edit_skin(well: str, deck: Deck, edit: Edit) -> Deck:
    """Return the deck with a skin in each of the well's COMPDAT records, or after those that state a factor."""
    timeline = Timeline(deck)
    edited: dict[Keyword, list[Record]] = {}
    after: list[tuple[Block, Iterator[Keyword]]] = []
    for block in timeline.since_definition(well):
        records = list(timeline.records(block, well, "COMPDAT", "CSKIN"))
        if any(keyword.name == "CSKIN" or _states_factor(keyword.records[record]) for keyword, record in records):
            if edit.is_scale:
                raise UnclearError(f"{edit.key} takes a value and no factor here, since the well has stated indices.")
            after.append((block, _skin_keywords(well, edit.amount)))
            continue
        for keyword, record in reversed(records):
            items = own_record(edited.setdefault(keyword, editable(keyword)), record, well)
            items += [None] * (_SKIN + 1 - len(items))
            items[_SKIN] = new_number(edit, keyword.number(_SKIN, record) or 0.0)
    if not edited and not after:
        raise UnclearError(f"{edit.key} cannot be changed, since no COMPDAT perforates {well}. Edit the deck instead.")
    rewritten = {keyword: [keyword.with_records(records, comment(edit))] for keyword, records in edited.items()}
    return timeline.with_keywords(after, edit.key).replaced(rewritten)


def _skin_keywords(well: str, skin: float) -> Iterator[Keyword]:
    return listed("CSKIN", "Name, all connections, skin", [[well, None, None, None, None, skin]])


def moved(deck: Deck, well: str, cell: tuple[int, int]) -> tuple[Deck, bool]:
    """Return the deck with a well's head in a cell and its path shifted with it, and whether indices were dropped."""
    timeline, key = Timeline(deck), f"wells.{well}.cell"
    _refuse_other_completions(timeline, well, key)
    blocks, always = timeline.since_definition(well), set(unconditional(deck))
    first, record = next(timeline.records(blocks[0], well, "WELSPECS"))
    shift = cell[0] - first.integer(2, record), cell[1] - first.integer(3, record)
    everything = Block(0.0, deck.all(*_I_ITEMS), blocks[0].clock, {})
    edited: dict[Keyword, list[Record]] = {}
    has_dropped = False
    for keyword, record in timeline.records(everything, well, *_I_ITEMS):
        old, item = keyword.records[record], _I_ITEMS[keyword.name]
        places = {item + axis: keyword.integer(item + axis, record) for axis in (0, 1)}
        new = {index: place + shift[index - item] for index, place in places.items() if place > 0}
        stated = [
            index for index in _OF_ONE_CELL if keyword.name == "COMPDAT" and (keyword.number(index, record) or 0) > 0
        ]
        if not new and not stated:
            continue
        if old[0] != well or keyword not in always:
            raise UnclearError(
                f"`{key}` cannot move {well}: {keyword.name} ({keyword.place}) states its cells in an action or for "
                "several wells at once. Edit the deck instead."
            )
        if not all(1 <= place <= deck.dims[index - item] for index, place in new.items()):
            raise UnclearError(f"`{key}` puts a part of {well} outside the grid of {deck.dims[0]} × {deck.dims[1]}.")
        items = edited.setdefault(keyword, editable(keyword))[record]
        items[:] = [None if index in stated else new.get(index, value) for index, value in enumerate(items)]
        has_dropped = has_dropped or bool(stated)
    deck = deck.replaced({keyword: [keyword.with_records(each, f"Changed: {key}")] for keyword, each in edited.items()})
    after = Timeline(deck)
    require_active(deck, list(connections(after, well, after.blocks[-1])), key)
    return deck, has_dropped


def require_active(deck: Deck, cells: Sequence[Cell], key: str) -> None:
    active = CellArrays(deck).active
    if not any(active[k - 1, j - 1, i - 1] for i, j, k in cells):
        raise UnclearError(f"`{key}` leaves the well without an active cell of {deck.name}.")


def perforation_keywords(timeline: Timeline, block: Block, change: WellEvent) -> Iterator[Keyword]:
    """Yield the keywords that leave only an event's layers open. A vertical well gets the cells that it lacks."""
    assert change.event.perforations is not None
    well, (first, last) = change.well, change.event.perforations
    known = connections(timeline, well, block)
    columns = {cell[:2] for cell in known}
    lacking = [(*column, k) for column in columns for k in range(first, last + 1) if (*column, k) not in known]
    new: list[Record] = []
    if len(columns) == 1 and lacking:
        _refuse_other_completions(timeline, well, change.key)
        for i, j, k in lacking:
            _, nearest_layer = min((abs(cell[2] - k), cell[2]) for cell in known)
            nearest = known[i, j, nearest_layer]
            items = [None if index in _OF_ONE_CELL else value for index, value in enumerate(nearest)]
            new.append([well, i, j, k, k, "OPEN", None, *items[_FACTOR:]])
    opened = [cell for cell in known if first <= cell[2] <= last]
    require_active(timeline.deck, [*opened, *(lacking if new else [])], change.key)
    yield from listed("COMPDAT", COMPDAT_ITEMS, new)
    # Flow shuts a well as soon as it has no open perforation, so the open ones come first.
    statuses: list[Record] = [[well, "OPEN", *cell] for cell in opened]
    statuses += [[well, "SHUT", *cell] for cell in known if cell not in opened]
    yield from listed("WELOPEN", "Name, status of the perforation, i, j, k", statuses)


def is_reconnected(timeline: Timeline, block: Block, well: str) -> bool:
    """Return whether a block changes a well's connections."""
    records = timeline.records(block, well, "COMPDAT", "WELOPEN", "CSKIN")
    return any(keyword.name != "WELOPEN" or names_connections(keyword, record) for keyword, record in records)


def with_workovers(deck: Deck, well: str, changes: Sequence[WellEvent]) -> Deck:
    """Return the deck with timed changes to one well's perforations and skin, stated again after each of the deck's."""
    why = keys_of(changes)
    original = Timeline(deck)
    layers, skin = None, None
    for block in original.since_definition(well):
        own = [change for change in changes if original.at(change.time) is block]
        layers = next((change for change in reversed(own) if change.event.perforations), layers)
        skin = next((change.event.skin for change in reversed(own) if change.event.skin is not None), skin)
        if not own and not ((layers or skin is not None) and is_reconnected(original, block, well)):
            continue
        # The cells that one event adds are the deck's own by the next.
        timeline = Timeline(deck)
        keywords = [*(perforation_keywords(timeline, block, layers) if layers else [])]
        deck = timeline.with_keywords(
            [(block, [*keywords, *(_skin_keywords(well, skin) if skin is not None else [])])], why
        )
    return deck


def restated_skin(timeline: Timeline, block: Block, change: WellEvent) -> Iterator[Keyword]:
    """Yield the well's COMPDAT with an event's skin, which is how an action sets it."""
    well = change.well
    known = list(connections(timeline, well, block).values())
    earlier = [each for each in timeline.blocks if each.time <= block.time]
    others = (record for each in earlier for record in timeline.records(each, well, "WELOPEN", "WPIMULT", "WELPI"))
    is_adjusted = any(keyword.name != "WELOPEN" or names_connections(keyword, record) for keyword, record in others)
    if is_adjusted or change.event.perforations or any(map(_states_factor, known)):
        raise UnclearError(
            f"`{change.key}` cannot set the skin of {well} on a condition, since its connections have stated indices "
            "or change otherwise too. Give the event a time."
        )
    return listed("COMPDAT", COMPDAT_ITEMS, [[*each[:_SKIN], change.event.skin, *each[_SKIN + 1 :]] for each in known])
