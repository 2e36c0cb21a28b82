"""A task with the files that it reads, and its runs on their way back. Neither holds a key or a variable."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from jutulgpt.agent.overrides import is_file_key
from jutulgpt.agent.reading.edits import read_edit
from jutulgpt.agent.reading.rules import read_request
from jutulgpt.agent.state import Task
from jutulgpt.engines.program import NotPortableError, beside, is_absolute
from jutulgpt.engines.registry import program_kinds
from jutulgpt.errors import UsageError
from jutulgpt.formats.includes import included_files
from jutulgpt.ledger.entries import Entry
from jutulgpt.runs.record import OUTSIDE_FILES, Run, write_whole
from jutulgpt.runs.sealing import altered_files
from jutulgpt.runs.trust import remember_run
from jutulgpt.runs.versions import own_versions
from jutulgpt.settings import Settings
from jutulgpt.spec.assignments import parse_block
from jutulgpt.spec.fields import DataFile
from jutulgpt.spec.files import ARRAYS, locate
from jutulgpt.spec.yaml_files import read_spec

SENT_SETTINGS = {"engine", "threads", "time_limit", "memory_limit", "rounds"}
"""The settings that a worker takes from the sender. It keeps its own for the rest, and calls no language model."""
_OF_PARENT = ("run.json", "ledger.json", "plan.json", "request.txt", OUTSIDE_FILES, f"{ARRAYS}/input-*", "program/**/*")


class TaskBundle(BaseModel):
    """All that a worker of the cluster gets of one task."""

    task: Task
    files: dict[str, bytes]
    """The files' contents by their absolute paths here, which the worker mirrors under a folder of its own."""
    settings: dict[str, Any]
    version: str


def bundle_task(task: Task, settings: Settings) -> TaskBundle:
    """Return a task with its files. Input that cannot be read raises the error that running it would."""
    # Resolved, since the mirror has no links for `..` to pass through.
    base = (task.parent or task.base).resolve()
    edits = [_relative(edit, base) for edit in task.edits]
    paths = [*_source_files(task), *_data_files([*_stated(task), *edits], base)]
    places = {"base": task.base.resolve(), "parent": task.parent and base, "path": task.path and _plain(task.path)}
    if task.path and task.origin:
        places["path"] = task.origin
    return TaskBundle(
        task=task.model_copy(update=places | {"edits": edits}),
        files={str(path): path.read_bytes() for path in map(_plain, paths)},
        settings=settings.model_dump(include=SENT_SETTINGS),
        version=own_versions()["jutulgpt"],
    )


def _plain(path: Path) -> Path:
    return Path(os.path.normpath(path))


def _names_file(entry: Entry) -> bool:
    return is_file_key(entry.key) and isinstance(entry.value, dict)


def _relative(edit: Entry, base: Path) -> Entry:
    if not _names_file(edit) or not is_absolute(edit.value["file"]):
        return edit
    name = os.path.relpath(os.path.expanduser(edit.value["file"]), base)  # noqa: PTH111
    return edit.model_copy(update={"value": edit.value | {"file": name}})


def _stated(task: Task) -> Iterator[Entry]:
    if task.path and task.kind == "spec":
        yield from (entry for variant in read_spec(task.path) for entry in variant.entries)
    if task.text:
        block, words = parse_block(task.text)
        reading = read_edit(task.text, Run(task.parent).ledger) if task.parent else read_request(words)
        yield from (entry for entries in (block, reading.entries, *reading.variants.values()) for entry in entries)


def _data_files(entries: list[Entry], base: Path) -> Iterator[Path]:
    for entry in filter(_names_file, entries):
        if is_absolute(entry.value["file"]):
            raise NotPortableError(f"it names {Path(entry.value['file']).name} by an absolute path")
        path = locate(entry.key, DataFile(**entry.value), base)[1]
        yield from (path, *included_files(path))


def _source_files(task: Task) -> Iterator[Path]:
    if task.parent:
        yield from _parent_files(task, task.parent.resolve())
    elif task.path:
        kind = program_kinds().get(task.kind)
        yield from kind.open(task.path).files_to_send() if kind else [task.path]


def _parent_files(task: Task, parent: Path) -> Iterator[Path]:
    yield from (path for part in _OF_PARENT for path in parent.glob(part) if path.is_file())
    if task.origin is None:
        return
    header = Run(parent).header
    kind = header.program_kind
    if task.outside_files and header.program and kind.open(parent / header.program).may_do_without_a_file():
        raise NotPortableError("it looks for files outside its folder")
    yield from (beside(task.origin, name) for name in task.outside_files)
    if not task.untrusted:
        yield from kind.open(task.origin).environment_files()


def unpack_task(bundle: TaskBundle, root: Path) -> Task:
    """Write the files under a folder on the worker, and return the task with its paths there."""

    def mirrored(path: Path) -> Path:
        return root / "inputs" / path.relative_to(path.anchor)

    task = bundle.task
    mirrored(task.base).mkdir(parents=True, exist_ok=True)
    for name, content in bundle.files.items():
        mirrored(Path(name)).parent.mkdir(parents=True, exist_ok=True)
        mirrored(Path(name)).write_bytes(content)
    places = {name: mirrored(path) for name in ("base", "parent", "path", "origin") if (path := getattr(task, name))}
    return task.model_copy(update=places | {"folder": root / "runs" / task.folder.name, "copies": None})


def run_files(task: Task) -> dict[str, bytes]:
    """Return the files of a task's runs on the worker, by their paths from the folder that holds the runs."""
    top = task.folder.parent
    return {path.relative_to(top).as_posix(): path.read_bytes() for path in top.rglob("*") if path.is_file()}


def store_runs(files: dict[str, bytes], task: Task, settings: Settings) -> None:
    """Store a worker's runs here. Each appears whole, and the first, which marks the task as finished, last."""
    task.folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=task.folder.parent, prefix=".arriving-") as staging:
        for name, content in files.items():
            if not re.match(rf"{re.escape(task.folder.name)}(-\d+)?/", name) or ".." in Path(name).parts:
                raise UsageError(f"A worker of the cluster sent {name}, which is no part of {task.folder.name}.")
            write_whole(Path(staging, name), content)
        for folder in sorted(Path(staging).iterdir(), reverse=True):
            if altered := altered_files(run := Run(folder)):
                raise UsageError(f"{folder.name} did not arrive whole from the cluster: {altered[0]}")
            if run.header.untrusted or not task.untrusted:
                remember_run(run, task.origin, settings)
            shutil.rmtree(target := task.folder.with_name(folder.name), ignore_errors=True)
            folder.rename(target)
