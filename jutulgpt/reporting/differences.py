"""How two runs differ, in their ledgers and their results."""

import numpy as np
from pydantic import BaseModel

from jutulgpt.engines.packing import Floats
from jutulgpt.ledger.comparison import Difference, compare
from jutulgpt.ledger.findings import Verdict
from jutulgpt.runs.metrics import metric
from jutulgpt.runs.record import Run

TOLERANCE = 1e-9


class MetricDifference(BaseModel):
    name: str
    unit: str
    before: float | None
    after: float | None
    relative: float | None
    """The change over the first run's value; None where a run lacks the metric or that value is zero."""


class Diff(BaseModel):
    runs: tuple[str, str]
    verdicts: tuple[Verdict | None, Verdict | None]
    same: bool
    """The verdicts, the ledgers' values, the metrics and the final fields all agree."""
    ledger: list[Difference]
    """Physics first. A value that only has another source is no difference."""
    metrics: list[MetricDifference]
    fields: dict[str, float]
    """The largest difference in any cell at the end, in SI, where the runs have the same cells and end together."""
    findings: tuple[list[str], list[str]]
    """The checks that fired only in the first run, and only in the second."""


def diff(before: Run, after: Run) -> Diff:
    wording = input_keys(before) | input_keys(after)
    changes = compare(before.ledger, after.ledger, TOLERANCE)
    # A model is the same whether it was asked for by a pattern or by the wells that the pattern comes to.
    ledger = [change for change in changes if (change.before and change.after) or change.key not in wording]
    ledger.sort(
        key=lambda change: not any(entry and entry.role == "physics" for entry in (change.before, change.after))
    )
    metrics, fields = _metrics(before.header.metrics, after.header.metrics), _fields(before, after)
    first, second = ({finding.check for finding in run.findings} for run in (before, after))
    return Diff(
        runs=(str(before.folder), str(after.folder)),
        verdicts=(before.header.verdict, after.header.verdict),
        same=before.header.verdict == after.header.verdict and not (ledger or metrics or fields),
        ledger=ledger,
        metrics=metrics,
        fields=fields,
        findings=(sorted(first - second), sorted(second - first)),
    )


def input_keys(run: Run) -> set[str]:
    """Return the keys of a run's plan that only led to others, such as a mobility ratio."""
    # Imported here because building the catalogue would slow every summary of a script.
    from jutulgpt.spec.keys import CATALOGUE, generic

    return {entry.key for entry in run.plan if (key := CATALOGUE.get(generic(entry.key))) and key.input_only}


def _metrics(before: dict[str, float], after: dict[str, float]) -> list[MetricDifference]:
    found = []
    for name in before | after:
        old, new = before.get(name), after.get(name)
        if old is None or new is None or abs(new - old) > TOLERANCE * abs(old):
            relative = (new - old) / abs(old) if old and new is not None else None
            found.append(MetricDifference(name=name, unit=metric(name).unit, before=old, after=new, relative=relative))
    return found


def _alike(first: Floats, second: Floats) -> bool:
    return first.size > 0 and first.shape == second.shape and np.allclose(first, second, rtol=1e-6)


def _fields(before: Run, after: Run) -> dict[str, float]:
    old, new = before.result, after.result
    if not (old and new and before.case and after.case and _alike(old.field_times[-1:], new.field_times[-1:])):
        return {}
    if not _alike(before.case.grid.centroids, after.case.grid.centroids):
        return {}
    found = {}
    for name in (name for name in old.fields if name in new.fields):
        first, second = (np.nan_to_num(result.fields[name][-1], posinf=0, neginf=0) for result in (old, new))
        if (largest := float(np.abs(second - first).max())) > TOLERANCE * np.abs(first).max():
            found[name] = largest
    return found
