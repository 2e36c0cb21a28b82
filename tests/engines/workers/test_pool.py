from concurrent.futures import ThreadPoolExecutor

import pytest

from jutulgpt.engines.protocol import Observer
from jutulgpt.engines.workers.capacity import side_by_side
from jutulgpt.engines.workers.registry import list_workers, registry_folder, stop_workers
from jutulgpt.errors import UsageError


def waiting_for(path):
    return f"import time\nwhile not os.path.exists({str(path)!r}): time.sleep(0.02)"


def states(bench):
    return [worker.state for worker in list_workers(bench.settings)]


def test_a_tainted_worker_is_replaced_ahead_of_need(bench):
    tainted = bench.pid("link.taint('a method was redefined')")
    assert bench.gone(tainted)
    [successor] = bench.until(lambda: list_workers(bench.settings))
    assert bench.pid() == successor.pid


def test_a_worker_is_replaced_when_versions_change(bench):
    old = bench.pid()
    bench.launch.versions = {"simulator": "2"}
    assert bench.pid() != old
    bench.until(lambda: bench.gone(old))


def test_only_a_change_to_a_loaded_file_replaces_a_worker(bench, tmp_path):
    for name in ("loaded", "unused"):
        (tmp_path / f"{name}.py").write_text("VALUE = 1")
    code = f"import sys; sys.path.append({str(tmp_path)!r}); import loaded; print(loaded.VALUE)"
    first = bench.pid(code)
    (tmp_path / "unused.py").write_text("VALUE = 22")
    assert bench.pid(code) == first
    (tmp_path / "loaded.py").write_text("VALUE = 22")
    assert bench.run(code).output == "22\n"


@pytest.mark.parametrize("idle_time", [0, 0.5])
def test_an_idle_worker_goes(bench, idle_time):
    pid = bench.pid(settings={"idle_time": idle_time})
    bench.until(lambda: bench.gone(pid) and len(list(registry_folder(bench.settings).iterdir())) == 1)


def test_a_worker_is_warmed_once_listed_and_stopped(bench):
    bench.supervisor().warm()
    bench.supervisor().warm()
    bench.until(lambda: states(bench) == ["idle"])
    stages = []
    pid = bench.pid(observer=Observer(progress=stages.append))
    assert stages == []
    assert stop_workers(bench.settings) == 1
    assert bench.gone(pid)
    assert states(bench) == []


def test_stopping_a_busy_worker_cancels_its_job(bench, tmp_path):
    with ThreadPoolExecutor() as threads:
        running = threads.submit(bench.run, waiting_for(tmp_path / "never"))
        bench.until(lambda: states(bench) == ["busy"])
        stop_workers(bench.settings)
        assert running.result().failure.kind == "cancelled"


def test_jobs_run_side_by_side_and_the_rest_wait(bench, tmp_path):
    bench.launch.patience = 600
    stages = []
    observer = Observer(progress=lambda progress: stages.append(progress.stage))
    with ThreadPoolExecutor(5) as threads:
        code = waiting_for(tmp_path / "go")
        running = [threads.submit(bench.run, f"{code}\nprint({number})", observer) for number in range(5)]
        bench.until(lambda: states(bench) == ["busy", "busy"] and stages.count("waiting for a free Python worker") == 3)
        (tmp_path / "go").touch()
        attempts = [future.result() for future in running]
    assert [attempt.output for attempt in attempts] == [f"{number}\n" for number in range(5)]
    assert len({attempt.versions["pid"] for attempt in attempts}) == 2


def test_a_long_job_does_not_shut_out_another_command(bench, tmp_path):
    bench.launch.patience = 0.1
    with ThreadPoolExecutor() as threads:
        long = threads.submit(bench.pid, waiting_for(tmp_path / "go"), settings={"jobs": 1})
        bench.until(lambda: states(bench) == ["busy"])
        other = bench.pid(settings={"jobs": 1})
        (tmp_path / "go").touch()
        assert long.result() != other


def test_memory_and_threads_bound_the_cases_side_by_side(bench):
    automatic = bench.settings.model_copy(update={"jobs": None})
    assert side_by_side(bench.launch.model_copy(update={"memory": 1e6}), automatic) == 1
    assert side_by_side(bench.launch, automatic.model_copy(update={"threads": 10_000})) == 1
    assert side_by_side(bench.launch, automatic.model_copy(update={"jobs": 7})) == 7


def test_a_folder_that_others_can_enter_is_refused(bench):
    folder = registry_folder(bench.settings)
    folder.chmod(0o755)
    try:
        with pytest.raises(UsageError, match="you alone"):
            list_workers(bench.settings)
        assert bench.run().failure.kind == "unavailable"
    finally:
        folder.chmod(0o700)
