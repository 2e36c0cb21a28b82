"""What a report shows of aquifers: their influx against time."""

from collections.abc import Iterator
from itertools import cycle

import numpy as np

from jutulgpt.reporting.drawing.charts import Chart
from jutulgpt.reporting.drawing.curves import Curve
from jutulgpt.reporting.drawing.style import SERIES
from jutulgpt.reporting.units import Units
from jutulgpt.runs.solved import Solved


def charts(solved: Solved, units: Units) -> Iterator[Chart]:
    """Yield the rate and the total of each aquifer's influx, as volumes at the surface."""
    result = solved.result
    if not result.aquifer_influx:
        return
    times = np.append(0.0, result.times)
    rates = {name: Curve("liquid_rate", result.times, values) for name, values in result.aquifer_influx.items()}
    totals = {
        name: Curve("liquid", times, np.append(0.0, np.cumsum(curve.values * result.steps)))
        for name, curve in rates.items()
    }
    for title, kind, curves in (("Aquifer influx", "liquid_rate", rates), ("Total aquifer influx", "liquid", totals)):
        lines = [curve.line(name, units, colour) for (name, curve), colour in zip(curves.items(), cycle(SERIES))]
        yield Chart(units[kind].titled(title), units["time"].titled("Time"), lines, from_zero=True)
