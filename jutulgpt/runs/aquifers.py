"""The water that aquifers supplied."""

from jutulgpt.runs.solved import Metric, Solved

METRICS = {"aquifer_influx": Metric("Water influx from aquifers", "m^3", "liquid")}


def measure(solved: Solved) -> dict[str, float]:
    """Return the net surface volume that all aquifers gave and, where there are several, that of each."""
    result = solved.result
    each = {f"aquifer_influx.{name}": float(rates @ result.steps) for name, rates in result.aquifer_influx.items()}
    return {"aquifer_influx": sum(each.values())} | (each if len(each) > 1 else {}) if each else {}
