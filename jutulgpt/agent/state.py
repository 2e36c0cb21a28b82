"""What the graph is asked to do, what it knows so far, and who is listening.

Stored checkpoints name `State`, `Task` and `Draft` by module and class, so those keep their names and their fields.
"""

import re
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field

from jutulgpt.engines.program import Program
from jutulgpt.engines.protocol import EngineName, Progress
from jutulgpt.engines.registry import AUTO, ProgramKind, program_kinds
from jutulgpt.ledger.entries import Entry
from jutulgpt.ledger.findings import CheckStatus, Finding, Verdict
from jutulgpt.planning.planner import Plan, plan
from jutulgpt.runs.record import Header, InputKind
from jutulgpt.settings import EngineSetting, Settings


class Task(BaseModel):
    """One input. It gives one run for each of its variants or simulations."""

    input: str
    kind: InputKind
    folder: Path
    """The first run's folder. The others lie beside it."""
    text: str | None = None
    """A request or, beside a `path` or a `parent`, a change to that in words."""
    change: str = ""
    """The end of a request's `text`, where that changes what the words before it state."""
    path: Path | None = None
    parent: Path | None = None
    """A finished run to start from."""
    parent_hash: str | None = None
    """The hash of the parent's run.json when it was decided whether to trust its program."""
    origin: Path | None = None
    """Where the user's own script lies, of which the parent may hold a copy. Its project and its files are there."""
    outside_files: list[str] = []
    """The files that the parent holds only the hashes of, by their paths from the script."""
    keep_outside_files: bool = False
    copies: Path | None = None
    """A folder of the user's own for scripts that are run as copies, so that a shared run holds none of those."""
    base: Path = Field(default_factory=Path.cwd)
    """Where the files that a request or a spec names are looked for."""
    edits: list[Entry] = []
    """Ledger keys to override: an SI value, or a `Scale`."""
    keep_assumptions: bool = False
    """Whether to hold the parent's assumed values, as a study must, in place of assuming them anew for the edits."""
    waivers: dict[str, str] = {}
    engine: EngineSetting = AUTO
    label: str | None = None
    attachments: list[Path] = []
    write: Literal["auto", "model"] = "auto"
    """Whether a language model writes the script even where the spec could."""
    replies_from: list[Path] | None = None
    """The runs whose logged replies stand in for the language model."""
    dry_run: bool = False
    untrusted: bool = False
    report: bool = True
    """Whether to write the figures, the report and the VTK files. `show` can make them later."""
    problem: str | None = None
    """Why the input could not be read. In a batch that is one failed case, not the end of all."""
    created: datetime = Field(default_factory=lambda: datetime.now(UTC))

    @property
    def workspace(self) -> Path:
        """The folder with what `resume` needs. It is removed when the task is finished."""
        return self.folder / ".progress"

    @property
    def private(self) -> Path:
        """The folder for working copies of scripts and their files. It is removed when the task is finished."""
        return self.copies or self.workspace

    @property
    def readable(self) -> list[Path]:
        """The copies that a confined script may read."""
        return [path for path in (self.private / "program", self.private / "written") if path.exists()]

    def case_folder(self, number: int) -> Path:
        return self.folder if number == 1 else self.folder.with_name(f"{self.folder.name}-{number}")


class Outcome(BaseModel):
    """How one simulation of a program fared."""

    verdict: Verdict
    findings: list[Finding]
    ledger: list[Entry]
    checks: list[CheckStatus] = []


class Writing(BaseModel):
    """The state of a language model's work on a script."""

    request: str
    demands: list[str] = []
    """The parts of the request that a spec cannot state."""
    original: str | None = None
    """The script to be changed."""
    original_ledger: list[Entry] = []
    """The values of the case that the original builds."""
    users_script: bool = False
    """Whether the user wrote the original, and so every line that is not changed."""
    changed_lines: list[int] = []
    conversation: list[dict[str, Any]] = []
    feedback: str = ""
    fault: Finding | None = None
    faulty_script: str = ""
    substance: dict[str, Any] | None = None
    """The schedule and the physics of an earlier attempt, which a repair must keep."""


class Draft(BaseModel):
    """One variant on its way to a verdict."""

    kind: InputKind
    label: str | None = None
    given: list[Entry] = []
    """The entries from which the spec is planned."""
    overriding: list[str] = []
    """The keys of `given` that replace others which say the same thing in another way."""
    base: Path = Path()
    """Where the files that `given` names are looked for."""
    source: Path | None = None
    """The user's script or deck."""
    only: int | None = None
    """Which of the script's simulations to record; by default, all."""
    edits: list[Entry] = []
    """Overrides that are applied to the built case or the deck, not to a spec."""
    terms: list[Entry] = []
    """A script's or a deck's question, economics and permit. A spec has them among its own keys."""
    ledger: list[Entry] = []
    """The entries that are known before an engine builds the case."""
    findings: list[Finding] = []
    checks: list[CheckStatus] = []
    """The checks that were made before any engine started."""
    engine: EngineName | None = None
    program: Path | None = None
    author: Literal["user", "renderer", "model"] = "user"
    untrusted: bool = False
    consented: bool = False
    """The user has allowed this untrusted program to run unconfined."""
    writing: Writing | None = None
    round: int = 0
    """The number of attempts that have been made."""
    repairs: list[Entry] = []
    outcomes: list[Outcome] = []
    """The outcomes of the last attempt, or none while another attempt is due."""

    @property
    def program_kind(self) -> ProgramKind | None:
        """The kind of the user's or the model's program, or None where a spec is rendered."""
        return program_kinds().get(self.kind)

    @property
    def runs_as_copy(self) -> bool:
        """Whether the program is edited in a self-contained copy in the run's folder, and that copy runs."""
        return self.program_kind is not None and not self.program_kind.is_code

    @property
    def changes(self) -> dict[str, Any]:
        """The edits that the engine must make in the built case, because no copy holds them."""
        return {} if self.runs_as_copy else {edit.key: edit.value for edit in self.edits}

    def source_program(self) -> Program:
        """Return the program in `source`."""
        assert self.program_kind is not None and self.source is not None
        return self.program_kind.open(self.source)

    def plan(self) -> Plan:
        return plan([*self.given, *self.repairs], self.base, self.overriding)

    def updated(self, **fields: Any) -> "Draft":
        """Return a copy of the draft with other values for these fields."""
        return self.model_copy(update=fields)

    def noting(self, *findings: Finding) -> "Draft":
        """Return the draft with more findings, which its outcomes get too."""
        outcomes = [o.model_copy(update={"findings": [*o.findings, *findings]}) for o in self.outcomes]
        return self.updated(findings=[*self.findings, *findings], outcomes=outcomes)

    def ended(self, verdict: Verdict, *findings: Finding) -> "Draft":
        """Return the draft with a verdict for which no engine was needed."""
        outcome = Outcome(verdict=verdict, findings=[*self.findings, *findings], ledger=self.ledger, checks=self.checks)
        return self.updated(outcomes=[outcome])


class State(BaseModel):
    task: Task
    drafts: list[Draft] = []
    """The drafts that are still to finish, with the current one first."""
    finished: int = 0
    """The number of runs that have been recorded."""

    @property
    def draft(self) -> Draft:
        return self.drafts[0]

    @property
    def folder(self) -> Path:
        return self.task.case_folder(self.finished + 1)

    @property
    def attempt_file(self) -> Path:
        return self.task.workspace / f"attempt-{self.finished + 1}-{self.draft.round}.npz"

    @property
    def readable(self) -> list[Path]:
        """The folders that the current program may read if it is confined."""
        return [self.folder / "program"] if self.draft.runs_as_copy else self.task.readable

    @property
    def is_for_mpi(self) -> bool:
        return bool(self.draft.writing and re.search(r"\bMPI\b", self.task.text or "", re.I))

    def with_draft(self, draft: Draft) -> dict[str, Any]:
        return {"drafts": [draft, *self.drafts[1:]]}

    def header(self) -> Header:
        """Return the header of the current run, as far as it is known."""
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
    """A function that answers the graph's questions, or None where nobody is there to ask."""
    cancel: threading.Event = field(default_factory=threading.Event)
    vouch: Callable[[Path], None] = lambda file: None
    """A function that notes a file that a resumed run may rely on. `run_task` supplies it."""


class CancelledError(Exception):
    """The user stopped the task. It can be resumed."""
