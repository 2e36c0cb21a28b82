"""Density and viscosity of named gases and their mixtures, from CoolProp's reference equations of state."""

import functools
import itertools
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from jutulgpt.errors import UnclearError
from jutulgpt.grids.corner_points import Floats
from jutulgpt.spec.compositions import COMPONENTS, Composition, in_words
from jutulgpt.units.constants import ATMOSPHERE, BAR, ZERO_CELSIUS

STANDARD_TEMPERATURE = ZERO_CELSIUS + 15
TEMPERATURES = (ZERO_CELSIUS, ZERO_CELSIUS + 250)
HIGHEST_PRESSURE = 2000 * BAR

_DENSITY_STEP = 0.025
"""An isotherm is followed in steps of this share of the critical density."""
_DILUTE = 1e-3
"""At this density in mol/m³ every gas is ideal."""


@dataclass(frozen=True)
class Isotherm:
    """A gas at one temperature, from next to no pressure up to `HIGHEST_PRESSURE`."""

    pressure: Floats
    molar_density: Floats
    viscosity: Floats

    def at(self, pressure: ArrayLike) -> tuple[Floats, Floats]:
        """Return the density in mol/m³ and the viscosity in Pa·s."""
        from scipy.interpolate import PchipInterpolator

        within = np.clip(np.asarray(pressure, dtype=float), self.pressure[0], self.pressure[-1])
        density = within / PchipInterpolator(self.pressure, self.pressure / self.molar_density)(within)
        return density, PchipInterpolator(self.molar_density, self.viscosity)(density)


@functools.cache
def _state(components: tuple[str, ...]) -> Any:
    """Return CoolProp's model of the components, held to one phase so that it never looks for a second."""
    from CoolProp import CoolProp

    names = ("Water" if name == "water" else COMPONENTS[name][0] for name in components)
    state = CoolProp.AbstractState("HEOS", "&".join(names))
    state.specify_phase(CoolProp.iphase_gas)
    return state


def _at_density(state: Any, molar_density: float, temperature: float) -> Any:
    from CoolProp import CoolProp

    state.update(CoolProp.DmolarT_INPUTS, molar_density, temperature)
    return state


def molar_mass(component: str) -> float:
    """Return the component's molar mass in kg/mol."""
    return float(_state((component,)).molar_mass())


def critical_temperature(component: str) -> float:
    """Return the temperature in K above which the pure component is never a liquid."""
    return float(_state((component,)).T_critical())


def constants(component: str) -> tuple[float, ...]:
    """Return the molar mass, the critical pressure, temperature and molar volume, and the acentric factor, in SI."""
    state = _state((component,))
    critical = (state.p_critical(), state.T_critical(), 1 / state.rhomolar_critical())
    return (state.molar_mass(), *critical, state.acentric_factor())


def mean_molar_mass(composition: Composition) -> float:
    """Return the gas's molar mass in kg/mol."""
    return sum(fraction * molar_mass(name) for name, fraction in composition)


@functools.cache
def standard_molar_volume(component: str) -> float:
    """Return the m³ that a mole takes up as a gas at 15 °C and one atmosphere."""
    state = _state((component,))
    density = ATMOSPHERE / (state.gas_constant() * STANDARD_TEMPERATURE)
    # What is a liquid there when pure is a trace in the gas, and so all but ideal.
    for _ in range(0 if component in ("isopentane", "pentane", "hexane") else 8):
        density *= ATMOSPHERE / _at_density(state, density, STANDARD_TEMPERATURE).p()
    return float(1 / density)


def standard_density(composition: Composition) -> float:
    """Return the gas's density at 15 °C and one atmosphere, in kg/m³. The components' volumes add up there."""
    return mean_molar_mass(composition) / sum(fraction * standard_molar_volume(name) for name, fraction in composition)


def properties(composition: Composition, pressure: ArrayLike, temperature: float) -> tuple[Floats, Floats]:
    """Return the density in kg/m³ and the viscosity in Pa·s, at pressures in Pa and a temperature in K."""
    molar_density, viscosity = isotherm(composition, temperature).at(pressure)
    return molar_density * mean_molar_mass(composition), viscosity


@functools.lru_cache(maxsize=2048)
def isotherm(composition: Composition, temperature: float) -> Isotherm:
    """Return the gas as one phase. Raises UnclearError where it cannot be one at every pressure.

    Pressure is explicit in density, so this needs no root finding, which fails near a critical point.
    """
    if not TEMPERATURES[0] <= temperature <= TEMPERATURES[1]:
        raise UnclearError(f"Named gases are known from 0 to 250 °C, and not at {temperature - ZERO_CELSIUS:.4g} °C.")
    names, fractions = zip(*composition, strict=True)
    critical = 1 / sum(fraction / _state((name,)).rhomolar_critical() for name, fraction in composition)
    state = _state(names)
    if len(names) > 1:
        state.set_mole_fractions(list(fractions))
    densities, pressures = [_DILUTE], [_at_density(state, _DILUTE, temperature).p()]
    for step in itertools.count(1):
        densities.append(step * _DENSITY_STEP * critical)
        pressures.append(_at_density(state, densities[-1], temperature).p())
        if not pressures[-1] > pressures[-2]:
            raise UnclearError(condensation(composition, temperature))
        if pressures[-1] > HIGHEST_PRESSURE:
            break
    return Isotherm(np.array(pressures), np.array(densities), _viscosities(composition, temperature, len(densities)))


def condensation(composition: Composition, temperature: float) -> str:
    """Return the sentence that refuses a gas from which a liquid forms."""
    return (
        f"At {temperature - ZERO_CELSIUS:.4g} °C a liquid can condense from {in_words(composition)}, and a named gas "
        "must stay one phase. Use black_oil for an oil, or co2_brine for cold CO2."
    )


def _viscosities(composition: Composition, temperature: float, count: int) -> Floats:
    """Return the viscosity at each of an isotherm's densities, which for one component is CoolProp's own.

    The dilute gases mix by Wilke's rule. What density adds to each, at the same share of its critical density, is
    averaged by moles. CoolProp's own mean of logarithms is too low where hydrogen mixes with a heavier gas.
    """
    fractions = np.array([fraction for _, fraction in composition])
    masses = np.array([molar_mass(name) for name, _ in composition])
    pure = np.array([[_pure_viscosity(name, temperature, step) for step in range(count)] for name, _ in composition])
    dilute, lighter = pure[:, 0], masses[None, :] / masses[:, None]
    weights = (1 + np.sqrt(dilute[:, None] / dilute[None, :]) * lighter**0.25) ** 2 / np.sqrt(8 * (1 + 1 / lighter))
    return np.asarray((fractions * dilute / (weights @ fractions)).sum() + fractions @ (pure - dilute[:, None]))


@functools.lru_cache(maxsize=8192)
def _pure_viscosity(component: str, temperature: float, step: int) -> float:
    """Return the viscosity at a step of the isotherm. Below its critical point a component's is taken at that point."""
    state = _state((component,))
    dilute = _at_density(state, _DILUTE, temperature).viscosity()
    warm = max(temperature, 1.001 * state.T_critical())
    density = max(step * _DENSITY_STEP * state.rhomolar_critical(), _DILUTE)
    added = _at_density(state, density, warm).viscosity() - _at_density(state, _DILUTE, warm).viscosity()
    return float(dilute + added)
