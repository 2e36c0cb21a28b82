"""Which wells there are, and where each pattern puts them, as fractions of the map."""

import math
from dataclasses import dataclass

from jutulgpt.errors import UnclearError
from jutulgpt.limits import MAX_WELLS
from jutulgpt.planning.draft import Draft, ImpossibleError
from jutulgpt.planning.scenarios import Scenario
from jutulgpt.planning.stored import is_pinned
from jutulgpt.spec.inputs import Pattern
from jutulgpt.spec.model import Kind

Point = tuple[float, float]

KINDS: tuple[Kind, Kind] = ("injector", "producer")
PLACES: dict[str, Point] = {
    "centre": (0.5, 0.5),
    "southwest": (0, 0),
    "northeast": (1, 1),
    "southeast": (1, 0),
    "northwest": (0, 1),
    "west": (0, 0.5),
    "east": (1, 0.5),
    "south": (0.5, 0),
    "north": (0.5, 1),
}
LOCATIONS = ("heel", "cell", "position", "place")
_CORNERS = [PLACES[name] for name in ("southwest", "southeast", "northeast", "northwest")]
_COUNTS: dict[Pattern, list[tuple[int, int]]] = {
    "quarter_five_spot": [(1, 1)],
    "doublet": [(1, 1)],
    "five_spot": [(4, 1), (1, 4)],
    "single_well": [(1, 0), (0, 1)],
    "none": [(0, 0)],
}


@dataclass(frozen=True)
class Site:
    name: str
    kind: Kind
    point: Point | None
    """None for a well that has a place of its own."""


@dataclass(frozen=True)
class Outline:
    """What a pattern needs to know of the map."""

    length: float
    rows: int
    is_anticline: bool
    span: float = 1.0
    """The share of the map, about its centre, over which wells that are not on its sides are spread."""


def settle_sites(draft: Draft, scenario: Scenario, outline: Outline) -> list[Site]:
    """Return the wells, each with its place in the pattern."""
    named = {name: draft.peek(f"wells.{name}.kind") for name in draft.names("wells")}
    declared = {kind: [name for name, own in named.items() if own == kind] for kind in KINDS}
    placed = {name for name in named if any(draft.stated(f"wells.{name}.{key}") for key in LOCATIONS)}
    for kind in KINDS:
        _admit(draft, kind)
    counts = [draft.take(f"{kind}.count") for kind in KINDS]
    is_listed = any(named.values()) and "pattern" not in draft.given and counts == [None, None]
    if is_listed and placed >= named.keys():
        sites = [Site(name, kind, None) for name, kind in named.items() if kind]
    else:
        counts = [len(declared[kind]) for kind in KINDS] if is_listed else counts
        if sum(filter(None, counts)) > MAX_WELLS:
            raise ImpossibleError("too_large", f"`injector.count` and `producer.count` may add up to {MAX_WELLS:,}.")
        pattern, injectors, producers = _settle_pattern(draft, scenario, counts, outline.rows)
        sites = []
        for kind, points in zip(KINDS, _points(draft, pattern, injectors, producers, outline), strict=True):
            stem = "INJ" if kind == "injector" else "PROD"
            usual = [stem] if len(points) == 1 else [f"{stem}{n + 1}" for n in range(len(points))]
            sites += _name_sites(
                kind, dict(zip(usual, points, strict=True)), declared[kind], placed, is_listed or counts != [None, None]
            )
    if len(sites) > MAX_WELLS:
        raise ImpossibleError("too_large", f"`wells` has {len(sites):,} wells; the limit is {MAX_WELLS:,}.")
    known = [site.name for site in sites]
    if unknown := [name for name in named if name not in known]:
        raise UnclearError(
            f"There is no well {unknown[0]} for {draft.cite(draft.under(f'wells.{unknown[0]}')[0])}. The wells are "
            f"{', '.join(known) or 'none'}. To add one, give its `kind`."
        )
    if len({name.lower() for name in known}) < len(known):
        raise UnclearError(f"Two of the wells {', '.join(known)} have the same name, apart from case.")
    return sites


def _admit(draft: Draft, kind: Kind) -> None:
    """That there are none of a kind was assumed for want of a word about them, so it gives way to any such word."""
    count = draft.given.get(f"{kind}.count")
    if count and count.source == "assumed" and count.value == 0:
        del draft.given[count.key]
        is_needed = draft.stated("pattern") or (kind == "injector" and draft.mentions("targets"))
        if not (is_needed or kind in draft.every("kind") or draft.mentions(kind)):
            draft.given[count.key] = count


def _name_sites(kind: Kind, points: dict[str, Point], declared: list[str], placed: set[str], fill: bool) -> list[Site]:
    """Named wells take the pattern's places. Those with a place of their own are extra, unless the count is fixed."""
    waiting = [name for name in declared if name not in points and (fill or name not in placed)]
    sites = [
        Site(waiting.pop(0) if waiting and name not in declared else name, kind, at) for name, at in points.items()
    ]
    return sites + [Site(name, kind, None) for name in declared if name not in {site.name for site in sites}]


def _settle_pattern(draft: Draft, scenario: Scenario, counts: list[int | None], rows: int) -> tuple[Pattern, int, int]:
    system = draft.keep("fluid.system")
    stores = draft.peek("schedule.seasonal") or "injector" in draft.every("kind")
    injects = bool(stores or system == "co2_brine" or draft.mentions("injector") or draft.mentions("targets"))
    injects &= (
        not (first := draft.names("schedule.periods")) or draft.peek(f"schedule.periods.{first[0]}.kind") != "producer"
    )
    changes_role = draft.peek("schedule.seasonal") or draft.mentions("schedule.periods")
    is_pair = scenario.pattern != "single_well" or (injects and draft.mentions("producer") and not changes_role)
    pattern = draft.take("pattern")
    if not pattern and counts == [None, None]:
        usual = "doublet" if is_pair and scenario.pattern == "single_well" else scenario.pattern
        pattern = draft.assume("pattern", usual, f"the simplest layout for {scenario.title}")
    elif not pattern:
        counts = [int(is_pair or 0 in counts) if count is None else count for count in counts]
        fits = [name for name in (scenario.pattern, "doublet", *_COUNTS) if tuple(counts) in _COUNTS[name]]
        usual = "line_drive" if counts[0] == counts[1] else "peripheral"
        pattern = draft.derive("pattern", (fits or [usual])[0], "the layout that fits the number of wells")
    if pattern not in _COUNTS:
        row = next(filter(None, counts), min(_usual_row(draft), rows))
        usual_counts = (row, row) if pattern == "line_drive" else (4, 1)
        injectors, producers = (n if count is None else count for count, n in zip(counts, usual_counts, strict=True))
        return pattern, injectors, producers
    options = _COUNTS[pattern][:: -1 if pattern == "single_well" and not injects else 1]
    for option in options:
        if all(count in (None, n) for count, n in zip(counts, option, strict=True)):
            return pattern, *option
    given = " and ".join(draft.cite(f"{kind}.count") for kind in KINDS if draft.stated(f"{kind}.count"))
    raise UnclearError(
        f"{draft.cite('pattern')} has {options[0][0]} injecting and {options[0][1]} producing, against {given}."
    )


def _usual_row(draft: Draft) -> int:
    """Return the wells at each end of a line drive. With a stated rate they add up to one whole well."""
    if not any(draft.stated(f"{kind}.{name}") for kind in KINDS for name in ("rate", "mass_rate")):
        return 3
    return 1 if draft.peek("pattern_repeats") is False else 2


def absorb_places(draft: Draft) -> None:
    """Let a pattern stand for the places that only describe it.

    Those are a doublet's west and east, and "the corner" for the four outer wells of a five-spot.
    """
    if any(map(is_pinned, draft.given.values())):
        return
    ends = {"injector.place": "west", "producer.place": "east"}
    is_sized = any(map(draft.stated, ("grid.size", "grid.length", "grid.area", "grid.file", "grid.cell_size")))
    is_doublet = draft.stated("well_spacing") or (draft.keep("fluid.system") == "geothermal" and not is_sized)
    absorbed = list(ends) if is_doublet and all(draft.peek(key) == place for key, place in ends.items()) else []
    for kind in KINDS if draft.peek("pattern") == "five_spot" else ():
        if draft.peek(f"{kind}.count") == 4 and PLACES.get(draft.peek(f"{kind}.place")) in _CORNERS:
            absorbed.append(f"{kind}.place")
    for key in absorbed:
        draft.ledger[key] = draft.given.pop(key)


def _points(draft: Draft, pattern: Pattern, injectors: int, producers: int, outline: Outline) -> list[list[Point]]:
    centre = [PLACES["centre"]]
    if pattern == "quarter_five_spot":
        return [[PLACES["southwest"]], [PLACES["northeast"]]]
    if pattern == "five_spot":
        return [_CORNERS, centre] if injectors == 4 else [centre, _CORNERS]
    if pattern == "doublet":
        earlier = draft.given.get("well_spacing")
        if earlier and not draft.stated(earlier.key) and earlier.value > 0.8 * outline.length:
            del draft.given[earlier.key]
        reach = (draft.keep("well_spacing") or 0.4 * outline.span * outline.length) / outline.length / 2
        if reach > 0.5:
            raise ImpossibleError("outside_grid", f"{draft.cite('well_spacing')} puts the wells outside the grid.")
        return [[(0.5 - reach, 0.5)], [(0.5 + reach, 0.5)]]
    if pattern == "line_drive":
        return [_row(0.0, injectors), _row(1.0, producers)]
    if not producers or not injectors:
        return [_inside(injectors, outline), _inside(producers, outline)]
    return [_around(injectors), _inside(producers, outline)]


def _row(x: float, count: int) -> list[Point]:
    return [(x, (n + 0.5) / count) for n in range(count)]


def _around(count: int) -> list[Point]:
    """Evenly along the edge, from a corner."""
    points = []
    for n in range(count):
        side, part = divmod(4 * n / count, 1)
        (x, y), (next_x, next_y) = _CORNERS[int(side)], _CORNERS[(int(side) + 1) % 4]
        points.append((x + part * (next_x - x), y + part * (next_y - y)))
    return points


def _inside(count: int, outline: Outline) -> list[Point]:
    """Along an anticline's crest, or else in a ring about the centre."""
    if count == 1 or outline.is_anticline:
        return [(x, 0.2 + 0.6 * y) for x, y in _row(0.5, count)]
    angles = [2 * math.pi * n / count for n in range(count)]
    radius = 0.22 * outline.span
    return [(0.5 + radius * math.cos(angle), 0.5 + radius * math.sin(angle)) for angle in angles]
