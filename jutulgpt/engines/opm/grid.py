"""The grid that Flow built."""

import numpy as np
from numpy.typing import NDArray

from jutulgpt.engines.case import Grid
from jutulgpt.engines.opm.faces import VTK_CORNERS, cell_corners
from jutulgpt.engines.opm.outputs import Outputs
from jutulgpt.engines.opm.parsed import Parsed
from jutulgpt.engines.packing import Floats


def active_cells(outputs: Outputs) -> NDArray[np.bool_]:
    """Shaped (k, j, i). Cells without pore volume are gone too."""
    return (outputs.arrays("INIT").get("PORV") > 0).reshape(outputs.deck.dims[::-1])


def cell_numbers(active: NDArray[np.bool_]) -> NDArray[np.intp]:
    """Shaped (i, j, k): each cell's position among the active ones, or -1."""
    return np.where(active, np.cumsum(active).reshape(active.shape) - 1, -1).T


def built_grid(outputs: Outputs, parsed: Parsed, active: NDArray[np.bool_]) -> Grid:
    init, geometry = outputs.arrays("INIT"), parsed.state.grid()
    ijk = np.argwhere(active)[:, ::-1]
    corners = _corners(outputs, ijk)
    # The output files hold single precision, which is too little for thin cells at depth.
    depths = np.asarray(geometry.getCellDepth())[active.ravel()]
    nodes, hexahedra = _shared_nodes(corners, ijk, outputs.deck.dims)
    return Grid(
        dims=outputs.deck.dims,
        ijk=ijk,
        centroids=np.column_stack([corners[:, :, :2].mean(axis=1), depths]),
        extents=np.column_stack([init.get(name, "length") for name in ("DX", "DY", "DZ")]),
        volumes=np.asarray(geometry.getCellVolume())[active.ravel()],
        nodes=nodes,
        hexahedra=hexahedra,
    )


def _corners(outputs: Outputs, ijk: NDArray[np.intp]) -> Floats:
    nx, ny, nz = outputs.deck.dims
    egrid = outputs.arrays("EGRID")
    pillars = egrid.get("COORD", "length").reshape(ny + 1, nx + 1, 2, 3)
    return cell_corners(pillars, egrid.get("ZCORN", "length").reshape(nz, 2, ny, 2, nx, 2), ijk)


def _shared_nodes(
    corners: Floats, ijk: NDArray[np.intp], dims: tuple[int, int, int]
) -> tuple[Floats, NDArray[np.intp]]:
    """Neighbours share a node, except where a fault or a gap parts them."""
    lattice = (ijk[:, None, :] + VTK_CORNERS) @ np.array([1, dims[0] + 1, (dims[0] + 1) * (dims[1] + 1)])
    nodes = np.zeros((lattice.max() + 1, 3))
    nodes[lattice] = corners
    parted = nodes[lattice, 2] != corners[..., 2]
    lattice[parted] = len(nodes) + np.arange(parted.sum())
    nodes = np.concatenate([nodes, corners[parted]])
    used = np.zeros(len(nodes), dtype=bool)
    used[lattice] = True
    return nodes[used], (np.cumsum(used) - 1)[lattice]
