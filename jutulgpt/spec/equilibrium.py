"""The initial pressure, saturation and temperature at any depth."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from jutulgpt.grids.corner_points import Floats
from jutulgpt.spec.fluid_systems import BlackOil, Fluid
from jutulgpt.spec.fluids import density_at, shrinkage_at
from jutulgpt.spec.initial import Initial
from jutulgpt.spec.live_oil import oil_properties, saturated_ratio
from jutulgpt.spec.phases import PhaseName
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
    gas_saturation: Floats | None = None
    """This and the gas dissolved in the oil are None but in black oil, whose non-wetting phase is the oil."""
    gas_oil_ratio: Floats | None = None


def initial_state(
    fluid: Fluid, initial: Initial, tables: list[SampledCurves], depth: Floats, curve_index: NDArray[np.int64]
) -> State:
    """Return the state at each depth. `initial.pressure` is that of oil or gas where they flow, else of water."""
    if isinstance(fluid, BlackOil):
        return _three_phases(fluid, initial, tables, depth, curve_index)
    return _with_water(fluid, initial, tables, depth, curve_index)


def in_place(fluid: Fluid, state: State, pore_volume: Floats) -> dict[PhaseName, float]:
    """Return the surface volume of each phase in cells of this pore volume, in m³. Gas includes what is dissolved."""
    volumes = {}
    for name, saturation in fluid.saturations(state.water_saturation, state.gas_saturation).items():
        pressure = state.water_pressure if name == "water" else state.nonwetting_pressure
        volumes[name] = pore_volume * saturation * shrinkage_at(fluid, name, pressure, state.temperature)
    if state.gas_oil_ratio is not None:
        volumes["gas"] = volumes["gas"] + volumes["oil"] * state.gas_oil_ratio
    return {name: float(volume.sum()) for name, volume in volumes.items()}


def _three_phases(
    fluid: BlackOil, initial: Initial, tables: list[SampledCurves], depth: Floats, curve_index: NDArray[np.int64]
) -> State:
    """Return the state of black oil. Oil that touches free gas is saturated, and other oil has its own gas."""
    contact, gas = initial.gas_oil_contact_depth, np.zeros_like(depth)
    if contact is None:
        state = _with_water(fluid, initial, tables, depth, curve_index)
    else:
        state, gas = _with_gas_cap(fluid, initial, tables, depth, curve_index)
    if initial.free_gas_saturation:
        gas = np.maximum(gas, np.minimum(initial.free_gas_saturation, 1 - state.water_saturation))
    pressure = state.nonwetting_pressure
    dissolved = np.where(gas > 0, saturated_ratio(fluid, pressure), oil_properties(fluid, pressure).gas_oil_ratio)
    return replace(state, gas_saturation=gas, gas_oil_ratio=dissolved)


def oil_pressure_at(fluid: BlackOil, initial: Initial, table: SampledCurves, depth: float) -> float:
    """Return the pressure of the oil's column at a depth, in Pa, where the datum may lie in gas, oil or water."""
    contact, at = initial.gas_oil_contact_depth, np.array([depth])
    if contact is not None and initial.datum_depth < contact:
        assert table.with_gas
        in_gas = _column(fluid, "gas", initial, initial.datum_depth, initial.pressure, np.array([contact]))[0]
        return float(_column(fluid, "oil", initial, contact, in_gas - table.with_gas.capillary_pressure[0], at)[0])
    if initial.contact_depth is not None:
        return float(_two_columns(fluid, initial, table, at)[1][0])
    return float(_column(fluid, "oil", initial, initial.datum_depth, initial.pressure, at)[0])


def _with_gas_cap(
    fluid: BlackOil, initial: Initial, tables: list[SampledCurves], depth: Floats, curve_index: NDArray[np.int64]
) -> tuple[State, Floats]:
    """Return the state of water and oil, and the gas saturation. In the cap the oil's pressure follows the gas's."""
    contact = initial.gas_oil_contact_depth
    curves = [table.with_gas for table in tables if table.with_gas]
    assert contact is not None
    at_contact = oil_pressure_at(fluid, initial, tables[0], contact)
    from_contact = initial.model_copy(update={"datum_depth": contact, "pressure": at_contact})
    in_oil = _column(fluid, "oil", initial, contact, at_contact, depth)
    in_gas = _column(fluid, "gas", initial, contact, at_contact + curves[0].capillary_pressure[0], depth)
    gas = np.zeros_like(depth)
    for index, curve in enumerate(curves):
        cells = (curve_index == index) & (depth < contact)
        held = np.interp((in_gas - in_oil)[cells], curve.capillary_pressure, curve.saturation)
        gas[cells] = held if curve.capillary_pressure.any() else curve.saturation[-1]

    def oil_pressure(saturation: Floats) -> Floats:
        each = [np.interp(saturation, curve.saturation, curve.capillary_pressure) for curve in curves]
        capillary = np.take_along_axis(np.array(each), curve_index[None], axis=0)[0]
        return np.where(saturation > 0, in_gas - capillary, in_oil)

    state = _with_water(fluid, from_contact, tables, depth, curve_index, oil_pressure(gas))
    gas = np.minimum(gas, 1 - state.water_saturation)
    shift = np.where(gas > 0, oil_pressure(gas) - state.nonwetting_pressure, 0.0)
    pressures = state.water_pressure + shift, state.nonwetting_pressure + shift
    return State(*pressures, state.water_saturation, state.temperature), gas


def _with_water(
    fluid: Fluid,
    initial: Initial,
    tables: list[SampledCurves],
    depth: Floats,
    curve_index: NDArray[np.int64],
    under_gas_cap: Floats | None = None,
) -> State:
    """Return the state of water and one other phase. `under_gas_cap` replaces the pressure of the oil's own column."""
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
        nonwetting = pressure if under_gas_cap is None else under_gas_cap
        # A region with its own curves, such as a seal, holds only what can enter it at this capillary pressure.
        gap = np.full_like(
            depth, np.interp(initial.water_saturation, tables[0].saturation, tables[0].capillary_pressure)
        )
        water, is_above = nonwetting - gap, np.ones_like(depth, dtype=bool)
    else:
        water, nonwetting = _two_columns(fluid, initial, tables[0], depth)
        nonwetting = nonwetting if under_gas_cap is None else under_gas_cap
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
