"""The properties of oil with dissolved gas at any pressure, and the whole table that every engine interpolates.

Between a table's rows the gas-oil ratio, 1/B and 1/(B × viscosity) are linear in pressure, as they are in Eclipse.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from jutulgpt.grids.corner_points import Floats
from jutulgpt.spec.fluid_systems import BlackOil
from jutulgpt.units.constants import BAR

_SATURATED_ROWS = 40
"""JutulDarcy interpolates the viscosity itself, so the engines get about this many rows, which closes the gap."""
_UNDERSATURATED_ROWS = 7
_MOST_SWELLING = 0.95
"""Gas takes at most this share of its free volume once dissolved. With more, pressure would expand the mixture."""
_SAME_PRESSURE = 0.01 * BAR


class Oil(NamedTuple):
    """The oil's properties at each of several pressures, in SI units."""

    pressure: Floats
    gas_oil_ratio: Floats
    volume_factor: Floats
    viscosity: Floats
    density: Floats


@dataclass(frozen=True)
class _Branch:
    """The undersaturated rows of one gas-oil ratio, relative to its saturated row."""

    gas_oil_ratio: float
    excess_pressure: Floats
    shrinkage: Floats
    fluidity: Floats
    """This is 1/(B × viscosity)."""


def along(x: Floats, rows: Floats | list[float], column: Floats | list[float]) -> Floats:
    """Interpolate, and beyond the rows go on along the nearest slope, as both engines do."""
    row = np.clip(np.searchsorted(rows, x) - 1, 0, len(rows) - 2)
    slope = np.diff(column) / np.diff(rows)
    return np.asarray(np.take(column, row) + slope[row] * (x - np.take(rows, row)))


def is_saturated_row(gas_oil_ratio: Floats | list[float]) -> np.ndarray:
    """Return for each row of a table whether it is the first with its gas-oil ratio."""
    return np.diff(gas_oil_ratio, prepend=-1.0) > 0


def limited_swelling(gas_oil_ratio: Floats, volume_factor: Floats, gas_volume_factor: Floats) -> Floats:
    """Return volume factors from the first on, in which no gas takes more room dissolved than it would free."""
    most = _MOST_SWELLING * gas_volume_factor[1:] * np.diff(gas_oil_ratio)
    return np.asarray(volume_factor[0] + np.append(0.0, np.cumsum(np.minimum(np.diff(volume_factor), most))))


def _oil(fluid: BlackOil, pressure: Floats, ratio: Floats, shrinkage: Floats, fluidity: Floats) -> Oil:
    mass = fluid.oil.surface_density + ratio * fluid.gas.surface_density
    return Oil(pressure, ratio, 1 / shrinkage, shrinkage / fluidity, mass * shrinkage)


def _columns(fluid: BlackOil) -> Floats:
    """Return the table's pressure, gas-oil ratio, 1/B and 1/(B × viscosity)."""
    table = fluid.oil.pvt
    mass = fluid.oil.surface_density + np.array(table.gas_oil_ratio) * fluid.gas.surface_density
    shrinkage = np.array(table.density) / mass
    return np.array([table.pressure, table.gas_oil_ratio, shrinkage, shrinkage / table.viscosity])


def highest_pressure(fluid: BlackOil) -> float:
    """Return the pressure up to which the engines' table of oil is made, in Pa."""
    gas = fluid.gas.pvt.pressure[-1] if fluid.gas.pvt else 3 * fluid.reference_pressure
    return max(gas, *fluid.oil.pvt.pressure)


def _saturated(fluid: BlackOil) -> Floats:
    """Return the saturated rows of `_columns`, continued along their last slopes up to the highest pressure."""
    pressure, ratio, shrinkage, fluidity = rows = _columns(fluid)[:, is_saturated_row(fluid.oil.pvt.gas_oil_ratio)]
    if (top := highest_pressure(fluid)) < 1.01 * pressure[-1]:
        return rows
    more = np.linspace(pressure[-1], top, 9)
    ratios = along(more, pressure, ratio)
    factors = 1 / np.maximum(along(more, pressure, shrinkage), shrinkage[-1] / 10)
    if gas := fluid.gas.pvt:
        factors = limited_swelling(ratios, factors, fluid.gas.surface_density / along(more, gas.pressure, gas.density))
    fluidities = np.maximum(along(more, pressure, fluidity), fluidity[-1] / shrinkage[-1] / factors)
    return np.hstack([rows, np.array([more, ratios, 1 / factors, fluidities])[:, 1:]])


def _branches(fluid: BlackOil) -> list[_Branch]:
    columns = _columns(fluid)
    starts = np.flatnonzero(is_saturated_row(columns[1]))
    return [
        _Branch(ratio[0], pressure - pressure[0], shrinkage / shrinkage[0], fluidity / fluidity[0])
        for pressure, ratio, shrinkage, fluidity in np.split(columns, starts[1:], axis=1)
        if len(pressure) > 1
    ]


def _compressed(fluid: BlackOil, ratio: Floats, excess: Floats) -> tuple[Floats, Floats]:
    """Return the factors by which 1/B and 1/(B × viscosity) change this far above the bubble point.

    They are interpolated between the gas-oil ratios that have undersaturated rows. Beyond those the nearest holds.
    """
    if not (branches := _branches(fluid)):
        shrinkage = np.exp(np.minimum(fluid.oil.compressibility * excess, 50))
        return shrinkage, shrinkage / (1 + (fluid.oil.viscosibility or 0.0) * excess)
    shrinkage, fluidity = np.zeros_like(excess), np.zeros_like(excess)
    for own, branch in zip(np.eye(len(branches)), branches, strict=True):
        weight = np.interp(ratio, [each.gas_oil_ratio for each in branches], own)
        rows = branch.excess_pressure
        shrinkage += weight * along(excess, rows, branch.shrinkage)
        # Past the last row it is the viscosity that goes on in a straight line, since its inverse would reach zero.
        beyond = 1 / np.maximum(along(excess, rows, 1 / branch.fluidity), 1 / branch.fluidity[-1])
        fluidity += weight * np.where(excess > rows[-1], beyond, along(excess, rows, branch.fluidity))
    return shrinkage, fluidity


def saturated_ratio(fluid: BlackOil, pressure: Floats) -> Floats:
    """Return the most gas that the oil can hold at each pressure, in Sm³/Sm³."""
    rows = _saturated(fluid)
    return np.maximum(along(pressure, rows[0], rows[1]), 0.0)


def oil_properties(fluid: BlackOil, pressure: Floats, gas_oil_ratio: Floats | None = None) -> Oil:
    """Return the properties of oil that has this much gas, or else the initial oil's, as far as it stays dissolved."""
    rows = _saturated(fluid)
    own = fluid.oil.gas_oil_ratio if gas_oil_ratio is None else gas_oil_ratio
    bubble_point = np.minimum(along(np.asarray(own), rows[1], rows[0]), pressure)
    ratio, shrinkage, fluidity = (along(bubble_point, rows[0], column) for column in rows[1:])
    denser, slower = _compressed(fluid, ratio, np.asarray(pressure - bubble_point, dtype=float))
    return _oil(fluid, pressure, np.maximum(ratio, 0.0), shrinkage * denser, fluidity * slower)


def whole_table(fluid: BlackOil) -> list[Oil]:
    """Return for each of many gas-oil ratios the oil from its bubble point upwards, so that no engine fills a gap."""
    rows, top = _saturated(fluid), highest_pressure(fluid)
    count = rows.shape[1]
    between = np.linspace(0, count - 1, (count - 1) * max(_SATURATED_ROWS // count, 1) + 1)
    own = along(np.array([fluid.oil.gas_oil_ratio]), rows[1], rows[0])
    bubble_points = _distinct(np.interp(between, np.arange(count), rows[0]), own)
    stated = [branch.excess_pressure for branch in _branches(fluid)]
    excess = _distinct(top * np.linspace(0, 1, _UNDERSATURATED_ROWS) ** 2, *stated)
    ratios = along(bubble_points, rows[0], rows[1])
    return [oil_properties(fluid, low + excess, ratio) for low, ratio in zip(bubble_points, ratios, strict=True)]


def _distinct(*pressures: Floats) -> Floats:
    rising = np.sort(np.concatenate(pressures))
    return rising[np.diff(rising, prepend=-np.inf) > _SAME_PRESSURE]
