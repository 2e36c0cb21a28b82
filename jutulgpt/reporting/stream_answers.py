"""Answers about what the produced stream holds: its purity, and tracers."""

import numpy as np

from jutulgpt.reporting.asked import Asked
from jutulgpt.reporting.values import listed, percentage
from jutulgpt.runs import purity as measured
from jutulgpt.runs.tracers import arrivals
from jutulgpt.spec.compositions import label

_MOST_TRACERS = 3


def purity(asked: Asked) -> str | None:
    """Tell how pure the injected component is in what is produced, or how much of it went in if nothing is."""
    solved = asked.solved
    if (stored := measured.stored_component(solved)) is None:
        return None
    if not (stretches := measured.withdrawals(solved)):
        return f"{asked.text(f'component_injected.{stored}')} of {label(stored)} is injected, and no gas is produced."
    overall = (
        f"The produced gas is {asked.text(f'purity.{stored}')} {label(stored)} by moles over the run, and "
        f"{asked.text(f'component_recovered.{stored}')} of the {label(stored)} is recovered."
    )
    if len(stretches) == 1:
        arrival = asked.metrics.get(f"component_breakthrough_time.{stored}")
        reaches = "" if arrival is None else f"It reaches a producer after {asked.when(arrival)}. "
        return f"{overall} {reaches}Its share at the end is {asked.text(f'final_purity.{stored}')}."
    first, last = (percentage(measured.mean_fractions(solved, stretches[n])[stored]) for n in (0, -1))
    lowest = percentage(np.min(measured.mole_fractions(solved)[stored][stretches[-1]]))
    return f"{overall} The mean is {first} in the first withdrawal and {last} in the last, whose lowest is {lowest}."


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
        places = listed([f"{well} after {asked.when(time)}" for well, time in first])
        told.append(f"The tracer {name} reaches {places}, and {asked.text(f'tracer_recovered.{name}')} is recovered.")
    return " ".join(told) or None
