"""What a storage permit wants to see: the rate, the pressure against its limit, and the pressure footprint."""

from collections.abc import Iterator

import numpy as np
from matplotlib.figure import Figure

from jutulgpt.checks.fracturing import loadings, stated_fracture
from jutulgpt.reporting.drawing.charts import Chart, PlottedLine
from jutulgpt.reporting.drawing.maps import Panel, Sheet, map_figure
from jutulgpt.reporting.drawing.style import INK, SERIES
from jutulgpt.reporting.drawing.views import map_view
from jutulgpt.reporting.storage_answers import footprint_sentence
from jutulgpt.reporting.units import Units
from jutulgpt.reporting.values import percentage, quantity
from jutulgpt.runs.footprint import highest_rise
from jutulgpt.runs.solved import Solved
from jutulgpt.runs.states import columns
from jutulgpt.runs.storage import co2_balance, co2_rates


def charts(solved: Solved, units: Units) -> Iterator[Chart]:
    case, result, time = solved.case, solved.result, units["time"]
    if co2_balance(case, result) and (rate := co2_rates(case, result)[0]).any():
        line = PlottedLine("", time.of(result.times), units["yearly_mass"].of(rate), SERIES[0], stepped=True)
        yield Chart(units["yearly_mass"].titled("CO2 injection"), time.titled("Time"), [line], from_zero=True)
    if (fracture := stated_fracture(solved.ledger.values())) and (every := loadings(case, result, fracture)):
        highest = sorted(every, key=lambda loading: -loading.shares.max())
        lines = [
            PlottedLine(one.well or "rock", time.of(one.times), np.where(one.shares, 100 * one.shares, np.nan), colour)
            for one, colour in zip(highest, SERIES, strict=False)
        ]
        if fracture.limit:
            ends = time.of(np.array([0.0, result.times[-1]]))
            lines.append(PlottedLine("limit", ends, np.full(2, 100 * fracture.limit), INK, ":"))
        yield Chart("Share of fracture pressure (%)", time.titled("Time"), lines)


def sentences(solved: Solved, units: Units) -> Iterator[str]:
    if (fracture := stated_fracture(solved.ledger.values())) and (
        every := loadings(solved.case, solved.result, fracture)
    ):
        worst = max(every, key=lambda loading: loading.shares.max())
        yield (
            f"The pressure comes nearest to fracturing {f'in {worst.well}' if worst.well else 'in the rock'} at a "
            f"depth of {quantity(worst.depth, units['length'])}: {percentage(worst.shares.max())} of the "
            f"{quantity(fracture.at(worst.depth), units['pressure'])} at which the rock fractures there."
        )
    if told := footprint_sentence(solved, units):
        yield told


def footprint_figure(solved: Solved, units: Units) -> Figure | None:
    threshold, rise = solved.value("footprint.threshold"), highest_rise(solved)
    if not threshold or rise is None or rise.max() <= threshold or (view := map_view(solved.case)) is None:
        return None
    if (column := columns(solved.case.grid)) is None:
        return None
    unit = units["pressure_difference"]
    highest = np.full(column.max() + 1, threshold)
    np.maximum.at(highest, column, rise)
    panel = Panel("", view, unit.of(highest[column]))
    sheet = Sheet(unit.titled("Highest rise of pressure"), "cividis", [panel], logarithmic=True)
    caption = f"The pressure footprint from above. The darkest colour is a rise of {quantity(threshold, unit)} or less."
    return map_figure(caption, [sheet], units["length"])
