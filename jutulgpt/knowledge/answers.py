"""An answer made of the best passages alone, each cited."""

import textwrap

from pydantic import BaseModel

from jutulgpt.knowledge.library import Library
from jutulgpt.knowledge.passages import Passage, sections

_QUOTED = 3
_SIGNATURES = 2


class Answer(BaseModel):
    answer: str
    """The answer as Markdown, in which [1] cites the first source."""
    sources: list[Passage]
    caveats: list[str]


def answer(question: str, library: Library, limit: int = 8) -> Answer:
    sources = library.search(question, limit)
    parts = [f"> {caveat}" for caveat in library.caveats]
    quoted: dict[str, int] = {}
    for number, passage in enumerate(sources, start=1):
        if len(quoted) < _QUOTED and passage.text not in quoted:
            quoted[passage.text] = number
            parts.append(_quotation(number, passage, library))
    listed = [
        f"{number}. {f'`{passage.symbol}`' if passage.symbol else passage.title}: {passage.kind}, {passage.source}"
        for number, passage in enumerate(sources, start=1)
    ]
    parts.append("\n".join(["## Sources\n", *listed]) if sources else "Nothing matches. Try other words.")
    return Answer(answer="\n\n".join(parts), sources=sources, caveats=library.caveats)


def _quotation(number: int, passage: Passage, library: Library) -> str:
    # A docstring's own headings must not look like the answer's.
    parts = [f"## {passage.title} [{number}]"]
    parts += [f"**{title}**\n\n{body}" if title else body for _, title, body in sections(passage.text) if body.strip()]
    symbol = library.symbols.get(passage.symbol or "")
    if symbol and symbol.signatures and symbol.docstrings and passage.kind in ("note", "docstring"):
        signatures = [textwrap.shorten(line, 300, placeholder=" ...)") for line in symbol.signatures[:_SIGNATURES]]
        parts += [f"As installed, `{symbol.spelling}` is:", "\n".join(["```julia", *signatures, "```"])]
    return "\n\n".join(parts)
