"""Findings in the input's own terms: its units, and fixes that can be typed into it."""

from typing import Literal

from jutulgpt.checks.scales import in_bar
from jutulgpt.engines.case import Case
from jutulgpt.ledger.findings import Finding
from jutulgpt.units.registry import UnitError, from_si, parse_unit

Language = Literal["script", "deck", "spec"]
"""A request counts as a spec, whose keys `--set` takes."""

FIXES: dict[str, dict[Language, str]] = {
    "permeability_range": {
        "script": "Give it in square metres, converted once: 200 mD is 0.2*si_unit(:darcy).",
        "deck": "Give PERMX, PERMY and PERMZ in mD, and check any MULTIPLY of them.",
        "spec": "Give rock.permeability with its unit, such as 200 mD.",
    },
    "viscosity_range": {
        "script": "Give it in Pa·s: 1 cP is 1e-3.",
        "deck": "Give it in cP, and check the order of the columns in the PVT keywords.",
        "spec": "Give it with its unit, such as 2 cP.",
    },
    "density_range": {
        "script": "Give the fluid system its reference densities, and the phases theirs, in kg/m³.",
        "deck": "Check DENSITY (oil, water, gas) against the unit keyword: kg/m³ under METRIC, lb/ft³ under FIELD.",
        "spec": "Give it with its unit, such as 850 kg/m^3.",
    },
    "compressibility_range": {
        "script": "Give it per pascal: divide a value per bar by 1e5.",
        "deck": "Check ROCK, PVTW and PVCDO, which take it per bar under METRIC and per psi under FIELD.",
        "spec": "Give it with its unit, such as 4e-5 1/bar.",
    },
    "pressure_range": {
        "script": "Give it in pascals: 200 bar is 200*si_unit(:bar).",
        "deck": "Give it in bar under METRIC and in psi under FIELD, and check its place in the record.",
        "spec": "Give it with its unit, such as 200 bar.",
    },
    "temperature_range": {
        "script": "Give it in kelvin: add 273.15 to degrees Celsius.",
        "deck": "Give it in °C under METRIC and in °F under FIELD.",
        "spec": "Give it with its unit, such as 60 degC.",
    },
    "duration_range": {
        "script": "Steps are in seconds, converted once: multiply days by si_unit(:day).",
        "deck": "Check TSTEP, which is in days (hours under LAB), and DATES.",
        "spec": "Give schedule.duration with its unit, such as 10 years.",
    },
    "rate_range": {
        "script": "Rates are per second: divide a daily rate by si_unit(:day). Check the permeability's unit too.",
        "deck": "Check the rate in WCONINJE or WCONPROD against the unit keyword, and the connections in COMPDAT.",
        "spec": "Lower the rate, or check its unit and the permeability.",
    },
    "well_never_flows": {
        "script": "Give it a control, and pass the forces to the simulator.",
        "deck": "Open it in WCONPROD or WCONINJE, with open connections in COMPDAT.",
        "spec": "Give it a rate or a bottom-hole pressure.",
    },
    "fracture_pressure": {
        "script": "Inject less, add wells, or give the injector a `bhp` limit in setup_reservoir_forces.",
        "deck": "Inject less, add wells, or lower the pressure limit in item 7 of WCONINJE.",
        "spec": "Inject less, add wells, or give the injector a pressure limit (injector.bhp_limit).",
    },
    "oil_inflow": {
        "script": "For an aquifer, give the boundary a `fractional_flow` of water alone.",
        "deck": "For an aquifer, make the face DIRICHLET with WATER in BCPROP, and check SOURCE.",
        "spec": "Close the side that lies in the oil.",
    },
}


def with_fix(finding: Finding, language: Language) -> Finding:
    """Return the finding with its check's usual fix in that language, unless it has its own or needs none."""
    if finding.fix or finding.severity == "note" or finding.check not in FIXES:
        return finding
    return finding.model_copy(update={"fix": FIXES[finding.check][language]})


def _users_unit(case: Case, si: str) -> str | None:
    """Return the first unit of that dimension that the user wrote."""
    for entry in case.ledger:
        if entry.source == "user" and entry.unit == si and entry.shown_in:
            try:
                return parse_unit(entry.shown_in).name
            except UnitError:
                continue
    return None


def _rounded(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def pressure_text(case: Case, pascals: float) -> str:
    """Write a pressure in the user's unit. Gauge units are left out, because it may be a difference."""
    unit = _users_unit(case, "Pa")
    if unit is None or unit in ("Pa", "barg"):
        return in_bar(pascals)
    unit = "psi" if unit.startswith("psi") else unit
    return f"{_rounded(from_si(pascals, unit))} {unit}"


def length_text(case: Case, metres: float) -> str:
    """Write a length in feet where the user does, and otherwise in metres."""
    unit = "ft" if _users_unit(case, "m") in ("ft", "foot", "feet") else "m"
    return f"{_rounded(from_si(metres, unit))} {unit}"
