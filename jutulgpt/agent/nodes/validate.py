"""Validate: lint the program, audit the case that it builds, solve it and check the result."""

import shutil
from typing import Any

from langgraph.runtime import Runtime

from jutulgpt.agent.judging import Judge
from jutulgpt.agent.repair import numerical_repair
from jutulgpt.agent.state import CancelledError, Context, State
from jutulgpt.checks.verdict import waive
from jutulgpt.engines.choice import engine_named
from jutulgpt.engines.packing import pack
from jutulgpt.engines.protocol import Attempt, Job, Observer, Progress
from jutulgpt.ledger.entries import by_key
from jutulgpt.ledger.findings import errors, note
from jutulgpt.runs.events import log_event
from jutulgpt.runs.record import write_whole


def validate(state: State, runtime: Runtime[Context]) -> dict[str, Any]:
    context = runtime.context
    judge = Judge(state)
    if state.attempt_file.exists():
        attempt = Attempt.from_bytes(state.attempt_file.read_bytes())
    else:
        attempt = _attempt(state, context, judge)
        if context.cancel.is_set() or (attempt.failure and attempt.failure.kind == "cancelled"):
            raise CancelledError
        write_whole(state.attempt_file, pack(attempt))
    outcomes = judge.outcomes(attempt)
    draft = state.draft
    log_event(
        state.folder,
        "attempt_judged",
        round=draft.round + 1,
        outcomes=[o.model_dump(exclude={"ledger"}) for o in outcomes],
    )
    if draft.author == "renderer" and draft.round + 1 < context.settings.rounds:  # noqa: SIM102
        if repairs := numerical_repair(draft.ledger, outcomes[0].findings, draft.round + 1):
            log_event(state.folder, "repair", entries=repairs)
            told = note(
                "repair",
                f"Attempt {draft.round + 1} was repeated with gentler solver settings. "
                + errors(outcomes[0].findings)[0].message,
            )
            update = {
                "round": draft.round + 1,
                "repairs": list(by_key([*draft.repairs, *repairs]).values()),
                "findings": [*draft.findings, told],
            }
            return state.with_draft(draft.model_copy(update=update))
    return state.with_draft(draft.model_copy(update={"outcomes": outcomes}))


def _attempt(state: State, context: Context, judge: Judge) -> Attempt:
    task, draft = state.task, state.draft
    assert draft.engine is not None and draft.program is not None
    engine = engine_named(draft.engine, context.settings)
    context.progress(task, Progress(stage="starting the simulator"))
    linted = engine.lint(draft.program, confined=draft.untrusted)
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
        inputs=[task.workspace / "program"] if task.parent and draft.kind == "script" else [],
    )
    log_event(state.folder, "attempt_started", round=draft.round + 1, engine=engine.name)
    attempt = engine.run(job, Observer(judge.admit, lambda progress: context.progress(task, progress), context.cancel))
    return attempt.model_copy(update={"findings": [*linted, *attempt.findings]})
