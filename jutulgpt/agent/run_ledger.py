"""One ledger from what was planned, what was edited and what the engine read from the case that it built."""

from pathlib import Path

from jutulgpt.agent.state import Draft
from jutulgpt.engines.case import Case
from jutulgpt.ledger.edits import Value
from jutulgpt.ledger.entries import Entry, by_key, is_array_summary
from jutulgpt.ledger.findings import Finding
from jutulgpt.ledger.origins import Assumption, Formula, Line, Override, Simulator


def numerical_choice(key: str, value: Value, reason: str, unit: str = "") -> Entry:
    """Return an entry for something that we chose about how a case is run, and that is no part of its physics."""
    return Entry(key=key, value=value, unit=unit, source="assumed", origin=Assumption(reason), role="numerical")


def as_edited(entry: Entry, edit: Entry) -> Entry:
    """Return an entry that an edit brought about, with the source and the origin of that edit."""
    return entry.model_copy(update={"source": edit.source, "origin": edit.origin})


def _credited(entry: Entry, draft: Draft) -> Entry:
    """Return an entry of the built case, credited to the user only where the user wrote the line that supplied it."""
    if entry.source != "user" or draft.author == "user":
        return entry
    if draft.author == "renderer":
        return entry.model_copy(
            update={"source": "derived", "origin": entry.origin.worded(f"the spec, at {entry.evidence}")}
        )
    if draft.writing and draft.writing.users_script and draft.program:
        origin = entry.origin
        changed = {(draft.program.name, line) for line in draft.writing.changed_lines}
        if not isinstance(origin, Line) or (Path(origin.file or "").name, origin.line) not in changed:
            return entry
    origin = Assumption(f"chosen by the language model, at {entry.evidence}")
    return entry.model_copy(update={"source": "assumed", "origin": origin})


def full_ledger(draft: Draft, built: list[Entry]) -> list[Entry]:
    """Return the draft's entries and edits, with those of the built case that the draft does not have."""
    ledger, edits = by_key([*draft.ledger, *draft.terms, *draft.repairs]), by_key(draft.edits)
    for entry in built:
        if edit := edits.get(entry.key):
            ledger[entry.key] = as_edited(entry, edit)
        elif entry.key not in ledger:
            ledger[entry.key] = _credited(entry, draft)
        elif is_array_summary(entry.value) and not is_array_summary(ledger[entry.key].value):
            # The stated number is a mean or a background. The hash of the whole field is worth keeping beside it.
            key = f"{entry.key}.field"
            ledger[key] = _credited(entry, draft).model_copy(update={"key": key})
    return list((ledger | {key: edit for key, edit in edits.items() if key not in ledger}).values())


def fluid_entries(case: Case) -> list[Entry]:
    """Return each phase's density and viscosity as the simulator has them at the start, whatever they came from."""
    origin = Simulator("read back from the simulator: the mean over the pore volume at the start")
    return [
        Entry(
            key=f"built.{phase.name}.{name}",
            value=float(values @ case.pore_volume / case.pore_volume.sum()),
            unit=unit,
            source="derived",
            origin=origin,
        )
        for phase in case.phases
        for name, values, unit in (("density", phase.density, "kg/m^3"), ("viscosity", phase.viscosity, "Pa*s"))
        if values is not None and case.pore_volume.sum() > 0
    ]


def with_pressure_limits(ledger: list[Entry]) -> list[Entry]:
    """Return the ledger with `wells.NAME.bhp` as a deck has it: the well's target or, on rate control, its limit."""
    entries = by_key(ledger)
    for key, limit in by_key(ledger).items():
        setting = key.removesuffix("_limit")
        is_stated = key.endswith(".bhp_limit") and limit.value is not None and limit.source != "inherited"
        if is_stated and setting in entries and entries[setting].value is None:
            origin = Formula(f"= {key}: the well is on rate control, so this is a limit and not a target", (key,))
            entries[setting] = limit.model_copy(update={"key": setting, "source": "derived", "origin": origin})
    return list(entries.values())


def waiver_entries(findings: list[Finding]) -> list[Entry]:
    waived = {finding.check: finding.waived for finding in findings if finding.waived}
    return [
        Entry(
            key=f"waivers.{check}", value=reason, unit="", source="user", origin=Override(f"--waive {check}={reason}")
        )
        for check, reason in waived.items()
    ]


def thread_entries(threads: int) -> list[Entry]:
    """Return an entry for more threads than one, since those move a result within the solver's tolerances."""
    return [numerical_choice("solver.threads", threads, "the setting `threads`", unit="1")] if threads > 1 else []
