"""Checks on the rock and how it is layered."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from jutulgpt.checks.wells import injected_phase, open_controls
from jutulgpt.engines.case import Case, Control, Grid
from jutulgpt.ledger.findings import Finding, error, not_checked, note, warning
from jutulgpt.units.constants import DARCY

SEAL_CONTRAST = 1e3


def permeability_range(case: Case) -> Iterator[Finding]:
    """Report a permeability out of range. Only open fractures reach 10,000 darcy, and they are never most cells."""
    if not np.isfinite(case.permeability).all() or case.permeability.min() < 0:
        yield error("permeability_range", "Some permeabilities are negative or not finite.")
        return
    largest = case.permeability.max(axis=1)
    peak = float(largest.max())
    if peak >= 1e-4 or np.median(largest) > 1e-8:
        yield error(
            "permeability_range",
            f"Permeability reaches {peak:.4g} m², which is {peak / DARCY:.2g} darcy: its unit was not converted.",
        )
    elif peak > 1e-8:
        yield warning("permeability_range", f"Permeability reaches {peak / DARCY:.2g} darcy, as in an open fracture.")
    elif peak < 1e-23:
        yield error(
            "permeability_range",
            f"The highest permeability is {peak:.2g} m², far below a nanodarcy, so nothing can flow.",
        )


def _at_the_edge(grid: Grid) -> NDArray[np.bool_]:
    edge = np.zeros(len(grid.volumes), dtype=bool)
    if grid.ijk is not None and grid.dims is not None:
        for axis in (0, 1):
            if grid.dims[axis] > 2:
                edge |= np.isin(grid.ijk[:, axis], (0, grid.dims[axis] - 1))
    return edge


def porosity_range(case: Case) -> Iterator[Finding]:
    """Report a porosity that is no fraction, except where edge cells are swollen to stand for an aquifer."""
    swollen = case.porosity > 1
    if not np.isfinite(case.porosity).all() or case.porosity.min() < 0 or case.porosity.max() == 0:
        yield error("porosity_range", "Porosity is negative or not finite in some cells, or zero in all.")
    elif swollen.any() and not swollen.all() and _at_the_edge(case.grid)[swollen].all():
        yield note("porosity_range", f"{swollen.sum()} edge cells have a porosity above 1, and so act as an aquifer.")
    elif swollen.any():
        yield error(
            "porosity_range",
            f"Porosity reaches {case.porosity.max():.4g}; it is a fraction and cannot exceed 1.",
            "Divide a percentage by 100.",
        )
    elif np.median(case.porosity) < 0.005:
        yield warning(
            "porosity_range", f"Porosity is only {np.median(case.porosity):.2%}. Was it divided by 100 twice?"
        )


def seal_position(case: Case) -> Iterator[Finding]:
    """Report a seal that lies only beneath the gas, and so was most likely placed as if z were height."""
    grid = case.grid
    if grid.ijk is None:
        yield not_checked("seal_position", "The mesh has no layers, so no seal could be looked for.")
        return
    _, layer, counts = np.unique(grid.ijk[:, 2], return_inverse=True, return_counts=True)
    depth = np.bincount(layer, grid.centroids[:, 2]) / counts
    downwards = np.argsort(depth)
    level = (np.bincount(layer, np.log10(np.maximum(case.permeability[:, 0], 1e-30))) / counts)[downwards]
    tight = level <= level.max() - np.log10(SEAL_CONTRAST)
    if tight[-1] and not tight[: np.flatnonzero(~tight)[-1]].any():
        yield error(
            "seal_position",
            f"The only seal (the deepest {tight.sum()} of {tight.size} layers) lies below the reservoir, with no "
            "caprock above it to hold the gas. z is depth, so the first layer is the top and the last is the bottom.",
            "Put the caprock in the shallowest layers, or waive seal_position if this is meant as a base rock.",
        )
        return
    injectors = {name for name, control in open_controls(case) if _injects_gas(case, control)}
    perforated = [well.cells for well in case.wells if well.name in injectors and well.cells.size]
    if not (tight.any() and perforated):
        return
    deepest = downwards.argsort()[layer[np.concatenate(perforated)]].max()
    if (first := int(np.argmax(tight))) > deepest:
        yield warning(
            "seal_position",
            f"The only seal starts in layer {first + 1} from the top, below all the layers into which gas is "
            "injected, so no caprock lies above the gas. z is depth, so the first layer is the top.",
            "Inject below the seal, or waive seal_position if the top of the model stands for the caprock.",
        )


def _injects_gas(case: Case, control: Control) -> bool:
    phase = injected_phase(case, control)
    return control.kind == "injector" and phase is not None and phase.name == "gas"
