"""Commands that work from stored runs."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import click

from jutulgpt.interfaces.commands.options import PATH, command, print_json, settings_from

if TYPE_CHECKING:
    from jutulgpt.runs.record import Run


def _opened(folder: Path) -> "Run":
    """Open a run, and warn of each file that is no longer as it was recorded."""
    from jutulgpt.runs.record import Run
    from jutulgpt.runs.sealing import altered_files

    for alteration in altered_files(run := Run(folder)):
        click.echo(f"Warning: in {folder}, {alteration}", err=True)
    return run


@command
def runs(as_json: bool, **flags: Any) -> None:
    """List the runs."""
    from rich.console import Console

    from jutulgpt.reporting.terminal import batch_table
    from jutulgpt.runs.browsing import list_runs

    out = settings_from(flags).out
    found, problems = list_runs(out)
    for problem in problems if found or problems else [f"There are no runs in {out}."]:
        click.echo(problem, err=True)
    if as_json:
        for run in found:
            print_json({"run": str(run.folder)} | run.header.model_dump(exclude={"hashes"}))
    elif found:
        Console().print(batch_table(found))


@command
@click.argument("folder", type=PATH, metavar="RUN")
@click.option("--ledger", "part", flag_value="ledger", help="Every entry, the folded ones too.")
@click.option("--program", "part", flag_value="program", help="The script or deck that was run.")
@click.option("--events", "part", flag_value="events", help="The event log.")
def show(folder: Path, part: str | None, as_json: bool, **flags: Any) -> None:
    """Show a run's verdict, results and assumptions."""
    from rich.console import Console

    from jutulgpt.errors import UsageError
    from jutulgpt.interfaces.screen import program_listing
    from jutulgpt.reporting.terminal import ledger_table, summary
    from jutulgpt.runs.events import read_events
    from jutulgpt.runs.sealing import require_no_links

    run = _opened(folder)
    require_no_links(folder)
    if part == "events":
        for event in read_events(folder):
            print_json(event)
        return
    try:
        read_events(folder)
    except UsageError as damage:
        click.echo(f"Warning: {damage}", err=True)
    if as_json:
        print_json(run.as_json())
    elif part:
        Console().print(ledger_table(run.ledger) if part == "ledger" else program_listing(run))
    else:
        if run.header.verdict and not (folder / "report.html").exists():
            from jutulgpt.reporting.report import write_report

            write_report(run)
        Console().print(summary(run))


@command
@click.argument("first", type=PATH, metavar="RUN")
@click.argument("second", type=PATH, metavar="RUN")
def diff(first: Path, second: Path, as_json: bool, **flags: Any) -> None:
    """Compare two runs' ledgers and results."""
    from rich.console import Console

    from jutulgpt.reporting import differences, terminal

    found = differences.diff(_opened(first), _opened(second))
    if as_json:
        print_json(found)
    else:
        Console().print(terminal.diff_table(found))


@command
@click.argument("folder", type=PATH, metavar="RUN")
@click.option("--level", type=click.Choice(["prompt", "report", "journal"]), default="report", show_default=True)
def describe(folder: Path, level: Literal["prompt", "report", "journal"], as_json: bool, **flags: Any) -> None:
    """Write a run in words, from its ledger.

    The levels are a prompt that rebuilds the model, a technical report and a journal paragraph.
    """
    from jutulgpt.reporting import descriptions

    text = descriptions.describe(_opened(folder), level)
    if as_json:
        print_json({"level": level, "text": text})
    else:
        click.echo(text)


@command
@click.argument("folder", type=PATH, metavar="RUN")
@click.option("--instantiate", is_flag=True, help="First install the package versions of the run's stored Manifest.")
@click.option("--graph", is_flag=True, help="Go through every step from the request, on the logged model replies.")
def replay(folder: Path, instantiate: bool, graph: bool, as_json: bool, **flags: Any) -> None:
    """Run a stored program again and compare the outcome."""
    from jutulgpt.engines.protocol import Observer
    from jutulgpt.interfaces.progress import live_progress
    from jutulgpt.runs import replay as replaying
    from jutulgpt.runs.record import Run

    run, settings = Run(folder), settings_from(flags)
    with live_progress() as show:
        observer = Observer(progress=lambda progress: show(folder.name, progress))
        if graph:
            from jutulgpt.agent.graph_replay import replay_graph
            from jutulgpt.agent.state import Context

            outcome = replay_graph(run, Context(settings, lambda _, progress: observer.progress(progress)))
        else:
            outcome = replaying.replay(run, settings, observer, instantiate)
    if as_json:
        print_json(outcome)
    else:
        click.echo("Identical: the same ledger and the same results." if outcome.identical else "Not identical:")
        for line in outcome.differences or outcome.versions:
            click.echo(f"- {line}")
    sys.exit(0 if outcome.identical else 1)
