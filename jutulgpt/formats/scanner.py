"""Splitting a file into keywords, by the shape of each keyword's data."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from jutulgpt.errors import UsageError
from jutulgpt.formats.keywords import END_OF_RECORD, Keyword, data_of
from jutulgpt.formats.shapes import LIST, NO_DATA, SECTIONS, Shape, shape_of

_NAME = re.compile(r"\s*([A-Za-z][A-Za-z0-9_+-]*?)(?=[\s,/]|--|$)")
_STARTS_AS_NUMBERS = re.compile(rf"[-+.]?\d|[-+]\.|[*'\"{END_OF_RECORD}]")
_NAME_LENGTH = 8
_LONGER_NAMES = ("STRESSEQUILNUM",)
_SKIPS = ("SKIP", "SKIP100")
_NEVER_A_NAME = re.compile(
    r"DATES|TSTEP|END|INCLUDE|WELSPECS|COMPDAT|[WG]CON(PROD|HIST|INJ[EH])|WEL(OPEN|TARG)|EQUALS|COPY|MULTIPLY"
)
"""One of these, alone where a record of a list would start, shows that the list was left open."""
_NOT_UTF8 = re.compile("[\udc80-\udcff]")


def read_keyword_file(path: Path, limit: int) -> str:
    """Return a file's text. Bytes that are not UTF-8, as in old comments, are kept for `write_keyword_file`."""
    try:
        if (size := path.stat().st_size) > limit:
            raise UsageError(f"{path} is {size:,} bytes; the limit for such a file is {limit:,}.")
        text = path.read_text(encoding="utf-8-sig", errors="surrogateescape")
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from error
    if END_OF_RECORD in text:
        raise UsageError(f"{path} holds zero bytes, as binary and UTF-16 files do. Save it as UTF-8 text.")
    return text


def write_keyword_file(path: Path, text: str) -> None:
    """Write text that may have come from `read_keyword_file`, with the bytes that it had there."""
    path.write_text(text, encoding="utf-8", errors="surrogateescape")


def scan(text: str, file: str) -> Iterator[Keyword]:
    """Yield the keywords of a file that stands alone."""
    return Scanner().scan(text, file)


@dataclass
class Scanner:
    """What carries over from one file of a deck to the next."""

    section: str = ""
    skipping: bool = False
    data_beside_name: bool = False
    """Whether data may start on the keyword's own line. In a deck, the rest of that line is a remark."""

    def scan(self, text: str, file: str) -> Iterator[Keyword]:
        """Yield pieces that hold every line of the file up to END, with skipped lines turned into comments."""
        lines = text.split("\n")
        data = _Data(Keyword("", "", file, 1, self.section), NO_DATA)
        for number, line in enumerate(lines, 1):
            if data.in_record and not self.skipping and _only_continues(line):
                data.lines.append(line)
                continue
            name = _first_word(line)
            if data.shape.ends != "at_word" and self._skips(name):
                data.lines.append(f"-- {line}")
            elif name and data.gives_way_to(line):
                yield from data.closed()
                # The reader of a deck has been through an included file by now, which may have opened a section.
                self.section = name if name in SECTIONS else self.section
                data = _Data(Keyword(name, "", file, number, self.section), shape_of(name, self.section))
                data.open(line, self.data_beside_name)
                if name in ("END", "ENDINC"):
                    data.lines += lines[number:]
                    break
            else:
                data.take(line, name, number)
        yield from data.closed()

    def _skips(self, name: str) -> bool:
        skipped = self.skipping or name in (*_SKIPS, "SKIP300", "ENDSKIP")
        self.skipping = name in _SKIPS or (self.skipping and name != "ENDSKIP")
        return skipped


def _first_word(line: str) -> str:
    if not (match := _NAME.match(line)):
        return ""
    word = match[1].upper()
    return word if word in _LONGER_NAMES else word[:_NAME_LENGTH]


def _only_continues(line: str) -> bool:
    """Return whether a line is plainly the middle of a record, as nearly all lines of a large array are."""
    return line.lstrip()[:1].isdigit() and "/" not in line and line.isascii()


class _Data:
    """The lines of the keyword that is being read, and how far its data has got."""

    def __init__(self, keyword: Keyword, shape: Shape) -> None:
        self.keyword, self.shape = keyword, shape
        self.lines: list[str] = []
        self.in_record = False
        self._records = 0
        self._empty_records_in_a_row = 0
        self._complete = shape == NO_DATA
        self._beside_name = ""

    def open(self, line: str, data_beside_name: bool) -> None:
        """Take the keyword's own line. Its name goes into upper case, and a remark becomes a comment."""
        name = self.keyword.name
        rest = _NAME.sub("", line, count=1)
        self._beside_name = data_of(rest).strip()
        is_data = END_OF_RECORD in self._beside_name or _STARTS_AS_NUMBERS.match(self._beside_name)
        if data_beside_name and is_data and not self._complete:
            self.lines.append(name)
            self.take(rest, "", self.keyword.line)
        else:
            self.lines.append(f"{name} --{rest}" if self._beside_name else name + rest)

    def gives_way_to(self, line: str) -> bool:
        """Return whether a line that starts with a word is the next keyword."""
        if self._complete:
            return True
        if self.shape.ends == "after_line":
            # A title that is left blank is followed by a keyword, and one that comes a line late has several words.
            return len(self.lines) > 1 and len(data_of(line).replace(END_OF_RECORD, "").split()) == 1
        return self.shape.ends == "at_next_word" and not self.in_record

    def take(self, line: str, first_word: str, number: int) -> None:
        self.lines.append(line)
        if self.shape.ends == "at_word" and not self._complete:
            self._complete = self.shape.last_word in line
        elif not (data := data_of(line, self.shape.divides).strip(" \t\f\v,")) or data.isspace():
            return
        elif self.shape.ends == "after_line" and not self._complete:
            self._complete = True
        elif not (self._complete and data == END_OF_RECORD):
            self._check(data, first_word, number)
            self._count(data)

    def closed(self) -> Iterator[Keyword]:
        """Yield the keyword with its text, unless there is none."""
        keyword = self.keyword
        if self.in_record or not (self._complete or self.shape.ends in ("at_next_word", "after_line")):
            raise keyword.fault(f"is not closed before the end of the file. {self._closing()}")
        if END_OF_RECORD in self._beside_name[1:] and not (self._records or self._complete):
            raise keyword.fault("has its data on its own line, where it counts as a remark. Start it on the next line")
        if self.lines:
            yield Keyword(keyword.name, "\n".join(self.lines) + "\n", keyword.file, keyword.line, keyword.section)

    def _check(self, data: str, first_word: str, number: int) -> None:
        keyword = self.keyword
        if _NOT_UTF8.search(data):
            raise UsageError(
                f"{keyword.file}, line {number}: there is a byte that is not UTF-8 outside the comments. "
                "Save the file as UTF-8."
            )
        starts_numbers = self.shape.ends == "at_next_word" and not self.in_record
        if self._complete or (starts_numbers and not _STARTS_AS_NUMBERS.match(data)):
            after = f"the data of {keyword.name}" if keyword.name else "anything else"
            raise UsageError(
                f"{keyword.file}, line {number}: '{data.replace(END_OF_RECORD, '/'):.40}' is neither a keyword nor "
                f"part of {after}. Remove it, or make it a comment with --."
            )
        later_sections = SECTIONS[SECTIONS.index(keyword.section) + 1 :] if keyword.section else SECTIONS
        ends_list = self.shape == LIST and not self.in_record and _NEVER_A_NAME.fullmatch(first_word)
        if data.upper() == first_word and (first_word in later_sections or ends_list):
            raise keyword.fault(f"is not closed before {first_word}. {self._closing()}")

    def _count(self, data: str) -> None:
        is_empty = data == END_OF_RECORD and not self.in_record
        self.in_record = not data.endswith(END_OF_RECORD)
        self._records += not self.in_record
        self._empty_records_in_a_row = self._empty_records_in_a_row + 1 if is_empty else 0
        self._complete = {
            "after_records": self._records == self.shape.records,
            "at_empty_record": is_empty,
            "at_two_empty_records": self._empty_records_in_a_row == 2,
        }.get(self.shape.ends, False)

    def _closing(self) -> str:
        if self.shape.last_word:
            return f"End it with {self.shape.last_word}"
        is_list = self.shape.ends in ("at_empty_record", "at_two_empty_records") and not self.in_record
        return "End its list with a line that holds only a /" if is_list else "End its data with a /"
