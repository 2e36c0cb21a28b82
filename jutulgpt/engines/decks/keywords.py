"""A deck's text as keywords that know their file and line, which OPM's parser does not tell Python."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from jutulgpt.errors import UsageError
from jutulgpt.limits import MAX_CELLS, MAX_STEPS

Item = str | None
"""One value as it is written, without quotes. None is a default."""

SECTIONS = ("RUNSPEC", "GRID", "EDIT", "PROPS", "REGIONS", "SOLUTION", "SUMMARY", "SCHEDULE")
_NO_PHYSICS = re.compile(
    r"RPT\w*|\w+DIMS?|(NO)?(ECHO|WARN|INSPEC|RSSPEC)|(UNIF|FMT|MULT)(IN|OUTS?|SAVE)|MESS\w+|DEBUG|EPS(DEBUG|DBGS)|TITLE"
    r"|INIT|GRIDFILE|NOGGF|MONITOR|NOMONITO|MSGFILE|NOWARNEP|EXTRAPMS|EXCEL|OUTSOL|SAVE|MEMORY|BIGMODEL|FILLEPS"
    r"|FIP\w+|MAPAXES|MAPUNITS|GDORIENT|COORDSYS|WRFT(PLT)?|WPOTCALC|SUMTHIN|RUNSUM|SEPARATE|NOSIM|END|DATUM\w*"
)
_NUMERICAL = re.compile(
    r"TUNING\w*|NSTACK|NUPCOL|NEXT(STEP)?|WSEGITER|ZIPP\w+|AITS\w*|FULLIMP|CPR|SOLVDIRS|PARA(LLEL|OPTS)"
)
# The data of these may start with a bare word, which anywhere else would be the next keyword.
_WORDS_IN_ONE_RECORD = re.compile(r"INCLUDE|IMPORT|GDFILE|RPT(RST|SCHED|SOL|GRID|PROPS|REGS)|OUTSOL|(GRID|SAT|EQL)OPTS")
_WORDS_IN_MANY_RECORDS = re.compile(r"WELSPECS|COMPDAT|WCON\w+|WELOPEN|WELTARG|EQUALS|COPY|MULTIPLY|ADD")
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_+-]*(?=\s|$)")
_COMMENT_OR_END = re.compile(r"""'[^'\n]*'|"[^"\n]*"|(--|/)[^\n]*""")
_TOKEN = re.compile(r"""(?:(\d+)\*)?(?:'([^']*)'|"([^"]*)"|([^\s,]*))""")
_DECIMAL_COMMA = re.compile(r"(?<![^\s*])-?\d+,\d+(?:[Ee][-+]?\d+)?(?!\S)")
_END_OF_RECORD = "\0"


@dataclass(frozen=True, eq=False)
class Keyword:
    name: str
    """In upper case; empty for comments and skipped text that belong to no keyword."""
    text: str
    """From the keyword's own line to the line before the next one."""
    file: str = ""
    """As the deck names it. Empty for a keyword that we added."""
    line: int = 0
    section: str = ""

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}" if self.file else f"{self.name}, added to the deck"

    @property
    def shapes_result(self) -> bool:
        """False for keywords that only size arrays or ask for output."""
        return self.section != "SUMMARY" and self.name not in SECTIONS and not _NO_PHYSICS.fullmatch(self.name)

    @property
    def affects_physics(self) -> bool:
        return self.shapes_result and not _NUMERICAL.fullmatch(self.name)

    @cached_property
    def bodies(self) -> list[str]:
        """The text of each record, without comments."""
        data = self.text.partition("\n")[2]
        return _COMMENT_OR_END.sub(_without_comment, data).split(_END_OF_RECORD)[:-1]

    @cached_property
    def records(self) -> list[list[Item]]:
        """With `3*1` and `2*` written out. The empty record that closes a list is included."""
        return [self._items(body) for body in self.bodies]

    def item(self, index: int, record: int = 0) -> Item:
        items = self.records[record] if record < len(self.records) else []
        return items[index] if index < len(items) else None

    def number(self, index: int, record: int = 0) -> float | None:
        item = self.item(index, record)
        return None if item is None else self.to_number(item)

    def integer(self, index: int, record: int = 0, default: int = 0) -> int:
        number = self.number(index, record)
        return default if number is None else int(number)

    def word(self, index: int, record: int = 0, default: str = "") -> str:
        return (self.item(index, record) or default).upper()

    def to_number(self, item: str) -> float:
        try:
            if np.isfinite(number := float(item.lower().replace("d", "e"))):
                return number
        except ValueError:
            pass
        raise self.fault(f"has '{item}' where a number belongs. Correct it, or add the / that is missing before it")

    def numbers(self, record: int = 0) -> NDArray[np.float64]:
        """A whole record as an array, with NaN for a default."""
        body = self.bodies[record] if record < len(self.bodies) else ""
        tokens = body.split()
        try:
            counts = [int(token.partition("*")[0]) if "*" in token else 1 for token in tokens]
            values = np.array([token.rpartition("*")[2] for token in tokens], dtype=np.float64)
        except ValueError:
            counts, items = self._repeats(body)
            values = np.array([np.nan if item is None else self.to_number(item) for item in items])
        return np.repeat(values, self._at_most(8 * MAX_CELLS, counts))

    def with_records(self, records: Iterable[Sequence[Item | float]], note: str) -> "Keyword":
        return replace(self, text=f"{self.name}\n-- {note}\n{format_records(records)}\n")

    def fault(self, problem: str) -> UsageError:
        return UsageError(f"{self.file}, line {self.line}: {self.name} {problem}.")

    def _items(self, body: str) -> list[Item]:
        counts, items = self._repeats(body)
        self._at_most(max(len(body), 10 * MAX_STEPS), counts)
        return [item for count, item in zip(counts, items, strict=True) for _ in range(count)]

    def _at_most(self, limit: int, counts: list[int]) -> list[int]:
        if sum(counts) > limit or min(counts, default=0) < 0:
            raise self.fault(f"repeats to {sum(counts):,} values; a count is positive, and the limit is {limit:,}")
        return counts

    def _repeats(self, body: str) -> tuple[list[int], list[Item]]:
        if comma := _DECIMAL_COMMA.search(body):
            raise self.fault(f"has '{comma[0]}', which may be two values or a decimal comma. Use a point or a space")
        tokens = [token for token in _TOKEN.findall(body) if any(token)]
        counts = [int(token[0] or 1) for token in tokens]
        return counts, [
            None if bare == "*" else (single or double).strip() or bare or None for _, single, double, bare in tokens
        ]


def _without_comment(match: re.Match[str]) -> str:
    return {None: match[0], "--": "", "/": _END_OF_RECORD}[match[1]]


def format_item(item: Item | float) -> str:
    if item is None:
        return "1*"
    if not isinstance(item, str):
        return f"{item:.12g}"
    return item if re.fullmatch(r"[-+]?[\d.]+([EeDd][-+]?\d+)?", item) else f"'{item}'"


def format_records(records: Iterable[Sequence[Item | float]], columns: int = 12) -> str:
    """Lines stay well within the 132 characters that Eclipse reads."""
    lines = []
    for record in records:
        items = [format_item(item) for item in record]
        width = columns if sum(len(item) + 1 for item in items[:columns]) < 120 else 6
        rows = ["  " + " ".join(items[start : start + width]) for start in range(0, len(items), width)]
        lines.append("\n".join(rows) + " /\n" if rows else "/\n")
    return "".join(lines)


def format_array(values: NDArray[np.floating] | NDArray[np.integer]) -> str:
    """One record, with runs of equal values as `count*value`."""
    starts = np.flatnonzero(np.diff(values, prepend=np.nan) != 0)
    counts = np.diff(starts, append=values.size).tolist()
    runs = [
        f"{count}*{value:.12g}" if count > 1 else f"{value:.12g}"
        for count, value in zip(counts, values[starts].tolist(), strict=True)
    ]
    return "\n".join("  " + " ".join(runs[start : start + 5]) for start in range(0, len(runs), 5)) + " /\n"


def added(name: str, *records: Sequence[Item | float], section: str = "") -> Keyword:
    return Keyword(name, f"{name}\n{format_records(records)}\n", section=section)


def scan(text: str, file: str) -> Iterator[Keyword]:
    """The keywords of one file. Their texts add up to the whole file."""
    lines = text.split("\n")
    starts = [(0, ""), *_keyword_lines(lines, file)]
    for (start, name), (end, _) in zip(starts, [*starts[1:], (len(lines), "")], strict=True):
        if end > start:
            yield Keyword(name, "\n".join(lines[start:end]) + "\n", file, start + 1)


def _keyword_lines(lines: list[str], file: str) -> Iterator[tuple[int, str]]:
    """A keyword is a word that starts a line between records. Telling that takes no table of all keywords."""
    name, start, in_record, expects_words, skipping = "", 0, False, False, False
    for index, raw in enumerate(lines):
        line = raw.strip()
        if in_record and line[:1].isdigit() and "/" not in line:
            continue
        data = _COMMENT_OR_END.sub(_without_comment, line).strip()
        word = match[0].upper() if (match := _NAME.match(data)) else ""
        if skipping or not data:
            skipping = skipping and word != "ENDSKIP"
        elif name == "TITLE" and (index == start + 1 or data != word):
            name = ""
        elif (in_record or expects_words) and data in SECTIONS:
            raise Keyword(name, "", file, start + 1).fault(f"is not closed before {data}. End its data with a /")
        elif word and not (in_record or expects_words or data.endswith(_END_OF_RECORD)):
            name, start, skipping = word, index, word in ("SKIP", "SKIP100")
            expects_words = bool(_WORDS_IN_ONE_RECORD.fullmatch(word) or _WORDS_IN_MANY_RECORDS.fullmatch(word))
            yield index, "" if word in ("SKIP", "SKIP100", "SKIP300", "ENDSKIP") else word
            if word in ("END", "ENDINC"):
                return
        else:
            closes_list = data == _END_OF_RECORD and not in_record
            expects_words = expects_words and not closes_list and not _WORDS_IN_ONE_RECORD.fullmatch(name)
            in_record = bool(name) and not data.endswith(_END_OF_RECORD)
    if in_record:
        raise Keyword(name, "", file, start + 1).fault(
            "is not closed before the end of the file. End its data with a /"
        )
