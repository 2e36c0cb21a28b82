"""What to make of the keywords and items that Flow says it does not support."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from jutulgpt.engines.decks.deck import Deck
from jutulgpt.engines.opm.support import refusal
from jutulgpt.formats.keywords import Keyword
from jutulgpt.ledger.findings import Finding

_WITHOUT_EFFECT = re.compile(
    r"CART|NOCASC|NODPPM|NOHM[DO]|NRSOUT|NARROW|OFM|FORMFEED|FMTHMD|UNCODHMD|LICENSES|INSPEC|RSS?SPEC?|SIMULATE|LGR"
    r"|D?IMPES|IMPLICIT|DIMPLICT|TIGHTENP?|MATCORR|SAMG|GCONTOL|WSEGSOLV|WELDEBUG|VFPCHK|HYSTCHCK|DUMP(FLUX|CUPL)"
)
"""These restate a default, size an array, ask for output or choose how Eclipse solves the same equations."""
_NAMES_AND_SIZES = frozenset(
    ("WELSPECS", "GRUPTREE", "WELSEGS", "FAULTS", "MULTFLT", "THPRESFT", "ENDSCALE", "TRACERS", "UDQPARAM", "NETWORK")
) | {"NETBALAN", "WPAVE", "WWPAVE", "EQUIL", "FIELDSEP"}
"""Flow's lesser complaints about these are about long names, array sizes, iteration counts and output."""
_STATE_PHYSICS = ("WCONPROD", "GCONPROD", "GCONINJE", "ROCKCOMP")
"""Flow only warns of some items of these, although they state a limit or a law of permeability."""


@dataclass(frozen=True)
class Complaint:
    """One line of Flow's list of what it does not support."""

    keyword: Keyword
    problem: str
    detail: str
    critical: bool
    """Flow would not have run the deck by default."""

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
    if keyword.name == "OPTIONS":
        switches = ", ".join(str(number) for number in _switches(keyword))
        return _ignored(keyword, f"OPM Flow ignores its item {switches}, a switch of Eclipse's own")
    if complaint.critical or keyword.name in _STATE_PHYSICS:
        return refusal(keyword, complaint.reason)
    return _ignored(keyword, complaint.reason)


def _changes_nothing(deck: Deck, complaint: Complaint) -> bool:
    keyword = complaint.keyword
    words = {item.upper() for record in keyword.records for item in record if item} if keyword.name == "PETOPTS" else ()
    match keyword.name:
        case "OPTIONS":
            return not _switches(keyword)
        case "NUMRES":
            return keyword.integer(0, default=1) == 1
        case "NOHYST":
            return not any("HYSTER" in str(options.records).upper() for options in deck.all("SATOPTS"))
        case "PETOPTS":
            return set(words) <= {"INITNNC", "EDITSUPP"}
        case "EHYSTR" if complaint.problem.endswith("item 3"):
            # Only the models with Killough's curve for the wetting phase read it.
            return keyword.integer(1) not in (4, 7)
    if not complaint.critical and (keyword.name in _NAMES_AND_SIZES or re.search(r"'0(\.0*)?'", complaint.problem)):
        return True
    return not keyword.affects_physics or bool(_WITHOUT_EFFECT.fullmatch(keyword.name))


def _switches(options: Keyword) -> list[int]:
    """Return the numbers of the items that are set."""
    return [item + 1 for record in options.records[:1] for item in range(len(record)) if options.integer(item)]


def _ignored(keyword: Keyword, reason: str) -> Finding:
    return Finding(
        check="ignored_keyword",
        severity="warning",
        message=f"{keyword.name} ({keyword.place}): {reason}. The result is that of the deck without it.",
        file=keyword.file or None,
        line=keyword.line or None,
    )
