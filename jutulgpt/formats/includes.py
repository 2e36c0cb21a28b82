"""The keywords of a GRDECL file together with those of the files that it includes."""

import mmap
import os
import re
from collections.abc import Iterator
from pathlib import Path

from jutulgpt.formats.keywords import Keyword
from jutulgpt.formats.scanner import Scanner, read_keyword_file
from jutulgpt.limits import MAX_DATA_BYTES, MAX_INCLUDES, MAX_NESTING

_INCLUDE = re.compile(rb"(?i)(?:^|[\r\n])(?:\xef\xbb\xbf)?[ \t]*INCLUDE(?:\s|--)")
_TABLES = (".csv", ".tsv", ".xlsx", ".npy")
_FILE_NAME = re.compile(r"""(?:\s|--[^\n]*)*(?:'([^'\n]*)'|"([^"\n]*)"|([^\s'"]*[^\s'"/]))""")


def file_name_in(keyword: Keyword) -> re.Match[str]:
    """Return where INCLUDE or its like names a file. One of the match's three groups is that name."""
    if not (match := _FILE_NAME.match(keyword.text, keyword.text.index("\n"))):
        raise keyword.fault("names no file. Put the name, in quotes, on the next line")
    return match


def has_includes(path: Path) -> bool:
    """Return whether the file is one of keywords, and has an INCLUDE keyword."""
    if path.suffix.lower() in _TABLES or not path.stat().st_size:
        return False
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return _INCLUDE.search(content) is not None


def included_keywords(path: Path, text: str | None = None) -> list[Keyword]:
    """Return the file's keywords in order, with each INCLUDE replaced by those of its file."""
    return list(_Reader(path.parent).read(path, path.name, (), text))


def included_files(path: Path) -> list[Path]:
    """Return the files that a file includes, at any depth."""
    reader = _Reader(path.parent)
    if has_includes(path):
        list(reader.read(path, path.name, ()))
    return reader.files


def with_includes(path: Path) -> bytes:
    """Return the content of one file that holds the same keywords as this file and all that it includes."""
    return "".join(keyword.text for keyword in included_keywords(path)).encode(errors="surrogateescape")


class _Reader:
    def __init__(self, root: Path) -> None:
        self._root, self._size, self._has_ended = root, 0, False
        self.files: list[Path] = []

    def read(self, path: Path, name: str, parents: tuple[Path, ...], text: str | None = None) -> Iterator[Keyword]:
        text = read_keyword_file(path, MAX_DATA_BYTES - self._size) if text is None else text
        self._size += len(text)
        for keyword in Scanner(data_beside_name=True).scan(text, name):
            self._has_ended = self._has_ended or keyword.name == "END"
            if self._has_ended:
                return
            if keyword.name == "INCLUDE":
                yield from self._follow(keyword, (*parents, path.resolve()))
            elif keyword.name not in ("", "ENDINC"):
                yield keyword

    def _follow(self, keyword: Keyword, parents: tuple[Path, ...]) -> Iterator[Keyword]:
        """Yield an included file's keywords. Its path starts at the first file, as in a deck, or else at its parent."""
        stated = next(filter(None, file_name_in(keyword).groups()), "").strip()
        places = (folder / stated.replace("\\", "/") for folder in (self._root, parents[-1].parent))
        # Path.is_file raises on a name that is too long.
        if not (path := next(filter(os.path.isfile, places), None)):
            raise keyword.fault(f"names '{stated}', which is not a file. Paths start at the folder of the grid file")
        if path.resolve() in parents or len(parents) > MAX_NESTING:
            raise keyword.fault(f"of '{stated}' includes itself or nests more than {MAX_NESTING} deep")
        if len(self.files) >= MAX_INCLUDES:
            raise keyword.fault(f"is one too many: a file may include {MAX_INCLUDES:,} others")
        self.files.append(path)
        yield from self.read(path, stated, parents)
