"""The tool of each study in the catalogue, made from its options.

A client never names a file of the user's: it names runs in the server's own folder, and sends a file's text.
"""

import hashlib
from collections.abc import Awaitable, Callable
from inspect import Parameter
from pathlib import Path
from typing import Annotated, Any

from mcp.server.mcpserver import Context as Call
from pydantic import Field

from jutulgpt.errors import UsageError
from jutulgpt.interfaces.mcp.calls import follow, in_thread, run_folder
from jutulgpt.interfaces.service import Service
from jutulgpt.interfaces.signatures import option_parameter, parameter, sign
from jutulgpt.ledger.keys import Key
from jutulgpt.runs.record import Run, write_whole
from jutulgpt.settings import Settings
from jutulgpt.studies.catalogue import STUDIES, options_model
from jutulgpt.studies.options import Option
from jutulgpt.studies.outcome import Outcome


def study_tool(name: str, service: Service) -> Callable[..., Awaitable[Outcome]]:
    options, settings = options_model(name).declared(), service.settings

    async def tool(call: Call, run: str, **sent: Any) -> Outcome:
        def accept() -> tuple[Run, dict[str, Any]]:
            given = {each.name: _accepted(each, sent[each.sent_as or each.name], run, settings) for each in options}
            return Run(run_folder(run, settings)), given

        return await follow(call, service.start_study(name, *await in_thread(accept)))

    sign(tool, name, [parameter("call", Call), parameter("run", str), *map(_parameter, options)])
    tool.__doc__ = f"{STUDIES[name]} It starts from a valid run."
    return tool


def _parameter(option: Option) -> Parameter:
    description = option.description
    if option.is_file:
        description += " Send the text itself."
    elif option.has_ranges:
        description += " Only the command line can name files."
    bare = option_parameter(option, option.sent_as or option.name, str)
    return bare.replace(annotation=Annotated[bare.annotation, Field(description=description)])


def _accepted(option: Option, sent: Any, run: str, settings: Settings) -> Any:
    """Return the option's value for what the client sent."""
    if sent is None:
        return None
    if option.is_run:
        return run_folder(sent, settings) if sent else None
    if option.is_file:
        return _stored_in_run(run, option.sent_as or option.name, sent.encode(errors="replace"), settings)
    if option.has_ranges and any("file" in Key(text.partition("=")[0]).name for text in sent):
        raise UsageError("A client cannot name the user's files. Use the command line for files of realisations.")
    return sent


def _stored_in_run(run: str, stem: str, content: bytes, settings: Settings) -> Path:
    folder = run_folder(run, settings)
    if not (folder / "run.json").is_file():
        raise UsageError(f"There is no run {run}.")
    if (folder / "studies").is_symlink():
        raise UsageError(f"{run}/studies is a link, and a run holds none.")
    path = folder / "studies" / f"{stem}-{hashlib.sha256(content).hexdigest()[:10]}.csv"
    write_whole(path, content)
    return path
