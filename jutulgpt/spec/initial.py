"""The state of the reservoir at the start."""

from typing import Any, Literal

from jutulgpt.spec.fields import Part, about
from jutulgpt.spec.ranges import Range, Reservoir, between, times
from jutulgpt.units.constants import ZERO_CELSIUS


def _geotherms(_key: str, _value: Any, reservoir: Reservoir) -> list[Any]:
    depth = reservoir.number("grid.top_depth") or 0.0
    return [ZERO_CELSIUS + 15 + round(gradient * (depth if depth > 300 else 2000)) for gradient in (0.02, 0.045)]


def _mobile_water(_key: str, value: Any, _: Reservoir) -> list[Any]:
    return [round(value + 0.15, 12)] if isinstance(value, int | float) and value < 0.6 else []


def _contacts(_key: str, value: Any, reservoir: Reservoir) -> list[Any]:
    height = value - reservoir.values.get("grid.top_depth", value)
    return [value - 0.2 * height, value + 0.2 * height]


class Initial(Part):
    state: Literal["uniform", "hydrostatic"] = about(
        "",
        "One pressure everywhere, or gravity equilibrium.",
        plausible=between("with and without gravity equilibrium", "uniform", "hydrostatic"),
    )
    pressure: float = about(
        "Pa",
        "Initial pressure, at the datum depth where hydrostatic.",
        "positive",
        label="pressure",
        plausible=times(0.9, 1.4, "under- to overpressured rock"),
    )
    datum_depth: float = about("m", "Depth at which the initial pressure and temperature are stated.")
    temperature: float = about(
        "K",
        "Initial temperature at the datum depth.",
        "positive",
        label="temperature",
        plausible=Range("20 to 45 K/km below the surface", _geotherms),
    )
    temperature_gradient: float = about(
        "K/m",
        "Rise of temperature with depth, for geothermal.",
        "not_negative",
        plausible=between("20 to 45 K/km", 0.02, 0.045),
    )
    water_saturation: float | None = about(
        "1",
        "Initial water saturation, above any contact.",
        "fraction",
        label="water saturation",
        plausible=Range("0.15 more: some mobile water", _mobile_water),
    )
    contact_depth: float | None = about(
        "m",
        "Depth of the oil-water or gas-water contact; water lies below.",
        absence="no fluid contact inside the model",
        plausible=Range("± 20 % of the column above it", _contacts),
    )
    gas_oil_contact_depth: float | None = about(
        "m",
        "Depth of the gas-oil contact, for black_oil; a gas cap lies above.",
        label="gas-oil contact depth",
        plausible=Range("± 20 % of the column above it", _contacts),
    )
    free_gas_saturation: float | None = about(
        "1",
        "Initial gas saturation in the oil zone, for black_oil at or below its bubble point.",
        "saturation",
        label="free gas saturation",
        glossary="hidden",
    )
