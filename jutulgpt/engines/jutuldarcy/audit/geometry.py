"""The neutral grid of a Jutul mesh."""

import numpy as np

from jutulgpt.engines.case import Grid
from jutulgpt.engines.jutuldarcy.audit.messages import Node, floats
from jutulgpt.engines.packing import Floats
from jutulgpt.grids.polyhedra import Integers, Polyhedra


def read_grid(mesh: Node, data: Node) -> Grid:
    """Return a mesh's grid. The simulator makes one of fewer than three dimensions 1 m wide along the others."""
    centres, volumes = floats(data["cell_centroids"]).T, floats(data["volumes"])
    dims = tuple(mesh["dims"]) if mesh["dims"] else None
    ijk = None
    if dims:
        cells = np.arange(len(volumes)) if mesh.get("cell_map") is None else _indices(mesh["cell_map"])
        ijk = np.column_stack(np.unravel_index(cells, dims, order="F"))
    nodes = hexahedra = None
    if "deltas" in mesh and dims and ijk is not None:
        widths = zip(mesh["deltas"], dims, ijk.T, strict=False)
        extents = np.column_stack([np.broadcast_to(floats(width), count)[index] for width, count, index in widths])
    elif "faces" in mesh:
        points = floats(mesh["node_points"]).T
        faces = _polyhedra(mesh["faces"], points)
        extents = faces.cell_extents(len(volumes))
        if points.shape[1] == 3 and (hexahedra := faces.hexahedra(len(volumes))) is not None:
            # A corner-point mesh keeps nodes far above and below its cells, which belong to none of them.
            used, numbers = np.unique(hexahedra, return_inverse=True)
            nodes, hexahedra = points[used], numbers.reshape(hexahedra.shape)
    else:
        extents = np.repeat(volumes[:, None] ** (1 / centres.shape[1]), centres.shape[1], axis=1)
    absent = ((0, 0), (0, 3 - centres.shape[1]))
    return Grid(
        dims=dims,
        ijk=ijk,
        centroids=np.pad(centres, absent, constant_values=0.5),
        extents=np.pad(extents, absent, constant_values=1.0),
        volumes=volumes,
        nodes=nodes,
        hexahedra=hexahedra,
    )


def _indices(from_one: object) -> Integers:
    return floats(from_one).astype(np.intp) - 1


def _polyhedra(sets: list[Node], points: Floats) -> Polyhedra:
    """Return the cells of an unstructured mesh, from its sets of interior and of boundary faces."""
    nodes = [_indices(faces["nodes"]["vals"]) for faces in sets]
    sizes = [np.diff(_indices(faces["nodes"]["pos"])) for faces in sets]
    cells, members = [], []
    for faces, offset in zip(sets, (0, len(sizes[0])), strict=True):
        per_cell = np.diff(_indices(faces["of_cells"]["pos"]))
        cells.append(np.repeat(np.arange(len(per_cell)), per_cell))
        members.append(_indices(faces["of_cells"]["vals"]) + offset)
    return Polyhedra(points, *(np.concatenate(parts) for parts in (nodes, sizes, cells, members)))
