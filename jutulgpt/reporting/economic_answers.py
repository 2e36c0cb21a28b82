"""Answers about what a run is worth."""

import numpy as np

from jutulgpt.reporting.asked import Asked
from jutulgpt.reporting.values import entry_text, listed, percentage
from jutulgpt.runs.economics import PRICES, cash_flow

_PRODUCTS = {"oil_price": "oil", "gas_price": "gas", "co2_price": "stored CO2", "heat_price": "heat"}
_UNPRICED = "The run has no prices, so it cannot be valued. Give one, as in `economics.oil_price`: $70/bbl."


def worth(asked: Asked) -> str | None:
    if not asked.has("npv"):
        return _UNPRICED if asked.question else None
    solved = asked.solved
    entries = {name: solved.ledger[key] for name in PRICES if solved.value(key := f"economics.{name}")}
    prices = listed([f"{_PRODUCTS[name]} at {entry_text(entry, asked.units)}" for name, entry in entries.items()])
    rate = percentage(solved.value("economics.discount_rate"))
    start = _valued_from(asked)
    span = f"for what follows {asked.when(start)}" if start else f"over {asked.duration}"
    value = f"The NPV is {asked.text('npv')} {span}, discounted {'to then ' if start else ''}at {rate} a year"
    return f"{value}{f', with {prices}' if prices else ''}. {_returns(asked)}"


def payback(asked: Asked) -> str | None:
    if not asked.has("npv"):
        return _UNPRICED if asked.mentions(r"pay.?(back|out|off)|break.?even") else None
    return f"{_returns(asked)} The NPV is {asked.text('npv')}."


def economic_limit(asked: Asked) -> str | None:
    if (cash := cash_flow(asked.solved)) is None:
        return _UNPRICED
    if not (earning := np.flatnonzero(cash.revenue - cash.royalty > cash.operating_cost)).size:
        return "The revenue never covers the operating costs."
    if earning[-1] == cash.revenue.size - 1:
        return f"The revenue still covers the operating costs when the run ends, after {asked.duration}."
    return f"The revenue covers the operating costs until {asked.when(cash.start + cash.edges[earning[-1] + 1])}."


def _valued_from(asked: Asked) -> float:
    cash = cash_flow(asked.solved)
    return cash.start if cash else 0.0


def _returns(asked: Asked) -> str:
    rate = f", and the rate of return is {asked.text('rate_of_return')}" if asked.has("rate_of_return") else ""
    if asked.has("payback_time") and _valued_from(asked):
        return f"The project pays back {asked.text('payback_time')} after its valuation date{rate}."
    if asked.has("payback_time"):
        return f"The project pays back after {asked.when(asked.metrics['payback_time'])}{rate}."
    if asked.metrics["net_cash"] < 0:
        return f"The project does not pay back within the run's {asked.duration}{rate}."
    if asked.metrics["capital_cost"]:
        return "Its cash to date is never negative."
    has_costs = asked.metrics["net_cash"] < asked.metrics["revenue"] * (1 - 1e-9)
    return "No capital cost is counted." if has_costs else "No costs were given, so that is revenue alone."
