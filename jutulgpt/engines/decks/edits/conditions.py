"""The condition of an event on a deck."""

from collections.abc import Sequence

from jutulgpt.engines.decks.edits.deck_wells import DeckWells
from jutulgpt.engines.decks.edits.stated import Stated
from jutulgpt.errors import UnclearError
from jutulgpt.spec.condition_text import read_condition
from jutulgpt.spec.conditions import OF_ONE_WELL, QUANTITIES, RISING, Condition
from jutulgpt.spec.events import FIELD, Threshold, threshold_of


def stated_condition(stated: Stated, acted_on: Sequence[str], wells: DeckWells) -> Condition | None:
    """Return the condition that is given in words or by its keys, if there is one."""
    key, values = stated.key, stated.take_all((*QUANTITIES, "side", "of"), under="condition.")
    if text := stated.take("when"):
        written, _ = read_condition(f"{key}.when", str(text), acted_on, wells.kinds, wells.deck.phases)
        values = written.model_dump(exclude_none=True) | values
    if not values:
        return None
    if len(quantities := [name for name in QUANTITIES if name in values]) != 1:
        raise UnclearError(f"`{key}.condition` takes one quantity and its value, as in `when=P1 water cut > 95 %`.")
    (quantity,), subject = quantities, values.get("of")
    if quantity in ("temperature", "cooling"):
        raise UnclearError(f"The condition of `{key}` is on temperature, which an action in a deck cannot watch.")
    if quantity in ("bhp", "mean_pressure") and "side" not in values:
        raise UnclearError(f"The condition of `{key}` must say whether the pressure is above or below its value.")
    stated.require_phases("when", quantity)
    if subject:
        values["of"] = next((name for name in (*wells.kinds, *wells.groups) if name.lower() == subject.lower()), None)
        if values["of"] is None:
            raise UnclearError(f"`{key}` watches {subject:.60}, which is no well and no group of {wells.deck.name}.")
    if quantity == "mean_pressure" and values.get("of", FIELD) != FIELD:
        raise UnclearError(f"The mean pressure in `{key}` is the whole reservoir's. For a well's, write its bhp.")
    return Condition.model_validate({"side": "above" if quantity in RISING else "below"} | values)


def watched(key: str, condition: Condition, acted_on: str | None, wells: DeckWells) -> Threshold:
    """Return what an event waits for: on what its condition names, or else on the well or group that it acts on."""
    threshold = threshold_of(condition, acted_on, dict.fromkeys(wells.kinds, 1.0), wells.groups)
    if threshold.well is None and threshold.quantity in OF_ONE_WELL:
        raise UnclearError(f"The condition of `{key}` must name the well that it watches.")
    if threshold.quantity not in ("bhp", "mean_pressure"):
        kind = "injector" if threshold.quantity == "injection_rate" else "producer"
        names = [threshold.well] if threshold.well else wells.groups[threshold.group or FIELD]
        if not any(kind in wells.roles(name) for name in names):
            quantity, subject = threshold.quantity.replace("_", " "), threshold.well or threshold.group
            raise UnclearError(f"`{key}` watches the {quantity} of {subject}, which is never an open {kind}.")
    return threshold
