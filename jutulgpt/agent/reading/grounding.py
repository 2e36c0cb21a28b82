"""The one check between any reader and the ledger.

A value is the user's only if its quote is in the request and gives that value for that key, and every quantity and
demand of the request is either used or reported. The check makes its own analysis of the request, and trusts no reader.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from jutulgpt.agent.reading.analysis import analyse
from jutulgpt.agent.reading.claims import Claim, ParsedRequest
from jutulgpt.agent.reading.clauses import WELLS
from jutulgpt.agent.reading.grouping import PHASES, PROPERTIES, UNITLESS
from jutulgpt.agent.reading.quantities import Number
from jutulgpt.agent.reading.statements import Analysis, Doubt, Statement
from jutulgpt.errors import UnclearError
from jutulgpt.ledger.comparison import same_value
from jutulgpt.ledger.entries import Entry, Source
from jutulgpt.ledger.findings import Finding, error, note, warning
from jutulgpt.ledger.origins import Assumption, Inference, Origin, Quote
from jutulgpt.spec.keys import lookup
from jutulgpt.spec.values import checked

TOLERANCE = 5e-3
"""A reader may round a conversion. The ledger gets the value of the words, not the reader's."""
MOST_FINDINGS = 12
RIVALS = (WELLS | {"initial"}, frozenset({"caprock"}))
# A number beside one of these is not simply a value, whoever reads it.
BARRING = frozenset({"no", "instead", "or", "change", "beyond", "impossible", "result"})
KEY_WORDS = {"bhp": "pressure", "duration": "time", "layer_thickness": "thickness", "std": "deviation"}


class Refusal(Exception):
    """Why a claim is not the user's."""


def spans_of(text: str, quote: str) -> list[tuple[int, int]]:
    """Where the quote is, whatever its case and spacing."""
    pattern = r"\s+".join(map(re.escape, quote.split()))
    return [match.span() for match in re.finditer(pattern, text, re.I)] if pattern else []


@dataclass
class _Check:
    text: str
    analysis: Analysis
    entries: list[tuple[str | None, Entry]] = field(default_factory=list)
    used: set[Statement | Number] = field(default_factory=set)
    read: list[tuple[int, int]] = field(default_factory=list)
    """Stretches whose unknown words a reader has answered for."""
    idle: list[tuple[int, int]] = field(default_factory=list)
    """Stretches that a reader says ask for nothing."""

    def accept(self, claim: Claim) -> None:
        value, spans = checked(claim.key, claim.value), spans_of(self.text, claim.quote)
        if not spans:
            raise Refusal("those words are not in the request")
        if not self._agrees(claim, value, spans):
            is_numeric = bool(lookup(claim.key).unit) and value is not None
            (self._accept_numbers if is_numeric else self._accept_words)(claim, value, spans)

    def _add(
        self, claim: Claim, value: object, origin: Origin, numbers: Sequence[Number], source: Source = "user"
    ) -> None:
        key, measure = lookup(claim.key), numbers[0].measure if numbers else None
        shown_in = measure.unit.name if measure and measure.unit.si == key.unit and measure.unit.name != "1" else None
        entry = Entry(
            key=claim.key,
            value=checked(claim.key, value),
            unit=key.unit,
            source=source,
            origin=origin,
            shown_in=shown_in,
        )
        self.entries.append((claim.variant, entry))

    def _agrees(self, claim: Claim, value: object, spans: list[tuple[int, int]]) -> bool:
        """Whether the quoted words plainly state this."""
        same = [
            statement
            for statement in self.analysis.statements
            if statement.key == claim.key
            and (statement.variant is None) == (claim.variant is None)
            and same_value(_as_checked(statement), value, TOLERANCE)
        ]
        for statement in same:
            for start, end in spans:
                holds_numbers = all(start <= number.start and number.end <= end for number in statement.numbers)
                if holds_numbers and start < statement.end and statement.start < end:
                    self.used.update(same)
                    quote = self.text[start:end]
                    if statement.formula:
                        self._add(
                            claim,
                            statement.value,
                            Quote(f"{statement.formula}: '{quote}'"),
                            statement.numbers,
                            "derived",
                        )
                    elif statement.reason:
                        self._add(claim, statement.value, Assumption(statement.reason), statement.numbers, "assumed")
                    else:
                        self._add(claim, statement.value, Quote(quote), statement.numbers)
                    return True
        return False

    def _accept_numbers(self, claim: Claim, value: object, spans: list[tuple[int, int]]) -> None:
        """Numbers that the rules gave no role may have the claimed one, unless their words name another."""
        wanted = value if isinstance(value, list) else [value]
        for start, end in spans:
            free = [(n, d) for d in self.analysis.doubts for n in d.numbers if start <= n.start and n.end <= end]
            found, rest = [], iter(sorted(dict(free).items(), key=lambda pair: pair[0].start))
            for target in wanted:
                found += [next(((n, d) for n, d in rest if _converts(n, d, claim.key, target)), None)]
            pairs = [pair for pair in found if pair]
            if pairs and len(pairs) == len(wanted):
                numbers = [number for number, _ in pairs]
                if self.used.intersection(numbers):
                    raise Refusal("that number already has another role")
                for _, doubt in pairs:
                    _refuse_other_role(claim.key, doubt)
                self.used.update(numbers)
                values = [number.value for number in numbers]
                self._add(claim, values if isinstance(value, list) else values[0], Quote(self.text[start:end]), numbers)
                return
        others = [s.key for s in self.analysis.statements for a, b in spans for n in s.numbers if a <= n.start < b]
        if others and claim.key not in others:
            raise Refusal(f"those words give `{others[0]}`")
        raise Refusal("those words do not give that value in a unit that fits the key")

    def _accept_words(self, claim: Claim, value: object, spans: list[tuple[int, int]]) -> None:
        """Code cannot confirm what unknown words mean, so the reading is an assumption and says what it rests on."""
        start, end = spans[0]
        quote = self.text[start:end]
        is_unread = any(not d.numbers and start <= d.start and d.end <= end for d in self.analysis.doubts)
        if not is_unread or self.analysis.stated(claim.key) is not None:
            raise Refusal("those words do not say so")
        self.read.append((start, end))
        self._add(claim, value, Inference(f"Read from '{quote}'."), [], "assumed")

    def is_settled(self, doubt: Doubt) -> bool:
        if doubt.numbers:
            return all(number in self.used for number in doubt.numbers)
        is_read = any(start <= doubt.start and doubt.end <= end for start, end in self.read)
        is_idle = any(start <= doubt.start and doubt.end <= end for start, end in self.idle)
        return (is_read and doubt.check == "not_used") or ((is_read or is_idle) and doubt.check == "not_understood")


def _as_checked(statement: Statement) -> object:
    try:
        return checked(statement.key, statement.value)
    except UnclearError:
        return statement.value


def _converts(number: Number, doubt: Doubt, key: str, value: object) -> bool:
    unit = lookup(key).unit
    kind = {"area": "m^2", "bare": "1", "PV": "1", "PV/s": "1/s"}.get(number.kind, number.kind)
    is_pore_volumes = number.kind.startswith("PV") == ("pore_volume" in key)
    is_area = (number.kind == "area") == (key == "grid.area")
    lacks_unit = number.kind == "bare" and bool(doubt.tags & PROPERTIES - UNITLESS - {"deviation", "size", "step"})
    return (
        kind == unit and is_pore_volumes and is_area and not lacks_unit and same_value(number.value, value, TOLERANCE)
    )


def _refuse_other_role(key: str, doubt: Doubt) -> None:
    """Raise where the words around a number name a phase, a well, a region or a property that the key does not."""
    if doubt.tags & BARRING:
        raise Refusal("the words around that number deny or qualify it")
    if doubt.check == "missing_unit" and "unknown" not in doubt.tags:
        raise Refusal("that number has no unit, and no word that gives it a role")
    words = set(re.split(r"[._]", key)) | set(key.split("."))
    words |= {KEY_WORDS[word] for word in words & set(KEY_WORDS)}
    families = [*RIVALS, *([PHASES] if words & PHASES else []), *([PROPERTIES] if words & PROPERTIES else [])]
    is_rival = any(doubt.tags & family and not doubt.tags & family & words for family in families)
    is_bounded = bool(doubt.tags & {"highest", "lowest", "limit"}) and not words & {"limit", "max"}
    if is_rival or is_bounded or ("reservoir" in doubt.tags and words & WELLS and not doubt.tags & WELLS):
        raise Refusal("the words around that number give it to something else")


def _quoted(text: str, start: int, end: int) -> str:
    words = " ".join(text[start : min(end, start + 400)].split())
    return words if len(words) <= 120 else f"{words[:117]}..."


def _finding(text: str, doubt: Doubt) -> Finding:
    words = _quoted(text, doubt.start, doubt.end)
    before = re.split(r"[.;,]\s|\n|^(?=.{40})\S*", text[max(doubt.start - 40, 0) : doubt.start])[-1]
    after = re.split(r"[.;,](?:\s|$)|\n|\S*$(?<=.{40})", text[doubt.end : doubt.end + 40])[0]
    clause = " ".join(f"{before}{words}{after}".split())
    where = f" (in '{clause}')" if clause != words and len(words) < 40 else ""
    message = f"'{words}'{where} {doubt.complaint}."
    return error(doubt.check, "".join(c if c.isprintable() else ascii(c)[1:-1] for c in message), doubt.fix)


def _without_repeats(entries: Iterable[Entry], findings: list[Finding]) -> list[Entry]:
    kept: dict[str, Entry] = {}
    for entry in entries:
        first = kept.setdefault(entry.key, entry)
        if not same_value(first.value, entry.value, TOLERANCE):
            message = f"'{first.evidence}' contradicts '{entry.evidence}': both give `{entry.key}`."
            findings.append(error("contradiction", message, "Keep one of them."))
    return list(kept.values())


def ground(
    text: str, claims: Iterable[Claim], *, idle: Iterable[str] = (), analysis: Analysis | None = None
) -> ParsedRequest:
    """Keep the claims that the request bears out, and report whatever in the request they leave unused.

    A refused claim is a note; the words that it should have used are the error. `idle` are quotes that the reader says
    ask for nothing. They excuse unknown words only, with a warning, and never a number, a negation or known physics.
    """
    check = _Check(text, analysis or analyse(text))
    notes: list[Finding] = []
    for claim in claims:
        try:
            check.accept(claim)
        except (Refusal, UnclearError) as refusal:
            message = f"`{claim.key:.80}` was not taken from '{claim.quote:.120}': {str(refusal).rstrip('.')}."
            notes.append(note("ungrounded", message))
    excused = [spans for quote in idle if (spans := spans_of(text, quote))]
    check.idle = [span for spans in excused for span in spans]
    if passed := check.analysis.asides + [spans[0] for spans in excused]:
        quotes = ", ".join(dict.fromkeys(repr(_quoted(text, *span)) for span in passed))
        notes.append(warning("passed_over", f"These words were taken to ask for nothing: {quotes}."))
    doubts = [doubt for doubt in check.analysis.doubts if not check.is_settled(doubt)]
    doubts += [
        Doubt(statement.start, statement.end, "not_used", f"gives `{statement.key}`, but that value was not taken")
        for statement in check.analysis.statements
        if statement not in check.used
    ]
    return _reading(check, sorted(doubts, key=lambda doubt: (doubt.check != "unsupported_physics", doubt.start)), notes)


def _reading(check: _Check, doubts: list[Doubt], notes: list[Finding]) -> ParsedRequest:
    findings: list[Finding] = []
    by_variant: dict[str | None, list[Entry]] = defaultdict(list)
    for variant, entry in check.entries:
        by_variant[variant].append(entry)
    shared = _without_repeats(by_variant.pop(None, []), findings)
    variants = {str(label): _without_repeats(entries, findings) for label, entries in by_variant.items()}
    for entries in variants.values():
        _without_repeats(shared + entries, findings)
    if len({frozenset(entry.key for entry in entries) for entries in variants.values()}) > 1:
        quotes = " and ".join(dict.fromkeys(f"'{entries[0].evidence}'" for entries in variants.values()))
        findings.append(error("ambiguous", f"{quotes} vary different things.", "Vary one thing in a request."))
    findings = list(dict.fromkeys(findings[:MOST_FINDINGS] + [_finding(check.text, d) for d in doubts[:MOST_FINDINGS]]))
    if len(doubts) > MOST_FINDINGS:
        findings.append(error("not_understood", f"{len(doubts) - MOST_FINDINGS} more parts were not understood."))
    beyond = [check.text[doubt.start : doubt.end] for doubt in doubts if doubt.check == "beyond_spec"]
    return ParsedRequest(
        entries=shared, variants=variants, findings=findings + notes, beyond_spec=list(dict.fromkeys(beyond))
    )
