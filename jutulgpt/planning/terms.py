"""The terms on which any run is judged: its question, its economics and its permit. A deck can have them too."""

from collections.abc import Iterable

from jutulgpt.errors import UnclearError
from jutulgpt.ledger.entries import Entry
from jutulgpt.ledger.keys import Key
from jutulgpt.ledger.origins import StudyChoice
from jutulgpt.planning.conflicts import ImpossibleError
from jutulgpt.planning.economics import complete_economics
from jutulgpt.planning.permits import complete_permit
from jutulgpt.planning.rulebook import declaration_of
from jutulgpt.planning.validation import impossible_values
from jutulgpt.planning.worksheet import Worksheet

SECTIONS = ("question", "economics", "fracture", "footprint")


def is_term(key: str) -> bool:
    return Key(key).section in SECTIONS


def plan_terms(given: Iterable[Entry]) -> list[Entry]:
    """Return the terms of a script or a deck with their assumptions. Raises UnclearError for unfit ones."""
    entries = list(given)
    varied = {entry.key: entry for entry in entries if isinstance(entry.origin, StudyChoice)}
    as_stated = [e.model_copy(update={"source": "user"}) if isinstance(e.origin, StudyChoice) else e for e in entries]
    sheet = Worksheet(as_stated, (), declaration_of)
    try:
        if impossible := impossible_values(sheet):
            raise ImpossibleError(impossible[0].message, impossible[0].fix)
        sheet.accept("question")
        complete_economics(sheet, ("oil", "gas", "water"))
        complete_permit(sheet)
    except ImpossibleError as error:
        raise UnclearError(f"{error.finding.message} {error.finding.fix or ''}".strip()) from None
    return [varied[key] if isinstance(entry.origin, StudyChoice) else entry for key, entry in sheet.ledger.items()]
