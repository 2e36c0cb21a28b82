"""Seeded Gaussian fields with a Gaussian covariance, exp(-(distance / correlation length)²)."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_REACH = 2.0
"""Correlation lengths beyond which the smoothing kernel is below 0.04 % of its peak."""
_POINTS_AT_ONCE = 256


def gaussian_field(positions: list[Floats], lengths: tuple[float, float, float], seed: list[int]) -> Floats:
    """Unit variance at the rising cell positions along x, y and z, as (nz, ny, nx).

    White noise is smoothed one axis at a time, which is linear in cells and works on graded grids.
    """
    sources = [_noise_positions(along / length) for along, length in zip(positions, lengths, strict=True)]
    field = np.random.default_rng(seed).standard_normal([len(source) for source in sources[::-1]])
    for axis, along, length, source in zip((2, 1, 0), positions, lengths, sources, strict=True):
        field = np.moveaxis(_smoothed(np.moveaxis(field, axis, 0), source, along / length), 0, axis)
    return field


def _noise_positions(cells: Floats) -> Floats:
    """A third of a correlation length apart and past both ends; or the cells themselves, where those are far apart."""
    if len(cells) == 1 or np.diff(cells).mean() > 0.7:
        return cells
    return np.arange(cells[0] - _REACH, cells[-1] + _REACH + 1 / 3, 1 / 3)


def _smoothed(noise: Floats, source: Floats, cells: Floats) -> Floats:
    parts = []
    for start in range(0, len(cells), _POINTS_AT_ONCE):
        block = cells[start : start + _POINTS_AT_ONCE]
        near = slice(*np.searchsorted(source, [block[0] - _REACH, block[-1] + _REACH]))
        kernel = np.exp(-2 * (block[:, None] - source[near]) ** 2)
        # einsum keeps clear of BLAS, whose rounding changes with the number of threads.
        parts.append(np.einsum("cs,s...->c...", kernel / np.sqrt((kernel**2).sum(1, keepdims=True)), noise[near]))
    return np.concatenate(parts)
