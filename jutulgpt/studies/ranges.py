"""The plausible range of each value that nobody gave.

An assumed value was chosen to suit the case, so its range lies around it. An inherited one was chosen by nobody and
can be far from anything real, such as a gas as viscous as water, so its range is that of real fluids of its kind.
"""

from collections.abc import Callable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any

from jutulgpt.ledger.entries import Entry
from jutulgpt.spec.model import ATMOSPHERE
from jutulgpt.studies.varying import magnitude

BAR = 1e5
CENTIPOISE = 1e-3


@dataclass(frozen=True)
class Surroundings:
    """What a range may depend on."""

    values: dict[str, Any]
    """The run's ledger."""
    pressure: float
    """The mean at the start."""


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
        return [{"times": low}, {"times": high}] if magnitude(value) else []

    return Range(f"× {low:g} to × {high:g}: {reason}", ends)


def around(step: float, reason: str, least: float = 0.0, most: float = float("inf")) -> Range:
    def ends(_key: str, value: Any, _: Surroundings) -> list[Any]:
        is_number = isinstance(value, int | float)
        return [round(min(max(value + change, least), most), 12) for change in (-step, step)] if is_number else []

    return Range(reason, ends)


def _drawdown(_key: str, value: Any, case: Surroundings) -> list[Any]:
    return sorted(max(case.pressure + share * (value - case.pressure), ATMOSPHERE) for share in (0.5, 1.5))


def _pressure_limit(key: str, _value: Any, case: Surroundings) -> list[Any]:
    well = key.rpartition(".")[0]
    kind = case.values.get(f"{well}.kind") or case.values.get(f"wells.{well.rpartition('.')[2]}.kind")
    return [case.pressure * (1.5 if kind == "injector" else 0.5)]


def _gas_compressibility(_key: str, _value: Any, case: Surroundings) -> list[Any]:
    return [0.3 / case.pressure, 1 / case.pressure]


def _trapping(key: str, _value: Any, case: Surroundings) -> list[Any]:
    curves = key.rpartition(".")[0]
    residuals = [case.values.get(f"{curves}.{phase}.residual") for phase in ("oil", "gas")]
    return [round(residual + 0.15, 12) for residual in residuals if residual is not None]


def _connate(_key: str, value: Any, _: Surroundings) -> list[Any]:
    return [round(value + 0.1, 12)] if isinstance(value, int | float) and value < 0.6 else []


def _contact(_key: str, value: Any, case: Surroundings) -> list[Any]:
    height = value - case.values.get("grid.top_depth", value)
    return [value - 0.2 * height, value + 0.2 * height]


_LIMIT = Range("1.5 times the initial pressure to inject, and half of it to produce", _pressure_limit)

ABSENT: dict[str, Range] = {
    "*curves.entry_pressure": between("the capillary entry pressure of a fair sandstone", 0.2 * BAR),
    "*curves.trapped_saturation": Range("hysteresis that traps 0.15 more than the residual", _trapping),
    "rock.compressibility": between("firm to weakly cemented sandstone", 3e-10, 1.5e-9),
    "fluid.salinity": between("a formation brine", 0.1),
    "*wells.*.bhp_limit": _LIMIT,
}
"""For a value that is none or zero."""

INHERITED: dict[str, Range] = {
    "fluid.water.viscosity": between("hot to cold brine", 0.3 * CENTIPOISE, 1.2 * CENTIPOISE),
    "fluid.oil.viscosity": between("light to medium oil", 0.5 * CENTIPOISE, 10 * CENTIPOISE),
    "fluid.gas.viscosity": between("natural gas to dense CO2", 0.015 * CENTIPOISE, 0.06 * CENTIPOISE),
    "fluid.water.density": between("hot fresh water to brine", 960.0, 1150.0),
    "fluid.oil.density": between("light to heavy oil", 700.0, 950.0),
    "fluid.gas.density": between("natural gas to dense CO2", 100.0, 700.0),
    "fluid.water.compressibility": between("brine to hot fresh water", 3e-10, 6e-10),
    "fluid.oil.compressibility": between("dead to live oil", 5e-10, 3e-9),
    "fluid.gas.compressibility": Range("a third to all of an ideal gas's", _gas_compressibility),
    "fluid.reference_pressure": Range("densities stated in the reservoir", lambda _k, _v, case: [case.pressure]),
    "curves.*.exponent": between("the usual span of Corey exponents", 1.5, 4.0),
    "curves.*.residual": between("the usual span of residual saturations", 0.05, 0.3),
}
"""For a single number."""

ANY: dict[str, Range] = {
    "*.viscosity": times(0.5, 2, "a fluid that was not sampled"),
    "fluid.*density": times(0.95, 1.05, "a fluid that was not sampled"),
    "*.compressibility": times(0.3, 3, "the scatter of published correlations"),
    "fluid.oil.formation_volume_factor": between("dead to live oil", 1.0, 1.3),
    "fluid.water.formation_volume_factor": between("cold to hot water", 1.0, 1.05),
    "fluid.salinity": times(0.5, 2, "a brine that was not sampled"),
    "fluid.dissolution": between("with and without dissolution", False, True),
    "*curves.*.exponent": around(1, "± 1: the scatter of core floods", least=1),
    "*curves.*.residual": around(0.1, "± 0.1: the scatter of core floods"),
    "*curves.*.endpoint": between("the usual span of end points", 0.4, 1.0),
    "*curves.entry_pressure": times(0.3, 3, "rock that was not tested"),
    "*curves.pore_size_index": times(0.5, 2, "poorly to well sorted rock"),
    "*curves.trapped_saturation": around(0.1, "± 0.1: the scatter of core floods"),
    "rock.heterogeneity.correlation_length": times(0.5, 2, "geology that was not mapped"),
    "rock.heterogeneity.correlation": around(0.3, "± 0.3: the scatter of core plugs", most=1),
    "rock.heterogeneity.seed": Range("two other realisations", lambda _key, seed, _: [seed + 1, seed + 2]),
    "rock.heterogeneity.*": times(0.5, 1.5, "geology that was not mapped"),
    "regions.*.permeability": times(0.1, 10, "a seal or a zone that was not tested"),
    "*.porosity": times(0.75, 1.25, "rock that was not logged"),
    "rock.permeability": times(0.3, 3, "rock that was not tested"),
    "*.kv_kh": between("laminated to uniform rock", 0.05, 1.0),
    "rock.net_to_gross": between("shaly to clean sand", 0.7, 1.0),
    "*.thermal.density": between("the usual span of minerals", 2500.0, 2800.0),
    "*.thermal.heat_capacity": times(0.85, 1.15, "the usual span of rocks and brines"),
    "*.thermal.conductivity": times(0.6, 1.4, "the usual span of rocks and brines"),
    "grid.size": times(0.8, 1.25, "a reservoir that was not mapped"),
    "grid.top_depth": times(0.8, 1.2, "a reservoir that was not mapped"),
    "grid.relief": times(0.5, 1.5, "a structure that was not mapped"),
    "regions.*.width": times(0.5, 2, "a fault that was not mapped"),
    "initial.state": between("with and without gravity equilibrium", "uniform", "hydrostatic"),
    "initial.pressure": times(0.95, 1.05, "a normally pressured reservoir"),
    "initial.temperature_gradient": times(0.7, 1.3, "the usual span of geothermal gradients"),
    "*.temperature": around(10, "± 10 K", least=275),
    "initial.water_saturation": Range("0.1 more: some mobile water", _connate),
    "initial.contact_depth": Range("± 20 % of the column above it", _contact),
    "boundaries.top": between("a reservoir is sealed above"),
    "boundaries.*": between("from no flow to a constant pressure outside", "closed", "open"),
    "*wells.*.bhp_limit": _LIMIT,
    "*wells.*.bhp": Range("half to 1.5 times the drawdown", _drawdown),
    "*wells.*.rate": times(0.5, 1.5, "a rate that was not planned"),
    "wells.*.radius": times(0.75, 1.5, "the usual span of bit sizes"),
    "wells.*.skin": between("mildly stimulated to damaged", -1.0, 5.0),
    "schedule.*duration": times(0.75, 1.25, "a time that was not planned"),
}


def plausible_range(entry: Entry) -> Range | None:
    """The first that fits."""
    tables = [ABSENT] if not entry.value else []
    tables += [INHERITED] if entry.source == "inherited" and isinstance(entry.value, int | float) else []
    tables += [] if entry.value is None else [ANY]
    return next(
        (found for table in tables for pattern, found in table.items() if fnmatchcase(entry.key, pattern)), None
    )
