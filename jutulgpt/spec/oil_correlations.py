"""Published correlations for oil with gas dissolved in it. They take and give SI, and work in field units inside."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from jutulgpt.grids.corner_points import Floats
from jutulgpt.units.constants import CENTIPOISE
from jutulgpt.units.registry import parse_unit

PSI = parse_unit("psi").factor
SCF_PER_STB = parse_unit("scf/STB").factor


@dataclass(frozen=True)
class Crude:
    """An oil and its gas at the reservoir's temperature in K. Gas-oil ratios are in Sm³/Sm³, and pressures in Pa."""

    api_gravity: float
    gas_gravity: float
    temperature: float

    @property
    def _fahrenheit(self) -> float:
        return 1.8 * self.temperature - 459.67

    @property
    def _solubility(self) -> float:
        return float(10 ** (0.0125 * self.api_gravity - 0.00091 * self._fahrenheit))

    def gas_oil_ratio(self, pressure: ArrayLike) -> Floats:
        """Return the gas in saturated oil by Standing: γg ((p / 18.2 + 1.4) 10^(0.0125 API − 0.00091 T))^(1/0.83)."""
        bracket = (np.asarray(pressure) / PSI / 18.2 + 1.4) * self._solubility
        return np.asarray(SCF_PER_STB * self.gas_gravity * bracket ** (1 / 0.83))

    def bubble_point(self, gas_oil_ratio: float) -> float:
        """Return the pressure at which Standing's correlation has this much gas in solution."""
        return float(PSI * 18.2 * ((gas_oil_ratio / SCF_PER_STB / self.gas_gravity) ** 0.83 / self._solubility - 1.4))

    def volume_factor(self, gas_oil_ratio: ArrayLike) -> Floats:
        """Return Bo of saturated oil by Standing: 0.9759 + 0.00012 (Rs √(γg / γo) + 1.25 T)^1.2."""
        oil_gravity = 141.5 / (131.5 + self.api_gravity)
        gas = np.asarray(gas_oil_ratio) / SCF_PER_STB * np.sqrt(self.gas_gravity / oil_gravity)
        return np.asarray(0.9759 + 0.00012 * (gas + 1.25 * self._fahrenheit) ** 1.2)

    def compressibility(self, gas_oil_ratio: float, low: float, high: float) -> float:
        """Return the mean between two pressures above the bubble point, in 1/Pa, by Vasquez and Beggs.

        At a pressure p it is (5 Rs + 17.2 T − 1180 γg + 12.61 API − 1433) / (10⁵ p), which for a cold oil with little
        gas can be below zero.
        """
        heat_and_gas = 5 * gas_oil_ratio / SCF_PER_STB + 17.2 * self._fahrenheit
        bracket = heat_and_gas - 1180 * self.gas_gravity + 12.61 * self.api_gravity - 1433
        return float(bracket * 1e-5 * np.log(high / low) / (high - low))


def saturated_viscosity(dead: float, gas_oil_ratio: ArrayLike) -> Floats:
    """Return the viscosity in Pa·s from that of the gas-free oil, by Beggs and Robinson.

    In cP it is 10.715 (Rs + 100)^−0.515 × dead^b, with b = 5.44 (Rs + 150)^−0.338.
    """
    ratio = np.asarray(gas_oil_ratio) / SCF_PER_STB
    power = 5.44 * (ratio + 150) ** -0.338
    return np.asarray(CENTIPOISE * 10.715 * (ratio + 100) ** -0.515 * (dead / CENTIPOISE) ** power)


def viscosibility(bubble_point: float, pressure: float) -> float:
    """Return the mean relative rise of viscosity from the bubble point to a higher pressure, by Vasquez and Beggs.

    The viscosity grows by (p / pb)^m, with m = 2.6 p^1.187 exp(−11.513 − 8.98e-5 p).
    """
    power = 2.6 * (pressure / PSI) ** 1.187 * np.exp(-11.513 - 8.98e-5 * pressure / PSI)
    return float(((pressure / bubble_point) ** power - 1) / (pressure - bubble_point))
