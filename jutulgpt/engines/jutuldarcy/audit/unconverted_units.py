"""Numbers in the wrong unit that the neutral case cannot show, because it lacks them or the simulator hid them."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from jutulgpt.engines.jutuldarcy.audit.capture import Capture
from jutulgpt.engines.jutuldarcy.audit.messages import Node, Numbers, floats, leaves
from jutulgpt.engines.jutuldarcy.audit.provenance import BUILDS_A_STATE, Provenance
from jutulgpt.ledger.findings import Finding, error, warning
from jutulgpt.units.constants import ZERO_CELSIUS

_COLDEST = 250.0
_IN_KELVIN = "Give it in kelvin: add 273.15 to degrees Celsius."
_IN_PASCALS = "Give it in pascals: 200 bar is 200*si_unit(:bar)."
_FIXES = {"Temperature": _IN_KELVIN, "Pressure": _IN_PASCALS}
_MOST_STEPS = 1e6


def clamped_values(capture: Capture, provenance: Provenance) -> Iterator[Finding]:
    """Report a value that the simulator moved into its variable's range in silence, as 80 °C becomes 273.15 K."""
    call = capture.trace.maker(capture.message["state0"], *BUILDS_A_STATE)
    stated = {
        name: (given, call.at(name).credit)
        for name, given in (call.keywords.items() if call else [])
        if call and capture.group(name) == "primary_variables"
    }
    if capture.group("Temperature") == "parameters" and "temperature" in capture.reservoir["data"]:
        stated["Temperature"] = capture.reservoir["data"]["temperature"], provenance.data("temperature")
    for name, (given, credit) in stated.items():
        held = capture.reservoir["initial"].get(name)
        if held is not None and (bound := _bound_reached(capture, name, given, held)) is not None:
            yield error(
                "clamped_value",
                f"The initial {name} ({credit.evidence}) is out of range, and the simulator replaces it by {bound:g}.",
                _FIXES.get(name, "Give fractions between 0 and 1."),
            )


def _bound_reached(capture: Capture, name: str, given: Any, held: Numbers) -> float | None:
    definition = capture.variable(name)
    if name in _FIXES:
        low, high = definition["min" if name == "Temperature" else "minimum_pressure"], np.inf
    elif name in ("Saturations", "OverallMoleFractions"):
        low, high = 0.0, 1.0
    else:
        return None
    values = floats(given)
    if np.isnan(values).all():
        # The trace has only the digest of a long array.
        return low if name in _FIXES and held.min() == low and given.digest != held.digest else None
    if values.min() < low - 1e-6 and held.min() <= low + 1e-6:
        return float(low)
    return high if values.max() > high + 1e-6 else None


def composition_sum(capture: Capture, provenance: Provenance) -> Iterator[Finding]:
    """Report mole fractions that do not add up to one, which leaves the last component with the rest."""
    if "OverallMoleFractions" in capture.reservoir["primary_variables"]:
        totals = capture.initial("OverallMoleFractions").sum(axis=0)
        if abs((worst := totals[np.abs(totals - 1).argmax()]) - 1) > 1e-2:
            message = f"The initial mole fractions add up to {worst:.4g}, and the last component is given the rest."
            yield error("composition_range", message, "Give fractions that add up to 1.")


def other_temperatures(capture: Capture, provenance: Provenance) -> Iterator[Finding]:
    boundary = [condition["temperature"] for forces in capture.forces for condition in forces.on_reservoir("bc")]
    builder = provenance.model_builder
    for what, kelvin in (
        ("A boundary's temperature", min(boundary, default=None) if capture.thermal else None),
        (f"The temperature given to {builder}", builder.keywords.get("temperature") if builder else None),
    ):
        if isinstance(kelvin, int | float) and kelvin < _COLDEST:
            yield error(
                "temperature_range", f"{what} is {kelvin:g} K, which is {kelvin - ZERO_CELSIUS:.0f} °C.", _IN_KELVIN
            )


def reference_pressures(capture: Capture, provenance: Provenance) -> Iterator[Finding]:
    """Report a reference pressure like 200, which is in bar. Zero or one may stand for no pressure at all."""
    for name, what in (("PhaseMassDensities", "densities"), ("FluidVolume", "rock's compressibility")):
        pressures = floats((capture.definition(name) or Node()).get("reference_pressure", []))
        if (small := pressures[(pressures >= 2) & (pressures < 1e4)]).size:
            where = provenance.variable(name).field("reference_pressure", pressures).evidence
            message = f"The reference pressure of the {what} ({where}) is {small[0]:g} Pa: its unit was not converted."
            yield error("pressure_range", message, _IN_PASCALS)


def capillary_pressure_range(capture: Capture, provenance: Provenance) -> Iterator[Finding]:
    tables = [values for path, values in leaves(capture.definition("CapillaryPressure")) if path[-1] == "F"]
    if 1e-3 < (peak := max((float(np.abs(table).max()) for table in tables), default=0.0)) < 50:
        where = provenance.variable("CapillaryPressure").credit.evidence
        yield warning("pressure_range", f"The capillary pressure ({where}) is at most {peak:.3g} Pa.", _IN_PASCALS)


def longest_step(capture: Capture, provenance: Provenance) -> Iterator[Finding]:
    longest = capture.message["config"]["max_timestep"]
    if longest > 0 and (steps := capture.dt.sum() / longest) > _MOST_STEPS:
        message = f"The longest time step is {longest:g} seconds, so the run would take {steps:,.0f} steps."
        yield error("step_range", message, "Give it in seconds: 10 days is 10*si_unit(:day).")


CHECKS = (
    clamped_values,
    composition_sum,
    other_temperatures,
    reference_pressures,
    capillary_pressure_range,
    longest_step,
)
