"""The chat's slash commands."""

import contextlib
import shlex
import webbrowser
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from jutulgpt.agent.models.calls import logged_calls
from jutulgpt.agent.running import runs_of
from jutulgpt.errors import UsageError
from jutulgpt.interfaces.chat.help import COMMANDS
from jutulgpt.interfaces.screen import program_listing
from jutulgpt.reporting.terminal import ledger_table
from jutulgpt.reporting.units import Units
from jutulgpt.runs.record import Run

if TYPE_CHECKING:
    from jutulgpt.interfaces.chat.conversation import Conversation


def _last(chat: "Conversation") -> Run:
    if (run := chat.last) is None:
        raise UsageError("There is no case yet. Describe one first.")
    return run


def _ledger(chat: "Conversation", word: str) -> None:
    ledger = _last(chat).ledger
    chat.console.print(ledger_table([entry for entry in ledger if word in entry.key], Units(ledger)))


def _plots(chat: "Conversation", _: str) -> None:
    folder = _last(chat).folder
    for path in (folder / "report.html", *sorted(folder.glob("figures/*.png"))):
        chat.console.print(str(path), markup=False, highlight=False, soft_wrap=True)
    with contextlib.suppress(webbrowser.Error):
        # A text browser would take over the terminal.
        if type(browser := webbrowser.get()) is not webbrowser.GenericBrowser:
            browser.open((folder / "report.html").as_uri())


def _cost(chat: "Conversation", _: str) -> None:
    session = chat.session
    groups = [[run.folder for run in runs_of(first)] for first in session.started if (first / "run.json").exists()]
    calls = [call for folders in ([session.folder], *groups) for call in logged_calls(folders).values()]
    tokens = sum(call["input_tokens"] + call["output_tokens"] for call in calls)
    unpriced = sum(call["cost"] is None for call in calls)
    cost = f"${sum(call['cost'] or 0 for call in calls):.4f}"
    if unpriced:
        cost += f", with {unpriced} calls of unknown price"
    chat.say(f"Model calls: {len(calls)}. Tokens: {tokens:,}. Cost: {cost}.")


def _undo(chat: "Conversation", _: str) -> None:
    if not chat.session.cases:
        raise UsageError("There is no case to undo.")
    undone = chat.session.cases.pop().name
    now = f"The last case is now {chat.last.folder.name}." if chat.last else "There is no case now."
    chat.say(f"Set aside {undone}; its folder stays. {now}")


def _new(chat: "Conversation", request: str) -> None:
    if not request:
        raise UsageError("Write the request after /new.")
    chat.start(request)


def _attach(chat: "Conversation", name: str) -> None:
    if not (path := Path(name.strip("'\"")).expanduser().absolute()).is_file():
        raise UsageError(f"There is no file {path}.")
    chat.attachments.append(path)
    chat.say(f"{path.name} will be read with the next new request.")


def _set(chat: "Conversation", assignment: str) -> None:
    chat.run(chat.service.tasks([_last(chat).folder], overrides=[assignment]))


def _help(chat: "Conversation", _: str) -> None:
    chat.say("\n".join(f"/{name:<11} {meaning}" for name, meaning in COMMANDS.items()))


OWN: dict[str, Callable[["Conversation", str], None]] = {
    "ledger": _ledger,
    "code": lambda chat, _: chat.console.print(program_listing(_last(chat))),
    "plots": _plots,
    "cost": _cost,
    "undo": _undo,
    "new": _new,
    "set": _set,
    "attach": _attach,
    "help": _help,
}


def _as_command(chat: "Conversation", name: str, words: str) -> None:
    """Run the command line's command of that name, on the last case and with the chat's own flags."""
    root = click.get_current_context().find_root()
    assert isinstance(root.command, click.Group)
    command = root.command.commands[name]
    try:
        arguments = shlex.split(words) if "--help" in words else [str(_last(chat).folder), *shlex.split(words)]
        with command.make_context(name, arguments, parent=root) as context:
            context.command.invoke(context)
    except (click.ClickException, ValueError) as problem:
        raise UsageError(
            problem.format_message() if isinstance(problem, click.ClickException) else str(problem)
        ) from None
    except (SystemExit, click.exceptions.Exit):
        pass


def obey(chat: "Conversation", line: str) -> None:
    name, *rest = line[1:].split(maxsplit=1) or ["help"]
    if name in OWN:
        OWN[name](chat, "".join(rest))
    elif name in COMMANDS:
        _as_command(chat, name, "".join(rest))
    else:
        raise UsageError(f"There is no command /{name}. /help lists them.")
