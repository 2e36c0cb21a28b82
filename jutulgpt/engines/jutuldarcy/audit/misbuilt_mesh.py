"""Meshes that the simulator builds wrongly from sound corner points."""

from collections.abc import Iterator

import numpy as np

from jutulgpt.engines.jutuldarcy.audit.capture import Capture
from jutulgpt.engines.jutuldarcy.audit.provenance import Provenance
from jutulgpt.grids.hexahedra import signed_volumes
from jutulgpt.ledger.findings import Finding, error

_SWELLING = (1.05, 1.5)
"""A face that counts twice adds a seventh or a sixth. Much more is a multiplier of the script's own."""


def swollen_cells(capture: Capture, provenance: Provenance) -> Iterator[Finding]:
    """Find the faces that GeoEnergyIO counts twice in a corner-point grid of one row and one layer."""
    grid = capture.grid
    if not grid.dims or grid.nodes is None or grid.hexahedra is None or grid.dims[2] > 1 or min(grid.dims[:2]) > 1:
        return
    ratio = grid.volumes / np.abs(signed_volumes(grid.nodes, grid.hexahedra))
    if (swollen := (ratio > _SWELLING[0]) & (ratio < _SWELLING[1])).any():
        yield error(
            "misbuilt_mesh",
            f"JutulDarcy made {swollen.sum()} cells up to {ratio[swollen].max() - 1:.0%} larger than their corners "
            "are, as it does in a corner-point grid of one row and one layer.",
            "Split the layer in two, or run a deck with --engine opm.",
        )


CHECKS = (swollen_cells,)
