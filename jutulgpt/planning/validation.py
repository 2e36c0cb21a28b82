"""The checks on what was stated: that each value is possible, and that the finished model uses it."""

from jutulgpt.ledger.findings import Finding, error
from jutulgpt.ledger.keys import Key
from jutulgpt.ledger.origins import Formula
from jutulgpt.planning.boundaries import LATERAL_SIDES
from jutulgpt.planning.conflicts import Conflict
from jutulgpt.planning.model import Model
from jutulgpt.planning.patterns import LOCATIONS
from jutulgpt.planning.well_periods import AMOUNTS
from jutulgpt.planning.worksheet import Values
from jutulgpt.spec.fields import BOUNDS
from jutulgpt.spec.fluid_systems import FLUIDS
from jutulgpt.spec.grid import SIDES
from jutulgpt.spec.inputs.wells import DEPTHS
from jutulgpt.spec.keys import lookup

_LARGEST = 1e18
_ALTERNATIVES = (("control", *AMOUNTS), LOCATIONS, ("perforations", "layers"), ("radius", "diameter"), DEPTHS)
"""The names under which one thing can be said of a well."""
_MEMBERS = {
    "boundaries.sides": LATERAL_SIDES,
    "boundaries.all": [f"boundaries.{side}" for side in ("sides", *SIDES)],
    "curves.exponent": [f"curves.{phase}.exponent" for phase in ("water", "oil", "gas")],
    "curves.residual": [f"curves.{phase}.residual" for phase in ("water", "oil", "gas")],
}
"""The keys that each of these shorthands stands for, where they are not stated themselves."""


def impossible_values(sheet: Values) -> list[Finding]:
    """Return an error for each given number that lies outside its key's bounds."""
    findings = []
    for key, entry in sheet.given.items():
        known = lookup(key)
        low, high, words = BOUNDS[known.bounds]
        numbers = entry.value if isinstance(entry.value, list) else [entry.value]
        if not known.unit:
            continue
        if not numbers or not all(low <= number <= high for number in numbers):
            fix = "Write a percentage with %." if high <= 1 and max(numbers, default=0) > 1 else None
            findings.append(error("impossible_value", f"{sheet.cite(key)} is impossible: it must be {words}.", fix))
        elif not all(number == 0 or 1 / _LARGEST**2 < abs(number) < _LARGEST for number in numbers):
            findings.append(error("impossible_value", f"{sheet.cite(key)} is beyond any reservoir's scale."))
    return findings


def unused_statement(sheet: Values, model: Model) -> Conflict | None:
    """Return a conflict for the first stated key that no rule entered in the ledger, if there is one."""
    key = next((key for key in sheet.given if key not in sheet.ledger and sheet.stated(key)), None)
    if key is None:
        return None
    if rivals := _more_particular(sheet, model, Key(key)):
        return Conflict(f"{sheet.cite(key)} has no effect, because of {sheet.cite(rivals[0])}.", key, rivals)
    return Conflict(f"{sheet.cite(key)} has no effect in this model: {_why_unused(model, Key(key))}.")


def _more_particular(sheet: Values, model: Model, key: Key) -> list[str]:
    """Return the stated keys that hold in place of a general one, as `wells.INJ.rate` does for `injector.rate`."""
    names = next((group for group in _ALTERNATIVES if key.name in group), (key.name,))
    members = [member for member in _MEMBERS.get(key.text, []) if member in sheet.ledger]
    found = [member for member in members if _is_written(sheet, member, key.owner)]
    for levels in (well.levels for well in model.well_periods if key.owner in well.levels):
        for level in levels[: levels.index(key.owner)]:
            if written := [f"{level}.{name}" for name in names if _is_written(sheet, f"{level}.{name}", key.owner)]:
                found += written
                break
    return found


def _is_written(sheet: Values, key: str, owner: str) -> bool:
    """Return whether the key was stated as it stands, or is a plain copy of the owner's key of that name."""
    if not sheet.stated(key):
        return False
    origin = sheet.given[key].origin
    return not isinstance(origin, Formula) or origin.inputs == (f"{owner}.{Key(key).name}",)


def _why_unused(model: Model, key: Key) -> str:
    system = model.system
    reasons = {
        f"in {system}, correlations give the fluid's properties. To state them, use water_gas or single_phase": (
            key.section == "fluid" and FLUIDS[system].is_correlated
        ),
        "a pressure limit needs a well on rate, and a rate limit needs a well on pressure": key.name.endswith("_limit"),
        f"{system} is isothermal; only geothermal models carry heat": key.name == "temperature"
        or "thermal" in key.text,
        f"no {key.section} uses it": key.section in ("injector", "producer"),
        "the grid comes from `grid.file`": key.section == "grid" and model.grid_file,
        "there is no such well, or it is shut then": key.period and key.well,
        "only a doublet has a spacing": key.text == "well_spacing",
        "only a producer has an economic limit": key.name in ("max_water_cut", "max_gas_oil_ratio", "min_rate"),
        "the event's action has no use for it": key.section == "events",
    }
    return next((reason for reason, applies in reasons.items() if applies), f"nothing in this {system} model reads it")
