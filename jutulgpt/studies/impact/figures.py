"""The tornado chart of `impact`."""

from collections.abc import Sequence
from typing import NamedTuple

from matplotlib.figure import Figure

from jutulgpt.reporting.drawing.style import INK, RULE, SERIES, WIDTH, label_axes, new_axes, new_figure, plain
from jutulgpt.reporting.units import Shown

_BAR_PITCH = 0.42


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
