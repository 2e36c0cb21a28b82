"""What planning checks before and after it: that each value is possible, used and in the ledger."""

import numpy as np

from jutulgpt.errors import UnclearError
from jutulgpt.ledger.entries import Entry, Role
from jutulgpt.ledger.findings import Finding, error
from jutulgpt.ledger.origins import Assumption, Formula
from jutulgpt.planning.draft import FORMULA, ConflictError, Draft, ImpossibleError
from jutulgpt.spec.absences import absence
from jutulgpt.spec.fields import BOUNDS
from jutulgpt.spec.geology import Geology
from jutulgpt.spec.keys import flatten, generic, lookup
from jutulgpt.spec.model import Spec

_LARGEST = 1e18
_TEMPERATURE = "initial.temperature"
_GRADING = ("grid.well_cell", "grid.reach", "grid.top_cell", "grid.margin")
_NUMERICAL = ("solver.", "schedule.steps", "schedule.snapshot", "grid.refinement", "grid.layer_cells", *_GRADING)
_BY_THE_ENGINE = ("density", "viscosity", "compressibility")


def impossible_values(draft: Draft) -> list[Finding]:
    findings = []
    for key, entry in draft.given.items():
        known = lookup(key)
        low, high, words = BOUNDS[known.bounds]
        numbers = entry.value if isinstance(entry.value, list) else [entry.value]
        if not known.unit:
            continue
        if not numbers or not all(low <= number <= high for number in numbers):
            fix = "Write a percentage with %." if high <= 1 and max(numbers, default=0) > 1 else None
            findings.append(error("impossible_value", f"{draft.cite(key)} is impossible: it must be {words}.", fix))
        elif not all(number == 0 or 1 / _LARGEST**2 < abs(number) < _LARGEST for number in numbers):
            findings.append(error("impossible_value", f"{draft.cite(key)} is beyond any reservoir's scale."))
    return findings


def refuse_impossible_cells(draft: Draft, geology: Geology) -> None:
    if not geology.active.any():
        raise ImpossibleError("impossible_value", "No cell is active: `rock.porosity` is zero throughout.")
    porosity, permeability = geology.porosity[geology.active], geology.permeability[geology.active]
    if porosity.min() < 0 or porosity.max() > 1:
        key = "rock.porosity_file" if "rock.porosity_file" in draft.ledger else "rock.heterogeneity.porosity"
        message = f"{draft.cite(key)} gives porosities from {porosity.min():.3g} to {porosity.max():.3g}."
        raise ImpossibleError("impossible_value", message, "Porosity is a fraction from 0 to 1.")
    if permeability.min() < 0:
        raise ImpossibleError("impossible_value", f"{draft.cite('rock.permeability_file')} has negative values.")
    if not permeability.any():
        raise ImpossibleError("impossible_value", "`rock.permeability` is zero in every cell, so nothing can flow.")
    for name, mask in geology.regions.items():
        if not np.any(mask & geology.active):
            raise ImpossibleError("outside_grid", f"`regions.{name}` holds no active cell: it is outside the grid.")
    if len({name.lower() for name in geology.regions}) < len(geology.regions):
        raise UnclearError(f"Two of the regions {', '.join(geology.regions)} have the same name, apart from case.")


def refuse_unused(draft: Draft) -> None:
    for key in draft.given:
        if key in draft.ledger or not draft.stated(key):
            continue
        if shadows := draft.shadows.get(key):
            raise ConflictError(f"{draft.cite(key)} has no effect, because of {draft.cite(shadows[0])}.", key, shadows)
        raise UnclearError(f"{draft.cite(key)} has no effect in this model: {_why_unused(draft, key)}.")


def _why_unused(draft: Draft, key: str) -> str:
    system, (section, *_, name) = draft.keep("fluid.system"), (key + "." * ("." not in key)).split(".")
    if section == "fluid" and system in ("co2_brine", "geothermal"):
        return f"in {system}, correlations give the fluid's properties. To state them, use water_gas or single_phase"
    if name in ("bhp_limit", "rate_limit"):
        return "a pressure limit needs a well on rate, and a rate limit needs a well on pressure"
    if name == "temperature" or "thermal" in key:
        return f"{system} is isothermal; only geothermal models carry heat"
    if section in ("injector", "producer"):
        return f"no {section} uses it"
    if section == "grid" and "grid.file" in draft.ledger:
        return "the grid comes from `grid.file`"
    if generic(key).startswith("schedule.periods.*.wells."):
        return "there is no such well, or it is shut then"
    if key == "well_spacing":
        return "only a doublet has a spacing"
    return f"nothing in this {system} model reads it"


def finish_ledger(draft: Draft, spec: Spec) -> list[Entry]:
    """In the order of the spec, absences included, and then the input-only keys that led to it."""
    values = flatten(spec)
    inputs = [entry for key, entry in draft.ledger.items() if key not in values]
    settled = [draft.ledger.get(key) or draft.absent.get(key) or _absence(spec, key) for key in values]
    feels_heat = any(_TEMPERATURE in entry.evidence for entry in settled if entry.key.startswith("fluid."))
    return [entry.model_copy(update={"role": _role(spec, entry, feels_heat)}) for entry in (*settled, *inputs)]


def _absence(spec: Spec, key: str) -> Entry:
    unit = lookup(key).unit
    if reason := absence(key):
        return Entry(key=key, value=None, unit=unit, source="assumed", origin=Assumption(reason))
    is_correlated = key.startswith("fluid.") and key.endswith(_BY_THE_ENGINE)
    cause = f"the engine's correlations for {spec.fluid.system}" if is_correlated else "does not apply to this model"
    return Entry(key=key, value=None, unit=unit, source="derived", origin=Formula(FORMULA + cause))


def _role(spec: Spec, entry: Entry, feels_heat: bool) -> Role:
    """`feels_heat`: some property of a fluid was chosen for the temperature."""
    key = entry.key
    if entry.value is None and entry.source != "user":
        owner, _, name = key.rpartition(".")
        is_idle = name.endswith("_limit") and _control(spec, owner) in ("shut", name.removesuffix("_limit"))
        is_idle |= key == "initial.contact_depth" and not spec.curves
        return "unused" if is_idle or not absence(key) else "physics"
    if key == _TEMPERATURE and not (spec.fluid.gas or spec.rock.thermal or feels_heat) and entry.source != "user":
        return "unused"
    return "numerical" if key.startswith(_NUMERICAL) else "physics"


def _control(spec: Spec, owner: str) -> str:
    *period, _, well = owner.split(".")
    return (spec.schedule.periods[period[-1]].wells if period else spec.wells)[well].control
