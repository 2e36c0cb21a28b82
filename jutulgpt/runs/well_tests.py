"""The permeability and the skin that a well test's pressures imply, read as an analyst would read a gauge."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from jutulgpt.engines.case import Case, Phase, Well
from jutulgpt.engines.packing import Floats
from jutulgpt.ledger.keys import Key
from jutulgpt.runs.solved import Metric, Solved
from jutulgpt.runs.transients import Transient, transients
from jutulgpt.spec.curves import Curves
from jutulgpt.spec.keys import nest
from jutulgpt.spec.tables import sample

METRICS = {
    "test_permeability": Metric("Permeability from the test", "m^2"),
    "test_skin": Metric("Skin from the test", "1"),
    "test_extrapolated_pressure": Metric("Extrapolated pressure p*", "Pa"),
    "test_slope": Metric("Semilog slope, per log cycle", "Pa", "pressure_difference"),
    "test_boundary_distance": Metric("Distance to a boundary, from the test", "m"),
    "test_flowing_pressure": Metric("Last flowing pressure", "Pa"),
}
_PAY = 1e-3
"""A cell is pay if its permeability is over this share of the highest in the well's column."""
_FELT = 1.3
"""The distance to a boundary is read where the derivative has risen to this multiple of its level."""
_DOUBLED = 2.1
"""A derivative that rises above this multiple of its level has met more than one boundary."""
_RADIAL = 0.2
"""In even rock with one flowing phase, radial flow gives the rock's permeability to within this share."""


@dataclass(frozen=True)
class RadialFlow:
    window: slice
    slope: float
    """The level of the derivative, in Pa."""
    permeability: float
    skin: float | None
    """It is None where the total compressibility is not known."""
    extrapolated: float | None
    """Only a shut-in has this pressure, at which its straight line meets a Horner ratio of one."""
    diffusivity: float | None


@dataclass(frozen=True)
class Interpretation:
    well: str
    periods: list[Transient]
    """Of a gas, their pressures are pseudo-pressures, scaled to follow the pressure near its initial value."""
    analysed: Transient | None
    radial: RadialFlow | None
    is_pseudo: bool
    is_vertical: bool
    built_permeability: float
    """The model's own at the well: √(kx ky), averaged over the net thickness."""
    flowing_pressure: float
    net_thickness: float
    relative_permeability: float
    """That of the tested phase at the well, at the start."""
    look_alike: RadialFlow | None = None
    """A level stretch that the model shows to be no radial flow, such as the doubled level beside a fault."""

    @property
    def effective_permeability(self) -> float:
        """What a test of the model's rock should read."""
        return self.built_permeability * self.relative_permeability

    def late_derivative(self) -> tuple[Floats, Floats] | None:
        """Return the times of the first flow that follow radial flow, and its derivative as a multiple of that level.

        The first flow shows a boundary plainly, where a shut-in's derivative also depends on the flow's length.
        """
        if not (self.analysed and self.radial and self.periods[0].rate):
            return None
        first = self.periods[0]
        level = self.radial.slope * abs(first.rate_change / self.analysed.rate_change)
        is_late = first.elapsed > self.analysed.elapsed[self.radial.window][-1]
        return (first.elapsed[is_late], first.derivative[is_late] / level) if is_late.any() else None

    @property
    def boundary_distance(self) -> float | None:
        """The distance L to one sealing boundary, whose image well raises the derivative by exp(−L² / (η t))."""
        late = self.late_derivative()
        if late is None or not (self.radial and self.radial.diffusivity):
            return None
        times, ratios = late
        if not _FELT < ratios[-1] < _DOUBLED:
            return None
        felt = np.argmax(ratios > _FELT)
        return (
            math.sqrt(-self.radial.diffusivity * times[felt] * math.log(ratios[felt] - 1)) if ratios[felt] < 2 else None
        )


def interpret(solved: Solved) -> Interpretation | None:
    """Return the analysis of a run that is a well test. A shut-in is read if it has radial flow, and else a flow."""
    case, result = solved.case, solved.result
    flowing = [well for well in case.wells if well.name in result.wells and result.wells[well.name].total_rate.any()]
    if solved.value("well_test.step_growth") is None or not flowing:
        return None
    well = max(flowing, key=lambda well: np.abs(result.wells[well.name].total_rate).max())
    history, heel = result.wells[well.name], int(well.cells[0])
    phase = max(case.phases, key=lambda phase: _mass(phase, history.rates[phase.name]))
    rates, scale = -history.rates[phase.name], _pseudo_pressure(solved, phase, float(case.pressure[heel]))
    pressures = np.append(history.bhp, case.pressure[heel])
    pressures = pressures if scale is None else np.interp(pressures, *scale)
    periods = transients(result.times, rates, pressures[:-1], float(pressures[-1]))
    column, thickness = _pay(case, well)
    is_vertical = bool(np.isin(well.cells, _column(case, heel)).all())
    in_order = sorted(periods, key=lambda period: (period.rate != 0, -period.elapsed[-1]))
    readings = [(period, _radial_flow(solved, period, well, phase, scale)) for period in in_order if is_vertical]
    analysed, radial = next((pair for pair in readings if pair[1]), (next(iter(in_order), None), None))
    built = np.average(np.sqrt(case.permeability[column, :2].prod(axis=1)), weights=thickness)
    last = np.flatnonzero(np.abs(rates) > 1e-3 * np.abs(rates).max())[-1]
    test = Interpretation(
        well.name,
        periods,
        analysed,
        radial,
        scale is not None,
        is_vertical,
        float(built),
        float(history.bhp[last]),
        float(thickness.sum()),
        _relative_permeability(solved, phase, column, thickness),
    )
    effective = test.effective_permeability
    if radial and abs(radial.permeability - effective) > _RADIAL * effective and _is_even(solved):
        return replace(test, radial=None, look_alike=radial)
    return test


def _is_even(solved: Solved) -> bool:
    """Return whether the rock, and the saturations at every time, are the same throughout."""
    case, fields = solved.case, solved.result.fields
    saturations = [np.append(phase.saturation, fields.get(f"{phase.name}_saturation", ())) for phase in case.phases]
    net_permeability = case.permeability[:, :2] * case.net_share()[:, None]
    is_one_rock = np.allclose(net_permeability, net_permeability[0], rtol=0.02, atol=0)
    return bool(is_one_rock and all(np.ptp(values) < 0.01 for values in saturations))


def has_assumed_size(solved: Solved) -> bool:
    """Return whether this is a test in a box that is merely wide enough, so that its volume in place means nothing."""
    margin = solved.ledger.get("grid.margin")
    return bool(solved.value("well_test.step_growth") and margin and margin.value and margin.source == "assumed")


def _relative_permeability(solved: Solved, phase: Phase, cells: list[int], thickness: Floats) -> float:
    """Return the phase's relative permeability against water at the start, from the model's own curves."""
    water = solved.case.phase("water")
    values = {key: value for key, value in solved.under("curves").items() if Key(key).section in Curves.model_fields}
    if not water or not values:
        return 1.0
    curves = sample(Curves.model_validate(nest(values)))
    curve = curves.water if phase.name == "water" else curves.nonwetting
    return float(np.average(np.interp(water.saturation[cells], curves.saturation, curve), weights=thickness))


def _mass(phase: Phase, rates: Floats) -> float:
    return float(np.abs(rates).max() * phase.surface_density)


def _column(case: Case, cell: int) -> NDArray[np.intp]:
    assert case.grid.ijk is not None
    return np.flatnonzero((case.grid.ijk[:, :2] == case.grid.ijk[cell, :2]).all(axis=1))


def _pay(case: Case, well: Well) -> tuple[list[int], Floats]:
    """Return the cells of the well's column that are reservoir, and the net thickness of each in m."""
    column = _column(case, int(well.cells[0]))
    cells = column[case.permeability[column, 0] > _PAY * case.permeability[column, 0].max()]
    return cells.tolist(), case.grid.extents[cells, 2] * case.net_share(cells)


def _pseudo_pressure(solved: Solved, phase: Phase, initial: float) -> tuple[Floats, Floats] | None:
    """Return pressures and their pseudo-pressures, p₀ + (μ₀/ρ₀) ∫ ρ/μ dp, or None for a phase that is no tabled gas."""
    table = solved.under("fluid.gas.pvt")
    if phase.name != "gas" or not table.keys() >= {"pressure", "density", "viscosity"}:
        return None
    pressure = np.union1d(np.linspace(table["pressure"][0], table["pressure"][-1], 4000), [initial])
    density, viscosity = (np.interp(pressure, table["pressure"], table[name]) for name in ("density", "viscosity"))
    mobility = density / viscosity
    integral = np.append(0.0, np.cumsum(np.diff(pressure) * (mobility[1:] + mobility[:-1]) / 2))
    at_start = int(np.searchsorted(pressure, initial))
    return pressure, initial + (integral - integral[at_start]) / mobility[at_start]


def _radial_flow(
    solved: Solved, period: Transient, well: Well, phase: Phase, scale: tuple[Floats, Floats] | None
) -> RadialFlow | None:
    """Return what the first level stretch of the derivative implies, or the last for a well through part of the pay.

    Its level is m = Δq B μ / (4π k h), and the line is Δp = m (ln(4 k t / (φ μ c r²)) − γ + 2 skin).
    """
    case, heel = solved.case, well.cells[0]
    if not (stretches := period.level_stretches()) or phase.viscosity is None or phase.density is None:
        return None
    pay, thickness = _pay(case, well)
    window = stretches[0 if np.isin(pay, well.cells).all() else -1]
    (slope, intercept), viscosity = period.line(window), float(phase.viscosity[heel])
    rate = abs(period.rate_change) * _surface_mass(solved, well, phase) / float(phase.density[heel])
    permeability = rate * viscosity / (4 * math.pi * slope * thickness.sum())
    skin = extrapolated = diffusivity = None
    if compressibility := _total_compressibility(solved, int(heel)):
        diffusivity = permeability / (np.average(case.porosity[pay], weights=thickness) * viscosity * compressibility)
        skin = (intercept / slope - math.log(4 * diffusivity / well.radius[0] ** 2) + np.euler_gamma) / 2
    if period.rate == 0:
        extrapolated = float(np.polyfit(period.horner[window], period.pressure[window], 1)[1])
        extrapolated = extrapolated if scale is None else float(np.interp(extrapolated, *scale[::-1]))
    return RadialFlow(window, slope, float(permeability), skin, extrapolated, diffusivity)


def _surface_mass(solved: Solved, well: Well, phase: Phase) -> float:
    """Return the kilograms that flow in the reservoir for each surface m³. Live oil carries its dissolved gas."""
    gas, rates = solved.case.phase("gas"), solved.result.wells[well.name].rates
    if solved.case.physics != "black_oil" or phase.name != "oil" or not gas:
        return phase.surface_density
    first = np.flatnonzero(rates["oil"])[0]
    # Free gas adds to what is produced, and is no part of the oil.
    ratio = min(rates["gas"][first] / rates["oil"][first], solved.value("fluid.oil.gas_oil_ratio") or math.inf)
    return float(phase.surface_density + ratio * gas.surface_density)


def _total_compressibility(solved: Solved, cell: int) -> float:
    """Return that of the rock and the fluids in a cell at the start, or zero where it is not known."""
    present = [phase for phase in solved.case.phases if phase.saturation[cell] > 0]
    own = [solved.value(f"fluid.{phase.name}.compressibility") for phase in present]
    if None in own:
        return float(solved.value("fluid.total_compressibility") or 0.0)
    saturations = [phase.saturation[cell] for phase in present]
    return float(np.dot(saturations, own) + solved.value("rock.compressibility"))


def measure(solved: Solved) -> dict[str, float]:
    """Return the test's metrics. Without radial flow there is no permeability and no skin."""
    if not (test := interpret(solved)):
        return {}
    found: dict[str, float | None] = {"test_flowing_pressure": test.flowing_pressure}
    if radial := test.radial:
        found |= {"test_permeability": radial.permeability, "test_skin": radial.skin}
        found |= {"test_extrapolated_pressure": radial.extrapolated, "test_slope": radial.slope * math.log(10)}
        found["test_boundary_distance"] = test.boundary_distance
    return {name: value for name, value in found.items() if value is not None}
