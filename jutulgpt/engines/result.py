"""What an engine computed, in neutral terms and SI units. Flow into the reservoir is positive."""

import numpy as np

from jutulgpt.engines.case import Control, PhaseName
from jutulgpt.engines.packing import Floats, Packed


class WellHistory(Packed):
    """One value for each of the solver's own steps."""

    bhp: Floats
    rates: dict[PhaseName, Floats]
    """Surface volume a second."""
    mass_rate: Floats | None = None
    reservoir_rate: Floats | None = None
    temperature: Floats | None = None
    thp: Floats | None = None
    control: list[str]
    """The `Target` that held the well in each step, "shut", or "stopped" (shut at the surface only)."""
    in_force: dict[int, Control] = {}
    """The control that the simulator reports, at each step where it changes. If empty, the case's periods hold."""

    def while_open(self, values: Floats) -> Floats:
        """NaN where the well is shut. It is then cut off from the rock, and its own state says nothing."""
        return np.where(np.array(self.control) == "shut", np.nan, values)


class Balance(Packed):
    """Kilograms of one component. Flows are summed from fluxes over the solver's steps, never from the change."""

    initial: float
    final: float
    injected: float
    produced: float
    inflow: float = 0.0
    """Through boundaries, aquifers and source terms, as is the outflow. All six are at least zero."""
    outflow: float = 0.0
    rounding: float = 0.0
    """The most by which the simulator's rounded output can have put these flows off."""


class Effort(Packed):
    iterations: int = 0
    cuts: int = 0
    seconds: float = 0.0
    diagnosis: str | None = None
    """Why steps were cut: the equations and places that would not converge."""


class Result(Packed):
    times: Floats
    """Seconds from the start to the end of each of the solver's own steps. Empty if none was solved."""
    wells: dict[str, WellHistory]
    mean_pressure: Floats
    """Weighted by pore volume, for each of `times`."""
    balances: dict[str, Balance]
    field_times: Floats
    """The report times that were reached."""
    fields: dict[str, Floats]
    """(report times, cells): `pressure`, `PHASE_saturation` and, where the physics has them, `temperature` and the
    kilograms of `co2_mobile`, `co2_trapped` and `co2_dissolved`."""
    boundary_outflow: dict[str, Floats] = {}
    """For each component, the kilograms that left each cell through open boundaries over the whole run."""
    effort: Effort = Effort()
    ended_by: str | None = None
    """The instruction in the program that ended the run before the end of its schedule, such as a deck's EXIT."""
    reloaded: bool = False
    """Some or all of it was read from an earlier run's output, not solved."""

    @property
    def steps(self) -> Floats:
        return np.diff(self.times, prepend=0.0)
