"""None of these tests downloads anything: juliapkg stays offline, and the only server is the test's own."""

import http.server
import json
import os
import socket
import threading
import tomllib
from importlib.metadata import version
from pathlib import Path

import pytest

from jutulgpt import bundled
from jutulgpt.engines.jutuldarcy import installer
from jutulgpt.engines.jutuldarcy.engine import JutulDarcy
from jutulgpt.engines.jutuldarcy.installation import PINS, Installation
from jutulgpt.engines.jutuldarcy.projects import Project, project_of
from jutulgpt.engines.jutuldarcy.versions import project_set_aside, untested_versions
from jutulgpt.engines.protocol import Job, Observer
from jutulgpt.errors import UsageError
from jutulgpt.settings import load_settings

TESTED = {"JutulDarcy": "0.3.7", "Jutul": "0.4.25", "PythonCall": "0.9.34"}
REGISTERED = f'uuid = "82210473-ab04-4dce-b31b-11573c4f8e0a"\ngit-tree-sha1 = "{"2" * 39}a"\n'
ITS_FOLDER = "x7oci"
"""What Julia's `Base.version_slug` gives for that package and tree."""


@pytest.fixture
def bare(tmp_path, monkeypatch):
    """The settings of a machine with nothing installed."""
    for name in list(os.environ):
        if name.startswith(("JUTULGPT_", "JULIA_", "PYTHON_JULIA")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("JUTULGPT_CONFIG", str(tmp_path / "none.toml"))
    monkeypatch.setenv("JULIA_DEPOT_PATH", str(tmp_path / "depot"))
    monkeypatch.setenv("PYTHON_JULIAPKG_OFFLINE", "yes")
    return load_settings(cache=tmp_path / "cache")


@pytest.fixture
def julia(tmp_path):
    """Answers only for its version."""
    path = tmp_path / "julia"
    path.write_text("#!/bin/sh\necho julia version 1.12.5\n")
    path.chmod(0o755)
    return path


def own_project(folder, versions, manifest="Manifest.toml"):
    (folder / "my project").mkdir()
    (folder / "my project/Project.toml").write_text("[deps]\n" + "".join(f'{name} = "u"\n' for name in versions))
    entries = [f'[[deps.{name}]]\nversion = "{number}"\n{REGISTERED}' for name, number in versions.items()]
    (folder / "my project" / manifest).write_text("".join(entries))
    for name in versions:
        (folder / "depot/packages" / name / ITS_FOLDER).mkdir(parents=True)
    return folder / "my project"


def unmet(settings, **changes):
    requirements = JutulDarcy(settings.model_copy(update=changes)).requirements()
    return {item.name: f"{item.detail} {item.fix}" for item in requirements if not item.met}


def test_the_project_file_and_juliapkg_pin_the_same_versions():
    project = tomllib.loads((bundled.ROOT / "Project.toml").read_text())
    packages = {name: {"uuid": uuid, "version": project["compat"][name]} for name, uuid in project["deps"].items()}
    assert json.loads(PINS.read_text()) == {"julia": project["compat"]["julia"], "packages": packages}
    assert all(packages[name]["version"].startswith("=") for name in TESTED)
    assert packages["PythonCall"]["version"] == f"={version('juliacall')}"


def test_a_bare_machine_is_told_to_run_setup(bare, tmp_path):
    assert list(unmet(bare)) == ["Julia", *TESTED]
    assert all("jutulgpt setup" in words for words in unmet(bare).values())
    engine = JutulDarcy(bare)
    assert engine.run(Job(program=tmp_path / "a.jl", scratch=tmp_path), Observer()).failure.kind == "unavailable"
    assert [finding.severity for finding in engine.lint(tmp_path / "a.jl")] == ["error"]


@pytest.mark.parametrize("manifest", ["Manifest.toml", "Manifest-v1.12.toml"])
def test_a_users_project_may_hold_another_simulator_version(bare, julia, tmp_path, manifest):
    project = own_project(tmp_path, TESTED | {"JutulDarcy": "0.4.1"}, manifest)
    requirements = JutulDarcy(bare.model_copy(update={"julia": julia, "julia_project": project})).requirements()
    assert all(item.met for item in requirements)
    assert requirements[1].detail == "0.4.1 (tested: 0.3.7)"


def test_each_fault_in_a_users_project_comes_with_its_fix(bare, julia, tmp_path):
    project = own_project(tmp_path, {"JutulDarcy": "0.3.7", "PythonCall": "0.9.1"})
    (tmp_path / "depot/packages/JutulDarcy" / ITS_FOLDER).rename(tmp_path / "depot/packages/JutulDarcy/other")
    faults = unmet(bare, julia=tmp_path / "absent", julia_project=project)
    assert "absent is not a program" in faults["Julia"]
    assert "Pkg.instantiate()" in faults["JutulDarcy"]
    assert 'Pkg.add(name="Jutul"' in faults["Jutul"]
    assert 'version="0.9.34"' in faults["PythonCall"]
    (project / "Project.toml").write_text("[deps")
    assert "not valid TOML" in unmet(bare, julia=julia, julia_project=project)["Julia project"]


def test_a_manifest_counts_only_once_its_very_versions_are_downloaded(bare, tmp_path):
    folder = own_project(tmp_path, {"JutulDarcy": "0.3.8", "Tables": "1.12.1"})
    assert Project(folder).absent_packages == []
    (tmp_path / "depot/packages/Tables" / ITS_FOLDER).rename(tmp_path / "depot/packages/Tables/other")
    assert Project(folder).absent_packages == ["Tables"]


@pytest.mark.parametrize(
    ("allowed", "is_newer"),
    [("0.4", True), ("^0.3.10, 0.4", True), ("0.3", False), ("0.2.40, 0.4", False), ("=0.3.7", False), ("< 1", False)],
)
def test_a_project_that_is_set_aside_tells_of_the_newer_release_that_it_wants(bare, tmp_path, allowed, is_newer):
    simulator = Project(own_project(tmp_path, TESTED))
    (tmp_path / "Project.toml").write_text(f'[deps]\nJutulDarcy = "u"\n[compat]\nJutulDarcy = "{allowed}"\n')
    checks = [finding.check for finding in project_set_aside(Project(tmp_path), simulator)]
    assert checks == (["project_not_instantiated", "newer_version"] if is_newer else ["project_not_instantiated"])


def test_a_run_with_another_simulator_version_gets_a_finding():
    assert not list(untested_versions(TESTED))
    (finding,) = untested_versions({"JutulDarcy": "0.3.10", "Jutul": "0.5.0"})
    assert "a newer JutulDarcy, 0.3.10, than the 0.3.7" in finding.message


def test_a_users_project_is_never_changed(bare, julia, tmp_path):
    project = own_project(tmp_path, {"JutulDarcy": "0.3.7"})
    before = {path: path.read_bytes() for path in project.iterdir()}
    with pytest.raises(UsageError, match=r"Pkg\.add"):
        JutulDarcy(bare.model_copy(update={"julia": julia, "julia_project": project})).install(print)
    assert {path: path.read_bytes() for path in project.iterdir()} == before


def test_installing_offline_is_refused(bare):
    with pytest.raises(UsageError, match="PYTHON_JULIAPKG_OFFLINE=yes"):
        JutulDarcy(bare).install(print)


def test_a_failed_installation_is_remembered_until_a_retry(bare, monkeypatch):
    tries = []

    def unreachable():
        tries.append(1)
        raise UsageError("No route.")

    monkeypatch.setattr(installer, "_offline_switch", lambda: None)
    monkeypatch.setattr(installer, "_reach_package_server", unreachable)
    for retry, expected in [(False, 1), (False, 1), (True, 2)]:
        with pytest.raises(UsageError, match="No route"):
            JutulDarcy(bare).install(print, retry=retry)
        assert len(tries) == expected
    os.utime(bare.cache / "julia-install-failed.txt", (0, 0))
    with pytest.raises(UsageError):
        JutulDarcy(bare).install(print)
    assert len(tries) == 3


def test_any_answer_from_the_package_server_shows_a_network(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with http.server.HTTPServer(("127.0.0.1", 0), http.server.BaseHTTPRequestHandler) as server:
        threading.Thread(target=server.handle_request).start()
        monkeypatch.setenv("JULIA_PKG_SERVER", f"http://127.0.0.1:{server.server_port}")
        installer._reach_package_server()
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("JULIA_PKG_SERVER", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(UsageError, match="cannot be reached"):
            installer._reach_package_server()


def test_juliapkg_is_given_our_pins_alone(bare, julia):
    julia.write_text("#!/bin/sh\nif [ $1 = --version ]; then echo julia version 1.12.5; else printf 'a\\0b'; fi\n")
    settings, stages = bare.model_copy(update={"julia": julia}), []
    installer._resolve(Installation(settings), lambda progress: stages.append(progress.stage))
    assert any("Locating Julia" in stage for stage in stages)
    resolved = json.loads((bare.cache / "julia/pyjuliapkg/meta.json").read_text())
    assert resolved["offline"]
    assert {package["name"] for package in resolved["pkgs"]} == set(json.loads(PINS.read_text())["packages"])
    assert Installation(bare).julia == julia


def test_a_stored_manifest_has_no_local_paths_or_passwords(tmp_path):
    (tmp_path / "Manifest.toml").write_text(
        '[[deps.A]]\npath = "/home/ada/A.jl/"\n[[deps.B]]\npath = "../B"\n'
        '[[deps.C]]\nrepo-url = "https://ada:token@example.invalid/C.git"\n'
    )
    assert tomllib.loads(Project(tmp_path).portable_manifest())["deps"] == {
        "A": [{"path": "dev/A.jl"}],
        "B": [{"path": "../B"}],
        "C": [{"repo-url": "https://example.invalid/C.git"}],
    }


def test_a_scripts_project_is_the_nearest_one_but_never_our_pins(julia, tmp_path):
    project = own_project(tmp_path, TESTED)
    assert project_of(project / "scripts/case.jl", julia).folder == project
    assert project_of(bundled.ROOT / "examples/case.jl", julia) is None
    (project / "Project.toml").write_bytes((bundled.ROOT / "Project.toml").read_bytes())
    assert project_of(project / "scripts/case.jl", julia) is None, "a clone that the package was installed from"


@pytest.mark.julia
def test_a_stored_manifest_becomes_a_project_if_its_packages_are_here(settings, tmp_path, monkeypatch):
    monkeypatch.setenv("JULIA_PKG_OFFLINE", "true")
    own = settings.model_copy(update={"cache": tmp_path, "julia": settings.julia or Path("julia")})
    manifest = 'manifest_format = "2.0"\n[[deps.SHA]]\nuuid = "ea8e919c-243c-51af-8825-aaa63cd721ce"\n'
    assert Project(installer.instantiate(manifest, own, print)).dependencies == ["SHA"]
    absent = f'[[deps.Absent]]\nuuid = "00000000-0000-4000-8000-000000000001"\ngit-tree-sha1 = "{"1" * 40}"\n'
    with pytest.raises(UsageError, match=r"Not on this machine: Absent\.\n.* forbids"):
        installer.instantiate(manifest + absent, own, print)


@pytest.mark.parametrize("source", ['path = "/home/ada"', 'repo-url = "https://example.invalid/A.git"'])
def test_a_stored_manifest_cannot_name_folders_or_repositories(bare, julia, source):
    with pytest.raises(UsageError, match="not from a registry"):
        installer.instantiate(f'[[deps.A]]\nuuid = "u"\n{source}\n', bare.model_copy(update={"julia": julia}), print)
