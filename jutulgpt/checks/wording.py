"""Findings in the input's own terms: its units, and fixes that can be typed into it."""

import re

from jutulgpt.checks.scales import in_bar
from jutulgpt.engines.case import Case
from jutulgpt.engines.registry import program_kinds
from jutulgpt.ledger.findings import Finding
from jutulgpt.units.registry import UnitError, from_si, parse_unit

Language = str
"""It is what the user wrote: `SPEC`, or the name of a kind of program in the registry of engines."""
SPEC: Language = "spec"
"""A request counts as a spec, whose keys `--set` takes."""

_SPEC_FIXES = {
    "permeability_range": "Give rock.permeability with its unit, such as 200 mD.",
    "viscosity_range": "Give it with its unit, such as 2 cP.",
    "density_range": "Give it with its unit, such as 850 kg/m^3.",
    "compressibility_range": "Give it with its unit, such as 4e-5 1/bar.",
    "pressure_range": "Give it with its unit, such as 200 bar.",
    "temperature_range": "Give it with its unit, such as 60 degC.",
    "duration_range": "Give schedule.duration with its unit, such as 10 years.",
    "rate_range": "Lower the rate, or check its unit and the permeability.",
    "well_never_flows": "Give it a rate or a bottom-hole pressure.",
    "fracture_pressure": "Inject less, add wells, or give the injector a pressure limit (injector.bhp_limit).",
    "oil_inflow": "Close the side that lies in the oil.",
}


def is_code(language: Language) -> bool:
    """Return whether the user wrote a program whose values only running it can show."""
    return language != SPEC and program_kinds()[language].is_code


def with_fix(finding: Finding, language: Language) -> Finding:
    """Return the finding with its check's usual fix in that language, unless it has its own or needs none."""
    if finding.fix or finding.severity == "note":
        return finding
    fixes = _SPEC_FIXES if language == SPEC else program_kinds()[language].load().fixes
    return finding.model_copy(update={"fix": fixes.get(finding.check)})


def is_stated_with_unit(case: Case, key: str) -> bool:
    """Return whether the user wrote a unit with the value, which then cannot have been left unconverted."""
    return any(entry.key == key and entry.shown_in for entry in case.ledger)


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


def _has_oilfield_rates(case: Case) -> bool:
    return bool(re.search("STB|bbl|RB|B.PD|bpd|scf", _users_unit(case, "m^3/s") or ""))


def rate_text(case: Case, rate: float, is_gas: bool) -> str:
    """Write a surface rate in oilfield units where the user does, and otherwise in cubic metres a day."""
    unit = ("Mscf/day" if is_gas else "stb/day") if _has_oilfield_rates(case) else "m³/day"
    return f"{_rounded(from_si(rate, unit))} {unit}"


def gas_oil_ratio_text(case: Case, ratio: float) -> str:
    if _has_oilfield_rates(case):
        return f"{_rounded(from_si(ratio, 'scf/stb'))} scf/stb"
    return f"{ratio:.4g} m³/m³"
