"""Where two ledgers differ."""

import math
from collections.abc import Iterable
from typing import Any

from pydantic import BaseModel

from jutulgpt.ledger.edits import Scale
from jutulgpt.ledger.entries import Entry, by_key, is_array_summary


class Difference(BaseModel):
    key: str
    before: Entry | None
    after: Entry | None


def same_value(first: Any, second: Any, tolerance: float = 1e-9) -> bool:
    """Numbers agree within a relative tolerance, arrays by their hash, and one number with a list that repeats it."""
    if isinstance(first, Scale) and isinstance(second, Scale):
        return same_value(first.times, second.times, tolerance)
    if is_array_summary(first) and is_array_summary(second):
        return bool(first["sha256"] == second["sha256"])
    if isinstance(first, list) and isinstance(second, list):
        return len(first) == len(second) and all(map(same_value, first, second, [tolerance] * len(first)))
    if isinstance(first, list) or isinstance(second, list):
        many, one = (first, second) if isinstance(first, list) else (second, first)
        return bool(many) and all(same_value(value, one, tolerance) for value in many)
    if isinstance(first, dict) and isinstance(second, dict):
        return first.keys() == second.keys() and all(same_value(first[k], second[k], tolerance) for k in first)
    if isinstance(first, int | float) and isinstance(second, int | float):
        return math.isclose(first, second, rel_tol=tolerance)
    return bool(first == second)


def compare(before: Iterable[Entry], after: Iterable[Entry], tolerance: float = 1e-9) -> list[Difference]:
    """The keys whose values differ, or that only one ledger has."""
    old, new = by_key(before), by_key(after)
    return [
        Difference(key=key, before=old.get(key), after=new.get(key))
        for key in old | new
        if key not in old or key not in new or not same_value(old[key].value, new[key].value, tolerance)
    ]
