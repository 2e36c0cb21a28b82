"""The figures of `refine` and `impact`."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from matplotlib.figure import Figure

from jutulgpt.reporting.drawing.style import INK, RULE, SERIES, WIDTH, label_axes, new_axes, new_figure, plain
from jutulgpt.reporting.units import Shown, Units
from jutulgpt.reporting.values import metric_unit
from jutulgpt.runs.metrics import metric

_PANEL_HEIGHT = 2.85
_BAR_PITCH = 0.42


def convergence_figure(
    series: Mapping[str, Sequence[tuple[float, Mapping[str, float]]]], limits: Mapping[str, float], units: Units
) -> Figure:
    """Each series holds sizes with their metrics. The limits are those of the first."""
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


class Bar(NamedTuple):
    key: str
    present: str
    ends: Sequence[tuple[str, float, bool]]
    """For each value that was tried: its text, the result, and whether it is below the present value."""


def tornado_figure(bars: Sequence[Bar], base: float, title: str, unit: Shown) -> Figure:
    caption = (
        "The result as each value moves alone to the ends of its plausible range: blue for a lower value, orange for "
        "a higher or a different one. The line is the run itself."
    )
    height = _BAR_PITCH * len(bars) + 0.15
    figure = new_figure(caption, height + 0.85)
    axes = new_axes(figure, (3.3, 0.3, WIDTH - 3.6, height))
    middle = unit.of(base)
    for place, bar in enumerate(bars):
        thickness = 0.8 / max(2, len(bar.ends))
        for number, (text, result, is_lower) in enumerate(bar.ends):
            y, end = place + thickness * (number - (len(bar.ends) - 1) / 2), unit.of(result)
            axes.barh(y, end - middle, thickness, middle, color=SERIES[0 if is_lower else 1])
            side = 1 if end >= middle else -1
            style = {"ha": "left" if side > 0 else "right", "va": "center", "fontsize": 8, "color": INK}
            axes.annotate(plain(text), (end, y), (4 * side, 0), textcoords="offset points", **style)  # type: ignore[arg-type]
    axes.axvline(middle, color=INK, linewidth=1)
    low, high = min(axes.dataLim.x0, middle), max(axes.dataLim.x1, middle)
    room = 0.24 * max(high - low, 1e-3 * abs(middle)) or 1.0
    axes.set_xlim(low - room, high + room)
    axes.set_xticks(
        [tick for tick in axes.get_xticks() if low - room <= tick <= high + room and (tick >= 0 or low < 0)]
    )
    axes.set_ylim(len(bars) - 0.4, -0.6)
    axes.set_yticks(range(len(bars)), [plain(f"{bar.key[-48:]}\n{bar.present[:48]}") for bar in bars])
    axes.grid(False, axis="y")
    axes.tick_params(axis="y", color=RULE, length=0, labelsize=8.5, pad=6)
    label_axes(axes, unit.titled(title))
    return figure
