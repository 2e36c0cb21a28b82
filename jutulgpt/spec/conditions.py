"""The condition on which an event happens."""

from collections.abc import Collection
from typing import Literal, get_args

from jutulgpt.spec.fields import Part, about

Quantity = Literal[
    "water_cut",
    "gas_oil_ratio",
    "oil_rate",
    "water_rate",
    "gas_rate",
    "liquid_rate",
    "injection_rate",
    "bhp",
    "mean_pressure",
    "temperature",
    "cooling",
]
QUANTITIES: tuple[Quantity, ...] = get_args(Quantity)
OF_ONE_WELL: tuple[Quantity, ...] = ("injection_rate", "bhp", "temperature", "cooling")
"""A group has none of these."""
RISING: tuple[Quantity, ...] = ("water_cut", "gas_oil_ratio", "water_rate", "cooling")
"""These usually rise as a field ages, and the others fall."""


def economic_rate(phases: Collection[str]) -> Quantity:
    """Return the rate that a producer earns by, in a model with these phases."""
    return "oil_rate" if "oil" in phases else "gas_rate" if "gas" in phases else "water_rate"


class Condition(Part):
    """One quantity, whose field holds the value that it must pass."""

    of: str | None = about("", "The well or the group that is watched; none for each well that the event acts on.")
    side: Literal["above", "below"] = about("", "The side of the value on which the condition holds.")
    water_cut: float | None = about("1", "Water's share of the liquid produced.", "fraction", shown_in="%")
    gas_oil_ratio: float | None = about("1", "Surface volume of gas produced for each of oil.", "positive")
    oil_rate: float | None = about("m^3/s", "Surface rate of oil produced.", "positive")
    water_rate: float | None = about("m^3/s", "Surface rate of water produced.", "positive")
    gas_rate: float | None = about("m^3/s", "Surface rate of gas produced.", "positive")
    liquid_rate: float | None = about("m^3/s", "Surface rate of oil and water produced.", "positive")
    injection_rate: float | None = about("m^3/s", "Surface rate of what a well injects.", "positive")
    bhp: float | None = about("Pa", "Bottom-hole pressure.", "positive")
    mean_pressure: float | None = about("Pa", "The reservoir's mean pressure, weighted by pore volume.", "positive")
    temperature: float | None = about("K", "Temperature of what a well produces.", "positive")
    cooling: float | None = about(
        "K",
        "Fall of the produced temperature since the end of the well's first producing step.",
        "positive",
        shown_in="K",
    )

    @property
    def quantity(self) -> Quantity:
        return next(name for name in QUANTITIES if getattr(self, name) is not None)

    @property
    def value(self) -> float:
        return float(getattr(self, self.quantity))
