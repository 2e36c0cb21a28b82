"""The keys of an event or of a well, as they are stated for a deck."""

from collections.abc import Collection, Iterable
from typing import Any

from jutulgpt.engines.decks.edits.deck_wells import DeckWells
from jutulgpt.engines.region_edits import cell_span
from jutulgpt.errors import UnclearError
from jutulgpt.ledger.edits import Edit
from jutulgpt.spec.controls import LIMITS, TARGETS
from jutulgpt.spec.dates import iso_date, seconds_between
from jutulgpt.spec.fields import BOUNDS
from jutulgpt.spec.keys import declaration

PHASE_RATES = ("oil_rate", "water_rate", "gas_rate", "liquid_rate")
CONTROL_PARTS = ("kind", "control", "phase", *TARGETS, *PHASE_RATES, *LIMITS)
_PHASES_NEEDED = {"water_cut": ("water", "oil"), "gas_oil_ratio": ("gas", "oil"), "liquid_rate": ("water", "oil")}


class Stated:
    """The values under one key. Each is taken once, and one that is left over is refused."""

    def __init__(self, key: str, edits: Iterable[Edit], wells: DeckWells) -> None:
        self.key, self._wells = key, wells
        self._left = {edit.key.removeprefix(f"{key}."): _possible(edit) for edit in edits}

    def has(self, *parts: str) -> bool:
        return any(part in self._left for part in parts)

    def take(self, *parts: str) -> Any:
        """Return the value of whichever of the parts is given, or None."""
        if len(given := [part for part in parts if part in self._left]) > 1:
            raise UnclearError(f"Give `{self.key}.{given[0]}` or `{self.key}.{given[1]}`, and not both.")
        return self._left.pop(given[0]).amount if given else None

    def take_all(self, parts: Collection[str], under: str = "") -> dict[str, Any]:
        return {part: self.take(under + part) for part in parts if self.has(under + part)}

    def refuse_the_rest(self, why: str) -> None:
        for edit in self._left.values():
            raise UnclearError(f"`{edit.key}` cannot be set on {self._wells.deck.name}: {why}.")

    def time(self, part: str, date_part: str) -> float | None:
        """Return a time that is given as such or as a date, which must lie within the run."""
        deck, schedule = self._wells.deck, self._wells.timeline.schedule
        key = f"{self.key}.{date_part if self.has(date_part) else part}"
        is_date, time = self.has(date_part), self.take(part, date_part)
        if is_date and not deck.last("START"):
            raise UnclearError(f"`{key}` is a date, but {deck.name} has no START. Give a time, such as 2 years.")
        if is_date:
            time = seconds_between(schedule.start.isoformat(), iso_date(key, str(time)))
        if time is not None and not 0 <= time < schedule.duration * (1 - 1e-9):
            days = schedule.duration / 86400
            since = f" from {schedule.start.date()}" if deck.last("START") else ""
            raise UnclearError(f"`{key}` lies outside the run, which lasts {days:,.6g} days{since}.")
        return None if time is None else float(time)

    def layers(self) -> tuple[int, int] | None:
        key = f"{self.key}.{'layers' if self.has('layers') else 'perforations'}"
        span = self.take("layers", "perforations")
        return None if span is None else cell_span(Edit(key, "set", span), self._wells.deck.dims[2])

    def cell(self) -> tuple[int, int] | None:
        if (cell := self.take("cell")) is None:
            return None
        nx, ny, _ = self._wells.deck.dims
        if not (isinstance(cell, list | tuple) and len(cell) == 2 and 1 <= cell[0] <= nx and 1 <= cell[1] <= ny):
            raise UnclearError(f"`{self.key}.cell` must be an i up to {nx} and a j up to {ny}, not {cell}.")
        return int(cell[0]), int(cell[1])

    def shuts(self) -> bool:
        """Return whether the control is `shut`. Any target beside it is then the one for when the well opens."""
        is_shut = "control" in self._left and self._left["control"].amount == "shut"
        return bool(is_shut and self.take("control"))

    def control(self) -> dict[str, Any]:
        """Return the fields of an event that state a control, with a phase's rate as a `rate` and its `phase`."""
        fields = self.take_all(CONTROL_PARTS)
        for name in (name for name in PHASE_RATES if name in fields):
            phase = name.removesuffix("_rate")
            if "rate" in fields or fields.setdefault("phase", phase) != phase:
                raise UnclearError(f"`{self.key}.{name}` contradicts another rate or phase of `{self.key}`.")
            fields["rate"] = fields.pop(name)
        if fields.get("phase", "total") != "total":
            self.require_phases("phase", f"{fields['phase']}_rate")
        targets = [name for name in TARGETS if name in fields]
        held = fields.get("control") or next(iter(targets), None)
        # Beside the target, a pressure is a limit, as it is in the deck's own record.
        for name in (name for name in targets if name != held and f"{name}_limit" in LIMITS):
            fields.setdefault(f"{name}_limit", fields.pop(name))
        return fields | ({"control": held} if held else {})

    def require_phases(self, part: str, quantity: str) -> None:
        """Refuse a rate or a ratio of a phase that the deck lacks."""
        deck = self._wells.deck
        needed = _PHASES_NEEDED.get(quantity) or [each for each in ("oil", "water", "gas") if quantity.startswith(each)]
        if missing := [phase for phase in needed if phase not in deck.phases]:
            raise UnclearError(f"`{self.key}.{part}` needs {missing[0]}, and {deck.name} has none.")


def _possible(edit: Edit) -> Edit:
    if edit.is_scale or edit.amount is None:
        raise UnclearError(f"`{edit.key}` takes a value here, and not {'a factor' if edit.is_scale else 'none'}.")
    declared = declaration(edit.key)
    if declared and declared.unit:
        low, high, words = BOUNDS[declared.bounds]
        numbers = edit.amount if isinstance(edit.amount, list | tuple) else [edit.amount]
        if not all(isinstance(number, int | float) and low <= number <= high for number in numbers):
            hint = " Write a percentage with %." if high <= 1 else ""
            raise UnclearError(f"`{edit.key}` must be {words}, not {edit.amount}.{hint}")
    return edit
