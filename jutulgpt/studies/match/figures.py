"""The observations beside the run before and after its fit, and how far each parameter was narrowed."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from jutulgpt.reporting.drawing.charts import POINTS, Chart, PlottedLine, chart_figure
from jutulgpt.reporting.drawing.ranges import range_figure
from jutulgpt.reporting.drawing.style import INK, SERIES
from jutulgpt.reporting.units import Units
from jutulgpt.runs.record import Run
from jutulgpt.studies.match.misfit import WeightedObservations, misfit
from jutulgpt.studies.match.smoother import Fit
from jutulgpt.studies.well_quantities import QUANTITIES, by_step

MOST_CHARTS = 12
INTERVAL = 1.96


def history_figure(weighted: WeightedObservations, before: Run, after: Run, units: Units) -> Figure:
    misfits = [misfit(residuals) for residuals in weighted.residuals_by_series(before)]
    worst, clock, charts = sorted(np.argsort(misfits)[::-1][:MOST_CHARTS]), units["time"], []
    for series in (weighted.series[place] for place in worst):
        unit = units[kind := QUANTITIES[series.quantity].kind]
        lines = [PlottedLine("observed", clock.of(series.times), unit.of(series.values), INK, POINTS)]
        for label, run, colour, dashes in (("before", before, SERIES[1], "--"), ("fitted", after, SERIES[0], "-")):
            assert run.result
            values = by_step(run.result, series.well, series.quantity)
            lines.append(PlottedLine(label, clock.of(run.result.times), unit.of(values), colour, dashes))
        charts.append(
            Chart(unit.titled(series.name), clock.titled("Time"), lines, kind not in ("pressure", "temperature"))
        )
    some = f" These are the {MOST_CHARTS} series that matched worst before." if len(misfits) > MOST_CHARTS else ""
    return chart_figure(f"The observations, with the run before and after the fit.{some}", charts)


def narrowing_figure(labels: Sequence[str], fitted: Fit) -> Figure:
    caption = "Each parameter's 95 % interval before the fit (grey) and after it (blue), on the scale of its prior."
    figure, axes = range_figure(caption, labels, -INTERVAL, INTERVAL, "Standard deviations from the prior's median")
    reach = INTERVAL * np.sqrt(np.diag(fitted.covariance))
    axes.errorbar(fitted.scores, range(len(labels)), xerr=reach, fmt="o", color=SERIES[0], markersize=4, capsize=3)
    return figure
