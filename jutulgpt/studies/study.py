"""A study under way: its options, its folder, its members and its report."""

import contextlib
import hashlib
import json
import re
import shutil
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from filelock import FileLock, Timeout
from pydantic import TypeAdapter, ValidationError

from jutulgpt.agent.batch import run_tasks
from jutulgpt.agent.inputs import derived_task
from jutulgpt.agent.parents import inheritance, require_as_recorded
from jutulgpt.agent.running import is_finished
from jutulgpt.agent.state import CancelledError, Context, Task
from jutulgpt.engines.protocol import Progress
from jutulgpt.engines.registry import ENGINES
from jutulgpt.errors import UsageError
from jutulgpt.ledger.findings import errors
from jutulgpt.reporting.outline import engine_title, run_name
from jutulgpt.reporting.page import Banner, Table, write_page
from jutulgpt.reporting.units import Units
from jutulgpt.reporting.values import counted, listed, metric_text
from jutulgpt.runs.metrics import metric
from jutulgpt.runs.record import Run, write_whole
from jutulgpt.runs.sealing import altered_files
from jutulgpt.runs.trust import OwnRecord
from jutulgpt.runs.versions import own_versions
from jutulgpt.settings import Settings
from jutulgpt.studies.catalogue import options_model, procedure
from jutulgpt.studies.chosen_metric import chosen_metric
from jutulgpt.studies.options import StudyOptions
from jutulgpt.studies.outcome import Member, Outcome
from jutulgpt.studies.variations import Variation, edits_for, with_absolute_files, without_effect

if TYPE_CHECKING:
    from matplotlib.figure import Figure

AnyOutcome = TypeVar("AnyOutcome", bound=Outcome)
CIRCUMSTANTIAL = {"engine", "unavailable", "time_limit", "memory_limit", "crash"}
"""Failures that say more about the machine than about the member, so that it is tried again."""
_LOCK_WAIT = 0.5


def perform(name: str, run: Run, given: Mapping[str, Any], context: Context) -> Outcome:
    """Conduct the study of that name. An option that is None was not given. A cancel raises CancelledError."""
    options = _validated(name, given)
    study = Study(name, run, options, context)
    if not options.changes_engine:
        study.require_own_engine()
    with study.in_turn():
        return procedure(name)(study, options)


def _validated(name: str, given: Mapping[str, Any]) -> StudyOptions:
    model = options_model(name)
    try:
        options = TypeAdapter(model).validate_python({key: value for key, value in given.items() if value is not None})
    except ValidationError as problem:
        faults = "; ".join(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in problem.errors())
        raise UsageError(f"Bad option for {name}: {faults}.") from None
    ranges: dict[str, Any] = {
        option.name: tuple(map(with_absolute_files, getattr(options, option.name)))
        for option in model.declared()
        if option.has_ranges
    }
    return replace(options, **ranges)


def stored_study(folder: Path, settings: Settings) -> tuple[str, Run, dict[str, Any]]:
    """Return the name, the run and the options of the study that has this folder.

    Options can name files to read, so they are taken only from a study that this user asked for.
    """
    file = folder / "study.json"
    run = Run(folder.resolve().parent.parent)
    if not file.is_file() or not _study_record(run, description := file.read_bytes(), settings).exists():
        raise UsageError(
            f"{file} is damaged, or is not of a study that you started on this machine. Give the study's own command, "
            "which reuses the members that are finished."
        )
    stored = json.loads(description)
    return stored["study"], run, stored["options"]


def _digest(data: Any) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True, default=vars).encode()).hexdigest()[:10]


def require_valid(run: Run) -> None:
    if run.header.verdict != "valid":
        cause = "".join(f" {finding.message}" for finding in errors(run.findings)[:1])
        raise UsageError(
            f"{run.folder} is {run.header.verdict or 'unfinished'}, and a study starts from a valid run.{cause}"
        )
    require_as_recorded(run)


def _study_record(run: Run, description: bytes, settings: Settings) -> OwnRecord:
    """Return this user's record of having asked for a study of the run, with the options in its study.json."""
    return OwnRecord(run.stored_header + description, settings)


def _can_be_reused(folder: Path) -> bool:
    """Say whether a member is finished, whole, and did not fail for the machine's sake."""
    try:
        if not is_finished(folder) or (run := Run(folder)).header.verdict is None or altered_files(run):
            return False
        return not any(finding.check in CIRCUMSTANTIAL for finding in errors(run.findings))
    except UsageError:
        return False


def _unintended_change(run: Run, member: Run) -> str | None:
    """Name a version of the simulator, or a script's file, that is not the run's. Its effect would pass as varied."""
    before, after = run.header, member.header
    if before.engine is None or before.engine != after.engine:
        return None
    ignored = (*own_versions(), *ENGINES[before.engine].runtimes)
    for name, then in before.versions.items():
        if name not in ignored and (now := after.versions.get(name, then)) != then:
            return f"It ran on {name} {now}, and the run on {then}. Run the case again, and study that."
    if before.program_kind.is_code:
        for name, then in before.hashes.items():
            if name.startswith("program/") and after.hashes.get(name, then) != then:
                return f"It read another {Path(name).name} than the run did. Run the case again, and study that."
    return None


class Study:
    def __init__(self, name: str, run: Run, options: StudyOptions, context: Context) -> None:
        require_valid(run)
        self.name, self.run, self.context = name, Run(run.folder.absolute()), context
        self._inherited = inheritance(self.run, context.settings)
        self.metric = chosen_metric(run, options.metric)
        self.units = Units(run.ledger)
        self.members: list[Member] = []
        """All the members that were run so far."""
        stated = TypeAdapter(type(options)).dump_python(options, mode="json", exclude_defaults=True)
        self.folder = self.run.folder / "studies" / (f"{name}-{_digest(stated)}" if stated else name)
        """The folder for the figures and any other files. The outcome and the report lie beside it."""
        self._description = json.dumps({"study": name, "options": stated})

    @property
    def base(self) -> float:
        """The metric of the run that is studied."""
        return self.run.header.metrics[self.metric]

    def say(self, stage: str) -> None:
        """Show how far the study has come."""
        task = Task(input=self.run.header.input, kind=self.run.header.kind, folder=self.folder, label=self.name)
        self.context.progress(task, Progress(stage=stage))

    @contextlib.contextmanager
    def in_turn(self) -> Iterator[None]:
        """Wait for any other study of this name on the run, since the two may share members and files."""
        lock = FileLock(self.folder.with_name(f".{self.name}.lock"))
        while not lock.is_locked:
            try:
                self.folder.parent.mkdir(exist_ok=True)
                lock.acquire(timeout=_LOCK_WAIT)
            except Timeout:
                self.say(f"waiting for another {self.name} of this run")
            except OSError as problem:
                raise UsageError(f"Cannot write the study in {self.folder}: {problem.strerror}.") from problem
            if self.context.cancel.is_set() and not lock.is_locked:
                raise CancelledError("The study was cancelled before it began.")
        try:
            yield
        finally:
            lock.release()

    def run_members(self, variations: Sequence[Variation]) -> Iterator[Member]:
        """Run the members side by side, and yield them in order. A member that was run before is only read."""
        if not variations:
            return
        self._describe()
        tasks = [self._task(variation) for variation in variations]
        context = replace(self.context, settings=self.context.settings.model_copy(update={"engine": tasks[0].engine}))
        self.say(f"0 of {counted(len(tasks), 'member')}")
        with contextlib.closing(run_tasks(tasks, context)) as finished:  # type: ignore[type-var]
            for done, runs in enumerate(finished, start=1):
                if context.cancel.is_set():
                    raise CancelledError(f"The study was cancelled. `jutulgpt resume {self.folder}` goes on with it.")
                self.members.append(self._member(variations[done - 1], Run(runs[0].folder)))
                self.say(f"{done} of {counted(len(tasks), 'member')}")
                yield self.members[-1]

    def _task(self, variation: Variation) -> Task:
        engine = variation.engine or self.run.header.engine
        identity = _digest([variation.label, dict(variation.values), variation.reason, engine])
        slug = re.sub(r"[^a-z0-9]+", "-", variation.label.lower())[:50].strip("-")
        folder = self.folder.with_name("members") / f"{self.name}-{slug}-{identity}"
        if not _can_be_reused(folder):
            shutil.rmtree(folder, ignore_errors=True)
        return derived_task(
            self.run,
            self.context.settings,
            self._inherited,
            edits=edits_for(variation, self.name, self.run),
            keep_assumptions=True,
            report=False,
            folder=folder,
            label=variation.label,
            engine=engine,
        )

    def _member(self, variation: Variation, run: Run) -> Member:
        problem = None
        if run.header.verdict != "valid":
            problem = " ".join(finding.message for finding in errors(run.findings)[:2]) or "It did not finish."
        elif lost := without_effect(variation.values, self.run, run):
            problem = f"Its ledger does not show the change to {listed([f'`{key}`' for key in lost])}."
        else:
            problem = _unintended_change(self.run, run)
        return Member(
            label=variation.label,
            folder=run.folder,
            values=dict(variation.values),
            verdict=run.header.verdict or "failed",
            problem=problem,
            metrics={} if problem else run.header.metrics,
        )

    def require_own_engine(self) -> None:
        """Refuse another engine than the run's, since that change would pass for an effect of what was varied."""
        asked, own = self.context.settings.engine, self.run.header.engine
        if own and asked not in ("auto", own):
            raise UsageError(
                f"This run was made by {ENGINES[own].title}, and {self.name} stays on a run's engine. Give "
                f"--engine {own}, or first make a run to study with `jutulgpt run {self.run.folder} --engine {asked}`."
            )

    def conclude(
        self, outcome: AnyOutcome, figures: Mapping[str, "Figure"], banner: Banner | None = None
    ) -> AnyOutcome:
        """Write the report and the outcome, and return that with its common fields filled in."""
        failed = sum(not member.usable for member in self.members)
        tally = [f"{failed:,} of {counted(len(self.members), 'member')} could not be used."] if failed else []
        common = {"study": self.name, "run": self.run.folder, "metric": self.metric, "members": self.members}
        report = self.folder.with_suffix(".html")
        outcome = outcome.model_copy(
            update=common | {"report": report, "failed": failed, "summary": [*outcome.summary, *tally]}
        )
        facts = [engine_title(self.run) or "", counted(len(self.members), "member run")]
        self._describe()
        write_page(
            report,
            f"{self.name.capitalize()}: {run_name(self.run)}",
            outcome.summary[1:],
            outcome.filled_tables(self.units),
            figures,
            banner=replace(banner or Banner(), lead="".join(outcome.summary[:1]), facts=facts),
            appendix={"Record": [self._member_table()] if self.members else []},
            figure_folder=self.folder.name,
        )
        stored = outcome.model_dump_json(indent=1, context={"run": self.run.folder})
        self._write(self.folder.with_suffix(".json"), stored)
        return outcome

    def _member_table(self) -> Table:
        rows = []
        for member in self.members:
            result = member.metrics.get(self.metric)
            text = "" if result is None else metric_text(self.metric, result, self.units)
            rows.append((member.label, member.verdict, text, f"members/{member.folder.name}"))
        columns = ("Member", "Verdict", metric(self.metric).title, "Folder")
        return Table("Members", columns, rows, "`jutulgpt show` and `jutulgpt replay` take each folder.", True, True)

    def _describe(self) -> None:
        """Write what `resume` needs, and note it as this user's own."""
        self._write(self.folder / "study.json", self._description)
        _study_record(self.run, self._description.encode(), self.context.settings).add()

    def _write(self, path: Path, text: str) -> None:
        try:
            write_whole(path, text)
        except OSError as problem:
            raise UsageError(f"Cannot write the study in {self.folder}: {problem.strerror}.") from problem
