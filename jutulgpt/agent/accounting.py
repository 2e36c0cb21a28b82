"""One ledger from what was planned, what was edited and what the engine read from the case that it built."""

from pathlib import Path
from typing import Any

from jutulgpt.agent.state import Draft
from jutulgpt.engines.case import Case
from jutulgpt.errors import UnclearError
from jutulgpt.ledger.edits import Scale
from jutulgpt.ledger.entries import Entry, by_key, is_array_summary
from jutulgpt.ledger.findings import Finding
from jutulgpt.ledger.origins import Assumption, Formula, Line, Override, Simulator


def scaled(edit: Entry, current: Any) -> Entry:
    """An edit by a factor, as the value that it comes to."""
    factor = edit.value.times
    value: Any
    if isinstance(current, Scale):
        value = Scale(current.times * factor)
    elif isinstance(current, list) and all(isinstance(number, int | float) for number in current):
        value = [number * factor for number in current]
    elif isinstance(current, int | float):
        value = current * factor
    else:
        raise UnclearError(f"{edit.key} has no number to multiply by {factor:g} ({edit.evidence}).")
    return edit.model_copy(update={"value": value})


def stacked(edits: list[Entry]) -> list[Entry]:
    """One edit for each key, with a factor applied to the edit before it."""
    held: dict[str, Entry] = {}
    for edit in edits:
        held[edit.key] = (
            scaled(edit, held[edit.key].value) if edit.key in held and isinstance(edit.value, Scale) else edit
        )
    return list(held.values())


def _credited(entry: Entry, draft: Draft) -> Entry:
    """What the engine says the program supplied is the user's only where the user wrote those lines."""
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
    ledger, edits = by_key([*draft.ledger, *draft.repairs]), by_key(draft.edits)
    for entry in built:
        if edit := edits.get(entry.key):
            ledger[entry.key] = entry.model_copy(update={"source": edit.source, "origin": edit.origin})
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
    """As in a deck, `wells.NAME.bhp` is the well's pressure setting: its target or, on rate control, its limit."""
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
    """More threads than one move a result, within the solver's tolerances."""
    entry = Entry(
        key="solver.threads",
        value=threads,
        source="assumed",
        origin=Assumption("the setting `threads`"),
        role="numerical",
    )
    return [entry] * (threads > 1)
