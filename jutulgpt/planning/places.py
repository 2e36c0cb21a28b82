"""Wells that are placed in words: on the crest or a flank, along an edge, or at a distance from something."""

import math

import numpy as np

from jutulgpt.errors import UnclearError
from jutulgpt.grids.corner_points import Floats
from jutulgpt.planning.patterns import CORNERS, PLACES, Site, around
from jutulgpt.planning.surfaces import COMPASS, Surface
from jutulgpt.planning.worksheet import Values, Worksheet
from jutulgpt.spec.inputs.wells import DOWN_FLANK

_OPPOSITE = {"east": "west", "west": "east", "north": "south", "south": "north"}


def is_structural(place: str) -> bool:
    """Return whether a place exists only on a dip or a fold."""
    return place == "crest" or "flank" in place


def sharers(sheet: Values, keys: dict[Site, str], key: str) -> list[Site]:
    """Return the wells that share the place which a key gives. `keys` has the key that places each well.

    They are those that it places, and any others of their kind that are given the same crest, flank or distance.
    """

    def words(key: str) -> list[str]:
        owner, _, name = key.rpartition(".")
        return [name, *(str(sheet.get(f"{owner}.{part}")).lower() for part in (name, "distance", "side", "down_flank"))]

    kind, place = next(site.kind for site, own in keys.items() if own == key), sheet.get(key)
    is_area = not key.endswith(".place") or place in ("corners", "edges") or is_structural(place)
    return [
        site for site, own in keys.items() if own == key or (is_area and site.kind == kind and words(own) == words(key))
    ]


def place_on_map(sheet: Worksheet, site: Site, group: list[Site], top: Surface, size: Floats) -> Floats | None:
    """Return where a well's `place` is in m, or None for a lone well in a corner, on an edge or at the centre."""
    key = site.stated_key(sheet, "place") or ""
    place, number, count = sheet.get(key), group.index(site), len(group)
    if is_structural(place) and not top.dips():
        raise UnclearError(f"{sheet.cite(key)} needs a dip or a fold, and the model is flat. Give `grid.structure`.")
    if place == "crest":
        return top.along_crest(count)[number]
    if is_structural(place):
        start, way = flank(sheet, key, top, number, count, place.removesuffix("_flank") if "_" in place else None)
        own = f"wells.{site.name}.down_flank"
        sheet.copy(own, site.stated_key(sheet, "down_flank"))
        return np.asarray(start + sheet.assume(own, *DOWN_FLANK) * way)
    if place == "corners" and count > 4:
        raise UnclearError(f"{sheet.cite(key)} is for {count} wells, and there are four corners.")
    if place in ("corners", "edges"):
        corners = CORNERS[::2] if count == 2 else CORNERS
        return np.asarray((corners[number] if place == "corners" else around(count, 0.5)[number]) * size)
    if count == 1:
        return None
    x, y = PLACES[place]
    if place == "centre":
        angle = 2 * math.pi * number / count
        return np.asarray((0.5 + 0.1 * np.array([math.cos(angle), math.sin(angle)])) * size)
    if (x, y) in CORNERS:
        raise UnclearError(f"{sheet.cite(key)} is one corner for {count} wells. For one in each, say `corners`.")
    along = (number + 0.5) / count
    return np.asarray(((along, y) if x == 0.5 else (x, along)) * size)


def flank(sheet: Values, key: str, top: Surface, number: int, count: int, side: str | None) -> tuple[Floats, Floats]:
    """Return where one of several wells' way down a flank starts on the crest, and the way from there to the edge.

    Without a side, the wells take the steepest flank and the opposite one in turn, or ring a dome if they are over two.
    """
    dips = top.dips()
    if not dips or (side and side not in dips):
        falls = " and ".join(dips) or "no side"
        raise UnclearError(f"{sheet.cite(key)} needs a flank to the {side or 'side'}. The top falls to {falls}.")
    steepest = side or next(iter(dips))
    if not side and len(dips) == 4 and count > 2:
        angle = math.atan2(*COMPASS[steepest][::-1]) + 2 * math.pi * number / count
        way = np.round([math.cos(angle), math.sin(angle)], 12)
        reach = [top.reach(top.apex, np.sign(way + 1e-15) * axis) for axis in np.eye(2)]
        return top.apex, way * reach
    sides = [steepest] if side or _OPPOSITE[steepest] not in dips else [steepest, _OPPOSITE[steepest]]
    rank, turn = divmod(number, len(sides))
    way, row = np.array(COMPASS[sides[turn]]), len(range(turn, count, len(sides)))
    across = np.abs(way[::-1])
    width = 2 * min(top.reach(top.apex, across), top.reach(top.apex, -across)) * (0.6 if len(dips) == 4 else 1.0)
    start = top.apex + across * width * ((rank + 0.5) / row - 0.5)
    return start, way * top.reach(start, way)
