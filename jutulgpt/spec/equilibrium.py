"""The initial pressure, saturation and temperature at any depth."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from jutulgpt.grids.corner_points import Floats
from jutulgpt.spec.fluid_systems import Fluid, PhaseName
from jutulgpt.spec.fluids import density_at
from jutulgpt.spec.initial import Initial
from jutulgpt.spec.tables import SampledCurves
from jutulgpt.units.constants import GRAVITY

_LEVELS = 201
_SWEEPS = 8


@dataclass(frozen=True)
class State:
    water_pressure: Floats
    nonwetting_pressure: Floats
    water_saturation: Floats
    temperature: Floats


def initial_state(
    fluid: Fluid, initial: Initial, tables: list[SampledCurves], depth: Floats, curve_index: NDArray[np.int64]
) -> State:
    """Return the state at each depth. `initial.pressure` is that of oil or gas where they flow, else of water."""
    temperature = _temperature(initial, depth)
    if fluid.nonwetting is None:
        pressure = _column(fluid, fluid.wetting, initial, initial.datum_depth, initial.pressure, depth)
        return State(pressure, pressure, np.full_like(depth, fluid.wetting == "water"), temperature)
    assert initial.water_saturation is not None
    saturation = np.full_like(depth, initial.water_saturation)
    if initial.contact_depth is None:
        phase = "water" if is_water_filled(initial.water_saturation, tables[0]) else fluid.nonwetting
        pressure = _column(fluid, phase, initial, initial.datum_depth, initial.pressure, depth)
        if phase == "water":
            return State(pressure, pressure + _capillary(tables, curve_index, saturation), saturation, temperature)
        nonwetting = pressure
        # A region with its own curves, such as a seal, holds only what can enter it at this capillary pressure.
        gap = np.full_like(
            depth, np.interp(initial.water_saturation, tables[0].saturation, tables[0].capillary_pressure)
        )
        water, is_above = nonwetting - gap, np.ones_like(depth, dtype=bool)
    else:
        water, nonwetting = _two_columns(fluid, initial, tables[0], depth)
        gap, is_above = nonwetting - water, depth < initial.contact_depth
    for index, table in enumerate(tables):
        cells = curve_index == index
        if table.capillary_pressure.any() and (index or initial.contact_depth is not None):
            held = np.interp(gap[cells], table.capillary_pressure[::-1], table.saturation[::-1])
            saturation[cells] = np.maximum(held, initial.water_saturation)
    saturation[~is_above] = 1.0
    capillary = _capillary(tables, curve_index, saturation)
    water = np.where(saturation < 1, nonwetting - capillary, water)
    return State(water, water + capillary, saturation, temperature)


def is_water_filled(saturation: float, table: SampledCurves) -> bool:
    return bool(np.interp(saturation, table.saturation, table.nonwetting) <= 0)


def _temperature(initial: Initial, depth: Floats) -> Floats:
    return initial.temperature + initial.temperature_gradient * (depth - initial.datum_depth)


def _capillary(tables: list[SampledCurves], curve_index: NDArray[np.int64], saturation: Floats) -> Floats:
    pressure = np.zeros_like(saturation)
    for index, table in enumerate(tables):
        cells = curve_index == index
        pressure[cells] = np.interp(saturation[cells], table.saturation, table.capillary_pressure)
    return pressure


def _two_columns(fluid: Fluid, initial: Initial, table: SampledCurves, depth: Floats) -> tuple[Floats, Floats]:
    """Return the pressures of water and of oil or gas, which differ by the entry pressure at the contact."""
    assert initial.contact_depth is not None and fluid.nonwetting
    contact, entry = initial.contact_depth, float(table.capillary_pressure[-1])
    at_datum = fluid.nonwetting if initial.datum_depth < contact else "water"
    at_contact = _column(fluid, at_datum, initial, initial.datum_depth, initial.pressure, np.array([contact]))[0]
    water = at_contact if at_datum == "water" else at_contact - entry
    nonwetting = _column(fluid, fluid.nonwetting, initial, contact, water + entry, depth)
    return _column(fluid, "water", initial, contact, water, depth), nonwetting


def _column(fluid: Fluid, phase: PhaseName, initial: Initial, datum: float, pressure: float, depth: Floats) -> Floats:
    """Integrate dp/dz = ρg from a depth at which the pressure is known."""
    if initial.state == "uniform":
        return np.full_like(depth, pressure)
    levels = np.union1d(np.linspace(min(depth.min(), datum), max(depth.max(), datum), _LEVELS), [datum])
    profile = np.full_like(levels, pressure)
    for _ in range(_SWEEPS):
        density = density_at(fluid, phase, np.maximum(profile, 1.0), _temperature(initial, levels))
        head = GRAVITY * np.concatenate([[0.0], np.cumsum(np.diff(levels) * (density[1:] + density[:-1]) / 2)])
        profile = pressure + head - head[np.searchsorted(levels, datum)]
    return np.asarray(np.interp(depth, levels, profile))
