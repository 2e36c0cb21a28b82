"""Act: choose the engine and put the program in the run's folder."""

from pathlib import Path
from typing import Any

from langgraph.runtime import Runtime

from jutulgpt.agent.choosing import choose_engine, on_engine
from jutulgpt.agent.models.calls import Models
from jutulgpt.agent.models.estimate import cost_estimate
from jutulgpt.agent.state import Context, Draft, State, Task
from jutulgpt.checks.planned import planned_case
from jutulgpt.checks.verdict import before_solve, checks_made, made, waive
from jutulgpt.engines.decks.changes import apply_changes
from jutulgpt.engines.decks.deck import read_deck
from jutulgpt.engines.decks.findings import deck_checks, deck_findings
from jutulgpt.engines.decks.ledger import deck_ledger
from jutulgpt.engines.protocol import Progress
from jutulgpt.errors import UnclearError
from jutulgpt.ledger.entries import Entry, by_key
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
    prepare = _render_spec if draft.source is None else _copy_deck if draft.kind == "deck" else _take_script
    try:
        draft = prepare(draft, folder, task, context)
    except UnclearError as problem:
        draft = draft.model_copy(update={"ledger": draft.given}).ended("unclear", error("unclear", str(problem)))
    if task.dry_run and task.text:
        draft = draft.noting(*cost_estimate(Models.of(state, context), written=False))
    write_ledger(folder, draft.ledger)
    log_event(folder, "program_ready" if draft.program else "no_program", engine=draft.engine, author=draft.author)
    return state.with_draft(draft)


def _render_spec(draft: Draft, folder: Path, task: Task, context: Context) -> Draft:
    planned = draft.plan()
    ledger = list((by_key(planned.ledger) | by_key(draft.repairs)).values())
    findings = list(dict.fromkeys([*draft.findings, *planned.findings]))
    draft = draft.model_copy(update={"ledger": ledger, "findings": findings, "author": "renderer", "untrusted": False})
    if (spec := planned.spec) is None or planned.arrays is None:
        return draft.ended("invalid")
    write_ledger(folder, ledger, "plan.json")
    write_whole(folder / "spec.yaml", write_spec(spec, ledger))
    case = planned_case(spec, planned.arrays, ledger)
    found = before_solve(case, task.waivers, "spec")
    checks = checks_made(case, None, found)
    if errors(found):
        return draft.model_copy(update={"checks": checks}).ended("invalid", *found)
    write_arrays(planned.arrays, folder)
    choice = choose_engine(task, context, lambda engine: engine.unsupported(spec), only=draft.engine)
    if not (choice.capable and choice.installed) and (simpler := _without_dissolution(draft, folder, task, context)):
        return simpler
    if choice.capable:
        draft = draft.model_copy(update={"program": choice.engine.render(spec, folder)})
    if task.dry_run and not draft.edits:
        unbuilt = note("dry_run", "No simulator was started, so the ledger lacks the values that it would supply.")
        draft = draft.model_copy(update={"findings": [*draft.findings, *found, unbuilt], "checks": checks})
        draft = on_engine(draft, choice, task, "unclear")
        return draft if draft.outcomes else draft.ended("planned")
    return on_engine(draft, choice, task, "unclear")


def _without_dissolution(draft: Draft, folder: Path, task: Task, context: Context) -> Draft | None:
    """Dissolution that nobody asked for is our own assumption. Where only OPM Flow is there, we assume otherwise."""
    entry = by_key(draft.ledger).get("fluid.dissolution")
    if entry is None or not entry.value or entry.source != "assumed":
        return None
    if task.keep_assumptions or task.engine == "jutuldarcy":
        return None
    reason = "CO2 does not dissolve in this run: it was not asked for, and OPM Flow cannot do it. JutulDarcy can."
    given = [*draft.given, entry.model_copy(update={"value": False, "origin": Assumption(reason)})]
    simpler = draft.model_copy(update={"given": given}).noting(warning("dissolution", reason))
    return _render_spec(simpler, folder, task, context)


def _copy_deck(draft: Draft, folder: Path, task: Task, context: Context) -> Draft:
    assert draft.source is not None
    if draft.round:
        return draft  # The copy is made, and goes on to another engine.
    deck = read_deck(draft.source)
    changed: list[Entry] = []
    if draft.edits:
        deck, changed = apply_changes(deck, {edit.key: edit.value for edit in draft.edits})
    program = deck.save(folder / "program")
    edits = by_key(draft.edits)
    credited = [
        e.model_copy(update={"source": edits[e.key].source, "origin": edits[e.key].origin}) if e.key in edits else e
        for e in changed
    ]
    draft = draft.model_copy(update={"program": program, "ledger": list(by_key(deck_ledger(deck) + credited).values())})
    found = waive(deck_findings(deck), task.waivers)
    draft = draft.noting(*found).model_copy(update={"checks": [made(name) for name in deck_checks(deck)]})
    if errors(found):
        return draft.ended("invalid")
    choice = choose_engine(task, context, lambda engine: engine.unsupported_in_deck(program))
    return on_engine(draft, choice, task, "invalid")


def _take_script(draft: Draft, folder: Path, task: Task, context: Context) -> Draft:
    draft = draft.model_copy(update={"program": draft.source})
    if task.engine == "opm":
        raise UnclearError("A Julia script runs on JutulDarcy only. Leave out `--engine opm`.")
    return on_engine(draft, choose_engine(task, context, lambda _: [], only="jutuldarcy"), task, "invalid")
