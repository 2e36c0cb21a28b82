"""Words such as "water", "layer" and "produced" only set the scene, save in the phrases that are declined here."""

from collections.abc import Iterator

from jutulgpt.agent.reading.clauses import WELLS, Clause
from jutulgpt.agent.reading.grouping import PROPERTIES
from jutulgpt.agent.reading.statements import Analysis, Doubt
from jutulgpt.agent.reading.tokens import Term
from jutulgpt.agent.reading.wording import COMPASS, PROCESSES

FLUIDS = frozenset({"water", "oil", "gas"})
NOT_ROCK = ("well", "injector", "producer", "rate", "contact", "initial", "pressure", "curves", *FLUIDS)
ARTICLES = ("a", "an", "the")
FIX = "Say it with a value, as in 'oil-water contact at 2030 m', or leave it out."


def misleading_phrases(analysis: Analysis, clauses: list[Clause]) -> Iterator[Doubt]:
    """Yield a doubt for each phrase of known words that asks for more than the statements hold."""
    found = [*_mixtures(analysis), *_unexplained_processes(analysis)]
    for clause in clauses:
        terms = [term for term in clause.terms if term.text not in ARTICLES]
        for term, following, after in zip(terms, terms[1:], [*terms[2:], None], strict=False):
            complaint = _of_pair(analysis, clause, term, following, after) or _of_wrong_noun(term, following, after)
            if complaint:
                found.append((term, following, complaint))
    for first, last, complaint in found:
        yield Doubt(first.start, last.end, "not_used", complaint, FIX)


def _of_pair(analysis: Analysis, clause: Clause, term: Term, following: Term, after: Term | None) -> str | None:
    """Return what two neighbouring words ask for together, or None where they ask for nothing."""
    has_number = len(clause.terms) < len(clause.tokens)
    is_adjective = after is not None and bool(after.tags - {"label", "bracket"})
    if term.has(*PROCESSES) and term.text.endswith(("ed", "swept")) and following.has("reservoir", "layer"):
        return "gives the reservoir a past, which a request cannot"
    if term.text in ("in", "on", "to", "from") and following.tags & FLUIDS and not following.has("brine", "co2"):
        is_placed = not is_adjective and not _has_own_value(analysis, following)
        return "ties something to one fluid" if is_placed else None
    if term.text in ("in", "for") and following.text == "each" and after and after.has("layer", "cell", "well"):
        return None if has_number or any(other.has("label", "show") for other in clause.terms) else "gives no value"
    if term.has("held") and following.has(*PROCESSES, *FLUIDS) and not following.has("well") and not has_number:
        return "asks for a control that has no value"
    if term.text in ("in", "through") and following.has("caprock") and not has_number:
        return "puts something in the seal"
    is_turned = following.text == "to" and clause.terms[0].text.startswith("change")
    other = after if is_turned or following.text in ("as", "is") else following
    if term.has("well") and other and len((term.tags | other.tags) & WELLS) == 2 and not has_number:
        return "gives one well both roles" if len(term.tags & WELLS) == len(other.tags & WELLS) == 1 else None
    return None


def _of_wrong_noun(term: Term, following: Term, after: Term | None) -> str | None:
    """Return the complaint where a word is said of something that its key is not for: "a tilted contact"."""
    is_of_rock = term.has("dip", "lognormal", "isotropic") or any("structure=" in tag for tag in term.tags)
    if is_of_rock and following.has(*NOT_ROCK) and not following.has("reservoir", "storage"):
        return "is understood of the rock only"
    is_layer_of = term.has("layer") and following.text == "of" and after is not None and after.has(*FLUIDS)
    if is_layer_of or (term.has(*FLUIDS) and following.has("layer")):
        return "gives one fluid a part of the reservoir"
    if term.has("flood") and after and following.text == "to" and after.tags & (PROPERTIES | FLUIDS):
        return "gives a goal, and not a value"
    if term.has("flood") and after and following.text == "from" and after.has(*COMPASS):
        return "may be an aquifer or an injector"
    return None


def _has_own_value(analysis: Analysis, fluid: Term) -> bool:
    """Whether a value of that phase rests on the word, as in "Corey exponent 3 for water"."""
    return any(fluid in s.terms and not fluid.tags.isdisjoint(s.key.split(".")) for s in analysis.statements)


def _mixtures(analysis: Analysis) -> Iterator[tuple[Term, Term, str]]:
    """A well injects one phase, so "inject CO2 and brine" cannot be read as its first half."""
    tagged = [term for term in analysis.terms if term.tags]
    for verb, first, link, second in zip(tagged, tagged[1:], tagged[2:], tagged[3:], strict=False):
        is_pair = len((first.tags | second.tags) & FLUIDS) == 2 and link.has("and", "with", "stroke")
        if verb.has("injector") and is_pair and second.start - first.end < len(" with a "):
            yield first, second, "are two fluids, and a well injects one"


def _unexplained_processes(analysis: Analysis) -> Iterator[tuple[Term, Term, str]]:
    """Yield the fluids and wells that are named, and that the case would not have."""
    system, injected = analysis.stated("fluid.system"), analysis.stated("injector.phase")
    keys = [statement.key for statement in analysis.statements]
    if injected == "oil" and (term := analysis.mention("flood")):
        yield term, term, "would inject oil; an oil rate needs its producer"
    if system == "co2_brine" and injected == "water" and (term := analysis.mention("co2")):
        yield term, term, "would not be injected, as the injectors would take water"
    has_producer = any(key.startswith(("producer.", "pattern")) for key in keys)
    if system == "co2_brine" and not has_producer and (term := analysis.mention("producer")):
        yield term, term, "needs a producer with a rate or a pressure"
    is_produced_only = analysis.mention("producer", "depletion") and not analysis.mention("injector", "flood")
    if system in ("water_oil", "water_gas") and is_produced_only and "pattern" not in keys:
        for term in analysis.terms:
            if term.has("water") and not any(term in statement.terms for statement in analysis.statements):
                yield term, term, "may be an aquifer, an injector or connate water"
