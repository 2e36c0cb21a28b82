"""Relative permeability, capillary pressure and hysteresis, of the model and of its regions."""

import numpy as np

from jutulgpt.errors import UnclearError
from jutulgpt.planning.draft import ConflictError, Draft, ImpossibleError, rounded
from jutulgpt.spec.keys import flatten
from jutulgpt.spec.model import Curves, PhaseName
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
_WETTABILITY = "curves.wettability"


def settle_curves(draft: Draft, other: PhaseName, regions: list[str]) -> Curves:
    """Settle the model's curves and those of the regions, whose entry pressures are settled by now."""
    draft.take(_WETTABILITY)
    if draft.mentions("curves.table"):
        _check_table(draft, "curves")
    else:
        _settle_corey(draft, other)
    _switch(draft, "curves.capillary", "curves.entry_pressure", *_usual_entry_pressure(draft))
    _refuse_other_wetting(draft, other)
    trapped = max(0.3, (draft.keep(f"curves.{other}.residual") or 0.0) + 0.1)
    _switch(
        draft,
        "curves.hysteresis",
        "curves.trapped_saturation",
        trapped,
        "a sandstone's typical 0.3, or 0.1 over the residual",
    )
    curves = _finish(draft, "curves")
    for name in regions:
        _settle_region(draft, f"regions.{name}", curves, other)
    return curves


def _usual_entry_pressure(draft: Draft) -> tuple[float, str]:
    if not (permeability := float(np.max(draft.keep("rock.permeability") or 0.0))):
        return 0.1 * BAR, "a sandstone of about 200 mD"
    scaled = rounded(0.1 * BAR * (200 * MILLIDARCY / permeability) ** 0.5, BAR)
    return scaled, "a sandstone's 0.1 bar at 200 mD, scaled to the highest rock.permeability (Leverett)"


def _refuse_other_wetting(draft: Draft, other: PhaseName) -> None:
    if draft.peek(_WETTABILITY) in (None, "water_wet"):
        return
    if other == "gas":
        raise UnclearError(f"{draft.cite(_WETTABILITY)} needs oil. Against gas, water wets the rock.")
    if draft.keep("curves.entry_pressure"):
        raise UnclearError(
            f"{draft.cite(_WETTABILITY)} does not fit a Brooks-Corey capillary pressure, which draws water in as "
            "water-wet rock does. Give `curves.table` with its `capillary_pressure`, or leave capillary pressure out."
        )


def _settle_corey(draft: Draft, other: PhaseName) -> None:
    values, reason = _GAS if other == "gas" else _OIL[draft.peek(_WETTABILITY)]
    held = draft.peek(f"initial.{other}_saturation")
    initial = draft.peek("initial.water_saturation") if held is None else round(1 - held, 12)
    for phase, usual in zip(("water", other), values, strict=True):
        for name, value in zip(("exponent", "residual", "endpoint"), usual, strict=True):
            key = f"curves.{phase}.{name}"
            if not draft.stated(key):
                draft.copy(key, f"curves.{name}")
            elif draft.stated(f"curves.{name}"):
                draft.shadows.setdefault(f"curves.{name}", []).append(key)
            if key == "curves.water.residual" and initial is not None and initial <= 0.4:
                draft.assume(key, initial, "the initial water is connate")
            draft.assume(key, value, reason)


def _switch(draft: Draft, switch: str, key: str, usual: float, reason: str) -> None:
    is_on = draft.take(switch)
    has_column = switch == "curves.capillary" and draft.stated("curves.table.capillary_pressure")
    if is_on is False:
        if rivals := [key] * bool(draft.peek(key)) + ["curves.table.capillary_pressure"] * has_column:
            raise ConflictError(f"{draft.cite(switch)} contradicts {draft.cite(rivals[0])}.", switch, rivals)
        draft.given.pop(key, None)
    elif is_on and not has_column:
        draft.absent.pop(key, None)
        draft.assume(key, usual, reason)


def _settle_region(draft: Draft, region: str, shared: Curves, other: PhaseName) -> None:
    prefix = f"{region}.curves"
    has_table = draft.mentions(f"{prefix}.table")
    if not draft.mentions(prefix) and draft.keep(f"{prefix}.entry_pressure") is None:
        return
    if has_table:
        _check_table(draft, prefix)
    elif shared.table and (draft.mentions(f"{prefix}.water") or draft.mentions(f"{prefix}.{other}")):
        raise UnclearError(f"`{prefix}` has Corey curves but `curves` has a table. Give the region a table too.")
    for name, value in flatten(shared).items():
        key = f"{prefix}.{name}"
        is_replaced = has_table and name != "trapped_saturation"
        is_replaced |= name == "table.capillary_pressure" and draft.keep(f"{prefix}.entry_pressure") is not None
        is_replaced |= name == "entry_pressure" and key in draft.ledger
        if value is not None and not is_replaced and key not in draft.absent:
            draft.follow(key, value, f"curves.{name}")
    _finish(draft, prefix)


def _finish(draft: Draft, prefix: str) -> Curves:
    if draft.keep(entry := f"{prefix}.entry_pressure"):
        if draft.stated(column := f"{prefix}.table.capillary_pressure"):
            raise ConflictError(f"{draft.cite(entry)} and `{column}` are both given. Keep one.", entry, [column])
        draft.assume(f"{prefix}.pore_size_index", 2.0, "a moderately sorted rock")
    trapped = draft.keep(key := f"{prefix}.trapped_saturation")
    curves = draft.part(Curves, prefix)
    other = "oil" if curves.oil else "gas"
    if curves.water and curves.water.residual + getattr(curves, other).residual > 0.999:
        both = " and ".join(draft.cite(f"{prefix}.{phase}.residual") for phase in ("water", other))
        raise ImpossibleError(
            "impossible_value", f"{both} leave nothing that can flow.", "They must add up to under 1."
        )
    drainage = sample(curves.model_copy(update={"trapped_saturation": None}))
    least, most = immobile_saturation(drainage.saturation, drainage.nonwetting), 1 - drainage.saturation[0]
    if trapped is not None and not least - 1e-9 <= trapped < most - 1e-3:
        message = f"{draft.cite(key)} must be from the residual saturation, {least:g}, to below {most:g}."
        raise ImpossibleError("impossible_value", message)
    return curves


def _check_table(draft: Draft, prefix: str) -> None:
    names = ("saturation", "water", "nonwetting", "capillary_pressure")
    saturation, water, other, capillary = take_columns(draft, f"{prefix}.table", names, required=3)
    if water[0] != 0 or other[-1] != 0 or not any(water) or not any(other):
        message = f"`{prefix}.table` must start where water does not flow, and end where only water does."
        raise ImpossibleError("impossible_value", message, "Add a row with a relative permeability of 0 at each end.")
    for name, column, sign in zip(names[1:], (water, other, capillary or saturation[::-1]), (1, -1, -1), strict=True):
        if (sign * np.diff(column) < 0).any():
            message = f"{draft.cite(f'{prefix}.table.{name}')} must not {'fall' if sign > 0 else 'rise'} with water."
            raise ImpossibleError("impossible_value", message)


def take_columns(draft: Draft, prefix: str, names: tuple[str, ...], required: int) -> list[list[float]]:
    """A table's columns, the first of which rises. One that is not given is empty."""
    columns = [draft.take(f"{prefix}.{name}") or [] for name in names]
    for position, (name, column) in enumerate(zip(names, columns, strict=True)):
        if not column and position < required:
            raise UnclearError(f"`{prefix}` lacks its column `{name}`.")
        if column and len(column) != len(columns[0]):
            raise UnclearError(f"`{prefix}.{name}` has {len(column)} values, but `{names[0]}` has {len(columns[0])}.")
    if len(columns[0]) < 2 or (np.diff(columns[0]) <= 0).any():
        raise ImpossibleError(
            "impossible_value", f"{draft.cite(f'{prefix}.{names[0]}')} must be two or more rising values."
        )
    return columns
