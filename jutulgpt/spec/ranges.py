"""The ways in which a field declares the range that real reservoirs have.

The ranges are model-written judgements of what sandstone reservoirs and their fluids span.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Protocol

from jutulgpt.ledger.edits import Scale


class Reservoir(Protocol):
    """What a range may know of the run whose value is varied."""

    @property
    def values(self) -> dict[str, Any]:
        """The value of each key of the ledger."""

    @property
    def pressure(self) -> float:
        """The mean pressure at the start, in Pa."""

    def number(self, key: str) -> float | None:
        """Return the key's value or the mean of its values, or None where it has no number."""

    def well_kind(self, key: str) -> str | None:
        """Return the kind of the well that the key belongs to."""


@dataclass(frozen=True)
class Range:
    reason: str
    ends: Callable[[str, Any, Reservoir], list[Any]]
    """A function from the key and its present value to the values to try."""
    part: str | None = None
    stated: tuple[str, ...] = ()
    is_for_absence: bool = False

    def of(self, part: str) -> "Range":
        """Return the range for only those keys that have this part, such as a phase."""
        return replace(self, part=part)

    def given(self, *patterns: str) -> "Range":
        """Return the range for only a value that was assumed where one of these keys was stated. `*` is any text."""
        return replace(self, stated=patterns)

    def if_absent(self) -> "Range":
        """Return the range for only a value that is none or zero."""
        return replace(self, is_for_absence=True)


def between(reason: str, *ends: Any) -> Range:
    return Range(reason, lambda *_: list(ends))


def times(low: float, high: float, reason: str) -> Range:
    def ends(key: str, value: Any, reservoir: Reservoir) -> list[Any]:
        if isinstance(value, float) and value:
            return [float(f"{value * factor:.6g}") for factor in (low, high)]
        return [Scale(low), Scale(high)] if reservoir.number(key) else []

    return Range(f"× {low:g} to × {high:g}: {reason}", ends)


def around(step: float, reason: str) -> Range:
    def ends(_key: str, value: Any, _: Reservoir) -> list[Any]:
        return [round(value + change, 12) for change in (-step, step)] if isinstance(value, int | float) else []

    return Range(f"± {step:g}: {reason}", ends)
