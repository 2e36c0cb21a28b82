"""The convergence figure of `refine`."""

import math
from collections.abc import Mapping, Sequence

from matplotlib.figure import Figure

from jutulgpt.reporting.drawing.style import INK, SERIES, WIDTH, label_axes, new_axes, new_figure
from jutulgpt.reporting.units import Units
from jutulgpt.reporting.values import metric_unit
from jutulgpt.runs.metrics import metric

_PANEL_HEIGHT = 2.85


def convergence_figure(
    series: Mapping[str, Sequence[tuple[float, Mapping[str, float]]]], limits: Mapping[str, float], units: Units
) -> Figure:
    """Draw each metric against the size of cells and steps. The limits are those of the first series."""
    caption = "Results against the size of the cells and time steps. The run itself is at 1, and the limit at 0."
    figure, width = new_figure(caption, _PANEL_HEIGHT * max(1, math.ceil(len(limits) / 3))), WIDTH / 3
    for place, (name, limit) in enumerate(limits.items()):
        row, column = divmod(place, 3)
        unit = metric_unit(name, units)
        box = (column * width + 0.85, row * _PANEL_HEIGHT + 0.32, width - 1.05, _PANEL_HEIGHT - 0.82)
        axes = new_axes(figure, box, unit.titled(metric(name).title))
        for (label, points), colour in zip(series.items(), SERIES, strict=False):
            sizes = [size for size, metrics in points if name in metrics]
            values = [unit.of(metrics[name]) for _, metrics in points if name in metrics]
            axes.plot(sizes, values, "o-", color=colour, markersize=4, label=f"finer {label}")
            if colour == SERIES[0]:
                axes.plot([sizes[-1], 0], [values[-1], unit.of(limit)], ":", color=colour)
        axes.plot(0, unit.of(limit), "D", color=INK, markersize=5, label="extrapolated")
        low, high = axes.dataLim.intervaly
        if 0 <= high - low < 1e-3 * abs(high):
            # Otherwise the solver's rounding would look like a trend.
            axes.set_ylim(high - 2e-3 * abs(high), high + 2e-3 * abs(high))
        label_axes(axes, "Relative size")
        if not place:
            axes.legend(fontsize=8, labelcolor=INK, edgecolor="none")
    return figure
