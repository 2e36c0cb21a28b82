"""A request as terms and quantities. Every character that is not layout ends up in one of them."""

import functools
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import TypeGuard

from jutulgpt.agent.reading import plain_words, vocabulary
from jutulgpt.agent.reading.quantities import Measure, Notation, Number, measure_at, measure_named, number_at
from jutulgpt.engines.registry import program_kinds

Phrases = Mapping[tuple[str, ...], frozenset[str] | None]
"""The tags of each phrase; None for the mere start of one."""

ATOM = re.compile(r"[^\W_]+|['’](?:ll|ve|re|[dmst])\b|[^\w\s]")
WITHIN_PHRASE = re.compile(r"(?:[^\S\n]|[-_‐‑–]){0,3}")
SHORTENED = "|".join(rf"(?<=\b{word})" for word in ("inj", "prod", "avg", "init", "sim", "res", "max", "min", "vert"))
DOT = rf"\.(?= ?[:=])|(?i:{SHORTENED})\.(?= (?:[a-z]|BHP))"
"""A full stop that ends an abbreviation, as in "Inj. rate", and not a sentence."""
LAYOUT = re.compile(
    rf"(?:{DOT}|\s|[_\"“”‘`#•\ufeff\u200b\ufe0f\U0001f600-\U0001f644\U0001f64f\U0001f44d]"
    r"|\*(?! ?\d)|(?<![\w ])\*|(?<=\w)[-‐‑](?=[^\W\d]))+"
)
PROGRAM_SUFFIXES = "|".join(re.escape(kind.suffix) for kind in program_kinds().values())
SUFFIX = rf"(?:{PROGRAM_SUFFIXES}|\.(?:grdecl|npy|inc|txt|csv|dat))"
FILE = re.compile(
    rf"(?i)[\"'`“]([^\"'`“”\n]{{1,250}}{SUFFIX})[\"'`”]|(?<![\w./\\~-])((?:[a-z]:)?[\w./\\~-]{{1,250}}{SUFFIX})\b"
)
QUOTES = ('"', "`", "“")
CELL = re.compile(r"[(\[] ?(?:i ?= ?)?([1-9]\d{0,5}) ?, ?(?:j ?= ?)?([1-9]\d{0,5}) ?(?:, ?(1) ?)?[)\]]")
BRACKETED_UNIT = re.compile(r"[(\[|] ?|in |, ")
PER_TIME = re.compile(r"(?i)per |(?:(?<=co2 )|(?<=co₂ )|(?<=water )|(?<=gas )|(?<=oil ))(?:an?|each|every) ")
CLOSING, BEFORE_VALUE = re.compile(r" ?[)\]]"), re.compile(r"(?= *[|:])")
DIMENSIONS = re.compile(r"([123])(?:-D\b| D(?= (?:model|grid|mesh|case|simulation|problem|water|quarter|flood)))")
VOLUME_RATIO = re.compile(r"(?i)(?<=\d\s)(?:rb ?/ ?stb|rm[3³] ?/ ?sm[3³])\b")
"""The unit of a formation volume factor, which is 1."""
PUNCTUATION = {",": "link comma", ";": "link comma", "/": "stroke", "(": "bracket", "[": "bracket", ")": "", "]": ""}
PUNCTUATION |= dict.fromkeys(".!?…", "stop") | dict.fromkeys("-–—", "dash") | dict.fromkeys("×*", "by") | {"@": ""}

# Naming these asks for nothing by itself, or is settled for the request as a whole. Every other tag must be used.
FREE_TAGS = """injector producer well plural reservoir cell grid water oil gas fluids rock aquifer brine co2
has_oil has_gas has_water flood storage geothermal single_phase two_phase depletion cyclic_storage curves run show
question each both pronoun they held link and with comma label stroke bracket stop dash by layer isothermal
everywhere trial wish unit"""
FREE = frozenset(FREE_TAGS.split())


@dataclass(eq=False)
class Term:
    start: int
    end: int
    text: str
    tags: frozenset[str]
    measure: Measure | None = None
    """For a unit on its own, as in the label "Permeability (mD)"."""
    layer: int | None = None
    """From 1; -1 is the last."""
    unused: set[str] = field(init=False)

    def __post_init__(self) -> None:
        self.unused = set() if "loose" in self.tags else set(self.tags - FREE)

    def has(self, *tags: str) -> bool:
        return not self.tags.isdisjoint(tags)


@dataclass(eq=False)
class Quantity:
    numbers: list[Number]
    shape: str = "one"
    """Or "list" (1, 5 and 20 cP), "product" (20 x 20 x 3), "cell" ((1, 1)), "span" (1 to 3) or "count"."""

    @property
    def start(self) -> int:
        return self.numbers[0].start

    @property
    def end(self) -> int:
        return self.numbers[-1].end

    @property
    def kind(self) -> str:
        kinds = {number.kind for number in self.numbers}
        return kinds.pop() if len(kinds) == 1 else "mixed"


Token = Term | Quantity


def has(token: Token | None, *tags: str) -> TypeGuard[Term]:
    return isinstance(token, Term) and token.has(*tags)


def says(token: Token | None, *words: str) -> TypeGuard[Term]:
    return isinstance(token, Term) and token.text in words


def _inflected(phrase: str) -> list[str]:
    if not phrase.endswith("~") or phrase == "~":
        return [phrase]
    stem = phrase[:-1]
    root = stem.removesuffix("e")
    return [stem, f"{stem}s", f"{stem}es", *(f"{r}{e}" for r in (root, stem + stem[-1]) for e in ("ed", "ing"))]


def index_phrases(table: Mapping[str, frozenset[str]]) -> Phrases:
    phrases: dict[tuple[str, ...], frozenset[str] | None] = {}
    for phrase, tags in table.items():
        atoms = tuple(ATOM.findall(phrase.casefold() if len(phrase) < 3 else phrase.casefold().replace("-", " ")))
        for length in range(1, len(atoms)):
            phrases.setdefault(atoms[:length], None)
        phrases[atoms] = tags
    return phrases


@functools.cache
def known_phrases() -> Phrases:
    lines = [("", plain_words.FILLER), ("", plain_words.OFFICE), ("", plain_words.PLACES)]
    lines += [("before_number", plain_words.BEFORE_NUMBER)]
    lines += [("result", plain_words.RESULTS), ("result outcome", plain_words.OUTCOMES)]
    lines += [("beyond", plain_words.BEYOND_SPEC), ("impossible", plain_words.IMPOSSIBLE)]
    lines += [(line.partition(": ")[0], line.partition(": ")[2]) for line in vocabulary.MEANINGS.splitlines()]
    table = {
        form: frozenset(tags.split())
        for tags, phrases in lines
        for phrase in re.split(r", |\n", phrases)
        for form in _inflected(phrase)
        if form
    }
    return index_phrases({mark: frozenset(tags.split()) for mark, tags in PUNCTUATION.items()} | table)


def _phrase_at(text: str, at: int, phrases: Phrases) -> Term | None:
    atoms: tuple[str, ...] = ()
    longest, position = None, at
    while (atom := ATOM.match(text, position)) and (atoms := (*atoms, atom[0].casefold())) in phrases:
        if (tags := phrases[atoms]) is not None:
            longest = Term(at, atom.end(), text[at : atom.end()].casefold(), tags)
        position = gap.end() if (gap := WITHIN_PHRASE.match(text, atom.end())) else atom.end()
    return longest


def _unit_label_at(text: str, at: int) -> Term | None:
    """A unit in a label or a table's column: "(mD)", "[m]", "| bar |" or "in mD:"."""
    opening = BRACKETED_UNIT.match(text, at)
    found = opening and measure_at(text, opening.end())
    if not found or not (closing := (CLOSING if text[at] in "([" else BEFORE_VALUE).match(text, found[1])):
        return None
    if found[0].name in ("hour", "tonne", "K", "year") and text[found[1] - 2] in "([| ":
        return None  # h, t, K and y are symbols as often as units.
    return Term(at, closing.end(), text[at : closing.end()], frozenset({"unit"}), found[0])


def _special_at(text: str, at: int) -> tuple[Token, int] | None:
    """What has a syntax of its own."""
    if file := FILE.match(text, at) or (text[at - 1 : at] in QUOTES and FILE.match(text, at - 1)):
        return Term(at, file.end(), file[1] or file[2], frozenset({"path"})), file.end()
    if (cell := CELL.match(text, at)) and not measure_at(text, cell.end() + 1):
        numbers = [Number(at, cell.end(), float(cell[n])) for n in (1, 2)]
        return Quantity(numbers, "cell"), cell.end()
    if dimensions := DIMENSIONS.match(text, at):
        tags = frozenset({f"grid.dimensions={dimensions[1]}"})
        return Term(at, dimensions.end(), dimensions[0], tags), dimensions.end()
    if ratio := VOLUME_RATIO.match(text, at):
        return Term(at, ratio.end(), ratio[0], frozenset()), ratio.end()
    if text[at] in "xX" and re.compile(r"[xX]\d").match(text, at):
        return Term(at, at + 1, "x", frozenset({"x"})), at + 1
    if (per := PER_TIME.match(text, at)) and (found := measure_at(text, per.end())) and found[0].kind == "s":
        return Term(at, found[1], text[at : found[1]], frozenset({"per"}), found[0]), found[1]
    if text[at : at + 6].casefold() == "daily ":
        return Term(at, at + 5, "daily", frozenset({"per"}), measure_named("day")), at + 5
    label = _unit_label_at(text, at)
    return (label, label.end) if label else None


def tokenise(text: str, notation: Notation) -> Iterator[Token]:
    at = 0
    while (at := layout.end() if (layout := LAYOUT.match(text, at)) else at) < len(text):
        if special := _special_at(text, at):
            token, at = special
            yield token
            continue
        term = _phrase_at(text, at, known_phrases())
        number = number_at(text, at, notation)
        if number and (term is None or number.end > term.end):
            yield Quantity([number])
            at = number.end
            continue
        if term is None:
            stop = atom.end() if (atom := ATOM.match(text, at)) else at + 1
            term = Term(at, stop, text[at:stop], frozenset() if text[at] in "'’" else frozenset({"unknown"}))
        yield term
        at = term.end
