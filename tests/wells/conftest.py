import itertools

import pytest

from jutulgpt.checks.against_spec import SpecRun, against_spec
from jutulgpt.engines.registry import engine_named
from jutulgpt.ledger.findings import errors
from jutulgpt.runs.solved import Solved
from tests.engines.solving import solved_plan


@pytest.fixture
def solve(settings, tmp_path):
    """A plan solved on an engine, which must pass every check."""
    folders = (tmp_path / f"run {number}" for number in itertools.count())

    def solve(plan, engine="opm"):
        assert plan.spec, plan.findings
        run = solved_plan(engine_named(engine, settings), plan, next(folders))
        assert not errors(list(against_spec(SpecRun(plan.spec, plan.arrays, run.case, run.result))))
        return Solved.of(run.case, run.result, plan.ledger)

    return solve
