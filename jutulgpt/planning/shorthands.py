"""The first pass: keys that stand for others are written out, as far as that takes nothing but the fluid system."""

import math

from jutulgpt.planning.boundaries import LATERAL_SIDES
from jutulgpt.planning.box import COUNTS, LENGTHS, WIDTHS
from jutulgpt.planning.fluid_files import tables_from_files
from jutulgpt.planning.model import Model
from jutulgpt.planning.patterns import CORNERS, KINDS, PLACES
from jutulgpt.planning.stored import is_pinned
from jutulgpt.planning.worksheet import Worksheet
from jutulgpt.spec import fluids
from jutulgpt.spec.fields import DataFile
from jutulgpt.spec.files import locate
from jutulgpt.spec.fluid_systems import FLUIDS
from jutulgpt.spec.grid import SIDES
from jutulgpt.spec.keys import CATALOGUE, lookup

_PER_LAYER = [name for name, key in CATALOGUE.items() if {float, list[float]} <= set(key.alternatives)]


def files(sheet: Worksheet, model: Model) -> None:
    """Find each file that is named, and enter it with its hash. Those that hold tables are read at once."""
    model.files = {}
    for key, entry in sheet.given.items():
        if lookup(key).is_file:
            data, model.files[key] = locate(key, DataFile(**entry.value), model.base)
            sheet.ledger[key] = entry.model_copy(update={"value": data.model_dump()})
    tables_from_files(sheet, model)


def pattern_places(sheet: Worksheet, model: Model) -> None:
    """Let a pattern stand for the places that only describe it, and hide those from the rules.

    They are a doublet's west and east, and "the corner" for the four outer wells of a five-spot.
    """
    if any(map(is_pinned, sheet.given.values())):
        return
    ends = {"injector.place": "west", "producer.place": "east"}
    is_sized = any(map(sheet.stated, ("grid.size", "grid.length", "grid.area", "grid.file", "grid.cell_size")))
    is_doublet = sheet.stated("well_spacing") or (model.system == "geothermal" and not is_sized)
    absorbed = list(ends) if is_doublet and all(sheet.get(key) == place for key, place in ends.items()) else []
    for kind in KINDS if sheet.get("pattern") == "five_spot" else ():
        if sheet.get(f"{kind}.count") == 4 and PLACES.get(sheet.get(f"{kind}.place")) in CORNERS:
            absorbed.append(f"{kind}.place")
    for key in absorbed:
        sheet.ledger[key] = sheet.given.pop(key)


def single_phase(sheet: Worksheet, model: Model) -> None:
    """Accept the name of the one phase, where the model has only one."""
    if model.system == "single_phase":
        sheet.accept("fluid.phase")


def unrefined_cells(sheet: Worksheet, model: Model) -> None:
    """With refinement, take the cells that were given as those before it."""
    sheet.assume_defaults("grid")
    is_refined = sheet.value("grid.refinement") != [1, 1, 1]
    other, model.cells_key = ("grid.cells", "grid.base_cells") if is_refined else ("grid.base_cells", "grid.cells")
    if other in sheet.given and model.cells_key not in sheet.given:
        sheet.rename(other, model.cells_key)
    elif other in sheet.given and not is_refined:
        cells = sheet.value(other)
        sheet.withdraw(other)
        sheet.derive("grid.cells", cells, f"{other}, unrefined", "grid.refinement")


def layer_count(sheet: Worksheet, model: Model) -> None:
    """Count the geological layers from the keys that give a value for each."""
    for key in [*_PER_LAYER, "grid.layer_cells"]:
        if isinstance(sheet.get(key), list):
            sheet.imply("grid.layers", len(sheet.get(key)), f"the number of values of {key}", key)
    if not sheet.stated("grid.layers") and (spans := sheet.ending_in("layers")):
        # Layers that are only counted off, as in "perforated in layers 2 to 3", are the grid's own.
        nz = sheet.get("grid.nz") or (sheet.get("grid.cells") or [0])[-1]
        count = nz or max(3, *(sheet.get(key)[1] for key in spans))
        sheet.imply("grid.layers", count, "one for each layer of cells", using=["grid.nz", "grid.cells", *spans])
    sheet.accept("grid.layers")
    model.layers = sheet.get("grid.layers") or 1


def cell_lists(sheet: Worksheet, model: Model) -> None:
    """Derive a box's counts and lengths from its lists of cells and of layers."""
    if "grid.file" in model.files:
        return
    for widths, count, length in zip(WIDTHS, COUNTS, LENGTHS, strict=True):
        if values := sheet.get(widths):
            sheet.derive(count, len(values), f"the number of {widths}", widths)
            sheet.derive(length, math.fsum(values), f"the sum of {widths}", widths)
    if cells := sheet.get("grid.layer_cells"):
        sheet.derive("grid.nz", sum(cells), "the sum of grid.layer_cells", "grid.layer_cells")
    if thickness := sheet.get(key := "grid.layer_thickness"):
        total = math.fsum(thickness) if isinstance(thickness, list) else model.layers * thickness
        sheet.derive("grid.thickness", total, f"the sum of {key}", key, using=["grid.layers"])


def gravities(sheet: Worksheet, model: Model) -> None:
    """Turn specific and API gravities into surface densities."""
    for phase in [] if FLUIDS[model.system].is_correlated else model.phases:
        surface, specific, api = (f"fluid.{phase}.{n}" for n in ("surface_density", "specific_gravity", "api_gravity"))
        if sheet.stated(specific):
            standard = fluids.AIR_DENSITY if phase == "gas" else fluids.STANDARD_WATER_DENSITY
            formula = f"{specific} × {standard:g} kg/m³"
            sheet.expand(specific, surface, sheet.get(specific) * standard, formula, tolerance=0.01)
        if sheet.stated(api):
            formula = f"999 kg/m³ × 141.5 / (131.5 + {api})"
            sheet.expand(api, surface, fluids.oil_density(sheet.get(api)), formula, tolerance=0.01)


def two_phase_keys(sheet: Worksheet, model: Model) -> None:
    """Write out the oil or gas saturation, Corey values for both phases, and the regions' entry pressures."""
    if not (other := FLUIDS[model.system].nonwetting):
        return
    has_three = model.system == "black_oil"
    if has_three and sheet.stated(key := "initial.gas_saturation"):
        sheet.expand(key, "initial.free_gas_saturation", sheet.get(key), key)
    if sheet.stated(key := f"initial.{other}_saturation"):
        gas = (has_three and sheet.get("initial.free_gas_saturation")) or 0.0
        formula = f"1 - {key} - the free gas" if gas else f"1 - {key}"
        sheet.expand(key, "initial.water_saturation", round(1 - sheet.get(key) - gas, 12), formula)
    for name in () if sheet.mentions("curves.table") else ("exponent", "residual"):
        # Beside oil, the residual of gas is its critical saturation, which is far smaller than a liquid's.
        phases = model.phases[:2] if name == "residual" or sheet.mentions("curves.gas_table") else model.phases
        _spread(sheet, f"curves.{name}", [f"curves.{phase}.{name}" for phase in phases])
    for name in sheet.names("regions"):
        if sheet.stated(key := f"regions.{name}.entry_pressure"):
            sheet.expand(key, f"regions.{name}.curves.entry_pressure", sheet.get(key), key)


def boundary_groups(sheet: Worksheet, model: Model) -> None:
    """Give each side what is stated for the four lateral sides or, failing that, for all six."""
    _spread(sheet, "boundaries.sides", LATERAL_SIDES)
    _spread(sheet, "boundaries.all", [f"boundaries.{side}" for side in SIDES])


def _spread(sheet: Worksheet, shorthand: str, keys: list[str]) -> None:
    """Give the shorthand's value, if it is stated, to those of the keys that are not."""
    for key in keys:
        if sheet.stated(shorthand) and not sheet.stated(key):
            sheet.expand(shorthand, key, sheet.get(shorthand), shorthand)
