"""The rock of each cell before refinement, from layers, random fields, files and regions."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jutulgpt.formats.grdecl import FACE_MULTIPLIERS
from jutulgpt.grids.corner_points import Floats, Geometry
from jutulgpt.grids.random_fields import gaussian_field
from jutulgpt.spec.fields import PerLayer
from jutulgpt.spec.grid import Grid
from jutulgpt.spec.rock import Heterogeneity, Region, Rock

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Geology:
    """Arrays have the shape (nz, ny, nx) and cover inactive cells too."""

    geometry: Geometry
    active: Mask
    porosity: Floats
    permeability: Floats
    """With a last axis of x, y and z."""
    net_to_gross: Floats
    region: NDArray[np.int64]
    """0 outside every region, else one more than the position of the last region that holds the cell."""
    curve_index: NDArray[np.int64]
    regions: dict[str, Mask]
    pore_volume_multiplier: Floats
    multipliers: Floats | None = None
    """Those that a grid file gives each face, as `fault_faces` describes them, without its faults."""
    file_faults: Mapping[str, NDArray[np.int64]] = field(default_factory=dict)
    """The faces of the grid file's faults, by their names in upper case."""

    @property
    def pore_volumes(self) -> Floats:
        share = self.porosity * self.net_to_gross * self.pore_volume_multiplier
        return np.where(self.active, share * self.geometry.volumes, 0.0)

    @property
    def flow_capacity(self) -> Floats:
        """Permeability along x times net thickness, in m³, which is zero in an inactive cell."""
        return np.asarray(self.permeability[..., 0] * self.geometry.extents[..., 2] * self.net_to_gross * self.active)


def net_share(stated: Callable[[str], Any]) -> float:
    """Return the share of the thickness that holds and carries fluid, for estimates that come before the cells.

    `stated` gives a key's stated value, or None.
    """
    return float(np.mean(stated("rock.net_to_gross") or 1.0))


def build_geology(
    geometry: Geometry, grid: Grid, rock: Rock, regions: Mapping[str, Region], files: Mapping[str, Floats]
) -> Geology:
    """Return the rock of each cell. `files` holds the arrays that files give, in SI units and by their keywords."""
    masks = {name: region_mask(geometry, region) for name, region in regions.items()}
    porosity, permeability = _matrix(geometry, grid, rock, regions, masks, files)
    index, curve_index = (np.zeros(geometry.flagged.shape, dtype=np.int64) for _ in range(2))
    tables = 0
    for number, (name, region) in enumerate(regions.items(), start=1):
        mask = masks[name]
        index[mask] = number
        if region.curves:
            curve_index[mask] = tables = tables + 1
        if region.porosity is not None:
            porosity[mask] = region.porosity
        if region.permeability is not None:
            horizontal, vertical = permeability[mask, 0], permeability[mask, 2]
            ratio = np.divide(vertical, horizontal, out=np.ones_like(vertical), where=horizontal > 0)
            permeability[mask, :2], permeability[mask, 2] = region.permeability, region.permeability * ratio
            if rock.ky_kx is not None:
                permeability[mask, 1] *= _by_layer(grid, rock.ky_kx, mask.shape)[mask]
        if region.kv_kh is not None:
            permeability[mask, 2] = region.kv_kh * permeability[mask, 0]
        porosity[mask] *= region.porosity_multiplier or 1.0
        permeability[mask] *= region.permeability_multiplier or 1.0
    shape = porosity.shape
    net_to_gross = _of_cells(grid, rock.net_to_gross, files.get("NTG"), shape)
    swelling = files["MULTPV"].reshape(shape) if "MULTPV" in files else np.broadcast_to(1.0, shape)
    has_volume = geometry.volumes > 1e-12 * geometry.volumes.max()
    active = geometry.flagged & has_volume & (porosity * net_to_gross * swelling != 0)
    multipliers = None
    if files.keys() & FACE_MULTIPLIERS:
        by_side = [files.get(keyword, np.ones(active.size)) for keyword in FACE_MULTIPLIERS]
        multipliers = np.stack(by_side, axis=-1).reshape(*shape, 6)
    return Geology(
        geometry, active, porosity, permeability, net_to_gross, index, curve_index, masks, swelling, multipliers
    )


def _of_cells(grid: Grid, stated: PerLayer | None, from_file: Floats | None, shape: tuple[int, ...]) -> Floats:
    """Return each cell's value, which is the file's where none is stated."""
    if stated is not None:
        return _by_layer(grid, stated, shape)
    assert from_file is not None
    return from_file.reshape(shape).copy()


def _by_layer(grid: Grid, stated: PerLayer, shape: tuple[int, ...]) -> Floats:
    """Return each cell's value, from one for all or one for each geological layer."""
    by_depth = np.repeat(np.broadcast_to(stated, len(grid.layer_cells)), grid.layer_cells)
    return np.broadcast_to(by_depth[:, None, None], shape).astype(float)


def _matrix(
    geometry: Geometry,
    grid: Grid,
    rock: Rock,
    regions: Mapping[str, Region],
    masks: Mapping[str, Mask],
    files: Mapping[str, Floats],
) -> tuple[Floats, Floats]:
    shape = geometry.flagged.shape

    def cells(keyword: str, stated: PerLayer | None) -> Floats:
        return _of_cells(grid, stated, files.get(keyword), shape)

    porosity, along_x = cells("PORO", rock.porosity), cells("PERMX", rock.permeability)
    if rock.heterogeneity:
        # Means are over the rock that keeps the field, so that a caprock does not shift them.
        weights = geometry.volumes * geometry.flagged
        for name, region in regions.items():
            weights = np.where(masks[name], 0.0, weights) if region.permeability is not None else weights
        on_porosity, on_permeability = _lognormal_factors(geometry, grid, rock.heterogeneity, weights)
        porosity, along_x = porosity * on_porosity, along_x * on_permeability
    if rock.ky_kx is not None:
        along_y = along_x * cells("", rock.ky_kx)
    else:
        along_y = cells("PERMY", None) if "PERMY" in files else along_x
    vertical = cells("PERMZ", None) if rock.kv_kh is None else along_x * cells("", rock.kv_kh)
    return porosity, np.stack([along_x, along_y, vertical], axis=-1)


def _lognormal_factors(geometry: Geometry, grid: Grid, spread: Heterogeneity, weights: Floats) -> Floats:
    """Return the random factors on porosity and on permeability, with a mean of exactly one in each layer."""
    steps = [geometry.extents[..., axis].mean(axis=others) for axis, others in enumerate([(0, 1), (0, 2), (1, 2)])]
    x, y, z = (np.cumsum(step) - step / 2 for step in steps)
    sigmas = [np.broadcast_to(sigma, len(grid.layer_cells)) for sigma in (spread.porosity, spread.permeability)]
    factors, ends = np.ones((2, *weights.shape)), np.cumsum([0, *grid.layer_cells])
    for layer in range(len(grid.layer_cells)):
        rows = slice(ends[layer], ends[layer + 1])
        shared, own = (
            gaussian_field([x, y, z[rows]], spread.correlation_length, [spread.seed, layer, n]) for n in (0, 1)
        )
        normals = spread.correlation * shared + np.sqrt(1 - spread.correlation**2) * own, shared
        for factor, sigma, normal in zip(factors, sigmas, normals, strict=True):
            if sigma[layer] > 0:
                lognormal = np.exp(sigma[layer] * normal)
                factor[rows] = lognormal / np.average(lognormal, weights=weights[rows] if weights[rows].any() else None)
    return factors


def region_mask(geometry: Geometry, region: Region) -> Mask:
    mask = np.zeros(geometry.flagged.shape, dtype=bool)
    mask[tuple(slice(first - 1, last) for first, last in (region.k, region.j, region.i))] = True
    return mask & _near_trace(geometry, region) if region.trace else mask


def _near_trace(geometry: Geometry, region: Region) -> Mask:
    """Return the cells within half the width of the trace or crossed by it, so that a narrow zone has no gaps."""
    assert region.trace and region.width
    start, end = np.reshape(region.trace, (2, 2)) + geometry.origin
    length = np.hypot(*(end - start))
    along = (end - start) / length
    across = np.array([-along[1], along[0]])
    offset, half = geometry.centroids[..., :2] - start, geometry.extents[..., :2] / 2
    reach = np.maximum(region.width / 2, (half * np.abs(across)).max(axis=-1))
    distance, travelled = (offset * across).sum(-1) + 1e-6 * reach, (offset * along).sum(-1)
    is_beside = np.abs(travelled - length / 2) < length / 2 + (half * np.abs(along)).sum(-1)
    return np.asarray(is_beside & (np.abs(distance) <= reach))
