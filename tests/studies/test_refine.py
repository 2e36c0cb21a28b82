import numpy as np
import pytest

from jutulgpt.interfaces import api
from jutulgpt.planning.planner import plan
from jutulgpt.studies.refine.extrapolation import extrapolate
from tests import buckley_leverett
from tests.engines import small_deck
from tests.studies.flooded import flooded_row


@pytest.mark.parametrize("order", [0.6, 1, 2])
def test_extrapolation_finds_the_limit_and_the_order(order):
    sizes = [1, 1 / 3, 1 / 5]
    limit = extrapolate(sizes, [7 + 2 * size**order for size in sizes])
    assert (limit.value, limit.order) == pytest.approx((7, order), rel=1e-3)


@pytest.mark.parametrize("values", [[1, 3, 2], [1, 2, 4]])
def test_runs_that_swing_or_diverge_are_not_steady(values):
    assert not extrapolate([1, 1 / 2, 1 / 4], values).steady


@pytest.mark.opm
def test_the_error_of_buckley_leverett_is_estimated_within_a_factor_of_two(tmp_path):
    run = flooded_row(tmp_path, 20)
    spec = plan(run.plan, run.folder).spec
    exact = buckley_leverett.profile(spec, spec.schedule.duration, np.linspace(0.05, 999.95, 10_000))
    oil = (exact.mean() - spec.initial.water_saturation) * run.header.metrics["pore_volume"]
    saturation = np.abs(run.result.fields["water_saturation"][-1] - exact.reshape(20, -1).mean(axis=1)).mean()
    found = api.refine(run)
    assert 0.5 < found.errors["oil_produced"].error / (run.header.metrics["oil_produced"] - oil) < 2
    assert 0.5 < found.saturation_error / saturation < 2
    assert "Grid fineness was tested" in (run.folder / "report.html").read_text()


@pytest.mark.opm
def test_a_deck_is_refined_in_time_and_says_that_its_grid_is_not(tmp_path):
    (run,) = api.run(small_deck.write(tmp_path), engine="opm", out=tmp_path)
    found = api.refine(run)
    assert (found.refined, found.failed, len(found.series["time"])) == ("time", 0, 3)
    assert "grid is not included" in found.summary[1]
    assert "Grid fineness was not tested" in (run.folder / "report.html").read_text()
