"""The controls that were in force for a well, and what it achieved in the terms of each."""

import itertools
from collections.abc import Iterator

import numpy as np

from jutulgpt.engines.case import SURFACE_RATES, Case, Control
from jutulgpt.engines.packing import Floats
from jutulgpt.engines.result import Result, WellHistory

TOLERANCE = 0.02
PHASES_OF = {"oil_rate": ("oil",), "water_rate": ("water",), "gas_rate": ("gas",), "liquid_rate": ("oil", "water")}
_MOST_NAMED = 40


def controls_in_force(case: Case, result: Result, name: str) -> Iterator[tuple[Control, range]]:
    """Yield each control that was in force for a well, with the solver's steps for which it was."""
    if not (starts := result.wells[name].in_force):
        periods = np.searchsorted([period.end for period in case.periods[:-1]], result.times - result.steps / 2)
        indices, firsts = np.unique(periods, return_index=True)
        starts = {int(first): case.periods[index].controls[name] for index, first in zip(indices, firsts, strict=True)}
    for first, end in itertools.pairwise([*starts, result.times.size]):
        yield starts[first], range(first, end)


def achieved(history: WellHistory, control: Control, target: str | None) -> Floats | None:
    """Return the quantity that a target names, positive in the direction that the control asks for."""
    sign = 1 if control.kind == "injector" else -1
    if target in ("bhp", "thp"):
        return history.bhp if target == "bhp" else history.thp
    if target in SURFACE_RATES and sign > 0 and control.density and history.mass_rate is not None:
        return history.mass_rate / control.density
    if target in SURFACE_RATES:
        chosen = [rate for phase, rate in history.rates.items() if phase in PHASES_OF.get(target, (phase,))]
        return sign * sum(chosen, np.zeros_like(history.bhp))
    other = {"mass_rate": history.mass_rate, "reservoir_rate": history.reservoir_rate}.get(target or "")
    return None if other is None else sign * other


def listed(wells: list[str], noun: str) -> str:
    """Return "Well A", or "Wells A, B and C"."""
    if len(wells) == 1:
        return f"{noun} {wells[0]}"
    last = wells[-1] if len(wells) <= _MOST_NAMED else f"{len(wells) - _MOST_NAMED + 1} more"
    return f"{noun}s {', '.join(wells[: min(len(wells), _MOST_NAMED) - 1])} and {last}"
