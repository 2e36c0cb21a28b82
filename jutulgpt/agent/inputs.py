"""Files and words, as tasks for the graph."""

import hashlib
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from jutulgpt.agent.models.clients import require_usable
from jutulgpt.agent.overrides import require_known
from jutulgpt.agent.parents import inheritance
from jutulgpt.agent.reading.edits import named_program
from jutulgpt.agent.reading.rules import read_request
from jutulgpt.agent.state import Task
from jutulgpt.engines.registry import AUTO, engines_running, first_choice, kind_of_file, program_kinds
from jutulgpt.errors import UsageError, read_text
from jutulgpt.limits import MAX_REQUEST_BYTES
from jutulgpt.runs.record import Run, new_folder_name
from jutulgpt.settings import Settings

_PROMPT_SUFFIXES = (".txt", ".md")
_SPEC_SUFFIXES = (".yaml", ".yml")


def is_input_file(path: Path) -> bool:
    """Return whether a file is, by its name, a prompt file, a spec or a program."""
    return path.suffix.lower() in (*_PROMPT_SUFFIXES, *_SPEC_SUFFIXES) or kind_of_file(path) is not None


def _task(name: str, stem: str, settings: Settings, **fields: Any) -> Task:
    if fields.get("attachments") and (fields.get("path") or fields.get("parent")):
        raise UsageError(f"Attachments are read only with a request for a new case, and {name} is not one.")
    folder = fields.get("folder") or settings.out.absolute() / new_folder_name(stem)
    usual = {
        "input": name,
        "folder": folder,
        "engine": settings.engine,
        "keep_outside_files": settings.keep_outside_files,
        "copies": settings.cache.absolute() / "copies" / hashlib.sha256(os.fsencode(folder)).hexdigest()[:16],
    }
    return Task(**usual | fields)


def request_task(text: str, settings: Settings, **options: Any) -> Task:
    """Return the task for a request in words or, where the request names a program, for a change to that."""
    if not text.strip():
        raise UsageError("The request is empty. Describe the simulation in plain words.")
    if len(text.encode(errors="replace")) > MAX_REQUEST_BYTES:
        raise UsageError(f"The request is longer than the limit of {MAX_REQUEST_BYTES:,} bytes.")
    if named := named_program(text):
        name, words = named
        return file_tasks(str(options.pop("base", Path()) / name), settings, words or None, **options)[0]
    require_known(options.get("edits", []), [])
    stem = Path(options["input"]).stem if "input" in options else " ".join(text.split()[:5])
    return _task("request", stem, settings, kind="request", text=text, **options)


def derived_task(parent: Run, settings: Settings, inherited: dict[str, Any] | None = None, **options: Any) -> Task:
    """Return the task of a run that starts from another, on the same engine unless one is asked for.

    A caller that derives many tasks from one parent passes its `inheritance`, so that the parent is verified once.
    """
    header, inherited = parent.header, inherited or inheritance(parent, settings)
    if parent.plan and header.author != "model":
        require_known(options.get("edits", []), parent.ledger)
    engine = header.engine if settings.engine == AUTO and header.engine else settings.engine
    options["waivers"] = header.waivers | options.get("waivers", {})
    options["untrusted"] = inherited.get("untrusted") or options.get("untrusted", False)
    stem = options.get("label") or Path(header.input).stem
    return _task(header.input, stem, settings, kind=header.kind, **inherited | {"engine": engine} | options)


def file_tasks(name: str, settings: Settings, text: str | None = None, **options: Any) -> list[Task]:
    """Return the tasks in one input: several for a prompt file with `---` lines. `text` is a change to make to it."""
    path = Path(name).absolute()
    if (path / "run.json").is_file():
        return [derived_task(Run(path), settings, text=text, **options)]
    if not path.is_file():
        raise UsageError(f"There is no file {name}. To give a request in words, put -p before it.")
    options["base"] = path.parent
    if path.suffix.lower() in _PROMPT_SUFFIXES:
        return _prompt_tasks(name, path, text, settings, **options)
    if path.suffix.lower() in _SPEC_SUFFIXES:
        read_text(path, MAX_REQUEST_BYTES)
        require_known(options.get("edits", []), [])
        return [_task(name, path.stem, settings, kind="spec", path=path, text=text, **options)]
    if (kind := kind_of_file(path)) is None:
        *others, last = (f"a {known.name} ({known.suffix})" for known in program_kinds().values())
        raise UsageError(
            f"{name} is not a prompt file (.txt, .md), a spec (.yaml), {', '.join(others)} or {last} by its name."
        )
    program = kind.open(path)
    program.require_runnable(options.get("waivers", {}), trusted=not options.get("untrusted"))
    return [_task(name, path.stem, settings, kind=kind.name, path=path, origin=program.origin, text=text, **options)]


def _prompt_tasks(name: str, path: Path, text: str | None, settings: Settings, **options: Any) -> list[Task]:
    parts = [part.strip() for part in re.split(r"(?m)^[ \t]*---[ \t]*$", read_text(path, MAX_REQUEST_BYTES))]
    if not any(parts):
        raise UsageError(f"{name} holds no request.")
    return [_with_words(part, (text or "").strip(), settings, input=name, **options) for part in parts if part]


def _with_words(request: str, words: str, settings: Settings, **options: Any) -> Task:
    """Return a task in which further words are part of the request where the two agree, and otherwise change it."""
    task = request_task(f"{request}\n{words}".strip(), settings, **options)
    if words and task.kind == "request" and not read_request(str(task.text)).clear and read_request(request).clear:
        return task.model_copy(update={"change": words})
    return task


def tasks_for(names: Sequence[str], text: str | None, settings: Settings, **options: Any) -> list[Task]:
    """Return the tasks of one call. Among several inputs, one that cannot be read fails on its own."""
    require_usable(settings)
    if not names:
        if text is None:
            raise UsageError("Give a prompt file, a spec, a script or a deck to run, or a request after -p.")
        return [request_task(text, settings, **options)]
    tasks = []
    for name in names:
        try:
            tasks += file_tasks(name, settings, text, **options)
        except UsageError as problem:
            if len(names) == 1:
                raise
            tasks.append(_task(name, Path(name).stem, settings, kind="request", problem=str(problem)))
    return tasks


def warm_engine(task: Task, settings: Settings) -> None:
    """Start a slow engine for a task in the background, unless the task's program may yet go to another."""
    engine = first_choice(task.engine)
    if engine.starts_slowly and len(engines_running(program_kinds().get(task.kind))) < 2:
        engine.load(settings).warm()
