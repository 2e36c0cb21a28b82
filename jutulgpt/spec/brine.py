"""What dissolved NaCl does to water. `salinity` is always a mass fraction, and all else is in SI units."""

import numpy as np
from numpy.typing import ArrayLike

from jutulgpt.grids.corner_points import Floats
from jutulgpt.units.constants import ZERO_CELSIUS
from jutulgpt.units.registry import UnitError, parse_quantity

_SALT_MOLAR_MASS = 0.05844277
_WATER_MOLAR_MASS = 0.01801528
_FRESH_AT_SURFACE = 998.20715
"""The surface density of fresh water in both engines' correlations, which they share to 0.01 %."""


def mole_fraction(salinity: float) -> float:
    """Return the moles of NaCl in a mole of brine, with the salt counted as undissociated."""
    salt, water = salinity / _SALT_MOLAR_MASS, (1 - salinity) / _WATER_MOLAR_MASS
    return salt / (salt + water)


def added_density(pressure: ArrayLike, temperature: ArrayLike, salinity: float) -> Floats:
    """Return how much denser brine is than fresh water, by Batzle and Wang (1992), who use MPa, °C and g/cm³."""
    p, t, s = np.divide(pressure, 1e6), np.subtract(temperature, ZERO_CELSIUS), salinity
    slight = 300 * p - 2400 * p * s + t * (80 + 3 * t - 3300 * s - 13 * p + 47 * p * s)
    return np.asarray(1000 * s * (0.668 + 0.44 * s + 1e-6 * slight))


def surface_density(salinity: float) -> float:
    """Return the mass of a cubic metre of brine at one atmosphere and 15.56 °C."""
    return round(_FRESH_AT_SURFACE + float(added_density(101325.0, 288.71, salinity)), 5)


def plain_salinity(text: str) -> str:
    """Return a salinity that is given as a mass of salt in a volume of brine, such as 200 g/L, as a mass fraction."""
    try:
        concentration, unit = parse_quantity(text)
    except UnitError:
        return text
    if unit.si != "kg/m^3":
        return text
    fractions = np.linspace(0, 1, 1001)
    held = [fraction * surface_density(fraction) for fraction in fractions]
    return f"{np.interp(concentration, held, fractions, left=-1):.6g}"


def viscosity_polynomial(salinity: float) -> list[float]:
    """Return a, b and c in ln(brine's viscosity / fresh water's) = a + b T + c T², by Mao and Duan (2009)."""
    molality = salinity / (1 - salinity) / _SALT_MOLAR_MASS
    by_power_of_molality = np.array(
        [
            [-0.21319213, 0.13651589e-2, -0.12191756e-5],
            [0.69161945e-1, -0.27292263e-3, 0.20852448e-6],
            [-0.25988855e-2, 0.77989227e-5, 0.0],
        ]
    )
    return [float(value) for value in molality ** np.arange(1, 4) @ by_power_of_molality]


def viscosity_factor(temperature: ArrayLike, salinity: float) -> Floats:
    """Return the viscosity of brine over that of fresh water."""
    return np.asarray(np.exp(np.polyval(viscosity_polynomial(salinity)[::-1], np.asarray(temperature))))


def heat_capacity_factor(salinity: float) -> float:
    """Return the specific heat capacity of brine over that of fresh water, which hardly changes with temperature.

    It is a fit to CoolProp's NaCl solution, and lies within 1 % of CoolProp's sea water up to 120 °C.
    """
    return 1 - 1.16 * salinity + 1.29 * salinity**2


def boiling_pressure(temperature: ArrayLike) -> Floats:
    """Return the vapour pressure of fresh water from 100 °C up, by Antoine's equation. Salt lowers it a little."""
    return np.asarray(133.322 * 10 ** (8.14019 - 1810.94 / (np.subtract(temperature, ZERO_CELSIUS) + 244.485)))
