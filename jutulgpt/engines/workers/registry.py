"""This user's workers on this machine: where they are, what they are doing, and how to stop them."""

import fcntl
import hashlib
import os
import stat
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

import psutil
from pydantic import BaseModel

from jutulgpt.engines.workers.capacity import GIGABYTE
from jutulgpt.engines.workers.folder import WorkerFolder, WorkerSetup, is_locked
from jutulgpt.errors import UsageError
from jutulgpt.settings import Settings

_STOP_TIME = 15


class WorkerInfo(BaseModel):
    name: str
    pid: int
    state: Literal["starting", "idle", "busy"]
    confined: bool
    memory: float
    """Gigabytes."""
    age: float
    """Seconds."""


def registry_folder(settings: Settings) -> Path:
    """Return the folder that holds this user's workers.

    It is under /tmp, because a socket's path must be short and a home folder may be shared between machines.
    """
    base = "/tmp" if os.access("/tmp", os.W_OK) else tempfile.gettempdir()
    cache = hashlib.sha256(os.fsencode(settings.cache.absolute())).hexdigest()[:8]
    folder = Path(base, f"jutulgpt-{os.getuid()}-{cache}")
    with suppress(FileExistsError):
        folder.mkdir(mode=0o700)
    status = folder.lstat()
    if not stat.S_ISDIR(status.st_mode) or status.st_uid != os.getuid() or status.st_mode & 0o077:
        raise UsageError(
            f"{folder} is not a folder that you alone can use, so no worker is kept there. "
            "Remove it, or set JUTULGPT_CACHE to another place."
        )
    return folder


@contextmanager
def live_workers(settings: Settings) -> Iterator[dict[WorkerFolder, WorkerSetup]]:
    """Yield the live workers, oldest first. No other caller claims or starts one until the block ends."""
    registry = registry_folder(settings)
    with (registry / "lock").open("ab") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        live = {}
        for folder in [WorkerFolder(path) for path in registry.iterdir() if path.is_dir()]:
            if not folder.is_alive():
                folder.remove_if_unclaimed()
            elif folder.socket.exists():
                # It may be ending just now, or belong to a release that describes its workers otherwise.
                with suppress(OSError, TypeError):
                    live[folder] = folder.setup()
        yield dict(sorted(live.items(), key=lambda item: item[1].started))


def list_workers(settings: Settings) -> list[WorkerInfo]:
    workers = []
    with live_workers(settings) as live:
        for folder, setup in live.items():
            with suppress(OSError, ValueError, psutil.Error):
                workers.append(_describe(folder, setup))
    return workers


def stop_workers(settings: Settings) -> int:
    """Stop every worker, busy or not, and return how many there were."""
    with live_workers(settings) as live:
        folders = list(live)
    stop(folders)
    return len(folders)


def stop(folders: list[WorkerFolder]) -> None:
    for folder in folders:
        dismiss(folder)
    deadline = time.monotonic() + _STOP_TIME
    while any(folder.is_alive() for folder in folders) and time.monotonic() < deadline:
        time.sleep(0.02)


def dismiss(folder: WorkerFolder) -> None:
    """Hide a worker from all callers, which also makes its watchdog end it within a moment."""
    folder.socket.unlink(missing_ok=True)


def _describe(folder: WorkerFolder, setup: WorkerSetup) -> WorkerInfo:
    pid = int(folder.pid.read_text())
    return WorkerInfo(
        name=setup.name,
        pid=pid,
        state="starting" if not folder.ready.exists() else "busy" if is_locked(folder.claim) else "idle",
        confined=setup.confined,
        memory=psutil.Process(pid).memory_info().rss / GIGABYTE,
        age=time.time() - setup.started,
    )
