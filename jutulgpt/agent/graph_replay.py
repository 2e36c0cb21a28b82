"""Driving the whole graph again from a request, with the logged replies in place of a language model."""

import dataclasses
import tempfile
from pathlib import Path

from jutulgpt.agent.running import run_task, runs_of
from jutulgpt.agent.state import Context, Task
from jutulgpt.engines.registry import AUTO
from jutulgpt.errors import UsageError
from jutulgpt.ledger.comparison import compare
from jutulgpt.runs.events import read_events
from jutulgpt.runs.record import Run
from jutulgpt.runs.replay import Replay, result_differences
from jutulgpt.runs.sealing import altered_files


def replay_graph(run: Run, context: Context) -> Replay:
    if altered := altered_files(run):
        return Replay(identical=False, differences=altered)
    header = run.header
    first = Run(run.first_folder)
    events = {event["event"]: event for event in read_events(first.folder)}
    started, answers = events.get("started", {}), events.get("answered", {}).get("answers", [])
    if not started.get("from_words") or run.request is None:
        raise UsageError(f"{run.folder} did not start from a request alone. Replay it without --graph.")
    with tempfile.TemporaryDirectory() as scratch:
        task = Task(
            input=header.input,
            kind="request",
            folder=Path(scratch, "run"),
            text=run.request,
            change=started.get("change", ""),
            base=first.folder.absolute(),
            engine=header.engine or AUTO,
            waivers=header.waivers,
            attachments=[first.folder.absolute() / "attachments" / Path(name).name for name in started["attachments"]],
            replies_from=[case.folder.absolute() for case in runs_of(first.folder)],
            untrusted=True,
            report=False,
            edits=[*answers, *started["edits"]],
            write=started["write"],
            dry_run=started["dry_run"],
        )
        settings = context.settings.model_copy(update={"threads": header.threads})
        cases = run_task(task, dataclasses.replace(context, settings=settings))
        differences = _differences(run, cases[min(header.case, len(cases)) - 1])
    return Replay(identical=not differences, differences=differences)


def _differences(stored: Run, again: Run) -> list[str]:
    found = []
    if stored.header.verdict != again.header.verdict:
        causes = " ".join(finding.message for finding in again.findings if finding.severity == "error")
        found.append(f"The verdict was {stored.header.verdict} and is now {again.header.verdict}. {causes}".strip())
    if stored.program != again.program:
        found.append("The program came out differently.")
    found += [f"{change.key} differs in the ledger." for change in compare(stored.ledger, again.ledger, tolerance=0)]
    if stored.result is not None and again.result is not None:
        found += result_differences(stored.result, again.result)
    return found
