"""The properties of each phase, and their share of a stated total compressibility."""

from collections.abc import Sequence

import numpy as np

from jutulgpt.errors import UnclearError
from jutulgpt.grids.corner_points import Floats
from jutulgpt.planning import oil
from jutulgpt.planning.black_oil import plan_live_oil
from jutulgpt.planning.conflicts import ImpossibleError
from jutulgpt.planning.curves import accept_table
from jutulgpt.planning.initial_conditions import BUBBLE_POINT, GAS_CONTACT
from jutulgpt.planning.model import Model
from jutulgpt.planning.rules import Assumes
from jutulgpt.planning.worksheet import Values, Worksheet, rounded, show
from jutulgpt.spec import brine, fluids
from jutulgpt.spec.fluid_systems import FLUIDS, Fluid
from jutulgpt.spec.fluids import compressibility_at
from jutulgpt.spec.phases import PhaseName
from jutulgpt.spec.tables import sample
from jutulgpt.units.constants import BAR

_WATER_DENSITY = 1000.0, "fresh water, since nothing was said of its salt"
_WATER_COMPRESSIBILITY = 4e-5 / BAR, "usual for formation water"
_GAS_ROWS = 41
_TEMPERATURE = ["initial.temperature", "initial.temperature_gradient"]
_GAS = ["fluid.gas.surface_density", "initial.temperature"]
_OIL_GRAVITY = ["fluid.oil.grade", "fluid.oil.api_gravity", "fluid.oil.specific_gravity"]
_OIL_DENSITY = [
    "fluid.oil.density",
    "fluid.oil.surface_density",
    "fluid.oil.formation_volume_factor",
    "fluid.oil.pvt.**",
    "fluid.oil.gas_oil_ratio",
    BUBBLE_POINT,
]
TOTAL = "fluid.total_compressibility"
_ROCK, _WATER, _OIL = "rock.compressibility", "fluid.water.compressibility", "fluid.oil.compressibility"


def _of_oil(*names: str, sized_to: Sequence[str], needs: Sequence[str] = ()) -> Assumes:
    """Declare properties of the oil, all of which follow whatever tells how heavy it is."""
    keys = [f"fluid.oil.{name}" for name in names]
    return Assumes(*keys, sized_to=sized_to, needs=[*_OIL_DENSITY, *needs], described_by=_OIL_GRAVITY)


# A reader may have assumed these two from the request's words, so a follow-up must keep them.
@Assumes("fluid.dissolution", "fluid.salinity", sized_to=["fluid.system"])
@Assumes("fluid.water.surface_density", needs=["fluid.salinity"])
def correlated_fluid(sheet: Worksheet, model: Model) -> None:
    """Give every fluid its reference pressure, and CO2 or hot water the little that the engines' correlations take."""
    sheet.default_to("fluid.reference_pressure", "initial.pressure")
    if model.system == "co2_brine":
        reason = "the value that the engines' correlations use"
        sheet.assume("fluid.gas.surface_density", fluids.CO2_SURFACE_DENSITY, reason)
        sheet.assume("fluid.dissolution", True, "CO2 dissolves in brine")
        salinity = sheet.assume("fluid.salinity", 0.05, "a saline aquifer, saltier than the sea")
    elif model.system == "geothermal":
        salinity = sheet.assume("fluid.salinity", 0.0, "fresh water")
    else:
        sheet.accept(*filter(sheet.stated, (f"fluid.{phase}.surface_density" for phase in model.phases)))
        return
    if salinity > 0.3:
        raise ImpossibleError(f"{sheet.cite('fluid.salinity')} is more salt than water can hold.")
    sheet.assume("fluid.water.surface_density", brine.surface_density(salinity), "water of this salinity at 15.6 °C")


def viscosity_ratios(sheet: Worksheet, model: Model) -> None:
    """Turn a viscosity or mobility ratio into the viscosity of the oil or, where that is stated, of the water."""
    if model.system != "water_oil" or not model.curves:
        return
    water, viscous = "fluid.water.viscosity", "fluid.oil.viscosity"
    for key in filter(sheet.stated, ("fluid.viscosity_ratio", "fluid.mobility_ratio")):
        scale, ratio = 1.0, sheet.get(key)
        if key == "fluid.mobility_ratio":
            table = sample(model.curves)
            scale = float(table.water[np.argmax(table.nonwetting <= 0)] / table.nonwetting[0])
        factor = key if scale == 1 else f"({key} × end point of oil / end point of water)"
        inputs = [water, viscous, "curves.water.endpoint", "curves.oil.endpoint"]
        if sheet.stated(viscous) and not sheet.stated(water):
            sheet.derive(water, sheet.get(viscous) * scale / ratio, f"{viscous} / {factor}", key, using=inputs)
        else:
            value = _assume_viscosity(sheet, "water") * ratio / scale
            sheet.derive(viscous, value, f"{water} × {factor}", key, using=inputs, tolerance=0.01)


@_of_oil("density", "surface_density", sized_to=["fluid.oil.viscosity"])
@_of_oil("viscosity", sized_to=["fluid.system"], needs=_TEMPERATURE)
@_of_oil("compressibility", sized_to=["fluid.oil.viscosity"], needs=["fluid.total_compressibility"])
@Assumes("fluid.oil.formation_volume_factor", described_by=_OIL_GRAVITY)
@Assumes(BUBBLE_POINT, sized_to=["initial.pressure"], needs=[*_OIL_DENSITY, GAS_CONTACT, "initial.gas_saturation"])
@Assumes("fluid.oil.viscosibility", needs=[BUBBLE_POINT, "initial.pressure"])
@Assumes("fluid.water.formation_volume_factor")
@Assumes("fluid.water.viscosity", needs=["initial.temperature"])
@Assumes("fluid.gas.density", "fluid.gas.viscosity", needs=[*_GAS, "fluid.reference_pressure"])
@Assumes("fluid.gas.compressibility", needs=["fluid.reference_pressure"])
def phase_properties(sheet: Worksheet, model: Model) -> None:
    """Give each phase that no correlation describes its constants or its table, and build the fluid."""
    for phase in [] if FLUIDS[model.system].is_correlated else model.phases:
        if (phase, model.system) in (("oil", "black_oil"), ("gas", "compositional")):
            continue
        if phase == "gas":
            _plan_gas(sheet, needs_table=model.system == "black_oil")
        elif sheet.mentions(f"fluid.{phase}.pvt"):
            _plan_table(sheet, phase)
        else:
            _plan_liquid(sheet, phase)
    if model.system == "black_oil":
        plan_live_oil(sheet, model)
    sheet.assume_defaults("fluid", *(f"fluid.{phase}" for phase in model.phases))
    model.fluid = sheet.part(Fluid, "fluid")


def _assume_viscosity(sheet: Worksheet, phase: PhaseName) -> float:
    if phase == "oil":
        return oil.assume_viscosity(sheet)
    viscosity = rounded(fluids.water_viscosity(sheet.value("initial.temperature")), 1e-3)
    return float(sheet.assume("fluid.water.viscosity", viscosity, "fresh water at initial.temperature"))


def _assume_density(sheet: Worksheet, key: str, phase: PhaseName) -> float:
    if phase != "oil":
        return float(sheet.assume(key, *_WATER_DENSITY))
    sheet.accept("fluid.oil.grade")
    return float(sheet.assume(key, *oil.likely_density(sheet)))


def _plan_liquid(sheet: Worksheet, phase: PhaseName) -> None:
    density, surface = f"fluid.{phase}.density", f"fluid.{phase}.surface_density"
    key = f"fluid.{phase}.formation_volume_factor"
    # A usual density is that at the surface. Where nothing shrinks, the reservoir's may as well lead.
    is_surface_known = sheet.stated(surface) or (sheet.stated(key) and density not in sheet.given)
    leading, following = (surface, density) if is_surface_known else (density, surface)
    value = _assume_density(sheet, leading, phase)
    if sheet.stated(following) and not sheet.stated(key):
        sheet.accept(following)
    else:
        factor = sheet.assume(key, 1.0, "no gas comes out of solution here, so it hardly shrinks")
        scale, sign = (1 / factor, "/") if leading == surface else (factor, "×")
        sheet.derive(following, value * scale, f"{leading} {sign} {key}", key, using=[leading], tolerance=0.01)
    _assume_viscosity(sheet, phase)
    usual = oil.likely_compressibility(sheet) if phase == "oil" else _WATER_COMPRESSIBILITY
    sheet.assume(f"fluid.{phase}.compressibility", *usual)


def _plan_gas(sheet: Worksheet, needs_table: bool) -> None:
    """Give the gas constant properties where one of them is stated, and else a table.

    Gas that comes out of oil expands many times over, so it `needs_table`, which is scaled to what is stated.
    """
    in_oil = fluids.SOLUTION_GAS_DENSITY, "a solution gas of gravity 0.75"
    usual = in_oil if needs_table else (0.735, "a natural gas of gravity 0.6")
    surface = sheet.assume("fluid.gas.surface_density", *usual)
    if sheet.mentions("fluid.gas.pvt"):
        return _plan_table(sheet, "gas")
    if sheet.stated(key := "fluid.gas.formation_volume_factor"):
        formula = f"fluid.gas.surface_density / {key}"
        sheet.derive("fluid.gas.density", surface / sheet.get(key), formula, key, using=_GAS[:1], tolerance=0.01)
    reference = sheet.value("fluid.reference_pressure")
    if not needs_table and (sheet.stated("fluid.gas.density") or sheet.stated("fluid.gas.compressibility")):
        reason = "a natural gas at the reference pressure and initial.temperature"
        for position, key in enumerate(("fluid.gas.density", "fluid.gas.viscosity")):
            sheet.accept(key)
            if sheet.value(key) is None:
                sheet.assume(key, rounded(float(_natural_gas(sheet, np.array([reference]))[position][0])), reason)
        sheet.assume("fluid.gas.compressibility", rounded(1 / reference, 1 / BAR), "an ideal gas: 1 / pressure")
        return None
    highest = max(3 * reference, 1.5 * max(sheet.every("bhp", "bhp_limit"), default=0.0)) + 100 * BAR
    pressure = BAR * np.maximum(np.round(highest / BAR * np.linspace(0, 1, _GAS_ROWS) ** 1.3, 1), 0.5)
    inputs = ["fluid.reference_pressure", *sheet.ending_in("bhp", "bhp_limit")]
    sheet.derive("fluid.gas.pvt.pressure", pressure.tolist(), "up to well above fluid.reference_pressure", using=inputs)
    return _plan_table(sheet, "gas")


def _natural_gas(sheet: Values, pressure: Floats) -> tuple[Floats, Floats]:
    """Return the density and the viscosity that the correlations give the gas at these pressures."""
    gravity = sheet.value("fluid.gas.surface_density") / fluids.AIR_DENSITY
    if not 0.5 <= gravity <= 1.2:
        raise UnclearError(
            f"{sheet.cite('fluid.gas.surface_density')} is not that of a natural gas, so its properties cannot be "
            "assumed. Give `fluid.gas.pvt`, or the gas's density, viscosity and compressibility."
        )
    if fluids.reduced_temperature(sheet.value("initial.temperature"), gravity) < fluids.LOWEST_REDUCED_TEMPERATURE:
        raise UnclearError(
            f"A gas of {sheet.cite('fluid.gas.surface_density')} can condense at {sheet.cite('initial.temperature')}, "
            "so its properties cannot be assumed. Give `fluid.gas.pvt`."
        )
    return fluids.natural_gas(pressure, sheet.value("initial.temperature"), gravity)


def _plan_table(sheet: Worksheet, phase: PhaseName) -> None:
    """Complete a phase's table, and derive its constants as the table's values at the reference pressure."""
    prefix, table = f"fluid.{phase}", f"fluid.{phase}.pvt"
    names = ("pressure", "density", "viscosity", "formation_volume_factor")
    needs_density = phase != "gas" and not sheet.stated(f"{table}.formation_volume_factor")
    pressure, density, viscosity, factors = accept_table(sheet, table, names, required=1 + needs_density)
    surface = _assume_density(sheet, f"{prefix}.surface_density", phase)
    source, inputs = " and ".join(_GAS), [*_GAS, f"{table}.pressure"]
    if factors:
        key, column = f"{table}.formation_volume_factor", [surface / factor for factor in factors]
        inverse = f"surface density / {key}"
        density = sheet.derive(f"{table}.density", column, inverse, key, using=[f"{prefix}.surface_density"])
    elif phase == "gas" and sheet.stated(f"{table}.z_factor"):
        density = _density_from_z(sheet)
    elif not density:
        correlated, formula = _natural_gas(sheet, np.array(pressure))[0], f"Dranchuk-Abou-Kassem, from {source}"
        if stated := sheet.get(key := "fluid.gas.density"):
            correlated *= stated / np.interp(sheet.value("fluid.reference_pressure"), pressure, correlated)
            formula += f", scaled to {key}"
        density = sheet.derive(f"{table}.density", _tidy(correlated), formula, using=[*inputs, key if stated else None])
    if not viscosity and (phase != "gas" or sheet.stated(f"{prefix}.viscosity")):
        key = f"{prefix}.viscosity"
        column = [sheet.get(key) if phase == "gas" else _assume_viscosity(sheet, phase)] * len(pressure)
        viscosity = sheet.derive(f"{table}.viscosity", column, key, using=[key])
    elif not viscosity:
        column = _tidy(_natural_gas(sheet, np.array(pressure))[1])
        viscosity = sheet.derive(f"{table}.viscosity", column, f"Lee-Gonzalez-Eakin, from {source}", using=inputs)
    if (np.diff(density) <= 0).any():
        raise ImpossibleError(f"{sheet.cite(f'{table}.density')} must rise with pressure.")
    reference = sheet.value("fluid.reference_pressure")
    if not pressure[0] <= reference <= pressure[-1]:
        message = f"{sheet.cite(f'{table}.pressure')} does not reach {sheet.cite('fluid.reference_pressure')}."
        raise ImpossibleError(message, "Extend the table.")
    columns = {"density": density, "viscosity": viscosity, "compressibility": np.gradient(density, pressure) / density}
    for name, values in columns.items():
        rival = f"{table}.{'viscosity' if name == 'viscosity' else 'density'}"
        value = float(np.interp(reference, pressure, np.asarray(values)))
        formula = f"{rival} at fluid.reference_pressure"
        sheet.derive(f"{prefix}.{name}", value, formula, rival, using=["fluid.reference_pressure"], tolerance=0.01)


def _density_from_z(sheet: Worksheet) -> list[float]:
    """Derive the densities of the gas's table from its compressibility factors, and return them."""
    key = "fluid.gas.pvt.z_factor"
    pressure, z = np.array(accept_table(sheet, "fluid.gas.pvt", ("pressure", "z_factor"), required=2))
    molar_mass = sheet.value(_GAS[0]) / fluids.AIR_DENSITY * fluids.AIR_MOLAR_MASS
    column = molar_mass * pressure / (z * fluids.GAS_CONSTANT * sheet.value("initial.temperature"))
    return list(sheet.derive("fluid.gas.pvt.density", column.tolist(), f"p M / ({key} R T)", key, using=_GAS))


def _tidy(column: Floats) -> list[float]:
    return [float(f"{value:.5g}") for value in column]


def total_compressibility(sheet: Worksheet, model: Model) -> None:
    """Scale the assumed compressibilities alike, so that rock + Σ saturation × fluid is the stated total.

    Water varies little from field to field, so it keeps its own value where the others leave room for that.
    """
    total, fluid, initial = sheet.get(TOTAL), model.fluid, model.initial
    if total is None:
        return
    sheet.accept(TOTAL)
    water = 1.0 if initial.water_saturation is None else initial.water_saturation
    parts = {_ROCK: float(sheet.value(_ROCK))}
    for name, saturation in fluid.saturations(np.asarray(water)).items():
        own = compressibility_at(fluid, name, initial.pressure, initial.temperature)
        parts[f"fluid.{name}.compressibility"] = float(saturation) * own
    free = [key for key, part in parts.items() if part and key in sheet.ledger and not sheet.stated(key)]
    if model.system == "black_oil" and _OIL in free:
        free.remove(_OIL)  # Its table is already tuned with it.
    if _WATER in free and len(free) > 1 and total > 2 * parts[_WATER]:
        free.remove(_WATER)
    fixed = sum(part for key, part in parts.items() if key not in free)
    if not free and abs(fixed / total - 1) < 0.02:
        return
    if not free or fixed > total:
        rivals = [key for key, part in parts.items() if part and key not in free]
        message = (
            f"{sheet.cite(TOTAL)} contradicts {' and '.join(f'`{key}`' for key in rivals)}, which alone come to "
            f"{show(TOTAL, fixed, sheet.given[TOTAL].shown_in)} at the initial saturations. Leave one of them out."
        )
        sheet.conflict(message, TOTAL, rivals)
        return
    factor = (total - fixed) / sum(parts[key] for key in free)
    for key in free:
        formula = f"its usual value × {factor:.4g}, so that all add up to {TOTAL}"
        sheet.derive(key, factor * sheet.value(key), formula, using=[TOTAL, "initial.water_saturation", *parts])
