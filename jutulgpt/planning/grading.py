"""An assumed box that is too wide to matter, and assumed cells that are narrow where the flow needs it."""

import math
from dataclasses import dataclass, replace

from jutulgpt.planning.draft import Draft, rounded
from jutulgpt.planning.focus import Spread
from jutulgpt.planning.patterns import LOCATIONS, PLACES, Outline, Point, Site, settle_sites
from jutulgpt.planning.regions import region_kind
from jutulgpt.planning.spacing import Spacing, graded_widths, usual_count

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


def can_grade(draft: Draft, sites: list[Site]) -> bool:
    """Return whether the cells on the map are the planner's to choose, and nothing is placed by counting them."""
    is_chosen = any(map(draft.stated, ("grid.dx", "grid.dy", "grid.cell_size", "grid.grading")))
    is_chosen |= bool(draft.absent.keys() & {"grid.dx", "grid.dy", REACH})
    is_counted = bool(draft.every("cell", "heel", "toe", "i", "j", "porosity_file", "permeability_file"))
    has_bodies = bool(draft.every("x", "y", "trace")) or any(
        region_kind(draft, name) == "fault" for name in draft.names("regions")
    )
    lengths = [key for key in draft.given if key.endswith(".length") and key != "grid.length" and draft.stated(key)]
    is_horizontal = bool(lengths or {"x", "y"} & set(draft.every("direction")))
    is_inside = all(0 < along < 1 for site in sites for along in _place(draft, site) or ())
    is_free = not (is_chosen or is_counted or has_bodies or is_horizontal)
    return is_free and is_inside and len(sites) <= _MOST_WELLS


def _place(draft: Draft, site: Site) -> Point | None:
    """Return where the well is as fractions of the map, or None if it has a position in metres."""
    for owner in (f"wells.{site.name}", site.kind):
        if any(draft.stated(f"{owner}.{name}") for name in LOCATIONS):
            return PLACES.get(draft.peek(f"{owner}.place"))
    return site.point


def is_boundless(draft: Draft, spread: Spread) -> bool:
    """Return whether the formation is taken to go on without end, so that the box must not be felt."""
    sides = ("all", "sides", "xmin", "xmax", "ymin", "ymax")
    is_bounded = "closed" in (draft.peek(f"boundaries.{side}") for side in sides)
    is_shaped = draft.peek("grid.structure") not in (None, "flat") or any(
        map(draft.peek, ("grid.relief", "grid.dip", "schedule.seasonal"))
    )
    is_measured = draft.every("position", "pore_volumes_injected", "pore_volume_rate", "snapshot_pore_volumes")
    is_spread_out = set(draft.every("place")) - {"centre"}
    return spread.flow != "depletion" and not (is_bounded or is_shaped or is_measured or is_spread_out)


def settle_margin(draft: Draft, spread: Spread) -> float:
    """Return the distance from the middle to the sides of a boundless formation's box, in m."""
    if spread.flow == "doublet":
        margin, reason = 5 * _settle_spacing(draft, spread), "five times well_spacing, where the doublet is hardly felt"
    else:
        margin = max(3 * _reach(spread), 1.5 * spread.pressure_front(), spread.size[0] / 2)
        reason = "beyond where the wells change the pressure, so that the formation acts as if it had no end"
        if _is_heterogeneous(draft) and spread.flow != "test":
            margin, reason = 3 * _reach(spread), "three times as far as what is injected will go"
    return float(draft.assume("grid.margin", rounded(margin), reason))


def room_for(draft: Draft, spread: Spread) -> list[float]:
    """Return the length and width, in m, of a box with sides of its own that still holds what happens at the wells."""
    length, width = spread.size[:2]
    if draft.every("pore_volumes_injected", "pore_volume_rate", "snapshot_pore_volumes", "cell", "heel"):
        return [length, width]
    if spread.flow == "doublet" and (spacing := draft.peek("well_spacing")):
        return [max(length, rounded(5 * spacing)), max(width, rounded(4 * spacing))]
    is_trapped = draft.peek("grid.structure") == "dome" or draft.peek("schedule.seasonal")
    if spread.flow == "plume" and spread.demand.volume and not is_trapped:
        radius = 1.4 * spread.plume()
        return [max(length, rounded(2 * (radius + spread.drift()))), max(width, rounded(2 * radius))]
    return [length, width]


def project_area(draft: Draft, spread: Spread) -> float:
    """Return the area, in m², from whose pore volume rates and times are assumed."""
    if spread.flow != "doublet" or not (spacing := draft.keep("well_spacing")):
        return spread.size[0] * spread.size[1]
    needed = spread.demand.volume / (spread.demand.most_pore_volumes * spread.porosity * spread.size[2])
    return float(max(2.5 * spacing * 1.5 * spacing, needed))


def _is_heterogeneous(draft: Draft) -> bool:
    return draft.mentions("rock.heterogeneity") or bool(
        draft.every("lognormal", "dykstra_parsons", "permeability_std", "porosity_std")
    )


def _settle_spacing(draft: Draft, spread: Spread) -> float:
    return float(draft.assume("well_spacing", rounded(0.4 * spread.size[0]), "usual for a doublet at this rate"))


def _reach(spread: Spread) -> float:
    if spread.flow == "plume":
        return spread.plume()
    return 1.5 * spread.front() if spread.flow == "injection" else spread.pressure_front()


def outline_of(draft: Draft, size: list[float], rows: int, spread: Spread | None) -> Outline:
    """Return the map on which a pattern is laid out. In a boundless formation that is the middle of the box."""
    span = 1.0
    if spread and spread.flow != "doublet" and draft.keep("grid.margin") and (reach := draft.keep(REACH)):
        span = min(1.0, max(spread.size[0], 2 * reach * (spread.flow == "plume")) / size[0])
    return Outline(size[0], rows, draft.peek("grid.structure") == "anticline", span)


def settle_grading(draft: Draft, spread: Spread, size: list[float]) -> Grading | None:
    """Return the grading for a box of this size, or None where even cells are as narrow as the wells allow."""
    half, flow = min(size[:2]) / 2, spread.flow
    narrowest = max(_NARROWEST, 12 * math.exp(-max(min(draft.every("skin"), default=0.0), -20)))
    narrowest *= max([*draft.every("radius"), *(d / 2 for d in draft.every("diameter"))], default=0.1)
    if narrowest > half / 8 or max(size[:2]) > 16 * half:
        return None
    if flow == "doublet":
        apart = math.dist(*_positions(draft, spread, size))
        well_cell = widest = apart / _CELLS_BETWEEN_A_DOUBLET
        reach = draft.assume(REACH, rounded(0.35 * apart), "the cold water stays about this near to the wells")
        reason, growth = f"puts about {_CELLS_BETWEEN_A_DOUBLET} cells between the wells", 0.55
    elif flow == "plume":
        reach = min(max(spread.plume(), 4 * narrowest), half)
        reach = draft.assume(REACH, rounded(reach), "an estimate of the plume's radius, within the box")
        well_cell, widest = reach / 25, reach / _CELLS_IN_A_PLUME
        reason, growth = "a small part of the plume's radius", 0.9
    else:
        reach = min(max(_reach(spread), 4 * narrowest), half)
        reach = draft.assume(REACH, rounded(reach), "an estimate of how far the wells are felt, within the box")
        well_cell, widest = reach / 50, reach / 4
        reason, growth = "narrow enough to follow the pressure near a well", 0.6
    if well_cell < narrowest:
        well_cell, reason = narrowest, "as narrow as the well's radius and skin allow"
    well_cell = min(draft.assume("grid.well_cell", rounded(well_cell), reason), half / 4)
    spacing = Spacing(well_cell, min(widest, half / 4), reach, growth)
    return Grading(spacing, _positions(draft, spread, size), spread.drift() if flow == "plume" else 0.0)


def _positions(draft: Draft, spread: Spread, size: list[float]) -> list[Point]:
    positions = []
    for site in settle_sites(draft.trial(), spread.scenario, outline_of(draft, size, _MOST_CELLS, spread)):
        stated = draft.peek(f"wells.{site.name}.position") or draft.peek(f"{site.kind}.position")
        x, y = _place(draft, site) or (0.5, 0.5)
        positions.append((stated[0], stated[1]) if stated else (x * size[0], y * size[1]))
    return positions
