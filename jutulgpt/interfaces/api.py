"""The Python API. Its functions block, and do their work in other threads, so they suit Jupyter's event loop too.

Each study of the catalogue is a function here too, made from its options: `help(api.refine)` lists them.
"""

import functools
import inspect
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from jutulgpt.agent.answers import answer_question
from jutulgpt.agent.models.calls import Models
from jutulgpt.agent.state import CancelledError
from jutulgpt.engines.registry import linter_of
from jutulgpt.errors import UsageError, read_text
from jutulgpt.interfaces.jobs import Job
from jutulgpt.interfaces.service import Service, assignments
from jutulgpt.interfaces.signatures import option_parameter, parameter, sign
from jutulgpt.knowledge.answers import Answer, answer
from jutulgpt.knowledge.library import open_library
from jutulgpt.ledger.findings import Finding
from jutulgpt.limits import MAX_REQUEST_BYTES
from jutulgpt.reporting import descriptions, differences
from jutulgpt.runs import replay as replaying
from jutulgpt.runs.exports import well_table
from jutulgpt.runs.record import Run
from jutulgpt.settings import load_settings
from jutulgpt.studies.catalogue import STUDIES, options_model
from jutulgpt.studies.outcome import Outcome

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

T = TypeVar("T")
RunLike = Run | Path | str
"""A run, or its folder."""


def open_run(run: RunLike) -> Run:
    """Return a stored run: `.header.verdict`, `.checks` and `.metrics`; `.findings`, `.ledger`, `.case`, `.result`."""
    return run if isinstance(run, Run) else Run(run)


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
    service = Service(load_settings(**settings))
    tasks = service.tasks(
        [item.folder if isinstance(item, Run) else item for item in inputs],
        prompt,
        assignments(set),
        waivers=dict(waive or {}),
        attachments=[Path(path).absolute() for path in attach],
        write=write,
        dry_run=dry_run,
    )
    return [run for runs in _result(service.start(tasks)) for run in runs]


def resume(folder: Path | str, **settings: Any) -> list[Run]:
    """Go on with a run or a batch that was stopped."""
    return [run for runs in _result(Service(load_settings(**settings)).resume(Path(folder))) for run in runs]


def _result(job: Job[T]) -> T:
    """Wait for the job. Ctrl-C always reaches the caller, even where the work was too near its end to stop."""
    try:
        result = job.wait()
    except CancelledError as stop:
        raise KeyboardInterrupt(str(stop)) from None
    if job.is_cancelled:
        raise KeyboardInterrupt
    return result


def results(runs: Iterable[RunLike]) -> "DataFrame":
    """Return a row for each run, with its verdict and its metrics in SI units."""
    import pandas as pd

    columns = {"input", "case", "label", "engine", "verdict"}
    return pd.DataFrame(
        {"run": str(run.folder)} | run.header.model_dump(include=columns) | run.header.metrics
        for run in map(open_run, runs)
    )


def ledger(run: RunLike) -> "DataFrame":
    """Return every value that shaped the result, by key, with its unit, source and evidence."""
    import pandas as pd

    columns = ["key", "value", "unit", "source", "evidence", "role", "shown_in"]
    return pd.DataFrame([entry.model_dump() for entry in open_run(run).ledger], columns=columns).set_index("key")


def wells(run: RunLike) -> "DataFrame":
    """Return the wells' rates and pressures at each of the solver's steps."""
    opened = open_run(run)
    if opened.case is None or opened.result is None:
        raise UsageError(f"{opened.folder} is {opened.header.verdict or 'unfinished'}, and has no results.")
    return well_table(opened.case, opened.result)


def figures(run: RunLike) -> "dict[str, Figure]":
    """Return the report's figures, by name."""
    from jutulgpt.reporting import figures as drawing

    return drawing.figures(open_run(run))


def ask(question: str, **settings: Any) -> Answer:
    """Return an answer from the installed documentation, with its sources."""
    loaded = load_settings(**settings)
    return answer_question(question, answer(question, open_library(loaded)), Models(loaded))


def lint(script: Path | str, **settings: Any) -> list[Finding]:
    """Check a Julia script against the installed packages without running it."""
    read_text(path := Path(script), MAX_REQUEST_BYTES)
    return linter_of(path).load(load_settings(**settings)).lint(path)


def describe(run: RunLike, level: Literal["prompt", "report", "journal"] = "report") -> str:
    """Return the run in words: a prompt that rebuilds it, a technical report or a journal paragraph."""
    return descriptions.describe(open_run(run), level)


def diff(first: RunLike, second: RunLike) -> differences.Diff:
    """Return where two runs' ledgers and results differ."""
    return differences.diff(open_run(first), open_run(second))


def replay(run: RunLike, **settings: Any) -> replaying.Replay:
    """Run the stored program again, confined, and compare the outcome."""
    return replaying.replay(open_run(run), load_settings(**settings))


@functools.cache
def _study_function(name: str) -> Callable[..., Outcome]:
    options = options_model(name).declared()

    def function(*arguments: Any, **keywords: Any) -> Outcome:
        given = signature.bind(*arguments, **keywords).arguments
        run, settings = open_run(given.pop("run")), load_settings(**given.pop("settings", {}))
        for option in options:
            if option.type is Path and (path := given.pop(option.name, None)):
                given[option.name] = (open_run(path).folder if option.is_run else Path(path)).resolve()
        return _result(Service(settings).start_study(name, run, given))

    own = [option_parameter(option, option.name, RunLike if option.is_run else Path | str) for option in options]
    others = inspect.Parameter("settings", inspect.Parameter.VAR_KEYWORD, annotation=Any)
    signature = sign(function, name, [parameter("run", RunLike), *own, others])
    function.__doc__ = "\n".join([STUDIES[name], "", *(f"{option.name}: {option.description}" for option in options)])
    return function


def __getattr__(name: str) -> Callable[..., Any]:
    if name not in STUDIES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return _study_function(name)


def __dir__() -> list[str]:
    return [*globals(), *STUDIES]
