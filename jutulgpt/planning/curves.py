"""Relative permeability, capillary pressure and hysteresis, of the model and of its regions."""

import numpy as np

from jutulgpt.errors import UnclearError
from jutulgpt.planning.conflicts import ImpossibleError
from jutulgpt.planning.gas_curves import assume_gas_corey, refuse_unfit_gas_curves
from jutulgpt.planning.model import Model
from jutulgpt.planning.rules import Assumes
from jutulgpt.planning.worksheet import Values, Worksheet, rounded
from jutulgpt.spec.curves import Curves
from jutulgpt.spec.fluid_systems import FLUIDS
from jutulgpt.spec.keys import flatten
from jutulgpt.spec.phases import PhaseName
from jutulgpt.spec.tables import immobile_saturation, sample
from jutulgpt.units.constants import BAR, MILLIDARCY

# Exponent, residual and end point of water, then of the other phase.
_GAS = ((3.0, 0.2, 1.0), (2.0, 0.05, 0.8)), "typical of gas that displaces water from a sandstone"
_OIL = {
    None: (
        ((2.0, 0.2, 1.0), (2.0, 0.2, 1.0)),
        "the same plain curve for water and oil, since no wettability was given",
    ),
    "water_wet": (((3.0, 0.25, 0.3), (2.0, 0.25, 1.0)), "a water-wet rock, by Craig's rules"),
    "mixed_wet": (((2.5, 0.18, 0.5), (3.0, 0.15, 1.0)), "a mixed-wet rock, between water-wet and oil-wet"),
    "oil_wet": (((2.0, 0.12, 0.75), (3.0, 0.3, 1.0)), "an oil-wet rock, by Craig's rules"),
}
WETTABILITY = "curves.wettability"
_COREY = ("exponent", "residual", "endpoint")
_GAS_COLUMNS = ("saturation", "gas", "oil", "capillary_pressure")
_WITH_GAS = ("gas", "oil_in_gas", "gas_table")
"""The groups of keys that hold the curves of gas and oil in a black-oil model."""


@Assumes(
    *(f"curves.{phase}.{name}" for phase in ("water", "oil") for name in _COREY),
    needs=["initial.water_saturation"],
    described_by=[WETTABILITY],
)
@Assumes("curves.entry_pressure", needs=["curves.capillary", "rock.permeability"])
@Assumes("curves.trapped_saturation", needs=["curves.hysteresis", "curves.oil.residual", "curves.gas.residual"])
def saturation_curves(sheet: Worksheet, model: Model) -> None:
    """Give a model of several phases its curves, and then each region that differs from them."""
    if not (other := FLUIDS[model.system].nonwetting):
        return
    sheet.accept(WETTABILITY)
    if sheet.mentions("curves.table"):
        _check_table(sheet, "curves")
    else:
        _assume_corey(sheet, other)
    has_three = model.system == "black_oil"
    if has_three and sheet.mentions("curves.gas_table"):
        accept_table(sheet, "curves.gas_table", _GAS_COLUMNS, required=3)
    elif has_three:
        assume_gas_corey(sheet)
    _switch(sheet, "curves.capillary", "curves.entry_pressure", *_usual_entry_pressure(sheet))
    _refuse_other_wetting(sheet, other)
    trapped = max(0.3, (sheet.value(f"curves.{'gas' if has_three else other}.residual") or 0.0) + 0.1)
    reason = "a sandstone's typical 0.3, or 0.1 over the residual"
    _switch(sheet, "curves.hysteresis", "curves.trapped_saturation", trapped, reason)
    sheet.assume_defaults("curves")
    model.curves = _finish(sheet, "curves")
    for name in model.regions:
        _inherit_curves(sheet, f"regions.{name}", model.curves, other)


def _usual_entry_pressure(sheet: Values) -> tuple[float, str]:
    if not (permeability := float(np.max(sheet.value("rock.permeability") or 0.0))):
        return 0.1 * BAR, "a sandstone of about 200 mD"
    scaled = rounded(0.1 * BAR * (200 * MILLIDARCY / permeability) ** 0.5, BAR)
    return scaled, "a sandstone's 0.1 bar at 200 mD, scaled to the highest rock.permeability (Leverett)"


def _refuse_other_wetting(sheet: Values, other: PhaseName) -> None:
    if sheet.get(WETTABILITY) in (None, "water_wet"):
        return
    if other == "gas":
        raise UnclearError(f"{sheet.cite(WETTABILITY)} needs oil. Against gas, water wets the rock.")
    if sheet.value("curves.entry_pressure"):
        raise UnclearError(
            f"{sheet.cite(WETTABILITY)} does not fit a Brooks-Corey capillary pressure, which draws water in as "
            "water-wet rock does. Give `curves.table` with its `capillary_pressure`, or leave capillary pressure out."
        )


def _assume_corey(sheet: Worksheet, other: PhaseName) -> None:
    values, reason = _GAS if other == "gas" else _OIL[sheet.get(WETTABILITY)]
    initial = sheet.get("initial.water_saturation")
    for phase, usual in zip(("water", other), values, strict=True):
        for name, value in zip(_COREY, usual, strict=True):
            is_connate = (phase, name) == ("water", "residual") and initial is not None and initial <= 0.4
            choice = (initial, "the initial water is connate") if is_connate else (value, reason)
            sheet.assume(f"curves.{phase}.{name}", *choice)


def _switch(sheet: Worksheet, switch: str, key: str, usual: float, reason: str) -> None:
    """Assume the key where its switch is on, and take an earlier assumption back where it is off."""
    sheet.accept(switch)
    column = "curves.table.capillary_pressure"
    if not sheet.stated(column):
        column = "curves.gas_table.capillary_pressure"
    has_column = switch == "curves.capillary" and sheet.stated(column)
    if sheet.get(switch) is False:
        if rivals := [name for name, is_on in ((key, sheet.get(key)), (column, has_column)) if is_on]:
            sheet.conflict(f"{sheet.cite(switch)} contradicts {sheet.cite(rivals[0])}.", switch, rivals)
        sheet.withdraw(key)
    elif sheet.get(switch) and not has_column:
        sheet.absent.pop(key, None)
        sheet.assume(key, usual, reason)


def _inherit_curves(sheet: Worksheet, region: str, shared: Curves, other: PhaseName) -> None:
    """Fill a region's own curves, if it has any, with the model's values for what it leaves out."""
    prefix = f"{region}.curves"
    has_table = sheet.mentions(f"{prefix}.table")
    if not sheet.mentions(prefix) and sheet.value(f"{prefix}.entry_pressure") is None:
        return
    if has_table:
        _check_table(sheet, prefix)
    elif shared.table and (sheet.mentions(f"{prefix}.water") or sheet.mentions(f"{prefix}.{other}")):
        raise UnclearError(f"`{prefix}` has Corey curves but `curves` has a table. Give the region a table too.")
    with_gas = _WITH_GAS if shared.oil_in_gas or shared.gas_table else ()
    if has_gas_table := bool(with_gas) and sheet.mentions(f"{prefix}.gas_table"):
        accept_table(sheet, f"{prefix}.gas_table", _GAS_COLUMNS, required=3)
    for name, value in flatten(shared).items():
        key = f"{prefix}.{name}"
        is_replaced = (
            has_gas_table if name.partition(".")[0] in with_gas else has_table and name != "trapped_saturation"
        )
        is_replaced |= name == "table.capillary_pressure" and sheet.value(f"{prefix}.entry_pressure") is not None
        is_replaced |= name == "entry_pressure" and sheet.value(key) is not None
        if value is not None and not is_replaced and key not in sheet.absent:
            sheet.default_to(key, f"curves.{name}")
    _finish(sheet, prefix)


def _finish(sheet: Worksheet, prefix: str) -> Curves:
    """Complete the curves under a prefix and return them. Refuse those that leave no room to flow or to trap."""
    entry, key = f"{prefix}.entry_pressure", f"{prefix}.trapped_saturation"
    sheet.accept(entry, key)
    if sheet.value(entry):
        if sheet.stated(column := f"{prefix}.table.capillary_pressure"):
            sheet.conflict(f"{sheet.cite(entry)} and `{column}` are both given. Keep one.", entry, [column])
        sheet.assume(f"{prefix}.pore_size_index", 2.0, "a moderately sorted rock")
    curves, trapped = sheet.part(Curves, prefix), sheet.value(key)
    other = "oil" if curves.oil else "gas"
    if curves.water and curves.water.residual + getattr(curves, other).residual > 0.999:
        both = " and ".join(sheet.cite(f"{prefix}.{phase}.residual") for phase in ("water", other))
        raise ImpossibleError(f"{both} leave nothing that can flow.", "They must add up to under 1.")
    refuse_unfit_gas_curves(sheet, prefix, curves)
    drainage = sample(curves.model_copy(update={"trapped_saturation": None}))
    least, most = immobile_saturation(drainage.saturation, drainage.nonwetting), 1 - drainage.saturation[0]
    if gas := drainage.with_gas:
        least = immobile_saturation(1 - gas.saturation, gas.gas)
    if trapped is not None and not least - 1e-9 <= trapped < most - 1e-3:
        message = f"{sheet.cite(key)} must be from the residual saturation, {least:g}, to below {most:g}."
        raise ImpossibleError(message)
    return curves


def _check_table(sheet: Worksheet, prefix: str) -> None:
    names = ("saturation", "water", "nonwetting", "capillary_pressure")
    saturation, water, other, capillary = accept_table(sheet, f"{prefix}.table", names, required=3)
    if water[0] != 0 or other[-1] != 0 or not any(water) or not any(other):
        message = f"`{prefix}.table` must start where water does not flow, and end where only water does."
        raise ImpossibleError(message, "Add a row with a relative permeability of 0 at each end.")
    for name, column, sign in zip(names[1:], (water, other, capillary or saturation[::-1]), (1, -1, -1), strict=True):
        if (sign * np.diff(column) < 0).any():
            message = f"{sheet.cite(f'{prefix}.table.{name}')} must not {'fall' if sign > 0 else 'rise'} with water."
            raise ImpossibleError(message)


def accept_table(sheet: Worksheet, prefix: str, names: tuple[str, ...], required: int) -> list[list[float]]:
    """Accept a table and return its columns, the first of which must rise. One that is not given is empty."""
    sheet.accept(*(f"{prefix}.{name}" for name in names))
    columns = [sheet.get(f"{prefix}.{name}") or [] for name in names]
    for position, (name, column) in enumerate(zip(names, columns, strict=True)):
        if not column and position < required:
            raise UnclearError(f"`{prefix}` lacks its column `{name}`.")
        if column and len(column) != len(columns[0]):
            raise UnclearError(f"`{prefix}.{name}` has {len(column)} values, but `{names[0]}` has {len(columns[0])}.")
    if len(columns[0]) < 2 or (np.diff(columns[0]) <= 0).any():
        raise ImpossibleError(f"{sheet.cite(f'{prefix}.{names[0]}')} must be two or more rising values.")
    return columns
