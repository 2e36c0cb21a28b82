"""What the graph is asked to do, what it knows so far, and who is listening."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field

from jutulgpt.engines.protocol import EngineName, Progress
from jutulgpt.ledger.entries import Entry
from jutulgpt.ledger.findings import Finding, Verdict
from jutulgpt.runs.record import Header, InputKind
from jutulgpt.settings import Settings


class Task(BaseModel):
    """One input. It gives one run for each of its variants or simulations."""

    input: str
    kind: InputKind
    folder: Path
    """The first run's folder. The others lie beside it."""
    text: str | None = None
    """A request or, beside a `path` or a `parent`, a change to that in words."""
    path: Path | None = None
    parent: Path | None = None
    """A finished run to start from."""
    base: Path = Field(default_factory=Path.cwd)
    """Where the files that a request or a spec names are looked for."""
    edits: list[Entry] = []
    """Ledger keys to override: an SI value, or {"times": factor}."""
    keep_assumptions: bool = False
    """Hold the parent's assumed values, as a study must, in place of assuming them anew to suit the edits."""
    waivers: dict[str, str] = {}
    engine: Literal["auto", "jutuldarcy", "opm"] = "auto"
    label: str | None = None
    dry_run: bool = False
    untrusted: bool = False
    report: bool = True
    """False leaves out the figures, the report and the VTK files, which `show` can make later."""
    problem: str | None = None
    """Why the input could not be read. In a batch that is one failed case, not the end of all."""
    created: datetime = Field(default_factory=lambda: datetime.now(UTC))

    @property
    def workspace(self) -> Path:
        """What `resume` needs. It is removed when the task is finished."""
        return self.folder / ".progress"

    def case_folder(self, number: int) -> Path:
        return self.folder if number == 1 else self.folder.with_name(f"{self.folder.name}-{number}")


class Outcome(BaseModel):
    """How one simulation of a program fared."""

    verdict: Verdict
    findings: list[Finding]
    ledger: list[Entry]


class Draft(BaseModel):
    """One variant on its way to a verdict."""

    kind: InputKind
    label: str | None = None
    given: list[Entry] = []
    """What the spec is planned from."""
    base: Path = Path()
    """Where the files that `given` names are looked for."""
    source: Path | None = None
    """The user's script or deck."""
    only: int | None = None
    """Which of the script's simulations to record; by default, all."""
    edits: list[Entry] = []
    """Overrides that are applied to the built case or the deck, not to a spec."""
    ledger: list[Entry] = []
    """What is known before an engine builds the case."""
    findings: list[Finding] = []
    engine: EngineName | None = None
    program: Path | None = None
    author: Literal["user", "renderer", "model"] = "user"
    untrusted: bool = False
    round: int = 0
    """Attempts made."""
    repairs: list[Entry] = []
    outcomes: list[Outcome] = []
    """Of the last attempt; empty while another is due."""

    @property
    def changes(self) -> dict[str, Any]:
        """A deck's edits are made in its copy."""
        return {} if self.kind == "deck" else {edit.key: edit.value for edit in self.edits}

    def ended(self, verdict: Verdict, *findings: Finding) -> "Draft":
        """With a verdict that no engine was needed for."""
        outcome = Outcome(verdict=verdict, findings=[*self.findings, *findings], ledger=self.ledger)
        return self.model_copy(update={"outcomes": [outcome]})


class State(BaseModel):
    task: Task
    drafts: list[Draft] = []
    """Those still to finish, the one at hand first."""
    finished: int = 0
    """Runs recorded."""

    @property
    def draft(self) -> Draft:
        return self.drafts[0]

    @property
    def folder(self) -> Path:
        return self.task.case_folder(self.finished + 1)

    @property
    def attempt_file(self) -> Path:
        return self.task.workspace / f"attempt-{self.finished + 1}-{self.draft.round}.npz"

    def with_draft(self, draft: Draft) -> dict[str, Any]:
        return {"drafts": [draft, *self.drafts[1:]]}

    def header(self) -> Header:
        """Of the run at hand, as far as it is known."""
        task = self.task
        known = self.drafts[0] if self.drafts else Draft(kind=task.kind)
        return Header(
            created=task.created,
            input=task.input,
            kind=known.kind,
            case=self.finished + 1,
            label=known.label or task.label,
            engine=known.engine,
            author=known.author,
            untrusted=known.untrusted,
            changes=known.changes,
            waivers=task.waivers,
        )


@dataclass
class Context:
    """What differs between the chat, a batch, MCP and the Python API."""

    settings: Settings
    progress: Callable[[Task, Progress], None] = lambda task, progress: None
    answer: Callable[[Any], Any] | None = None
    """Answers the graph's questions. None where nobody is there to ask."""
    cancel: threading.Event = field(default_factory=threading.Event)


class CancelledError(Exception):
    """The user stopped the task. It can be resumed."""
