"""`Job.changes` as edits to a captured case, and the proof that they took hold."""

import difflib
import math
from dataclasses import replace
from typing import Any

from jutulgpt.engines.case import Case
from jutulgpt.engines.jutuldarcy.audit.capture import Capture
from jutulgpt.engines.jutuldarcy.audit.ledger import Ledger
from jutulgpt.engines.jutuldarcy.audit.readings import Change, ChangeError, Edit, Reading
from jutulgpt.engines.jutuldarcy.audit.trace import Credit
from jutulgpt.ledger.comparison import same_value
from jutulgpt.ledger.edits import Scale
from jutulgpt.ledger.entries import is_array_summary
from jutulgpt.ledger.findings import Finding, error
from jutulgpt.ledger.origins import Override

_CHANGED = Credit("user", Override("changed in the built case"))
_ADDED_AS = {"curves.entry_pressure": "curves.capillary_pressure", "boundaries.sides": "boundaries.cells"}
"""Absences that are read back under another key once they are filled."""


class Changes:
    def __init__(self, wanted: dict[str, Any], capture: Capture, ledger: Ledger, findings: list[Finding]) -> None:
        self._before, self._findings = ledger, findings
        self._changes: dict[str, Change] = {}
        self.edits: list[Edit] = []
        self.refusals: list[Finding] = []
        for key, value in wanted.items():
            try:
                self._changes[key] = change = _parsed(value)
                self.edits += self._edits(key, change)
            except ChangeError as problem:
                self.refusals.append(_refusal(key, str(problem)))
        # Steps are split last, since other edits count them.
        self.edits.sort(key=lambda edit: edit.operation == "split_steps")
        if capture.message["left_behind"]:
            why = "the script goes on from the state that its own simulator reached in an earlier solve"
            self.refusals.append(_refusal(next(iter(wanted)), why))

    def _edits(self, key: str, change: Change) -> list[Edit]:
        reading = self._before.readings.get(key)
        if reading and reading.changer:
            return list(reading.changer(change))
        nearest = ", ".join(difflib.get_close_matches(key, self._before.changeable, n=3, cutoff=0.4))
        why = "only the script itself can change it" if reading else "the case has no such key"
        raise ChangeError(f"{why}; the nearest keys that can be changed are {nearest}" if nearest else why)

    def account(self, case: Case, after: Ledger) -> Case:
        """The changed case is made of copies, so who supplied each of its other values is as it was before."""
        findings, before = [*self._findings, *after.findings], self._before.readings
        for key, reading in after.readings.items():
            after.readings[key] = replace(reading, origin=before[key].origin if key in before else _CHANGED)
        for key, change in self._changes.items():
            if _ADDED_AS.get(key) in after.readings:
                after.readings[key] = replace(before[key], value=change.value)
            elif key not in after.readings or not _took_hold(before[key], after.readings[key], change):
                found = after.readings[key].value if key in after.readings else "nothing"
                findings.append(_refusal(key, f"the rebuilt case has {found}"))
                continue
            after.readings[key] = replace(after.readings[key], origin=_CHANGED)
        update = {
            "ledger": after.entries,
            "changeable": self._before.changeable,
            "findings": list(dict.fromkeys(findings)),
        }
        return case.model_copy(update=update)


def _parsed(value: Any) -> Change:
    is_factor = isinstance(value, Scale)
    for number in [value.times] if is_factor else value if isinstance(value, list) else [value]:
        if (is_factor or not isinstance(number, str)) and not (
            isinstance(number, int | float) and math.isfinite(number)
        ):
            raise ChangeError(f"{number!r} is not a finite number")
    return Change(factor=value.times) if is_factor else Change(value)


def _took_hold(before: Reading, after: Reading, change: Change) -> bool:
    if change.factor is None:
        return same_value(after.value, change.value, 1e-6)
    old, new = (value["mean"] if is_array_summary(value) else value for value in (before.value, after.value))
    if isinstance(old, int | float | list):
        # A table's value at the start also follows any change to the initial state.
        tolerance = 0.5 if is_array_summary(before.value) and before.key.startswith("fluid.") else 1e-6
        return same_value(new, change.of(old).tolist(), tolerance)
    return change.factor == 1 or new != old


def _refusal(key: str, why: str) -> Finding:
    return error("change_refused", f"{key} cannot be changed: {why}.", "Change the value in the script itself.")
