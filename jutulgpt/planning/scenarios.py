"""The typical project of each kind, and how much flow the stated values ask of it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from jutulgpt.planning.model import Model
from jutulgpt.planning.worksheet import Values, Worksheet
from jutulgpt.spec.fluid_systems import FLUIDS, System
from jutulgpt.spec.inputs.wells import Pattern
from jutulgpt.spec.phases import PhaseName
from jutulgpt.units.constants import MILLIDARCY, YEAR, ZERO_CELSIUS

WATER_GRADIENT = 1e4
"""The pressure gradient in a column of formation water, in Pa/m."""
SURFACE_TEMPERATURE = ZERO_CELSIUS + 15
GEOTHERMAL_GRADIENT = 0.03
OVERPRESSURE = 0.5
"""Assumed rates keep the rise of pressure under this part of the initial pressure, short of fracturing."""
EXPANSION = 0.005
"""Pore volumes that a liquid and its rock give up as the pressure falls by some 50 bar."""
_GAS_VOLUME_FACTOR = 0.005
_VOLUME_RATES = ["rate", "total_rate", "reservoir_rate", "water_injection_rate", "gas_injection_rate"]
_VOLUME_RATES += [f"{stream}_rate" for stream in ("oil", "water", "gas", "liquid")]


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
    """The viscosity of the least mobile phase, for estimates that are made before the fluid is planned."""
    densities: tuple[float, float] = (1000.0, 1000.0)
    """The densities of what is injected, at the surface and in the reservoir, for the same estimates."""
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
    "black_oil": replace(_FLOOD, title="an oil field", size=(1000, 1000, 20), cells=(15, 15, 4), viscosity=1e-3),
    "single_phase": replace(_FLOOD, title="single-phase flow", viscosity=1e-3),
    "co2_brine": _CO2,
    "water_gas": _GAS,
    "compositional": _GAS,
    "geothermal": Scenario(
        "a geothermal doublet", (2000, 1200, 60), (25, 15, 3), 2200, 300 * MILLIDARCY, 30, 1, "doublet", 8e-4
    ),
}


_DISSOLVED_GAS = (
    *(f"fluid.oil.{name}" for name in ("gas_oil_ratio", "bubble_point", "pvt.gas_oil_ratio")),
    *(f"initial.{name}" for name in ("gas_oil_contact_depth", "free_gas_saturation")),
    *("fluid.redissolution", "fluid.three_phase_model", "curves.gas_table.saturation"),
)


def fluid_system(sheet: Worksheet, model: Model) -> None:
    """Tell the fluid system from what is described. It decides the phases, the scenario and what shorthands mean."""
    has_oil = sheet.mentions("fluid.oil") or sheet.mentions("curves.oil") or "oil" in sheet.every("phase")
    has_gas = sheet.mentions("fluid.gas") or sheet.mentions("curves.gas")
    injected = {sheet.get(key) for key in sheet.ending_in("phase") if "producer" not in key.split(".")}
    clues: list[tuple[bool, System, str]] = [
        (sheet.stated("fluid.phase"), "single_phase", "one phase is named"),
        (any(map(sheet.stated, _DISSOLVED_GAS)), "black_oil", "the oil has gas in it, or over it"),
        (sheet.mentions("rock.thermal") or sheet.stated("injector.temperature"), "geothermal", "heat is described"),
        (sheet.stated("fluid.dissolution") or sheet.stated("fluid.salinity"), "co2_brine", "brine is described"),
        (bool(sheet.get("schedule.seasonal")), "water_gas", "seasonal storage is of gas"),
        (has_oil and (has_gas or "gas" in injected), "black_oil", "both oil and gas are described"),
        (has_gas, "water_gas", "gas is described"),
        (injected >= {"water", "gas"}, "black_oil", "water and gas are injected, as into an oil field"),
        (True, "water_oil", "water displacing oil is the commonest model"),
    ]
    model.system = sheet.assume("fluid.system", *next(clue[1:] for clue in clues if clue[0]))
    model.scenario = SCENARIOS[model.system]
    if model.system == "single_phase":
        described = (name for name in ("oil", "gas") if sheet.under(f"fluid.{name}"))
        phase: Any = sheet.get("fluid.phase") or next(described, "water")
        model.phases = [phase]
    elif model.system == "black_oil":
        model.phases = ["water", "oil", "gas"]
        if not injected and not any(map(sheet.mentions, ("injector", "targets", "wells"))):
            model.scenario = replace(model.scenario, pattern="single_well", throughput=0.1)
    else:
        other = FLUIDS[model.system].nonwetting
        model.phases = ["water", other] if other else ["water"]


STATED_FLOW = ["injector.**", "producer.**", "targets.**", "schedule.duration", "schedule.injection_time"]
STATED_FLOW += ["wells.*.rate", "wells.*.mass_rate", "fluid.mobility_ratio", "fluid.viscosity_ratio"]
STATED_FLOW += ["fluid.oil.viscosity", "fluid.oil.api_gravity", "fluid.oil.grade", "groups.**"]
"""The inputs of the demand, and so of the assumptions that are sized to it."""


@dataclass(frozen=True)
class Demand:
    """Rough reservoir volumes, so that an assumed grid and rock can take the stated flow."""

    rate: float
    """The rate of the busiest well, in m³/s."""
    volume: float
    """The volume that flows over the run, or over a season of storage, in m³."""
    pore_volume_rate: float
    """The pore volumes that one well passes in a second."""
    viscosity: float
    most_pore_volumes: float
    """The most pore volumes that `volume` may come to."""


def estimate_demand(sheet: Values, scenario: Scenario, phases: list[PhaseName], oil_viscosity: float) -> Demand:
    """Return the demand of the stated rates and totals. `oil_viscosity` holds where none is stated."""
    surface, reservoir = _GAS.densities if phases == ["gas"] else scenario.densities
    duration = sheet.get("schedule.injection_time") or sheet.get("schedule.duration") or scenario.years * YEAR
    if is_depleted := sheet.get("injector.count") == 0:
        duration = sheet.get("schedule.duration") or sum(sheet.every("duration")) or duration
    wells = sheet.get("producer.count" if is_depleted else "injector.count") or 1
    mass_rates = [
        *sheet.every("mass_rate"),
        *_mass_rates(sheet, (surface, reservoir), phases, wells),
        *(rate / wells for rate in sheet.every("total_mass_rate")),
        *(mass / duration / wells for mass in sheet.every("injected_mass")),
        *(surface * volume / duration / wells for volume in sheet.every("injected_volume")),
    ]
    rate = max(mass_rates, default=0.0) / reservoir
    is_cyclic = sheet.get("schedule.seasonal") or sheet.stated("schedule.cycles")
    sweeps = [*sheet.every("pore_volume_rate"), *(n / duration for n in sheet.every("pore_volumes_injected"))]
    viscosities = [sheet.get(f"fluid.{name}.viscosity") or (oil_viscosity if name == "oil" else 0) for name in phases]
    viscosities += [5e-4 * ratio for ratio in sheet.every("mobility_ratio", "viscosity_ratio")]
    return Demand(
        rate=rate,
        volume=rate * wells * (YEAR / 2 if is_cyclic else duration),
        pore_volume_rate=max(sweeps, default=0.0) / wells,
        viscosity=max(2e-5 if phases == ["gas"] else scenario.viscosity, *viscosities),
        most_pore_volumes=EXPANSION if is_depleted and "gas" not in phases else 2 * scenario.throughput,
    )


def _mass_rates(sheet: Values, densities: tuple[float, float], phases: list[PhaseName], wells: int) -> Iterator[float]:
    """Yield each stated volume rate as one well's kg/s of the fluid that has these surface and reservoir densities."""
    for key in sheet.ending_in(*_VOLUME_RATES):
        owner, _, name = key.rpartition(".")
        if owner.endswith(".condition"):
            continue
        is_shared = name == "total_rate" or owner.startswith("groups.") or owner.endswith(".targets")
        is_gas_beside_oil = len(phases) == 3 and (name.startswith("gas_") or sheet.get(f"{owner}.phase") == "gas")
        density = densities[name == "reservoir_rate"] * (_GAS_VOLUME_FACTOR if is_gas_beside_oil else 1.0)
        yield density * sheet.get(key) / (wells if is_shared else 1)


def needed_kh(rate: float, demand: Demand, pressure: float, slenderness: float = 1.0) -> float:
    """Return the permeability × thickness that carries a rate across a model this much longer than wide, in m³."""
    return rate * demand.viscosity * (5 + slenderness) / (OVERPRESSURE * pressure)
