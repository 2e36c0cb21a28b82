"""The options that commands share, and what they come to."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from jutulgpt.engines.registry import AUTO, ENGINES
from jutulgpt.errors import UsageError

if TYPE_CHECKING:
    from jutulgpt.settings import Settings

PATH = click.Path(path_type=Path)
JSON = click.Option(["--json", "as_json"], is_flag=True, help="Print JSON, and nothing else, on standard output.")
SETTINGS = (
    click.Option(["--out"], type=PATH, metavar="DIR", help="The parent of run folders [logs]."),
    click.Option(["--engine"], type=click.Choice([AUTO, *ENGINES]), help="The simulator [auto]."),
    click.Option(["--model"], metavar="PROVIDER:NAME", help="The language model, or `none`."),
    click.Option(["--base-url"], metavar="URL", help="The server of a `compatible:NAME` model."),
    click.Option(["--budget"], type=float, metavar="DOLLARS", help="For the model calls of each input [2]."),
    click.Option(["--rounds"], type=int, metavar="N", help="Attempts for each case, repairs included [4]."),
    click.Option(["--time-limit"], type=float, metavar="SECONDS", help="For each attempt [21600]."),
    click.Option(["--memory-limit"], type=float, metavar="GB", help="For each worker."),
    click.Option(["--jobs"], type=int, metavar="N", help="Cases side by side [what cores and memory allow]."),
    click.Option(["--threads"], type=int, metavar="N", help="Threads for each solve [1]."),
    click.Option(["--scheduler"], metavar="ADDRESS", help="Run batches and studies on this Dask scheduler."),
    click.Option(["--julia-project"], type=PATH, metavar="DIR", help="Your own Julia project."),
    click.Option(
        ["--allow-unconfined"], is_flag=True, default=None, help="Run untrusted code where it cannot be confined."
    ),
    click.Option(
        ["--keep-outside-files"],
        is_flag=True,
        default=None,
        help="Copy into the run what a script reads from outside its folder.",
    ),
)


def command(function: Callable[..., None]) -> click.Command:
    """Make a command that also takes --json, as `as_json`, and the settings, as the `**flags` for `settings_from`."""
    made = click.command()(function)
    made.params += [JSON, *SETTINGS]
    return made


def settings_from(flags: dict[str, Any]) -> "Settings":
    """Return the settings in force. Flags after the command's name override those before it."""
    from jutulgpt.settings import load_settings

    earlier = click.get_current_context().obj or {}
    return load_settings(**earlier | {name: value for name, value in flags.items() if value is not None})


def waivers_from(assignments: Iterable[str]) -> dict[str, str]:
    waivers = {}
    for assignment in assignments:
        check, _, reason = (part.strip() for part in assignment.partition("="))
        if not check or not reason:
            raise UsageError(f"--waive {assignment} gives no reason. Write --waive 'CHECK=why it is meant'.")
        waivers[check] = reason
    return waivers


def print_json(data: Any) -> None:
    """Print one line of strict JSON."""
    from pydantic_core import to_json

    click.echo(to_json(data, inf_nan_mode="strings"))
