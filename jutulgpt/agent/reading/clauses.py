"""Which words go with which quantity."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from jutulgpt.agent.reading.grouping import COUNTED, OWNERS, PHASES, PROPERTIES
from jutulgpt.agent.reading.roles import cues_of
from jutulgpt.agent.reading.tokens import Quantity, Term, Token, has

WELLS = frozenset({"injector", "producer"})
DIRECTIONS = frozenset({"horizontal", "vertical"})
PAIRED = (PHASES, WELLS, DIRECTIONS, PROPERTIES)
"""Two terms of one of these families share a clause: "oil and water viscosities of 5 and 1 cP"."""


@dataclass
class Clause:
    tokens: list[Token]
    link: Term | None = None
    """What joins it to the clause before."""

    @property
    def terms(self) -> list[Term]:
        return [token for token in self.tokens if isinstance(token, Term)]


@dataclass
class Window:
    """A quantity with its own words."""

    quantity: Quantity
    before: list[Term]
    after: list[Term] = field(default_factory=list)

    @property
    def terms(self) -> list[Term]:
        return self.before + self.after

    @property
    def kind(self) -> str:
        shape, size = self.quantity.shape, len(self.quantity.numbers)
        return self.quantity.kind + {"product": f" x{size}", "count": " count", "cell": " cell", "span": " span"}.get(
            shape, ""
        )

    @property
    def described(self) -> list[Term]:
        """What the quantity stands right in front of, as in "a 20 m thick caprock"."""
        end = next((n for n, term in enumerate(self.after) if not term.tags or term.has("link")), len(self.after))
        return self.after[:end]

    def nearest(self, family: frozenset[str]) -> Term | None:
        order = [*self.described, *reversed(self.before), *self.after]
        return next((term for term in order if term.tags & family), None)

    def without(self, terms: list[Term], quantity: Quantity) -> "Window":
        return Window(quantity, [t for t in self.before if t not in terms], [t for t in self.after if t not in terms])


def _pairs(clause: Clause, link: Term, following: list[Token]) -> bool:
    right = next((token for token in following if not isinstance(token, Term) or token.text != "the"), None)
    if not clause.tokens or not isinstance(left := clause.tokens[-1], Term) or not isinstance(right, Term):
        return False
    is_open = len(clause.terms) == len(clause.tokens) or any(term.has("both") for term in clause.terms)
    return link.has("and") and is_open and any(left.tags & family and right.tags & family for family in PAIRED)


def _is_explained(clause: Clause, following: list[Token]) -> bool:
    """Whether a colon opens an explanation, as in "on a 20 x 20 grid: the producer ...", and not a value."""
    return len(clause.terms) < len(clause.tokens) and all(isinstance(token, Term) for token in following)


def split(tokens: list[Token]) -> list[Clause]:
    clauses = [Clause([])]
    for index, token in enumerate(tokens):
        clause = clauses[-1]
        if has(token, "link") and not _pairs(clause, token, tokens[index + 1 : index + 3]):
            clauses.append(Clause([], token))
        elif has(token, "label") and _is_explained(clause, tokens[index + 1 : index + 2]):
            clause.tokens.append(token)
            clauses.append(Clause([], token))
        elif has(token, "then") and clause.tokens:
            clauses.append(Clause([token], token))
        else:
            clause.tokens.append(token)
    return [clause for clause in clauses if clause.tokens]


def _is_described(window: Window) -> bool:
    """Whether the next word is the fluid that the quantity describes, as in "water displacing a 10 cP oil"."""
    if window.after or not window.before or window.kind not in ("Pa*s", "kg/m^3"):
        return False
    last = next((term for term in reversed(window.before) if term.tags), window.before[-1])
    return window.before[-1].text in ("a", "an", "the", "in") or last.has("flood", *WELLS)


def _clashes(term: Term, window: Window) -> bool:
    """Whether the window has such a word already, so that this one must open the next statement."""
    held = [other for other in window.terms if other.tags]
    if term.tags & WELLS and not term.has("well") and window.kind.split()[0] in ("m", "m^2", "bare", "1"):
        return True
    if term.tags & WELLS and not window.after and window.before and window.before[-1].text == "at":
        return True
    if term.tags & OWNERS:
        nouns = any(other.tags & (OWNERS - WELLS) or (other.tags & WELLS and term.tags & WELLS) for other in held)
        is_described = all(other.tags for other in window.after) and not any(t.tags & PROPERTIES for t in window.before)
        is_new_well = bool(term.tags & WELLS) and not is_described and all(other.tags for other in window.after)
        return is_new_well or (nouns and not (is_described and not term.tags & WELLS and window.kind != "Pa"))
    if term.tags & PHASES and _is_described(window):
        return False
    if term.tags & PHASES:
        return any(other.tags & PHASES for other in held) or window.kind not in (
            "Pa*s",
            "kg/m^3",
            "1/Pa",
            "bare",
            "m^3/s",
        )
    named = {tag for other in held for tag in other.tags} & (PROPERTIES | {"top"}) & cues_of(window.kind)
    if (
        named
        and term.tags & (PROPERTIES | {"top"})
        and named | (term.tags & (PROPERTIES | {"top"})) != {"top", "depth"}
    ):
        return True
    return bool(term.unused - cues_of(window.kind))


def _own_share(window: Window, gap: list[Term]) -> int:
    """How many of the words between two quantities belong to the first."""
    if window.quantity.shape == "count":
        share = next((n + 1 for n, term in enumerate(gap) if term.has(*COUNTED)), 0)
        ahead = next((n for n, term in enumerate(gap) if n >= share and term.tags), None)
        is_axis = ahead is not None and gap[share - 1].has("cell") and gap[ahead].has("x", "y", "z", "vertical")
        return ahead + 1 if is_axis and ahead is not None else share
    share = 0
    for n, term in enumerate(gap):
        if term.tags and _clashes(term, Window(window.quantity, window.before, gap[:n])):
            break
        # "Oil: 5 cP" and "rate = 100" announce what follows.
        if term.has("label", "bracket") or has(gap[n + 1] if n + 1 < len(gap) else None, "label"):
            break
        if term.has("initial") and gap[-1].text in ("at", "of", "from"):
            break
        # A bound is the next number's, but for "100 m3/d max at ...".
        if term.has("highest", "lowest", "limit", "size") and not (
            n == share and gap[n + 1 :] and gap[n + 1].text == "at"
        ):
            break
        share = n + 1 if term.tags else share
    return share


def windows(clause: Clause) -> Iterator[Window]:
    window: Window | None = None
    gap: list[Term] = []
    for token in clause.tokens:
        if isinstance(token, Term):
            gap.append(token)
            continue
        if window:
            share = _own_share(window, gap)
            window.after, gap = gap[:share], gap[share:]
            yield window
        window, gap = Window(token, gap), []
    if window:
        window.after = gap
        yield window
