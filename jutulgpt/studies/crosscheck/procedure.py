"""Running the case on the other simulators, and judging whether they agree."""

from pathlib import Path

from jutulgpt.agent.engine_choice import runs_only_on
from jutulgpt.engines.registry import ENGINES, engines_running
from jutulgpt.errors import UsageError
from jutulgpt.reporting.drawing.curves import overlay_figure
from jutulgpt.reporting.outline import is_from_spec
from jutulgpt.reporting.page import Banner
from jutulgpt.reporting.values import listed, percentage
from jutulgpt.runs.record import Run
from jutulgpt.studies.chosen_metric import relative_change, title_of
from jutulgpt.studies.crosscheck import Options
from jutulgpt.studies.crosscheck.curves import curve_gaps
from jutulgpt.studies.crosscheck.discrepancies import discrepancies, is_physical
from jutulgpt.studies.crosscheck.outcome import Comparison, Crosscheck
from jutulgpt.studies.study import Study, require_valid
from jutulgpt.studies.variations import Variation

OtherRuns = dict[str, tuple[Run, str | None]]
"""Each other engine's run, and the reason why it cannot be used, if there is one."""


def conduct(study: Study, options: Options) -> Crosscheck:
    """The engines agree if some other engine gave a valid run, and every such run is within the tolerance."""
    own = study.run.header.engine
    assert own
    others = _given_run(own, options.against) if options.against else _new_runs(study, own)
    solved = {own: study.run}
    comparisons: dict[str, Comparison] = {}
    summaries: dict[str, list[str]] = {}
    for engine, (other, problem) in others.items():
        if problem or not (other.case and other.result):
            comparison = Comparison(ledger_differences=discrepancies(study.run, other))
            failure = f"{ENGINES[engine].title} gave no valid run of this case. {problem}"
            summaries[engine] = [failure, *_named_causes(comparison)]
        else:
            solved[engine] = other
            comparison = _compare(study, other, options.tolerance)
            summaries[engine] = _summary(study, _titles([own, engine]), comparison, options.tolerance)
        comparisons[engine] = comparison
    compared = [comparisons[engine] for engine in others if engine in solved]
    found = Crosscheck(
        agree=bool(compared) and all(each.agree for each in compared),
        differences=_largest([each.differences for each in compared]),
        curves=_largest([each.curves for each in compared]),
        ledger_differences=[difference for each in comparisons.values() for difference in each.ledger_differences],
        tolerance=options.tolerance,
        engines=(own, *others),
        metrics=tuple(solved[engine].header.metrics if engine in solved else {} for engine in (own, *others)),
        comparisons=comparisons if len(others) > 1 else {},
    )
    # The first sentence is the answer, so it comes from a comparison that decided it.
    for engine in sorted(others, key=lambda engine: (engine not in solved, comparisons[engine].agree)):
        found.summary += summaries[engine]
    if not compared:
        found.summary[0] = f"The run is not confirmed: {found.summary[0]}"
    curves = {ENGINES[name].title: (run.case, run.result) for name, run in solved.items() if run.case and run.result}
    banner = Banner("agree", "valid") if found.agree else Banner("disagree", "invalid")
    figures = {"curves": overlay_figure(curves, study.units)}
    return study.conclude(found, figures, banner if compared else Banner("not checked", "unclear"))


def _titles(engines: list[str], conjunction: str = "and") -> str:
    return f" {conjunction} ".join(ENGINES[engine].title for engine in engines)


def _given_run(own: str, folder: Path) -> OtherRuns:
    require_valid(other := Run(folder))
    others = [engine for engine in ENGINES if engine != own]
    if other.header.engine not in others:
        raise UsageError(f"{folder} was not made by {_titles(others, 'or')}. `jutulgpt diff` compares any two runs.")
    return {str(other.header.engine): (other, None)}


def _new_runs(study: Study, own: str) -> OtherRuns:
    kind = study.run.header.program_kind
    runs: OtherRuns = {}
    for engine in ENGINES if is_from_spec(study.run) else engines_running(kind):
        if engine != own:
            (member,) = study.run_members([Variation(ENGINES[engine].title, engine=engine)])
            runs[engine] = member.open(), member.problem
    if not runs:
        other = next(engine for engine in ENGINES.values() if engine.name != own)
        raise UsageError(
            f"{runs_only_on(kind)} Run the same case as a spec or a {other.runs[0].name} with `--engine {other.name}`, "
            "and give that run with `--against RUN`."
        )
    return runs


def _compare(study: Study, other: Run, tolerance: float) -> Comparison:
    ours, theirs = study.run.header.metrics, other.header.metrics
    differences = {name: abs(relative_change(theirs[name], ours[name])) for name in ours if name in theirs}
    curves = curve_gaps(study.run, other)
    is_close = study.metric in differences and differences[study.metric] <= tolerance
    return Comparison(
        agree=is_close and not any(gap > tolerance for gap in curves.values()),
        differences=differences,
        curves=curves,
        ledger_differences=discrepancies(study.run, other),
    )


def _largest(gaps: list[dict[str, float]]) -> dict[str, float]:
    return {name: max(other[name] for other in gaps if name in other) for each in gaps for name in each}


def _summary(study: Study, engines: str, found: Comparison, tolerance: float) -> list[str]:
    gap, name, limit = found.differences.get(study.metric), title_of(study.metric), percentage(tolerance)
    headline = f"only one of them has a {name}" if gap is None else f"{name} differs by {percentage(gap)}"
    sentences = [f"{engines} {'agree' if found.agree else 'do not agree'} within {limit}: {headline}."]
    if apart := [f"{title.lower()} ({percentage(gap)})" for title, gap in found.curves.items() if gap > tolerance]:
        sentences.append(f"The curves are further apart than {limit} in {listed(apart)}.")
    causes = _named_causes(found)
    if not found.agree and not causes:
        causes = [
            "No physical entry that both engines report differs. `jutulgpt refine --only time` shows how much of the "
            "gap is the error of the time steps."
        ]
    return sentences + causes


def _named_causes(found: Comparison) -> list[str]:
    keys = [f"`{difference.key}`" for difference in found.ledger_differences if is_physical(difference)]
    named = keys if len(keys) <= 6 else [*keys[:5], f"{len(keys) - 5} more entries"]
    return [f"The two cases differ in {listed(named)}."] if keys else []
