"""The engine in real Julia workers. Tests that cost a worker its life use workers apart from the user's own."""

import re
import shutil
import socket
import tempfile
import tomllib

import psutil
import pytest

from jutulgpt.engines.jutuldarcy import workload
from jutulgpt.engines.jutuldarcy.engine import JutulDarcy
from jutulgpt.engines.protocol import Job, Observer
from jutulgpt.engines.workers import confinement
from jutulgpt.engines.workers.registry import list_workers, registry_folder, stop_workers

TRY_EACH = """
using Sockets
for (name, action) in [
    "read a secret" => () -> read(raw"{secret}"),
    "write outside" => () -> write(raw"{secret}.new", "x"),
    "write the depot" => () -> close(open(Base.pkgorigins[Base.PkgId(JutulDarcy)].cachepath, "a")),
    "TCP" => () -> connect(ip"127.0.0.1", {tcp}),
    "UDP" => () -> send(UDPSocket(), ip"127.0.0.1", {udp}, "x"),
    "Unix" => () -> connect(raw"{unix}"),
    "write inside" => () -> write(tempname(), "x"),
]
    try
        action()
        println("managed to ", name)
    catch error
        error isa Union{{SystemError, Base.IOError}} || rethrow()
    end
end
"""


@pytest.fixture
def apart(settings, tmp_path):
    own = settings.model_copy(update={"cache": tmp_path / "cache"})
    installation = JutulDarcy(settings)._installation
    yield JutulDarcy(own.model_copy(update={"julia": installation.julia, "julia_project": installation.project.folder}))
    stop_workers(own)
    shutil.rmtree(registry_folder(own), ignore_errors=True)


def run(engine, folder, code, observer=None, **fields):
    (folder / "case.jl").write_text(code)
    job = Job(program=folder / "case.jl", scratch=tempfile.mkdtemp(dir=folder), **fields)
    return engine.run(job, observer or Observer())


def waterflood():
    return (workload.PACKAGE / "scripts/waterflood.jl").read_text()


def test_every_model_of_the_workload_can_be_written(tmp_path):
    workload.lay_out(tmp_path)
    scripts = "".join(script.read_text() for script in tmp_path.glob("*/model.jl"))
    for kind in (
        "SinglePhaseSystem",
        "LiquidPhase",
        "VaporPhase",
        "BrineCO2MixingDensities",
        "thermal = true",
        "ZCORN",
    ):
        assert kind in scripts
    # While it precompiles, a package can load only what it depends on, and can change no other package.
    assert "Core.eval" not in scripts
    imported = {name for line in re.findall(r"^(?:using|import) ([\w, ]+)", scripts, re.M) for name in line.split(", ")}
    for package in workload.STAGES:
        assert imported <= set(tomllib.loads((workload.PACKAGE.parent / package / "Project.toml").read_text())["deps"])


@pytest.mark.jutuldarcy
def test_a_script_runs_in_a_warm_worker_that_forgets_its_variables(settings, tmp_path):
    engine = JutulDarcy(settings)
    first = run(engine, tmp_path, 'ENV["LEFT"] = "behind"\n' + waterflood())
    assert first.failure is None
    assert first.simulations[0].result.times[-1] == 90 * 86400
    assert "[[deps.JutulDarcy]]" in first.manifest
    assert 'path = "/' not in first.manifest
    assert run(engine, tmp_path, 'print(get(ENV, "LEFT", "nothing"))').output == "nothing"


@pytest.mark.jutuldarcy
def test_a_project_without_a_manifest_is_reported(settings, tmp_path):
    (tmp_path / "Project.toml").write_text('[deps]\nJutulDarcy = "82210473-ab04-4dce-b31b-11573c4f8e0a"\n')
    attempt = run(JutulDarcy(settings), tmp_path, "using JutulDarcy")
    assert attempt.failure is None
    assert "project_not_instantiated" in [finding.check for finding in attempt.findings]


@pytest.mark.jutuldarcy
def test_a_scripts_own_package_is_used_and_an_edit_to_it_is_seen(apart, tmp_path):
    uuid = "5d0c7a52-6a0e-4c51-9d3f-0b1f6f0d7e11"
    (tmp_path / "Field/src").mkdir(parents=True)
    (tmp_path / "Field/Project.toml").write_text(f'name = "Field"\nuuid = "{uuid}"\n')
    (tmp_path / "Project.toml").write_text(f'[deps]\nField = "{uuid}"\n')
    manifest = f'manifest_format = "2.0"\n[[deps.Field]]\npath = "Field"\nuuid = "{uuid}"\n'
    (tmp_path / "Manifest.toml").write_text(manifest)
    for porosity in (0.2, 0.3):
        source = f"__precompile__(false)\nmodule Field\nconst POROSITY = {porosity}\nend\n"
        (tmp_path / "Field/src/Field.jl").write_text(source)
        attempt = run(apart, tmp_path, 'using Field, JutulDarcy\nprint("porosity ", Field.POROSITY)')
        assert attempt.output.endswith(f"porosity {porosity}")


@pytest.mark.jutuldarcy
def test_a_segfault_in_julia_keeps_the_finished_simulation(apart, tmp_path):
    attempt = run(apart, tmp_path, waterflood() + "print(getpid(), ' '); unsafe_load(Ptr{Int}(8))")
    assert attempt.failure.kind == "crash"
    assert attempt.simulations[0].result.times[-1] == 90 * 86400
    assert not psutil.pid_exists(int(attempt.output.split()[0]))
    assert list_workers(apart.settings) == []


@pytest.mark.jutuldarcy
@pytest.mark.skipif(confinement.obstacle() is not None, reason=str(confinement.obstacle()))
def test_confined_julia_solves_and_reaches_nothing_outside(apart, tmp_path):
    (secret := tmp_path / "secret.txt").write_text("planted-secret")
    with (
        tempfile.TemporaryDirectory() as short,
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.socket(socket.AF_UNIX) as unix,
    ):
        udp.bind(("127.0.0.1", 0))
        unix.bind(f"{short}/socket")
        unix.listen()
        servers = {"tcp": tcp.getsockname()[1], "udp": udp.getsockname()[1], "unix": unix.getsockname()}
        attempt = run(apart, tmp_path, waterflood() + TRY_EACH.format(secret=secret, **servers), confined=True)
    assert attempt.failure is None
    assert attempt.simulations[0].result.times[-1] == 90 * 86400
    assert [line for line in attempt.output.splitlines() if "managed" in line] == ["managed to write inside"]
