"""Rough estimates of what the rock can take, for choosing rates and time steps. No result rests on them."""

import functools
import math
from dataclasses import dataclass

import numpy as np

from jutulgpt.grids.corner_points import Floats
from jutulgpt.planning.conflicts import ImpossibleError
from jutulgpt.planning.model import Model
from jutulgpt.planning.scenarios import OVERPRESSURE, WATER_GRADIENT, Scenario
from jutulgpt.planning.well_paths import Cells
from jutulgpt.planning.worksheet import Worksheet
from jutulgpt.spec.equilibrium import State, initial_state, is_water_filled
from jutulgpt.spec.fluid_systems import Fluid
from jutulgpt.spec.fluids import shrinkage_at, viscosity_at
from jutulgpt.spec.geology import Geology
from jutulgpt.spec.grid import Grid
from jutulgpt.spec.initial import Initial
from jutulgpt.spec.phases import PhaseName
from jutulgpt.spec.rock import FRACTURE_GRADIENT, Rock
from jutulgpt.spec.tables import SampledCurves
from jutulgpt.units.constants import BAR

PORE_VOLUME = ["grid.size", "grid.file", "rock.porosity", "rock.porosity_file"]
"""The chief inputs of the pore volume."""

_SHALLOWEST = 50.0
_OVERBURDEN_GRADIENT = 0.23 * BAR
_STRESS_RATIO = (FRACTURE_GRADIENT - WATER_GRADIENT) / (_OVERBURDEN_GRADIENT - WATER_GRADIENT)


@dataclass(frozen=True)
class Reservoir:
    """The rock, the fluids and the wells' paths: all that is planned before the wells' controls."""

    scenario: Scenario
    grid: Grid
    geology: Geology
    rock: Rock
    fluid: Fluid
    tables: list[SampledCurves]
    initial: Initial
    paths: dict[str, Cells]
    project_share: float = 1.0
    """The share of the pore volume that is the project's, and not a margin around it."""

    @property
    def project_volume(self) -> float:
        """The pore volume, in m³, that assumed rates, durations and time steps are measured by."""
        return self.project_share * self.pore_volume

    @functools.cached_property
    def pore_volume(self) -> float:
        return float(self.geology.pore_volumes.sum())

    @functools.cached_property
    def state(self) -> State:
        depth = self.geology.geometry.centroids[..., 2]
        # Inactive cells can lie anywhere, and must not stretch the column that is integrated.
        depth = np.where(self.geology.active, depth, self.initial.datum_depth)
        return initial_state(self.fluid, self.initial, self.tables, depth, self.geology.curve_index)

    @property
    def is_aquifer(self) -> bool:
        """Whether oil or gas can be in the model, but only water flows at the start."""
        return bool(self.tables) and is_water_filled(self.initial.water_saturation or 0.0, self.tables[0])

    def pressure_at(self, well: str) -> float:
        """Return the initial pressure at the top of a well, in Pa."""
        cells = self.paths[well]
        return float(self.state.water_pressure[cells][self.geology.active[cells]].min())

    def allowed_rise(self, well: str) -> float:
        """Return how far an assumed control may raise the pressure at the top of a well, in Pa.

        That is half the initial pressure, and at most four fifths of the way to fracturing. Overpressured rock is
        stronger than the fracture gradient says, by Eaton's relation. A depth that cannot be true sets no limit.
        """
        cells, pressure = self.paths[well], self.pressure_at(well)
        depth = float(self.geology.geometry.centroids[cells][self.geology.active[cells]][:, 2].min())
        usual = OVERPRESSURE * self.initial.pressure
        if depth < _SHALLOWEST or pressure > _OVERBURDEN_GRADIENT * depth:
            return usual
        room = max(FRACTURE_GRADIENT * depth - pressure, _STRESS_RATIO * (_OVERBURDEN_GRADIENT * depth - pressure))
        return min(usual, 0.8 * room)

    def surface_volume(self, phase: PhaseName) -> float:
        """Return the volume that one reservoir cubic metre of the phase has at the surface, in m³."""
        return float(shrinkage_at(self.fluid, phase, self.initial.pressure, self.initial.temperature))

    @functools.cached_property
    def storage(self) -> float:
        """The volume that a closed model takes for each pascal."""
        stated = self.fluid.stated_phases
        total = self.rock.compressibility + sum(
            saturation * (stated[name].compressibility if name in stated else 4e-5 / BAR)
            for name, saturation in self.fluid.saturations(
                self.state.water_saturation, self.state.gas_saturation
            ).items()
        )
        return float((self.geology.pore_volumes * total).sum())

    @functools.cached_property
    def viscosity(self) -> float:
        """The viscosity of the slowest phase that flows, raised for the mobility that two phases lose to each other."""
        viscosities = [viscosity_at(self.fluid, name, self.initial.temperature) for name in self.fluid.phases]
        if not self.tables:
            return viscosities[0]
        water, other = viscosities[0] / self.tables[0].water.max(), viscosities[1] / self.tables[0].nonwetting.max()
        return float(other if self.fluid.nonwetting == "gas" and not self.is_aquifer else 1.3 * max(water, other))

    @functools.cached_property
    def _flow_capacity(self) -> tuple[Floats, float]:
        """Permeability times thickness of each cell, and the geometric mean of its sums down the columns."""
        cells = self.geology.flow_capacity
        columns = cells.sum(axis=0)
        return cells, float(np.exp(np.log(columns[columns > 0]).mean())) if columns.any() else 0.0

    def resistance(self, well: str, radius: float, skin: float, fraction: float) -> float:
        """Return the pressure drop between a well and the middle of the model, for each reservoir m³/s in the model."""
        (nx, ny, _), (length, width, thickness), cells = self.grid.unrefined, self.grid.size, self.paths[well]
        each, field = self._flow_capacity
        own, cell = float(each[cells].sum()), float(self.geology.geometry.extents[cells][..., :2].mean())
        if not own:
            return math.inf
        near = max(math.log(0.2 * cell / radius) + skin, 0.5) / (2 * math.pi) / own / fraction
        rows = ((np.arange(ny)[cells[1]], ny), (np.arange(nx)[cells[2]], nx))
        edges = sum(bool(np.isin([0, count - 1], along).any()) for along, count in rows)
        across = max(min(nx, ny), min(length, width) / cell) if min(nx, ny) > 1 else 1
        radial = math.log(across) * 2**edges / (2 * math.pi) / min(own, field)
        linear = max(length / width, width / length) / 2 / field
        vertical = thickness**2 / (2 * length * width * field) if (nx, ny) == (1, 1) else 0.0
        return float(self.viscosity * (near + radial + linear + vertical))

    @functools.cached_property
    def front_speed(self) -> float:
        """How many times faster than the mean flow a Buckley-Leverett front moves."""
        if not self.tables:
            return 1.0
        table = self.tables[0]
        water, other, *_ = (viscosity_at(self.fluid, name, self.initial.temperature) for name in self.fluid.phases)
        flow = table.water / water / np.maximum(table.water / water + table.nonwetting / other, 1e-300)
        start = self.initial.water_saturation or 0.0
        change = table.saturation - start
        chords = (flow - np.interp(start, table.saturation, flow))[abs(change) > 0.01] / change[abs(change) > 0.01]
        return float(chords.max(initial=1.0))


def whole_reservoir(sheet: Worksheet, model: Model) -> None:
    """Put the reservoir together with its final compressibilities, and refuse one whose water has no pressure."""
    rock, fluid, share = sheet.part(Rock, "rock"), sheet.part(Fluid, "fluid"), model.box.project_share
    model.reservoir = Reservoir(
        model.scenario, model.grid, model.geology, rock, fluid, model.tables, model.initial, model.paths, share
    )
    if (lowest := model.reservoir.state.water_pressure[model.geology.active].min()) <= 0:
        message = f"{sheet.cite('initial.pressure')} leaves the water at {lowest / BAR:.3g} bar in part of the model."
        raise ImpossibleError(message, "Check `initial.datum_depth` and the capillary pressure.")
