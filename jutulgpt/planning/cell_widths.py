"""The widths of graded cells along one axis."""

import itertools
import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from jutulgpt.grids.corner_points import Floats

_SAMPLES = 400


@dataclass(frozen=True)
class Spacing:
    """The wanted width of a cell, in m, against its distance from the nearest well."""

    well_cell: float
    widest: float
    """Within `reach` of a well, and between two wells."""
    reach: float
    far_growth: float
    """Metres of width for each metre past `reach`."""
    near_growth: float = 0.3
    """Metres of width for each metre from a well."""

    def width(self, distance: Floats, is_between: bool) -> Floats:
        """Return the wanted width at these distances from a well."""
        near = np.minimum(self.well_cell + self.near_growth * distance, max(self.widest, self.well_cell))
        return np.asarray(near + (not is_between) * self.far_growth * np.maximum(distance - self.reach, 0))


class _Stretch(NamedTuple):
    """A part of the axis that a whole number of cells fills."""

    places: Floats
    cells: Floats
    """How many cells are wanted up to each place."""
    ends_at_well: bool

    @property
    def wanted(self) -> int:
        return max(1, round(self.cells[-1]))


def usual_count(length: float, wells: list[float], spacing: Spacing) -> int:
    """Return how many cells the spacing asks for along an axis with wells at these coordinates."""
    return sum(stretch.wanted + stretch.ends_at_well for stretch in _stretches(length, wells, spacing))


def graded_widths(length: float, wells: list[float], spacing: Spacing, count: int) -> list[float] | None:
    """Return `count` widths that centre a cell on each well, or None if that takes more cells."""
    stretches = _stretches(length, wells, spacing)
    spare = count - sum(stretch.ends_at_well for stretch in stretches)
    if spare < len(stretches):
        return None
    wanted = np.array([stretch.wanted for stretch in stretches])
    shares = wanted * spare / wanted.sum()
    counts = np.maximum(np.round(shares), 1).astype(int)
    while (missing := spare - counts.sum()) != 0:
        shortfall = np.where((counts > 1) | (missing > 0), np.sign(missing) * (shares - counts), -np.inf)
        counts[shortfall.argmax()] += np.sign(missing)
    widths: list[float] = []
    for (places, cells, ends_at_well), number in zip(stretches, counts, strict=True):
        widths += np.diff(np.interp(np.linspace(0, cells[-1], number + 1), cells, places)).tolist()
        if ends_at_well:
            widths.append(spacing.well_cell)
    return _tidy(widths, length)


def _stretches(length: float, wells: list[float], spacing: Spacing) -> list[_Stretch]:
    """Return the parts between the wells' own cells. A margin is a part of its own, so it leaves the rest alone."""
    half, centres = spacing.well_cell / 2, list[float]()
    for well in sorted(wells):
        if 3 * half <= well <= length - 3 * half and (not centres or well - centres[-1] >= 4 * half):
            centres.append(well)
    centres = centres or [length / 2]
    first, last, reach = centres[0], centres[-1], max(spacing.reach, 3 * half)
    room = reach + max(spacing.widest, spacing.well_cell)
    west = [0.0, first - reach] if first > room else [0.0]
    east = [last + reach, length] if length - last > room else [length]
    found = []
    for before, after in itertools.pairwise([*west, *centres, *east]):
        start, end = before + half * (before in centres), after - half * (after in centres)
        offsets = np.geomspace(half, end - start + half, _SAMPLES) - half
        places = np.union1d(start + offsets, end - offsets)
        distance = np.abs(places[:, None] - centres).min(axis=1)
        density = 1 / spacing.width(distance, is_between=first <= before < last)
        cells = np.append(0, np.cumsum(np.diff(places) * (density[1:] + density[:-1]) / 2))
        found.append(_Stretch(places, cells, after in centres))
    return found


def cells_from_the_top(thickness: float, top_cell: float, growth: float) -> int:
    """Return how many cells fill a layer if the first is `top_cell` thick and each is `growth` times the last."""
    return max(1, round(math.log1p(thickness / top_cell * (growth - 1)) / math.log(growth)))


def widths_from_the_top(thickness: float, top_cell: float, count: int) -> list[float]:
    """Return `count` thicknesses that grow by one factor from `top_cell`, or even ones where those are thinner."""
    low, high, powers = 1.0, max(thickness / top_cell, 1.0), np.arange(count)
    for _ in range(60):
        growth = math.sqrt(low * high)
        low, high = (growth, high) if top_cell * (growth**powers).sum() < thickness else (low, growth)
    return _tidy((thickness * low**powers / (low**powers).sum()).tolist(), thickness)


def _tidy(widths: list[float], total: float) -> list[float]:
    """Return the widths with their edges rounded, so that they are short to write and still add up."""
    digits = 2 - math.floor(math.log10(min(widths)))
    edges = np.round(np.cumsum([0.0, *widths[:-1]]), digits)
    return [*np.round(np.diff(edges), digits).tolist(), round(total - float(edges[-1]), digits + 9)]
