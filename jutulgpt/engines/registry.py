"""The engines and the kinds of program, with what each can do. Code outside this package takes their names from here.

Importing this module loads no engine and no library, so that the command line can list the engines at no cost.
"""

from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from jutulgpt.errors import UsageError

if TYPE_CHECKING:
    from jutulgpt.engines.program import Program
    from jutulgpt.engines.protocol import Engine
    from jutulgpt.settings import Settings

AUTO = "auto"
"""The setting that leaves the choice of an engine to the agent."""


@dataclass(frozen=True)
class ProgramKind:
    """A kind of file that an engine runs."""

    name: str
    """The `kind` in a run's header, the noun in messages, and the language in which fixes are worded."""
    title: str
    """The full name with its article, for use in a sentence."""
    suffix: str
    implementation: str
    """The subclass of `Program`, as `module:Class`."""
    syntax: str = "text"
    """The name of the highlighter for a listing."""
    is_code: bool = False
    """Whether only running the program shows its values and its files.

    Code runs where it lies, the engine makes the edits in the built case, and the files that it read are stored
    afterwards. Any other program is edited in a self-contained copy, and that copy runs.
    """

    def load(self) -> "type[Program]":
        program: type[Program] = resolve_name(self.implementation)
        return program

    def open(self, path: Path) -> "Program":
        """Return the program in a file, which is read only when it is needed."""
        return self.load()(path)


@dataclass(frozen=True)
class EngineInfo:
    """What is known of an engine without loading it."""

    name: str
    """The value of `--engine`, and the `engine` in a run's header."""
    title: str
    implementation: str
    """The class that implements `Engine`, as `module:Class`."""
    runs: tuple[ProgramKind, ...]
    """The kinds of program that the engine runs. It renders a spec as the first."""
    lints: tuple[ProgramKind, ...] = ()
    """The kinds of program that `jutulgpt lint` checks with this engine."""
    runs_written_scripts: bool = False
    """Whether a language model may write scripts for the engine."""
    has_documentation: bool = False
    """Whether `Engine.documentation` supplies pages to search."""
    downloads: bool = False
    """Whether `jutulgpt setup` can download and install the engine."""
    starts_slowly: bool = False
    """Whether it pays to start a worker before the case is ready."""
    dissolves_co2: bool = False
    runtimes: tuple[str, ...] = ()
    """The entries of `Attempt.versions` that name a language's runtime, and not the simulator."""

    def load(self, settings: "Settings") -> "Engine":
        engine: Engine = resolve_name(self.implementation)(settings)
        return engine


class EngineLocations:
    """The settings that say where an engine is installed. `Settings` inherits them."""

    julia: Path | None = None
    """A Julia executable to use in place of juliapkg's."""
    julia_project: Path | None = None
    """A Julia project with JutulDarcy and PythonCall, to use in place of juliapkg's."""
    flow: Path | None = None
    """An OPM `flow` executable to use in place of the opm-simulators wheel."""


_SCRIPT = ProgramKind(
    name="script",
    title="a Julia script",
    suffix=".jl",
    implementation="jutulgpt.engines.jutuldarcy.script:JuliaScript",
    syntax="julia",
    is_code=True,
)
_DECK = ProgramKind(
    name="deck", title="an Eclipse deck", suffix=".DATA", implementation="jutulgpt.engines.decks.program:EclipseDeck"
)
_JUTULDARCY = EngineInfo(
    name="jutuldarcy",
    title="JutulDarcy",
    implementation="jutulgpt.engines.jutuldarcy.engine:JutulDarcy",
    runs=(_SCRIPT, _DECK),
    lints=(_SCRIPT,),
    runs_written_scripts=True,
    has_documentation=True,
    downloads=True,
    starts_slowly=True,
    dissolves_co2=True,
    runtimes=("julia",),
)
_OPM = EngineInfo(name="opm", title="OPM Flow", implementation="jutulgpt.engines.opm.engine:OpmFlow", runs=(_DECK,))

ENGINES = {engine.name: engine for engine in (_JUTULDARCY, _OPM)}
"""The engines by name, in order of preference."""


def engine_named(name: str, settings: "Settings") -> "Engine":
    return ENGINES[name].load(settings)


def first_choice(setting: str) -> EngineInfo:
    """Return the engine that a setting names or, for `auto`, the one that is tried first."""
    return next(iter(ENGINES.values())) if setting == AUTO else ENGINES[setting]


def engines_running(kind: ProgramKind | None) -> list[str]:
    """Return the names of the engines that run a kind of program, in order of preference."""
    return [name for name, engine in ENGINES.items() if kind in engine.runs]


def linter_of(path: Path) -> EngineInfo:
    """Return the engine that lints a file, or raise UsageError."""
    for engine in ENGINES.values():
        if kind_of_file(path) in engine.lints:
            return engine
    kinds = " or ".join(f"{kind.title} ({kind.suffix})" for engine in ENGINES.values() for kind in engine.lints)
    raise UsageError(f"{path} is not {kinds}. Check other input with `jutulgpt run --dry-run`.")


def script_engine() -> EngineInfo:
    """Return the engine for which a language model writes scripts."""
    return next(engine for engine in ENGINES.values() if engine.runs_written_scripts)


def written_kind() -> ProgramKind:
    """Return the kind of program that a language model writes."""
    return script_engine().runs[0]


def documented_engine() -> EngineInfo:
    """Return the engine whose documentation is searched."""
    return next(engine for engine in ENGINES.values() if engine.has_documentation)


def program_kinds() -> dict[str, ProgramKind]:
    """Return, by name, every kind of program that some engine runs."""
    return {kind.name: kind for engine in ENGINES.values() for kind in engine.runs}


def kind_of_file(path: Path | str) -> ProgramKind | None:
    """Return the kind of program that a file is by its name, or None for any other file."""
    suffix = Path(path).suffix.lower()
    return next((kind for kind in program_kinds().values() if kind.suffix.lower() == suffix), None)
