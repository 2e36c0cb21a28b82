"""A run's figures. Each figure's label is its caption."""

from typing import NamedTuple

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

from jutulgpt.engines.case import Case
from jutulgpt.engines.packing import Floats
from jutulgpt.engines.result import Result
from jutulgpt.reporting import events, topics
from jutulgpt.reporting.drawing.charts import Chart, PlottedLine, chart_figure
from jutulgpt.reporting.drawing.curves import well_figure
from jutulgpt.reporting.drawing.maps import Panel, Sheet, map_figure
from jutulgpt.reporting.drawing.solid import grid_figure
from jutulgpt.reporting.drawing.views import View, map_view, section_view, spans
from jutulgpt.reporting.moments import Moment, moments
from jutulgpt.reporting.units import Units
from jutulgpt.runs.purity import stored_component
from jutulgpt.runs.record import Run
from jutulgpt.runs.solved import Solved
from jutulgpt.runs.states import state_at


class FieldStyle(NamedTuple):
    title: str
    kind: str
    colours: str


MOST_TRACERS = 3
QUANTITIES = {
    "water_saturation": FieldStyle("Water saturation", "fraction", "viridis_r"),
    "gas_saturation": FieldStyle("Gas saturation", "fraction", "inferno"),
    "co2_dissolved": FieldStyle("Dissolved CO2", "density", "viridis"),
    "temperature": FieldStyle("Temperature", "temperature", "plasma"),
    "pressure": FieldStyle("Pressure", "pressure", "cividis"),
    "pressure_change": FieldStyle("Pressure change", "pressure", "cividis"),
}


def field_style(name: str) -> FieldStyle:
    if name.startswith("tracer_"):
        return FieldStyle(f"Tracer {name.removeprefix('tracer_')}, as a share of that injected", "fraction", "magma")
    if name.endswith("_mole_fraction"):
        return FieldStyle(f"Mole fraction of {name.removesuffix('_mole_fraction')}", "fraction", "magma")
    return QUANTITIES[name]


def figures(run: Run) -> dict[str, Figure]:
    """Return those of `wells`, the topics' own, `maps`, `section`, `profiles`, `rock_*` and `grid` that apply."""
    case, result, units = run.case, run.result, Units(run.ledger)
    if case is None:
        return {}
    drawn = _curve_figures(run.solved, units) if run.solved else {}
    if not is_drawable(case):
        return drawn
    times, names, views = moments(run, units), fields_to_draw(case, result), flat_views(case)
    for key, view in views.items():
        # Beside maps of it, one section of the pressure is enough.
        brief = ["pressure"] if view.is_section and len(views) > 1 else []
        sheets = [
            sheet(name, panels(name, view, case, result, times[-1:] if name in brief else times, units), units)
            for name in (names if brief else _with_pressure_change(names, view, case, result))
        ]
        drawn[key] = map_figure(f"The reservoir {view.caption}.", sheets, units["length"])
    if sum(spans(case.grid)) < 2:
        charts = [profile_chart(name, case, profiles(name, case, result, times, units), units) for name in names]
        drawn["profiles"] = chart_figure("Profiles along the model.", charts)
    for key, view in views.items():
        if rock := _rock_figure(case, view, units):
            drawn[f"rock_{key}"] = rock
    if all(spans(case.grid)):
        drawn["grid"] = grid_figure(case, units)
    return drawn


def _curve_figures(solved: Solved, units: Units) -> dict[str, Figure]:
    with np.errstate(all="ignore"):
        more = [chart for charts in topics.CHARTS for chart in charts(solved, units)]
        own = {name: draw(solved, units) for name, draw in topics.FIGURES.items()}
    wells = well_figure(solved.case, solved.result, units, more, events.marks(solved, units))
    return {"wells": wells} | {name: figure for name, figure in own.items() if figure}


def is_drawable(case: Case) -> bool:
    """Return whether a case has cells with finite places, which a refused one may lack."""
    grid = case.grid
    return bool(grid.centroids.size and np.isfinite(grid.centroids).all() and np.isfinite(grid.extents).all())


def flat_views(case: Case) -> dict[str, View]:
    views = {"maps": map_view(case), "section": section_view(case)}
    return {key: view for key, view in views.items() if view}


def fields_to_draw(case: Case, result: Result | None) -> list[str]:
    """Return the fields that are worth drawing: pressure and those that vary, with one saturation of two."""
    state = state_at(case, result, -1)
    names = [name for name in QUANTITIES if name in state and (case.thermal or name != "temperature")]
    if result and result.times.size:
        marked = [f"{stored_component(Solved(case, result))}_mole_fraction"]
        marked += [f"tracer_{tracer}" for tracer in case.tracers][:MOST_TRACERS]
        names[-1:-1] = [name for name in marked if name in state]
    phases = {phase.name for phase in case.phases}
    if len(phases) == 1 or phases == {"water", "gas"}:
        names = [name for name in names if name != "water_saturation"]
    history = {name: result.fields[name] if result and result.field_times.size else state[name] for name in names}
    with np.errstate(invalid="ignore"):
        ranges = {name: np.ptp(values) for name, values in history.items()}
    # Connate water swells and shrinks a little with pressure, which is not worth a map beside a gas front.
    slight = 0.03 * max((size for name, size in ranges.items() if name.endswith("saturation")), default=0)
    least = {name: max(1e-9, slight if name.endswith("saturation") else 0) for name in names}
    return [name for name in names if name == "pressure" or not ranges[name] < least[name]]


def _with_pressure_change(names: list[str], view: View, case: Case, result: Result | None) -> list[str]:
    """Return the names with the pressure's change in its place, where the hydrostatic gradient would hide it."""
    if result is None or not result.field_times.size or "pressure" not in names:
        return names
    change = max(np.abs(view.means(pressure - case.pressure)).max() for pressure in result.fields["pressure"])
    if np.ptp(view.means(case.pressure)) > change > 0:
        return ["pressure_change" if name == "pressure" else name for name in names]
    return names


def shown_values(name: str, case: Case, result: Result | None, step: int | None, units: Units) -> Floats:
    if name == "pressure_change":
        pressure = units["pressure"]
        return np.asarray(pressure.of(state_at(case, result, step)["pressure"]) - pressure.of(case.pressure))
    values = state_at(case, result, step)[name]
    if name == "co2_dissolved":
        values = values / np.where(case.pore_volume > 0, case.pore_volume, np.nan)
    return np.asarray(units[field_style(name).kind].of(values))


def _label(name: str, units: Units) -> str:
    label = units[field_style(name).kind].titled(field_style(name).title)
    return label.replace(")", " of pores)") if name == "co2_dissolved" else label


def panels(name: str, view: View, case: Case, result: Result | None, times: list[Moment], units: Units) -> list[Panel]:
    return [Panel(title, view, shown_values(name, case, result, step, units)) for step, title in times]


def sheet(name: str, of: list[Panel], units: Units) -> Sheet:
    return Sheet(_label(name, units), field_style(name).colours, of)


def _row_axis(case: Case) -> int:
    return 2 if spans(case.grid)[2] else int(np.ptp(case.grid.centroids[:, :2], axis=0).argmax())


def profiles(name: str, case: Case, result: Result | None, times: list[Moment], units: Units) -> list[PlottedLine]:
    """Return a field's profile at each moment, for a grid that is one row or one column of cells."""
    axis = _row_axis(case)
    order = case.grid.centroids[:, axis].argsort()
    place, lines = units["length"].of(case.grid.centroids[order, axis]), []
    for (step, title), shade in zip(times, np.linspace(0, 0.85, len(times)), strict=True):
        values = shown_values(name, case, result, step, units)[order]
        x, y = (values, place) if axis == 2 else (place, values)
        lines.append(PlottedLine(title, x, y, to_hex(colormaps["viridis"](shade))))
    return lines


def profile_chart(name: str, case: Case, lines: list[PlottedLine], units: Units) -> Chart:
    label = _label(name, units)
    if (axis := _row_axis(case)) == 2:
        return Chart(label, label, lines, depth_label=units["length"].titled("Depth"))
    return Chart(label, units["length"].titled("xy"[axis]), lines)


def _rock_figure(case: Case, view: View, units: Units) -> Figure | None:
    permeability = Panel("", view, units["permeability"].of(case.permeability[:, 0]))
    sheets = [
        Sheet(units["permeability"].titled("Permeability"), "viridis", [permeability], logarithmic=True),
        Sheet("Porosity", "cividis", [Panel("", view, case.porosity)]),
    ]
    means = [view.means(one.panels[0].values) for one in sheets]
    varied = [one for one, tiles in zip(sheets, means, strict=True) if not np.allclose(tiles, tiles[0], atol=0)]
    return map_figure(f"The rock {view.caption}.", varied, units["length"]) if varied else None
