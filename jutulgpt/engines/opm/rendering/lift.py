"""The lift tables of a spec's wells, as VFPPROD and VFPINJ."""

from collections.abc import Iterator

import numpy as np

from jutulgpt.engines.opm.rendering.text import Record, keyword
from jutulgpt.formats.keywords import format_records
from jutulgpt.spec.arrays import Arrays
from jutulgpt.spec.controls import Control
from jutulgpt.spec.events import EventSchedule
from jutulgpt.spec.model import Spec
from jutulgpt.spec.well_lift import holds_for, well_tables
from jutulgpt.units.constants import BAR, DAY


class LiftTables:
    """A numbered table for each well that has one, in each role that its file covers."""

    def __init__(self, spec: Spec, arrays: Arrays, schedule: EventSchedule) -> None:
        self._arrays = arrays
        self._tables = well_tables(spec, arrays, schedule)
        self._fractions = {name: well.fraction for name, well in spec.wells.items()}

    def number(self, well: str, control: Control) -> int | None:
        """Return the number of the table that holds for a well on this control."""
        table = self._tables.get((well, control.kind))
        return list(self._tables).index((well, control.kind)) + 1 if table and holds_for(table, control) else None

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
