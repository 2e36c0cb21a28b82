"""Many tasks side by side, and taking them up again after a kill."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from jutulgpt.agent.running import is_finished, run_task, runs_of
from jutulgpt.agent.state import Context, Task
from jutulgpt.engines.choice import engine_named
from jutulgpt.engines.protocol import FINISHED
from jutulgpt.errors import UsageError
from jutulgpt.runs.record import Run, new_folder_name, write_whole
from jutulgpt.settings import Settings

TASKS = TypeAdapter(list[Task])


def record_batch(tasks: Sequence[Task], settings: Settings) -> Path:
    """The batch's own folder, from which `resume` knows of tasks that never started."""
    folder = settings.out.absolute() / new_folder_name("batch")
    try:
        write_whole(folder / "batch.json", TASKS.dump_json(list(tasks)))
    except OSError as problem:
        raise UsageError(f"Cannot write in {settings.out}: {problem.strerror}.") from problem
    return folder


def stored_tasks(folder: Path) -> list[Task]:
    """The tasks of a batch's folder or a run's; none for a run that is finished."""
    folder = folder.absolute()
    try:
        if (folder / "batch.json").exists():
            return TASKS.validate_json((folder / "batch.json").read_bytes())
        if (folder / ".progress" / "task.json").exists():
            return [Task.model_validate_json((folder / ".progress" / "task.json").read_bytes())]
    except ValidationError as problem:
        raise UsageError(f"The list of tasks in {folder} is damaged: {problem.errors()[0]['msg']}.") from None
    first = Run(folder).first_folder
    return [] if first == folder else stored_tasks(first)


def side_by_side(tasks: Sequence[Task], settings: Settings) -> int:
    if len(tasks) == 1 or all(task.dry_run for task in tasks):
        return 1
    return settings.jobs or engine_named("opm" if settings.engine == "opm" else "jutuldarcy", settings).side_by_side()


@contextmanager
def _runner(tasks: Sequence[Task], context: Context) -> Iterator[tuple[Callable[[Task, Context], list[Run]], int]]:
    """What runs a task, and how many it takes at once."""
    local = side_by_side(tasks, context.settings)
    if not context.settings.scheduler or all(task.dry_run or is_finished(task.folder) for task in tasks):
        yield run_task, local
        return
    if not find_spec("distributed"):
        raise UsageError("--scheduler needs Dask. Install it with: pip install 'jutulgpt[cluster]'")
    from jutulgpt.agent.cluster.client import Cluster

    with Cluster(context, local) as cluster:
        yield cluster.run_task, cluster.slots


def run_tasks(tasks: Sequence[Task], context: Context) -> Iterator[list[Run]]:
    """Each task's runs, in the tasks' order. After Ctrl-C or a cancel, those that never started give none."""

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
                try:
                    future.exception()
                except KeyboardInterrupt:
                    context.cancel.set()
                yield future.result()
        except BaseException:
            context.cancel.set()
            raise
