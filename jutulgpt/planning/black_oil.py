"""The oil of a black-oil model: its table, from correlations or as stated, tuned to every value that was given."""

from dataclasses import dataclass

import numpy as np

from jutulgpt.grids.corner_points import Floats
from jutulgpt.ledger.findings import warning
from jutulgpt.planning import oil
from jutulgpt.planning.conflicts import ImpossibleError
from jutulgpt.planning.dissolved_gas import CRUDE, RATIO, TABLE, crude_of, plan_dissolved_gas
from jutulgpt.planning.initial_conditions import BUBBLE_POINT, GAS_CONTACT
from jutulgpt.planning.model import Model
from jutulgpt.planning.worksheet import Values, Worksheet, rounded
from jutulgpt.spec import fluids, live_oil
from jutulgpt.spec.equilibrium import oil_pressure_at
from jutulgpt.spec.fluid_systems import BlackOil
from jutulgpt.spec.initial import Initial
from jutulgpt.spec.keys import lookup, nest
from jutulgpt.spec.oil_correlations import saturated_viscosity, viscosibility
from jutulgpt.spec.tables import sample
from jutulgpt.units.constants import BAR

_SURFACE, _DENSITY, _FACTOR = (f"fluid.oil.{n}" for n in ("surface_density", "density", "formation_volume_factor"))
_VISCOSITY, _COMPRESSIBILITY, _VISCOSIBILITY = (
    f"fluid.oil.{name}" for name in ("viscosity", "compressibility", "viscosibility")
)
_REFERENCE = "fluid.reference_pressure"
_STIFFEST = 5e-5 / BAR
"""The compressibility of a gas-free oil, which the correlation can fall below."""
_SWEEPS = 4


@dataclass(frozen=True)
class _Rows:
    """The rows of the oil's table and, as one more, the initial oil at the reference pressure."""

    pressure: Floats
    ratio: Floats
    excess: Floats
    """This is how far the pressure is above the bubble point."""

    @classmethod
    def of(cls, sheet: Values) -> "_Rows":
        pressure, ratio = (np.array(sheet.value(f"{TABLE}.{name}")) for name in ("pressure", "gas_oil_ratio"))
        saturated, reference = live_oil.is_saturated_row(ratio), sheet.value(_REFERENCE)
        own = min(sheet.value(RATIO), float(np.interp(reference, pressure[saturated], ratio[saturated])))
        pressures, ratios = np.append(pressure, reference), np.append(ratio, own)
        excess = np.maximum(pressures - np.interp(ratios, ratio[saturated], pressure[saturated]), 0.0)
        return cls(pressures, ratios, excess)

    @property
    def has_undersaturated(self) -> bool:
        return not live_oil.is_saturated_row(self.ratio[:-1]).all()


def plan_live_oil(sheet: Worksheet, model: Model) -> None:
    """Plan the oil, once the water and the gas are known."""
    reason = "gas dissolves at once, up to the saturated rows of the oil's table and along their last slope"
    sheet.assume("fluid.redissolution", True, reason)
    reason = "Eclipse's default: oil's two curves, weighted by the saturations of gas and of mobile water"
    sheet.assume("fluid.three_phase_model", "saturation_weighted", reason)
    at_contact = sheet.value("initial.pressure") if sheet.stated(GAS_CONTACT) else None
    # The pressure at the contact depends on the weight of the oil, which is saturated at that pressure.
    for _ in range(_SWEEPS if at_contact and sheet.get(GAS_CONTACT) != sheet.value("initial.datum_depth") else 0):
        at_contact = _pressure_at_contact(sheet, model, _plan_oil(sheet.scratch(), at_contact))
    _warn_of_swelling(sheet, _plan_oil(sheet, at_contact))


def _pressure_at_contact(sheet: Values, model: Model, fluid: BlackOil) -> float:
    assert model.curves
    initial = Initial.model_validate({name: sheet.value(f"initial.{name}") for name in Initial.model_fields})
    pressure = oil_pressure_at(fluid, initial, sample(model.curves), sheet.get(GAS_CONTACT))
    if pressure < 2 * BAR:
        message = f"{sheet.cite('initial.pressure')} leaves {pressure / BAR:.3g} bar at {sheet.cite(GAS_CONTACT)}."
        raise ImpossibleError(message, "Check `initial.datum_depth`.")
    return pressure


def _plan_oil(sheet: Worksheet, at_contact: float | None) -> BlackOil:
    _plan_surface_density(sheet, at_contact)
    rows = _plan_rows(sheet, at_contact)
    _plan_densities(sheet, rows)
    _plan_viscosities(sheet, rows)
    return _derive_constants(sheet)


def _plan_surface_density(sheet: Worksheet, at_contact: float | None) -> None:
    """Assume the stock-tank density or, where only that in the reservoir is stated, find the one that gives it."""
    if sheet.stated(_SURFACE) or sheet.stated("fluid.oil.grade") or not sheet.stated(_DENSITY):
        sheet.accept("fluid.oil.grade")
        sheet.assume(_SURFACE, *oil.likely_density(sheet))
        return
    density = surface = sheet.get(_DENSITY)
    for _ in range(3 * _SWEEPS):
        trial = sheet.scratch()
        trial.derive(_SURFACE, surface, "a trial")
        rows = _plan_rows(trial, at_contact)
        factor = sheet.get(_FACTOR) or _standing_factors(trial, rows)[-1]
        surface = density * factor - rows.ratio[-1] * sheet.value("fluid.gas.surface_density")
        surface = float(np.clip(surface, 600, 1060))
    sheet.derive(_SURFACE, round(surface, 2), f"the stock-tank oil that has {_DENSITY} with its gas", _DENSITY)
    message = (
        f"{sheet.cite(_DENSITY)} is in the reservoir, with the gas dissolved. The stock-tank oil then has "
        f"{surface:.0f} kg/m³, or {fluids.api_gravity(surface):.0f} °API."
    )
    sheet.report(warning("oil_density", message, f"If it is the stock-tank density, give it as `{_SURFACE}`."))


def _plan_rows(sheet: Worksheet, at_contact: float | None) -> _Rows:
    """Plan the dissolved gas and, for a table that does not say, what pressure does to undersaturated oil."""
    plan_dissolved_gas(sheet, at_contact)
    rows, low = _Rows.of(sheet), sheet.value(BUBBLE_POINT)
    high = max(sheet.value("initial.pressure"), 1.2 * low)
    has_volumes = sheet.stated(f"{TABLE}.formation_volume_factor") or sheet.stated(f"{TABLE}.density")
    reason = "Vasquez and Beggs's correlation, as the mean just above the bubble point"
    if not (rows.has_undersaturated and has_volumes):
        usual = max(crude_of(sheet).compressibility(sheet.value(RATIO), low, high), _STIFFEST)
        sheet.assume(_COMPRESSIBILITY, rounded(usual, 1 / BAR), reason, using=[*CRUDE, RATIO, BUBBLE_POINT])
    if not (rows.has_undersaturated and sheet.stated(f"{TABLE}.viscosity")):
        sheet.assume(_VISCOSIBILITY, rounded(viscosibility(low, high), 1 / BAR), reason, using=[BUBBLE_POINT])
    return rows


def _standing_factors(sheet: Values, rows: _Rows, swelling: float = 1.0) -> Floats:
    """Return the volume factor of each row, with what it is above 1 at the bubble point scaled by `swelling`."""
    saturated = 1 + swelling * np.maximum(crude_of(sheet).volume_factor(rows.ratio) - 1, 1e-3)
    return np.asarray(saturated * np.exp(-(sheet.value(_COMPRESSIBILITY) or 0.0) * rows.excess))


def _plan_densities(sheet: Worksheet, rows: _Rows) -> None:
    key, factors = f"{TABLE}.density", f"{TABLE}.formation_volume_factor"
    mass = sheet.value(_SURFACE) + rows.ratio * sheet.value("fluid.gas.surface_density")
    if not sheet.stated(factors) and not sheet.stated(key):
        _derive_volume_factors(sheet, rows, float(mass[-1]))
    if sheet.stated(factors):
        formula = f"the mass of the oil and its gas / {factors}"
        column = (mass[:-1] / sheet.get(factors)).tolist()
        sheet.derive(key, column, formula, factors, using=[*CRUDE[:2], f"{TABLE}.gas_oil_ratio"])
    sheet.accept(key)
    volume, is_saturated = mass[:-1] / sheet.value(key), live_oil.is_saturated_row(rows.ratio[:-1])
    if (np.diff(volume)[~is_saturated[1:]] >= 0).any():
        message = f"{sheet.cite(factors if sheet.stated(factors) else key)} has oil that expands under pressure."
        raise ImpossibleError(message, "Above a bubble point, the formation volume factor must fall.")


def _derive_volume_factors(sheet: Worksheet, rows: _Rows, mass: float) -> None:
    """Derive Standing's volume factors, with the swelling scaled to any that is stated for the initial oil."""
    tuned_to = next(filter(sheet.stated, (_FACTOR, _DENSITY)), None)
    formula, column = "Standing's correlation", _standing_factors(sheet, rows)
    if tuned_to:
        wanted = sheet.get(_FACTOR) or mass / sheet.get(_DENSITY)
        unswollen = _standing_factors(sheet, rows, 0.0)[-1]
        if wanted <= unswollen:
            message = f"{sheet.cite(tuned_to)} leaves no room for the gas of {sheet.cite(RATIO)}."
            raise ImpossibleError(message, f"Standing's correlation gives a volume factor of {column[-1]:.3f}.")
        if abs(wanted / column[-1] - 1) > 0.15:
            message = f"{sheet.cite(tuned_to)} is used, though this oil's usual volume factor is {column[-1]:.3f}."
            sheet.report(warning("unusual_oil", message, f"Check it, and the unit of `{RATIO}`."))
        column = _standing_factors(sheet, rows, (wanted - unswollen) / (column[-1] - unswollen))
        formula += f", with the swelling scaled to {tuned_to}"
    column = column[:-1]
    if not rows.has_undersaturated:
        ratios = rows.ratio[:-1]
        limited = live_oil.limited_swelling(ratios, column, _gas_volume_factor(sheet, rows.pressure[:-1]))
        column = limited + np.interp(rows.ratio[-1], ratios, column - limited)
    inputs = [*CRUDE, f"{TABLE}.gas_oil_ratio", tuned_to]
    sheet.derive(f"{TABLE}.formation_volume_factor", column.round(6).tolist(), formula, using=inputs)


def _gas_volume_factor(sheet: Values, pressure: Floats) -> Floats:
    density = live_oil.along(pressure, sheet.value("fluid.gas.pvt.pressure"), sheet.value("fluid.gas.pvt.density"))
    return np.asarray(sheet.value("fluid.gas.surface_density") / np.maximum(density, 1e-3))


def _plan_viscosities(sheet: Worksheet, rows: _Rows) -> None:
    key, crude = f"{TABLE}.viscosity", crude_of(sheet)
    if sheet.stated(key):
        sheet.accept(key)
        return
    dead = fluids.dead_oil_viscosity(crude.api_gravity, crude.temperature)
    column = saturated_viscosity(dead, rows.ratio) * (1 + sheet.value(_VISCOSIBILITY) * rows.excess)
    formula = "Beggs and Robinson's correlation, from Beal's gas-free oil"
    if sheet.stated(_VISCOSITY):
        column, formula = column * sheet.get(_VISCOSITY) / column[-1], f"{formula}, scaled to {_VISCOSITY}"
    elif not fluids.is_within_beals_data(crude.api_gravity, crude.temperature):
        message = (
            "The oil's viscosity is that at the edge of the range in which we use the correlation: 10 to 58 °API, and "
            "15 to 150 °C. This oil lies outside it."
        )
        sheet.report(warning("assumed_viscosity", message, f"State `{_VISCOSITY}`."))
    inputs = [*CRUDE, f"{TABLE}.gas_oil_ratio", _VISCOSITY if sheet.stated(_VISCOSITY) else None]
    sheet.derive(key, [float(f"{value:.6g}") for value in column[:-1]], formula, using=inputs)


def _derive_constants(sheet: Worksheet) -> BlackOil:
    """Derive the properties of the initial oil at the reference pressure from the table, and return the fluid."""
    fluid, reference = _fluid_so_far(sheet), sheet.value(_REFERENCE)
    at_reference = live_oil.oil_properties(fluid, np.array([reference]))
    values = {_FACTOR: at_reference.volume_factor, _DENSITY: at_reference.density, _VISCOSITY: at_reference.viscosity}
    if _COMPRESSIBILITY not in sheet.ledger:
        pressures = max(reference, sheet.value(BUBBLE_POINT)) + np.array([0.0, BAR])
        values[_COMPRESSIBILITY] = np.diff(np.log(live_oil.oil_properties(fluid, pressures).density)) / BAR
    volumes = next(filter(sheet.stated, (f"{TABLE}.formation_volume_factor", f"{TABLE}.density")))
    # An override that chooses another of the table's oils replaces the constants of a stored spec.
    overrides = list(filter(sheet.is_override, (RATIO, BUBBLE_POINT)))
    for key, value in values.items():
        rival = f"{TABLE}.viscosity" if key == _VISCOSITY else volumes
        formula = f"{rival} for the initial oil at {_REFERENCE}"
        sheet.derive(key, float(value[0]), formula, rival, *overrides, using=[_REFERENCE, RATIO], tolerance=0.01)
    return fluid


def _fluid_so_far(sheet: Values) -> BlackOil:
    """Return the fluid with stand-ins for the oil's constants, which its table is about to give."""
    known = {key.removeprefix("fluid."): entry.value for key, entry in sheet.ledger.items() if key.startswith("fluid.")}
    stand_ins = dict.fromkeys(("oil.density", "oil.viscosity", "oil.compressibility"), 1.0)
    values = {key: value for key, value in known.items() if not lookup(f"fluid.{key}").input_only}
    return BlackOil.model_validate(nest(stand_ins | values))


def _warn_of_swelling(sheet: Worksheet, fluid: BlackOil) -> None:
    """Warn of saturated rows between which oil and gas together would expand as they are compressed."""
    table = fluid.oil.pvt
    pressure = np.array(table.pressure)[live_oil.is_saturated_row(table.gas_oil_ratio)]
    saturated = live_oil.oil_properties(fluid, pressure, live_oil.saturated_ratio(fluid, pressure))
    freed = _gas_volume_factor(sheet, (pressure[1:] + pressure[:-1]) / 2) * np.diff(saturated.gas_oil_ratio)
    if (rows := np.flatnonzero(np.diff(saturated.volume_factor) > 1.001 * freed)).size:
        message = (
            f"Above {pressure[rows[0]] / BAR:.4g} bar the oil swells by more than the volume of the gas that it takes "
            "up. The mixture then expands under pressure, which no fluid does, and the solver may fail there."
        )
        sheet.report(warning("oil_swelling", message, "Check the units of the gas-oil ratio and the volume factors."))
