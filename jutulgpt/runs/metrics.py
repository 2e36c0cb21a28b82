"""The numbers that sum up a result, in SI units. One of a region, a well or a component is named NAME.PART."""

import math
from collections.abc import Callable, Iterable

import numpy as np

from jutulgpt.checks.boundaries import PLUME_SATURATION
from jutulgpt.engines.case import Case
from jutulgpt.engines.packing import Floats, Indices
from jutulgpt.engines.result import Result, WellHistory
from jutulgpt.ledger.entries import Entry
from jutulgpt.runs import aquifers, black_oil, cooling, economics, footprint, permits, purity, tracers, well_tests
from jutulgpt.runs.flows import (
    COOLING,
    PHASES,
    TRICKLE,
    Breakthrough,
    Flows,
    breakthroughs,
    heat_rate,
    production_temperature,
    reservoir_injection,
)
from jutulgpt.runs.solved import Metric, Solved
from jutulgpt.runs.states import ABOVE_SEAL, columns, regions, state_at
from jutulgpt.runs.storage import CO2_STATES, co2_balance, escaped_above_seal

TOPICS: list[tuple[dict[str, Metric], Callable[[Solved], dict[str, float]]]] = [
    (economics.METRICS, economics.measure),
    (black_oil.METRICS, black_oil.measure),
    (purity.METRICS, purity.measure),
    (tracers.METRICS, tracers.measure),
    (well_tests.METRICS, well_tests.measure),
    (cooling.METRICS, cooling.measure),
    (aquifers.METRICS, aquifers.measure),
    (permits.METRICS, permits.measure),
    (footprint.METRICS, footprint.measure),
]
"""The metrics that other modules declare, each with the function that measures those which apply to a run."""

METRICS = {
    "oil_produced": Metric("Oil produced", "m^3"),
    "water_produced": Metric("Water produced", "m^3"),
    "gas_produced": Metric("Gas produced", "m^3"),
    "water_injected": Metric("Water injected", "m^3"),
    "gas_injected": Metric("Gas injected", "m^3"),
    "oil_injected": Metric("Oil injected", "m^3"),
    "recovery_factor": Metric("Recovery factor", "1", "percent"),
    "oil_in_place": Metric("Original oil in place", "m^3"),
    "gas_in_place": Metric("Original gas in place", "m^3"),
    "breakthrough_time": Metric("Water breakthrough", "s"),
    "gas_breakthrough_time": Metric("Gas breakthrough", "s"),
    "thermal_breakthrough_time": Metric(f"Thermal breakthrough ({COOLING:g} K cooler)", "s"),
    "water_cut": Metric("Final water cut", "1", "percent"),
    "heat_produced": Metric("Heat produced", "J"),
    "production_temperature": Metric("Final production temperature", "K"),
    "co2_injected": Metric("CO2 injected", "kg"),
    "co2_in_place": Metric("CO2 in place", "kg", is_headline=False),
    "co2_mobile": Metric("CO2 mobile", "kg"),
    "co2_trapped": Metric("CO2 trapped", "kg"),
    "co2_dissolved": Metric("CO2 dissolved", "kg"),
    "co2_escaped": Metric("CO2 escaped at boundaries", "kg"),
    "co2_leaked": Metric("CO2 leaked past the seal", "kg"),
    "co2_produced": Metric("CO2 produced", "kg", is_headline=False),
    "plume_extent": Metric("Plume extent", "m"),
    "plume_area": Metric("Plume area", "m^2", is_headline=False),
    "mean_pressure": Metric("Final mean pressure", "Pa"),
    "peak_pressure": Metric("Peak pressure", "Pa"),
    "peak_pressure_rise": Metric("Peak pressure rise in a cell", "Pa", "pressure_difference", is_headline=False),
    "max_injector_bhp": Metric("Highest injector BHP", "Pa", is_headline=False),
    "pore_volumes_injected": Metric("Pore volumes injected", "1"),
    "pore_volume": Metric("Pore volume", "m^3", is_headline=False),
    "mean_temperature": Metric("Final mean temperature", "K"),
    **{f"mean_{phase}_saturation": Metric(f"Final mean {phase} saturation", "1") for phase in PHASES},
    **{name: known for declared, _ in TOPICS for name, known in declared.items()},
}
BREAKTHROUGHS: dict[Breakthrough, str] = {
    "water": "breakthrough_time",
    "gas": "gas_breakthrough_time",
    "thermal": "thermal_breakthrough_time",
}


def metric(name: str) -> Metric:
    """Return the title and SI unit of a metric, regional or not."""
    base, _, region = name.partition(".")
    known = METRICS.get(base, Metric(base.replace("_", " ").capitalize(), "1"))
    return known._replace(title=f"{known.title} ({region.replace('_', ' ')})") if region else known


def metrics(case: Case, result: Result, ledger: Iterable[Entry] = ()) -> dict[str, float]:
    """Return the metrics that apply to this case. One that is not finite is left out, as JSON cannot hold it."""
    with np.errstate(all="ignore"):
        found = _volumes(case, result) | _arrivals(case, result) | _in_place(case, result, slice(None))
        if result.mean_pressure.size:
            found["mean_pressure"] = result.mean_pressure[-1]
        found |= _heat(case, result) | _storage(case, result) | _injector_pressure(result)
        for region, cells in regions(case).items():
            found |= {f"{name}.{region}": value for name, value in _in_place(case, result, cells).items()}
        found |= _leak(case, result, found)
        solved = Solved.of(case, result, ledger)
        for _, measure in TOPICS:
            found |= measure(solved)
    if well_tests.has_assumed_size(solved):
        found = {name: found[name] for name in found.keys() - {"oil_in_place", "gas_in_place", "recovery_factor"}}
    order = list(METRICS)
    names = sorted(found, key=lambda name: (name.partition(".")[2], order.index(name.partition(".")[0])))
    return {name: float(found[name]) for name in names if math.isfinite(found[name])}


def recovered_component(result: Result) -> str | None:
    """Return what the recovery factor counts: oil, or gas in a reservoir that has no oil and takes in no gas."""
    oil, gas = result.balances.get("oil"), result.balances.get("gas")
    if oil and oil.initial > 0:
        return "oil"
    return "gas" if gas and gas.initial > 0 and gas.injected <= 1e-6 * gas.initial else None


def _volumes(case: Case, result: Result) -> dict[str, float]:
    flows = Flows.of(result)
    found = {f"{phase}_produced": flows.total(flows.produced[phase]) for phase in PHASES}
    found |= {f"{phase}_injected": flows.total(flows.injected[phase]) for phase in PHASES}
    if found["oil_injected"] <= TRICKLE * found["oil_produced"]:
        del found["oil_injected"]
    if (injection := reservoir_injection(case, result)) is not None and injection.any():
        found["pore_volumes_injected"] = flows.total(injection) / case.pore_volume.sum()
    if result.wells and (component := recovered_component(result)):
        balance = result.balances[component]
        entered = balance.injected + max(balance.inflow - balance.outflow, 0.0)
        found["recovery_factor"] = (balance.produced - entered) / balance.initial
        if phase := case.phase(component):
            found[f"{component}_in_place"] = balance.initial / phase.surface_density
    if found["oil_produced"] and case.phase("water"):
        cuts = flows.water_cut[np.isfinite(flows.water_cut)]
        found |= {"water_cut": cuts[-1]} if cuts.size else {}
    return found


def _arrivals(case: Case, result: Result) -> dict[str, float]:
    kinds = [kind for kind in BREAKTHROUGHS if kind != "thermal" or case.thermal]
    return {BREAKTHROUGHS[kind]: min(times.values()) for kind in kinds if (times := breakthroughs(result, kind))}


def _in_place(case: Case, result: Result, cells: Indices | slice) -> dict[str, float]:
    volume, start, final = case.pore_volume[cells], case.pressure[cells], state_at(case, result, -1)
    found = {"pore_volume": volume.sum()}
    for name, values in final.items():
        if f"mean_{name}" in METRICS and (len(case.phases) > 1 or not name.endswith("saturation")):
            found[f"mean_{name}"] = values[cells] @ volume / volume.sum()
    highest = start
    for pressure in result.fields.get("pressure", ()):
        highest = np.maximum(highest, pressure[cells])
    peak = max([highest.max(), *_well_peaks(case, result, cells)])
    found |= {"peak_pressure": peak, "peak_pressure_rise": (highest - start).max()}
    co2 = {name: final[name][cells].sum() for name in CO2_STATES if name in final}
    return found | co2 | ({"co2_in_place": sum(co2.values())} if co2 else {})


def _well_peaks(case: Case, result: Result, cells: Indices | slice) -> list[float]:
    """Return the highest bottom-hole pressure, at any solver step, of each open well that perforates these cells."""
    inside = np.zeros(case.pore_volume.size, dtype=bool)
    inside[cells] = True
    histories = [result.wells[w.name] for w in case.wells if w.name in result.wells and inside[w.cells].any()]
    return [float(np.max(history.bhp, where=_is_flowing(history), initial=0.0)) for history in histories]


def _is_flowing(history: WellHistory) -> np.ndarray:
    """Return the steps in which a well moves fluid. At rest, its pressure may be only a setting."""
    rate = np.abs(history.total_rate)
    return np.asarray(np.isfinite(history.while_open(rate)) & (rate > TRICKLE * rate.max(initial=0)))


def _injector_pressure(result: Result) -> dict[str, float]:
    peaks = []
    for history in result.wells.values():
        is_injecting = _is_flowing(history) & (history.total_rate > 0)
        if is_injecting.any():
            peaks.append(float(history.bhp[is_injecting].max()))
    return {"max_injector_bhp": max(peaks)} if peaks else {}


def _leak(case: Case, result: Result, found: dict[str, float]) -> dict[str, float]:
    """Return the CO2 that passed the seal: what lies above it, and what has left the model from there."""
    if (above := found.get(f"co2_in_place.{ABOVE_SEAL}")) is None:
        return {}
    if (gone := escaped_above_seal(case, result)) is None:
        return {} if found.get("co2_escaped") else {"co2_leaked": above}
    return {f"co2_escaped.{ABOVE_SEAL}": gone, "co2_leaked": above + gone}


def _heat(case: Case, result: Result) -> dict[str, float]:
    temperature = production_temperature(result)
    if not case.thermal or not (known := temperature[np.isfinite(temperature)]).size:
        return {}
    return {"heat_produced": float(heat_rate(case, result) @ result.steps), "production_temperature": known[-1]}


def _storage(case: Case, result: Result) -> dict[str, float]:
    if (balance := co2_balance(case, result)) is None:
        return {}
    found = {"co2_injected": balance.injected, "co2_escaped": balance.outflow, "co2_produced": balance.produced}
    saturation = state_at(case, result, -1).get("gas_saturation")
    return found | ({} if saturation is None else _plume(case, result, saturation))


def _plume(case: Case, result: Result, saturation: Floats) -> dict[str, float]:
    """Return the plume's area, and its extent from the nearest gas injector or, with none, from its own middle."""
    if not (cells := np.flatnonzero(saturation > PLUME_SATURATION).astype(np.int32)).size:
        return {"plume_extent": 0.0, "plume_area": 0.0}
    places = case.grid.centroids[:, :2]
    injectors = [w for w in case.wells if w.name in result.wells and Flows.of(result, [w.name]).injected["gas"].any()]
    distance = np.full(cells.size, np.inf)
    for source in [well.cells for well in injectors] or [cells]:
        distance = np.minimum(distance, np.hypot(*(places[cells] - places[source].mean(axis=0)).T))
    # A plume within the well's own column lies a rounding error from the well's middle.
    extent = distance.max() if distance.max() > 1e-3 * case.grid.extents[cells, :2].min() else 0.0
    if (column := columns(case.grid)) is None:
        return {"plume_extent": extent}
    footprint = cells[np.unique(column[cells], return_index=True)[1]]
    return {"plume_extent": extent, "plume_area": case.grid.extents[footprint, :2].prod(axis=1).sum()}
