"""The values that the planner works on: what was given, and the ledger of what the plan holds so far."""

import copy
from collections import ChainMap
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, TypeVar

from jutulgpt.ledger.comparison import same_value
from jutulgpt.ledger.entries import Entry
from jutulgpt.ledger.findings import Finding
from jutulgpt.ledger.origins import Assumption, Formula
from jutulgpt.planning.conflicts import Conflict
from jutulgpt.planning.rules import Assumes
from jutulgpt.spec.fields import Part
from jutulgpt.spec.keys import GROUPS, declared_assumptions, generic, lookup, nest
from jutulgpt.spec.values import checked, tidied, usual_unit
from jutulgpt.units.registry import parse_unit

P = TypeVar("P", bound=Part)
Declarations = Callable[[str], Assumes | None]


class Values:
    """The side of a worksheet that is read. None of these methods changes anything.

    A key is *stated* where the user or a reader fixed it, or where it was derived. An assumption of an earlier plan is
    *given* but not stated: it stands in for a new assumption, and gives way to what can be derived.
    """

    def __init__(self, entries: Iterable[Entry], overriding: Collection[str], declared: Declarations) -> None:
        self.given: dict[str, Entry] = {}
        self.absent: dict[str, Entry] = {}
        """The keys that the user set to none."""
        self.ledger: dict[str, Entry] = {}
        self._overriding, self._declared = overriding, declared
        self._formulas: dict[str, str] = {}
        for entry in entries:
            if entry.source != "inherited" and not isinstance(entry.origin, Formula):
                self._receive(entry)

    def _receive(self, entry: Entry) -> None:
        key, value = entry.key, checked(entry.key, entry.value)
        if value is not None:
            self.given[key] = entry.model_copy(update={"value": value, "unit": lookup(key).unit})
        if entry.source == "assumed":
            return
        if value is None:
            self.absent[key] = entry
            for taken_back in [*self.under(key), key] if generic(key) in GROUPS else [key]:
                self.given.pop(taken_back, None)
        else:
            self.absent = {name: gone for name, gone in self.absent.items() if not f"{key}.".startswith(f"{name}.")}

    def stated(self, key: str) -> bool:
        """Return whether the key's value is fixed."""
        entry = self.given.get(key)
        return entry is not None and (entry.source != "assumed" or is_read_between_lines(entry, self._declared))

    def get(self, key: str) -> Any:
        """Return the key's stated value, or None."""
        return self.given[key].value if self.stated(key) else None

    def value(self, key: str) -> Any:
        """Return the key's value, whether it is stated or assumed, or None."""
        entry = self.ledger.get(key) or self.given.get(key)
        return entry.value if entry else None

    def is_override(self, key: str) -> bool:
        return key in self.given and key in self._overriding

    def under(self, prefix: str) -> list[str]:
        """Return the given keys under a prefix."""
        start = f"{prefix}."
        return [key for key in self.given if key.startswith(start)]

    def mentions(self, prefix: str) -> bool:
        """Return whether any key under the prefix is stated."""
        return any(map(self.stated, self.under(prefix)))

    def names(self, prefix: str) -> list[str]:
        """Return the wells, regions or periods that something is stated about, in the order in which they came."""
        keys = {key: key[len(prefix) + 1 :].partition(".")[0] for key in self.under(prefix)}
        stated = {name for key, name in keys.items() if self.stated(key)}
        return [name for name in dict.fromkeys(keys.values()) if name in stated]

    def ending_in(self, *names: str) -> list[str]:
        """Return the stated keys whose last part is one of these names."""
        return [key for key in self.given if key.rpartition(".")[2] in names and self.stated(key)]

    def every(self, *names: str) -> list[Any]:
        """Return the stated values of the keys whose last part is one of these names."""
        return [self.given[key].value for key in self.ending_in(*names)]

    def first(self, prefixes: Sequence[str], *names: str) -> str | None:
        """Return the first of these keys to be stated under the first prefix that has any."""
        return next(filter(self.stated, (f"{prefix}.{name}" for prefix in prefixes for name in names)), None)

    def cite(self, key: str) -> str:
        """Return the key with its value and its evidence, for a message."""
        entry = self.ledger.get(key) or self.given[key]
        evidence = self._formulas[key] if isinstance(entry.origin, Formula) else entry.evidence
        return f"`{key}` = {show(key, entry.value, entry.shown_in)} ({evidence})"

    def part(self, kind: type[P], prefix: str = "", without: tuple[str, ...] = ()) -> P:
        """Return the ledger under a prefix as a part of the spec. Keys that start as in `without` stay out."""
        start = f"{prefix}." if prefix else ""
        values = {
            key.removeprefix(start): entry.value
            for key, entry in self.ledger.items()
            if key.startswith(start) and not key.startswith(without) and not lookup(key).input_only
        }
        return kind.model_validate(nest(values))


class Worksheet(Values):
    """The values, and the ways in which a rule writes to them.

    A key enters the ledger when a rule accepts, assumes or derives it. Validation refuses a stated key that never did.
    """

    def __init__(self, entries: Iterable[Entry], overriding: Collection[str], declared: Declarations) -> None:
        super().__init__(entries, overriding, declared)
        self.findings: list[Finding] = []
        self.conflicts: list[Conflict] = []
        self._shorthands: dict[str, list[str]] = {}

    def accept(self, *keys: str | None) -> None:
        """Enter those of the keys that are given, each after the shorthands that were expanded to it."""
        for key in keys:
            if key in self.given:
                self.accept(*self._shorthands.get(key, ()))
                self.ledger.setdefault(key, self.given[key])

    def assume(self, key: str, value: Any, reason: str, using: Sequence[str] | None = None) -> Any:
        """Enter what was given for the key or, failing that, the value. Return what was entered.

        The inputs are those that the rule declares, unless `using` says that this value rests on fewer.
        """
        if key in self.absent and lookup(key).optional and not key.startswith(("rock.", "fluid.", "initial.water")):
            return None
        if key not in self.given and key not in self.ledger:
            if using is None and (assumes := self._declared(key)):
                using = assumes.inputs_of(key, ChainMap(self.ledger, self.given))
            origin, value = Assumption(reason, tuple(using or ())), tidied(key, checked(key, value))
            self.ledger[key] = Entry(key=key, value=value, unit=lookup(key).unit, source="assumed", origin=origin)
        self.accept(key)
        return self.value(key)

    def assume_defaults(self, *prefixes: str) -> None:
        """Assume the value that each field directly under the prefixes declares for itself."""
        for prefix in prefixes:
            for key, (value, reason) in declared_assumptions(prefix).items():
                self.assume(key, value, reason)

    def derive(
        self,
        key: str,
        value: Any,
        formula: str,
        *rivals: str,
        using: Sequence[str | None] = (),
        tolerance: float = 1e-6,
        unless_stated: bool = False,
    ) -> Any:
        """Enter a value that other keys fix, and return what was entered.

        The formula's inputs are the `rivals`, which say the same as the key in another way and are entered with it,
        and the keys in `using`. Another stated value for the key is a conflict, or with `unless_stated` it holds.
        """
        if not (unless_stated and self.stated(key)):
            self.accept(*filter(self.stated, rivals))
            self.imply(key, value, formula, *rivals, using=using, tolerance=tolerance)
        self.accept(key)
        return self.value(key)

    def copy(self, key: str, source: str | None) -> None:
        """Derive the key as equal to the source, if that is stated. Failing that, accept it if it is stated itself."""
        if source and source != key and self.stated(source):
            self.derive(key, self.get(source), source, source)
        elif self.stated(key):
            self.accept(key)

    def default_to(self, key: str, source: str) -> Any:
        """Derive the key as equal to the source, unless it is stated itself. Return what was entered."""
        return self.derive(key, self.value(source), source, using=[source], unless_stated=True)

    def imply(
        self,
        key: str,
        value: Any,
        formula: str,
        *rivals: str,
        using: Sequence[str | None] = (),
        tolerance: float = 1e-6,
    ) -> None:
        """State a value that other keys fix, as `derive` does, but enter nothing in the ledger."""
        alike = [self.given[rival] for rival in rivals if rival in self.given]
        if self.stated(key):
            if not same_value(self.get(key), checked(key, value), tolerance):
                source = f"the {show(key, value)} that follows from {formula}"
                source += "".join(f"; {self.cite(entry.key)}" for entry in alike)
                source = self.cite(formula) if alike and rivals == (formula,) else source
                self.conflict(f"{self.cite(key)} contradicts {source}. Keep one of them.", key, rivals)
            return
        unit, is_copy = lookup(key).unit, any(entry.value == value for entry in alike)
        inputs = (name for name in dict.fromkeys((*rivals, *using)) if name and self.value(name) is not None)
        self.given[key] = Entry(
            key=key,
            value=checked(key, value) if is_copy else tidied(key, checked(key, value)),
            unit=unit,
            source="derived",
            origin=formula_origin(formula, *(name for name in inputs if name != key)),
            shown_in=next((entry.shown_in for entry in alike if entry.unit == unit), None),
        )
        self._formulas[key] = formula
        if key in self.ledger:
            self.ledger[key] = self.given[key]

    def expand(self, shorthand: str, key: str, value: Any, formula: str, tolerance: float = 1e-6) -> None:
        """State the value that a shorthand stands for. Both enter the ledger when a rule enters the key."""
        self.imply(key, value, formula, shorthand, tolerance=tolerance)
        self._shorthands.setdefault(key, []).append(shorthand)

    def restate(self, key: str, value: Any, how: str) -> None:
        """Put what was given for a key in other terms, which its evidence then names. Its source stays."""
        entry = self.given[key]
        self.given[key] = entry.model_copy(
            update={"value": checked(key, value), "origin": entry.origin.worded(f"{entry.evidence}, {how}")}
        )
        if key in self.ledger:
            self.ledger[key] = self.given[key]

    def withdraw(self, key: str) -> None:
        """Take a key's value back, whether it was given or entered."""
        self.given.pop(key, None)
        self.ledger.pop(key, None)

    def rename(self, old: str, new: str) -> None:
        """Take what was given for one key as given for another."""
        self.given[new] = self.given.pop(old).model_copy(update={"key": new})

    def put_in_order(self, prefix: str, names: list[str]) -> None:
        """Reorder the ledger, since the spec lists its regions and periods in the order in which that names them."""
        for key in [key for name in names for key in self.ledger if key.startswith(f"{prefix}.{name}.")]:
            self.ledger[key] = self.ledger.pop(key)

    def report(self, finding: Finding) -> None:
        self.findings.append(finding)

    def conflict(self, message: str, key: str, rivals: Sequence[str], causes: Sequence[str] = ()) -> None:
        """Record a conflict. The rule may go on with the stated values, and no later rule is applied."""
        self.conflicts.append(Conflict(message, key, rivals, causes))

    def scratch(self) -> "Worksheet":
        """Return a copy on which values can be tried without touching this worksheet."""
        other = copy.copy(self)
        other.given, other.ledger, other.absent = dict(self.given), dict(self.ledger), dict(self.absent)
        other.findings, other.conflicts, other._formulas = [], [], dict(self._formulas)
        return other


def is_read_between_lines(entry: Entry, declared: Declarations) -> bool:
    """Return whether a reader assumed the value, as for "an unfavourable mobility ratio". No rule could do so again."""
    return entry.source == "assumed" and lookup(entry.key).input_only and not declared(entry.key)


def formula_origin(formula: str, *inputs: str) -> Formula:
    return Formula(f"= {formula}", inputs)


def show(key: str, value: Any, shown_in: str | None = None) -> str:
    """Return a value for a message: rounded, in the user's unit or the usual one."""
    numbers = value if isinstance(value, list | tuple) else [value]
    if not lookup(key).unit or value is None:
        return str(value["file"] if isinstance(value, dict) else value)
    unit = parse_unit(shown_in or usual_unit(lookup(key), numbers[0] if numbers else 0))
    text = ", ".join(f"{unit.from_si(number):.6g}" for number in numbers[:8]) + (", …" if len(numbers) > 8 else "")
    return text if unit.name == "1" else f"{text} {unit.name}"


def rounded(value: float, unit: float = 1.0) -> float:
    """Return the value to two digits in a unit, as an engineer would choose it."""
    return float(f"{value / unit:.2g}") * unit
