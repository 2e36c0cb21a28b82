"""The fit itself, on normal scores: each parameter's prior is the standard normal, and residuals have unit noise.

An ensemble smoother (ES-MDA) finds the neighbourhood. Its small ensemble ends narrower than the data warrant, so the
last steps and the uncertainty come from the run's own sensitivities there.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations

import covmats
import numpy as np
from pyesmda import ESMDA
from scipy.optimize import brentq
from scipy.special import ndtri

from jutulgpt.engines.packing import Floats
from jutulgpt.studies.parameters.sampling import sobol

REACH = 4.0
"""The largest normal score."""
NUDGE = 0.15
"""The step of a sensitivity, in normal scores. Its effect must exceed that of a changed time step."""
MOST_STEPS = 5
MOST_RESTARTS = 2
ELSEWHERE = 1.0
"""How far a restart lies, in some score, from all earlier starts and fits."""
STEP_LENGTHS = np.array([[1.0], [0.4]])
SETTLED = 2.0
"""A smaller fall in the sum of squares is within the noise."""

Simulate = Callable[[str, Floats], Floats]
"""From a stage's name and (members, parameters) scores to (members, observations) residuals, NaN for a failure."""


class TooFewMembersError(Exception):
    """So many members failed that the rest would not stand for the prior."""


@dataclass(frozen=True)
class Fit:
    scores: Floats
    residuals: Floats
    covariance: Floats


def fit(simulate: Simulate, parameters: int, members: int, iterations: int, seed: int) -> Fit:
    ensemble, seen = _smoothed(simulate, ndtri(sobol(members, parameters, seed)), iterations, seed)
    start = _best([*seen, _best_trial(simulate, "mean", ensemble.mean(axis=0, keepdims=True))])
    fits, visited = [_descended(simulate, *start)], [start[0]]
    if parameters > 1 and not _is_within_noise(fits[0].residuals):
        # Layers can stand in for each other, which leaves a false fit for each order of them.
        swaps = _swapped(fits[0].scores)[:members]
        seen += zip(swaps, simulate("swap", swaps), strict=True)
    while len(fits) <= MOST_RESTARTS and not _is_within_noise(fits[-1].residuals):
        visited.append(fits[-1].scores)
        others = [pair for pair in seen if np.abs(pair[0] - visited).max(axis=1).min() > ELSEWHERE]
        if not others or not np.isfinite((start := _best(others))[1]).all():
            break
        visited.append(start[0])
        fits.append(_descended(simulate, *start))
    return min(fits, key=lambda found: _cost(found.scores, found.residuals))


def _is_within_noise(residuals: Floats) -> bool:
    """Return whether the mean square is within three standard deviations of what chance gives."""
    return bool(_excess(residuals) <= 1 + 3 * np.sqrt(2 / residuals.size))


def _swapped(scores: Floats) -> Floats:
    """Return the scores with each two of them exchanged, the least alike first."""
    pairs = sorted(combinations(range(scores.size), 2), key=lambda pair: -abs(scores[pair[0]] - scores[pair[1]]))
    swaps = np.tile(scores, (len(pairs), 1))
    for row, (first, second) in zip(swaps, pairs, strict=True):
        row[[first, second]] = row[[second, first]]
    return swaps


def _descended(simulate: Simulate, scores: Floats, residuals: Floats) -> Fit:
    """Return the fit that Gauss-Newton steps reach from these scores."""
    parameters = scores.size
    for step in range(1, MOST_STEPS + 1):
        (slopes, certain), before = _sensitivities(simulate, step, scores, residuals), _cost(scores, residuals)
        change = np.linalg.solve(np.eye(parameters) + slopes.T @ slopes, -scores - slopes.T @ residuals)
        trials = np.clip(scores + STEP_LENGTHS * change / max(1.0, np.abs(change).max()), -REACH, REACH)
        scores, residuals = _best([(scores, residuals), _best_trial(simulate, f"step {step}", trials)])
        if before - _cost(scores, residuals) < SETTLED * _excess(residuals):
            break
    information = certain.T @ certain / _excess(residuals)
    return Fit(scores, residuals, np.linalg.inv(np.eye(parameters) + information).astype(np.float64))


def _excess(residuals: Floats) -> float:
    """Return the factor by which the misfit shows the errors' variance to be larger than was stated."""
    return max(1.0, float(np.mean(residuals**2)))


def _cost(scores: Floats, residuals: Floats) -> float:
    return float(np.nan_to_num(residuals @ residuals + scores @ scores, nan=np.inf))


def _best(pairs: list[tuple[Floats, Floats]]) -> tuple[Floats, Floats]:
    return min(pairs, key=lambda pair: _cost(*pair))


def _best_trial(simulate: Simulate, stage: str, trials: Floats) -> tuple[Floats, Floats]:
    return _best(list(zip(trials, simulate(stage, trials), strict=True)))


def _smoothed(
    simulate: Simulate, ensemble: Floats, iterations: int, seed: int
) -> tuple[Floats, list[tuple[Floats, Floats]]]:
    """Return the last ensemble, and the valid members that were run on the way."""
    seen: list[tuple[Floats, Floats]] = []
    inflations, generator = np.empty(0), np.random.RandomState(seed % 2**32)
    for iteration in range(iterations):
        residuals = simulate(f"round {iteration + 1}", ensemble)
        usable = np.isfinite(residuals).all(axis=1)
        if usable.sum() < max(3, usable.size / 2):
            raise TooFewMembersError(
                f"Only {usable.sum()} of {usable.size} members of round {iteration + 1} are valid."
            )
        ensemble, residuals = ensemble[usable], residuals[usable]
        seen += zip(ensemble, residuals, strict=True)
        inflations = inflations if iteration else _inflations(float(np.mean(residuals**2)), iterations)
        ensemble = _assimilated(ensemble, residuals, inflations[iteration], generator)
    return ensemble, seen


def _inflations(first_misfit: float, count: int) -> Floats:
    """Return factors that fall geometrically from the prior's mean square misfit, and whose reciprocals sum to one."""
    first = max(first_misfit, count + 1e-6)
    if count == 1:
        return np.ones(1)
    ratio = brentq(lambda ratio: np.sum(ratio ** -np.arange(count)) - first, 0.5 / first, 1.0)
    return np.asarray(first * ratio ** np.arange(count))


def _assimilated(ensemble: Floats, residuals: Floats, inflation: float, generator: np.random.RandomState) -> Floats:
    # Only the directions in which members differ can move them, and those are few however many the observations.
    directions = np.linalg.svd(residuals - residuals.mean(axis=0), full_matrices=False)[2]
    projected = directions @ residuals.T
    smoother = ESMDA(
        np.zeros(len(directions)),
        ensemble.T.copy(),
        covmats.CovViaDiagonal(np.ones(len(directions))),
        lambda _: projected,
        n_assimilations=1,
        cov_obs_inflation_factors=[inflation],
        inversion_type="naive",
        m_bounds=np.tile([-REACH, REACH], (ensemble.shape[1], 1)),
        is_forecast_for_last_assimilation=False,
        random_state=generator,
    )
    smoother.solve()
    return np.asarray(smoother.m_posterior.T)


def _sensitivities(simulate: Simulate, step: int, scores: Floats, residuals: Floats) -> tuple[Floats, Floats]:
    """Return d(residual)/d(score) by central differences, and the part of them that both sides show.

    A nudge that changes the solver's time steps makes a jump on its side, which must not pass for information.
    """
    nudges = NUDGE * np.eye(scores.size)
    up, down = np.split(simulate(f"slope {step}", np.vstack([scores + nudges, scores - nudges])), 2)
    sides = np.array([up - residuals, residuals - down]) / NUDGE
    rising, falling = np.nan_to_num(np.where(np.isfinite(sides), sides, sides[::-1]))
    return ((rising + falling) / 2).T, np.median([rising, falling, np.zeros_like(rising)], axis=0).T
