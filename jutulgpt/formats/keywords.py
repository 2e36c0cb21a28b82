"""Keywords that know their file and line, which OPM's parser does not tell Python."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from jutulgpt.errors import UsageError
from jutulgpt.formats.shapes import SECTIONS, shape_of
from jutulgpt.ledger.findings import Finding, Severity
from jutulgpt.limits import MAX_CELLS, MAX_STEPS

Item = str | None
"""One value as it is written, without quotes. None is a default."""

_NO_PHYSICS = re.compile(
    r"RPT\w*|\w+DIMS?|(NO)?(ECHO|WARN|INSPEC|RSSPEC)|(UNIF|FMT|MULT)(IN|OUTS?|SAVE)|MESS\w+|DEBUG|EPS(DEBUG|DBGS)|TITLE"
    r"|INIT|GRIDFILE|NOGGF|MONITOR|NOMONITO|MSGFILE|NOWARNEP|EXTRAPMS|EXCEL|OUTSOL|SAVE|MEMORY|BIGMODEL|FILLEPS"
    r"|FIP\w+|MAPAXES|MAPUNITS|GDORIENT|COORDSYS|WRFT(PLT)?|WPOTCALC|SUMTHIN|RUNSUM|SEPARATE|NOSIM|END|DATUM\w*"
)
_NUMERICAL = re.compile(
    r"TUNING\w*|NSTACK|NUPCOL|NEXT(STEP)?|WSEGITER|ZIPP\w+|AITS\w*|FULLIMP|CPR|SOLVDIRS|PARA(LLEL|OPTS)"
)
_COMMENT_OR_END = re.compile(r"""'[^'\n]*'|"[^"\n]*"|(--|/)[^\n]*""")
_COMMENT = re.compile(r"""('[^'\n]*'|"[^"\n]*")|--[^\n]*""")
_LAST_SLASH = re.compile(r"/[^/\n]*$", re.M)
_TOKEN = re.compile(r"""(?:(\d{1,18})\*)?(?:('[^']*'|"[^"]*")|([^\s,]*))""")
_DECIMAL_COMMA = re.compile(r"(?<![^\s*])-?\d+,\d+(?:[Ee][-+]?\d+)?(?!\S)")
_LARGEST = 1e150
"""No quantity comes near this, and products of smaller ones stay finite."""
END_OF_RECORD = "\0"
"""What `data_of` leaves in place of a closing slash."""


@dataclass(frozen=True, eq=False)
class Keyword:
    name: str
    """In upper case; empty for the comments before a file's first keyword."""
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
        """Return whether the keyword can change a result, which those that size arrays or ask for output cannot."""
        return self.section != "SUMMARY" and self.name not in SECTIONS and not _NO_PHYSICS.fullmatch(self.name)

    @property
    def affects_physics(self) -> bool:
        return self.shapes_result and not _NUMERICAL.fullmatch(self.name)

    @cached_property
    def bodies(self) -> list[str]:
        """Return the text of each record, without comments."""
        shape = shape_of(self.name, self.section)
        if not self.name or shape.ends in ("after_line", "at_word") or self.name in ("END", "ENDINC"):
            return []
        return data_of(self.text.partition("\n")[2], shape.divides).split(END_OF_RECORD)[:-1]

    @cached_property
    def records(self) -> list[list[Item]]:
        """Return each record's items, with `3*1` and `2*` written out, and the empty record that closes a list."""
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
            if abs(number := float(item.lower().replace("d", "e"))) < _LARGEST:
                return number
        except ValueError:
            pass
        raise self.fault(f"has '{item:.40}' where a number belongs. Correct it, or add the / that is missing before it")

    def numbers(self, record: int = 0) -> NDArray[np.float64]:
        """Return a whole record as an array, with NaN for a default."""
        if record not in self._arrays:
            self._arrays[record] = self._array(self.bodies[record] if record < len(self.bodies) else "")
        return self._arrays[record].copy()

    @cached_property
    def _arrays(self) -> dict[int, NDArray[np.float64]]:
        return {}

    def _array(self, body: str) -> NDArray[np.float64]:
        tokens = body.split()
        try:
            counts = [int(token.partition("*")[0]) if "*" in token else 1 for token in tokens]
            values = np.array([token.rpartition("*")[2] for token in tokens], dtype=np.float64)
            is_plain = bool((np.abs(values) < _LARGEST).all())
        except ValueError:
            is_plain = False
        if not is_plain:
            counts, items = self._repeats(body)
            values = np.array([np.nan if item is None else self.to_number(item) for item in items])
        return np.repeat(values, self._at_most(8 * MAX_CELLS, counts))

    def with_records(self, records: Iterable[Sequence[Item | float]], note: str) -> "Keyword":
        return replace(self, text=f"{self.name}\n-- {note}\n{format_records(records)}\n")

    def fault(self, problem: str) -> UsageError:
        return UsageError(f"{self.file}, line {self.line}: {self.name} {problem}.")

    def finding(self, check: str, severity: Severity, problem: str, fix: str | None = None) -> Finding:
        """Return a finding at this keyword, whose name and place start the sentence that `problem` ends."""
        message = f"{self.name} ({self.place}) {problem}."
        file, line = self.file or None, self.line or None
        return Finding(check=check, severity=severity, message=message, fix=fix, file=file, line=line)

    def _items(self, body: str) -> list[Item]:
        counts, items = self._repeats(body)
        self._at_most(max(len(body), 10 * MAX_STEPS), counts)
        return [item for count, item in zip(counts, items, strict=True) for _ in range(count)]

    def _at_most(self, limit: int, counts: list[int]) -> list[int]:
        if sum(counts) > limit or min(counts, default=0) < 0:
            total = min(sum(counts), 10**18)
            raise self.fault(f"repeats to {total:,} values; a count is positive, and the limit is {limit:,}")
        return counts

    def _repeats(self, body: str) -> tuple[list[int], list[Item]]:
        if comma := _DECIMAL_COMMA.search(body):
            raise self.fault(f"has '{comma[0]}', which may be two values or a decimal comma. Use a point or a space")
        tokens = [token for token in _TOKEN.findall(body) if any(token)]
        counts = [int(token[0] or 1) for token in tokens]
        return counts, [None if bare == "*" else quoted[1:-1].strip() or bare or None for _, quoted, bare in tokens]


def data_of(text: str, divides: bool = False) -> str:
    """Return text without its comments, and with END_OF_RECORD for each closing slash and the rest of its line."""
    if divides:
        return _LAST_SLASH.sub(END_OF_RECORD, _COMMENT.sub(lambda match: match[1] or "", text))
    return _COMMENT_OR_END.sub(_without_comment, text)


def _without_comment(match: re.Match[str]) -> str:
    return {None: match[0], "--": "", "/": END_OF_RECORD}[match[1]]


def format_item(item: Item | float) -> str:
    if item is None:
        return "1*"
    if not isinstance(item, str):
        return f"{item:.12g}"
    return item if re.fullmatch(r"[-+]?[\d.]+([EeDd][-+]?\d+)?", item) else f"'{item}'"


def format_records(records: Iterable[Sequence[Item | float]], columns: int = 12) -> str:
    """Return the text of records, in lines that stay well within the 132 characters that Eclipse reads."""
    lines = []
    for record in records:
        items = [format_item(item) for item in record]
        width = columns if sum(len(item) + 1 for item in items[:columns]) < 120 else 6
        rows = ["  " + " ".join(items[start : start + width]) for start in range(0, len(items), width)]
        lines.append("\n".join(rows) + " /\n" if rows else "/\n")
    return "".join(lines)


def format_array(values: NDArray[np.floating] | NDArray[np.integer]) -> str:
    """Return an array as one record, with runs of equal values as `count*value`."""
    starts = np.flatnonzero(np.diff(values, prepend=np.nan) != 0)
    counts = np.diff(starts, append=values.size).tolist()
    runs = [
        f"{count}*{value:.12g}" if count > 1 else f"{value:.12g}"
        for count, value in zip(counts, values[starts].tolist(), strict=True)
    ]
    return "\n".join("  " + " ".join(runs[start : start + 5]) for start in range(0, len(runs), 5)) + " /\n"


def added(name: str, *records: Sequence[Item | float], section: str = "") -> Keyword:
    return Keyword(name, f"{name}\n{format_records(records)}\n", section=section)
