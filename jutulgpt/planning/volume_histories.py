"""Rates from the volume of each calendar month, as production databases report it."""

import calendar
import itertools
from collections.abc import Mapping
from datetime import datetime

from jutulgpt.errors import UsageError
from jutulgpt.units.constants import DAY

Rates = dict[str, dict[float, float]]
"""One well's rate of each phase at each time. The phase is "" where the heading names none."""

_GIVE_RATES = "Give each month's own volume, dated on its first day, or give rates."


def monthly_rates(well: str, volumes: Rates, months: Mapping[float, datetime]) -> Rates:
    """Return each volume over the length of its month. `months` has the date at each time."""
    times = sorted({time for series in volumes.values() for time in series})
    if stray := [months[time] for time in times if months[time].day != 1]:
        raise UsageError(f"It has volumes and no rates, and {stray[0]:%Y-%m-%d} starts no month. {_GIVE_RATES}")
    lengths = {time: calendar.monthrange(months[time].year, months[time].month)[1] * DAY for time in times}
    for time, following in itertools.pairwise(times):
        if following - time > lengths[time] + DAY / 2:
            raise UsageError(f"{well} has no volume for the month after {months[time]:%Y-%m}. Write 0 if it was shut.")
    in_order = [[series[time] for time in sorted(series)] for series in volumes.values()]
    steps = [later - earlier for series in in_order for earlier, later in itertools.pairwise(series)]
    if any(steps) and min(steps) >= 0:
        raise UsageError(f"The volumes of {well} never fall, so they may be cumulative. {_GIVE_RATES}")
    return {phase: {time: each / lengths[time] for time, each in series.items()} for phase, series in volumes.items()}
