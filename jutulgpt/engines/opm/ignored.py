"""What to make of the keywords and items that Flow says it does not support."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from jutulgpt.engines.decks.deck import Deck
from jutulgpt.engines.decks.no_effect import changes_nothing, switches
from jutulgpt.engines.opm.support import refusal
from jutulgpt.formats.keywords import Keyword
from jutulgpt.ledger.findings import Finding

_NAMES_AND_SIZES = (
    *("WELSPECS", "GRUPTREE", "WELSEGS", "FAULTS", "MULTFLT", "THPRESFT"),
    *("ENDSCALE", "TRACERS", "NETWORK", "NETBALAN", "EQUIL", "FIELDSEP"),
)
"""The keywords for which Flow's lesser complaints concern long names, array sizes, iteration counts and output."""
_STATE_PHYSICS = ("WCONPROD", "GCONPROD", "GCONINJE", "ROCKCOMP")
"""The keywords with items that Flow only warns of, although they state a limit or a law of permeability."""
_ZERO = re.compile(r"value '0(\.0*)?'")


@dataclass(frozen=True)
class Complaint:
    """One line of Flow's list of what it does not support."""

    keyword: Keyword
    problem: str
    detail: str
    critical: bool
    """Whether Flow would by default have refused the deck."""

    @property
    def reason(self) -> str:
        what = "it" if self.problem.startswith("keyword") else f"its {self.problem.removeprefix('invalid ')}"
        return f"OPM Flow does not support {what}" + (f" ({self.detail})" if self.detail else "")


def judged(deck: Deck, complaints: Iterable[Complaint]) -> list[Finding]:
    """Return an error for each keyword whose physics Flow would leave out, and a warning where that is open."""
    findings: dict[tuple[str, str], Finding] = {}
    for complaint in complaints:
        if finding := _finding(deck, complaint):
            findings.setdefault((complaint.keyword.name, finding.check), finding)
    return list(findings.values())


def _finding(deck: Deck, complaint: Complaint) -> Finding | None:
    keyword = complaint.keyword
    if _changes_nothing(deck, complaint):
        return None
    reason = complaint.reason
    if keyword.name == "OPTIONS":
        reason = f"OPM Flow ignores Eclipse's switches (item {', '.join(map(str, switches(keyword)))})"
    elif complaint.critical or keyword.name in _STATE_PHYSICS:
        return refusal(keyword, reason)
    return keyword.finding("ignored_keyword", "warning", f"may bear on the result, but {reason}")


def _changes_nothing(deck: Deck, complaint: Complaint) -> bool:
    keyword = complaint.keyword
    if keyword.name == "NOHYST":
        # `as_meant` has carried it out.
        return True
    if keyword.name == "PETOPTS":
        return {item.upper() for record in keyword.records for item in record if item} <= {"INITNNC", "EDITSUPP"}
    if keyword.name == "EHYSTR" and complaint.problem.endswith("item 3"):
        # Only the models with Killough's curve for the wetting phase read it.
        return keyword.integer(1) not in (4, 7)
    if not complaint.critical and (keyword.name in _NAMES_AND_SIZES or _ZERO.search(complaint.problem)):
        return True
    return changes_nothing(deck, keyword)
