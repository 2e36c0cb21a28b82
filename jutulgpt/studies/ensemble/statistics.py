"""Percentiles of curves, and the running mean and spread of fields."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from jutulgpt.engines.packing import Floats
from jutulgpt.runs.metrics import BREAKTHROUGHS
from jutulgpt.studies.outcome import Member

PERCENTILES = {"P90": 10, "P50": 50, "P10": 90}
CONVENTION = "P90 is the low case, which 90 % of members exceed, and P10 the high one, as in reserves reporting."
_NEVER = 1e30
"""The time, in s, of a breakthrough that never came. No percentile could be interpolated towards infinity."""


def percentiles(values: ArrayLike) -> dict[str, Any]:
    """Return P90, P50 and P10 along the first axis, over the members that have a value."""
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        found = np.nanpercentile(np.asarray(values, dtype=float), list(PERCENTILES.values()), axis=0)
    return dict(zip(PERCENTILES, found, strict=True))


def metric_percentiles(members: Sequence[Member]) -> dict[str, dict[str, float]]:
    """Return the percentiles of each metric over the usable members.

    A member whose breakthrough never came counts as later than any that did. A percentile that falls among such
    members is not known, and is left out.
    """
    usable = [member.metrics for member in members if member.usable]
    found = {}
    for name in dict.fromkeys(name for metrics in usable for name in metrics):
        lacking = _NEVER if name in BREAKTHROUGHS.values() else np.nan
        latest = max(metrics.get(name, -np.inf) for metrics in usable)
        every = percentiles([metrics.get(name, lacking) for metrics in usable])
        found[name] = {label: float(value) for label, value in every.items() if not value > latest + 1e-9 * abs(latest)}
    return found


@dataclass
class Moments:
    """A running mean and spread, by Welford's recurrence, which needs no member twice."""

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
