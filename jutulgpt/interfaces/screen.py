"""Runs and the outcomes of studies, on the terminal."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.console import Console
from rich.syntax import Syntax
from rich.table import Table
from rich.text import Text

from jutulgpt.ledger.findings import errors
from jutulgpt.reporting.differences import diff
from jutulgpt.reporting.terminal import MOST_ROWS, batch_table, diff_table, ledger_table, plain, summary
from jutulgpt.reporting.units import Units
from jutulgpt.runs.record import Run

if TYPE_CHECKING:
    from jutulgpt.studies.outcome import Outcome


def program_listing(run: Run) -> Syntax:
    language = run.header.program_kind.syntax if run.header.program else "text"
    return Syntax(run.program or "This run has no program.", language, theme="ansi_dark", word_wrap=True)


def show_runs(runs: Sequence[Run], each: bool) -> None:
    """Print the summary of each run, with the plan of a dry one; or, for a batch, the causes of failure and a table."""
    console = Console()
    for run in runs:
        if each and run.header.verdict == "planned":
            console.print(ledger_table(run.ledger))
            if run.header.author != "user":
                console.print(program_listing(run))
        if each:
            console.print(summary(run))
        else:
            for finding in errors(run.findings):
                console.print(Text.assemble((f"{run.header.input}: ", "bold"), finding.message))
    if len(runs) > 1:
        console.print(batch_table(runs))
    if runs and (comparison := runs[0].folder / "comparison.html").exists():
        console.print(Text(f"Comparison: {comparison}"), soft_wrap=True)


def show_follow_up(before: Run, after: Run) -> None:
    """Print the verdict of a changed case, and what changed in its ledger and results."""
    Console().print(summary(after, assumptions=False), Text(), diff_table(diff(before, after), Units(after.ledger)))


def show_outcome(outcome: "Outcome", run: Run) -> None:
    """Print a study's summary, and those of its tables that are not folded."""
    console = Console()
    for place, sentence in enumerate(outcome.summary):
        console.print(plain(sentence, "" if place else "bold"))
    for table in outcome.filled_tables(Units(run.ledger)):
        if table.folded:
            continue
        shown = Table(box=None, pad_edge=False, header_style="dim")
        for column in table.columns:
            shown.add_column(plain(column), overflow="fold")
        for row in table.rows[:MOST_ROWS]:
            shown.add_row(*map(plain, row))
        console.print(plain(f"\n{table.title}", "bold"), shown)
        if len(table.rows) > MOST_ROWS:
            console.print(plain(f"and {len(table.rows) - MOST_ROWS:,} more in the report", "dim"))
    console.print(plain(f"\nReport: {outcome.report}"), soft_wrap=True)
