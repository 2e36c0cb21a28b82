"""A tracer's balance, from what the wells moved of it."""

import numpy as np

from jutulgpt.engines.result import Balance, Result


def tracer_balance(result: Result, tracer: str, initial: float, final: float, until: float = np.inf) -> Balance:
    """Return the balance up to the time at which `final` was measured."""
    steps = np.where(result.times <= until, result.steps, 0.0)
    flows = np.array([history.tracer_rates[tracer] * steps for history in result.wells.values()])
    injected, produced = flows.clip(min=0).sum(), (-flows).clip(min=0).sum()
    return Balance(initial=max(initial, 0.0), final=max(final, 0.0), injected=injected, produced=produced)
