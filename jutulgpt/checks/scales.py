"""Magnitudes that several checks judge by, and how their messages write them."""

from jutulgpt.units.constants import BAR, DAY, HOUR, YEAR

WATER_GRADIENT = 1.2e4
"""No hydrostatic gradient exceeds this one of the heaviest brine, in Pa/m."""
VACUUM = 1e4
"""This 0.1 bar is a simulator's floor, and lies above any pressure in bar, MPa or psi that was left unconverted."""
RUNAWAY = 1000 * BAR
"""No reservoir's rock would hold this rise in pressure."""


def in_bar(pressure: float) -> str:
    return f"{pressure / BAR:,.0f} bar" if abs(pressure) >= 100 * BAR else f"{pressure / BAR:.3g} bar"


def in_time(seconds: float) -> str:
    for unit, size in (("years", YEAR), ("days", DAY), ("hours", HOUR), ("minutes", 60.0)):
        if seconds >= 2 * size:
            return f"{seconds / size:.4g} {unit}"
    return f"{seconds:.4g} seconds"
