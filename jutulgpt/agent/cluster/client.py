"""Sending tasks to a Dask scheduler, and keeping their runs here as if they had been run here."""

import logging
import secrets
import threading
from concurrent.futures import CancelledError
from types import TracebackType
from typing import Any, Self

from distributed import Client, Event, KilledWorker

from jutulgpt.agent.cluster.transfer import TaskBundle, bundle_task, store_runs
from jutulgpt.agent.cluster.worker import run_bundle
from jutulgpt.agent.models.clients import tiers
from jutulgpt.agent.running import is_finished, run_task, runs_of
from jutulgpt.agent.state import Context, State, Task
from jutulgpt.engines.program import NotPortableError
from jutulgpt.engines.protocol import Progress
from jutulgpt.errors import UnclearError, UsageError
from jutulgpt.ledger.findings import error
from jutulgpt.runs.events import log_event
from jutulgpt.runs.record import Run
from jutulgpt.runs.sealing import seal, write_findings

CONNECT_TIMEOUT = 10
FEWEST_SENT = 32
"""The number of tasks that wait at a scheduler with no workers, since an adaptive cluster grows by them."""
_POLL_INTERVAL = 0.5


class Cluster:
    def __init__(self, context: Context, local_slots: int) -> None:
        self._context, self._address = context, context.settings.scheduler
        self._local, self._receiving = threading.Semaphore(local_slots), threading.Lock()
        self._cancel_name = f"jutulgpt-cancel-{secrets.token_hex(8)}"
        try:
            self._client: Any = Client(self._address, timeout=CONNECT_TIMEOUT, set_as_default=False)  # type: ignore[no-untyped-call]
        except (OSError, ValueError, RuntimeError) as problem:
            raise UsageError(
                f"No Dask scheduler answers at {self._address}: {problem}. Give the address that `dask scheduler` "
                "prints, as in tcp://HOST:8786."
            ) from None
        self._threads = sum(self._client.nthreads().values())  # type: ignore[no-untyped-call]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, problem: BaseException | None, trace: TracebackType | None) -> None:
        if self._context.cancel.is_set() and self._client.status == "running":
            Event(self._cancel_name, self._client).set()  # type: ignore[no-untyped-call]
        self._client.close()

    @property
    def slots(self) -> int:
        """The number of tasks to have under way: one to run and one to follow it, for each of the workers' threads."""
        return self._context.settings.jobs or max(FEWEST_SENT, 2 * self._threads)

    def run_task(self, task: Task, context: Context) -> list[Run]:
        """Return a task's runs, made on the cluster if it can be sent. A task that is cancelled there has none."""
        if is_finished(task.folder):
            return runs_of(task.folder)
        try:
            _require_portable(task, context)
            bundle = bundle_task(task, context.settings)
        except NotPortableError as reason:
            logging.getLogger(__name__).warning("%s runs here, not on the cluster: %s.", task.folder.name, reason)
            return self._run_here(task, context)
        except (UsageError, UnclearError, OSError):
            # Input that cannot be read gets the same record as it does without a cluster.
            return self._run_here(task, context)
        context.progress(task, Progress(stage="on the cluster" if self._threads else "waiting for a Dask worker"))
        self._run(bundle, task)
        return runs_of(task.folder) if is_finished(task.folder) else []

    def _run_here(self, task: Task, context: Context) -> list[Run]:
        with self._local:
            return [] if context.cancel.is_set() else run_task(task, context)

    def _run(self, bundle: TaskBundle, task: Task) -> None:
        try:
            key = f"jutulgpt-{secrets.token_hex(16)}"
            future, done = self._client.submit(run_bundle, bundle, self._cancel_name, key=key), threading.Event()
            future.add_done_callback(lambda _: done.set())
            while not done.wait(_POLL_INTERVAL) and self._client.status == "running":
                if self._context.cancel.is_set():
                    future.cancel()
                    return
            # One at a time, so that memory does not grow with the cluster.
            with self._receiving:
                self._keep(future.result(), task)
            future.release()
        except KilledWorker:
            _record_crash(task)
        except UsageError:
            raise
        except (Exception, CancelledError) as problem:
            raise UsageError(
                f"The cluster at {self._address} did not run {task.label or task.input}: {problem!r}. Its scheduler "
                "must be up, with JutulGPT installed there and on each worker. The finished runs are kept: "
                "`jutulgpt resume` goes on with the rest."
            ) from problem

    def _keep(self, files: dict[str, bytes], task: Task) -> None:
        try:
            store_runs(files, task, self._context.settings)
        except OSError as problem:
            raise UsageError(f"Cannot write the run in {task.folder}: {problem.strerror}.") from problem


def _require_portable(task: Task, context: Context) -> None:
    has_model = any(tiers(role, context.settings) for role in ("read", "write", "review"))
    if task.attachments or task.replies_from or (has_model and (task.text or task.write == "model")):
        raise NotPortableError("it needs a language model, whose key is never sent")
    if task.workspace.exists():
        raise NotPortableError("it was begun here")
    if task.problem or task.dry_run:
        raise NotPortableError("it has nothing to solve")


def _record_crash(task: Task) -> None:
    finding = error(
        "crash",
        "Several Dask workers died in turn while they ran this case.",
        "See the workers' logs. Most often they need more memory or a longer wall time.",
    )
    write_findings(task.folder, [finding])
    log_event(task.folder, "stopped", reason=finding.message)
    seal(task.folder, State(task=task).header().model_copy(update={"verdict": "failed"}))
