"""What Flow found of a deck's tracers, added to the neutral result."""

import numpy as np

from jutulgpt.engines.opm.outputs import Outputs, volume_of
from jutulgpt.engines.opm.summary import Summary
from jutulgpt.engines.opm.tracers import deck_tracers
from jutulgpt.engines.result import Result
from jutulgpt.engines.tracers import tracer_balance


def with_tracers(result: Result, outputs: Outputs, summary: Summary) -> Result:
    """Return the result with each tracer's rates, concentrations and balance. The balance ends at the last report."""
    states = [outputs.state(step) for step in range(result.field_times.size)] if deck_tracers(outputs.deck) else []
    for code, name, phase in deck_tracers(outputs.deck) if states else ():
        density = outputs.surface_density(phase)
        for well, history in result.wells.items():
            injected, produced = (summary.well(f"WT{way}RF{code}", well, "liquid_rate") for way in "IP")
            # Unlike Flow's other rates, these already count the well's uptime.
            history.tracer_rates[name] = (injected - produced) * density
        result.fields[f"tracer_{name}"] = np.array([state.get(f"{code}F") for state in states])
        in_place = states[-1].get(f"FIP{phase[:3].upper()}", volume_of(phase)) * density
        final = float(result.fields[f"tracer_{name}"][-1] @ in_place)
        result.tracer_balances[name] = tracer_balance(result, name, 0.0, final, until=result.field_times[-1])
    return result
