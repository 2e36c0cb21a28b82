"""The densities and viscosities that a spec's fluids must have, and the pressures at which they are known."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from jutulgpt.checks.scales import in_bar
from jutulgpt.engines.packing import Floats
from jutulgpt.engines.result import Result
from jutulgpt.ledger.findings import Finding, error, warning
from jutulgpt.spec import brine, co2, gases
from jutulgpt.spec.compositions import parse_composition
from jutulgpt.spec.fluid_systems import BlackOil, Brine, Compositional, Fluid
from jutulgpt.spec.fluids import brine_density, density_at, water_viscosity
from jutulgpt.spec.live_oil import along, oil_properties
from jutulgpt.spec.model import Spec
from jutulgpt.spec.phases import PhaseName
from jutulgpt.units.constants import BAR

HIGHEST_TABULATED = 1000 * BAR
_ROW_PRESSURE, _ROW_TEMPERATURE = 5 * BAR, 2.0
"""The spacing of the engines' tables of water and CO2."""
_BOILING_POINT = 373.15
_TABLE_MARGIN = 0.1


class Band(NamedTuple):
    """The lowest and the highest value that is right in each cell."""

    low: Floats
    high: Floats


def _band(candidates: list[Floats], tolerance: float | Floats) -> Band:
    return Band(np.min(candidates, axis=0) * (1 - tolerance), np.max(candidates, axis=0) * (1 + tolerance))


def expected_properties(
    fluid: Fluid, name: PhaseName, pressures: list[Floats], temperature: Floats, gas_oil_ratio: Floats | None = None
) -> tuple[Band, Band]:
    """Return the bands of a phase's density and viscosity. An engine may evaluate them at any of the `pressures`."""
    if isinstance(fluid, Brine):
        return _co2(pressures, temperature) if name == "gas" else _brine(fluid.salinity, pressures[0], temperature)
    if isinstance(fluid, BlackOil) and name == "oil":
        oil = oil_properties(fluid, pressures[-1], gas_oil_ratio)
        return _band([oil.density], 2e-3), _band([oil.viscosity], 0.01)
    if isinstance(fluid, Compositional) and fluid.composition and name == "gas":
        at_each = [gases.properties(parse_composition(fluid.composition), p, float(temperature[0])) for p in pressures]
        return _band([density for density, _ in at_each], 3e-3), _band([viscosity for _, viscosity in at_each], 3e-3)
    phase = fluid.stated_phases[name]
    if table := phase.pvt:
        densities, viscosities = (
            [along(pressure, table.pressure, column) for pressure in pressures]
            for column in (table.density, table.viscosity)
        )
        return _band(densities, 2e-3), _band(viscosities, 0.01)
    densities = [density_at(fluid, name, pressure, temperature) for pressure in pressures]
    return _band(densities, 3e-3), _band([np.full_like(temperature, phase.viscosity)], 2e-3)


def _co2(pressures: list[Floats], temperature: Floats) -> tuple[Band, Band]:
    """Return the bands of CO2. It changes fast near the critical point, so they span the rows of an engine's table."""
    corners = [
        (np.maximum(np.min(pressures, axis=0) - _ROW_PRESSURE, 0), temperature + _ROW_TEMPERATURE),
        (np.max(pressures, axis=0) + _ROW_PRESSURE, temperature - _ROW_TEMPERATURE),
    ]
    densities = [co2.density(*corner) for corner in corners]
    return _band(densities, 0.01), _band([co2.viscosity(density, temperature) for density in densities], 0.05)


def _brine(salinity: float, pressure: Floats, temperature: Floats) -> tuple[Band, Band]:
    """Return the bands of brine, which allow for dissolved CO2 and for the effect of pressure on viscosity."""
    fresh = np.array([water_viscosity(float(kelvin)) for kelvin in temperature])
    viscosity = fresh * brine.viscosity_factor(temperature, salinity)
    return _band([brine_density(pressure, temperature, salinity)], 0.02), _band([viscosity], 0.04 + 2e-9 * pressure)


def within_tables(spec: Spec, result: Result) -> Iterator[Finding]:
    """Check that the run kept to the pressures at which its fluids' properties are known."""
    in_wells = [well.while_open(well.bhp) for well in result.wells.values()]
    pressures = np.concatenate([result.fields["pressure"].ravel(), *in_wells])
    lowest, highest = float(np.nanmin(pressures)), float(np.nanmax(pressures))
    if spec.fluid.is_correlated:
        yield from _stays_liquid(spec, result)
    if (spec.fluid.is_correlated or isinstance(spec.fluid, Compositional)) and highest > HIGHEST_TABULATED:
        fluids = "water and CO2" if spec.fluid.is_correlated else "the gas"
        message = f"The pressure reached {in_bar(highest)}, and the tables of {fluids} end at 1,000 bar."
        yield error("beyond_table", message, "Inject less, or give the injectors a `bhp_limit`.")
    for name, phase in spec.fluid.stated_phases.items():
        if not phase.pvt:
            continue
        first, last = phase.pvt.pressure[0], max(phase.pvt.pressure)
        if lowest < first * (1 - _TABLE_MARGIN) or highest > last * (1 + _TABLE_MARGIN):
            # A liquid is nearly linear in pressure, and a gas is not.
            yield (error if name == "gas" else warning)(
                "beyond_table",
                f"The pressure ran from {in_bar(lowest)} to {in_bar(highest)}, but `fluid.{name}.pvt` covers "
                f"{in_bar(first)} to {in_bar(last)}, so the {name}'s properties were extrapolated.",
                "Extend the table.",
            )


def _stays_liquid(spec: Spec, result: Result) -> Iterator[Finding]:
    """Check for boiling. The tables hold steam below the boiling pressure, and mix it in up to one row above."""
    initial = np.array(spec.initial.temperature)
    cells = (result.fields["pressure"], result.fields.get("temperature", initial))
    wells = (
        (well.while_open(well.bhp), initial if well.temperature is None else well.temperature)
        for well in result.wells.values()
    )
    for pressure, temperature in itertools.chain([cells], wells):
        boils = (temperature > _BOILING_POINT) & (pressure < brine.boiling_pressure(temperature) + _ROW_PRESSURE)
        if boils.any():
            yield error(
                "beyond_table",
                f"The water comes close to boiling, at {in_bar(float(pressure[boils].min()))}. The model has no steam.",
                "Keep the reservoir and the producers at a higher pressure.",
            )
            return
