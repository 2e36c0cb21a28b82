"""A grid and its wells from an oblique view. Only the outer faces that look at the viewer are drawn."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

from jutulgpt.engines.case import Case, Grid
from jutulgpt.engines.packing import Floats
from jutulgpt.grids.cells import bounds, corners, has_shapes, hexahedra, point_keys
from jutulgpt.grids.hexahedra import FACES
from jutulgpt.reporting.drawing import style
from jutulgpt.reporting.drawing.maps import MOST_NAMES
from jutulgpt.reporting.drawing.views import perforations, well_role
from jutulgpt.reporting.units import Units
from jutulgpt.reporting.values import number, quantity

_TURN, _TILT = np.radians(32), np.radians(27)
_CAMERA = np.array(
    [
        [np.cos(_TURN), np.sin(_TURN) * np.sin(_TILT), -np.sin(_TURN) * np.cos(_TILT)],
        [-np.sin(_TURN), np.cos(_TURN) * np.sin(_TILT), -np.cos(_TURN) * np.cos(_TILT)],
        [0, -np.cos(_TILT), -np.sin(_TILT)],
    ]
)
"""Takes x, y and depth to the right, up and towards a viewer who is above the south-west corner."""
_LIGHT = np.array([-0.25, 0.8, 0.55])
MOST_POINTS = 30_000


def outer_faces(grid: Grid) -> tuple[np.ndarray, np.ndarray]:
    """Return the cell, and the side of it, of each face that no other cell shares."""
    nodes, cells = hexahedra(grid)
    node_keys = point_keys(grid, nodes)[cells]
    # Sums of four keys name a face's centre, whatever the order of its corners.
    keys = np.stack([node_keys[:, face].sum(axis=1) for face in FACES], axis=1).ravel()
    _, first, counts = np.unique(keys, return_index=True, return_counts=True)
    return np.divmod(first[counts % 2 == 1], 6)


def grid_figure(case: Case, units: Units) -> Figure:
    grid = case.grid
    low, high = bounds(grid)
    size = np.maximum(high - low, 1e-12)
    stretch = float(f"{max(1.0, 0.25 * size[:2].max() / size[2]):.1g}")
    camera = _CAMERA * np.array([[1], [1], [stretch]])
    permeability = units["permeability"].of(case.permeability[:, 0])
    if varied := bool((permeability != permeability[0]).any()):
        label = units["permeability"].titled("Permeability")
        values = np.log10(np.where(permeability > 0, permeability, np.nan))
    else:
        label, values = units["length"].titled("Depth"), units["length"].of(grid.centroids[:, 2])
    scale = style.colour_scale([values], "viridis" if varied else "cividis_r", varied)
    stretched = f", with depth stretched {number(stretch)} times" if stretch > 1 else ""
    figure = style.new_figure(f"The grid's {len(values):,} active cells and any wells{stretched}.", 5, 9)
    axes = style.bare_axes(figure, (0.3, 0.15, 7.4, 4.7))
    colours = scale.to_rgba(np.nan_to_num(values, nan=scale.get_clim()[0], posinf=0))
    if has_shapes(grid):
        _draw_faces(axes, grid, camera, colours)
    else:
        points = (grid.centroids @ camera)[:: (stride := len(values) // MOST_POINTS + 1)]
        order = points[:, 2].argsort()
        size_of_dot = np.clip(6e4 / len(points), 4, 120)
        axes.scatter(points[order, 0], points[order, 1], c=colours[::stride][order], s=size_of_dot, linewidths=0)
    _draw_wells(axes, case, camera, low[2] - 0.3 * size[2])
    _draw_sizes(axes, low, high, camera, units)
    axes.autoscale_view()
    axes.set_aspect("equal", adjustable="datalim")
    axes.set_axis_off()
    style.colour_bar(figure, (7.9, 1.0, 0.13, 3.0), scale, label, varied)
    if not varied:
        figure.axes[-1].invert_yaxis()
    return figure


def _draw_faces(axes: Axes, grid: Grid, camera: Floats, colours: Floats) -> None:
    cells, sides = outer_faces(grid)
    seen = corners(grid, cells) @ camera
    faces = seen[np.arange(cells.size)[:, None], FACES[sides]]
    centres = faces.mean(axis=1)
    normals = np.cross(faces[:, 2] - faces[:, 0], faces[:, 3] - faces[:, 1])
    normals *= np.sign(np.einsum("ij,ij->i", normals, centres - seen.mean(axis=1)))[:, None]
    front = np.flatnonzero(normals[:, 2] > 0)
    front = front[centres[front, 2].argsort()]
    light = normals[front] @ _LIGHT / np.linalg.norm(normals[front], axis=1)
    shaded = colours[cells[front], :3] * np.clip(0.78 + 0.25 * light, 0.6, 1)[:, None]
    # On a fine grid, lines between the cells would hide their colours.
    edges = shaded * (0.72 if front.size < 6000 else 1)
    polygons = faces[front, :, :2]
    axes.add_collection(PolyCollection(polygons, facecolors=shaded, edgecolors=edges, linewidths=0.35))


def _draw_wells(axes: Axes, case: Case, camera: Floats, head_depth: float) -> None:
    """Draw each well solid down to the rock, and dotted where the rock hides it."""
    wells, grid = perforations(case), case.grid
    for name, cells in wells.items():
        places, colour = grid.centroids[cells], style.ROLE_COLOURS[well_role(case, name)]
        above = (np.abs(grid.centroids[:, :2] - places[0, :2]) <= grid.extents[:, :2] / 2).all(axis=1)
        surface = (grid.centroids[above, 2] - grid.extents[above, 2] / 2).min(initial=places[0, 2])
        path = np.vstack([[*places[0, :2], head_depth], [*places[0, :2], surface], places]) @ camera
        axes.plot(*path[1:, :2].T, color=colour, linewidth=1.3, linestyle=":", zorder=3)
        axes.plot(*path[:2, :2].T, color=colour, linewidth=2.2, marker="o", markersize=4, markevery=[0], zorder=4)
        if len(wells) <= MOST_NAMES:
            style.name_well(axes, name, (path[0, 0], path[0, 1]), (0, 9))


def _draw_sizes(axes: Axes, low: Floats, high: Floats, camera: Floats, units: Units) -> None:
    length = units["length"]
    corner, margin = np.array([low[0], low[1], high[2]]), 0.04 * (high - low)[:2].max()
    for axis, side in ((0, "left"), (1, "right")):
        start = corner - margin * np.eye(3)[1 - axis]
        ends = np.array([start, start + np.eye(3)[axis] * (high - low)]) @ camera
        axes.plot(*ends[:, :2].T, color=style.RULE, linewidth=1)
        text = f" {'xy'[axis]}: {quantity(high[axis] - low[axis], length)} "
        axes.text(ends[:, 0].mean(), ends[:, 1].mean(), text, ha=side, va="top", fontsize=8.5, color=style.INK)
    depths = f"Depth {number(length.of(low[2]))} to {quantity(high[2], length)}"
    axes.text(0, 0, depths, transform=axes.transAxes, fontsize=8.5, color=style.INK)
