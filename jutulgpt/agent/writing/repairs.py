"""What the writer is told after an attempt, and what is learnt when a repair works."""

from typing import Any

from jutulgpt.agent.models.prompts import prompt
from jutulgpt.agent.run_ledger import numerical_choice
from jutulgpt.agent.state import Draft, State
from jutulgpt.agent.writing.revisions import diff_of
from jutulgpt.checks.requested import has_stated_substance, substance
from jutulgpt.engines.protocol import Attempt
from jutulgpt.ledger.findings import errors, note
from jutulgpt.runs.events import log_event
from jutulgpt.settings import Settings

BEYOND_REPAIR = frozenset({"unavailable", "lint_failed"})
NO_LESSON = frozenset({"review", "stated_value", "cheating_repair"})
"""These belong to one request, and would mislead in another."""


def another_round(state: State, draft: Draft, settings: Settings) -> Draft:
    """Return the draft with the errors to mend, or as it is where it has none or the rounds are spent."""
    findings = list(dict.fromkeys(f for outcome in draft.outcomes for f in outcome.findings if f.severity != "note"))
    faults = errors(findings)
    if not faults or draft.round + 1 >= settings.rounds or any(fault.check in BEYOND_REPAIR for fault in faults):
        return draft
    assert draft.writing is not None and draft.program is not None
    from jutulgpt.knowledge.lessons import Lessons

    verdict = next(outcome.verdict for outcome in draft.outcomes if outcome.verdict != "valid")
    feedback = prompt(
        "repair",
        verdict=verdict,
        rounds=settings.rounds - draft.round - 1,
        findings=[*faults, *(f for f in findings if f not in faults)][:10],
        output=Attempt.from_bytes(state.attempt_file.read_bytes()).output[-1500:] if verdict == "failed" else "",
        lessons=Lessons(settings).recall(faults[0].message),
    )
    log_event(state.folder, "repair", feedback=feedback)
    told = note("repair", f"Attempt {draft.round + 1} went back to the model. {faults[0].message[:300]}")
    reason = f"The language model rewrote the script after: {faults[0].message[:300]}"
    repair = numerical_choice(f"repairs.{draft.round + 1}", faults[0].check, reason)
    faulty: dict[str, Any] = {"feedback": feedback}
    if fault := next((fault for fault in faults if fault.check not in NO_LESSON), None):
        faulty |= {"fault": fault, "faulty_script": draft.program.read_text(encoding="utf-8")}
    return draft.updated(
        writing=draft.writing.model_copy(update=faulty),
        round=draft.round + 1,
        findings=[*draft.findings, told],
        repairs=[*draft.repairs, repair],
        outcomes=[],
    )


def holding_substance(draft: Draft, attempt: Attempt) -> Draft:
    """Remember the first case that was built with the schedule and the physics that were asked for."""
    assert draft.writing is not None
    if draft.writing.substance or len(attempt.simulations) != 1:
        return draft
    case, checks = attempt.simulations[0].case, {f.check for f in errors(draft.outcomes[0].findings)}
    if not has_stated_substance(draft.ledger, case):
        return draft
    held = substance(case) | ({"duration": 0.0} if "duration_range" in checks else {})
    return draft.updated(writing=draft.writing.model_copy(update={"substance": held}))


def learn(draft: Draft, settings: Settings) -> None:
    writing = draft.writing
    if writing and writing.fault and draft.program:
        fix = diff_of(writing.faulty_script, draft.program.read_text(encoding="utf-8"), draft.program.name)
        if fix and all(outcome.verdict == "valid" for outcome in draft.outcomes):
            from jutulgpt.knowledge.lessons import Lessons

            Lessons(settings).add(writing.fault.message, fix)
