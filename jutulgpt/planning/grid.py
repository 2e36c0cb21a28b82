"""The grid: from a GRDECL file, or a box with its layers, grading and structure."""

import math
from pathlib import Path

import numpy as np

from jutulgpt.errors import UnclearError
from jutulgpt.formats.grdecl import Grdecl
from jutulgpt.grids.corner_points import Geometry
from jutulgpt.ledger.findings import warning
from jutulgpt.planning.axes import WIDTHS, Box, refuse_large, settle_axes
from jutulgpt.planning.draft import Draft, ImpossibleError, rounded
from jutulgpt.planning.layering import split_at, warn_of_thick_cells
from jutulgpt.planning.pressure import likely_depth, likely_pressure
from jutulgpt.planning.scenarios import Demand, Scenario
from jutulgpt.spec.keys import CATALOGUE
from jutulgpt.spec.layers import layered, widths
from jutulgpt.spec.model import Grid

_PER_LAYER = [name for name, key in CATALOGUE.items() if {float, list[float]} <= set(key.alternatives)]


def settle_grid(draft: Draft, file: Grdecl | None, scenario: Scenario, demand: Demand) -> tuple[Grid, Geometry, Box]:
    """Return the grid, its geometry, and what the planner chose of it."""
    factors = draft.assume("grid.refinement", [1, 1, 1], "the cells are not split")
    cells_key = _unrefined_key(draft, factors)
    layers = _count_layers(draft)
    if file:
        cells = draft.derive(cells_key, file.dims, "SPECGRID of grid.file")
    else:
        pressure, _ = likely_pressure(draft, likely_depth(draft, scenario)[0])
        box = settle_axes(draft, cells_key, layers, scenario, demand, pressure)
        cells = box.cells
    refuse_large(split := [count * factor for count, factor in zip(cells, factors, strict=True)])
    if cells_key != "grid.cells":
        draft.derive("grid.cells", split, "grid.base_cells × grid.refinement", "grid.base_cells", "grid.refinement")
    if file:
        _settle_layers(draft, layers, cells[2])
        grid, geometry = _measure_file(draft, file)
        return grid, geometry, Box(cells, list(grid.size))
    _settle_structure(draft, box.size)
    _settle_top(draft, scenario, box)
    _settle_graded_widths(draft, box, layers)
    _settle_layers(draft, layers, cells[2])
    _settle_widths(draft, box)
    grid = draft.part(Grid, "grid")
    if box.spread and box.spread.flow == "plume" and grid.is_box and min(cells) > 1 and not box.layering:
        warn_of_thick_cells(draft, box.spread, float(widths(grid)[2].min()) / factors[2])
    return grid, layered(grid), box


def _unrefined_key(draft: Draft, factors: list[int]) -> str:
    """With refinement, the cells that were given are those before it."""
    old, new = ("grid.base_cells", "grid.cells")[:: 1 if factors == [1, 1, 1] else -1]
    if old in draft.given and new not in draft.given:
        draft.given[new] = draft.given.pop(old).model_copy(update={"key": new})
    elif old == "grid.base_cells" and old in draft.given:
        draft.derive(new, draft.given.pop(old).value, f"{old}, unrefined", "grid.refinement")
    return new


def _count_layers(draft: Draft) -> int:
    lists = {
        key: len(draft.peek(key)) for key in [*_PER_LAYER, "grid.layer_cells"] if isinstance(draft.peek(key), list)
    }
    for key, count in lists.items():
        draft.derive("grid.layers", count, f"the number of values of {key}", key)
    if not draft.stated("grid.layers") and draft.every("layers"):
        # Layers that are only counted off, as in "perforated in layers 2 to 3", are the grid's own.
        counts = [draft.peek("grid.nz"), (draft.peek("grid.cells") or [0])[-1], *(n for _, n in draft.every("layers"))]
        draft.derive("grid.layers", next(filter(None, counts[:2]), max(3, *counts[2:])), "one for each layer of cells")
    return int(draft.take("grid.layers") or 1)


def _settle_layers(draft: Draft, layers: int, nz: int) -> None:
    if layers > nz:
        raise UnclearError(f"{draft.cite('grid.layers')} needs more cells than the {nz} that the grid has along z.")
    thickness = draft.peek("grid.layer_thickness")
    tops = np.cumsum(thickness if isinstance(thickness, list) and nz % layers else [1.0] * layers)
    ends = np.arange(1, layers + 1) + np.round((nz - layers) * tops / tops[-1]).astype(int)
    cells = draft.follow(
        "grid.layer_cells", np.diff(ends, prepend=0).tolist(), "the cells along z, shared by the layers"
    )
    if sum(cells) != nz:
        raise UnclearError(f"{draft.cite('grid.layer_cells')} must add up to the grid's {nz} cells along z.")


def _settle_graded_widths(draft: Draft, box: Box, layers: int) -> None:
    for axis in (0, 1) if box.grading else ():
        if box.grading and (along := box.grading.widths(box.size, axis, box.cells[axis])):
            draft.derive(WIDTHS[axis], along, "grid.well_cell at the wells, growing slowly within grid.reach of them")
    if box.layering and (beds := box.layering.widths(box.cells[2])):
        draft.derive("grid.dz", [cell for bed in beds for cell in bed], "grid.top_cell under a seal, growing downwards")
        if layers > 1:
            draft.derive("grid.layer_cells", [len(bed) for bed in beds], "more cells in the layers under a seal")


def _settle_widths(draft: Draft, box: Box) -> None:
    layer_cells, cells, size = draft.keep("grid.layer_cells"), box.cells, box.size
    if (thickness := draft.peek("grid.layer_thickness")) and not (box.layering and draft.stated("grid.dz")):
        dz = np.repeat(np.divide(thickness, layer_cells), layer_cells)
        if np.ptp(dz) > 1e-9 * dz.max():
            draft.derive("grid.dz", dz.tolist(), "grid.layer_thickness / grid.layer_cells", "grid.layer_thickness")
    for axis, growth in enumerate(draft.take("grid.grading") or ()):
        if growth != 1:
            steps = np.arange(cells[axis], dtype=float)
            if axis < 2 and draft.take("grid.graded_from") == "centre":
                steps = np.floor(np.abs(steps - steps.mean()))
            if steps.max() * abs(math.log(growth)) > math.log(1e9):
                message = f"{draft.cite('grid.grading')} makes one cell over a billion times as wide as another."
                raise ImpossibleError("impossible_value", message, "Use a growth nearer to 1.")
            graded = size[axis] * growth**steps / (growth**steps).sum()
            draft.derive(WIDTHS[axis], graded.tolist(), "grid.size, graded by grid.grading", "grid.grading")
    caps = [key for key in draft.under("regions") if key.endswith(".thickness") and draft.peek(key) < size[2]]
    if len(layer_cells) > 1 or cells[2] == 1 or draft.stated("grid.dz"):
        return
    column = (draft.peek("initial.contact_depth") or -math.inf) - draft.keep("grid.top_depth")
    if caps:
        draft.derive("grid.dz", split_at(draft.peek(caps[0]), size[2], cells[2]), f"cells that end at {caps[0]}")
    elif box.owns_nz and not draft.keep("grid.relief") and 0.02 < column / size[2] < 0.98:
        draft.derive("grid.dz", split_at(column, size[2], cells[2]), "cells that end at initial.contact_depth")


def _settle_structure(draft: Draft, size: list[float]) -> None:
    if (dip := draft.take("grid.dip")) is not None:
        if dip >= math.radians(80):
            raise ImpossibleError("impossible_value", f"{draft.cite('grid.dip')} is too steep for upright pillars.")
        draft.derive("grid.structure", "dip" if dip else "flat", "grid.dip", "grid.dip")
        draft.derive("grid.relief", size[0] * math.tan(dip), "the length × tan(grid.dip)", "grid.dip")
    if draft.peek("grid.relief") or draft.peek("schedule.seasonal"):
        structure = draft.assume("grid.structure", "dome", "the simplest shape that traps what is lighter than water")
    else:
        structure = draft.assume("grid.structure", "flat", "no dip or fold was asked for")
    if structure == "flat":
        draft.derive("grid.relief", 0.0, "a flat grid.structure", "grid.structure")
    else:
        draft.assume("grid.relief", rounded(0.03 * size[0]), "3 % of the length: flanks that dip a few degrees")


def _settle_top(draft: Draft, scenario: Scenario, box: Box) -> None:
    depth, reason = likely_depth(draft, scenario)
    if contact := draft.peek("initial.contact_depth"):
        share = round(0.7 * box.cells[2]) / box.cells[2] if box.cells[2] > 1 else 0.7
        depth = round(contact - share * (box.size[2] + draft.keep("grid.relief")), 2)
        reason = "puts initial.contact_depth in the lower part of the model"
    draft.assume("grid.top_depth", depth, reason)


def open_grid_file(path: Path) -> Grdecl:
    file = Grdecl(path)
    refuse_large(file.dims)
    return file


def _measure_file(draft: Draft, file: Grdecl) -> tuple[Grid, Geometry]:
    if file.unit:
        draft.derive("grid.file_unit", file.unit, "the unit that grid.file names")
    elif not draft.stated("grid.file_unit"):
        message = f"{file.name} does not name its unit of length, so it is read as metres."
        draft.findings.append(warning("grid_unit", message, "Set grid.file_unit to metres or feet."))
    geometry = file.geometry(draft.assume("grid.file_unit", "metres", "the format's default"))
    depths = geometry.depths.transpose(0, 2, 4, 1, 3, 5)[geometry.flagged]
    if not depths.size or not geometry.volumes[geometry.flagged].any():
        raise ImpossibleError("impossible_value", f"`grid.file`: {file.name} has no active cell with a volume.")
    if (depths[:, 1] < depths[:, 0] - 1e-6).any():
        message = f"`grid.file`: in {file.name}, ZCORN puts the bottom of a cell above its top."
        raise ImpossibleError("impossible_value", message, "ZCORN is depth, which grows downwards.")
    spans = np.ptp(geometry.pillars[..., :2], axis=(0, 1, 2))
    thickness = (geometry.extents[..., 2] * geometry.flagged).sum(axis=0).max()
    draft.derive("grid.size", [*spans.tolist(), float(thickness)], "the extent and the thickest column of grid.file")
    draft.derive("grid.top_depth", float(depths.min()), "the shallowest corner of grid.file")
    draft.derive("grid.structure", "flat", "no shape is added to that of grid.file")
    draft.derive("grid.relief", 0.0, "no shape is added to that of grid.file")
    return draft.part(Grid, "grid"), geometry
