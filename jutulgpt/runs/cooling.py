"""When a geothermal model's produced water has cooled by as much as its spec states."""

import numpy as np

from jutulgpt.runs.flows import first_rise, production_temperature
from jutulgpt.runs.solved import Metric, Solved

METRICS = {"cooling_time": Metric("Time to the stated cooling", "s")}


def measure(solved: Solved) -> dict[str, float]:
    """Return when the water of all producers together first lies the threshold below its warmest so far."""
    if not (threshold := solved.value("rock.thermal.cooling_threshold")):
        return {}
    temperature = production_temperature(solved.result)
    time = first_rise(solved.result.times, np.fmax.accumulate(temperature) - temperature, threshold)
    return {} if time is None else {"cooling_time": time}
