"""Words that only set the scene in a request, and that ask for something in a follow-up."""

import re
from collections.abc import Iterator

from jutulgpt.agent.reading.clauses import split
from jutulgpt.agent.reading.layout import sentences
from jutulgpt.agent.reading.referents import PHASES, Ledger, wells_in
from jutulgpt.agent.reading.statements import Analysis
from jutulgpt.agent.reading.tokens import Term
from jutulgpt.ledger.entries import Entry
from jutulgpt.ledger.findings import Finding, error

SYSTEMS = {"co2": "co2_brine", "geothermal": "geothermal", "single_phase": "single_phase"}
"""The fluid system that a word belongs to."""
PARTS = ("injector", "producer", "well", "flood", "storage", "aquifer", "brine", "layer", "curves", *PHASES)
ONE_MORE_WELL = re.compile(r"(?i)\ban? (?:(?:water|gas|oil|co2|horizontal|vertical) )*(injector|producer|well)\b")


def unread_in_change(
    words: str, text: str, analysis: Analysis, entries: list[Entry], ledger: Ledger
) -> Iterator[Finding]:
    """Report the other fluids, the further wells and the clauses of a follow-up that no changed value accounts for.

    `words` are the user's. `text` is what was analysed: the same without the relative changes.
    """
    for term in analysis.terms:
        if _is_another_fluid(term, ledger):
            message = f"'{text[term.start : term.end]}' asks for fluids that this case does not have."
            yield error("beyond_spec", message, "Describe the new case in a request of its own.")
    kinds = set(wells_in(ledger).values())
    for match in ONE_MORE_WELL.finditer(text):
        is_replaced = any(entry.key.endswith(".count") or entry.key == "pattern" for entry in entries)
        if match[1].casefold() in (*kinds, "well") and not is_replaced:
            yield error("ambiguous", f"'{match[0]}' may be one more well.", f"Write 'the {match[1]}', or a number.")
    if _is_unclear_about_caprock(words, entries, ledger):
        message = f"'{words.strip():.120}' does not say how the grid's thickness is shared with the caprock."
        yield error("ambiguous", message, "Give both with --set grid.thickness and --set regions.caprock.thickness.")
    for terms in _clauses_without_a_value(text, analysis):
        if not any(term.unused for term in analysis.terms if terms[0].start <= term.start < terms[-1].end):
            quote = text[terms[0].start : terms[-1].end]
            yield error("not_used", f"'{quote:.120}' changes no value.", "Name a value and its new size.")


def _is_unclear_about_caprock(words: str, entries: list[Entry], ledger: Ledger) -> bool:
    """The grid holds the caprock, so a new seal would thin the reservoir, and a new thickness include the seal."""
    keys = {entry.key for entry in entries}
    has_caprock = any(key.endswith(".kind") and entry.value == "caprock" for key, entry in ledger.items())
    is_resized = bool(keys & {"grid.size", "grid.thickness"})
    if "regions.caprock.thickness" in keys or ("regions.caprock.kind" in keys and not has_caprock):
        return not is_resized
    return has_caprock and is_resized and not re.search(r"(?i)\b(model|grid)\b", words)


def _is_another_fluid(term: Term, ledger: Ledger) -> bool:
    system = ledger["fluid.system"].value if "fluid.system" in ledger else None
    phases = {phase for phase in PHASES if any(key.startswith(f"fluid.{phase}.") for key in ledger)}
    named = {phase for phase in PHASES if term.has(phase, f"has_{phase}")}
    if term.has("aquifer") and "oil" in phases:
        return True
    if term.has("has_gas") and system == "co2_brine":
        return True
    if term.has("two_phase") and len(phases) != 2:
        return True
    is_of_another_system = any(term.has(tag) and system != own for tag, own in SYSTEMS.items())
    return is_of_another_system or bool(phases and named - phases)


def _clauses_without_a_value(text: str, analysis: Analysis) -> Iterator[list[Term]]:
    """Yield those that name a part of the model and state nothing, as "use brine" and "keep the oil" do."""
    spans = [(s.start, s.end) for s in analysis.statements if s.key not in ("fluid.system", "fluid.phase")]
    for sentence in sentences(text):
        for clause in split(sentence.tokens):
            terms = clause.terms
            if len(terms) < len(clause.tokens) or any(term.has("show", "label") for term in terms):
                continue
            is_read = any(start < terms[-1].end and terms[0].start < end for start, end in spans)
            is_topic = terms[0].text in ("for", "in", "on", "at")
            if not is_read and not is_topic and any(term.has(*PARTS) for term in terms):
                yield terms
