"""How a search went, and what it did to the controls."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from jutulgpt.engines.packing import Floats
from jutulgpt.reporting.drawing.charts import POINTS, Chart, PlottedLine, chart_figure
from jutulgpt.reporting.drawing.ranges import range_figure
from jutulgpt.reporting.drawing.style import INK, SERIES
from jutulgpt.studies.optimize.search import Search


def search_figure(search: Search, title: str, sign: int) -> Figure:
    goals = np.array([outcome[0] for outcome in search.tried.values()])
    gains, runs = 100 * (goals - goals[0]), np.arange(goals.size, dtype=float)
    allowed = np.array([search.is_allowed(np.array(point), outcome) for point, outcome in search.tried.items()])
    lines = [PlottedLine("best so far", runs, sign * np.fmax.accumulate(np.where(allowed, gains, np.nan)), INK)]
    for label, chosen, colour in (("within the limits", allowed, SERIES[0]), ("beyond a limit", ~allowed, SERIES[1])):
        if chosen.any():
            lines.append(PlottedLine(label, runs[chosen], sign * gains[chosen], colour, POINTS))
    return chart_figure("Every valid run of the search.", [Chart(f"{title}: change (%)", "Run", lines)])


def controls_figure(labels: Sequence[str], own: Floats, best: Floats) -> Figure:
    caption = "Each control in its range, as the run had it (ring) and as optimised (dot)."
    figure, axes = range_figure(caption, labels, 0, 100, "Place in the range (%)")
    axes.plot(100 * own, range(own.size), "o", color=INK, markerfacecolor="none", markersize=9)
    axes.plot(100 * best, range(own.size), "o", color=SERIES[0], markersize=5)
    return figure
