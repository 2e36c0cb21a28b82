"""A task with the files that it reads, and its runs on their way back. Neither holds a key or a variable."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from jutulgpt.agent.overrides import is_spec_key
from jutulgpt.agent.reading.edits import read_edit
from jutulgpt.agent.reading.rules import read_request
from jutulgpt.agent.script_text import may_do_without_a_file, named_files
from jutulgpt.agent.state import Task
from jutulgpt.engines.decks.deck import read_deck
from jutulgpt.engines.jutuldarcy.projects import project_of
from jutulgpt.errors import UsageError
from jutulgpt.ledger.entries import Entry
from jutulgpt.runs.programs import beside, script_place
from jutulgpt.runs.record import OUTSIDE_FILES, Run, write_whole
from jutulgpt.runs.sealing import altered_files
from jutulgpt.runs.trust import remember_run
from jutulgpt.runs.versions import own_versions
from jutulgpt.settings import Settings
from jutulgpt.spec.assignments import parse_block
from jutulgpt.spec.fields import DataFile
from jutulgpt.spec.files import ARRAYS, locate
from jutulgpt.spec.keys import lookup
from jutulgpt.spec.yaml_files import read_spec

SENT_SETTINGS = {"engine", "threads", "time_limit", "memory_limit", "rounds"}
"""All others are the worker's own, and it calls no language model."""
_OF_PARENT = ("run.json", "ledger.json", "plan.json", "request.txt", OUTSIDE_FILES, f"{ARRAYS}/input-*", "program/**/*")


class StaysHereError(Exception):
    """The task cannot be sent, for this reason."""


class Parcel(BaseModel):
    task: Task
    files: dict[str, bytes]
    """By their absolute paths here, which the worker mirrors under a folder of its own."""
    settings: dict[str, Any]
    version: str


def parcel_for(task: Task, settings: Settings) -> Parcel:
    """Raises UsageError or UnclearError for input that cannot be read, as running it would."""
    # Resolved, since the mirror has no links for `..` to pass through.
    base = (task.parent or task.base).resolve()
    edits = [_relative(edit, base) for edit in task.edits]
    paths = [*_source_files(task), *_data_files([*_stated(task), *edits], base)]
    places = {"base": task.base.resolve(), "parent": task.parent and base, "path": task.path and _plain(task.path)}
    if task.path and task.kind == "script":
        places["path"] = script_place(task.path)
    return Parcel(
        task=task.model_copy(update=places | {"edits": edits}),
        files={str(path): path.read_bytes() for path in map(_plain, paths)},
        settings=settings.model_dump(include=SENT_SETTINGS),
        version=own_versions()["jutulgpt"],
    )


def _plain(path: Path) -> Path:
    return Path(os.path.normpath(path))


def _names_file(entry: Entry) -> bool:
    return is_spec_key(entry.key) and lookup(entry.key).is_file and isinstance(entry.value, dict)


def _is_absolute(name: str) -> bool:
    return Path(name).is_absolute() or name.startswith("~")


def _relative(edit: Entry, base: Path) -> Entry:
    if not _names_file(edit) or not _is_absolute(edit.value["file"]):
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
        if _is_absolute(entry.value["file"]):
            raise StaysHereError(f"it names {Path(entry.value['file']).name} by an absolute path")
        yield locate(entry.key, DataFile(**entry.value), base)[1]


def _source_files(task: Task) -> Iterator[Path]:
    if task.parent:
        yield from _parent_files(task, task.parent.resolve())
    elif task.path and task.kind == "deck":
        deck = read_deck(task.path)
        if any(map(_is_absolute, deck.links.values())):
            raise StaysHereError("it includes a file by an absolute path")
        yield from (task.path, *deck.files.values())
    elif task.path:
        yield from _script_files(script_place(task.path)) if task.kind == "script" else [task.path]


def _script_files(script: Path) -> list[Path]:
    """The script, its project, and the files that its strings name. Its whole folder could hold keys."""
    named = named_files(script)
    if absolute := next((path for path, name in named.items() if _is_absolute(name)), None):
        raise StaysHereError(f"it names {absolute.name} by an absolute path")
    if may_do_without_a_file(script):
        raise StaysHereError("it looks for files or catches errors, so it might go on without one that was not sent")
    return [*named, *_project_files(script)]


def _parent_files(task: Task, parent: Path) -> Iterator[Path]:
    yield from (path for part in _OF_PARENT for path in parent.glob(part) if path.is_file())
    if task.origin is None:
        return
    if task.outside_files and (program := Run(parent).header.program) and may_do_without_a_file(parent / program):
        raise StaysHereError("it looks for files outside its folder")
    yield from (beside(task.origin, name) for name in task.outside_files)
    if not task.untrusted:
        yield from _project_files(task.origin)


def _project_files(script: Path) -> list[Path]:
    project = project_of(script, None)
    return [project.file, *project.folder.glob("*Manifest*.toml")] if project and project.file else []


def unpacked(parcel: Parcel, root: Path) -> Task:
    """On the worker: the task, with its files under `root`."""

    def mirrored(path: Path) -> Path:
        return root / "inputs" / path.relative_to(path.anchor)

    task = parcel.task
    mirrored(task.base).mkdir(parents=True, exist_ok=True)
    for name, content in parcel.files.items():
        mirrored(Path(name)).parent.mkdir(parents=True, exist_ok=True)
        mirrored(Path(name)).write_bytes(content)
    places = {name: mirrored(path) for name in ("base", "parent", "path", "origin") if (path := getattr(task, name))}
    return task.model_copy(update=places | {"folder": root / "runs" / task.folder.name, "copies": None})


def packed_runs(task: Task) -> dict[str, bytes]:
    """On the worker: the files of all the task's runs, by their paths from the folder that holds those."""
    top = task.folder.parent
    return {path.relative_to(top).as_posix(): path.read_bytes() for path in top.rglob("*") if path.is_file()}


def deliver(files: dict[str, bytes], task: Task, settings: Settings) -> None:
    """Each run appears whole, and the first, which marks the task as finished, appears last."""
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
