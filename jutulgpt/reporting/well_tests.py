"""A well test's log-log and Horner plots."""

import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from jutulgpt.reporting.drawing.style import INK, SERIES, WIDTH, label_axes, new_axes, new_figure
from jutulgpt.reporting.units import Units
from jutulgpt.reporting.values import number
from jutulgpt.reporting.well_test_words import period_name
from jutulgpt.runs.solved import Solved
from jutulgpt.runs.transients import Transient
from jutulgpt.runs.well_tests import Interpretation, RadialFlow, interpret
from jutulgpt.units.constants import HOUR

_HEIGHT = 4.2
_POINTS: dict[str, Any] = {"marker": "o", "markersize": 3, "linestyle": "none"}


def figure(solved: Solved, units: Units) -> Figure | None:
    """Return the log-log plot of the analysed period beside its Horner plot or, for a flow, its semi-log plot."""
    test = interpret(solved)
    if not test or not (period := test.analysed) or not (period.change > 0).any():
        return None
    name, second = period_name(period), "Horner plot" if period.rate == 0 else "Semi-log plot"
    caption = f"The {name} of {test.well}. "
    caption += "Dashes mark the radial flow that was read." if test.radial else "It shows no radial flow to read."
    if not solved.value("well_test.wellbore_storage"):
        caption += " The derivative's first fall comes from the size of the well's cell, and not from the reservoir."
    drawn, width = new_figure(caption, _HEIGHT), WIDTH / 2
    boxes = [(column * width + 0.85, 0.35, width - 1.1, _HEIGHT - 0.9) for column in range(2)]
    _log_log(new_axes(drawn, boxes[0], "Log-log plot"), test, period, units)
    _semi_log(new_axes(drawn, boxes[1], second), test, period, units)
    return drawn


def _decades(axis: Axis) -> None:
    axis.set_major_locator(LogLocator())
    axis.set_major_formatter(FuncFormatter(lambda value, _: number(value, 3)))
    axis.set_minor_formatter(NullFormatter())


def _log_log(axes: Axes, test: Interpretation, period: Transient, units: Units) -> None:
    unit, hours = units["pressure_difference"], period.elapsed / HOUR
    quantity = "Pseudo-pressure change" if test.is_pseudo else "Pressure change"
    lowest = 1e-4 * period.change.max()
    for label, values, colour in zip(
        (quantity, "Bourdet derivative"), (period.change, period.derivative), SERIES, strict=False
    ):
        axes.plot(hours, unit.of(np.where(values > lowest, values, np.nan)), label=label, color=colour, **_POINTS)
    if radial := test.radial:
        level = unit.of(radial.slope)
        axes.plot(hours[[0, -1]], [level, level], "--", color=INK, linewidth=0.9, label="Radial flow")
        axes.axvspan(*hours[radial.window][[0, -1]], color=INK, alpha=0.06, linewidth=0)
    axes.set(xscale="log", yscale="log")
    low, high = np.log10(axes.dataLim.intervaly)
    axes.set_ylim(10 ** math.floor(low), 10 ** math.ceil(high))
    _decades(axes.xaxis)
    _decades(axes.yaxis)
    label_axes(axes, "Time since the change of rate (hour)", unit.titled(quantity))
    axes.legend(fontsize=8, labelcolor=INK, edgecolor="none")


def _semi_log(axes: Axes, test: Interpretation, period: Transient, units: Units) -> None:
    unit, is_shut = units["pressure"], period.rate == 0
    logarithm = period.horner if is_shut else period.superposition - math.log(HOUR)
    axes.plot(np.exp(logarithm), unit.of(period.pressure), color=SERIES[0], **_POINTS)
    if test.radial:
        ends = np.array([0.0 if is_shut else logarithm.min(), logarithm.max()])
        axes.plot(np.exp(ends), unit.of(_line(period, test.radial, logarithm, ends)), "--", color=INK, linewidth=0.9)
    axes.set_xscale("log")
    _decades(axes.xaxis)
    if is_shut:
        axes.set_xlim(right=max(10.0, 1.5 * math.exp(logarithm.max())), left=min(1.0, math.exp(logarithm.min())))
        axes.invert_xaxis()
    along = "Horner ratio, (flow time + shut-in time) / shut-in time" if is_shut else "Equivalent time (hour)"
    label_axes(axes, along, unit.titled("Pseudo-pressure" if test.is_pseudo else "Bottom-hole pressure"))


def _line(period: Transient, radial: RadialFlow, logarithm: np.ndarray, ends: np.ndarray) -> np.ndarray:
    return np.asarray(np.polyval(np.polyfit(logarithm[radial.window], period.pressure[radial.window], 1), ends))
