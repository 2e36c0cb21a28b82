"""Interpret: read a task into one draft for each of its variants."""

import re
import shutil
from pathlib import Path
from typing import Any

from langgraph.runtime import Runtime

from jutulgpt.agent.accounting import is_factor, scaled, stacked
from jutulgpt.agent.models.calls import ModelError, Models
from jutulgpt.agent.nodes.programs import current_ledger
from jutulgpt.agent.overrides import is_spec_key
from jutulgpt.agent.reading.claims import Reading
from jutulgpt.agent.state import Context, Draft, State, Task, Writing
from jutulgpt.agent.understanding import understand_change, understand_request
from jutulgpt.engines.protocol import Progress
from jutulgpt.errors import UnclearError
from jutulgpt.ledger.entries import VARIED, Entry, by_key
from jutulgpt.ledger.findings import error, errors, note
from jutulgpt.runs.events import log_event
from jutulgpt.runs.record import Run
from jutulgpt.spec.assignments import parse_block
from jutulgpt.spec.planning import plan, plan_variants
from jutulgpt.spec.yaml_files import read_spec

PROPERTY = re.compile(r"(rock|curves|solver|fluid\.(water|oil|gas))\.|grid\.(cells|n[xy])$")
OPERATION = re.compile(r"(.*\.)?wells\.[^.]+\.rate|schedule\.duration|grid\.size|rock\.permeability")


def interpret(state: State, runtime: Runtime[Context]) -> dict[str, Any]:
    task, context = state.task, runtime.context
    context.progress(task, Progress(stage="reading"))
    if task.problem:
        return {"drafts": [Draft(kind=task.kind).ended("failed", error("unreadable_input", task.problem))]}
    models = Models.of(state, context)
    try:
        starts = _starting_points(task, models)
        drafts = _comparable([_edited(d, task) for start in starts for d in _reworded(start, task, context, models)])
    except ModelError as problem:
        drafts = [Draft(kind=task.kind).ended("failed", error(problem.check, str(problem)))]
    except UnclearError as problem:
        drafts = [Draft(kind=task.kind).ended("unclear", error("unclear", str(problem)))]
    log_event(task.folder, "interpreted", cases=[draft.label for draft in drafts])
    return {"drafts": drafts}


def _comparable(drafts: list[Draft]) -> list[Draft]:
    """Variants share their assumptions, so that only what was varied differs."""
    if len(drafts) == 1 or any(draft.source or draft.writing or draft.outcomes for draft in drafts):
        return drafts
    plans = plan_variants([draft.given for draft in drafts], drafts[0].base, drafts[0].overriding)
    return [
        draft.model_copy(update={"given": planned.ledger, "findings": [*draft.findings, *planned.findings]})
        for draft, planned in zip(drafts, plans, strict=True)
    ]


def _starting_points(task: Task, models: Models) -> list[Draft]:
    blank = Draft(kind=task.kind, untrusted=task.untrusted, base=task.base)
    if task.parent:
        return [_from_parent(Run(task.parent), task)]
    if task.path and task.kind == "spec":
        return [blank.model_copy(update={"label": v.name, "given": v.entries}) for v in read_spec(task.path)]
    if task.path:
        return [blank.model_copy(update={"source": task.path})]
    block, words = parse_block(task.text or "")
    if block and not task.attachments and _determines_everything(block, task.base):
        unread = note("reproduction", "The `key = value` lines fix every value, so the words above them were not read.")
        return [blank.model_copy(update={"given": block, "findings": [unread] if words.strip() else []})]
    reading = understand_request(words, task.attachments, models) if words.strip() or task.attachments else Reading()
    return _variants(blank.model_copy(update={"given": block}), reading, task)


def _determines_everything(block: list[Entry], base: Path) -> bool:
    return all(entry.source != "assumed" for entry in plan(block, base).ledger)


def _from_parent(parent: Run, task: Task) -> Draft:
    header, ledger = parent.header, by_key(parent.ledger)
    edits = [ledger[key].model_copy(update={"value": value}) for key, value in header.changes.items() if key in ledger]
    draft = Draft(kind=header.kind, edits=edits, untrusted=header.untrusted or task.untrusted, base=parent.folder)
    if parent.plan and header.author != "model":
        # What a study fitted or chose is not assumed anew, or a forecast would lose its history match.
        given = [e for e in parent.plan if task.keep_assumptions or e.source == "user" or e.evidence.startswith(VARIED)]
        held = _held(parent, [edit.key for edit in task.edits]) if not task.text else []
        return draft.model_copy(update={"given": [*held, *given]})
    # The copy is run, so that nothing the program writes can land in its parent's record.
    shutil.copytree(parent.folder / "program", task.workspace / "program", dirs_exist_ok=True)
    source = task.workspace / str(header.program)
    kind = "deck" if header.kind == "deck" else "script"
    stated = [entry for entry in parent.ledger if header.author == "model" and entry.source == "user"]
    known = {"kind": kind, "source": source, "author": header.author, "only": header.simulation, "ledger": stated}
    return draft.model_copy(update=known)


def _held(parent: Run, changed: list[str]) -> list[Entry]:
    """A change to the rock or the fluid should show its own effect, so the operation is not assumed anew for it."""
    if not all(map(PROPERTY.match, changed)):
        return []
    return [e for e in parent.plan if e.source == "assumed" and e.value is not None and OPERATION.fullmatch(e.key)]


def _variants(draft: Draft, reading: Reading, task: Task) -> list[Draft]:
    """The draft with what was read: one for each variant, or a single one that is unclear."""
    draft = draft.model_copy(update={"findings": [*draft.findings, *reading.findings]})
    if errors(reading.findings):
        return [draft.model_copy(update={"ledger": reading.entries}).ended("unclear")]
    if reading.beyond_spec or (task.write == "model" and task.text):
        if draft.kind == "deck":
            raise UnclearError("A deck can be changed only in the values of its ledger; no script is written for it.")
        earlier = Run(task.parent).request if task.parent and draft.source is None else None
        request = f"{earlier}\nThen: {task.text}" if earlier else str(task.text)
        is_users = draft.source is not None and draft.author == "user"
        writing = Writing(request=request, demands=reading.beyond_spec, users_script=is_users)
        draft = draft.model_copy(update={"writing": writing, "author": "model", "kind": "script", "only": None})
    is_change = bool(task.path or task.parent)
    variants = reading.variants.items() if reading.variants else [(draft.label, [])]
    return [
        _with(draft, [*reading.entries, *own], is_change).model_copy(update={"label": label}) for label, own in variants
    ]


def _reworded(draft: Draft, task: Task, context: Context, models: Models) -> list[Draft]:
    """Apply the words that come with a file or an earlier run."""
    if not task.text or not (task.path or task.parent):
        return [draft]
    ledger = Run(task.parent).ledger if task.parent else current_ledger(draft, task, context)
    reading = understand_change(task.text, ledger, models)
    changed = [entry.key for entries in (reading.entries, *reading.variants.values()) for entry in entries]
    if task.parent and draft.source is None:
        draft = draft.model_copy(update={"given": [*_held(Run(task.parent), changed), *draft.given]})
    if reading.beyond_spec or task.write == "model":
        known = {key: entry.value for key, entry in by_key(ledger).items()}
        reading.entries = [scaled(e, known.get(e.key)) if is_factor(e.value) else e for e in reading.entries]
    return _variants(draft, reading, task)


def _edited(draft: Draft, task: Task) -> Draft:
    return draft if draft.outcomes else _with(draft, task.edits, override=True)


def _with(draft: Draft, entries: list[Entry], override: bool) -> Draft:
    """A spec's own keys are planned. Any other is one that the engine supplies, so it changes in the built case."""
    given, edits = list(draft.given), list(draft.edits)
    for entry in entries:
        if not draft.writing and (draft.source or not is_spec_key(entry.key)):
            edits.append(entry)
        elif is_factor(entry.value):
            current = by_key(plan(given, draft.base).ledger).get(entry.key)
            given.append(scaled(entry, current.value if current else None))
        else:
            given.append(entry)
    overriding = [*draft.overriding, *(entry.key for entry in entries if override)]
    return draft.model_copy(update={"given": given, "edits": stacked(edits), "overriding": overriding})
