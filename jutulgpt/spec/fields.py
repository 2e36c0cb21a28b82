"""How a field of the spec declares, once, all that other code needs to know of it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from types import NoneType
from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, model_validator
from pydantic_core import PydanticUndefined

from jutulgpt.spec.ranges import Range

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
"""The name of a well, a region or a period."""
PerLayer = float | list[float]
Span = tuple[int, int]
Interval = tuple[float, float]


@dataclass(frozen=True)
class Declaration:
    unit: str = ""
    """The SI unit: "1" for a ratio or a count, and "" for what is not a number."""
    description: str = ""
    bounds: Bounds = "any"
    """The values that are possible at all."""
    label: str | None = None
    """The engineer's words for the value. A run's description gives each value that has them."""
    shown_in: str | None = None
    """The unit to show the value in, where that is not the usual one for its SI unit."""
    role: Literal["physics", "numerical"] = "physics"
    absence: str | None = None
    """What it means that there is no value. An absence that has no meaning does not affect the model."""
    assumed: tuple[Any, str] | None = None
    """The value that planning assumes in every model that has the field, and the reason."""
    plausible: Range | Sequence[Range] = ()
    """The range that real fields have. Of several, the first whose conditions hold counts."""
    glossary: Literal["hidden", "named", "explained"] = "named"
    """What a language model is told of the key. Hide what a sentence seldom states, and explain a misleading name."""
    spellings: Mapping[str, str] = field(default_factory=dict, hash=False)
    """Other words for the field's choices, in lower case and with _ for a space or a hyphen."""


def about(unit: str, description: str, bounds: Bounds = "any", default: Any = PydanticUndefined, **more: Any) -> Any:
    """Return a field that carries its `Declaration`. `more` holds the rest of that."""
    declared: Any = Field(default, description=description)
    declared.metadata.append(Declaration(unit, description, bounds, **more))
    return declared


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _absent_is_none(cls, values: Any) -> Any:
        """A field that may be None need not be written, and one that the part lacks may be written as None."""
        if not isinstance(values, dict):
            return values
        fields = cls.model_fields
        optional = [name for name, info in fields.items() if NoneType in get_args(info.annotation)]
        return dict.fromkeys(optional) | {name: v for name, v in values.items() if v is not None or name in fields}


class DataFile(Part):
    """A user's file. It is one value in the ledger, and is found again by its hash."""

    file: str
    sha256: str
