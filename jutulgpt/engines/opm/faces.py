"""The corners and faces of corner-point cells."""

import numpy as np
from numpy.typing import NDArray

from jutulgpt.grids.corner_points import Floats, Geometry
from jutulgpt.grids.hexahedra import face_shapes

__all__ = ["cell_corners", "face_shapes"]


def cell_corners(pillars: Floats, depths: Floats, ijk: NDArray[np.integer]) -> Floats:
    return Geometry(pillars, depths, np.ones(depths.shape[::2], dtype=bool)).corners(ijk)
