"""Which engine runs a case, and why."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from jutulgpt.agent.run_ledger import numerical_choice
from jutulgpt.agent.state import Context, Draft, Task
from jutulgpt.checks.verdict import waive
from jutulgpt.engines.protocol import Attempt, Engine
from jutulgpt.engines.registry import AUTO, ENGINES, ProgramKind, engine_named, engines_running
from jutulgpt.errors import UsageError
from jutulgpt.ledger.findings import Finding, Verdict, error, errors, note, warning

BEYOND_THE_ENGINE = ("unsupported_keyword", "schedule_incomplete")
"""The errors that another engine may not meet in the same program."""
Unsupported = Callable[[Engine], list[Finding]]
"""A function that returns what an engine cannot do of the case at hand."""


@dataclass
class Choice:
    """An engine, the reason why it was chosen or passed over, and whether it can run the case here."""

    engine: Engine
    reason: str
    findings: list[Finding] = field(default_factory=list)
    capable: bool = True
    installed: bool = True


def _why_missing(engine: Engine, task: Task, context: Context) -> str | None:
    """Install an engine if need be, and return why it is still missing. A dry run downloads nothing."""
    if not (unmet := [item for item in engine.requirements() if not item.met]):
        return None
    if task.dry_run:
        return f"{ENGINES[engine.name].title} is not installed ({unmet[0].name}: {unmet[0].detail.rstrip('.')})."
    try:
        engine.install(lambda progress: context.progress(task, progress))
    except UsageError as problem:
        return str(problem)
    return None


def choose_engine(task: Task, context: Context, unsupported: Unsupported, among: Sequence[str]) -> Choice:
    """Return the first of some engines that can do all of the physics and is there, or the one that was asked for.

    No engine ever stands in with other physics.
    """
    names = [task.engine] if task.engine in among else among
    passed_over: list[Choice] = []
    for name in names:
        engine = engine_named(name, context.settings)
        found = waive(unsupported(engine), task.waivers)
        if faults := errors(found):
            passed_over.append(Choice(engine, faults[0].message, found, capable=False))
        elif missing := _why_missing(engine, task, context):
            passed_over.append(Choice(engine, missing, found, installed=False))
        elif passed_over:
            reason = f"{ENGINES[name].title} runs this case. {passed_over[0].reason}"
            return Choice(engine, reason, [*found, (note if passed_over[0].installed else warning)("engine", reason)])
        else:
            return Choice(engine, "The main engine." if len(names) > 1 else "The engine that was asked for.", found)
    if absent := next((choice for choice in passed_over if choice.capable), None):
        reason = " ".join(choice.reason for choice in passed_over)
        absent.findings.append((warning if task.dry_run else error)("engine", reason, "See `jutulgpt doctor`."))
        return absent
    refusal = passed_over[0]
    refusal.findings = [finding for choice in passed_over for finding in choice.findings]
    others = (engine_named(name, context.settings) for name in among if name not in names)
    if able := next((engine for engine in others if not errors(unsupported(engine))), None):
        message = f"{ENGINES[refusal.engine.name].title} cannot run this case, but {ENGINES[able.name].title} can."
        refusal.findings.append(note("engine", message, f"Run it with `--engine {able.name}`."))
    else:
        refusal.findings.append(note("engine", "No engine that was tried can run this case as it stands."))
    return refusal


def runs_only_on(kind: ProgramKind) -> str:
    """Return a sentence that names the engines which run a kind of program."""
    titles = " and ".join(ENGINES[name].title for name in engines_running(kind))
    return f"{kind.title[0].upper()}{kind.title[1:]} runs on {titles} only."


def on_next_engine(draft: Draft, attempt: Attempt, task: Task, context: Context) -> Draft | None:
    """Return a program's draft set for another engine, where `auto` chose one that then could not build or solve it."""
    kind, failure = draft.program_kind, attempt.failure
    if task.engine != AUTO or kind is None or draft.source is None or draft.engine is None:
        return None
    refusals = [f for f in errors(draft.outcomes[0].findings) if f.check in BEYOND_THE_ENGINE]
    if not refusals and not (failure and failure.kind in ("exception", "crash", "exit")):
        return None
    cause = (failure.message if failure else refusals[0].message).partition("\n")[0]
    names = engines_running(kind)
    assert draft.program is not None
    for name in names[names.index(draft.engine) + 1 :]:
        choice = choose_engine(task, context, kind.open(draft.program).unsupported_by, [name])
        if choice.capable and choice.installed:
            choice.reason = f"{ENGINES[name].title} runs this case. {ENGINES[draft.engine].title} could not: {cause}"
            choice.findings.append(note("engine", choice.reason))
            ledger = [entry for entry in draft.ledger if entry.key != "engine"]
            findings = [finding for finding in draft.findings if finding.check != "unsupported_keyword"]
            again = draft.updated(ledger=ledger, findings=findings, round=draft.round + 1, outcomes=[])
            return on_engine(again, choice, task, "invalid")
    return None


def on_engine(draft: Draft, choice: Choice, task: Task, incapable: Verdict) -> Draft:
    """Return the draft with its engine, or with its verdict where no engine can take it."""
    draft = draft.updated(
        engine=choice.engine.name,
        ledger=[*draft.ledger, numerical_choice("engine", choice.engine.name, choice.reason)],
        findings=list(dict.fromkeys([*draft.findings, *choice.findings])),
    )
    if not choice.capable:
        return draft.ended(incapable)
    return draft if choice.installed else draft.ended("planned" if task.dry_run else "failed")
