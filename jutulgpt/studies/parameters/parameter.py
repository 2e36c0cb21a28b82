"""One value that a study moves, and the ledger values that a set of them comes to."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from jutulgpt.errors import UsageError
from jutulgpt.ledger.edits import Scale
from jutulgpt.ledger.entries import Entry, by_key, is_array_summary
from jutulgpt.reporting.units import Shown, Units
from jutulgpt.reporting.values import entry_text, number, quantity
from jutulgpt.runs.record import Run
from jutulgpt.studies.varying import magnitude

MULTIPLIER = re.compile(r"regions\.[^.]+\.(permeability|porosity)_multiplier")


@dataclass(frozen=True)
class Parameter:
    entry: Entry
    """As the run has it."""
    layer: int | None = None
    """Counted from one, where only that item of the entry moves."""
    is_factor: bool = False
    """Its amounts multiply the run's value."""
    choices: tuple[Any, ...] = ()
    distribution: Any = None
    """A frozen one of scipy's, where there are no choices."""
    wording: str = ""
    """The choices or the distribution, as they were written."""

    @property
    def name(self) -> str:
        return self.entry.key + (f"[{self.layer}]" if self.layer else "")

    @property
    def current(self) -> float | None:
        """The run's own number; None where it has a field, a table, or one for each of several layers."""
        value = self.entry.value
        if isinstance(value, list):
            value = value[self.layer - 1] if self.layer else None
        return None if is_array_summary(value) else magnitude(value)

    @property
    def is_relative(self) -> bool:
        """Whether it can only be reported as a factor."""
        return self.is_factor and self.current is None

    def value_of(self, amount: Any) -> Any:
        """In SI units, unless it is relative."""
        return amount * self.current if self.is_factor and self.current is not None else amount

    def unit(self, units: Units) -> Shown:
        return Shown(None, "factor") if self.is_relative else units.for_entry(self.entry)

    def current_text(self, units: Units) -> str:
        return entry_text(self.entry, units) if self.current is None else quantity(self.current, self.unit(units))

    def text(self, amount: Any, units: Units) -> str:
        if self.is_relative:
            return f"×{number(amount)}"
        if isinstance(value := self.value_of(amount), float):
            return quantity(value, self.unit(units))
        return entry_text(self.entry.model_copy(update={"value": value}), units)


def has_spec(run: Run) -> bool:
    """Whether changes are planned anew, and not made in a built case or a deck."""
    return bool(run.plan) and run.header.author != "model"


def movable_entries(run: Run) -> dict[str, Entry]:
    """A spec's values, and those that the engine can change in what it built."""
    keys = {entry.key for entry in run.plan if has_spec(run)} | set(run.case.changeable if run.case else ())
    return {
        key: entry.model_copy(update={"value": 1.0}) if entry.value is None and MULTIPLIER.fullmatch(key) else entry
        for key, entry in by_key(run.ledger).items()
        if key in keys
    }


def layer_count(entry: Entry, run: Run) -> int:
    """A uniform model's layers are its layers of cells. Random fields are drawn by geological layer, so those stay."""
    if isinstance(entry.value, list):
        return len(entry.value)
    planned = by_key(run.plan if has_spec(run) else [])
    if planned and (len(layers := planned["grid.layer_cells"].value) > 1 or "rock.heterogeneity.seed" in planned):
        return len(layers)
    if run.case is None or run.case.grid.dims is None or not entry.key.startswith("rock."):
        raise UsageError(f"`{entry.key}` has no layers in this run.")
    return run.case.grid.dims[2]


def ledger_values(parameters: Sequence[Parameter], amounts: Sequence[Any], run: Run) -> dict[str, Any]:
    """As a Variation takes them."""
    values: dict[str, Any] = {}
    for parameter, amount in zip(parameters, amounts, strict=True):
        entry = parameter.entry
        if parameter.layer and parameter.is_relative:
            values.setdefault(entry.key, Scale([1.0] * layer_count(entry, run)))
            values[entry.key].times[parameter.layer - 1] = amount
        elif parameter.layer:
            layers = entry.value if isinstance(entry.value, list) else [entry.value] * layer_count(entry, run)
            values.setdefault(entry.key, list(layers))[parameter.layer - 1] = parameter.value_of(amount)
        # A script's or a deck's one number may stand for many, as a rate does for those of later periods.
        elif parameter.is_relative or (parameter.is_factor and not has_spec(run)):
            values[entry.key] = Scale(amount)
        else:
            values[entry.key] = parameter.value_of(amount)
    return values


def held_operation(run: Run, ties: str) -> dict[str, Any]:
    """Where a spec's rates or duration follow from a key that `ties` finds, the values that keep them as they are."""
    stated = {entry.key: entry.value for entry in run.plan if has_spec(run) and entry.value is not None}
    if not any(re.search(ties, key) for key in stated):
        return {}
    held = {key: value for key, value in stated.items() if re.search(r"wells\.[^.]+\.rate$|\.duration$", key)}
    return held | {key: None for key in stated if key.startswith(("targets.", "schedule.snapshot_pore_volumes"))}


def rounded(amount: float) -> float:
    """Members are found again by their values, which must not hang on the last bits of some linear algebra."""
    return float(f"{amount:.6g}")
