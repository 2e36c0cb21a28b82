"""Prose about people and their work, which asks nothing of the model.

An unknown word is never harmless for standing far from a number: "the clays swell" has none. It is passed over only
where its place makes it a name or an occasion. Everyday words are passed over only where the model is not spoken of.
"""

import re
from collections.abc import Iterator

from jutulgpt.agent.reading import plain_words
from jutulgpt.agent.reading.grouping import PHASES
from jutulgpt.agent.reading.layout import Sentence
from jutulgpt.agent.reading.tokens import FREE, Quantity, Term, Token, forms_of, has, says

Span = tuple[int, int]

PERSON, OCCASION, SITE, WORK = (
    f"(?:{'|'.join(words.split())})s?"
    for words in (plain_words.PEOPLE, plain_words.OCCASIONS, plain_words.SITES, plain_words.OFFICE)
)
OFFICE = forms_of(plain_words.OFFICE + plain_words.PEOPLE + plain_words.OCCASIONS)
EVERYDAY = forms_of(plain_words.EVERYDAY) | OFFICE
PERSONAL = OFFICE | {"i", "we", "me", "us", "my", "our", "you", "your", "sorry", "apologies", "thanks"}
VERBS = ("include", "use", "model", "assume", "simulate", "run", "make", "calculate", "compute", "show", "plot")
OPENERS = ("i", "we", "please", "could", "can", "would", "so", "because", "since")
PARTS = {"injector", "producer", "well", "cell", "grid", "layer", "rock", "curves", "held", "unit"}
CONVERSATIONAL = frozenset({"unknown", "result", "initial", "time", "loose", "after", "added", "end", "snapshot"})
"""Tags that words have in a model, and lose in talk: "I started last week", "after the meeting"."""
WITHIN_NAME = forms_of("of and at the de van von in near off offshore onshore outside called named from")
WITHIN_NAME |= {"northern", "southern", "eastern", "western"}
GREETING = re.compile(
    r"(?im)(?:\A\W{0,9}|^)"
    r"(?:(?:hi|hello|hey|hej|hallo|bonjour|hola|dear|(?:good )?(?:morning|afternoon|evening))\b,?|(?:from|to|cc):)"
    r"(?P<name>(?: (?:(?:dr|prof|mrs?|ms)\.|[^\W\d]+)){1,4}) ?(?:[,.!:–—-]|$)"
)
SIGNATURE = re.compile(
    r"(?i)\b(?:thanks|thank you|thx|regards|cheers|best|wishes|sincerely|yours|br|merci|danke|gracias|mvh)"
    r"(?: (?:a lot|a million|again|so much|very much|in advance|faithfully|truly|for (?:the|your) (?:help|time)))?"
    r"(?=(?:[,.!]|\s*[\n–—-])[\s,.!–—-]{0,9}(?P<name>[^\d:]{1,120})\Z)"
)
CAPITALISED = r"[A-ZÀ-Þ][^\W\d]{1,20}"
NAMED = re.compile(
    rf"\b(?P<name>(?:(?<=[a-zA] )|{CAPITALISED} )(?:{CAPITALISED}[ -]){{1,3}}"
    rf"|{CAPITALISED} (?=lease|basin|prospect|asset|licen[cs]e))"
    rf"(?:{SITE}|{PERSON}|{OCCASION}|{WORK})\b"
)
LOCATED = re.compile(
    rf"\b(?:{SITE} |(?=O(?:ff|n)shore))(?P<name>(?i:in|near|off|offshore|onshore|outside|called|named|from)"
    rf"(?: the| northern| southern| eastern| western)?(?: {CAPITALISED}){{1,3}})"
)
INTRODUCED = re.compile(
    rf"\b(?:I am|I['’]m|[Ii]t['’]s(?= \w+ (?:from|here|again))|[Nn]ame is|{PERSON})"
    rf"(?: at| from| in)?(?P<name>(?: {CAPITALISED}){{1,3}})"
)
PURPOSE = re.compile(
    r"(?im)(?:(?:^|[.,!] |\bis |['’]s )(?:as )?(?:for|part of)|\b(?:preparing|writing|teaching|taking))"
    r" (?:an?|my|our|the)"
    rf"(?P<name>(?: (?!(?:and|with|the|in|of|to)\b)[a-z'’-]{{1,20}}){{1,3}}?) {OCCASION}\b"
)
WHEN = re.compile(
    r"(?i)\b(?P<name>(?:before|after|ahead of|by|for|from|at) (?:the|my|our|(?:(?:next|last|this) )?\w{1,12}['’]s) "
    rf"{OCCASION}|(?:by|before) (?:mon|tues|wednes|thurs|fri)day)\b"
)
PHRASES = (PURPOSE, WHEN)


def _is_among(token: Token, words: frozenset[str]) -> bool:
    return isinstance(token, Term) and token.text.casefold() in words


def _is_talk(token: Token) -> bool:
    return isinstance(token, Term) and token.tags <= (FREE | CONVERSATIONAL) - PARTS


def _is_name(text: str, tokens: list[Token]) -> bool:
    """One word, or capitalised ones. Max and K. are names here, whatever they mean elsewhere."""
    words = [text[token.start : token.end] for token in tokens if text[token.start].isalpha()]
    is_capitalised = all(word[0].isupper() or word in WITHIN_NAME for word in words)
    return (is_capitalised or len(words) == 1) and all(
        isinstance(token, Term)
        and not token.has("no", "beyond", "impossible")
        and token.text not in VERBS
        and (_is_talk(token) or len(token.text) < 4 or token.has("north", "south", "east", "west"))
        for token in tokens
    )


def _names(text: str, tokens: list[Token]) -> Iterator[list[Token]]:
    """Whom a request greets, who signs it, and what its site and its occasion are called."""
    starts = {token.start: token for token in tokens}
    # Without rock of its own, "the Ekofisk chalk" asks for that field's.
    has_rock = any(isinstance(token, Quantity) and token.kind == "m^2" for token in tokens)
    for pattern in (GREETING, SIGNATURE, LOCATED, INTRODUCED, *PHRASES, *([NAMED] if has_rock else [])):
        for match in pattern.finditer(text):
            name = [starts[at] for at in range(*match.span("name")) if at in starts]
            if all(map(_is_talk, name)) if pattern in PHRASES else _is_name(text, name):
                yield name


def _remarks(sentence: Sentence) -> Iterator[list[Token]]:
    """The parts of a sentence that hold everyday words alone, and cannot be qualifying another part."""
    parts: list[list[Token]] = [[]]
    for token in sentence.tokens:
        if has(token, "link", "label", "dash", "bracket") or says(token, *OPENERS):
            parts.append([])
        parts[-1].append(token)
    is_all_talk = all(map(_is_talk, sentence.tokens)) and any(_is_among(token, PERSONAL) for token in sentence.tokens)
    for part in parts:
        # "We want a second run" and "we lose water" are in everyday words too.
        is_aside = not any(has(t, "wish", "reservoir", *PHASES) or says(t, *VERBS) for t in part)
        words = EVERYDAY if is_aside else OFFICE
        is_everyday = all(_is_among(t, words) if has(t, "unknown") else _is_talk(t) for t in part)
        if is_everyday and (is_all_talk or any(_is_among(token, PERSONAL) for token in part)):
            yield part


def _silence(tokens: list[Token]) -> Iterator[Span]:
    """Take the meaning from words that would be reported. What the others say, such as the fluid, still holds."""
    silenced = [token for token in tokens if isinstance(token, Term) and token.unused]
    for term in silenced:
        term.tags, term.unused = frozenset(), set()
    if silenced:
        words = [token for token in tokens if not has(token, "link", "label", "dash", "bracket")]
        yield words[0].start, words[-1].end


def pass_over(text: str, sentences: list[Sentence]) -> list[Span]:
    """Silence the asides, and return where they are, so that the user can be told."""
    tokens = [token for sentence in sentences for token in sentence.tokens]
    spans = [span for name in _names(text, tokens) if any(has(t, "unknown") for t in name) for span in _silence(name)]
    for remark in (remark for sentence in sentences for remark in _remarks(sentence)):
        if any(has(token, "unknown") or _is_among(token, OFFICE) for token in remark):
            spans += _silence(remark)
    spans += [
        span for token in tokens if has(token, "unknown") and _is_among(token, OFFICE) for span in _silence([token])
    ]
    return sorted(spans)
