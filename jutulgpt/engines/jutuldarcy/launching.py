"""How a Julia worker is started, and what a confined one may read."""

import hashlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from pydantic import BaseModel

from jutulgpt import bundled
from jutulgpt.engines.jutuldarcy.installation import Installation
from jutulgpt.engines.jutuldarcy.projects import Project, depots
from jutulgpt.engines.workers.launch import Launch
from jutulgpt.errors import UsageError

_SURVEY = """
import Libdl
using PythonCall, JutulDarcy
isnothing(Base.find_package("HYPRE")) || @eval import HYPRE
write(ARGS[1], join([Sys.BINDIR; Libdl.dllist()], '\\0'))
"""


class JuliaFiles(BaseModel):
    """What only Julia can tell: a launcher hides the real executable, and preferences can move any library."""

    binaries: Path
    libraries: list[Path]


def julia_launch(installation: Installation, active: Project | None = None) -> Launch:
    """Return how to start a worker. `active` is a script's own project, which comes before the simulator's."""
    active = active or installation.project
    threads = str(installation.settings.threads)
    counts = ["PYTHON_JULIACALL_THREADS", "JULIA_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"]
    return Launch(
        name="jutuldarcy",
        title="Julia",
        service="jutulgpt.engines.jutuldarcy.embedding",
        environment={
            **dict.fromkeys(counts, threads),
            "PYTHON_JULIACALL_EXE": str(installation.julia),
            "PYTHON_JULIACALL_PROJECT": str(active.folder),
            # Julia's threads stop for the collector through signals; without this, large cases segfault.
            "PYTHON_JULIACALL_HANDLE_SIGNALS": "yes",
            "PYTHON_JULIACALL_STARTUP_FILE": "no",
            "JULIA_LOAD_PATH": installation.load_path(),
            "JULIA_CONDAPKG_BACKEND": "Null",
            "JULIA_PYTHONCALL_EXE": sys.executable,
        },
        versions=_stamps([installation.julia, *_files(installation.project), *_files(active)]),
        memory=2.0,
        patience=60,
    )


def confined_launch(installation: Installation) -> Launch:
    """Return how to start a confined worker. It loads no script's project, whose manifest could name any folder."""
    julia, project = survey_julia(installation), installation.project
    launch = julia_launch(installation)
    launch.environment |= {
        "PYTHON_JULIACALL_EXE": str(julia.binaries / "julia"),
        "JULIA_LOAD_PATH": installation.load_path(shared=False),
        # Julia reads `~` as the worker's own folder, and writes only to the first depot.
        "JULIA_DEPOT_PATH": os.pathsep.join(["~/.julia", *map(str, depots()), ""]),
    }
    launch.readable = [
        *(julia.binaries.parent / name for name in ("bin", "lib", "libexec", "share/julia", "etc/julia")),
        *(path.parent if path.parent.name in ("lib", "lib64") else path for path in julia.libraries),
        # The rest of a depot holds the REPL's history, start-up files and package servers' tokens.
        *(depot / name for depot in depots() for name in ("packages", "artifacts", "compiled")),
        *(source for name in project.packages if (source := project.source_of(name))),
        *(file for file in _files(project) if file),
        bundled.JULIA,
        # Julia looks above each package for a workspace, and loads no workload if it cannot read what it finds.
        *(file for folder in bundled.JULIA.parents if (file := Project(folder).file)),
    ]
    return launch


def julia_command(installation: Installation, code: str) -> list[str]:
    return [str(installation.julia), f"--project={installation.project.folder}", "--startup-file=no", "-e", code]


def survey_julia(installation: Installation) -> JuliaFiles:
    """Return the files that Julia needs. Julia is asked once for each state of the installation."""
    launch = julia_launch(installation)
    state = hashlib.sha256(repr([launch.versions, depots()]).encode()).hexdigest()[:16]
    known = installation.settings.cache / f"julia-files-{state}"
    if not known.is_file() or not _read_survey(known).binaries.is_dir():
        known.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=known.parent) as folder:
            answer = Path(folder, "answer")
            command = [*julia_command(installation, _SURVEY), str(answer)]
            done = subprocess.run(command, env=launch.variables(confined=False), capture_output=True, check=False)
            if done.returncode:
                raise UsageError(f"Julia cannot load JutulDarcy:\n{done.stderr.decode(errors='replace')[:1500]}")
            answer.replace(known)
    return _read_survey(known)


def _read_survey(file: Path) -> JuliaFiles:
    binaries, *libraries = (Path(os.fsdecode(name)) for name in file.read_bytes().split(b"\0"))
    return JuliaFiles(binaries=binaries, libraries=[path.resolve() for path in libraries if path.is_absolute()])


def _files(project: Project) -> list[Path | None]:
    preferences = [project.folder / name for name in ("LocalPreferences.toml", "JuliaLocalPreferences.toml")]
    return [project.file, project.manifest_file, *preferences]


def _stamps(files: list[Path | None]) -> dict[str, str]:
    return {str(file): str(file.stat().st_mtime_ns) for file in files if file and file.exists()}
