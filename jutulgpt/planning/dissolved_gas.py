"""How much gas a black oil holds: its gas-oil ratio, its bubble point, and the rows that lead from one to the other."""

import numpy as np

from jutulgpt.errors import UnclearError
from jutulgpt.grids.corner_points import Floats
from jutulgpt.ledger.findings import warning
from jutulgpt.planning.conflicts import ImpossibleError
from jutulgpt.planning.initial_conditions import BUBBLE_POINT, FREE_GAS, GAS_CONTACT
from jutulgpt.planning.worksheet import Values, Worksheet, show
from jutulgpt.spec import fluids
from jutulgpt.spec.live_oil import is_saturated_row
from jutulgpt.spec.oil_correlations import Crude
from jutulgpt.units.constants import ATMOSPHERE, BAR

RATIO, TABLE = "fluid.oil.gas_oil_ratio", "fluid.oil.pvt"
_PRESSURES, _RATIOS = f"{TABLE}.pressure", f"{TABLE}.gas_oil_ratio"
_START = "initial.pressure"
CRUDE = ["fluid.oil.surface_density", "fluid.gas.surface_density", "initial.temperature"]
"""The inputs of every correlation."""
_LOWEST_BUBBLE_POINT = 2 * BAR
_MOST_GAS = 600.0
"""In Sm³/Sm³. A fluid with more is a gas condensate, whose gas carries oil."""
_VOLATILE = 350.0
_SAME = 0.02
"""Two pressures that differ by less than this share are taken for the same."""
_ROWS_BELOW, _ROWS_ABOVE = 16, 10


def crude_of(sheet: Values) -> Crude:
    """Return what the correlations need to know of the oil."""
    oil, gas, temperature = map(sheet.value, CRUDE)
    return Crude(fluids.api_gravity(oil), gas / fluids.AIR_DENSITY, temperature)


def plan_dissolved_gas(sheet: Worksheet, at_contact: float | None) -> None:
    """Plan the gas-oil ratio, the bubble point and the table's first two columns.

    `at_contact` is the pressure at the gas-oil contact, where there is one. The oil is saturated there.
    """
    _refuse_bare_ratio(sheet)
    sheet.accept(*filter(sheet.stated, (RATIO, BUBBLE_POINT)))
    if sheet.mentions(TABLE):
        _along_the_table(sheet, at_contact)
    else:
        _by_standing(sheet, at_contact)
    if sheet.value(RATIO) > _VOLATILE:
        message = f"{sheet.cite(RATIO)} is that of a volatile oil. The gas here is dry, so the oil in it is left out."
        sheet.report(warning("unusual_oil", message, "Check the unit, or use a compositional fluid."))
    _compare_with_start(sheet, at_contact)


def _refuse_bare_ratio(sheet: Values) -> None:
    """Refuse a ratio without a unit beside field units, since in scf/STB it would be 5.6 times less gas."""
    field_units = [entry.shown_in for entry in sheet.given.values() if (entry.shown_in or "").startswith("psi")]
    for key in filter(sheet.stated, (RATIO, _RATIOS)):
        entry = sheet.given[key]
        if field_units and entry.source == "user" and not entry.shown_in:
            raise UnclearError(f"{sheet.cite(key)} has no unit. Add scf/STB, Mscf/STB or Sm3/Sm3.")
        if key == RATIO and entry.value > _MOST_GAS:
            message = f"{sheet.cite(key)} is more gas than a black oil holds, which is up to {_MOST_GAS:g} Sm3/Sm3."
            raise ImpossibleError(message, "Check the unit: a bare number is in Sm3/Sm3. Or use a compositional fluid.")


def _by_standing(sheet: Worksheet, at_contact: float | None) -> None:
    crude, start = crude_of(sheet), sheet.value(_START)
    if not sheet.stated(BUBBLE_POINT):
        _plan_bubble_point(sheet, crude, at_contact)
    bubble_point = sheet.value(BUBBLE_POINT)
    if bubble_point < _LOWEST_BUBBLE_POINT:
        message = f"{sheet.cite(BUBBLE_POINT)} is that of an oil with almost no gas."
        raise ImpossibleError(message, "Check the units, or use `fluid.system: water_oil`.")
    usual = float(crude.gas_oil_ratio(bubble_point))
    formula = f"Standing's correlation at {BUBBLE_POINT}"
    ratio = sheet.derive(RATIO, float(f"{usual:.5g}"), formula, using=[BUBBLE_POINT, *CRUDE], unless_stated=True)
    if not 0.5 < ratio / usual < 2:
        shown = show(RATIO, usual, sheet.given[RATIO].shown_in)
        message = f"{sheet.cite(RATIO)} is used, though such an oil usually has {shown} at {sheet.cite(BUBBLE_POINT)}."
        sheet.report(warning("unusual_oil", message, "Check both, and their units."))
    top = max(sheet.value("fluid.gas.pvt.pressure")[-1], 1.2 * bubble_point, 1.2 * start)
    below = ATMOSPHERE + (bubble_point - ATMOSPHERE) * np.linspace(0, 1, _ROWS_BELOW) ** 1.5
    above = bubble_point + (top - bubble_point) * np.linspace(0, 1, _ROWS_ABOVE + 1)[1:] ** 1.5
    pressure = np.concatenate([below[:-1].round(-1), [bubble_point], above.round(-1)])
    inputs = [BUBBLE_POINT, "fluid.gas.pvt.pressure"]
    sheet.derive(_PRESSURES, pressure.tolist(), f"from one atmosphere to well above {BUBBLE_POINT}", using=inputs)
    column = [float(f"{value:.6g}") for value in crude.gas_oil_ratio(pressure) * ratio / usual]
    column[_ROWS_BELOW - 1] = ratio
    formula = f"Standing's correlation, scaled to pass through {RATIO} at {BUBBLE_POINT}"
    sheet.derive(_RATIOS, column, formula, using=[RATIO, BUBBLE_POINT, *CRUDE])


def _plan_bubble_point(sheet: Worksheet, crude: Crude, at_contact: float | None) -> None:
    start, factor = sheet.value(_START), "fluid.oil.formation_volume_factor"
    if at_contact:
        _saturate_at_contact(sheet, at_contact)
    elif sheet.get(FREE_GAS):
        sheet.derive(BUBBLE_POINT, start, f"{_START}, since the oil has free gas", using=[_START, FREE_GAS])
    elif sheet.stated(RATIO) and (usual := crude.bubble_point(sheet.get(RATIO))) <= start:
        sheet.derive(BUBBLE_POINT, round(usual, -2), f"Standing's correlation for {RATIO}", using=[RATIO, *CRUDE])
    elif sheet.stated(RATIO):
        sheet.derive(BUBBLE_POINT, start, f"{_START}, at which the oil must hold {RATIO}", using=[RATIO, _START])
        message = (
            f"Standing's correlation puts the bubble point of {sheet.cite(RATIO)} at {_as_start(sheet, usual)}, above "
            f"{sheet.cite(_START)}. The oil is taken to hold that gas, and to start at its bubble point."
        )
        sheet.report(warning("bubble_point", message, f"State `{BUBBLE_POINT}`."))
    elif sheet.stated(factor):
        pressures = np.linspace(2 * _LOWEST_BUBBLE_POINT, start, 50)
        fitting = np.interp(sheet.get(factor), crude.volume_factor(crude.gas_oil_ratio(pressures)), pressures)
        reason = f"near which Standing's correlation gives {factor}"
        sheet.assume(BUBBLE_POINT, min(round(float(fitting), -5), start), reason, using=[factor, *CRUDE])
    else:
        reason = f"two thirds of {_START}: an undersaturated oil, since nothing was said of its gas"
        sheet.assume(BUBBLE_POINT, float(f"{2 * start / 3:.3g}"), reason, using=[_START])


def _saturate_at_contact(sheet: Worksheet, at_contact: float) -> None:
    formula = f"the pressure at {GAS_CONTACT}, where the oil is saturated"
    sheet.derive(BUBBLE_POINT, at_contact, formula, using=[GAS_CONTACT, _START, "initial.datum_depth"])


def _along_the_table(sheet: Worksheet, at_contact: float | None) -> None:
    pressure, ratio = _accept_table(sheet)
    is_saturated, start = is_saturated_row(ratio), sheet.value(_START)
    pressures, ratios = pressure[is_saturated], ratio[is_saturated]
    if sheet.stated(RATIO):
        _refuse_beyond(sheet, RATIO, ratios, _RATIOS)
        found = float(np.interp(sheet.get(RATIO), ratios, pressures))
        sheet.derive(BUBBLE_POINT, found, f"where {_RATIOS} reaches {RATIO}", RATIO, using=[_RATIOS], tolerance=0.01)
        return
    if sheet.stated(BUBBLE_POINT):
        pass
    elif at_contact:
        _saturate_at_contact(sheet, at_contact)
    elif (branches := pressures[np.isin(ratios, ratio[~is_saturated])]).size == 1 and branches[0] <= start:
        formula = f"where the undersaturated rows of {TABLE} begin"
        sheet.derive(BUBBLE_POINT, float(branches[0]), formula, using=[_PRESSURES, _RATIOS])
    elif pressures[-1] <= start and not branches.size:
        sheet.derive(BUBBLE_POINT, float(pressures[-1]), f"the last row of {TABLE}", using=[_PRESSURES])
    else:
        highest = min(start, float(pressures[-1]))
        sheet.assume(BUBBLE_POINT, highest, f"oil with all the gas that {TABLE} lets it hold", using=[_START, _RATIOS])
        message = f"`{TABLE}` does not say which of its oils is in the reservoir, so {sheet.cite(BUBBLE_POINT)}."
        sheet.report(warning("bubble_point", message, f"State `{RATIO}` or `{BUBBLE_POINT}`."))
    _refuse_beyond(sheet, BUBBLE_POINT, pressures, _PRESSURES)
    found = float(np.interp(sheet.value(BUBBLE_POINT), pressures, ratios))
    sheet.derive(RATIO, found, f"{_RATIOS} at {BUBBLE_POINT}", using=[_RATIOS, BUBBLE_POINT])


def _refuse_beyond(sheet: Values, key: str, saturated: Floats, column: str) -> None:
    if not saturated[0] < sheet.value(key) <= saturated[-1] * (1 + 1e-3):
        ends = show(key, [float(saturated[0]), float(saturated[-1])], sheet.given[column].shown_in)
        message = f"{sheet.cite(key)} is outside the saturated rows of `{TABLE}`, whose first and last are {ends}."
        raise ImpossibleError(message, "Extend the table.")


def _accept_table(sheet: Worksheet) -> tuple[Floats, Floats]:
    """Accept the stated table, and return its pressures and its gas-oil ratios."""
    for key in (_PRESSURES, _RATIOS):
        if not sheet.stated(key):
            raise UnclearError(f"`{TABLE}` lacks its column `{key.rpartition('.')[2]}`, which black oil needs.")
    sheet.accept(_PRESSURES, _RATIOS)
    pressure, ratio = np.array(sheet.get(_PRESSURES)), np.array(sheet.get(_RATIOS))
    for key in sheet.under(TABLE):
        if isinstance(column := sheet.get(key), list) and len(column) != len(pressure):
            raise UnclearError(f"`{key}` has {len(column)} values, but `pressure` has {len(pressure)}.")
    is_saturated = is_saturated_row(ratio)
    fix = "List the rows by rising gas-oil ratio. Those of one ratio start at its bubble point, and rise in pressure."
    if (np.diff(ratio) < 0).any() or is_saturated.sum() < 2:
        raise ImpossibleError(f"{sheet.cite(_RATIOS)} must have two or more values, and never fall.", fix)
    if (np.diff(pressure[is_saturated]) <= 0).any() or (np.diff(pressure)[~is_saturated[1:]] <= 0).any():
        raise ImpossibleError(f"{sheet.cite(_PRESSURES)} does not rise with the dissolved gas.", fix)
    return pressure, ratio


def _compare_with_start(sheet: Worksheet, at_contact: float | None) -> None:
    """Refuse free gas beside undersaturated oil, and warn of oil that starts with less than its stated gas."""
    bubble_point, pressure = sheet.value(BUBBLE_POINT), at_contact or sheet.value(_START)
    cause = GAS_CONTACT if at_contact else FREE_GAS if sheet.get(FREE_GAS) else None
    if cause and bubble_point < (1 - _SAME) * pressure:
        message = (
            f"{sheet.cite(cause)} needs saturated oil, but {sheet.cite(BUBBLE_POINT)} is below the pressure there, "
            f"{_as_start(sheet, pressure)}. The free gas would dissolve. Leave one of them out."
        )
        sheet.conflict(message, BUBBLE_POINT, [cause, _START])
    elif bubble_point > (1 + _SAME) * pressure and not sheet.get(FREE_GAS):
        message = (
            f"{sheet.cite(BUBBLE_POINT)} is above the initial pressure of {_as_start(sheet, pressure)}. The oil starts "
            f"saturated at that pressure, with less gas than `{RATIO}`, and with none free in the oil zone."
        )
        sheet.report(warning("bubble_point", message, "Check both, or give `initial.gas_saturation`."))


def _as_start(sheet: Values, pressure: float) -> str:
    """Return a pressure in the unit of the initial one."""
    entry = sheet.given.get(_START)
    return show(_START, float(f"{pressure:.4g}"), entry.shown_in if entry else None)
