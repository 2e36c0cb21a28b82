"""The other values of a run, which bound a value that a study moves, or have to move with it."""

import math
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any

from jutulgpt.ledger.entries import Entry
from jutulgpt.ledger.keys import Key
from jutulgpt.planning.scenarios import GEOTHERMAL_GRADIENT, WATER_GRADIENT
from jutulgpt.studies.variations import magnitude

MOBILE = 0.1
"""The least span of saturation that is left to flow."""
BOUNDS = {"*.exponent": (1.0, math.inf), "*.endpoint": (0.05, 1.0), "fluid.oil.viscosity": (2e-4, math.inf)}
BOUNDS |= {"*.porosity": (0.01, 0.45), "fluid.oil.*density": (500.0, 1030.0)}


def _is_well_pressure(key: str) -> bool:
    return Key(key).name in ("bhp", "bhp_limit") and Key(key).parts[-3:-2] == ["wells"]


@dataclass(frozen=True)
class Surroundings:
    values: dict[str, Any]
    """The run's ledger."""
    stated: frozenset[str]
    assumed: frozenset[str]
    pressure: float
    """The mean pressure at the start, in Pa."""

    @classmethod
    def of(cls, ledger: list[Entry], pressure: float) -> "Surroundings":
        stated, assumed = (
            frozenset(entry.key for entry in ledger if entry.source == source and entry.value is not None)
            for source in ("user", "assumed")
        )
        return cls({entry.key: entry.value for entry in ledger}, stated, assumed, pressure)

    def number(self, key: str) -> float | None:
        return magnitude(self.values.get(key))

    def well_kind(self, key: str) -> str | None:
        """Return the kind of the well that a key is of."""
        well = key.rpartition(".")[0]
        return self.values.get(f"{well}.kind") or self.values.get(f"wells.{well.rpartition('.')[2]}.kind")

    def bounded(self, key: str, value: float) -> float:
        """Return the nearest value that is physically possible beside the run's other values."""
        if key.endswith((".residual", ".trapped_saturation")) or key == "initial.water_saturation":
            low, high = self._saturation_bounds(key)
        elif key == "initial.pressure":
            low, high = self._pressure_bounds()
        elif key.endswith(".temperature") and key != "initial.temperature":
            low, high = 275.0, (self.number("initial.temperature") or math.inf) - 5
        else:
            low, high = next((ends for name, ends in BOUNDS.items() if fnmatchcase(key, name)), (-math.inf, math.inf))
        return min(max(value, low), high) if low <= high else self.values[key]

    def _saturation_bounds(self, key: str) -> tuple[float, float]:
        curves = key[: key.index("curves") + len("curves")] if "curves" in key else "curves"
        connate = self.number(f"{curves}.water.residual") or 0.0
        residual = self.number(f"{curves}.oil.residual") or self.number(f"{curves}.gas.residual") or 0.0
        trapped, initial = self.number(f"{curves}.trapped_saturation"), self.number("initial.water_saturation")
        if key == "initial.water_saturation":
            return connate, round(1 - MOBILE - residual, 12)
        if key.endswith(".water.residual"):
            highest = round(1 - MOBILE - (trapped or residual), 12)
            is_fixed = initial is not None and "initial.water_saturation" not in self.assumed
            return 0.0, min(highest, initial) if is_fixed and initial else highest
        highest = round(1 - MOBILE - (max(connate, initial) if initial and initial < 1 else connate), 12)
        return (residual, highest) if key.endswith(".trapped_saturation") else (0.0, min(highest, trapped or 1.0))

    def _pressure_bounds(self) -> tuple[float, float]:
        """Return the initial pressures between which each well on a given pressure keeps a tenth of its drawdown."""
        low, high, initial = 0.0, math.inf, self.values["initial.pressure"]
        for key in filter(_is_well_pressure, self.values.keys() - self.assumed):
            if pressure := self.number(key):
                bound = pressure + 0.1 * (initial - pressure)
                low, high = (low, min(high, bound)) if self.well_kind(key) == "injector" else (max(low, bound), high)
        return low, high

    def with_followers(self, key: str, value: Any) -> dict[str, Any]:
        """Return the value under its key, with the assumed values that must move along for the case to hold."""
        moved = {key: value}
        if not isinstance(value, float) or not isinstance(present := self.values.get(key), int | float):
            return moved
        change = value - present
        if key == "curves.water.residual" and self.values.get("initial.water_saturation") == present:
            moved["initial.water_saturation"] = value
        elif key == "grid.top_depth":
            gradient = self.number("initial.temperature_gradient") or GEOTHERMAL_GRADIENT
            rises = {"initial.temperature": gradient * change, "initial.contact_depth": change}
            moved |= {name: self.values[name] + rise for name, rise in rises.items() if name in self.assumed}
            if "initial.pressure" in self.assumed:
                pressure = self.bounded("initial.pressure", self.values["initial.pressure"] + WATER_GRADIENT * change)
                moved |= self.with_followers("initial.pressure", pressure)
        elif key == "initial.pressure":
            # Each well keeps its drawdown, but no producer is drawn below a tenth of its pressure.
            wells = {name: self.values[name] for name in sorted(self.assumed) if _is_well_pressure(name)}
            moved |= {name: max(pressure + change, 0.1 * pressure) for name, pressure in wells.items()}
        return {name: amount for name, amount in moved.items() if name == key or name in self.assumed}
