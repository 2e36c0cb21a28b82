"""Percentiles of curves, and the running mean and spread of fields."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from jutulgpt.engines.packing import Floats

PERCENTILES = {"P90": 10, "P50": 50, "P10": 90}
CONVENTION = "P90 is the low case, which 90 % of members exceed, and P10 the high one, as in reserves reporting."


def percentiles(values: ArrayLike) -> dict[str, Any]:
    """Along the first axis, over the members that have a value."""
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        found = np.nanpercentile(np.asarray(values, dtype=float), list(PERCENTILES.values()), axis=0)
    return dict(zip(PERCENTILES, found, strict=True))


@dataclass
class Moments:
    """Welford's recurrence, which needs no member twice."""

    count: int = 0
    mean: Any = 0.0
    squares: Any = 0.0

    def add(self, values: Floats) -> None:
        self.count += 1
        departure = values - self.mean
        self.mean = self.mean + departure / self.count
        self.squares = self.squares + departure * (values - self.mean)

    @property
    def deviation(self) -> Floats:
        return np.asarray(np.sqrt(np.maximum(self.squares, 0) / max(self.count - 1, 1)))
