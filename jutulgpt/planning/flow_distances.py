"""How far plumes, fronts and pressure travel from the wells, estimated before there is a grid."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from jutulgpt.planning.gases import is_foreign_gas
from jutulgpt.planning.patterns import Site
from jutulgpt.planning.scenarios import Demand, Scenario
from jutulgpt.planning.worksheet import Values
from jutulgpt.spec.geology import net_share
from jutulgpt.spec.phases import PhaseName
from jutulgpt.units.constants import DAY, GRAVITY, YEAR

Flow = Literal["plume", "doublet", "injection", "test", "depletion"]

_LONGEST_TEST = 100 * DAY
_GAS_SATURATION = 0.8
_GAS_END_POINT = 0.8
_GAS_VISCOSITY = {"co2_brine": 5e-5, "water_gas": 1.5e-5, "compositional": 1.5e-5}
_WATER_VISCOSITY = 5e-4
_STORAGE = {"water": 8e-10, "oil": 1.4e-9}
"""Usual total compressibilities, in 1/Pa."""


def kind_of_flow(sheet: Values, sites: list[Site], phases: list[PhaseName]) -> Flow | None:
    """Return what kind of flow centres on the wells, or None for a flood, which sweeps the whole model."""
    system, kinds = sheet.value("fluid.system"), {site.kind for site in sites}
    is_storage = sheet.get("schedule.seasonal") or {"injector", "producer"} <= {*kinds, *sheet.every("kind")}
    is_aquifer = sheet.get("initial.water_saturation") == 1 or sheet.get("initial.gas_saturation") == 0
    is_field = is_storage or system == "compositional" or sheet.stated("initial.composition")
    holds_gas = sheet.stated("initial.contact_depth") or (is_field and not is_aquifer and not is_foreign_gas(sheet))
    if "injector" in kinds and (system == "co2_brine" or (system in _GAS_VISCOSITY and not holds_gas)):
        return "plume"
    if len(kinds) != 1:
        return "doublet" if system == "geothermal" and len(sites) == 2 else None
    if "injector" in kinds:
        return "depletion" if is_field else "injection"
    return "test" if phases == ["water"] or _duration(sheet, math.inf) <= _LONGEST_TEST else "depletion"


def _duration(sheet: Values, usual: float) -> float:
    periods = sum(sheet.get(key) or 0 for key in sheet.under("schedule.periods") if key.endswith(".duration"))
    injection, monitoring = sheet.get("schedule.injection_time"), sheet.get("schedule.monitoring_time")
    phased = (injection or usual) + (monitoring or injection) if injection or monitoring else 0
    return float(sheet.get("schedule.duration") or periods * (sheet.get("schedule.cycles") or 1) or phased or usual)


@dataclass(frozen=True)
class FlowDistances:
    """Rough distances, in m, from the stated values and the scenario's for the rest."""

    sheet: Values
    flow: Flow
    scenario: Scenario
    demand: Demand
    phases: list[PhaseName]
    pressure: float
    size: list[float]
    """The size of the project, before any margin is added."""

    @property
    def porosity(self) -> float:
        return float(np.mean(self.sheet.get("rock.porosity") or self.scenario.porosity)) * net_share(self.sheet.get)

    @property
    def permeability(self) -> float:
        stated = float(np.mean(self.sheet.get("rock.permeability") or 0.0))
        return (stated or self.scenario.permeability) * net_share(self.sheet.get)

    @property
    def duration(self) -> float:
        return _duration(self.sheet, self.scenario.years * YEAR)

    @property
    def swept_rock(self) -> float:
        """The bulk volume, in m³, whose pores hold what is injected."""
        pore_volumes = self.sheet.get("targets.pore_volumes_injected") or self.demand.pore_volume_rate * self.duration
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
        return min(self._rise * math.sin(self.sheet.get("grid.dip") or 0.0) * self.duration, 3 * self.plume())

    def plume_thickness(self) -> float:
        """Return the mean thickness of the gas at the end."""
        return self.swept_rock / _GAS_SATURATION / (math.pi * self.plume() ** 2)

    def pressure_front(self) -> float:
        """Return sqrt(diffusivity × time), the scale on which the wells change the pressure."""
        sheet, phase = self.sheet, "water" if self.flow == "plume" else self.phases[-1]
        usual = {"gas": 2e-5, "oil": self.demand.viscosity, "water": _WATER_VISCOSITY}[phase]
        viscosity = sheet.get(f"fluid.{phase}.viscosity") or usual
        own, rock = sheet.get(f"fluid.{phase}.compressibility"), sheet.get("rock.compressibility")
        storage = _STORAGE.get(phase, 1 / self.pressure) if own is None else own + (4e-10 if rock is None else rock)
        storage = max(sheet.get("fluid.total_compressibility") or storage, 1e-10)
        time = sheet.get("schedule.injection_time") or self.duration
        return math.sqrt(self.permeability / (self.porosity * viscosity * storage) * time)

    @property
    def _gas_viscosity(self) -> float:
        return float(self.sheet.get("fluid.gas.viscosity") or _GAS_VISCOSITY[self.sheet.value("fluid.system")])

    @property
    def _rise(self) -> float:
        buoyancy = (1050 - self.scenario.densities[1]) * GRAVITY
        return _GAS_END_POINT * self.permeability * buoyancy / (self._gas_viscosity * self.porosity * _GAS_SATURATION)
