"""The grid: from a GRDECL file, or a box with its layers, grading and structure."""

import math

import numpy as np

from jutulgpt.errors import UnclearError
from jutulgpt.formats.grdecl import TURNED, Grdecl
from jutulgpt.grids.corner_points import Geometry
from jutulgpt.ledger.findings import warning
from jutulgpt.planning.box import SEAL_ON_TOP, WIDTHS, Box
from jutulgpt.planning.conflicts import ImpossibleError
from jutulgpt.planning.initial_conditions import WELL_PRESSURES, likely_depth
from jutulgpt.planning.layering import split_at, warn_of_thick_cells
from jutulgpt.planning.levels import GAS_CONTACT, WATER_CONTACT, cells_at_levels, well_depth_keys
from jutulgpt.planning.model import Model
from jutulgpt.planning.places import is_structural
from jutulgpt.planning.rules import Assumes
from jutulgpt.planning.worksheet import Worksheet, rounded
from jutulgpt.spec.grid import Grid
from jutulgpt.spec.layers import layered, widths

_BOX = ["grid.size", "grid.cells"]
_DEPTH_CLUES = ["initial.datum_depth", "initial.pressure", WATER_CONTACT, GAS_CONTACT, "initial.temperature"]


@Assumes(
    "grid.structure", needs=["grid.relief", "schedule.seasonal", "injector.place", "producer.place", "wells.*.place"]
)
@Assumes("grid.relief", needs=["grid.size", "grid.structure"])
def structure(sheet: Worksheet, model: Model) -> None:
    """Give a box its shape and its relief."""
    if model.grid_file:
        return
    length, dip = model.box.size[0], sheet.get("grid.dip")
    if dip is not None:
        if dip >= math.radians(80):
            raise ImpossibleError(f"{sheet.cite('grid.dip')} is too steep for upright pillars.")
        sheet.derive("grid.structure", "dip" if dip else "flat", "grid.dip", "grid.dip")
        relief = length * math.tan(dip)
        sheet.derive("grid.relief", relief, "the length × tan(grid.dip)", "grid.dip", using=["grid.size"])
    if sheet.get("grid.relief") or sheet.get("schedule.seasonal") or any(map(is_structural, sheet.every("place"))):
        shape = sheet.assume("grid.structure", "dome", "the simplest shape that traps what is lighter than water")
    else:
        shape = sheet.assume("grid.structure", "flat", "no dip or fold was asked for")
    if shape == "flat":
        sheet.derive("grid.relief", 0.0, "a flat grid.structure", "grid.structure")
    else:
        sheet.assume("grid.relief", rounded(0.03 * length), "3 % of the length: flanks that dip a few degrees")


@Assumes("grid.top_depth", sized_to=[*_DEPTH_CLUES, *WELL_PRESSURES], needs=SEAL_ON_TOP)
def top_depth(sheet: Worksheet, model: Model) -> None:
    """Put a box at the depth that suits the stated contact, pressures or temperature."""
    if model.grid_file:
        return
    (depth, reason), nz = likely_depth(sheet, model.scenario), model.box.cells[2]
    height, contact = model.box.size[2] + sheet.value("grid.relief"), sheet.get(WATER_CONTACT)
    if gas_contact := sheet.get(GAS_CONTACT):
        above = max((height - (contact - gas_contact)) / 2, 0.1 * height) if contact else 0.25 * height
        depth, reason = round(gas_contact - above, 2), f"puts a gas cap above {GAS_CONTACT}, and the oil in the model"
    elif contact:
        share = round(0.7 * nz) / nz if nz > 1 else 0.7
        depth = round(contact - share * height, 2)
        reason = "puts initial.contact_depth in the lower part of the model"
    sheet.assume("grid.top_depth", depth, reason)


def cell_widths(sheet: Worksheet, model: Model) -> None:
    """Share the cells along z between the layers, and size the cells of a box where they are not even."""
    if model.grid_file:
        _share_layers(sheet, model)
        return
    _grade_to_the_flow(sheet, model.box, model.layers)
    _share_layers(sheet, model)
    _fit_layer_thickness(sheet, model.box)
    _grade_as_stated(sheet, model.box)
    _end_cells_at_a_level(sheet, model.box)


def geometry(sheet: Worksheet, model: Model) -> None:
    """Build the grid and the geometry of its cells."""
    if model.grid_file:
        model.grid, model.geometry = _measure_file(sheet, model.grid_file)
        model.box = Box(list(model.grid.unrefined), list(model.grid.size))
        return
    grid, box = sheet.part(Grid, "grid"), model.box
    if box.distances and box.distances.flow == "plume" and grid.is_box and min(box.cells) > 1 and not box.layering:
        warn_of_thick_cells(sheet, box.distances, float(widths(grid)[2].min()) / grid.refinement[2])
    model.grid, model.geometry = grid, layered(grid)


def _grade_to_the_flow(sheet: Worksheet, box: Box, layers: int) -> None:
    for axis in (0, 1):
        if box.grading and (along := box.grading.widths(box.size, axis, box.cells[axis])):
            formula = "grid.well_cell at the wells, growing slowly within grid.reach of them"
            sheet.derive(WIDTHS[axis], along, formula, using=["grid.well_cell", "grid.reach", *_BOX])
    if box.layering and (beds := box.layering.widths(box.cells[2])):
        dz, inputs = [cell for bed in beds for cell in bed], ["grid.top_cell", "grid.layers", *_BOX]
        sheet.derive("grid.dz", dz, "grid.top_cell under a seal, growing downwards", using=inputs)
        if layers > 1:
            counts = [len(bed) for bed in beds]
            sheet.derive("grid.layer_cells", counts, "more cells in the layers under a seal", using=inputs)


def _share_layers(sheet: Worksheet, model: Model) -> None:
    layers, nz = model.layers, sheet.value(model.cells_key)[2]
    if layers > nz:
        raise UnclearError(f"{sheet.cite('grid.layers')} needs more cells than the {nz} that the grid has along z.")
    thickness = sheet.get("grid.layer_thickness")
    tops = np.cumsum(thickness if isinstance(thickness, list) and nz % layers else [1.0] * layers)
    ends = np.arange(1, layers + 1) + np.round((nz - layers) * tops / tops[-1]).astype(int)
    shares, inputs = np.diff(ends, prepend=0).tolist(), [model.cells_key, "grid.layers", "grid.layer_thickness"]
    formula = "the cells along z, shared by the layers"
    if sum(sheet.derive("grid.layer_cells", shares, formula, using=inputs, unless_stated=True)) != nz:
        raise UnclearError(f"{sheet.cite('grid.layer_cells')} must add up to the grid's {nz} cells along z.")


def _fit_layer_thickness(sheet: Worksheet, box: Box) -> None:
    key, layer_cells = "grid.layer_thickness", sheet.value("grid.layer_cells")
    if sheet.stated(key) and not (box.layering and sheet.stated("grid.dz")):
        dz = np.repeat(np.divide(sheet.get(key), layer_cells), layer_cells)
        if np.ptp(dz) > 1e-9 * dz.max():
            sheet.derive("grid.dz", dz.tolist(), f"{key} / grid.layer_cells", key, using=["grid.layer_cells"])


def _grade_as_stated(sheet: Worksheet, box: Box) -> None:
    sheet.accept("grid.grading")
    for axis, growth in enumerate(sheet.get("grid.grading") or ()):
        if growth == 1:
            continue
        steps, start = np.arange(box.cells[axis], dtype=float), "grid.graded_from" if axis < 2 else ""
        sheet.accept(start)
        if sheet.get(start) == "centre":
            steps = np.floor(np.abs(steps - steps.mean()))
        if steps.max() * abs(math.log(growth)) > math.log(1e9):
            message = f"{sheet.cite('grid.grading')} makes one cell over a billion times as wide as another."
            raise ImpossibleError(message, "Use a growth nearer to 1.")
        graded = (box.size[axis] * growth**steps / (growth**steps).sum()).tolist()
        sheet.derive(WIDTHS[axis], graded, "grid.size, graded by grid.grading", "grid.grading", using=[start, *_BOX])


def _end_cells_at_a_level(sheet: Worksheet, box: Box) -> None:
    """Let a cell of the only layer end at the base of a caprock or, failing that, at the fluid contact."""
    thickness, nz = box.size[2], box.cells[2]
    if len(sheet.value("grid.layer_cells")) > 1 or nz == 1 or sheet.stated("grid.dz"):
        return
    caps = [key for key in sheet.under("regions") if key.endswith(".thickness") and sheet.get(key) < thickness]
    column = (sheet.get("initial.contact_depth") or -math.inf) - sheet.value("grid.top_depth")
    is_level = box.owns_nz and not sheet.value("grid.relief") and not caps
    is_landed = sheet.stated(GAS_CONTACT) or well_depth_keys(sheet)
    if is_level and is_landed and (fitted := cells_at_levels(sheet, thickness, nz)):
        formula = "cells that end at the contacts, with one centred on each horizontal well"
        sheet.derive("grid.dz", fitted[0], formula, using=[*fitted[1], "grid.top_depth", *_BOX])
        return
    if caps:
        key, level = caps[0], sheet.get(caps[0])
    elif is_level and 0.02 < column / thickness < 0.98:
        key, level = "initial.contact_depth", column
    else:
        return
    dz = split_at(level, thickness, nz)
    sheet.derive("grid.dz", dz, f"cells that end at {key}", using=[key, "grid.top_depth", *_BOX])


def _measure_file(sheet: Worksheet, file: Grdecl) -> tuple[Grid, Geometry]:
    if file.unit:
        sheet.derive("grid.file_unit", file.unit, "the unit that grid.file names", using=["grid.file"])
    elif not sheet.stated("grid.file_unit"):
        message = f"{file.name} does not name its unit of length, so it is read as metres."
        sheet.report(warning("grid_unit", message, "Set grid.file_unit to metres or feet."))
    geometry = file.geometry(sheet.assume("grid.file_unit", "metres", "the format's default"))
    if geometry.map_axes is not None and np.diag(geometry.map_axes[1:]).min() < TURNED:
        message = f"MAPAXES turns {file.name} by over 45°. East and north here are the file's own x and y."
        sheet.report(warning("map_axes", message, "Place wells by `cell`, or by their `position` on the map."))
    depths = geometry.depths.transpose(0, 2, 4, 1, 3, 5)[geometry.flagged]
    if not depths.size or not geometry.volumes[geometry.flagged].any():
        raise ImpossibleError(f"`grid.file`: {file.name} has no active cell with a volume.")
    if (depths[:, 1] < depths[:, 0] - 1e-6).any():
        message = f"`grid.file`: in {file.name}, ZCORN puts the bottom of a cell above its top."
        raise ImpossibleError(message, "ZCORN is depth, which grows downwards.")
    spans = np.ptp(geometry.pillars[..., :2], axis=(0, 1, 2))
    thickness = (geometry.extents[..., 2] * geometry.flagged).sum(axis=0).max()
    for key, value, formula in (
        ("grid.size", [*spans.tolist(), float(thickness)], "the extent and the thickest column of grid.file"),
        ("grid.top_depth", float(depths.min()), "the shallowest corner of grid.file"),
        ("grid.structure", "flat", "no shape is added to that of grid.file"),
        ("grid.relief", 0.0, "no shape is added to that of grid.file"),
    ):
        sheet.derive(key, value, formula, using=["grid.file", "grid.file_unit"])
    return sheet.part(Grid, "grid"), geometry
