"""What the rules make of a request: the values it states, and the words that they could not account for."""

from dataclasses import dataclass, field
from typing import Any

from jutulgpt.agent.reading.quantities import Number
from jutulgpt.agent.reading.tokens import Term


@dataclass(eq=False)
class Statement:
    key: str
    """One that starts with `_` is a part, which `whole_request` turns into real keys."""
    value: Any
    start: int
    end: int
    numbers: list[Number] = field(default_factory=list)
    terms: list[Term] = field(default_factory=list)
    """The words around the numbers."""
    layer: int | None = None
    activity: str = "flow"
    """For a length of time: "injector" or "producer" where it is that well's."""
    variant: str | None = None
    reason: str | None = None
    """Why we chose the value, where the words only point to one."""
    formula: str | None = None
    """How the value follows from the words, where it is not theirs alone."""

    def has(self, *tags: str) -> bool:
        return any(term.has(*tags) for term in self.terms)


@dataclass(eq=False)
class Doubt:
    start: int
    end: int
    check: str
    complaint: str
    """Follows the quoted words."""
    fix: str | None = None
    numbers: list[Number] = field(default_factory=list)
    """Those that lack a role. Another reader settles the doubt by giving each of them one."""
    tags: frozenset[str] = frozenset()
    """What the words around those numbers say that they belong to."""


@dataclass
class Analysis:
    statements: list[Statement] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    terms: list[Term] = field(default_factory=list)
    asides: list[tuple[int, int]] = field(default_factory=list)
    """Where the names of people are that were passed over."""

    def take(self, prefix: str) -> list[Statement]:
        """Remove and return the statements whose keys start so."""
        taken = [statement for statement in self.statements if statement.key.startswith(prefix)]
        self.statements = [statement for statement in self.statements if not statement.key.startswith(prefix)]
        return taken

    def stated(self, key: str) -> Any:
        return next((statement.value for statement in self.statements if statement.key == key), None)

    def mention(self, *tags: str) -> Term | None:
        return next((term for term in self.terms if term.has(*tags)), None)

    def use(self, *tags: str) -> None:
        for term in self.terms:
            term.unused -= set(tags)

    def state(self, key: str, value: Any, *words: Term | Statement, reason: str | None = None) -> None:
        """Add a statement that rests on these words."""
        start, end = min(word.start for word in words), max(word.end for word in words)
        numbers = [number for word in words if isinstance(word, Statement) for number in word.numbers]
        terms = [term for word in words if isinstance(word, Statement) for term in word.terms]
        self.statements.append(Statement(key, value, start, end, numbers, terms, reason=reason))

    def decline(
        self, words: Term | Statement, complaint: str, fix: str | None = None, check: str = "ambiguous"
    ) -> None:
        numbers = words.numbers if isinstance(words, Statement) else []
        self.doubts.append(Doubt(words.start, words.end, check, complaint, fix, numbers))
