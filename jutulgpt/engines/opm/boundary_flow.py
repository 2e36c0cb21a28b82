"""The flow through open boundaries, which the wheel does not report: Darcy's law on the states that it solved."""

from dataclasses import dataclass

import numpy as np

from jutulgpt.engines.case import Case, PhaseName
from jutulgpt.engines.decks import fluids
from jutulgpt.engines.decks.curves import saturation_tables, table_count
from jutulgpt.engines.decks.deck import Deck
from jutulgpt.engines.decks.schedule import Schedule
from jutulgpt.engines.opm.boundaries import conditions, outer_faces
from jutulgpt.engines.opm.grid import active_cells, cell_numbers
from jutulgpt.engines.opm.outputs import Outputs
from jutulgpt.engines.opm.summary import Summary
from jutulgpt.engines.packing import Floats
from jutulgpt.formats.keywords import Keyword
from jutulgpt.grids.hexahedra import face_shapes
from jutulgpt.spec import co2
from jutulgpt.units.constants import GRAVITY
from jutulgpt.units.registry import to_si

_SINGLE_PRECISION = float(np.finfo(np.float32).eps)
_CARRIED: dict[PhaseName, tuple[PhaseName, str, str]] = {"oil": ("gas", "DISGAS", "RS"), "gas": ("oil", "VAPOIL", "RV")}
"""A phase can dissolve this other phase, with this keyword, and the ratio then has this name."""


def left_out(deck: Deck) -> Keyword | None:
    """Return a keyword that bears on the flow through a deck's open faces, and that Darcy's law here lacks."""
    if not deck.last("BCPROP"):
        return None
    multipliers = [keyword for keyword in deck.keywords if keyword.section == "SCHEDULE" and keyword.name[:4] == "MULT"]
    regions = deck.last("PVTNUM") if table_count(deck, 1) > 1 else None
    return deck.last("ENDSCALE", "ROCKCOMP") or regions or next(iter(multipliers), None)


@dataclass
class _Side:
    """One phase on one side of every face."""

    pressure: Floats
    density: Floats
    mobility: Floats
    ratio: Floats
    """One surface volume of this phase carries this much of another."""


class BoundaryFlow:
    def __init__(self, outputs: Outputs, summary: Summary, case: Case, schedule: Schedule) -> None:
        self._outputs, self._deck, self._summary, self._case = outputs, outputs.deck, summary, case
        active = active_cells(outputs)
        faces = list(outer_faces(self._deck, active))
        self._ijk = np.concatenate([group.ijk for group in faces]).astype(np.int32)
        self._cells = cell_numbers(active)[tuple(self._ijk.T)]
        self._measure([group.direction for group in faces for _ in group.ijk])
        self._numbers = [group.number for group in faces for _ in group.ijk]
        self._schedule = schedule

    def mass_rates(self, steps: Floats) -> dict[PhaseName, tuple[Floats, float]]:
        """Return each component's kg/s into the reservoir by (step, face), and the kg that rounding leaves open."""
        surface = {phase.name: phase.surface_density for phase in self._case.phases}
        rates = {name: np.zeros((steps.size, self._cells.size)) for name in surface}
        doubt = dict.fromkeys(surface, 0.0)
        kind, component, flux, pressure = self._conditions(np.cumsum(steps) - steps / 2)
        is_open = (kind == "DIRICHLET") | (kind == "FREE")
        for phase in surface:
            inside, outside = self._inside(phase), self._outside(phase, kind == "FREE", component, pressure)
            weight = GRAVITY * (inside.density + outside.density) / 2
            difference = outside.pressure - weight * self._drop - inside.pressure
            rounding = _SINGLE_PRECISION * (inside.pressure + weight * self._depth_rounding)
            for side, driving in ((outside, difference.clip(min=0)), (inside, difference.clip(max=0))):
                conductance = is_open * self._transmissibility * side.mobility * side.density
                other = _CARRIED[phase][0] if phase in _CARRIED else phase
                carried = side.ratio * surface.get(other, 0.0)
                for name, share in ((phase, surface[phase]), (other, carried)):
                    if name in surface:
                        rates[name] += conductance * driving * share / (surface[phase] + carried)
                doubt[phase] += float(steps @ (conductance * rounding * (driving != 0)).sum(axis=1))
            rates[phase] -= np.where((kind == "RATE") & (component == phase.upper()), flux * self._area, 0.0)
        return {name: (rates[name], doubt[name]) for name in surface}

    def outflow(self, rates: Floats, steps: Floats) -> Floats:
        """Return the kilograms that left each cell, from one component's `mass_rates`."""
        return np.bincount(self._cells, steps @ (-rates).clip(min=0), self._case.porosity.size).astype(float)

    def _measure(self, directions: list[str]) -> None:
        """Work out each face's area, its half-cell transmissibility, and how far it lies below the cell's centre."""
        grid = self._case.grid
        assert grid.nodes is not None and grid.hexahedra is not None
        corners = grid.nodes[grid.hexahedra[self._cells]]
        reach, normal = face_shapes(corners, directions)
        axis = np.array(["IJK".index(direction[0]) for direction in directions])
        self._area = np.linalg.norm(normal, axis=1)
        permeability = self._case.permeability[self._cells, axis]
        self._transmissibility = permeability * np.abs((normal * reach).sum(axis=1)) / (reach**2).sum(axis=1)
        init = self._outputs.arrays("INIT")
        for direction in set(directions):
            if (name := f"MULT{'XYZ'['IJK'.index(direction[0])]}{direction[1:]}") in init:
                faces = np.array(directions) == direction
                self._transmissibility[faces] *= init.get(name)[self._cells[faces]]
        is_level = (axis == 2) & (np.ptp(corners[:, :4, 2], axis=1) == 0)
        self._drop = np.where(is_level, np.sign(reach[:, 2]) * grid.extents[self._cells, 2] / 2, reach[:, 2])
        self._depth_rounding = np.where(~is_level & (np.abs(self._drop) > 1e-9), np.abs(corners[:, 0, 2]), 0.0)

    def _conditions(self, times: Floats) -> list[np.ndarray]:
        """Return the kind, component, mass flux and stated pressure, each by (step, face)."""
        starts = [period.start for period in self._case.periods]
        held = [conditions(self._deck, self._schedule, start) for start in starts]
        closed = ("NONE", "NONE", 0.0, np.nan)
        rows = [[stage.get(number, closed) for number in self._numbers] for stage in held]
        period = np.searchsorted(starts, times) - 1
        return [np.array([[face[item] for face in row] for row in rows])[period] for item in range(4)]

    def _inside(self, phase: PhaseName) -> _Side:
        letter, blocks = phase[0].upper(), self._summary.blocks
        name, factor = self._ratio(phase)
        return _Side(
            blocks("BPR" if phase == "oil" else f"B{letter}PR", self._ijk, "pressure"),
            blocks(f"B{letter}DEN", self._ijk, "density"),
            blocks(f"B{letter}KR", self._ijk) / blocks(f"B{letter}VIS", self._ijk, "viscosity"),
            blocks(f"B{name}", self._ijk) * factor if name else np.zeros(1),
        )

    def _outside(self, phase: PhaseName, free: np.ndarray, component: np.ndarray, stated: Floats) -> _Side:
        """Return the outer side: the cell's initial state at a free face, and elsewhere one phase at a pressure."""
        initial, cells, prefix = self._outputs.initial, self._cells, phase[:3].upper()
        pressure = initial.get("PRESSURE", "pressure")[cells]
        density = np.tile(initial.density(phase)[cells], (len(free), 1))
        viscosity = np.tile(initial.viscosity(phase)[cells], (len(free), 1))
        levels = np.unique(stated[np.isfinite(stated)])
        found = [fluids.properties(self._deck, phase, level) for level in levels.tolist()]
        if found and all(at and at.density and at.viscosity for at in found):
            given, level = np.isfinite(stated), np.searchsorted(levels, stated[np.isfinite(stated)])
            density[given], viscosity[given] = np.array([(at.density, at.viscosity) for at in found if at])[level].T
        elif found and phase == "gas" and self._case.physics == "co2_brine" and (heat := self._deck.last("RTEMP")):
            # CO2 is in no table of the deck, and its weight across the half cell is what lifts it out.
            kelvin = to_si(heat.number(0, 0) or 0.0, "degF" if self._deck.last("FIELD") else "degC")
            given = np.isfinite(stated)
            at_start = np.broadcast_to(co2.density(pressure, kelvin), stated.shape)[given]
            density[given] *= co2.density(levels, kelvin)[np.searchsorted(levels, stated[given])] / at_start
        regions = self._outputs.arrays("INIT").get("SATNUM").astype(int)[cells] - 1
        alone = component == phase.upper()
        most, gap_without, gap_alone = _end_points(self._deck, phase)[regions].T
        capillary = {"water": ("PCOW", "PCGW"), "oil": (), "gas": ("PCOG",)}[phase]
        gap = sum((initial.get(name, "pressure")[cells] for name in capillary if name in initial), np.zeros(1))
        gap = np.where(free, gap, np.where(alone, gap_alone, gap_without)) * (-1 if phase == "water" else 1)
        name, factor = self._ratio(phase)
        return _Side(
            np.where(free | np.isnan(stated), pressure, stated) + gap,
            density,
            np.where(free, initial.get(f"{prefix}KR")[cells], alone * most) / viscosity,
            np.where(free, initial.get(name)[cells] * factor, 0.0) if name else np.zeros(1),
        )

    def _ratio(self, phase: PhaseName) -> tuple[str | None, float]:
        if phase not in _CARRIED or not self._deck.last(_CARRIED[phase][1]):
            return None, 0.0
        gas_per_oil = self._deck.units["gas_volume"].factor / self._deck.units["liquid_volume"].factor
        return _CARRIED[phase][2], gas_per_oil if phase == "oil" else 1 / gas_per_oil


def _end_points(deck: Deck, phase: PhaseName) -> Floats:
    """Return, by region, a phase's highest relative permeability and its capillary pressure when absent and alone."""
    sources: dict[PhaseName, dict[str, int]] = {
        "water": {"SWOF": 1, "SWFN": 1, "SGWFN": 2, "WSF": 1},
        "oil": {"SWOF": 2, "SGOF": 2, "SOF3": 1, "SOF2": 1},
        "gas": {"SGOF": 1, "SGFN": 1, "SGWFN": 1, "GSF": 1},
    }
    ends = np.tile([1.0, 0.0, 0.0], (table_count(deck), 1))
    for name, column in sources[phase].items():
        for region, table in enumerate(saturation_tables(deck, name)):
            ends[region, 0] = np.nanmax(table[:, column])
    by_gas = ("SGWFN", "GSF")
    capillary = {"water": ("SWOF", "SWFN", *by_gas), "oil": (), "gas": ("SGOF", "SGFN") if "oil" in deck.phases else ()}
    for name in capillary[phase]:
        for region, table in enumerate(saturation_tables(deck, name)):
            ends[region, 1:] = table[[-1, 0] if name in by_gas else [0, -1], -1] * deck.units["pressure"].factor
    return ends
