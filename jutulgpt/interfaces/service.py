"""The one service under the commands, the chat, MCP and the Python API. It builds tasks and starts jobs."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jutulgpt.agent.inputs import file_tasks, request_task, tasks_for
from jutulgpt.agent.overrides import parse_override
from jutulgpt.agent.state import Task
from jutulgpt.interfaces.jobs import Finished, Job, Notice
from jutulgpt.runs.record import Run
from jutulgpt.settings import Settings

if TYPE_CHECKING:
    from jutulgpt.studies.outcome import Outcome

RunsJob = Job[list[list[Run]]]
"""It gives the runs of each input, and none for an input that was cancelled before it started."""


def assignments(values: Mapping[str, Any] | None) -> list[str]:
    """Return ledger keys and their values as `--set` takes them."""
    return [f"{key}={value}" for key, value in (values or {}).items()]


@dataclass(frozen=True)
class Service:
    """The graph is imported only when a job starts, so that a simulator can warm up meanwhile."""

    settings: Settings
    asks: bool = False
    """Someone is there to answer the graph's questions."""
    untrusted: bool = False
    """The caller is another program, so whatever it sends runs confined."""

    @property
    def _is_conversation(self) -> bool:
        """Whether inputs come one at a time, as in the chat and MCP. Those run here and in turn, not as a batch."""
        return self.asks or self.untrusted

    def tasks(
        self, inputs: Sequence[str | Path], prompt: str | None = None, overrides: Iterable[str] = (), **fields: Any
    ) -> list[Task]:
        """Return the tasks for files and earlier runs, to which the prompt is a change, or for the prompt alone.

        Each override is KEY=VALUE, and the other keywords are fields of `Task`.
        """
        names = [str(item) for item in inputs]
        fields["edits"] = [parse_override(text) for text in overrides]
        if self.untrusted:
            fields["untrusted"] = True
        if not self._is_conversation:
            return tasks_for(names, prompt, self.settings, **fields)
        if not names:
            return [request_task(prompt or "", self.settings, **fields)]
        return [task for name in names for task in file_tasks(name, self.settings, prompt, **fields)]

    def start(self, tasks: Iterable[Task]) -> RunsJob:
        """Start running the tasks. They are taken from the iterable in the job's thread."""
        from jutulgpt.agent.batch import record_batch, run_tasks
        from jutulgpt.agent.running import run_task

        def in_turn(job: RunsJob) -> list[list[Run]]:
            return _announced(job, (run_task(task, job.context) for task in tasks))

        def as_batch(job: RunsJob) -> list[list[Run]]:
            batch = list(tasks)
            if len(batch) > 1:
                job.emit(Notice(f"Batch of {len(batch)}: {record_batch(batch, self.settings)}"))
            return _announced(job, run_tasks(batch, job.context))

        return Job(in_turn if self._is_conversation else as_batch, self.settings, self.asks)

    def resume(self, folder: Path) -> RunsJob:
        """Go on with the run or the batch in the folder."""
        from jutulgpt.agent.batch import run_tasks, stored_tasks
        from jutulgpt.agent.running import runs_of

        def work(job: RunsJob) -> list[list[Run]]:
            if tasks := stored_tasks(folder, self.settings):
                return _announced(job, run_tasks(tasks, job.context))
            job.emit(Notice(f"{folder} was already finished."))
            return _announced(job, [runs_of(folder)])

        return Job(work, self.settings, self.asks)

    def start_study(self, name: str, run: Run, options: Mapping[str, Any]) -> "Job[Outcome]":
        """Start a study of the catalogue. An option that is None was not given. Its members ask nothing."""
        from jutulgpt.studies.study import perform

        return Job(lambda job: perform(name, run, options, job.context), self.settings)


def _announced(job: RunsJob, finishing: Iterable[list[Run]]) -> list[list[Run]]:
    results = []
    for runs in finishing:
        results.append(runs)
        job.emit(Finished(runs))
    return results
