"""The lift tables of a spec's wells, as VFPPROD and VFPINJ."""

from collections.abc import Iterator

import numpy as np

from jutulgpt.engines.opm.rendering.text import Record, keyword
from jutulgpt.errors import UnclearError, UsageError
from jutulgpt.formats.keywords import format_records
from jutulgpt.spec.arrays import Arrays
from jutulgpt.spec.controls import Control, Kind
from jutulgpt.spec.events import EventSchedule
from jutulgpt.spec.files import copy_name
from jutulgpt.spec.lift import LiftTable, read_lift_tables
from jutulgpt.spec.model import Spec
from jutulgpt.units.constants import BAR, DAY


class LiftTables:
    """A numbered table for each well that has one, in each role that its file covers."""

    def __init__(self, spec: Spec, arrays: Arrays, schedule: EventSchedule) -> None:
        self._arrays = arrays
        self._tables: dict[tuple[str, Kind], LiftTable] = {}
        read: dict[str, list[LiftTable]] = {}
        for name, well in spec.wells.items():
            if not well.lift_table:
                continue
            try:
                if (copy := copy_name(well.lift_table)) not in read:
                    read[copy] = read_lift_tables(arrays.inputs[copy])
            except UsageError as fault:
                raise UsageError(f"`wells.{name}.lift_table` ({well.lift_table.file}): {fault}") from None
            roles = {event.control.kind for event in schedule.control_events if event.well == name}
            self._tables |= {(name, kind): table for table in read[copy] if (kind := table.kind or well.kind) in roles}
            if not any(well == name for well, _ in self._tables):
                raise UnclearError(f"`wells.{name}.lift_table` has no table for a well that is a {well.kind}.")
        self._fractions = {name: well.fraction for name, well in spec.wells.items()}
        for event in schedule.control_events:
            _require_fit(event.well, event.control, self._tables.get((event.well, event.control.kind)))

    def number(self, well: str, control: Control) -> int | None:
        """Return the number of the table that holds for a well on this control."""
        table = self._tables.get((well, control.kind))
        return list(self._tables).index((well, control.kind)) + 1 if table and _counts(table, control) else None

    def sizes(self) -> Iterator[str]:
        if self._tables:
            thp, water, gas, rates = np.max([table.bhp.shape for table in self._tables.values()], axis=0).tolist()
            count = len(self._tables)
            yield keyword("VFPPDIMS", "Rates, THPs, water and gas ratios, lift", [rates, thp, water, gas, 1, count])
            yield keyword("VFPIDIMS", "Rates, THPs, tables", [rates, thp, count])

    def keywords(self) -> Iterator[str]:
        for number, ((well, kind), table) in enumerate(self._tables.items(), start=1):
            heel = float(self._arrays.centroids[self._arrays.wells[well][0], 2])
            start: Record = [number, heel if table.datum is None else table.datum, table.flow]
            # The table is of the whole well, and the model has only its part of the rate.
            axes = [table.rates * self._fractions[well] * DAY, table.thp / BAR]
            bhp = table.bhp[:, 0, 0]
            if kind == "producer":
                start = [*start, table.water_ratio, table.gas_ratio, "THP", "GRAT"]
                axes += [table.water, table.gas, np.zeros(1)]
                bhp = table.bhp[:, :, :, None]
            rows = [[*np.add(place, 1).tolist(), *(bhp[place] / BAR).tolist()] for place in np.ndindex(bhp.shape[:-1])]
            records = [[*start, *([] if kind == "producer" else ["THP"]), "METRIC", "BHP"], *map(list, axes), *rows]
            about = f"Lift table of {well}: m3/day, THP in bar, any ratios, and then rows of BHP in bar"
            yield f"{'VFPPROD' if kind == 'producer' else 'VFPINJ'}\n-- {about}\n{format_records(records, columns=8)}"


def _counts(table: LiftTable, control: Control) -> bool:
    """Return whether the table's rate is one that the well has on this control."""
    if control.kind == "producer":
        return table.flow != "WAT"
    return table.flow == control.phase[:3].upper() and table.water.size == table.gas.size == 1


def _require_fit(well: str, control: Control, table: LiftTable | None) -> None:
    pressure = control.thp if control.control == "thp" else control.thp_limit
    if pressure is None or control.control == "shut":
        return
    if table is None or not _counts(table, control):
        needed = f"the {control.phase} injection rate" if control.kind == "injector" else "the oil, liquid or gas rate"
        raise UnclearError(
            f"Well {well} has a tubing-head pressure as {control.kind}, so it needs `wells.{well}.lift_table`, with "
            f"bottom-hole pressures by {needed}."
        )
    if not table.thp[0] * (1 - 1e-6) <= pressure <= table.thp[-1] * (1 + 1e-6):
        raise UnclearError(
            f"Well {well} has a tubing-head pressure of {pressure / BAR:.4g} bar, but its lift table covers "
            f"{table.thp[0] / BAR:.4g} to {table.thp[-1] / BAR:.4g} bar. Extend the table."
        )
