"""A spec's wells and their controls."""

from typing import Any, Literal

from jutulgpt.grids.corner_points import Index
from jutulgpt.spec.fields import Part, about
from jutulgpt.spec.grid import Grid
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


class Well(Control):
    """A straight well along one axis, with its control in the first period."""

    heel: Index = about("1", "i, j, k of the first perforated cell.", "positive", glossary="hidden")
    toe: Index = about("1", "i, j, k of the last perforated cell.", "positive", glossary="hidden")
    direction: Literal["x", "y", "z"] = about("", "The axis that the well runs along; z is vertical.")
    radius: float = about(
        "m", "Radius of the wellbore.", "positive", plausible=between("bits of 6 to 12¼ inches", 0.076, 0.156)
    )
    skin: float = about(
        "1",
        "Skin factor.",
        assumed=(0.0, "neither damaged nor stimulated"),
        plausible=between("stimulated to damaged", -2.0, 10.0),
    )
    fraction: float = about(
        "1",
        "Share of the well that is in the model: 0.5 on a side of a repeating pattern and 0.25 in its corner. Rates "
        "are the whole well's, and the model takes this share of them.",
        "share",
        default=1.0,
    )

    def mirrored_sides(self, grid: Grid) -> tuple[bool, bool]:
        """Return whether the well lies on a side of the model across x, and on one across y."""
        if self.fraction == 1 or self.direction != "z":
            return False, False
        on_x, on_y = (count > 1 and self.heel[axis] in (1, count) for axis, count in enumerate(grid.unrefined[:2]))
        return on_x, on_y and not (on_x and self.fraction > 0.25)
