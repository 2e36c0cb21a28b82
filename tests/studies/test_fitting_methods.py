"""The smoother and the search, on functions whose answers are known."""

import numpy as np
import pytest

from jutulgpt.studies.ensemble.statistics import Moments, percentiles
from jutulgpt.studies.match.smoother import TooFewMembersError, fit
from jutulgpt.studies.optimize.search import Search

SLOPES = np.array([[20.0, 0, 0, 0], [5, 0, 0, 0], [0, 10, 10, 0], [1, 4, 4, 0]])
TRUTH = np.array([1.2, 0.5, -0.9, 2.0])


def linear(stage, scores):
    return (scores - TRUTH) @ SLOPES.T


def test_a_linear_fit_has_the_exact_posterior():
    found, information = fit(linear, 4, 8, 3, 0), SLOPES.T @ SLOPES
    covariance = np.linalg.inv(np.eye(4) + information)
    assert found.covariance == pytest.approx(covariance)
    assert found.scores == pytest.approx(covariance @ information @ TRUTH, abs=1e-6)
    # The second and third are known only as a sum, and the last not at all.
    assert list(np.sqrt(np.diag(found.covariance)) < 0.5) == [True, False, False, False]


def test_a_fit_goes_on_past_some_failures_and_stops_at_many():
    def failing(limit):
        return lambda stage, scores: np.where(scores[:, :1] < limit, np.nan, linear(stage, scores))

    assert fit(failing(-1), 4, 16, 3, 0).scores[0] == pytest.approx(1.2, abs=0.01)
    with pytest.raises(TooFewMembersError, match="of 16 members of round 1"):
        fit(failing(1), 4, 16, 3, 0)


def searched(outcome, capacities=(), most_runs=200):
    own = np.array([0.3, 0.3])
    search = Search(
        lambda points: list(map(outcome, points)), own, outcome(own), np.reshape(capacities, (-1, 2)), most_runs
    )
    search.carry_out()
    return search


def hill(point):
    return 1 - np.sum((point - [0.8, 0.6]) ** 2)


def test_the_search_finds_a_summit_a_capacity_and_a_limit():
    assert searched(lambda p: np.array([hill(p)])).best() == pytest.approx([0.8, 0.6], abs=0.02)
    assert searched(lambda p: np.array([hill(p)]), [1, 1]).best() == pytest.approx([0.4, 0.2], abs=0.02)
    limited = searched(lambda p: np.array([hill(p), 0.25 - p[0] ** 2])).best()
    assert limited[0] <= 0.5
    assert limited == pytest.approx([0.5, 0.6], abs=0.02)


def test_the_search_never_offers_a_failure_or_breaks_a_limit():
    assert 0.3 < searched(lambda p: np.array([hill(p) if p[0] < 0.5 else np.nan])).best()[0] < 0.5
    assert searched(lambda p: np.array([hill(p), -1.0])).best() is None


def test_the_search_keeps_its_budget():
    search = searched(lambda p: np.array([hill(p)]), most_runs=6)
    assert len(search.tried) <= 7
    assert not search.converged


def test_p90_is_the_low_case_and_moments_stream():
    assert percentiles([*range(101), np.nan]) == {"P90": 10, "P50": 50, "P10": 90}
    values, moments = np.random.default_rng(0).normal(2e7, 1, (30, 4)), Moments()
    for row in values:
        moments.add(row)
    assert moments.deviation == pytest.approx(values.std(axis=0, ddof=1))


@pytest.mark.parametrize("seed", range(6))
def test_a_fit_leaves_the_wrong_order_of_two_layers(seed):
    def layers(stage, scores):
        first, second = scores.T
        return np.column_stack([30 * (first + second), 30 * (first * second + 2.25), 4 * (first - 1.5)])

    assert fit(layers, 2, 6, 2, seed).scores == pytest.approx([1.5, -1.5], abs=0.05)


def test_a_jump_in_the_results_does_not_determine_a_parameter():
    def jumping(stage, scores):
        return np.column_stack([20 * (scores[:, 0] - 1), 1.5 * (scores[:, 1] < -0.05)])

    assert np.sqrt(fit(jumping, 2, 8, 2, 0).covariance[1, 1]) == pytest.approx(1)
