"""A ledger holds one entry for each value that shaped a result."""

import hashlib
from collections.abc import Iterable
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike
from pydantic import BaseModel, ConfigDict, computed_field, field_serializer, model_validator

from jutulgpt.ledger.edits import Value
from jutulgpt.ledger.migration import stored_origin
from jutulgpt.ledger.origins import Origin

Source = Literal["user", "assumed", "derived", "inherited"]
Role = Literal["physics", "numerical", "unused"]


class Entry(BaseModel):
    model_config = ConfigDict(frozen=True, ser_json_inf_nan="strings", json_schema_mode_override="serialization")

    key: str
    value: Value
    """JSON data in SI units. None is an absence, such as no pressure limit; a large array is its `array_summary`."""
    unit: str = "1"
    """The SI unit as `parse_unit` reads it; "1" for a ratio or a count, "" for what is not a number."""
    source: Source
    origin: Origin
    role: Role = "physics"
    """Numerical entries, and those that this model's physics never reads, are folded away on screen."""
    shown_in: str | None = None
    """The unit that the user wrote, as `parse_unit` reads it."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def evidence(self) -> str:
        """The quote or the file and line; the reason; the formula; or the function or type that supplied the value."""
        return self.origin.text

    @field_serializer("origin")
    def _origin_without_text(self, origin: Origin) -> dict[str, Any]:
        return {name: part for name, part in vars(origin).items() if part and name != "text"}

    @model_validator(mode="before")
    @classmethod
    def _from_stored_form(cls, data: Any) -> Any:
        if not isinstance(data, dict) or not isinstance(evidence := data.get("evidence"), str):
            return data
        if isinstance(origin := data.get("origin"), dict):
            return data | {"origin": origin | {"text": evidence}}
        return data | {"origin": stored_origin(data.get("source", ""), evidence)}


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
