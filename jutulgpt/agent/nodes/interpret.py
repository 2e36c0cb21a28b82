"""Interpret: read a task into one draft for each of its variants."""

import functools
import itertools
import re
from pathlib import Path
from typing import Any

from langgraph.runtime import Runtime

from jutulgpt.agent.kept_assumptions import assumed_anew, kept_assumptions, kept_in_study
from jutulgpt.agent.models.calls import ModelError, Models
from jutulgpt.agent.overrides import is_spec_key, scaled, stacked
from jutulgpt.agent.programs import current_ledger, with_program_of
from jutulgpt.agent.readers import parse_change, parse_request
from jutulgpt.agent.reading.claims import ParsedRequest
from jutulgpt.agent.state import Context, Draft, State, Task, Writing
from jutulgpt.agent.terms import with_terms
from jutulgpt.engines.protocol import Progress
from jutulgpt.engines.registry import written_kind
from jutulgpt.errors import UnclearError
from jutulgpt.ledger.edits import Scale
from jutulgpt.ledger.entries import Entry, by_key
from jutulgpt.ledger.findings import error, errors, note
from jutulgpt.ledger.origins import Inference, StudyChoice
from jutulgpt.planning.planner import plan, plan_variants
from jutulgpt.planning.rulebook import is_assumed_input
from jutulgpt.runs.events import log_event
from jutulgpt.runs.record import Run
from jutulgpt.spec.assignments import parse_block
from jutulgpt.spec.yaml_files import read_spec


def interpret(state: State, runtime: Runtime[Context]) -> dict[str, Any]:
    task, context = state.task, runtime.context
    context.progress(task, Progress(stage="reading"))
    if task.problem:
        return {"drafts": [Draft(kind=task.kind).ended("failed", error("unreadable_input", task.problem))]}
    models = Models.of(state, context)
    try:
        starts = _starting_points(task, models)
        edited = [_edited(draft, task) for start in starts for draft in _reworded(start, task, context, models)]
        drafts = _comparable([_keeping_assumptions(with_terms(draft, task), task) for draft in edited])
    except ModelError as problem:
        drafts = [Draft(kind=task.kind).ended("failed", error(problem.check, str(problem)))]
    except UnclearError as problem:
        drafts = [Draft(kind=task.kind).ended("unclear", error("unclear", str(problem)))]
    log_event(task.folder, "interpreted", cases=[draft.label for draft in drafts])
    return {"drafts": drafts}


def _comparable(drafts: list[Draft]) -> list[Draft]:
    """Give variants the same assumptions, so that only what was varied differs."""
    if len(drafts) == 1 or any(draft.source or draft.writing or draft.outcomes for draft in drafts):
        return drafts
    plans = plan_variants([draft.given for draft in drafts], drafts[0].base, drafts[0].overriding)
    return [
        draft.updated(given=planned.ledger, findings=[*draft.findings, *planned.findings])
        for draft, planned in zip(drafts, plans, strict=True)
    ]


def _starting_points(task: Task, models: Models) -> list[Draft]:
    blank = Draft(kind=task.kind, untrusted=task.untrusted, base=task.base)
    if task.parent:
        return [_from_parent(Run(task.parent), task)]
    if task.path and task.kind == "spec":
        return [blank.updated(label=v.name, given=v.entries) for v in read_spec(task.path)]
    if task.path:
        return [blank.updated(source=task.path)]
    text = (task.text or "").removesuffix(task.change)
    block, words = parse_block(text)
    if block and not task.attachments and _determines_everything(block, task.base):
        if added := re.search(r"\w.*", _after_block(text)):
            raise UnclearError(f"'{added[0]:.80}' comes after lines that fix every value. Give a change with -p.")
        unread = note("reproduction", "The `key = value` lines fix every value, so the words above them were not read.")
        return [blank.updated(given=block, findings=[unread] if words.strip() else [])]
    reading = parse_request(words, task.attachments, models) if words.strip() or task.attachments else ParsedRequest()
    return _variants(blank.updated(given=block), reading, task, is_change=False)


def _after_block(text: str) -> str:
    """Return the lines that follow the last `key = value` line."""
    lines = itertools.takewhile(lambda line: not parse_block(line)[0], reversed(text.splitlines()))
    return "\n".join(reversed(list(lines)))


def _determines_everything(block: list[Entry], base: Path) -> bool:
    return all(entry.source != "assumed" for entry in plan(block, base).ledger)


def _from_parent(parent: Run, task: Task) -> Draft:
    header, ledger = parent.header, by_key(parent.ledger)
    edits = [ledger[key].model_copy(update={"value": value}) for key, value in header.changes.items() if key in ledger]
    draft = Draft(kind=header.kind, edits=edits, untrusted=header.untrusted or task.untrusted, base=parent.folder)
    if parent.plan and header.author != "model":
        if task.keep_assumptions or not (task.text or task.edits):
            return draft.updated(given=kept_in_study(parent.plan, [edit.key for edit in task.edits]))
        return draft.updated(given=list(filter(_is_lasting, parent.plan)))
    stated = [entry for entry in parent.ledger if header.author == "model" and entry.source == "user"]
    draft = draft.updated(kind=header.program_kind.name, author=header.author, only=header.simulation, ledger=stated)
    return with_program_of(parent, draft, task)


def _is_lasting(entry: Entry) -> bool:
    """Return whether planning could not find the value again: it was stated, inferred, or chosen by a study."""
    return entry.source == "user" or is_assumed_input(entry) or isinstance(entry.origin, StudyChoice | Inference)


def _keeping_assumptions(draft: Draft, task: Task) -> Draft:
    """Keep what the earlier run assumed, and say which values have to follow the change."""
    if not task.parent or task.keep_assumptions or draft.source or draft.writing or draft.outcomes:
        return draft
    earlier = Run(task.parent).plan
    draft = draft.updated(given=[*kept_assumptions(earlier, draft.overriding), *draft.given])
    try:
        planned = draft.plan()
    except UnclearError:
        return draft  # `act` meets the same fault, and reports it.
    return draft.noting(*assumed_anew(earlier, planned.ledger)) if planned.spec else draft


def _variants(draft: Draft, reading: ParsedRequest, task: Task, is_change: bool) -> list[Draft]:
    """Return the draft with what was read: one for each variant, or a single one that is unclear."""
    draft = draft.updated(findings=[*draft.findings, *reading.findings])
    if errors(reading.findings):
        return [draft.updated(ledger=reading.entries).ended("unclear")]
    if reading.beyond_spec or (task.write == "model" and task.text):
        if draft.program_kind not in (None, written_kind()):
            raise UnclearError(
                f"A {draft.kind} can be changed only in the values of its ledger; no script is written for it."
            )
        earlier = Run(task.parent).request if task.parent and draft.source is None else None
        request = f"{earlier}\nThen: {task.text}" if earlier else str(task.text)
        is_users = draft.source is not None and draft.author == "user"
        writing = Writing(request=request, demands=reading.beyond_spec, users_script=is_users)
        draft = draft.updated(writing=writing, author="model", kind=written_kind().name, only=None)
    variants = reading.variants.items() if reading.variants else [(draft.label, [])]
    return [_with(draft, [*reading.entries, *own], task, is_change).updated(label=label) for label, own in variants]


def _reworded(draft: Draft, task: Task, context: Context, models: Models) -> list[Draft]:
    """Apply the words that come with a file or an earlier run."""
    words = task.text if task.path or task.parent else task.change
    if not words or draft.outcomes:
        return [draft]
    ledger = Run(task.parent).ledger if task.parent else current_ledger(draft, task, context)
    reading = parse_change(words, ledger, models)
    if reading.beyond_spec or task.write == "model":
        known = {key: entry.value for key, entry in by_key(ledger).items()}
        reading.entries = [scaled(e, known.get(e.key)) if isinstance(e.value, Scale) else e for e in reading.entries]
    return _variants(draft, reading, task, is_change=True)


def _edited(draft: Draft, task: Task) -> Draft:
    return draft if draft.outcomes else _with(draft, task.edits, task, override=True)


def _values_before(draft: Draft, task: Task) -> dict[str, Any]:
    """Return the values that a factor multiplies: the earlier run's, even if they would now be assumed otherwise."""
    assumed = [entry for entry in Run(task.parent).plan if entry.source == "assumed"] if task.parent else []
    return {entry.key: entry.value for entry in plan([*assumed, *draft.given], draft.base, draft.overriding).ledger}


def _with(draft: Draft, entries: list[Entry], task: Task, override: bool) -> Draft:
    """Return the draft with the entries: a spec's own keys to be planned, and any other to edit the built case."""
    given, edits = list(draft.given), list(draft.edits)
    before = functools.cache(lambda: _values_before(draft, task))
    for entry in stacked(entries):
        if not draft.writing and (draft.source or not is_spec_key(entry.key)):
            edits.append(entry)
        elif isinstance(entry.value, Scale):
            given.append(scaled(entry, before().get(entry.key)))
        else:
            given.append(entry)
    overriding = [*draft.overriding, *(entry.key for entry in entries if override)]
    return draft.updated(given=given, edits=stacked(edits), overriding=overriding)
