"""The typical project of each kind, and how much flow the stated values ask of it."""

from dataclasses import dataclass, replace
from typing import Any

from jutulgpt.planning.draft import Draft
from jutulgpt.spec.inputs import Pattern
from jutulgpt.spec.model import PhaseName, System
from jutulgpt.units.constants import MILLIDARCY, YEAR

WATER_GRADIENT = 1e4
"""Pa/m, of a column of formation water."""
SURFACE_TEMPERATURE = 288.15
GEOTHERMAL_GRADIENT = 0.03
OVERPRESSURE = 0.5
"""Assumed rates keep the rise of pressure under this part of the initial pressure, short of fracturing."""
EXPANSION = 0.005
"""Pore volumes that a liquid and its rock give up as the pressure falls by some 50 bar."""


@dataclass(frozen=True)
class Scenario:
    title: str
    size: tuple[float, float, float]
    cells: tuple[int, int, int]
    depth: float
    permeability: float
    years: float
    throughput: float
    """Pore volumes that are injected over the run, or in one cycle of storage."""
    pattern: Pattern
    viscosity: float
    """Of the least mobile phase, before the fluids are settled."""
    densities: tuple[float, float] = (1000.0, 1000.0)
    """Of what is injected, at the surface and in the reservoir, before the fluids are settled."""
    porosity: float = 0.2


_FLOOD = Scenario("a waterflood", (500, 500, 10), (20, 20, 1), 2000, 200 * MILLIDARCY, 10, 1, "quarter_five_spot", 2e-3)
_CO2 = Scenario(
    "CO2 storage", (4000, 4000, 50), (21, 21, 5), 1500, 200 * MILLIDARCY, 20, 0.02, "single_well", 6e-4, (1.87, 650)
)
_GAS = Scenario(
    "a gas field", (2000, 2000, 20), (15, 15, 4), 1200, 100 * MILLIDARCY, 10, 0.05, "single_well", 1e-4, (0.735, 90)
)
SCENARIOS: dict[System, Scenario] = {
    "water_oil": _FLOOD,
    "single_phase": replace(_FLOOD, title="single-phase flow", viscosity=1e-3),
    "co2_brine": _CO2,
    "water_gas": _GAS,
    "geothermal": Scenario(
        "a geothermal doublet", (2000, 1200, 60), (25, 15, 3), 2200, 300 * MILLIDARCY, 30, 1, "doublet", 8e-4
    ),
}


def settle_system(draft: Draft) -> System:
    clues: list[tuple[bool, System, str]] = [
        (draft.stated("fluid.phase"), "single_phase", "one phase is named"),
        (draft.mentions("rock.thermal") or draft.stated("injector.temperature"), "geothermal", "heat is described"),
        (draft.stated("fluid.dissolution") or draft.stated("fluid.salinity"), "co2_brine", "brine is described"),
        (bool(draft.peek("schedule.seasonal")), "water_gas", "seasonal storage is of gas"),
        (draft.mentions("fluid.gas") or draft.mentions("curves.gas"), "water_gas", "gas is described"),
        (True, "water_oil", "water displacing oil is the commonest model"),
    ]
    system: System = draft.assume("fluid.system", *next(clue[1:] for clue in clues if clue[0]))
    return system


def phases_of(draft: Draft, system: System) -> list[PhaseName]:
    if system == "single_phase":
        described = (name for name in ("oil", "gas") if draft.under(f"fluid.{name}"))
        phase: Any = draft.take("fluid.phase") or next(described, "water")
        return [phase]
    return ["water"] if system == "geothermal" else ["water", "oil" if system == "water_oil" else "gas"]


@dataclass(frozen=True)
class Demand:
    """Rough reservoir volumes, so that an assumed grid and rock can take the stated flow."""

    rate: float
    """Of the busiest well."""
    volume: float
    """Over the run, or over a season of storage."""
    pore_volume_rate: float
    """Of one well."""
    viscosity: float
    most_pore_volumes: float
    """That `volume` may come to."""


def estimate_demand(draft: Draft, scenario: Scenario, phases: list[PhaseName], oil_viscosity: float) -> Demand:
    """Return the demand of the stated rates and totals. `oil_viscosity` holds where none is stated."""
    surface, reservoir = _GAS.densities if phases == ["gas"] else scenario.densities
    duration = draft.peek("schedule.injection_time") or draft.peek("schedule.duration") or scenario.years * YEAR
    if is_depleted := draft.peek("injector.count") == 0:
        duration = draft.peek("schedule.duration") or sum(draft.every("duration")) or duration
    wells = draft.peek("producer.count" if is_depleted else "injector.count") or 1
    mass_rates = [
        *draft.every("mass_rate"),
        *(surface * rate for rate in draft.every("rate")),
        *(surface * rate / wells for rate in draft.every("total_rate")),
        *(rate / wells for rate in draft.every("total_mass_rate")),
        *(mass / duration / wells for mass in draft.every("injected_mass")),
        *(surface * volume / duration / wells for volume in draft.every("injected_volume")),
    ]
    rate = max(mass_rates, default=0.0) / reservoir
    is_cyclic = draft.peek("schedule.seasonal") or draft.stated("schedule.cycles")
    sweeps = [*draft.every("pore_volume_rate"), *(n / duration for n in draft.every("pore_volumes_injected"))]
    viscosities = [draft.peek(f"fluid.{name}.viscosity") or (oil_viscosity if name == "oil" else 0) for name in phases]
    viscosities += [5e-4 * ratio for ratio in draft.every("mobility_ratio", "viscosity_ratio")]
    return Demand(
        rate=rate,
        volume=rate * wells * (YEAR / 2 if is_cyclic else duration),
        pore_volume_rate=max(sweeps, default=0.0) / wells,
        viscosity=max(2e-5 if phases == ["gas"] else scenario.viscosity, *viscosities),
        most_pore_volumes=EXPANSION if is_depleted and "gas" not in phases else 2 * scenario.throughput,
    )


def needed_kh(rate: float, demand: Demand, pressure: float, slenderness: float = 1.0) -> float:
    """Permeability times thickness that carries a rate between two wells in a model this much longer than wide."""
    return rate * demand.viscosity * (5 + slenderness) / (OVERPRESSURE * pressure)
