"""The grid that Flow built."""

import numpy as np
from numpy.typing import NDArray

from jutulgpt.engines.case import Grid
from jutulgpt.engines.opm.outputs import Outputs
from jutulgpt.engines.opm.parsed import Parsed
from jutulgpt.grids.corner_points import Geometry
from jutulgpt.grids.hexahedra import shared_nodes


def active_cells(outputs: Outputs) -> NDArray[np.bool_]:
    """Return which cells are active and have pore volume, indexed by (k, j, i)."""
    return (outputs.arrays("INIT").get("PORV") > 0).reshape(outputs.deck.dims[::-1])


def cell_numbers(active: NDArray[np.bool_]) -> NDArray[np.intp]:
    """Return each cell's position among the active ones, or -1, indexed by (i, j, k)."""
    return np.where(active, np.cumsum(active).reshape(active.shape) - 1, -1).T


def built_grid(outputs: Outputs, parsed: Parsed, active: NDArray[np.bool_]) -> Grid:
    init, geometry = outputs.arrays("INIT"), parsed.state.grid()
    ijk = np.argwhere(active)[:, ::-1]
    coord, zcorn = (outputs.arrays("EGRID").get(name, "length") for name in ("COORD", "ZCORN"))
    corners = Geometry.from_keywords(outputs.deck.dims, coord, zcorn).corners(ijk)
    # The output files hold single precision, which is too little for thin cells at depth.
    depths = np.asarray(geometry.getCellDepth())[active.ravel()]
    nodes, hexahedra = shared_nodes(corners, ijk, outputs.deck.dims)
    return Grid(
        dims=outputs.deck.dims,
        ijk=ijk,
        centroids=np.column_stack([corners[:, :, :2].mean(axis=1), depths]),
        extents=np.column_stack([init.get(name, "length") for name in ("DX", "DY", "DZ")]),
        volumes=np.asarray(geometry.getCellVolume())[active.ravel()],
        nodes=nodes,
        hexahedra=hexahedra,
    )
