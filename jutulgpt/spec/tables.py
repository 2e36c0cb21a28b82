"""Curves and fluid properties as tables, so that every engine interpolates the same rows."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from jutulgpt.grids.corner_points import Floats
from jutulgpt.spec.curves import Corey, Curves
from jutulgpt.spec.fluids import density_at
from jutulgpt.spec.model import Spec
from jutulgpt.spec.phases import PhaseName, PvtTable
from jutulgpt.spec.rock import Region
from jutulgpt.units.constants import ATMOSPHERE

ROWS = 41
LOWEST_EFFECTIVE_SATURATION = 0.025
"""Brooks-Corey capillary pressure is infinite at the residual, so it goes on along its tangent below this."""


@dataclass(frozen=True)
class GasCurves:
    """The curves of gas and oil at connate water."""

    saturation: Floats
    """Of gas, rising from 0 to all that the connate water leaves."""
    gas: Floats
    oil: Floats
    capillary_pressure: Floats
    """The pressure of gas less that of oil; zeros where there is none."""
    imbibition: Floats | None
    """The relative permeability of gas as liquid returns; None without hysteresis."""


@dataclass(frozen=True)
class SampledCurves:
    region: str | None
    saturation: Floats
    """Of water, rising from the residual to 1."""
    water: Floats
    nonwetting: Floats
    capillary_pressure: Floats
    """The pressure of oil or gas less that of water; zeros where there is none."""
    imbibition: Floats | None
    """The non-wetting phase's relative permeability as water returns; None without hysteresis."""
    with_gas: GasCurves | None = None
    """Only black oil has these. Its non-wetting phase is the oil, and it is the gas that is trapped."""

    @property
    def has_hysteresis(self) -> bool:
        return (self.with_gas or self).imbibition is not None

    @property
    def has_capillary_pressure(self) -> bool:
        return bool(self.capillary_pressure.any() or (self.with_gas and self.with_gas.capillary_pressure.any()))


def curve_tables(spec: Spec) -> list[SampledCurves]:
    """Return the model's own curves, then those of each region that has any. `Arrays.curve_index` counts these."""
    return sample_all(spec.curves, spec.regions)


def sample_all(curves: Curves | None, regions: Mapping[str, Region]) -> list[SampledCurves]:
    owned = [(None, curves), *((name, region.curves) for name, region in regions.items())]
    return [sample(own, name) for name, own in owned if own]


def sample(curves: Curves, region: str | None = None) -> SampledCurves:
    if not (curves.oil_in_gas or curves.gas_table):
        return _two_phases(curves, region)
    with_water = _two_phases(curves.model_copy(update={"trapped_saturation": None}), region)
    return replace(with_water, with_gas=_gas_and_oil(curves, with_water))


def _gas_and_oil(curves: Curves, with_water: SampledCurves) -> GasCurves:
    most = 1 - with_water.saturation[0]
    if table := curves.gas_table:
        rows = _with(np.array([most]), np.minimum(table.saturation, most))
        columns = table.gas, table.oil, table.capillary_pressure or [0.0] * len(table.gas)
        gas, oil, capillary = (np.interp(rows, table.saturation, column) for column in columns)
    else:
        assert curves.gas and curves.oil_in_gas
        critical, swept = curves.gas.residual, most - curves.oil_in_gas.residual
        below_critical = np.linspace(0, critical, 4) if critical else np.zeros(1)
        rows = _with(_with(np.linspace(critical, swept, ROWS), below_critical), np.array([most]))
        gas = _corey(np.clip((rows - critical) / (swept - critical), 0, 1), curves.gas)
        oil = with_water.nonwetting[0] * np.maximum(1 - rows / swept, 0) ** curves.oil_in_gas.exponent
        capillary = np.zeros_like(rows)
    oil[0] = with_water.nonwetting[0]
    if (trapped := curves.trapped_saturation) is None:
        return GasCurves(rows, gas, oil, capillary, None)
    finer = _with(rows, np.array([trapped]))
    gas, oil, capillary = (np.interp(finer, rows, column) for column in (gas, oil, capillary))
    # In Killough's formula JutulDarcy takes the gas's highest saturation where its curve levels off, and Flow does not.
    gas *= 1 - 1e-7 * (most - finer)
    imbibition = _imbibition(1 - finer[::-1], gas[::-1], curves)
    return GasCurves(finer, gas, oil, capillary, None if imbibition is None else imbibition[::-1])


def _two_phases(curves: Curves, region: str | None) -> SampledCurves:
    saturation, water, nonwetting, tabulated = _drainage(curves)
    rows = saturation
    if curves.entry_pressure and curves.table:
        rows = _with(rows, np.linspace(saturation[0], 1, ROWS))
    if curves.trapped_saturation is not None:
        rows = _with(rows, np.array([1 - curves.trapped_saturation]))
    water, tabulated = np.interp(rows, saturation, water), np.interp(rows, saturation, tabulated)
    nonwetting = np.interp(rows, saturation, nonwetting)
    capillary = _brooks_corey(rows, curves) if curves.entry_pressure else tabulated
    return SampledCurves(region, rows, water, nonwetting, capillary, _imbibition(rows, nonwetting, curves))


def _drainage(curves: Curves) -> tuple[Floats, Floats, Floats, Floats]:
    if table := curves.table:
        rows = _with(np.array(table.saturation), np.ones(1))
        columns = table.water, table.nonwetting, table.capillary_pressure or [0.0] * len(table.water)
        water, nonwetting, capillary = (np.interp(rows, table.saturation, column) for column in columns)
        return rows, water, nonwetting, capillary
    wet, other = curves.water, curves.oil or curves.gas
    assert wet and other
    rows = _with(np.linspace(wet.residual, 1 - other.residual, ROWS), np.ones(1))
    mobile = np.minimum(np.arange(len(rows)) / (ROWS - 1), 1)
    return rows, _corey(mobile, wet), _corey(1 - mobile, other), np.zeros_like(rows)


def _corey(mobile: Floats, phase: Corey) -> Floats:
    return phase.endpoint * mobile**phase.exponent


def _with(rows: Floats, more: Floats) -> Floats:
    """Return the rows, and those of `more` that are not almost among them."""
    is_new = np.abs(more[:, None] - rows).min(axis=1) > 1e-6
    return np.union1d(rows, more[is_new])


def _brooks_corey(saturation: Floats, curves: Curves) -> Floats:
    assert curves.entry_pressure and curves.pore_size_index
    effective = (saturation - saturation[0]) / (1 - saturation[0])
    held = np.maximum(effective, LOWEST_EFFECTIVE_SATURATION)
    power = 1 / curves.pore_size_index
    return np.asarray(curves.entry_pressure * held**-power * (1 + power * (held - effective) / held))


def immobile_saturation(saturation: Floats, nonwetting: Floats) -> float:
    """Return the highest saturation of oil or gas that does not flow."""
    return float(1 - saturation[nonwetting <= 0].min(initial=1.0))


def _imbibition(saturation: Floats, drainage: Floats, curves: Curves) -> Floats | None:
    """Return the drainage curve, squeezed so that it ends at the trapped saturation."""
    if curves.trapped_saturation is None:
        return None
    start, end = saturation[0], 1 - immobile_saturation(saturation, drainage)
    stretched = start + (saturation - start) * (end - start) / (1 - curves.trapped_saturation - start)
    return np.where(stretched < end - 1e-6, np.interp(stretched, saturation, drainage), 0.0)


def pvt_table(spec: Spec, name: PhaseName) -> PvtTable:
    """Return a phase's own table, or its constant compressibility sampled well past the reference pressure."""
    phase = spec.fluid.stated_phases[name]
    if phase.pvt:
        return phase.pvt
    reference = spec.fluid.reference_pressure
    pressure = np.union1d(np.linspace(min(ATMOSPHERE, reference) / 2, 4 * reference + 1e7, ROWS), [reference])
    density = density_at(spec.fluid, name, pressure, spec.initial.temperature)
    return PvtTable(pressure=pressure.tolist(), density=density.tolist(), viscosity=[phase.viscosity] * len(pressure))
