"""Depth, pressure, temperature and saturation that agree with each other and with what the wells do."""

import math

import numpy as np

from jutulgpt.errors import UnclearError
from jutulgpt.ledger.findings import warning
from jutulgpt.ledger.keys import Key
from jutulgpt.planning.conflicts import ImpossibleError
from jutulgpt.planning.curves import WETTABILITY
from jutulgpt.planning.model import Model
from jutulgpt.planning.rules import Assumes, in_any_period
from jutulgpt.planning.scenarios import GEOTHERMAL_GRADIENT, SURFACE_TEMPERATURE, WATER_GRADIENT, Scenario
from jutulgpt.planning.worksheet import Values, Worksheet, rounded
from jutulgpt.spec.initial import Initial
from jutulgpt.spec.phases import PhaseName
from jutulgpt.spec.rock import FRACTURE_GRADIENT
from jutulgpt.units.constants import ATMOSPHERE, BAR

WELL_PRESSURES = in_any_period(
    *(f"{owner}.{name}" for owner in ("injector", "producer", "wells.*") for name in ("bhp", "bhp_limit"))
)
_SATURATION = "initial.water_saturation"
_CONTACT = "initial.contact_depth"
GAS_CONTACT, FREE_GAS = "initial.gas_oil_contact_depth", "initial.free_gas_saturation"
BUBBLE_POINT = "fluid.oil.bubble_point"
_ABOVE_BUBBLE_POINT = 1.2


def well_pressures(sheet: Values, kind: str) -> list[float]:
    """Return the stated targets and limits of injectors or of producers, as far as the kind can be told yet."""
    return [sheet.get(key) for key in sheet.ending_in("bhp", "bhp_limit") if _kind_of(sheet, Key(key).owner) == kind]


def _kind_of(sheet: Values, owner: str) -> str | None:
    period, _, name = owner.rpartition(".")
    if name in ("injector", "producer"):
        return name
    kinds = (f"{owner}.kind", f"{period.removesuffix('.wells')}.kind", f"wells.{name}.kind")
    by_pattern = "injector" if name.startswith("INJ") else "producer" if name.startswith("PROD") else None
    return next(filter(None, map(sheet.get, kinds)), by_pattern)


def pressure_between_wells(sheet: Values, natural: float) -> float | None:
    """Return a pressure at which all the wells flow, or None where they do so at the natural one."""
    low = max(well_pressures(sheet, "producer"), default=None)
    high = min(well_pressures(sheet, "injector"), default=None)
    if (low is None or 1.05 * low < natural) and (high is None or natural < 0.95 * high):
        return None
    if low and high:
        return (low + high) / 2
    return 1.25 * low if low else high / 1.2 if high else None


def likely_depth(sheet: Values, scenario: Scenario) -> tuple[float, str]:
    """Return the depth of the top, in m, with the reason."""
    if (depth := sheet.get("grid.top_depth")) is not None:
        return depth, "stated"
    if (depth := sheet.get("initial.datum_depth")) is not None:
        return depth, "at initial.datum_depth"
    if pressure := sheet.get("initial.pressure"):
        return _depth_of(pressure), "where a water column from the surface has initial.pressure"
    depth, reason = scenario.depth, f"a usual depth for {scenario.title}"
    if contact := sheet.get(GAS_CONTACT) or sheet.get("initial.contact_depth"):
        return contact, "stated"
    if pressure := _pressure_for_the_oil(sheet, _pressure_at(depth)):
        return _depth_of(pressure), f"where a water column's pressure suits {BUBBLE_POINT}"
    if temperature := sheet.get("initial.temperature"):
        gradient = sheet.get("initial.temperature_gradient") or GEOTHERMAL_GRADIENT
        shallowest = 1000.0 if sheet.value("fluid.system") == "co2_brine" else 100.0
        depth = rounded(min(max((temperature - SURFACE_TEMPERATURE) / gradient, shallowest), 6000.0))
        reason = "near where the geothermal gradient gives initial.temperature"
    if pressure := pressure_between_wells(sheet, _pressure_at(depth)):
        return _depth_of(pressure), "where a water column's pressure suits the wells' stated pressures"
    holding = 50.0 * math.ceil(max(well_pressures(sheet, "injector"), default=0.0) / (0.95 * FRACTURE_GRADIENT) / 50)
    if holding > depth and not temperature and pressure_between_wells(sheet, _pressure_at(holding)) is None:
        return holding, "deep enough for the rock to hold the injectors' stated pressures"
    return depth, reason


def likely_pressure(sheet: Values, depth: float) -> tuple[float, str]:
    """Return the initial pressure at a depth, in Pa, with the reason."""
    if pressure := sheet.get("initial.pressure"):
        return pressure, "stated"
    if suiting := _pressure_for_the_oil(sheet, _pressure_at(depth)):
        return suiting, f"chosen to suit {BUBBLE_POINT}"
    if between := pressure_between_wells(sheet, _pressure_at(depth)):
        return between, "chosen to suit the wells' stated pressures"
    return _pressure_at(depth), "that of a water column from the surface, at 0.1 bar/m"


def _pressure_for_the_oil(sheet: Values, natural: float) -> float | None:
    """Return a pressure that suits a stated bubble point, or None where the natural one does."""
    if not (bubble_point := sheet.get(BUBBLE_POINT)):
        return None
    if sheet.stated(GAS_CONTACT) or sheet.get(FREE_GAS):
        return float(bubble_point)
    return None if natural >= bubble_point else float(f"{_ABOVE_BUBBLE_POINT * bubble_point:.3g}")


def likely_temperature(sheet: Values, depth: float, gradient: float = GEOTHERMAL_GRADIENT) -> float:
    """Return the stated initial temperature, or else the natural one at a depth, in K."""
    return float(sheet.get("initial.temperature") or SURFACE_TEMPERATURE + round(gradient * max(depth, 0.0)))


def _depth_of(pressure: float) -> float:
    return float(round(max(pressure - ATMOSPHERE, 0.0) / WATER_GRADIENT))


def _pressure_at(depth: float) -> float:
    return BAR * round((ATMOSPHERE + WATER_GRADIENT * max(depth, 0.0)) / BAR, 1)


@Assumes("initial.state", needs=["grid.cells", "grid.structure", "initial.datum_depth"])
@Assumes("initial.pressure", sized_to=["initial.datum_depth", BUBBLE_POINT, *WELL_PRESSURES], needs=["grid.top_depth"])
@Assumes("initial.temperature", needs=["initial.datum_depth", "initial.temperature_gradient"])
def pressure_and_temperature(sheet: Worksheet, model: Model) -> None:
    """Give the model its initial pressure and temperature, and the depth at which they hold."""
    grid = model.grid
    is_level = grid.is_box and grid.unrefined[2] == 1 and not sheet.stated("initial.datum_depth")
    if is_level or sheet.get("initial.state") == "uniform":
        sheet.assume("initial.state", "uniform", "all cells are at one depth, so this is equilibrium")
    else:
        sheet.assume("initial.state", "hydrostatic", "a reservoir starts in gravity equilibrium")
    datum = sheet.default_to("initial.datum_depth", GAS_CONTACT if sheet.stated(GAS_CONTACT) else "grid.top_depth")
    sheet.assume("initial.pressure", *likely_pressure(sheet, datum))
    if model.system == "geothermal":
        gradient = sheet.assume("initial.temperature_gradient", GEOTHERMAL_GRADIENT, "the usual 30 K/km")
    else:
        sheet.derive("initial.temperature_gradient", 0.0, "an isothermal fluid.system", using=["fluid.system"])
        gradient = GEOTHERMAL_GRADIENT
    natural = likely_temperature(sheet, datum, gradient)
    sheet.assume("initial.temperature", natural, f"15 °C at the surface and {1000 * gradient:g} K/km")


@Assumes(
    _SATURATION,
    sized_to=["injector.count", "producer.count", _CONTACT],
    needs=["curves.**"],
    described_by=[WETTABILITY],
)
@Assumes(_CONTACT, needs=["grid.top_depth", "grid.relief", "grid.size", "wells.*.toe"])
def initial_saturation(sheet: Worksheet, model: Model) -> None:
    """Start a field at its connate water and an aquifer full of water, and give stored gas a cushion."""
    if other := model.fluid.nonwetting:
        _plan_saturation(sheet, model, other)
    if model.system == "black_oil":
        _plan_gas_cap(sheet, model)
    sheet.assume_defaults("initial")
    model.initial = sheet.part(Initial, "initial")


def _plan_saturation(sheet: Worksheet, model: Model, other: PhaseName) -> None:
    wells, geology = model.well_periods, model.geology
    flowing = {well.kind for well in wells if not well.is_shut}
    is_storage = flowing == {"injector", "producer"} and len({well.period for well in wells}) > 1
    injected = [sheet.get(well.option_keys.get("phase", "")) for well in wells if well.kind == "injector"]
    holds_gas = model.system == "water_gas" and (is_storage or "injector" not in flowing)
    if sheet.value(_CONTACT) is not None or other == "oil" or "water" in injected or holds_gas:
        saturation = sheet.assume(
            _SATURATION, float(model.tables[0].saturation[0]), "connate water, which does not flow"
        )
    else:
        saturation = sheet.assume(_SATURATION, 1.0, "an aquifer")
    depths = geology.geometry.centroids[..., 2]
    if is_storage and other == "gas" and saturation < 1 and sheet.value("grid.relief") > 0:
        under_wells = max(depths[cells].max() for cells in model.paths.values())
        contact = float(np.ceil((under_wells + depths[geology.active].max()) / 2))
        sheet.assume(_CONTACT, contact, "a cushion of gas around the wells, over water on the flanks")
    sheet.accept(_CONTACT)
    if (contact := sheet.value(_CONTACT)) is not None and contact <= depths[geology.active].min():
        message = f"{sheet.cite(_CONTACT)} is above every cell, so the model holds no {other}."
        sheet.report(warning("contact_outside", message, "Depth grows downwards from the surface."))


def _plan_gas_cap(sheet: Worksheet, model: Model) -> None:
    """Accept the free gas of a black-oil model, and question contacts that the cells do not bear out."""
    sheet.accept(GAS_CONTACT, FREE_GAS)
    if (sheet.value(FREE_GAS) or 0.0) + sheet.value(_SATURATION) >= 1 and sheet.value(FREE_GAS):
        raise ImpossibleError(f"{sheet.cite(FREE_GAS)} and {sheet.cite(_SATURATION)} leave no room for oil.")
    if (top := sheet.value(GAS_CONTACT)) is None:
        return
    base, geology = sheet.value(_CONTACT) or math.inf, model.geology
    if top >= base:
        message = f"{sheet.cite(GAS_CONTACT)} is not above {sheet.cite(_CONTACT)}, so there is no oil."
        raise ImpossibleError(message, "Depth grows downwards. For gas over water, use `fluid.system: water_gas`.")
    depths, heights = (
        geology.geometry.centroids[..., 2][geology.active],
        geology.geometry.extents[..., 2][geology.active],
    )
    in_oil = (depths >= top) & (depths < base)
    if not in_oil.any():
        raise UnclearError(
            f"No cell has its centre in the oil under {sheet.cite(GAS_CONTACT)}. Check the contacts against "
            "`grid.top_depth`, or use thinner cells."
        )
    if top <= depths.min():
        message = f"{sheet.cite(GAS_CONTACT)} is above every cell, so the model holds no gas cap."
        sheet.report(warning("contact_outside", message, "Depth grows downwards from the surface."))
    shares = (np.minimum(depths + heights / 2, base) - np.maximum(depths - heights / 2, top)).clip(0) / heights
    pore_volumes = geology.pore_volumes[geology.active]
    if abs(error := pore_volumes[in_oil].sum() / (shares * pore_volumes).sum() - 1) > 0.05:
        message = (
            f"Each cell holds the fluids at its centre, and the contacts cut through cells, so the oil zone is "
            f"{abs(error):.0%} too {'large' if error > 0 else 'small'}."
        )
        sheet.report(warning("contact_in_cell", message, "Leave `grid.nz` open, or let `grid.dz` end at the contacts."))
