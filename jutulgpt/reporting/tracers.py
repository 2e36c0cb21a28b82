"""Tracers in a report: the concentration at each producer, and a table of what arrived."""

from collections.abc import Iterator

import numpy as np

from jutulgpt.reporting.drawing.charts import Chart, PlottedLine
from jutulgpt.reporting.drawing.style import SERIES
from jutulgpt.reporting.page import Table
from jutulgpt.reporting.units import Units
from jutulgpt.reporting.values import number, percentage, quantity
from jutulgpt.runs.solved import Solved
from jutulgpt.runs.tracers import DETECTED, arrivals


def charts(solved: Solved, units: Units) -> Iterator[Chart]:
    """Yield each tracer's concentration at the wells that it reached."""
    seen = [arrival for arrival in arrivals(solved) if arrival.breakthrough is not None]
    times, wells = units["time"].of(solved.result.times), list(dict.fromkeys(arrival.well for arrival in seen))
    for tracer in dict.fromkeys(arrival.tracer for arrival in seen):
        lines = [
            PlottedLine(each.well, times, 1e6 * each.concentration, SERIES[wells.index(each.well) % len(SERIES)])
            for each in seen
            if each.tracer == tracer
        ]
        yield Chart(f"Tracer {tracer} (ppm)", units["time"].titled("Time"), lines, from_zero=True)


def tables(solved: Solved, units: Units) -> Iterator[Table]:
    """Yield when each tracer reached each producer, and how much of it came out there."""
    rows = []
    for arrival in arrivals(solved):
        cells = ["not reached", "", ""]
        if arrival.breakthrough is not None:
            peak = number(1e6 * np.nanmax(arrival.concentration), 3)
            cells = [quantity(arrival.breakthrough, units["time"], 3), peak, percentage(arrival.recovered[-1])]
        rows.append([arrival.tracer, arrival.well, *cells])
    note = (
        f"Breakthrough is at {percentage(DETECTED)} of the well's highest concentration, counted from the start of the "
        "run. Cells and time steps smear a tracer, so it comes early and its peak is low on a coarse grid."
    )
    if rows:
        yield Table("Tracers", ["Tracer", "Well", "Breakthrough", "Highest (ppm)", "Recovered"], rows, note)
