"""Tells a solve that only cuts its steps from one that is merely hard, and says what will not converge."""

from collections import Counter, deque
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from jutulgpt.engines.jutuldarcy.audit.capture import RESERVOIR, Capture
from jutulgpt.engines.jutuldarcy.audit.messages import Node, floats
from jutulgpt.units.constants import BAR, DAY

_PATIENCE = ((100, 2e-3), (1000, 1e-1))
"""A solve has stalled if this many attempts in a row, a fifth of them cut, covered less than this share of a step."""
_CUT_SHARE = 0.2


class Convergence:
    def __init__(self, capture: Capture) -> None:
        self._capture = capture
        self._ends = np.cumsum(capture.dt)
        self._attempts: deque[float] = deque(maxlen=max(count for count, _ in _PATIENCE))
        self._failures: deque[Node] = deque(maxlen=20)
        self._time = 0.0

    def add(self, step: Node) -> None:
        self._attempts.append(step["dt"] if step["done"] else 0.0)
        self._time += self._attempts[-1]
        if not step["done"]:
            self._failures.append(step)

    def is_stalled(self) -> bool:
        if not self._attempts or self._attempts[-1]:
            return False
        report_step = self._capture.dt[min(int(np.searchsorted(self._ends, self._time, "right")), len(self._ends) - 1)]
        for count, share in _PATIENCE:
            latest = list(islice(reversed(self._attempts), count))
            if len(latest) == count and latest.count(0.0) >= _CUT_SHARE * count and sum(latest) < share * report_step:
                return True
        return False

    def diagnosis(self) -> str | None:
        if not self._failures:
            return None
        last = self._failures[-1]
        sentences = [f"Steps were cut down to {last['dt']:.3g} s at day {self._time / DAY:.4g}."]
        obstacles = [failure["obstacles"] for failure in self._failures if "obstacles" in failure]
        worst = Counter(max(found)[1] for one in obstacles if (found := list(_unconverged(one["errors"]))))
        if worst:
            sentences.append(f"What would not converge: {'; '.join(name for name, _ in worst.most_common(2))}.")
        if obstacles:
            (low, high), (low_cell, high_cell) = obstacles[-1]["pressure"], obstacles[-1]["cells"]
            sentences.append(
                f"In the last try the pressure ran from {low / BAR:.4g} bar in {self._cell(low_cell)} to "
                f"{high / BAR:.4g} bar in {self._cell(high_cell)}."
            )
            if cause := obstacles[-1]["exception"] or obstacles[-1]["message"]:
                sentences.append(f"The solver said: {cause}")
        return " ".join(sentences)

    def _cell(self, number: int) -> str:
        ijk = self._capture.grid.ijk
        return f"cell {number if ijk is None else tuple((ijk[number - 1] + 1).tolist())}"


def _unconverged(errors: Any, part: str = RESERVOIR) -> Iterator[tuple[float, str]]:
    """Yield each residual that is above its tolerance, as the ratio of the two and in words."""
    if isinstance(errors, Node):
        for name, own in errors.items():
            yield from _unconverged(own, name)
        return
    for equation in errors or []:
        for criterion, residuals in equation["criterions"].items():
            values = np.nan_to_num(np.atleast_1d(floats(residuals["errors"])), nan=np.inf)
            tolerance = equation["tolerances"][criterion]
            if values.size and values.max() >= tolerance and np.isfinite(tolerance):
                names = residuals["names"] if isinstance(residuals["names"], list) else [residuals["names"]]
                name = names[min(int(values.argmax()), len(names) - 1)]
                yield float(values.max()) / tolerance, f"{equation['name'].replace('_', ' ')} of {name} in {part}"
