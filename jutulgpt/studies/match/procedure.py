"""Fitting the values, and confirming the fit with a run of its own."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.special import ndtr

from jutulgpt.engines.packing import Floats
from jutulgpt.errors import UsageError
from jutulgpt.hashing import file_hash
from jutulgpt.ledger.keys import Key
from jutulgpt.reporting.page import Banner
from jutulgpt.reporting.report import write_report
from jutulgpt.reporting.units import Units
from jutulgpt.reporting.values import counted, listed, metric_text, number, percentage
from jutulgpt.runs.metrics import metric
from jutulgpt.runs.record import Run, write_whole
from jutulgpt.studies.match import Options
from jutulgpt.studies.match.figures import INTERVAL, history_figure, narrowing_figure
from jutulgpt.studies.match.misfit import NOISE, OTHER_NOISE, WeightedObservations, misfit, with_errors
from jutulgpt.studies.match.observations import EXAMPLE, Conventions, read_observations
from jutulgpt.studies.match.outcome import FittedValue, Match
from jutulgpt.studies.match.smoother import Fit, TooFewMembersError, fit
from jutulgpt.studies.outcome import Member
from jutulgpt.studies.parameters.parameter import Parameter, held_operation, ledger_values, movable_entries, rounded
from jutulgpt.studies.parameters.parsing import read_parameters
from jutulgpt.studies.parameters.usual import usual_spread
from jutulgpt.studies.study import Study
from jutulgpt.studies.variations import Variation, magnitude

OBSERVATIONS = "observations.csv"
"""The study's copy of the data as they were when it read them."""
DETERMINED = 0.5
"""The largest share of its prior spread that a determined parameter keeps."""
ENTANGLED = 0.9
"""The correlation beyond which the data fix only a combination of two parameters."""


def conduct(study: Study, options: Options) -> Match:
    run = study.run
    if options.data is None:
        raise UsageError(
            f"match needs observed well data: give --data FILE.csv, with headings such as `{EXAMPLE}`. "
            "A run's own wells.csv is such a file. --fit KEY chooses what is fitted."
        )
    assert run.case
    observed = read_observations(options.data, run.case, Conventions(options.start, options.decimal, options.dates))
    write_whole(study.folder / OBSERVATIONS, options.data.read_bytes())
    weighted = with_errors(observed, run, options.noise)
    parameters = _parameters(options, run)
    found = Match(misfit_before=misfit(weighted.residuals(run)), left_out=observed.left_out)

    def simulate(stage: str, scores: Floats) -> Floats:
        variations = [
            Variation(f"{stage}, {n}", _values(parameters, row, run)) for n, row in enumerate(scores, start=1)
        ]
        failed = np.full(sum(series.times.size for series in weighted.series), np.nan)
        return np.array([weighted.residuals(m.open()) if m.usable else failed for m in study.run_members(variations)])

    try:
        members = options.members or max(16, 2 * len(parameters))
        fitted = fit(simulate, len(parameters), members, options.iterations, options.seed)
    except TooFewMembersError as problem:
        return _given_up(study, found, f"{problem} Narrow the ranges after --fit.")
    return _confirmed(study, options, weighted, parameters, fitted, found)


def _parameters(options: Options, run: Run) -> list[Parameter]:
    parameters = read_parameters(options.fit or _usual_keys(run), run, usual_spread)
    for parameter in parameters:
        if parameter.choices:
            raise UsageError(f"`{parameter.name}` cannot be fitted to a list. Give a range or a distribution.")
        if Key(parameter.entry.key).section == "schedule":
            raise UsageError(f"`{parameter.name}` would move the run's clock against the observations.")
    return parameters


def _usual_keys(run: Run) -> list[str]:
    known = movable_entries(run)
    keys: list[str] = [
        key for key in ("rock.permeability", "rock.porosity") if key in known and magnitude(known[key].value)
    ]
    if "rock.permeability" in keys and isinstance(known["rock.permeability"].value, list):
        keys[0] += "[*]"
    keys += [key for key in known if Key(key).matches("regions.*.permeability_multiplier")]
    if not keys:
        raise UsageError("Nothing in this run is fitted by default. Give --fit KEY.")
    return keys


def _amount(parameter: Parameter, score: float) -> float:
    return rounded(parameter.distribution.ppf(ndtr(np.clip(score, -7, 7))))


def _values(parameters: Sequence[Parameter], scores: Floats, run: Run) -> dict[str, object]:
    """Return a member's ledger values. Rates that were stated in pore volumes must not follow the porosity."""
    held = held_operation(run, lambda key: "pore_volume" in key.name)
    return held | ledger_values(parameters, list(map(_amount, parameters, scores)), run)


def _estimate(parameter: Parameter, score: float, spread: float, units: Units) -> FittedValue:
    value, low, high = (_amount(parameter, score + sign * INTERVAL * spread) for sign in (0, -1, 1))
    before = parameter.current_text(units)
    return FittedValue(
        key=parameter.name,
        is_factor=parameter.is_relative,
        value=parameter.value_of(value),
        interval=(parameter.value_of(low), parameter.value_of(high)),
        spread_kept=spread,
        determined=spread <= DETERMINED,
        shown=(before, parameter.text(value, units), f"{parameter.text(low, units)} to {parameter.text(high, units)}"),
    )


def _given_up(study: Study, found: Match, cause: str) -> Match:
    found.summary = [f"No fit was made. {cause}"]
    return study.conclude(found, {}, Banner("not matched", "invalid"))


def _confirmed(
    study: Study,
    options: Options,
    weighted: WeightedObservations,
    parameters: list[Parameter],
    fitted: Fit,
    found: Match,
) -> Match:
    """Run the fitted case once more, now with the fit as the evidence of its values."""
    assert options.data
    spreads = np.sqrt(np.diag(fitted.covariance))
    estimates = [_estimate(*each, study.units) for each in zip(parameters, fitted.scores, spreads, strict=True)]
    change = f"from {number(found.misfit_before, 3)} to {number(misfit(fitted.residuals), 3)} standard deviations"
    digest = file_hash(study.folder / OBSERVATIONS)
    source = f"fitted to {options.data.name} (SHA-256 {digest[:12]}), which took the misfit {change}"
    intervals = "; ".join(f"{e.key} {e.shown[2]}{'' if e.determined else ', not determined'}" for e in estimates)
    values = _values(parameters, fitted.scores, study.run)
    (member,) = study.run_members([Variation("fitted", values, f"{source}. 95 % intervals: {intervals}")])
    if not member.usable:
        return _given_up(study, found, f"The fitted case is not valid: {member.problem}")
    write_report(final := member.open())
    pairs = zip(weighted.series, *map(weighted.residuals_by_series, (study.run, final)), strict=True)
    found.misfit_after = misfit(weighted.residuals(final))
    found.misfits = {series.name: (misfit(before), misfit(after)) for series, before, after in pairs}
    found.parameters, found.fitted_run = estimates, member.folder
    found.undetermined = [estimate.key for estimate in estimates if not estimate.determined]
    found.summary = [*_findings(found, fitted, change), *_circumstances(study, options, found, member)]
    figures = {
        "history": history_figure(weighted, study.run, final, study.units),
        "parameters": narrowing_figure([f"{e.key} = {e.shown[1]}" for e in estimates], fitted),
    }
    headlines = {"Misfit before": number(found.misfit_before, 3), "Misfit after": number(found.misfit_after, 3)}
    badge = ("matched", "valid") if found.succeeded else ("not matched", "invalid")
    return study.conclude(found, figures, Banner(*badge, headlines=headlines))


def _findings(found: Match, fitted: Fit, change: str) -> Iterator[str]:
    names = [f"`{estimate.key}`" for estimate in found.parameters]
    fit_of = (
        f"Fitting {counted(len(names), 'value')} took the misfit to {counted(fitted.residuals.size, 'observation')}"
    )
    yield f"{fit_of} {change}; about 1 is within the noise."
    if not found.succeeded:
        yield "That is no match, so do not rely on the values. The model, the data or --noise may be wrong."
        yield "The search may also have missed the fit: try another --seed, or more --members."
    if found.undetermined:
        open_ones = listed([f"`{key}`" for key in found.undetermined])
        yield f"The data do not determine {open_ones}: more than half of the prior spread is left."
    elif found.succeeded:
        yield "Around this fit, the data determine every parameter. Other values, far from it, may fit as well."
    spreads = np.sqrt(np.diag(fitted.covariance))
    correlations = np.triu(fitted.covariance / np.outer(spreads, spreads), 1)
    for first, second in np.argwhere(np.abs(correlations) > ENTANGLED)[:3]:
        yield f"{names[first]} and {names[second]} are tied together (correlation {correlations[first, second]:.2f})."
    if far := [name for name, score in zip(names, fitted.scores, strict=True) if abs(score) > 3]:
        yield f"The fit put {listed(far)} at the edge of the prior. Widen that range, and check the model."


def _circumstances(study: Study, options: Options, found: Match, member: Member) -> Iterator[str]:
    if study.metric in member.metrics:
        before, after = (metric_text(study.metric, v, study.units) for v in (study.base, member.metrics[study.metric]))
        yield f"{metric(study.metric).title} goes from {before} to {after}."
    if not options.fit:
        yield "No --fit was given, so the rock's permeability and porosity were fitted, with usual prior spreads."
    if options.noise is None:
        shares = [f"{percentage(share)} on {kind}s" for kind, share in NOISE.items()]
        yield f"No --noise was given, so it is taken as {', '.join(shares)} and {percentage(OTHER_NOISE)} on the rest."
    if found.left_out:
        yield f"Some of the file was left out: {counted(len(found.left_out), 'item')}, listed with the reasons."
    yield f"The fitted run is valid, and is `{member.folder.relative_to(study.run.folder)}` in the run's folder."
