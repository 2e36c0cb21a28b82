"""The density and viscosity of pure CO2, in SI units."""

import numpy as np
from numpy.typing import ArrayLike

from jutulgpt.grids.corner_points import Floats

_CRITICAL_TEMPERATURE = 304.1282
_CRITICAL_DENSITY = 467.6
_GAS_CONSTANT = 188.9241
"""In J/kg/K."""
_DENSEST = 1400.0
_BISECTIONS = 40
_TRIPLE_POINT = 216.6

_POWER_TERMS = np.array(
    [
        (0.388568232032, 1, 0, 0),
        (2.93854759427, 1, 0.75, 0),
        (-5.5867188535, 1, 1, 0),
        (-0.767531995925, 1, 2, 0),
        (0.317290055804, 2, 0.75, 0),
        (0.548033158978, 2, 2, 0),
        (0.122794112203, 3, 0.75, 0),
        (2.16589615432, 1, 1.5, 1),
        (1.58417351097, 2, 1.5, 1),
        (-0.231327054055, 4, 2.5, 1),
        (0.0581169164314, 5, 0, 1),
        (-0.553691372054, 5, 1.5, 1),
        (0.489466159094, 5, 2, 1),
        (-0.0242757398435, 6, 0, 1),
        (0.0624947905017, 6, 1, 1),
        (-0.121758602252, 6, 2, 1),
        (-0.370556852701, 1, 3, 2),
        (-0.0167758797004, 1, 6, 2),
        (-0.11960736638, 4, 3, 2),
        (-0.0456193625088, 4, 6, 2),
        (0.0356127892703, 4, 8, 2),
        (-0.00744277271321, 7, 6, 2),
        (-0.00173957049024, 8, 0, 2),
        (-0.0218101212895, 2, 7, 3),
        (0.0243321665592, 3, 12, 3),
        (-0.0374401334235, 3, 16, 3),
        (0.143387157569, 5, 22, 4),
        (-0.134919690833, 5, 24, 4),
        (-0.0231512250535, 6, 16, 4),
        (0.0123631254929, 7, 24, 4),
        (0.00210583219729, 8, 8, 4),
        (-0.000339585190264, 10, 2, 4),
        (0.00559936517716, 4, 28, 5),
        (-0.000303351180556, 8, 14, 6),
    ]
).T
"""Each row is n, d, t and c of a term n δ^d τ^t exp(−δ^c), which has no exponential where c is zero."""
_BELL_TERMS = np.array(
    [
        (-213.654886883, 2, 1, 25, 325, 1.16),
        (26641.5691493, 2, 0, 25, 300, 1.19),
        (-24027.2122046, 2, 1, 25, 300, 1.19),
        (-283.41603424, 3, 3, 15, 275, 1.25),
        (212.472844002, 3, 3, 20, 275, 1.22),
    ]
).T
"""Each row is n, d, t, α, β and γ of a term n δ^d τ^t exp(−α (δ − 1)² − β (τ − γ)²)."""


def density(pressure: ArrayLike, temperature: ArrayLike) -> Floats:
    """Return the density by the equation of state of Span and Wagner (1996).

    Its three terms that matter only within a kelvin of the critical point are left out.
    """
    p, t = np.broadcast_arrays(np.asarray(pressure, dtype=float), np.maximum(temperature, _TRIPLE_POINT))
    boiling, liquid, vapour = _saturation(t)
    is_subcritical = t < _CRITICAL_TEMPERATURE
    # Between the saturated densities the equation has loops, so the search keeps to one side of them.
    low = np.where(is_subcritical & (p >= boiling), 0.99 * liquid, 0.0)
    high = np.where(is_subcritical & (p < boiling), 1.01 * vapour, _DENSEST)
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        is_below = _pressure(middle, t) < p
        low, high = np.where(is_below, middle, low), np.where(is_below, high, middle)
    return np.asarray((low + high) / 2)


def _pressure(density: Floats, temperature: Floats) -> Floats:
    delta, tau = density[..., None] / _CRITICAL_DENSITY, _CRITICAL_TEMPERATURE / temperature[..., None]
    n, d, t, c = _POWER_TERMS
    decay = np.where(c > 0, delta**c, 0.0)
    powers = n * delta**d * tau**t * np.exp(-decay) * (d - c * decay)
    n, d, t, alpha, beta, gamma = _BELL_TERMS
    bell = np.exp(-alpha * (delta - 1) ** 2 - beta * (tau - gamma) ** 2)
    bells = n * delta**d * tau**t * bell * (d - 2 * alpha * delta * (delta - 1))
    return np.asarray(density * _GAS_CONSTANT * temperature * (1 + powers.sum(axis=-1) + bells.sum(axis=-1)))


def _saturation(temperature: Floats) -> tuple[Floats, Floats, Floats]:
    """Return the vapour pressure, and the densities of the boiling liquid and of its vapour."""
    x = np.maximum(1 - temperature / _CRITICAL_TEMPERATURE, 0.0)
    boiling = (-7.0602087 * x + 1.9391218 * x**1.5 - 1.6463597 * x**2 - 3.2995634 * x**4) / (1 - x)
    liquid = 1.9245108 * x**0.34 - 0.62385555 * x**0.5 - 0.32731127 * x ** (10 / 6) + 0.39245142 * x ** (11 / 6)
    vapour = -1.7074879 * x**0.34 - 0.8227467 * x**0.5 - 4.6008549 * x - 10.111178 * x ** (7 / 3)
    vapour -= 29.742252 * x ** (14 / 3)
    return 7.3773e6 * np.exp(boiling), _CRITICAL_DENSITY * np.exp(liquid), _CRITICAL_DENSITY * np.exp(vapour)


def viscosity(density: ArrayLike, temperature: ArrayLike) -> Floats:
    """Return the viscosity at a density by Fenghour, Wakeham and Vesovic (1998)."""
    rho, t = np.asarray(density, dtype=float), np.asarray(temperature, dtype=float)
    reduced = t / 251.196
    collisions = np.polyval([-1.537102e-2, 5.347906e-2, 5.211155e-2, -0.491266, 0.235156], np.log(reduced))
    dilute = 1.00697 * np.sqrt(t) / np.exp(collisions)
    crowded = 4.071119e-3 * rho + 7.198037e-5 * rho**2 + 2.411697e-17 * rho**6 / reduced**3
    crowded += (2.971072e-23 - 1.627888e-23 / reduced) * rho**8
    return np.asarray(1e-6 * (dilute + crowded))
