"""Edits to ledger keys. One that sets a key is stored as the new value, and one that scales it as a `Scale`."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator

from jutulgpt.ledger.keys import Key


@dataclass(frozen=True)
class Scale:
    """Multiply the value that the key has. It is stored as {"times": factor}."""

    times: Any
    """It is one factor, or a list with one for each layer."""


def _read_scale(value: Any) -> Any:
    return Scale(**value) if isinstance(value, dict) and value.keys() == {"times"} else value


Value = Annotated[Any, AfterValidator(_read_scale)]
"""JSON data in SI units, or a `Scale`."""


@dataclass(frozen=True)
class Edit:
    """A change to one ledger key, as an engine makes it and as a check reads it back."""

    key: str
    operation: Literal["set", "scale"]
    amount: Any
    """It is the new value in SI units, or the factor. A list has one for each layer."""

    @classmethod
    def of(cls, key: str, value: Value) -> Self:
        """Return the edit that a stored value stands for."""
        return cls(key, "scale", value.times) if isinstance(value, Scale) else cls(key, "set", value)

    @property
    def value(self) -> Value:
        """The edit in the form that is stored."""
        return Scale(self.amount) if self.is_scale else self.amount

    @property
    def is_scale(self) -> bool:
        return self.operation == "scale"

    def applied_to(self, old: Any) -> Any:
        """Return what becomes of a number or an array. An edit that sets it gives just its own amount."""
        return old * self.amount if self.is_scale else self.amount


def following_edits(edits: dict[str, Edit]) -> list[Edit]:
    """Return what the edits imply: a factor on a well's rate also holds while that is a reservoir rate."""
    rates = (edit for key, edit in edits.items() if Key(key).matches("wells.*.rate") and edit.is_scale)
    implied = (Edit.of(f"{edit.key.removesuffix('rate')}reservoir_rate", edit.value) for edit in rates)
    return [edit for edit in implied if edit.key not in edits]
