import pickle
import socket
import threading

import numpy as np
import pytest

from jutulgpt.agent.batch import run_tasks
from jutulgpt.agent.cluster import client
from jutulgpt.agent.cluster.transfer import bundle_task, store_runs, unpack_task
from jutulgpt.agent.inputs import file_tasks
from jutulgpt.agent.state import Context
from jutulgpt.engines.program import NotPortableError
from jutulgpt.engines.protocol import FINISHED
from jutulgpt.errors import UsageError
from jutulgpt.interfaces import api
from jutulgpt.runs.sealing import altered_files
from tests.engines.small_deck import write as write_deck
from tests.loopback import loopback_cluster
from tests.studies.floods import TINY, solved


def test_a_script_travels_with_the_files_that_it_names_and_no_key(tmp_path, settings, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret")
    (tmp_path / "data").mkdir()
    (tmp_path / ".env").write_text("KEY=sk-secret")
    (tmp_path / "data" / "poro.txt").write_text("0.2")
    (tmp_path / "rock.jl").write_text('read(joinpath(@__DIR__, "data", "poro.txt"))')
    (tmp_path / "flood.jl").write_text('include("rock.jl")')
    private = settings.model_copy(update={"base_url": "http://me:sk-secret@127.0.0.1/v1"})
    bundle = bundle_task(file_tasks(str(tmp_path / "flood.jl"), private)[0], private)
    assert b"sk-secret" not in pickle.dumps(bundle)
    there = unpack_task(bundle, tmp_path / "worker").path.parent
    assert there.is_relative_to(tmp_path / "worker")
    assert {path.name for path in there.rglob("*.*")} == {"flood.jl", "rock.jl", "poro.txt"}


def test_a_file_named_by_an_absolute_path_keeps_its_case_here(tmp_path, settings):
    (spec := tmp_path / "flood.yaml").write_text(f"rock.porosity_file: {tmp_path}/poro.npy")
    with pytest.raises(NotPortableError, match="absolute path"):
        bundle_task(file_tasks(str(spec), settings)[0], settings)


def test_nothing_is_delivered_outside_the_run(tmp_path, settings):
    (spec := tmp_path / "flood.yaml").write_text("rock.porosity: 0.2")
    (task,) = file_tasks(str(spec), settings)
    with pytest.raises(UsageError, match="no part of"):
        store_runs({f"{task.folder.name}/../../other": b""}, task, settings)
    assert not list(settings.out.iterdir())


def test_an_absent_scheduler_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(client, "CONNECT_TIMEOUT", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(UsageError, match="No Dask scheduler answers"):
            api.run(prompt="A waterflood.", out=tmp_path, scheduler=f"tcp://127.0.0.1:{silent.getsockname()[1]}")


@pytest.mark.opm
def test_a_cluster_that_loses_a_worker_gives_the_local_results(tmp_path, settings, monkeypatch):
    inputs, run = tmp_path / "inputs", solved(TINY, tmp_path / "inputs")
    np.save(inputs / "poro.npy", np.linspace(0.1, 0.3, 18))
    spec = (inputs / "flood.yaml").read_text().replace("rock.porosity: '0.2'", "rock.porosity_file: poro.npy")
    (inputs / "files.yaml").write_text(spec)
    names = [str(path) for path in (inputs / "files.yaml", write_deck(inputs), run.folder, inputs / "flood.yaml")]
    local = api.run(*names, out=tmp_path / "local", engine="opm")
    with loopback_cluster(tmp_path / "cluster") as (address, workers):
        remote = settings.model_copy(update={"scheduler": address, "engine": "opm"})
        tasks, packed = [file_tasks(name, remote)[0] for name in names], threading.Barrier(len(names))

        def packed_and_hidden(task, settings):
            """The workers must do with what they were sent."""
            bundle = bundle_task(task, settings)
            if packed.wait() == 0:
                inputs.rename(tmp_path / "hidden")
            packed.wait()
            return bundle

        monkeypatch.setattr(client, "bundle_task", packed_and_hidden)
        context = Context(remote, progress=lambda task, progress: progress == FINISHED and workers[0].kill())
        runs = [runs[0] for runs in run_tasks(tasks, context)]
        assert workers[0].poll() is not None
    assert [run.header.metrics for run in runs] == [run.header.metrics for run in local]
    assert all(run.header.verdict == "valid" and not altered_files(run) for run in runs)
    assert all((run.folder / "report.html").exists() for run in runs)
