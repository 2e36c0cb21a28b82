"""Line charts, side by side in one figure."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from jutulgpt.engines.packing import Floats
from jutulgpt.reporting.drawing.style import INK, RULE, WIDTH, label_axes, new_axes, new_figure, plain
from jutulgpt.reporting.values import number

ROW_HEIGHT = 2.85
START_UP = 0.005
"""The share of the simulated time that counts as the start-up."""
POINTS = "none"
"""The dashes of a line that is drawn as its points alone."""


@dataclass
class PlottedLine:
    label: str
    x: Floats
    y: Floats
    colour: str
    dashes: str = "-"
    stepped: bool = False
    """Each value holds from the x before it, as a rate holds through its time step."""


@dataclass
class Chart:
    title: str
    x_label: str
    lines: list[PlottedLine]
    from_zero: bool = False
    depth_label: str = ""
    """Given for a vertical profile, whose y is depth and grows downwards."""


def chart_figure(caption: str, charts: list[Chart], marks: Sequence[tuple[float, str]] = ()) -> Figure:
    """Return the charts side by side. Each mark is an upright line on every chart against time, with a label."""
    across = 2 if len(charts) in (1, 2, 4) else 3
    width = WIDTH / across
    figure = new_figure(caption, ROW_HEIGHT * math.ceil(len(charts) / across), width * min(across, len(charts)))
    for place, chart in enumerate(charts):
        row, column = divmod(place, across)
        box = (column * width + 0.72, row * ROW_HEIGHT + 0.32, width - 0.92, ROW_HEIGHT - 0.82)
        _draw(axes := new_axes(figure, box, chart.title), chart)
        if marks and chart.x_label.startswith("Time"):
            _mark(axes, marks)
    return figure


def _mark(axes: Axes, marks: Sequence[tuple[float, str]]) -> None:
    on_axis, limits = axes.get_xaxis_transform(), axes.get_xlim()
    axes.vlines([x for x, _ in marks], 0, 1, transform=on_axis, colors=RULE, linewidths=0.8, linestyles="--", zorder=1)
    axes.set_xlim(limits)
    for place, (x, label) in enumerate(marks):
        if label and x <= limits[1]:
            axes.text(x, 0.02 + 0.06 * (place % 2), label, transform=on_axis, ha="right", fontsize=7.5, color=INK)


def _draw(axes: Axes, chart: Chart) -> None:
    handles = {}
    for line in chart.lines:
        x, y = (np.where(np.abs(values) < 1e150, values, np.nan) for values in (line.x, line.y))
        if line.stepped:
            x, y = np.append(0.0, x), np.append(y[:1], y)
        (handles[plain(line.label)],) = axes.plot(
            x,
            y,
            color=line.colour,
            linestyle=line.dashes,
            linewidth=1.6 if len(chart.lines) < 10 else 0.9,
            drawstyle="steps-pre" if line.stepped else "default",
            marker="o" if line.dashes == POINTS or np.isfinite(y).sum() == 1 else "",
            markersize=3 if line.dashes == POINTS else 6,
            clip_on=line.dashes != POINTS,
        )
    label_axes(axes, chart.x_label, chart.depth_label)
    if chart.depth_label:
        axes.invert_yaxis()
    else:
        _frame(axes, chart.from_zero)
        _cut_start_up_peak(axes, [line for line in chart.lines if line.stepped])
    if any(handles):
        axes.legend(
            list(handles.values()),
            list(handles),
            fontsize=8,
            labelcolor=INK,
            edgecolor="none",
            handlelength=1.6,
            labelspacing=0.25,
            ncols=1 + (len(handles) > 5),
        )


def _frame(axes: Axes, from_zero: bool) -> None:
    axes.set_xmargin(0)
    if axes.get_xlabel().startswith("Time"):
        axes.set_xlim(left=0)
    low, high = axes.dataLim.intervaly
    if from_zero and high > 0:
        axes.set_ylim(min(low, -0.015 * high), 1.08 * high)
    elif 0 <= high - low < 1e-4 * abs(high):
        # A held pressure differs only in its last digits, which would fill the chart with noise.
        axes.set_ylim(high - 0.01 * abs(high), high + 0.01 * abs(high))


def _cut_start_up_peak(axes: Axes, rates: list[PlottedLine]) -> None:
    """Limit the axis where a well opens at many times its later rate, which would flatten all the rest."""
    later = [line.y[np.isfinite(line.y) & (line.x > START_UP * line.x[-1])] for line in rates]
    usual, peak = max((values.max(initial=0) for values in later), default=0), axes.dataLim.y1
    if peak > 2 * usual > 0.02 * peak:
        axes.set_ylim(-0.015 * usual, 1.3 * usual)
        note = f"↑ {number(peak, 3)} at the start"
        axes.text(0.02, 0.98, note, transform=axes.transAxes, va="top", fontsize=8, color=INK)
