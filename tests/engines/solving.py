"""Specs and decks run on an engine alone, without the agent around it."""

import tempfile
from pathlib import Path

from jutulgpt.checks.stated import built_as_planned
from jutulgpt.checks.verdict import after_solve, before_solve
from jutulgpt.engines.protocol import Job, Observer
from jutulgpt.ledger.findings import errors
from jutulgpt.ledger.origins import Quote
from jutulgpt.planning.planner import plan
from jutulgpt.spec.arrays import write_arrays
from jutulgpt.spec.assignments import make_entry
from jutulgpt.spec.yaml_files import read_spec

EXAMPLES = Path(__file__).parents[2] / "examples"


def planned(example=None, values=None, base=EXAMPLES):
    entries = read_spec(EXAMPLES / example)[0].entries if example else []
    entries += [make_entry(key, value, "user", Quote("the test")) for key, value in (values or {}).items()]
    return plan(entries, base)


def attempt(engine, program, observer=None, **job):
    with tempfile.TemporaryDirectory() as scratch:
        return engine.run(Job(program=program, scratch=Path(scratch), **job), observer or Observer())


def solved(engine, program, **job):
    """The one simulation of a program that runs to its end and passes every check."""
    outcome = attempt(engine, program, **job)
    assert outcome.failure is None, outcome.failure.message
    assert not errors(outcome.findings)
    (simulation,) = outcome.simulations
    assert not errors(before_solve(simulation.case, {}, "spec"))
    assert not errors(after_solve(simulation.case, simulation.result, {}))
    return simulation


def solved_plan(engine, plan, folder):
    assert engine.unsupported(plan.spec) == []
    write_arrays(plan.arrays, folder)
    simulation = solved(engine, engine.render(plan.spec, folder))
    assert list(built_as_planned(plan.spec, plan.ledger, plan.arrays, simulation.case)) == []
    return simulation


def produced(result, phase):
    """Surface m³."""
    return -sum(well.rates[phase].clip(max=0) @ result.steps for well in result.wells.values())
