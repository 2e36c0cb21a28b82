"""The user's own programs: reading their values, and keeping copies of them with a run."""

import os
import tempfile
from collections.abc import Iterable
from pathlib import Path

from jutulgpt.agent.engine_choice import choose_engine
from jutulgpt.agent.state import Context, Draft, Task
from jutulgpt.engines.program import beside, resolved_place
from jutulgpt.engines.protocol import Attempt, Job, Observer
from jutulgpt.engines.registry import engines_running
from jutulgpt.errors import UnclearError, UsageError
from jutulgpt.hashing import file_hash
from jutulgpt.ledger.entries import Entry
from jutulgpt.ledger.findings import note
from jutulgpt.runs.programs import copy_in_layout, copy_program
from jutulgpt.runs.record import HASHES, OUTSIDE_FILES, Run, write_whole


def current_ledger(draft: Draft, task: Task, context: Context) -> list[Entry]:
    """Return the values that a change in words can refer to."""
    if draft.source is None:
        return draft.plan().ledger
    if (stated := draft.source_program().ledger()) is not None:
        return stated
    attempt = first_case(draft, task, context)
    if not attempt.simulations:
        cause = attempt.failure.message if attempt.failure else "It builds no case."
        raise UnclearError(f"{draft.source.name} has no values to change. {cause}")
    return attempt.simulations[0].case.ledger


def first_case(draft: Draft, task: Task, context: Context) -> Attempt:
    """Run a script as far as its first solve."""
    assert draft.source is not None
    engine = choose_engine(task, context, lambda _: [], engines_running(draft.program_kind)).engine
    with tempfile.TemporaryDirectory(dir=task.workspace) as scratch:
        job = Job(
            program=draft.source, scratch=Path(scratch), solve=False, confined=draft.untrusted, inputs=task.readable
        )
        return engine.run(job, Observer(cancel=context.cancel))


def with_program_of(parent: Run, draft: Draft, task: Task) -> Draft:
    """Return the draft with a copy of its parent's program, so that nothing that it writes lands in a run."""
    if parent.header_hash != task.parent_hash:
        raise UsageError(f"{parent.folder} has changed since this run was asked for. Ask for it again.")
    draft = draft.updated(source=copy_program(parent, task.origin, task.private / "program"))
    draft.source_program().link_environment(task.origin, task.private)
    if task.untrusted and not parent.header.untrusted:
        reason = "its run is not in your own record, or it was asked for through MCP"
        return draft.noting(note("confined", f"The stored program ran confined: {reason}."))
    return draft


def copy_script(script: Path, files: Iterable[Path], folder: Path) -> Path:
    """Copy a script and all the files that it used, laid out as they were, and return the script's copy."""
    script = resolved_place(script)
    return copy_in_layout({file: file for file in (script, *_existing(files))}, folder / "program")[script]


def keep_script(script: Path, files: Iterable[Path], folder: Path, task: Task) -> Path:
    """Put a script in its run with the files that it used, and return the script's copy.

    A run is made to be shared. Of a file outside the script's folder, or a hidden one, it gets only the hash.
    """
    script = resolved_place(script)
    origin = task.origin.with_name(script.name) if task.origin else script
    kept, outside = {origin: script}, {}
    for file in _existing(files):
        is_copy = file.is_relative_to(task.private.resolve())
        name = os.path.relpath(file, script.parent if is_copy else origin.parent)
        was_kept = is_copy and task.parent is not None
        is_open = name not in task.outside_files and (
            was_kept or _is_in_plain_view(beside(origin, name), origin.parent)
        )
        if task.keep_outside_files or is_open:
            kept[beside(origin, name)] = file
        else:
            outside[name] = file_hash(file)
    (folder / OUTSIDE_FILES).unlink(missing_ok=True)
    if outside:
        write_whole(folder / OUTSIDE_FILES, HASHES.dump_json(outside, indent=1))
    return copy_in_layout(kept, folder / "program")[origin]


def _existing(files: Iterable[Path]) -> list[Path]:
    return [Path(os.path.normpath(file.absolute())) for file in files if file.is_file()]


def _is_in_plain_view(file: Path, folder: Path) -> bool:
    """Return whether a file, and what it links to, lie in the folder under no hidden name, such as `.env` or `.ssh`."""
    names = (Path(os.path.relpath(path, folder)) for path in (file, file.resolve()))
    return not any(part.startswith(".") for name in names for part in name.parts)
