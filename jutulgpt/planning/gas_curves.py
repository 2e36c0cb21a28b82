"""The curves of gas and oil in a black-oil model, which come on top of those of water and oil."""

import numpy as np

from jutulgpt.planning.conflicts import ImpossibleError
from jutulgpt.planning.worksheet import Values, Worksheet
from jutulgpt.spec.curves import Curves
from jutulgpt.spec.tables import sample

_GAS = {"exponent": 2.0, "residual": 0.05, "endpoint": 0.8}
_OIL = {"exponent": 3.0, "residual": 0.15}
_REASON = "typical of gas that displaces oil from a sandstone"


def assume_gas_corey(sheet: Worksheet) -> None:
    """Give gas, and oil against gas, their Corey values. What is stated of the oil against water holds for both."""
    for name, value in _GAS.items():
        sheet.assume(f"curves.gas.{name}", value, _REASON)
    for name, value in _OIL.items():
        if sheet.stated(with_water := f"curves.oil.{name}"):
            sheet.default_to(f"curves.oil_in_gas.{name}", with_water)
        else:
            sheet.assume(f"curves.oil_in_gas.{name}", value, _REASON)


def refuse_unfit_gas_curves(sheet: Values, prefix: str, curves: Curves) -> None:
    """Refuse curves of gas and oil that are impossible, or that do not meet those of water and oil."""
    bare = {"oil_in_gas": None, "gas_table": None, "trapped_saturation": None}
    with_water = sample(curves.model_copy(update=bare))
    most, endpoint = 1 - with_water.saturation[0], with_water.nonwetting[0]
    if curves.gas and curves.oil_in_gas and curves.gas.residual + curves.oil_in_gas.residual > most - 1e-3:
        both = " and ".join(sheet.cite(f"{prefix}.{phase}.residual") for phase in ("gas", "oil_in_gas"))
        raise ImpossibleError(f"{both} leave nothing that can flow.", f"They must add up to under {most:g}.")
    if not (table := curves.gas_table):
        return
    name = f"{prefix}.gas_table"
    if table.saturation[0] != 0 or table.gas[0] != 0 or table.oil[-1] != 0 or not any(table.gas):
        message = f"`{name}` must start without gas, and end where gas flows and oil does not."
        raise ImpossibleError(message, "Add a row with a relative permeability of 0 at each end.")
    for column, sign in (("gas", 1), ("oil", -1), ("capillary_pressure", 1)):
        if (sign * np.diff(getattr(table, column) or [0.0]) < 0).any():
            raise ImpossibleError(
                f"{sheet.cite(f'{name}.{column}')} must not {'fall' if sign > 0 else 'rise'} with gas."
            )
    if np.interp(most, table.saturation, table.oil) > 1e-9:
        message = f"In `{name}` oil still flows at a gas saturation of {most:g}, where the connate water leaves none."
        raise ImpossibleError(message, "Give both tables the same connate water.")
    if abs(table.oil[0] - endpoint) > 1e-3 * endpoint:
        message = (
            f"`{name}` gives oil a relative permeability of {table.oil[0]:g} without gas, and the curves of water and "
            f"oil give it {endpoint:g} at connate water. That is the same state."
        )
        raise ImpossibleError(message, "Make the two equal.")
