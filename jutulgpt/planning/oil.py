"""The density, viscosity and compressibility that suit what was said of an oil."""

from collections.abc import Callable
from typing import Any

import numpy as np

from jutulgpt.ledger.findings import warning
from jutulgpt.planning.worksheet import Values, Worksheet, rounded
from jutulgpt.spec import fluids
from jutulgpt.units.constants import BAR

_GRADES = {"light": 35.0, "medium": 27.0, "heavy": 16.0, "extra_heavy": 10.0}
_HEAVIEST_MEDIUM = 22.3
_VISCOUS = 0.02
"""An oil that is stated to be thicker than this, in Pa·s, is not taken for a light one."""
_USUAL_VISCOSITY = 2e-3
_USUAL_DENSITY = 850.0
_FACTOR = "fluid.oil.formation_volume_factor"


def stated_gravity(sheet: Values) -> tuple[float, str] | None:
    """Return the oil's gravity in degrees API and the key that tells it, or None where nothing does."""
    in_degrees: dict[str, Callable[[Any], float]] = {
        "fluid.oil.api_gravity": float,
        "fluid.oil.specific_gravity": lambda relative: fluids.api_gravity(relative * fluids.STANDARD_WATER_DENSITY),
        "fluid.oil.surface_density": fluids.api_gravity,
        "fluid.oil.density": lambda density: fluids.api_gravity(density * (sheet.get(_FACTOR) or 1.0)),
        "fluid.oil.grade": _GRADES.__getitem__,
    }
    return next(((convert(sheet.get(key)), key) for key, convert in in_degrees.items() if sheet.stated(key)), None)


def likely_viscosity(sheet: Values, temperature: float) -> tuple[float, str]:
    """Return the viscosity to assume, in Pa·s, with the reason."""
    if not (gravity := stated_gravity(sheet)):
        return _USUAL_VISCOSITY, "a light oil, since nothing was said of its gravity"
    degrees, key = gravity
    reason = f"Beal's correlation for gas-free oil of {degrees:.3g} °API, from {key} and initial.temperature"
    return rounded(fluids.dead_oil_viscosity(degrees, temperature), 1e-3), reason


def assume_viscosity(sheet: Worksheet) -> float:
    """Return the oil's viscosity, assuming it if need be. An assumption beyond the correlation's data is reported."""
    key, temperature, gravity = "fluid.oil.viscosity", sheet.value("initial.temperature"), stated_gravity(sheet)
    viscosity = float(sheet.assume(key, *likely_viscosity(sheet, temperature), using=None if gravity else ()))
    if gravity and not sheet.stated(key) and not fluids.is_within_beals_data(gravity[0], temperature):
        message = (
            f"{sheet.cite(key)} is that at the edge of the range in which we use the correlation: 10 to 58 °API, and "
            "15 to 150 °C. This oil lies outside it."
        )
        sheet.report(warning("assumed_viscosity", message, f"State `{key}`."))
    return viscosity


def likely_density(sheet: Values) -> tuple[float, str]:
    """Return the density to assume, in kg/m³, with the reason."""
    if grade := sheet.get("fluid.oil.grade"):
        return round(fluids.oil_density(_GRADES[grade])), f"{_GRADES[grade]:g} °API, typical of fluid.oil.grade"
    entry = sheet.given.get("fluid.oil.viscosity")
    if entry and entry.source == "user" and entry.value > _VISCOUS:
        degrees = np.linspace(58, 10, 97)
        viscosities = [fluids.dead_oil_viscosity(each, sheet.value("initial.temperature")) for each in degrees]
        fitting = min(float(np.interp(entry.value, viscosities, degrees)), _GRADES["light"])
        reason = f"{fitting:.0f} °API, near which Beal's correlation gives fluid.oil.viscosity"
        return round(fluids.oil_density(fitting)), reason
    return _USUAL_DENSITY, "35 °API, since nothing was said of the oil's gravity"


def likely_compressibility(sheet: Values) -> tuple[float, str]:
    """Return the compressibility to assume, in 1/Pa, with the reason. The oil's densities are known by now."""
    if fluids.api_gravity(sheet.value("fluid.oil.surface_density")) < _HEAVIEST_MEDIUM:
        return 6e-5 / BAR, "a heavy oil without free gas"
    return 1e-4 / BAR, "a light or medium oil without free gas"
