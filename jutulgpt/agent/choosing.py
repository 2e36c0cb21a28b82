"""Which engine runs a case, and why."""

from collections.abc import Callable
from dataclasses import dataclass, field

from jutulgpt.agent.state import Context, Draft, Task
from jutulgpt.checks.verdict import waive
from jutulgpt.engines.choice import TITLES, engine_named
from jutulgpt.engines.protocol import Attempt, Engine, EngineName
from jutulgpt.errors import UsageError
from jutulgpt.ledger.entries import Entry
from jutulgpt.ledger.findings import Finding, Verdict, error, errors, note, warning
from jutulgpt.ledger.origins import Assumption

BEYOND_THE_ENGINE = ("unsupported_keyword", "schedule_incomplete")


@dataclass
class Choice:
    engine: Engine
    reason: str
    findings: list[Finding] = field(default_factory=list)
    capable: bool = True
    installed: bool = True

    @property
    def entry(self) -> Entry:
        return Entry(
            key="engine",
            value=self.engine.name,
            unit="",
            source="assumed",
            origin=Assumption(self.reason),
            role="numerical",
        )


def _why_missing(engine: Engine, task: Task, context: Context) -> str | None:
    """Install the engine if need be. A dry run downloads nothing."""
    if not (unmet := [item for item in engine.requirements() if not item.met]):
        return None
    if task.dry_run:
        return f"{TITLES[engine.name]} is not installed ({unmet[0].name}: {unmet[0].detail.rstrip('.')})."
    try:
        engine.install(lambda progress: context.progress(task, progress))
    except UsageError as problem:
        return str(problem)
    return None


def choose_engine(
    task: Task, context: Context, unsupported: Callable[[Engine], list[Finding]], only: EngineName | None = None
) -> Choice:
    """The first engine that can do all of the physics and is there. None ever stands in with other physics."""
    names = [only] if only else list(TITLES) if task.engine == "auto" else [task.engine]
    passed_over: list[Choice] = []
    for name in names:
        engine = engine_named(name, context.settings)
        found = waive(unsupported(engine), task.waivers)
        if faults := errors(found):
            passed_over.append(Choice(engine, faults[0].message, found, capable=False))
        elif missing := _why_missing(engine, task, context):
            passed_over.append(Choice(engine, missing, found, installed=False))
        elif passed_over:
            reason = f"{TITLES[name]} runs this case. {passed_over[0].reason}"
            return Choice(engine, reason, [*found, (note if passed_over[0].installed else warning)("engine", reason)])
        else:
            return Choice(engine, "The main engine." if len(names) > 1 else "The engine that was asked for.", found)
    if absent := next((choice for choice in passed_over if choice.capable), None):
        reason = " ".join(choice.reason for choice in passed_over)
        absent.findings.append((warning if task.dry_run else error)("engine", reason, "See `jutulgpt doctor`."))
        return absent
    refusal = passed_over[0]
    refusal.findings = [finding for choice in passed_over for finding in choice.findings]
    others = [name for name in TITLES if name not in names and not only]
    refusal.findings.append(
        _where_else(refusal, [engine_named(name, context.settings) for name in others], unsupported)
    )
    return refusal


def _where_else(refusal: Choice, others: list[Engine], unsupported: Callable[[Engine], list[Finding]]) -> Finding:
    """Point to another engine only where that one accepts the case."""
    if able := next((engine for engine in others if not errors(unsupported(engine))), None):
        message = f"{TITLES[refusal.engine.name]} cannot run this case, but {TITLES[able.name]} can."
        return note("engine", message, f"Run it with `--engine {able.name}`.")
    return note("engine", "No engine that was tried can run this case as it stands.")


def on_next_engine(draft: Draft, attempt: Attempt, task: Task, context: Context) -> Draft | None:
    """Return the deck's draft set for another engine, where `auto` chose one that then could not build or solve it."""
    program, failure = draft.program, attempt.failure
    if task.engine != "auto" or draft.kind != "deck" or program is None or draft.engine is None:
        return None
    refusals = [f for f in errors(draft.outcomes[0].findings) if f.check in BEYOND_THE_ENGINE]
    if not refusals and not (failure and failure.kind in ("exception", "crash", "exit")):
        return None
    cause = (failure.message if failure else refusals[0].message).partition("\n")[0]
    names = list(TITLES)
    for name in names[names.index(draft.engine) + 1 :]:
        choice = choose_engine(task, context, lambda engine: engine.unsupported_in_deck(program), only=name)
        if choice.capable and choice.installed:
            choice.reason = f"{TITLES[name]} runs this case. {TITLES[draft.engine]} could not: {cause}"
            choice.findings.append(note("engine", choice.reason))
            ledger = [entry for entry in draft.ledger if entry.key != "engine"]
            findings = [finding for finding in draft.findings if finding.check != "unsupported_keyword"]
            again = {"ledger": ledger, "findings": findings, "round": draft.round + 1, "outcomes": []}
            return on_engine(draft.model_copy(update=again), choice, task, "invalid")
    return None


def on_engine(draft: Draft, choice: Choice, task: Task, incapable: Verdict) -> Draft:
    """The draft with its engine, or with its verdict where no engine can take it."""
    draft = draft.model_copy(
        update={
            "engine": choice.engine.name,
            "ledger": [*draft.ledger, choice.entry],
            "findings": list(dict.fromkeys([*draft.findings, *choice.findings])),
        }
    )
    if not choice.capable:
        return draft.ended(incapable)
    return draft if choice.installed else draft.ended("planned" if task.dry_run else "failed")
