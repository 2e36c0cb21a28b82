"""Running an engine's jobs in warm workers. Whatever happens to a worker ends up as the attempt's failure."""

import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil
from pydantic import ValidationError

from jutulgpt.engines.protocol import Attempt, Failure, Job, Observer, Progress
from jutulgpt.engines.workers import capacity, confinement, failures
from jutulgpt.engines.workers.exchange import Exchange
from jutulgpt.engines.workers.launch import Launch
from jutulgpt.engines.workers.pool import Pool, WorkerClaim, end_session
from jutulgpt.engines.workers.staging import Staging
from jutulgpt.errors import UsageError
from jutulgpt.settings import Settings

_RETRY_INTERVAL = 0.05


class WorkerError(Exception):
    """A call into a worker gave no value."""

    def __init__(self, failure: Failure) -> None:
        super().__init__(failure.message)
        self.failure = failure


class Supervisor:
    """Runs jobs in workers. It holds no state, so any number of threads and commands may share the workers."""

    def __init__(self, launch: Launch, settings: Settings) -> None:
        self.launch, self.settings = launch, settings

    def run(self, job: Job, observer: Observer) -> Attempt:
        """Run a job and return its attempt. Ctrl-C ends the attempt as cancelled, and sets `observer.cancel`."""
        job = job.model_copy(
            update={
                "program": _absolute(job.program),
                "scratch": _absolute(job.scratch),
                "inputs": [_absolute(path) for path in job.inputs],
            }
        )
        try:
            pool = self._pool(job.confined)
            while not (attempt := self._attempt(pool, job, observer)):
                pass
        except WorkerError as error:
            return Attempt(failure=error.failure)
        return attempt

    def call(self, target: str, arguments: dict[str, Any], observer: Observer | None = None) -> Any:
        """Return the value of `module:function` in an unconfined worker, with JSON data both ways.

        A caller that gives no observer could not tell Ctrl-C from a fault, so it gets the KeyboardInterrupt.
        """
        own = observer or Observer()
        try:
            return self._call(target, arguments, own)
        except WorkerError:
            if observer is None and own.cancel.is_set():
                raise KeyboardInterrupt from None
            raise

    def warm(self, confined: bool = False) -> None:
        """Start a worker in the background, unless there is one. A fault shows when a job needs the worker."""
        with suppress(WorkerError, UsageError, OSError):
            self._pool(confined).warm()

    def end_session(self, session: str) -> None:
        """Stop the confined worker of a run that needs no more repairs."""
        end_session(self.settings, _own_session(session))

    def side_by_side(self) -> int:
        return capacity.side_by_side(self.launch, self.settings)

    def _call(self, target: str, arguments: dict[str, Any], observer: Observer) -> Any:
        pool = self._pool(confined=False)
        while True:
            claim = self._claim(pool, None, observer)
            exchange = Exchange(claim, self.launch.title, self.settings, observer)
            try:
                exchange.send_request("call", {"target": target, "arguments": arguments}, keep=True)
            finally:
                claim.release()
            if exchange.missed:
                continue
            if exchange.failure:
                raise WorkerError(exchange.failure)
            assert exchange.reply
            return exchange.reply.value

    def _pool(self, confined: bool) -> Pool:
        obstacle = confinement.obstacle() if confined else None
        if obstacle and not self.settings.allow_unconfined:
            raise _unavailable(
                f"This code is not trusted, and it cannot be confined here: {obstacle}. "
                "If you have read it and trust it, set JUTULGPT_ALLOW_UNCONFINED=true."
            )
        return Pool(self.launch, self.settings, confined and not obstacle)

    def _claim(self, pool: Pool, session: str | None, observer: Observer) -> WorkerClaim:
        began = time.monotonic()
        announced = False
        try:
            while not observer.cancel.is_set():
                if claim := pool.claim(session, waited=time.monotonic() - began):
                    if not claim.folder.ready.exists():
                        observer.progress(Progress(stage=f"starting {self.launch.title}"))
                    return claim
                if not announced:
                    observer.progress(Progress(stage=f"waiting for a free {self.launch.title} worker"))
                    announced = True
                time.sleep(_RETRY_INTERVAL)
        except KeyboardInterrupt:
            observer.cancel.set()
        except (OSError, UsageError) as error:
            raise _unavailable(f"No {self.launch.title} worker could be started: {error}") from error
        raise WorkerError(failures.CANCELLED)

    def _attempt(self, pool: Pool, job: Job, observer: Observer) -> Attempt | None:
        """Run a job in one worker. Return None if that worker never saw the job."""
        claim = self._claim(pool, _own_session(job.session) if job.session else None, observer)
        exchange = Exchange(claim, self.launch.title, self.settings, observer)
        try:
            if pool.confined:
                attempt = self._run_confined(exchange, job)
            else:
                # Untrusted code that was allowed to run unconfined still leaves no worker for others to use.
                exchange.send_request("job", {"job": job, "staged": None}, keep=not job.confined)
                attempt = self._attempt_of(exchange)
        finally:
            claim.release()
        if exchange.missed:
            return None
        if exchange.reply and (exchange.reply.tainted or job.confined):
            self.warm(job.confined)
        return attempt

    def _run_confined(self, exchange: Exchange, job: Job) -> Attempt:
        staging = Staging(job, exchange.claim.folder)
        try:
            staging.copy_in()
        except OSError as error:
            exchange.claim.discard()
            raise _unavailable(f"The inputs could not be copied for the confined worker: {error}") from error
        exchange.send_request("job", {"job": staging.job, "staged": staging.name}, keep=bool(job.session))
        attempt = self._attempt_of(exchange)
        try:
            staging.copy_out()
        except (OSError, RecursionError) as error:
            message = f"The confined worker's output could not be copied to {job.scratch}: {error}"
            attempt.failure = attempt.failure or Failure(kind="exception", message=message)
        staging.restore_paths(attempt)
        return attempt

    def _attempt_of(self, exchange: Exchange) -> Attempt:
        attempt = Attempt(failure=exchange.failure)
        if exchange.reply and not exchange.failure:
            try:
                attempt = Attempt.model_validate(exchange.reply.value)
            except ValidationError as error:
                attempt.failure = failures.garbled(self.launch.title, str(error))
        attempt.simulations, attempt.output = exchange.simulations, exchange.report.output
        return attempt


def _own_session(name: str) -> str:
    """Return a session's name for this command alone, since two commands may give their runs the same name."""
    return f"{os.getpid()} {psutil.Process().create_time()} {name}"


def _absolute(path: Path) -> Path:
    """Return a path with links and `..` resolved in its folder's name, but not in the file's own."""
    return path.parent.resolve() / path.name if path.name not in ("", os.pardir) else path.resolve()


def _unavailable(message: str) -> WorkerError:
    return WorkerError(Failure(kind="unavailable", message=message))
