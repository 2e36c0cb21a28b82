"""The conditions of events: what each watches, and whether the model has that."""

import math
from collections.abc import Mapping

from jutulgpt.errors import UnclearError
from jutulgpt.planning.model import Model
from jutulgpt.planning.worksheet import Values, Worksheet
from jutulgpt.spec.condition_text import read_condition
from jutulgpt.spec.conditions import OF_ONE_WELL, QUANTITIES, RISING
from jutulgpt.spec.controls import ECONOMIC_LIMITS
from jutulgpt.spec.events import FIELD, EventSchedule
from jutulgpt.spec.groups import PRODUCTION_TARGETS

_PHASES_NEEDED: dict[str, tuple[str, ...]] = {
    "water_cut": ("water", "oil"),
    "gas_oil_ratio": ("gas", "oil"),
    "liquid_rate": ("water", "oil"),
}
_PHASES_NEEDED |= {f"{phase}_rate": (phase,) for phase in ("oil", "water", "gas")}
_STEPS = 250
_STEPS_WITH_PLATEAU = 120


def plan_condition(sheet: Worksheet, model: Model, event: str, wells: list[str], kinds: Mapping[str, str]) -> None:
    """Enter the event's condition. `wells` are those that the event names, and `kinds` what every well starts as."""
    prefix = f"{event}.condition"
    if sheet.stated(f"{event}.when"):
        _read_words(sheet, model, event, wells, kinds)
    stated = [name for name in QUANTITIES if sheet.stated(f"{prefix}.{name}")]
    if len(stated) != 1:
        raise UnclearError(f"`{prefix}` takes one quantity and its value, as in `when: P1 water cut > 95 %`.")
    (quantity,), side, of = stated, f"{prefix}.side", f"{prefix}.of"
    sheet.accept(f"{prefix}.{quantity}", of)
    refuse_missing_quantity(sheet, model, f"{prefix}.{quantity}", quantity)
    if quantity in ("bhp", "mean_pressure") and not sheet.stated(side):
        raise UnclearError(f"The condition of `{event}` must say whether the pressure is above or below its value.")
    sheet.assume(side, "above" if quantity in RISING else "below", "the way in which it usually moves", using=[])
    subject = (sheet.get(of) or "").lower()
    is_well = subject in map(str.lower, kinds)
    if subject and not is_well and subject not in map(str.lower, (FIELD, *sheet.names("groups"))):
        raise UnclearError(f"{sheet.cite(of)} is no well and no group. The wells are {', '.join(kinds):.300}.")
    if quantity == "mean_pressure" and subject not in ("", "field"):
        raise UnclearError(f"The mean pressure in `{event}` is the whole reservoir's. For a well's, write its bhp.")
    if subject and not is_well and quantity in OF_ONE_WELL:
        raise UnclearError(f"{sheet.cite(of)} is a group, which has no {quantity.replace('_', ' ')}. Name a well.")


def _read_words(sheet: Worksheet, model: Model, event: str, wells: list[str], kinds: Mapping[str, str]) -> None:
    key, prefix = f"{event}.when", f"{event}.condition"
    condition, shown_in = read_condition(key, sheet.get(key), wells, kinds, model.phases)
    sheet.accept(key)
    # A study or an override may move the value and leave the words.
    if not sheet.is_override(value_key := f"{prefix}.{condition.quantity}"):
        sheet.derive(value_key, condition.value, key, key)
        sheet.ledger[value_key] = sheet.ledger[value_key].model_copy(update={"shown_in": shown_in})
    sheet.derive(f"{prefix}.side", condition.side, key, key)
    if condition.of:
        sheet.derive(f"{prefix}.of", condition.of, key, key)


def refuse_missing_quantity(sheet: Values, model: Model, key: str, quantity: str) -> None:
    """Refuse a limit, a target or a condition on something that the model does not have."""
    if missing := [phase for phase in _PHASES_NEEDED.get(quantity, ()) if phase not in model.phases]:
        raise UnclearError(f"{sheet.cite(key)} needs a model with {missing[0]}, and {model.system} has none here.")
    if quantity in ("temperature", "cooling") and model.system != "geothermal":
        raise UnclearError(f"{sheet.cite(key)} needs a geothermal model, since {model.system} is isothermal.")


def refuse_idle_conditions(schedule: EventSchedule) -> None:
    """Refuse a condition on a well that never flows in the way that the condition needs."""
    roles = {(event.well, event.control.kind) for event in schedule.control_events if event.control.control != "shut"}
    for trigger in schedule.triggers:
        threshold = trigger.threshold
        if threshold.quantity in ("mean_pressure", "bhp"):
            continue
        kind = "injector" if threshold.quantity == "injection_rate" else "producer"
        watched = [threshold.well] if threshold.well else schedule.members(threshold.group or FIELD)
        if not any((well, kind) in roles for well in watched):
            raise UnclearError(
                f"`{trigger.name.partition('.')[0]}` watches the {threshold.quantity.replace('_', ' ')} of "
                f"{threshold.well or threshold.group}, which is never an open {kind}. Name the {kind} to watch."
            )


def step_for_conditions(sheet: Values, usual: tuple[float, str], report_step: float) -> tuple[float, str]:
    """Return the longest time step with its reason: the usual one, or a shorter for conditions or a plateau."""
    is_watched = any(".condition." in key or key.endswith(ECONOMIC_LIMITS) for key in sheet.ledger)
    has_plateau = any(key.startswith("groups.") and key.endswith(PRODUCTION_TARGETS) for key in sheet.ledger)
    parts = math.ceil((_STEPS if is_watched else _STEPS_WITH_PLATEAU) / sheet.value("schedule.steps"))
    if not (is_watched or has_plateau) or usual[0] <= report_step / parts:
        return usual
    if not is_watched:
        return report_step / parts, f"at least {_STEPS_WITH_PLATEAU} steps show when a group's plateau ends"
    return (
        report_step / parts,
        f"conditions are tested after each step, and at least {_STEPS} keep them from overshooting",
    )
