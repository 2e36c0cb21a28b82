"""What to tell the user when a worker ends before its job does."""

import signal

from pydantic import BaseModel

from jutulgpt.engines.protocol import Failure
from jutulgpt.engines.workers.capacity import GIGABYTE

CANCELLED = Failure(kind="cancelled", message="The attempt was cancelled.")
_SHOWN_LINES = 12


class WatchdogReport(BaseModel):
    """What the watchdog tells a caller after a request. The defaults stand for a watchdog that was killed."""

    reason: str = "lost"
    status: int | None = None
    output: str = ""


def out_of_time(seconds: float) -> Failure:
    return Failure(
        kind="time_limit",
        message=f"The attempt was stopped at the time limit of {seconds:g} s. "
        "Use a coarser grid or fewer steps, or raise JUTULGPT_TIME_LIMIT.",
    )


def garbled(title: str, cause: str) -> Failure:
    return Failure(kind="crash", message=f"The {title} worker sent a message that cannot be read ({cause}).")


def explain(report: WatchdogReport, title: str, memory_limit: float, accepted: bool) -> Failure:
    """Return the failure of a request that got no reply. `accepted` says whether the worker had taken it."""
    if report.reason == "memory":
        return Failure(
            kind="memory_limit",
            message=f"{title} was stopped at the memory limit of {memory_limit / GIGABYTE:.3g} GB. "
            "Use fewer cells or report steps, or raise JUTULGPT_MEMORY_LIMIT.",
        )
    if report.reason == "stopped":
        return Failure(kind="cancelled", message=f"The {title} worker was told to stop during the attempt.")
    if not accepted:
        printed = "\n".join(report.output.strip().splitlines()[-_SHOWN_LINES:])
        message = f"{title} did not start. `jutulgpt doctor` says what is missing.\n{printed}"
        return Failure(kind="unavailable", message=message.strip())
    if report.status is not None and report.status >= 0:
        return Failure(
            kind="exit",
            message=f"The program ended {title} with exit status {report.status} before the attempt was over. "
            "If it calls exit(), remove the call; otherwise its output gives the cause.",
        )
    if report.status is None or report.status == -signal.SIGKILL:
        return Failure(
            kind="crash",
            message=f"{title} was killed from outside. The system does that when it runs out of memory: "
            "if nobody killed it, use fewer cells or run fewer cases at once.",
        )
    return Failure(
        kind="crash",
        message=f"{title} crashed: {signal.strsignal(-report.status)} (signal {-report.status}). "
        "Its output may show where. The next attempt gets a new worker.",
    )
