"""Checks that an engine's black oil is the spec's: at the start, and at the pressures that the run went through."""

from collections.abc import Iterator

import numpy as np

from jutulgpt.checks.scales import in_bar
from jutulgpt.engines.case import Case
from jutulgpt.engines.packing import Floats
from jutulgpt.engines.result import Result
from jutulgpt.ledger.findings import Finding, error, not_checked
from jutulgpt.spec.arrays import Arrays
from jutulgpt.spec.equilibrium import State, in_place
from jutulgpt.spec.fluid_systems import BlackOil
from jutulgpt.spec.live_oil import along, highest_pressure, oil_properties, saturated_ratio
from jutulgpt.spec.model import Spec
from jutulgpt.spec.phases import PhaseName
from jutulgpt.spec.tables import curve_tables

CHECK = "black_oil_as_planned"
_TOLERANCE = 5e-3
_PRESENT = 1e-3
"""A phase with less saturation than this may be on its way in or out of the cell."""
_MOST_SAMPLES = 5000


def black_oil_as_planned(spec: Spec, arrays: Arrays, case: Case, result: Result) -> Iterator[Finding]:
    """Hold the oil and gas that the engine started with, and the densities that it came to, to the spec's tables."""
    if isinstance(spec.fluid, BlackOil):
        for fault in (*_in_place(spec, arrays, case, result), *_densities(spec, spec.fluid, result)):
            yield error(CHECK, f"{fault}, so the run is not the case that was asked for.")
        if result.densities is None:
            yield not_checked(CHECK, "The simulator has not given its densities during the run.")


def _in_place(spec: Spec, arrays: Arrays, case: Case, result: Result) -> Iterator[str]:
    """Compare the engine's own count of each component. That of gas includes what is dissolved."""
    start = State(**{name: getattr(arrays, name) for name in State.__dataclass_fields__})
    strain = spec.rock.compressibility * (arrays.pressure - spec.fluid.reference_pressure)
    planned = in_place(spec.fluid, start, arrays.pore_volume * np.exp(strain))
    for phase in case.phases:
        built = result.balances[phase.name].initial / phase.surface_density
        if phase.name != "water" and abs(built - planned[phase.name]) > _TOLERANCE * planned[phase.name] + 1e-6 * built:
            yield f"The {phase.name} in place was built as {built:.6g} Sm³, and should be {planned[phase.name]:.6g}"


def _densities(spec: Spec, fluid: BlackOil, result: Result) -> Iterator[str]:
    """Compare the gas, and the oil beside it, in the cells and at the times that have both."""
    if (densities := result.densities) is None or not (gas_table := fluid.gas.pvt):
        return
    pressure, oil, gas = (
        result.fields[name][densities.reports].ravel() for name in ("pressure", "oil_saturation", "gas_saturation")
    )
    samples = np.flatnonzero((gas > _PRESENT) & (pressure < highest_pressure(fluid)))
    samples = samples[:: len(samples) // _MOST_SAMPLES + 1]
    pressure, has_oil = pressure[samples], oil[samples] > _PRESENT
    # One engine takes the gas at its own pressure, and the other at the oil's.
    capillary = max(float(table.with_gas.capillary_pressure.max()) for table in curve_tables(spec) if table.with_gas)
    bounds: dict[PhaseName, list[Floats]] = {}
    bounds["gas"] = [along(pressure + more, gas_table.pressure, gas_table.density) for more in (0.0, capillary)]
    if fluid.redissolution:
        saturated = oil_properties(fluid, pressure, saturated_ratio(fluid, pressure)).density
        bounds["oil"] = [np.where(has_oil, saturated, 0.0), np.where(has_oil, saturated, np.inf)]
    for phase, (low, high) in bounds.items():
        built = densities.phases[phase].ravel()[samples]
        excess = np.maximum(low * (1 - _TOLERANCE) - built, built - high * (1 + _TOLERANCE))
        if (excess > 0).any():
            at = int(excess.argmax())
            yield f"At {in_bar(pressure[at])} the {phase} had {built[at]:.5g} kg/m³, and should have {low[at]:.5g}"
