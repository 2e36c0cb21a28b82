"""Act: choose the engine and put the program in the run's folder."""

from pathlib import Path
from typing import Any

from langgraph.runtime import Runtime

from jutulgpt.agent.engine_choice import choose_engine, on_engine, runs_only_on
from jutulgpt.agent.models.calls import Models
from jutulgpt.agent.models.estimate import cost_estimate
from jutulgpt.agent.run_ledger import as_edited
from jutulgpt.agent.state import Context, Draft, State, Task
from jutulgpt.agent.terms import valuation_entries
from jutulgpt.checks.planned import planned_case
from jutulgpt.checks.verdict import before_solve, checks_made, made, waive
from jutulgpt.checks.wording import SPEC
from jutulgpt.engines.protocol import Progress
from jutulgpt.engines.registry import AUTO, ENGINES, engines_running
from jutulgpt.errors import UnclearError
from jutulgpt.ledger.entries import by_key
from jutulgpt.ledger.findings import error, errors, note, warning
from jutulgpt.ledger.origins import Assumption
from jutulgpt.runs.events import log_event
from jutulgpt.runs.record import write_whole
from jutulgpt.runs.sealing import write_header, write_ledger
from jutulgpt.spec.arrays import write_arrays
from jutulgpt.spec.yaml_files import write_spec


def act(state: State, runtime: Runtime[Context]) -> dict[str, Any]:
    task, draft, folder, context = state.task, state.draft, state.folder, runtime.context
    context.progress(task, Progress(stage="writing the program"))
    write_header(folder, state.header())
    prepare = _render_spec if draft.source is None else _prepare_program
    try:
        draft = prepare(draft, folder, task, context)
    except UnclearError as problem:
        draft = draft.updated(ledger=draft.given).ended("unclear", error("unclear", str(problem)))
    if task.dry_run and task.text:
        draft = draft.noting(*cost_estimate(Models.of(state, context), written=False))
    write_ledger(folder, draft.ledger)
    log_event(folder, "program_ready" if draft.program else "no_program", engine=draft.engine, author=draft.author)
    return state.with_draft(draft)


def _render_spec(draft: Draft, folder: Path, task: Task, context: Context) -> Draft:
    planned = draft.plan()
    ledger = list((by_key(planned.ledger) | by_key(draft.repairs)).values())
    findings = list(dict.fromkeys([*draft.findings, *planned.findings]))
    draft = draft.updated(ledger=ledger, findings=findings, author="renderer", untrusted=False)
    if (spec := planned.spec) is None or planned.arrays is None:
        return draft.ended("invalid")
    write_ledger(folder, ledger, "plan.json")
    write_whole(folder / "spec.yaml", write_spec(spec, ledger))
    case = planned_case(spec, planned.arrays, ledger)
    found = before_solve(case, task.waivers, SPEC)
    checks = checks_made(case, None, found)
    if errors(found):
        return draft.updated(checks=checks).ended("invalid", *found)
    write_arrays(planned.arrays, folder)
    among = [draft.engine] if draft.engine else list(ENGINES)
    choice = choose_engine(task, context, lambda engine: engine.unsupported(spec), among)
    if not (choice.capable and choice.installed) and (simpler := _without_dissolution(draft, folder, task, context)):
        return simpler
    if choice.capable:
        draft = draft.updated(program=choice.engine.render(spec, folder))
    if task.dry_run and not draft.edits:
        unbuilt = note("dry_run", "No simulator was started, so the ledger lacks the values that it would supply.")
        draft = draft.updated(findings=[*draft.findings, *found, unbuilt], checks=checks)
        draft = on_engine(draft, choice, task, "unclear")
        return draft if draft.outcomes else draft.ended("planned")
    return on_engine(draft, choice, task, "unclear")


def _without_dissolution(draft: Draft, folder: Path, task: Task, context: Context) -> Draft | None:
    """Return the draft rendered without dissolution, if that was only assumed and no engine at hand can do it."""
    entry = by_key(draft.ledger).get("fluid.dissolution")
    if entry is None or not entry.value or entry.source != "assumed":
        return None
    if task.keep_assumptions or (task.engine != AUTO and ENGINES[task.engine].dissolves_co2):
        return None
    able = " and ".join(engine.title for engine in ENGINES.values() if engine.dissolves_co2)
    unable = " and ".join(engine.title for engine in ENGINES.values() if not engine.dissolves_co2)
    reason = f"CO2 does not dissolve in this run: it was not asked for, and {unable} cannot do it. {able} can."
    given = [*draft.given, entry.model_copy(update={"value": False, "origin": Assumption(reason)})]
    simpler = draft.updated(given=given).noting(warning("dissolution", reason))
    return _render_spec(simpler, folder, task, context)


def _prepare_program(draft: Draft, folder: Path, task: Task, context: Context) -> Draft:
    """Return the draft with the user's program edited and checked, and with its engine."""
    if draft.round:
        return draft  # The program is prepared, and goes on to another engine.
    kind, edits = draft.program_kind, by_key(draft.edits)
    assert kind is not None
    among = engines_running(kind)
    if task.engine not in (AUTO, *among):
        raise UnclearError(f"{runs_only_on(kind)} Leave out `--engine {task.engine}`.")
    prepared = draft.source_program().prepare({key: edit.value for key, edit in edits.items()}, folder / "program")
    credited = [as_edited(entry, edits[entry.key]) if entry.key in edits else entry for entry in prepared.edited]
    ledger = list(by_key([*draft.ledger, *prepared.ledger, *credited]).values())
    checks = [made(name) for name in prepared.checks]
    found = waive(prepared.findings, task.waivers)
    draft = draft.noting(*found).updated(program=prepared.path, ledger=ledger, checks=checks)
    if errors(found):
        return draft.ended("invalid")
    program = kind.open(prepared.path)
    draft = draft.updated(terms=[*draft.terms, *valuation_entries(draft.terms, program)])
    choice = choose_engine(task, context, program.unsupported_by, among)
    return on_engine(draft, choice, task, "invalid")
