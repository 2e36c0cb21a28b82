"""Statements that cannot hold together, and the overrides that decide between them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from jutulgpt.ledger.entries import Entry
from jutulgpt.ledger.findings import Finding, error, note


class ImpossibleError(Exception):
    """A value that no reservoir can have. It becomes an error finding."""

    check = "impossible_value"

    def __init__(self, message: str, fix: str | None = None) -> None:
        self.finding = error(self.check, message, fix)


class OutsideGridError(ImpossibleError):
    check = "outside_grid"


class TooLargeError(ImpossibleError):
    check = "too_large"


@dataclass(frozen=True)
class Replacement:
    """An override, and the keys that give way to it."""

    override: Entry
    replaced: list[str]

    @property
    def notes(self) -> list[Finding]:
        winner = f"`{self.override.key}` ({self.override.evidence})"
        return [note("overridden", f"{winner} replaces `{key}`.") for key in self.replaced]


@dataclass(frozen=True)
class Conflict:
    """A key against its rivals. One without a key is a refusal that no override can settle."""

    message: str
    key: str = ""
    rivals: Sequence[str] = ()
    causes: Sequence[str] = ()
    """Keys that are not at fault, but whose override makes `key` give way."""

    def replacement(self, entries: Mapping[str, Entry], overriding: Collection[str]) -> Replacement | None:
        """Return how an override on one side removes the other side, or None where there is no such override."""
        for side, other_side in (([self.key], self.rivals), ([*self.rivals, *self.causes], [self.key])):
            overrides = [entries[key] for key in side if key in entries and key in overriding]
            replaced = [key for key in dict.fromkeys(other_side) if key in entries and key not in overriding]
            if overrides and replaced:
                return Replacement(overrides[0], replaced)
        return None
