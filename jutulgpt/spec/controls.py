"""What a well is held to, and its limits."""

from typing import Any, Literal

from jutulgpt.spec.fields import DataFile, Part, Span, about
from jutulgpt.spec.ranges import Range, Reservoir, between, times
from jutulgpt.units.constants import ATMOSPHERE

Kind = Literal["injector", "producer"]
Mode = Literal["rate", "reservoir_rate", "bhp", "thp", "shut"]
Stream = Literal["water", "oil", "gas", "liquid", "total"]
"""`liquid` is oil and water. `total` is the same where a model has both, and otherwise all that flows."""
KIND_SPELLINGS = {"injection": "injector", "inj": "injector", "production": "producer", "prod": "producer"}
MODE_SPELLINGS = {"resv": "reservoir_rate", "pressure": "bhp", "whp": "thp", "shut_in": "shut", "closed": "shut"}
TARGETS = ("rate", "reservoir_rate", "bhp", "thp")
LIMITS = ("rate_limit", "bhp_limit", "thp_limit")
FITTING_LIMITS = {
    "rate": ("bhp_limit", "thp_limit"),
    "reservoir_rate": ("bhp_limit", "thp_limit"),
    "bhp": ("rate_limit", "thp_limit"),
    "thp": ("rate_limit", "bhp_limit"),
    "shut": (),
}
"""The limits that a well can have under each control."""
ECONOMIC_LIMITS = ("max_water_cut", "max_gas_oil_ratio", "min_rate")
RATE_FIELDS = ("rate", "reservoir_rate", "rate_limit")


def _drawdown(_key: str, value: Any, reservoir: Reservoir) -> list[Any]:
    return sorted(max(reservoir.pressure + share * (value - reservoir.pressure), ATMOSPHERE) for share in (0.5, 2))


def _pressure_limit(key: str, _value: Any, reservoir: Reservoir) -> list[Any]:
    return [reservoir.pressure * (1.5 if reservoir.well_kind(key) == "injector" else 0.5)]


_LIMIT = Range("1.5 times the initial pressure to inject, and half of it to produce", _pressure_limit)
RETURN_TEMPERATURES = between("the span of return temperatures", 293.15, 323.15)


class Control(Part):
    """A well holds the field that `control` names as its target, unless that would break one of its limits."""

    kind: Kind = about("", "Whether the well injects or produces.", glossary="hidden", spellings=KIND_SPELLINGS)
    control: Mode = about("", "What the well is held to.", spellings=MODE_SPELLINGS)
    phase: Stream = about(
        "", "What an injector injects, or what a producer's rate counts.", spellings={"co2": "gas", "brine": "water"}
    )
    rate: float | None = about(
        "m^3/s",
        "Target rate at the surface, positive for producers too.",
        "positive",
        label="surface rate",
        plausible=times(0.3, 3, "slow to fast projects"),
    )
    reservoir_rate: float | None = about(
        "m^3/s",
        "Target rate of all phases together, as a volume at the reservoir's mean pressure.",
        "positive",
        label="reservoir-volume rate",
        plausible=times(0.3, 3, "slow to fast projects"),
        glossary="hidden",
    )
    bhp: float | None = about(
        "Pa",
        "Target bottom-hole pressure, at the centre of the heel's cell.",
        "positive",
        label="bottom-hole pressure",
        plausible=Range("half to twice the drawdown", _drawdown),
    )
    thp: float | None = about(
        "Pa", "Target tubing-head pressure.", "positive", label="tubing-head pressure", glossary="hidden"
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
    thp_limit: float | None = about(
        "Pa",
        "An injector's highest or a producer's lowest tubing-head pressure.",
        "positive",
        label="tubing-head pressure limit",
        glossary="hidden",
    )
    uptime: float | None = about(
        "1",
        "Share of the time for which the well flows. Its rates and pressures are those while it flows, and the "
        "reservoir gives or takes this share of the rates.",
        "share",
        label="uptime",
        shown_in="%",
        glossary="hidden",
    )
    composition: str | None = about(
        "", "The gas that is injected: a name such as hydrogen, or mole fractions.", glossary="explained"
    )
    temperature: float | None = about(
        "K",
        "Temperature of the injected water, for geothermal.",
        "positive",
        label="temperature",
        plausible=RETURN_TEMPERATURES,
    )


class History(Part):
    """Rates that a well is held to in turn, in the place of its first rate."""

    times: list[float] = about("s", "Time from which each rate holds.", "not_negative")
    rates: list[float] = about("m^3/s", "Surface rate from each time on; zero shuts the well.", "not_negative")
    oil_produced: float | None = about("m^3", "Oil recorded from the first time to the last.", "not_negative")
    water_produced: float | None = about("m^3", "Water recorded from the first time to the last.", "not_negative")
    gas_produced: float | None = about("m^3", "Gas recorded from the first time to the last.", "not_negative")


class Operation(Control):
    """A well's first control, with what holds for its whole life. `timeline` writes these out as events."""

    start: float | None = about(
        "s", "Time at which the well is drilled and opened.", "not_negative", label="start", glossary="hidden"
    )
    stop: float | None = about(
        "s", "Time at which the well is shut for good.", "positive", label="stop", glossary="hidden"
    )
    max_water_cut: float | None = about(
        "1",
        "Water cut above which the producer is shut.",
        "share",
        label="highest water cut",
        shown_in="%",
        glossary="hidden",
    )
    max_gas_oil_ratio: float | None = about(
        "1",
        "Surface volume of gas for each of oil above which the producer is shut.",
        "positive",
        label="highest gas-oil ratio",
        glossary="hidden",
    )
    min_rate: float | None = about(
        "m^3/s",
        "Rate below which the producer is shut. It is of oil, or of gas in a model without oil.",
        "positive",
        label="lowest economic rate",
        glossary="hidden",
    )
    first_perforations: Span | None = about(
        "1",
        "First and last cell from the top that is open at the start, where events open others between heel and toe.",
        "positive",
        glossary="hidden",
    )
    lift_table: DataFile | None = about(
        "", "The table that relates tubing-head pressure to bottom-hole pressure.", glossary="hidden"
    )
    history: History | None = about("", "Rates that the well follows.", glossary="hidden")
