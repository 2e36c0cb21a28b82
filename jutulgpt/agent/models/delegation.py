"""The parts of a request that a written program is to answer for."""

from dataclasses import dataclass, replace

from jutulgpt.agent.reading.clauses import WELLS
from jutulgpt.agent.reading.grounding import spans_of
from jutulgpt.agent.reading.grouping import PROPERTIES, UNITLESS
from jutulgpt.agent.reading.statements import Analysis, Doubt, Statement
from jutulgpt.checks.demands import DEMAND, QUANTITY
from jutulgpt.ledger.entries import Entry
from jutulgpt.ledger.origins import Quote

Span = tuple[int, int]
UNREAD = ("beyond_spec", "not_understood", "not_used", "no_role")
"""The doubts about words that the rules have no meaning for. The writer and the reviewer see the whole request."""
CONTESTED = ("negation", "ambiguous")
"""The doubts about words that the rules may have read rightly. Only the reader's quote sets these aside."""


@dataclass
class Delegation:
    rest: Analysis
    demands: list[str]
    entries: list[Entry]
    """The demands and their numbers, for code to look for in the case that is built."""


def around(words: Doubt | Statement, spans: list[Span]) -> Span | None:
    first, last = (words.numbers[0], words.numbers[-1]) if words.numbers else (words, words)
    return next(((start, end) for start, end in spans if start <= first.start and last.end <= end), None)


def _is_unread(doubt: Doubt) -> bool:
    """Return whether a doubt may be left to the model. The missing unit of a pressure or a permeability may not."""
    return doubt.check in UNREAD or (doubt.check == "missing_unit" and not doubt.tags & (WELLS | PROPERTIES - UNITLESS))


def delegate(text: str, analysis: Analysis, quotes: list[str], keyed: list[Span], is_change: bool) -> Delegation:
    """Set aside what the reader quotes and the rules cannot read, and then all else that has not been given a key."""
    quoted = [span for quote in quotes for span in spans_of(text, quote)[:1]]
    doubts = [d for d in analysis.doubts if _is_unread(d) or (d.check in CONTESTED and around(d, quoted))]
    doubts = [d for d in doubts if not (d.numbers and around(d, keyed)) or around(d, quoted)]
    # A quote that the rules have read in full stays theirs, or a reader could quote a contradiction away.
    spans = [span for span in dict.fromkeys(quoted) if is_change or any(around(doubt, [span]) for doubt in doubts)]
    spans += [(d.start, d.end) for d in doubts if d.check == "beyond_spec" and not around(d, spans)]
    if not spans:
        return Delegation(analysis, [], [])
    # In "a fracture that is 2 mm wide" the rules see the grid's width. A quote of half a request says too little.
    narrow = [(start, end) for start, end in spans if is_change or end - start < len(text) / 2]
    statements = [s for s in analysis.statements if around(s, narrow) and s.variant is None]
    demands = [text[start:end] for start, end in spans]
    entries = [
        Entry(key=f"{DEMAND}.{count}", value=demand, unit="", source="user", origin=Quote(demand))
        for count, demand in enumerate(demands, start=1)
    ]
    rest = replace(
        analysis,
        doubts=[doubt for doubt in analysis.doubts if doubt not in doubts],
        statements=[statement for statement in analysis.statements if statement not in statements],
    )
    return Delegation(rest, demands, entries + _quantities(text, [*doubts, *statements]))


def _quantities(text: str, set_aside: list[Doubt | Statement]) -> list[Entry]:
    numbers = {number: text[words.start : words.end] for words in set_aside for number in words.numbers}
    return [
        Entry(
            key=f"{QUANTITY}.{count}",
            value=number.value,
            unit=number.measure.unit.si if number.measure else "1",
            source="user",
            origin=Quote(quote),
            shown_in=number.measure.unit.name if number.measure else None,
        )
        for count, (number, quote) in enumerate(numbers.items(), start=1)
    ]
