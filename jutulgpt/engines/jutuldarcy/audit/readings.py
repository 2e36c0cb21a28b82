"""A value read from the live case, with who supplied it and how to change it."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from jutulgpt.engines.jutuldarcy.audit.messages import Path, condensed, floats
from jutulgpt.engines.jutuldarcy.audit.trace import Credit
from jutulgpt.engines.packing import Floats
from jutulgpt.ledger.edits import Edit
from jutulgpt.ledger.entries import Entry, Role


class EditError(Exception):
    """An edit cannot be made as it was asked for. The message is the reason, as a clause."""


@dataclass(frozen=True)
class JuliaEdit:
    """One edit of the simulator's objects, for `apply_edit` in our Julia package. A NaN keeps the old value."""

    path: Path
    values: Any
    operation: str = "set"

    @property
    def flat_values(self) -> Floats:
        return floats(self.values).flatten(order="F")


Editor = Callable[[Edit], Iterable[JuliaEdit]]
"""It turns an edit of one ledger key into the edits of the simulator's objects that bring it about."""


def new_values(edit: Edit, old: Any) -> Floats:
    """Return what an edit makes of a number or an array, in the same shape."""
    try:
        return np.broadcast_to(floats(edit.applied_to(floats(old))), np.shape(old)).copy()
    except (TypeError, ValueError):
        raise EditError("it takes one number or a factor") from None


def require_factor(edit: Edit) -> None:
    """Refuse an edit that would set a table."""
    if not edit.is_scale:
        raise EditError("it is a table, so it takes only a factor, such as x1.2")


def only_value(edit: Edit) -> float:
    """Return the value of an edit to something that the case lacks, which cannot be scaled."""
    if edit.is_scale:
        raise EditError("the case has none, so it takes a value and not a factor")
    return float(new_values(edit, 0.0))


@dataclass(frozen=True)
class Reading:
    key: str
    value: Any
    unit: str
    credit: Credit
    role: Role = "physics"
    editor: Editor | None = None

    @property
    def entry(self) -> Entry:
        source, origin = self.credit.source, self.credit.origin
        return Entry(key=self.key, value=self.value, unit=self.unit, source=source, origin=origin, role=self.role)


def setter(path: Path, old: Any, row: int | None = None) -> Editor:
    """Return an editor of a number or an array, or of one row of it."""

    def edits(edit: Edit) -> list[JuliaEdit]:
        if isinstance(old, int) and not float(new_values(edit, old)).is_integer():
            raise EditError("it takes a whole number")
        if row is None:
            return [JuliaEdit(path, new_values(edit, old))]
        new = np.full(np.shape(old), np.nan)
        new[row] = new_values(edit, floats(old)[row])
        return [JuliaEdit(path, new)]

    return edits


def together(*editors: Editor) -> Editor:
    return lambda edit: [made for editor in editors for made in editor(edit)]


def number(key: str, values: Any, unit: str, credit: Credit, role: Role = "physics", at: Path | None = None) -> Reading:
    """Return the reading of a number or an array, which can be edited if `at` says where it lies."""
    return Reading(key, condensed(values), unit, credit, role, setter(at, values) if at else None)


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()


def unit_of(value: Any) -> str:
    """Return the unit of a value under a key that we do not know. A number is SI, and is given as a ratio."""
    return "" if value is None or isinstance(value, bool | str | dict | list) else "1"
