"""Follow-ups that change an existing case, script or deck."""

import re
from collections.abc import Iterable, Iterator

from jutulgpt.agent.reading.changes import Change, read_change
from jutulgpt.agent.reading.claims import Reading
from jutulgpt.agent.reading.clauses import Clause, split
from jutulgpt.agent.reading.layout import sentences
from jutulgpt.agent.reading.rules import read_words
from jutulgpt.agent.reading.tokens import FILE, Quantity, Term
from jutulgpt.errors import UnclearError
from jutulgpt.ledger.entries import Entry, by_key
from jutulgpt.ledger.findings import error, errors

Ledger = dict[str, Entry]
WELL_KEY = re.compile(r"(?P<well>(?:.*\.)?wells\.(?P<name>[^.]+))\.(?P<field>\w+)")
_RUN_FOR, _TIME = r"\b(?:run|continue)(?: it| on)?(?: for)?", r"(years?|months?|days?)\b"
IDIOMS = {
    r"\bfrom \d[\d.,]{0,20} ?[^\s,;]{0,12} (?=to \d)": "",  # the old value in "from 5 cP to 20 cP"
    rf"{_RUN_FOR} (?:another|a further) (\S{{1,12}}) {_TIME}": r"extend the run by \1 \2",
    rf"{_RUN_FOR} (\S{{1,12}}) more {_TIME}": r"extend the run by \1 \2",
    r"\b(?:it|the (?:reservoir|model)) (\S{1,12} ?(?:m|ft|%)) thicker\b": r"increase the thickness by \1",
    r"\b(?:it|the (?:reservoir|model)) (\S{1,12} ?(?:m|ft|%)) thinner\b": r"reduce the thickness by \1",
    r"\bmove (?=the (?:injector|producer) to)": "put ",
}
"""Ways to word a change that would mean something else, or nothing, in a request."""
KINDS = ("injector", "producer")
PHASES = ("water", "oil", "gas")
AXES = ("grid.length", "grid.width", "grid.thickness")


def named_program(text: str) -> tuple[str, str] | None:
    """The one deck or script that a request names, and the request without that name."""
    files = [match for match in FILE.finditer(text) if (match[1] or match[2]).casefold().endswith((".data", ".jl"))]
    if len(files) != 1:
        return None
    (file,) = files
    return file[1] or file[2], f"{text[: file.start()]} {text[file.end() :]}"


def _plainer(text: str) -> str:
    for idiom, plain in IDIOMS.items():
        text = re.sub(idiom, plain, text, flags=re.I)
    return text


def _well_keys(ledger: Ledger, key: str, names: list[str], phase: str | None) -> list[str]:
    """The ledger's keys for `injector.rate` and the like, in every period."""
    kind, _, field = key.partition(".")

    def sibling(match: re.Match[str], name: str) -> object:
        entry = ledger.get(f"{match['well']}.{name}") or ledger.get(f"wells.{match['name']}.{name}")
        return entry.value if entry else None

    matches = [match for known in ledger if (match := WELL_KEY.fullmatch(known)) and match["field"] == field]
    return [
        match[0]
        for match in matches
        if ledger[match[0]].value is not None
        and sibling(match, "kind") == kind
        and (not names or match["name"] in names)
        and (phase is None or sibling(match, "phase") in (phase, None))
    ]


def _changed_keys(change: Change, ledger: Ledger, names: list[str]) -> list[str]:
    """The wells' own keys, and not `injector.rate` too, from which they may follow."""
    owner, _, field = change.key.partition(".")
    if owner not in (*KINDS, "_both"):
        return [change.key] if change.key in ledger and ledger[change.key].value is not None else []
    phase = next((phase for phase in PHASES if phase in change.tags), None)
    keys = []
    for kind in KINDS if owner == "_both" else [owner]:
        # The pressure of a well on rate is its limit.
        limits = _well_keys(ledger, f"{kind}.bhp_limit", names, phase) if field == "bhp" else []
        limits = [key for key in limits if ledger[key].source != "inherited" and _is_on_rate(ledger, key)]
        own = _well_keys(ledger, f"{kind}.{field.removeprefix('total_')}", names, phase)
        keys += [key for key in own if f"{key}_limit" not in limits] + limits
    return keys


def _is_on_rate(ledger: Ledger, key: str) -> bool:
    rate = ledger.get(f"{key.rpartition('.')[0]}.rate")
    return rate is not None and rate.value is not None


def _may_be_total(key: str, words: str, ledger: Ledger, names: list[str]) -> bool:
    """Whoever gave one rate for several wells may well mean the next one in the same way."""
    kind, _, field = key.partition(".")
    is_shared = f"{kind}.total_{field}" in ledger and len(_well_keys(ledger, f"{kind}.kind", [], None)) > 1
    return is_shared and not names and not re.search(r"(?i)\b(each|every|per (well|injector|producer))\b", words)


def _resized(change: Change, quote: str, ledger: Ledger) -> Entry:
    old = ledger["grid.size"]
    size = [
        length * change.times + change.plus if key == change.key else length
        for key, length in zip(AXES, old.value, strict=True)
    ]
    if min(size) <= 0:
        raise UnclearError("would leave nothing, or less")
    return old.model_copy(update={"value": size, "source": "user", "evidence": quote})


def _relative(clause: Clause, quote: str, ledger: Ledger, names: list[str]) -> Iterator[Entry]:
    change = read_change(clause)
    keys = _changed_keys(change, ledger, names)
    if not keys and change.key in AXES and "grid.size" in ledger and "fluid.system" in ledger:
        yield _resized(change, quote, ledger)
        return
    if not keys:
        raise UnclearError("refers to a value that this case does not have")
    for key in keys:
        old, times = ledger[key], change.times
        if change.plus and (".total_" in change.key or _may_be_total(change.key, quote, ledger, names)):
            raise UnclearError("does not say how the wells share the change; add 'each', or give a percentage")
        if change.plus:
            if not isinstance(old.value, int | float) or old.value <= max(0, -change.plus):
                raise UnclearError(f"cannot be added to `{key}`; give the new value")
            times = 1 + change.plus / old.value
        yield Entry(
            key=key, value={"times": times}, unit=old.unit, source="user", evidence=quote, shown_in=old.shown_in
        )


def _is_absolute(clause: Clause) -> bool:
    """ "Raise the rate to 200 m3/d" states a value, whatever its verb."""
    pairs = zip(clause.tokens, clause.tokens[1:], strict=False)
    verbs = [term for term in clause.terms if term.has("change")]
    is_stated = any(isinstance(a, Term) and a.text == "to" and isinstance(b, Quantity) for a, b in pairs)
    return is_stated and all(verb.has("up", "down") for verb in verbs)


def _without_names(text: str, ledger: Ledger) -> tuple[str, list[str]]:
    """The text with "injector" or "producer" for a well's own name, and that name."""
    wells = {
        m["name"]: entry.value
        for key, entry in ledger.items()
        if (m := re.fullmatch(r"wells\.(?P<name>[^.]+)\.kind", key))
    }
    names = [name for name in wells if name.casefold() not in (*KINDS, "well") and wells[name] in KINDS]
    found = [name for name in names if re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", text)]
    if len(found) != 1 or re.search(
        r"(?i)\b(?:injectors?|producers?|wells)\b", re.sub(rf"\w+ {re.escape(found[0])}", "", text)
    ):
        return text, []
    return re.sub(rf"(?<![\w-]){re.escape(found[0])}(?![\w-])", wells[found[0]], text), found


def _in_ledger_terms(entries: list[Entry], ledger: Ledger, names: list[str]) -> list[Entry]:
    """Without what only picks out a value, as "oil" does in "make the oil 20 cP", and with the case's own wells."""
    phase = next((entry.value for entry in entries if entry.key == "injector.phase"), None)
    kept = []
    for entry in entries:
        kind = entry.key.partition(".")[0]
        is_present = any(key.startswith(f"fluid.{entry.evidence.casefold().split()[-1]}.") for key in ledger)
        is_known = entry.key in ledger and ledger[entry.key].value == entry.value
        if entry.key == "fluid.system" and (is_present or is_known or entry.key not in ledger):
            continue
        if entry.key == "injector.phase" and _well_keys(ledger, "injector.kind", names, phase):
            continue
        keys = _well_keys(ledger, entry.key, names, phase if kind == "injector" else None) if kind in KINDS else []
        if names and kind in KINDS and not keys:
            keys = [f"wells.{names[0]}.{entry.key.partition('.')[2]}"]
        kept += [entry.model_copy(update={"key": key}) for key in keys or [entry.key]]
    return kept


def read_edit(text: str, ledger: Iterable[Entry]) -> Reading:
    """A relative change has the value {"times": factor}, under each key of the ledger that it refers to."""
    known = by_key(ledger)
    worded, names = _without_names(_plainer(text), known)
    rest, changes = list(worded), Reading()
    for clause in (clause for sentence in sentences(worded) for clause in split(sentence.tokens)):
        verbs = [term for term in clause.terms if term.has("change")]
        spans = [(verb.start, verb.end) for verb in verbs]
        if verbs and not _is_absolute(clause):
            spans = [(clause.tokens[0].start, clause.tokens[-1].end)]
            quote = worded[slice(*spans[0])]
            try:
                changes.entries += list(_relative(clause, quote, known, names))
            except UnclearError as complaint:
                changes.findings.append(
                    error("ambiguous", f"'{quote:.120}' {complaint}.", "Name the value and its new size.")
                )
        for start, end in spans:
            rest[start:end] = " " * (end - start)
    reading = read_words("".join(rest))
    entries = changes.entries + _in_ledger_terms(reading.entries, known, names)
    variants = {label: _in_ledger_terms(varied, known, names) for label, varied in reading.variants.items()}
    findings = changes.findings + reading.findings
    findings += [
        error(
            "ambiguous", f"'{e.evidence}' may be the rate of each well or of all together.", "Add 'each' or 'in total'."
        )
        for e in reading.entries
        if _may_be_total(e.key, text, known, names)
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
            e if e.source != "user" or e.evidence in text else e.model_copy(update={"evidence": text.strip()})
            for e in group
        ]
    return Reading(entries=entries, variants=variants, findings=findings, beyond_spec=reading.beyond_spec)
