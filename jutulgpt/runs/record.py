"""A run's folder. Every file appears whole or not at all, and run.json, which vouches for the rest, comes last."""

import hashlib
import os
import re
import secrets
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, Field, TypeAdapter, ValidationError

from jutulgpt.engines.case import Case
from jutulgpt.engines.packing import Packed
from jutulgpt.engines.protocol import EngineName
from jutulgpt.engines.registry import ProgramKind, kind_of_file, program_kinds, written_kind
from jutulgpt.engines.result import Result
from jutulgpt.errors import UsageError, decoded
from jutulgpt.ledger.edits import Value
from jutulgpt.ledger.entries import Entry
from jutulgpt.ledger.findings import CheckStatus, Finding, Verdict
from jutulgpt.limits import MAX_THREADS
from jutulgpt.runs.solved import Solved
from jutulgpt.settings import one_of

FORMAT = 1
InputKind = Annotated[str, one_of(lambda: ["request", "spec", *program_kinds()])]

LEDGER = TypeAdapter(list[Entry])
FINDINGS = TypeAdapter(list[Finding])
HASHES = TypeAdapter(dict[str, str])
OUTSIDE_FILES = "outside_files.json"
_RESTORE = "Copy the run from its source again, or run its input again."
_UNANSWERED: dict[Verdict | None, str] = {
    "planned": "There is no answer yet: the case was checked, and not solved.",
    "invalid": "There is no answer: a check found an error, which the findings name.",
    "failed": "There is no answer: the run failed, and the findings say why.",
    "unclear": "There is no answer: the input is unclear, and the findings say where.",
    None: "There is no answer yet: the run has not finished.",
}
AnyPacked = TypeVar("AnyPacked", bound=Packed)


def _inside(name: str) -> str:
    if Path(name).is_absolute() or ".." in Path(name).parts or "\0" in name:
        raise ValueError(f"it names {name!r}, which is not in the run's folder")
    return name


FileName = Annotated[str, AfterValidator(_inside)]


class Header(BaseModel):
    """The contents of run.json. Paths are relative to the run's folder."""

    format: int = FORMAT
    created: datetime
    input: str
    kind: InputKind
    case: int = 1
    """The number of this case among those of its input."""
    label: str | None = None
    """A variant's name."""
    verdict: Verdict | None = None
    """The verdict, or None until the run is finished."""
    engine: EngineName | None = None
    program: FileName | None = None
    author: Literal["user", "renderer", "model"] = "user"
    """Who wrote the program."""
    untrusted: bool = False
    """The program came from a model, an MCP client or a received run, so it only ever runs confined.

    False grants nothing: see `runs.trust`.
    """
    simulation: int = 1
    """Which of the program's simulations this is."""
    changes: dict[str, Value] = {}
    """What was changed in the built case, as `Job.changes`."""
    threads: int = Field(default=1, ge=1, le=MAX_THREADS)
    """The number of threads in the solve. Another number gives a slightly different result."""
    waivers: dict[str, str] = {}
    checks: list[CheckStatus] = []
    """Each check that applies to the case, as passed, failed or not checked. Older runs have none."""
    metrics: dict[str, float] = {}
    answer: str | None = None
    """A valid run's answer to its question, or its headline result. Older runs have none."""
    versions: dict[str, str] = {}
    hashes: dict[FileName, str] = {}

    @property
    def program_kind(self) -> ProgramKind:
        """The kind of the stored program. Its file's name decides, as it does for an engine, whatever `kind` says."""
        return kind_of_file(self.program or "") or program_kinds().get(self.kind) or written_kind()


class _Format(BaseModel):
    format: int


def write_whole(path: Path, content: str | bytes) -> None:
    """Write beside the target and rename, so that a kill or a full disk leaves the old file or the new one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{secrets.token_hex(4)}.partial")
    try:
        with partial.open("wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def new_folder_name(name: str) -> str:
    """Return a name for a run's folder that sorts by time, and cannot collide with another command's."""
    slug = re.sub(r"[^a-z0-9]+", "-", name.lower())[:40].strip("-") or "run"
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{slug}-{secrets.token_hex(3)}"


class Run:
    """A run's folder, read as it is needed."""

    def __init__(self, folder: Path | str) -> None:
        self.folder = Path(folder)
        if not (self.folder / "run.json").is_file():
            raise UsageError(f"{folder} is not a run's folder: it has no run.json. `jutulgpt runs` lists the runs.")
        self.stored_header = self._bytes("run.json")
        """The bytes that `header` was read from."""
        if (found := self._parsed("run.json", self.stored_header, TypeAdapter(_Format)).format) > FORMAT:
            raise UsageError(f"{folder} has format {found}, and this JutulGPT reads up to {FORMAT}. Upgrade JutulGPT.")
        self.header: Header = self._parsed("run.json", self.stored_header, TypeAdapter(Header))

    def __repr__(self) -> str:
        return f"Run({str(self.folder)!r}, verdict={self.header.verdict!r})"

    def _bytes(self, name: str) -> bytes:
        path = self.folder / name
        if not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(self.folder)):
            raise UsageError(f"{path} is a link to a place outside the run, so it is not read. Put the file there.")
        try:
            return path.read_bytes()
        except OSError as problem:
            raise UsageError(f"Cannot read {path}: {problem.strerror}. {_RESTORE}") from None

    def _has(self, name: str) -> bool:
        """Return whether the run has a file. One that was recorded and is missing counts, so that reading says so."""
        return name in self.header.hashes or (self.folder / name).is_file()

    def _parsed(self, name: str, content: bytes, adapter: TypeAdapter[Any]) -> Any:
        try:
            return adapter.validate_json(content)
        except ValidationError as error:
            raise UsageError(f"{self.folder / name} is damaged: {error.errors()[0]['msg']}. {_RESTORE}") from None

    def _read(self, name: str, adapter: TypeAdapter[Any], absent: Any) -> Any:
        return self._parsed(name, self._bytes(name), adapter) if self._has(name) else absent

    def _unpacked(self, name: str, kind: type[AnyPacked]) -> AnyPacked | None:
        if not self._has(name):
            return None
        content = self._bytes(name)
        try:
            return kind.from_bytes(content)
        except ValueError:
            raise UsageError(f"{self.folder / name} is damaged, and cannot be read. {_RESTORE}") from None

    def text(self, name: str | None) -> str | None:
        """Return one of the run's text files, or None if it has no such file."""
        if name is None or not (self.folder / name).is_file():
            return None
        return decoded(self._bytes(name))

    @property
    def header_hash(self) -> str:
        return hashlib.sha256(self.stored_header).hexdigest()

    @cached_property
    def ledger(self) -> list[Entry]:
        return list(self._read("ledger.json", LEDGER, []))

    @cached_property
    def plan(self) -> list[Entry]:
        """The entries that the spec was planned from and to; none for a script or a deck."""
        return list(self._read("plan.json", LEDGER, []))

    @cached_property
    def findings(self) -> list[Finding]:
        return list(self._read("findings.json", FINDINGS, []))

    @cached_property
    def outside_files(self) -> dict[str, str]:
        """The hash of each file that the script read and the run does not hold, by its path from the script."""
        return dict(self._read(OUTSIDE_FILES, HASHES, {}))

    @cached_property
    def case(self) -> Case | None:
        return self._unpacked("case.npz", Case)

    @cached_property
    def result(self) -> Result | None:
        return self._unpacked("result.npz", Result)

    @cached_property
    def solved(self) -> Solved | None:
        """The case, the result and the ledger together, or None where no step was solved."""
        if self.case is None or self.result is None or not self.result.times.size:
            return None
        return Solved.of(self.case, self.result, self.ledger)

    @property
    def first_folder(self) -> Path:
        """That of the first case of the same input. Later cases are NAME-2, NAME-3 beside it."""
        case = self.header.case
        return self.folder.with_name(self.folder.name.removesuffix(f"-{case}")) if case > 1 else self.folder

    @property
    def request(self) -> str | None:
        return self.text("request.txt")

    @property
    def answer(self) -> str | None:
        """A sentence or two that answer the run's question, or say why nothing can."""
        return _UNANSWERED.get(self.header.verdict, self.header.answer)

    @property
    def program(self) -> str | None:
        return self.text(self.header.program)

    def as_json(self) -> dict[str, Any]:
        """Return the line that `--json` prints."""
        header = self.header
        return {
            "input": header.input,
            "case": header.case,
            **({"label": header.label} if header.label else {}),
            "run": str(self.folder),
            "engine": header.engine,
            "verdict": header.verdict,
            "answer": self.answer,
            "findings": FINDINGS.dump_python(self.findings, mode="json", exclude_none=True),
            "checks": [check.model_dump() for check in header.checks],
            "ledger": [entry.model_dump(mode="json", exclude={"origin"}) for entry in self.ledger],
            "metrics": header.metrics,
        }
