"""The number of cells and the size of a box along each axis, from whichever of them were given."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from jutulgpt.errors import UnclearError
from jutulgpt.formats.grdecl import Grdecl
from jutulgpt.ledger.findings import warning
from jutulgpt.ledger.origins import Formula
from jutulgpt.limits import MAX_CELLS
from jutulgpt.planning.conflicts import TooLargeError
from jutulgpt.planning.flow_distances import FlowDistances, kind_of_flow
from jutulgpt.planning.grading import (
    Grading,
    can_grade,
    is_boundless,
    plan_grading,
    plan_margin,
    project_area,
    room_for,
)
from jutulgpt.planning.initial_conditions import likely_depth, likely_pressure, likely_temperature
from jutulgpt.planning.layering import TOP_CELL, Layering, is_free, plan_layering
from jutulgpt.planning.model import Model
from jutulgpt.planning.oil import likely_viscosity
from jutulgpt.planning.patterns import KINDS, Outline, Site, plan_sites
from jutulgpt.planning.rules import Assumes
from jutulgpt.planning.scenarios import STATED_FLOW, Scenario, estimate_demand
from jutulgpt.planning.usual_box import usual_counts, usual_size
from jutulgpt.planning.worksheet import Values, Worksheet

COUNTS = ("grid.nx", "grid.ny", "grid.nz")
LENGTHS = ("grid.length", "grid.width", "grid.thickness")
WIDTHS = ("grid.dx", "grid.dy", "grid.dz")

SEAL_ON_TOP = ["regions.*.kind", "regions.*.thickness"]
"""A caprock adds to the thickness of an assumed box, and moves its top."""

_LISTS = (*WIDTHS, "grid.layer_cells", "grid.layer_thickness", "grid.cell_size")
_GRADING = ("grid.margin", "grid.reach", "grid.well_cell", "grid.top_cell")
_SHAPE = [*COUNTS, *LENGTHS, "grid.layers", "grid.relief", "grid.dip", "initial.contact_depth", "regions.**"]
_SHAPE += ["initial.gas_oil_contact_depth", "aquifers.*.side"]
_SIZED_TO = [*STATED_FLOW, *_SHAPE, "grid.cells", "rock.**", "initial.pressure", "well_spacing", "wells.*.position"]
_GRADED_TO = [*_SIZED_TO, "grid.size", "grid.reach", "fluid.total_compressibility", "schedule.periods.*.duration"]
_GRADED_TO += ["well_test.**", "wells.*.skin", "producer.skin", "injector.skin"]
_COUNTED_TO = [*_SHAPE, *_GRADING, "grid.size", "grid.dimensions", "grid.structure", "rock.kv_kh", "pattern"]
_COUNTED_TO += [f"{owner}.{name}" for owner in (*KINDS, "wells.*") for name in ("cell", "position", "perforations")]


def refuse_large(cells: Sequence[int]) -> None:
    if math.prod(cells) > MAX_CELLS:
        raise TooLargeError(
            f"`grid.cells` comes to {math.prod(cells):,} cells; the limit is {MAX_CELLS:,}.", "Use fewer."
        )


@dataclass(frozen=True)
class Box:
    """The cells and the size along each axis, and how the planner grades those that it chose."""

    cells: list[int]
    size: list[float]
    distances: FlowDistances | None = None
    grading: Grading | None = None
    layering: Layering | None = None
    owns_nz: bool = False
    """Whether the planner chose the cells along z."""
    project_share: float = 1.0
    """The share of the map that is the project's, and not a margin around it."""


def flow_demand(sheet: Worksheet, model: Model) -> None:
    """Estimate the flow that the stated rates and totals ask for, so that the grid and the rock can be sized to it."""
    temperature = likely_temperature(sheet, likely_depth(sheet, model.scenario)[0])
    model.demand = estimate_demand(sheet, model.scenario, model.phases, likely_viscosity(sheet, temperature)[0])


@Assumes("grid.size", "grid.thickness", sized_to=_SIZED_TO, needs=SEAL_ON_TOP)
@Assumes("grid.length", "grid.width", "well_spacing", sized_to=_SIZED_TO)
@Assumes(*_GRADING, needs=_GRADED_TO)
@Assumes("grid.cells", "grid.base_cells", *COUNTS, needs=_COUNTED_TO)
def cells_and_size(sheet: Worksheet, model: Model) -> None:
    """Find the number of cells along each axis and, unless a file gives the grid, the size of the box."""
    if "grid.file" in model.files:
        model.grid_file = Grdecl(model.files["grid.file"])
        refuse_large(model.grid_file.dims)
        cells = sheet.derive(model.cells_key, model.grid_file.dims, "SPECGRID of grid.file", using=["grid.file"])
    else:
        model.box = _plan_box(sheet, model)
        cells = model.box.cells
    refuse_large(split := [count * parts for count, parts in zip(cells, sheet.value("grid.refinement"), strict=True)])
    if model.cells_key != "grid.cells":
        sheet.derive("grid.cells", split, "grid.base_cells × grid.refinement", "grid.base_cells", "grid.refinement")


def _plan_box(sheet: Worksheet, model: Model) -> Box:
    cells_key, scenario, cell_size = model.cells_key, model.scenario, _cell_size(sheet)
    lengths, counts = _stated_lengths_and_counts(sheet, cells_key, cell_size)
    usual = usual_counts(sheet, counts, lengths, model.layers, scenario)
    owns_nz = not counts[2] and not cell_size[2] and is_free(sheet)
    even = _whole(sheet.scratch(), cells_key, COUNTS, counts, usual, "")
    refuse_large(even)
    for axis, width in enumerate(cell_size):
        if width and not lengths[axis]:
            formula, inputs = f"grid.cell_size × {cells_key}", ["grid.cell_size", cells_key, COUNTS[axis]]
            lengths[axis] = sheet.derive(LENGTHS[axis], width * even[axis], formula, using=inputs)
    shape = [count or default for count, default in zip(counts, usual, strict=True)]
    pressure, _ = likely_pressure(sheet, likely_depth(sheet, scenario)[0])
    size_assumed, reason = usual_size(sheet, shape, lengths, scenario, model.demand, pressure)
    project = [length or default for length, default in zip(lengths, size_assumed, strict=True)]
    sites = _likely_sites(sheet, scenario, shape)
    if not (flow := kind_of_flow(sheet, sites, model.phases)):
        size = _whole(sheet, "grid.size", LENGTHS, lengths, project, reason)
        cells = _whole(sheet, cells_key, COUNTS, counts, usual, f"a modest grid for {scenario.title}")
        return Box(cells, size, owns_nz=owns_nz)
    distances = FlowDistances(sheet, flow, scenario, model.demand, model.phases, pressure, project)
    # Stated numbers of cells are meant to be even. Only a doublet, which needs a wide box, grades them.
    is_free_map = not any(counts[:2]) or (flow == "doublet" and not any(lengths[:2]) and min(shape[:2]) > 10)
    is_graded = is_free_map and min(shape[:2]) > 1 and can_grade(sheet, sites)
    size, has_margin = _size_around_wells(sheet, distances, lengths, reason, is_graded, is_row=min(shape[:2]) == 1)
    grading = plan_grading(sheet, distances, size) if is_graded and (has_margin or not any(counts[:2])) else None
    is_layered = owns_nz and flow == "plume" and _is_first_choice(sheet, cells_key)
    layering = plan_layering(sheet, distances, model.layers, size[2]) if is_layered else None
    usual = [*(grading.counts(size) if grading else usual[:2]), layering.count() if layering else usual[2]]
    quality = "graded to the flow of" if grading or layering else "a modest grid for"
    cells = _whole(sheet, cells_key, COUNTS, counts, usual, f"{quality} {scenario.title}")
    if flow == "doublet":
        sheet.accept("well_spacing")
    share = project_area(sheet, distances) / (size[0] * size[1]) if flow == "doublet" or not any(lengths[:2]) else 1.0
    return Box(cells, size, distances, grading, layering, owns_nz, min(share, 1.0))


def _stated_lengths_and_counts(
    sheet: Worksheet, cells_key: str, cell_size: list[float | None]
) -> tuple[list[Any], list[Any]]:
    """Return the length and the number of cells along each axis, with None where nothing stated fixes it."""
    lengths = _along_axes(sheet, "grid.size", LENGTHS)
    _read_area(sheet, lengths, _along_axes(sheet, cells_key, COUNTS))
    for axis, width in enumerate(cell_size):
        if width and lengths[axis]:
            _count_cells(sheet, axis, lengths[axis], width)
    counts = _along_axes(sheet, cells_key, COUNTS)
    _read_dimensions(sheet, counts, cells_key)
    return lengths, counts


def _size_around_wells(
    sheet: Worksheet, distances: FlowDistances, lengths: list[Any], reason: str, is_graded: bool, is_row: bool
) -> tuple[list[float], bool]:
    """Return the size of a box around wells, and whether it has a margin of wide cells."""
    if any(lengths[:2]) or is_row:
        return _whole(sheet, "grid.size", LENGTHS, lengths, distances.size, reason), False
    if is_graded and is_boundless(sheet, distances):
        margin = plan_margin(sheet, distances)
        sides = [sheet.derive(key, 2 * margin, "twice grid.margin", using=["grid.margin"]) for key in LENGTHS[:2]]
        return _whole(sheet, "grid.size", LENGTHS, [*sides, lengths[2]], distances.size, reason), True
    if (roomy := room_for(sheet, distances)) != distances.size[:2]:
        reason = f"{reason}, and wide enough for the flow around the wells"
    return _whole(sheet, "grid.size", LENGTHS, lengths, [*roomy, distances.size[2]], reason), False


def _likely_sites(sheet: Worksheet, scenario: Scenario, cells: list[int]) -> list[Site]:
    """Return the wells as they would lie on a map so large that any spacing fits."""
    return plan_sites(sheet.scratch(), scenario, Outline(1e9, cells[1], sheet.get("grid.structure") == "anticline"))


def _is_first_choice(sheet: Values, cells_key: str) -> bool:
    """Return False where an earlier plan chose the cells along z without grading them."""
    return TOP_CELL in sheet.given or not sheet.given.keys() & {cells_key, "grid.nz"}


def _cell_size(sheet: Worksheet) -> list[float | None]:
    """Return the stated size of a cell along each axis, or None. One size holds for both x and y."""
    sheet.accept("grid.cell_size")
    sizes = sheet.get("grid.cell_size") or []
    if len(sizes) > 3:
        raise UnclearError(f"{sheet.cite('grid.cell_size')} has more than three sizes.")
    return [*(sizes * 2 if len(sizes) == 1 else sizes), None, None, None][:3]


def _along_axes(sheet: Worksheet, whole: str, parts: Sequence[str]) -> list[Any]:
    """Return the value that is stated along each axis, or None, whether for all three together or for that alone."""
    sheet.accept(*filter(sheet.stated, (*parts, whole)))
    for part, together in zip(parts, sheet.get(whole) or (), strict=False):
        if not sheet.stated(part) or math.isclose(sheet.get(part), together, rel_tol=1e-6):
            continue
        origin = sheet.given[part].origin
        causes = [part, *(key for key in _LISTS if isinstance(origin, Formula) and key in origin.inputs)]
        if sheet.is_override(whole) or not any(map(sheet.is_override, causes)):
            sheet.conflict(f"{sheet.cite(whole)} contradicts {sheet.cite(part)}. Keep one.", whole, causes)
        else:
            split_axes(sheet, whole, parts)
        break
    return list(sheet.get(whole) or map(sheet.get, parts))


def split_axes(sheet: Worksheet, whole: str, parts: Sequence[str]) -> None:
    """Restate a value for three axes as one for each, so that an override of one leaves the other two as they were."""
    entry = sheet.given[whole]
    sheet.withdraw(whole)
    for part, value in zip(parts, entry.value, strict=True):
        if not sheet.stated(part):
            sheet.given[part] = entry.model_copy(update={"key": part, "value": value})
    sheet.accept(*parts)


def _read_area(sheet: Worksheet, lengths: list[Any], counts: list[Any]) -> None:
    """Fill in the length and the width that a stated area leaves."""
    key, area = "grid.area", sheet.get("grid.area")
    if not area:
        return
    if sheet.stated("grid.size"):
        sheet.derive(key, lengths[0] * lengths[1], "the length × the width", "grid.size", tolerance=0.01)
        return
    if not lengths[0]:
        aspect = counts[0] / counts[1] if counts[0] and counts[1] else 1.0
        length = area / lengths[1] if lengths[1] else math.sqrt(area * aspect)
        lengths[0] = sheet.derive(
            LENGTHS[0], length, f"{key} over the width, or else with square cells", key, using=LENGTHS[1:2]
        )
    lengths[1] = sheet.derive(
        LENGTHS[1], area / lengths[0], f"{key} over the length", key, using=LENGTHS[:1], tolerance=0.01
    )


def _read_dimensions(sheet: Worksheet, counts: list[Any], cells_key: str) -> None:
    """Give one cell to each axis that a model of the stated dimensions does not span."""
    if not (dimensions := sheet.get("grid.dimensions")):
        return
    sheet.accept("grid.dimensions")
    spanned = [axis for axis, count in enumerate(counts) if count and count > 1]
    if dimensions > 3 or len(spanned) > dimensions:
        culprit = cells_key if sheet.stated(cells_key) else COUNTS[spanned[-1]] if spanned else "grid.dimensions"
        message = f"{sheet.cite('grid.dimensions')} must be 1, 2 or 3 and agree with {sheet.cite(culprit)}."
        sheet.conflict(message, "grid.dimensions", [culprit])
        return
    free = [axis for axis, count in enumerate(counts) if not count]
    if sheet.value("grid.layers") or sheet.mentions("regions"):
        free.sort(key=lambda axis: axis == 1)
    for axis in free[dimensions - len(spanned) :]:
        counts[axis] = sheet.derive(COUNTS[axis], 1, "grid.dimensions", "grid.dimensions")


def _count_cells(sheet: Worksheet, axis: int, length: float, width: float) -> None:
    count = max(1, round(min(length / width, 1e12)))
    if not math.isclose(count * width, length, rel_tol=0.01):
        message = f"Cells of {width:g} m do not fill {length:g} m, so there are {count} of {length / count:.4g} m."
        sheet.report(warning("cell_size", message))
    formula = f"{LENGTHS[axis]} / grid.cell_size, rounded"
    sheet.derive(COUNTS[axis], count, formula, "grid.cell_size", using=[LENGTHS[axis]])


def _whole(
    sheet: Worksheet, key: str, parts: Sequence[str], known: list[Any], usual: list[Any], reason: str
) -> list[Any]:
    """Return a value for each axis. Where only some were given, the others are assumed under their own keys."""
    if sheet.stated(key):
        return list(sheet.get(key))
    if not any(known):
        return list(sheet.assume(key, usual, reason))
    earlier = sheet.given[key].value if key in sheet.given else usual
    values = [
        value or sheet.assume(part, other, reason) for part, value, other in zip(parts, known, earlier, strict=True)
    ]
    return list(sheet.derive(key, values, ", ".join(parts), *parts))
