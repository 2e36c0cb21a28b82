"""Richardson's extrapolation: the value that a result tends to as cells and time steps shrink to nothing."""

from collections.abc import Sequence

import numpy as np
from pydantic import BaseModel

FORMAL_ORDER = 1.0
"""The order of upwinding and of implicit Euler steps, which the engines use."""
ORDERS = np.linspace(0.5, 2.0, 301)
"""The plausible orders, from a smeared front's to a smooth pressure's. Runs that suggest another are not asymptotic."""


class Extrapolation(BaseModel):
    value: float
    order: float | None = None
    """The order of convergence, or None where it was not measured or the runs do not converge steadily."""
    steady: bool = True


def extrapolate(sizes: Sequence[float], values: Sequence[float]) -> Extrapolation:
    """Return the limit of two or three runs' values, which are given coarsest first."""
    changes = np.diff(values)
    if len(values) < 3 or not changes.any():
        return Extrapolation(value=_limit(sizes, values, FORMAL_ORDER))
    if changes[0] * changes[1] <= 0:
        # There is no trend to follow, so the run that is furthest from the first is the best guide to its error.
        return Extrapolation(value=max(values, key=lambda value: abs(value - values[0])), steady=False)
    coarse, middle, fine = (size**ORDERS for size in sizes)
    ratios = (coarse - middle) / (middle - fine)
    order = float(np.interp(ratio := changes[0] / changes[1], ratios, ORDERS))
    is_steady = bool(ratio >= ratios[0])
    return Extrapolation(value=_limit(sizes, values, order), order=order if is_steady else None, steady=is_steady)


def _limit(sizes: Sequence[float], values: Sequence[float], order: float) -> float:
    return float(values[-1] + (values[-1] - values[-2]) / ((sizes[-2] / sizes[-1]) ** order - 1))
