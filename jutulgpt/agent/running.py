"""Taking one task through the graph, from its start or from its checkpoint."""

import contextlib
import dataclasses
import errno
import itertools
import shutil
import sqlite3
import traceback
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Command
from pydantic import TypeAdapter

from jutulgpt.agent.checkpoints import Checkpoint, cannot_resume, read_own, relocated
from jutulgpt.agent.graph import build_graph
from jutulgpt.agent.state import CancelledError, Context, State, Task
from jutulgpt.errors import UsageError
from jutulgpt.ledger.findings import Finding, error
from jutulgpt.runs.events import close_torn_line, log_event
from jutulgpt.runs.record import Run, write_whole
from jutulgpt.runs.sealing import require_no_links, seal, write_findings, write_header
from jutulgpt.runs.trust import OwnRecord, remember_run
from jutulgpt.settings import Settings

CONFIG: RunnableConfig = {"configurable": {"thread_id": "task"}, "recursion_limit": 10_000}
TASK = TypeAdapter(Task)
Graph = CompiledStateGraph[State, Context, State, State]


def run_task(task: Task, context: Context) -> list[Run]:
    """Run a task and return its runs. A task that is already finished is not run again."""
    try:
        if not is_finished(task.folder):
            require_no_links(task.folder)
            task.workspace.mkdir(parents=True, exist_ok=True)
            with FileLock(task.workspace / "lock", timeout=0):
                if not is_finished(task.folder):
                    _advance(task, context)
    except Timeout:
        raise UsageError(f"{task.folder} is being run by another command.") from None
    except (OSError, sqlite3.OperationalError) as problem:
        cause = "The disk is full" if _is_disk_full(problem) else str(problem)
        raise UsageError(
            f"Cannot write the run in {task.folder}. {cause}. What was recorded is whole: make room there, "
            "then go on with `jutulgpt resume`."
        ) from problem
    return runs_of(task.folder)


def is_finished(folder: Path) -> bool:
    return (folder / "run.json").exists() and not (folder / ".progress" / "task.json").exists()


def runs_of(folder: Path) -> list[Run]:
    """Return the run in a folder, and the later cases of the same input."""
    first = Run(folder)
    siblings = (folder.with_name(f"{folder.name}-{number}") for number in itertools.count(2))
    later = map(Run, itertools.takewhile(lambda path: (path / "run.json").exists(), siblings))
    return [first, *itertools.takewhile(lambda run: run.header.created == first.header.created, later)]


def stored_task(folder: Path, settings: Settings) -> tuple[Task, OwnRecord]:
    """Return the task of an unfinished run as it was written, and this user's record of it."""
    return read_own(folder / ".progress" / "task.json", TASK, settings)


def _is_disk_full(problem: BaseException) -> bool:
    if isinstance(problem, sqlite3.OperationalError):
        return getattr(problem, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
    return isinstance(problem, OSError) and problem.errno in (errno.ENOSPC, errno.EDQUOT)


def _advance(task: Task, context: Context) -> None:
    folder, settings = task.folder, context.settings
    started = (task.workspace / "task.json").exists()
    written, record = stored_task(folder, settings) if started else (task, _begin(task, settings))
    task = relocated(written, written.folder, folder)
    checkpoint = Checkpoint(task, record)

    def note_as_own(step: str, before: State, now: State) -> None:
        if step == "act":
            checkpoint.vouch_for_program(now)
        for case in range(before.finished + 1, now.finished + 1):
            remember_run(Run(task.case_folder(case)), task.origin, settings)

    with contextlib.closing(sqlite3.connect(task.workspace / "checkpoint.sqlite", check_same_thread=False)) as database:
        graph = build_graph(note_as_own).compile(checkpointer=SqliteSaver(database, serde=checkpoint))
        saved = _saved(graph, task, checkpoint)
        _log_start(State(**{"task": task} | saved), "resumed" if started else "started")
        try:
            _drive(graph, None if saved else State(task=task), dataclasses.replace(context, vouch=checkpoint.vouch))
        except Exception as problem:
            if _is_disk_full(problem):
                raise
            _record_stop(State(**{"task": task} | graph.get_state(CONFIG).values), problem)
            if not isinstance(problem, UsageError):
                return
    (task.workspace / "task.json").unlink()
    for temporary in (task.workspace, task.private):
        shutil.rmtree(temporary, ignore_errors=True)
    if written.folder == folder:  # Otherwise this may be a copy, whose original still needs the record.
        record.remove()


def _begin(task: Task, settings: Settings) -> OwnRecord:
    record = OwnRecord(content := task.model_dump_json().encode(), settings)
    record.add()
    write_whole(task.workspace / "task.json", content)
    write_header(task.folder, State(task=task).header())
    return record


def _saved(graph: Graph, task: Task, checkpoint: Checkpoint) -> dict[str, Any]:
    """Return the state to go on from, which is empty for a task that has not taken a step."""
    try:
        snapshot = graph.get_state(CONFIG)
    except (sqlite3.DatabaseError, ValueError, TypeError, KeyError) as problem:
        if _is_disk_full(problem):
            raise
        raise cannot_resume(task.folder, f"its checkpoint cannot be read ({problem})") from None
    checkpoint.require_unaltered(State(**{"task": task} | snapshot.values), snapshot.next)
    return dict(snapshot.values)


def _log_start(state: State, event: str) -> None:
    """Log the start in the case at hand, if one is left. The logs of the cases before it are sealed."""
    if state.finished and not state.drafts:
        return
    task = state.task
    state.folder.mkdir(exist_ok=True)
    close_torn_line(state.folder)
    log_event(
        state.folder,
        event,
        from_words=not (task.path or task.parent),
        attachments=[path.name for path in task.attachments],
        **task.model_dump(include={"kind", "change", "edits", "write", "dry_run"}),
    )


def _drive(graph: Graph, start: State | None, context: Context) -> None:
    """Run the graph to its end, and pass its questions to whoever is there."""
    step: State | Command[Any] | None = start
    while True:
        questions = None
        for update in graph.stream(step, CONFIG, context=context, stream_mode="updates", durability="sync"):
            questions = update.get("__interrupt__")
            if context.cancel.is_set() and "report" not in update:
                raise CancelledError
        if not questions:
            return
        step = Command(
            resume={q.id: context.answer(q.value) if context.answer else {"unanswered": True} for q in questions}
        )


def _record_stop(state: State, problem: Exception) -> None:
    """Leave a whole record of a case that did not reach its report."""
    folder = state.folder
    folder.mkdir(exist_ok=True)
    finding: Finding
    if isinstance(problem, CancelledError):
        finding = error("cancelled", "The run was cancelled before it finished.", "`jutulgpt resume` goes on with it.")
    elif isinstance(problem, UsageError):
        finding = error("unreadable_input", str(problem))
    else:
        finding = error(
            "internal_error",
            f"JutulGPT itself failed: {type(problem).__name__}: {problem}",
            "Please report it, with the trace in the run's events.jsonl.",
        )
    trace = traceback.format_exception(problem) if finding.check == "internal_error" else None
    log_event(folder, "stopped", reason=finding.message, trace=trace)
    write_findings(folder, [finding])
    seal(folder, state.header().model_copy(update={"verdict": "failed"}))
