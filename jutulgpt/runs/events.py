"""A run's append-only log: one JSON object a line."""

import json
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from pydantic_core import to_json

from jutulgpt.errors import UsageError

LOG = "events.jsonl"


def log_event(folder: Path, event: str, **details: Any) -> None:
    line = to_json({"time": datetime.now(UTC), "event": event, **details}, inf_nan_mode="strings")
    with (folder / LOG).open("ab", buffering=0) as log:
        log.write(line + b"\n")


def read_events(folder: Path) -> list[dict[str, Any]]:
    path = folder / LOG
    events = []
    for number, line in enumerate(path.read_bytes().splitlines() if path.is_file() else [], start=1):
        try:
            event = json.loads(line)
            events.append(event | {"event": event["event"]})
        except (ValueError, TypeError, KeyError):
            raise UsageError(
                f"{path} is truncated or damaged at line {number}; the {number - 1} events before it are whole."
            ) from None
    return events


def close_torn_line(folder: Path) -> None:
    """Drop the half line that a kill or a full disk left, so that a resumed run appends to a whole log."""
    path = folder / LOG
    if path.exists() and not (content := path.read_bytes()).endswith(b"\n") and content:
        with path.open("r+b") as log:
            log.truncate(content.rfind(b"\n") + 1)
        log_event(folder, "log_truncated", message="The last line of this log was cut off, and has been dropped.")
