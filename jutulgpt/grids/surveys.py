"""A well's course from its deviation survey, by the method of minimum curvature."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from jutulgpt.grids.corner_points import Floats

_BEND_IN_A_PIECE = np.radians(2)
"""An arc is followed by straight pieces that turn this much, and so are 0.005 % short."""


def heading(inclination: Floats | float, azimuth: Floats | float) -> Floats:
    """Return unit vectors of east, north and down. Inclination is from the vertical, azimuth clockwise from north."""
    flat = np.sin(inclination)
    return np.stack([flat * np.sin(azimuth), flat * np.cos(azimuth), np.cos(inclination)], axis=-1)


@dataclass(frozen=True)
class Survey:
    """Stations along a well, between which it follows circular arcs. Lengths are in m and angles in radians."""

    measured_depth: Floats
    inclination: Floats
    azimuth: Floats

    @property
    def doglegs(self) -> Floats:
        """The angle through which the well turns from each station to the next."""
        headings = heading(self.inclination, self.azimuth)
        return np.asarray(2 * np.arcsin(np.minimum(np.linalg.norm(np.diff(headings, axis=0), axis=1) / 2, 1.0)))

    def offsets(self, measured_depth: Floats) -> Floats:
        """Return how far east, north and down of the first station the well is at these measured depths."""
        spans = np.diff(self.measured_depth)
        arcs = np.arange(spans.size)
        stations = np.cumsum([np.zeros(3), *self._along_arc(arcs, np.ones(spans.size))], axis=0)
        arc = np.clip(np.searchsorted(self.measured_depth, measured_depth) - 1, 0, spans.size - 1)
        return np.asarray(
            stations[arc] + self._along_arc(arc, (measured_depth - self.measured_depth[arc]) / spans[arc])
        )

    def _along_arc(self, arc: NDArray[np.intp], share: Floats) -> Floats:
        """Return the way from the start of each arc to a share of its length."""
        headings = heading(self.inclination, self.azimuth)
        bend = np.maximum(self.doglegs[arc], 1e-7)
        second = 2 * np.sin(share * bend / 2) ** 2
        first = 2 * np.sin(bend * (1 - share / 2)) * np.sin(share * bend / 2)
        scale = np.diff(self.measured_depth)[arc] / (bend * np.sin(bend))
        return np.asarray(scale[:, None] * (first[:, None] * headings[arc] + second[:, None] * headings[arc + 1]))

    def vertices(self, first: float, last: float) -> Floats:
        """Return the measured depths, from `first` to `last`, of the ends of straight pieces that follow the well."""
        counts = np.maximum(np.ceil(self.doglegs / _BEND_IN_A_PIECE - 1e-9), 1).astype(int)
        ends = zip(self.measured_depth, self.measured_depth[1:], counts, strict=False)
        depths = np.concatenate([np.linspace(top, bottom, count, endpoint=False) for top, bottom, count in ends])
        return np.concatenate([[first], depths[(depths > first) & (depths < last)], [last]])
