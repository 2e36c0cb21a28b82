"""`run` and `resume`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from jutulgpt.interfaces.commands.options import (
    RUN,
    json_option,
    print_json,
    settings_from,
    settings_options,
    waivers_from,
)
from jutulgpt.interfaces.commands.studying import resume_study

if TYPE_CHECKING:
    from jutulgpt.agent.state import Task
    from jutulgpt.runs.record import Run
    from jutulgpt.settings import Settings


@click.command()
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
@json_option
@settings_options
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
    from jutulgpt.agent.inputs import tasks_for
    from jutulgpt.agent.overrides import parse_override
    from jutulgpt.engines.choice import engine_named

    settings = settings_from(flags)
    edits = [parse_override(assignment) for assignment in assignments]
    tasks = tasks_for(
        inputs,
        prompt,
        settings,
        edits=edits,
        waivers=waivers_from(waive),
        dry_run=dry_run,
        attachments=attach,
        write=write,
    )
    if settings.engine != "opm" and not dry_run and not settings.scheduler and tasks[0].kind != "deck":
        engine_named("jutuldarcy", settings).warm()  # Julia starts while the graph is imported.
    from jutulgpt.agent.batch import record_batch

    if len(tasks) > 1:
        click.echo(f"Batch of {len(tasks)}: {record_batch(tasks, settings)}", err=True)
    _finish(_run_all(tasks, settings, as_json), as_json)


@click.command()
@click.argument("folder", type=RUN, metavar="RUN")
@json_option
@settings_options
def resume(folder: Path, as_json: bool, **flags: Any) -> None:
    """Go on with a run, a batch, a study or a chat that was stopped."""
    if (folder / "chat.json").exists():
        from jutulgpt.interfaces.chat.loop import chat
        from jutulgpt.interfaces.chat.session import Session

        chat(settings_from(flags), Session.stored(folder))
        return
    if (folder / "study.json").exists():
        resume_study(folder, settings_from(flags), as_json)
    from jutulgpt.agent.batch import stored_tasks
    from jutulgpt.agent.running import runs_of

    if tasks := stored_tasks(folder, settings_from(flags)):
        _finish(_run_all(tasks, settings_from(flags), as_json), as_json)
    click.echo(f"{folder} was already finished.", err=True)
    runs = runs_of(folder)
    for finished in runs if as_json else []:
        print_json(finished.as_json())
    _finish([runs], as_json)


def _run_all(tasks: "list[Task]", settings: "Settings", as_json: bool) -> "list[list[Run]]":
    from jutulgpt.agent.batch import run_tasks
    from jutulgpt.agent.state import Context
    from jutulgpt.interfaces.progress import live_progress

    results = []
    with live_progress() as show:
        context = Context(settings, progress=lambda task, progress: show(task.folder.name, progress))
        for runs in run_tasks(tasks, context):
            results.append(runs)
            for finished in runs if as_json else []:
                print_json(finished.as_json())
    return results


def exit_code(finished: "Run") -> int:
    from jutulgpt.ledger.findings import EXIT_CODES

    unreadable = any(finding.check == "unreadable_input" for finding in finished.findings)
    return 2 if unreadable else EXIT_CODES[finished.header.verdict or "failed"]


def _finish(results: "list[list[Run]]", as_json: bool) -> None:
    runs = [finished for runs in results for finished in runs]
    if not as_json:
        from jutulgpt.interfaces.screen import show_runs

        show_runs(runs, each=len(results) == 1)
    if waiting := results.count([]):
        click.echo(
            f"Cancelled before {waiting} of the inputs started. `jutulgpt resume` takes the batch's folder.", err=True
        )
    sys.exit(max([min(waiting, 1), *map(exit_code, runs)]))


COMMANDS = (run, resume)
