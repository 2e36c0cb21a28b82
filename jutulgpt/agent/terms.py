"""The question, the economics and the permit of a script or a deck. They judge its result, and edit nothing in it."""

from jutulgpt.agent.overrides import scaled
from jutulgpt.agent.state import Draft, Task
from jutulgpt.engines.case import Case
from jutulgpt.engines.program import Program
from jutulgpt.ledger.edits import Scale
from jutulgpt.ledger.entries import Entry, by_key
from jutulgpt.ledger.keys import Key
from jutulgpt.ledger.origins import Assumption, StudyChoice
from jutulgpt.planning.terms import is_term, plan_terms
from jutulgpt.runs.footprint import USUAL_THRESHOLD
from jutulgpt.runs.record import Run


def with_terms(draft: Draft, task: Task) -> Draft:
    """Return a program's draft with its terms, and those of the run that it starts from, set apart and completed."""
    if draft.outcomes or not (draft.source or draft.writing):
        return draft
    earlier = by_key(entry for entry in (Run(task.parent).ledger if task.parent else ()) if is_term(entry.key))
    given = [entry for entry in earlier.values() if entry.source == "user" or isinstance(entry.origin, StudyChoice)]
    for entry in (*draft.given, *draft.edits):
        if is_term(entry.key) and isinstance(entry.value, Scale):
            given.append(scaled(entry, earlier[entry.key].value if entry.key in earlier else None))
        elif is_term(entry.key):
            given.append(entry)

    def others(entries: list[Entry]) -> list[Entry]:
        return [entry for entry in entries if not is_term(entry.key)]

    rest = {"given": others(draft.given), "edits": others(draft.edits), "ledger": others(draft.ledger)}
    return draft.updated(terms=plan_terms(given), **rest)


def valuation_entries(terms: list[Entry], program: Program) -> list[Entry]:
    """Return the start of a deck's forecast as the time of valuation, where there are prices and none is stated."""
    keys = {entry.key for entry in terms if Key(entry.key).section == "economics"}
    if not keys or keys & {"economics.valuation_date", "economics.valuation_time"}:
        return []
    if not (start := program.asked_of_schedule({}).forecast_start):
        return []
    origin = Assumption("the deck's history ends then, and what it earned and cost is past")
    return [Entry(key="economics.valuation_time", value=start, unit="s", source="assumed", origin=origin)]


def footprint_entries(case: Case, ledger: list[Entry]) -> list[Entry]:
    """Return the threshold of the pressure footprint for a CO2 case that states none."""
    key = "footprint.threshold"
    if case.physics != "co2_brine" or any(entry.key == key and entry.value for entry in ledger):
        return []
    origin = Assumption("enough to lift brine by about 10 m; a permit sets its own")
    return [Entry(key=key, value=USUAL_THRESHOLD, unit="Pa", source="assumed", origin=origin, role="numerical")]
