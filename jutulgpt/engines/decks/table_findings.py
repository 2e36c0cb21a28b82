"""Saturation and PVT tables that cannot be right, named before a simulator stops on them or solves with them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from jutulgpt.engines.decks import fluids
from jutulgpt.engines.decks.curves import Table, saturation_tables
from jutulgpt.engines.decks.deck import Deck
from jutulgpt.formats.keywords import Keyword
from jutulgpt.ledger.findings import Finding


class Column(NamedTuple):
    name: str
    trend: int = 0
    """The column's direction: 1 for values that never fall down the table, and -1 for those that never rise."""
    strict: bool = False
    lowest: float = -np.inf
    highest: float = np.inf


def _saturation(name: str) -> Column:
    return Column(name, 1, True, 0.0, 1.0)


def _kr(name: str, trend: int) -> Column:
    return Column(name, trend, False, 0.0, 1.0)


def _positive(name: str, trend: int = 0) -> Column:
    return Column(name, trend, False, 1e-30)


_SATURATION_TABLES = {
    "SWOF": (_saturation("Sw"), _kr("krw", 1), _kr("krow", -1), Column("Pcow", -1)),
    "SGOF": (_saturation("Sg"), _kr("krg", 1), _kr("krog", -1), Column("Pcog", 1)),
    "SLGOF": (_saturation("Sl"), _kr("krg", -1), _kr("krog", 1), Column("Pcog", -1)),
    "SGWFN": (_saturation("Sg"), _kr("krg", 1), _kr("krw", -1), Column("Pcgw", 1)),
    "SWFN": (_saturation("Sw"), _kr("krw", 1), Column("Pc", -1)),
    "SGFN": (_saturation("Sg"), _kr("krg", 1), Column("Pc", 1)),
    "GSF": (_saturation("Sg"), _kr("krg", 1), Column("Pcgw", 1)),
    "WSF": (_saturation("Sw"), _kr("krw", 1)),
    "SOF2": (_saturation("So"), _kr("kro", 1)),
    "SOF3": (_saturation("So"), _kr("krow", 1), _kr("krog", 1)),
}
_PRESSURE = Column("the pressure", 1, True, 0.0)
_VISCOSITY = _positive("the viscosity")
_PVT_TABLES = {
    "PVDO": (_PRESSURE, _positive("Bo", -1), _VISCOSITY),
    "PVDG": (_PRESSURE, _positive("Bg", -1), _VISCOSITY),
    "PVTO": (_PRESSURE, _positive("Bo", -1), _VISCOSITY),
    "PVTG": (Column("Rv", lowest=0.0), _positive("Bg"), _VISCOSITY),
}
_SATURATED = {"PVTO": (Column("Rs", 1, True, 0.0), _PRESSURE), "PVTG": (_PRESSURE,)}
"""The first values of each record of a live fluid, from one record to the next."""
_CONSTANTS = (
    Column("the reference pressure", lowest=0.0),
    Column("the formation volume factor", lowest=0.5, highest=10.0),
    Column("the compressibility", lowest=0.0),
    _VISCOSITY,
)
_ROUNDING = 1e-6


def saturation_findings(deck: Deck) -> Iterator[Finding]:
    for name, columns in _SATURATION_TABLES.items():
        for number, table in enumerate(saturation_tables(deck, name), 1):
            problem = "has only one row" if len(table) < 2 else _diagnosis(table, columns)
            if problem:
                yield _finding(deck.all(name)[-1], "saturation_table", f"in table {number}, {problem}", columns)
                break


def pvt_findings(deck: Deck) -> Iterator[Finding]:
    for phase in deck.phases:
        if keyword := deck.last(*fluids.PVT_KEYWORDS[phase]):
            columns = _PVT_TABLES.get(keyword.name, _CONSTANTS)
            if problem := next(_pvt_problems(keyword, columns), None):
                yield _finding(keyword, "pvt_table", problem, columns)


def _pvt_problems(keyword: Keyword, columns: tuple[Column, ...]) -> Iterator[str]:
    is_live = keyword.name in _SATURATED
    saturated: list[Table] = []
    for record in range(len(keyword.bodies)):
        numbers = keyword.numbers(record)
        if not numbers.size:
            saturated = []
            continue
        where = f"in record {record + 1}"
        values = numbers[1:] if is_live else numbers
        if keyword.name in fluids.CONSTANT_PVT:
            values = np.append(numbers, [np.nan] * len(columns))[: len(columns)]
        if values.size % len(columns) or not values.size:
            yield f"{where}, the {numbers.size} values do not make whole rows"
            return
        if problem := _diagnosis(values.reshape(-1, len(columns)), columns):
            yield f"{where}, {problem}"
        if is_live:
            saturated = [*saturated[-1:], numbers[:2]]
            if problem := _problem(np.array(saturated), _SATURATED[keyword.name], rows=False):
                yield f"{where}, {problem}"


def _diagnosis(table: Table, columns: tuple[Column, ...]) -> str | None:
    """Describe a table's first problem, and say so if swapping two columns would mend the whole of it."""
    problem = _problem(table, columns)
    if problem and len(columns) > 2 and not _problem(table[:, [0, 2, 1, *range(3, len(columns))]], columns):
        return f"{problem}; the columns for {columns[1].name} and {columns[2].name} look swapped"
    return problem


def _problem(table: Table, columns: tuple[Column, ...], rows: bool = True) -> str | None:
    """Describe the first value that is out of range or out of order. Defaulted values are interpolated later."""
    for column, every in zip(columns, table.T, strict=False):
        given = np.flatnonzero(~np.isnan(every))
        values = every[given]
        places = [f" in row {row + 1}" if rows and len(table) > 1 else "" for row in given]
        if (outside := np.flatnonzero((values < column.lowest) | (values > column.highest + _ROUNDING))).size:
            value = values[outside[0]]
            limit = f"above {column.highest:g}" if value > column.highest else "too low"
            return f"{column.name} is {value:g}{places[outside[0]]}, which is {limit}"
        steps = np.diff(values) * column.trend
        if (backwards := np.flatnonzero(steps <= 0 if column.strict else steps < -_ROUNDING * np.abs(values[1:]))).size:
            row = backwards[0]
            must = "rise" if column.strict else "not fall" if column.trend > 0 else "not rise"
            return f"{column.name} goes from {values[row]:g} to {values[row + 1]:g}{places[row + 1]}, and must {must}"
    return None


def _finding(keyword: Keyword, check: str, problem: str, columns: tuple[Column, ...]) -> Finding:
    order = ", ".join(column.name for column in columns)
    if keyword.name in _SATURATED:
        order = f"{order}, after {_SATURATED[keyword.name][0].name} at the start of the record"
    return keyword.finding(check, "error", f"cannot be right: {problem}", f"Each row of {keyword.name} is {order}.")
