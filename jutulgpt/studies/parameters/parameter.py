"""One value that a study moves, and the ledger values that a set of them comes to."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from jutulgpt.errors import UsageError
from jutulgpt.ledger.edits import Scale
from jutulgpt.ledger.entries import Entry, by_key, is_array_summary
from jutulgpt.ledger.keys import Key
from jutulgpt.planning.terms import is_term
from jutulgpt.reporting.outline import is_from_spec
from jutulgpt.reporting.units import Shown, Units
from jutulgpt.reporting.values import entry_text, number, quantity
from jutulgpt.runs.record import Run
from jutulgpt.studies.variations import magnitude

RATES = ("wells.*.rate", "schedule.periods.*.wells.*.rate")
_MULTIPLIERS = ("regions.*.permeability_multiplier", "regions.*.porosity_multiplier")


@dataclass(frozen=True)
class Parameter:
    entry: Entry
    """The ledger entry, as the run has it."""
    layer: int | None = None
    """The layer, counted from one, where only that item of the entry moves."""
    is_factor: bool = False
    """Whether the parameter's amounts multiply the run's value."""
    choices: tuple[Any, ...] = ()
    distribution: Any = None
    """A frozen scipy distribution, where there are no choices."""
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
        """Return the value for an amount: in SI units, or a factor if the parameter is relative."""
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


def movable_entries(run: Run) -> dict[str, Entry]:
    """Return a spec's entries, any run's prices and permit, and what the engine can change in what it built."""
    keys = {entry.key for entry in run.plan if is_from_spec(run)} | set(run.case.changeable if run.case else ())
    entries = {key: entry for key, entry in by_key(run.ledger).items() if key in keys or is_term(key)}
    for key, entry in entries.items():
        if entry.value is None and Key(key).matches(*_MULTIPLIERS):
            entries[key] = entry.model_copy(update={"value": 1.0})
    return entries


def layer_count(entry: Entry, run: Run) -> int:
    """Return the number of geological layers or, for a uniform model without a random field, of layers of cells."""
    if isinstance(entry.value, list):
        return len(entry.value)
    planned = by_key(run.plan if is_from_spec(run) else [])
    layers = planned["grid.layer_cells"].value if planned else []
    if len(layers) > 1 or "rock.heterogeneity.seed" in planned:
        return len(layers)
    if run.case is None or run.case.grid.dims is None or Key(entry.key).section != "rock":
        raise UsageError(f"`{entry.key}` has no layers in this run.")
    return run.case.grid.dims[2]


def ledger_values(parameters: Sequence[Parameter], amounts: Sequence[Any], run: Run) -> dict[str, Any]:
    """Return the ledger values that the parameters' amounts come to, as a Variation takes them."""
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
        elif parameter.is_relative or (parameter.is_factor and not is_from_spec(run)):
            values[entry.key] = Scale(amount)
        else:
            values[entry.key] = parameter.value_of(amount)
    return values


def held_operation(run: Run, is_tie: Callable[[Key], bool]) -> dict[str, Any]:
    """Return the values that keep a spec's rates and duration as they are, if those follow from a key that `is_tie`."""
    stated = {Key(entry.key): entry.value for entry in run.plan if is_from_spec(run) and entry.value is not None}
    if not any(map(is_tie, stated)):
        return {}
    held = {key.text: value for key, value in stated.items() if key.matches(*RATES) or key.name == "duration"}
    return held | {key.text: None for key in stated if key.matches("targets.**", "schedule.snapshot_pore_volumes")}


def rounded(amount: float) -> float:
    """Round to six digits. Members are found again by their values, which must not depend on rounding errors."""
    return float(f"{amount:.6g}")
