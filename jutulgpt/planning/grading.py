"""An assumed box that is too wide to matter, and assumed cells that are narrow where the flow needs it."""

import math
from dataclasses import dataclass, replace

import numpy as np

from jutulgpt.planning.cell_widths import Spacing, graded_widths, usual_count
from jutulgpt.planning.flow_distances import FlowDistances
from jutulgpt.planning.patterns import LOCATIONS, PLACES, Outline, Point, Site, plan_sites
from jutulgpt.planning.places import place_on_map, sharers
from jutulgpt.planning.regions import region_kind
from jutulgpt.planning.surfaces import Surface
from jutulgpt.planning.trajectories import SHAPES
from jutulgpt.planning.worksheet import Values, Worksheet, rounded
from jutulgpt.spec.permits import asks_for_footprint

REACH = "grid.reach"
_MOST_WELLS = 8
_MOST_CELLS = 45
"""Along one axis."""
_NARROWEST = 40
"""Well radii. Peaceman's well model still holds when `refine` splits such a cell in five."""
_CELLS_BETWEEN_A_DOUBLET = 14
_CELLS_IN_A_PLUME = 9


@dataclass(frozen=True)
class Grading:
    """The wells on the map and the cells around them."""

    spacing: Spacing
    wells: list[Point]
    """In m from the grid's corner."""
    drift: float = 0.0

    def counts(self, size: list[float]) -> list[int]:
        """Return the number of cells along x and y."""
        return [min(usual_count(size[axis], *self._along(axis)), _MOST_CELLS) for axis in (0, 1)]

    def widths(self, size: list[float], axis: int, count: int) -> list[float] | None:
        """Return the widths of that many cells along x or y, or None where they are too few to grade."""
        return graded_widths(size[axis], *self._along(axis), count)

    def _along(self, axis: int) -> tuple[list[float], Spacing]:
        spacing = self.spacing
        if axis == 0 and self.drift:
            stretch = 1 + self.drift / spacing.reach
            spacing = replace(spacing, reach=stretch * spacing.reach, widest=math.sqrt(stretch) * spacing.widest)
        return [well[axis] for well in self.wells], spacing


def can_grade(sheet: Worksheet, sites: list[Site]) -> bool:
    """Return whether the cells on the map are the planner's to choose, and nothing is placed by counting them."""
    is_chosen = any(map(sheet.stated, ("grid.dx", "grid.dy", "grid.cell_size", "grid.grading")))
    is_chosen |= bool(sheet.absent.keys() & {"grid.dx", "grid.dy", REACH})
    is_counted = bool(sheet.every("cell", "heel", "toe", "i", "j", "porosity_file", "permeability_file"))
    has_bodies = bool(sheet.every("x", "y", "trace")) or sheet.mentions("faults")
    has_bodies |= any(region_kind(sheet, name) == "fault" for name in sheet.names("regions"))
    lengths = [key for key in sheet.given if key.endswith(".length") and key != "grid.length" and sheet.stated(key)]
    is_horizontal = bool(lengths or {"x", "y"} & set(sheet.every("direction")))
    is_horizontal |= any(site.stated_key(sheet, *SHAPES, "distance_from") for site in sites)
    is_inside = all(0 < along < 1 for site in sites for along in _place(sheet, site, sites) or ())
    is_free = not (is_chosen or is_counted or has_bodies or is_horizontal)
    return is_free and is_inside and len(sites) <= _MOST_WELLS


def _place(sheet: Worksheet, site: Site, sites: list[Site], size: tuple[float, float] = (1.0, 1.0)) -> Point | None:
    """Return where the well is as fractions of a map of this size, or None if it has a position in metres."""
    if not (key := site.stated_key(sheet, *LOCATIONS)):
        return site.point
    if not key.endswith(".place") or len(sites) > _MOST_WELLS:
        return None
    structure = sheet.get("grid.structure") or ("dip" if sheet.get("grid.dip") else "dome")
    group = sharers(sheet, {each: each.stated_key(sheet, *LOCATIONS) or "" for each in sites}, key)
    place = place_on_map(sheet.scratch(), site, group, Surface.of_shape(structure, np.array(size)), np.array(size))
    return PLACES[sheet.get(key)] if place is None else (place[0] / size[0], place[1] / size[1])


def is_boundless(sheet: Values, distances: FlowDistances) -> bool:
    """Return whether the formation is taken to go on without end, so that the box must not be felt."""
    sides = ("all", "sides", "xmin", "xmax", "ymin", "ymax")
    is_bounded = "closed" in (sheet.get(f"boundaries.{side}") for side in sides) or sheet.mentions("aquifers")
    is_shaped = sheet.get("grid.structure") not in (None, "flat") or any(
        map(sheet.get, ("grid.relief", "grid.dip", "schedule.seasonal"))
    )
    is_measured = sheet.every("position", "pore_volumes_injected", "pore_volume_rate", "snapshot_pore_volumes")
    is_spread_out = set(sheet.every("place")) - {"centre"}
    return distances.flow != "depletion" and not (is_bounded or is_shaped or is_measured or is_spread_out)


def plan_margin(sheet: Worksheet, distances: FlowDistances) -> float:
    """Return the distance from the middle to the sides of a boundless formation's box, in m."""
    if distances.flow == "doublet":
        spacing = sheet.assume("well_spacing", rounded(0.4 * distances.size[0]), "usual for a doublet at this rate")
        margin, reason = 5 * spacing, "five times well_spacing, where the doublet is hardly felt"
    else:
        fronts = 4 if asks_for_footprint(sheet.get) else 1.5
        margin = max(3 * _reach(distances), fronts * distances.pressure_front(), distances.size[0] / 2)
        reason = "beyond where the wells change the pressure, so that the formation acts as if it had no end"
        if _is_heterogeneous(sheet) and distances.flow != "test":
            margin, reason = 3 * _reach(distances), "three times as far as what is injected will go"
    return float(sheet.assume("grid.margin", rounded(margin), reason))


def room_for(sheet: Values, distances: FlowDistances) -> list[float]:
    """Return the length and width, in m, of a box with sides of its own that still holds what happens at the wells."""
    length, width = distances.size[:2]
    if sheet.every("pore_volumes_injected", "pore_volume_rate", "snapshot_pore_volumes", "cell", "heel"):
        return [length, width]
    if distances.flow == "doublet" and (spacing := sheet.get("well_spacing")):
        return [max(length, rounded(5 * spacing)), max(width, rounded(4 * spacing))]
    is_trapped = sheet.get("grid.structure") == "dome" or sheet.get("schedule.seasonal")
    if distances.flow == "plume" and distances.demand.volume and not is_trapped:
        radius = 1.4 * distances.plume()
        return [max(length, rounded(2 * (radius + distances.drift()))), max(width, rounded(2 * radius))]
    return [length, width]


def project_area(sheet: Values, distances: FlowDistances) -> float:
    """Return the area, in m², from whose pore volume rates and times are assumed."""
    if distances.flow != "doublet" or not (spacing := sheet.value("well_spacing")):
        return distances.size[0] * distances.size[1]
    needed = distances.demand.volume / (distances.demand.most_pore_volumes * distances.porosity * distances.size[2])
    return float(max(2.5 * spacing * 1.5 * spacing, needed))


def _is_heterogeneous(sheet: Values) -> bool:
    return sheet.mentions("rock.heterogeneity") or bool(
        sheet.every("lognormal", "dykstra_parsons", "permeability_std", "porosity_std")
    )


def _reach(distances: FlowDistances) -> float:
    if distances.flow == "plume":
        return distances.plume()
    return 1.5 * distances.front() if distances.flow == "injection" else distances.pressure_front()


def accept_margin(sheet: Worksheet, distances: FlowDistances | None) -> None:
    """Accept the margin that stands for a boundless formation, and the reach, since `outline_of` rests on them."""
    if _has_margin(sheet, distances):
        sheet.accept("grid.margin", REACH)


def _has_margin(sheet: Values, distances: FlowDistances | None) -> bool:
    return bool(distances and distances.flow != "doublet" and sheet.value("grid.margin"))


def outline_of(sheet: Values, size: list[float], rows: int, distances: FlowDistances | None) -> Outline:
    """Return the map on which a pattern is laid out. In a boundless formation that is the middle of the box."""
    span = 1.0
    if _has_margin(sheet, distances) and distances and (reach := sheet.value(REACH)):
        span = min(1.0, max(distances.size[0], 2 * reach if distances.flow == "plume" else 0.0) / size[0])
    return Outline(size[0], rows, sheet.get("grid.structure") == "anticline", span)


def plan_grading(sheet: Worksheet, distances: FlowDistances, size: list[float]) -> Grading | None:
    """Return the grading for a box of this size, or None where even cells are as narrow as the wells allow."""
    half, flow = min(size[:2]) / 2, distances.flow
    narrowest = max(_NARROWEST, 12 * math.exp(-max(min(sheet.every("skin"), default=0.0), -20)))
    narrowest *= max([*sheet.every("radius"), *(d / 2 for d in sheet.every("diameter"))], default=0.1)
    if narrowest > half / 8 or max(size[:2]) > 16 * half:
        return None
    if flow == "doublet":
        apart = math.dist(*_positions(sheet, distances, size))
        well_cell = widest = apart / _CELLS_BETWEEN_A_DOUBLET
        reach = sheet.assume(REACH, rounded(0.35 * apart), "the cold water stays about this near to the wells")
        reason, growth = f"puts about {_CELLS_BETWEEN_A_DOUBLET} cells between the wells", 0.55
    elif flow == "plume":
        reach = min(max(distances.plume(), 4 * narrowest), half)
        reach = sheet.assume(REACH, rounded(reach), "an estimate of the plume's radius, within the box")
        well_cell, widest = reach / 25, reach / _CELLS_IN_A_PLUME
        reason, growth = "a small part of the plume's radius", 0.9
    else:
        reach = min(max(_reach(distances), 4 * narrowest), half)
        reach = sheet.assume(REACH, rounded(reach), "an estimate of how far the wells are felt, within the box")
        well_cell, widest = reach / 50, reach / 4
        reason, growth = "narrow enough to follow the pressure near a well", 0.6
    if well_cell < narrowest:
        well_cell, reason = narrowest, "as narrow as the well's radius and skin allow"
    well_cell = min(sheet.assume("grid.well_cell", rounded(well_cell), reason), half / 4)
    accept_margin(sheet, distances)
    spacing = Spacing(well_cell, min(widest, half / 4), reach, growth)
    return Grading(spacing, _positions(sheet, distances, size), distances.drift() if flow == "plume" else 0.0)


def _positions(sheet: Worksheet, distances: FlowDistances, size: list[float]) -> list[Point]:
    positions = []
    sites = plan_sites(sheet.scratch(), distances.scenario, outline_of(sheet, size, _MOST_CELLS, distances))
    for site in sites:
        stated = sheet.get(f"wells.{site.name}.position") or sheet.get(f"{site.kind}.position")
        x, y = _place(sheet, site, sites, (size[0], size[1])) or (0.5, 0.5)
        positions.append((stated[0], stated[1]) if stated else (x * size[0], y * size[1]))
    return positions
