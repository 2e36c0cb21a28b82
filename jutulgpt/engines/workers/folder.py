"""The folder through which callers, a watchdog and its worker find each other. It needs the standard library alone."""

import fcntl
import json
import shutil
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import BinaryIO

KEEP = b"k"
"""What a caller sends the watchdog when its job has ended in order. Without it, the worker is ended."""


@dataclass(frozen=True)
class WorkerSetup:
    """What a worker was started as. It is written once, before the watchdog starts."""

    name: str
    service: str
    kind: str
    """Equal for workers that are interchangeable, versions apart."""
    versions: dict[str, str]
    confined: bool
    readable: list[str]
    idle_time: float
    started: float


class WorkerFolder:
    """One worker's files. A confined worker can read `inbox` and write `home`, and can do nothing with the rest."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.socket = path / "socket"
        """Removing it tells the watchdog to stop."""
        self.alive = path / "alive"
        """Locked for as long as the watchdog lives."""
        self.claim = path / "claim"
        """Locked by the one caller that is using the worker, and touched for each job."""
        self.ready = path / "ready"
        """Exists once the service has started."""
        self.pid = path / "pid"
        self.session = path / "session"
        """Exists once a confined worker has been given a job, and names the run that it belongs to."""
        self.inbox = path / "inbox"
        self.home = path / "home"
        self._setup = path / "orders.json"

    def create(self, setup: WorkerSetup) -> None:
        self.inbox.mkdir()
        self.home.mkdir()
        self.claim.touch()
        self._setup.write_text(json.dumps(asdict(setup)), encoding="utf-8")

    def setup(self) -> WorkerSetup:
        return WorkerSetup(**json.loads(self._setup.read_bytes()))

    def is_alive(self) -> bool:
        return is_locked(self.alive)

    def remove_if_unclaimed(self) -> None:
        """Remove the folder, unless a caller has claimed it and may still be copying from it."""
        if not is_locked(self.claim):
            shutil.rmtree(self.path, ignore_errors=True)


def try_lock(path: Path) -> BinaryIO | None:
    """Lock a file and return it open, or return None. The lock ends when the file is closed or its holder dies."""
    try:
        file = path.open("rb")
    except FileNotFoundError:
        return None
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        file.close()
        return None
    return file


def is_locked(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except FileNotFoundError:
        return False
    except BlockingIOError:
        return True
    return False
