"""The installed packages' docstrings, signatures, manual pages and examples, as passages."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal

from jutulgpt.knowledge.catalogue import Catalogue, Symbol
from jutulgpt.knowledge.passages import Passage, pieces, sections, without_links

_NAME = re.compile(r"(?<![\w:])(@?\w+!?)(?=[(`]|\.\()")
_DIRECTIVE = re.compile(r"^```@(?:docs|autodocs|raw|meta|index|contents|bibliography)\b.*?^```", re.DOTALL | re.M)
_PROSE = re.compile(r"#(?: |-?$)")
_PLOTTING = re.compile(r"\b(?:Figure|Axis3?|Colorbar|axislegend|lines!|scatter!|heatmap!)\(")


def installed_passages(catalogue: Catalogue) -> list[Passage]:
    symbols = catalogue.by_name()
    public = {name for name, symbol in symbols.items() if _is_listed(symbol, catalogue)}
    passages, taught = list[Passage](), set[str]()
    for kind, file in _pages(catalogue):
        text = file.read_text(encoding="utf-8")
        taught.update(re.findall(r"\w+!?", text) if kind == "manual" else _NAME.findall(text))
        passages += _page_passages(kind, file, text, catalogue, public)
    for name in sorted(public):
        passages += _symbol_passages(symbols[name], catalogue, name in taught)
    return passages


def _is_listed(symbol: Symbol, catalogue: Catalogue) -> bool:
    if symbol.module.startswith(catalogue.peripheral):
        return symbol.exported and bool(symbol.docstrings)
    return (symbol.exported or bool(symbol.docstrings)) and not symbol.name.startswith("_")


def _pages(catalogue: Catalogue) -> Iterator[tuple[Literal["manual", "example"], Path]]:
    for package in catalogue.packages:
        if package.name not in catalogue.peripheral:
            yield from (("manual", file) for file in sorted(package.folder.glob("docs/src/**/*.md")))
            yield from (("example", file) for file in sorted(package.folder.glob("examples/**/*.jl")))


def _page_passages(
    kind: Literal["manual", "example"], file: Path, text: str, catalogue: Catalogue, public: set[str]
) -> Iterator[Passage]:
    markdown, origins = _manual_markdown(text) if kind == "manual" else _example_markdown(text)
    page = ""
    for line, heading, body in sections(markdown):
        page = page or heading
        for offset, piece in pieces(body):
            if len(piece) < 120 or len(_PLOTTING.findall(piece)) > 2:
                continue
            yield Passage(
                kind=kind,
                title=without_links(page if heading == page else f"{page}: {heading}") or file.stem,
                text=without_links(piece),
                source=catalogue.cite(file, origins[line - 1 + offset]),
                symbols=[name for name in dict.fromkeys(_NAME.findall(piece)) if name in public],
                weight=0.9 if kind == "manual" else 0.85,
            )


def _manual_markdown(page: str) -> tuple[str, Sequence[int]]:
    """Return the page without Documenter's directives, and for each line the one that it came from."""
    return _DIRECTIVE.sub(lambda found: "\n" * found[0].count("\n"), page), range(1, len(page.splitlines()) + 2)


def _example_markdown(script: str) -> tuple[str, Sequence[int]]:
    """Return a Literate script with its comments as prose, and for each line the one that it came from."""
    lines, in_code = [], False
    for number, line in enumerate([*script.splitlines(), "#"], start=1):
        is_prose = bool(_PROSE.match(line))
        if line.strip() and is_prose == in_code:
            in_code = not in_code
            lines.append((number, "```julia" if in_code else "```"))
        lines.append((number, line[2:] if is_prose else line))
    return "\n".join(line for _, line in lines), [number for number, _ in lines]


def _symbol_passages(symbol: Symbol, catalogue: Catalogue, is_taught: bool) -> Iterator[Passage]:
    """Yield a symbol's passages. They weigh more if the manual or an example uses it, or the simulator exports it."""
    is_wanted = is_taught or (symbol.exported and symbol.module != catalogue.framework)
    weight = 0.95 if is_wanted else 0.85 if symbol.module.startswith(catalogue.simulator) or symbol.exported else 0.75
    texts = [
        (piece, catalogue.cite(docstring.file, docstring.line))
        for docstring in symbol.docstrings
        for _, piece in pieces(without_links(docstring.text))
    ]
    if not texts and symbol.methods:
        signatures = "\n".join(symbol.signatures[:3])
        texts = [(f"```julia\n{signatures}\n```", catalogue.cite(symbol.methods[0].file, symbol.methods[0].line))]
    for text, source in texts:
        yield Passage(
            kind="docstring", title=symbol.spelling, text=text, source=source, symbols=[symbol.name], weight=weight
        )
