"""Van Everdingen and Hurst's dimensionless pressure of an aquifer that yields a constant rate."""

import math
from collections.abc import Callable

import numpy as np

from jutulgpt.grids.corner_points import Floats
from jutulgpt.spec.aquifers import Aquifer

_ROWS_A_DECADE = 16
_DECADES = 8
_TERMS = 16


def influence_table(aquifer: Aquifer, duration: float) -> tuple[Floats, Floats]:
    """Return dimensionless times from zero to past the end of a run, and the dimensionless pressure at each."""
    assert aquifer.time_constant and aquifer.influx_constant
    times = 1.2 * duration / aquifer.time_constant * np.logspace(-_DECADES, 0, _DECADES * _ROWS_A_DECADE + 1)
    size = aquifer.capacity / aquifer.influx_constant if aquifer.capacity else math.inf
    if aquifer.geometry == "linear":
        pressures = linear_pressure(times, size)
    else:
        pressures = radial_pressure(times, math.sqrt(1 + 2 * size))
    return np.append(0.0, times), np.append(0.0, pressures)


def linear_pressure(times: Floats, length: float) -> Floats:
    """Return the dimensionless pressure at the face of a linear aquifer that is closed at a dimensionless length."""
    if math.isinf(length):
        return np.asarray(2 * np.sqrt(times / np.pi))
    return _inverted(lambda s: 1 / (s**1.5 * np.tanh(length * np.sqrt(s))), times)


def radial_pressure(times: Floats, radius_ratio: float) -> Floats:
    """Return the dimensionless pressure at the inner radius of an aquifer that is closed at re/ro, or has no end."""
    from scipy.special import ive, kve

    def transform(s: np.ndarray) -> np.ndarray:
        # Scaled Bessel functions keep the ratio finite. The outer boundary is not felt once its term underflows.
        inner = np.sqrt(s)
        is_felt = inner.real * (radius_ratio - 1) < 30
        outer = inner * np.where(is_felt, radius_ratio, 1.0)
        gap = inner - outer
        echo = is_felt * kve(1, outer) / ive(1, outer) * np.exp(gap + gap.real)
        return np.asarray((kve(0, inner) + echo * ive(0, inner)) / (s * inner * (kve(1, inner) - echo * ive(1, inner))))

    return _inverted(transform, times)


def _inverted(transform: Callable[[np.ndarray], np.ndarray], times: Floats) -> Floats:
    """Return the inverse of a Laplace transform at the times, along Talbot's contour as Abate and Valkó fix it."""
    angles = np.arange(1, _TERMS) * np.pi / _TERMS
    cotangents = 1 / np.tan(angles)
    nodes = 0.4 * _TERMS * np.append(1.0, angles * (cotangents + 1j))
    weights = np.exp(nodes) * np.append(0.5, 1 + 1j * (angles * (1 + cotangents**2) - cotangents))
    return np.asarray(0.4 / times * (weights * transform(nodes / times[:, None])).real.sum(axis=1))
