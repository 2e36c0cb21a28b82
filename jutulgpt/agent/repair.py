"""Numerical repair: gentler solver settings for a spec whose solve did not get through."""

from jutulgpt.agent.state import Draft, State
from jutulgpt.checks.scales import in_time
from jutulgpt.ledger.entries import Entry, by_key
from jutulgpt.ledger.findings import Finding, errors, note
from jutulgpt.ledger.origins import Assumption
from jutulgpt.runs.events import log_event
from jutulgpt.settings import Settings

SOLVER_TROUBLE = frozenset({"schedule_incomplete", "mass_balance"})
GENTLER = {"solver.max_step": 0.25, "solver.first_step": 0.1, "solver.max_iterations": 1.5, "solver.max_cuts": 1.5}
COUNTS = ("solver.max_iterations", "solver.max_cuts")


def numerically_repaired(state: State, draft: Draft, settings: Settings) -> Draft:
    """Return the draft set for another attempt, or as it is where none is due."""
    attempt, findings = draft.round + 1, draft.outcomes[0].findings
    if draft.author != "renderer" or attempt >= settings.rounds:
        return draft
    if not (repairs := gentler_settings(draft.ledger, findings, attempt)):
        return draft
    log_event(state.folder, "repair", entries=repairs)
    told = note("repair", f"Attempt {attempt} was repeated with gentler solver settings. {errors(findings)[0].message}")
    return draft.updated(
        round=attempt,
        repairs=list(by_key([*draft.repairs, *repairs]).values()),
        findings=[*draft.findings, told],
        outcomes=[],
    )


def gentler_settings(plan: list[Entry], findings: list[Finding], attempt: int) -> list[Entry]:
    """Return new values for the solver's settings that the user did not state, or none where they would not help."""
    trouble = next((finding for finding in errors(findings) if finding.check in SOLVER_TROUBLE), None)
    if trouble is None:
        return []
    repaired = []
    for key, factor in GENTLER.items():
        entry = by_key(plan)[key]
        if entry.source == "user":
            continue
        value = round(entry.value * factor) + 1 if key in COUNTS else entry.value * factor
        before = entry.value if key in COUNTS else in_time(entry.value)
        evidence = f"Repair after attempt {attempt} ended in {trouble.check} with {before}."
        repaired.append(entry.model_copy(update={"value": value, "source": "assumed", "origin": Assumption(evidence)}))
    return repaired
