"""The yearly table and the charts of a run's cash flow."""

from collections.abc import Iterator

import numpy as np
from matplotlib.figure import Figure

from jutulgpt.reporting.drawing.charts import Chart, PlottedLine, chart_figure
from jutulgpt.reporting.drawing.style import SERIES
from jutulgpt.reporting.page import Table
from jutulgpt.reporting.units import Shown, Units, shown
from jutulgpt.reporting.values import dollars, metric_unit, number, percentage
from jutulgpt.runs.economics import CashFlow, cash_flow
from jutulgpt.runs.solved import Solved
from jutulgpt.units.constants import YEAR

CONVENTIONS = {
    "mid_year": "from the middle of each year",
    "end_year": "from the end of each year",
    "as_earned": "from the moment that it is earned",
}
_PRODUCTS = {"oil_produced": "Oil", "gas_produced": "Gas", "co2_stored": "CO2 stored", "heat": "Heat"}


def _money_unit(cash: CashFlow) -> Shown:
    return shown("MMUSD" if np.abs(cash.position[1]).max() >= 1e6 else "kUSD")


def tables(solved: Solved, units: Units) -> Iterator[Table]:
    if (cash := cash_flow(solved)) is None:
        return
    columns, money = {}, _money_unit(cash)
    for name, title in _PRODUCTS.items():
        if name in cash.quantities and cash.quantities[name].any():
            unit = {"co2_stored": units["large_mass"], "heat": units["heat"]}.get(name) or metric_unit(name, units)
            columns[unit.titled(title)] = [number(value) for value in unit.of(cash.by_year(cash.quantities[name]))]
    for name, amounts in cash.dollars().items():
        if amounts.any():
            columns[name.capitalize()] = [f"{value:z,.2f}" for value in money.of(amounts)]
    years = [str(year) for year in range(cash.year_ends.size + 1)]
    terms = cash.economics
    note = (
        f"Year 0 is the {'valuation date' if cash.start else 'start'}. Operating cash is discounted at "
        f"{percentage(terms.discount_rate)} a year {CONVENTIONS[terms.discounting]}, and capital from when it is "
        "paid. economics.csv has every column."
    )
    rows = list(zip(years, *columns.values(), strict=True))
    yield Table(f"Cash flow ({money.label})", ["Year", *columns], rows, note, folded=len(rows) > 32)


def sentences(solved: Solved, units: Units) -> Iterator[str]:
    if (cash := cash_flow(solved)) is None:
        return
    yield (
        f"Revenue is {dollars(cash.revenue.sum())} and capital {dollars(cash.capital.sum())}. The net cash is "
        f"{dollars(cash.yearly_cash.sum())}, with a present value of {dollars(cash.npv())}."
    )


def figure(solved: Solved, units: Units) -> Figure | None:
    if (cash := cash_flow(solved)) is None:
        return None
    money, ends, time = _money_unit(cash), np.append(0.0, cash.year_ends) / YEAR, "Time (year)"
    times, position = cash.position
    to_date = [
        PlottedLine("undiscounted", times / YEAR, money.of(position), SERIES[0]),
        PlottedLine("discounted", ends, money.of(np.cumsum(cash.present_values)), SERIES[1], "--"),
    ]
    lines = {"revenue": cash.revenue, "costs, royalty and tax": cash.revenue - cash.operating_cash}
    yearly = [
        PlottedLine(name, ends[1:], money.of(cash.by_year(amounts)[1:]), colour, stepped=True)
        for (name, amounts), colour in zip(lines.items(), SERIES, strict=False)
    ]
    rates = np.linspace(0, 0.4, 41)
    profile = PlottedLine("", 100 * rates, money.of(np.array([cash.npv(rate) for rate in rates])), SERIES[0])
    charts = [
        Chart(money.titled("Each year"), time, yearly, from_zero=True),
        Chart(money.titled("Cash to date"), time, to_date),
        Chart(money.titled("NPV"), "Discount rate (%)", [profile]),
    ]
    return chart_figure("The cash flow, and its net present value at other discount rates.", charts)
