"""Blocking work behind a tool call, with its progress reported and its cancelling passed on."""

import asyncio
import itertools
from collections.abc import Callable
from typing import TypeVar

from mcp.server.mcpserver import Context as Call
from mcp.server.mcpserver.exceptions import ToolError

from jutulgpt.agent.state import Context, Task
from jutulgpt.engines.protocol import Progress
from jutulgpt.errors import UnclearError, UsageError
from jutulgpt.interfaces.progress import in_words
from jutulgpt.settings import Settings

T = TypeVar("T")


async def in_thread(call: Call, settings: Settings, work: Callable[[Context], T]) -> T:
    loop = asyncio.get_running_loop()
    # The protocol wants a number that only rises, and simulated time starts again with each case and repair.
    counter = itertools.count(1)

    def report(task: Task, progress: Progress) -> None:
        asyncio.run_coroutine_threadsafe(call.report_progress(next(counter), message=in_words(progress)), loop)

    context = Context(settings, progress=report)
    try:
        return await asyncio.to_thread(work, context)
    except (UsageError, UnclearError) as problem:
        raise ToolError(str(problem)) from None
    except asyncio.CancelledError:
        context.cancel.set()
        raise
