"""One self-contained HTML page, for a run, a comparison or a study. Whatever it is given is shown as text."""

import base64
import functools
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import jinja2
from markupsafe import Markup, escape

from jutulgpt.ledger.findings import Finding
from jutulgpt.reporting.outline import finding_place, worst_first
from jutulgpt.runs.record import write_whole

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass
class Table:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    folded: bool = False
    keyed: bool = False
    """The first column holds ledger keys, which are set as code. In other tables, later columns align right."""
    explained: bool = False
    """The last column holds sentences, and gets the room for them."""


@dataclass
class Listing:
    """A program, a request or a log."""

    title: str
    text: str
    folded: bool = True


@dataclass
class Banner:
    """What stands at the head of a page."""

    badge: str = ""
    """A verdict, or a word such as "agree", which is coloured like the verdict `tone`."""
    tone: str = ""
    lead: str = ""
    facts: Sequence[str] = ()
    question: str = ""
    answer: str = ""
    headlines: Mapping[str, str] = field(default_factory=dict)
    findings: Sequence[Finding] = ()


def _prose(text: str) -> Markup:
    """Return a message as HTML, in which the keys and commands between backticks are set as code."""
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(text))))


@functools.cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    environment.filters["prose"] = _prose
    return environment.from_string(Path(__file__).with_name("page.html").read_text(encoding="utf-8"))


def _write_figures(folder: Path, figures: Mapping[str, "Figure"]) -> list[tuple[str, str]]:
    if not figures:
        return []
    from jutulgpt.reporting.drawing.style import png

    pictures = []
    for name, figure in figures.items():
        write_whole(folder / f"{name}.png", content := png(figure))
        pictures.append((str(figure.get_label()), base64.b64encode(content).decode()))
    return pictures


def write_page(
    path: Path,
    title: str,
    statements: Sequence[str] = (),
    tables: Sequence[Table] = (),
    figures: Mapping[str, "Figure"] | None = None,
    *,
    banner: Banner | None = None,
    appendix: Mapping[str, Sequence[Table | Listing]] | None = None,
    figure_folder: str = "figures",
) -> Path:
    """Write a page, with each figure captioned by its label and also saved as NAME.png in `figure_folder`.

    The tables come before the figures, and the appendix, by heading, after them.
    """
    banner = banner or Banner()
    html = _template().render(
        title=title,
        banner=banner,
        findings=[(finding, finding_place(finding)) for finding in worst_first(banner.findings)],
        statements=statements,
        tables=tables,
        pictures=_write_figures(path.parent / figure_folder, figures or {}),
        appendix={heading: parts for heading, parts in (appendix or {}).items() if parts},
    )
    write_whole(path, html.encode(errors="replace"))
    return path
