"""Many tasks side by side, and taking them up again after a kill."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from pydantic import TypeAdapter

from jutulgpt.agent.checkpoints import read_own, relocated
from jutulgpt.agent.parents import require_as_recorded
from jutulgpt.agent.running import is_finished, run_task, runs_of, stored_task
from jutulgpt.agent.state import Context, Task
from jutulgpt.engines.protocol import FINISHED
from jutulgpt.engines.registry import first_choice
from jutulgpt.errors import UsageError
from jutulgpt.runs.record import Run, new_folder_name, write_whole
from jutulgpt.runs.trust import OwnRecord
from jutulgpt.settings import Settings

TASKS = TypeAdapter(list[Task])


def record_batch(tasks: Sequence[Task], settings: Settings) -> Path:
    """Write and return the batch's own folder, from which `resume` knows of tasks that never started."""
    folder = settings.out.absolute() / new_folder_name("batch")
    try:
        OwnRecord(content := TASKS.dump_json(list(tasks)), settings).add()
        write_whole(folder / "batch.json", content)
    except OSError as problem:
        raise UsageError(f"Cannot write in {settings.out}: {problem.strerror}.") from problem
    return folder


def stored_tasks(folder: Path, settings: Settings) -> list[Task]:
    """Return the tasks of a batch or a run, in the place where its folder now is. A finished run has none."""
    folder = Path(os.path.normpath(folder.absolute()))
    if (folder / "batch.json").exists():
        written, _ = read_own(folder / "batch.json", TASKS, settings)
        tasks = [relocated(task, task.folder, folder.with_name(task.folder.name)) for task in written]
    elif (folder / ".progress" / "task.json").exists():
        task, _ = stored_task(folder, settings)
        tasks = [relocated(task, task.folder, folder)]
    else:
        run = Run(folder)
        if run.first_folder != folder and (run.first_folder / "run.json").exists():
            return stored_tasks(run.first_folder, settings)
        if run.header.verdict is None:
            raise UsageError(
                f"{folder} is unfinished, and its .progress/ is gone. Give its input to `jutulgpt run` again."
            )
        return []
    for parent in {task.parent for task in tasks if task.parent and not is_finished(task.folder)}:
        if parent.exists():
            require_as_recorded(Run(parent))
    return tasks


def _side_by_side(tasks: Sequence[Task], settings: Settings) -> int:
    if len(tasks) == 1 or all(task.dry_run for task in tasks):
        return 1
    return settings.jobs or first_choice(settings.engine).load(settings).side_by_side()


@contextmanager
def _runner(tasks: Sequence[Task], context: Context) -> Iterator[tuple[Callable[[Task, Context], list[Run]], int]]:
    """Yield the function that runs a task, and how many it takes at once."""
    local = _side_by_side(tasks, context.settings)
    if not context.settings.scheduler or all(task.dry_run or is_finished(task.folder) for task in tasks):
        yield run_task, local
        return
    if not find_spec("distributed"):
        raise UsageError("--scheduler needs Dask. Install it with: pip install 'jutulgpt[cluster]'")
    from jutulgpt.agent.cluster.client import Cluster

    with Cluster(context, local) as cluster:
        yield cluster.run_task, cluster.slots


def run_tasks(tasks: Sequence[Task], context: Context) -> Iterator[list[Run]]:
    """Yield each task's runs, in the tasks' order. After a cancel, those that never started give none."""

    def run_unless_cancelled(task: Task) -> list[Run]:
        if context.cancel.is_set():
            return runs_of(task.folder) if is_finished(task.folder) else []
        runs = run(task, context)
        context.progress(task, FINISHED)
        return runs

    with _runner(tasks, context) as (run, slots), ThreadPoolExecutor(slots) as pool:
        futures = [pool.submit(run_unless_cancelled, task) for task in tasks]
        try:
            for future in futures:
                yield future.result()
        except BaseException:
            context.cancel.set()
            raise
