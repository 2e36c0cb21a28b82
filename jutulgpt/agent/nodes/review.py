"""Review: a model that has seen none of the work reads the request, the ledger and the results."""

from typing import Any, Literal

from langchain_core.messages import HumanMessage, SystemMessage
from langgraph.runtime import Runtime
from pydantic import BaseModel, Field

from jutulgpt.agent.models.calls import ModelError, Models
from jutulgpt.agent.models.prompts import prompt
from jutulgpt.agent.state import Context, Draft, Outcome, State
from jutulgpt.agent.writing.repairs import another_round
from jutulgpt.agent.writing.revisions import with_revisions
from jutulgpt.checks.verdict import waive
from jutulgpt.engines.protocol import Attempt, Progress, Simulation
from jutulgpt.ledger.findings import Finding, error, errors, warning
from jutulgpt.runs.metrics import metric, metrics


class Remark(BaseModel):
    severity: Literal["error", "warning", "note"]
    message: str


class Demand(BaseModel):
    quote: str
    delivered: bool
    evidence: str = ""


class Review(BaseModel):
    demands: list[Demand] = Field(min_length=1)
    findings: list[Remark] = []


def review(state: State, runtime: Runtime[Context]) -> dict[str, Any]:
    """Have a model review a run that passed every check. A review can therefore never clear a failed check."""
    task, draft, context = state.task, state.draft, runtime.context
    models = Models.of(state, context)
    if not draft.writing and not (task.text and models.has("review")):
        return {}
    simulations = Attempt.from_bytes(state.attempt_file.read_bytes()).simulations
    if draft.writing and draft.writing.original_ledger and simulations:
        draft = with_revisions(draft, simulations[0].case.ledger)
    if any(outcome.verdict != "valid" for outcome in draft.outcomes):
        return state.with_draft(draft)
    context.progress(task, Progress(stage="reviewing"))
    found = waive(_reviewed(state, draft, simulations, models), task.waivers)
    verdict = "invalid" if errors(found) else "valid"
    outcomes = [o.model_copy(update={"verdict": verdict, "findings": [*o.findings, *found]}) for o in draft.outcomes]
    draft = draft.updated(outcomes=outcomes)
    if draft.writing and any(finding.check == "review" for finding in errors(found)):
        # What the reviewer found missing may take another fluid or other wells.
        held = draft.writing.substance and draft.writing.substance | {"fluid": [], "wells": 0}
        draft = draft.updated(writing=draft.writing.model_copy(update={"substance": held}))
        draft = another_round(state, draft, context.settings)
    return state.with_draft(draft)


def _reviewed(state: State, draft: Draft, simulations: list[Simulation], models: Models) -> list[Finding]:
    task, writing = state.task, draft.writing
    brief = prompt(
        "review_case",
        request=writing.request if writing else task.text,
        variant=draft.label,
        change=bool(writing.original if writing else task.path or task.parent),
        cases=[_evidence(*pair, bool(writing)) for pair in zip(draft.outcomes, simulations, strict=False)],
    )
    try:
        messages = [SystemMessage(prompt("review")), HumanMessage(brief)]
        return _findings(models.typed("review", f"review {state.finished + 1}.{draft.round + 1}", messages, Review))
    except ModelError as problem:
        # Nothing else vouches for the parts of a written script that code cannot compare with the request.
        severity = error if writing else warning
        return [severity("not_reviewed", f"The run was not reviewed. {problem}")]


def _evidence(outcome: Outcome, simulation: Simulation, is_written: bool) -> dict[str, Any]:
    assert simulation.result is not None
    ledger, measured = outcome.ledger, metrics(simulation.case, simulation.result, outcome.ledger)
    if is_written:
        # The run's ledger holds the request's own values too, which are no evidence that the script used them.
        sources = {entry.key: entry.source for entry in ledger}
        ledger = [entry.model_copy(update={"source": sources[entry.key]}) for entry in simulation.case.ledger]
    return {
        "ledger": [entry for entry in ledger if entry.role == "physics"],
        "results": [(name, value, metric(name).unit) for name, value in measured.items()],
        "fields": list(simulation.result.fields),
        # How the case came about would colour the review.
        "findings": [
            finding for finding in outcome.findings if finding.check not in ("repair", "ungrounded", "beyond_spec")
        ],
    }


def _findings(reply: Review) -> list[Finding]:
    return [
        error("review", f"The reviewer did not find '{demand.quote}' delivered. {demand.evidence}".strip())
        for demand in reply.demands
        if not demand.delivered
    ] + [Finding(check="review", severity=remark.severity, message=remark.message) for remark in reply.findings]
