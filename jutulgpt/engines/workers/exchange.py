"""One request to a claimed worker, from the caller's side."""

import json
import math
import selectors
import socket
import time
from contextlib import suppress
from typing import Any

from pydantic import BaseModel

from jutulgpt.engines.case import Case
from jutulgpt.engines.protocol import Failure, Observer, Progress, Simulation
from jutulgpt.engines.result import Result
from jutulgpt.engines.workers import capacity, failures
from jutulgpt.engines.workers.channel import Channel, Kind
from jutulgpt.engines.workers.folder import KEEP
from jutulgpt.engines.workers.pool import WorkerClaim
from jutulgpt.settings import Settings

_TICK = 0.1
_ANSWER_TIME = 60
"""Seconds for a watchdog to answer, and for a worker to take a message that it asked for."""


class Reply(BaseModel):
    value: Any = None
    failure: Failure | None = None
    tainted: str | None = None


class _GarbledError(Exception):
    """A worker sent something unreadable, as it may when a program writes to the connection."""


class Exchange:
    def __init__(self, claim: WorkerClaim, title: str, settings: Settings, observer: Observer) -> None:
        self.claim, self.title, self.settings, self.observer = claim, title, settings, observer
        self.memory_limit = capacity.memory_limit(settings)
        # A start is not timed, but a worker that has started and never answers must not hold the caller for ever.
        self.deadline = time.monotonic() + _ANSWER_TIME if claim.folder.ready.exists() else math.inf
        self.accepted = False
        self.simulations: list[Simulation] = []
        self.reply: Reply | None = None
        self.failure: Failure | None = None
        self.report = failures.WatchdogReport()

    def send_request(self, kind: Kind, request: Any, keep: bool) -> None:
        """Send a request and wait for its reply or its failure. Afterwards the worker is either idle or gone."""
        ours, theirs = socket.socketpair()
        ours.settimeout(_ANSWER_TIME)
        terms = {"memory_limit": self.memory_limit, "idle_time": self.settings.idle_time, "fresh": self.claim.fresh}
        with ours:
            try:
                with theirs, suppress(ConnectionError):
                    socket.send_fds(self.claim.watchdog, [json.dumps(terms).encode()], [theirs.fileno()])
                self._listen(Channel(ours), kind, request)
            except KeyboardInterrupt:
                self.observer.cancel.set()
                self.failure = failures.CANCELLED
            except _GarbledError as error:
                self.failure = failures.garbled(self.title, str(error))
            finally:
                self._release_worker(keep and self.reply is not None and not self.reply.tainted)
        if self.reply:
            self.failure = self.reply.failure
        elif not self.failure:
            self.failure = failures.explain(self.report, self.title, self.memory_limit, self.accepted)

    @property
    def missed(self) -> bool:
        """Return whether the worker was outdated or on its way out, and so never saw the request."""
        return not (self.accepted or self.claim.fresh or self.observer.cancel.is_set()) and (
            self.report.reason != "stopped"
        )

    def _listen(self, channel: Channel, kind: Kind, request: Any) -> None:
        with selectors.DefaultSelector() as selector:
            selector.register(channel.connection, selectors.EVENT_READ)
            selector.register(self.claim.watchdog, selectors.EVENT_READ)
            while not self.reply:
                if self.observer.cancel.is_set():
                    self.failure = failures.CANCELLED
                    return
                if time.monotonic() > self.deadline:
                    self.failure = failures.out_of_time(self.settings.time_limit)
                    return
                readable = [key.fileobj for key, _ in selector.select(_TICK)]
                # What a worker sent before it died is read first, so that no finished simulation is lost.
                if channel.connection in readable:
                    try:
                        for message in self._read(channel):
                            self._handle(message, channel, kind, request)
                    except EOFError:
                        selector.unregister(channel.connection)
                elif readable:
                    return

    def _read(self, channel: Channel) -> list[BaseModel | None]:
        models: dict[Kind, type[BaseModel]] = {"progress": Progress, "case": Case, "result": Result, "done": Reply}
        if channel.pending > self.memory_limit:
            raise _GarbledError("it is larger than the memory limit")
        try:
            return [None if kind == "accepted" else models[kind].model_validate(body) for kind, body in channel.read()]
        except EOFError:
            raise
        except Exception as error:
            raise _GarbledError(f"{type(error).__name__}: {error}"[:500]) from error

    def _handle(self, message: BaseModel | None, channel: Channel, kind: Kind, request: Any) -> None:
        match message:
            case None if not self.accepted:
                self.accepted = True
                self.deadline = time.monotonic() + self.settings.time_limit
                _send(channel, kind, request)
            case Progress():
                self.observer.progress(message)
            case Case():
                self.simulations.append(Simulation(case=message))
                _send(channel, "admitted", self.observer.admit(message))
            case Result() if self.simulations:
                self.simulations[-1].result = message
            case Reply():
                self.reply = message
            case _:
                raise _GarbledError("it came out of turn")

    def _release_worker(self, keep: bool) -> None:
        """Tell the watchdog whether to keep the worker, and read its report, which follows any killing."""
        watchdog = self.claim.watchdog
        watchdog.settimeout(_ANSWER_TIME)
        with suppress(OSError):
            if keep and self.settings.idle_time > 0:
                watchdog.sendall(KEEP)
            else:
                watchdog.shutdown(socket.SHUT_WR)
        report = b""
        with suppress(OSError):
            while chunk := watchdog.recv(1 << 18):
                report += chunk
        with suppress(ValueError):
            self.report = failures.WatchdogReport.model_validate_json(report)


def _send(channel: Channel, kind: Kind, body: Any) -> None:
    # If the worker has died, its watchdog is about to say why.
    with suppress(OSError):
        channel.send(kind, body)
