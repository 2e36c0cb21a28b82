"""What came back of each tracer: its concentration at each well, when it arrived, and how much of it."""

from dataclasses import dataclass

import numpy as np

from jutulgpt.engines.packing import Floats
from jutulgpt.runs.flows import TRICKLE
from jutulgpt.runs.solved import Metric, Solved
from jutulgpt.units.constants import DAY

DETECTED = 0.01
"""A tracer has broken through when its concentration reaches this share of its highest at that well."""
_FAINT = 1e-4
"""A well that gave less than this share of a tracer has seen only the smearing of its front."""
_NEARLY_ALL = 0.95

METRICS = {
    "tracer_injected": Metric("Tracer injected", "kg", "small_mass", is_headline=False),
    "tracer_recovered": Metric("Tracer recovered", "1", "percent"),
    "tracer_breakthrough_time": Metric("Tracer breakthrough", "s"),
    "tracer_residence_time": Metric("Mean residence time of tracer", "s"),
    "tracer_peak_concentration": Metric("Highest concentration of tracer", "1", "ppm", is_headline=False),
}


@dataclass(frozen=True)
class Arrival:
    """One tracer at one well that produces its carrier."""

    tracer: str
    well: str
    concentration: Floats
    """It is a mass fraction in each step, and NaN while the well produces none of the carrier."""
    recovered: Floats
    """It is the share of all that was injected which this well has given back by the end of each step."""
    breakthrough: float | None
    """It counts from the start of the run."""


def injected_concentration(solved: Solved, tracer: str) -> float:
    """Return the mass fraction that an engine's concentration of one stands for."""
    mass, marked = solved.value(f"tracers.{tracer}.mass"), solved.result.tracer_balances[tracer].injected
    return float(mass / marked if mass and marked else solved.value(f"tracers.{tracer}.concentration") or 1.0)


def arrivals(solved: Solved) -> list[Arrival]:
    """Return each injected tracer at each well that produces its carrier."""
    result, found = solved.result, []
    for tracer, balance in result.tracer_balances.items():
        carrier = solved.case.phase(solved.case.tracers.get(tracer, ""))
        for well, history in result.wells.items() if carrier and balance.injected else ():
            assert carrier is not None
            flow = np.maximum(-history.rates[carrier.name], 0) * carrier.surface_density
            if not (flows := flow > TRICKLE * np.abs(history.total_rate).max() * carrier.surface_density).any():
                continue
            marked = np.maximum(-history.tracer_rates[tracer], 0)
            share = np.divide(marked, flow, out=np.full_like(flow, np.nan), where=flows)
            recovered = np.cumsum(marked * result.steps) / balance.injected
            first = _first_seen(result.times, share) if recovered[-1] >= _FAINT else None
            found.append(Arrival(tracer, well, share * injected_concentration(solved, tracer), recovered, first))
    return found


def _first_seen(times: Floats, share: Floats) -> float:
    level = DETECTED * np.nanmax(share)
    step = int(np.flatnonzero(share >= level)[0])
    before = times[step - 1] if step else 0.0
    if not step or np.isnan(share[step - 1]):
        return float(before)
    return float(np.interp(level, share[step - 1 : step + 1], [before, times[step]]))


def first_injected(solved: Solved, tracer: str) -> float:
    """Return the start of the first step in which a well injects the tracer."""
    result = solved.result
    rate = np.max([history.tracer_rates[tracer] for history in result.wells.values()], axis=0)
    step = int(np.argmax(rate > TRICKLE * rate.max()))
    return float(result.times[step - 1]) if step else 0.0


def residence_time(solved: Solved, tracer: str) -> float | None:
    """Return the mean time from injection to production, or None until nearly all of the tracer has come back."""
    result = solved.result
    flows = np.array([history.tracer_rates[tracer] * result.steps for history in result.wells.values()])
    injected, produced = flows.clip(min=0).sum(axis=0), (-flows).clip(min=0).sum(axis=0)
    if not injected.any() or produced.sum() < _NEARLY_ALL * injected.sum():
        return None
    middles = result.times - result.steps / 2
    return float(np.average(middles, weights=produced) - np.average(middles, weights=injected))


def measure(solved: Solved) -> dict[str, float]:
    """Return each tracer's metrics over all wells as NAME.TRACER."""
    found: dict[str, float | None] = {}
    every = arrivals(solved)
    for tracer, balance in solved.result.tracer_balances.items():
        if not balance.injected:
            continue
        seen = [arrival for arrival in every if arrival.tracer == tracer and arrival.breakthrough is not None]
        found |= {
            f"tracer_injected.{tracer}": balance.injected * injected_concentration(solved, tracer),
            f"tracer_recovered.{tracer}": balance.produced / balance.injected,
            f"tracer_breakthrough_time.{tracer}": min((each.breakthrough or 0.0 for each in seen), default=None),
            f"tracer_residence_time.{tracer}": residence_time(solved, tracer),
            f"tracer_peak_concentration.{tracer}": max((np.nanmax(each.concentration) for each in seen), default=None),
        }
    return {name: value for name, value in found.items() if value is not None}


def tracer_table(solved: Solved) -> dict[str, list[str] | Floats]:
    """Return the columns of tracers.csv, with a row for each tracer, well and step. It is empty without tracers."""
    every, days = arrivals(solved), solved.result.times / DAY
    if not every:
        return {}
    return {
        "tracer": [arrival.tracer for arrival in every for _ in days],
        "well": [arrival.well for arrival in every for _ in days],
        "time (day)": np.tile(days, len(every)),
        "concentration (ppm)": 1e6 * np.concatenate([arrival.concentration for arrival in every]),
        "recovered (fraction)": np.concatenate([arrival.recovered for arrival in every]),
    }
