"""What each kind of model adds to a report. A function gives nothing for a run that it does not concern."""

from collections.abc import Callable, Iterable

from matplotlib.figure import Figure

from jutulgpt.reporting import (
    aquifers,
    economics,
    events,
    fluids,
    permits,
    purity,
    tracers,
    well_test_words,
    well_tests,
)
from jutulgpt.reporting.drawing.charts import Chart
from jutulgpt.reporting.page import Table
from jutulgpt.reporting.units import Units
from jutulgpt.runs.solved import Solved

FIGURES: dict[str, Callable[[Solved, Units], Figure | None]] = {
    "economics": economics.figure,
    "well_test": well_tests.figure,
    "pvt": fluids.figure,
    "footprint": permits.footprint_figure,
}
"""Figures by the names of their files. They follow the well curves."""
CHARTS: list[Callable[[Solved, Units], Iterable[Chart]]] = [
    aquifers.charts,
    permits.charts,
    purity.charts,
    tracers.charts,
]
"""More charts for the figure of well curves."""
TABLES: list[Callable[[Solved, Units], Iterable[Table]]] = [
    events.tables,
    economics.tables,
    purity.tables,
    tracers.tables,
]
SENTENCES: list[Callable[[Solved, Units], Iterable[str]]] = [
    well_test_words.sentences,
    economics.sentences,
    permits.sentences,
    purity.sentences,
]
