"""What the screen shows. Every cell is a `Text`, so that nothing a user wrote is read as markup or as an escape."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from jutulgpt.ledger.comparison import Difference
from jutulgpt.ledger.entries import Entry
from jutulgpt.ledger.findings import Finding
from jutulgpt.reporting import outline
from jutulgpt.reporting.differences import Diff
from jutulgpt.reporting.units import Units
from jutulgpt.reporting.values import counted, entry_text, listed, metric_text, number, percentage
from jutulgpt.runs.metrics import metric
from jutulgpt.runs.record import Run

MOST_ROWS = 30
LONGEST_KEY = 34
"""Characters of a key that stay on one line, however narrow the other columns get."""
_COLOURS = {
    **dict.fromkeys(("invalid", "failed", "error"), "red"),
    **dict.fromkeys(("unclear", "warning"), "yellow"),
    **dict.fromkeys(("planned", "note"), "blue"),
    "valid": "green",
}
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def plain(text: str, style: str = "") -> Text:
    return Text(_CONTROL_CHARACTERS.sub("\N{REPLACEMENT CHARACTER}", text), style)


def _table(styles: Sequence[str], rows: Iterable[Sequence[str | Text]], columns: Sequence[str] = ()) -> Table:
    table = Table(box=None, pad_edge=False, show_header=bool(columns), header_style="bold")
    rows = list(rows)
    for place, style in enumerate(styles):
        keys = [len(word) for row in rows for word in str(row[place]).split()] if style == "cyan" else []
        least = min(max(keys, default=1), LONGEST_KEY)
        table.add_column(
            plain(columns[place] if columns else ""), style=style, overflow="fold", width=least if keys else None
        )
    for row in rows:
        table.add_row(*(cell if isinstance(cell, Text) else plain(cell) for cell in row))
    return table


def _section(title: str, body: RenderableType) -> Group:
    return Group(Text(), plain(title, "bold"), Padding(body, (0, 0, 0, 2), expand=False))


def _verdict(verdict: str | None) -> Text:
    return Text(verdict or "unfinished", f"bold {_COLOURS.get(verdict or '', '')}")


def findings_table(findings: Iterable[Finding]) -> Table:
    rows = []
    for finding in outline.worst_first(findings):
        text = plain(finding.message)
        text += plain(f" [{', '.join(filter(None, [finding.check, outline.finding_place(finding)]))}]", "dim")
        for label, words in (("Fix", finding.fix), ("Waived", finding.waived)):
            text += plain(f"\n{label}: {words}", "italic") if words else Text()
        rows.append((Text("unchecked" if finding.not_checked else finding.severity, _COLOURS[finding.severity]), text))
    return _table(("", ""), rows)


def summary(run: Run, assumptions: bool = True) -> Group:
    """Return a run for the screen. The verdict follows the assumptions, which would otherwise push it out of sight."""
    header, units = run.header, Units(run.ledger)
    engine = outline.engine_title(run)
    parts: list[RenderableType] = [
        *(_ledger_digest(run.ledger, units) if assumptions else []),
        _verdict(header.verdict) + plain(f"  {outline.run_name(run)}", "bold") + plain(f"  {engine or ''}", "dim"),
        plain(outline.verdict_meaning(run)),
    ]
    if run.findings:
        parts.append(_section("Findings", findings_table(run.findings)))
    if results := outline.headlines(header.metrics, units):
        title = "Results" if header.verdict == "valid" else "Results, which are not to be used"
        parts.append(_section(title, _table(("", "bold"), results.items())))
    if header.answer:
        parts.append(_section(outline.question(run) or "Answer", plain(header.answer)))
    parts.append(Text())
    report = run.folder / "report.html"
    parts.append(plain(f"Report: {report}" if report.exists() else f"Folder: {run.folder}"))
    return Group(*parts)


def _ledger_digest(ledger: list[Entry], units: Units) -> list[RenderableType]:
    groups = outline.grouped(ledger)
    parts: list[RenderableType] = []
    for group in ("inherited", "assumed"):
        if rows := outline.merged(outline.ledger_rows(groups.pop(group, []), units)):
            table = _table(("cyan", "", "dim"), [(row.key, row.value, row.evidence) for row in rows[:MOST_ROWS]])
            more = [Text(f"and {len(rows) - MOST_ROWS} more", "dim")] if len(rows) > MOST_ROWS else []
            parts.append(_section(outline.GROUPS[group], Group(table, *more)))
    folded = [f"{len(entries):,} {'given' if group == 'user' else group}" for group, entries in groups.items()]
    return [*parts, Text(), *([Text(f"Also in the ledger: {listed(folded)}.\n", "dim")] if folded else [])]


def ledger_table(entries: Iterable[Entry], units: Units | None = None) -> Table:
    """Return a table of every entry, inherited physics first. For part of a ledger, pass the whole ledger's units."""
    entries = list(entries)
    rows = [
        row._replace(source=row.source if group == row.source else f"{row.source}, {group}")
        for group, members in outline.grouped(entries).items()
        for row in outline.ledger_rows(members, units or Units(entries))
    ]
    return _table(("cyan", "", "", "dim"), rows, ("Key", "Value", "Source", "Evidence"))


def _outcome(run: Run) -> str:
    if run.header.verdict == "valid":
        results = outline.headlines(run.header.metrics, Units(run.ledger), most=1)
        return "; ".join(f"{title}: {value}" for title, value in results.items())
    worst = outline.worst_first(run.findings)
    return next((finding.message.partition("\n")[0][:160] for finding in worst if finding.severity != "note"), "")


def batch_table(runs: Sequence[Run]) -> Table:
    parents = {run.folder.parent for run in runs}
    folders = [run.folder.name if len(parents) == 1 else str(run.folder) for run in runs]
    rows = [
        (outline.run_name(run), _verdict(run.header.verdict), run.header.engine or "", _outcome(run), folder)
        for run, folder in zip(runs, folders, strict=True)
    ]
    table = _table(("", "", "", "", "dim"), rows, ("Input", "Verdict", "Engine", "Outcome", "Run"))
    verdicts = Counter(run.header.verdict or "unfinished" for run in runs)
    tally = listed([f"{count} {verdict}" for verdict, count in verdicts.items()])
    place = f" in {parents.pop()}" if len(parents) == 1 else ""
    table.caption = plain(counted(len(runs), "run") + (f"{place}: {tally}" if runs else ""))
    table.caption_justify = "left"
    return table


def changes_table(changes: Iterable[Difference], units: Units) -> Table:
    """Return a table of where two ledgers differ, with each value's source."""

    def side(entry: Entry | None) -> Text:
        return plain(entry_text(entry, units)) + Text(f" {entry.source}", "dim") if entry else Text("–", "dim")

    rows = [(change.key, side(change.before), side(change.after)) for change in changes]
    return _table(("cyan", "", ""), rows, ("Key", "Before", "After"))


def diff_table(found: Diff, units: Units | None = None) -> Group:
    """Return how two runs differ, for the screen. Pass the first run's `Units` to show the user's own."""
    units = units or Units(entry for change in found.ledger for entry in (change.before, change.after) if entry)
    sides = zip(("Before", "After"), map(_verdict, found.verdicts), found.runs, found.findings, strict=True)
    rows = [(*side, f"findings of its own: {listed(checks)}" if checks else "") for *side, checks in sides]
    parts: list[RenderableType] = [_table(("bold", "", "", "dim"), rows)]  # type: ignore[arg-type]
    parts.append(_section("Ledger", changes_table(found.ledger, units) if found.ledger else Text("No value differs.")))
    results = [
        (
            metric(change.name).title,
            *(
                "–" if value is None else metric_text(change.name, value, units)
                for value in (change.before, change.after)
            ),
            _signed_percentage(change.relative),
        )
        for change in found.metrics
    ]
    table = _table(("", "", "", "bold"), results, ("Metric", "Before", "After", "Change"))
    parts.append(_section("Results", table if results else Text("No metric differs.")))
    if found.fields:
        cells = [(name.replace("_", " "), _field_change(name, size, units)) for name, size in found.fields.items()]
        parts.append(_section("Largest difference in a cell at the end", _table(("", ""), cells)))
    return Group(*parts)


def _signed_percentage(share: float | None) -> str:
    if share is None:
        return ""
    return f"+{percentage(share)}" if share >= 0 else percentage(share)


def _field_change(name: str, size: float, units: Units) -> str:
    unit = units["mass" if name.startswith("co2_") else name if name in ("pressure", "temperature") else "fraction"]
    return f"{number(unit.of(size) - unit.of(0.0))} {unit.label}"
