"""A real Dask cluster that listens on 127.0.0.1 alone, with its dashboards off."""

import contextlib
import json
import os
import subprocess
import sys
import time

from distributed import Client

_DASK = [sys.executable, "-m", "dask"]
_PRIVATE = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@contextlib.contextmanager
def loopback_cluster(folder, workers=2):
    """Gives the scheduler's address and the workers' processes. Nothing restarts a worker that is killed."""
    folder.mkdir(parents=True, exist_ok=True)
    (note := folder / "scheduler.json").unlink(missing_ok=True)
    variables = {name: value for name, value in os.environ.items() if "KEY" not in name}
    processes = []

    def start(*arguments):
        with (folder / f"{len(processes)}.log").open("w") as log:
            command = [*_DASK, *arguments, *_PRIVATE, "--scheduler-file", note]
            processes.append(subprocess.Popen(command, cwd=folder, env=variables, stdout=log, stderr=log))

    try:
        start("scheduler", "--port", "0")
        for _ in range(workers):
            start("worker", "--nthreads", "1", "--no-nanny", "--local-directory", folder)
        while not (note.exists() and note.read_text().endswith("}")):
            assert processes[0].poll() is None, (folder / "0.log").read_text()
            time.sleep(0.1)
        address = json.loads(note.read_text())["address"]
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(workers, timeout=300)
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()
