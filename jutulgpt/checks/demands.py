"""What a built case holds, for demands that no key of the spec can state and for repairs that drop them."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from jutulgpt.engines.case import Case
from jutulgpt.ledger.comparison import same_value
from jutulgpt.ledger.entries import Entry
from jutulgpt.ledger.findings import Finding, error
from jutulgpt.ledger.keys import Key
from jutulgpt.ledger.origins import Quote

DEMAND = "request.demands"
"""`request.demands.N` is a clause of the request that a written script answers for."""
QUANTITY = "request.quantities"
"""`request.quantities.N` is a number in such a clause."""
TOLERANCE = 5e-3
TIME_TOLERANCE = 0.02
"""A script may count 30 days to a month."""

ASKED_BY = {
    "compositional flow": r"compositional|equation.of.state|eos\b|peng.robinson|multi.?component",
    "black-oil flow": r"black.?oil",
    "three phases": r"(three|3).phase",
    "a tracer": r"tracer",
    "polymer": r"polymer",
    "a fracture": r"fractur(e|es|ed)\b(?! (pressure|gradient))",
    "a multisegment well": r"multi.?segment",
    "a deviated well": r"deviated|slanted",
    "a source term": r"(source|sink) term",
    "diffusion": r"diffusion",
}
_TABLES = ("density_model", "viscosity_model", "schedule")
DENIAL = re.compile(r"\b(no|not|non|without|remove|drop|instead of|rather than|from|replace)\b[^,;.]{0,25}$", re.I)


def numbers_in(value: Any) -> Iterator[float]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from numbers_in(item)
    elif isinstance(value, int | float) and not isinstance(value, bool):
        yield value


def _is_deviated(case: Case, cells: Any) -> bool:
    spread = np.ptp(case.grid.centroids[cells], axis=0) / case.grid.extents[cells].min(axis=0)
    return bool(spread[:2].max() > 0.5 and spread[2] > 0.5)


def features(case: Case) -> list[str]:
    """Return the words for the physics that the case is known to have. Compositional flow implies dissolution."""
    built, permeability = case.features, case.permeability.max(axis=1)
    present = {
        "compositional flow": case.physics == "compositional",
        "black-oil flow": case.physics == "black_oil",
        "three phases": len(case.phases) == 3,
        "heat transport": case.thermal,
        "gravity": built.gravity,
        "capillary pressure": built.capillary_pressure,
        "hysteresis": built.hysteresis,
        "rock compressibility": built.rock_compressibility,
        "dissolution": built.dissolution and case.physics != "compositional",
        "diffusion": built.diffusion,
        "a tracer": built.tracers,
        "polymer": built.polymer,
        "a fracture": built.fractures or permeability.max() >= 10 * np.median(permeability),
        "a multisegment well": built.multisegment_wells,
        "a deviated well": any(_is_deviated(case, well.cells) for well in case.wells),
        "a source term": case.has_sources,
        "open boundaries": case.has_open_boundary,
    }
    return [name for name, is_present in present.items() if is_present]


def demand_is_met(demand: str, case: Case) -> Iterator[Finding]:
    """Report physics that a demand names and the case lacks. The rest of a demand is the reviewer's to judge."""
    built = features(case)
    for name, words in ASKED_BY.items():
        mentions = re.finditer(rf"\b(?:{words})", demand, re.I)
        if name not in built and any(not DENIAL.search(demand[: mention.start()]) for mention in mentions):
            yield error("stated_value", f"'{demand}' asks for {name}, but the script built a case without that.")


def _numbers_of(case: Case, unit: str) -> list[float]:
    """Return the case's numbers that may have this unit. Those of a nested object may have any."""
    entries = [entry for entry in case.ledger if entry.unit in (unit, "", "1") and entry.role == "physics"]
    numbers = [number for entry in entries for number in numbers_in(entry.value)]
    ends = [period.end for period in case.periods]
    controls = [control for period in case.periods for control in period.controls.values() if control.value]
    arrays: dict[str, list[Any]] = {
        "Pa": [[control.value for control in controls if control.target == "bhp"]],
        "m^3/s": [[control.value for control in controls if control.target not in ("bhp", "mass_rate")]],
        "s": [ends, np.diff(ends, prepend=0), case.report_times, np.diff(case.report_times, prepend=0)],
        "m": [case.grid.extents],
        "m^2": [case.permeability],
        "1": [case.porosity],
    }
    return numbers + [float(value) for array in arrays.get(unit, []) for value in np.unique(array)[-1000:]]


def _has_tables(case: Case) -> bool:
    """Return whether a number could lie hidden in a table, of which the ledger has only a hash or a range."""
    if case.physics != "immiscible" or case.features.capillary_pressure or case.features.polymer:
        return True
    return any(entry.value and Key(entry.key).name in _TABLES for entry in case.ledger)


def uncompared(message: str) -> Finding:
    """Return the warning that code could not hold a model's script to something that the user stated."""
    return Finding(check="stated_value_unchecked", severity="warning", message=message, not_checked=True)


def number_is_used(entry: Entry, case: Case) -> Iterator[Finding]:
    """Look for a stated number anywhere in the case. Its absence is an error only where no table could hide it."""
    numbers, tolerance = _numbers_of(case, entry.unit), TIME_TOLERANCE if entry.unit == "s" else TOLERANCE
    if isinstance(entry.origin, Quote) and "%" in entry.origin.text:
        # The user's words may have a percentage that was not read as a unit, such as "mol%".
        numbers += [100 * number for number in numbers]
    if all(any(same_value(wanted, abs(n), tolerance) for n in numbers) for wanted in numbers_in(entry.value)):
        return
    is_exposed = entry.unit in ("m^2", "s") or (entry.unit in ("Pa", "Pa*s", "m^3/s", "K") and not _has_tables(case))
    message = f"'{entry.evidence}' gives {entry.value} {entry.unit}, which is nowhere in the case that was built."
    if is_exposed and entry.key.startswith(QUANTITY):
        yield error("stated_value", message, "A stated value may not be changed or left out.")
    else:
        yield uncompared(f"{message} It may have gone into another value: code cannot tell.")
