"""A run's cash flow, year by year, with its net present value, payback time and rate of return."""

import math
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from jutulgpt.engines.packing import Floats
from jutulgpt.ledger.keys import Key
from jutulgpt.runs.flows import TRICKLE, Flows, heat_rate
from jutulgpt.runs.gas_masses import mass_rates
from jutulgpt.runs.purity import co2_share
from jutulgpt.runs.solved import Metric, Solved
from jutulgpt.runs.storage import co2_balance, co2_rates, leaked_by_step
from jutulgpt.spec.dates import seconds_between
from jutulgpt.spec.economics import Economics
from jutulgpt.units.constants import YEAR

METRICS = {
    "npv": Metric("Net present value", "USD"),
    "rate_of_return": Metric("Rate of return", "1", "percent"),
    "payback_time": Metric("Payback", "s"),
    "net_cash": Metric("Net cash, undiscounted", "USD", is_headline=False),
    "revenue": Metric("Revenue", "USD", is_headline=False),
    "capital_cost": Metric("Capital cost", "USD", is_headline=False),
}
PRICES = {"oil_price": "oil_produced", "gas_price": "gas_produced", "co2_price": "co2_stored", "heat_price": "heat"}
COSTS = {
    "oil_cost": "oil_produced",
    "gas_cost": "gas_produced",
    "water_cost": "water_produced",
    "water_injection_cost": "water_injected",
    "gas_injection_cost": "gas_injected",
    "co2_cost": "co2_injected",
}
"""For each key of `economics`, the quantity that it is paid on."""
_SAME_TIME = 1e-6
"""A simulator's clock has single precision, so two times this close are one."""
_SLIVER = 0.02
"""A last year that is shorter than this, as leap days leave one, joins the year before it."""
_RATES_TRIED = np.expm1(np.linspace(math.log(0.05), math.log(1001), 400))
"""A rate of return is looked for from -95 % to 100,000 % a year."""


def economics_of(solved: Solved) -> Economics | None:
    stated = solved.under("economics")
    return Economics.model_validate(stated) if stated else None


def valuation_time(solved: Solved, economics: Economics) -> float | None:
    """Return the time from which cash counts, or None where the stated one is not within the run."""
    time = economics.valuation_time or 0.0
    if economics.valuation_date:
        if not solved.case.start_date:
            return None
        time = seconds_between(solved.case.start_date, economics.valuation_date)
    return time if 0 <= time < solved.result.times[-1] * (1 - _SAME_TIME) else None


def event_costs(solved: Solved) -> list[tuple[float, float]]:
    """Return the time and the cost of each event that has a cost and took place. A condition pays at each firing."""
    paid = []
    for key, entry in solved.ledger.items():
        if Key(key).section == "events" and Key(key).name == "cost" and entry.value:
            event, at = Key(Key(key).owner).name, solved.value(f"{Key(key).owner}.at")
            fired = [time for name, time in solved.result.fired.items() if name.partition(".")[0] == event]
            paid += [(time, entry.value) for time in (fired if at is None else [at]) if time <= solved.result.times[-1]]
    return paid


def priced_rates(solved: Solved) -> dict[str, Floats]:
    """Return the rate, at each solver step, of each quantity that can have a price or a cost."""
    case, result = solved.case, solved.result
    flows = Flows.of(result)
    rates = {f"{phase}_produced": rate for phase, rate in flows.produced.items()}
    rates |= {f"{phase}_injected": flows.injected[phase] for phase in ("water", "gas")}
    if co2_balance(case, result):
        injected, produced = co2_rates(case, result)
        rates |= {"co2_injected": injected, "co2_stored": injected - produced - leaked_by_step(case, result)}
    elif np.any(mass_rates(solved, 1).get("co2", 0.0)):
        injected, produced = (mass_rates(solved, sign)["co2"] for sign in (1, -1))
        rates |= {"co2_injected": injected, "co2_stored": injected - produced}
        # CO2 that comes back is not sold as gas.
        rates["gas_produced"] = rates["gas_produced"] * (1 - co2_share(solved))
    if case.physics == "co2_brine":
        del rates["gas_produced"], rates["gas_injected"]
    return rates | ({"heat": heat_rate(case, result)} if case.thermal else {})


def working_lives(solved: Solved) -> dict[str, tuple[float, float]]:
    """Return when each well first opens and when it last moves fluid. A well that never opens is left out."""
    result, lives = solved.result, {}
    starts = result.times - result.steps
    for name, history in result.wells.items():
        rate = np.abs(history.total_rate)
        is_flowing = rate > TRICKLE * rate.max(initial=0)
        if (is_open := is_flowing | (np.array(history.control) != "shut")).any():
            last = np.flatnonzero(is_flowing if is_flowing.any() else is_open)[-1]
            lives[name] = float(starts[is_open][0]), float(result.times[last])
    return lives


@dataclass(frozen=True)
class CashFlow:
    """Dollars in each interval. The intervals are the solver's steps, cut at the end of every year."""

    economics: Economics
    edges: Floats
    """The times, in seconds from `start`, at which the intervals start and end."""
    year_ends: Floats
    quantities: dict[str, Floats]
    revenue: Floats
    royalty: Floats
    operating_cost: Floats
    tax: Floats
    capital: Floats
    """It is paid at an instant, so there is one amount for each of the `edges`."""
    start: float = 0.0
    """The time in the run to which cash is discounted. What came before it is sunk."""

    @classmethod
    def of(cls, solved: Solved, economics: Economics) -> Self:
        start = valuation_time(solved, economics) or 0.0
        times, amount = solved.result.times - start, {name: value or 0.0 for name, value in economics}
        years = max(math.ceil(times[-1] / YEAR - _SLIVER), 1)
        year_ends = np.append(YEAR * np.arange(1, years), times[-1])
        edges = np.unique(np.concatenate([[0.0], times[times > _SAME_TIME * start], year_ends]))
        lengths, middles = np.diff(edges), (edges[:-1] + edges[1:]) / 2
        step = np.searchsorted(times, middles)
        quantities = {name: rate[step] * lengths for name, rate in priced_rates(solved).items()}

        def paid(on: dict[str, str]) -> Floats:
            amounts = (amount[key] * quantities[name] for key, name in on.items() if name in quantities)
            return sum(amounts, np.zeros_like(lengths))

        capital = np.zeros_like(edges)

        def spend(time: float, dollars: float) -> None:
            if time >= -_SAME_TIME * start:
                capital[np.abs(edges - time).argmin()] += dollars

        lives = {name: (first - start, last - start) for name, (first, last) in working_lives(solved).items()}
        closing = max((last for _, last in lives.values()), default=times[-1])
        fixed = amount["opex"] * (middles < closing)
        for name, (first, last) in lives.items():
            share = solved.value(f"wells.{name}.fraction") or 1.0
            fixed = fixed + share * amount["well_opex"] * ((first < middles) & (middles < last))
            if first + start or not economics.first_wells_paid:
                spend(first, share * amount["well_cost"])
        for time, dollars in event_costs(solved):
            spend(time - start, dollars)
        spend(0.0, amount["capex"])
        spend(max(closing, 0.0), amount["abandonment_cost"])
        revenue, cost = paid(PRICES), paid(COSTS) + fixed * lengths
        royalty = amount["royalty"] * revenue
        untaxed = cls(economics, edges, year_ends, quantities, revenue, royalty, cost, 0 * lengths, capital, start)
        return replace(untaxed, tax=untaxed._tax(amount["tax_rate"]))

    def _year(self, times: Floats) -> np.ndarray:
        """Return the year that holds each time, counted from one. The start itself is year zero."""
        # A simulator's clock has single precision, which can put the end of a year some seconds late.
        return np.where(times > 0, np.searchsorted(self.year_ends, times * (1 - 1e-6)) + 1, 0)

    @property
    def _middles(self) -> Floats:
        return (self.edges[:-1] + self.edges[1:]) / 2

    def by_year(self, amounts: Floats) -> Floats:
        """Return the sums, from year zero on, of amounts for each interval or for each of the edges."""
        times = self.edges if amounts.size == self.edges.size else self._middles
        return np.bincount(self._year(times), amounts, self.year_ends.size + 1).astype(float)

    def _tax(self, rate: float) -> Floats:
        """Return each year's tax, spread evenly over that year. Capital is deducted as spent, and losses carry on."""
        taxed_so_far = np.maximum.accumulate(np.maximum(np.cumsum(self.yearly_cash), 0))
        lengths, year = np.diff(self.edges), self._year(self._middles)
        return np.asarray(rate * np.diff(taxed_so_far, prepend=0.0)[year] * lengths / self.by_year(lengths)[year])

    @property
    def operating_cash(self) -> Floats:
        return self.revenue - self.royalty - self.operating_cost - self.tax

    @property
    def yearly_cash(self) -> Floats:
        return self.by_year(self.operating_cash) - self.by_year(self.capital)

    def _discounted(self, rate: float) -> tuple[Floats, Floats]:
        """Return the present values of the operating cash and of the capital, which counts from when it is paid."""
        year, bounds = self._year(self._middles), np.append(0.0, self.year_ends)
        received = {
            "as_earned": self._middles,
            "mid_year": (bounds[year - 1] + bounds[year]) / 2,
            "end_year": bounds[year],
        }[self.economics.discounting]
        return self.operating_cash * (1 + rate) ** (-received / YEAR), self.capital * (1 + rate) ** (-self.edges / YEAR)

    @property
    def present_values(self) -> Floats:
        """The present value of each year's net cash."""
        cash, capital = self._discounted(self.economics.discount_rate)
        return self.by_year(cash) - self.by_year(capital)

    def npv(self, rate: float | None = None) -> float:
        """Return the net present value at the start, at a yearly discount rate or else at the stated one."""
        cash, capital = self._discounted(self.economics.discount_rate if rate is None else rate)
        return float(cash.sum() - capital.sum())

    @property
    def position(self) -> tuple[Floats, Floats]:
        """The undiscounted cash to date, just before and just after each edge's capital, with its times."""
        after = np.append(0.0, np.cumsum(self.operating_cash)) - np.cumsum(self.capital)
        return np.repeat(self.edges, 2), np.column_stack([after + self.capital, after]).ravel()

    def payback(self) -> float | None:
        """Return when the cash to date last rises through zero, if it then stays above it to the end."""
        times, cash = self.position
        if cash[-1] < 0 or not (owing := np.flatnonzero(cash < 0)).size:
            return None
        crossing = slice(owing[-1], owing[-1] + 2)
        return float(np.interp(0.0, cash[crossing], times[crossing]))

    def rate_of_return(self) -> float | None:
        """Return the yearly rate at which the net present value falls through zero, if there is only one such rate."""
        if self.position[1].min() >= 0:
            return None
        from scipy.optimize import brentq

        with np.errstate(all="ignore"):
            values = np.array([self.npv(rate) for rate in _RATES_TRIED])
        falls = np.flatnonzero((values[:-1] > 0) & (values[1:] <= 0))
        return float(brentq(self.npv, *_RATES_TRIED[falls[0] : falls[0] + 2])) if falls.size == 1 else None

    def columns(self) -> dict[str, Any]:
        """Return the yearly table, as economics.csv has it."""
        units = {"co2": ("t", 1e3), "heat": ("MWh", 3.6e9)}
        table = {"year": np.arange(self.year_ends.size + 1.0), "end (year)": np.append(0.0, self.year_ends) / YEAR}
        for name, amounts in self.quantities.items():
            unit, size = units.get(name.partition("_")[0], ("m3", 1.0))
            if amounts.any():
                table[f"{name.replace('_', ' ')} ({unit})"] = self.by_year(amounts) / size
        return table | {f"{name} (USD)": dollars for name, dollars in self.dollars().items()}

    def dollars(self) -> dict[str, Floats]:
        """Return each line of the account by year. Costs are positive."""
        return {
            "revenue": self.by_year(self.revenue),
            "royalty": self.by_year(self.royalty),
            "operating cost": self.by_year(self.operating_cost),
            "capital": self.by_year(self.capital),
            "tax": self.by_year(self.tax),
            "net cash": self.yearly_cash,
            "cash to date": np.cumsum(self.yearly_cash),
            "present value": self.present_values,
        }


def cash_flow(solved: Solved) -> CashFlow | None:
    """Return the run's cash flow, or None where it has no economics."""
    economics = economics_of(solved)
    return CashFlow.of(solved, economics) if economics else None


def measure(solved: Solved) -> dict[str, float]:
    if (cash := cash_flow(solved)) is None:
        return {}
    found = {
        "npv": cash.npv(),
        "rate_of_return": cash.rate_of_return(),
        "payback_time": cash.payback(),
        "net_cash": cash.yearly_cash.sum(),
        "revenue": cash.revenue.sum(),
        "capital_cost": cash.capital.sum(),
    }
    return {name: value for name, value in found.items() if value is not None}
