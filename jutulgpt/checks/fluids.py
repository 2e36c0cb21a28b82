"""Checks on the fluids and the state in which they start."""

from collections.abc import Iterator

import numpy as np

from jutulgpt.checks.scales import VACUUM
from jutulgpt.checks.wells import open_controls
from jutulgpt.checks.wording import is_stated_with_unit, pressure_text
from jutulgpt.engines.case import DEEP, Case
from jutulgpt.ledger.entries import by_key
from jutulgpt.ledger.findings import Finding, error, not_checked, note, warning
from jutulgpt.units.constants import BAR, ZERO_CELSIUS

IMPOSSIBLE_VISCOSITY = {"water": 0.15, "gas": 0.01, "oil": 1e5}
UNUSUAL_VISCOSITY = {"water": 0.05, "gas": 0.01, "oil": 0.5}
_SOFTEST_WATER = 3e-9
"""In 1/Pa. Water at 300 °C has about this compressibility."""
_LEAST_GRADIENT = 1.2e3
"""In Pa/m: an eighth of a water column's. A pressure in bar that is taken for psi gives a fourteenth."""
LIGHTEST_WATER = 950.0
"""Water at its boiling point weighs 958 kg/m³."""
HEAVIEST_OIL = 1060.0
"""This is 2 °API, in kg/m³. Bitumen and extra-heavy oil are lighter, though they sink in fresh water."""


def viscosity_range(case: Case) -> Iterator[Finding]:
    """Report a viscosity that looks like unconverted cP, a thousand times too high. Only oil can be so thick."""
    for phase in case.phases:
        if phase.viscosity is None:
            yield not_checked("viscosity_range", f"The simulator has not given the viscosity of {phase.name}.")
            continue
        typical = float(np.median(phase.viscosity))
        message = f"The viscosity of {phase.name} is {typical:.4g} Pa·s, which is {typical * 1e3:.6g} cP."
        if not 1e-6 <= typical < IMPOSSIBLE_VISCOSITY[phase.name]:
            yield error("viscosity_range", message)
        elif typical >= UNUSUAL_VISCOSITY[phase.name] and not is_stated_with_unit(
            case, f"fluid.{phase.name}.viscosity"
        ):
            yield warning("viscosity_range", f"{message} Was that number meant in cP?")


def _has_flashed_oil(case: Case) -> bool:
    """Return whether an equation of state decides what is oil and what is gas, so that either can have any density."""
    return case.physics == "compositional" and case.phase("oil") is not None


def density_range(case: Case) -> Iterator[Finding]:
    """Report a liquid's density that is out of range, downhole or at the surface, and a gas as heavy as water."""
    if _has_flashed_oil(case):
        yield not_checked("density_range", "Densities come from the equation of state, and were not judged.")
        return
    ledger = by_key(case.ledger)
    for phase in case.phases:
        typical = None if phase.density is None else float(np.median(phase.density))
        if typical is None:
            yield not_checked("density_range", f"The simulator has not given the density of {phase.name}.")
        if phase.name == "gas":
            entry = ledger.get("fluid.gas.density")
            if entry and entry.source == "inherited" and typical and typical > 950:
                yield warning(
                    "inherited_fluid",
                    f"Gas has the simulator's default density of {typical:.0f} kg/m³ in the reservoir, so it is no "
                    "lighter than water. The surface (reference) densities do not change that.",
                    "Set PhaseMassDensities, and the viscosities too.",
                )
        elif typical is not None and not 100 <= typical <= 15000:
            yield error("density_range", f"The density of {phase.name} is {typical:.4g} kg/m³.")
        elif phase.surface_density < 100 and case.wells:
            yield error(
                "density_range",
                f"The surface density of {phase.name} is {phase.surface_density:.4g} kg/m³, so the wells' volumes "
                "are hundreds of times too large.",
            )


def surface_densities(case: Case) -> Iterator[Finding]:
    """Report water that is lighter, or oil that is heavier, than any at the surface. Together they were swapped."""
    water, oil = case.phase("water"), case.phase("oil")
    # What is under 100 kg/m³ is a unit or a default, which `density_range` judges.
    if water is None or water.surface_density < 100 or _has_flashed_oil(case):
        return
    said = f"The surface density of water is {water.surface_density:.4g} kg/m³"
    is_light = water.surface_density < LIGHTEST_WATER
    if oil and oil.surface_density > max(water.surface_density, LIGHTEST_WATER if is_light else HEAVIEST_OIL):
        said += f" and that of oil {oil.surface_density:.4g}, so the oil sinks"
        if is_light:
            yield error("density_range", f"{said}. No water is so light: the two densities look swapped.")
        else:
            yield warning("density_range", f"{said}. No crude oil is so heavy.")
    elif is_light:
        yield warning("density_range", f"{said}, which is less than that of any real water.")


def oil_can_move(case: Case) -> Iterator[Finding]:
    """Warn of wells that produce from a reservoir whose oil is nowhere above its residual saturation."""
    oil, gas = case.phase("oil"), case.phase("gas")
    controls = [control for _, control in open_controls(case)]
    if oil is None or oil.is_mobile is not False or not any(control.kind == "producer" for control in controls):
        return
    is_gas_field = gas is not None and gas.is_mobile
    if not is_gas_field and not any(control.mix.get("oil") for control in controls):
        yield warning(
            "no_oil",
            f"No oil can move at the start: its saturation is at most {oil.saturation.max():.3g}, at which its "
            "relative permeability is zero.",
            "Check the initial saturations, the contacts and the capillary pressure against the residual oil.",
        )


def oil_shrinks(case: Case) -> Iterator[Finding]:
    """Warn where a default density makes oil take less room in the reservoir than at the surface."""
    oil = case.phase("oil")
    entry = by_key(case.ledger).get("fluid.oil.density")
    if oil is None or oil.density is None or entry is None or entry.source != "inherited" or not case.wells:
        return
    typical = float(np.median(oil.density))
    if (swelling := typical / oil.surface_density) > 1.05:
        yield warning(
            "inherited_fluid",
            f"Oil has the simulator's default density of {typical:.0f} kg/m³ in the reservoir, and "
            f"{oil.surface_density:.0f} kg/m³ at the surface. Its volume factor is then {1 / swelling:.2f}, so the "
            f"oil produced is {swelling - 1:.0%} more than the room that it leaves.",
            "Set PhaseMassDensities. The surface (reference) densities do not change it.",
        )


def compressibility_range(case: Case) -> Iterator[Finding]:
    """Report a compressibility that looks like one per bar or per psi. Nothing but gas shrinks by 1 % a bar."""
    ledger = by_key(case.ledger)
    stated = ledger.get("fluid.reference_pressure")
    reference = stated.value if stated and isinstance(stated.value, float) else np.inf
    for name in ("rock", "fluid.water", "fluid.oil", "fluid.gas"):
        entry = ledger.get(f"{name}.compressibility")
        if entry is None or not isinstance(entry.value, int | float):
            continue
        highest = 10 / max(min(float(case.pressure.mean()), reference), VACUUM) if name == "fluid.gas" else 5e-7
        if not 0 <= entry.value <= highest:
            yield error(
                "compressibility_range",
                f"{entry.key} is {entry.value:.3g} per Pa, which is {entry.value * BAR:.3g} per bar.",
            )
        elif name == "fluid.water" and entry.value > _SOFTEST_WATER and entry.source != "inherited":
            message = f"{entry.key} is {entry.value * BAR:.3g} per bar, and real water has about 4e-05 per bar."
            yield warning("compressibility_range", message, "Check whether it was given per bar or per psi.")


def pressure_range(case: Case) -> Iterator[Finding]:
    """Report a pressure out of range. Those in bar, MPa or psi that were left unconverted are below 0.1 bar."""
    named = [("initial pressure", case.pressure)] + [
        ("boundary pressure", period.boundary_pressures)
        for period in case.periods
        if period.boundary_pressures is not None and period.boundary_pressures.size
    ]
    for name, pressures in named:
        low, high = float(pressures.min()), float(pressures.max())
        if not (low > VACUUM and high < 5000 * BAR):
            worst = high if low > VACUUM else low
            message = f"The {name} is {worst:.6g} Pa, which is {pressure_text(case, worst)}."
            if worst == VACUUM:
                message += " That is the simulator's floor, to which it raises anything lower."
            yield error("pressure_range", message)
        elif high < 0.5 * BAR:
            yield warning("pressure_range", f"The {name} is only {pressure_text(case, high)}. Was it given in kPa?")
    yield from _far_below_hydrostatic(case)


def _far_below_hydrostatic(case: Case) -> Iterator[Finding]:
    """Warn of a deep reservoir at a pressure that only a depleted gas field has."""
    depth, pressure, gas = float(case.grid.centroids[:, 2].min()), float(case.pressure.max()), case.phase("gas")
    has_gas = gas is not None and gas.saturation.any()
    if depth > DEEP and not has_gas and 0.5 * BAR <= pressure < _LEAST_GRADIENT * depth:
        yield warning(
            "pressure_range",
            f"The initial pressure is only {pressure_text(case, pressure)}, where a column of water from the surface "
            f"would give {pressure_text(case, 1e4 * depth)}.",
            "Check the units of the pressure and the depth.",
        )


def temperature_range(case: Case) -> Iterator[Finding]:
    """Report a temperature out of range. Degrees Celsius or Fahrenheit, read as kelvin, are far below freezing."""
    named = {} if case.temperature is None else {"The initial temperature": float(case.temperature.min())}
    for period in case.periods if case.thermal else []:
        for well, control in period.controls.items():
            if control.kind == "injector" and control.temperature is not None:
                named[f"The injection temperature of {well}"] = control.temperature
    for name, kelvin in named.items():
        if not 250 <= kelvin <= 1500:
            yield error("temperature_range", f"{name} is {kelvin:.5g} K, which is {kelvin - ZERO_CELSIUS:.0f} °C.")


def saturation_range(case: Case) -> Iterator[Finding]:
    """Report initial saturations that are not fractions which fill the pores."""
    saturations = np.array([phase.saturation for phase in case.phases])
    total = saturations.sum(axis=0)
    if not (saturations.min() >= -1e-6 and np.abs(total - 1).max() <= 1e-3):
        yield error(
            "saturation_range",
            f"The initial saturations run from {saturations.min():.4g} to {saturations.max():.4g} and add up to "
            f"{total[np.argmax(np.abs(total - 1))]:.4g}; they must be fractions that add up to 1.",
        )


def pressure_gradient(case: Case) -> Iterator[Finding]:
    """Report an initial pressure that does not rise with depth, as that of fluids at rest does."""
    depth = case.grid.centroids[:, 2]
    if np.ptp(depth) < 1:
        return
    if np.ptp(case.pressure) == 0:
        yield note("pressure_gradient", "The initial pressure is uniform, not hydrostatic, so fluids settle at first.")
    elif np.corrcoef(depth, case.pressure)[0, 1] < -0.99:
        yield error(
            "pressure_gradient",
            "The initial pressure falls with depth: the model is upside down, because z is depth and not height.",
            "Let the pressure grow with depth.",
        )
