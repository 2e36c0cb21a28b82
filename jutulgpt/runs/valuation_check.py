"""The check that the prices fit what the run produces, since a price that is left out counts as nothing."""

from collections.abc import Iterator

from jutulgpt.ledger.findings import Finding, note, warning
from jutulgpt.runs.economics import COSTS, PRICES, economics_of, priced_rates
from jutulgpt.runs.solved import Solved

CHECK = "unpriced"
_TRACE = 1e-7


def prices_fit(solved: Solved) -> Iterator[Finding]:
    """Warn of a price that is paid on nothing, and of a run none of whose products has a price."""
    if (economics := economics_of(solved)) is None:
        return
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
    is_cycled = {"gas_produced", "gas_injected"} <= flowing and "co2_injected" not in flowing
    if is_cycled and (economics.gas_injection_cost or 0.0) < (economics.gas_price or 0.0):
        yield warning(
            CHECK,
            "Injected gas costs less than produced gas sells for, so gas that is only cycled earns money.",
            "`economics.gas_injection_cost` is the whole cost: add the price of the gas to that of compressing it.",
        )
