"""`--set KEY=VALUE`, for a spec's keys and for those that only a built case has."""

import json
import math
import re
from typing import Any

from jutulgpt.errors import UnclearError, UsageError
from jutulgpt.ledger.edits import Scale
from jutulgpt.ledger.entries import Entry
from jutulgpt.ledger.origins import Override
from jutulgpt.spec.assignments import OVERRIDE, parse_assignment
from jutulgpt.spec.keys import lookup
from jutulgpt.spec.synonyms import meant_key
from jutulgpt.units.registry import NUMBER, UnitError, parse_quantity


def is_spec_key(key: str) -> bool:
    try:
        lookup(key)
    except UnclearError:
        return False
    return True


def is_file_key(key: str) -> bool:
    return is_spec_key(key) and lookup(key).is_file


def parse_override(text: str) -> Entry:
    """Return the edit in `KEY=VALUE`, whose value is a quantity, a factor such as `x1.2`, or JSON data in SI units."""
    key, equals, raw = (part.strip() for part in text.partition("="))
    key = meant_key(key, raw)
    entry = Entry(key=key, value=raw, unit="", source="user", origin=Override(f"{OVERRIDE} {text}"))
    if factor := re.fullmatch(rf"[x×*]\s*({NUMBER})", raw):
        if not 0 < float(factor[1]) < math.inf:
            raise UsageError(f"{entry.evidence}: a factor must be a positive number.")
        si = lookup(key).unit if is_spec_key(key) else "1"
        return entry.model_copy(update={"value": Scale(float(factor[1])), "unit": si})
    if not equals or is_spec_key(key):
        return parse_assignment(text)
    try:
        return Entry(key=key, value=json.loads(raw), unit="", source="user", origin=entry.origin)
    except ValueError:
        if not re.match(NUMBER, raw):
            return entry
    try:
        value, unit = parse_quantity(raw)
    except UnitError as problem:
        raise UsageError(f"{entry.evidence}: {problem}") from None
    return entry.model_copy(update={"value": value, "unit": unit.si, "shown_in": unit.name})


def scaled(edit: Entry, current: Any) -> Entry:
    """Return an edit by a factor as the value that it comes to."""
    factor = edit.value.times
    value: Any
    if isinstance(current, Scale):
        value = Scale(current.times * factor)
    elif isinstance(current, list) and all(isinstance(number, int | float) for number in current):
        value = [number * factor for number in current]
    elif isinstance(current, int | float):
        value = current * factor
    else:
        message = f"{edit.key} has no number to multiply by {factor:g} ({edit.evidence})."
        if edit.key in ("rock.permeability", "rock.porosity"):
            multiplier = f"regions.all.{edit.key.removeprefix('rock.')}_multiplier={factor:g}"
            message += f" To scale a file's values, set {multiplier}, with every layer in regions.all.k, such as 1-5."
        raise UnclearError(message)
    return edit.model_copy(update={"value": value})


def stacked(edits: list[Entry]) -> list[Entry]:
    """Return one edit for each key, with a factor applied to the edit before it."""
    held: dict[str, Entry] = {}
    for edit in edits:
        held[edit.key] = (
            scaled(edit, held[edit.key].value) if edit.key in held and isinstance(edit.value, Scale) else edit
        )
    return list(held.values())


def require_known(edits: list[Entry], ledger: list[Entry]) -> None:
    """Refuse a key that is neither a spec's nor in the ledger of the run to start from."""
    for edit in edits:
        if all(entry.key != edit.key for entry in ledger):
            try:
                lookup(edit.key)
            except UnclearError as problem:
                hint = "" if ledger else " To change a value that the simulator supplied, give the folder of its run."
                raise UsageError(f"{edit.evidence}: {problem}{hint}") from None
