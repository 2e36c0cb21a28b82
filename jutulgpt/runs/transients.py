"""Pressure transient analysis: the Bourdet derivative of one period of a test, and its stretch of radial flow."""

import functools
import itertools
import math
from dataclasses import dataclass

import numpy as np

from jutulgpt.engines.packing import Floats

_SAME_RATE = 1e-3
"""Rates that differ by less than this share of the highest belong to one period."""
_FEWEST_POINTS = 8
_LEVEL = 1.04
"""The derivative is level where its highest value is less than this times its lowest, for half a decade of time."""
_HALF_DECADE = math.sqrt(10)


@dataclass(frozen=True)
class Transient:
    """One period at a constant rate. Rates are positive out of the reservoir."""

    start: float
    rate: float
    rate_change: float
    elapsed: Floats
    pressure: Floats
    change: Floats
    """The change of pressure since the period's start, positive in the direction that the change of rate drives."""
    superposition: Floats
    """The logarithm of Agarwal's equivalent time in s, against which radial flow is a straight line."""
    horner: Floats
    """The logarithm of the Horner ratio, over all earlier rates. It is zero after an endless shut-in."""

    @functools.cached_property
    def derivative(self) -> Floats:
        """Bourdet's derivative: the slopes to both neighbours against `superposition`, weighted by the other's span."""
        return np.asarray(np.gradient(self.change, self.superposition))

    def level_stretches(self) -> list[slice]:
        """Return the flattest half decade of each stretch in which the derivative is level, in the order of time."""
        ends = np.searchsorted(self.elapsed, _HALF_DECADE * self.elapsed).tolist()
        windows = [slice(start, end + 1) for start, end in enumerate(ends) if start + 2 < end < len(ends)]
        runs = itertools.groupby(windows, key=lambda window: self._spread(window) < _LEVEL)
        return [min(run, key=self._spread) for is_level, run in runs if is_level]

    def _spread(self, window: slice) -> float:
        values = self.derivative[window]
        return float(values.max() / values.min()) if values.min() > 0 else math.inf

    def line(self, window: slice) -> tuple[float, float]:
        """Return the slope of `change` against `superposition` in a window, and its value at an equivalent second."""
        slope, intercept = np.polyfit(self.superposition[window], self.change[window], 1)
        return float(slope), float(intercept)


def transients(times: Floats, rates: Floats, pressures: Floats, initial: float) -> list[Transient]:
    """Return the periods of a test that are long enough to analyse. Each value is that at the end of a step."""
    is_new = np.abs(np.diff(rates, prepend=0.0)) > _SAME_RATE * np.abs(rates).max(initial=0.0)
    firsts = np.flatnonzero(is_new)
    bounds = list(itertools.pairwise([*firsts.tolist(), times.size]))
    starts, before = np.append(0.0, times)[firsts], np.append(initial, pressures)[firsts]
    held = np.array([rates[first:end].mean() for first, end in bounds])
    steps, found = np.diff(held, prepend=0.0), []
    for number, (first, end) in enumerate(bounds):
        if end - first < _FEWEST_POINTS:
            continue
        shares, start = steps[: number + 1] / steps[number], starts[number]
        summed = np.log(times[first:end, None] - starts[: number + 1]) @ shares
        found.append(
            Transient(
                start=float(start),
                rate=float(held[number]) * bool(abs(held[number]) > _SAME_RATE * np.abs(held).max()),
                rate_change=float(steps[number]),
                elapsed=times[first:end] - start,
                pressure=pressures[first:end],
                change=np.sign(steps[number]) * (before[number] - pressures[first:end]),
                superposition=summed - np.log(start - starts[:number]) @ shares[:-1],
                horner=-summed,
            )
        )
    return found
