"""Richardson's extrapolation: the value that a result tends to as cells and time steps shrink to nothing."""

from collections.abc import Sequence

import numpy as np
from pydantic import BaseModel

FORMAL_ORDER = 1.0
"""Of upwinding and of implicit Euler steps, which both engines use."""
ORDERS = np.linspace(0.5, 2.0, 301)
"""From that of a smeared front to that of a smooth pressure. Three runs that suggest another are not asymptotic."""


class Limit(BaseModel):
    value: float
    order: float | None = None
    """None where it was not measured, or the runs do not converge steadily."""
    steady: bool = True


def extrapolate(sizes: Sequence[float], values: Sequence[float]) -> Limit:
    """From two or three runs, coarsest first."""
    changes = np.diff(values)
    if len(values) < 3 or not changes.any():
        return Limit(value=_limit(sizes, values, FORMAL_ORDER))
    if changes[0] * changes[1] <= 0:
        # There is no trend to follow, so the run that is furthest from the first is the best guide to its error.
        return Limit(value=max(values, key=lambda value: abs(value - values[0])), steady=False)
    coarse, middle, fine = (size**ORDERS for size in sizes)
    ratios = (coarse - middle) / (middle - fine)
    order = float(np.interp(ratio := changes[0] / changes[1], ratios, ORDERS))
    is_steady = bool(ratio >= ratios[0])
    return Limit(value=_limit(sizes, values, order), order=order if is_steady else None, steady=is_steady)


def _limit(sizes: Sequence[float], values: Sequence[float], order: float) -> float:
    return float(values[-1] + (values[-1] - values[-2]) / ((sizes[-2] / sizes[-1]) ** order - 1))
