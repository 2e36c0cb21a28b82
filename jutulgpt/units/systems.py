"""The unit systems of Eclipse decks, of which METRIC and FIELD are also those of reports."""

from typing import Literal, NamedTuple

from jutulgpt.units.registry import size_of

Quantity = Literal[
    "ratio",
    "length",
    "time",
    "pressure",
    "compressibility",
    "density",
    "viscosity",
    "permeability",
    "liquid_volume",
    "gas_volume",
    "reservoir_volume",
    "liquid_rate",
    "gas_rate",
    "reservoir_rate",
    "mass_rate",
    "mass_flux",
]


class DeckUnit(NamedTuple):
    factor: float
    """The SI value of one such unit."""
    si: str
    shown: str
    """A spelling that `parse_unit` reads."""


Units = dict[Quantity, DeckUnit]


def _system(length: str, time: str, pressure: str, mass: str, liquid: str, gas: str) -> Units:
    def named(name: str, si: str) -> DeckUnit:
        return DeckUnit(size_of(name), si, name)

    def per(amount: DeckUnit, other: DeckUnit) -> DeckUnit:
        return DeckUnit(amount.factor / other.factor, f"{amount.si}/{other.si}", f"{amount.shown}/{other.shown}")

    one, duration, weight = DeckUnit(1.0, "1", "1"), named(time, "s"), named(mass, "kg")
    liquid_volume, gas_volume = named(liquid, "m^3"), named(gas, "m^3")
    return {
        "ratio": one,
        "length": named(length, "m"),
        "time": duration,
        "pressure": named(pressure, "Pa"),
        "compressibility": per(one, named(pressure, "Pa")),
        "density": per(weight, named(f"{length}^3", "m^3")),
        "viscosity": named("cP", "Pa*s"),
        "permeability": named("millidarcy", "m^2"),
        "liquid_volume": liquid_volume,
        "gas_volume": gas_volume,
        "reservoir_volume": liquid_volume,
        "liquid_rate": per(liquid_volume, duration),
        "gas_rate": per(gas_volume, duration),
        "reservoir_rate": per(liquid_volume, duration),
        "mass_rate": per(weight, duration),
        "mass_flux": per(per(weight, named(f"{length}^2", "m^2")), duration),
    }


SYSTEMS: dict[str, Units] = {
    "METRIC": _system("m", "day", "bar", "kg", "m^3", "m^3"),
    "PVT-M": _system("m", "day", "atm", "kg", "m^3", "m^3"),
    "LAB": _system("cm", "hour", "atm", "g", "cm^3", "cm^3"),
    "FIELD": _system("ft", "day", "psi", "lb", "stb", "Mscf"),
}
