"""The ledger of a finished plan: every key of the spec, absences included, each with its role."""

from jutulgpt.ledger.entries import Entry, Role
from jutulgpt.ledger.keys import Key
from jutulgpt.ledger.origins import Assumption, Formula
from jutulgpt.planning.worksheet import Values, formula_origin
from jutulgpt.spec.keys import flatten, lookup
from jutulgpt.spec.model import Spec

_TEMPERATURE = "initial.temperature"
_BY_THE_ENGINE = ("density", "viscosity", "compressibility")


def final_ledger(sheet: Values, spec: Spec) -> list[Entry]:
    """Return the entries in the order of the spec, and then the input-only keys that led to it."""
    values = flatten(spec)
    inputs = [entry for key, entry in sheet.ledger.items() if key not in values]
    settled = [sheet.ledger.get(key) or sheet.absent.get(key) or _absence(spec, key) for key in values]
    roles = [(entry, _role(spec, entry, settled)) for entry in (*settled, *inputs)]
    return [entry if entry.role == role else entry.model_copy(update={"role": role}) for entry, role in roles]


def _absence(spec: Spec, key: str) -> Entry:
    field = lookup(key)
    if field.absence:
        return Entry(key=key, value=None, unit=field.unit, source="assumed", origin=Assumption(field.absence))
    is_correlated = key.startswith("fluid.") and key.endswith(_BY_THE_ENGINE)
    cause = f"the engine's correlations for {spec.fluid.system}" if is_correlated else "does not apply to this model"
    return Entry(key=key, value=None, unit=field.unit, source="derived", origin=formula_origin(cause))


def _role(spec: Spec, entry: Entry, settled: list[Entry]) -> Role:
    if entry.source == "user":
        return lookup(entry.key).role
    if entry.value is None:
        return "physics" if lookup(entry.key).absence and not _is_idle(spec, Key(entry.key)) else "unused"
    return "unused" if entry.key == _TEMPERATURE and not _feels_heat(spec, settled) else lookup(entry.key).role


def _is_idle(spec: Spec, key: Key) -> bool:
    """Return whether a value for this absent key could have no effect."""
    if key.well and key.name.endswith("_limit"):
        wells = spec.schedule.periods[key.period].wells if key.period else spec.wells
        return wells[key.well].control in ("shut", key.name.removesuffix("_limit"))
    return key.text == "initial.contact_depth" and not spec.curves


def _feels_heat(spec: Spec, settled: list[Entry]) -> bool:
    """Return whether the model reads the temperature, or a property of its fluids was chosen for it."""
    origins = [entry.origin for entry in settled if entry.key.startswith("fluid.")]
    is_input = any(isinstance(origin, Formula | Assumption) and _TEMPERATURE in origin.inputs for origin in origins)
    return is_input or "gas" in spec.fluid.phases or spec.rock.thermal is not None
