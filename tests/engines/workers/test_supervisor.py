import json
import os
import signal
import subprocess
import sys

import numpy as np
import psutil
import pytest

from jutulgpt.engines.protocol import Observer
from jutulgpt.engines.workers.channel import Channel
from jutulgpt.engines.workers.registry import list_workers, registry_folder
from jutulgpt.engines.workers.supervisor import WorkerError

ONE_SOLVED_ONE_BEGUN = """
import subprocess, time
from jutulgpt.engines.protocol import Progress
link.admit(CASE); link.solved(result([7.0])); link.admit(CASE)
stray = subprocess.Popen(["sleep", "600"], start_new_session=True)
open("pids", "w").write(f"{os.getpid()} {stray.pid}")
print("so far so good")
link.progress(Progress(stage="midway"))
"""

CALLER = """
import sys
from jutulgpt.engines.protocol import Job, Observer
from jutulgpt.engines.workers.launch import Launch
from jutulgpt.engines.workers.supervisor import Supervisor
from jutulgpt.settings import Settings
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)
launch, settings, job = (m.model_validate_json(text) for m, text in zip((Launch, Settings, Job), sys.argv[1:]))
observer = Observer(progress=lambda progress: print(progress.stage, flush=True))
attempt = Supervisor(launch, settings).run(job, observer)
print(attempt.failure.kind if attempt.failure else attempt.versions["pid"], len(attempt.simulations))
"""


def command(bench, job):
    arguments = [model.model_dump_json() for model in (bench.launch, bench.settings, job)]
    return subprocess.Popen([sys.executable, "-c", CALLER, *arguments], stdout=subprocess.PIPE, text=True)


def pids_of(job):
    return [int(pid) for pid in (job.scratch / "pids").read_text().split()]


def test_cases_results_and_output_reach_the_caller(bench):
    seen = []
    attempt = bench.run(
        "import ctypes, numpy\n"
        "assert link.admit(CASE)\n"
        "link.solved(result(numpy.arange(1e6)))\n"
        "print('second admitted:', link.admit(CASE))\n"
        "ctypes.CDLL(None).printf(b'from C \\xff')",
        Observer(admit=lambda case: seen.append(case) or len(seen) == 1),
    )
    assert attempt.failure is None
    assert np.array_equal(attempt.simulations[0].result.fields["pressure"], np.arange(1e6))
    assert attempt.simulations[1].result is None
    assert attempt.output == "second admitted: False\nfrom C \ufffd"
    assert bench.run("print('next')").output == "next\n"
    flood = bench.run("print('x' * 20_000_000, 'the end')").output
    assert flood.endswith("the end\n")
    assert len(flood) < 100_000


@pytest.mark.parametrize(
    ("ending", "settings", "kind", "words"),
    [
        ("import ctypes; ctypes.string_at(0)", {}, "crash", "Segmentation fault"),
        ("os._exit(3)", {}, "exit", "status 3"),
        ("raise SystemExit", {}, "exit", "status 0"),
        ("os.kill(os.getpid(), 9)", {}, "crash", "killed"),
        ("raise ValueError('no such well')", {}, "exception", "no such well"),
        ("while True: pass", {"time_limit": 3}, "time_limit", "3 s"),
        ("held = b'x' * 400_000_000; time.sleep(600)", {"memory_limit": 0.3}, "memory_limit", "0.3 GB"),
        ("link._channel.send('case', 1); time.sleep(600)", {}, "crash", "cannot be read"),
        ("link.progress(Progress(stage='cancel')); time.sleep(600)", {}, "cancelled", "cancelled"),
    ],
)
def test_each_ending_is_named_keeps_what_was_solved_and_leaves_no_process(bench, ending, settings, kind, words):
    observer = Observer(progress=lambda progress: progress.stage == "cancel" and observer.cancel.set())
    job = bench.job(ONE_SOLVED_ONE_BEGUN + ending)
    attempt = bench.supervisor(**settings).run(job, observer)
    assert attempt.failure.kind == kind
    assert words in attempt.failure.message
    assert [simulation.result is not None for simulation in attempt.simulations] == [True, False]
    assert "so far so good" in attempt.output
    assert bench.gone(*pids_of(job))


def test_a_child_process_counts_toward_the_memory_limit(bench):
    hog = "import time; held = b'x' * 400_000_000; time.sleep(600)"
    code = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {hog!r}])"
    assert bench.run(code, settings={"memory_limit": 0.3}).failure.kind == "memory_limit"


def test_a_job_that_ends_well_leaves_only_the_worker(bench):
    job = bench.job(ONE_SOLVED_ONE_BEGUN)
    bench.supervisor().run(job, Observer())
    worker, stray = pids_of(job)
    assert bench.gone(stray)
    assert bench.pid() == worker


@pytest.mark.parametrize(("number", "printed"), [(signal.SIGINT, "cancelled 2\n"), (signal.SIGKILL, "")])
def test_an_interrupted_or_killed_command_leaves_nothing_behind(bench, number, printed):
    job = bench.job(ONE_SOLVED_ONE_BEGUN + "while True: pass")
    with command(bench, job) as caller:
        assert [caller.stdout.readline(), caller.stdout.readline()] == ["starting Python\n", "midway\n"]
        watchdog = psutil.Process(pids_of(job)[0]).ppid()
        caller.send_signal(number)
        assert caller.stdout.read() == printed
    bench.until(lambda: bench.gone(watchdog, *pids_of(job)))
    assert [path.name for path in registry_folder(bench.settings).iterdir()] == ["lock"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux ends a process with its parent")
def test_a_worker_dies_with_its_watchdog(bench):
    worker = bench.pid()
    attempt = bench.run("import time; os.kill(os.getppid(), 9); time.sleep(600)")
    assert attempt.failure.kind == "crash"
    bench.until(lambda: bench.gone(worker))
    assert list_workers(bench.settings) == []


def test_a_worker_outlives_the_command_that_started_it(bench):
    with command(bench, bench.job("")) as caller:
        pid = int(caller.stdout.readlines()[-1].split()[0])
    assert bench.pid() == pid


def test_a_service_that_cannot_start_says_why(bench):
    bench.launch.environment["REFUSE_TO_START"] = "the library is missing"
    failure = bench.run().failure
    assert failure.kind == "unavailable"
    assert "the library is missing" in failure.message


def test_calls_return_json_and_survive_an_exception(bench):
    supervisor = bench.supervisor()
    pid = supervisor.call("os:getpid", {})
    assert supervisor.call("json:loads", {"s": '{"a": [1, "é"]}'}) == {"a": [1, "é"]}
    with pytest.raises(WorkerError, match="JSONDecodeError"):
        supervisor.call("json:loads", {"s": "{"})
    assert supervisor.call("os:getpid", {}) == pid


@pytest.mark.parametrize("name", ["OPENAI_API_KEY", "UNHEARD_OF_PROVIDER", "JULIA_PKG_TOKEN", "JUTULGPT_MODEL"])
def test_keys_are_not_in_a_workers_environment(bench, monkeypatch, name):
    monkeypatch.setenv(name, "planted-secret")
    worker = psutil.Process(bench.pid())
    assert "planted-secret" not in json.dumps([worker.environ(), worker.parent().environ()])
    assert worker.environ()["PATH"] == os.environ["PATH"]


def test_a_job_does_not_change_the_next_ones_variables(bench):
    assert bench.pid("os.environ['LEFT'] = '1'") == bench.pid("assert 'LEFT' not in os.environ")


def test_ctrl_c_in_a_call_is_not_taken_for_a_fault_of_the_worker(bench, monkeypatch):
    def interrupt(channel):
        raise KeyboardInterrupt

    monkeypatch.setattr(Channel, "read", interrupt)
    with pytest.raises(KeyboardInterrupt):
        bench.supervisor().call("os:getpid", {})
    assert list_workers(bench.settings) == []
