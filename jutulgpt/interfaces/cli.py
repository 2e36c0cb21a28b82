"""The `jutulgpt` command."""

import atexit
import gc
import sys
from typing import Any

import click

from jutulgpt.errors import UsageError
from jutulgpt.interfaces.commands import ask, lint, maintenance, records, run, studies
from jutulgpt.interfaces.commands.options import SETTINGS, settings_from


@click.group(invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="jutulgpt")
@click.option("--resume", is_flag=True, help="Take up the latest chat again.")
@click.pass_context
def cli(context: click.Context, /, resume: bool, **flags: Any) -> None:
    """Reservoir simulations from plain words: checked, accounted for and replayable.

    With no command, this starts the chat.
    """
    context.obj = flags
    if context.invoked_subcommand is None:
        from jutulgpt.interfaces.chat.loop import chat
        from jutulgpt.interfaces.chat.session import Session

        settings = settings_from({})
        chat(settings, Session.latest(settings.out) if resume else Session.new(settings.out))


cli.params += SETTINGS
_defined = [item for module in (run, ask, lint, records, maintenance) for item in vars(module).values()]
for item in (*_defined, *studies.study_commands()):
    if isinstance(item, click.Command):
        cli.add_command(item)


def main() -> None:
    # A command spends most of its own time importing, and each import would set off collections that find nothing.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    try:
        cli(prog_name="jutulgpt")
    except UsageError as problem:
        click.echo(f"Error: {problem}", err=True)
        sys.exit(2)
    except OSError as problem:
        if problem.filename is None:
            raise
        click.echo(f"Error: Cannot use {problem.filename}: {problem.strerror}.", err=True)
        sys.exit(2)
