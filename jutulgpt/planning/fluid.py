"""The properties of each phase."""

import numpy as np

from jutulgpt.errors import UnclearError
from jutulgpt.planning import oil
from jutulgpt.planning.curves import take_columns
from jutulgpt.planning.draft import Draft, ImpossibleError, rounded
from jutulgpt.spec import brine, fluids
from jutulgpt.spec.model import Curves, Fluid, PhaseName, System
from jutulgpt.spec.tables import sample
from jutulgpt.units.constants import BAR

_WATER_DENSITY = 1000.0, "fresh water, since nothing was said of its salt"
_WATER_COMPRESSIBILITY = 4e-5 / BAR, "usual for formation water"
_GAS_ROWS = 41


def settle_fluid(draft: Draft, system: System, phases: list[PhaseName], curves: Curves | None) -> Fluid:
    draft.follow("fluid.reference_pressure", draft.keep("initial.pressure"), "initial.pressure")
    if system in ("co2_brine", "geothermal"):
        _settle_correlated(draft, system)
        return draft.part(Fluid, "fluid")
    for phase in phases:
        _read_gravity(draft, phase)
    if system == "water_oil" and curves:
        _read_ratios(draft, curves)
    for phase in phases:
        prefix = f"fluid.{phase}"
        if phase == "gas":
            _settle_gas(draft)
        elif draft.mentions(f"{prefix}.pvt"):
            _settle_table(draft, phase)
        else:
            _settle_liquid(draft, phase)
    return draft.part(Fluid, "fluid")


def _settle_correlated(draft: Draft, system: System) -> None:
    reason = "the value that the engines' correlations use"
    if system == "co2_brine":
        draft.assume("fluid.gas.surface_density", fluids.CO2_SURFACE_DENSITY, reason)
        draft.assume("fluid.dissolution", True, "CO2 dissolves in brine")
        salinity = draft.assume("fluid.salinity", 0.05, "a saline aquifer, saltier than the sea")
    else:
        salinity = draft.assume("fluid.salinity", 0.0, "fresh water")
    if salinity > 0.3:
        raise ImpossibleError("impossible_value", f"{draft.cite('fluid.salinity')} is more salt than water can hold.")
    draft.assume("fluid.water.surface_density", brine.surface_density(salinity), "water of this salinity at 15.6 °C")


def _read_gravity(draft: Draft, phase: PhaseName) -> None:
    surface = f"fluid.{phase}.surface_density"
    if gravity := draft.take(key := f"fluid.{phase}.specific_gravity"):
        standard = fluids.AIR_DENSITY if phase == "gas" else fluids.STANDARD_WATER_DENSITY
        draft.derive(surface, gravity * standard, f"{key} × {standard:g} kg/m³", key, tolerance=0.01)
    if degrees := draft.take(key := f"fluid.{phase}.api_gravity"):
        draft.derive(surface, fluids.oil_density(degrees), f"999 kg/m³ × 141.5 / (131.5 + {key})", key, tolerance=0.01)


def _read_ratios(draft: Draft, curves: Curves) -> None:
    table = sample(curves)
    endpoints = float(table.water[np.argmax(table.nonwetting <= 0)] / table.nonwetting[0])
    water, viscous = "fluid.water.viscosity", "fluid.oil.viscosity"
    for key, scale in (("fluid.viscosity_ratio", 1.0), ("fluid.mobility_ratio", endpoints)):
        if ratio := draft.take(key):
            factor = key if scale == 1 else f"({key} × end point of oil / end point of water)"
            if draft.stated(viscous) and not draft.stated(water):
                draft.derive(water, draft.take(viscous) * scale / ratio, f"{viscous} / {factor}", key)
            else:
                value = _assume_viscosity(draft, "water") * ratio / scale
                draft.derive(viscous, value, f"{water} × {factor}", key, tolerance=0.01)


def _assume_viscosity(draft: Draft, phase: PhaseName) -> float:
    if phase == "oil":
        return oil.assume_viscosity(draft)
    viscosity = rounded(fluids.water_viscosity(draft.keep("initial.temperature")), 1e-3)
    return float(draft.assume("fluid.water.viscosity", viscosity, "fresh water at initial.temperature"))


def _likely_density(draft: Draft, phase: PhaseName) -> tuple[float, str]:
    return oil.likely_density(draft) if phase == "oil" else _WATER_DENSITY


def _settle_liquid(draft: Draft, phase: PhaseName) -> None:
    density, surface = f"fluid.{phase}.density", f"fluid.{phase}.surface_density"
    key = f"fluid.{phase}.formation_volume_factor"
    # A usual density is that at the surface. Where nothing shrinks, the reservoir's may as well lead.
    is_surface_known = draft.stated(surface) or (draft.stated(key) and density not in draft.given)
    leading, following = (surface, density) if is_surface_known else (density, surface)
    value = draft.assume(leading, *_likely_density(draft, phase))
    if draft.take(following) is None or draft.stated(key):
        factor = draft.assume(key, 1.0, "no gas comes out of solution here, so it hardly shrinks")
        scale, sign = (1 / factor, "/") if leading == surface else (factor, "×")
        draft.derive(following, value * scale, f"{leading} {sign} {key}", key, tolerance=0.01)
    _assume_viscosity(draft, phase)
    usual = oil.likely_compressibility(draft) if phase == "oil" else _WATER_COMPRESSIBILITY
    draft.assume(f"fluid.{phase}.compressibility", *usual)


def _settle_gas(draft: Draft) -> None:
    surface = draft.assume("fluid.gas.surface_density", 0.735, "a natural gas of gravity 0.6")
    if draft.mentions("fluid.gas.pvt"):
        return _settle_table(draft, "gas")
    if factor := draft.take(key := "fluid.gas.formation_volume_factor"):
        draft.derive("fluid.gas.density", surface / factor, f"fluid.gas.surface_density / {key}", key, tolerance=0.01)
    reference = draft.keep("fluid.reference_pressure")
    if draft.stated("fluid.gas.density") or draft.stated("fluid.gas.compressibility"):
        reason = "a natural gas at the reference pressure and initial.temperature"
        for position, key in enumerate(("fluid.gas.density", "fluid.gas.viscosity")):
            if draft.keep(key) is None:
                draft.assume(key, rounded(float(_natural_gas(draft, np.array([reference]))[position][0])), reason)
        draft.assume("fluid.gas.compressibility", rounded(1 / reference, 1 / BAR), "an ideal gas: 1 / pressure")
        return None
    highest = max(3 * reference, 1.5 * max(draft.every("bhp", "bhp_limit"), default=0.0)) + 100 * BAR
    pressure = BAR * np.maximum(np.round(np.linspace(0, highest / BAR, _GAS_ROWS)), 0.5)
    draft.derive("fluid.gas.pvt.pressure", pressure.tolist(), "up to well above fluid.reference_pressure")
    return _settle_table(draft, "gas")


def _natural_gas(draft: Draft, pressure: fluids.Floats) -> tuple[fluids.Floats, fluids.Floats]:
    gravity = draft.keep("fluid.gas.surface_density") / fluids.AIR_DENSITY
    if not 0.5 <= gravity <= 1.2:
        raise UnclearError(
            f"{draft.cite('fluid.gas.surface_density')} is not that of a natural gas, so its properties cannot be "
            "assumed. Give `fluid.gas.pvt`, or the gas's density, viscosity and compressibility."
        )
    return fluids.natural_gas(pressure, draft.keep("initial.temperature"), gravity)


def _settle_table(draft: Draft, phase: PhaseName) -> None:
    prefix, table = f"fluid.{phase}", f"fluid.{phase}.pvt"
    names = ("pressure", "density", "viscosity", "formation_volume_factor")
    needs_density = phase != "gas" and not draft.stated(f"{table}.formation_volume_factor")
    pressure, density, viscosity, factors = take_columns(draft, table, names, required=1 + needs_density)
    surface = draft.assume(f"{prefix}.surface_density", *_likely_density(draft, phase))
    source = "fluid.gas.surface_density and initial.temperature"
    if factors:
        key = f"{table}.formation_volume_factor"
        density = draft.derive(f"{table}.density", [surface / b for b in factors], f"surface density / {key}", key)
    elif not density:
        correlated = _natural_gas(draft, np.array(pressure))[0]
        density = draft.derive(f"{table}.density", _tidy(correlated), f"Redlich-Kwong, from {source}")
    if not viscosity and (phase != "gas" or draft.stated(f"{prefix}.viscosity")):
        constant = [_assume_viscosity(draft, phase) if phase != "gas" else draft.take(f"{prefix}.viscosity")]
        viscosity = draft.derive(f"{table}.viscosity", constant * len(pressure), f"{prefix}.viscosity")
    elif not viscosity:
        correlated = _natural_gas(draft, np.array(pressure))[1]
        viscosity = draft.derive(f"{table}.viscosity", _tidy(correlated), f"Lee-Gonzalez-Eakin, from {source}")
    if (np.diff(density) <= 0).any():
        raise ImpossibleError("impossible_value", f"{draft.cite(f'{table}.density')} must rise with pressure.")
    reference = draft.keep("fluid.reference_pressure")
    if not pressure[0] <= reference <= pressure[-1]:
        message = f"{draft.cite(f'{table}.pressure')} does not reach {draft.cite('fluid.reference_pressure')}."
        raise ImpossibleError("impossible_value", message, "Extend the table.")
    columns = {"density": density, "viscosity": viscosity, "compressibility": np.gradient(density, pressure) / density}
    for name, column in columns.items():
        rival = f"{table}.{'viscosity' if name == 'viscosity' else 'density'}"
        value = float(np.interp(reference, pressure, np.asarray(column)))
        draft.derive(f"{prefix}.{name}", value, f"{rival} at fluid.reference_pressure", rival, tolerance=0.01)


def _tidy(column: fluids.Floats) -> list[float]:
    return [float(f"{value:.5g}") for value in column]
