"""What the agent asks of an engine, and what it gets back."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Protocol

from pydantic import BaseModel

from jutulgpt.engines.case import Case
from jutulgpt.engines.packing import Packed
from jutulgpt.engines.registry import ENGINES
from jutulgpt.engines.result import Result
from jutulgpt.ledger.edits import Value
from jutulgpt.ledger.findings import Finding
from jutulgpt.settings import one_of

if TYPE_CHECKING:
    from jutulgpt.spec.model import Spec

EngineName = Annotated[str, one_of(lambda: ENGINES)]


class Job(BaseModel):
    """One attempt at one program."""

    program: Path
    """A script or a deck. What it includes or reads lies where it expects; nothing is written beside a deck."""
    scratch: Path
    """An empty folder for the simulator's own output; the only one that a confined worker can write."""
    changes: dict[str, Value] = {}
    """The ledger keys to change in the built case, each with an SI value or a `Scale`."""
    solve: bool = True
    """Whether to solve. If not, the first case is built and audited, and the attempt stops there."""
    confined: bool = False
    inputs: list[Path] = []
    """The files and folders that a confined job may read, besides the program and the `arrays/` beside it."""
    session: str | None = None
    """A name for one run and its repairs. Confined jobs with the same name may share a worker."""


class Progress(BaseModel):
    stage: str
    """What is being done, in words for the screen such as "starting Julia" or "solving"."""
    time: float = 0.0
    duration: float = 0.0
    cuts: int = 0


FINISHED = Progress(stage="finished")


@dataclass
class Observer:
    """The caller's part in an attempt."""

    admit: Callable[[Case], bool] = lambda case: True
    """A function that sees each case before its solve, and ends the attempt there by returning False."""
    progress: Callable[[Progress], None] = lambda progress: None
    cancel: threading.Event = field(default_factory=threading.Event)


class Simulation(Packed):
    case: Case
    result: Result | None = None
    """The result, or None where the case was refused, only planned, or cut off by a failure."""


class Failure(BaseModel):
    kind: Literal["exception", "crash", "exit", "time_limit", "memory_limit", "cancelled", "unavailable"]
    message: str
    """What happened and what to do, with a stack trace trimmed to the program's own lines."""
    line: int | None = None


class Attempt(Packed):
    simulations: list[Simulation] = []
    failure: Failure | None = None
    findings: list[Finding] = []
    """The findings about the program as a whole."""
    output: str = ""
    """The end of what the program and the simulator printed."""
    files: list[Path] = []
    """The files that the program included or read."""
    versions: dict[str, str] = {}
    threads: int = 1
    manifest: str | None = None
    """The resolved Manifest.toml, without absolute paths."""


class Requirement(BaseModel):
    """Something that an engine needs, which `doctor` shows as one line."""

    name: str
    met: bool
    detail: str
    fix: str | None = None


class Documentation(Protocol):
    """An installed simulator's own documentation."""

    shortfall: str | None
    """Why the simulator is not there to be asked, or None if it is."""

    def state(self) -> str:
        """Return a hash that changes whenever the documentation may have. This starts no worker."""

    def catalogue(self) -> dict[str, Any]:
        """Return the packages and their symbols, as the fields of the knowledge base's `Catalogue`."""


class Engine(Protocol):
    """A simulator. An engine subclasses this, takes the settings, and has an entry in `registry.ENGINES`."""

    name: str
    program_name: str
    """The file name of a rendered program."""

    def requirements(self) -> list[Requirement]:
        """Return what the engine needs, with no worker and no download. It is installed when all are met."""

    def install(self, progress: Callable[[Progress], None], retry: bool = False) -> None:
        """Install what is missing, or raise UsageError. With `retry`, repeat a download that has just failed."""

    def unsupported(self, spec: "Spec") -> list[Finding]:
        """Return an error for each piece of a spec's physics that the engine cannot do. This needs no installation."""

    def unsupported_in_deck(self, deck: Path) -> list[Finding]:
        """Return an error for each keyword that affects the physics and that the engine would ignore or fail on."""

    def render(self, spec: "Spec", folder: Path) -> Path:
        """Write the program into a folder whose `arrays/` the spec has filled. This needs no installation."""

    def lint(self, program: Path, confined: bool = False, observer: Observer | None = None) -> list[Finding]:
        """Check a program without running it. A linter that fails reports an error."""

    def run(self, job: Job, observer: Observer) -> Attempt:
        """Run in a supervised worker. What goes wrong there is the attempt's `failure`, not an exception."""

    def end_session(self, session: str) -> None:
        """Stop the confined worker that served a run and its repairs."""

    def warm(self, confined: bool = False) -> None:
        """Start a worker in the background, unless one is ready."""

    def side_by_side(self) -> int:
        """Return how many cases this machine's cores and memory can hold at once."""

    def with_packages(self, manifest: str, progress: Callable[[Progress], None]) -> "Engine":
        """Return the engine on the package versions of a stored `Attempt.manifest`, and install those if need be."""
        return self

    def documentation(self) -> Documentation | None:
        """Return the installed documentation, where the registry says that the engine has some."""
        return None
