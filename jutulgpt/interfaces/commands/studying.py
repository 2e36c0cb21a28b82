"""What the commands of all studies share."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from jutulgpt.interfaces.commands.options import RUN, json_option, print_json, settings_from, settings_options

if TYPE_CHECKING:
    from jutulgpt.runs.record import Run
    from jutulgpt.settings import Settings
    from jutulgpt.studies.outcome import Outcome

_metric_option = click.option(
    "--metric", metavar="NAME", help="The result to study, such as oil_produced or co2_in_place.above_seal."
)


def study_command(function: Callable[..., None]) -> click.Command:
    """A command with RUN, --metric, --json and the settings. It takes those as `**shared`, for `run_study`."""
    for decorate in (settings_options, json_option, _metric_option, click.argument("folder", type=RUN, metavar="RUN")):
        function = decorate(function)
    return click.command()(function)


def run_study(name: str, shared: dict[str, Any], **options: Any) -> None:
    from jutulgpt.runs.record import Run

    flags = dict(shared)
    folder, as_json, options["metric"] = flags.pop("folder"), flags.pop("as_json"), flags.pop("metric")
    _perform(name, Run(folder), options, settings_from(flags), as_json)


def resume_study(folder: Path, settings: "Settings", as_json: bool) -> None:
    from jutulgpt.studies.catalogue import stored_study

    _perform(*stored_study(folder, settings), settings, as_json)


def _perform(name: str, run: "Run", options: dict[str, Any], settings: "Settings", as_json: bool) -> None:
    from jutulgpt.agent.state import CancelledError, Context
    from jutulgpt.interfaces.progress import live_progress
    from jutulgpt.studies.catalogue import perform

    try:
        with live_progress() as show:
            context = Context(settings, progress=lambda task, progress: show(task.label or name, progress))
            outcome = perform(name, run, options, context)
    except (CancelledError, KeyboardInterrupt) as stop:
        click.echo(str(stop) or "The study was cancelled. The same command goes on with it.", err=True)
        sys.exit(1)
    if as_json:
        print_json(outcome.model_dump(mode="json"))
    else:
        _show(outcome, run)
    sys.exit(0 if outcome.succeeded else 1)


def _show(outcome: "Outcome", run: "Run") -> None:
    from rich.console import Console
    from rich.table import Table

    from jutulgpt.reporting.terminal import MOST_ROWS, plain
    from jutulgpt.reporting.units import Units
    from jutulgpt.studies.outcome import failure_table

    console = Console()
    for place, sentence in enumerate(outcome.summary):
        console.print(plain(sentence, "" if place else "bold"))
    for table in (*outcome.tables(Units(run.ledger)), failure_table(outcome.members)):
        if table.folded or not table.rows:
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
