"""Finding a warm worker of one kind, or starting one."""

import hashlib
import json
import os
import site
import socket
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from jutulgpt.engines.workers import capacity
from jutulgpt.engines.workers.folder import WorkerFolder, WorkerSetup, is_locked, try_lock
from jutulgpt.engines.workers.launch import Launch
from jutulgpt.engines.workers.registry import dismiss, live_workers, registry_folder, stop
from jutulgpt.settings import Settings

_SPARE_WORKERS = 2
"""Idle workers that are kept beyond the cores, for other projects and for confined code."""


@dataclass
class WorkerClaim:
    """The sole use of one worker."""

    folder: WorkerFolder
    lock: BinaryIO
    watchdog: socket.socket
    fresh: bool
    """It was started for this claim, so another start would fare no better."""

    def discard(self) -> None:
        stop([self.folder])

    def release(self) -> None:
        self.watchdog.close()
        self.lock.close()
        if not self.folder.socket.exists():
            self.folder.remove_if_unclaimed()


class Pool:
    def __init__(self, launch: Launch, settings: Settings, confined: bool) -> None:
        self.launch, self.settings, self.confined = launch, settings, confined
        traits = [sys.executable, launch.name, launch.service, launch.shaping_variables(), confined]
        self.kind = hashlib.sha256(json.dumps(traits, sort_keys=True).encode()).hexdigest()

    def claim(self, session: str | None, waited: float) -> WorkerClaim | None:
        """Claim a free worker or start a new one. Return None where the caller should wait."""
        with live_workers(self.settings) as live:
            for folder in self._usable(live, session):
                if lock := try_lock(folder.claim):
                    try:
                        return self._connect(folder, lock, session, fresh=False)
                    except OSError:
                        lock.close()
            if not self._may_start(live, waited):
                return None
            folder, listener = self._prepare(live)
            with listener:
                lock = try_lock(folder.claim)
                assert lock
                claim = self._connect(folder, lock, session, fresh=True)
                self._spawn(folder, listener)
            return claim

    def warm(self) -> None:
        """Start a worker for later, unless there is one."""
        with live_workers(self.settings) as live:
            if self.settings.idle_time > 0 and not self._usable(live, None) and capacity.has_room(self.launch):
                folder, listener = self._prepare(live)
                with listener:
                    self._spawn(folder, listener)

    def _usable(self, live: dict[WorkerFolder, WorkerSetup], session: str | None) -> list[WorkerFolder]:
        """Return the workers that fit, best first: the session's own, then those that have started, oldest first."""
        usable = []
        for folder, setup in live.items():
            if setup.kind != self.kind:
                continue
            if setup.versions != self.launch.versions:
                if not is_locked(folder.claim):
                    dismiss(folder)
            elif _session(folder) in (None, session):
                usable.append(folder)
        return sorted(usable, key=lambda folder: (_session(folder) is None, not folder.ready.exists()))

    def _may_start(self, live: dict[WorkerFolder, WorkerSetup], waited: float) -> bool:
        busy = [folder for folder, setup in live.items() if setup.name == self.launch.name and is_locked(folder.claim)]
        if not busy:
            return True
        if not capacity.has_room(self.launch):
            return False
        if len(busy) < capacity.side_by_side(self.launch, self.settings):
            return True
        # Long solves must not shut out another command, but a crowd of callers must not each start a worker.
        return waited >= self.launch.patience and all(folder.ready.exists() for folder in busy)

    def _connect(self, folder: WorkerFolder, lock: BinaryIO, session: str | None, fresh: bool) -> WorkerClaim:
        watchdog = socket.socket(socket.AF_UNIX)
        try:
            watchdog.connect(str(folder.socket))
            os.utime(folder.claim)
            if self.confined:
                folder.session.write_text(session or "", encoding="utf-8")
        except OSError:
            watchdog.close()
            raise
        return WorkerClaim(folder, lock, watchdog, fresh)

    def _prepare(self, live: dict[WorkerFolder, WorkerSetup]) -> tuple[WorkerFolder, socket.socket]:
        self._make_room(live)
        folder = WorkerFolder(Path(tempfile.mkdtemp(prefix="", dir=registry_folder(self.settings))))
        folder.create(
            WorkerSetup(
                name=self.launch.name,
                service=self.launch.service,
                kind=self.kind,
                versions=self.launch.versions,
                confined=self.confined,
                readable=[str(path.absolute()) for path in self.launch.readable] if self.confined else [],
                idle_time=self.settings.idle_time,
                started=time.time(),
            )
        )
        listener = socket.socket(socket.AF_UNIX)
        listener.bind(str(folder.socket))
        listener.listen()
        return folder, listener

    def _make_room(self, live: dict[WorkerFolder, WorkerSetup]) -> None:
        """Dismiss the idle workers that were used longest ago."""
        peers = [folder for folder, setup in live.items() if setup.name == self.launch.name and folder.socket.exists()]
        idle = sorted((folder for folder in peers if not is_locked(folder.claim)), key=_last_used)
        surplus = len(peers) + 1 - capacity.side_by_side(self.launch, self.settings) - _SPARE_WORKERS
        for folder in idle[: max(surplus, 0 if capacity.has_room(self.launch) else 1)]:
            dismiss(folder)

    def _spawn(self, folder: WorkerFolder, listener: socket.socket) -> None:
        variables = self.launch.variables(self.confined) | {"TMPDIR": str(folder.home), "PYTHONUNBUFFERED": "1"}
        if self.confined:
            variables |= {"HOME": str(folder.home), "PYTHONUSERBASE": site.getuserbase()}
        folder.alive.touch()
        alive = try_lock(folder.alive)
        assert alive
        command = [sys.executable, "-P", "-m", "jutulgpt.engines.workers.watchdog", str(folder.path)]
        with alive:
            watchdog = subprocess.Popen(
                [*command, str(listener.fileno())],
                env=variables,
                cwd=folder.home,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                pass_fds=[listener.fileno(), alive.fileno()],
                start_new_session=True,
            )
        threading.Thread(target=watchdog.wait, daemon=True).start()


def end_session(settings: Settings, session: str) -> None:
    with live_workers(settings) as live:
        folders = [folder for folder in live if _session(folder) == session]
    stop(folders)


def _session(folder: WorkerFolder) -> str | None:
    with suppress(FileNotFoundError):
        return folder.session.read_text(encoding="utf-8")
    return None


def _last_used(folder: WorkerFolder) -> float:
    with suppress(FileNotFoundError):
        return folder.claim.stat().st_mtime
    return 0.0
