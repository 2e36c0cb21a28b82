"""What a storage permit asks of a run: rates, the capacity under a pressure limit, and the CO2 in the seal."""

import numpy as np

from jutulgpt.checks.fracturing import LIMIT_TOLERANCE, first_excess, loadings, stated_fracture
from jutulgpt.runs.solved import Metric, Solved
from jutulgpt.runs.states import seal_cells
from jutulgpt.runs.storage import CO2_STATES, co2_balance, co2_rates, injection_time

METRICS = {
    "co2_capacity": Metric("CO2 capacity under the limit", "kg"),
    "co2_injection_rate": Metric("Mean CO2 injection rate", "kg/s", "yearly_mass"),
    "co2_in_seal": Metric("CO2 in the seal", "kg"),
    "fracture_share": Metric("Highest share of the fracture pressure", "1", "percent"),
    "limit_reached_time": Metric("Pressure limit reached", "s", is_headline=False),
}


def measure(solved: Solved) -> dict[str, float]:
    return _pressures(solved) | _masses(solved)


def _pressures(solved: Solved) -> dict[str, float]:
    if (fracture := stated_fracture(solved.ledger.values())) is None:
        return {}
    every = loadings(solved.case, solved.result, fracture)
    found = {"fracture_share": max(float(loading.shares.max()) for loading in every)} if every else {}
    if fracture.limit:
        reached = [loading.first_above(fracture.limit * (1 - LIMIT_TOLERANCE)) for loading in every]
        if times := [time for time in reached if time is not None]:
            found["limit_reached_time"] = min(times)
    return found


def _masses(solved: Solved) -> dict[str, float]:
    case, result = solved.case, solved.result
    if co2_balance(case, result) is None:
        return {}
    injected, _ = co2_rates(case, result)
    found = {}
    if injected.any():
        found["co2_injection_rate"] = float(injected @ result.steps) / injection_time(case, result)
    if (seal := seal_cells(case)).size and result.field_times.size:
        held = [result.fields[name][-1, seal].sum() for name in CO2_STATES if name in result.fields]
        found |= {"co2_in_seal": float(sum(held))} if held else {}
    if (capacity := _capacity(solved)) is not None:
        found["co2_capacity"] = capacity
    return found


def _capacity(solved: Solved) -> float | None:
    """Return the CO2 that goes in before the limit is passed anywhere, or None where the limit held nothing back."""
    case, result, fracture = solved.case, solved.result, stated_fracture(solved.ledger.values())
    if fracture is None or not fracture.limit:
        return None
    injected, produced = co2_rates(case, result)
    stored = np.append(0.0, np.cumsum((injected - produced) * result.steps))
    every = loadings(case, result, fracture)
    if excess := first_excess(every, fracture.limit):
        return float(np.interp(excess[0], np.append(0.0, result.times), stored))
    at_the_end = [loading.shares[loading.shares > 0][-1] for loading in every if loading.well]
    return float(stored[-1]) if at_the_end and min(at_the_end) >= fracture.limit * (1 - LIMIT_TOLERANCE) else None
