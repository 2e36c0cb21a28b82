"""What a compositional model's wells produced and injected, component by component."""

from collections.abc import Iterable

import numpy as np

from jutulgpt.engines.packing import Floats
from jutulgpt.runs.flows import TRICKLE, first_rise
from jutulgpt.runs.gas_masses import fixed_composition, mass_rates
from jutulgpt.runs.solved import Metric, Solved
from jutulgpt.units.constants import DAY

BROKEN_THROUGH = 0.01
"""A component has reached a producer once its mole fraction there has risen by this much."""

METRICS = {
    "purity": Metric("Mole fraction in all gas produced", "1", "percent"),
    "lowest_purity": Metric("Lowest mole fraction produced", "1", "percent", is_headline=False),
    "final_purity": Metric("Last mole fraction produced", "1", "percent", is_headline=False),
    "component_injected": Metric("Mass injected", "kg"),
    "component_produced": Metric("Mass produced", "kg", is_headline=False),
    "component_in_place": Metric("Final mass in place", "kg", is_headline=False),
    "component_recovered": Metric("Share recovered", "1", "percent"),
    "component_breakthrough_time": Metric("Breakthrough", "s"),
}


def molar_rates(solved: Solved, wells: Iterable[str] | None = None, sign: int = -1) -> dict[str, Floats]:
    """Return the moles a second of each component that these wells, or all, produced. A sign of 1 gives injection."""
    result = solved.result
    histories = [result.wells[name] for name in (result.wells if wells is None else wells)]
    known = [history.component_rates for history in histories if history.component_rates]
    return {
        name: sum((np.maximum(sign * rates[name], 0) for rates in known), np.zeros_like(result.times)) / mass
        for name, mass in solved.case.molar_masses.items()
    }


def mole_fractions(solved: Solved, wells: Iterable[str] | None = None) -> dict[str, Floats]:
    """Return each component's share of the moles that were produced, without water, and NaN where none were."""
    rates = molar_rates(solved, wells)
    total = sum(rates.values(), np.zeros_like(solved.result.times))
    scale = max(rate.max(initial=0) for rate in (total, *molar_rates(solved, sign=1).values()))
    if not (flows := total > 1000 * TRICKLE * scale).any():
        return {}
    return {name: np.divide(rate, total, out=np.full_like(total, np.nan), where=flows) for name, rate in rates.items()}


def withdrawals(solved: Solved) -> list[slice]:
    """Return the steps of each unbroken stretch of production."""
    if not (fractions := mole_fractions(solved)):
        return []
    is_producing = np.isfinite(next(iter(fractions.values())))
    edges = np.flatnonzero(np.diff(is_producing, prepend=False, append=False))
    return [slice(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True)]


def mean_fractions(solved: Solved, steps: slice = slice(None)) -> dict[str, float]:
    """Return each component's share of all the moles that were produced in these steps."""
    moles = {name: float(rate[steps] @ solved.result.steps[steps]) for name, rate in molar_rates(solved).items()}
    return {name: amount / sum(moles.values()) for name, amount in moles.items()}


def stored_component(solved: Solved) -> str | None:
    """Return the component that sets the last gas injected most apart from the gas in place, or None if none was.

    A cushion goes in first, and so is not taken for what is stored.
    """
    rates = molar_rates(solved, sign=1)
    total = sum(rates.values(), np.zeros_like(solved.result.times))
    if not solved.result.balances or not total.any():
        return None
    last = np.flatnonzero(total > 1e-3 * total.max())[-1]
    held = {name: solved.result.balances[name].initial / mass for name, mass in solved.case.molar_masses.items()}
    injected = {name: rate[last] / total[last] for name, rate in rates.items() if rate[last]}
    excess = {name: round(share - held[name] / sum(held.values()), 4) for name, share in injected.items()}
    return max(injected, key=lambda name: (excess[name], injected[name]))


def co2_share(solved: Solved) -> Floats | float:
    """Return the mole fraction of CO2 in the gas that is produced in each step."""
    rates = {name.lower(): rate for name, rate in molar_rates(solved).items()}
    if "co2" not in rates:
        return fixed_composition(solved).get("co2", 0.0)
    total = sum(rates.values(), np.zeros_like(solved.result.times))
    return np.asarray(np.divide(rates["co2"], total, out=np.zeros_like(total), where=total > 0))


def breakthrough_time(solved: Solved, component: str) -> float | None:
    """Return when a component first reaches a well that never injects."""
    times = []
    for name, history in solved.result.wells.items():
        fraction = None if (history.total_rate > 0).any() else mole_fractions(solved, [name]).get(component)
        if fraction is not None and (time := first_rise(solved.result.times, fraction, BROKEN_THROUGH)) is not None:
            times.append(time)
    return min(times, default=None)


def measure(solved: Solved) -> dict[str, float]:
    """Return each component's metrics as NAME.COMPONENT."""
    if fixed_composition(solved):
        return _masses_of_a_fixed_gas(solved)
    found: dict[str, float | None] = {}
    fractions = mole_fractions(solved)
    means = mean_fractions(solved) if fractions else {}
    for name in solved.case.molar_masses if solved.result.balances else ():
        balance = solved.result.balances[name]
        found[f"component_in_place.{name}"] = balance.final
        if balance.injected:
            found[f"component_injected.{name}"] = balance.injected
            found[f"component_breakthrough_time.{name}"] = breakthrough_time(solved, name)
        if fractions:
            known = fractions[name][np.isfinite(fractions[name])]
            found |= {
                f"purity.{name}": means[name],
                f"lowest_purity.{name}": known.min(),
                f"final_purity.{name}": known[-1],
                f"component_produced.{name}": balance.produced,
                f"component_recovered.{name}": balance.produced / (balance.initial + balance.injected or np.inf),
            }
    return {name: value for name, value in found.items() if value is not None}


def _masses_of_a_fixed_gas(solved: Solved) -> dict[str, float]:
    """Return what was injected and produced of each component of a gas that is stored."""
    found, produced, steps = {}, mass_rates(solved, -1), solved.result.steps
    for name, rate in mass_rates(solved, 1).items():
        if rate.any():
            found[f"component_injected.{name}"] = float(rate @ steps)
            found[f"component_produced.{name}"] = float(produced[name] @ steps)
    return found


def purity_table(solved: Solved) -> dict[str, list[str] | Floats]:
    """Return the columns of components.csv, with a row for each well and step. It is empty without components."""
    result, masses = solved.result, solved.case.molar_masses
    wells = [name for name, history in result.wells.items() if history.component_rates]
    if not masses or not wells:
        return {}
    table: dict[str, list[str] | Floats] = {
        "well": [name for name in wells for _ in result.times],
        "time (day)": np.tile(result.times / DAY, len(wells)),
    }
    unknown, fractions = np.full_like(result.times, np.nan), [mole_fractions(solved, [well]) for well in wells]
    for name in masses:
        table[f"{name} in production (mole fraction)"] = np.concatenate([each.get(name, unknown) for each in fractions])
    for name in masses:
        for verb, sign in (("produced", -1), ("injected", 1)):
            flows = (np.maximum(sign * result.wells[well].component_rates[name], 0) * result.steps for well in wells)
            table[f"{name} {verb} (kg)"] = np.concatenate([np.cumsum(flow) for flow in flows])
    return table
