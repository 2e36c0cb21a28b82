"""What the studies can do at full size. Each part prints one line of JSON.

python -m benchmarks.studies PART... [--engine opm] [--out DIR], from the top of a checkout. The parts:

  ensemble     200 members, killed midway and resumed, with the memory of 20 and of 200
  cluster      the same members on a Dask cluster on loopback that loses a worker, against the local ones
  twin         three layer permeabilities from data with 2 % noise
  five_spot    optimised against equal injection rates
  overhead     our own CPU time for a member, against the simulator's
  throughput   members a second on two cores over that on one. It needs Linux and an otherwise idle machine.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
import xarray

from jutulgpt.engines.workers.registry import stop_workers
from jutulgpt.interfaces import api
from jutulgpt.runs.record import Run
from jutulgpt.settings import load_settings
from tests.commands import COMMAND
from tests.loopback import loopback_cluster
from tests.studies.floods import FIVE_SPOT, LAYERED, MILLIDARCY, noisy_observations, solved

MEMBERS = 200
TRUTHS = ([400, 60, 150], [90, 500, 250], [300, 120, 700])
"""Millidarcies. Each fit starts from 200 in all three layers."""


def _finished_members(run):
    return [
        path for path in run.folder.glob("studies/members/*/result.npz") if not (path.parent / ".progress").exists()
    ]


def _ensemble_process(run, members, *options):
    command = [*COMMAND, "ensemble", str(run.folder), "--members", str(members), "--json", *options]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)


def _outcome_and_memory(process):
    outcome = json.loads(process.stdout.read())
    return outcome, os.wait4(process.pid, 0)[2].ru_maxrss / 1024


def _wait_for_members(run, count, process):
    while len(_finished_members(run)) < count and process.poll() is None:
        time.sleep(0.2)


def ensemble(out, engine):
    run = solved(FIVE_SPOT, out / "ensemble", engine)
    _, small = _outcome_and_memory(_ensemble_process(run, MEMBERS // 10))
    killed = _ensemble_process(run, MEMBERS)
    _wait_for_members(run, MEMBERS // 10 + 10, killed)
    killed.kill()
    killed.wait()
    written = {path: path.stat().st_mtime_ns for path in _finished_members(run)}
    outcome, large = _outcome_and_memory(_ensemble_process(run, MEMBERS))
    return {
        "members": len(outcome["members"]),
        "failed": outcome["failed"],
        "finished before the kill": len(written),
        "of those run again": sum(path.stat().st_mtime_ns != then for path, then in written.items()),
        f"peak MB with {MEMBERS // 10}": round(small),
        f"peak MB with {MEMBERS}": round(large),
        "oil": outcome["percentiles"]["oil_produced"],
    }


def cluster(out, engine):
    here, there = (solved(FIVE_SPOT, out / name, engine) for name in ("ensemble", "cluster"))
    with loopback_cluster(out / "workers") as (address, workers):
        process = _ensemble_process(there, MEMBERS, "--scheduler", address)
        _wait_for_members(there, MEMBERS // 2, process)
        workers[0].kill()
        before = len(_finished_members(there))
        remote, memory = _outcome_and_memory(process)
    local = api.ensemble(here, members=MEMBERS)
    with xarray.open_dataset(local.dataset) as first, xarray.open_dataset(remote["dataset"]) as second:
        identical = first.equals(second)
    counts = {"members": len(remote["members"]), "failed": remote["failed"], "finished before the kill": before}
    return counts | {"data sets identical": identical, "peak MB": round(memory)}


def _twin(out, engine, truth, seed):
    run = solved(LAYERED, out / "twin", engine)
    real = solved(LAYERED | {"rock.permeability": f"{truth} mD"}, out / f"truth-{truth[0]}", engine)
    found = api.match(run, noisy_observations(real, 0.02, seed), fit=["rock.permeability[*]"], noise=0.02)
    fitted = [estimate.value / MILLIDARCY for estimate in found.parameters]
    return {
        "truth": truth,
        "fitted": [round(value, 1) for value in fitted],
        "error %": [round(100 * (value / true - 1), 1) for value, true in zip(fitted, truth, strict=True)],
        "misfit": [found.misfit_before, found.misfit_after],
        "undetermined": found.undetermined,
        "runs": len(found.members),
    }


def twin(out, engine):
    return {"twins": [_twin(out, engine, truth, seed) for seed, truth in enumerate(TRUTHS)]}


def five_spot(out, engine):
    run = solved(FIVE_SPOT, out / "five_spot", engine)
    found = api.optimize(run, controls=["wells.INJ*.rate"])
    best = Run(found.optimised_run).header.metrics
    return {
        "net present value": [found.before, found.after],
        "gain %": round(100 * found.change, 2),
        **{name: [run.header.metrics[name], best[name]] for name in ("oil_produced", "water_injected")},
        "rates": [setting.shown[1] for setting in found.controls],
        "runs": len(found.members),
        "converged": found.converged,
    }


def _busy_seconds():
    times = psutil.cpu_times()
    return times.user + times.nice + times.system


def _timed_members(run, settings, count=40):
    """Seconds a member, once the simulators are warm: elapsed, on this process's CPU, and on all of the machine's."""
    api.ensemble(run, members=6, seed=1, **settings)
    began = time.perf_counter(), time.process_time(), _busy_seconds()
    found = api.ensemble(run, members=count, seed=1 + settings.get("jobs", 0), **settings)
    assert not found.failed, [member.problem for member in found.members if member.problem]
    ended = time.perf_counter(), time.process_time(), _busy_seconds()
    return [round((end - start) / count, 3) for start, end in zip(began, ended, strict=True)]


def overhead(out, engine):
    elapsed, own, machine = _timed_members(solved(FIVE_SPOT, out / "overhead", engine), {"jobs": 1})
    return {"seconds a member": elapsed, "our CPU seconds": own, "the machine's CPU seconds": machine}


def throughput(out, engine):
    cores, seconds = sorted(os.sched_getaffinity(0)), {}
    # A member of a second or two. Our own work shares one interpreter lock, so a trivial solve would measure that.
    run = solved(FIVE_SPOT | {"grid.cells": "21, 21, 1", "schedule.steps": 30}, out / "throughput", engine)
    for count in (1, 2):
        # Workers inherit the cores of the process that starts them, so each count has a cache, and workers, of its own.
        settings = {"jobs": count, "cache": _cache_beside(out / f"cache-{count}")}
        os.sched_setaffinity(0, cores[:count])
        try:
            seconds[count] = _timed_members(run, settings)
        finally:
            os.sched_setaffinity(0, cores)
            stop_workers(load_settings(**settings))
    return {
        "seconds a member: elapsed, our CPU, the machine's CPU": seconds,
        "two cores over one": round(seconds[1][0] / seconds[2][0], 2),
    }


def _cache_beside(path):
    """The user's own cache under another name."""
    load_settings().cache.mkdir(parents=True, exist_ok=True)
    if not path.is_symlink():
        path.symlink_to(load_settings().cache)
    return path


PARTS = {part.__name__: part for part in (ensemble, cluster, twin, five_spot, overhead, throughput)}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="+", choices=PARTS)
    parser.add_argument("--engine", default="opm", choices=["opm", "jutuldarcy"])
    parser.add_argument("--out", type=Path, help="Keeps the runs; by default they are deleted.")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in arguments.parts:
            began = time.perf_counter()
            found = PARTS[name]((arguments.out or Path(scratch)).absolute(), arguments.engine)
            print(json.dumps({"part": name, **found, "seconds": round(time.perf_counter() - began)}), flush=True)


if __name__ == "__main__":
    sys.exit(main())
