"""The moments at which the reservoir is shown."""

from typing import NamedTuple

import numpy as np

from jutulgpt.ledger.entries import by_key
from jutulgpt.reporting.units import Units
from jutulgpt.reporting.values import number, quantity
from jutulgpt.runs.flows import reservoir_injection
from jutulgpt.runs.record import Run
from jutulgpt.runs.states import nearest_steps

SHARES = np.array([0.1, 0.25, 0.5, 1.0])
"""Shares of the solved time. Fronts move most at first, and uneven shares do not all fall in one season."""
MOST_MOMENTS = 12


class Moment(NamedTuple):
    step: int | None
    """None is the start."""
    title: str


def moments(run: Run, units: Units, until: float | None = None) -> list[Moment]:
    """Return the ledger's snapshots that were reached, or else four moments up to `until` or the end."""
    case, result, entries = run.case, run.result, by_key(run.ledger)
    if case is None or result is None or not result.field_times.size:
        return [Moment(None, "At the start")]
    end, asked = result.field_times[-1], entries.get("schedule.snapshots")
    times = np.atleast_1d(asked.value if asked and isinstance(asked.value, list | int | float) else [])
    reached = times[times <= end * (1 + 1e-6)][:MOST_MOMENTS]
    steps = nearest_steps(result, reached if reached.size else SHARES * (until or end))
    titles = [quantity(result.field_times[step], units["time"], 3) for step in steps]
    by_volume = entries.get("schedule.snapshot_pore_volumes")
    if by_volume and by_volume.value and (injection := reservoir_injection(case, result)) is not None:
        # Measured, not copied from the request: an injector at its pressure limit falls behind.
        volumes = np.interp(result.field_times[steps], result.times, np.cumsum(injection * result.steps))
        shares = volumes / case.pore_volume.sum()
        titles = [
            f"{number(share, 2 + (share >= 1))} PVI, {title}" for share, title in zip(shares, titles, strict=True)
        ]
    return list(map(Moment, steps, titles))
