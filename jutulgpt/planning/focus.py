"""How far plumes, fronts and pressure travel from the wells, estimated before there is a grid."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from jutulgpt.planning.draft import Draft
from jutulgpt.planning.patterns import Site
from jutulgpt.planning.scenarios import Demand, Scenario
from jutulgpt.spec.model import PhaseName
from jutulgpt.units.constants import DAY, GRAVITY, YEAR

Flow = Literal["plume", "doublet", "injection", "test", "depletion"]

_LONGEST_TEST = 100 * DAY
_GAS_SATURATION = 0.8
_GAS_END_POINT = 0.8
_GAS_VISCOSITY = {"co2_brine": 5e-5, "water_gas": 1.5e-5}
_WATER_VISCOSITY = 5e-4
_STORAGE = {"water": 8e-10, "oil": 1.4e-9}
"""Usual total compressibilities, in 1/Pa."""


def kind_of_flow(draft: Draft, sites: list[Site], phases: list[PhaseName]) -> Flow | None:
    """Return what kind of flow centres on the wells, or None for a flood, which sweeps the whole model."""
    system, kinds = draft.keep("fluid.system"), {site.kind for site in sites}
    is_storage = draft.peek("schedule.seasonal") or {"injector", "producer"} <= {*kinds, *draft.every("kind")}
    is_aquifer = draft.peek("initial.water_saturation") == 1 or draft.peek("initial.gas_saturation") == 0
    holds_gas = draft.stated("initial.contact_depth") or (is_storage and not is_aquifer)
    if "injector" in kinds and (system == "co2_brine" or (system == "water_gas" and not holds_gas)):
        return "plume"
    if len(kinds) != 1:
        return "doublet" if system == "geothermal" and len(sites) == 2 else None
    if "injector" in kinds:
        return "depletion" if is_storage else "injection"
    return "test" if phases == ["water"] or _duration(draft, math.inf) <= _LONGEST_TEST else "depletion"


def _duration(draft: Draft, usual: float) -> float:
    periods = sum(draft.peek(key) or 0 for key in draft.under("schedule.periods") if key.endswith(".duration"))
    injection, monitoring = draft.peek("schedule.injection_time"), draft.peek("schedule.monitoring_time")
    phased = (injection or usual) + (monitoring or injection) if injection or monitoring else 0
    return float(draft.peek("schedule.duration") or periods * (draft.peek("schedule.cycles") or 1) or phased or usual)


@dataclass(frozen=True)
class Spread:
    """Rough distances, in m, from the stated values and the scenario's for the rest."""

    draft: Draft
    flow: Flow
    scenario: Scenario
    demand: Demand
    phases: list[PhaseName]
    pressure: float
    size: list[float]
    """Of the project, before any margin is added."""

    @property
    def porosity(self) -> float:
        return float(np.mean(self.draft.peek("rock.porosity") or self.scenario.porosity))

    @property
    def permeability(self) -> float:
        return float(np.mean(self.draft.peek("rock.permeability") or 0.0)) or self.scenario.permeability

    @property
    def duration(self) -> float:
        return _duration(self.draft, self.scenario.years * YEAR)

    @property
    def swept_rock(self) -> float:
        """The bulk volume, in m³, whose pores hold what is injected."""
        pore_volumes = self.draft.peek("targets.pore_volumes_injected") or self.demand.pore_volume_rate * self.duration
        if self.demand.volume and not pore_volumes:
            return self.demand.volume / self.porosity
        return float(pore_volumes or self.scenario.throughput) * math.prod(self.size)

    def front(self) -> float:
        """Return the radius of a cylinder that holds what is injected."""
        return math.sqrt(self.swept_rock / (math.pi * self.size[2]))

    def plume(self) -> float:
        """Return the radius that gas reaches under a flat seal.

        Injection drives the tip to sqrt(mobility ratio) times the radius of a cylinder of gas. Buoyancy spreads a
        volume V to 2 (u V t / π)^¼, where u is the speed at which the gas rises. Their fourth powers are added.
        """
        mobility_ratio = _GAS_END_POINT * _WATER_VISCOSITY / self._gas_viscosity
        driven = self.front() * math.sqrt(mobility_ratio / _GAS_SATURATION)
        floated = 16 * self._rise * self.swept_rock / _GAS_SATURATION * self.duration / math.pi
        return float((driven**4 + floated) ** 0.25)

    def drift(self) -> float:
        """Return how far gas moves up a stated dip, before what it leaves behind has used it up."""
        return min(self._rise * math.sin(self.draft.peek("grid.dip") or 0.0) * self.duration, 3 * self.plume())

    def plume_thickness(self) -> float:
        """Return the mean thickness of the gas at the end."""
        return self.swept_rock / _GAS_SATURATION / (math.pi * self.plume() ** 2)

    def pressure_front(self) -> float:
        """Return sqrt(diffusivity × time), the scale on which the wells change the pressure."""
        draft, phase = self.draft, "water" if self.flow == "plume" else self.phases[-1]
        usual = {"gas": 2e-5, "oil": self.demand.viscosity, "water": _WATER_VISCOSITY}[phase]
        viscosity = draft.peek(f"fluid.{phase}.viscosity") or usual
        own, rock = draft.peek(f"fluid.{phase}.compressibility"), draft.peek("rock.compressibility")
        storage = _STORAGE.get(phase, 1 / self.pressure) if own is None else own + (4e-10 if rock is None else rock)
        storage = max(draft.peek("fluid.total_compressibility") or storage, 1e-10)
        time = draft.peek("schedule.injection_time") or self.duration
        return math.sqrt(self.permeability / (self.porosity * viscosity * storage) * time)

    @property
    def _gas_viscosity(self) -> float:
        return float(self.draft.peek("fluid.gas.viscosity") or _GAS_VISCOSITY[self.draft.keep("fluid.system")])

    @property
    def _rise(self) -> float:
        buoyancy = (1050 - self.scenario.densities[1]) * GRAVITY
        return _GAS_END_POINT * self.permeability * buoyancy / (self._gas_viscosity * self.porosity * _GAS_SATURATION)
