"""A spec in the making: what was given, and the ledger of what has been settled."""

import copy
from collections.abc import Collection, Iterable, Sequence
from typing import Any, TypeVar

from jutulgpt.errors import UnclearError
from jutulgpt.ledger.comparison import same_value
from jutulgpt.ledger.entries import Entry, Source
from jutulgpt.ledger.findings import Finding
from jutulgpt.ledger.origins import Assumption, Formula, Origin
from jutulgpt.spec.fields import Part
from jutulgpt.spec.keys import CATALOGUE, GROUPS, generic, lookup, nest
from jutulgpt.spec.values import checked, tidied, usual_unit
from jutulgpt.units.registry import parse_unit

P = TypeVar("P", bound=Part)

FORMULA = "= "
_ASSUMED_INPUTS = {"pattern", *(f"grid.{name}" for name in ("length", "width", "thickness", "nx", "ny", "nz"))}
_ASSUMED_INPUTS |= {"grid.well_cell", "grid.reach", "grid.top_cell", "grid.margin", "well_spacing"}
_ASSUMED_INPUTS |= {"fluid.water.formation_volume_factor", "fluid.oil.formation_volume_factor"}


def is_assumed_input(entry: Entry) -> bool:
    """Whether a reader assumed it, as it does a number for "an unfavourable mobility ratio". Planning never does."""
    return entry.source == "assumed" and lookup(entry.key).input_only and entry.key not in _ASSUMED_INPUTS


class ImpossibleError(Exception):
    """A value that no reservoir can have. It becomes an error finding."""

    def __init__(self, check: str, message: str, fix: str | None = None) -> None:
        self.finding = Finding(check=check, severity="error", message=message, fix=fix)


class ConflictError(UnclearError):
    """A key against its rivals. An override on one side, or among the causes, removes the other side."""

    def __init__(self, message: str, key: str, rivals: Sequence[str], causes: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.key, self.rivals, self.causes = key, rivals, causes


class Draft:
    def __init__(self, entries: Iterable[Entry], overriding: Collection[str]) -> None:
        self.overriding = overriding
        self.given: dict[str, Entry] = {}
        self.absent: dict[str, Entry] = {}
        """The keys that the user set to none."""
        self.ledger: dict[str, Entry] = {}
        self.findings: list[Finding] = []
        self.shadows: dict[str, list[str]] = {}
        """For a general key, the particular ones that were used in its place."""
        for entry in entries:
            self._receive(entry)

    def _receive(self, entry: Entry) -> None:
        key = entry.key
        if entry.source == "inherited" or isinstance(entry.origin, Formula):
            return
        value = checked(key, entry.value)
        if value is not None:
            self.given[key] = entry.model_copy(update={"value": value, "unit": lookup(key).unit})
            parts = key.split(".")
            for length in range(len(parts)) if entry.source != "assumed" else ():
                self.absent.pop(".".join(parts[: length + 1]), None)
        elif entry.source != "assumed":
            self.absent[key] = entry
            for taken_back in [*self.under(key), key] if generic(key) in GROUPS else [key]:
                self.given.pop(taken_back, None)

    def trial(self) -> "Draft":
        """Return a copy in which values can be settled without touching this draft."""
        other = copy.copy(self)
        other.given, other.ledger, other.absent = dict(self.given), dict(self.ledger), dict(self.absent)
        other.findings, other.shadows = [], {}
        return other

    def stated(self, key: str) -> bool:
        """Whether the key is fixed. An earlier assumption is kept too, but gives way to what can be derived."""
        if not (entry := self.given.get(key)):
            return False
        return entry.source != "assumed" or is_assumed_input(entry)

    def is_override(self, key: str) -> bool:
        return key in self.given and key in self.overriding

    def peek(self, key: str) -> Any:
        """A stated value, or None. Looking does not count as using it."""
        return self.given[key].value if self.stated(key) else None

    def take(self, key: str) -> Any:
        """A stated value, or None."""
        return self.keep(key) if self.stated(key) else None

    def keep(self, key: str) -> Any:
        """A stated value, an earlier assumption, or None."""
        if key in self.given:
            self.ledger.setdefault(key, self.given[key])
        return self.ledger[key].value if key in self.ledger else None

    def under(self, prefix: str) -> list[str]:
        return [key for key in self.given if key.startswith(f"{prefix}.")]

    def mentions(self, prefix: str) -> bool:
        return any(map(self.stated, self.under(prefix)))

    def names(self, prefix: str) -> list[str]:
        """The wells, regions or periods that something is stated about, in the order in which they came."""
        keys = {key: key[len(prefix) + 1 :].partition(".")[0] for key in self.under(prefix)}
        stated = {name for key, name in keys.items() if self.stated(key)}
        return [name for name in dict.fromkeys(keys.values()) if name in stated]

    def every(self, *names: str) -> list[Any]:
        """The stated values of the keys that end in one of these names."""
        return [self.peek(key) for key in self.given if key.rpartition(".")[2] in names and self.stated(key)]

    def assume(self, key: str, value: Any, reason: str) -> Any:
        """What was given for the key or, failing that, the value."""
        if key in self.absent and lookup(key).optional and not key.startswith(("rock.", "fluid.", "initial.water")):
            return None
        if key not in self.given and key not in self.ledger:
            self._record(key, tidied(key, checked(key, value)), "assumed", Assumption(reason))
        return self.keep(key)

    def follow(self, key: str, value: Any, formula: str) -> Any:
        """What was stated for the key or, failing that, a value that tracks other entries."""
        return self.take(key) if self.stated(key) else self.derive(key, value, formula)

    def derive(self, key: str, value: Any, formula: str, *rivals: str, tolerance: float = 1e-6) -> Any:
        """A value that other entries fix. `rivals` are the given keys that say the same as this one."""
        if not self.stated(key):
            like = [self.given[rival] for rival in rivals if rival in self.given]
            shown_in = next((entry.shown_in for entry in like if entry.unit == lookup(key).unit), None)
            if all(entry.value != value for entry in like):
                value = tidied(key, checked(key, value))
            self.given[key] = self._record(key, value, "derived", Formula(FORMULA + formula), shown_in)
        elif not same_value(self.peek(key), checked(key, value), tolerance):
            source = f"the {show(key, value)} that follows from {formula}"
            source += "".join(f"; {self.cite(rival)}" for rival in rivals if rival in self.given)
            source = self.cite(formula) if formula in self.given and rivals == (formula,) else source
            raise ConflictError(f"{self.cite(key)} contradicts {source}. Keep one of them.", key, rivals)
        return self.keep(key)

    def copy(self, key: str, source: str) -> Any:
        """Gives a key the value of another, if that is stated."""
        if source == key or not self.stated(source):
            return self.take(key)
        return self.derive(key, self.take(source), source, source)

    def first(self, prefixes: Sequence[str], *names: str) -> str | None:
        """The first of these keys to be stated under the first prefix that has any. It shadows the later prefixes'."""
        found = [[key for name in names if self.stated(key := f"{prefix}.{name}")] for prefix in prefixes]
        chosen, *shadowed = [keys for keys in found if keys] or [[]]
        for key in (key for keys in shadowed for key in keys):
            self.shadows.setdefault(key, []).extend(chosen)
        return chosen[0] if chosen else None

    def _record(self, key: str, value: Any, source: Source, origin: Origin, shown_in: str | None = None) -> Entry:
        unit = lookup(key).unit
        entry = Entry(
            key=key,
            value=checked(key, value),
            unit=unit,
            source=source,
            origin=origin,
            shown_in=shown_in,
        )
        self.ledger[key] = entry
        return entry

    def cite(self, key: str) -> str:
        entry = self.ledger.get(key) or self.given[key]
        return f"`{key}` = {show(key, entry.value, entry.shown_in)} ({entry.evidence.removeprefix(FORMULA)})"

    def part(self, kind: type[P], prefix: str = "", without: tuple[str, ...] = ()) -> P:
        """Return what is settled under a prefix, with None for the rest. Keys that start as in `without` stay out."""
        start = f"{prefix}." if prefix else ""
        values = {
            key.removeprefix(start): entry.value
            for key, entry in self.ledger.items()
            if key.startswith(start) and not key.startswith(without) and not CATALOGUE[generic(key)].input_only
        }
        return kind.model_validate(nest(values))


def show(key: str, value: Any, shown_in: str | None = None) -> str:
    """A value in a message: rounded, in the user's unit or the usual one."""
    numbers = value if isinstance(value, list | tuple) else [value]
    if not lookup(key).unit or value is None:
        return str(value["file"] if isinstance(value, dict) else value)
    unit = parse_unit(shown_in or usual_unit(lookup(key), numbers[0] if numbers else 0))
    text = ", ".join(f"{unit.from_si(number):.6g}" for number in numbers[:8]) + (", …" if len(numbers) > 8 else "")
    return text if unit.name == "1" else f"{text} {unit.name}"


def rounded(value: float, unit: float = 1.0) -> float:
    """To two digits in a unit, as an engineer would choose it."""
    return float(f"{value / unit:.2g}") * unit
