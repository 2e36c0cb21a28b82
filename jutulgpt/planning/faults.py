"""Where each fault lies, and how much it lets through."""

import re
from dataclasses import replace

import numpy as np

from jutulgpt.errors import UnclearError
from jutulgpt.formats.grdecl_faults import FileFault, file_faults
from jutulgpt.grids.corner_points import Floats, Geometry
from jutulgpt.ledger.findings import note, warning
from jutulgpt.planning.conflicts import ImpossibleError, OutsideGridError
from jutulgpt.planning.model import Model
from jutulgpt.planning.regions import cells_of_layers
from jutulgpt.planning.rules import Assumes
from jutulgpt.planning.worksheet import Values, Worksheet
from jutulgpt.spec.fault_faces import crossed_axis, fault_faces
from jutulgpt.spec.faults import Fault
from jutulgpt.spec.grid import SIDES

_WAYS_TO_PLACE = (("trace",), ("x", "y"), ("i", "j"), ("distance",))
_MOVED = 0.02
"""A fault that lands further from its stated place than this share of the model, or of its distance, is reported."""


@Assumes("faults.*.trace", needs=["grid.size", "grid.cells"])
def fault_places(sheet: Worksheet, model: Model) -> None:
    """Give each fault its multiplier and, unless it is placed from a well, its faces."""
    in_file = _name_file_faults(sheet, model)
    model.geology = replace(model.geology, file_faults={name.upper(): each.faces for name, each in in_file.items()})
    names = list(dict.fromkeys([*sheet.names("faults"), *in_file]))
    if len({name.lower() for name in names}) < len(names):
        raise UnclearError(f"Two of the faults {', '.join(names)} have the same name, apart from case.")
    for name in names:
        prefix = f"faults.{name}"
        _plan_seal(sheet, prefix, in_file.get(name))
        places = [key for way in _WAYS_TO_PLACE if (key := sheet.first([prefix], *way))]
        if name in in_file and places:
            raise UnclearError(f"{sheet.cite(places[0])} places a fault that grid.file has too. Use another name.")
        if len(places) > 1:
            sheet.conflict(f"{sheet.cite(places[0])} and {sheet.cite(places[1])} both place it.", places[0], places[1:])
            return
        if not places and name not in in_file:
            _assume_place(sheet, prefix, model, list(in_file))
        if name not in in_file and not sheet.stated(f"{prefix}.distance"):
            _plan_place(sheet, name, model)


@Assumes("faults.*.side", needs=["faults.*.distance"])
def faults_beside_wells(sheet: Worksheet, model: Model) -> None:
    """Lay a straight fault at its stated distance from a well."""
    geometry = model.geometry
    for name in sheet.names("faults"):
        if not sheet.stated(key := f"faults.{name}.distance"):
            continue
        well = _reference_well(sheet, f"faults.{name}", list(model.paths))
        side = sheet.assume(f"faults.{name}.side", "xmax", "no direction from the well was given")
        axis, is_far = divmod(SIDES.index(side), 2)
        centre = float(geometry.centroids[model.paths[well]][..., axis].mean() - geometry.origin[axis])
        place = centre + sheet.get(key) * (1 if is_far else -1)
        trace, inputs = _straight(axis, place, [0.0, model.grid.size[1 - axis]]), [f"faults.{name}.side", "grid.size"]
        sheet.derive(f"faults.{name}.trace", trace, f"{key} from the well {well}", key, using=inputs)
        _plan_place(sheet, name, model, scale=sheet.get(key))


def _reference_well(sheet: Worksheet, prefix: str, wells: list[str]) -> str:
    stated = sheet.get(f"{prefix}.well")
    sheet.accept(f"{prefix}.well")
    fitting = [well for well in wells if stated is None or well.lower() == stated.lower()]
    if len(fitting) != 1:
        raise UnclearError(
            f"{sheet.cite(f'{prefix}.distance')} needs one well to be measured from. Set `{prefix}.well` to one of "
            f"the model's: {', '.join(wells) or 'it has none'}."
        )
    return fitting[0]


def _name_file_faults(sheet: Values, model: Model) -> dict[str, FileFault]:
    """Return the grid file's faults under names that fit a key, spelt as the user spelt them."""
    spellings = {name.upper(): name for name in sheet.names("faults")}
    named: dict[str, FileFault] = {}
    for written, fault in (file_faults(model.grid_file) if model.grid_file else {}).items():
        name = re.sub(r"^(?![A-Za-z])", "F", re.sub(r"[^A-Za-z0-9_-]", "_", written))[:36]
        if name.upper() in map(str.upper, named):
            name = f"{name}_{len(named) + 1}"
        named[spellings.get(name.upper(), name)] = fault
    return named


def _plan_seal(sheet: Worksheet, prefix: str, in_file: FileFault | None) -> None:
    key, sealing, rock = f"{prefix}.multiplier", f"{prefix}.sealing", f"{prefix}.permeability"
    if sheet.get(sealing):
        sheet.derive(key, 0.0, "a sealing fault", sealing)
    elif sheet.stated(sealing):
        sheet.accept(sealing)
        if 0 in (sheet.get(key), sheet.get(rock)):
            sheet.conflict(f"{sheet.cite(sealing)} is said of a fault that lets nothing through.", sealing, [key, rock])
    if sheet.stated(rock):
        if sheet.stated(key):
            sheet.conflict(f"{sheet.cite(key)} and {sheet.cite(rock)} are both given. Keep one.", rock, [key, sealing])
        sheet.accept(rock)
        sheet.assume(f"{prefix}.thickness", 1.0, "the core of a fault with about 100 m of throw")
    elif in_file and not sheet.stated(sealing):
        source = "grid.file, which has no MULTFLT for it" if in_file.multiplier is None else "MULTFLT of grid.file"
        multiplier = 1.0 if in_file.multiplier is None else in_file.multiplier
        sheet.derive(key, multiplier, source, using=["grid.file"], unless_stated=True)
    elif sheet.get(sealing) is False:
        sheet.assume(key, 0.01, "a fault that leaks")
    else:
        sheet.assume(key, 0.0, "a fault seals unless it is said to leak")


def _assume_place(sheet: Worksheet, prefix: str, model: Model, in_file: list[str]) -> None:
    if in_file:
        raise UnclearError(f"`{prefix}` has no place, and the faults of grid.file are {', '.join(in_file)}.")
    unplaced = [name for name in sheet.names("faults") if not sheet.first([f"faults.{name}"], *sum(_WAYS_TO_PLACE, ()))]
    share = (unplaced.index(prefix.partition(".")[2]) + 1) / (len(unplaced) + 1)
    faces = _face_positions(model.geometry, 0)
    place = faces[np.abs(faces - share * model.grid.size[0]).argmin()] if faces.size else 0.0
    trace = _straight(0, float(place), [0.0, model.grid.size[1]])
    sheet.assume(f"{prefix}.trace", trace, "faults without a place cut the model's length into equal blocks")


def _straight(axis: int, place: float, ends: list[float]) -> list[float]:
    """Return the trace of a fault that crosses an axis at a place, and runs between two ends along the other."""
    return [value for end in ends for value in ((place, end) if axis == 0 else (end, place))]


def _plan_place(sheet: Worksheet, name: str, model: Model, scale: float | None = None) -> None:
    prefix, grid = f"faults.{name}", model.grid
    _derive_trace(sheet, prefix, model)
    if sheet.stated(key := f"{prefix}.layers"):
        cells = cells_of_layers(sheet, key, grid)
        sheet.derive(f"{prefix}.k", cells, f"the cells of {key}", key, using=["grid.layer_cells"])
    sheet.accept(*filter(sheet.stated, (f"{prefix}.{part}" for part in ("trace", "i", "j", "k"))))
    fault = sheet.part(Fault, prefix)
    for index, span, count in zip("ijk", (fault.i, fault.j, fault.k), grid.unrefined, strict=True):
        if span and not span[0] <= span[1] <= count:
            raise OutsideGridError(f"{sheet.cite(f'{prefix}.{index}')} is outside the grid's cells 1 to {count}.")
    place = sheet.cite(f"{prefix}.{'trace' if fault.trace else 'i' if fault.i else 'j'}")
    if fault.trace and (len(fault.trace) < 4 or len(fault.trace) % 2):
        raise UnclearError(f"{place} needs x and y of at least two points.")
    if not fault.trace and crossed_axis(fault.i, fault.j) is None:
        raise UnclearError(f"{place} is not a plane. Give one i or one j: the fault lies between it and the next.")
    if not model.geology.active.ravel()[fault_faces(model.geology, name, fault) // 6].any():
        fix = "Places are measured from the grid's corner, and a fault needs cells on both sides."
        raise (OutsideGridError if fault.trace else ImpossibleError)(f"{place} passes between no two cells.", fix)
    if fault.trace and grid.file is None:
        _report_move(sheet, prefix, model, np.reshape(fault.trace, (-1, 2)), scale)


def _derive_trace(sheet: Worksheet, prefix: str, model: Model) -> None:
    keys = [f"{prefix}.{axis}" for axis in "xy"]
    if not (stated := list(filter(sheet.stated, keys))):
        return
    values = [sheet.get(key) for key in keys]
    planes = [axis for axis, value in enumerate(values) if isinstance(value, float)]
    if len(planes) == 1:
        axis = planes[0]
        trace = _straight(axis, values[axis], values[1 - axis] or [0.0, model.grid.size[1 - axis]])
    elif not planes and len(stated) == 2:
        trace = [value for point in zip(*values, strict=True) for value in point]
    else:
        raise UnclearError(
            f"{sheet.cite(stated[0])} does not make a line. Give one x or one y that the fault crosses, or its trace."
        )
    sheet.derive(f"{prefix}.trace", trace, f"the line at {' and '.join(stated)}", *stated, using=["grid.size"])


def _face_positions(geometry: Geometry, axis: int) -> Floats:
    """Return the mean places of the faces between cells along x or y, in m from the grid's corner."""
    return np.asarray(geometry.pillars[..., axis].mean(axis=(axis, 2))[1:-1] - geometry.origin[axis])


def _report_move(sheet: Worksheet, prefix: str, model: Model, points: Floats, distance: float | None) -> None:
    """Say where a straight fault along an axis lands, if no cells end near its stated place."""
    for axis in np.flatnonzero(np.ptp(points, axis=0) == 0).tolist():
        faces, stated = _face_positions(model.geometry, axis), points[0, axis]
        ends = np.concatenate([[0.0], faces, [model.grid.size[axis]]])
        built = ends[np.searchsorted((ends[1:] + ends[:-1]) / 2, stated + 1e-6)]
        if abs(built - stated) > _MOVED * (distance or model.grid.size[axis]):
            message = f"`{prefix}` lies between cells at {'xy'[axis]} = {built:.5g} m, not at {stated:.5g} m."
            fix = f"Use more cells, or set grid.d{'xy'[axis]} so that a cell ends there."
            sheet.report((warning if distance else note)("fault_moved", message, fix))
