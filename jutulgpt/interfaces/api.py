"""The Python API. Its functions block, and do their work in other threads, so they suit Jupyter's event loop too."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, cast

from jutulgpt.agent import batch
from jutulgpt.agent.answers import answer_question
from jutulgpt.agent.inputs import tasks_for
from jutulgpt.agent.models.calls import Models
from jutulgpt.agent.overrides import parse_override
from jutulgpt.agent.running import runs_of
from jutulgpt.agent.state import CancelledError, Context, Task
from jutulgpt.engines.choice import engine_named
from jutulgpt.errors import UsageError, read_text
from jutulgpt.knowledge.answers import Answer, answer
from jutulgpt.knowledge.library import open_library
from jutulgpt.ledger.entries import Entry
from jutulgpt.ledger.findings import Finding
from jutulgpt.limits import MAX_REQUEST_BYTES
from jutulgpt.reporting import descriptions, differences
from jutulgpt.runs import replay as replaying
from jutulgpt.runs.exports import well_table
from jutulgpt.runs.record import Run
from jutulgpt.settings import Settings, load_settings
from jutulgpt.studies.catalogue import perform
from jutulgpt.studies.controls.outcome import Optimum
from jutulgpt.studies.crosscheck import Crosscheck
from jutulgpt.studies.ensembles.outcome import Ensemble
from jutulgpt.studies.impact import Impact
from jutulgpt.studies.matching.outcome import Match
from jutulgpt.studies.refine import Refinement

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

RunLike = Run | Path | str
"""A run, or its folder."""


def open_run(run: RunLike) -> Run:
    """A stored run: `.header.verdict`, `.checks` and `.metrics`; `.findings`, `.ledger`, `.case`, `.result`."""
    return run if isinstance(run, Run) else Run(run)


def edits_from(values: Mapping[str, Any] | None) -> list[Entry]:
    return [parse_override(f"{key}={value}") for key, value in (values or {}).items()]


def run(
    *inputs: RunLike,
    prompt: str | None = None,
    set: Mapping[str, Any] | None = None,
    waive: Mapping[str, str] | None = None,
    attach: Iterable[Path | str] = (),
    write: Literal["auto", "model"] = "auto",
    dry_run: bool = False,
    **settings: Any,
) -> list[Run]:
    """Run prompt files, specs, scripts, decks or earlier runs, or a `prompt` alone, and return a run for each case.

    With inputs, `prompt` is a change to make to each. `set` overrides ledger keys, with SI numbers or text such as
    "20 cP". Other keywords are settings: `out`, `engine`, `model`. A verdict other than `valid` is not an exception.
    """
    names = [str(item.folder if isinstance(item, Run) else item) for item in inputs]
    loaded = load_settings(**settings)
    reading = {"attachments": [Path(path).absolute() for path in attach], "write": write}
    tasks = tasks_for(
        names, prompt, loaded, edits=edits_from(set), waivers=dict(waive or {}), dry_run=dry_run, **reading
    )
    if len(tasks) > 1:
        batch.record_batch(tasks, loaded)
    return _run_all(tasks, loaded)


def resume(folder: Path | str, **settings: Any) -> list[Run]:
    """Go on with a run or a batch that was stopped."""
    tasks = batch.stored_tasks(Path(folder), loaded := load_settings(**settings))
    return _run_all(tasks, loaded) if tasks else runs_of(Path(folder))


def _run_all(tasks: list[Task], settings: Settings) -> list[Run]:
    context = Context(settings)
    runs = [run for runs in batch.run_tasks(tasks, context) for run in runs]
    if context.cancel.is_set():
        raise KeyboardInterrupt
    return runs


def results(runs: Iterable[RunLike]) -> "DataFrame":
    """A row for each run, with its verdict and its metrics in SI units."""
    import pandas as pd

    columns = {"input", "case", "label", "engine", "verdict"}
    return pd.DataFrame(
        {"run": str(run.folder)} | run.header.model_dump(include=columns) | run.header.metrics
        for run in map(open_run, runs)
    )


def ledger(run: RunLike) -> "DataFrame":
    """Every value that shaped the result, by key, with its unit, source and evidence."""
    import pandas as pd

    rows = [entry.model_dump(exclude={"origin"}) for entry in open_run(run).ledger]
    return pd.DataFrame(rows, columns=list(Entry.model_fields)).set_index("key")


def wells(run: RunLike) -> "DataFrame":
    """The wells' rates and pressures at each of the solver's steps."""
    opened = open_run(run)
    if opened.case is None or opened.result is None:
        raise UsageError(f"{opened.folder} is {opened.header.verdict or 'unfinished'}, and has no results.")
    return well_table(opened.case, opened.result)


def figures(run: RunLike) -> "dict[str, Figure]":
    """The report's figures, by name."""
    from jutulgpt.reporting import figures as drawing

    return drawing.figures(open_run(run))


def ask(question: str, **settings: Any) -> Answer:
    """An answer from the installed documentation, with its sources."""
    loaded = load_settings(**settings)
    return answer_question(question, answer(question, open_library(loaded)), Models(loaded))


def lint(script: Path | str, **settings: Any) -> list[Finding]:
    """Check a Julia script against the installed packages without running it."""
    read_text(path := Path(script), MAX_REQUEST_BYTES)
    return engine_named("jutuldarcy", load_settings(**settings)).lint(path)


def describe(run: RunLike, level: Literal["prompt", "report", "journal"] = "report") -> str:
    """The run in words: a prompt that rebuilds it, a technical report or a journal paragraph."""
    return descriptions.describe(open_run(run), level)


def diff(first: RunLike, second: RunLike) -> differences.Diff:
    """Where two runs' ledgers and results differ."""
    return differences.diff(open_run(first), open_run(second))


def replay(run: RunLike, **settings: Any) -> replaying.Replay:
    """Run the stored program again, confined, and compare the outcome."""
    return replaying.replay(open_run(run), load_settings(**settings))


def crosscheck(
    run: RunLike, metric: str | None = None, tolerance: float = 0.01, against: RunLike | None = None, **settings: Any
) -> Crosscheck:
    """Run a spec or a deck on the other simulator, or take that one's run `against`, and compare."""
    other = open_run(against).folder.resolve() if against else None
    return cast(Crosscheck, _study("crosscheck", run, settings, metric=metric, tolerance=tolerance, against=other))


def refine(
    run: RunLike,
    metric: str | None = None,
    only: Literal["grid", "time"] | None = None,
    max_cells: int | None = None,
    **settings: Any,
) -> Refinement:
    """Estimate the numerical error, from finer cells and shorter time steps."""
    return cast(Refinement, _study("refine", run, settings, metric=metric, only=only, max_cells=max_cells))


def impact(run: RunLike, metric: str | None = None, keys: list[str] | None = None, **settings: Any) -> Impact:
    """Rank the assumed and inherited values, or those with the prefixes `keys`, by their effect on the metric."""
    return cast(Impact, _study("impact", run, settings, metric=metric, keys=keys))


def ensemble(
    run: RunLike,
    metric: str | None = None,
    vary: list[str] | None = None,
    members: int | None = None,
    seed: int | None = None,
    **settings: Any,
) -> Ensemble:
    """Sweep or sample keys, each as in "rock.porosity=0.15..0.25". xarray opens the outcome's `.dataset`."""
    return cast(Ensemble, _study("ensemble", run, settings, metric=metric, vary=vary, members=members, seed=seed))


def match(
    run: RunLike,
    data: Path | str,
    metric: str | None = None,
    fit: list[str] | None = None,
    noise: float | None = None,
    start: str | None = None,
    dates: Literal["dmy", "mdy"] | None = None,
    decimal: Literal["point", "comma"] | None = None,
    members: int | None = None,
    iterations: int | None = None,
    seed: int | None = None,
    **settings: Any,
) -> Match:
    """Fit keys, such as "rock.permeability[*]", to the well data in a CSV file. `.fitted_run` is the validated run."""
    reading = {"data": Path(data).resolve(), "start": start, "dates": dates, "decimal": decimal}
    fitting = {"fit": fit, "noise": noise, "members": members, "iterations": iterations, "seed": seed}
    return cast(Match, _study("match", run, settings, metric=metric, **reading, **fitting))


def optimize(
    run: RunLike,
    metric: str | None = None,
    objective: Literal["npv", "recovery"] | None = None,
    minimize: bool = False,
    controls: list[str] | None = None,
    limits: list[str] | None = None,
    prices: list[str] | None = None,
    discount: float | None = None,
    max_runs: int | None = None,
    **settings: Any,
) -> Optimum:
    """Choose well controls for an objective or a metric, within limits such as "peak_pressure<=300 bar"."""
    goal = {"objective": objective, "metric": metric, "minimize": minimize, "prices": prices, "discount": discount}
    return cast(Optimum, _study("optimize", run, settings, **goal, controls=controls, limits=limits, max_runs=max_runs))


def _study(name: str, run: RunLike, settings: dict[str, Any], **options: Any) -> Any:
    try:
        return perform(name, open_run(run), options, Context(load_settings(**settings)))
    except CancelledError as stop:
        raise KeyboardInterrupt(str(stop)) from None
