"""What an engine computed, in neutral terms and SI units. Flow into the reservoir is positive."""

import math

import numpy as np

from jutulgpt.engines.case import Aquifer, Control, PhaseName
from jutulgpt.engines.packing import Floats, Indices, Packed, Singles

_MOST_DENSITIES = 2_000_000
"""A result keeps about this many values of density, which take 8 MB."""


class WellHistory(Packed):
    """What a well did, with one value for each of the solver's own steps."""

    bhp: Floats
    rates: dict[PhaseName, Floats]
    """These are surface volumes a second."""
    mass_rate: Floats | None = None
    reservoir_rate: Floats | None = None
    temperature: Floats | None = None
    thp: Floats | None = None
    component_rates: dict[str, Floats] = {}
    """These are kilograms a second. Only a compositional model has them."""
    tracer_rates: dict[str, Floats] = {}
    """Each is the carrier's kilograms a second times the engine's concentration, which a spec injects as one."""
    control: list[str]
    """Each is the `Target` that held the well, "shut", or "stopped" (shut at the surface only)."""
    well_indices: dict[int, Floats] = {}
    """Where the run itself may change perforations, each of `Well.cells` has this index from each of these steps on."""
    in_force: dict[int, Control] = {}
    """The simulator reports this control from each of these steps on. If there are none, the case's periods hold."""

    @property
    def total_rate(self) -> Floats:
        """The surface rates of all phases together."""
        return sum(self.rates.values(), np.zeros_like(self.bhp))

    def while_open(self, values: Floats) -> Floats:
        """Return the values with NaN where the well is shut. It is then cut off, and its own state says nothing."""
        return np.where(np.array(self.control) == "shut", np.nan, values)


class Balance(Packed):
    """The kilograms of one component. Flows are summed over the solver's steps, never taken from the change."""

    initial: float
    final: float
    injected: float
    produced: float
    inflow: float = 0.0
    """This and the outflow pass through boundaries, aquifers and source terms. All six are at least zero."""
    outflow: float = 0.0
    rounding: float = 0.0
    """The simulator's rounded output can have put these flows off by this much at most."""


class Effort(Packed):
    """The work that a solve took."""

    iterations: int = 0
    cuts: int = 0
    seconds: float = 0.0
    diagnosis: str | None = None
    """It says why steps were cut, naming the equations and places that would not converge."""


class Densities(Packed):
    """Each phase's density in every cell, in kg/m³ at the cell's own conditions and with all that is dissolved."""

    reports: Indices
    """They are kept at these positions in `Result.field_times`. A large model has them at fewer than all."""
    phases: dict[PhaseName, Singles]
    """Each array has a row for each of `reports`."""


def density_reports(reports: int, values_each: int) -> list[int]:
    """Return the report steps at which to keep densities: all that there is room for, evenly back from the last."""
    room = max(_MOST_DENSITIES // values_each, 1)
    stride = max(math.ceil(reports / room), 1)
    return list(range(reports - 1, -1, -stride))[::-1]


class Result(Packed):
    """A solve, as far as it got."""

    times: Floats
    """These are the seconds from the start to the end of each of the solver's own steps. There may be none."""
    wells: dict[str, WellHistory]
    mean_pressure: Floats
    """It is weighted by pore volume, and given for each of `times`."""
    balances: dict[str, Balance]
    tracer_balances: dict[str, Balance] = {}
    """They are in the kilograms of `WellHistory.tracer_rates`. The concentrations are the fields `tracer_NAME`."""
    field_times: Floats
    """These report times were reached."""
    fields: dict[str, Floats]
    """Each is shaped (report times, cells). They are `pressure`, `PHASE_saturation` and, where the physics has them,
    `temperature` and the kilograms of `co2_mobile`, `co2_trapped` and `co2_dissolved`."""
    densities: Densities | None = None
    boundary_outflow: dict[str, Floats] = {}
    """These are the kilograms of each component that left each cell through open boundaries over the whole run."""
    aquifers: list[Aquifer] | None = None
    """These are the case's aquifers with their constants, from an engine that gives those only as it solves."""
    aquifer_influx: dict[str, Floats] = {}
    """Each analytical aquifer gives these surface m³ of water a second, for each of `times`."""
    effort: Effort = Effort()
    ended_by: str | None = None
    """This instruction in the program, such as a deck's EXIT, ended the run before the end of its schedule."""
    fired: dict[str, float] = {}
    """Each of a spec's triggers that fired did so at the end of the step that ends at this time."""
    reloaded: bool = False
    """Some or all of it was read from an earlier run's output, not solved."""

    @property
    def steps(self) -> Floats:
        return np.diff(self.times, prepend=0.0)
