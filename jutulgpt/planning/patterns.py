"""Which wells there are, and where each pattern puts them, as fractions of the map."""

import math
from dataclasses import dataclass

from jutulgpt.errors import UnclearError
from jutulgpt.limits import MAX_WELLS
from jutulgpt.planning.conflicts import OutsideGridError, TooLargeError
from jutulgpt.planning.scenarios import Scenario
from jutulgpt.planning.worksheet import Values, Worksheet
from jutulgpt.spec.controls import Kind
from jutulgpt.spec.inputs.wells import Pattern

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
LOCATIONS = ("path", "heel", "cell", "position", "place", "distance_from")
CORNERS = [PLACES[name] for name in ("southwest", "southeast", "northeast", "northwest")]
_COUNTS: dict[Pattern, list[tuple[int, int]]] = {
    "quarter_five_spot": [(1, 1)],
    "doublet": [(1, 1)],
    "five_spot": [(4, 1), (1, 4)],
    "inverted_five_spot": [(1, 4)],
    "seven_spot": [(6, 5)],
    "inverted_seven_spot": [(5, 6)],
    "nine_spot": [(8, 1), (1, 8)],
    "inverted_nine_spot": [(1, 8)],
    "staggered_line_drive": [(2, 1)],
    "single_well": [(1, 0), (0, 1)],
    "none": [(0, 0)],
}
_USUAL: tuple[Pattern, ...] = ("quarter_five_spot", "doublet", "five_spot", "single_well", "none")
"""The patterns that a number of wells alone can stand for."""
SPOTS = tuple(name for name in _COUNTS if name.endswith("_spot") and name != "quarter_five_spot")
"""The patterns that have a well at their centre."""
REPEATING = (*SPOTS, "quarter_five_spot", "line_drive", "staggered_line_drive")
_HEXAGON: list[Point] = [(5 / 6, 0.5), (2 / 3 - 1e-9, 1), (1 / 3, 1), (1 / 6, 0.5), (1 / 3, 0), (2 / 3 - 1e-9, 0)]
"""In the smallest rectangle that repeats, which is √3 times as long as wide. Its corners are the next centres."""


@dataclass(frozen=True)
class Site:
    name: str
    kind: Kind
    point: Point | None
    """The well's place in the pattern, or None for a well that has a place of its own."""

    def stated_key(self, sheet: Values, *names: str) -> str | None:
        """Return the first of these keys to be stated for the well or, failing that, for all wells of its kind."""
        return sheet.first([f"wells.{self.name}", self.kind], *names)


@dataclass(frozen=True)
class Outline:
    """What a pattern needs to know of the map."""

    length: float
    rows: int
    is_anticline: bool
    span: float = 1.0
    """The share of the map, about its centre, over which wells that are not on its sides are distances."""


def plan_sites(sheet: Worksheet, scenario: Scenario, outline: Outline) -> list[Site]:
    """Return the wells, each with its place in the pattern."""
    named = {name: sheet.get(f"wells.{name}.kind") for name in sheet.names("wells")}
    placed = {name for name in named if sheet.first([f"wells.{name}"], *LOCATIONS)}
    for kind in KINDS:
        _admit(sheet, kind)
    sheet.accept("injector.count", "producer.count")
    counts = [sheet.get(f"{kind}.count") for kind in KINDS]
    is_listed = any(named.values()) and "pattern" not in sheet.given and counts == [None, None]
    if is_listed and placed >= named.keys():
        sites = [Site(name, kind, None) for name, kind in named.items() if kind]
    else:
        declared = {kind: [name for name, own in named.items() if own == kind] for kind in KINDS}
        counts = [len(declared[kind]) for kind in KINDS] if is_listed else counts
        if sum(filter(None, counts)) > MAX_WELLS:
            raise TooLargeError(f"`injector.count` and `producer.count` may add up to {MAX_WELLS:,}.")
        pattern, injectors, producers = _choose_pattern(sheet, scenario, counts, outline.rows)
        sites = []
        for kind, points in zip(KINDS, _points(sheet, pattern, injectors, producers, outline), strict=True):
            sites += _name_sites(kind, points, declared[kind], placed, is_count_fixed=counts != [None, None])
    _check_names(sheet, [site.name for site in sites], list(named))
    return sites


def _check_names(sheet: Values, known: list[str], named: list[str]) -> None:
    if len(known) > MAX_WELLS:
        raise TooLargeError(f"`wells` has {len(known):,} wells; the limit is {MAX_WELLS:,}.")
    if unknown := [name for name in named if name not in known]:
        raise UnclearError(
            f"There is no well {unknown[0]} for {sheet.cite(sheet.under(f'wells.{unknown[0]}')[0])}. The wells are "
            f"{', '.join(known) or 'none'}. To add one, give its `kind`."
        )
    if len({name.lower() for name in known}) < len(known):
        raise UnclearError(f"Two of the wells {', '.join(known)} have the same name, apart from case.")


def _stated_kinds(sheet: Values) -> list[str]:
    """Return the kinds that wells and periods are given. A conversion by an event does not shape the layout."""
    return [sheet.get(key) for key in sheet.ending_in("kind") if not key.startswith("events.")]


def _admit(sheet: Worksheet, kind: Kind) -> None:
    """Take back a reader's assumption that there are no wells of a kind, once anything is said of such wells."""
    count = sheet.given.get(f"{kind}.count")
    if count and count.source == "assumed" and count.value == 0:
        is_needed = sheet.stated("pattern") or (kind == "injector" and sheet.mentions("targets"))
        is_described = any(sheet.stated(key) for key in sheet.under(kind) if key != count.key)
        if is_needed or is_described or kind in _stated_kinds(sheet):
            sheet.withdraw(count.key)


def _name_sites(
    kind: Kind, places: list[Point], declared: list[str], placed: set[str], is_count_fixed: bool
) -> list[Site]:
    """Give the pattern's places to the named wells. Those with a place of their own are extra, if the count is free."""
    stem = "INJ" if kind == "injector" else "PROD"
    points = {stem if len(places) == 1 else f"{stem}{number}": place for number, place in enumerate(places, 1)}
    waiting = [name for name in declared if name not in points and (is_count_fixed or name not in placed)]
    sites = [
        Site(waiting.pop(0) if waiting and name not in declared else name, kind, at) for name, at in points.items()
    ]
    return sites + [Site(name, kind, None) for name in declared if name not in {site.name for site in sites}]


def _choose_pattern(
    sheet: Worksheet, scenario: Scenario, counts: list[int | None], rows: int
) -> tuple[Pattern, int, int]:
    """Return the pattern, with its numbers of injectors and of producers."""
    system = sheet.value("fluid.system")
    stores = sheet.get("schedule.seasonal") or "injector" in _stated_kinds(sheet)
    injects = bool(stores or system == "co2_brine" or sheet.mentions("injector") or sheet.mentions("targets"))
    if periods := sheet.names("schedule.periods"):
        injects &= sheet.get(f"schedule.periods.{periods[0]}.kind") != "producer"
    changes_role = sheet.get("schedule.seasonal") or sheet.mentions("schedule.periods")
    is_pair = scenario.pattern != "single_well" or (injects and sheet.mentions("producer") and not changes_role)
    if pattern := sheet.get("pattern"):
        sheet.accept("pattern")
    elif counts == [None, None]:
        usual = "doublet" if is_pair and scenario.pattern == "single_well" else scenario.pattern
        pattern = sheet.assume("pattern", usual, f"the simplest layout for {scenario.title}")
    else:
        counts = [int(is_pair or 0 in counts) if count is None else count for count in counts]
        fits = [name for name in (scenario.pattern, "doublet", *_USUAL) if tuple(counts) in _COUNTS[name]]
        usual = "line_drive" if counts[0] == counts[1] else "peripheral"
        pattern = sheet.derive(
            "pattern",
            (fits or [usual])[0],
            "the layout that fits the number of wells",
            using=sheet.ending_in("count", "kind"),
        )
    if pattern not in _COUNTS:
        row = next(filter(None, counts), min(_usual_row(sheet), rows))
        usual_counts = (row, row) if pattern == "line_drive" else (4, 1)
        injectors, producers = (n if count is None else count for count, n in zip(counts, usual_counts, strict=True))
        return pattern, injectors, producers
    options = _COUNTS[pattern][:: -1 if pattern == "single_well" and not injects else 1]
    for option in options:
        if all(count in (None, n) for count, n in zip(counts, option, strict=True)):
            return pattern, *option
    given = " and ".join(sheet.cite(f"{kind}.count") for kind in KINDS if sheet.stated(f"{kind}.count"))
    raise UnclearError(
        f"{sheet.cite('pattern')} has {options[0][0]} injecting and {options[0][1]} producing, against {given}."
    )


def _usual_row(sheet: Values) -> int:
    """Return the wells at each end of a line drive. With a stated rate they add up to one whole well."""
    if not any(sheet.stated(f"{kind}.{name}") for kind in KINDS for name in ("rate", "mass_rate")):
        return 3
    return 1 if sheet.get("pattern_repeats") is False else 2


def _points(sheet: Worksheet, pattern: Pattern, injectors: int, producers: int, outline: Outline) -> list[list[Point]]:
    centre = [PLACES["centre"]]
    if pattern == "quarter_five_spot":
        return [[PLACES["southwest"]], [PLACES["northeast"]]]
    if pattern in SPOTS:
        outer = _HEXAGON if "seven" in pattern else CORNERS if "five" in pattern else around(8)
        inner = centre + CORNERS if "seven" in pattern else centre
        return [outer, inner] if injectors == len(outer) else [inner, outer]
    if pattern == "staggered_line_drive":
        return [[PLACES["southwest"], PLACES["northwest"]], [PLACES["east"]]]
    if pattern == "doublet":
        earlier = sheet.given.get("well_spacing")
        if earlier and not sheet.stated(earlier.key) and earlier.value > 0.8 * outline.length:
            del sheet.given[earlier.key]
        sheet.accept("well_spacing")
        reach = (sheet.value("well_spacing") or 0.4 * outline.span * outline.length) / outline.length / 2
        if reach > 0.5:
            raise OutsideGridError(f"{sheet.cite('well_spacing')} puts the wells outside the grid.")
        return [[(0.5 - reach, 0.5)], [(0.5 + reach, 0.5)]]
    if pattern == "line_drive":
        return [_row(0.0, injectors), _row(1.0, producers)]
    if not producers or not injectors:
        return [_inside(injectors, outline), _inside(producers, outline)]
    return [around(injectors), _inside(producers, outline)]


def _row(x: float, count: int) -> list[Point]:
    return [(x, (n + 0.5) / count) for n in range(count)]


def around(count: int, start: float = 0.0) -> list[Point]:
    """Return places spread evenly along the edge, from a share of the way along the south side."""
    points = []
    for n in range(count):
        side, part = divmod((start + 4 * n / count) % 4, 1)
        (x, y), (next_x, next_y) = CORNERS[int(side)], CORNERS[(int(side) + 1) % 4]
        points.append((x + part * (next_x - x), y + part * (next_y - y)))
    return points


def _inside(count: int, outline: Outline) -> list[Point]:
    """Return places along an anticline's crest, or else in a ring about the centre."""
    if count == 1 or outline.is_anticline:
        return [(x, 0.2 + 0.6 * y) for x, y in _row(0.5, count)]
    angles = [2 * math.pi * n / count for n in range(count)]
    radius = 0.22 * outline.span
    return [(0.5 + radius * math.cos(angle), 0.5 + radius * math.sin(angle)) for angle in angles]
