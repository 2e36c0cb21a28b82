"""The one way in which studies vary ledger keys, and the proof that a variation took effect."""

import glob
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from jutulgpt.agent.overrides import is_file_key, is_spec_key
from jutulgpt.engines.protocol import EngineName
from jutulgpt.ledger.comparison import same_value
from jutulgpt.ledger.edits import Scale
from jutulgpt.ledger.entries import Entry, by_key, is_array_summary
from jutulgpt.ledger.origins import StudyChoice
from jutulgpt.runs.record import Run
from jutulgpt.spec.keys import lookup

READ_BACK_TOLERANCE = 1e-4


@dataclass(frozen=True)
class Variation:
    """One member of a study. Its label is unique among those that are run together."""

    label: str
    values: Mapping[str, Any] = field(default_factory=dict)
    """For each ledger key, JSON data in SI units, or a `Scale`."""
    reason: str = ""
    """The words that follow the study's name in the evidence of each value."""
    engine: EngineName | None = None
    """The engine to run on. By default it is that of the run that is studied."""


def edits_for(variation: Variation, study: str, run: Run) -> list[Entry]:
    """Return a variation's values as ledger entries, which are assumed and have the study as their reason."""
    known = by_key(run.ledger)
    origin = StudyChoice(f"Varied by {study}: {variation.reason or variation.label}")
    edits = []
    for key, value in variation.values.items():
        blank = Entry(
            key=key, value=None, unit=lookup(key).unit if is_spec_key(key) else "1", source="assumed", origin=origin
        )
        edits.append(known.get(key, blank).model_copy(update={"value": value, "source": "assumed", "origin": origin}))
    return edits


def with_absolute_files(text: str) -> str:
    """Return KEY=RANGE with any pattern of files made absolute, so that the study can be resumed from any folder."""
    key, _, pattern = (part.strip() for part in text.partition("="))
    if not pattern or not is_file_key(key):
        return text
    return f"{key}={Path(glob.escape(str(Path.cwd())), os.path.expanduser(pattern))}"  # noqa: PTH111


def without_effect(values: Mapping[str, Any], run: Run, member: Run) -> list[str]:
    """Return the keys that the member's ledger does not hold as they were to be varied."""
    before, after = by_key(run.ledger), by_key(member.ledger)
    return [
        key
        for key, wanted in values.items()
        if key not in after or not _took_effect(wanted, before[key].value if key in before else None, after[key].value)
    ]


def _took_effect(wanted: Any, before: Any, after: Any) -> bool:
    if isinstance(wanted, Scale):
        if same_value(wanted.times, 1):
            return True
        old, new = magnitude(before), magnitude(after)
        if old is None or new is None or isinstance(wanted.times, list):
            return not isinstance(after, Scale) and not same_value(before, after)
        return same_value(new, old * wanted.times, READ_BACK_TOLERANCE)
    if same_value(after, wanted, READ_BACK_TOLERANCE):
        return True
    if magnitude(wanted) is not None and magnitude(after) is not None and not is_array_summary(after):
        return False
    # An engine may describe the result in its own way, as a table for an entry pressure or a hash for a file.
    return not same_value(before, after)


def magnitude(value: Any) -> float | None:
    """Return a number itself, the mean of a list or an array, and None for anything else."""
    if is_array_summary(value):
        return magnitude(value.get("mean"))
    if isinstance(value, list | tuple):
        numbers = [number for item in value if (number := magnitude(item)) is not None]
        return sum(numbers) / len(numbers) if value and len(numbers) == len(value) else None
    return float(value) if isinstance(value, int | float) and not isinstance(value, bool) else None
