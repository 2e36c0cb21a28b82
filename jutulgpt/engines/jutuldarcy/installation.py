"""Where Julia and the simulator are, and what is missing."""

import hashlib
import json
import os
import shutil
from importlib.util import find_spec
from pathlib import Path

from jutulgpt import bundled
from jutulgpt.engines.jutuldarcy.projects import Project, depots
from jutulgpt.engines.protocol import Requirement
from jutulgpt.errors import UsageError
from jutulgpt.settings import Settings

PINS = Path(__file__).with_name("juliapkg.json")
WORKLOAD, AUDIT_WORKLOAD = "JutulGPTWorkload", "JutulGPTAuditWorkload"
_NEEDED = ("JutulDarcy", "Jutul", "PythonCall")
_RUN_SETUP = "Run `jutulgpt setup`, or name your own Julia and project in JUTULGPT_JULIA and JUTULGPT_JULIA_PROJECT."


class Installation:
    """The user's own Julia and project where they are named, and otherwise those that juliapkg installs."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.named_julia = settings.julia or _juliacall_option("EXE")
        named_project = settings.julia_project or _juliacall_option("PROJECT")
        self.is_ours = named_project is None
        """Only then may we change the project."""
        folder = (named_project or settings.cache / "julia").expanduser().absolute()
        folder = folder.parent if folder.suffix == ".toml" else folder
        self.receipt = folder / f"installed-{hashlib.sha256(PINS.read_bytes()).hexdigest()[:12]}"
        """Names the Julia that juliapkg chose, once it has installed the present pins."""
        self.julia = self._find_julia()
        self.project = Project(folder, self.julia)

    def requirements(self) -> list[Requirement]:
        needed = self._needed()
        return [*needed, self._workload()] if all(item.met for item in needed) else needed

    def workload_receipt(self) -> Path:
        """Return the file that marks this version's workload as built. A depot may also hold another version's."""
        files = [
            self.project.manifest_file,
            *sorted(bundled.JULIA.glob("*/src/**/*.jl")),
            *sorted(bundled.JULIA.glob("*/ext/**/*.jl")),
        ]
        state = repr([self.julia, bundled.JULIA, [file.read_bytes() for file in files if file]])
        return self.settings.cache / f"workload-{hashlib.sha256(state.encode()).hexdigest()[:16]}"

    def _needed(self) -> list[Requirement]:
        try:
            packages = [self._package(name) for name in _NEEDED]
        except UsageError as error:
            packages = [Requirement(name="Julia project", met=False, detail=str(error), fix="Correct that file.")]
        needed = [self._julia(), *packages]
        if not find_spec("juliacall"):
            needed.append(Requirement(name="juliacall", met=False, detail="not found", fix="Reinstall jutulgpt."))
        return needed

    def shortfall(self) -> str | None:
        """Return the first unmet requirement with its fix, as a sentence."""
        unmet = [item for item in self._needed() if not item.met]
        return f"{unmet[0].name}: {unmet[0].detail}. {unmet[0].fix}" if unmet else None

    def load_path(self, *, shared: bool = True) -> str:
        """Return what Julia searches after the active project: the simulator's, ours, and the shared environment."""
        # Julia finds an extension before its package is loaded only if that package is itself on the path.
        ours = [bundled.JULIA / "JutulGPT", bundled.JULIA]
        entries = ["@", self.project.folder, *ours, *(["@v#.#"] if shared else []), "@stdlib"]
        return os.pathsep.join(map(str, entries))

    def _find_julia(self) -> Path | None:
        if self.named_julia:
            name = str(self.named_julia.expanduser())
        elif self.is_ours:
            name = self.receipt.read_text(encoding="utf-8") if self.receipt.is_file() else ""
        else:
            name = "julia"
        found = shutil.which(name) if name else None
        return Path(found).absolute() if found else None

    def _julia(self) -> Requirement:
        if self.julia:
            return Requirement(name="Julia", met=True, detail=str(self.julia))
        if self.is_ours and not self.named_julia:
            return Requirement(name="Julia", met=False, detail="not installed", fix=_RUN_SETUP)
        detail = f"{self.named_julia} is not a program that can be run" if self.named_julia else "not on PATH"
        return Requirement(name="Julia", met=False, detail=detail, fix="Set JUTULGPT_JULIA to the `julia` executable.")

    def _package(self, name: str) -> Requirement:
        tested = tested_version(name)
        add = f'In that project, run `import Pkg; Pkg.add(name="{name}", version="{tested}")`.'
        project = self.project

        def unmet(detail: str, fix: str) -> Requirement:
            return Requirement(name=name, met=False, detail=detail, fix=_RUN_SETUP if self.is_ours else fix)

        if self.is_ours and not self.receipt.is_file():
            return unmet("not installed", _RUN_SETUP)
        if not project.file:
            return unmet(f"{project.folder} has no Project.toml", "Set JUTULGPT_JULIA_PROJECT to a Julia project.")
        if name not in project.dependencies:
            return unmet(f"not in {project.file}", add)
        if not project.is_downloaded(name):
            return unmet(f"in {project.file}, but not downloaded", "In that project, run `Pkg.instantiate()`.")
        version = project.packages[name].get("version", "of unknown version")
        if version != tested and name == "PythonCall":
            return unmet(f"{version} is in {project.file}, and juliacall works only with {tested}", add)
        return Requirement(name=name, met=True, detail=version + ("" if version == tested else f" (tested: {tested})"))

    def _workload(self) -> Requirement:
        """Return the precompiled workload as a requirement that is always met, since it only saves time."""
        built = any(any(depot.glob(f"compiled/*/{AUDIT_WORKLOAD}/*.ji")) for depot in depots())
        built = built and self.workload_receipt().exists()
        detail = (
            "built" if built else "not built for these versions, so first runs are slow; `jutulgpt setup` builds it"
        )
        return Requirement(name="Precompiled workload", met=True, detail=detail)


def tested_version(package: str) -> str:
    return str(json.loads(PINS.read_bytes())["packages"][package]["version"].lstrip("="))


def _juliacall_option(name: str) -> Path | None:
    """Return a path that the user has set for juliacall or juliapkg, which then holds for us too."""
    value = os.environ.get(f"PYTHON_JULIACALL_{name}") or os.environ.get(f"PYTHON_JULIAPKG_{name}")
    return Path(value) if value else None
