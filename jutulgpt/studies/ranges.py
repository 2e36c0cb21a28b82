"""The range that real fields have for each value that nobody gave, narrowed by what was given.

The ranges are model-written judgements of what sandstone reservoirs and their fluids span. An assumed value and an
inherited one get the same range, since neither is evidence about the user's field.
"""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any

from jutulgpt.ledger.edits import Scale
from jutulgpt.ledger.entries import Entry
from jutulgpt.planning.scenarios import SURFACE_TEMPERATURE
from jutulgpt.studies.surroundings import Surroundings
from jutulgpt.studies.varying import magnitude
from jutulgpt.units.constants import ATMOSPHERE, BAR, CENTIPOISE, MILLIDARCY

POROSITY_AT_ONE_MILLIDARCY, POROSITY_A_DECADE = 0.09, 0.05
"""A sandstone's trend of porosity against permeability: 0.19 at 100 mD, and 0.24 at a darcy."""

Ends = Callable[[str, Any, Surroundings], list[Any]]
"""From a key and its present value, to the values to try."""


@dataclass(frozen=True)
class Range:
    reason: str
    ends: Ends


def between(reason: str, *ends: Any) -> Range:
    return Range(reason, lambda *_: list(ends))


def times(low: float, high: float, reason: str) -> Range:
    def ends(_key: str, value: Any, _: Surroundings) -> list[Any]:
        if isinstance(value, float) and value:
            return [float(f"{value * factor:.6g}") for factor in (low, high)]
        return [Scale(low), Scale(high)] if magnitude(value) else []

    return Range(f"× {low:g} to × {high:g}: {reason}", ends)


def around(step: float, reason: str) -> Range:
    def ends(_key: str, value: Any, _: Surroundings) -> list[Any]:
        return [round(value + change, 12) for change in (-step, step)] if isinstance(value, int | float) else []

    return Range(f"± {step:g}: {reason}", ends)


def _drawdown(_key: str, value: Any, case: Surroundings) -> list[Any]:
    return sorted(max(case.pressure + share * (value - case.pressure), ATMOSPHERE) for share in (0.5, 2))


def _pressure_limit(key: str, _value: Any, case: Surroundings) -> list[Any]:
    return [case.pressure * (1.5 if case.well_kind(key) == "injector" else 0.5)]


def _gas_compressibility(_key: str, _value: Any, case: Surroundings) -> list[Any]:
    return [0.3 / case.pressure, 1 / case.pressure]


def _trapping(key: str, _value: Any, case: Surroundings) -> list[Any]:
    curves = key.rpartition(".")[0]
    residuals = [case.number(f"{curves}.{phase}.residual") for phase in ("oil", "gas")]
    return [round(residual + 0.15, 12) for residual in residuals if residual is not None]


def _connate(_key: str, value: Any, _: Surroundings) -> list[Any]:
    return [round(value + 0.15, 12)] if isinstance(value, int | float) and value < 0.6 else []


def _contact(_key: str, value: Any, case: Surroundings) -> list[Any]:
    height = value - case.values.get("grid.top_depth", value)
    return [value - 0.2 * height, value + 0.2 * height]


def _temperature(_key: str, _value: Any, case: Surroundings) -> list[Any]:
    depth = case.number("grid.top_depth") or 0.0
    return [SURFACE_TEMPERATURE + round(gradient * (depth if depth > 300 else 2000)) for gradient in (0.02, 0.045)]


def _water_endpoint(_key: str, value: Any, case: Surroundings) -> list[Any]:
    """Water that gas displaces starts by filling the pores, so its end point is one."""
    return [0.1, 1.0] if "fluid.oil.viscosity" in case.values else [value]


def _porosity_on_trend(_key: str, _value: Any, case: Surroundings) -> list[Any]:
    decades = math.log10(max((case.number("rock.permeability") or 0.0) / MILLIDARCY, 1.0))
    return [round(POROSITY_AT_ONE_MILLIDARCY + POROSITY_A_DECADE * decades + step, 2) for step in (-0.06, 0.08)]


def _permeability_on_trend(_key: str, value: Any, case: Surroundings) -> list[Any]:
    """Return a tenth and ten times the trend, widened to hold a value that was chosen to take the stated flow."""
    on_trend = ((case.number("rock.porosity") or 0.0) - POROSITY_AT_ONE_MILLIDARCY) / POROSITY_A_DECADE
    decades = min(max(on_trend, 1.0), 2.7)
    low, high = (float(f"{10 ** (decades + step):.2g}") * MILLIDARCY for step in (-1, 1))
    present = magnitude(value) or low
    return [min(low, present), max(high, present)]


_LIMIT = Range("1.5 times the initial pressure to inject, and half of it to produce", _pressure_limit)
_ROCK_COMPRESSIBILITY = between("well cemented to loose sandstone", 1.5e-10, 3e-9)
_GRAVITY = r"fluid\.oil\.(api_gravity|specific_gravity|surface_density|density)"
_WETTED = "the scatter of core floods of the stated wettability"

ABSENT: dict[str, Range] = {
    "*curves.entry_pressure": between("the capillary entry pressure of a fair sandstone", 0.2 * BAR),
    "*curves.trapped_saturation": Range("hysteresis that traps 0.15 more than the residual", _trapping),
    "rock.compressibility": _ROCK_COMPRESSIBILITY,
    "fluid.salinity": between("a strong formation brine", 0.2),
    "rock.heterogeneity.*": between("it was not asked for"),
    "*wells.*.bhp_limit": _LIMIT,
}
"""For a value that is none or zero."""

NARROWED: list[tuple[str, str, Range]] = [
    ("fluid.oil.viscosity", _GRAVITY, times(0.2, 3, "oils of the stated gravity, with much gas and with none")),
    ("fluid.oil.viscosity", r"fluid\.oil\.grade", times(0.1, 10, "oils of the stated grade")),
    ("fluid.oil.*density", r"fluid\.oil\.(grade|viscosity)", times(0.9, 1.05, "oils as thick as the stated one")),
    ("fluid.water.viscosity", r"initial\.temperature", times(1, 1.7, "fresh water to brine at that temperature")),
    ("fluid.gas.viscosity", r"fluid\.gas\..*", times(0.7, 1.5, "gases like the stated one")),
    ("fluid.gas.density", r"fluid\.gas\..*", times(0.8, 1.25, "gases like the stated one")),
    ("*curves.*.exponent", r"curves\.wettability", around(1, _WETTED)),
    ("*curves.*.residual", r"curves\.wettability", around(0.08, _WETTED)),
    ("*curves.*.endpoint", r"curves\.wettability", around(0.2, _WETTED)),
    ("rock.porosity", r"rock\.permeability", Range("sandstones of the stated permeability", _porosity_on_trend)),
    ("rock.permeability", r"rock\.porosity", Range("sandstones of the stated porosity", _permeability_on_trend)),
    (
        "grid.top_depth",
        r"initial\.(pressure|temperature|\w+_depth)|.*\.bhp(_limit)?",
        times(0.85, 1.05, "depths that suit the stated pressures, temperature and contact"),
    ),
]
"""For an assumed key, the stated keys that narrow its range, and that range."""

FIELDS: dict[str, Range] = {
    "fluid.water.viscosity": between("hot water to cold brine", 0.25 * CENTIPOISE, 1.2 * CENTIPOISE),
    "fluid.oil.viscosity": between("light oil to the heaviest that is commonly flooded", 0.5 * CENTIPOISE, 0.05),
    "fluid.gas.viscosity": between("natural gas to dense CO2", 0.015 * CENTIPOISE, 0.06 * CENTIPOISE),
    "fluid.water.density": between("hot fresh water to brine", 960.0, 1150.0),
    "fluid.oil.density": between("light to heavy oil", 700.0, 950.0),
    "fluid.gas.density": between("natural gas to dense CO2", 100.0, 700.0),
    "fluid.water.surface_density": between("fresh water to brine", 1000.0, 1170.0),
    "fluid.oil.surface_density": between("45 to 15 °API", 800.0, 965.0),
    "fluid.gas.surface_density": between("lean to rich natural gas", 0.7, 1.1),
    "fluid.water.compressibility": between("brine to hot fresh water", 3e-10, 6e-10),
    "fluid.oil.compressibility": between("dead to live oil", 5e-10, 3e-9),
    "fluid.gas.compressibility": Range("a third to all of an ideal gas's", _gas_compressibility),
    "fluid.oil.formation_volume_factor": between("dead to live oil", 1.0, 1.5),
    "fluid.water.formation_volume_factor": between("cold to hot water", 1.0, 1.06),
    "fluid.reference_pressure": Range("densities stated in the reservoir", lambda _k, _v, case: [case.pressure]),
    "fluid.salinity": between("brackish water to strong brine", 0.01, 0.25),
    "fluid.dissolution": between("with and without dissolution", False, True),
    "*curves.*.exponent": between("the span of Corey exponents in core floods", 1.5, 5.0),
    "*curves.gas.residual": between("the span of critical gas saturations", 0.0, 0.2),
    "*curves.*.residual": between("the span of residual saturations in core floods", 0.1, 0.4),
    "*curves.water.endpoint": Range("strongly water-wet to oil-wet rock", _water_endpoint),
    "*curves.oil.endpoint": between("oil-wet to water-wet rock", 0.6, 1.0),
    "*curves.gas.endpoint": between("the span of end points in core floods", 0.3, 1.0),
    "regions.*.entry_pressure": times(0.1, 10, "seals and faults of one permeability"),
    "*curves.entry_pressure": times(0.3, 3, "sandstones of one permeability"),
    "*curves.pore_size_index": between("poorly to well sorted rock", 0.7, 4.0),
    "*curves.trapped_saturation": between("the span of trapped saturations in core floods", 0.15, 0.45),
    "rock.heterogeneity.correlation_length": times(0.2, 5, "lenses to sheets"),
    "rock.heterogeneity.correlation": between("the span among core plugs", 0.4, 0.95),
    "rock.heterogeneity.seed": Range("two other realisations", lambda _key, seed, _: [seed + 1, seed + 2]),
    "rock.heterogeneity.permeability": between("Dykstra-Parsons coefficients of 0.4 to 0.86", 0.5, 2.0),
    "rock.heterogeneity.porosity": between("uniform to variable sandstone", 0.05, 0.3),
    "regions.*.permeability*": times(0.01, 100, "the span of seals and faults"),
    "regions.*.porosity": times(0.3, 2, "the span of shales and fault rock"),
    "rock.porosity": between("tight to loose sandstone", 0.1, 0.33),
    "rock.permeability": between("poor to excellent sandstone", 10 * MILLIDARCY, 2000 * MILLIDARCY),
    "rock.compressibility": _ROCK_COMPRESSIBILITY,
    "*.kv_kh": between("laminated to uniform rock", 0.01, 1.0),
    "rock.net_to_gross": between("shaly to clean sand", 0.4, 1.0),
    "*.thermal.density": between("the span of minerals", 2500.0, 2850.0),
    "rock.thermal.heat_capacity": between("the span of sedimentary rock", 750.0, 1100.0),
    "rock.thermal.conductivity": between("shale to quartz sandstone", 1.5, 5.0),
    "*.thermal.heat_capacity": between("brine to fresh water", 3300.0, 4200.0),
    "*.thermal.conductivity": between("cold brine to hot water", 0.55, 0.69),
    "grid.size": times(0.5, 2, "an eighth to eight times the volume"),
    "grid.length": times(0.5, 2, "a reservoir that was not mapped"),
    "grid.width": times(0.5, 2, "a reservoir that was not mapped"),
    "grid.thickness": times(0.3, 3, "a reservoir that was not logged"),
    "grid.top_depth": between("the depths of most fields", 1000.0, 3500.0),
    "well_spacing": times(0.6, 1.5, "close to wide doublets"),
    "grid.relief": times(0.3, 3, "gentle to steep structures"),
    "regions.*.width": times(0.3, 3, "narrow to wide fault zones"),
    "initial.state": between("with and without gravity equilibrium", "uniform", "hydrostatic"),
    "initial.pressure": times(0.9, 1.4, "under- to overpressured rock"),
    "initial.temperature_gradient": between("20 to 45 K/km", 0.02, 0.045),
    "initial.temperature": Range("20 to 45 K/km below the surface", _temperature),
    "*.temperature": between("the span of return temperatures", 293.15, 323.15),
    "initial.water_saturation": Range("0.15 more: some mobile water", _connate),
    "initial.contact_depth": Range("± 20 % of the column above it", _contact),
    "boundaries.top": between("a reservoir is sealed above"),
    "boundaries.*": between("from no flow to a constant pressure outside", "closed", "open"),
    "*wells.*.bhp_limit": _LIMIT,
    "*wells.*.bhp": Range("half to twice the drawdown", _drawdown),
    "*wells.*.rate": times(0.3, 3, "slow to fast projects"),
    "wells.*.radius": between("bits of 6 to 12¼ inches", 0.076, 0.156),
    "wells.*.skin": between("stimulated to damaged", -2.0, 10.0),
    "schedule.*duration": times(0.5, 2, "short to long projects"),
}


def plausible_range(entry: Entry, case: Surroundings) -> Range | None:
    """Return the first range that fits. Only an assumption has followed what was stated; a default has not."""
    narrowed = [
        (pattern, found)
        for pattern, telling, found in NARROWED
        if entry.source == "assumed" and any(re.fullmatch(telling, key) for key in case.stated)
    ]
    rows = [*ABSENT.items()] if not entry.value else []
    rows += [] if entry.value is None else [*narrowed, *FIELDS.items()]
    return next((found for pattern, found in rows if fnmatchcase(entry.key, pattern)), None)
