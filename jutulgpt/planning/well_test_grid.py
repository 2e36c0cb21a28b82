"""A well test's grid: narrow at the well, growing by one factor from cell to cell, and wider than the test reaches."""

import math

from jutulgpt.errors import UnclearError
from jutulgpt.planning.box import COUNTS, LENGTHS, WIDTHS
from jutulgpt.planning.cell_widths import Spacing, graded_widths, usual_count
from jutulgpt.planning.conflicts import OutsideGridError
from jutulgpt.planning.distances import offset_from_well
from jutulgpt.planning.flow_distances import FlowDistances
from jutulgpt.planning.initial_conditions import likely_depth, likely_pressure
from jutulgpt.planning.model import Model
from jutulgpt.planning.periods import DURATION, PERIODS
from jutulgpt.planning.trajectories import SHAPES
from jutulgpt.planning.well_tests import tested_prefix
from jutulgpt.planning.worksheet import Values, Worksheet, rounded
from jutulgpt.spec.grid import SIDES

_BOUNDARY, _ONE, _SEVERAL = "well_test.boundary", "well_test.boundary_distance", "well_test.boundary_distances"
_OWN_CELLS = ("grid.file", "grid.cells", "grid.base_cells", "grid.cell_size", "grid.grading", "grid.dimensions")
_IN_WORDS = ("place", "distance_from")
_GROWTH = 0.14
_FAR_GROWTH = 1.0
_CROSSINGS = 5000
"""How often the pressure could cross the well's cell in the test's shortest period."""
_MARGIN = 6
"""Times sqrt(diffusivity × time). A side that far away adds less than 1e-15 of the drawdown."""


def cells_around_well(sheet: Worksheet, model: Model) -> None:
    """Give a well test its cells on the map and its well's position, unless the cells are stated."""
    if not sheet.mentions("well_test"):
        return
    if own := next(filter(sheet.stated, (*_OWN_CELLS, *COUNTS[:2], *WIDTHS[:2])), None):
        if key := next(filter(sheet.stated, (_BOUNDARY, _ONE, _SEVERAL)), None):
            raise UnclearError(
                f"{sheet.cite(key)} shapes the grid, which {sheet.cite(own)} gives. Leave the cells open, or give the "
                "well's `position` and the `boundaries` instead."
            )
        return
    owners = [tested_prefix(sheet), "producer", "injector"]
    if key := sheet.first(owners, "heel", "toe", "cell", "length", *SHAPES):
        raise UnclearError(
            f"{sheet.cite(key)} needs stated cells in a well test, whose own are made for a vertical well at a "
            "`position`. Give `grid.dx` and `grid.dy`."
        )
    pressure = likely_pressure(sheet, likely_depth(sheet, model.scenario)[0])[0]
    distances = FlowDistances(sheet, "test", model.scenario, model.demand, model.phases, pressure, [])
    reach = distances.pressure_front()
    observers = {name: offset_from_well(sheet, name) for name in sheet.names("wells")}
    offsets = [(0.0, 0.0), *filter(None, observers.values())]
    size, position = _box(sheet, owners, _MARGIN * reach + max(math.hypot(*offset) for offset in offsets))
    nearest = min(*position, size[0] - position[0], size[1] - position[1])
    cell = _well_cell(sheet, owners, reach**2 / distances.duration, nearest)
    wells = [(position[0] + x, position[1] + y) for x, y in offsets]
    wells += [sheet.get(f"wells.{name}.position") for name in observers if sheet.stated(f"wells.{name}.position")]
    near = sheet.assume("grid.reach", rounded(1.5 * reach), "1.5 sqrt(diffusivity × time), as far as the test is felt")
    spacing = Spacing(cell, _GROWTH * near, near, _FAR_GROWTH, _GROWTH)
    formula, inputs = "grid.well_cell at the well, growing from cell to cell", ["grid.well_cell", "grid.reach"]
    for axis in (0, 1):
        along = [well[axis] for well in wells]
        widths = graded_widths(size[axis], along, spacing, usual_count(size[axis], along, spacing)) or []
        sheet.derive(WIDTHS[axis], widths, formula, using=[*inputs, LENGTHS[axis], "grid.size", _ONE, _SEVERAL])
        sheet.derive(COUNTS[axis], len(widths), f"the number of {WIDTHS[axis]}", WIDTHS[axis])


def _box(sheet: Worksheet, owners: list[str], margin: float) -> tuple[list[float], list[float]]:
    """Return the model's length and width and the well's position, in m, and settle the sides."""
    key = _ONE if sheet.stated(_ONE) else _SEVERAL
    bounds = [sheet.get(_ONE)] if key == _ONE else sheet.get(_SEVERAL) or []
    boundary = sheet.get(_BOUNDARY)
    sheet.accept(_BOUNDARY, key)
    if len(bounds) > 4:
        raise UnclearError(f"{sheet.cite(key)} may have four distances: west, east, south and north.")
    if bounds and boundary == "infinite_acting":
        raise UnclearError(f"{sheet.cite(_BOUNDARY)} contradicts {sheet.cite(key)}. Keep one of them.")
    if bounds:
        boundary = sheet.derive(_BOUNDARY, "no_flow", "a boundary seals unless it is said not to", unless_stated=True)
    size_key = sheet.first(["grid"], "size", "length", "width", "area")
    if size_key and (bounds or boundary == "infinite_acting"):
        rival = key if bounds else _BOUNDARY
        raise UnclearError(
            f"{sheet.cite(rival)} and {sheet.cite(size_key)} both say where the reservoir ends. Keep one of them; "
            "`grid.thickness` gives the thickness alone."
        )
    if not size_key and not bounds and boundary not in (None, "infinite_acting"):
        raise UnclearError(f"{sheet.cite(_BOUNDARY)} needs `{_ONE}` or `grid.size`.")
    for number, side in enumerate(SIDES[:4]):
        is_given = bool(boundary) and (bool(size_key) or number < len(bounds))
        state = "open" if is_given and boundary == "constant_pressure" else "closed"
        formula = _BOUNDARY if is_given else "a well test's sides are closed unless they are said to be open"
        sheet.derive(f"boundaries.{side}", state, formula, using=[_BOUNDARY], unless_stated=not is_given)
    if size_key:
        return _stated_box(sheet, owners)
    if placed := _placed_on_the_map(sheet, owners):
        raise UnclearError(f"{sheet.cite(placed)} needs `grid.size`. For a fault beside a tested well, give `{_ONE}`.")
    if not sheet.stated("grid.margin") and (sheet.value("grid.margin") or margin) < margin / 2:
        # A study keeps what its first run assumed, but this member would feel those sides.
        sheet.withdraw("grid.margin")
        sheet.withdraw("grid.reach")
    margin = sheet.assume("grid.margin", rounded(margin), "so far beyond the test's reach that the sides are not felt")
    west, east, south, north = [*bounds, *[margin] * 4][:4]
    formula, inputs = "the distances to the boundaries, or else grid.margin", [key, "grid.margin"]
    size = [sheet.derive(LENGTHS[0], west + east, formula, using=inputs)]
    size.append(sheet.derive(LENGTHS[1], south + north, formula, using=inputs))
    sheet.accept(sheet.first(owners, "place"))
    return size, sheet.derive(f"{owners[0]}.position", [west, south], formula, using=inputs)


def _placed_on_the_map(sheet: Values, owners: list[str]) -> str | None:
    """Return a key that places something on the map, which means nothing in a box of the planner's own."""
    keys = [*sheet.ending_in("x", "y", "i", "j", "trace", "position", "relief", "dip"), *sheet.under("faults")]
    keys += [key for key in sheet.under("regions") if key.endswith(".kind") and sheet.get(key) == "fault"]
    place = sheet.first(owners, *_IN_WORDS)
    return next(filter(sheet.stated, [*keys, place if place and sheet.get(place) != "centre" else ""]), None)


def _stated_box(sheet: Worksheet, owners: list[str]) -> tuple[list[float], list[float]]:
    length, width = (sheet.get("grid.size") or [sheet.get(key) for key in LENGTHS])[:2]
    area = sheet.get("grid.area")
    length = length or (area / width if area and width else width or math.sqrt(area))
    width = width or (area / length if area else length)
    for key, value in zip(LENGTHS, (length, width), strict=False):
        if not sheet.stated("grid.size") and not area:
            sheet.derive(key, value, "a square reservoir", using=LENGTHS[:2], unless_stated=True)
    key = sheet.first(owners, "position", *_IN_WORDS) or ""
    if key.endswith("position"):
        position = sheet.get(key)
        if not (0 < position[0] < length and 0 < position[1] < width):
            raise OutsideGridError(f"{sheet.cite(key)} is not inside the grid of {length:g} m × {width:g} m.")
        return [length, width], position
    if key and sheet.get(key) != "centre":
        raise UnclearError(f"{sheet.cite(key)} is too loose a place for a well test. Give the well's `position`.")
    sheet.accept(key)
    centre = sheet.derive(f"{owners[0]}.position", [length / 2, width / 2], "the centre", using=["grid.size", *LENGTHS])
    return [length, width], centre


def _well_cell(sheet: Worksheet, owners: list[str], diffusivity: float, nearest_side: float) -> float:
    """Return the width of the well's cell, in m.

    Peaceman's well model needs it to be over five times the bore's radius, or the larger radius that a negative skin
    stands for. Sixteen times leaves room to split it in three, and is taken where the test is long enough for that.
    """
    bore = sheet.first(owners, "radius", "diameter") or ""
    radius = (sheet.get(bore) or 0.1) / (2 if bore.endswith("diameter") else 1)
    skin = min(max(sheet.get(sheet.first(owners, "skin") or "") or 0.0, -20.0), 0.0)
    periods = [sheet.get(key) for key in sheet.under(PERIODS) if key.endswith(".duration") and sheet.stated(key)]
    spread = math.sqrt(diffusivity * min(periods or [sheet.get(DURATION)]))
    narrowest = radius * math.exp(-skin)
    # Radial flow must have time to show between the settling of the well's cell and the first boundary.
    widest = min(spread / 20, nearest_side / 8, max(nearest_side / 60, 11 * narrowest))
    cell = max(min(max(spread / math.sqrt(_CROSSINGS), 16 * narrowest), widest), 6 * narrowest)
    cell = sheet.assume("grid.well_cell", rounded(cell), "narrow enough for the early times, and wide beside the bore")
    if cell > nearest_side / 2:
        raise UnclearError(
            f"The tested well is {nearest_side:.3g} m from a side, and its bore needs a cell of {cell:.3g} m. "
            "It must be twice that far from every side."
        )
    return float(cell)
