"""Act, where a language model writes or repairs the script."""

import shutil
from pathlib import Path
from typing import Any

from langchain_core.messages import BaseMessage, messages_from_dict, messages_to_dict
from langgraph.runtime import Runtime
from langgraph.types import interrupt

from jutulgpt.agent.engine_choice import choose_engine, on_engine
from jutulgpt.agent.models.calls import ModelError, Models
from jutulgpt.agent.models.estimate import cost_estimate
from jutulgpt.agent.models.prompts import prompt
from jutulgpt.agent.programs import copy_script, first_case
from jutulgpt.agent.state import Context, Draft, State, Writing
from jutulgpt.agent.writing import mpi
from jutulgpt.agent.writing.conversation import opening, with_feedback, write_script
from jutulgpt.agent.writing.revisions import changed_lines, diff_of, original_values
from jutulgpt.agent.writing.tools import Toolbox
from jutulgpt.checks.demands import DEMAND
from jutulgpt.engines.protocol import Progress
from jutulgpt.engines.registry import AUTO, script_engine, written_kind
from jutulgpt.engines.workers.confinement import obstacle
from jutulgpt.errors import read_text
from jutulgpt.ledger.entries import by_key
from jutulgpt.ledger.findings import error, errors, note
from jutulgpt.limits import MAX_REQUEST_BYTES
from jutulgpt.runs.events import log_event
from jutulgpt.runs.record import Run, write_whole
from jutulgpt.runs.sealing import write_header

CONSENT = "run_unconfined"
"""The question {CONSENT: why code cannot be confined here} is answered with {CONSENT: True} to go on."""


def write(state: State, runtime: Runtime[Context]) -> dict[str, Any]:
    task, draft, context = state.task, state.draft, runtime.context
    write_header(state.folder, state.header())
    models = Models.of(state, context)
    if draft.round == 0 and (draft := _ready(state, context, models)).outcomes:
        return state.with_draft(draft)
    assert draft.writing is not None and draft.program is not None
    context.progress(task, Progress(stage="repairing the script" if draft.round else "writing the script"))
    if draft.round == 0 and not state.is_for_mpi:
        script_engine().load(context.settings).warm(confined=True)
    toolbox = Toolbox(context.settings, state.folder, draft.program.with_name(f".linted{written_kind().suffix}"))
    try:
        name = f"write {state.finished + 1}.{draft.round + 1}"
        script, messages = write_script(models, toolbox, _conversation(state, draft, toolbox), name, tier=draft.round)
    except ModelError as problem:
        kept = draft if draft.round else draft.updated(program=None)
        return state.with_draft(kept.ended("failed", error(problem.check, str(problem))))
    write_whole(draft.program, script.rstrip() + "\n")
    log_event(state.folder, "program_ready", engine=draft.engine, author=draft.author, script=script)
    writing = draft.writing.model_copy(update={"conversation": messages_to_dict(messages)})
    if writing.original is not None:
        write_whole(state.folder / "changes.diff", diff_of(writing.original, script, draft.program.name))
        writing.changed_lines = changed_lines(writing.original, script)
    if state.is_for_mpi:
        launcher = written_kind().open(draft.program).mpi_launcher(f"program/{draft.program.name}")
        if launcher is None:
            return state.with_draft(draft.ended("invalid", mpi.NOT_CONVERTED))
        write_whole(state.folder / mpi.LAUNCHER, launcher)
    return state.with_draft(draft.updated(writing=writing))


def _ready(state: State, context: Context, models: Models) -> Draft:
    """Find out whether the script could run at all before anything is spent on it."""
    task, draft, writing = state.task, state.draft, state.draft.writing
    assert writing is not None
    stated = [entry for entry in by_key(draft.given).values() if entry.source in ("user", "derived")]
    draft = draft.updated(ledger=stated)
    engine = script_engine()
    is_allowed = task.engine in (AUTO, engine.name)
    if not is_allowed or not models.has("write"):
        needs = "needs a language model: give one with --model" if is_allowed else f"runs on {engine.title} only"
        return draft.ended("unclear", error("unclear", f"A script that a model writes {needs}."))
    draft = on_engine(draft, choose_engine(task, context, lambda _: [], [engine.name]), task, "unclear")
    if task.dry_run:
        unwritten = note("dry_run", "The language model was not asked for the script.")
        return draft.ended("planned", unwritten, *cost_estimate(models, written=True))
    if errors(draft.findings):
        return draft
    if (hindrance := obstacle()) and not context.settings.allow_unconfined:
        if not interrupt({CONSENT: hindrance}).get(CONSENT):
            refusal = f"Code from a language model cannot be confined here, so it was not run. {hindrance}"
            return draft.ended("failed", error("unconfined", refusal, "Pass --allow-unconfined to accept the risk."))
        draft = draft.updated(consented=True)
    return _with_place(draft, writing, state, context)


def _with_place(draft: Draft, writing: Writing, state: State, context: Context) -> Draft:
    """Return the draft with the script's path, in a folder of its own among copies of the user's files."""
    place = state.task.private / "written"
    if draft.source:
        attempt = first_case(draft, state.task, context)
        program = copy_script(draft.source, attempt.files, place)
        built = attempt.simulations[0].case.ledger if attempt.simulations else []
        values = original_values(built, Run(state.task.parent).ledger if state.task.parent else None)
        original = {"original": read_text(draft.source, MAX_REQUEST_BYTES), "original_ledger": values}
        writing = writing.model_copy(update=original)
    else:
        program = place / "program" / script_engine().load(context.settings).program_name
        program.parent.mkdir(parents=True, exist_ok=True)
    for entry in draft.given:
        if isinstance(entry.value, dict) and (named := draft.base / entry.value.get("file", "")).is_file():
            shutil.copyfile(named, program.with_name(named.name))
    return draft.updated(program=program, writing=writing, untrusted=True)


def _conversation(state: State, draft: Draft, toolbox: Toolbox) -> list[BaseMessage]:
    writing = draft.writing
    assert writing is not None and draft.program is not None
    if writing.conversation:
        return with_feedback(messages_from_dict(writing.conversation), writing.feedback)
    folder: Path = draft.program.parent
    brief = prompt(
        "write_brief",
        request=writing.request,
        variant=draft.label,
        for_mpi=state.is_for_mpi,
        stated=[entry for entry in draft.ledger if entry in draft.given and not entry.key.startswith(DEMAND)],
        script=writing.original,
        files=sorted(path.name for path in folder.iterdir() if path != draft.program and path.name[0] != "."),
        passages=toolbox.use("search_docs", {"query": " ".join(writing.demands) or writing.request[:400]}),
    )
    return opening(brief)
