"""Review: a model that has seen none of the work reads the request, the ledger and the results."""

from typing import Any, Literal

from langchain_core.messages import HumanMessage, SystemMessage
from langgraph.runtime import Runtime
from pydantic import BaseModel

from jutulgpt.agent.models.calls import ModelError, Models
from jutulgpt.agent.models.prompts import prompt
from jutulgpt.agent.state import Context, Outcome, State
from jutulgpt.agent.writing.repairs import another_round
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
    demands: list[Demand]
    findings: list[Remark] = []


def review(state: State, runtime: Runtime[Context]) -> dict[str, Any]:
    """Only a run that passed every check is reviewed, so a review can never clear a failed one."""
    task, draft, context = state.task, state.draft, runtime.context
    models = Models.of(state, context)
    if not (task.text and models.has("review")) or any(outcome.verdict != "valid" for outcome in draft.outcomes):
        return {}
    context.progress(task, Progress(stage="reviewing"))
    simulations = Attempt.from_bytes(state.attempt_file.read_bytes()).simulations
    cases = [_evidence(outcome, simulation) for outcome, simulation in zip(draft.outcomes, simulations, strict=False)]
    brief = prompt(
        "review_case", request=task.text, variant=draft.label, change=bool(task.path or task.parent), cases=cases
    )
    try:
        messages = [SystemMessage(prompt("review")), HumanMessage(brief)]
        found = _findings(models.typed("review", f"review {state.finished + 1}.{draft.round + 1}", messages, Review))
    except ModelError as problem:
        # Nothing else vouches for the parts of a written script that code cannot compare with the request.
        severity = error if draft.writing else warning
        found = [severity("not_reviewed", f"The run was not reviewed. {problem}")]
    found = waive(found, task.waivers)
    verdict = "invalid" if errors(found) else "valid"
    outcomes = [o.model_copy(update={"verdict": verdict, "findings": [*o.findings, *found]}) for o in draft.outcomes]
    draft = draft.model_copy(update={"outcomes": outcomes})
    if draft.writing and any(finding.check == "review" for finding in errors(found)):
        # What the reviewer found missing may take other physics, so the next attempt is not held to this one's.
        draft = draft.model_copy(update={"writing": draft.writing.model_copy(update={"substance": None})})
        draft = another_round(state, draft, context.settings)
    return state.with_draft(draft)


def _evidence(outcome: Outcome, simulation: Simulation) -> dict[str, Any]:
    assert simulation.result is not None
    measured = metrics(simulation.case, simulation.result)
    return {
        "ledger": [entry for entry in outcome.ledger if entry.role == "physics"],
        "results": [(name, value, metric(name).unit) for name, value in measured.items()],
        "fields": list(simulation.result.fields),
        "findings": outcome.findings,
    }


def _findings(reply: Review) -> list[Finding]:
    return [
        error("review", f"The reviewer did not find '{demand.quote}' delivered. {demand.evidence}".strip())
        for demand in reply.demands
        if not demand.delivered
    ] + [Finding(check="review", severity=remark.severity, message=remark.message) for remark in reply.findings]
