"""The CO2 that the wells move, and that which passes the seal."""

import numpy as np

from jutulgpt.engines.case import Case
from jutulgpt.engines.packing import Floats
from jutulgpt.engines.result import Balance, Result
from jutulgpt.runs.flows import TRICKLE, Flows
from jutulgpt.runs.states import ABOVE_SEAL, regions

CO2_STATES = ("co2_mobile", "co2_trapped", "co2_dissolved")


def co2_balance(case: Case, result: Result) -> Balance | None:
    if case.physics != "co2_brine" and not any(name in result.fields for name in CO2_STATES):
        return None
    balances = {name.lower(): balance for name, balance in result.balances.items()}
    return balances.get("co2") or balances.get("gas")


def co2_rates(case: Case, result: Result) -> tuple[Floats, Floats]:
    """Return the kg/s of CO2 that are injected and produced: the mass balance's totals, timed as the gas flows."""
    flows, balance = Flows.of(result), co2_balance(case, result)
    assert balance is not None

    def spread(mass: float, *rates: Floats) -> Floats:
        rate = next((rate for rate in rates if rate.any()), None)
        return np.zeros_like(result.times) if rate is None else rate * mass / flows.total(rate)

    return (
        spread(balance.injected, flows.injected["gas"], flows.injected["water"]),
        spread(balance.produced, flows.produced["gas"], flows.produced["water"]),
    )


def injection_time(case: Case, result: Result) -> float:
    """Return the seconds in which CO2 goes in, or in which an injector is open to a reservoir that takes no more."""
    rate, middles = co2_rates(case, result)[0], result.times - result.steps / 2
    is_injecting = rate > TRICKLE * rate.max()
    for period in case.periods:
        if any(control.kind == "injector" and not control.provisional for control in period.controls.values()):
            is_injecting |= (period.start < middles) & (middles < period.end)
    return float(result.steps[is_injecting].sum())


def escaped_above_seal(case: Case, result: Result) -> float | None:
    """Return the kilograms of CO2 that left the model from above its seal, or None where the engine cannot tell."""
    outflow = {name.lower(): masses for name, masses in result.boundary_outflow.items()}
    masses = outflow.get("co2", outflow.get("gas"))
    return None if masses is None else float(masses[regions(case)[ABOVE_SEAL]].sum())


def leaked_by_step(case: Case, result: Result) -> Floats:
    """Return the kg/s of CO2 that pass the seal. What leaves the model above it is timed as the rest is."""
    cells, held = regions(case).get(ABOVE_SEAL), [result.fields[name] for name in CO2_STATES if name in result.fields]
    if cells is None or not held or not result.field_times.size:
        return np.zeros_like(result.times)
    above = np.maximum.accumulate(sum(masses[:, cells].sum(axis=1) for masses in held))
    if above[-1] > 0:
        final = sum(masses[-1, cells].sum() for masses in held) + (escaped_above_seal(case, result) or 0.0)
        above = above * final / above[-1]
    by_step = np.interp(result.times, np.append(0.0, result.field_times), np.append(0.0, above))
    return np.asarray(np.diff(by_step, prepend=0.0) / result.steps)
