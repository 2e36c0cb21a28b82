"""A doublet's thermal breakthrough, held against the analytic time. Cells smear the front, and so bring it forward."""

import math
from collections.abc import Iterator

import numpy as np
from scipy.optimize import brentq
from scipy.special import erfc

from jutulgpt.checks.scales import in_time
from jutulgpt.engines.case import Case
from jutulgpt.engines.result import Result
from jutulgpt.ledger.findings import Finding, warning
from jutulgpt.runs.flows import COOLING, breakthroughs, heat_capacity, mass_rate, reference_temperature
from jutulgpt.spec.thermal import Thermal

EARLY = 0.85
_LATEST = 1e4
ROOM = 2.0
"""Each well must lie this many well spacings from the sides, or the flow is not that of an endless layer."""


_ANGLES = (np.arange(2000) + 0.5) / 2000 * np.pi
_SWEPT = 3 * (np.sin(_ANGLES) - _ANGLES * np.cos(_ANGLES)) / np.sin(_ANGLES) ** 3
"""The areas of a doublet's stream tubes of equal flow, each over that of the straight one."""


def cooled_share(time: float, bed_effect: float) -> float:
    """Return the producer's cooling as a share of the injected water's, by Gringarten and Sauty (1975).

    The time is in units of the sharp front's. `bed_effect` is the beds' effusivity times the root of that unit, over
    the heat capacity of a square metre of the reservoir.
    """
    swept = _SWEPT[time > _SWEPT]
    return float(erfc(bed_effect * swept / np.sqrt(time - swept)).sum() / _SWEPT.size)


def analytic_breakthrough(case: Case, result: Result, rock: Thermal) -> float | None:
    """Return the seconds until the producer has cooled, by Gringarten and Sauty. Without beds the front is sharp.

    It is None unless two vertical wells circulate one steady rate through a wide and even layer.
    """
    grid, water = case.grid, case.phases[0]
    if len(case.wells) != 2 or water.density is None or np.ptp(case.permeability, axis=0).any():
        return None
    rates = np.array([mass_rate(case, result.wells[well.name]) for well in case.wells])
    rate = float(np.abs(rates).mean())
    is_steady = np.allclose(np.abs(rates), rate, rtol=0.02) and np.allclose(rates.sum(axis=0), 0, atol=0.02 * rate)
    places = np.array([grid.centroids[well.cells[0], :2] for well in case.wells])
    spacing = math.dist(*places)
    low, high = grid.centroids[:, :2].min(axis=0), grid.centroids[:, :2].max(axis=0)
    is_wide = np.minimum(places - low, high - places).min() >= ROOM * spacing
    layers = 1 if grid.dims is None else grid.dims[2]
    is_through = all(well.direction == ["z"] * layers for well in case.wells)
    if not (rate and is_steady and is_wide and is_through):
        return None
    thickness = float(grid.extents[case.wells[0].cells, 2].sum())
    # The rock that is not net holds heat too, and no water.
    porosity = float(case.pore_volume.sum() / grid.volumes.sum())
    in_water = porosity * float(water.density.mean()) * heat_capacity(case)
    in_rock = (1 - porosity) * rock.density * rock.heat_capacity
    sharp = math.pi / 3 * spacing**2 * thickness * (in_water + in_rock) / (rate * heat_capacity(case))
    if not (rock.bed_conductivity and rock.bed_heat_capacity and rock.bed_density and case.temperature is not None):
        return sharp
    effusivity = math.sqrt(rock.bed_conductivity * rock.bed_heat_capacity * rock.bed_density)
    effect = effusivity * math.sqrt(sharp) / (thickness * (in_water + in_rock))
    share = COOLING / max(float(case.temperature.mean()) - reference_temperature(case), COOLING)
    if cooled_share(_LATEST, effect) <= share:
        return None
    return sharp * float(brentq(lambda time: cooled_share(time, effect) - share, 1.0, _LATEST))


def front_is_resolved(case: Case, result: Result, rock: Thermal) -> Iterator[Finding]:
    """Warn of a breakthrough that comes well before the analytic one."""
    simulated = min(breakthroughs(result, "thermal").values(), default=None)
    if simulated and (analytic := analytic_breakthrough(case, result, rock)) and simulated < EARLY * analytic:
        yield warning(
            "smeared_front",
            f"The producer cools after {in_time(simulated)}, but Gringarten and Sauty's time for this doublet is "
            f"{in_time(analytic)}. The cells smear the front, so the simulated time is a lower bound.",
            "Run `jutulgpt refine` with --metric thermal_breakthrough_time.",
        )
