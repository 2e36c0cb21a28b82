"""Depth, pressure and temperature that agree with each other and with the wells' pressures."""

import math

from jutulgpt.planning.draft import Draft, rounded
from jutulgpt.planning.scenarios import GEOTHERMAL_GRADIENT, SURFACE_TEMPERATURE, WATER_GRADIENT, Scenario
from jutulgpt.spec.model import FRACTURE_GRADIENT, Grid, System
from jutulgpt.units.constants import ATMOSPHERE, BAR


def well_pressures(draft: Draft, kind: str) -> list[float]:
    """The stated targets and limits of injectors or of producers, as far as the role can be told yet."""
    pressures = []
    for key in filter(draft.stated, draft.given):
        owner, _, name = key.rpartition(".")
        if name in ("bhp", "bhp_limit") and kind == _role(draft, owner):
            pressures.append(draft.peek(key))
    return pressures


def _role(draft: Draft, owner: str) -> str | None:
    period, _, name = owner.rpartition(".")
    if name in ("injector", "producer"):
        return name
    kinds = (f"{owner}.kind", f"{period.removesuffix('.wells')}.kind", f"wells.{name}.kind")
    by_pattern = "injector" if name.startswith("INJ") else "producer" if name.startswith("PROD") else None
    return next(filter(None, map(draft.peek, kinds)), by_pattern)


def pressure_between_wells(draft: Draft, natural: float) -> float | None:
    """None where the wells' pressures fit the natural one."""
    low = max(well_pressures(draft, "producer"), default=None)
    high = min(well_pressures(draft, "injector"), default=None)
    if (low is None or 1.05 * low < natural) and (high is None or natural < 0.95 * high):
        return None
    if low and high:
        return (low + high) / 2
    return 1.25 * low if low else high / 1.2 if high else None


def likely_depth(draft: Draft, scenario: Scenario) -> tuple[float, str]:
    """Of the top, with the reason."""
    if (depth := draft.peek("grid.top_depth")) is not None:
        return depth, "stated"
    if (depth := draft.peek("initial.datum_depth")) is not None:
        return depth, "at initial.datum_depth"
    if pressure := draft.peek("initial.pressure"):
        return _depth_of(pressure), "where a water column from the surface has initial.pressure"
    depth, reason = scenario.depth, f"a usual depth for {scenario.title}"
    if contact := draft.peek("initial.contact_depth"):
        return contact, "stated"
    if temperature := draft.peek("initial.temperature"):
        gradient = draft.peek("initial.temperature_gradient") or GEOTHERMAL_GRADIENT
        shallowest = 1000.0 if draft.keep("fluid.system") == "co2_brine" else 100.0
        depth = rounded(min(max((temperature - SURFACE_TEMPERATURE) / gradient, shallowest), 6000.0))
        reason = "near where the geothermal gradient gives initial.temperature"
    if pressure := pressure_between_wells(draft, _pressure_at(depth)):
        return _depth_of(pressure), "where a water column's pressure suits the wells' stated pressures"
    holding = 50.0 * math.ceil(max(well_pressures(draft, "injector"), default=0.0) / (0.95 * FRACTURE_GRADIENT) / 50)
    if holding > depth and not temperature and pressure_between_wells(draft, _pressure_at(holding)) is None:
        return holding, "deep enough for the rock to hold the injectors' stated pressures"
    return depth, reason


def likely_pressure(draft: Draft, depth: float) -> tuple[float, str]:
    if pressure := draft.peek("initial.pressure"):
        return pressure, "stated"
    if between := pressure_between_wells(draft, _pressure_at(depth)):
        return between, "chosen to suit the wells' stated pressures"
    return _pressure_at(depth), "that of a water column from the surface, at 0.1 bar/m"


def likely_temperature(draft: Draft, depth: float, gradient: float = GEOTHERMAL_GRADIENT) -> float:
    """Return the stated initial temperature, or else the natural one at a depth, in K."""
    return float(draft.peek("initial.temperature") or SURFACE_TEMPERATURE + round(gradient * max(depth, 0.0)))


def _depth_of(pressure: float) -> float:
    return float(round(max(pressure - ATMOSPHERE, 0.0) / WATER_GRADIENT))


def _pressure_at(depth: float) -> float:
    return BAR * round((ATMOSPHERE + WATER_GRADIENT * max(depth, 0.0)) / BAR, 1)


def settle_conditions(draft: Draft, system: System, grid: Grid) -> tuple[float, float]:
    """The initial pressure and temperature."""
    is_level = grid.is_box and grid.unrefined[2] == 1 and not draft.stated("initial.datum_depth")
    if is_level or draft.peek("initial.state") == "uniform":
        draft.assume("initial.state", "uniform", "all cells are at one depth, so this is equilibrium")
    else:
        draft.assume("initial.state", "hydrostatic", "a reservoir starts in gravity equilibrium")
    datum = draft.follow("initial.datum_depth", grid.top_depth, "grid.top_depth")
    pressure = draft.assume("initial.pressure", *likely_pressure(draft, datum))
    if system == "geothermal":
        gradient = draft.assume("initial.temperature_gradient", GEOTHERMAL_GRADIENT, "the usual 30 K/km")
    else:
        draft.derive("initial.temperature_gradient", 0.0, "an isothermal fluid.system")
        gradient = GEOTHERMAL_GRADIENT
    natural = likely_temperature(draft, datum, gradient)
    return pressure, draft.assume("initial.temperature", natural, f"15 °C at the surface and {1000 * gradient:g} K/km")
