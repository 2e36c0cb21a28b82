import itertools

import pytest

from jutulgpt.engines.registry import engine_named
from tests.engines.solving import planned, solved_plan


@pytest.fixture
def solve(settings, tmp_path):
    """The simulation of a spec's values, which must pass every check."""
    folders = (tmp_path / f"run {number}" for number in itertools.count())

    def solve(values, engine="jutuldarcy"):
        plan = planned(values=values, base=tmp_path)
        assert plan.spec, plan.findings
        return solved_plan(engine_named(engine, settings), plan, next(folders))

    return solve
