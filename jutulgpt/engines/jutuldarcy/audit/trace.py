"""What the script called and wrote, and so who supplied each value."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PurePath
from typing import Any

from jutulgpt.engines.jutuldarcy.audit.messages import Node, identity
from jutulgpt.ledger.entries import Source
from jutulgpt.ledger.findings import Finding, error, warning
from jutulgpt.ledger.origins import Line, Origin, Simulator

READS_A_CASE = ("setup_case_from", "simulate_data_file")
_COMMENTS = re.compile(r"(?m)^\s*#.*")
_DEFINES = re.compile(r"(?m)^\s*(?:function (\w+)|(?:const )?(\w+)!?(?:\(.*\) *=(?!=)| *=.*(?:->|simulate\w*!?$)))")
_SOLVES_ONCE = re.compile(r"(@time )?(\w[\w, ]*=\s*)?(\w+\.)?simulate\w*!?\((?!.*\bfor\b)")
_DRAWS = re.compile(r"(?<![A-Za-z_])(rand(n|exp|perm)?|shuffle)!?\(")
_SEEDS = re.compile(r"seed!\([^)]|(MersenneTwister|Xoshiro|RNG)\([^)]")


@dataclass(frozen=True)
class Credit:
    """The supplier of a value and the place where it was supplied, which become an entry's source and origin."""

    source: Source
    origin: Origin

    @property
    def evidence(self) -> str:
        return self.origin.text

    def worded(self, evidence: str) -> "Credit":
        return replace(self, origin=self.origin.worded(evidence))


def inherited(evidence: str) -> Credit:
    return Credit("inherited", Simulator(evidence))


def derived(evidence: str) -> Credit:
    return Credit("derived", Simulator(evidence))


UNTRACED = inherited("origin not traced: it was made outside the script's own calls")


@dataclass(frozen=True)
class Place:
    file: str
    line: int | None
    """It is None in a deck, which one call of ours sets up as a whole."""

    def __str__(self) -> str:
        return self.file if self.line is None else f"{self.file}:{self.line}"

    @property
    def credit(self) -> Credit:
        return Credit("user", Line(str(self), self.file, self.line))

    def locate(self, finding: Finding) -> Finding:
        return finding.model_copy(update={"file": self.file, "line": self.line})

    def error(self, check: str, message: str, fix: str | None = None) -> Finding:
        return self.locate(error(check, message, fix))

    def warning(self, check: str, message: str, fix: str | None = None) -> Finding:
        return self.locate(warning(check, message, fix))


@dataclass(frozen=True)
class Write:
    place: Place
    after: int
    """This many calls came before the write."""


class Call:
    def __init__(self, record: Node, place: Place) -> None:
        self.record, self.place = record, place
        self.number: int = record["number"]
        self.name: str = record["name"]
        self.arguments: list[Any] = record["arguments"]
        self.keywords: Node = record["keywords"]
        self.result: Any = record.get("result")

    def __str__(self) -> str:
        return f"{self.name} ({self.place})"

    def at(self, keyword: str) -> Place:
        return replace(self.place, line=self.place.line and self.record["lines"].get(keyword, self.place.line))

    def gives(self, keyword: str) -> bool:
        """Return whether the call gives a keyword a value. `missing` and `nothing` ask for the default."""
        return self.keywords.get(keyword) is not None

    def credit(self, *keywords: str, position: int | None = None) -> Credit:
        """Return the credit for what one of these keywords, or the argument at this position from zero, supplies."""
        if keyword := next((keyword for keyword in keywords if self.gives(keyword)), None):
            return self.at(keyword).credit
        if position is not None and position < len(self.arguments) and self.arguments[position] is not None:
            return self.place.credit
        return inherited(f"default of {self}")

    @property
    def kinds(self) -> list[str]:
        """The type of the variable's definition that the call returned, if it did, and the types above it."""
        return list(self.record.get("kinds", []))

    @property
    def reads_a_case(self) -> bool:
        return self.name.startswith(READS_A_CASE)

    @property
    def products(self) -> list[Any]:
        """The result, the items of a returned tuple or list, and the parts of a returned case."""
        found = [self.result, *(self.result if isinstance(self.result, list) else [])]
        cases = [item for item in found if isinstance(item, Node) and item.type == "JutulCase" and self.reads_a_case]
        return found + [part for case in cases for part in case.values()]


def credit_in(call: Call | None, *keywords: str, position: int | None = None) -> Credit:
    return call.credit(*keywords, position=position) if call else UNTRACED


def stated_in(call: Call | None) -> Credit:
    """Return the credit for a value that a call states as a whole, if that call is known."""
    return call.place.credit if call else UNTRACED


class Trace:
    def __init__(self, program: Path) -> None:
        self.program = program
        self.calls: list[Call] = []
        self._makers: dict[int, Call] = {}
        self._by_name: dict[str, list[Call]] = {}
        self._writes: dict[tuple[int, str], Write] = {}
        self._pending: list[tuple[str, list[str]]] = []
        self.sources: dict[Path, str] = {}

    def update(self, message: Node) -> None:
        for record in message["calls"]:
            self.calls.append(call := Call(record, self.place(record["file"], record["line"])))
            self._by_name.setdefault(call.name, []).append(call)
            # A function that ends in ! returns what it was given.
            if not call.name.endswith("!"):
                self._makers |= {identity(product): call for product in call.products if identity(product)}
        self._writes = {
            (target, key): Write(self.place(file, line), after) for target, key, file, line, after in message["writes"]
        }
        self._pending = message["pending"]

    def place(self, file: str, line: int) -> Place:
        path = PurePath(file)
        name = path.relative_to(self.program.parent) if path.is_relative_to(self.program.parent) else Path(path.name)
        return Place(name.as_posix(), None if path.suffix.lower() == ".data" else line)

    def named(self, *names: str) -> list[Call]:
        return sorted((call for name in names for call in self._by_name.get(name, [])), key=lambda call: call.number)

    def maker(self, value: Any, *names: str) -> Call | None:
        """Return the call that made this object or, for a copy, the latest call of one of the named functions."""
        if found := self._makers.get(value if isinstance(value, int) else identity(value)):
            return found
        latest = [calls[-1] for name in names if (calls := self._by_name.get(name))]
        return max(latest, key=lambda call: call.number, default=None)

    def write(self, target: Any, *keys: str) -> Write | None:
        """Return the latest write into a container under one of these keys."""
        number = target if isinstance(target, int) else identity(target)
        found = [write for key in keys if (write := self._writes.get((number, key)))]
        return max(found, key=lambda write: (write.after, write.place.line or 0), default=None)

    def array_write(self, array: Any, row: int | None = None) -> Write | None:
        """Return the latest write into one row of an array, from zero, or into any."""
        rows: Iterable[int] = range(1, 64) if row is None else [row + 1]
        return self.write(array, "", *map(str, rows))

    def entry_write(self, container: Node, key: str) -> Write | None:
        """Return the write that replaced an entry of a container, or else the latest write into its array."""
        return self.write(container, key) or self.array_write(container.get(key))

    def may_yet_pass(self, keyword: str) -> bool:
        """Return whether a call that the script has not reached spells out this keyword."""
        return any(keyword in keywords for _, keywords in self._pending)

    def is_surely_the_last_solve(self, call: Call) -> bool:
        """Return whether a solve stands at the top level, with nothing after it that could lead to another."""
        if Path(call.record["file"]) != self.program:
            return False
        line, *later = self.sources.get(self.program, "").splitlines()[call.record["line"] - 1 :] or [""]
        own_functions = [long or short for long, short in _DEFINES.findall(self.text)]
        leads_on = "|".join(["simulate", "include", *(rf"\b{re.escape(name)}\b" for name in own_functions)])
        rest = _COMMENTS.sub("", "\n".join(later))
        return bool(_SOLVES_ONCE.match(line)) and not re.search(leads_on, rest)

    @property
    def text(self) -> str:
        """The script and all that it includes, without comment lines."""
        return _COMMENTS.sub("", "\n".join(self.sources.values()))

    @property
    def draws_unseeded(self) -> bool:
        return bool(_DRAWS.search(self.text)) and not _SEEDS.search(self.text)

    def behind(self, call: Call) -> Iterator[Call]:
        """Yield a call, and those that made the cases, simulators and settings that it was given."""
        yield call
        for value in [*call.arguments, *call.keywords.values()]:
            if isinstance(value, Node) and value.type in ("JutulCase", "Simulator", "JutulConfig"):
                maker = self.maker(value)
                if maker and maker.number < call.number:
                    yield from self.behind(maker)
