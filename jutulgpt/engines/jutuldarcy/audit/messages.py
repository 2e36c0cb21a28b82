"""The simulator's objects as our Julia package reflects them."""

import hashlib
import json
import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jutulgpt.ledger.entries import array_summary

Path = tuple[str | int, ...]
"""These keys, field names and indices from one lead to a value inside a Julia object."""

_LONGEST_LIST = 12
_LONGEST_DESCRIPTION = 600


class UnreadableError(Exception):
    """The simulator's objects are not laid out as the audit expects, as in another version."""


MISREADINGS = (UnreadableError, LookupError, TypeError, ValueError, AttributeError)
"""Reading an object of another shape than the expected one can raise these."""


class Node(dict[str, Any]):
    """A struct, or with no type a dictionary. Equal ids mean the same Julia object."""

    type = ""
    id = 0

    def __missing__(self, key: str) -> Any:
        raise UnreadableError(f"{self.type or 'the case'} has no `{key}`")


class Numbers(np.ndarray[Any, np.dtype[np.float64]]):
    """A Julia array. The trace keeps only the shape and digest of a long one, whose values are then NaN."""

    id = 0
    digest = 0


def decode(text: str, values: NDArray[np.float64]) -> Node:
    def restore(fields: dict[str, Any]) -> Node | Numbers:
        mark = fields.pop("$")
        if len(mark) == 2:
            node = Node(fields)
            node.id, node.type = mark
            return node
        identity, digest, start, count, shape = mark
        whole = count == math.prod(shape)
        array = values[start : start + count].reshape(shape, order="F") if whole else np.broadcast_to(np.nan, shape)
        numbers = array.view(Numbers)
        numbers.id, numbers.digest = identity, digest
        return numbers

    message: Node = json.loads(text, object_hook=restore)
    return message


def floats(value: Any) -> NDArray[np.float64]:
    return np.asarray(value, dtype=np.float64)


def identity(value: Any) -> int:
    return value.id if isinstance(value, Node | Numbers) else 0


def condensed(values: Any) -> Any:
    """Return one number where all are equal, a list where there are few, and otherwise statistics and a hash."""
    array = floats(values)
    if array.size and (np.isnan(array).all() or (array == array.flat[0]).all()):
        return _number(float(array.flat[0]))
    if array.size <= _LONGEST_LIST and np.isfinite(array).all():
        return array.tolist()
    return array_summary(array)


def _number(value: float) -> float | str | None:
    """Return a number as JSON, which has neither NaN (the simulator's "not given") nor infinity."""
    if math.isfinite(value):
        return value
    return None if math.isnan(value) else "unlimited" if value > 0 else "-unlimited"


def as_data(value: Any) -> Any:
    """Return JSON data that changes with anything in the object."""
    if isinstance(value, np.ndarray):
        return condensed(value)
    if isinstance(value, Node):
        fields = {name: as_data(field) for name, field in value.items()}
        if value.type and not fields:
            return value.type
        return {"type": value.type, **fields} if value.type else fields
    if isinstance(value, list):
        return [as_data(item) for item in value]
    return _number(value) if isinstance(value, float) else value


def described(value: Any) -> Any:
    """Return an object as a ledger value: in full where that is short, or else its type and a hash."""
    data = as_data(value)
    text = json.dumps(data)
    if len(text) <= _LONGEST_DESCRIPTION or isinstance(value, np.ndarray):
        return data
    kind = value.type if isinstance(value, Node) and value.type else "table"
    return f"{kind} (sha256 {hashlib.sha256(text.encode()).hexdigest()[:16]})"


def leaves(value: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    """Yield each number and array of numbers inside an object, with the way to it."""
    if isinstance(value, Node):
        for name, field in value.items():
            yield from leaves(field, (*path, name))
    elif isinstance(value, list):
        for index, item in enumerate(value, 1):
            yield from leaves(item, (*path, index))
    elif isinstance(value, np.ndarray | float):
        yield path, value
