"""Running the case on the other simulators, and judging whether they agree."""

from pathlib import Path

from jutulgpt.engines.choice import TITLES
from jutulgpt.engines.protocol import EngineName
from jutulgpt.errors import UsageError
from jutulgpt.ledger.comparison import Difference
from jutulgpt.reporting.outline import is_from_spec
from jutulgpt.reporting.page import Banner, Table
from jutulgpt.reporting.units import Units
from jutulgpt.reporting.values import entry_text, listed, metric_text, percentage
from jutulgpt.runs.metrics import metric
from jutulgpt.runs.record import Run
from jutulgpt.studies.crosscheck import Options
from jutulgpt.studies.crosscheck.curves import curve_gaps
from jutulgpt.studies.discrepancies import discrepancies, is_physical
from jutulgpt.studies.headline import relative_change, title_of
from jutulgpt.studies.outcome import Outcome
from jutulgpt.studies.study import Study, require_valid
from jutulgpt.studies.varying import Variation


class Crosscheck(Outcome):
    agree: bool = False
    differences: dict[str, float] = {}
    """The relative difference of each metric. Empty where the other engine gave no valid run."""
    curves: dict[str, float] = {}
    """The gap between two curves, at the end or on average, as a share of the largest amount of that kind."""
    ledger_differences: list[Difference] = []
    """`before` is the run's entry and `after` the other engine's. Physical ones come first."""
    tolerance: float
    engines: tuple[EngineName, EngineName]
    metrics: tuple[dict[str, float], dict[str, float]]

    @property
    def succeeded(self) -> bool:
        return self.agree

    def tables(self, units: Units) -> list[Table]:
        titles = [TITLES[engine] for engine in self.engines]
        results = [
            (metric(name).title, *(metric_text(name, side[name], units) for side in self.metrics), percentage(gap))
            for name, gap in self.differences.items()
            if any(side[name] for side in self.metrics)
        ]
        entries = [
            (
                difference.key + ("" if is_physical(difference) else " (numerical)"),
                *(entry_text(entry, units) for entry in (difference.before, difference.after) if entry),
            )
            for difference in self.ledger_differences
        ]
        gaps = [(title, percentage(gap)) for title, gap in self.curves.items()]
        note = "At the end or on average, whichever is more, as a share of the largest amount of that kind."
        return [
            Table("Where the two cases differ", ("Key", *titles), entries, keyed=True, folded=self.agree),
            Table("Results", ("Result", *titles, "Difference"), results),
            Table("Gaps between the curves", ("Curve", "Gap"), gaps, note, folded=self.agree),
        ]


def conduct(study: Study, options: Options) -> Crosscheck:
    from jutulgpt.reporting.drawing.curves import overlay_figure

    run = study.run
    assert run.header.engine and run.case and run.result
    engine = next(name for name in TITLES if name != run.header.engine)
    other, problem = _other_run(study, engine, options.against)
    found = Crosscheck(
        tolerance=options.tolerance,
        engines=(run.header.engine, engine),
        metrics=(run.header.metrics, {} if problem else other.header.metrics),
        ledger_differences=discrepancies(run, other),
    )
    solved = {TITLES[run.header.engine]: (run.case, run.result)}
    if problem or not (other.case and other.result):
        found.summary = [f"The run is not confirmed: {TITLES[engine]} gave no valid run of this case. {problem}"]
        found.summary += _named_causes(found)
        banner = Banner("not checked", "unclear")
    else:
        solved[TITLES[engine]] = other.case, other.result
        _judge(found, study, other)
        banner = Banner("agree", "valid") if found.agree else Banner("disagree", "invalid")
    return study.conclude(found, {"curves": overlay_figure(solved, study.units)}, banner)


def _other_run(study: Study, engine: EngineName, against: Path | None) -> tuple[Run, str | None]:
    if against:
        require_valid(other := Run(against))
        if other.header.engine != engine:
            raise UsageError(f"{against} was not made by {TITLES[engine]}. `jutulgpt diff` compares any two runs.")
        return other, None
    if study.run.header.kind != "deck" and not is_from_spec(study.run):
        raise UsageError(
            "A Julia script runs on JutulDarcy only. Run the same case as a spec or a deck with `--engine opm`, "
            "and give that run with `--against RUN`."
        )
    (member,) = study.run_members([Variation(TITLES[engine], engine=engine)])
    return member.open(), member.problem


def _judge(found: Crosscheck, study: Study, other: Run) -> None:
    ours, theirs = found.metrics
    found.differences = {name: abs(relative_change(theirs[name], ours[name])) for name in ours if name in theirs}
    found.curves = curve_gaps(study.run, other)
    gap, name, limit = found.differences.get(study.metric), title_of(study.metric), percentage(found.tolerance)
    apart = [f"{title.lower()} ({percentage(gap)})" for title, gap in found.curves.items() if gap > found.tolerance]
    found.agree = gap is not None and gap <= found.tolerance and not apart
    engines = listed([TITLES[engine] for engine in found.engines])
    headline = f"only one of them has a {name}" if gap is None else f"{name} differs by {percentage(gap)}"
    found.summary = [f"{engines} {'agree' if found.agree else 'do not agree'} within {limit}: {headline}."]
    found.summary += [f"The curves are further apart than {limit} in {listed(apart)}."] * bool(apart)
    causes = _named_causes(found)
    if not found.agree and not causes:
        causes = [
            "No physical entry that both engines report differs. `jutulgpt refine --only time` shows how much of the "
            "gap is the error of the time steps."
        ]
    found.summary += causes


def _named_causes(found: Crosscheck) -> list[str]:
    keys = [f"`{difference.key}`" for difference in found.ledger_differences if is_physical(difference)]
    named = keys if len(keys) <= 6 else [*keys[:5], f"{len(keys) - 5} more entries"]
    return [f"The two cases differ in {listed(named)}."] if keys else []
