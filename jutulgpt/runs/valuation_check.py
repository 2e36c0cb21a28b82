"""The check that the prices fit what the run produces, since a price that is left out counts as nothing."""

from collections.abc import Iterator

import numpy as np

from jutulgpt.ledger.findings import Finding, error, note, warning
from jutulgpt.runs.economics import COSTS, PRICES, CashFlow, economics_of, priced_rates, valuation_time
from jutulgpt.runs.solved import Solved

CHECK = "unpriced"
_TRACE = 1e-7


def prices_fit(solved: Solved) -> Iterator[Finding]:
    """Warn of a price that is paid on nothing, and of a run none of whose products has a price."""
    if (economics := economics_of(solved)) is None:
        return
    if valuation_time(solved, economics) is None:
        key = "valuation_date" if economics.valuation_date else "valuation_time"
        yield error(
            CHECK,
            f"`economics.{key}` is not within the run, so the net present value cannot be counted from it.",
            "Give a time before the run's end. A date needs a run with a start date.",
        )
    totals = {name: float(rate @ solved.result.steps) for name, rate in priced_rates(solved).items()}
    largest = max(total for name, total in totals.items() if name != "heat")
    flowing = {name for name, total in totals.items() if total > _TRACE * largest}
    for name, quantity in (PRICES | COSTS).items():
        key = f"economics.{name}"
        if getattr(economics, name) and quantity not in flowing and solved.ledger[key].source == "user":
            words = quantity.replace("co2", "CO2").replace("_", " ")
            yield (warning if name in PRICES else note)(CHECK, f"`{key}` has no effect: the run has no {words}.")
    products = [name for name, quantity in PRICES.items() if quantity in flowing]
    if products and not any(getattr(economics, name) for name in products):
        yield warning(
            CHECK,
            "Nothing that the run yields has a price, so its net present value counts only the costs.",
            f"Give `economics.{products[0]}`.",
        )
    yield from _past_economic_limit(CashFlow.of(solved, economics))
    is_cycled = {"gas_produced", "gas_injected"} <= flowing and "co2_injected" not in flowing
    if is_cycled and (economics.gas_injection_cost or 0.0) < (economics.gas_price or 0.0):
        yield warning(
            CHECK,
            "Injected gas costs less than produced gas sells for, so gas that is only cycled earns money.",
            "`economics.gas_injection_cost` is the whole cost: add the price of the gas to that of compressing it.",
        )


def _past_economic_limit(cash: CashFlow) -> Iterator[Finding]:
    operating = cash.by_year(cash.operating_cash)
    earning, losing = np.flatnonzero(operating > 0), np.flatnonzero(operating < 0)
    if earning.size and losing.size and losing[-1] > earning[-1]:
        yield note(
            "economic_limit",
            f"Year {earning[-1]} is the last that covers its operating costs. The net present value counts the later "
            f"years, which lose ${-operating[earning[-1] + 1 :].sum():,.0f} before discounting.",
            "To leave them out, end the run or shut the wells then.",
        )
