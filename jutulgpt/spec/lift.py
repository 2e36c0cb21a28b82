"""Lift tables, which give a well's bottom-hole pressure for its rate and its tubing-head pressure."""

import itertools
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from jutulgpt.errors import UsageError
from jutulgpt.formats.cells import Cell, decimal_mark, is_number, number
from jutulgpt.formats.headings import Heading, read_heading
from jutulgpt.formats.keywords import Keyword
from jutulgpt.formats.scanner import read_keyword_file, scan
from jutulgpt.formats.sheets import Row, read_sheets
from jutulgpt.formats.tables import MOST_TITLE_ROWS
from jutulgpt.grids.corner_points import Floats
from jutulgpt.limits import MAX_ATTACHMENT_BYTES, MAX_OBSERVATIONS
from jutulgpt.spec.controls import Kind
from jutulgpt.units.systems import SYSTEMS, Units

_KEYWORD = re.compile(rb"^\s*VFP(PROD|INJ)\b", re.MULTILINE | re.IGNORECASE)
_FLOWS = {"oil": "OIL", "liquid": "LIQ", "gas": "GAS", "water": "WAT"}
_GAS_PER_LIQUID = {"WOR": 0, "WCT": 0, "WGR": -1, "GOR": 1, "GLR": 1, "OGR": -1}
"""Each ratio has gas over liquid to this power."""
_COLUMNS = {"rate": "m^3/s", "thp": "Pa", "water cut": "1", "gas-oil ratio": "1", "bhp": "Pa"}
_EXAMPLES = {"rate": "m3/d", "thp": "bar", "water cut": "%", "gas-oil ratio": "scf/stb", "bhp": "bar"}


@dataclass(frozen=True)
class LiftTable:
    """A table in SI units, with the names that VFPPROD and VFPINJ give to its axes."""

    kind: Kind | None
    """It is None for a plain table that does not say whether the well injects."""
    datum: float | None
    """The bottom-hole pressures are at this depth or, where it is None, at the well's own."""
    flow: str
    """The rates are of OIL, LIQ, GAS or WAT."""
    rates: Floats
    thp: Floats
    water: Floats
    gas: Floats
    bhp: Floats
    """It is shaped (thp, water, gas, rates)."""
    water_ratio: str = "WCT"
    gas_ratio: str = "GOR"


def read_lift_tables(path: Path) -> list[LiftTable]:
    """Return the tables in a file of VFPPROD and VFPINJ keywords, or the one in a CSV file or a workbook."""
    if path.stat().st_size > MAX_ATTACHMENT_BYTES:
        raise UsageError(f"It is larger than the limit of {MAX_ATTACHMENT_BYTES:,} bytes.")
    if not _KEYWORD.search(path.read_bytes().removeprefix(b"\xef\xbb\xbf")):
        return [_plain_table(path)]
    keywords = list(scan(read_keyword_file(path, MAX_ATTACHMENT_BYTES), "Its text"))
    system = next((keyword.name for keyword in keywords if keyword.name in SYSTEMS), "")
    tables = [_keyword_table(keyword, system) for keyword in keywords if keyword.name in ("VFPPROD", "VFPINJ")]
    if len({table.kind for table in tables}) < len(tables):
        raise UsageError(f"It holds {len(tables)} tables. Keep one VFPPROD and one VFPINJ at most.")
    return tables


def _keyword_table(keyword: Keyword, system: str) -> LiftTable:
    produces = keyword.name == "VFPPROD"
    system = keyword.word(7 if produces else 4, default=system)
    if system not in SYSTEMS:
        raise keyword.fault(f"does not state its units. Write METRIC or FIELD in item {8 if produces else 5}")
    units, flow, datum = SYSTEMS[system], keyword.word(2), keyword.number(1)
    flow = "WAT" if flow == "WATER" else flow
    ratios = (keyword.word(3), keyword.word(4)) if produces else ("WCT", "GOR")
    is_known = ratios[0] in ("WOR", "WCT", "WGR") and ratios[1] in ("GOR", "GLR", "OGR")
    if datum is None or flow not in (("OIL", "LIQ", "GAS") if produces else ("OIL", "WAT", "GAS")) or not is_known:
        raise keyword.fault("must start with its number, its datum depth, and the kinds of its rate and ratios")
    if keyword.word(8 if produces else 5, default="BHP") != "BHP":
        raise keyword.fault("tabulates something other than BHP")
    axes = [keyword.numbers(record) for record in range(1, 6 if produces else 3)]
    if not all(axis.size and (np.diff(axis) > 0).all() and (axis >= 0).all() for axis in axes):
        raise keyword.fault("has an axis whose values do not rise from zero or above")
    bhp = _body(keyword, axes)
    if produces and axes[4].size > 1 and axes[4][0] != 0:
        raise keyword.fault("has several amounts of artificial lift, and none is zero. Keep the one that applies")
    water, gas = (axes[2], axes[3]) if produces else (np.zeros(1), np.zeros(1))
    return LiftTable(
        "producer" if produces else "injector",
        datum * units["length"].factor,
        flow,
        axes[0] * units["gas_rate" if flow == "GAS" else "liquid_rate"].factor,
        axes[1] * units["pressure"].factor,
        water * _ratio_unit(ratios[0], units),
        gas * _ratio_unit(ratios[1], units),
        (bhp[..., 0, :] if produces else bhp[:, None, None, :]) * units["pressure"].factor,
        *ratios,
    )


def _body(keyword: Keyword, axes: list[Floats]) -> Floats:
    """Return the pressures by each further axis and then by rate. A record starts with its place along those axes."""
    rates, *others = (axis.size for axis in axes)
    records = range(len(axes) + 1, len(keyword.bodies))
    if math.prod(others) > len(records) or math.prod(others) * rates > MAX_OBSERVATIONS:
        raise keyword.fault(f"has {len(records):,} rows of pressures, where its axes call for {math.prod(others):,}")
    bhp = np.full((*others, rates), np.nan)
    for row in filter(len, map(keyword.numbers, records)):
        place = row[: len(others)]
        if row.size != len(others) + rates or not ((place >= 1) & (place <= others)).all():
            raise keyword.fault(f"has a row that is not {len(others)} indices and then {rates} pressures")
        bhp[tuple(place.astype(int) - 1)] = row[len(others) :]
    if np.isnan(bhp).any():
        raise keyword.fault("lacks the pressures for some of the values on its axes")
    return bhp


def _ratio_unit(ratio: str, units: Units) -> float:
    return float((units["gas_volume"].factor / units["liquid_volume"].factor) ** _GAS_PER_LIQUID[ratio])


def _plain_table(path: Path) -> LiftTable:
    """Return the table that has a row for each combination of rate, tubing-head pressure and any ratios."""
    for sheet in read_sheets(path):
        for start, row in enumerate(itertools.islice(sheet.rows(), MOST_TITLE_ROWS)):
            if {"thp", "bhp"} <= {_column(read_heading(cell.text, ())) for cell in row}:
                return _gridded(row, list(sheet.rows())[start + 1 :], sheet.delimiter)
    raise UsageError(
        "It has neither VFPPROD or VFPINJ, nor a table under headings such as `liquid rate (m3/d)`, `THP (bar)` and "
        "`BHP (bar)`."
    )


def _column(heading: Heading) -> str | None:
    if heading.words & {"thp", "whp", "wthp", "fthp", "tubing", "wellhead", "head"}:
        return "thp"
    quantity = heading.quantity(injects=False) or ""
    others = {"bhp": "bhp", "water_cut": "water cut", "gas_oil_ratio": "gas-oil ratio"}
    return "rate" if quantity.endswith("_rate") else others.get(quantity)


def _gridded(top: Row, rows: list[Row], delimiter: str) -> LiftTable:
    if rows and not any(map(is_number, rows[0])):
        # The units stand on a row of their own.
        units = itertools.chain(rows.pop(0), itertools.repeat(Cell("", 0)))
        top = [Cell(f"{cell.text} {unit.text}".strip(), cell.line) for cell, unit in zip(top, units, strict=False)]
    rows = [row for row in rows if any(map(is_number, row))]
    columns = dict(_columns(top, {place for row in rows for place, cell in enumerate(row) if is_number(cell)}))
    if short := next((row for row in rows if len(row) <= max(place for place, _ in columns.values())), None):
        raise UsageError(f"Line {short[0].line} has too few cells. Fill in every column.")
    cells = [row[place] for row in rows for place, _ in columns.values()]
    if gap := next((cell for cell in cells if not is_number(cell)), None):
        raise UsageError(f"{gap} is not a number. A lift table has no gaps.")
    mark = decimal_mark(cells, delimiter)
    values = {name: np.zeros(len(rows)) for name in _COLUMNS}
    for name, (place, heading) in columns.items():
        values[name] = np.array([_value(row[place], number(row[place], mark), heading) for row in rows])
    if min(column.min(initial=0) for column in values.values()) < 0 or values["water cut"].max(initial=0) > 1:
        raise UsageError("It has a negative value, or a water cut above 1. Put (%) in the heading of percentages.")
    found = (np.unique(values[name], return_inverse=True) for name in ("thp", "water cut", "gas-oil ratio", "rate"))
    (thp, water, gas, rates), places = zip(*found, strict=True)
    shape = (thp.size, water.size, gas.size, rates.size)
    if rates.size < 2 or not math.prod(shape) == len(rows) == len(set(zip(*places, strict=True))):
        raise UsageError(
            f"It has {len(rows):,} rows for {rates.size} rates, {thp.size} tubing-head pressures, {water.size} water "
            f"cuts and {gas.size} gas-oil ratios. Give one row for each combination, with at least two rates."
        )
    bhp = np.empty(shape)
    bhp[places] = values["bhp"]
    words = columns["rate"][1].words
    kind: Kind | None = "injector" if "injection" in words else "producer" if "production" in words else None
    return LiftTable(kind, None, next(_FLOWS[word] for word in words if word in _FLOWS), rates, thp, water, gas, bhp)


def _columns(top: Row, with_numbers: set[int]) -> Iterator[tuple[str, tuple[int, Heading]]]:
    """Yield each column's meaning, with its place and its heading. One of remarks is passed over."""
    names = []
    for place, heading in enumerate(read_heading(cell.text, ()) for cell in top):
        if (name := _column(heading)) is None and not (heading.text and place in with_numbers):
            continue
        if name is None or name in names:
            raise UsageError(
                f"Its column '{heading.text:.40}' is unknown or comes twice. A lift table has one rate of oil, liquid, "
                "gas or water, THP and BHP, and may have water cut and GOR."
            )
        if (heading.unit.si if heading.unit else "1" if name == "water cut" else None) != _COLUMNS[name]:
            raise UsageError(f"Its column '{heading.text:.40}' needs a unit in its heading, as in ({_EXAMPLES[name]}).")
        names.append(name)
        yield name, (place, heading)
    if "rate" not in names:
        raise UsageError("It has no column such as `liquid rate (m3/d)`.")


def _value(cell: Cell, written: float, heading: Heading) -> float:
    if cell.text.endswith("%"):
        return written / 100
    return heading.unit.to_si(written) if heading.unit else written
