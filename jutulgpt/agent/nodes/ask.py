"""Ask: put the assumptions that matter to the user, where there is one to ask."""

from typing import Any

from langgraph.runtime import Runtime
from langgraph.types import interrupt

from jutulgpt.agent.questions import MOST_QUESTIONS, Question, questions_for
from jutulgpt.agent.state import Context, Draft, State
from jutulgpt.errors import UnclearError
from jutulgpt.ledger.entries import Entry
from jutulgpt.runs.events import log_event

QUESTION = "question"
"""The key of a question and of its answer's text. An answer with no text accepts the recommendation."""


def ask(state: State, runtime: Runtime[Context]) -> dict[str, Any]:
    """Ask the questions one at a time, since an answer can change what is recommended next."""
    task, draft = state.task, state.draft
    if runtime.context.answer is None or task.kind != "request" or task.parent or draft.outcomes or draft.writing:
        return {}
    asked: list[str] = []
    settled: list[Entry] = []
    while len(asked) < MOST_QUESTIONS and (question := _next_question(_settling(draft, settled), asked)):
        reply = interrupt({QUESTION: question.model_dump()}).get(QUESTION)
        asked.append(question.key)
        settled += [question.entry(reply)] if reply else question.assumptions
    if asked:
        log_event(state.folder, "answered", asked=asked, answers=settled)
    return {"drafts": [_settling(each, settled) for each in state.drafts]}


def _settling(draft: Draft, entries: list[Entry]) -> Draft:
    overriding = [*draft.overriding, *(entry.key for entry in entries if entry.source == "user")]
    return draft.updated(given=[*draft.given, *entries], overriding=overriding)


def _next_question(draft: Draft, asked: list[str]) -> Question | None:
    try:
        planned = draft.plan()
    except UnclearError:
        return None  # `act` meets the same fault, and reports it.
    questions = questions_for(planned.ledger) if planned.spec else []
    return next((question for question in questions if question.key not in asked), None)
