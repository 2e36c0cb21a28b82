"""`Job.changes` as edits to a captured case, and the proof that they took hold."""

import difflib
import math
from dataclasses import replace
from typing import Any

from jutulgpt.engines.case import Case
from jutulgpt.engines.jutuldarcy.audit.capture import Capture
from jutulgpt.engines.jutuldarcy.audit.ledger import Ledger
from jutulgpt.engines.jutuldarcy.audit.readings import EditError, JuliaEdit, Reading, new_values
from jutulgpt.engines.jutuldarcy.audit.trace import Credit
from jutulgpt.ledger.comparison import same_value
from jutulgpt.ledger.edits import Edit
from jutulgpt.ledger.entries import is_array_summary
from jutulgpt.ledger.findings import Finding, error
from jutulgpt.ledger.origins import Override

_CHANGED = Credit("user", Override("changed in the built case"))
_ADDED_AS = {"curves.entry_pressure": "curves.capillary_pressure", "boundaries.sides": "boundaries.cells"}
"""These absences are read back under another key once they are filled."""


class Changes:
    def __init__(self, wanted: dict[str, Any], capture: Capture, ledger: Ledger, findings: list[Finding]) -> None:
        self._before, self._findings = ledger, findings
        self._wanted = [Edit.of(key, value) for key, value in wanted.items()]
        self.edits: list[JuliaEdit] = []
        self.refusals: list[Finding] = []
        for edit in self._wanted:
            try:
                self.edits += self._julia_edits(edit)
            except EditError as problem:
                self.refusals.append(_refusal(edit.key, str(problem)))
        # Steps are split last, since other edits count them.
        self.edits.sort(key=lambda edit: edit.operation == "split_steps")
        if capture.message["left_behind"]:
            why = "the script goes on from the state that its own simulator reached in an earlier solve"
            self.refusals.append(_refusal(next(iter(wanted)), why))

    def _julia_edits(self, edit: Edit) -> list[JuliaEdit]:
        _require_finite(edit)
        reading = self._before.readings.get(edit.key)
        if reading and reading.editor:
            return list(reading.editor(edit))
        nearest = ", ".join(difflib.get_close_matches(edit.key, self._before.changeable, n=3, cutoff=0.4))
        why = "only the script itself can change it" if reading else "the case has no such key"
        raise EditError(f"{why}; the nearest keys that can be changed are {nearest}" if nearest else why)

    def account(self, case: Case, after: Ledger) -> Case:
        """Return the changed case with its ledger. It is made of copies, so its other values keep their credit."""
        findings, before = [*self._findings, *after.findings], self._before.readings
        for key, reading in after.readings.items():
            after.readings[key] = replace(reading, credit=before[key].credit if key in before else _CHANGED)
        for edit in self._wanted:
            key = edit.key
            if _ADDED_AS.get(key) in after.readings:
                after.readings[key] = replace(before[key], value=edit.amount)
            elif key not in after.readings or not _took_hold(before[key], after.readings[key], edit):
                found = after.readings[key].value if key in after.readings else "nothing"
                findings.append(_refusal(key, f"the rebuilt case has {found}"))
                continue
            after.readings[key] = replace(after.readings[key], credit=_CHANGED)
        update = {
            "ledger": after.entries,
            "changeable": self._before.changeable,
            "findings": list(dict.fromkeys(findings)),
        }
        return case.model_copy(update=update)


def _require_finite(edit: Edit) -> None:
    """Refuse what is not a finite number. An edit that sets a key may also have a list of them, or a word."""
    amounts = edit.amount if isinstance(edit.amount, list) and not edit.is_scale else [edit.amount]
    for amount in amounts:
        is_word = isinstance(amount, str) and not edit.is_scale
        if not is_word and not (isinstance(amount, int | float) and math.isfinite(amount)):
            raise EditError(f"{amount!r} is not a finite number")


def _took_hold(before: Reading, after: Reading, edit: Edit) -> bool:
    if not edit.is_scale:
        return same_value(after.value, edit.amount, 1e-6)
    old, new = (value["mean"] if is_array_summary(value) else value for value in (before.value, after.value))
    if isinstance(old, int | float | list):
        # A table's value at the start also follows any change to the initial state.
        tolerance = 0.5 if is_array_summary(before.value) and before.key.startswith("fluid.") else 1e-6
        return same_value(new, new_values(edit, old).tolist(), tolerance)
    return bool(edit.amount == 1 or new != old)


def _refusal(key: str, why: str) -> Finding:
    return error("change_refused", f"{key} cannot be changed: {why}.", "Change the value in the script itself.")
