"""The rates that wells follow, from a table of what was recorded or from lists in the spec."""

import itertools
from collections import defaultdict
from dataclasses import dataclass, replace

from jutulgpt.errors import UnclearError, UsageError
from jutulgpt.formats.cells import NO_VALUE, Cell, Decimal, dates, decimal_mark, is_number, number
from jutulgpt.formats.headings import Heading
from jutulgpt.formats.sheets import read_sheets
from jutulgpt.formats.tables import TimeTable, read_table
from jutulgpt.ledger.findings import note
from jutulgpt.planning.dates import START, time_of
from jutulgpt.planning.model import Model
from jutulgpt.planning.patterns import Site
from jutulgpt.planning.periods import DURATION, refuse_many_steps
from jutulgpt.planning.volume_histories import Rates, monthly_rates
from jutulgpt.planning.worksheet import Worksheet
from jutulgpt.units.constants import DAY, YEAR
from jutulgpt.units.registry import UnitError

FILE = "schedule.history_file"
_EXAMPLE = "date,well,oil rate (m3/day),water rate (m3/day)"


def recorded_rates(sheet: Worksheet, model: Model) -> None:
    """Give each well in the table its history, and each well with a history its first rate as its target."""
    if FILE in model.files:
        file = model.files[FILE].name
        try:
            reader = _Reader(sheet, read_table(read_sheets(model.files[FILE]), [s.name for s in model.sites]), model)
            recorded = reader.read()
        except (UsageError, UnitError) as problem:
            raise UsageError(f"`{FILE}`: {file}: {str(problem).removeprefix(f'{file}: ')}") from None
        for well, rates in recorded.items():
            _state_history(sheet, model, well, rates, reader.gaps[well])
        if unused := ", ".join(dict.fromkeys(reader.unused)):
            sheet.report(note("history_file", f"The wells follow the rates in {file}, so not these: {unused:.200}."))
    ends = [_first_rate(sheet, site.name) for site in model.sites if sheet.mentions(f"wells.{site.name}.history")]
    if ends and not sheet.stated(DURATION) and not sheet.mentions("schedule.periods") and not sheet.mentions("events"):
        sheet.assume(DURATION, max(ends), "until one interval after the history's last row", using=[FILE])


def _state_history(sheet: Worksheet, model: Model, well: str, rates: Rates, gaps: set[float]) -> None:
    """Hold a well to the phase that is stated for it, or else to its liquid, its oil, its gas or its water."""
    flowing = [phase for phase, series in rates.items() if any(series.values())]
    if not flowing:
        raise UnclearError(f"`{FILE}` has no rate above zero for {well}. Leave the well out.")
    site = next(site for site in model.sites if site.name == well)
    if site.kind == "injector" and len(flowing) > 1:
        raise UnclearError(f"`{FILE}` has {well} inject more than one fluid. State those changes as events.")
    stated = sheet.get(site.stated_key(sheet, "phase") or "")
    wanted = "liquid" if stated == "total" and {"oil", "water"} <= set(model.phases) else stated
    has_liquid = site.kind == "producer" and {"oil", "water"} <= set(rates)
    if has_liquid and "liquid" not in rates:
        rates["liquid"] = {
            time: oil + rates["water"][time] for time, oil in rates["oil"].items() if time in rates["water"]
        }
    usable = [
        phase
        for phase in ("liquid", "oil", "gas", "water", "")
        if any(rates.get(phase, {}).values()) or (phase == "liquid" and has_liquid)
    ]
    phase = next((each for each in usable if not wanted or each in (wanted, "")), None)
    if phase is None:
        raise UnclearError(f"`{FILE}` has no {wanted} rate for {well}, which is the `phase` that is stated for it.")
    if phase and not stated:
        is_one_liquid = phase == "liquid" and not {"oil", "water"} <= set(model.phases)
        counted = next((each for each in model.phases if each != "gas"), phase) if is_one_liquid else phase
        sheet.derive(f"wells.{well}.phase", counted, f"the rate that {FILE} has", using=[FILE])
    times = sorted({time for series in rates.values() for time in series})
    # A gap is no zero, but a well need have no values before its first.
    if gap := sorted(time for time in {*times, *gaps} if time >= times[0] and time not in rates[phase]):
        raise UnclearError(
            f"`{FILE}` has no {phase} rate for {well} on day {gap[0] / DAY:.6g}. Write 0 if it was shut."
        )
    sheet.derive(f"wells.{well}.history.times", times, FILE, using=[FILE])
    sheet.derive(f"wells.{well}.history.rates", [rates[phase][time] for time in times], FILE, using=[FILE])
    for other in model.phases:
        if site.kind == "producer" and other != phase and set(rates.get(other, ())) == set(times):
            volume = sum(rates[other][start] * (end - start) for start, end in itertools.pairwise(times))
            sheet.derive(f"wells.{well}.history.{other}_produced", volume, FILE, using=[FILE])


def _first_rate(sheet: Worksheet, well: str) -> float:
    """Make the history's first rate the well's target, and return the time at which its last interval would end."""
    keys = f"wells.{well}.history.times", f"wells.{well}.history.rates"
    times, rates = (sheet.get(key) or [] for key in keys)
    if len(times) != len(rates) or not any(rates) or any(a >= b for a, b in itertools.pairwise(times)):
        raise UnclearError(
            f"`wells.{well}.history` needs rising `times`, and as many `rates`, of which one is above zero."
        )
    refuse_many_steps(keys[0], len(times))
    sheet.accept(*keys, *(f"wells.{well}.history.{phase}_produced" for phase in ("oil", "water", "gas")))
    sheet.derive(f"wells.{well}.rate", next(filter(None, rates)), f"the first of {keys[1]}", using=keys[1:])
    if sheet.stated(DURATION) and times[-1] >= sheet.get(DURATION) * (1 + 1e-9):
        sheet.report(note("history_file", f"The history of {well} goes on after the end of the run."))
    return float(2 * times[-1] - [0.0, *times][-2]) or YEAR


def _is_plain_rate(heading: Heading) -> bool:
    return heading.words - {"production", "injection", "well"} == {"rate"}


def _is_rate(heading: Heading) -> bool:
    return not heading.is_field and (_is_plain_rate(heading) or (heading.quantity(False) or "").endswith("_rate"))


def _elapsed(cells: list[Cell], heading: Heading, decimal: Decimal) -> list[float]:
    if heading.unit is None or heading.unit.si != "s":
        raise UsageError("Its time column has no unit. Write `time (days)`, or give dates under `date`.")
    if early := [cell for cell in cells if number(cell, decimal) < 0]:
        raise UsageError(f"The time {early[0]} is before the start of the run.")
    return [heading.unit.to_si(number(cell, decimal)) for cell in cells]


@dataclass
class _Reader:
    sheet: Worksheet
    table: TimeTable
    model: Model

    def __post_init__(self) -> None:
        self.unused: list[str] = []
        """The headings of the columns that hold no rate."""
        self.gaps: dict[str, set[float]] = defaultdict(set)
        """The times at which each well has an empty cell."""
        self._is_monthly = not any(_is_rate(heading) for heading in self.table.headings)
        """Whether the table is read for each month's volumes, as it has no rates."""
        self._injected = {h.quantity(True) for h in self.table.headings if "injection" in h.words}
        self._sites = {site.name.lower(): site for site in self.model.sites}

    def read(self) -> dict[str, Rates]:
        table, entries, name = self.table, [], ""
        well_column = table.column("well")
        for row in table.rows:
            # A name that is given once holds for the rows below it.
            name = (row[well_column].text if well_column is not None else "") or name
            for heading, cell in zip(table.headings, row, strict=True):
                if heading.role is None:
                    entries += [(row, heading, *meaning, cell) for meaning in self._meaning(heading, name, cell)]
        if not entries:
            raise UsageError(f"It has no rates. Headings such as `{_EXAMPLE}` are understood.")
        clock = table.column("date")
        clock = table.column("time") or 0 if clock is None else clock
        cells = list({row[clock].line: row[clock] for row, *_ in entries}.values())
        # A column that is headed `month` may hold dates.
        is_elapsed = table.headings[clock].role == "time" and any(map(is_number, cells))
        decimal = decimal_mark([*(entry[-1] for entry in entries), *(cells if is_elapsed else ())], table.delimiter)
        seconds = _elapsed(cells, table.headings[clock], decimal) if is_elapsed else self._dated(cells)
        times = dict(zip((cell.line for cell in cells), seconds, strict=True))
        found: dict[str, Rates] = defaultdict(lambda: defaultdict(dict))
        for _, heading, site, phase, is_own_way, cell in entries:
            if cell.is_gap or (rate := number(cell, decimal)) in NO_VALUE:
                self.gaps[site.name].add(times[cell.line])
                continue
            # Beside a column of injection, an injector's zero in a plain one is what it produces.
            is_beside = "injection" not in heading.words and heading.quantity(True) in self._injected
            if not rate and (not is_own_way or (is_beside and site.kind == "injector")):
                continue
            if rate < 0 or not is_own_way:
                raise UsageError(
                    f"{cell} is no rate that the {site.kind} {site.name} can have. Convert it by an event."
                )
            assert heading.unit is not None
            if found[site.name][phase].setdefault(times[cell.line], rate := heading.unit.to_si(rate)) != rate:
                raise UsageError(f"{site.name} has two rates at one time, of which one is {cell}. Keep one.")
        if self._is_monthly:
            if is_elapsed:
                raise UsageError(f"It has volumes but no dates. Give rates, as in `{_EXAMPLE}`.")
            months = dict(zip((times[cell.line] for cell in cells), dates(cells), strict=True))
            return {well: monthly_rates(well, volumes, months) for well, volumes in found.items()}
        return {well: dict(rates) for well, rates in found.items()}

    def _meaning(self, heading: Heading, name: str, cell: Cell) -> list[tuple[Site, str, bool]]:
        """Return a rate's well and phase, and whether it flows the well's way. Another quantity gives nothing."""
        is_volume = not heading.is_field and heading.unit is not None and heading.unit.si == "m^3"
        quantity = replace(heading, words=heading.words - {"monthly"}).quantity(False) or ""
        is_monthly = self._is_monthly and is_volume and quantity.endswith(("_produced", "_injected"))
        if not (_is_rate(heading) or is_monthly):
            self.unused += [] if cell.is_gap else [heading.text or f"the column of {cell}"]
            return []
        if not is_monthly and (heading.unit is None or heading.unit.si != "m^3/s"):
            raise UsageError(f"Column '{heading.text}' needs the unit of a rate, such as (m3/day) or (STB/d).")
        name = heading.well or name or (next(iter(self._sites)) if len(self._sites) == 1 else "")
        if not (site := self._sites.get(name.lower())):
            wells = ", ".join(site.name for site in self._sites.values())
            raise UsageError(f"{cell} is of {name or 'no named well'}, which is not one of the wells {wells:.200}.")
        other_way = "injection" if site.kind == "producer" else "production"
        phase = "" if _is_plain_rate(heading) else quantity.partition("_")[0]
        return [(site, phase, other_way not in heading.words)]

    def _dated(self, cells: list[Cell]) -> list[float]:
        moments = [moment.isoformat(" ").removesuffix(" 00:00:00") for moment in dates(cells)]
        self.sheet.derive(START, min(moments), f"the first date in {FILE}", using=[FILE], unless_stated=True)
        return [time_of(self.sheet, moment, f"{cell} of `{FILE}`") for moment, cell in zip(moments, cells, strict=True)]
