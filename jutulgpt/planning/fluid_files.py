"""The tables of fluids and of curves that a spec names as files."""

import numpy as np

from jutulgpt.formats.fluid_tables import EXAMPLES, TableKind, read_fluid_table
from jutulgpt.ledger.findings import warning
from jutulgpt.planning.conflicts import ImpossibleError
from jutulgpt.planning.model import Model
from jutulgpt.planning.worksheet import Worksheet
from jutulgpt.spec import fluids
from jutulgpt.spec.fields import BOUNDS
from jutulgpt.spec.keys import lookup

_TABLES: dict[str, TableKind] = {
    "fluid.gas.pvt": "gas",
    "fluid.oil.pvt": "oil",
    "curves.table": "water_curves",
    "curves.gas_table": "gas_curves",
}
_SURFACE_DENSITIES = {"oil": (600.0, 1100.0), "gas": (0.05, 3.0)}
"""A column that gives a density outside this range, in kg/m³, is not that phase's."""
_AGREES = 0.03


def tables_from_files(sheet: Worksheet, model: Model) -> None:
    """State each column of a table's file as if it had been written in the spec."""
    for table, kind in _TABLES.items():
        if not (path := model.files.get(file_key := f"{table}.file")):
            continue
        columns, unread = read_fluid_table(path, kind)
        if unread:
            message = f"In {path.name}, nothing reads the column headed {', '.join(map(repr, unread)):.200}."
            sheet.report(warning("unread_column", message, f"If it matters, use headings as in `{EXAMPLES[kind]}`."))
        if "density" in columns and columns.keys() & {"formation_volume_factor", "z_factor"}:
            _weigh(sheet, kind, columns.pop("density"), columns)
        for name, column in columns.items():
            key = f"{table}.{name}"
            sheet.derive(key, column, f"a column of {file_key}", file_key)
            low, high, words = BOUNDS[lookup(key).bounds]
            if not low <= min(column) <= max(column) <= high:
                fix = "Put % in the heading of a column of percentages." if high <= 1 < max(column) else None
                raise ImpossibleError(f"In {path.name}, {sheet.cite(key)} is impossible: it must be {words}.", fix)


def _weigh(sheet: Worksheet, phase: str, densities: list[float], columns: dict[str, list[float]]) -> None:
    """Take the surface density from a table that has densities beside volumes, or compare it with a stated one."""
    file_key, key = f"fluid.{phase}.pvt.file", f"fluid.{phase}.surface_density"
    surface = 0.0
    if factors := columns.get("formation_volume_factor"):
        # An oil's first row has the least gas, whose weight may be a guess.
        gas = _stated_surface_density(sheet, "gas") or fluids.SOLUTION_GAS_DENSITY
        masses = np.multiply(densities, factors) - gas * np.array(columns.get("gas_oil_ratio", 0.0))
        surface = float(masses[0] if phase == "oil" else np.median(masses))
    (low, high), stated = _SURFACE_DENSITIES[phase], _stated_surface_density(sheet, phase)
    if not low < surface < high:
        message = f"The densities in `{file_key}` are not read: they follow from its volumes and `{key}`."
        sheet.report(warning("unread_column", message, f"See that `fluid.{phase}.specific_gravity` is stated."))
    elif not stated:
        formula = f"density × volume factor in {file_key}, less any dissolved gas"
        sheet.derive(key, float(f"{surface:.4g}"), formula, using=[file_key])
    elif abs(surface / stated - 1) > _AGREES:
        message = (
            f"The densities in `{file_key}` are those of {surface:.4g} kg/m³ at the surface, where {stated:.4g} "
            "kg/m³ is stated. The stated one holds, with the table's volume factors."
        )
        sheet.report(warning("unread_column", message))


def _stated_surface_density(sheet: Worksheet, phase: str) -> float | None:
    if api := sheet.get(f"fluid.{phase}.api_gravity"):
        return fluids.oil_density(api)
    if specific := sheet.get(f"fluid.{phase}.specific_gravity"):
        return float(specific * (fluids.AIR_DENSITY if phase == "gas" else fluids.STANDARD_WATER_DENSITY))
    stated: float | None = sheet.get(f"fluid.{phase}.surface_density")
    return stated
