"""Running a stored program again, from its folder alone, and saying where the outcome differs."""

import tempfile
import tomllib
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from jutulgpt.engines.case import Case
from jutulgpt.engines.packing import Floats
from jutulgpt.engines.protocol import Attempt, Job, Observer
from jutulgpt.engines.registry import ENGINES, engine_named
from jutulgpt.engines.result import Result
from jutulgpt.errors import UsageError
from jutulgpt.ledger.comparison import compare
from jutulgpt.runs.events import read_events
from jutulgpt.runs.programs import copy_program, lacking_outside_files, require_own_includes
from jutulgpt.runs.record import Run
from jutulgpt.runs.sealing import altered_files
from jutulgpt.runs.trust import origin_of
from jutulgpt.settings import Settings


class Replay(BaseModel):
    identical: bool
    differences: list[str]
    """What differs, causes first: edited files, other versions and changed defaults, then the results."""
    versions: list[str] = []
    """The versions that are not the stored ones, whether or not that changed anything."""


def replay(run: Run, settings: Settings, observer: Observer | None = None, instantiate: bool = False) -> Replay:
    """Run a stored program again and compare. With `instantiate`, use the package versions that the run stored."""
    header, observer = run.header, observer or Observer()
    if altered := altered_files(run):
        return Replay(identical=False, differences=[*altered, *_log_damage(run)])
    if run.case is None:
        raise UsageError(
            f"{run.folder} is {header.verdict or 'unfinished'} and built no case, so there is none to replay."
        )
    if lacking := lacking_outside_files(run, origin_of(run, settings)):
        return Replay(identical=False, differences=lacking)
    attempt = _run_again(run, settings, observer, instantiate)
    versions = list(_other_versions(run, attempt))
    differences = list(_differences(run, run.case, attempt))
    return Replay(
        identical=not differences, differences=[*versions, *differences] if differences else [], versions=versions
    )


def _log_damage(run: Run) -> list[str]:
    try:
        read_events(run.folder)
    except UsageError as damage:
        return [str(damage)]
    return []


def _run_again(run: Run, settings: Settings, observer: Observer, instantiate: bool) -> Attempt:
    header = run.header
    if header.engine is None or header.program not in header.hashes:
        raise UsageError(f"{run.folder} does not hold the program that its run.json names.")
    require_own_includes(run)
    engine = engine_named(header.engine, settings.model_copy(update={"threads": header.threads}))
    if instantiate and (manifest := run.text("Manifest.toml")):
        engine = engine.with_packages(manifest, observer.progress)
    if not all(requirement.met for requirement in engine.requirements()):
        title = ENGINES[header.engine].title
        raise UsageError(f"This run needs {title}, which is not installed. See `jutulgpt doctor`.")
    seen: list[Case] = []

    def admit(case: Case) -> bool:
        seen.append(case)
        return len(seen) < header.simulation + (run.result is not None)

    with tempfile.TemporaryDirectory() as temporary:
        copy, scratch = Path(temporary) / "run", Path(temporary) / "scratch"
        scratch.mkdir()
        program = copy_program(run, origin_of(run, settings), copy)
        job = Job(program=program, scratch=scratch, changes=header.changes, confined=True, inputs=[copy])
        attempt = engine.run(job, Observer(admit, observer.progress, observer.cancel))
    if attempt.failure and attempt.failure.kind in ("unavailable", "cancelled"):
        raise UsageError(attempt.failure.message)
    return attempt


def _packages(manifest: str | None) -> dict[str, str]:
    try:
        packages = tomllib.loads(manifest or "").get("deps", {})
    except tomllib.TOMLDecodeError as problem:
        raise UsageError(f"The run's Manifest.toml is damaged: {problem}.") from None
    return {name: entries[0]["version"] for name, entries in packages.items() if "version" in entries[0]}


def _other_versions(run: Run, attempt: Attempt) -> Iterator[str]:
    stored = _packages(run.text("Manifest.toml")) | run.header.versions
    for name, version in (_packages(attempt.manifest) | attempt.versions).items():
        if stored.get(name, version) != version:
            yield f"{name} is version {version} here; the run had {stored[name]}."


def _differences(run: Run, stored: Case, attempt: Attempt) -> Iterator[str]:
    if len(attempt.simulations) < run.header.simulation:
        yield f"The program did not build its case. {attempt.failure.message if attempt.failure else ''}".strip()
        return
    again = attempt.simulations[run.header.simulation - 1]
    for change in compare(stored.ledger, again.case.ledger, tolerance=0):
        before, after = (entry.value if entry else "absent" for entry in (change.before, change.after))
        inherited = any(entry and entry.source == "inherited" for entry in (change.before, change.after))
        yield f"{'A default changed: ' if inherited else ''}{change.key} was {before} and is now {after}."
    if run.result is not None and again.result is None:
        yield f"The solve gave no result. {attempt.failure.message if attempt.failure else ''}".strip()
    elif run.result is not None and again.result is not None:
        yield from result_differences(run.result, again.result)


def _series(result: Result) -> dict[str, Floats]:
    series = {"the mean pressure": result.mean_pressure} | {f"the {n} field": f for n, f in result.fields.items()}
    for name, well in result.wells.items():
        series[f"the pressure of {name}"] = well.bhp
        series |= {f"the {phase} rate of {name}": rate for phase, rate in well.rates.items()}
    return series


def result_differences(stored: Result, again: Result) -> Iterator[str]:
    if not np.array_equal(stored.times, again.times):
        yield f"The solver took other steps: {again.times.size} now, {stored.times.size} then."
    old, new = _series(stored), _series(again)
    for name in old | new:
        if name not in old or name not in new:
            yield f"Only one of the two results has {name}."
        elif old[name].shape == new[name].shape and not np.array_equal(old[name], new[name], equal_nan=True):
            gap = np.abs(new[name] - old[name]).max() / (np.abs(old[name]).max() or 1.0)
            yield f"The result differs in {name}, by up to {gap:.2g} of its peak."
        elif old[name].shape != new[name].shape and np.array_equal(stored.times, again.times):
            yield f"The result has another shape in {name}."
