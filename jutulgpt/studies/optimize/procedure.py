"""Choosing the goal and the limits, searching, and confirming the best controls."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from jutulgpt.checks.fracturing import fracture_pressure, stated_fracture
from jutulgpt.engines.packing import Floats
from jutulgpt.errors import UsageError
from jutulgpt.reporting.drawing.curves import overlay_figure
from jutulgpt.reporting.page import Banner
from jutulgpt.reporting.report import write_report
from jutulgpt.reporting.values import counted, listed, number, percentage
from jutulgpt.runs.record import Run
from jutulgpt.studies.chosen_metric import relative_change
from jutulgpt.studies.optimize import Options
from jutulgpt.studies.optimize.controls import Controls, read_controls
from jutulgpt.studies.optimize.figures import controls_figure, search_figure
from jutulgpt.studies.optimize.goals import Goal, Limit, MetricGoal, PresentValue, present_metrics
from jutulgpt.studies.optimize.outcome import OptimisedControl, Optimum
from jutulgpt.studies.optimize.pressures import FractureLimit
from jutulgpt.studies.optimize.search import Search
from jutulgpt.studies.study import Study
from jutulgpt.studies.variations import Variation

PRESSURE_ROOM = 1.1
"""The highest pressure as a multiple of the run's own peak, where no limit on the pressure is given."""
SLIGHT = 0.002
"""A gain that a change of time steps could give as well."""


@dataclass(frozen=True)
class _Problem:
    study: Study
    goal: Goal
    controls: Controls
    limits: list[Limit | FractureLimit]

    def outcome_of(self, run: Run) -> Floats:
        base = self.study.run
        share = self.goal.sign * self.goal.of(run) / (abs(self.goal.of(base)) or 1.0)
        return np.array([share, *(limit.room(run, base) for limit in self.limits)])

    def simulate(self, points: list[Floats]) -> list[Floats]:
        first, failed = len(self.study.members) + 1, np.full(1 + len(self.limits), np.nan)
        variations = [Variation(f"trial {n}", self.controls.values(point)) for n, point in enumerate(points, first)]
        return [self.outcome_of(m.open()) if m.usable else failed for m in self.study.run_members(variations)]


def conduct(study: Study, options: Options) -> Optimum:
    run = study.run
    problem = _Problem(study, _goal(study, options), read_controls(options.controls, run), _limits(options, run))
    controls, gradient = problem.controls, 2 * len(problem.controls.parameters)
    if options.max_runs and options.max_runs <= gradient:
        raise UsageError(
            f"One step of this search takes {gradient + 1} runs. Raise --max-runs, or give fewer controls."
        )
    most_runs = options.max_runs or 6 * (gradient + 1)
    search = Search(problem.simulate, controls.own, problem.outcome_of(run), controls.capacities(), most_runs)
    search.carry_out()
    found = Optimum(objective=problem.goal.title, before=problem.goal.of(run), converged=search.converged)
    figures = {"search": search_figure(search, problem.goal.title, problem.goal.sign)}
    best = search.best()
    if best is None or (final := _confirming_run(problem, search, best)) is None:
        cause = "No controls were found that keep" if best is None else "The best controls' own run did not confirm"
        limits = listed([limit.text(study.units).lower() for limit in problem.limits])
        found.summary = [f"{cause} a valid result within the limits: {limits}."]
        return study.conclude(found, figures, Banner("no optimum", "invalid"))
    _describe(problem, found, best, final)
    found.summary = [*_findings(problem, found, best), *_circumstances(problem, options, final)]
    assert run.case and run.result and final.case and final.result and found.after is not None
    figures = {
        "controls": controls_figure([f"{s.key} = {s.shown[1]}" for s in found.controls], controls.own, best),
        "curves": overlay_figure(
            {"before": (run.case, run.result), "optimised": (final.case, final.result)}, study.units
        ),
        **figures,
    }
    values = {"Before": found.before, "Optimised": found.after}
    headlines = {name: problem.goal.text(value, study.units) for name, value in values.items()}
    return study.conclude(found, figures, Banner("confirmed", "valid", headlines=headlines))


def _goal(study: Study, options: Options) -> Goal:
    known, is_priced = study.run.header.metrics, bool(options.prices) or options.discount is not None
    if sum([options.objective == "npv" or is_priced, options.objective == "recovery", bool(options.metric)]) > 1:
        raise UsageError("Give one goal: prices or --objective npv, --objective recovery, or --metric NAME.")
    if options.metric:
        return MetricGoal(options.metric, -1 if options.minimize else 1)
    if options.minimize:
        raise UsageError("--minimize needs the --metric that is to be lowered.")
    if options.objective == "recovery":
        if "recovery_factor" not in known:
            raise UsageError("This run has no oil or gas to recover. Give the --metric that is to be raised.")
        return MetricGoal("recovery_factor", 1)
    sells = bool(known.get("oil_produced") or known.get("gas_produced")) and "co2_injected" not in known
    if sells or is_priced or options.objective or "npv" in known:
        return PresentValue.at(options.prices, options.discount, study.run)
    purposes = ("co2_injected", "heat_produced", "gas_injected", "water_produced", "water_injected")
    return MetricGoal(next((name for name in purposes if known.get(name)), study.metric), 1)


def _limits(options: Options, run: Run) -> list[Limit | FractureLimit]:
    """Return the user's limits and those on the pressure, without which the search would fracture the rock."""
    assert run.case
    limits = [Limit.read(text, run) for text in options.limits]
    stated = stated_fracture(run.ledger)
    if not any(limit.holds_pressure for limit in limits) and not (stated and stated.limit):
        limits.append(Limit("peak_pressure", PRESSURE_ROOM * present_metrics(run)["peak_pressure"], 1))
    return [*limits] if fracture_pressure(run.case, stated) is None else [*limits, FractureLimit(stated)]


def _confirming_run(problem: _Problem, search: Search, best: Floats) -> Run | None:
    reason = f"the best of {counted(len(search.tried), 'run')} for {problem.goal.title.lower()}, within the limits"
    (member,) = problem.study.run_members([Variation("optimised", problem.controls.values(best), reason)])
    if not member.usable or not search.is_allowed(best, problem.outcome_of(member.open())):
        return None
    write_report(final := member.open())
    return final


def _describe(problem: _Problem, found: Optimum, best: Floats, final: Run) -> None:
    """Fill in the outcome from the best controls and their confirming run."""
    units, controls = problem.study.units, problem.controls
    found.after, found.optimised_run = problem.goal.of(final), final.folder
    found.change = relative_change(found.after, found.before)
    found.controls = [
        OptimisedControl(
            key=p.name,
            before=p.current or 0.0,
            value=p.value_of(amount),
            low=p.value_of(low),
            high=p.value_of(high),
            shown=(p.current_text(units), p.text(amount, units), f"{p.text(low, units)} to {p.text(high, units)}"),
        )
        for p, amount, (low, high) in zip(controls.parameters, controls.amounts(best), controls.ranges.T, strict=True)
    ]
    found.limits = {
        limit.text(units): (limit.value_text(controls.run, units), limit.value_text(final, units))
        for limit in problem.limits
    }


def _findings(problem: _Problem, found: Optimum, best: Floats) -> Iterator[str]:
    assert found.after is not None and found.change is not None
    before, after = (problem.goal.text(value, problem.study.units) for value in (found.before, found.after))
    change = f"+{percentage(found.change)}" if found.change > 0 else percentage(found.change)
    yield f"{found.objective} goes from {before} to {after} ({change}), confirmed by a valid run within the limits."
    if abs(found.change) < SLIGHT:
        yield "So little is within the numerical error: the search found nothing better than the run's own controls."
    elif found.change * problem.goal.sign < 0:
        yield "That is worse than the run's own controls, which break the ranges or the limits."
    if held := [f"`{s.key}`" for s, place in zip(found.controls, best, strict=True) if min(place, 1 - place) < 1e-3]:
        yield f"The range holds back {listed(held)}."
    if not all(member.usable for member in problem.study.members):
        yield "The search could not see past the members that failed, so better controls may exist."
    elif found.converged:
        yield "The search is local: controls far from these may do better."
    else:
        yield "The search stopped before it had settled, so better controls may exist. --max-runs lets it go on."


def _circumstances(problem: _Problem, options: Options, final: Run) -> Iterator[str]:
    run, parameters = problem.study.run, problem.controls.parameters
    if isinstance(problem.goal, PresentValue):
        yield problem.goal.terms(run)
    if not options.controls:
        yield "No --control was given, so each well's rate or pressure was free within a usual range."
    for group in problem.controls.shared:
        unit = parameters[group[0]].unit(problem.study.units)
        total = number(unit.of(problem.controls.own_total(group)))
        names = listed([f"`{parameters[place].name}`" for place in group])
        yield f"{names} share at most the run's own total of {total} {unit.label}."
    if not any(isinstance(limit, FractureLimit) for limit in problem.limits):
        yield "The pressures were not compared with the rock's strength, since the model has no true depths."
    if sum(isinstance(limit, Limit) for limit in problem.limits) > len(options.limits):
        yield f"No --limit holds the pressure, so it may rise {percentage(PRESSURE_ROOM - 1)} above the run's peak."
    yield f"The confirming run is `{final.folder.relative_to(run.folder)}` in the run's folder."
