"""Installing Julia and the pinned packages through juliapkg, and compiling ahead of the first run."""

import hashlib
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
import urllib.error
import urllib.request
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import psutil
from filelock import FileLock

from jutulgpt.engines.jutuldarcy.installation import Installation
from jutulgpt.engines.jutuldarcy.launching import julia_command, julia_launch, survey_julia
from jutulgpt.engines.jutuldarcy.projects import write_project
from jutulgpt.engines.protocol import Progress
from jutulgpt.errors import UsageError
from jutulgpt.settings import Settings

_Shown = Callable[[Progress], None]
_REMEMBERED_SECONDS = 3600
_FIND_PACKAGES = """
wanted = Base.parsed_toml(Base.active_project())["deps"]
absent = [name for (name, uuid) in wanted if isnothing(Base.locate_package(Base.PkgId(Base.UUID(uuid), name)))]
isempty(absent) || (println("Not on this machine: ", join(sort(absent), ", "), "."); exit(1))
"""
_COLOUR = re.compile(r"\x1b\[[\d;?]*[A-Za-z]")


def install(settings: Settings, progress: _Shown, retry: bool) -> None:
    """Install Julia and JutulDarcy. One command does so while any others wait, and those then find little to do."""
    try:
        settings.cache.mkdir(parents=True, exist_ok=True)
        with FileLock(settings.cache / "julia-install.lock"):
            _install(settings, progress, retry)
    except OSError as error:
        raise _cannot_install(f"{error}.") from error


def _install(settings: Settings, progress: _Shown, retry: bool) -> None:
    installation = Installation(settings)
    if installation.shortfall() and installation.is_ours and (installation.julia or not installation.named_julia):
        _download(installation, progress, retry)
        installation = Installation(settings)
    if shortfall := installation.shortfall():
        raise UsageError(f"JutulDarcy cannot be used. {shortfall}")
    variables = julia_launch(installation).variables(confined=False)
    loading = julia_command(installation, "using PythonCall, JutulDarcy, JutulGPT")
    _run("compiling JutulDarcy", loading, variables, progress)
    survey_julia(installation)
    _build_workload(installation, variables, progress)


def instantiate(manifest: str, settings: Settings, progress: _Shown) -> Path:
    """Return a project with the packages of a run's stored manifest, to use as `settings.julia_project`."""
    present = Installation(settings)
    if manifest == present.project.portable_manifest():
        return present.project.folder
    if not present.julia:
        raise UsageError(f"The stored manifest cannot be instantiated. {present.shortfall()}")
    folder = settings.cache.absolute() / "manifests" / hashlib.sha256(manifest.encode()).hexdigest()[:16]
    write_project(folder, manifest)
    stored = Installation(settings.model_copy(update={"julia": present.julia, "julia_project": folder}))
    variables = julia_launch(stored).variables(confined=False)
    try:
        _run("looking for the stored packages", julia_command(stored, _FIND_PACKAGES), variables, progress)
    except UsageError as absent:
        if switch := _offline_switch():
            raise UsageError(f"{absent}\n{switch} forbids downloading them.") from None
        _reach_package_server()
        fetching = julia_command(stored, "import Pkg; Pkg.instantiate(allow_build = false)")
        _run("installing the stored packages", fetching, variables, progress)
    return folder


def _build_workload(installation: Installation, variables: dict[str, str], progress: _Shown) -> None:
    """Precompile the workload. The simulator works without it, so a failure here does not fail the installation."""
    from jutulgpt.engines.jutuldarcy import workload

    with tempfile.TemporaryDirectory() as folder:
        variables = variables | workload.lay_out(Path(folder))
        try:
            for package, stage in workload.STAGES.items():
                _run(stage, julia_command(installation, workload.build_code(package)), variables, progress)
            installation.workload_receipt().touch()
        except UsageError as error:
            progress(Progress(stage=f"first runs will be slow. {error}"))


def _download(installation: Installation, progress: _Shown, retry: bool) -> None:
    if switch := _offline_switch():
        raise _cannot_install(f"{switch} forbids downloads. Unset it if this machine has a network.")
    failed = installation.settings.cache / "julia-install-failed.txt"
    if not retry and failed.is_file() and 0 <= time.time() - failed.stat().st_mtime < _REMEMBERED_SECONDS:
        raise _cannot_install(f"{failed.read_text(encoding='utf-8')}\nThat was within the last hour.")
    try:
        installation.project.folder.mkdir(parents=True, exist_ok=True)
        _reach_package_server()
        _resolve(installation, progress)
    except (UsageError, OSError) as error:
        with suppress(OSError):
            failed.write_text(str(error), encoding="utf-8")
        raise _cannot_install(str(error)) from error
    failed.unlink(missing_ok=True)


def _offline_switch() -> str | None:
    switches = {"PYTHON_JULIAPKG_OFFLINE": "yes", "JULIA_PKG_OFFLINE": "true"}
    return next((f"{name}={value}" for name, value in switches.items() if os.environ.get(name) == value), None)


def _reach_package_server() -> None:
    """Fail at once if the package server cannot be reached, since Pkg would retry for minutes."""
    server = os.environ.get("JULIA_PKG_SERVER", "pkg.julialang.org") or "github.com"
    address = server if "://" in server else f"https://{server}"
    try:
        urllib.request.urlopen(urllib.request.Request(address, method="HEAD"), timeout=8).close()
    except urllib.error.HTTPError as answer:
        answer.close()
    except OSError as error:
        raise UsageError(f"Julia's package server cannot be reached ({getattr(error, 'reason', error)}).") from error


def _resolve(installation: Installation, progress: _Shown) -> None:
    variables = julia_launch(installation).variables(confined=False)
    del variables["JULIA_LOAD_PATH"]
    variables |= {name: value for name, value in os.environ.items() if name.startswith("PYTHON_JULIAPKG_")}
    variables["PYTHON_JULIAPKG_PROJECT"] = str(installation.project.folder)
    if installation.named_julia:
        variables["PYTHON_JULIAPKG_EXE"] = str(installation.julia)
    command = [sys.executable, "-P", "-u", str(Path(__file__).with_name("resolving.py")), str(installation.receipt)]
    _run("installing Julia and JutulDarcy", command, variables, progress)


def _run(stage: str, command: list[str], variables: dict[str, str], progress: _Shown) -> None:
    """Show each line that the command prints as progress, and its last lines if it fails."""
    progress(Progress(stage=stage))
    last: deque[str] = deque(maxlen=12)
    with subprocess.Popen(
        command,
        env=variables,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as process:
        try:
            for printed in process.stdout or []:
                if line := _COLOUR.sub("", printed).strip():
                    last.append(line)
                    progress(Progress(stage=f"{stage}: {line.removeprefix('[juliapkg] ')[:70]}"))
        except BaseException:
            _kill_with_children(process.pid)
            raise
    # The terminal's Ctrl-C reaches the command even where this process handles it. That is no failure to remember.
    if process.returncode in (-signal.SIGINT, 128 + signal.SIGINT):
        raise KeyboardInterrupt
    if process.returncode:
        raise UsageError("\n".join([f"Julia failed while {stage}:", *last]))


def _kill_with_children(pid: int) -> None:
    with suppress(psutil.Error):
        parent = psutil.Process(pid)
        for process in [parent, *parent.children(recursive=True)]:
            with suppress(psutil.Error):
                process.kill()


def _cannot_install(cause: str) -> UsageError:
    return UsageError(
        f"JutulDarcy cannot be installed. {cause}\nRun `jutulgpt setup` to try again, or name your own Julia and "
        "project in JUTULGPT_JULIA and JUTULGPT_JULIA_PROJECT."
    )
