"""A Julia script as a program, and what its text shows of the files and the variables that it needs."""

import os
import re
import shlex
from collections.abc import Container, Mapping
from pathlib import Path

from jutulgpt.engines.jutuldarcy.projects import project_of
from jutulgpt.engines.program import NotPortableError, PreparedProgram, Program, beside, is_absolute, resolved_place
from jutulgpt.engines.protocol import Engine
from jutulgpt.engines.workers.launch import reaches_workers
from jutulgpt.errors import UsageError, read_text
from jutulgpt.ledger.edits import Value
from jutulgpt.ledger.findings import Finding, error, warning
from jutulgpt.limits import MAX_REQUEST_BYTES

ENVIRONMENT = "environment"
"""The name under which the refusal of a script that reads a withheld variable is waived."""
_STRINGS = re.compile(r'"[^"\n$\\]*"(?:\s*,\s*"[^"\n$\\]*")*')
_COMMENTS = re.compile(r"(?m)^[ \t]*#.*")
_LOOKS_AROUND = re.compile(r"\b(isfile|isdir|ispath|readdir|walkdir|glob|filesize|try)\b")
_VARIABLE = re.compile(r'\bENV\s*[\[,]\s*"(\w+)"\s*(\]\s*=(?!=))?')
_OF_THE_SESSION = frozenset({"CI", "DISPLAY", "HOSTNAME", "LOGNAME", "PWD", "SHELL", "TERM", "TMPDIR", "USER"})
_USES_MPI = re.compile(r":mpi\b|simulate_reservoir_parray|MPI_PArrayBackend")
_FIXES = {
    "permeability_range": "Give it in square metres, converted once: 200 mD is 0.2*si_unit(:darcy).",
    "viscosity_range": "Give it in Pa·s: 1 cP is 1e-3.",
    "density_range": "Give the fluid system its reference densities, and the phases theirs, in kg/m³.",
    "compressibility_range": "Give it per pascal: divide a value per bar by 1e5.",
    "pressure_range": "Give it in pascals: 200 bar is 200*si_unit(:bar).",
    "temperature_range": "Give it in kelvin: add 273.15 to degrees Celsius.",
    "duration_range": "Steps are in seconds, converted once: multiply days by si_unit(:day).",
    "rate_range": "Rates are per second: divide a daily rate by si_unit(:day). Check the permeability's unit too.",
    "well_never_flows": "Give it a control, and pass the forces to the simulator.",
    "fracture_pressure": "Inject less, add wells, or give the injector a `bhp` limit in setup_reservoir_forces.",
    "oil_inflow": "For an aquifer, give the boundary a `fractional_flow` of water alone.",
}


class JuliaScript(Program):
    fixes = _FIXES

    def ledger(self) -> None:
        return None

    def prepare(self, edits: Mapping[str, Value], folder: Path) -> PreparedProgram:
        return PreparedProgram(self.path)

    def unconfined_files(self) -> list[Path]:
        """Return no file, since only a worker runs a script and follows its includes."""
        return []

    def files_to_send(self) -> list[Path]:
        """Return the script, its project, and the files that its strings name. Its whole folder could hold keys."""
        placed = JuliaScript(self.origin)
        named = _named_files(placed.path)
        if absolute := next((path for path, name in named.items() if is_absolute(name)), None):
            raise NotPortableError(f"it names {absolute.name} by an absolute path")
        if placed.may_do_without_a_file():
            raise NotPortableError(
                "it looks for files or catches errors, so it might go on without one that was not sent"
            )
        return [*named, *placed.environment_files()]

    def unsupported_by(self, engine: Engine) -> list[Finding]:
        return []

    def no_simulation(self, by_user: bool) -> Finding:
        """Return a warning for a user's script that names no solve, and may only tabulate. Otherwise it is an error."""
        may_be_meant = by_user and b"simulate" not in self.path.read_bytes()
        message = "The script ran, but started no simulation: there is no result to check."
        return (warning if may_be_meant else error)("no_simulation", message)

    @property
    def origin(self) -> Path:
        return resolved_place(self.path)

    def require_runnable(self, waivers: Container[str], trusted: bool) -> None:
        """Refuse a script that is too long, or that would take its default for a variable that the user has set."""
        read_text(self.path, MAX_REQUEST_BYTES)
        if not trusted:
            return
        uses = _VARIABLE.findall(_all_code(self.path))
        read = {name for name, _ in uses} - {name for name, is_assigned in uses if is_assigned} - _OF_THE_SESSION
        withheld = sorted(name for name in read if name in os.environ and not reaches_workers(name))
        if withheld and ENVIRONMENT not in waivers:
            raise UsageError(
                f"{self.path.name} reads the variable {withheld[0]}, which is set here but is kept from scripts, as it "
                "could be a key. The script would run as if it were unset. Write the value in the script, or unset the "
                f"variable. If it does not affect the model, give --waive '{ENVIRONMENT}=REASON'."
            )

    def may_do_without_a_file(self) -> bool:
        return bool(_LOOKS_AROUND.search(_all_code(self.path)))

    def environment_files(self) -> list[Path]:
        project = project_of(self.path, None)
        return [project.file, *project.folder.glob("*Manifest*.toml")] if project and project.file else []

    def link_environment(self, origin: Path | None, folder: Path) -> None:
        """Link to the original's Julia project. Without one, an empty project file stops the search for any other."""
        (file := folder / "Project.toml").unlink(missing_ok=True)
        project = project_of(origin, None) if origin else None
        if project and project.file:
            file.symlink_to(project.file)
        else:
            file.touch()

    def mpi_launcher(self, name: str) -> str | None:
        if not _USES_MPI.search(re.sub(r"#.*", "", self.path.read_text(encoding="utf-8"))):
            return None
        return (
            "#!/bin/sh\n"
            "# usage: launch.sh PROCESSES, with JULIA_PROJECT naming a project that has JutulDarcy, MPI, HYPRE and\n"
            "# PartitionedArrays. MPI.install_mpiexecjl() provides mpiexecjl.\n"
            f'exec mpiexecjl -n "${{1:?give the number of processes}}" julia "$(dirname "$0")"/{shlex.quote(name)}\n'
        )


def _named_files(script: Path) -> dict[Path, str]:
    """Return the files that strings name in a script and in the Julia files so named, each with such a string."""
    found, unread = {script: script.name}, [script]
    while unread:
        source = unread.pop()
        for name in _possible_names(_code(source)):
            for path in {beside(source, name), beside(script, name)} - found.keys():
                if os.path.isfile(path):  # noqa: PTH113 (Path raises on a long name)
                    found[path] = name
                    if path.suffix == ".jl":
                        unread.append(path)
    return found


def _possible_names(code: str) -> set[str]:
    """Return each string, and each row of strings as one path, since those may be the arguments of joinpath."""
    rows = [strings.split('"')[1::2][:8] for strings in _STRINGS.findall(code)]
    return {str(Path(*row[start:end])) for row in rows for end in range(len(row) + 1) for start in range(end)}


def _code(source: Path) -> str:
    return _COMMENTS.sub("", read_text(source, MAX_REQUEST_BYTES))


def _all_code(script: Path) -> str:
    return "\n".join(_code(path) for path in _named_files(script) if path == script or path.suffix == ".jl")
