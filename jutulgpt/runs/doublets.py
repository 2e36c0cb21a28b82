"""A doublet's thermal breakthrough, held against the analytic time. Cells smear the front, and so bring it forward."""

import math
from collections.abc import Iterator

import numpy as np

from jutulgpt.checks.scales import in_time
from jutulgpt.engines.case import Case
from jutulgpt.engines.result import Result
from jutulgpt.ledger.findings import Finding, warning
from jutulgpt.runs.flows import breakthroughs, heat_capacity, mass_rate
from jutulgpt.spec.rock import Thermal

EARLY = 0.85
ROOM = 2.0
"""Each well must lie this many well spacings from the sides, or the flow is not that of an endless layer."""


def analytic_breakthrough(case: Case, result: Result, rock: Thermal) -> float | None:
    """Return the seconds until a sharp front reaches the producer, by Gringarten and Sauty (1975).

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
    return math.pi / 3 * spacing**2 * thickness * (in_water + in_rock) / (rate * heat_capacity(case))


def front_is_resolved(case: Case, result: Result, rock: Thermal) -> Iterator[Finding]:
    """Warn of a breakthrough that comes well before the analytic one."""
    simulated = min(breakthroughs(result, "thermal").values(), default=None)
    if simulated and (analytic := analytic_breakthrough(case, result, rock)) and simulated < EARLY * analytic:
        yield warning(
            "smeared_front",
            f"The producer cools after {in_time(simulated)}, but a sharp front would take {in_time(analytic)} in this "
            "doublet (Gringarten and Sauty). The cells smear the front, so the simulated time is a lower bound.",
            "Run `jutulgpt refine` with --metric thermal_breakthrough_time.",
        )
