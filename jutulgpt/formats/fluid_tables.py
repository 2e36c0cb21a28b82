"""Tables of fluid properties and of saturation curves, from a CSV file, a workbook or the keywords of a deck."""

import re
from pathlib import Path
from typing import Literal

import numpy as np

from jutulgpt.errors import UsageError
from jutulgpt.formats.columns import MOST_ROWS, Column, is_heading_of, read_columns
from jutulgpt.formats.keywords import Keyword
from jutulgpt.formats.scanner import Scanner, read_keyword_file
from jutulgpt.grids.corner_points import Floats
from jutulgpt.limits import MAX_DATA_BYTES
from jutulgpt.units.systems import SYSTEMS, Units

TableKind = Literal["oil", "gas", "water_curves", "gas_curves"]

_PRESSURE = Column(r"p|pres|press|pressure|p[og]|pbub|(oil|gas|reservoir) pressure", "Pa", "bar")
_FACTOR = r"(formation volume factor|volume factor|fvf)"
_PERMEABILITY = r"(relative permeability|rel ?perm|kr)"


def _of(phase: str, quantity: str, symbols: str) -> str:
    return rf"({phase} )?{quantity}( {phase})?( ({symbols}))?|{symbols}"


def _properties(phase: str, factor_unit: str | None) -> dict[str, Column]:
    letter = phase[0]
    return {
        "pressure": _PRESSURE,
        "formation_volume_factor": Column(_of(phase, _FACTOR, f"b ?{letter}"), "1", factor_unit, False),
        "density": Column(_of(phase, "(density|rho)", f"rho ?{letter}"), "kg/m^3", "kg/m3", False),
        "viscosity": Column(_of(phase, "(viscosity|visc|mu)", f"(mu|u|vis|visc) ?{letter}"), "Pa*s", "cP", False),
    }


_COLUMNS: dict[TableKind, dict[str, Column]] = {
    "oil": {
        **_properties("oil", None),
        "gas_oil_ratio": Column(r"rso?|(solution |dissolved )?(gor|gas oil ratio|gas)( rs)?", "1", "scf/STB", False),
    },
    "gas": {
        **_properties("gas", "rb/Mscf"),
        "z_factor": Column(r"(gas )?(z( factor)?|(deviation|compressibility) factor( z)?)", is_required=False),
    },
    "water_curves": {
        "saturation": Column(r"s ?w|swat|(water )?saturation( sw)?"),
        "water": Column(rf"kr ?w|water( {_PERMEABILITY})?|kr water"),
        "nonwetting": Column(rf"kr ?(ow?|n|nw)|(oil|nonwetting)( {_PERMEABILITY})?|kr oil"),
        "capillary_pressure": Column(r"pc ?(ow|wo|gw)?|capillary pressure", "Pa", "bar", False),
    },
    "gas_curves": {
        "saturation": Column(r"s ?g|sgas|(gas )?saturation( sg)?"),
        "gas": Column(rf"kr ?g|gas( {_PERMEABILITY})?|kr gas"),
        "oil": Column(rf"kr ?og?|oil( {_PERMEABILITY})?|kr oil"),
        "capillary_pressure": Column(r"pc ?(og|go)?|capillary pressure", "Pa", "bar", False),
    },
}
EXAMPLES: dict[TableKind, str] = {
    "oil": "pressure (bar), Rs (Sm3/Sm3), Bo, viscosity (cP)",
    "gas": "pressure (bar), Bg (rm3/Sm3), viscosity (cP)",
    "water_curves": "Sw, krw, kro, Pc (bar)",
    "gas_curves": "Sg, krg, kro, Pc (bar)",
}
_KEYWORDS: dict[TableKind, tuple[str, ...]] = {
    "oil": ("PVTO", "PVDO"),
    "gas": ("PVDG",),
    "water_curves": ("SWOF",),
    "gas_curves": ("SGOF",),
}
_ANY_KEYWORD = re.compile(r"^\s*(PVTO|PVDO|PVDG|PVTG|PVTW|SWOF|SGOF|SWFN|SGFN|SOF3)\s*(--.*)?$", re.MULTILINE)


def read_fluid_table(path: Path, kind: TableKind) -> tuple[dict[str, list[float]], list[str]]:
    """Return a table's columns in SI, by their names in a spec, and the headings that mean nothing to any table."""
    unread: list[str] = []
    is_text = path.suffix.lower() not in (".csv", ".xls", ".xlsx", ".xlsm")
    text = read_keyword_file(path, MAX_DATA_BYTES) if is_text else ""
    if _ANY_KEYWORD.search(text):
        table = _from_keywords(list(Scanner(data_beside_name=True).scan(text, path.name)), kind, path.name)
    else:
        table, others = read_columns(path, _COLUMNS[kind], EXAMPLES[kind])
        table = _without_gaps(table, kind, path.name)
        unread = [text for text in others if not any(is_heading_of(text, each) for each in _COLUMNS.values())]
    if "formation_volume_factor" in table:
        table.pop("z_factor", None)
    order = np.lexsort([table[name] for name in ("saturation", "pressure", "gas_oil_ratio") if name in table])
    return {name: column[order].tolist() for name, column in table.items()}, unread


def _without_gaps(table: dict[str, Floats], kind: TableKind, file: str) -> dict[str, Floats]:
    """Fill in the gas-oil ratio of undersaturated rows, and drop the rows that a laboratory leaves empty for gas."""
    table = {name: column for name, column in table.items() if not np.isnan(column).all()}
    required = [name for name, column in _COLUMNS[kind].items() if column.is_required]
    if empty := [name for name in required if name not in table] or ["others"] * (len(table) < 2):
        raise UsageError(f"{file} has no numbers in the column of the {empty[0]}.")
    if (ratio := table.get("gas_oil_ratio")) is not None:
        stated = np.flatnonzero(~np.isnan(ratio))
        table["gas_oil_ratio"] = ratio[stated[np.maximum(np.searchsorted(stated, range(len(ratio)), "right") - 1, 0)]]
    if kind == "gas":
        is_used = ~np.isnan([column for name, column in table.items() if name != "pressure"]).all(axis=0)
        table = {name: column[is_used] for name, column in table.items()}
    for name, column in table.items():
        if np.isnan(column).any():
            row = np.isnan(column).argmax() + 1
            raise UsageError(f"{file} has no {name.replace('_', ' ')} in row {row} of its table. Fill it in.")
    return table


def _from_keywords(keywords: list[Keyword], kind: TableKind, file: str) -> dict[str, Floats]:
    found = [keyword for keyword in keywords if keyword.name in _KEYWORDS[kind]]
    if len(found) != 1:
        raise UsageError(f"{file} must hold one {' or '.join(_KEYWORDS[kind])}, and has {len(found)}.")
    rows = _rows(keyword := found[0])
    if kind in ("water_curves", "gas_curves"):
        table = dict(zip(_COLUMNS[kind], rows.T, strict=True))
        if (capillary := table.pop("capillary_pressure")).any():
            table["capillary_pressure"] = capillary * _units(keywords, keyword)["pressure"].factor
        return table
    units = _units(keywords, keyword)
    surface = units["gas_volume" if kind == "gas" else "liquid_volume"].factor
    table = {
        "pressure": rows[:, -3] * units["pressure"].factor,
        "formation_volume_factor": rows[:, -2] * units["reservoir_volume"].factor / surface,
        "viscosity": rows[:, -1] * units["viscosity"].factor,
    }
    if keyword.name == "PVTO":
        table["gas_oil_ratio"] = rows[:, 0] * units["gas_volume"].factor / surface
    return table


def _rows(keyword: Keyword) -> Floats:
    """Return the rows of the keyword's one table. Each row of a PVTO starts with its gas-oil ratio."""
    records = [keyword.numbers(index) for index in range(len(keyword.bodies))]
    while records and not records[-1].size:
        records.pop()
    is_live, width = keyword.name == "PVTO", 4 if keyword.name.startswith("S") else 3
    if not all(record.size for record in records) or (len(records) > 1 and not is_live):
        raise keyword.fault("has tables for several regions, and a spec takes one. Keep one")
    if not records or any((record.size - is_live) % width or np.isnan(record).any() for record in records):
        raise keyword.fault(f"must have whole rows of {width} numbers, with none defaulted")
    if is_live:
        rows = np.vstack([np.insert(record[1:].reshape(-1, width), 0, record[0], axis=1) for record in records])
    else:
        rows = records[0].reshape(-1, width)
    if len(rows) > MOST_ROWS:
        raise keyword.fault(f"has {len(rows):,} rows; the limit is {MOST_ROWS:,}")
    return rows


def _units(keywords: list[Keyword], table: Keyword) -> Units:
    if len(systems := {keyword.name for keyword in keywords} & SYSTEMS.keys()) != 1:
        raise table.fault("is in a file that does not name its units. Put one line with FIELD or METRIC at the top")
    return SYSTEMS[systems.pop()]
