"""Report: seal a run for each outcome, draw its figures, and compare the variants once all are done."""

import functools
import importlib
import logging
import shutil
import threading
from pathlib import Path
from typing import Any

from langgraph.runtime import Runtime

from jutulgpt.agent.programs import keep_script
from jutulgpt.agent.run_ledger import thread_entries, waiver_entries, with_pressure_limits
from jutulgpt.agent.state import Context, Outcome, State
from jutulgpt.agent.terms import footprint_entries
from jutulgpt.agent.writing.repairs import learn
from jutulgpt.checks.verdict import statuses
from jutulgpt.engines.packing import pack
from jutulgpt.engines.protocol import Attempt, Progress, Simulation
from jutulgpt.engines.registry import engine_named
from jutulgpt.ledger.entries import Entry, by_key
from jutulgpt.ledger.grouping import grouped
from jutulgpt.reporting.answers import answer
from jutulgpt.runs.events import LOG, log_event
from jutulgpt.runs.exports import write_economics, write_exports, write_streams
from jutulgpt.runs.metrics import metrics
from jutulgpt.runs.record import Header, Run, write_whole
from jutulgpt.runs.sealing import seal, write_findings, write_ledger
from jutulgpt.runs.solved import Solved
from jutulgpt.runs.versions import own_versions
from jutulgpt.spec.arrays import load_arrays


def report(state: State, runtime: Runtime[Context]) -> dict[str, Any]:
    task, draft, first = state.task, state.draft, state.folder
    runtime.context.progress(task, Progress(stage="writing the report"))
    if draft.untrusted and draft.engine:
        engine_named(draft.engine, runtime.context.settings).end_session(task.folder.name)
    if task.replies_from is None:
        learn(draft, runtime.context.settings)
    attempt = Attempt.from_bytes(state.attempt_file.read_bytes()) if state.attempt_file.exists() else Attempt()
    if task.report and attempt.simulations:
        preload_drawing().join()
    numbered = list(enumerate(draft.outcomes, start=1))
    if draft.only:
        numbered = [numbered[min(draft.only, len(numbered)) - 1]]
    runs = []
    for case, (number, outcome) in enumerate(numbered, start=state.finished + 1):
        folder = task.case_folder(case)
        folder.mkdir(exist_ok=True)
        if folder != first:
            shutil.copyfile(first / LOG, folder / LOG)
        header = state.header().model_copy(update={"case": case, "simulation": number})
        simulation = attempt.simulations[number - 1] if attempt.simulations else None
        runs.append(_record(state, folder, header, outcome, attempt, simulation))
    finished = state.finished + len(runs)
    if task.report:
        is_last_variant = len(state.drafts) == 1 and draft.label
        _draw(runs, [task.case_folder(n) for n in range(1, finished + 1)] if is_last_variant else [])
    return {"drafts": state.drafts[1:], "finished": finished}


def _record(
    state: State, folder: Path, header: Header, outcome: Outcome, attempt: Attempt, simulation: Simulation | None
) -> Run:
    task, program, kind = state.task, state.draft.program, state.draft.program_kind
    if program and kind and kind.is_code:
        program = keep_script(program, attempt.files, folder, task)
    texts = {"request.txt": task.text, "output.txt": attempt.output, "Manifest.toml": attempt.manifest}
    for name, text in texts.items():
        if text:
            write_whole(folder / name, text)
    for attachment in task.attachments:
        if attachment.is_file():
            write_whole(folder / "attachments" / attachment.name, attachment.read_bytes())
    ledger = with_pressure_limits(outcome.ledger) + waiver_entries(outcome.findings) + thread_entries(attempt.threads)
    if simulation:
        ledger = list(by_key([*ledger, *footprint_entries(simulation.case, ledger)]).values())
    write_ledger(folder, ledger)
    write_findings(folder, grouped(outcome.findings))
    solved = _keep_simulation(state, folder, simulation, ledger) if simulation else None
    measured = metrics(solved.case, solved.result, ledger) if solved else {}
    log_event(folder, "finished", verdict=outcome.verdict)
    known = {
        "verdict": outcome.verdict,
        "checks": statuses(outcome.checks, outcome.findings),
        "program": program.relative_to(folder).as_posix() if program else None,
        "threads": attempt.threads,
        "metrics": measured,
        "answer": answer(solved, measured) if solved and outcome.verdict == "valid" else None,
        "versions": own_versions() | attempt.versions,
    }
    return seal(folder, header.model_copy(update=known))


def _keep_simulation(state: State, folder: Path, simulation: Simulation, ledger: list[Entry]) -> Solved | None:
    case, result = simulation.case, simulation.result
    if state.draft.author == "renderer":
        arrays = load_arrays(folder)
        case = case.model_copy(update={"regions": arrays.regions, "faults": arrays.faults})
    write_whole(folder / "case.npz", pack(case))
    if result is None or not result.times.size:
        return None
    write_whole(folder / "result.npz", pack(result))
    solved = Solved.of(case, result, ledger)
    if state.task.report:
        write_exports(folder, case, result)
        write_economics(folder, solved)
        write_streams(folder, solved)
    return solved


@functools.cache
def preload_drawing() -> threading.Thread:
    """Load matplotlib and meshio while this process only waits for the solve. A study's members never need them."""

    def load() -> None:
        for module in ("jutulgpt.reporting.report", "jutulgpt.reporting.figures", "meshio"):
            importlib.import_module(module)

    (thread := threading.Thread(target=load)).start()
    return thread


def _draw(runs: list[Run], variants: list[Path]) -> None:
    from jutulgpt.reporting.comparison import write_comparison
    from jutulgpt.reporting.report import write_report

    try:
        for run in runs:
            write_report(run)
        if sum(Run(folder).header.verdict == "valid" for folder in variants) > 1:
            write_comparison([Run(folder) for folder in variants], variants[0])
    except (ValueError, IndexError, KeyError):
        # The runs are sealed, and a figure that cannot be drawn does not change what was checked.
        logging.getLogger(__name__).exception("The report of %s could not be drawn.", runs[0].folder)
