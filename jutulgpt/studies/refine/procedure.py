"""Running the finer cases, and estimating each result's error from them."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from pydantic import BaseModel

from jutulgpt.errors import UsageError
from jutulgpt.reporting.outline import is_from_spec
from jutulgpt.reporting.page import Banner, Table
from jutulgpt.reporting.report import write_report
from jutulgpt.reporting.units import Units
from jutulgpt.reporting.values import metric_text, number, percentage
from jutulgpt.runs.metrics import metric
from jutulgpt.runs.record import Run
from jutulgpt.studies.chosen_metric import relative_change, title_of
from jutulgpt.studies.outcome import Member, Outcome
from jutulgpt.studies.refine import Options
from jutulgpt.studies.refine.extrapolation import extrapolate
from jutulgpt.studies.refine.figures import convergence_figure
from jutulgpt.studies.refine.finer_runs import FinerRun, finer_grid_runs, finer_time_runs, usual_step
from jutulgpt.studies.study import Study

Refined = Literal["grid and time", "grid", "time"]
NEGLIGIBLE = 5e-4
"""A relative error of the size of the solvers' tolerances, which follows no trend."""
_LEAST_SHORTENING = 0.8
_ONE_CELL_THICK = (
    "This is the error of a model that is one cell thick, in which the phases cannot segregate. The effect of gravity "
    "on the front is not in it, and is large for gas or CO2. To include it, refine a run with several cells downwards."
)
_MEANS = {"grid and time": "cells and time steps", "grid": "cells", "time": "time steps"}


class Point(BaseModel):
    size: float
    """The size of the cells or the time steps, as a share of the run's own."""
    metrics: dict[str, float]
    saturation_gap: float | None = None
    """The distance from the run's own final saturations, on average over the pore volume."""


class NumericalError(BaseModel):
    value: float
    limit: float
    """What the value tends to."""
    error: float
    """The value less the limit."""
    relative: float
    """The size of the error, as a share of the limit."""
    order: float | None
    steady: bool
    """False where the finer runs show no steady convergence, so that the error may be larger."""
    time_error: float | None = None
    """The part of the error that shorter time steps alone remove."""


class Refinement(Outcome):
    refined: Refined | None = None
    """What the errors cover; None where no finer run could be used."""
    errors: dict[str, NumericalError] = {}
    saturation_error: float | None = None
    """The error of a cell's final saturation, on average over the pore volume."""
    series: dict[Refined, list[Point]] = {}

    @property
    def succeeded(self) -> bool:
        return self.metric in self.errors

    def tables(self, units: Units) -> list[Table]:
        rows = [
            (
                metric(name).title,
                metric_text(name, found.value, units),
                metric_text(name, found.limit, units),
                _share(found.error, found) + ("" if found.steady else " or more"),
                "" if found.time_error is None else _share(found.time_error, found),
                number(found.order, 2) if found.order else "",
            )
            for name, found in self.errors.items()
        ]
        columns = ("Result", "This run", "Extrapolated", "Error", "From time steps", "Order")
        return [Table("Numerical error", columns, rows, "A positive error means that this run's value is too high.")]


def _share(error: float, found: NumericalError) -> str:
    return f"{100 * error / abs(found.limit or found.value):+.2f} %"


def conduct(study: Study, options: Options) -> Refinement:
    with_grid: Refined = "grid" if options.only else "grid and time"
    wanted: dict[Refined, list[FinerRun]] = {
        with_grid: [] if options.only == "time" else finer_grid_runs(study.run, options.max_cells, not options.only),
        "time": [] if options.only == "grid" else finer_time_runs(study.run),
    }
    if not any(wanted.values()):
        raise UsageError(f"There is nothing to refine. {_why_not_the_grid(study.run, options)}")
    members = iter(list(study.run_members([level.variation for levels in wanted.values() for level in levels])))
    series = {name: _points(study.run, [(level, next(members)) for level in levels]) for name, levels in wanted.items()}
    found = Refinement(series={name: points for name, points in series.items() if len(points) > 1})
    figures, headlines = {}, {}
    if found.series:
        found.refined = next(iter(found.series))
        _estimate(found, found.series[found.refined], study.metric)
        shown = list(found.errors)[:6]
        curves = {
            _MEANS[name]: [(point.size, point.metrics) for point in points] for name, points in found.series.items()
        }
        limits = {name: found.errors[name].limit for name in shown}
        figures = {"convergence": convergence_figure(curves, limits, study.units)}
        headlines = {f"Error in {title_of(name)}": percentage(found.errors[name].relative) for name in shown[:3]}
    found.summary = _summary(found, study)
    if found.refined == "time":
        reason = "No finer grid gave a valid run." if wanted[with_grid] else _why_not_the_grid(study.run, options)
        found.summary.insert(1, f"The error of the grid is not included. {reason}")
    elif found.refined and _has_unsplit_thickness(study.run):
        found.summary.insert(1, _ONE_CELL_THICK)
    found = study.conclude(found, figures, Banner(headlines=headlines))
    write_report(study.run)
    return found


def _has_unsplit_thickness(run: Run) -> bool:
    """Return whether two phases share a model that is one cell thick, which no finer run divides."""
    assert run.case
    return len(run.case.phases) > 1 and run.case.grid.dims is not None and run.case.grid.dims[2] == 1


def _why_not_the_grid(run: Run, options: Options) -> str:
    if options.only == "time":
        return "Only the time steps were to be refined."
    if not is_from_spec(run):
        return "The grid of a script or a deck can be refined only in its own text."
    return "Halving the cells would exceed the limit on their number; see --max-cells."


def _points(run: Run, members: Sequence[tuple[FinerRun, Member]]) -> list[Point]:
    assert run.result
    points = [Point(size=1, metrics=run.header.metrics, saturation_gap=0)]
    for level, member in members:
        if member.usable and (finer := member.open()).result:
            size = 1 / level.split if level.split > 1 else usual_step(finer.result.times) / usual_step(run.result.times)
            if size <= _LEAST_SHORTENING * points[-1].size:
                points.append(Point(size=size, metrics=member.metrics, saturation_gap=_saturation_gap(run, finer)))
    return points


def _saturation_gap(run: Run, finer: Run) -> float | None:
    assert run.case and run.result and finer.case and finer.result
    name = f"{run.case.phases[0].name}_saturation"
    if len(run.case.phases) < 2 or name not in run.result.fields:
        return None
    coarse, fine, volumes = run.case.grid, finer.case.grid, finer.case.pore_volume
    parents = np.arange(volumes.size)
    if coarse.dims != fine.dims:
        assert coarse.dims and fine.dims and coarse.ijk is not None and fine.ijk is not None
        numbers = np.zeros(coarse.dims, dtype=int)
        numbers[tuple(coarse.ijk.T)] = np.arange(len(coarse.ijk))
        parents = numbers[tuple((fine.ijk // np.floor_divide(fine.dims, coarse.dims)).T)]
    excess = (finer.result.fields[name][-1] - run.result.fields[name][-1][parents]) * volumes
    return float(np.abs(np.bincount(parents, excess)).sum() / volumes.sum())


def _estimate(found: Refinement, points: list[Point], chosen: str) -> None:
    for name in sorted(points[0].metrics, key=lambda name: name != chosen):
        is_headline = name == chosen or ("." not in name and name != "pore_volume" and not name.endswith("_injected"))
        if is_headline and (estimate := _error(points, name)) and (name == chosen or estimate.value or estimate.limit):
            in_time = _error(found.series.get("time", []), name)
            found.errors[name] = estimate.model_copy(update={"time_error": in_time.error if in_time else None})
    if len(gaps := [point.saturation_gap for point in points if point.saturation_gap is not None]) == len(points):
        found.saturation_error = extrapolate([point.size for point in points], gaps).value


def _error(points: list[Point], name: str) -> NumericalError | None:
    if len(points) < 2 or any(name not in point.metrics for point in points):
        return None
    value = points[0].metrics[name]
    limit = extrapolate([point.size for point in points], [point.metrics[name] for point in points])
    end = max(limit.value, 0.0) if value >= 0 and name != "recovery_factor" else limit.value
    relative = abs(relative_change(value, end))
    is_noise = relative < NEGLIGIBLE
    order, steady = None if is_noise else limit.order, limit.steady or is_noise
    return NumericalError(value=value, limit=end, error=value - end, relative=relative, order=order, steady=steady)


def _summary(found: Refinement, study: Study) -> list[str]:
    name = title_of(study.metric)
    if not found.refined:
        return ["The numerical error is not known: no finer run could be used."]
    if not (estimate := found.errors.get(study.metric)):
        return [f"The numerical error is not known: a finer run has no {name}."]
    value, limit = (metric_text(study.metric, amount, study.units) for amount in (estimate.value, estimate.limit))
    means, runs = _MEANS[found.refined], len(found.series[found.refined]) - 1
    size = (
        f"about {percentage(estimate.relative)}"
        if estimate.relative >= NEGLIGIBLE
        else f"below {percentage(NEGLIGIBLE)}"
    )
    sentences = [f"The {means} put an error of {size} in {name}: it is {value}, and tends to {limit} as they shrink."]
    if not estimate.steady:
        sentences.append("The finer runs do not converge steadily, so the error may be larger.")
    if runs == 1:
        sentences.append("This rests on one finer run, and takes the error to be of first order.")
    if found.saturation_error is not None:
        sentences.append(f"A cell's final saturation is off by about {number(found.saturation_error, 2)} on average.")
    return sentences
