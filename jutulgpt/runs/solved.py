"""What metrics, figures and answers are computed from, and how a metric is declared."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from jutulgpt.engines.case import Case
from jutulgpt.engines.result import Result
from jutulgpt.ledger.entries import Entry, by_key


class Metric(NamedTuple):
    title: str
    unit: str
    """The SI unit."""
    kind: str | None = None
    """How to show it, where its name and unit do not tell: "percent", or a kind of quantity that reports know."""
    is_headline: bool = True
    """Whether it may be among the few results that the screen shows."""


@dataclass(frozen=True)
class Solved:
    """A case, its result and the run's ledger. The ledger of a spec's run holds every key of that spec."""

    case: Case
    result: Result
    ledger: dict[str, Entry] = field(default_factory=dict)

    @classmethod
    def of(cls, case: Case, result: Result, ledger: Iterable[Entry] = ()) -> Self:
        return cls(case, result, by_key(ledger))

    def value(self, key: str) -> Any:
        """Return a key's value in SI units, or None where the run has none."""
        entry = self.ledger.get(key)
        return entry.value if entry else None

    def under(self, prefix: str) -> dict[str, Any]:
        """Return the values under a prefix, such as `wells.INJ`, by the rest of their keys. Absences are left out."""
        start = f"{prefix}."
        entries = [entry for key, entry in self.ledger.items() if key.startswith(start) and entry.value is not None]
        return {entry.key.removeprefix(start): entry.value for entry in entries}
