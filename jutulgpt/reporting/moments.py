"""The moments at which the reservoir is shown."""

from typing import NamedTuple

import numpy as np

from jutulgpt.engines.result import Result
from jutulgpt.ledger.entries import Entry, by_key
from jutulgpt.reporting.units import Units
from jutulgpt.reporting.values import number, quantity
from jutulgpt.runs.states import nearest_steps

SHARES = np.array([0.1, 0.25, 0.5, 1.0])
"""Of the solved time. Fronts move most at first, and uneven shares do not all fall in one season."""
MOST_MOMENTS = 12


class Moment(NamedTuple):
    step: int | None
    """None is the start."""
    title: str


def moments(ledger: list[Entry], result: Result | None, units: Units, until: float | None = None) -> list[Moment]:
    """The ledger's snapshots that were reached, or else four moments up to `until` or the end."""
    if result is None or not result.field_times.size:
        return [Moment(None, "At the start")]
    end, entries = result.field_times[-1], by_key(ledger)
    times, volumes = (
        np.atleast_1d(entry.value if entry and isinstance(entry.value, list | int | float) else [])
        for entry in map(entries.get, ("schedule.snapshots", "schedule.snapshot_pore_volumes"))
    )
    notes = [f"{number(volume, 3)} PVI, " for volume in volumes] if volumes.size == times.size else [""] * times.size
    reached = [(time, note) for time, note in zip(times, notes, strict=True) if time <= end * (1 + 1e-6)]
    chosen = {nearest_steps(result, np.array([time]))[0]: note for time, note in reached[:MOST_MOMENTS]}
    chosen = chosen or dict.fromkeys(nearest_steps(result, SHARES * (until or end)), "")
    return [Moment(step, note + quantity(result.field_times[step], units["time"], 3)) for step, note in chosen.items()]
