"""Sweeping and sampling parameters, which gives each member its values."""

import itertools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.stats import qmc

from jutulgpt.engines.packing import Floats
from jutulgpt.errors import UsageError
from jutulgpt.limits import MAX_MEMBERS
from jutulgpt.studies.parameters.parameter import Parameter, rounded


def sobol(count: int, dimensions: int, seed: int) -> Floats:
    """Return the first points of one scrambled sequence, so that a larger ensemble holds the members of a smaller."""
    points: Floats = qmc.Sobol(dimensions, rng=seed).random_base2(math.ceil(math.log2(count)))[:count]
    return np.clip(points, 1e-9, 1 - 1e-9)


def sweep(parameters: Sequence[Parameter]) -> list[tuple[Any, ...]]:
    if (count := math.prod(len(parameter.choices) for parameter in parameters)) > MAX_MEMBERS:
        raise UsageError(f"That sweep has {count:,} members, and the limit is {MAX_MEMBERS:,}. --members samples it.")
    return list(itertools.product(*(parameter.choices for parameter in parameters)))


def sample(parameters: Sequence[Parameter], count: int, seed: int) -> list[tuple[Any, ...]]:
    points = sobol(count, len(parameters), seed)
    return list(zip(*map(_drawn, parameters, points.T), strict=True))


def _drawn(parameter: Parameter, shares: Floats) -> list[Any]:
    if not (choices := parameter.choices):
        return [rounded(amount) for amount in parameter.distribution.ppf(shares)]
    # Seeds and files have no order to spread over, and taken in turn they stay with their members.
    if len(choices) >= shares.size and parameter.entry.key.endswith(("seed", "file")):
        return list(choices[: shares.size])
    # By rank, each choice is used as often as any other.
    return [choices[(2 * rank + 1) * len(choices) // (2 * shares.size)] for rank in shares.argsort().argsort()]
