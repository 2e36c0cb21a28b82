"""The command of each study in the catalogue, made from its options."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, get_args, get_origin

import click

from jutulgpt.interfaces.commands.options import JSON, PATH, SETTINGS, print_json, settings_from
from jutulgpt.studies.catalogue import STUDIES, options_model

if TYPE_CHECKING:
    from jutulgpt.runs.record import Run
    from jutulgpt.settings import Settings
    from jutulgpt.studies.options import Option


class _ListedStudy(click.Command):
    """Stands for a study in the list of commands, so that only the study that is called gets imported."""

    def make_context(self, *arguments: Any, **keywords: Any) -> click.Context:
        return _command(str(self.name)).make_context(*arguments, **keywords)


def study_commands() -> list[click.Command]:
    return [_ListedStudy(name, help=summary) for name, summary in STUDIES.items()]


def _command(name: str) -> click.Command:
    model = options_model(name)
    options = model.declared()

    def callback(folder: Path, as_json: bool, **flags: Any) -> None:
        from jutulgpt.runs.record import Run

        given = {option.name: flags.pop(option.name) for option in options}
        run_study(name, Run(folder), given, settings_from(flags), as_json)

    text = f"{STUDIES[name]} Exits 1 {model.failure}." if model.failure else STUDIES[name]
    if examples := [f"{_flag(option)} '{example}'" for option in options for example in option.examples]:
        text += "\n\n\b\n" + "\n".join(examples)
    parameters = [click.Argument(["folder"], type=PATH, metavar="RUN"), *map(_click_option, options), JSON, *SETTINGS]
    return click.Command(name, callback=callback, params=parameters, help=text)


def _flag(option: "Option") -> str:
    return option.flag or f"--{option.name.replace('_', '-')}"


def _click_option(option: "Option") -> click.Option:
    """Return the flag of an option. The options' own model checks the value, and supplies the default."""
    names = [_flag(option), option.name]
    if option.type is bool:
        return click.Option(names, is_flag=True, default=None, help=option.help)
    kind: Any = option.type if option.type in (int, float) else str
    if option.type is Path:
        kind = click.Path(path_type=Path, resolve_path=True)
    elif get_origin(option.type) is Literal:
        kind = click.Choice(get_args(option.type))
    text = option.help if option.default is None else f"{option.help.removesuffix('.')} [{option.default}]."
    return click.Option(names, type=kind, multiple=option.is_list, metavar=option.metavar, help=text)


def run_study(name: str, run: "Run", options: Mapping[str, Any], settings: "Settings", as_json: bool) -> None:
    """Conduct a study, show its outcome and exit."""
    from jutulgpt.agent.state import CancelledError
    from jutulgpt.interfaces.progress import follow
    from jutulgpt.interfaces.screen import show_outcome
    from jutulgpt.interfaces.service import Service

    try:
        outcome = follow(Service(settings).start_study(name, run, options))
    except (CancelledError, KeyboardInterrupt) as stop:
        click.echo(str(stop) or "The study was cancelled. The same command goes on with it.", err=True)
        sys.exit(1)
    if as_json:
        print_json(outcome.model_dump(mode="json"))
    else:
        show_outcome(outcome, run)
    sys.exit(0 if outcome.succeeded else 1)
