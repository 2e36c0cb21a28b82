"""An ensemble as one NetCDF file, written a member at a time so that none is held in memory."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

import h5netcdf
import h5py
import numpy as np

from jutulgpt.engines.case import Case
from jutulgpt.engines.packing import Floats
from jutulgpt.engines.result import Result
from jutulgpt.runs.metrics import metric
from jutulgpt.runs.record import Run
from jutulgpt.runs.states import BELOW_SEAL, initial_state, regions
from jutulgpt.runs.storage import CO2_STATES
from jutulgpt.studies.outcome import Member
from jutulgpt.studies.parameters.parameter import Parameter
from jutulgpt.studies.well_quantities import QUANTITIES, SAME_TIME, Quantity, at_times

FIELD_UNITS = {"pressure": "Pa", "temperature": "K"} | dict.fromkeys(CO2_STATES, "kg")


def _quantities(case: Case) -> Iterator[str]:
    phases = {phase.name for phase in case.phases}
    needs = {"water_cut": {"oil", "water"}, "gas_oil_ratio": {"oil", "gas"}}
    for name in QUANTITIES:
        first = name.partition("_")[0]
        needed = needs.get(name, {first} if first in ("oil", "water", "gas", "liquid") else set())
        if needed <= phases and (case.thermal or name != "temperature"):
            yield name


def _at(times: Floats, known: Floats, rows: Sequence[Floats]) -> Iterator[Floats]:
    """Yield the rows at other times: linear between two, and NaN after the last."""
    for time in times:
        after = int(np.searchsorted(known * (1 + SAME_TIME), time))
        if after == known.size:
            yield np.full_like(rows[0], np.nan)
        elif not after or known[after] <= time * (1 + SAME_TIME):
            yield rows[after]
        else:
            share = (time - known[after - 1]) / (known[after] - known[after - 1])
            yield (1 - share) * rows[after - 1] + share * rows[after]


class Dataset:
    """The members' results, on the studied run's grid and report times. What a member lacks is NaN."""

    def __init__(self, file: h5netcdf.File, run: Run, members: int) -> None:
        assert run.case and run.result
        self._file, self._case, self._wells = file, run.case, list(run.result.wells)
        self.times = np.append(0.0, run.case.report_times)
        self.curves: dict[str, Quantity] = {}
        """The variables that hold one curve a member for the whole field."""
        file.dimensions = {"member": members, "time": self.times.size}
        file.attrs.update(title=f"Ensemble of {run.folder.name}", engine=run.header.engine, **run.header.versions)
        self._put("member", ("member",), np.arange(1, members + 1), "1")
        self._put("time", ("time",), self.times, "s")
        if self._wells:
            file.dimensions["well"] = len(self._wells)
            self._put_text("well", "well", self._wells)
        self._describe_grid()

    def _describe_grid(self) -> None:
        grid = self._case.grid
        sizes = dict(zip("kji", grid.dims[::-1], strict=True)) if grid.dims and grid.ijk is not None else None
        for name, size in (sizes or {"cell": grid.volumes.size}).items():
            self._file.dimensions[name] = size
            self._put(name, (name,), np.arange(1, size + 1), "1")
        self._space = tuple(sizes or ["cell"])
        for name, values in zip(("x", "y", "depth"), grid.centroids.T, strict=True):
            self._put(name, self._space, self._on_grid(values), "m")
        self._file.attrs["coordinates"] = "x y depth"

    def _on_grid(self, values: Floats) -> Floats:
        grid = self._case.grid
        if grid.dims is None or grid.ijk is None:
            return values
        block = np.full(grid.dims[::-1], np.nan)
        block[tuple(grid.ijk.T[::-1])] = values
        return block

    def _put(self, name: str, dimensions: tuple[str, ...], values: Any, unit: str) -> None:
        self._file.create_variable(name, dimensions, data=values).attrs["units"] = unit

    def _put_text(self, name: str, dimension: str, texts: Sequence[str]) -> None:
        self._file.create_variable(name, (dimension,), dtype=h5py.string_dtype())[:] = np.array(texts, dtype=object)

    def _variable(self, name: str, dimensions: tuple[str, ...], unit: str) -> Any:
        if name not in self._file.variables:
            # Fields are the bulk of the file, and surrogates train in single precision.
            kind = "f4" if dimensions[-1] in self._space else "f8"
            self._file.create_variable(name, dimensions, kind, fillvalue=np.nan).attrs["units"] = unit
        return self._file.variables[name]

    def add_inputs(self, parameters: Sequence[Parameter], design: Sequence[Sequence[Any]]) -> None:
        for parameter, amounts in zip(parameters, zip(*design, strict=True), strict=True):
            name = f"input.{parameter.entry.key}" + (f".{parameter.layer}" if parameter.layer else "")
            values = [parameter.value_of(amount) for amount in amounts]
            if all(isinstance(value, int | float) for value in values):
                unit = "1" if parameter.is_relative else parameter.entry.unit or "1"
                name = f"{name}.factor" if parameter.is_relative else name
                self._put(name, ("member",), np.array(values, dtype=float), unit)
            else:
                self._put_text(name, "member", [v if isinstance(v, str) else json.dumps(v) for v in values])

    def add_members(self, members: Sequence[Member]) -> None:
        self._put("usable", ("member",), np.array([member.usable for member in members], dtype="i1"), "1")
        self._put_text("verdict", "member", [member.verdict for member in members])
        self._put_text("problem", "member", [member.problem or "" for member in members])
        self._put_text("folder", "member", [member.folder.name for member in members])
        for name in dict.fromkeys(name for member in members for name in member.metrics):
            values = np.array([member.metrics.get(name, np.nan) for member in members])
            self._put(f"metric.{name}", ("member",), values, metric(name).unit)

    def add_curves(self, place: int, case: Case, result: Result) -> None:
        for name in _quantities(self._case):
            quantity = QUANTITIES[name]
            if name != "bhp":
                self._add_field_curve(place, f"field.{name}", quantity, self._curve(case, result, None, name))
            if name != "mean_pressure" and self._wells:
                absent = np.full_like(self.times, np.nan)
                curves = [self._curve(case, result, w, name) if w in result.wells else absent for w in self._wells]
                self._variable(f"well.{name}", ("member", "well", "time"), quantity.unit)[place] = np.array(curves)
        for name, masses in _stored_co2(case, result):
            curve = np.array(list(_at(self.times[1:], result.field_times, list(masses))))
            stored = Quantity(metric(name).title, "mass")
            self._add_field_curve(place, f"field.{name}", stored, np.append(np.nan, curve))

    def _add_field_curve(self, place: int, name: str, quantity: Quantity, values: Floats) -> None:
        self.curves[name] = quantity
        self._variable(name, ("member", "time"), quantity.unit)[place] = values

    def _curve(self, case: Case, result: Result, well: str | None, name: str) -> Floats:
        """Return a quantity at the report times. A rate is the mean over each step, so that it sums to the volume."""
        if total := next((total for total, quantity in QUANTITIES.items() if quantity.rate == name), None):
            return np.append(np.nan, np.diff(at_times(case, result, well, total, self.times)) / np.diff(self.times))
        values = at_times(case, result, well, name, self.times)
        return values if QUANTITIES[name].rate or name == "mean_pressure" else np.append(np.nan, values[1:])

    def has_grid_of(self, case: Case) -> bool:
        own, other = self._case.grid, case.grid
        return own.volumes.size == other.volumes.size and own.dims == other.dims and np.array_equal(own.ijk, other.ijk)  # type: ignore[arg-type]

    def add_fields(self, place: int, case: Case, result: Result) -> dict[str, Floats]:
        """Write a member's rock and states, and return its states at the last time."""
        rock = {f"permeability_{axis}": values for axis, values in zip("xyz", case.permeability.T, strict=True)}
        for name, values in (rock | {"porosity": case.porosity}).items():
            self._variable(name, ("member", *self._space), "m^2" if name in rock else "1")[place] = self._on_grid(
                values
            )
        start, known, last = initial_state(case), np.append(0.0, result.field_times), {}
        for name, history in result.fields.items():
            rows = [start.get(name, np.full_like(case.pressure, np.nan)), *history]
            states = list(_at(self.times, known, rows))
            variable = self._variable(name, ("member", "time", *self._space), FIELD_UNITS.get(name, "1"))
            variable[place] = np.array([self._on_grid(state).astype("f4") for state in states])
            last[name] = states[-1]
        return last

    def curves_of(self, name: str) -> Floats:
        """Return a variable's curves, with a row for each member."""
        return np.asarray(self._file.variables[name][:])


def _stored_co2(case: Case, result: Result) -> Iterator[tuple[str, Floats]]:
    held = {name: result.fields[name] for name in CO2_STATES if name in result.fields}
    for name, masses in held.items():
        yield name, masses.sum(axis=1)
    for region, cells in regions(case).items() if held else ():
        if region != BELOW_SEAL:
            yield f"co2_in_place.{region}", np.sum([masses[:, cells].sum(axis=1) for masses in held.values()], axis=0)
