"""Density and viscosity of a spec's phases, and the correlations behind its assumed ones.

For CO2-brine and geothermal models the engines have their own correlations. Those here only set the initial
pressure's gradient and turn pore volumes into rates.
"""

import numpy as np
from numpy.typing import ArrayLike

from jutulgpt.grids.corner_points import Floats
from jutulgpt.spec import brine, co2, gases
from jutulgpt.spec.compositions import parse_composition
from jutulgpt.spec.fluid_systems import BlackOil, Brine, Compositional, Fluid
from jutulgpt.spec.live_oil import oil_properties
from jutulgpt.spec.model import Spec
from jutulgpt.spec.oil_correlations import PSI
from jutulgpt.spec.phases import PhaseName
from jutulgpt.spec.timeline import event_schedule
from jutulgpt.units.constants import ZERO_CELSIUS

GAS_CONSTANT = 8.314462618
AIR_MOLAR_MASS = 0.028965
SOLUTION_GAS_DENSITY = 0.91875
"""That of the gas in an oil, where none is stated: a gravity of 0.75."""
AIR_DENSITY = 1.225
"""At 15 °C and one atmosphere, which are our surface conditions."""
CO2_SURFACE_DENSITY = 1.868048
STANDARD_WATER_DENSITY = 999.0
"""At 60 °F, to which specific and API gravities refer."""
LOWEST_REDUCED_TEMPERATURE = 1.05
"""The chart of Standing and Katz ends here. A colder gas can condense."""
_BEAL_GRAVITIES = (10.0, 58.0)
_BEAL_TEMPERATURES = (288.0, 423.15)


def density_at(fluid: Fluid, name: PhaseName, pressure: ArrayLike, temperature: ArrayLike) -> Floats:
    """Return the phase's density in kg/m³, at pressures in Pa and temperatures in K."""
    p, t = np.asarray(pressure, dtype=float), np.asarray(temperature, dtype=float)
    if isinstance(fluid, Brine):
        return co2.density(p, t) if name == "gas" else brine_density(p, t, fluid.salinity)
    if isinstance(fluid, BlackOil) and name == "oil":
        return oil_properties(fluid, p).density
    if isinstance(fluid, Compositional) and fluid.composition and name == "gas":
        return gases.properties(parse_composition(fluid.composition), p, float(t.mean()))[0]
    phase = fluid.stated_phases[name]
    if phase.pvt:
        return np.asarray(np.interp(p, phase.pvt.pressure, phase.pvt.density))
    strain = np.clip(phase.compressibility * (p - fluid.reference_pressure), -50, 50)
    return np.asarray(phase.density * np.exp(strain))


def shrinkage_at(fluid: Fluid, name: PhaseName, pressure: ArrayLike, temperature: ArrayLike) -> Floats:
    """Return the surface volume of one reservoir cubic metre of the phase, which is 1 / B. Oil is the initial oil."""
    if isinstance(fluid, BlackOil) and name == "oil":
        return 1 / oil_properties(fluid, np.asarray(pressure, dtype=float)).volume_factor
    return density_at(fluid, name, pressure, temperature) / fluid.phases[name].surface_density


def compressibility_at(fluid: Fluid, name: PhaseName, pressure: float, temperature: float) -> float:
    """Return the phase's own compressibility in 1/Pa or, if it has none, the slope of its density."""
    if phase := fluid.stated_phases.get(name):
        return phase.compressibility
    low, high = density_at(fluid, name, [0.99 * pressure, 1.01 * pressure], [temperature] * 2)
    return float(np.log(high / low) / (0.02 * pressure))


def viscosity_at(fluid: Fluid, name: PhaseName, temperature: float) -> float:
    """Return the phase's own viscosity in Pa·s or, if it has none, a usual one."""
    if phase := fluid.stated_phases.get(name):
        return phase.viscosity
    if name == "gas":
        return 2e-5 if isinstance(fluid, Compositional) else 5e-5
    return water_viscosity(temperature)


def injected_density(spec: Spec) -> float:
    """Return the reservoir density, in kg/m³, by which `targets.pore_volumes_injected` measures what goes in."""
    phases = [event.control.phase for event in event_schedule(spec).control_events if event.control.kind == "injector"]
    name = next((phase for phase in spec.fluid.phases if phases[:1] == [phase]), spec.fluid.wetting)
    return float(density_at(spec.fluid, name, spec.initial.pressure, spec.initial.temperature))


def brine_density(pressure: Floats, temperature: Floats, salinity: float) -> Floats:
    """Return the density in kg/m³ by Batzle and Wang (1992), whose own units are MPa, °C and g/cm³."""
    p, t = np.minimum(pressure / 1e6, 200), np.clip(temperature - ZERO_CELSIUS, 0, 350)
    heated = -80 * t - 3.3 * t**2 + 0.00175 * t**3
    pressed = 489 * p - 2 * t * p + 0.016 * t**2 * p - 1.3e-5 * t**3 * p - 0.333 * p**2 - 0.002 * t * p**2
    return np.asarray(1000 + 1e-3 * (heated + pressed) + brine.added_density(1e6 * p, t + ZERO_CELSIUS, salinity))


def water_viscosity(temperature: float) -> float:
    """Return the viscosity of fresh water in Pa·s, by Vogel's equation."""
    return float(2.414e-5 * 10 ** (247.8 / (max(temperature, ZERO_CELSIUS) - 140)))


def oil_density(degrees: float) -> float:
    """Return the surface density of an oil of this API gravity, in kg/m³."""
    return STANDARD_WATER_DENSITY * 141.5 / (131.5 + degrees)


def api_gravity(density: float) -> float:
    """Return the API gravity of an oil of this surface density in kg/m³."""
    return STANDARD_WATER_DENSITY * 141.5 / density - 131.5


def dead_oil_viscosity(degrees: float, temperature: float) -> float:
    """Return the viscosity of gas-free oil in Pa·s, by Standing's fit to Beal's chart, held at the edge of its range.

    In cP it is (0.32 + 1.8e7 / API^4.53) × (360 / (°F + 200))^a, with a = 10^(0.43 + 8.33 / API).
    """
    api, fahrenheit = np.clip(degrees, *_BEAL_GRAVITIES), 1.8 * np.clip(temperature, *_BEAL_TEMPERATURES) - 459.67
    return float(1e-3 * (0.32 + 1.8e7 / api**4.53) * (360 / (fahrenheit + 200)) ** 10 ** (0.43 + 8.33 / api))


def is_within_beals_data(degrees: float, temperature: float) -> bool:
    """Return whether `dead_oil_viscosity` holds for this API gravity and temperature in K."""
    is_known_oil = _BEAL_GRAVITIES[0] - 0.01 <= degrees <= _BEAL_GRAVITIES[1]
    return is_known_oil and _BEAL_TEMPERATURES[0] <= temperature <= _BEAL_TEMPERATURES[1]


def natural_gas(pressure: Floats, temperature: float, gravity: float) -> tuple[Floats, Floats]:
    """Return density (Dranchuk-Abou-Kassem, with Sutton's critical point) and viscosity (Lee-Gonzalez-Eakin) in SI."""
    rankine, molar_mass = 1.8 * temperature, AIR_MOLAR_MASS * gravity
    reduced_p = pressure / PSI / (756.8 - 131.0 * gravity - 3.6 * gravity**2)
    z = z_factor(reduced_p, max(reduced_temperature(temperature, gravity), LOWEST_REDUCED_TEMPERATURE))
    density = molar_mass * pressure / (z * GAS_CONSTANT * temperature)
    grams = 1000 * molar_mass
    dilute = (9.4 + 0.02 * grams) * rankine**1.5 / (209 + 19 * grams + rankine)
    x = 3.5 + 986 / rankine + 0.01 * grams
    return density, 1e-7 * dilute * np.exp(x * (density / 1000) ** (2.4 - 0.2 * x))


def reduced_temperature(temperature: float, gravity: float) -> float:
    """Return a temperature in K over the pseudo-critical one of a natural gas, by Sutton (1985)."""
    return 1.8 * temperature / (169.2 + 349.5 * gravity - 74.0 * gravity**2)


def z_factor(reduced_pressure: Floats, reduced_t: float) -> Floats:
    """Return z by Dranchuk and Abou-Kassem's (1975) fit to the chart of Standing and Katz.

    The fit gives z from the reduced density 0.27 p / (z T), so it is evaluated along a fine row of those and inverted.
    """
    density = np.linspace(0, 3.5, 3501)
    first = 0.3265 - 1.07 / reduced_t - 0.5339 / reduced_t**3 + 0.01569 / reduced_t**4 - 0.05165 / reduced_t**5
    shared = -0.7361 / reduced_t + 0.1844 / reduced_t**2
    packed = 0.721 * density**2
    z = 1 + first * density + (0.5475 + shared) * density**2 - 0.1056 * shared * density**5
    z += 0.6134 * (1 + packed) * density**2 / reduced_t**3 * np.exp(-packed)
    return np.asarray(np.interp(reduced_pressure, density * z * reduced_t / 0.27, z))
