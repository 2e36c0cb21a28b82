"""Reading the edits in a program's copy back from the engine, against the case that the original builds."""

import tempfile
import threading
from pathlib import Path

from jutulgpt.checks.edited_events import events_as_asked
from jutulgpt.checks.edited_rates import rates_of_their_phase
from jutulgpt.checks.edits import CHECK, edited_as_asked
from jutulgpt.engines.case import Case
from jutulgpt.engines.program import Program
from jutulgpt.engines.protocol import Attempt, Engine, Job, Observer
from jutulgpt.hashing import file_hash
from jutulgpt.ledger.entries import Entry
from jutulgpt.ledger.findings import Finding, not_checked

_latest: dict[tuple[str, ...], Case] = {}
"""The last unedited case, by engine and file hashes. The members of a study share it, so it is built once."""
_building = threading.Lock()


def edit_findings(
    source: Program, edits: list[Entry], engine: Engine, job: Job, attempt: Attempt, cancel: threading.Event
) -> list[Finding]:
    """Return an error unless the attempt's case differs from that of the `source` by the edits and no more."""
    if not attempt.simulations:
        return []
    if (before := _unedited_case(source, engine, job, cancel)) is None:
        message = (
            f"The simulator cannot build {source.path.name} as it was, so the edited case was not compared with it."
        )
        return [not_checked(CHECK, message)]
    requested = {edit.key: edit.value for edit in edits}
    asked, case, result = (
        source.asked_of_schedule(requested),
        attempt.simulations[0].case,
        attempt.simulations[0].result,
    )
    findings = [*edited_as_asked(before, case, requested, asked), *rates_of_their_phase(case, result, edits, asked)]
    return [*findings, *(events_as_asked(before, case, result, asked) if result else [])]


def _unedited_case(source: Program, engine: Engine, job: Job, cancel: threading.Event) -> Case | None:
    key = engine.name, *map(file_hash, source.unconfined_files())
    with _building:
        if key not in _latest:
            with tempfile.TemporaryDirectory(dir=job.scratch.parent) as name:
                folder = Path(name)
                (scratch := folder / "scratch").mkdir()
                changes = {"program": source.copy(folder / "program"), "scratch": scratch, "solve": False}
                unsolved = job.model_copy(update={**changes, "inputs": [folder / "program"]})
                simulations = engine.run(unsolved, Observer(cancel=cancel)).simulations
            if not simulations:
                return None
            _latest.clear()
            _latest[key] = simulations[0].case
        return _latest[key]
