"""A ledger holds one entry for each value that shaped a result."""

import hashlib
from collections.abc import Iterable
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike
from pydantic import BaseModel, ConfigDict

Source = Literal["user", "assumed", "derived", "inherited"]
Role = Literal["physics", "numerical", "unused"]

READ_FROM = "Read from "
"""How the evidence starts of what a language model took from words that code cannot confirm."""
VARIED = "Varied by "
"""How the evidence of a study's value starts. It is assumed, yet it holds against other entries as the user's does."""


class Entry(BaseModel):
    model_config = ConfigDict(frozen=True, ser_json_inf_nan="strings")

    key: str
    value: Any
    """JSON data in SI units. None is an absence, such as no pressure limit; a large array is its `array_summary`."""
    unit: str = "1"
    """The SI unit as pint reads it; "1" for a ratio or a count, "" for what is not a number."""
    source: Source
    evidence: str
    """The quote or the file and line; the reason; the formula; or the function or type that supplied the value."""
    role: Role = "physics"
    """Numerical entries, and those that this model's physics never reads, are folded away on screen."""
    shown_in: str | None = None
    """The unit that the user wrote, as pint reads it."""


def by_key(ledger: Iterable[Entry]) -> dict[str, Entry]:
    """Where a key repeats, the last entry holds."""
    return {entry.key: entry for entry in ledger}


def array_summary(values: ArrayLike) -> dict[str, Any]:
    """What the ledger keeps of an array: statistics to read, and a hash that changes with any element."""
    array = np.ascontiguousarray(values, dtype="<f8")
    finite = array[np.isfinite(array)]
    statistics = {name: float(getattr(finite, name)()) if finite.size else None for name in ("min", "mean", "max")}
    return {"shape": list(array.shape), **statistics, "sha256": hashlib.sha256(array.tobytes()).hexdigest()}


def is_array_summary(value: object) -> bool:
    return isinstance(value, dict) and "sha256" in value and "shape" in value
