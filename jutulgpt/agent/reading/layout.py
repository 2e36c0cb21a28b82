"""Sentences, out of prose, bullet lists, headings and Markdown tables."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from jutulgpt.agent.reading.grouping import PROPERTIES, group
from jutulgpt.agent.reading.quantities import Notation
from jutulgpt.agent.reading.tokens import Quantity, Term, Token, has, says, tokenise

LINE = re.compile(r"[^\n]+")
MARKER = re.compile(r"(?P<indent>\s*)(?:(?P<hashes>#+)|(?P<bullet>[-*+•–>·]\s|\(?\d{1,2}[.)]\s|[-*•](?=[^\W\d])))?")
RULE = re.compile(r"[\s|:=*_`+-]*")
COLUMN = re.compile(r"[^|\t]+")
LONGEST_SENTENCE = 400
"""Tokens. The rules look about within a sentence, so this keeps the whole linear."""


@dataclass
class Sentence:
    tokens: list[Token]
    heading: list[Term] = field(default_factory=list)
    """The terms of the heading or list item that it stands under."""


@dataclass
class Line:
    start: int
    end: int
    depth: int
    """Markdown headings are below zero; plain lines are 0; bullets and indents go up from there."""
    is_row: bool


def _lines(text: str) -> Iterator[Line]:
    """Lines without their markers; one that was wrapped in mid-sentence is joined to the next."""
    last: Line | None = None
    for match in LINE.finditer(text):
        marker = MARKER.match(text, match.start(), match.end())
        if marker is None or RULE.fullmatch(match[0]):
            continue
        indent = len(marker["indent"].expandtabs(4))
        depth = len(marker["hashes"]) - 9 if marker["hashes"] else 2 * indent + bool(marker["bullet"])
        line = Line(marker.end(), match.start() + len(match[0].rstrip()), depth, "|" in match[0])
        if last and not (marker["hashes"] or marker["bullet"]) and _wraps(text, last, line):
            last.end = line.end
            continue
        if last:
            yield last
        last = line
    if last:
        yield last


def _wraps(text: str, first: Line, second: Line) -> bool:
    if first.is_row or second.is_row or first.depth < 0 or text.count("\n", first.end, second.start) > 1:
        return False
    tail = text[max(first.start, first.end - 60) : first.end].rpartition("\n")[2]
    if re.search(r"(?:,|\b(?:and|the|a|an|of|at|with|for|is|in|to|by|x))$", tail):
        return True
    is_labelled = re.match(r"[\w /().-]{1,30}[:=]", text[second.start : second.start + 32])
    return len(tail) >= 50 and tail[-1] not in ".!?:" and not is_labelled and not text[second.start].isupper()


def _split(tokens: list[Token]) -> Iterator[list[Token]]:
    sentence: list[Token] = []
    for token in tokens:
        if not has(token, "stop"):
            sentence.append(token)
        elif sentence:
            yield sentence
            sentence = []
    if sentence:
        yield sentence


def _row_under(header: list[list[Token]], cells: list[list[Token]]) -> list[Token]:
    """A row read as "heading cell, heading cell"."""
    tokens: list[Token] = []
    for title, cell in zip(header, cells, strict=True):
        if title and cell and has(title[0], "layer") and has(cell[0], "top", "middle", "bottom"):
            ordinal = "first" if has(cell[0], "top") else "second" if has(cell[0], "middle") else "last"
            title, cell = [], [Term(cell[0].start, cell[0].end, "", frozenset({"layer", ordinal})), *cell[1:]]
        if cell:
            copies = [replace(t, start=cell[0].start, end=cell[-1].end) if isinstance(t, Term) else t for t in title]
            tokens += [*copies, *cell, Term(cell[-1].end, cell[-1].end, "|", frozenset({"link", "with"}))]
    return tokens


class _Reader:
    def __init__(self, text: str) -> None:
        self.text, self.notation = text, Notation.of(text)

    def tokens(self, start: int, end: int) -> list[Token]:
        # Cut out, so that no phrase or unit runs on past the end; a wrapped line reads as one.
        piece = self.text[start:end].replace("\n", " ")
        tokens = list(tokenise(piece, self.notation))
        for token in tokens:
            for part in token.numbers if isinstance(token, Quantity) else [token]:
                part.start, part.end = part.start + start, part.end + start
        return tokens

    def cells(self, line: Line) -> list[list[Token]]:
        return [self.tokens(*cell.span()) for cell in COLUMN.finditer(self.text, line.start, line.end)]


def sentences(text: str) -> Iterator[Sentence]:
    reader = _Reader(text)
    headings: list[tuple[int, list[Term]]] = []
    header: list[list[Token]] = []
    for line in _lines(text):
        while headings and headings[-1][0] >= line.depth:
            headings.pop()
        cells = reader.cells(line) if line.is_row else []
        if header and len(cells) == len(header):
            tokens = _row_under(header, cells)
        else:
            tokens = reader.tokens(line.start, line.end)
            if len(cells) > 4 and "|" not in text[line.start] + text[line.end - 1] and not _opens_table(text, line):
                tokens = [replace(t, tags=frozenset({"link", "comma"})) if says(t, "|") else t for t in tokens]
            is_worded = not any(isinstance(token, Quantity) for token in tokens)
            names_columns = any(has(t, *PROPERTIES, "oil", "water", "well") for cell in cells[1:] for t in cell)
            header = cells if is_worded and names_columns and _opens_table(text, line) else []
            if header:
                unread: list[Token] = [t for cell in header for t in cell if has(t, "unknown", "beyond", "impossible")]
                yield from [Sentence(unread)] if unread else []
                continue
        sentence = Sentence([], [term for _, terms in headings[-3:] for term in terms])
        for part in _split(tokens):
            sentence = replace(sentence, tokens=group(part) if len(part) <= LONGEST_SENTENCE else [_too_long(part)])
            yield sentence
        is_title = all(isinstance(token, Term) for token in sentence.tokens) and len(sentence.tokens) < 12
        headings.append((line.depth, [t for t in sentence.tokens if isinstance(t, Term) and is_title]))


def _opens_table(text: str, line: Line) -> bool:
    previous = text[max(0, line.start - 400) : line.start].rstrip(" \t").removesuffix("\n").rpartition("\n")[2]
    return "|" not in previous and "|" in text[line.end : line.end + 400].lstrip().partition("\n")[0]


def _too_long(tokens: list[Token]) -> Term:
    return Term(tokens[0].start, tokens[-1].end, "", frozenset({"too_long"}))
