"""Flow's summary: one row for each of the solver's own steps."""

import itertools
from collections.abc import Sequence

import numpy as np
from opm.io.ecl import EclFile

from jutulgpt.engines.opm.outputs import Outputs
from jutulgpt.engines.packing import Floats, Indices
from jutulgpt.units.systems import Quantity


class Summary:
    """The summary's vectors. OPM's own reader confuses wells whose names begin with the same eight letters."""

    def __init__(self, outputs: Outputs, wells: Sequence[str], reports: int, steps: int | None = None) -> None:
        """Read the steps of the first `reports` report steps, or as many as there are, and no more than `steps`."""
        self._units, self._dims = outputs.deck.units, outputs.deck.dims
        self._columns: dict[str, list[int]] = {}
        self._named: dict[tuple[str, str], list[int]] = {}
        self._namesakes: dict[str, list[str]] = {}
        # Flow sorts by the whole name.
        for name in sorted(wells):
            self._namesakes.setdefault(name[:8], []).append(name)
        self._rows = np.array(_rows(outputs, reports)[:steps])
        if self._rows.size:
            heading = EclFile(str(outputs.path("SMSPEC")))
            self._names, self._numbers = heading["WGNAMES"], heading["NUMS"]
            for column, (keyword, name) in enumerate(zip(heading["KEYWORDS"], self._names, strict=True)):
                self._columns.setdefault(keyword, []).append(column)
                self._named.setdefault((keyword, name), []).append(column)

    def every(self, keyword: str, quantity: Quantity = "ratio") -> Floats:
        """Return a keyword's values, with a row for each step and a column for each well, group or aquifer."""
        return self._take(self._columns.get(keyword, []), quantity)

    def names(self, keyword: str) -> list[str]:
        """Return the well or group of each of `every`'s columns."""
        return [str(self._names[column]) for column in self._columns.get(keyword, [])]

    def numbers(self, keyword: str) -> list[int]:
        """Return the aquifer of each of `every`'s columns."""
        return [int(self._numbers[column]) for column in self._columns.get(keyword, [])]

    def field(self, keyword: str, quantity: Quantity = "ratio") -> Floats:
        return self._take(self._columns[keyword][:1] if self._columns else [0], quantity)[:, 0]

    def well(self, keyword: str, name: str, quantity: Quantity = "ratio") -> Floats:
        """Return a well's vector, or zeros for one that was not asked for, as of a phase that the deck lacks."""
        if keyword not in self._columns:
            return np.zeros(len(self._rows))
        column = self._named[keyword, name[:8]][self._namesakes[name[:8]].index(name)]
        return self._take([column], quantity)[:, 0]

    def connections(self, keyword: str, name: str, ijk: Indices) -> Floats:
        """Return a keyword's values, with a column for each of a well's cells that is zero where Flow gives none."""
        wanted = (np.ravel_multi_index(tuple(ijk.T), self._dims, order="F") + 1).tolist()
        columns = [column for column in self._named.get((keyword, name[:8]), []) if self._numbers[column] in wanted]
        values = np.zeros((len(self._rows), len(wanted)))
        values[:, [wanted.index(self._numbers[column]) for column in columns]] = self._take(columns, "ratio")
        return values

    def blocks(self, keyword: str, ijk: Indices, quantity: Quantity = "ratio") -> Floats:
        """Return a keyword's values, with a row for each step and a column for each of these cells."""
        columns = np.array(self._columns[keyword])
        columns = columns[np.argsort(self._numbers[columns])]
        wanted = np.ravel_multi_index(tuple(ijk.T), self._dims, order="F") + 1
        return self._take(columns[np.searchsorted(self._numbers[columns], wanted)].tolist(), quantity)

    def _take(self, columns: list[int], quantity: Quantity) -> Floats:
        if not self._rows.size:
            return np.empty((0, len(columns)))
        return np.asarray(self._rows[:, columns], dtype=np.float64) * self._units[quantity].factor


def _rows(outputs: Outputs, reports: int) -> list[Floats]:
    rows = []
    paths = (outputs.path(f"S{step + 1:04}") for step in range(reports))
    for path in itertools.takewhile(lambda path: path.exists(), paths):
        try:
            file = EclFile(str(path))
            rows += [file[index] for index, (name, *_) in enumerate(file.arrays) if name == "PARAMS"]
        except (RuntimeError, ValueError):
            # Flow was ended while it wrote this one, and the result says how far it got.
            break
    return rows
