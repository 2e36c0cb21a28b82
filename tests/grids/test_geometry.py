"""Every way of describing a grid's cells gives the same shapes."""

import numpy as np
import pytest

from jutulgpt.engines.case import Grid
from jutulgpt.grids import cells
from jutulgpt.grids.corner_points import CORNERS, Geometry
from jutulgpt.grids.hexahedra import FACES, SIDES, face_shapes, shared_nodes, signed_volumes
from jutulgpt.grids.polyhedra import Polyhedra

IJK = np.array([[0, 0, 0], [1, 0, 0]])


def two_cells(lean=0.0, throw=0.0):
    """Return two cells of 10 × 20 × 5 m, whose pillars move along x with depth, and the second thrown down."""
    coord = np.array([[x, y, 100, x + 50 * lean, y, 150] for y in (0, 20) for x in (0, 10, 20)], dtype=float)
    zcorn = np.array([[depth, depth, depth + throw, depth + throw] for depth in (100, 100, 105, 105)], dtype=float)
    return Geometry.from_keywords((2, 1, 1), coord.ravel(), zcorn.ravel())


def test_corners_lie_on_leaning_pillars_in_vtks_order():
    second = two_cells(lean=0.4, throw=5).corners(IJK)[1]
    assert second == pytest.approx([12, 0, 105] + CORNERS @ [[10, 0, 0], [0, 20, 0], [2, 0, 5]])


def test_leaning_changes_no_volume_and_mirroring_only_its_sign():
    geometry = two_cells(lean=0.4)
    nodes, hexahedra = shared_nodes(geometry.corners(IJK), IJK, geometry.dims)
    assert geometry.volumes.ravel() == pytest.approx([1000, 1000])
    assert signed_volumes(nodes, hexahedra) == pytest.approx([1000, 1000])
    assert signed_volumes(nodes * [1, 1, -1], hexahedra) == pytest.approx([-1000, -1000])


def test_each_side_has_its_own_face():
    reach, normal = face_shapes(two_cells().corners(IJK[[0] * 6]), SIDES)
    assert reach == pytest.approx(np.array([[0, 0, -2.5], [0, 0, 2.5], [0, -10, 0], [0, 10, 0], [-5, 0, 0], [5, 0, 0]]))
    assert np.linalg.norm(normal, axis=1) == pytest.approx([200, 200, 50, 50, 100, 100])


@pytest.mark.parametrize(("throw", "count"), [(0, 12), (2, 16)])
def test_neighbours_share_their_nodes_unless_a_fault_parts_them(throw, count):
    geometry = two_cells(throw=throw)
    nodes, hexahedra = shared_nodes(geometry.corners(IJK), IJK, geometry.dims)
    measures = {name: getattr(geometry, name)[0, 0] for name in ("centroids", "extents", "volumes")}
    boxes = Grid(dims=geometry.dims, ijk=IJK, **measures)
    points, of_cells = cells.hexahedra(boxes)
    assert len(nodes) == len(points) == count
    assert nodes[hexahedra] == pytest.approx(points[of_cells])
    assert np.array(cells.bounds(boxes)).tolist() == [[0, 0, 100], [20, 20, 105 + throw]]
    assert cells.greatest_thickness(boxes) == 5


def test_a_cell_is_recovered_from_its_faces_in_any_order():
    points = two_cells().corners(IJK)[0]
    mesh = Polyhedra(points, FACES[::-1, ::-1].ravel(), np.full(6, 4), np.zeros(6, dtype=int), np.arange(6))
    assert mesh.cell_extents(1).tolist() == [[10, 20, 5]]
    assert signed_volumes(points, mesh.hexahedra(1)) == pytest.approx([1000])
