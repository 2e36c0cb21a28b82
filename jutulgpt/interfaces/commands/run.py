"""The commands that run cases: `run` and `resume`."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from jutulgpt.interfaces.commands.options import PATH, command, print_json, settings_from, waivers_from
from jutulgpt.interfaces.commands.studies import run_study

if TYPE_CHECKING:
    from jutulgpt.interfaces.service import RunsJob
    from jutulgpt.runs.record import Run


@command
@click.argument("inputs", nargs=-1, metavar="[INPUT]...")
@click.option("-p", "--prompt", metavar="TEXT", help="A request in words or, with an INPUT, a change to make to it.")
@click.option("--set", "assignments", multiple=True, metavar="KEY=VALUE", help="Override a ledger key; x2 is a factor.")
@click.option("--waive", multiple=True, metavar="CHECK=REASON", help="Accept a finding, for a reason that is recorded.")
@click.option(
    "--attach",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False, resolve_path=True, path_type=Path),
    help="A PDF or text file to take values from.",
)
@click.option("--write", type=click.Choice(["auto", "model"]), default="auto", help="Who writes a request's script.")
@click.option("--dry-run", is_flag=True, help="Show the plan, the ledger and the program without solving.")
def run(
    inputs: tuple[str, ...],
    prompt: str | None,
    assignments: tuple[str, ...],
    waive: tuple[str, ...],
    attach: tuple[Path, ...],
    write: str,
    dry_run: bool,
    as_json: bool,
    **flags: Any,
) -> None:
    """Run and check requests, specs, scripts or decks.

    An INPUT is a prompt file (.txt, .md), a spec (.yaml), a script (.jl), a deck (.DATA) or an earlier run's folder.
    """
    from jutulgpt.agent.inputs import warm_engine
    from jutulgpt.interfaces.service import Service

    service = Service(settings := settings_from(flags))
    tasks = service.tasks(
        inputs, prompt, assignments, waivers=waivers_from(waive), dry_run=dry_run, attachments=attach, write=write
    )
    if not dry_run and not settings.scheduler:
        warm_engine(tasks[0], settings)  # The simulator starts while the graph is imported.
    _show_and_exit(lambda: service.start(tasks), as_json)


@command
@click.argument("folder", type=PATH, metavar="RUN")
def resume(folder: Path, as_json: bool, **flags: Any) -> None:
    """Go on with a run, a batch, a study or a chat that was stopped."""
    settings = settings_from(flags)
    if (folder / "chat.json").exists():
        from jutulgpt.interfaces.chat.loop import chat
        from jutulgpt.interfaces.chat.session import Session

        chat(settings, Session.stored(folder))
    elif (folder / "study.json").exists():
        from jutulgpt.studies.study import stored_study

        run_study(*stored_study(folder, settings), settings, as_json)
    else:
        from jutulgpt.interfaces.service import Service

        _show_and_exit(lambda: Service(settings).resume(folder), as_json)


def _exit_code(finished: "Run") -> int:
    from jutulgpt.ledger.findings import EXIT_CODES

    unreadable = any(finding.check == "unreadable_input" for finding in finished.findings)
    return 2 if unreadable else EXIT_CODES[finished.header.verdict or "failed"]


def _show_and_exit(start: "Callable[[], RunsJob]", as_json: bool) -> None:
    """Start the job only once it can be followed, so that Ctrl-C always reaches it."""
    from jutulgpt.interfaces.progress import follow

    results = follow(start(), on_run=lambda finished: print_json(finished.as_json()) if as_json else None)
    runs = [finished for runs in results for finished in runs]
    if not as_json:
        from jutulgpt.interfaces.screen import show_runs

        show_runs(runs, each=len(results) == 1)
    if waiting := results.count([]):
        click.echo(
            f"Cancelled before {waiting} of the inputs started. `jutulgpt resume` takes the batch's folder.", err=True
        )
    sys.exit(max([min(waiting, 1), *map(_exit_code, runs)]))
