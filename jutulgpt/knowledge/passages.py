"""The unit of retrieval, and how Markdown is cut into it."""

import re
from collections.abc import Iterator
from typing import Literal

from pydantic import BaseModel

PIECE_LENGTH = 900
"""The length of a passage in characters. The embedding model reads little more."""

_WORD_BREAK = re.compile(r"_|(?<=[a-z])(?=[A-Z])|(?<=[A-Z0-9])(?=[A-Z][a-z]{2})")
_REFERENCE = re.compile(r"\[([^\]]+)\]\(@(?:ref|cite|id)[^)]*\)")


class Passage(BaseModel):
    kind: Literal["docstring", "manual", "example", "note"]
    title: str
    text: str
    source: str
    """The citation, such as `JutulDarcy 0.3.7 src/utils.jl:96`."""
    symbols: list[str]
    """What it is about. A note lists the most important first."""
    symbol: str | None = None
    """The symbol for which a search chose this passage."""
    aliases: str = ""
    """Other words for its subject, which are searched but not shown. Each group between `;` is embedded alone."""
    weight: float = 1.0
    """A factor on the score, which is least for what a modeller seldom wants, such as the solver's internals."""


def spelt_out(text: str) -> str:
    """Return a text with its names split into words, such as `Surface Oil Rate Target`."""
    return _WORD_BREAK.sub(" ", text)


def without_links(markdown: str) -> str:
    """Return Markdown without Documenter's references, which lead nowhere outside its site."""
    return _REFERENCE.sub(r"\1", markdown)


def sections(markdown: str) -> Iterator[tuple[int, str, str]]:
    """Yield the first line, the heading and the body of each section."""
    start, heading, body = 1, "", list[str]()
    for number, line, in_code in _lines(markdown):
        if not in_code and (found := re.match(r"#{1,6} +(.+)", line)):
            yield start, heading, "\n".join(body)
            start, heading, body = number, found[1].strip(), []
        else:
            body.append(line)
    yield start, heading, "\n".join(body)


def pieces(markdown: str) -> Iterator[tuple[int, str]]:
    """Yield pieces of about PIECE_LENGTH, each with the number of lines before it. Cut code keeps its fences."""
    start, piece = 0, ""
    for number, line, in_code in _lines(markdown):
        may_cut = not line.strip() or line.startswith(("- ", "```") if not in_code else ())
        is_long = len(piece) > PIECE_LENGTH * (0.7 if may_cut and not in_code else 1 if may_cut else 1.5)
        if is_long and not (in_code and line.startswith("```")):
            yield start, piece.strip("\n") + ("\n```" if in_code else "")
            start, piece = number - 1, "```julia\n" if in_code else ""
        piece += line + "\n"
    if piece.strip():
        yield start, piece.strip("\n")


def _lines(markdown: str) -> Iterator[tuple[int, str, bool]]:
    """Yield each line with its number, and whether a code fence is open before it."""
    in_code = False
    for number, line in enumerate(markdown.splitlines(), start=1):
        yield number, line, in_code
        in_code ^= line.lstrip().startswith("```")
