"""Account for every word of a request: it states a value, it changes nothing, or it is in doubt."""

import difflib
import functools
from collections.abc import Iterator

from jutulgpt.agent.reading import whole_request
from jutulgpt.agent.reading.assigning import Assigner
from jutulgpt.agent.reading.clauses import WELLS, split, windows
from jutulgpt.agent.reading.greetings import pass_over_names
from jutulgpt.agent.reading.grouping import PROPERTIES
from jutulgpt.agent.reading.layout import Sentence, sentences
from jutulgpt.agent.reading.phrasing import misleading_phrases
from jutulgpt.agent.reading.statements import Analysis, Doubt
from jutulgpt.agent.reading.subjects import Thread, well_kind
from jutulgpt.agent.reading.timing import settle_times
from jutulgpt.agent.reading.tokens import Term, known_phrases
from jutulgpt.agent.reading.wording import Wording, join_idioms, negate

MOST_STATEMENTS = 1000
"""Far more than a spec has keys. Past it, nothing more is read."""
MOST_SPELT = 100
"""Unknown words for which the likely one is sought. Each takes a millisecond or two, and only the first are shown."""

COMPLAINTS = {
    "impossible": ("unsupported_physics", "is physics that the simulators here cannot do", "Leave it out."),
    "beyond": ("beyond_spec", "cannot be stated in a spec", "Configure a language model, or give a script or a deck."),
    "unknown": ("not_understood", "was not understood", "Reword it, leave it out, or use --set KEY=VALUE."),
    "too_long": ("too_long", "is too long for one sentence", "Split it."),
    "no": ("negation", "is a negation that cannot be honoured", "Say what the model should have."),
}
UNUSED = (
    "not_used",
    "asks for something that could not be turned into a value",
    "Give a number with its unit, or reword it.",
)


def analyse(text: str) -> Analysis:
    read = list(sentences(text))
    terms = [token for sentence in read for token in sentence.tokens if isinstance(token, Term)]
    analysis = Analysis(terms=terms, asides=pass_over_names(text, terms))
    kinds = {kind for term in terms for kind in term.tags & WELLS}
    is_pattern = any(tag == "flood" or tag.startswith("pattern=") for term in terms for tag in term.tags)
    kinds |= {"producer"} if analysis.mention("depletion") else {"injector"} if analysis.mention("co2") else set()
    thread = Thread(only_well=min(kinds) if len(kinds) == 1 and not is_pattern else None)
    is_layered, is_lognormal = bool(analysis.mention("layer")), bool(analysis.mention("lognormal"))
    is_doublet = bool(analysis.mention("pattern=doublet", "geothermal"))
    assigner = Assigner(text, analysis, thread, is_layered, is_lognormal, is_doublet, [])
    for sentence in read:
        if len(analysis.statements) + len(analysis.doubts) > MOST_STATEMENTS:
            rest = Doubt(sentence.tokens[0].start, len(text), "too_long", "is past the most that one request can state")
            return Analysis(doubts=[rest])
        _read_sentence(sentence, assigner)
    _excuse_headings(read)
    for settle in (
        whole_request.settle_fluids,
        whole_request.settle_rock,
        whole_request.settle_grid,
        whole_request.settle_caprock,
        whole_request.settle_wells,
        settle_times,
    ):
        settle(analysis)
    whole_request.settle_qualities(analysis)
    _withdraw_qualified(analysis)
    analysis.doubts += misleading_phrases(analysis, [clause for sentence in read for clause in split(sentence.tokens)])
    analysis.doubts += _unused(analysis.terms)
    return analysis


def _read_sentence(sentence: Sentence, assigner: Assigner) -> None:
    analysis, thread = assigner.analysis, assigner.thread
    assigner.sentence = [token for token in sentence.tokens if isinstance(token, Term)]
    join_idioms(assigner.sentence)
    negate(analysis, assigner.sentence)
    thread.begin(sentence)
    is_shown = any(term.has("show") for term in sentence.heading)
    is_wished = any(term.has("wish") for term in assigner.sentence)
    for clause in split(sentence.tokens):
        thread.enter(clause)
        well, assigner.previous = thread.well, None
        for window in windows(clause):
            assigner.assign(window)
            if window.kind == "s" and analysis.statements and analysis.statements[-1].key == "_time":
                _note_activity(analysis, thread)
        if len(clause.terms) == len(clause.tokens):
            thread.hear(clause.terms)
        # In "show a flood where the rate falls", what follows "where" describes the model.
        is_described = clause.link is not None and clause.link.has("with")
        is_shown, is_wished = is_shown and not is_described, is_wished and not is_described
        is_shown = is_shown or any(term.has("show") or term.text == "compare" for term in clause.terms)
        carried = min(well_kind(well)) if well and not well.has("flood") else None
        Wording(analysis, clause, carried, is_shown, is_wished).read()


def _note_activity(analysis: Analysis, thread: Thread) -> None:
    """In "inject 1 Mt a year for 10 years", the time is one of injection."""
    if thread.owner and thread.link == "none" and (kinds := thread.owner.tags & WELLS):
        analysis.statements[-1].activity = min(kinds)
    elif thread.well and thread.only_well:
        analysis.statements[-1].activity = thread.only_well


def _excuse_headings(read: list[Sentence]) -> None:
    """A heading such as "Initial state" or "Viscosity" only says what the lines under it are about."""
    for sentence in read:
        for term in sentence.heading:
            term.unused -= {"initial", "time", "size", "boundary"}


def _withdraw_qualified(analysis: Analysis) -> None:
    """A value beside a word that was not used, as in "not 5 cP" or "peak pressure 300 bar", is not stated."""
    for statement in list(analysis.statements):
        if left := [term for term in statement.terms if term.unused]:
            analysis.statements.remove(statement)
            tags = frozenset(tag for term in statement.terms for tag in term.tags) | set(statement.key.split("."))
            start, end = min(statement.start, left[0].start), max(statement.end, left[-1].end)
            complaint = f"was not used, because of '{left[0].text}'"
            analysis.doubts.append(Doubt(start, end, "no_role", complaint, None, statement.numbers, tags))


@functools.lru_cache(maxsize=256)
def _nearest_word(word: str) -> str | None:
    """It is only offered: a slip of one letter can also make another word."""
    words = [atoms[0] for atoms, tags in known_phrases().items() if len(atoms) == 1 and tags]
    matches = difflib.get_close_matches(word, [*words, "years", "months", "quarter"], 1, 0.8)
    return matches[0] if matches and matches[0] != word else None


def _unused(terms: list[Term]) -> Iterator[Doubt]:
    """Neighbouring words with the same complaint are reported together."""
    doubt: Doubt | None = None
    spelt = set([term for term in terms if "unknown" in term.unused and len(term.text) > 4][:MOST_SPELT])
    for term in terms:
        if not term.unused:
            continue
        check, complaint, fix = next((COMPLAINTS[tag] for tag in COMPLAINTS if tag in term.unused), UNUSED)
        if check == UNUSED[0] and term.unused & PROPERTIES:
            complaint = "is named without a value that fits it"
        if check == "not_understood" and term in spelt and (near := _nearest_word(term.text.casefold())):
            complaint += f" (did you mean '{near}'?)"
        if doubt and doubt.complaint == complaint and 0 <= term.start - doubt.end <= 1:
            doubt.end = term.end
            continue
        if doubt:
            yield doubt
        doubt = Doubt(term.start, term.end, check, complaint, fix)
    if doubt:
        yield doubt
