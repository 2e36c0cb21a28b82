"""An edit to a ledger key either sets it, and is then just the new value, or scales it."""

from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import AfterValidator


@dataclass(frozen=True)
class Scale:
    """Multiply the value that the key has. It is stored as {"times": factor}."""

    times: Any
    """One factor, or a list with one for each layer."""


def _read_scale(value: Any) -> Any:
    return Scale(**value) if isinstance(value, dict) and value.keys() == {"times"} else value


Value = Annotated[Any, AfterValidator(_read_scale)]
"""JSON data in SI units, or a `Scale`."""
