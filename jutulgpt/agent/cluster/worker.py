"""What a Dask worker does with a bundle. Its simulator stays warm between bundles, as it does between commands."""

import tempfile
import threading
from pathlib import Path

from distributed import Event, get_client, get_worker

from jutulgpt.agent.cluster.transfer import TaskBundle, run_files, unpack_task
from jutulgpt.agent.running import run_task
from jutulgpt.agent.state import Context
from jutulgpt.errors import UsageError
from jutulgpt.runs.versions import own_versions
from jutulgpt.settings import load_settings

_WATCH_INTERVAL = 1.0


def run_bundle(bundle: TaskBundle, cancel_name: str) -> dict[str, bytes]:
    if (version := own_versions()["jutulgpt"]) != bundle.version:
        raise UsageError(f"A worker has JutulGPT {version}, and this machine {bundle.version}. Install one on both.")
    context, done = Context(load_settings(**bundle.settings, model="none")), threading.Event()
    cancelled = Event(cancel_name, get_client())  # type: ignore[no-untyped-call]

    def watch() -> None:
        # Dask cannot stop a task that has started, so the task has to ask.
        while not done.wait(_WATCH_INTERVAL):
            if cancelled.is_set():  # type: ignore[no-untyped-call]
                context.cancel.set()

    threading.Thread(target=watch, daemon=True).start()
    try:
        with tempfile.TemporaryDirectory(dir=get_worker().local_directory) as root:
            task = unpack_task(bundle, Path(root).resolve())
            context.settings.own_record = Path(root, "own")  # The runs are the sender's, who records them.
            run_task(task, context)
            return run_files(task)
    finally:
        done.set()
