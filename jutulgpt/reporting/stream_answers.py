"""Answers about what the produced stream holds: its purity, and tracers."""

import numpy as np

from jutulgpt.reporting.asked import Asked
from jutulgpt.reporting.units import shown, time_unit
from jutulgpt.reporting.values import listed, mass, percentage, quantity
from jutulgpt.runs import purity as measured
from jutulgpt.runs.gas_masses import fixed_composition
from jutulgpt.runs.tracers import arrivals, first_injected
from jutulgpt.spec.compositions import label

_MOST_TRACERS = 3


def masses(asked: Asked) -> str | None:
    """Tell how much of a named gas goes in, how much of it is produced, and what that leaves in store."""
    fixed = fixed_composition(asked.solved)
    name = max(fixed, key=fixed.__getitem__) if fixed else measured.stored_component(asked.solved)
    if name is None or not (injected := asked.metrics.get(f"component_injected.{name}")):
        return None
    went_in = f"{mass(injected)} of {label(name)} is injected in {asked.duration}"
    if not (produced := asked.metrics.get(f"component_produced.{name}")):
        return f"{went_in}, and no gas is produced."
    left = f"which leaves {mass(injected - produced)} in store"
    if produced > injected:
        left = f"which takes {mass(produced - injected)} of what was there"
    unmixed = " The model has one gas, so nothing mixes with it." if fixed else ""
    return f"{went_in} and {mass(produced)} is produced, {left}.{unmixed}"


def purity(asked: Asked) -> str | None:
    """Tell how pure the injected component is in what is produced, or how much of it went in if nothing is."""
    solved = asked.solved
    if (stored := measured.stored_component(solved)) is None or not (stretches := measured.withdrawals(solved)):
        return masses(asked)
    overall = (
        f"The produced gas is {asked.text(f'purity.{stored}')} {label(stored)} by moles over the run, and "
        f"{asked.text(f'component_recovered.{stored}')} of the {label(stored)} is recovered."
    )
    if len(stretches) == 1:
        arrival = asked.metrics.get(f"component_breakthrough_time.{stored}")
        reaches = "" if arrival is None else f"It reaches a producer after {asked.when(arrival)}. "
        return f"{overall} {reaches}Its share at the end is {asked.text(f'final_purity.{stored}')}."
    first, last = (percentage(measured.mean_fractions(solved, stretches[n])[stored]) for n in (0, -1))
    fractions = measured.mole_fractions(solved)[stored]
    lows = [fractions[stretch].min() for stretch in stretches]
    return (
        f"{overall} The mean is {first} in the first withdrawal and {last} in the last. The lowest at any time is "
        f"{percentage(min(lows))}, in withdrawal {np.argmin(lows) + 1} of {len(lows)}."
    )


def tracers(asked: Asked) -> str | None:
    """Tell where and when each tracer first arrives, and how much of it comes back."""
    every, told = arrivals(asked.solved), []
    names = [name for name in asked.solved.result.tracer_balances if asked.has(f"tracer_recovered.{name}")]
    for name in names[:_MOST_TRACERS]:
        seen = {each.well: each.breakthrough for each in every if each.tracer == name and each.breakthrough is not None}
        if not seen:
            told.append(f"The tracer {name} reaches no producer in {asked.duration}.")
            continue
        first = sorted(seen.items(), key=lambda item: item[1])[:_MOST_TRACERS]
        start = first_injected(asked.solved, name)
        places = listed([f"{well} {_since_release(asked, time, start)}" for well, time in first])
        told.append(f"The tracer {name} reaches {places}, and {asked.text(f'tracer_recovered.{name}')} is recovered.")
        told.append(f"Its highest concentration is {asked.text(f'tracer_peak_concentration.{name}')}.")
        if asked.has(f"tracer_residence_time.{name}"):
            told.append(f"Its mean residence time is {asked.text(f'tracer_residence_time.{name}')}.")
    return " ".join(told) or None


def _since_release(asked: Asked, time: float, start: float) -> str:
    if not start:
        return f"after {asked.when(time)}"
    travel = quantity(time - start, shown(time_unit(time - start)), 3)
    return f"after {asked.when(time)} of the run, which is {travel} after it first goes in"
