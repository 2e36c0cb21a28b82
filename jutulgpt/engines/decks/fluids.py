"""The fluids of a deck's first PVT region, in SI units."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from jutulgpt.engines.case import PhaseName
from jutulgpt.engines.decks.cells import CellArrays
from jutulgpt.engines.decks.deck import Deck
from jutulgpt.formats.keywords import Keyword
from jutulgpt.units.constants import ATMOSPHERE

PVT_KEYWORDS: dict[PhaseName, tuple[str, ...]] = {
    "water": ("PVTW",),
    "oil": ("PVCDO", "PVDO", "PVTO"),
    "gas": ("PVDG", "PVTG"),
}
CONSTANT_PVT = ("PVTW", "PVCDO")
"""The keywords with one record of reference pressure, formation volume factor, compressibility and viscosity."""
DENSITY_ITEM: dict[PhaseName, int] = {"oil": 0, "water": 1, "gas": 2}
_AIR_DENSITY = 1.22


@dataclass(frozen=True)
class Properties:
    """Of one phase at one pressure; saturated, where it dissolves another."""

    keyword: Keyword
    density: float | None
    viscosity: float | None
    compressibility: float | None


def system(deck: Deck) -> str:
    if deck.last("CO2STORE"):
        return "co2_brine"
    if deck.last("DISGAS", "VAPOIL") or len(deck.phases) == 3:
        return "black_oil"
    return "single_phase" if len(deck.phases) == 1 else "_".join(deck.phases)


def surface_density(deck: Deck, phase: PhaseName, region: int = 0) -> float | None:
    """Return a phase's surface density in kg/m³, or None where the deck leaves it to the simulator."""
    keyword = deck.last("DENSITY", "GRAVITY")
    if not keyword or (number := keyword.number(DENSITY_ITEM[phase], region)) is None:
        return None
    if keyword.name == "DENSITY":
        return number * deck.units["density"].factor
    return 1000 * 141.5 / (number + 131.5) if phase == "oil" else number * (_AIR_DENSITY if phase == "gas" else 1000)


def reference_pressure(deck: Deck) -> tuple[float, Keyword] | None:
    """Return the deck's reference pressure in Pa or, where that lies far too low for its tables, the reservoir's."""
    given = filter(None, (deck.number(0, name) for name in ("PVTW", "PVCDO", "ROCK")))
    stated = [(pressure * deck.units["pressure"].factor, keyword) for pressure, keyword in given]
    is_from_spec = deck.pieces[0].text.startswith("-- Written by JutulGPT")
    if stated and (is_from_spec or not deck.last("PVDO", "PVTO", "PVDG", "PVTG")):
        return stated[0]
    reservoir = _reservoir_pressure(deck)
    if stated and (reservoir is None or stated[0][0] >= reservoir[0] / 2):
        return stated[0]
    return reservoir


def _reservoir_pressure(deck: Deck) -> tuple[float, Keyword] | None:
    """Return the pressure at the datum of EQUIL, or else the mean of the initial pressures."""
    unit = deck.units["pressure"].factor
    if at_datum := deck.number(1, "EQUIL"):
        pressure, equil = at_datum
        return pressure * unit, equil
    cells = CellArrays(deck)
    if (pressures := cells.get("PRESSURE")) is None or not cells.active.any():
        return None
    return float(pressures[cells.active].mean()) * unit, cells.origins["PRESSURE"]


def properties(deck: Deck, phase: PhaseName, pressure: float | None = None) -> Properties | None:
    """Return a phase's properties at a pressure, which by default is the reference pressure."""
    if not (keyword := deck.last(*PVT_KEYWORDS[phase])):
        return None
    if pressure is None:
        pressure = reference[0] if (reference := reference_pressure(deck)) else ATMOSPHERE
    pressure /= deck.units["pressure"].factor
    read = _constants if keyword.name in CONSTANT_PVT else _interpolated
    shrinkage, ratio, viscosity, compressibility = read(keyword, pressure)
    volume = deck.units["gas_volume" if phase == "gas" else "liquid_volume"].factor
    other_volume = deck.units["liquid_volume" if phase == "gas" else "gas_volume"].factor
    dissolved = ratio * other_volume * (surface_density(deck, "oil" if phase == "gas" else "gas") or 0.0)
    mass = (surface_density(deck, phase) or np.nan) * volume + dissolved
    values = (
        mass * shrinkage / deck.units["reservoir_volume"].factor,
        viscosity * deck.units["viscosity"].factor,
        compressibility * deck.units["compressibility"].factor,
    )
    return Properties(keyword, *(float(value) if np.isfinite(value) else None for value in values))


def viscosity_items(keyword: Keyword, length: int) -> range:
    """Return the positions of the viscosities in one record of a PVT keyword."""
    if keyword.name in CONSTANT_PVT:
        return range(3, min(length, 4))
    return range(3 if keyword.name in ("PVTO", "PVTG") else 2, length, 3)


def _constants(keyword: Keyword, pressure: float) -> tuple[float, float, float, float]:
    reference, volume_factor, compressibility, viscosity = np.append(keyword.numbers(), [np.nan] * 4)[:4]
    growth = 0.0 if pressure == reference else compressibility * (pressure - reference)
    return (1 + growth + growth**2 / 2) / (volume_factor or np.nan), 0.0, viscosity, compressibility


def _interpolated(keyword: Keyword, pressure: float) -> tuple[float, float, float, float]:
    rows = _saturated_rows(keyword)
    if len(rows) < 2 or not (np.diff(rows[:, 0]) > 0).all() or not (rows[:, 2:] > 0).all():
        return np.nan, 0.0, np.nan, np.nan
    pressures, ratios, shrinkages, viscosities = rows[:, 0], rows[:, 1], 1 / rows[:, 2], rows[:, 3]
    # Simulators interpolate 1/B and 1/(B·viscosity).
    columns = shrinkages, ratios, shrinkages / viscosities
    shrinkage, ratio, fluidity = (float(np.interp(pressure, pressures, column)) for column in columns)
    row = int(np.clip(np.searchsorted(pressures, pressure, side="right"), 1, len(rows) - 1))
    slope = (shrinkages[row] - shrinkages[row - 1]) / (pressures[row] - pressures[row - 1])
    return shrinkage, ratio, shrinkage / fluidity, np.nan if ratios.any() else slope / shrinkage


def _saturated_rows(keyword: Keyword) -> NDArray[np.float64]:
    """Return the saturated rows as pressure, dissolved ratio, formation volume factor and viscosity."""
    if keyword.name in ("PVDO", "PVDG"):
        numbers = keyword.numbers()
        return np.insert(numbers[: numbers.size // 3 * 3].reshape(-1, 3), 1, 0.0, axis=1)
    count = next((index for index, record in enumerate(keyword.records) if len(record) < 4), len(keyword.records))
    rows = np.array([keyword.numbers(record)[:4] for record in range(count)]).reshape(-1, 4)
    return rows[:, [1, 0, 2, 3]] if keyword.name == "PVTO" else rows
