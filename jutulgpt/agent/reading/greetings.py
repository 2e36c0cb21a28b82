"""The names of people in a letter's greeting and signature, which are the only unknown words that are passed over."""

import re

from jutulgpt.agent.reading.tokens import Term

Span = tuple[int, int]

WORD = r"(?:(?:Dr|Prof|Mrs?|Ms|[A-ZÀ-Þ])\.|[A-ZÀ-Þ][a-zß-ÿ]{1,20})"
NAME = rf"(?P<name>{WORD}(?: {WORD}){{0,2}})"
GREETING = re.compile(rf"\A\s{{0,9}}(?i:hi|hello|hey|dear|good morning|good afternoon) {NAME}(?:,|!|\r?\n)")
SIGNATURE = re.compile(
    r"(?im:^(?:\w+ )?(?:thanks(?: again| in advance)?|thank you|regards|cheers|best|wishes|sincerely|faithfully))"
    rf"[,!]? ?\r?\n{NAME}\s{{0,9}}\Z"
)


def pass_over_names(text: str, terms: list[Term]) -> list[Span]:
    """Take the names out of what is reported as not understood, and return where they are.

    A name holds no known word, save for an initial such as K., so "Hi Fractured Chalk," is none.
    """
    spans = []
    for match in filter(None, (GREETING.search(text), SIGNATURE.search(text))):
        start, end = match.span("name")
        words = [term for term in terms if start <= term.start < end]
        if all(term.has("unknown") or len(term.text) == 1 for term in words):
            spans.append((start, end))
            for term in words:
                term.tags, term.unused = frozenset(), set()
    return spans
