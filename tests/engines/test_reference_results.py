"""Results that are known from outside this project, on both engines."""

import numpy as np
import pytest

from jutulgpt.engines.registry import engine_named
from tests import buckley_leverett
from tests.engines.solving import planned, produced, solved_plan


@pytest.fixture(params=[pytest.param(name, marks=getattr(pytest.mark, name)) for name in ("opm", "jutuldarcy")])
def engine(request, settings):
    return engine_named(request.param, settings)


def test_the_waterflood_gives_the_reference_oil(engine, tmp_path):
    simulation = solved_plan(engine, planned("waterflood.yaml"), tmp_path)
    assert produced(simulation.result, "oil") == pytest.approx(409_150, rel=0.005)


def test_the_buckley_leverett_front_is_where_theory_puts_it(engine, tmp_path):
    plan = planned("buckley_leverett.yaml")
    assert not [entry for entry in plan.ledger if entry.key.startswith("solver.") and entry.source == "user"]
    simulation = solved_plan(engine, plan, tmp_path)
    spec, x = plan.spec, simulation.case.grid.centroids[:, 0]
    saturation, end = simulation.result.fields["water_saturation"][-1], spec.schedule.duration
    front = buckley_leverett.simulated_front(spec, x, saturation)
    assert front == pytest.approx(buckley_leverett.front(spec, end), rel=0.05)
    assert np.abs(saturation - buckley_leverett.profile(spec, end, x)).mean() < 0.015


def test_the_analytic_profile_holds_the_water_that_went_in():
    spec = planned("buckley_leverett.yaml").spec
    end = spec.schedule.duration
    gained = buckley_leverett.profile(spec, end, np.linspace(0, 1000, 100_001)).mean() - 0.2
    assert gained == pytest.approx(0.25, rel=1e-3)
    # For quadratic curves and a mobility ratio M, the shock's mobile saturation is 1/√(1 + M).
    assert buckley_leverett.shock(spec)[0] == pytest.approx(0.2 + 0.6 / 2, abs=1e-4)
