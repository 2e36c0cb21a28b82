"""How much of the CO2 in a storage model would stay if water flooded each cell now."""

import numpy as np

from jutulgpt.engines.decks.curves import saturation_tables
from jutulgpt.engines.opm.outputs import Outputs
from jutulgpt.engines.packing import Floats

_KILLOUGH_MODIFIER = 0.1
"""Flow's default for item 4 of EHYSTR."""


def inventory(outputs: Outputs, mass: Floats, saturation: Floats) -> dict[str, Floats]:
    """Return the mobile, trapped and dissolved CO2, given its kilograms and saturation by (report time, cell)."""
    immobile = _immobile_saturation(outputs, saturation)
    trapped = mass * np.divide(immobile, saturation, out=np.ones_like(mass), where=saturation > immobile)
    return {"co2_mobile": mass - trapped, "co2_trapped": trapped, "co2_dissolved": np.zeros_like(mass)}


def _immobile_saturation(outputs: Outputs, saturation: Floats) -> Floats:
    """Return the gas that would stay. With hysteresis that is Killough's form of Land's relation, as in Flow."""
    init = outputs.arrays("INIT")
    tables = [table for name in ("SGWFN", "SGFN", "GSF") for table in saturation_tables(outputs.deck, name)]
    critical = np.array([table[~(table[:, 1] > 0) & ~np.isnan(table[:, 1]), 0].max(initial=0.0) for table in tables])
    regions = init.get("SATNUM").astype(int) - 1
    drainage: Floats = critical[regions]
    hysteresis = outputs.deck.last("EHYSTR")
    if not hysteresis or "IMBNUM" not in init:
        return drainage
    most_trapped = (critical[init.get("IMBNUM").astype(int) - 1] - drainage).clip(min=1e-12)
    fullest = np.array([table[-1, 0] for table in tables])[regions]
    land = 1 / most_trapped - 1 / (fullest - drainage)
    modifier = hysteresis.number(3)
    highest = np.maximum.accumulate(np.maximum(saturation, outputs.saturations(outputs.initial)["gas"]))
    entered = (highest - drainage).clip(min=0)
    killough = 1 + (_KILLOUGH_MODIFIER if modifier is None else modifier) * (fullest - highest)
    return np.asarray(drainage + entered / (killough + land * entered))
