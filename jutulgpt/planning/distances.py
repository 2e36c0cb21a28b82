"""Wells at a stated distance from another well, a fault, a fluid contact or a side of the model."""

import math
import re

import numpy as np
from numpy.typing import NDArray

from jutulgpt.errors import UnclearError
from jutulgpt.grids.corner_points import CORNERS, Floats
from jutulgpt.planning.model import Model
from jutulgpt.planning.patterns import PLACES, Site
from jutulgpt.planning.places import flank
from jutulgpt.planning.surfaces import COMPASS, Surface
from jutulgpt.planning.worksheet import Values, Worksheet
from jutulgpt.spec.inputs.wells import PLACE_SPELLINGS

_WATER_CONTACTS = ("contact", "water_contact", "oil_water_contact", "gas_water_contact", "owc", "gwc", "woc")
_CONTACTS = dict.fromkeys(_WATER_CONTACTS, "initial.contact_depth")
_CONTACTS |= dict.fromkeys(("gas_oil_contact", "gas_contact", "goc"), "initial.gas_oil_contact_depth")


def bearing(side: str) -> Floats:
    """Return the unit vector towards a point of the compass."""
    way = np.subtract(PLACES[side], 0.5)
    return np.asarray(way / np.linalg.norm(way))


def reference_well(sheet: Values, site: Site, sites: list[Site]) -> Site | None:
    """Return the well that this one is measured from, if it is measured from one. A kind names its only well."""
    name = str(sheet.get(site.stated_key(sheet, "distance_from") or "")).lower()
    of_kind = [other for other in sites if other.kind == name]
    return next((other for other in sites if other.name.lower() == name), of_kind[0] if len(of_kind) == 1 else None)


def offset_from_well(sheet: Values, name: str) -> tuple[float, float] | None:
    """Return how far east and north of another well a lone well is said to be, in m."""
    distance = sheet.get(f"wells.{name}.distance")
    x, y = bearing(sheet.get(f"wells.{name}.side") or "east") * (distance or 0.0)
    return (float(x), float(y)) if distance else None


def place_at_distance(
    sheet: Worksheet, model: Model, site: Site, group: list[Site], top: Surface, placed: dict[str, Floats]
) -> Floats:
    """Return a well's place in m. `placed` has the wells that are laid already, and `group` those placed alike."""
    key, distance_key = site.stated_key(sheet, "distance_from") or "", site.stated_key(sheet, "distance")
    if not distance_key:
        raise UnclearError(f"{sheet.cite(key)} needs `{key.removesuffix('_from')}`.")
    side_key = site.stated_key(sheet, "side")
    sheet.accept(distance_key, side_key)
    distance, side, number, count = sheet.get(distance_key), sheet.get(side_key or ""), group.index(site), len(group)
    word = re.sub(r"^the_", "", re.sub(r"[\s-]+", "_", sheet.get(key).strip().lower()))
    other, trace = reference_well(sheet, site, model.sites), _trace(sheet, model, key)
    if word in _CONTACTS and not other and trace is None:
        return _from_contact(sheet, key, _CONTACTS[word], top, flank(sheet, key, top, number, count, side), distance)
    if distance <= 0:
        raise UnclearError(f"{sheet.cite(distance_key)} must be above zero. `side` gives the direction.")
    size = np.array(model.grid.size[:2])
    if other:
        if side and count > 1:
            raise UnclearError(f"{sheet.cite(side_key or '')} puts {count} wells in one place.")
        side = side or _assume_side(sheet, site, size / 2 - placed[other.name], "towards the middle of the model")
        angle = math.atan2(*bearing(side)[::-1]) + 2 * math.pi * number / count
        return np.asarray(placed[other.name] + distance * np.array([math.cos(angle), math.sin(angle)]))
    if trace is None and (edge := PLACE_SPELLINGS.get(word, word)) in COMPASS:
        middle, along = np.multiply(PLACES[edge], size), np.abs(COMPASS[edge][::-1]) * size / 2
        trace = np.array([middle - along, middle + along])
    if trace is None:
        known = [*(other.name for other in model.sites if other != site), *_faults(sheet, model)]
        raise UnclearError(
            f"{sheet.cite(key)} names no well or fault. Give one of {', '.join([*known, 'contact'])}, gas_oil_contact, "
            "or an edge such as west."
        )
    foot, normal = _along(trace, (number + 0.5) / count)
    towards_middle = normal * (np.sign(normal @ (size / 2 - foot)) or np.sign(normal.sum()) or 1.0)
    side = side or _assume_side(sheet, site, towards_middle, "the side that has more room")
    if abs(normal @ bearing(side)) < 0.1:
        raise UnclearError(
            f"{sheet.cite(side_key or key)} runs along {sheet.get(key)}, and does not lead away from it."
        )
    return np.asarray(foot + distance * normal * np.sign(normal @ bearing(side)))


def _assume_side(sheet: Worksheet, site: Site, way: Floats, formula: str) -> str:
    side = max(COMPASS, key=lambda side: round(float(way @ COMPASS[side]), 6))
    sheet.withdraw(key := f"wells.{site.name}.side")
    return str(sheet.assume(key, side, formula))


def _faults(sheet: Values, model: Model) -> dict[str, str]:
    """Return the prefix of each fault's keys, by the fault's name."""
    zones = [name for name in model.regions if sheet.value(f"regions.{name}.kind") == "fault"]
    names = [key.split(".")[1] for key in sheet.ledger if key.startswith("faults.")]
    return {name: f"regions.{name}" for name in zones} | {name: f"faults.{name}" for name in names}


def _trace(sheet: Values, model: Model, key: str) -> Floats | None:
    """Return the line on the map of the fault that a key names, or None if it names none."""
    faults, word = _faults(sheet, model), sheet.get(key).lower()
    is_the_only = word in ("fault", "the fault") and len(faults) == 1
    prefix = next((prefix for name, prefix in faults.items() if name.lower() == word or is_the_only), None)
    if prefix is None:
        return None
    if trace := sheet.value(f"{prefix}.trace"):
        return np.reshape(trace, (-1, 2))
    if (faces := model.geology.file_faults.get(prefix.removeprefix("faults.").upper())) is not None:
        return _line_of_faces(sheet, model, key, faces)
    spans = [sheet.value(f"{prefix}.{index}") for index in "ij"]
    planes = [axis for axis, span in enumerate(spans) if span and span[0] == span[1]]
    if prefix.startswith("regions") or len(planes) != 1:
        raise UnclearError(f"{sheet.cite(key)} needs that fault's own line. Give `{prefix}.trace`, or a `position`.")
    axis, corners = planes[0], model.geometry.pillars[..., :2].mean(axis=2) - model.geometry.origin
    first, last = spans[1 - axis] or (1, model.grid.unrefined[1 - axis])
    return np.asarray(np.take(corners, spans[axis][0], axis=1 - axis)[first - 1 : last + 1])


def _line_of_faces(sheet: Values, model: Model, key: str, faces: NDArray[np.int64]) -> Floats:
    """Return the ends of the straight line that best follows a fault's faces on the map, through their middle third."""
    cells, sides = np.divmod(faces[faces % 6 < 4], 6)
    if not cells.size:
        raise UnclearError(f"{sheet.cite(key)} lies between layers, so it has no line on the map. Give a `position`.")
    corners = model.geometry.corners(np.column_stack(np.unravel_index(cells, model.geometry.dims[::-1])[::-1]))
    is_on_face = CORNERS.T[sides // 2] == (sides % 2)[:, None]
    points = corners[is_on_face][:, :2] - model.geometry.origin
    way = np.linalg.eigh(np.cov(points.T))[1][:, -1]
    way *= np.sign(way[np.abs(way).argmax()])
    along, across = points @ way, points - np.outer(points @ way, way)
    is_middle = np.abs(along - along.mean()) <= max(np.ptp(along) / 6, np.abs(along - along.mean()).min() + 1e-6)
    return np.asarray(across[is_middle].mean(axis=0) + np.outer([along.min(), along.max()], way))


def _along(trace: Floats, share: float) -> tuple[Floats, Floats]:
    """Return the point at a share of a line's length, and the unit vector that is square to the line there."""
    steps = np.diff(trace, axis=0)
    lengths = np.linalg.norm(steps, axis=1)
    piece = int(np.searchsorted(np.cumsum(lengths), share * lengths.sum()))
    way = steps[piece] / lengths[piece]
    return trace[piece] + way * (share * lengths.sum() - lengths[:piece].sum()), np.array([way[1], -way[0]])


def _from_contact(
    sheet: Values, key: str, contact: str, top: Surface, down: tuple[Floats, Floats], distance: float
) -> Floats:
    """Return the place that lies a distance up the flank from where a contact meets the reservoir's top."""
    if (depth := sheet.value(contact)) is None:
        raise UnclearError(f"{sheet.cite(key)} needs `{contact}`.")
    (start, way), shares = down, np.linspace(0, 1, 201)
    depths = top.at(start + shares[:, None] * way)
    if not depths[0] < depth <= depths.max():
        raise UnclearError(
            f"{sheet.cite(contact)} does not meet the reservoir's top on that flank, where it is {depths[0]:.5g} to "
            f"{depths.max():.5g} m deep, so {sheet.cite(key)} has no line to be measured from."
        )
    below = int(np.argmax(depths >= depth))
    share = np.interp(depth, depths[below - 1 : below + 1], shares[below - 1 : below + 1])
    return np.asarray(start + way * (share - distance / np.linalg.norm(way)))
