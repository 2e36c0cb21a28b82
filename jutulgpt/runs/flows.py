"""What the wells produced and injected, over the solver's own steps. Rates are at the surface and never negative."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from jutulgpt.engines.case import Case, PhaseName
from jutulgpt.engines.packing import Floats
from jutulgpt.engines.result import Result, WellHistory

PHASES: tuple[PhaseName, ...] = ("oil", "water", "gas")
Breakthrough = Literal["water", "gas", "thermal"]

WATER_CUT_RISE = 0.01
GAS_RATIO_RISE = 0.2
COOLING = 1.0
WATER_HEAT_CAPACITY = 4184.0
SURFACE_TEMPERATURE = 288.15
TRICKLE = 1e-9
"""Below this share of its largest rate a well is at rest, and ratios of its rates are noise."""


@dataclass(frozen=True)
class Flows:
    """The rates of each phase that one well, or several together, produced and injected."""

    times: Floats
    produced: dict[PhaseName, Floats]
    injected: dict[PhaseName, Floats]

    @classmethod
    def of(cls, result: Result, wells: Iterable[str] | None = None) -> "Flows":
        produced = {phase: np.zeros_like(result.times) for phase in PHASES}
        injected = {phase: np.zeros_like(result.times) for phase in PHASES}
        for name in result.wells if wells is None else wells:
            for phase, rate in result.wells[name].rates.items():
                produced[phase] += np.maximum(-rate, 0)
                injected[phase] += np.maximum(rate, 0)
        return cls(result.times, produced, injected)

    def cumulative(self, rate: Floats) -> Floats:
        return np.cumsum(rate * np.diff(self.times, prepend=0.0))

    def total(self, rate: Floats) -> float:
        return float(rate @ np.diff(self.times, prepend=0.0))

    @property
    def liquid(self) -> Floats:
        return self.produced["oil"] + self.produced["water"]

    @property
    def producing(self) -> np.ndarray:
        rate = self.liquid + self.produced["gas"]
        return np.asarray(rate > TRICKLE * rate.max(initial=0))

    @property
    def water_cut(self) -> Floats:
        return _ratio(self.produced["water"], self.liquid)

    @property
    def gas_oil_ratio(self) -> Floats:
        return _ratio(self.produced["gas"], self.produced["oil"])


def _ratio(part: Floats, whole: Floats) -> Floats:
    """Return the ratio of two rates, with NaN where nothing flows."""
    return np.divide(part, whole, out=np.full_like(part, np.nan), where=whole > TRICKLE * whole.max(initial=0))


def first_rise(times: Floats, values: Floats, by: float, share: float = 0.0) -> float | None:
    """Return the time at which a curve first stands `by`, and `share` of its first value, above that value."""
    times, values = times[np.isfinite(values)], values[np.isfinite(values)]
    if not values.size:
        return None
    level = values[0] + by + share * abs(values[0])
    if not (above := np.flatnonzero(values >= level)).size:
        return None
    crossing = slice(above[0] - 1, above[0] + 1)
    return float(np.interp(level, values[crossing], times[crossing]))


def spells(is_on: np.ndarray) -> list[tuple[int, int]]:
    """Return the first and the last step of each unbroken run of steps."""
    edges = np.flatnonzero(np.diff(is_on, prepend=False, append=False))
    return [(int(first), int(after) - 1) for first, after in zip(edges[::2], edges[1::2], strict=True)]


def gas_injection_start(result: Result) -> float:
    """Return the time at which gas is first injected, which is infinite if it never is."""
    rate = Flows.of(result).injected["gas"]
    starts = np.append(0.0, result.times)[:-1]
    return float(starts[rate > TRICKLE * rate.max(initial=0)].min(initial=np.inf))


def breakthroughs(result: Result, kind: Breakthrough) -> dict[str, float]:
    """Return the arrivals, but for gas that came before any was injected."""
    start = gas_injection_start(result) if kind == "gas" else 0.0
    return {name: time for name, time in arrivals(result, kind).items() if time >= start}


def arrivals(result: Result, kind: Breakthrough) -> dict[str, float]:
    """Return the time at which water, gas or cooled fluid reached each producer that it did reach."""
    found = {}
    for name, history in result.wells.items():
        flows = Flows.of(result, [name])
        if any(flows.total(flows.injected[phase]) > 1e-3 * flows.total(flows.produced[phase]) > 0 for phase in PHASES):
            continue  # A storage well gets back what it put in itself, which is no breakthrough.
        if kind == "water":
            found[name] = first_rise(result.times, flows.water_cut, WATER_CUT_RISE)
        elif kind == "gas":
            found[name] = first_rise(result.times, _ratio(flows.produced["gas"], flows.liquid), 1.0, GAS_RATIO_RISE)
        elif history.temperature is not None:
            found[name] = _first_cooling(result.times, np.where(flows.producing, history.temperature, np.nan))
    return {name: time for name, time in found.items() if time is not None}


def _first_cooling(times: Floats, temperature: Floats) -> float | None:
    """Return when a well first cools from its warmest so far. It may take some steps to warm to its reservoir."""
    return first_rise(times, np.fmax.accumulate(temperature) - temperature, COOLING)


def mass_rate(case: Case, history: WellHistory) -> Floats:
    """Return a well's rate in kg/s, which is positive into the reservoir."""
    if history.mass_rate is not None:
        return history.mass_rate
    rates = (history.rates[phase.name] * phase.surface_density for phase in case.phases if phase.name in history.rates)
    return sum(rates, np.zeros_like(history.bhp))


def reservoir_injection(case: Case, result: Result) -> Floats | None:
    """Return the field's injection rate at reservoir conditions, or None where the engine gave too little to tell."""
    total = np.zeros_like(result.times)
    cells = {well.name: well.cells for well in case.wells}
    for name, history in result.wells.items():
        if history.reservoir_rate is not None:
            total += np.maximum(history.reservoir_rate, 0)
            continue
        for phase in case.phases:
            if not (rate := np.maximum(history.rates.get(phase.name, 0.0), 0)).any():
                continue
            if phase.density is None or phase.name == "gas":
                return None  # A gas's density at the start says too little about its volume later.
            total += rate * phase.surface_density / phase.density[cells[name]].mean()
    return total


def reference_temperature(case: Case) -> float:
    """Return the coldest injection's temperature. Heat counts from it, as that is what is left after use."""
    controls = (control for period in case.periods for control in period.controls.values())
    injected = [control.temperature for control in controls if control.kind == "injector" and control.temperature]
    return min(injected, default=SURFACE_TEMPERATURE)


def heat_capacity(case: Case) -> float:
    """Return the water's heat capacity in the model, in J/kg/K, or that of fresh water where the engine gave none."""
    water = case.phase("water")
    return WATER_HEAT_CAPACITY if water is None or water.heat_capacity is None else float(water.heat_capacity.mean())


def heat_rate(case: Case, result: Result) -> Floats:
    """Return the watts that the produced fluid, taken as water, carries above the reference temperature."""
    reference, capacity = reference_temperature(case), heat_capacity(case)
    total = np.zeros_like(result.times)
    for history in result.wells.values():
        if history.temperature is not None:
            produced = np.maximum(-mass_rate(case, history), 0)
            total += np.where(produced > 0, produced * capacity * (history.temperature - reference), 0)
    return total


def production_temperature(result: Result) -> Floats:
    """Return the temperature of all producers' fluid together, with NaN while none produces."""
    weight, weighted = np.zeros_like(result.times), np.zeros_like(result.times)
    for name, history in result.wells.items():
        if history.temperature is not None:
            flows = Flows.of(result, [name])
            rate = flows.liquid if flows.liquid.any() else flows.produced["gas"]
            weight += np.where(flows.producing, rate, 0)
            weighted += np.where(flows.producing, rate * history.temperature, 0)
    return _ratio(weighted, weight)
