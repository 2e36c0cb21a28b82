"""The metrics of oil with gas in it."""

import numpy as np

from jutulgpt.engines.packing import Floats
from jutulgpt.runs.solved import Metric, Solved
from jutulgpt.runs.states import initial_mean_pressure

METRICS = {
    "bubble_point_time": Metric("Mean pressure below the bubble point after", "s"),
    "total_gas_in_place": Metric("Original gas in place, free and dissolved", "m^3", "gas", is_headline=False),
    "free_gas_in_place": Metric("Original free gas in place", "m^3", "gas", is_headline=False),
}


def measure(solved: Solved) -> dict[str, float]:
    """Return the gas in place and, if the mean pressure falls through the bubble point, the time at which it does."""
    case, result = solved.case, solved.result
    gas, balance = case.phase("gas"), result.balances.get("gas")
    if case.physics != "black_oil" or gas is None or balance is None:
        return {}
    found = {"total_gas_in_place": balance.initial / gas.surface_density}
    if gas.density is not None and gas.saturation.any():
        found["free_gas_in_place"] = float(case.pore_volume @ (gas.saturation * gas.density)) / gas.surface_density
    bubble_point = solved.value("fluid.oil.bubble_point")
    pressures, times = np.append(initial_mean_pressure(case), result.mean_pressure), np.append(0.0, result.times)
    # Oil beside free gas is saturated from the start, whatever the mean pressure is.
    if isinstance(bubble_point, float) and not gas.saturation.any() and pressures.min() < bubble_point < pressures[0]:
        found["bubble_point_time"] = _crossing(times, pressures, bubble_point)
    return found


def _crossing(times: Floats, pressures: Floats, level: float) -> float:
    """Return when the pressure first reaches the level.

    Free gas slows the fall many times over, so a straight line across the step that holds the bubble point would
    reach it too late. The line goes on from the step before, where that is steeper.
    """
    after = int(np.argmax(pressures < level))
    steps = slice(max(after - 2, 0), after + 1)
    steepest = (np.diff(pressures[steps]) / np.diff(times[steps])).min()
    return float(times[after - 1] + (level - pressures[after - 1]) / steepest)
