"""What the installed simulator defines: its symbols, with their docstrings and real signatures."""

import hashlib
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock
from pydantic import BaseModel, ValidationError

from jutulgpt.engines.jutuldarcy.installation import Installation
from jutulgpt.engines.protocol import Progress
from jutulgpt.errors import UsageError
from jutulgpt.settings import Settings

_PACKAGES = ("JutulDarcy", "Jutul", "GeoEnergyIO", "MultiComponentFlash")


class Package(BaseModel):
    name: str
    version: str
    folder: Path


class Docstring(BaseModel):
    text: str
    file: str
    line: int


class Method(BaseModel):
    signature: str
    """As the source spells it, with the real defaults."""
    file: str
    line: int
    last_line: int


class Symbol(BaseModel):
    name: str
    module: str
    """The package that exports it, or else the module that defines it."""
    exported: bool
    docstrings: list[Docstring]
    methods: list[Method]

    @property
    def spelling(self) -> str:
        """As a script writes it."""
        return self.name if self.exported else f"{self.module}.{self.name}"

    @property
    def docstring(self) -> str:
        return "\n\n".join(docstring.text.strip() for docstring in self.docstrings)

    @property
    def signatures(self) -> list[str]:
        """The method under the longest docstring comes first."""
        ordered = []
        for docstring in sorted(self.docstrings, key=lambda docstring: -len(docstring.text)):
            below = [each for each in self.methods if each.file == docstring.file and each.line >= docstring.line]
            ordered += below[:1]
        return list(dict.fromkeys(method.signature for method in [*ordered, *self.methods]))


class Catalogue(BaseModel):
    packages: list[Package] = []
    symbols: list[Symbol] = []

    def by_name(self) -> dict[str, Symbol]:
        """Where modules share a name, the public one wins."""
        ranked = sorted(self.symbols, key=lambda symbol: (symbol.exported, bool(symbol.docstrings)))
        return {symbol.name: symbol for symbol in ranked}

    def cite(self, file: str | Path, line: int) -> str:
        for package in self.packages:
            if Path(file).is_relative_to(package.folder):
                return f"{package.name} {package.version} {Path(file).relative_to(package.folder).as_posix()}:{line}"
        return f"{Path(file).name}:{line}"


def installed_state(installation: Installation) -> str:
    """Changes with the packages' versions, and with any edit to one that is used in place. Starts no Julia."""
    project = installation.project
    state: list[object] = [project.folder, Path(__file__).with_name("reflection.jl").read_bytes()]
    for name in filter(project.packages.__contains__, _PACKAGES):
        state.append(project.packages[name])
        if source := project.source_of(name):
            state.append(max((file.stat().st_mtime_ns for file in (source / "src").rglob("*.jl")), default=0))
    return hashlib.sha256(repr(state).encode()).hexdigest()[:16]


def load_catalogue(settings: Settings, state: str, progress: Callable[[Progress], None]) -> Catalogue:
    """Julia is asked once for each `installed_state`."""
    file = settings.cache / "knowledge" / f"catalogue-{state}.json"
    with FileLock(file.with_suffix(".lock")):
        try:
            return Catalogue.model_validate_json(file.read_bytes())
        except (FileNotFoundError, ValidationError):
            progress(Progress(stage="reading JutulDarcy's docstrings"))
            catalogue = _ask_julia(settings)
            file.write_text(catalogue.model_dump_json(), encoding="utf-8")
            return catalogue


def _ask_julia(settings: Settings) -> Catalogue:
    from jutulgpt.engines.jutuldarcy.engine import JutulDarcy
    from jutulgpt.engines.workers.supervisor import WorkerError

    try:
        return Catalogue.model_validate(JutulDarcy(settings).call("jutulgpt.knowledge.reflection:reflect", {}))
    except WorkerError as failure:
        raise UsageError(f"JutulDarcy's docstrings could not be read. {failure}") from failure
