import itertools
import shutil
import time
from pathlib import Path

import psutil
import pytest

from jutulgpt.engines.protocol import Job, Observer
from jutulgpt.engines.workers.launch import Launch
from jutulgpt.engines.workers.registry import registry_folder, stop_workers
from jutulgpt.engines.workers.supervisor import Supervisor
from jutulgpt.settings import load_settings

SERVICES = Path(__file__).with_name("services")


class Bench:
    """Workers of the Python service, apart from the user's own."""

    def __init__(self, folder):
        self.folder = folder
        self.settings = load_settings(cache=folder / "cache", idle_time=120, jobs=2)
        self.launch = Launch(
            name="python",
            title="Python",
            service="python_service",
            environment={"PYTHONPATH": str(SERVICES), "OMP_NUM_THREADS": "1"},
            readable=[SERVICES],
            memory=0.1,
        )
        self._numbers = itertools.count()

    def supervisor(self, **settings):
        return Supervisor(self.launch, self.settings.model_copy(update=settings))

    def job(self, code, **fields):
        folder = self.folder / f"job {next(self._numbers)} é"
        (folder / "scratch").mkdir(parents=True)
        (folder / "program.py").write_text(code)
        return Job(program=folder / "program.py", scratch=folder / "scratch", **fields)

    def run(self, code="", observer=None, settings=None, **fields):
        return self.supervisor(**settings or {}).run(self.job(code, **fields), observer or Observer())

    def pid(self, code="", **options):
        attempt = self.run(code, **options)
        assert attempt.failure is None, attempt.output
        return int(attempt.versions["pid"])

    @staticmethod
    def gone(*pids):
        def ended(pid):
            try:
                return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
            except psutil.NoSuchProcess:
                return True

        return all(map(ended, pids))

    @staticmethod
    def until(condition):
        deadline = time.monotonic() + 120
        while not (value := condition()):
            assert time.monotonic() < deadline, "it never happened"
            time.sleep(0.05)
        return value


@pytest.fixture
def bench(tmp_path):
    bench = Bench(tmp_path)
    registry = registry_folder(bench.settings)
    yield bench
    stop_workers(bench.settings)
    shutil.rmtree(registry, ignore_errors=True)
