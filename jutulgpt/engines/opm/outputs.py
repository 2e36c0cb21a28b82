"""Flow's binary output files, in SI units."""

from functools import cached_property
from pathlib import Path

import numpy as np
from opm.io.ecl import EclFile

from jutulgpt.engines.case import IMMOBILE, PhaseName
from jutulgpt.engines.decks import fluids
from jutulgpt.engines.decks.curves import gives_gas_pressure
from jutulgpt.engines.decks.deck import Deck
from jutulgpt.engines.opm.working_copy import NAME
from jutulgpt.engines.packing import Floats
from jutulgpt.units.systems import Quantity


class Arrays:
    """One output file."""

    def __init__(self, path: Path, deck: Deck) -> None:
        self._file = EclFile(str(path))
        self._units = deck.units

    def __contains__(self, name: str) -> bool:
        return name in self._file

    def get(self, name: str, quantity: Quantity = "ratio") -> Floats:
        return np.asarray(self._file[name], dtype=np.float64) * self._units[quantity].factor

    def density(self, phase: PhaseName) -> Floats:
        return self.get(f"{phase[:3].upper()}_DEN", "density")

    def is_mobile(self, phase: PhaseName) -> bool | None:
        name = f"{phase[:3].upper()}KR"
        return bool(self.get(name).max() > IMMOBILE) if name in self else None

    def viscosity(self, phase: PhaseName) -> Floats:
        return self.get(f"{phase[:3].upper()}_VISC", "viscosity")


class Outputs:
    def __init__(self, folder: Path, deck: Deck) -> None:
        self.deck = deck
        self._folder = folder
        self._gives_gas_pressure = gives_gas_pressure(deck)

    def path(self, suffix: str) -> Path:
        return self._folder / f"{NAME}.{suffix}"

    def arrays(self, suffix: str) -> Arrays:
        return Arrays(self.path(suffix), self.deck)

    @cached_property
    def initial(self) -> Arrays:
        return self.arrays("X0000")

    def state(self, report: int) -> Arrays:
        """Return the restart file at the end of a report step, counted from zero."""
        return self.arrays(f"X{report + 1:04}")

    def pressure(self, state: Arrays) -> Floats:
        return state.get("PRESSURE", "pressure") - self.pressure_offset(state)

    def pressure_offset(self, state: Arrays) -> Floats:
        """Return how far Flow's pressure lies above ours, which in CO2 storage is the brine's."""
        return state.get("PCGW", "pressure") if self._gives_gas_pressure else np.zeros(1)

    def saturations(self, state: Arrays) -> dict[PhaseName, Floats]:
        """Return each phase's saturation. Flow leaves out the last phase, which fills the rest."""
        names: dict[PhaseName, str] = {"water": "SWAT", "gas": "SGAS"}
        written = {phase: state.get(name) for phase, name in names.items() if name in state}
        rest = np.ones_like(state.get("PRESSURE")) - sum(written.values())
        # Single precision can put the rest a rounding error below zero.
        rest[(rest < 0) & (rest > -1e-6)] = 0.0
        return {phase: written.get(phase, rest) for phase in self.deck.phases}

    def surface_density(self, phase: PhaseName) -> float:
        """Return that of the first PVT region. Flow conserves surface volumes, so one keeps the balance exact."""
        stated = None if self.deck.last("CO2STORE", "H2STORE") else fluids.surface_density(self.deck, phase)
        if stated is not None:
            return stated
        letter, units = phase[0].upper(), self.deck.units
        shrinkage = self.initial.get(f"1OVERB{letter}", volume_of(phase))[0] / units["reservoir_volume"].factor
        return float(self.initial.density(phase)[0] / shrinkage)


def volume_of(phase: PhaseName) -> Quantity:
    return "gas_volume" if phase == "gas" else "liquid_volume"
