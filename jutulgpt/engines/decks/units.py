"""The unit systems of decks."""

from typing import Literal, NamedTuple

from jutulgpt.units.constants import ATMOSPHERE, DAY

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


class Unit(NamedTuple):
    factor: float
    """The SI value of one such unit."""
    si: str
    shown: str
    """As pint reads it."""


Units = dict[Quantity, Unit]
Measure = tuple[float, str]

_FOOT = 0.3048
_POUND = 0.45359237


def _system(length: Measure, time: Measure, pressure: Measure, mass: Measure, liquid: Measure, gas: Measure) -> Units:
    def per_time(amount: Measure, si: str) -> Unit:
        return Unit(amount[0] / time[0], f"{si}/s", f"{amount[1]}/{time[1]}")

    return {
        "ratio": Unit(1.0, "1", "1"),
        "length": Unit(length[0], "m", length[1]),
        "time": Unit(time[0], "s", time[1]),
        "pressure": Unit(pressure[0], "Pa", pressure[1]),
        "compressibility": Unit(1 / pressure[0], "1/Pa", f"1/{pressure[1]}"),
        "density": Unit(mass[0] / length[0] ** 3, "kg/m^3", f"{mass[1]}/{length[1]}^3"),
        "viscosity": Unit(1e-3, "Pa*s", "cP"),
        "permeability": Unit(1e-10 / ATMOSPHERE, "m^2", "millidarcy"),
        "liquid_volume": Unit(liquid[0], "m^3", liquid[1]),
        "gas_volume": Unit(gas[0], "m^3", gas[1]),
        "reservoir_volume": Unit(liquid[0], "m^3", liquid[1]),
        "liquid_rate": per_time(liquid, "m^3"),
        "gas_rate": per_time(gas, "m^3"),
        "reservoir_rate": per_time(liquid, "m^3"),
        "mass_rate": per_time(mass, "kg"),
        "mass_flux": per_time((mass[0] / length[0] ** 2, f"{mass[1]}/{length[1]}^2"), "kg/m^2"),
    }


SYSTEMS: dict[str, Units] = {
    "METRIC": _system((1, "m"), (DAY, "day"), (1e5, "bar"), (1, "kg"), (1, "m^3"), (1, "m^3")),
    "PVT-M": _system((1, "m"), (DAY, "day"), (ATMOSPHERE, "atm"), (1, "kg"), (1, "m^3"), (1, "m^3")),
    "LAB": _system((0.01, "cm"), (3600, "hour"), (ATMOSPHERE, "atm"), (1e-3, "g"), (1e-6, "cm^3"), (1e-6, "cm^3")),
    "FIELD": _system(
        (_FOOT, "ft"),
        (DAY, "day"),
        (_POUND * 9.80665 / 0.0254**2, "psi"),
        (_POUND, "lb"),
        (42 * 231 * 0.0254**3, "stb"),
        (1000 * _FOOT**3, "Mscf"),
    ),
}
