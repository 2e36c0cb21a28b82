"""Observed well data from CSV or xlsx, as series in SI units on the clock of a run."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

import numpy as np

from jutulgpt.engines.case import Case
from jutulgpt.engines.packing import Floats
from jutulgpt.errors import UsageError
from jutulgpt.formats.cells import NO_VALUE, Cell, DateOrder, Decimal, dates, decimal_mark, is_number, number
from jutulgpt.formats.headings import Heading, read_heading, read_unit
from jutulgpt.formats.sheets import Row, read_sheets
from jutulgpt.formats.tables import TimeTable, read_table
from jutulgpt.studies.well_quantities import QUANTITIES
from jutulgpt.units.registry import UnitError

EXAMPLE = "well,time (days),oil rate (m3/day),bhp (bar)"
_GIVE_DECIMAL = "Give --decimal point or --decimal comma."
_GIVE_DATES = "Give --dates dmy or --dates mdy."
_USUAL_UNITS = {"pressure": "bar", "temperature": "degC", "fraction": "%", "gas_oil_ratio": "m3/m3"}


@dataclass(frozen=True)
class Series:
    well: str | None
    """The well's name, or None for the whole field."""
    quantity: str
    times: Floats
    values: Floats

    @property
    def name(self) -> str:
        return f"{self.well or 'Field'} {QUANTITIES[self.quantity].title.lower()}"


@dataclass(frozen=True)
class Conventions:
    """What a file may leave open."""

    start: datetime | None = None
    decimal: Decimal | None = None
    dates: DateOrder | None = None


@dataclass
class Observations:
    series: list[Series] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)
    """What the file holds besides, and why it is not used."""


def read_observations(path: Path, case: Case, conventions: Conventions) -> Observations:
    sheets = read_sheets(path)
    try:
        return _Reader(read_table(sheets, [well.name for well in case.wells]), case, conventions).read()
    except (UsageError, UnitError) as problem:
        raise UsageError(f"{path.name}: {problem}") from None


class _Reader:
    def __init__(self, table: TimeTable, case: Case, conventions: Conventions) -> None:
        self._table, self._case, self._conventions = table, case, conventions
        self._kinds = {w.name: {p.controls[w.name].kind for p in case.periods} - {"shut"} for w in case.wells}
        self._columns = {role: table.column(role) for role in ("time", "date", "well", "quantity", "value", "unit")}
        self._found = Observations()

    def read(self) -> Observations:
        entries = list(self._entries())
        if not entries:
            raise self._nothing()
        time = self._columns["time"]
        numeric = [cell for *_, cell in entries] + [row[time] for row in self._table.rows if time is not None]
        self._decimal = self._conventions.decimal or decimal_mark(numeric, self._table.delimiter, _GIVE_DECIMAL)
        rows = {row[0].line: row for row, *_ in entries}
        times = dict(zip(rows, self._times(list(rows.values())), strict=True))
        gathered: dict[tuple[str | None, str], list[tuple[float, float, Cell]]] = defaultdict(list)
        for _, heading, quantity, cell in entries:
            if (value := self._value(heading, quantity, cell)) is not None:
                gathered[heading.well, quantity].append((times[cell.line], value, cell))
        self._found.series = [
            _series(*key, points) for key, points in sorted(gathered.items(), key=lambda i: str(i[0]))
        ]
        if not self._found.series:
            raise self._nothing()
        return self._found

    def _nothing(self) -> UsageError:
        causes = "".join(f" {what} {why}." for what, why in list(self._found.left_out.items())[:5])
        return UsageError(f"It has no values to match.{causes} Headings such as `{EXAMPLE}` are understood.")

    def _entries(self) -> Iterator[tuple[Row, Heading, str, Cell]]:
        """Yield each cell that holds a measurement, with what it measures."""
        known: dict[tuple[str, ...], tuple[Heading, str] | None] = {}
        well = ""
        for row in self._table.rows:
            # A name that is given once holds for the rows below it.
            well = self._text(row, "well") or well
            for heading, cell in zip(self._table.headings, row, strict=True):
                if cell.is_gap or heading.role not in (None, "value"):
                    continue
                label = (self._text(row, "quantity"), self._text(row, "unit")) if heading.role else ("", "")
                if (key := (heading.text, well, *label)) not in known:
                    known[key] = self._meaning(self._labelled(heading, *label), well)
                if meaning := known[key]:
                    yield row, *meaning, cell

    def _text(self, row: Row, role: str) -> str:
        return "" if (column := self._columns[role]) is None else row[column].text

    def _labelled(self, heading: Heading, quantity: str, unit: str) -> Heading:
        named = read_heading(quantity, list(self._kinds)) if quantity else heading
        return replace(named, unit=read_unit(unit) if unit else named.unit or heading.unit)

    def _meaning(self, heading: Heading, well: str) -> tuple[Heading, str] | None:
        if well.lower() == "field":
            heading = replace(heading, is_field=True)
        elif well and not heading.is_field:
            names = [well] if well in self._kinds else [name for name in self._kinds if name.lower() == well.lower()]
            if not names:
                self._found.left_out[f"Well {well}"] = f"is not one of the run's wells, {', '.join(self._kinds)}"
                return None
            heading = replace(heading, well=names[0])
        if not (quantity := heading.quantity(self._kinds.get(heading.well or "") == {"injector"})):
            self._found.left_out[f"Column '{heading.text}'"] = "names no quantity and well that the run has"
            return None
        if heading.unknown_unit and not heading.unit:
            raise UsageError(f"Column '{heading.text}' has a unit that is not known. Write one as in m3/day or STB/d.")
        if quantity == "mean_pressure" or heading.is_field:
            return replace(heading, well=None), quantity
        return replace(heading, well=heading.well or self._only_well(heading, quantity)), quantity

    def _only_well(self, heading: Heading, quantity: str) -> str:
        role = "injector" if "injection" in heading.words else "producer"
        is_either = quantity in ("bhp", "temperature") and not heading.words & {"injection", "production"}
        wells = [name for name, kinds in self._kinds.items() if is_either or role in kinds]
        if len(wells) != 1:
            raise UsageError(
                f"Column '{heading.text}' does not say which well it is of. Put one of {', '.join(self._kinds)} or "
                "FIELD in the heading, or add a `well` column."
            )
        return wells[0]

    def _value(self, heading: Heading, name: str, cell: Cell) -> float | None:
        quantity, value = QUANTITIES[name], number(cell, self._decimal)
        # A gauge that is off reads zero.
        if value in NO_VALUE or (value == 0 and quantity.kind == "pressure"):
            return None
        unit = read_unit("%") if cell.text.endswith("%") else heading.unit
        unit = unit or (read_unit("1") if name == "water_cut" else None)
        if unit is None or unit.si != quantity.unit:
            usual = _USUAL_UNITS.get(quantity.kind, "m3" if quantity.rate else "m3/day")
            has = f"is in {unit.name}" if unit else "has no unit"
            raise UsageError(f"Column '{heading.text}' {has}. {quantity.title} needs one such as ({usual}).")
        value = unit.to_si(value)
        if name == "water_cut" and value > 1.2:
            raise UsageError(f"The water cut {cell} is above 1. Put (%) in the heading if it is a percentage.")
        return value

    def _times(self, rows: list[Row]) -> list[float]:
        time, date = self._columns["time"], self._columns["date"]
        unit = None if time is None else self._table.headings[time].unit
        is_counted = time is not None and any(is_number(row[time]) for row in rows)
        if time is not None and is_counted and unit and unit.si == "s" and (date is None or self._is_clock(time, rows)):
            return [unit.to_si(number(row[time], self._decimal)) for row in rows]
        cells = [row[date if date is not None else time or 0] for row in rows]
        if date is None and is_counted:
            raise UsageError("Its time column has no unit. Write `time (days)`, or give dates under `date`.")
        if date is not None and time is not None:
            clocks = (row[time].text if ":" in row[time].text else "" for row in rows)
            cells = [Cell(f"{cell.text} {clock}".strip(), cell.line) for cell, clock in zip(cells, clocks, strict=True)]
        start = self._conventions.start or (self._case.start_date and datetime.fromisoformat(self._case.start_date))
        found = dates(cells, self._conventions.dates, _GIVE_DATES)
        if not start:
            raise UsageError("It has dates, and the run has no calendar. Give the run's first day: --start 2024-01-01.")
        return [(moment - start.replace(tzinfo=None)).total_seconds() for moment in found]

    def _is_clock(self, column: int, rows: list[Row]) -> bool:
        """Return whether a column beside dates is a clock. `year` or `days` there seldom is."""
        heading = self._table.headings[column].text.lower()
        return ("time" in heading or "elapsed" in heading) and not any(row[column].is_gap for row in rows)


def _series(well: str | None, quantity: str, points: list[tuple[float, float, Cell]]) -> Series:
    by_time: dict[float, tuple[float, Cell]] = {}
    name = Series(well, quantity, np.empty(0), np.empty(0)).name
    for time, value, cell in sorted(points):
        if by_time.setdefault(time, (value, cell))[0] != value:
            raise UsageError(f"{name} has two values at one time: {by_time[time][1]} and {cell}. Keep one.")
    values, cells = np.array([value for value, _ in by_time.values()]), [cell for _, cell in by_time.values()]
    is_flow = quantity.endswith("rate") or QUANTITIES[quantity].rate
    # Some simulators count production as negative. A little below zero is a meter's noise.
    values = np.abs(values) if is_flow and (values <= 0).all() else values
    if values.min() < -0.1 * values.max():
        raise UsageError(f"{name} has the negative value {cells[values.argmin()]}. Leave a cell empty for a gap.")
    if QUANTITIES[quantity].rate and not _is_cumulative(values):
        raise UsageError(
            f"{name} does not keep rising, so it is no cumulative volume. "
            "Turn volumes for each day or month into rates, with a unit such as (m3/day)."
        )
    return Series(well, quantity, np.array(list(by_time)), values)


def _is_cumulative(values: Floats) -> bool:
    """Return whether the values rise. Noise may make them fall, but by far less."""
    changes = np.diff(values)
    return bool(-changes[changes < 0].sum() <= 0.5 * changes[changes > 0].sum())
