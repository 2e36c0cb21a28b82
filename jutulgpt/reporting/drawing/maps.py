"""Cell values on a view of the grid, in rows of panels that share a colour scale."""

from dataclasses import dataclass
from itertools import groupby

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.figure import Figure

from jutulgpt.engines.packing import Floats
from jutulgpt.reporting.drawing import style
from jutulgpt.reporting.drawing.views import View
from jutulgpt.reporting.units import Shown

LEFT, RIGHT, GAP, TITLE, HEADING, FOOT = 0.8, 1.05, 0.2, 0.32, 0.24, 0.45
TALLEST = 3.0
HEADROOM = 0.14
"""The share of a section's height that is left for the wells' heads and names."""
MOST_NAMES = 12


@dataclass
class Panel:
    title: str
    view: View
    values: Floats
    """One for each cell of the grid, in the unit to be shown."""
    row: str = ""
    """Panels with another name here start a new row, under that name."""


@dataclass
class Sheet:
    """One quantity, in one or more panels."""

    label: str
    colours: str
    panels: list[Panel]
    logarithmic: bool = False


def _shape(view: View) -> float:
    """Return a panel's height over its width. A map keeps its true shape unless it is a thin strip."""
    width, height = np.ptp(view.bounds, axis=0)
    return 0.4 if view.is_section else float(np.clip(height / width, 0.2, 4))


def _rows(sheet: Sheet, across: int) -> list[list[Panel]]:
    groups = [list(group) for _, group in groupby(sheet.panels, key=lambda panel: panel.row)]
    return [group[start : start + across] for group in groups for start in range(0, len(group), across)]


def map_figure(caption: str, sheets: list[Sheet], length: Shown) -> Figure:
    shape = max(_shape(panel.view) for sheet in sheets for panel in sheet.panels)
    layouts = [_rows(sheet, 4 if shape > 0.45 else 2) for sheet in sheets]
    across = max(len(row) for rows in layouts for row in rows)
    width = min((style.WIDTH - LEFT - RIGHT + GAP) / across - GAP, TALLEST / shape, 6.5)
    height, pitch = width * shape, max(width, 1.7) + GAP
    right = LEFT + (across - 1) * pitch + width
    head = TITLE + HEADING if any(panel.row for sheet in sheets for panel in sheet.panels) else TITLE
    figure = style.new_figure(caption, sum(len(rows) * (height + head) + FOOT for rows in layouts), right + RIGHT)
    top = 0.0
    for sheet, rows in zip(sheets, layouts, strict=True):
        tiles = [[_tile_values(panel, sheet.logarithmic) for panel in row] for row in rows]
        scale = style.colour_scale([values for row in tiles for values in row], sheet.colours, sheet.logarithmic)
        bar = (
            right - (across - max(map(len, rows))) * pitch + 0.15,
            top + head,
            0.13,
            min(len(rows) * (height + head) - head, 5.0),
        )
        style.colour_bar(figure, bar, scale, sheet.label, sheet.logarithmic)
        for line, row in enumerate(rows):
            for column, panel in enumerate(row):
                axes = style.new_axes(figure, (LEFT + column * pitch, top + head, width, height), panel.title, False)
                _paint(axes, panel.view, tiles[line][column], scale, length)
                _mark_outlines(axes, panel.view, length, named=line == column == 0)
                _mark_wells(axes, panel.view, length, named=line == column == 0)
                _label(axes, panel.view, length, x=row is rows[-1], y=column == 0)
            if row[0].row and (line == 0 or row[0].row != rows[line - 1][0].row):
                place = np.array([LEFT, figure.get_figheight() - top - HEADING - 0.06]) / figure.get_size_inches()
                figure.text(place[0], place[1], style.plain(row[0].row), fontsize=10.5, color=style.INK, weight="bold")
            top += height + head
        top += FOOT
    return figure


def _tile_values(panel: Panel, logarithmic: bool) -> Floats:
    means = panel.view.means(panel.values)
    return np.log10(np.where(means > 0, means, np.nan)) if logarithmic else means


def _paint(axes: Axes, view: View, values: Floats, scale: ScalarMappable, length: Shown) -> None:
    (left, low), (right, high) = length.of(view.bounds)
    # The last colour is for pixels with no cell, and grey is for a value that the scale cannot show.
    colours = np.vstack([scale.to_rgba(np.nan_to_num(values, posinf=0, neginf=0), bytes=True), [255] * 4])
    colours[:-1][~np.isfinite(values)] = (190, 190, 190, 255)
    picture = view.picture(round(axes.bbox.width), round(axes.bbox.height))
    extent = (left, right, low, high)
    axes.imshow(colours.astype(np.uint8)[picture], origin="lower", extent=extent, aspect="auto", interpolation="none")
    axes.set(xlim=(left, right), ylim=(high, low - HEADROOM * (high - low)) if view.is_section else (low, high))


def _label(axes: Axes, view: View, length: Shown, x: bool, y: bool) -> None:
    """Label the axes of an outer panel. Inner ones go without, since tick labels are the slowest part to draw."""
    style.label_axes(axes, length.titled(view.labels[0]) if x else "", length.titled(view.labels[1]) if y else "")
    if x:
        axes.locator_params(axis="x", nbins=4 if axes.bbox.width < 300 else 5, prune="upper")
    else:
        axes.set_xticks([])
    if not y:
        axes.set_yticks([])


def _mark_outlines(axes: Axes, view: View, length: Shown, named: bool) -> None:
    """Draw each fault as a black line and each aquifer as a blue band on the faces that it feeds."""
    middle = length.of(view.bounds).mean(axis=0)
    for name, kind, segments in view.outlines:
        points = length.of(segments)
        path = np.concatenate([points, np.full_like(points[:, :1], np.nan)], axis=1).reshape(-1, 2)
        colour, width = ("black", 1.4) if kind == "fault" else (style.SERIES[5], 4.0)
        for shade, rim in (("white", 1.4), (colour, 0.0)):
            axes.plot(*path.T, color=shade, linewidth=width + rim, clip_on=False, solid_capstyle="projecting", zorder=3)
        if named and len(view.outlines) <= MOST_NAMES:
            place = points[len(points) // 4].mean(axis=0)
            right, upper = place > middle
            offset = (-7 if right else 7, 8 if upper == view.is_section else -8)
            style.name_well(axes, name if kind in name.lower() else f"{kind} {name}", (place[0], place[1]), offset)


def _mark_wells(axes: Axes, view: View, length: Shown, named: bool) -> None:
    low, high = length.of(view.bounds)
    surface = low[1] - HEADROOM / 2 * (high - low)[1]
    for role, marker in (("injector", "v"), ("producer", "o"), ("shut", "s")):
        if not (wells := [length.of(well.points) for well in view.wells if well.role == role]):
            continue
        heads = np.array([(points[0, 0], surface) if view.is_section else points[0] for points in wells])
        paths = np.vstack([[head, *points, (np.nan, np.nan)] for head, points in zip(heads, wells, strict=True)])
        colour = style.ROLE_COLOURS[role]
        if view.is_section or any(np.ptp(points, axis=0).any() for points in wells):
            axes.plot(*paths.T, color="white", linewidth=2.8)
            axes.plot(*paths.T, color=colour, linewidth=1.2)
        size = 7 if len(view.wells) <= MOST_NAMES else 4.5
        axes.plot(*heads.T, marker, color=colour, mec="white", markersize=size, clip_on=False, zorder=4)
    for well in view.wells if named and len(view.wells) <= MOST_NAMES else ():
        place = length.of(well.points[0])
        right, upper = place > (low + high) / 2
        offset = (-7 if right else 7, 0 if view.is_section else -9 if upper else 9)
        style.name_well(axes, well.name, (place[0], surface if view.is_section else place[1]), offset)
