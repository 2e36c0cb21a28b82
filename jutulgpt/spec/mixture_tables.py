"""The properties of every gas that can form in a model, against pressure and composition.

Nothing separates the components of a gas that stays one phase, so each cell holds a blend of the few gases that were
named. A table therefore has one axis for each of those but the first, however many components they have.
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from jutulgpt.errors import UnclearError
from jutulgpt.grids.corner_points import Floats
from jutulgpt.spec import gases
from jutulgpt.spec.compositions import COMPONENTS, Composition, in_words
from jutulgpt.units.constants import BAR

MOST_GASES = 4
TABULATED = 1000 * BAR
"""A table reaches this pressure, since a depleted field may be filled to many times its own."""
_BLENDS = {1: 1, 2: 41, 3: 21, 4: 11}
"""The points along each axis of a table, by the number of gases."""
_ROW_ERROR = 1e-3
"""Straight lines between a table's rows stay within this share of the density and the viscosity."""
_LOWEST_PRESSURE = 0.5 * BAR
_SAME = 1e-9


@dataclass(frozen=True)
class MixtureTable:
    """Axis n is the share by moles of gases n + 1 and later, so the blends that exist have falling indices."""

    components: list[str]
    blend_of: Floats
    """Each row turns mole fractions into the place along one axis, from 0 to 1."""
    pressure: Floats
    volume_times_pressure: Floats
    """It is in J/mol and changes slowly. This and the viscosity have the blend's axes first and the pressure's last."""
    viscosity: Floats


def pressure_rows(compositions: Sequence[Composition], temperature: float, highest: float) -> Floats:
    """Return pressures up to `highest`, which lie closer where the properties of one of the gases bend."""
    rows = BAR * np.maximum(np.round(np.linspace(0, min(highest, gases.HIGHEST_PRESSURE) / BAR, 21)), 0.5)
    for _ in range(8):
        middles = (rows[1:] + rows[:-1]) / 2
        is_bent = np.zeros(middles.size, dtype=bool)
        for composition in compositions:
            at_rows, between = (np.array(gases.properties(composition, p, temperature)) for p in (rows, middles))
            is_bent |= (np.abs((at_rows[:, 1:] + at_rows[:, :-1]) / 2 / between - 1) > _ROW_ERROR).any(axis=0)
        rows = np.union1d(rows, middles[is_bent])
    return rows


def mixture_table(compositions: Sequence[Composition], temperature: float, highest: float) -> MixtureTable:
    """Return the table for all blends of the gases. Raises UnclearError where there can be none."""
    components, corners = _corners(compositions)
    count, axes = _BLENDS[len(corners)], len(corners) - 1
    pressure = pressure_rows(_some_blends(components, corners), temperature, highest)
    volumes, viscosities = np.empty((2, *[count] * axes, pressure.size))
    for index in itertools.combinations_with_replacement(range(count - 1, -1, -1), axes):
        shares = -np.diff([1.0, *(place / (count - 1) for place in index), 0.0])
        density, viscosity = gases.isotherm(_composition(components, shares @ corners), temperature).at(pressure)
        for mirrored in set(itertools.permutations(index)):
            volumes[mirrored], viscosities[mirrored] = pressure / density, viscosity
    shares_of = np.linalg.pinv(corners).T
    blend_of = np.cumsum(shares_of[::-1], axis=0)[::-1][1:]
    return MixtureTable(components, blend_of, pressure, volumes, viscosities)


def refuse_condensation(compositions: Sequence[Composition], temperature: float, highest: float) -> None:
    """Raise UnclearError if a liquid forms from one of the gases or their blends, by CoolProp's Peng-Robinson flash."""
    from CoolProp import CoolProp

    components, corners = _corners(compositions)
    for blend in _some_blends(components, corners):
        gases.isotherm(blend, temperature)
        if len(blend) == 1 or all(gases.critical_temperature(name) < temperature for name, _ in blend):
            continue
        state = CoolProp.AbstractState("PR", "&".join(COMPONENTS[name][0] for name, _ in blend))
        state.set_mole_fractions([fraction for _, fraction in blend])
        for pressure in np.geomspace(_LOWEST_PRESSURE * 4, min(highest, 400 * BAR), 24):
            try:
                state.update(CoolProp.PT_INPUTS, pressure, temperature)
            except ValueError:
                continue  # The flash fails at single points, and a two-phase range spans several.
            if state.phase() == CoolProp.iphase_twophase:
                raise UnclearError(gases.condensation(blend, temperature))


def _composition(components: list[str], fractions: Floats) -> Composition:
    return tuple((name, float(share)) for name, share in zip(components, fractions, strict=True) if share > _SAME)


def _some_blends(components: list[str], corners: Floats) -> list[Composition]:
    """Return the gases themselves, and three blends of each pair."""
    pairs = itertools.combinations(corners, 2)
    between = [share * one + (1 - share) * other for one, other in pairs for share in (0.15, 0.5, 0.85)]
    return [_composition(components, fractions) for fractions in (*corners, *between)]


def _corners(compositions: Sequence[Composition]) -> tuple[list[str], Floats]:
    """Return the components, and the mole fractions of those gases that are no blend of the others."""
    from scipy.optimize import nnls

    components = [name for name in COMPONENTS if any(name in dict(each) for each in compositions)]
    rows = [[dict(each).get(name, 0.0) for name in components] for each in dict.fromkeys(compositions)]
    for row in rows[::-1]:
        others = [other for other in rows if other is not row]
        if others and nnls(np.array(others).T, np.array(row))[1] < _SAME:
            rows = others
    corners = np.array(rows)
    if len(corners) > MOST_GASES or np.linalg.matrix_rank(corners, tol=1e-6) < len(corners):
        named = "; ".join(in_words(_composition(components, row)) for row in corners[:6])
        raise UnclearError(
            f"A compositional model takes up to {MOST_GASES} gases and any blends of them, and no more such gases than "
            f"components. These are too many: {named}."
        )
    return components, corners
