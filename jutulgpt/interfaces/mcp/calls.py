"""Blocking work behind a tool call, with its progress reported and its cancelling passed on."""

import asyncio
import itertools
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from mcp.server.mcpserver import Context as Call
from mcp.server.mcpserver.exceptions import ToolError

from jutulgpt.errors import UnclearError, UsageError
from jutulgpt.interfaces.jobs import Event, Job, Progressed
from jutulgpt.interfaces.progress import in_words
from jutulgpt.settings import Settings

T = TypeVar("T")


def run_folder(name: str, settings: Settings) -> Path:
    """Return the folder of the run that a client names. Only the last part of a path counts."""
    return settings.out.absolute() / Path(name).name


async def in_thread(work: Callable[[], T]) -> T:
    """Do the work beside the event loop. The client gets the text of an error only if that is meant for users."""
    try:
        return await asyncio.to_thread(work)
    except (UsageError, UnclearError) as problem:
        raise ToolError(str(problem)) from None


async def follow(call: Call, job: Job[T]) -> T:
    """Return the job's result. Meanwhile the client hears of its progress, and can cancel it."""
    loop = asyncio.get_running_loop()
    # The protocol wants a number that only rises, and simulated time starts again with each case and repair.
    counter = itertools.count(1)

    def report(event: Event) -> None:
        if isinstance(event, Progressed):
            message = in_words(event.progress)
            asyncio.run_coroutine_threadsafe(call.report_progress(next(counter), message=message), loop)

    try:
        return await in_thread(lambda: job.wait(report))
    except asyncio.CancelledError:
        job.cancel()
        raise
