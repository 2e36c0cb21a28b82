"""An ensemble's fans, its maps, and its metric against each input."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from jutulgpt.engines.packing import Floats
from jutulgpt.reporting.drawing.charts import POINTS, Chart, PlottedLine, chart_figure
from jutulgpt.reporting.drawing.maps import Panel, Sheet, map_figure
from jutulgpt.reporting.drawing.style import INK, SERIES
from jutulgpt.reporting.figures import field_style, fields_to_draw, flat_views, profile_chart
from jutulgpt.reporting.units import Units
from jutulgpt.reporting.values import metric_unit, quantity
from jutulgpt.runs.metrics import metric
from jutulgpt.runs.record import Run
from jutulgpt.studies.ensemble.dataset import Dataset
from jutulgpt.studies.ensemble.statistics import CONVENTION, Moments, percentiles
from jutulgpt.studies.outcome import Member
from jutulgpt.studies.parameters.parameter import Parameter

MOST_CHARTS = 9
_FAN = {"P10": (SERIES[0], "--"), "P50": (INK, "-"), "P90": (SERIES[0], ":")}


def fan_figure(dataset: Dataset, chosen: str, units: Units) -> Figure:
    times = units["time"].of(dataset.times)
    charts: list[Chart] = []
    for name in sorted(dataset.curves, key=lambda name: (name != f"field.{chosen}", "inject" in name)):
        title, kind, _ = dataset.curves[name]
        if np.nan_to_num(curves := dataset.curves_of(name)).any() and len(charts) < MOST_CHARTS:
            fan, unit = percentiles(curves), units[kind]
            stepped = kind.endswith("rate")
            lines = [
                PlottedLine(label, times[stepped:], unit.of(fan[label][stepped:]), *look, stepped)
                for label, look in _FAN.items()
            ]
            from_zero = kind not in ("pressure", "temperature")
            charts.append(Chart(unit.titled(title), units["time"].titled("Time"), lines, from_zero))
    figure = chart_figure(f"Field curves, with percentiles taken at each time. {CONVENTION}", charts)
    for axes in figure.axes:
        (x, high), _, (_, low) = (line.get_data() for line in axes.lines)
        step = "pre" if axes.lines[0].get_drawstyle() == "steps-pre" else None
        axes.fill_between(x, low, high, step=step, color=SERIES[0], alpha=0.15, linewidth=0)  # type: ignore[arg-type]
    return figure


def map_figures(run: Run, moments: Mapping[str, Moments], units: Units) -> dict[str, Figure]:
    """Return maps of each field's mean and spread, or profiles where the grid is one row of cells."""
    assert run.case
    case, shown = run.case, []
    for name in fields_to_draw(case, run.result):
        if name in moments and name != "co2_dissolved":
            title, kind, colours = field_style(name)
            unit = units[kind]
            # A spread is a difference, to which the offset of a temperature or a gauge pressure does not apply.
            spread = unit.of(moments[name].deviation) - unit.of(0.0)
            shown += [(name, unit.titled(title), "Mean", colours, unit.of(moments[name].mean))]
            shown += [(name, unit.titled(title), "Standard deviation", "magma_r", spread)]
    caption = (
        f"Mean and standard deviation of each cell over the members, after {quantity(case.duration, units['time'])}"
    )
    figures = {}
    for key, view in flat_views(case).items() if shown else ():
        sheets = [Sheet(label, hues, [Panel(what, view, values)]) for _, label, what, hues, values in shown]
        figures[key] = map_figure(f"{caption}, {view.caption}.", sheets, units["length"])
    if shown and not figures:
        charts = [profile_chart(name, case, [_profile(run, what, v, units)], units) for name, _, what, _, v in shown]
        figures["profiles"] = chart_figure(f"{caption}.", charts)
    return figures


def _profile(run: Run, label: str, values: Floats, units: Units) -> PlottedLine:
    assert run.case
    centroids = run.case.grid.centroids
    axis = int(np.ptp(centroids, axis=0).argmax())
    order = centroids[:, axis].argsort()
    place, along = units["length"].of(centroids[order, axis]), values[order]
    x, y = (along, place) if axis == 2 else (place, along)
    return PlottedLine(label, x, y, SERIES[0])


def metric_figure(
    name: str, members: Sequence[Member], parameters: Sequence[Parameter], design: Sequence[Any], units: Units
) -> Figure:
    unit = metric_unit(name, units)
    label, values = unit.titled(metric(name).title), unit.of(np.array([m.metrics.get(name, np.nan) for m in members]))
    ranked = np.sort(values[np.isfinite(values)])
    exceeding = PlottedLine("", ranked, np.linspace(100, 0, ranked.size), SERIES[0])
    charts = [Chart("Members that exceed the value (%)", label, [exceeding], from_zero=True)]
    for parameter, amounts in zip(parameters, zip(*design, strict=True), strict=True):
        if all(isinstance(amount, float) for amount in amounts):
            shown = parameter.unit(units)
            points = PlottedLine("", shown.of(parameter.value_of(np.array(amounts))), values, SERIES[0], POINTS)
            charts.append(Chart(label, shown.titled(parameter.name), [points]))
    caption = "The result's distribution, and each member's result against its inputs."
    figure = chart_figure(caption, charts[:MOST_CHARTS])
    for axes in figure.axes:
        axes.locator_params(axis="x", nbins=4)
        axes.set_xmargin(0.04)
    return figure
