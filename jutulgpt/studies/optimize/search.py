"""Sequential quadratic programming in the unit box, with the runs for each gradient made side by side."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np
from scipy.optimize import LinearConstraint, minimize

from jutulgpt.engines.packing import Floats

NUDGE = 0.04
"""The step of a gradient, as a share of a control's range. Its effect must exceed that of a changed time step."""
FIRST_STEP = 0.3
MARGIN = 0.002
"""The search aims this far inside each limit, since it comes to rest on either side of what it aims for."""
ROUNDING = 2e-5
TOLERANCE = 1e-4
"""A gain below this share of the goal ends the search."""

Simulate = Callable[[list[Floats]], list[Floats]]
"""For each point, the goal as a share of the run's own and then the room under each limit; NaN for a failure."""


class _OutOfRunsError(Exception):
    pass


class Search:
    def __init__(self, simulate: Simulate, own: Floats, outcome: Floats, capacities: Floats, most_runs: int) -> None:
        """`own` and `outcome` are of the run that is studied."""
        self._simulate, self._own, self._capacities, self._most_runs = simulate, own, capacities, most_runs
        self.tried: dict[tuple[float, ...], Floats] = {_named(own): outcome}
        self.converged = False

    def is_allowed(self, point: Floats, outcome: Floats) -> bool:
        within = (np.abs(point - 0.5) <= 0.5 + ROUNDING).all() and (
            self._capacities @ (point - self._own) <= ROUNDING
        ).all()
        return bool(within and np.isfinite(outcome).all() and (outcome[1:] >= 0).all())

    def best(self) -> Floats | None:
        """Return the best allowed point of all that were run, the run's own included."""
        allowed = [point for point, outcome in self.tried.items() if self.is_allowed(np.array(point), outcome)]
        return np.array(max(allowed, key=lambda point: self.tried[point][0])) if allowed else None

    def carry_out(self) -> None:
        start = np.clip(self._own, 0, 1)
        with suppress(_OutOfRunsError):
            # The method's first step is the gradient itself.
            scale = FIRST_STEP / max(float(np.abs(self._slopes(start)[0]).max()), 10 * TOLERANCE)
            constraints: list[object] = []
            if self._at(start).size > 1:
                room = {"fun": lambda x: self._at(x)[1:] - MARGIN, "jac": lambda x: self._slopes(x)[1:]}
                constraints.append({"type": "ineq", **room})
            if self._capacities.size:
                constraints.append(LinearConstraint(self._capacities, ub=self._capacities @ self._own))
            found = minimize(
                lambda point: -scale * self._at(point)[0],
                start,
                jac=lambda point: -scale * self._slopes(point)[0],
                method="SLSQP",
                bounds=[(0, 1)] * start.size,
                constraints=constraints,
                options={"ftol": scale * TOLERANCE, "maxiter": self._most_runs},
            )
            self.converged = bool(found.success)

    def _outcomes(self, points: list[Floats]) -> Floats:
        names = [_named(point) for point in points]
        new = [name for name in dict.fromkeys(names) if name not in self.tried]
        if len(self.tried) - 1 + len(new) > self._most_runs:
            raise _OutOfRunsError
        self.tried |= zip(new, self._simulate([np.array(name) for name in new]), strict=True)
        return np.array([self.tried[name] for name in names])

    def _at(self, point: Floats) -> Floats:
        """Return the outcome at a point. A failure counts as worse than any, so that the line search turns back."""
        outcome: Floats = self._outcomes([np.clip(point, 0, 1)])[0]
        return np.asarray(np.where(np.isfinite(outcome), outcome, np.nanmin(list(self.tried.values()), axis=0) - 0.1))

    def _slopes(self, point: Floats) -> Floats:
        """Return d(outcome)/d(control) by central differences, or one-sided ones at a bound or beside a failure."""
        point = np.clip(point, 0, 1)
        nudges = NUDGE * np.eye(point.size)
        ends = [np.where((np.abs(end - 0.5) <= 0.5), end, point) for end in (*(point + nudges), *(point - nudges))]
        outcomes, places, here = self._outcomes(ends), np.array(ends), self._at(point)
        failed = ~np.isfinite(outcomes).all(axis=1)
        outcomes[failed], places[failed] = here, point
        rise, run = np.subtract(*np.split(outcomes, 2)), np.diag(np.subtract(*np.split(places, 2)))
        return np.ascontiguousarray(rise.T / np.where(run > 0, run, np.inf))


def _named(point: Floats) -> tuple[float, ...]:
    return tuple(np.round(point, 6).tolist())
