"""Holds what an engine's model starts with to the volume that the spec was sized to."""

import math
from collections.abc import Iterator

from jutulgpt.engines.case import Case
from jutulgpt.engines.result import Result
from jutulgpt.ledger.findings import Finding, error, not_checked
from jutulgpt.spec.rock import IN_PLACE, IN_PLACE_TOLERANCE


def stated_volumes(case: Case) -> dict[str, float]:
    """Return the volumes in place that the run was sized to, by their keys."""
    return {entry.key: entry.value for entry in case.ledger if entry.key in IN_PLACE and isinstance(entry.value, float)}


def holds_stated_volume(case: Case, result: Result) -> Iterator[Finding]:
    """Report a model whose own count of its pores, its oil or its gas at the start is not the stated volume."""
    for key, stated in stated_volumes(case).items():
        held = _held(case, result, IN_PLACE[key])
        if held is None:
            yield not_checked("volume_in_place", f"The engine does not count what {key} states.")
        # Planning may use up the tolerance, where a contact moves the volume by whole cells.
        elif not math.isclose(held, stated, rel_tol=1.2 * IN_PLACE_TOLERANCE):
            yield error("volume_in_place", f"{key} is {stated:.5g} m³, but the model was built with {held:.5g} m³.")


def _held(case: Case, result: Result, name: str | None) -> float | None:
    if name is None:
        return float(case.pore_volume.sum())
    phase, balance = case.phase(name), result.balances.get(name)
    return balance.initial / phase.surface_density if phase and balance else None
