"""Validate: lint the program, audit the case that it builds, solve it and check the result."""

import shutil
from typing import Any

from langgraph.runtime import Runtime

from jutulgpt.agent.edit_readback import edit_findings
from jutulgpt.agent.engine_choice import on_next_engine
from jutulgpt.agent.nodes.report import preload_drawing
from jutulgpt.agent.repair import numerically_repaired
from jutulgpt.agent.state import CancelledError, Context, State
from jutulgpt.agent.verdicts import AttemptChecks
from jutulgpt.agent.writing import mpi
from jutulgpt.agent.writing.repairs import another_round, holding_substance
from jutulgpt.checks.verdict import waive
from jutulgpt.engines.packing import pack
from jutulgpt.engines.protocol import Attempt, Job, Observer, Progress
from jutulgpt.engines.registry import engine_named
from jutulgpt.ledger.findings import errors
from jutulgpt.runs.events import log_event
from jutulgpt.runs.record import write_whole


def validate(state: State, runtime: Runtime[Context]) -> dict[str, Any]:
    context = runtime.context
    checks = AttemptChecks(state)
    if state.attempt_file.exists():
        attempt = Attempt.from_bytes(state.attempt_file.read_bytes())
    else:
        attempt = _attempt(state, context, checks)
        if context.cancel.is_set() or (attempt.failure and attempt.failure.kind == "cancelled"):
            raise CancelledError
        write_whole(state.attempt_file, pack(attempt))
        context.vouch(state.attempt_file)
    outcomes = checks.outcomes(attempt)
    draft = state.draft.updated(outcomes=outcomes)
    logged = [outcome.model_dump(exclude={"ledger"}) for outcome in outcomes]
    log_event(state.folder, "attempt_judged", round=draft.round + 1, outcomes=logged)
    if draft.writing:
        return state.with_draft(another_round(state, holding_substance(draft, attempt), context.settings))
    if handed_on := on_next_engine(draft, attempt, state.task, context):
        return state.with_draft(handed_on)
    return state.with_draft(numerically_repaired(state, draft, context.settings))


def _attempt(state: State, context: Context, checks: AttemptChecks) -> Attempt:
    task, draft = state.task, state.draft
    assert draft.engine is not None and draft.program is not None
    settings = context.settings.model_copy(update={"allow_unconfined": True}) if draft.consented else context.settings
    engine = engine_named(draft.engine, settings)
    context.progress(task, Progress(stage="starting the simulator"))
    observer = Observer(checks.admit, lambda progress: context.progress(task, progress), context.cancel)
    if task.report:
        preload_drawing()
    linted = engine.lint(draft.program, draft.untrusted, observer)
    if state.is_for_mpi:
        return Attempt(findings=[*mpi.for_another_machine(linted), mpi.NOT_RUN])
    if errors(waive(linted, task.waivers)):
        return Attempt(findings=linted)
    scratch = task.workspace / "scratch"
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir()
    job = Job(
        program=draft.program,
        scratch=scratch,
        changes=draft.changes,
        solve=not task.dry_run,
        confined=draft.untrusted,
        session=task.folder.name,
        inputs=state.readable,
    )
    log_event(state.folder, "attempt_started", round=draft.round + 1, engine=engine.name)
    attempt = engine.run(job, observer)
    if draft.runs_as_copy and draft.edits and draft.source:
        linted += edit_findings(draft.source_program(), draft.edits, engine, job, attempt, context.cancel)
    return attempt.model_copy(update={"findings": [*linted, *attempt.findings]})
