"""Unfinished work on disk. It is taken up only as this user wrote it, and in whatever place it now lies."""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeVar

from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from pydantic import BaseModel, TypeAdapter, ValidationError

from jutulgpt.agent.state import Draft, State, Task
from jutulgpt.engines.registry import kind_of_file
from jutulgpt.errors import UsageError
from jutulgpt.hashing import file_hash
from jutulgpt.runs.record import Run
from jutulgpt.runs.sealing import require_no_links
from jutulgpt.runs.trust import OwnRecord
from jutulgpt.settings import Settings

T = TypeVar("T")
CHECKPOINTED = [(kind.__module__, kind.__name__) for kind in (State, Task, Draft)]


def cannot_resume(folder: Path, cause: str) -> UsageError:
    return UsageError(
        f"{folder} cannot be resumed: {cause}. Give its input to `jutulgpt run` again. "
        "In a batch, delete this folder and resume the batch."
    )


def read_own(path: Path, adapter: TypeAdapter[T], settings: Settings) -> tuple[T, OwnRecord]:
    """Read stored tasks. They name files to read, write and run, so only those that this user wrote are taken."""
    try:
        record = OwnRecord(content := path.read_bytes(), settings)
        if record.exists():
            return adapter.validate_json(content), record
    except (OSError, ValidationError):
        pass
    raise UsageError(
        f"{path} is damaged, or is not one that you started on this machine and left unfinished, so it is not resumed. "
        "Give the input to `jutulgpt run` again."
    )


def relocated(value: T, old: Path, new: Path) -> T:
    """Return tasks or drafts with their paths as they are now that a run's folder has moved from `old` to `new`."""
    found: Any = value
    if old == new:
        return value
    if isinstance(value, Path):
        found = _moved(value, old, new)
    elif isinstance(value, BaseModel):
        found = value.model_copy(update=relocated(dict(value), old, new))
    elif isinstance(value, dict):
        found = {key: relocated(item, old, new) for key, item in value.items()}
    elif isinstance(value, list):
        found = [relocated(item, old, new) for item in value]
    result: T = found
    return result


def _moved(path: Path, old: Path, new: Path) -> Path:
    """Return a path's new place. A missing input may have moved too, but a program found so could be another's."""
    if path.is_relative_to(old.parent) and path != old.parent:
        name, *rest = path.relative_to(old.parent).parts
        stem, _, case = name.rpartition("-")
        if name == old.name:
            return new.joinpath(*rest)
        if stem == old.name and case.isdigit():
            return new.with_name(f"{new.name}-{case}").joinpath(*rest)
    if path.exists() or kind_of_file(path) or not path.is_absolute():
        return path
    candidate = Path(os.path.normpath(new / os.path.relpath(path, old)))
    return candidate if candidate.exists() else path


class Checkpoint(JsonPlusSerializer):
    """Writes the graph's state for LangGraph, and notes each piece of it, and each file that it relies on, as own."""

    def __init__(self, task: Task, record: OwnRecord) -> None:
        super().__init__(allowed_msgpack_modules=CHECKPOINTED)
        self._task, self._record, self._known = task, record, set(record.lines())

    def dumps_typed(self, obj: Any) -> tuple[str, bytes]:
        kind, data = super().dumps_typed(obj)
        placed = os.fsencode(self._task.folder) + b"\0" + data
        self._note([_piece_hash(kind, placed)])
        return kind, placed

    def loads_typed(self, data: tuple[str, bytes]) -> Any:
        kind, placed = data
        if not isinstance(placed, bytes) or _piece_hash(kind, placed) not in self._known:
            raise cannot_resume(self._task.folder, "its checkpoint is damaged or was altered")
        folder, _, packed = placed.partition(b"\0")
        return relocated(super().loads_typed((kind, packed)), Path(os.fsdecode(folder)), self._task.folder)

    def vouch(self, *files: Path) -> None:
        """Note files that this process has written in the task's folders."""
        self._note(line for file in files for line in (self._name(file), self._line(file)))

    def vouch_for_program(self, state: State) -> None:
        self.vouch(*(file for file in _program_files(state) if file.is_file()))

    def require_unaltered(self, state: State, next_steps: tuple[str, ...]) -> None:
        """Refuse to go on from files that are not the ones that were written."""
        task = self._task
        self._require_case_folders(state)
        for attempt in task.workspace.glob("attempt-*.npz"):
            if self._line(attempt) not in self._known:
                attempt.unlink()
        if not state.drafts:
            return
        draft = state.draft
        if draft.outcomes and self._name(state.attempt_file) in self._known and not state.attempt_file.exists():
            raise cannot_resume(task.folder, f"its solve, {state.attempt_file.name}, is missing or damaged")
        if draft.source and not draft.source.exists() and draft.program in (None, draft.source):
            raise cannot_resume(task.folder, f"{draft.source} is no longer there")
        if next_steps == ("act",) and draft.author == "renderer":
            return  # A repair renders the program again, and may have been cut off while it did.
        for file in _program_files(state):
            if not file.is_file() or self._line(file) not in self._known:
                raise cannot_resume(task.folder, f"{file} is not as it was written")

    def _require_case_folders(self, state: State) -> None:
        """Refuse to go on if a finished case is missing, or if another run has the name of a case to come."""
        task = self._task
        for case in range(1, state.finished + len(state.drafts) + 1):
            require_no_links(folder := task.case_folder(case))
            is_run = (folder / "run.json").is_file()
            if case <= state.finished and not is_run:
                raise cannot_resume(task.folder, f"its case {folder} is missing")
            if is_run and Run(folder).header.created != task.created:
                raise UsageError(f"{task.folder} needs the name {folder.name} for a case, and another run has it.")

    def _note(self, lines: Iterable[str]) -> None:
        if new := set(lines) - self._known:
            self._record.add(*new)
            self._known |= new

    def _name(self, file: Path) -> str:
        """Return a name for a file in any of the task's folders that holds wherever those are moved."""
        return os.path.relpath(file, self._task.folder.parent).removeprefix(self._task.folder.name)

    def _line(self, file: Path) -> str:
        return f"{file_hash(file)} {self._name(file)}"


def _piece_hash(kind: str, data: bytes) -> str:
    return hashlib.sha256(f"{kind}\0".encode() + data).hexdigest()


def _program_files(state: State) -> list[Path]:
    """Return the program and its inputs, if they lie in the run's folder: a rendered program or a deck's copy."""
    folder, program = state.folder, state.draft.program if state.drafts else None
    if program is None or not program.is_relative_to(folder) or program.is_relative_to(state.task.workspace):
        return []
    if program.parent == folder:
        return [program, folder / "spec.yaml", *(file for file in folder.glob("arrays/*") if file.is_file())]
    return [program, *(file for file in folder.glob("program/**/*") if file.is_file())]
