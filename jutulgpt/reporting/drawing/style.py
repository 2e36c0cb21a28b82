"""What all figures share. Styles are set on each object, because rcParams belong to the whole process."""

import io
import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator, FuncFormatter, MaxNLocator
from PIL import Image

from jutulgpt.engines.packing import Floats
from jutulgpt.reporting.values import number

WIDTH = 11.0
DPI = 100
INK = "#26303b"
RULE = "#aab2bd"
SERIES = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#6a4c93", "#8c564b")
"""Colours that can be told apart with any colour vision."""
PHASE_COLOURS = {"oil": "#009e73", "water": "#0072b2", "gas": "#d55e00"}
ROLE_COLOURS = {"injector": "#1f6fd6", "producer": "#d62f2f", "shut": "#77808a"}

Box = tuple[float, float, float, float]
"""Inches from the figure's left and from its top, then width and height."""


def plain(text: str) -> str:
    """Return a user's text escaped, since matplotlib reads what stands between dollar signs as mathematics."""
    return text.replace("$", r"\$")


def new_figure(caption: str, height: float, width: float = WIDTH) -> Figure:
    """Return an empty figure whose label is its caption, which pages print beneath it."""
    figure = Figure(figsize=(width, height), dpi=DPI, facecolor="white")
    figure.set_layout_engine("none")
    figure.set_label(caption)
    return figure


def bare_axes(figure: Figure, box: Box) -> Axes:
    width, height = figure.get_size_inches()
    return figure.add_axes((box[0] / width, 1 - (box[1] + box[3]) / height, box[2] / width, box[3] / height))


def new_axes(figure: Figure, box: Box, title: str = "", grid: bool = True) -> Axes:
    axes = bare_axes(figure, box)
    axes.tick_params(labelsize=8.5, colors=INK, color=RULE, length=2.5, pad=2)
    for side, spine in axes.spines.items():
        spine.set(color=RULE, visible=not grid or side in ("left", "bottom"))
    if grid:
        axes.grid(color="#e8ebef", linewidth=0.7)
        axes.set_axisbelow(True)
    for axis in (axes.xaxis, axes.yaxis):
        _number_ticks(axis)
    # A stated y spares matplotlib a search, through every tick label, for room.
    axes.set_title(plain(title), fontsize=9.5, color=INK, loc="left", y=1.0, pad=5)
    return axes


def _tick(value: float, _: Any) -> str:
    # Not "M", which is a thousand in oilfield units.
    for scale, power in ((1e9, "⁹"), (1e6, "⁶")):
        if scale <= abs(value) < 1000 * scale:
            return f"{value / scale:.7g}×10{power}" if value % (scale / 100) == 0 else number(value, 7)
    return number(value, 7)


def _number_ticks(axis: Axis) -> None:
    axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 2.5, 5, 10]))
    axis.set_major_formatter(FuncFormatter(_tick))


def label_axes(axes: Axes, x: str = "", y: str = "") -> None:
    axes.set_xlabel(plain(x), fontsize=9, color=INK, labelpad=2)
    axes.set_ylabel(plain(y), fontsize=9, color=INK, labelpad=3)


def name_well(axes: Axes, name: str, place: tuple[float, float], offset: tuple[int, int]) -> None:
    """Write a well's name at an offset in points from a place, running on in the offset's direction."""
    axes.annotate(
        plain(name),
        place,
        offset,
        textcoords="offset points",
        ha="left" if offset[0] > 0 else "right" if offset[0] else "center",
        va="center",
        fontsize=7.5,
        color=INK,
        zorder=5,
        bbox={"boxstyle": "round,pad=0.15", "facecolor": "white", "edgecolor": "none", "alpha": 0.85},
    )


def colour_scale(samples: list[Floats], colours: str, logarithmic: bool = False) -> ScalarMappable:
    """Return one scale for several arrays. A logarithmic one is given logarithms, so that no tick needs mathtext."""
    finite = np.concatenate([values[np.isfinite(values)] for values in samples])
    low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 1.0)
    if high - low <= 1e-6 * max(abs(low), abs(high), 1e-6):
        margin = 0.5 if logarithmic else 0.05 * abs(low) or 1.0
        low, high = low - margin * bool(low), high + margin
    return ScalarMappable(Normalize(low, high), colours)


def colour_bar(figure: Figure, box: Box, scale: ScalarMappable, label: str, logarithmic: bool = False) -> None:
    bar = figure.colorbar(scale, cax=bare_axes(figure, box))
    bar.ax.spines["outline"].set_visible(False)
    bar.ax.tick_params(labelsize=8.5, colors=INK, color=RULE, length=2, pad=2)
    bar.set_label(plain(label), fontsize=9, color=INK)
    _number_ticks(bar.ax.yaxis)
    if logarithmic:
        bar.ax.yaxis.set_major_locator(FixedLocator(_logarithmic_ticks(*scale.get_clim())))
        bar.ax.yaxis.set_major_formatter(FuncFormatter(lambda value, _: number(10**value, 3)))


def _logarithmic_ticks(low: float, high: float) -> list[float]:
    if high - low < 0.7:
        return [math.log10(tick) for tick in MaxNLocator(4).tick_values(10**low, 10**high) if tick > 0]
    decades = range(math.floor(low), math.ceil(high) + 1, math.ceil((high - low) / 7))
    return [decade + math.log10(step) for decade in decades for step in ((1,) if high - low > 2.2 else (1, 2, 5))]


def png(figure: Figure) -> bytes:
    """Return a figure as PNG. It is drawn once, whereas savefig may draw it twice."""
    canvas = FigureCanvasAgg(figure)
    canvas.draw()  # type: ignore[no-untyped-call]
    pixels = np.asarray(canvas.buffer_rgba())  # type: ignore[no-untyped-call]
    Image.fromarray(pixels).convert("RGB").save(content := io.BytesIO(), "png", compress_level=3)
    return content.getvalue()
