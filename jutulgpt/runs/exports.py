"""Results for other programs: wells.csv for spreadsheets, and fields/ for ParaView."""

import csv
import io
import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from jutulgpt.engines.case import Case
from jutulgpt.engines.packing import Floats
from jutulgpt.engines.result import Result
from jutulgpt.grids.cells import has_shapes, hexahedra
from jutulgpt.grids.hexahedra import signed_volumes
from jutulgpt.runs.economics import cash_flow
from jutulgpt.runs.flows import PHASES, Flows
from jutulgpt.runs.purity import purity_table
from jutulgpt.runs.record import write_whole
from jutulgpt.runs.shut_pressures import bottom_hole_pressure, tubing_head_pressure
from jutulgpt.runs.solved import Solved
from jutulgpt.runs.states import nearest_steps, regions, state_at
from jutulgpt.runs.tracers import tracer_table
from jutulgpt.units.constants import BAR, DAY, MILLIDARCY, ZERO_CELSIUS

if TYPE_CHECKING:
    import pandas

FEWEST_TIMES, MOST_TIMES = 4, 20
MOST_CELL_STATES = 300_000
"""Each VTK file repeats the grid, so a large grid gets fewer times. result.npz has them all."""

_UP = np.array([1.0, 1.0, -1.0])


def write_exports(folder: Path, case: Case, result: Result) -> None:
    write_whole(folder / "wells.csv", _csv(well_columns(case, result)))
    # Written aside and renamed, so that a kill never leaves half a series in fields/.
    partial = folder / ".fields"
    partial.mkdir(exist_ok=True)
    _write_fields(partial, case, result)
    if (folder / "fields").exists():
        shutil.rmtree(folder / "fields")
    partial.rename(folder / "fields")


def write_economics(folder: Path, solved: Solved) -> None:
    """Write economics.csv, with a row for each year, if the run has prices or costs."""
    if cash := cash_flow(solved):
        write_whole(folder / "economics.csv", _csv(cash.columns()))


def write_streams(folder: Path, solved: Solved) -> None:
    """Write components.csv for a compositional run, and tracers.csv for a run with tracers."""
    for name, table in (("components.csv", purity_table(solved)), ("tracers.csv", tracer_table(solved))):
        if table:
            write_whole(folder / name, _csv(table))


def well_table(case: Case, result: Result) -> "pandas.DataFrame":
    """Return the contents of wells.csv: one row for each well and each of the solver's steps."""
    import pandas

    table = pandas.DataFrame(well_columns(case, result))
    return table.assign(date=pandas.to_datetime(table["date"])) if "date" in table else table


def date_at(case: Case, time: float) -> datetime | None:
    """Return the date at a time in seconds, or None without a calendar or beyond the year 9999."""
    try:
        return datetime.fromisoformat(case.start_date) + timedelta(seconds=round(time)) if case.start_date else None
    except OverflowError:
        return None


def well_columns(case: Case, result: Result) -> dict[str, Any]:
    names, histories = list(result.wells), list(result.wells.values())
    flows = [Flows.of(result, [name]) for name in names]
    phases = [phase for phase in PHASES if any(phase == present.name for present in case.phases)]

    def stacked(parts: list[Floats]) -> Floats:
        return np.concatenate(parts) if parts else np.empty(0)

    table: dict[str, Any] = {
        "well": [name for name in names for _ in result.times],
        "time (day)": np.tile(result.times / DAY, len(names)),
    }
    if case.start_date:
        dates = (date_at(case, time) for time in result.times)
        table["date"] = [date and date.isoformat(" ") for date in dates] * len(names)
    table["control"] = [control for history in histories for control in history.control]
    table["bhp (bar)"] = stacked([bottom_hole_pressure(case, result, name) for name in names]) / BAR
    if any(history.thp is not None for history in histories):
        table["thp (bar)"] = stacked([tubing_head_pressure(result, name) for name in names]) / BAR
    for side, noun in (("produced", "production"), ("injected", "injection")):
        for phase in phases:
            rates = [getattr(flow, side)[phase] for flow in flows]
            if (side, phase) != ("injected", "oil") or any(rate.any() for rate in rates):
                table[f"{phase} {noun} rate (m3/day)"] = stacked(rates) * DAY
                table[f"{phase} {side} (m3)"] = stacked(list(map(Flows.cumulative, flows, rates)))
    if "oil" in phases and "water" in phases:
        table["water cut (fraction)"] = stacked([flow.water_cut for flow in flows])
    if "oil" in phases and "gas" in phases:
        table["gas-oil ratio (m3/m3)"] = stacked([flow.gas_oil_ratio for flow in flows])
    if case.thermal:
        unknown = np.full_like(result.times, np.nan)
        kelvin = stacked([unknown if history.temperature is None else history.temperature for history in histories])
        table["temperature (degC)"] = kelvin - ZERO_CELSIUS
    return table


def spreadsheet_text(text: str) -> str:
    """Return text with an apostrophe before it if a spreadsheet would otherwise run it as a formula."""
    return f"'{text}" if re.match(r"\s*[=+\-@]|[\t\r\n]", text) else text


def _csv(table: dict[str, Any]) -> str:
    columns = [
        [f"{number:.10g}" if number == number else "" for number in values.tolist()]
        if isinstance(values, np.ndarray)
        else [spreadsheet_text(text or "") for text in values]
        for values in table.values()
    ]
    csv.writer(text := io.StringIO()).writerows([list(table), *zip(*columns, strict=True)])
    # Without a byte-order mark, Excel misreads names with accents.
    return text.getvalue() if text.getvalue().isascii() else "\ufeff" + text.getvalue()


def _write_fields(folder: Path, case: Case, result: Result) -> None:
    points, cells = _upright_mesh(case)
    count = int(np.clip(MOST_CELL_STATES // case.pore_volume.size, FEWEST_TIMES, MOST_TIMES))
    steps = list(range(result.field_times.size))
    if len(steps) > count:
        steps = nearest_steps(result, np.linspace(0, result.field_times[-1], count + 1)[1:])

    def write_state(step: int | None) -> str:
        name = f"state_{0 if step is None else step + 1:05d}.vtu"
        data = dict(_named_with_unit(*field) for field in state_at(case, result, step).items())
        _write_vtu(folder / name, points, cells, data | (_rock(case) if step is None else {}))
        days = 0.0 if step is None else result.field_times[step] / DAY
        return f'<DataSet timestep="{days:.10g}" file="{name}"/>\n'

    # Nearly all the time goes to compression, during which other threads run.
    with ThreadPoolExecutor(min(os.cpu_count() or 1, FEWEST_TIMES + 1)) as threads:
        series = list(threads.map(write_state, (None, *steps)))
    collection = f'<VTKFile type="Collection" version="0.1"><Collection>\n{"".join(series)}</Collection></VTKFile>\n'
    (folder / "fields.pvd").write_text(collection, encoding="utf-8")
    if wells := [well for well in case.wells if well.cells.size]:
        _write_wells(folder / "wells.vtu", [case.grid.centroids[well.cells] for well in wells], case)


def _upright_mesh(case: Case) -> tuple[Floats, tuple[str, np.ndarray]]:
    """Return the points and cells for ParaView, whose z points up and so is minus the depth."""
    if not has_shapes(case.grid):
        return case.grid.centroids * _UP, ("vertex", np.arange(case.pore_volume.size, dtype=np.int32)[:, None])
    nodes, cells = hexahedra(case.grid)
    points = nodes * _UP
    # A mirrored cell has a negative volume in VTK until its top and bottom change places.
    mirrored = signed_volumes(points, cells) < 0
    return points, ("hexahedron", np.where(mirrored[:, None], np.roll(cells, 4, axis=1), cells))


def _named_with_unit(name: str, values: Floats) -> tuple[str, Floats]:
    if name == "pressure":
        return "pressure_bar", values / BAR
    if name == "temperature":
        return "temperature_degC", values - ZERO_CELSIUS
    return (f"{name}_kg" if name.startswith("co2_") and not name.endswith("fraction") else name), values


def _rock(case: Case) -> dict[str, Floats]:
    rock = {"porosity": case.porosity, "permeability_mD": case.permeability / MILLIDARCY}
    if named := regions(case):
        rock["region"] = np.zeros_like(case.porosity)
        for number, cells in enumerate(named.values(), 1):
            rock["region"][cells] = number
    return rock


def _write_wells(path: Path, perforations: list[Floats], case: Case) -> None:
    """Write each well as a line from above the model through its perforations."""
    depth = case.grid.centroids[:, 2]
    head = depth.min() - case.grid.extents[:, 2].max() - 0.2 * np.ptp(depth)
    points = np.concatenate([np.vstack([[*places[0, :2], head], places]) for places in perforations])
    well = np.repeat(np.arange(1.0, len(perforations) + 1), [len(places) + 1 for places in perforations])
    starts = np.flatnonzero(well[:-1] == well[1:])
    _write_vtu(path, points * _UP, ("line", np.column_stack([starts, starts + 1])), {"well": well[starts]})


def _write_vtu(path: Path, points: Floats, cells: tuple[str, np.ndarray], data: dict[str, Floats]) -> None:
    import meshio

    with np.errstate(over="ignore"):
        cell_data = {name: [values.astype(np.float32)] for name, values in data.items()}
    meshio.vtu.write(path, meshio.Mesh(points, [cells], cell_data=cell_data))
