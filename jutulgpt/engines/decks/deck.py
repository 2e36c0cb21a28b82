"""A deck with all its includes: reading it, editing it and saving a self-contained copy."""

import itertools
import math
import os
import re
import shutil
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from jutulgpt.engines.case import PhaseName
from jutulgpt.errors import UsageError
from jutulgpt.formats.includes import file_name_in
from jutulgpt.formats.keywords import Keyword
from jutulgpt.formats.scanner import Scanner, read_keyword_file, write_keyword_file
from jutulgpt.formats.shapes import SECTIONS
from jutulgpt.limits import MAX_CELLS, MAX_DATA_BYTES, MAX_INCLUDES, MAX_NESTING
from jutulgpt.units.systems import SYSTEMS, Units

PHASES: tuple[PhaseName, ...] = ("water", "oil", "gas")
BINARY_FILES = ("IMPORT", "GDFILE")
"""The keywords that name a file which is not deck text."""
_STRUCTURE = ("", "INCLUDE", "PATHS", "ENDINC")


@dataclass(frozen=True)
class Deck:
    pieces: Sequence[Keyword]
    """All the text in reading order. Each INCLUDE is followed by its file's pieces, and those by an ENDINC."""
    files: Mapping[str, Path]
    """Where each file that the deck names was found, the deck's own first."""
    links: Mapping[Keyword, str] = field(default_factory=dict)
    """The file that each INCLUDE, IMPORT or GDFILE names."""

    @property
    def name(self) -> str:
        return next(iter(self.files))

    @cached_property
    def keywords(self) -> list[Keyword]:
        return [piece for piece in self.pieces if piece.name not in _STRUCTURE]

    def all(self, *names: str) -> list[Keyword]:
        return [keyword for keyword in self.keywords if keyword.name in names and keyword.section != "SUMMARY"]

    def last(self, *names: str) -> Keyword | None:
        return found[-1] if (found := self.all(*names)) else None

    def number(self, item: int, *names: str) -> tuple[float, Keyword] | None:
        """Return an item of the last of some keywords, in the deck's units, with that keyword, if the item is given."""
        keyword = self.last(*names)
        if keyword is None or (number := keyword.number(item)) is None:
            return None
        return number, keyword

    @cached_property
    def units(self) -> Units:
        return SYSTEMS[stated.name if (stated := self.last(*SYSTEMS)) else "METRIC"]

    @cached_property
    def phases(self) -> list[PhaseName]:
        return [phase for phase in PHASES if self.last(phase.upper())]

    @cached_property
    def dims(self) -> tuple[int, int, int]:
        if not (dimens := self.last("DIMENS") or self.last("SPECGRID")):
            raise UsageError(f"{self.name} has no DIMENS. State the number of cells in its RUNSPEC section.")
        dims = dimens.integer(0), dimens.integer(1), dimens.integer(2)
        if min(dims) < 1 or math.prod(dims) > MAX_CELLS:
            raise dimens.fault(f"asks for {' × '.join(map(str, dims))} cells; a grid has from 1 to {MAX_CELLS:,}")
        return dims

    def replaced(self, edits: Mapping[Keyword, Sequence[Keyword]]) -> "Deck":
        """Return the deck with each given keyword replaced by any number of others."""
        return replace(self, pieces=[new for piece in self.pieces for new in edits.get(piece, [piece])])

    def extended(self, section: str, keywords: Iterable[Keyword]) -> "Deck":
        """Return the deck with keywords at the end of a section, which is opened if the deck lacks it."""
        new = [replace(keyword, section=section) for keyword in keywords]
        if not any(keyword.name == section for keyword in self.keywords):
            new.insert(0, Keyword(section, f"{section}\n\n", section=section))
        later = (*SECTIONS[SECTIONS.index(section) + 1 :], "END")
        end = next((index for index, piece in enumerate(self.pieces) if piece.name in later), len(self.pieces))
        return replace(self, pieces=[*self.pieces[:end], *new, *self.pieces[end:]])

    def save(self, folder: Path) -> Path:
        """Write the deck and all that it names into a folder, with relative paths. Unedited lines keep their number."""
        texts: dict[str, list[str]] = {self.name: []}
        writing = [self.name]
        for piece in self.pieces:
            if piece in self.links:
                target = _free_name(self.links[piece], texts)
                texts[writing[-1]].append(_naming(piece, target))
                texts[target] = []
                if piece.name == "INCLUDE":
                    writing.append(target)
                else:
                    _copy(self.files[self.links[piece]], folder / target)
            elif piece.name == "ENDINC" and len(writing) > 1:
                texts[writing.pop()].append(piece.text)
            else:
                texts[writing[-1]].append(_commented(piece.text) if piece.name == "PATHS" else piece.text)
        if any((folder / name).resolve() in self.files.values() for name in texts):
            raise UsageError(f"A copy of {self.name} in {folder} would overwrite the deck itself. Use another folder.")
        for name, parts in texts.items():
            if parts:
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                write_keyword_file(folder / name, "".join(parts).removesuffix("\n"))
        return folder / self.name


def read_deck(path: Path) -> Deck:
    """Read a deck and its includes. Bad or oversized text raises UsageError with the file, line and keyword."""
    reader = _DeckReader(path.absolute().parent)
    reader.read(path.name, path, ())
    deck = Deck(reader.pieces, reader.files, reader.links)
    for section in ("RUNSPEC", "GRID", "PROPS", "SOLUTION", "SCHEDULE"):
        if not any(keyword.name == section for keyword in deck.keywords):
            raise UsageError(f"{path.name} has no {section} section. Give the main .DATA file of a whole deck.")
    _ = deck.dims
    return deck


@dataclass
class _DeckReader:
    root: Path
    """The main file's folder, to which includes are relative at every depth."""
    pieces: list[Keyword] = field(default_factory=list)
    files: dict[str, Path] = field(default_factory=dict)
    links: dict[Keyword, str] = field(default_factory=dict)
    aliases: dict[str, str] = field(default_factory=dict)
    scanner: Scanner = field(default_factory=Scanner)
    size: int = 0
    ended: bool = False

    def read(self, name: str, path: Path, parents: tuple[Path, ...]) -> None:
        self.files[name] = path.resolve()
        text = read_keyword_file(path, MAX_DATA_BYTES - self.size)
        self.size += len(text)
        for piece in self.scanner.scan(text, name):
            self.pieces.append(keyword := _without_padding(piece))
            if keyword.name == "PATHS":
                self.aliases |= {record[0] or "": record[-1] or "" for record in keyword.records if record}
            elif keyword.name in ("INCLUDE", *BINARY_FILES):
                self._follow(keyword, (*parents, self.files[name]))
            self.ended = self.ended or keyword.name == "END"
            if self.ended:
                break
        if parents and piece.name != "ENDINC":
            self.pieces.append(Keyword("ENDINC", "", section=self.scanner.section))

    def _follow(self, keyword: Keyword, parents: tuple[Path, ...]) -> None:
        written = file_name_in(keyword)
        stated = next(filter(None, written.groups()), "").strip()
        expanded = re.sub(r"\$([\w-]+)", lambda alias: self.aliases.get(alias[1], alias[0]), stated)
        path = self.root / expanded.replace("\\", "/")
        if not os.path.isfile(path):  # noqa: PTH113  (Path.is_file raises on a name that is too long)
            raise keyword.fault(f"names '{stated}', which is not a file. Paths start at the folder of the main deck")
        if path.resolve() in parents or len(parents) > MAX_NESTING:
            raise keyword.fault(f"of '{stated}' includes itself or nests more than {MAX_NESTING} deep")
        if len(self.links) >= MAX_INCLUDES:
            raise keyword.fault(f"is one too many: a deck may name {MAX_INCLUDES:,} files")
        self.links[keyword] = name = Path(os.path.relpath(path, self.root)).as_posix()
        if keyword.name == "INCLUDE":
            self.read(name, path, parents)
        elif (size := self.size + path.stat().st_size) > MAX_DATA_BYTES:
            raise keyword.fault(f"brings the deck to {size:,} bytes; the limit is {MAX_DATA_BYTES:,}")
        else:
            self.size, self.files[name] = size, path.resolve()


def _without_padding(piece: Keyword) -> Keyword:
    """Return a keyword with its quoted names trimmed. Eclipse takes 'WELL1  ' for 'WELL1', and others do not."""
    if piece.section != "SCHEDULE" or piece.name == "INCLUDE":
        return piece
    return replace(piece, text=re.sub(r"'([^'\n]*)'", lambda name: f"'{name[1].strip() or name[1]}'", piece.text))


def _naming(keyword: Keyword, target: str) -> str:
    written = file_name_in(keyword)
    quoted = written.lastindex != 3
    start, end = written.span(written.lastindex or 0)
    quote = '"' if "'" in target else "'"
    return f"{keyword.text[: start - quoted]}{quote}{target}{quote}{keyword.text[end + quoted :]}"


def _free_name(name: str, taken: Container[str]) -> str:
    """Return a copy's name for a file. One from outside the deck's folder, or included twice, goes in `includes/`."""
    elsewhere = (f"includes/{number}/{Path(name).name}" for number in itertools.count(1))
    return next(free for free in itertools.chain([name], elsewhere) if not free.startswith("../") and free not in taken)


def _commented(text: str) -> str:
    return "-- Not needed: this copy names its files directly." + "\n" * text.count("\n")


def _copy(source: Path, target: Path) -> None:
    if source != target.resolve():
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)
