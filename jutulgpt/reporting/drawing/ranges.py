"""Rows of values, each set against the range that it was allowed."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from jutulgpt.reporting.drawing.style import RULE, label_axes, new_axes, new_figure, plain


def range_figure(caption: str, labels: Sequence[str], low: float, high: float, scale: str) -> tuple[Figure, Axes]:
    """Return a figure of ranges, and the axes on which the caller marks its values, with the first row at y = 0."""
    height, left = 0.34 * len(labels) + 0.1, 0.4 + 0.07 * max(map(len, labels))
    figure = new_figure(caption, height + 0.7, left + 5.2)
    axes, rows = new_axes(figure, (left, 0.15, 4.9, height)), range(len(labels))
    axes.barh(rows, high - low, 0.55, low, color=RULE, alpha=0.4)
    axes.use_sticky_edges = False
    axes.set_yticks(rows, [plain(label) for label in labels])
    axes.set_ylim(len(labels) - 0.5, -0.5)
    label_axes(axes, scale)
    return figure, axes
