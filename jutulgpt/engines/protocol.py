"""What the agent asks of an engine, and what it gets back."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Protocol

from pydantic import BaseModel

from jutulgpt.engines.case import Case
from jutulgpt.engines.packing import Packed
from jutulgpt.engines.result import Result
from jutulgpt.ledger.edits import Value
from jutulgpt.ledger.findings import Finding

if TYPE_CHECKING:
    from jutulgpt.spec.model import Spec

EngineName = Literal["jutuldarcy", "opm"]


class Job(BaseModel):
    """One attempt at one program."""

    program: Path
    """A script or a deck. What it includes or reads lies where it expects; nothing is written beside a deck."""
    scratch: Path
    """An empty folder for the simulator's own output; the only one that a confined worker can write."""
    changes: dict[str, Value] = {}
    """Ledger keys to change in the built case: an SI value, or a `Scale`."""
    solve: bool = True
    """False builds and audits the first case and stops there."""
    confined: bool = False
    inputs: list[Path] = []
    """Files and folders that a confined job may read, besides the program and the `arrays/` beside it."""
    session: str | None = None
    """Confined jobs with the same name, one run and its repairs, may share a worker."""


class Progress(BaseModel):
    stage: str
    """In words for the screen, such as "starting Julia" or "solving"."""
    time: float = 0.0
    duration: float = 0.0
    cuts: int = 0


FINISHED = Progress(stage="finished")


@dataclass
class Observer:
    """The caller's part in an attempt."""

    admit: Callable[[Case], bool] = lambda case: True
    """Sees each case before its solve. False ends the attempt there."""
    progress: Callable[[Progress], None] = lambda progress: None
    cancel: threading.Event = field(default_factory=threading.Event)


class Simulation(Packed):
    case: Case
    result: Result | None = None
    """None where the case was refused, only planned, or cut off by a failure."""


class Failure(BaseModel):
    kind: Literal["exception", "crash", "exit", "time_limit", "memory_limit", "cancelled", "unavailable"]
    message: str
    """What happened and what to do, with a stack trace trimmed to the program's own lines."""
    line: int | None = None


class Attempt(Packed):
    simulations: list[Simulation] = []
    failure: Failure | None = None
    findings: list[Finding] = []
    """About the program as a whole."""
    output: str = ""
    """The end of what the program and the simulator printed."""
    files: list[Path] = []
    """What the program included or read."""
    versions: dict[str, str] = {}
    threads: int = 1
    manifest: str | None = None
    """The resolved Manifest.toml, without absolute paths."""


class Requirement(BaseModel):
    """One line of `doctor`."""

    name: str
    met: bool
    detail: str
    fix: str | None = None


class Engine(Protocol):
    name: EngineName
    program_name: str
    """The file name of a rendered program."""

    def requirements(self) -> list[Requirement]:
        """Quick, with no worker and no download. The engine is installed when all are met."""

    def install(self, progress: Callable[[Progress], None]) -> None:
        """Install what is missing, or raise UsageError with the cause."""

    def unsupported(self, spec: "Spec") -> list[Finding]:
        """An error for each piece of the spec's physics that this engine cannot do. Needs no installation."""

    def unsupported_in_deck(self, deck: Path) -> list[Finding]:
        """An error for each keyword that affects the physics and that this engine would ignore or fail on."""

    def render(self, spec: "Spec", folder: Path) -> Path:
        """Write the program into a folder whose `arrays/` the spec has filled. Needs no installation."""

    def lint(self, program: Path, confined: bool = False, observer: Observer | None = None) -> list[Finding]:
        """Check a program without running it. A linter that fails reports an error."""

    def run(self, job: Job, observer: Observer) -> Attempt:
        """Run in a supervised worker. What goes wrong there is the attempt's `failure`, not an exception."""

    def end_session(self, session: str) -> None:
        """Stop the confined worker that served a run and its repairs."""

    def warm(self, confined: bool = False) -> None:
        """Start a worker in the background, unless one is ready."""

    def side_by_side(self) -> int:
        """How many cases this machine's cores and memory can hold at once."""
