"""What the installed simulator defines: its symbols, with their docstrings and real signatures."""

from collections.abc import Callable
from pathlib import Path

from filelock import FileLock
from pydantic import BaseModel, ValidationError

from jutulgpt.engines.protocol import Documentation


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
    """The signature as the source spells it, with the real defaults."""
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
        """The name as a script writes it."""
        return self.name if self.exported else f"{self.module}.{self.name}"

    @property
    def docstring(self) -> str:
        return "\n\n".join(docstring.text.strip() for docstring in self.docstrings)

    @property
    def signatures(self) -> list[str]:
        """The methods' signatures, with the one under the longest docstring first."""
        ordered = []
        for docstring in sorted(self.docstrings, key=lambda docstring: -len(docstring.text)):
            below = [each for each in self.methods if each.file == docstring.file and each.line >= docstring.line]
            ordered += below[:1]
        return list(dict.fromkeys(method.signature for method in [*ordered, *self.methods]))


class Catalogue(BaseModel):
    packages: list[Package] = []
    symbols: list[Symbol] = []
    simulator: str = ""
    """The simulator's own package, whose symbols are the likeliest to be wanted."""
    framework: str = ""
    """The general package under the simulator, which exports much that a modeller never uses."""
    peripheral: tuple[str, ...] = ()
    """The packages of which only the exported and documented symbols are searched."""

    def by_name(self) -> dict[str, Symbol]:
        """Return the symbols by name. Where modules share a name, the public one wins."""
        ranked = sorted(self.symbols, key=lambda symbol: (symbol.exported, bool(symbol.docstrings)))
        return {symbol.name: symbol for symbol in ranked}

    def cite(self, file: str | Path, line: int) -> str:
        for package in self.packages:
            if Path(file).is_relative_to(package.folder):
                return f"{package.name} {package.version} {Path(file).relative_to(package.folder).as_posix()}:{line}"
        return f"{Path(file).name}:{line}"


def load_catalogue(documentation: Documentation, file: Path, on_read: Callable[[], None]) -> Catalogue:
    """Return the catalogue in a cache file. Where there is none, call `on_read`, ask the engine and write the file."""
    with FileLock(file.with_suffix(".lock")):
        try:
            return Catalogue.model_validate_json(file.read_bytes())
        except (FileNotFoundError, ValidationError):
            on_read()
            catalogue = Catalogue.model_validate(documentation.catalogue())
            file.write_text(catalogue.model_dump_json(), encoding="utf-8")
            return catalogue
