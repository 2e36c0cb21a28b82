"""What the rules hand on to each other beside the values of keys."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from jutulgpt.formats.grdecl import Grdecl
    from jutulgpt.grids.corner_points import Floats, Geometry
    from jutulgpt.planning.box import Box
    from jutulgpt.planning.patterns import Site
    from jutulgpt.planning.periods import Span
    from jutulgpt.planning.reservoir import Reservoir
    from jutulgpt.planning.scenarios import Demand, Scenario
    from jutulgpt.planning.well_paths import Cells
    from jutulgpt.planning.well_periods import WellPeriod
    from jutulgpt.planning.well_rates import WellRates
    from jutulgpt.spec.curves import Curves
    from jutulgpt.spec.fluid_systems import Fluid, System
    from jutulgpt.spec.geology import Geology
    from jutulgpt.spec.grid import Grid
    from jutulgpt.spec.initial import Initial
    from jutulgpt.spec.phases import PhaseName
    from jutulgpt.spec.rock import Rock
    from jutulgpt.spec.tables import SampledCurves


class Model:
    """The model as far as it is built, in the order in which the rules build it. A part is unset until then."""

    files: dict[str, Path]
    """The user's files, by the keys that name them."""
    system: System
    scenario: Scenario
    phases: list[PhaseName]
    cells_key: str
    """The key that counts the cells before any refinement."""
    layers: int
    demand: Demand
    grid_file: Grdecl | None = None
    box: Box
    grid: Grid
    geometry: Geometry
    rock_arrays: dict[str, Floats]
    """PORO, PERMX, PERMY and PERMZ in SI units, as far as files give them."""
    rock: Rock
    regions: list[str]
    """The names of the regions, each overriding those before it."""
    curves: Curves | None = None
    fluid: Fluid
    geology: Geology
    tables: list[SampledCurves]
    sites: list[Site]
    paths: dict[str, Cells]
    periods: list[str]
    well_periods: list[WellPeriod]
    initial: Initial
    reservoir: Reservoir
    rates: WellRates
    spans: list[Span]

    def __init__(self, base: Path) -> None:
        self.base = base
