"""The worker process: it is confined, loads its service, and serves jobs.

Nothing heavy is imported at the top. Confinement binds only the threads that start after it, and a service that
embeds Julia must load it before anything loads OpenSSL.
"""

import ctypes
import importlib
import os
import signal
import socket
import sys
import traceback
from contextlib import suppress
from pathlib import Path

from jutulgpt.engines.workers.folder import WorkerFolder

_PR_SET_PDEATHSIG = 1


def main(folder: WorkerFolder, watchdog: socket.socket) -> None:
    watchdog.set_inheritable(False)
    setup = folder.setup()
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        # When the machine runs out of memory, the kernel should end the solve and not the caller that records it.
        with suppress(OSError):
            Path("/proc/self/oom_score_adj").write_text("800")
    if setup.confined:
        from jutulgpt.engines.workers.confinement import confine

        confine(readable=[folder.inbox, *map(Path, setup.readable)], writable=folder.home)
    service = importlib.import_module(setup.service)
    service.start()

    from jutulgpt.engines.workers.serving import serve_jobs

    serve_jobs(service, watchdog, folder, setup)


if __name__ == "__main__":
    # An ordinary exit would wait for the simulator's threads and finalizers.
    try:
        main(WorkerFolder(Path(sys.argv[1])), socket.socket(fileno=int(sys.argv[2])))
    except Exception:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)
