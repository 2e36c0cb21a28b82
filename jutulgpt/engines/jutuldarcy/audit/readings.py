"""A value read from the live case, with who supplied it and how to change it."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from jutulgpt.engines.jutuldarcy.audit.messages import Path, condensed, floats
from jutulgpt.engines.jutuldarcy.audit.trace import Credit
from jutulgpt.engines.packing import Floats
from jutulgpt.ledger.entries import Entry, Role


class ChangeError(Exception):
    """A change that cannot be made as it was asked for."""


@dataclass(frozen=True)
class Edit:
    """What `apply_edit` in our Julia package does to a case. Where a value is NaN, the old one stays."""

    path: Path
    values: Any
    operation: str = "set"

    @property
    def flat_values(self) -> Floats:
        return floats(self.values).flatten(order="F")


@dataclass(frozen=True)
class Change:
    """A new value, or a factor on the old one."""

    value: Any = None
    factor: float | None = None

    def of(self, old: Any) -> Floats:
        if self.factor is not None:
            return floats(old) * self.factor
        try:
            return np.broadcast_to(floats(self.value), np.shape(old)).copy()
        except (TypeError, ValueError):
            raise ChangeError("it takes one number or a factor") from None

    @property
    def only_factor(self) -> float:
        if self.factor is None:
            raise ChangeError("it is a table, so it takes only a factor, such as x1.2")
        return self.factor

    @property
    def only_value(self) -> float:
        if self.factor is not None:
            raise ChangeError("the case has none, so it takes a value and not a factor")
        return float(self.of(0.0))


Changer = Callable[[Change], Iterable[Edit]]


@dataclass(frozen=True)
class Reading:
    key: str
    value: Any
    unit: str
    origin: Credit
    role: Role = "physics"
    changer: Changer | None = None

    @property
    def entry(self) -> Entry:
        origin = self.origin
        return Entry(
            key=self.key,
            value=self.value,
            unit=self.unit,
            source=origin.source,
            origin=origin.origin,
            role=self.role,
        )


def setter(path: Path, old: Any, row: int | None = None) -> Changer:
    """Changes a number or an array, or one row of it."""

    def edits(change: Change) -> list[Edit]:
        if isinstance(old, int) and not float(change.of(old)).is_integer():
            raise ChangeError("it takes a whole number")
        if row is None:
            return [Edit(path, change.of(old))]
        new = np.full(np.shape(old), np.nan)
        new[row] = change.of(floats(old)[row])
        return [Edit(path, new)]

    return edits


def together(*changers: Changer) -> Changer:
    return lambda change: [edit for changer in changers for edit in changer(change)]


def number(key: str, values: Any, unit: str, origin: Credit, role: Role = "physics", at: Path | None = None) -> Reading:
    """A number or an array, which can be changed if it is known where it lies."""
    return Reading(key, condensed(values), unit, origin, role, setter(at, values) if at else None)


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()


def unit_of(value: Any) -> str:
    """Reflection cannot tell a dimension. A number under a key that we do not know is SI, and is given as a ratio."""
    return "" if value is None or isinstance(value, bool | str | dict | list) else "1"
