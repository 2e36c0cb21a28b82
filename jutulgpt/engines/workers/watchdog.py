"""The small process that watches one worker, and outlives both the worker and any caller.

It hands callers to the worker, keeps the end of its output, enforces the memory limit and the idle time, and ends
the worker with all its descendants. It runs no simulator and parses nothing that the worker sends.
"""

import ctypes
import json
import math
import os
import select
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

from jutulgpt.engines.workers.folder import KEEP, WorkerFolder

_TICK = 0.2
_OUTPUT_BYTES = 32_000
_START_TIME = 3600
"""Seconds; a first start may have to compile every package."""
_RESTING_BYTES = 1.9e9
_GROWTH_BYTES = 0.6e9
_PR_SET_CHILD_SUBREAPER = 36


class Watchdog:
    def __init__(self, folder: WorkerFolder, listener: socket.socket) -> None:
        self.folder, self.listener = folder, listener
        self.idle_time = folder.setup().idle_time
        self.memory_limit = math.inf
        self.resting_limit: float | None = None
        self.caller: socket.socket | None = None
        self.waiting: tuple[bytes, int] | None = None
        """A caller's connection, until the worker is free to take it."""
        self.free = False
        self.idle_since = time.monotonic()
        self.output = b""
        self.worker_socket, theirs = socket.socketpair()
        self.printed, printing = os.pipe()
        os.set_blocking(self.printed, False)
        command = [sys.executable, "-P", "-m", "jutulgpt.engines.workers.worker", str(folder.path)]
        with theirs:
            self.worker = subprocess.Popen(
                [*command, str(theirs.fileno())], stdout=printing, stderr=printing, pass_fds=[theirs.fileno()]
            )
        # `printing` stays open here, so that the pipe never reads as ended.
        folder.pid.write_text(str(self.worker.pid))

    def watch(self) -> str:
        """Watch the worker until there is a reason to end it, and return that reason."""
        checked = 0.0
        while True:
            watched: list[int | socket.socket] = [self.printed, self.worker_socket, self.caller or self.listener]
            readable = select.select(watched, [], [], _TICK)[0]
            if self.printed in readable:
                self._read_output()
            if self.worker_socket in readable and (reason := self._read_worker()):
                return reason
            if self.listener in readable:
                self._accept_caller()
            elif self.caller in readable and not self._release_caller():
                return "dismissed"
            if self.free and self.waiting:
                self._hand_over(*self.waiting)
            if time.monotonic() - checked >= _TICK:
                checked = time.monotonic()
                if reason := self._reason_to_stop():
                    return reason

    def close(self, reason: str) -> None:
        self.folder.socket.unlink(missing_ok=True)
        self.listener.close()
        if reason == "ended":
            # Its socket closes a moment before its exit status exists.
            with suppress(subprocess.TimeoutExpired):
                self.worker.wait(2)
        self.worker.kill()
        self.worker.wait()
        self._kill_descendants()
        self._report(reason)
        if self.caller:
            self.caller.close()
        self.folder.remove_if_unclaimed()

    def _reason_to_stop(self) -> str | None:
        if self.worker.poll() is not None:
            return "ended"
        if not self.folder.socket.exists():
            return "stopped"
        idle = time.monotonic() - self.idle_since
        if self.resting_limit is None and idle > _START_TIME:
            return "stuck"
        if self.resting_limit and not self.caller and idle > self.idle_time:
            return "idle"
        return "memory" if self._memory(descendants=bool(self.caller)) > self.memory_limit else None

    def _read_worker(self) -> str | None:
        try:
            if not self.worker_socket.recv(64):
                return "ended"
        except ConnectionError:
            return "ended"
        self.free = True
        held = self._memory(descendants=False)
        if self.resting_limit is None:
            self.resting_limit = max(_RESTING_BYTES, held + _GROWTH_BYTES)
            self.idle_since = time.monotonic()
            self.folder.ready.touch()
        return "grown" if held > self.resting_limit else None

    def _accept_caller(self) -> None:
        caller = self.listener.accept()[0]
        with suppress(ConnectionError):
            message, descriptors, _, _ = socket.recv_fds(caller, 4096, 1)
            if descriptors:
                terms = json.loads(message)
                self.memory_limit, self.idle_time = terms["memory_limit"], terms["idle_time"]
                self.caller, self.waiting = caller, (b"f" if terms["fresh"] else b"w", descriptors[0])
                return
        caller.close()

    def _hand_over(self, freshness: bytes, connection: int) -> None:
        self._read_output()
        self.output, self.free, self.waiting = b"", False, None
        with suppress(ConnectionError):
            socket.send_fds(self.worker_socket, [freshness], [connection])
        os.close(connection)

    def _release_caller(self) -> bool:
        """Let the caller go, and return whether the worker may stay."""
        assert self.caller
        try:
            if self.caller.recv(1) != KEEP:
                return False
        except ConnectionError:
            return False
        self._kill_descendants()
        self._report("kept")
        self.caller.close()
        self.caller, self.idle_since = None, time.monotonic()
        return True

    def _report(self, reason: str) -> None:
        if self.caller:
            self._read_output()
            report = {"reason": reason, "status": self.worker.poll(), "output": self.output.decode(errors="replace")}
            with suppress(OSError):
                self.caller.settimeout(5)
                self.caller.sendall(json.dumps(report).encode())

    def _read_output(self) -> None:
        with suppress(BlockingIOError):
            self.output = (self.output + os.read(self.printed, 1 << 20))[-_OUTPUT_BYTES:]

    def _memory(self, descendants: bool) -> int:
        held = 0
        for pid in [child.pid for child in _descendants()] if descendants else [self.worker.pid]:
            with suppress(psutil.Error):
                held += psutil.Process(pid).memory_info().rss
        return held

    def _kill_descendants(self) -> None:
        """Kill what the worker has started. They may be forking, so look again until none is left."""
        while strays := [child for child in _descendants() if child.pid != self.worker.pid and _kill(child)]:
            psutil.wait_procs(strays, timeout=0.01)


def _descendants() -> list[psutil.Process]:
    return psutil.Process().children(recursive=True)


def _kill(process: psutil.Process) -> bool:
    """Kill a process, and return whether to wait for it. A zombie is for its own parent to collect."""
    try:
        process.kill()
        return process.status() != psutil.STATUS_ZOMBIE or process.ppid() == os.getpid()
    except psutil.Error:
        return False


def main(folder: WorkerFolder, listener: socket.socket) -> None:
    if sys.platform == "linux":
        # Orphans then become this process's children, even those that left the session.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1)
    signal.signal(signal.SIGTERM, lambda *_: folder.socket.unlink(missing_ok=True))
    watchdog = Watchdog(folder, listener)
    reason = "stopped"
    try:
        reason = watchdog.watch()
    finally:
        watchdog.close(reason)


if __name__ == "__main__":
    main(WorkerFolder(Path(sys.argv[1])), socket.socket(fileno=int(sys.argv[2])))
