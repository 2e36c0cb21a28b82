"""How a field of the spec states its unit, its meaning and the values that are possible at all."""

import math
from types import NoneType
from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, model_validator

Bounds = Literal["any", "positive", "not_negative", "fraction", "share", "saturation"]
BOUNDS: dict[Bounds, tuple[float, float, str]] = {
    "any": (-math.inf, math.inf, "finite"),
    "positive": (math.ulp(0), math.inf, "above zero"),
    "not_negative": (0, math.inf, "zero or more"),
    "fraction": (0, 1, "from 0 to 1"),
    "share": (math.ulp(0), 1, "above 0 and at most 1"),
    "saturation": (0, 1 - 1e-12, "from 0 to below 1"),
}

NAME_PATTERN = r"[A-Za-z][A-Za-z0-9_-]{0,39}"
Name = Annotated[str, StringConstraints(pattern=f"^{NAME_PATTERN}$")]
"""Of a well, a region or a period."""


def about(unit: str, meaning: str, bounds: Bounds = "any", **options: Any) -> Any:
    """A field with its SI unit: "1" for a ratio or a count, "" for what is not a number."""
    return Field(description=meaning, json_schema_extra={"unit": unit, "bounds": bounds}, **options)


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _absent_is_none(cls, values: Any) -> Any:
        """What may be None need not be written."""
        if not isinstance(values, dict):
            return values
        optional = [name for name, field in cls.model_fields.items() if NoneType in get_args(field.annotation)]
        return dict.fromkeys(optional) | values


class DataFile(Part):
    """A user's file. It is one value in the ledger, and is found again by its hash."""

    file: str
    sha256: str
