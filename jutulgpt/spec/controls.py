"""What a well is held to, and its limits."""

from typing import Any, Literal

from jutulgpt.spec.fields import Part, about
from jutulgpt.spec.ranges import Range, Reservoir, between, times
from jutulgpt.units.constants import ATMOSPHERE

Kind = Literal["injector", "producer"]


def _drawdown(_key: str, value: Any, reservoir: Reservoir) -> list[Any]:
    return sorted(max(reservoir.pressure + share * (value - reservoir.pressure), ATMOSPHERE) for share in (0.5, 2))


def _pressure_limit(key: str, _value: Any, reservoir: Reservoir) -> list[Any]:
    return [reservoir.pressure * (1.5 if reservoir.well_kind(key) == "injector" else 0.5)]


_LIMIT = Range("1.5 times the initial pressure to inject, and half of it to produce", _pressure_limit)
RETURN_TEMPERATURES = between("the span of return temperatures", 293.15, 323.15)


class Control(Part):
    kind: Kind = about("", "Whether the well injects or produces.", glossary="hidden")
    control: Literal["rate", "bhp", "shut"] = about("", "What the well is held to.")
    phase: Literal["water", "oil", "gas", "total"] = about(
        "", "What an injector injects, or what a producer's rate counts."
    )
    rate: float | None = about(
        "m^3/s",
        "Target rate at the surface, positive for producers too.",
        "positive",
        label="surface rate",
        plausible=times(0.3, 3, "slow to fast projects"),
    )
    bhp: float | None = about(
        "Pa",
        "Target bottom-hole pressure, at the centre of the heel's cell.",
        "positive",
        label="bottom-hole pressure",
        plausible=Range("half to twice the drawdown", _drawdown),
    )
    rate_limit: float | None = about(
        "m^3/s",
        "Highest surface rate of a well on pressure control.",
        "positive",
        label="rate limit",
        absence="no rate limit was asked for",
        glossary="explained",
    )
    bhp_limit: float | None = about(
        "Pa",
        "An injector's highest or a producer's lowest pressure on rate.",
        "positive",
        label="pressure limit",
        absence="no pressure limit was asked for",
        plausible=[_LIMIT.if_absent(), _LIMIT],
        glossary="explained",
    )
    temperature: float | None = about(
        "K",
        "Temperature of the injected water, for geothermal.",
        "positive",
        label="temperature",
        plausible=RETURN_TEMPERATURES,
    )
