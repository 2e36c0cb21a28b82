"""Runs on the terminal."""

from collections.abc import Sequence

from rich.console import Console
from rich.syntax import Syntax
from rich.text import Text

from jutulgpt.ledger.findings import errors
from jutulgpt.reporting.differences import diff
from jutulgpt.reporting.terminal import batch_table, diff_table, ledger_table, summary
from jutulgpt.reporting.units import Units
from jutulgpt.runs.record import Run


def program_listing(run: Run) -> Syntax:
    language = "julia" if str(run.header.program).endswith(".jl") else "text"
    return Syntax(run.program or "This run has no program.", language, theme="ansi_dark", word_wrap=True)


def show_runs(runs: Sequence[Run], each: bool) -> None:
    """The summary of each run, with the plan of a dry one; or, for a batch, the causes of failure and a table."""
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
    """The verdict of a changed case, and what changed in its ledger and results."""
    Console().print(summary(after, assumptions=False), Text(), diff_table(diff(before, after), Units(after.ledger)))
