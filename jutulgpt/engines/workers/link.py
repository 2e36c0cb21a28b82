"""A service's connection to the caller, for one job."""

import math
import time

from jutulgpt.engines.case import Case
from jutulgpt.engines.protocol import Progress
from jutulgpt.engines.result import Result
from jutulgpt.engines.workers.channel import Channel

_PROGRESS_INTERVAL = 0.1


class Link:
    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._stage = ""
        self._reported = -math.inf
        self.tainted: str | None = None

    def admit(self, case: Case) -> bool:
        """Show the caller a case before its solve, and return whether it may be solved."""
        self._channel.send("case", case)
        return bool(self._channel.receive()[1])

    def progress(self, progress: Progress) -> None:
        """Tell the caller how far the job is. Most reports within a stage are dropped, so every step may call this."""
        now = time.monotonic()
        finished = 0 < progress.duration <= progress.time
        if finished or progress.stage != self._stage or now - self._reported >= _PROGRESS_INTERVAL:
            self._stage, self._reported = progress.stage, now
            self._channel.send("progress", progress)

    def solved(self, result: Result) -> None:
        """Hand over the result of the last admitted case. It is kept whatever happens next."""
        self._channel.send("result", result)

    def taint(self, reason: str) -> None:
        """Mark this process as unfit to serve another job."""
        self.tainted = reason
