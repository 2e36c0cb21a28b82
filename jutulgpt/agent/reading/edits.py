"""Follow-ups that change an existing case, script or deck."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from jutulgpt.agent.reading.analysis import analyse
from jutulgpt.agent.reading.changes import read_change
from jutulgpt.agent.reading.claims import ParsedRequest
from jutulgpt.agent.reading.clauses import Clause, split
from jutulgpt.agent.reading.layout import sentences
from jutulgpt.agent.reading.leftovers import unread_in_change
from jutulgpt.agent.reading.referents import (
    AXES,
    Ledger,
    changed_keys,
    common_source,
    evened,
    in_ledger_terms,
    may_be_total,
    only_kind_on_rate,
    resized,
    time_key,
    wells_in,
    with_layers_in_proportion,
)
from jutulgpt.agent.reading.rules import read_words
from jutulgpt.agent.reading.tokens import FILE, Quantity, says
from jutulgpt.agent.reading.whole_request import KINDS
from jutulgpt.engines.registry import kind_of_file
from jutulgpt.errors import UnclearError
from jutulgpt.ledger.edits import Scale
from jutulgpt.ledger.entries import Entry, by_key
from jutulgpt.ledger.findings import Finding, error, errors
from jutulgpt.ledger.origins import Quote
from jutulgpt.planning.periods import DURATION

_RUN_FOR, _TIME = r"\b(?:run|continue)(?: it| on)?(?: for)?", r"(years?|months?|days?)\b"
IDIOMS = {
    r"\bfrom \d[\d.,]{0,20} ?[^\s,;]{0,12} (?=to \d)": "",  # the old value in "from 5 cP to 20 cP"
    rf"{_RUN_FOR} (?:another|a further) (\S{{1,12}}) {_TIME}": r"extend the run by \1 \2",
    rf"{_RUN_FOR} (\S{{1,12}}) more {_TIME}": r"extend the run by \1 \2",
    rf"\b(inject|produce|monitor) for (\S{{1,12}}) more {_TIME}": r"extend the time to \1 by \2 \3",
    r"\b(?:it|the (?:reservoir|model)) (\S{1,12} ?(?:m|ft|%)) thicker\b": r"increase the thickness by \1",
    r"\b(?:it|the (?:reservoir|model)) (\S{1,12} ?(?:m|ft|%)) thinner\b": r"reduce the thickness by \1",
    r"\b(?:refine|coarsen) the grid to\b": "make the grid",
    r"(?:(?<!\w )|(?<=and )|(?<=please )|(?<=now )|(?<=you ))\bchange\b": "set",
    r"\bagain\b": "",
    r"\b(?:turn|switch) on\b": "include",
    r"\badd (?=a skin)": "set ",
    r"\bmove (?=the (?:injector|producer) to)": "put ",
}
"""Ways to word a change that would mean something else, or nothing, in a request."""


def named_program(text: str) -> tuple[str, str] | None:
    """The one deck or script that a request names, and the request without that name."""
    files = [match for match in FILE.finditer(text) if kind_of_file(match[1] or match[2])]
    if len(files) != 1:
        return None
    (file,) = files
    return file[1] or file[2], f"{text[: file.start()]} {text[file.end() :]}"


def _plainer(text: str, ledger: Ledger) -> str:
    text = re.sub(r"[^\S\n]", " ", text)
    for idiom, plain in IDIOMS.items():
        text = re.sub(idiom, plain, text, flags=re.I)
    if (on_rate := only_kind_on_rate(ledger)) and not re.search(r"(?i)inject|produc|withdraw|\boil\b|water", text):
        text = re.sub(r"(?i)\bthe (?=(?:flow |gas )?rate\b(?! of))", f"the {on_rate} ", text)
    for kind, bound in (("producer", "min"), ("injector", "max")):
        if kind in wells_in(ledger).values() and not re.search(r"(?i)inject|produc", text):
            text = re.sub(rf"(?i)\bthe (?={bound}\w* (?:bhp|bottom))", f"the {kind} ", text)
    return text


def _relative(clause: Clause, quote: str, ledger: Ledger, names: list[str], names_fluid: bool) -> Iterator[Entry]:
    change = read_change(clause)
    if change.key == "grid.thickness" and names_fluid and "reservoir" not in change.tags:
        raise UnclearError("may be said of the fluid or of the reservoir")
    if change.key in AXES and "grid.layer_cells" in ledger:  # A deck or a script has no size to set.
        yield resized(change, quote, ledger)
        return
    if change.key == DURATION:
        change.key = time_key(quote, ledger)
    if not (keys := changed_keys(change, ledger, names)):
        raise UnclearError("refers to a value that this case does not have")
    source = None if names else common_source(keys, ledger)
    for key in keys[:1] if source else keys:
        old, times = ledger[key], change.times
        if change.plus and (".total_" in change.key or may_be_total(change.key, quote, ledger, names)):
            raise UnclearError("does not say how the wells share the change; add 'each', or give a percentage")
        if change.plus:
            if not isinstance(old.value, int | float) or old.value <= max(0, -change.plus):
                raise UnclearError(f"cannot be added to `{key}`; give the new value")
            times = 1 + change.plus / old.value
        changed = {"value": Scale(times), "source": "user", "origin": Quote(quote)}
        yield ledger[source or key].model_copy(update=changed)


def _is_absolute(clause: Clause) -> bool:
    """ "Raise the rate to 200 m3/d" states a value, whatever its verb."""
    verbs = [term for term in clause.terms if term.has("change")]
    return bool(_new_values(clause)) and all(verb.has("up", "down") for verb in verbs)


def _new_values(clause: Clause) -> list[Quantity]:
    return [after for before, after in pairwise(clause.tokens) if says(before, "to") and isinstance(after, Quantity)]


def _is_for_a_while(clause: Clause) -> bool:
    """ "Raise the rate to 200 m3/d over 2 years" is a ramp or a step, and not a new rate with a new duration."""
    has_time = any(isinstance(token, Quantity) and token.kind == "s" for token in clause.tokens)
    return has_time and any(value.kind != "s" for value in _new_values(clause))


def _without_names(text: str, ledger: Ledger) -> tuple[str, list[str]]:
    """The text with "injector" or "producer" for a well's own name, and that name."""
    wells = wells_in(ledger)
    names = [name for name in wells if name.casefold() not in (*KINDS, "well") and wells[name] in KINDS]
    found = [name for name in names if re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", text)]
    if len(found) != 1 or re.search(
        r"(?i)\b(?:injectors?|producers?|wells)\b", re.sub(rf"\w+ {re.escape(found[0])}", "", text)
    ):
        return text, []
    return re.sub(rf"(?<![\w-]){re.escape(found[0])}(?![\w-])", wells[found[0]], text), found


def _declined(quote: str, complaint: UnclearError) -> Finding:
    return error("ambiguous", f"'{quote:.120}' {complaint}.", "Name the value and its new size.")


def read_edit(text: str, ledger: Iterable[Entry]) -> ParsedRequest:
    """A relative change has a `Scale` as its value, under each key of the ledger that it refers to."""
    known = by_key(ledger)
    worded, names = _without_names(_plainer(text, known), known)
    rest, changes, timed = list(worded), ParsedRequest(), ""
    clauses = [clause for sentence in sentences(worded) for clause in split(sentence.tokens)]
    is_alone = sum(isinstance(t, Quantity) and t.kind == "s" for clause in clauses for t in clause.tokens) == 1
    names_fluid = any(term.has("oil", "water", "gas") for clause in clauses for term in clause.terms)
    for clause in clauses:
        verbs = [term for term in clause.terms if term.has("change")]
        spans = [(verb.start, verb.end) for verb in verbs]
        quote = worded[clause.tokens[0].start : clause.tokens[-1].end]
        if _is_for_a_while(clause):
            changes.findings.append(_declined(quote, UnclearError("may be a change for a while, or a new duration")))
        elif verbs and not _is_absolute(clause):
            spans = [(clause.tokens[0].start, clause.tokens[-1].end)]
            try:
                changes.entries += list(_relative(clause, quote, known, names, names_fluid))
            except UnclearError as complaint:
                changes.findings.append(_declined(quote, complaint))
        elif any(isinstance(token, Quantity) and token.kind == "s" for token in clause.tokens):
            # Alone, "monitor for 50 years" is a length of time. Which one is found from the case, below.
            timed += f"{quote} "
            if is_alone and not any(term.has("after", "every") for term in clause.terms):
                spans += [(term.start, term.end) for term in clause.terms if term.has("monitor", "shut")]
        for start, end in spans:
            rest[start:end] = " " * (end - start)
    analysis = analyse(stated := "".join(rest))
    reading = read_words(stated, analysis)
    for index, entry in enumerate(reading.entries):
        try:
            if entry.key == DURATION and is_alone:
                reading.entries[index] = entry.model_copy(update={"key": time_key(timed, known, entry.value)})
        except UnclearError as complaint:
            changes.findings.append(_declined(timed.strip(), complaint))
    entries = with_layers_in_proportion(changes.entries + in_ledger_terms(reading.entries, known, names), known)
    entries += evened(text, known)
    variants = {label: in_ledger_terms(varied, known, names) for label, varied in reading.variants.items()}
    findings = changes.findings + reading.findings
    findings += unread_in_change(text, stated, analysis, [*reading.entries, *changes.entries], known)
    findings += [
        error(
            "ambiguous", f"'{e.evidence}' may be the rate of each well or of all together.", "Add 'each' or 'in total'."
        )
        for e in reading.entries
        if may_be_total(e.key, text, known, names)
    ]
    if len(by_key(entries)) < len(entries):
        findings.append(error("contradiction", f"'{text.strip():.120}' changes one value twice.", "Keep one change."))
    if not (entries or variants or errors(findings)):
        findings.append(
            error("empty_request", f"'{text.strip():.120}' changes nothing.", "Name a value and its new size.")
        )
    # Where words were replaced or blanked, the user's whole line is the honest quote.
    for group in (entries, *variants.values()):
        group[:] = [
            e if e.source != "user" or e.evidence in text else e.model_copy(update={"origin": Quote(text.strip())})
            for e in group
        ]
    return ParsedRequest(entries=entries, variants=variants, findings=findings, beyond_spec=reading.beyond_spec)
