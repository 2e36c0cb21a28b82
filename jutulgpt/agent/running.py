"""Taking one task through the graph, from its start or from its checkpoint."""

import contextlib
import errno
import itertools
import shutil
import sqlite3
import traceback
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Command

from jutulgpt.agent.graph import build_graph
from jutulgpt.agent.state import CancelledError, Context, Draft, State, Task
from jutulgpt.errors import UsageError
from jutulgpt.ledger.findings import Finding, error
from jutulgpt.runs.events import close_torn_line, log_event
from jutulgpt.runs.record import Run, write_whole
from jutulgpt.runs.sealing import seal, write_findings, write_header

CONFIG: RunnableConfig = {"configurable": {"thread_id": "task"}, "recursion_limit": 10_000}
CHECKPOINTED = [(kind.__module__, kind.__name__) for kind in (State, Task, Draft)]
Graph = CompiledStateGraph[State, Context, State, State]


def run_task(task: Task, context: Context) -> list[Run]:
    """The task's runs. One that is already finished is not run again."""
    try:
        if not is_finished(task.folder):
            task.workspace.mkdir(parents=True, exist_ok=True)
            with FileLock(task.workspace / "lock", timeout=0):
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
    """The run in a folder, and the later cases of the same input."""
    siblings = (folder.with_name(f"{folder.name}-{number}") for number in itertools.count(2))
    return [Run(folder), *map(Run, itertools.takewhile(lambda path: (path / "run.json").exists(), siblings))]


def _is_disk_full(problem: BaseException) -> bool:
    if isinstance(problem, sqlite3.OperationalError):
        return problem.sqlite_errorcode == sqlite3.SQLITE_FULL
    return isinstance(problem, OSError) and problem.errno in (errno.ENOSPC, errno.EDQUOT)


def _advance(task: Task, context: Context) -> None:
    started = (task.workspace / "task.json").exists()
    if not started:
        write_whole(task.workspace / "task.json", task.model_dump_json())
        write_header(task.folder, State(task=task).header())
    with contextlib.closing(sqlite3.connect(task.workspace / "checkpoint.sqlite", check_same_thread=False)) as database:
        saver = SqliteSaver(database, serde=JsonPlusSerializer(allowed_msgpack_modules=CHECKPOINTED))
        graph = build_graph().compile(checkpointer=saver)
        saved = graph.get_state(CONFIG).values
        _log_start(State(**{"task": task} | saved), "resumed" if started else "started")
        try:
            _drive(graph, None if saved else State(task=task), context)
        except Exception as problem:
            if _is_disk_full(problem):
                raise
            _record_stop(State(**{"task": task} | graph.get_state(CONFIG).values), problem)
            if not isinstance(problem, UsageError):
                return
    (task.workspace / "task.json").unlink()
    shutil.rmtree(task.workspace, ignore_errors=True)


def _log_start(state: State, event: str) -> None:
    """In the case at hand, if one is left. The logs of those before it are sealed."""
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
