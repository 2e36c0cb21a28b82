"""The top or the bottom of the reservoir as a map, with its crest and its flanks."""

import functools
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from jutulgpt.grids.corner_points import Floats, Geometry
from jutulgpt.spec.geology import Mask

COMPASS = {"east": (1.0, 0.0), "west": (-1.0, 0.0), "north": (0.0, 1.0), "south": (0.0, -1.0)}
_CREST_SHARE = 0.25
"""The crest is this shallowest share of the map."""
_SAMPLES = 41


@dataclass(frozen=True)
class Surface:
    """A depth at the middle of each column that has reservoir. Places are in m from the grid's corner."""

    places: Floats
    depths: Floats
    widths: Floats
    slopes: Floats
    """The change of depth along x and y within each column."""

    @classmethod
    def of(cls, geometry: Geometry, reservoir: Mask, side: Literal["top", "bottom"] = "top") -> Self:
        j, i = np.nonzero(reservoir.any(axis=0))
        k = reservoir.argmax(axis=0) if side == "top" else len(reservoir) - 1 - reservoir[::-1].argmax(axis=0)
        ijk = np.column_stack([i, j, k[j, i]])
        face = geometry.corners(ijk)[:, slice(0, 4) if side == "top" else slice(4, 8)]
        normal, middle = np.cross(face[:, 2] - face[:, 0], face[:, 3] - face[:, 1]), face.mean(axis=1)
        slopes = -np.divide(normal[:, :2], normal[:, 2:], out=np.zeros((len(i), 2)), where=normal[:, 2:] != 0)
        return cls(middle[:, :2] - geometry.origin, middle[:, 2], np.ptp(face[..., :2], axis=1), slopes)

    @classmethod
    def of_shape(cls, structure: str, size: Floats) -> Self:
        """Return a surface with the crest and the flanks of a box's structure, before there are cells.

        Its depths are only in the right order.
        """
        u, v = (each.ravel() for each in np.meshgrid(*[(2 * np.arange(_SAMPLES) + 1) / _SAMPLES - 1] * 2))
        depths = {"flat": 0 * u, "dip": u, "anticline": u**2, "dome": u**2 + v**2}[structure]
        places = (np.column_stack([u, v]) + 1) / 2 * size
        return cls(places, depths, np.broadcast_to(size / _SAMPLES, places.shape), np.zeros_like(places))

    def at(self, places: Floats) -> Floats:
        """Return the depth at each of (n, 2) places, in the plane of its column's face."""
        columns = [self._outside(place).argmin() for place in places]
        return np.asarray(self.depths[columns] + ((places - self.places[columns]) * self.slopes[columns]).sum(axis=1))

    def _outside(self, place: Floats) -> Floats:
        """Return how far a place is from the middle of each column, where one is its edge."""
        return np.asarray((2 * np.abs(self.places - place) / np.maximum(self.widths, 1e-30)).max(axis=1))

    @functools.cached_property
    def apex(self) -> Floats:
        """The highest place or, along a level ridge, the one in its middle."""
        highest = self.places[self.depths <= self.depths.min() + 1e-6 * np.ptp(self.depths)]
        return np.asarray(highest[np.linalg.norm(highest - highest.mean(axis=0), axis=1).argmin()])

    def along_crest(self, count: int) -> list[Floats]:
        """Return places that share the crest evenly, along its long axis."""
        if count == 1:
            return [self.apex]
        is_crest = self.depths <= np.quantile(self.depths, _CREST_SHARE) + 1e-9 * np.ptp(self.depths)
        offsets = self.places[is_crest] - self.apex
        spread = np.cov(offsets.T, bias=True)
        axis = np.linalg.eigh(spread + np.diag([1e-6, 0.0]) * np.trace(spread))[1][:, -1]
        axis = np.round(axis * np.sign(axis[np.abs(axis).argmax()]), 6)
        low, high = (offsets @ axis).min(), (offsets @ axis).max()
        return [self.apex + axis * (low + (high - low) * (n + 0.5) / count) for n in range(count)]

    def reach(self, start: Floats, way: Floats) -> float:
        """Return how far the reservoir goes from a place in a direction, in m."""
        offsets, across = self.places - start, np.array([-way[1], way[0]])
        is_passed = np.abs(offsets @ across) <= self.widths @ np.abs(across) * 0.5001
        return float((offsets @ way + self.widths @ np.abs(way) / 2)[is_passed].max(initial=0.0))

    def dips(self) -> dict[str, float]:
        """Return the mean slope of each flank that falls away from the apex, the steepest first."""
        found = {}
        for side, way in COMPASS.items():
            far = 0.9 * self.reach(self.apex, np.array(way))
            drop = float(np.diff(self.at(np.array([self.apex, self.apex + far * np.array(way)])))[0])
            if drop > 0.02 * np.ptp(self.depths) > 0:
                found[side] = float(f"{drop / far:.6g}")
        return dict(sorted(found.items(), key=lambda item: -item[1]))
