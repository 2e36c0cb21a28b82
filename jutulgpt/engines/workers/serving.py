"""The worker's loop: take a caller's connection from the watchdog, answer one request, tidy up."""

import ctypes
import os
import pkgutil
import select
import shutil
import socket
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

from jutulgpt.engines.protocol import Failure, Job
from jutulgpt.engines.workers.channel import Channel
from jutulgpt.engines.workers.folder import WorkerFolder, WorkerSetup
from jutulgpt.engines.workers.link import Link

_LULL = 0.2
"""Seconds without a request, after which the worker takes the next one to be some way off."""


def serve_jobs(service: ModuleType, watchdog: socket.socket, folder: WorkerFolder, setup: WorkerSetup) -> None:
    while True:
        _flush()
        watchdog.sendall(b"r")
        if (rest := getattr(service, "rest", None)) and not select.select([watchdog], [], [], _LULL)[0]:
            rest()
        freshness, descriptors, _, _ = socket.recv_fds(watchdog, 1, 1)
        # A worker that was started for this very job is as new as a worker can be.
        if not descriptors or (freshness != b"f" and _outdated(service, setup.started)):
            return
        with socket.socket(fileno=descriptors[0]) as connection:
            connection.set_inheritable(False)
            connection.setblocking(True)
            if not _answer(service, Channel(connection), folder):
                return
        if tidy := getattr(service, "tidy", None):
            tidy()


def _answer(service: ModuleType, channel: Channel, folder: WorkerFolder) -> bool:
    """Answer one request, and return whether the worker is fit for another."""
    channel.send("accepted")
    kind, request = channel.receive()
    link = Link(channel)
    reply: dict[str, Any]
    try:
        with _restored_process():
            reply = {"value": _run(service, request, link, folder) if kind == "job" else _call(request)}
    except Exception as error:
        traceback.print_exc()
        reply = {"failure": Failure(kind="exception", message=f"{type(error).__name__}: {error}")}
        if kind == "job":
            link.taint("the service raised an exception")
    _flush()
    channel.send("done", reply | {"tainted": link.tainted})
    return link.tainted is None


def _run(service: ModuleType, request: dict[str, Any], link: Link, folder: WorkerFolder) -> Any:
    job = Job.model_validate(request["job"])
    # The caller cannot safely write into a folder where confined code may have left links, so this side copies.
    if staged := request["staged"]:
        shutil.copytree(folder.inbox / staged, folder.home / staged, copy_function=shutil.copyfile)
    job.scratch.mkdir(parents=True, exist_ok=True)
    os.chdir(job.scratch)
    return service.serve(job, link)


def _call(request: dict[str, Any]) -> Any:
    return pkgutil.resolve_name(request["target"])(**request["arguments"])


@contextmanager
def _restored_process() -> Iterator[None]:
    directory, variables = Path.cwd(), dict(os.environ)
    try:
        yield
    finally:
        os.chdir(directory)
        if os.environ != variables:
            os.environ.clear()
            os.environ.update(variables)


def _flush() -> None:
    sys.stdout.flush()
    sys.stderr.flush()
    ctypes.CDLL(None).fflush(None)


def _outdated(service: ModuleType, started: float) -> bool:
    """Return whether a file that this process has loaded was changed or removed since it started."""
    modules = [vars(module).get("__file__") for module in list(sys.modules.values()) if type(module) is ModuleType]
    files = [file for file in modules if file and file.startswith("/")] + getattr(service, "sources", list)()
    try:
        # Installers keep a file's modification time, but cannot keep its change time.
        return any(os.stat(file).st_ctime > started for file in files)  # noqa: PTH116 (thousands, for every job)
    except OSError:
        return True
