"""Ask: put the assumptions that matter to the user, where there is one to ask."""

from typing import Any

from langgraph.runtime import Runtime
from langgraph.types import interrupt

from jutulgpt.agent.questions import questions_for
from jutulgpt.agent.state import Context, State
from jutulgpt.errors import UnclearError
from jutulgpt.runs.events import log_event

QUESTIONS = "questions"
"""{QUESTIONS: [Question as data]} is answered with {key: text} for each recommendation that is not accepted."""


def ask(state: State, runtime: Runtime[Context]) -> dict[str, Any]:
    draft = state.draft
    if runtime.context.answer is None or state.task.kind != "request" or state.task.parent:
        return {}
    if draft.outcomes or draft.writing:
        return {}
    try:
        planned = draft.plan()
    except UnclearError:
        return {}  # `act` meets the same fault, and reports it.
    if planned.spec is None or not (questions := questions_for(planned.ledger)):
        return {}
    replies = interrupt({QUESTIONS: [question.model_dump() for question in questions]})
    answers = [question.entry(replies[question.key]) for question in questions if replies.get(question.key)]
    log_event(state.folder, "answered", asked=[question.key for question in questions], answers=answers)
    keys = [answer.key for answer in answers]
    return {
        "drafts": [
            each.model_copy(update={"given": [*each.given, *answers], "overriding": [*each.overriding, *keys]})
            for each in state.drafts
        ]
    }
