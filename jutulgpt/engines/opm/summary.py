"""Flow's summary: one row for each of the solver's own steps."""

import itertools
from collections.abc import Sequence

import numpy as np
from opm.io.ecl import EclFile

from jutulgpt.engines.decks.units import Quantity
from jutulgpt.engines.opm.outputs import Outputs
from jutulgpt.engines.packing import Floats, Indices


class Summary:
    """OPM's own reader confuses wells whose names begin with the same eight letters, which is all the file keeps."""

    def __init__(self, outputs: Outputs, wells: Sequence[str]) -> None:
        self._units, self._dims, self._wells = outputs.deck.units, outputs.deck.dims, sorted(wells)
        self._columns: dict[str, list[int]] = {}
        self._rows = np.array(list(_rows(outputs)))
        if self._rows.size:
            heading = EclFile(str(outputs.path("SMSPEC")))
            self._names, self._numbers = heading["WGNAMES"], heading["NUMS"]
            for column, keyword in enumerate(heading["KEYWORDS"]):
                self._columns.setdefault(keyword, []).append(column)

    def every(self, keyword: str, quantity: Quantity = "ratio") -> Floats:
        """(steps, all that the keyword was asked for)"""
        return self._take(self._columns.get(keyword, []), quantity)

    def field(self, keyword: str, quantity: Quantity = "ratio") -> Floats:
        return self._take(self._columns[keyword][:1] if self._columns else [0], quantity)[:, 0]

    def well(self, keyword: str, name: str, quantity: Quantity = "ratio") -> Floats:
        if not self._columns:
            return np.empty(0)
        # Flow sorts by the whole name.
        rank = [other for other in self._wells if other[:8] == name[:8]].index(name)
        columns = [column for column in self._columns[keyword] if self._names[column] == name[:8]]
        return self._take([columns[rank]], quantity)[:, 0]

    def blocks(self, keyword: str, ijk: Indices, quantity: Quantity = "ratio") -> Floats:
        """(steps, cells)"""
        columns = np.array(self._columns[keyword])
        columns = columns[np.argsort(self._numbers[columns])]
        wanted = np.ravel_multi_index(tuple(ijk.T), self._dims, order="F") + 1
        return self._take(columns[np.searchsorted(self._numbers[columns], wanted)].tolist(), quantity)

    def _take(self, columns: list[int], quantity: Quantity) -> Floats:
        if not self._rows.size:
            return np.empty((0, len(columns)))
        return np.asarray(self._rows[:, columns], dtype=np.float64) * self._units[quantity].factor


def _rows(outputs: Outputs) -> list[Floats]:
    rows = []
    for path in itertools.takewhile(lambda path: path.exists(), (outputs.path(f"S{n:04}") for n in itertools.count(1))):
        try:
            file = EclFile(str(path))
            rows += [file[index] for index, (name, *_) in enumerate(file.arrays) if name == "PARAMS"]
        except (RuntimeError, ValueError):
            # Flow was ended while it wrote this one, and the result says how far it got.
            break
    return rows
