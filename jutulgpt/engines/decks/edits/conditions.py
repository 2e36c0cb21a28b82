"""The condition of an event on a deck."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from jutulgpt.engines.decks.edits.deck_wells import DeckWells
from jutulgpt.engines.decks.edits.stated import Stated
from jutulgpt.errors import UnclearError
from jutulgpt.spec.condition_text import read_condition
from jutulgpt.spec.conditions import OF_ONE_WELL, QUANTITIES
from jutulgpt.spec.events import FIELD, Threshold
from jutulgpt.spec.fields import BOUNDS
from jutulgpt.spec.keys import lookup
from jutulgpt.spec.values import parse_value
from jutulgpt.spec.well_timelines import economic_rate

_RISING = ("water_cut", "gas_oil_ratio", "water_rate")
_UNNAMED = ("any", "each", "every", "producer", "producers", "injector", "injectors", "reservoir")


@dataclass(frozen=True)
class DeckCondition:
    key: str
    quantity: Any
    is_above: bool
    value: float
    well: str | None
    group: str | None

    def threshold(self, acted_on: str | None = None, group: str = FIELD) -> Threshold:
        """Return what is watched: what the condition names, or else the well that it acts on, or else the group."""
        if self.quantity == "mean_pressure":
            return Threshold(self.quantity, self.is_above, self.value)
        well = self.well or (None if self.group else acted_on)
        if well is None and self.quantity in OF_ONE_WELL:
            raise UnclearError(f"The condition of `{self.key}` must name the well that it watches.")
        return Threshold(self.quantity, self.is_above, self.value, well, None if well else self.group or group)


def stated_condition(stated: Stated, acted_on: Sequence[str], wells: DeckWells) -> DeckCondition | None:
    """Return the condition that is given in words or by its keys, if there is one."""
    key = stated.key
    values = stated.take_all(QUANTITIES, under="condition.")
    side, subject = stated.take("condition.side"), stated.take("condition.of")
    if text := stated.take("when"):
        written = read_condition(f"{key}.when", str(text))
        side, subject = written.side or side, written.subject or subject
        quantity = _meant(key, written.quantity, subject, acted_on, wells)
        values.setdefault(quantity, parse_value(f"{key}.condition.{quantity}", written.value)[0])
    if not (values or side or subject):
        return None
    if len(values) != 1:
        raise UnclearError(f"`{key}.condition` takes one quantity and its value, as in `when=P1 water cut > 95 %`.")
    ((quantity, value),) = values.items()
    low, high, words = BOUNDS[lookup(f"{key}.condition.{quantity}").bounds]
    if value is None or not low <= value <= high:
        raise UnclearError(f"The value in the condition of `{key}` must be {words}. Write a percentage with %.")
    if quantity in ("temperature", "cooling"):
        raise UnclearError(f"The condition of `{key}` is on temperature, which an action in a deck cannot watch.")
    if quantity in ("bhp", "mean_pressure") and not side:
        raise UnclearError(f"The condition of `{key}` must say whether the pressure is above or below its value.")
    stated.require_phases("when", quantity)
    well, group = _named(subject, wells.kinds), _named(subject, wells.groups)
    if subject and not (well or group or subject.lower() in _UNNAMED):
        raise UnclearError(f"`{key}` watches {subject:.60}, which is no well and no group of {wells.deck.name}.")
    if quantity == "mean_pressure" and (well or group not in (None, FIELD)):
        raise UnclearError(f"The mean pressure in `{key}` is the whole reservoir's. For a well's, write its bhp.")
    is_above = side == "above" if side else quantity in _RISING
    return DeckCondition(key, quantity, is_above, value, well, None if well else group)


def _named(subject: str | None, known: dict[str, Any]) -> str | None:
    return next((name for name in known if subject and name.lower() == subject.lower()), None)


def _meant(key: str, quantity: str, subject: str | None, acted_on: Sequence[str], wells: DeckWells) -> str:
    """Return the quantity that the words `pressure` and `rate` stand for."""
    well = _named(subject, wells.kinds)
    if quantity == "pressure" and not subject and acted_on:
        raise UnclearError(f"`{key}.when` may be of the well or of the reservoir. Write bhp or mean pressure.")
    if quantity == "pressure":
        return "bhp" if well or (subject or "").lower() in _UNNAMED[:-1] else "mean_pressure"
    if quantity == "rate":
        watched = [well] if well else [] if _named(subject, wells.groups) else acted_on
        injects = watched and all(wells.kinds[each] == "injector" for each in watched)
        return "injection_rate" if injects else economic_rate(tuple(wells.deck.phases))
    return quantity
