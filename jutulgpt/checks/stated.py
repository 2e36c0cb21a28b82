"""Checks that the case that was built and solved is the one that the spec states."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from jutulgpt.checks.aquifers import aquifer_faults
from jutulgpt.checks.planned import is_built_as
from jutulgpt.checks.properties import Band, expected_properties
from jutulgpt.checks.scales import in_time
from jutulgpt.checks.transmissibility import transmissibility_faults
from jutulgpt.engines.case import Case
from jutulgpt.engines.packing import Floats
from jutulgpt.engines.result import Result
from jutulgpt.ledger.comparison import same_value
from jutulgpt.ledger.entries import Entry, by_key
from jutulgpt.ledger.findings import Finding, error
from jutulgpt.spec.arrays import Arrays
from jutulgpt.spec.fluids import injected_density
from jutulgpt.spec.keys import CATALOGUE
from jutulgpt.spec.model import Spec
from jutulgpt.spec.timeline import timeline
from jutulgpt.spec.well_index import well_index

TOLERANCE = 1e-3
TARGET_TOLERANCE = 0.01
_INDEX_TOLERANCE = 5e-3
_SAMPLED_CELLS = 200
"""The fluids are checked in this many cells from the top to the bottom, since an equation of state is slow."""
_CHECKED_IN_CELLS = ("grid.", "initial.", *(name for name, key in CATALOGUE.items() if key.is_per_layer))
"""Layers, regions, random fields and a structure make these more than the spec's number, so the arrays stand in."""
_CHECKED_IN_PERIODS = (".rate", ".rate_limit", ".reservoir_rate")


def built_as_planned(spec: Spec, ledger: list[Entry], arrays: Arrays, case: Case) -> Iterator[Finding]:
    """Hold everything that the engine reads back to the plan: its numbers, cells, fluids, wells and schedule."""
    faults = list(_numbers(ledger, case))
    if len(case.porosity) != len(arrays.porosity):
        faults.append(f"The spec has {len(arrays.porosity)} active cells, but {len(case.porosity)} were built")
    else:
        faults += [*_cells(spec, arrays, case), *_fluids(spec, arrays, case), *_wells(spec, arrays, case)]
        faults += [*transmissibility_faults(spec, arrays, case), *aquifer_faults(spec, arrays, case)]
    for fault in dict.fromkeys([*faults, *_schedule(spec, case)]):
        yield error("stated_value", f"{fault}, so the run would not be the case that was asked for.")


def _is_number(value: object) -> bool:
    if isinstance(value, list):
        return bool(value) and all(map(_is_number, value))
    return isinstance(value, int | float) and not isinstance(value, bool)


def _numbers(ledger: list[Entry], case: Case) -> Iterator[str]:
    """Compare every number that the engine reads back under a key of the spec."""
    read_back = by_key(case.ledger)
    # A table has one slope on each side of a row, so what stands for its compressibility is only a summary.
    slopes = {
        e.key.replace("pvt.density", "compressibility") for e in ledger if e.key.endswith("pvt.density") and e.value
    }
    if case.physics == "black_oil":
        # These depend on the gas in the oil, so they are checked in the cells.
        slopes |= {"fluid.oil.density", "fluid.oil.viscosity"}
    for entry in ledger:
        if entry.key in slopes or entry.key.startswith(_CHECKED_IN_CELLS) or entry.key.endswith(_CHECKED_IN_PERIODS):
            continue
        found = read_back.get(entry.key)
        are_numbers = found is not None and _is_number(entry.value) and _is_number(found.value)
        if found and are_numbers and not same_value(entry.value, found.value, TOLERANCE):
            yield f"{entry.key} is {entry.value} {entry.unit} in the spec, but was built as {found.value}"


def _around(values: Floats, relative: float = TOLERANCE, absolute: float | Floats = 0.0) -> Band:
    margin = relative * np.abs(values) + absolute
    return Band(values - margin, values + margin)


def _outside(name: str, unit: str, values: Floats | None, band: Band, ijk: NDArray[np.int64]) -> Iterator[str]:
    """Name the cell whose built value lies furthest outside its band. A band of NaN takes any value."""
    if values is None:
        return
    excess = np.nan_to_num(np.maximum(band.low - values, values - band.high), nan=np.inf)
    excess[np.isnan(band.low)] = 0.0
    if excess.size and excess.max() > 0:
        worst = int(excess.argmax())
        cell, planned = tuple((ijk[worst] + 1).tolist()), (band.low[worst] + band.high[worst]) / 2
        yield f"The {name} in cell {cell} was built as {values[worst]:.6g}{unit}, and should be {planned:.6g}{unit}"


def _cells(spec: Spec, arrays: Arrays, case: Case) -> Iterator[str]:
    # One engine gives the pore volume at the reference pressure, and the other at the initial one.
    pressures = np.array([case.pressure, arrays.nonwetting_pressure])
    strain = spec.rock.compressibility * np.abs(pressures - spec.fluid.reference_pressure).max(axis=0)
    thickness, depth = arrays.extents[:, 2], arrays.centroids[:, 2]
    # An engine integrates the weight of brine with its own density.
    head = 100.0 * np.abs(depth - spec.initial.datum_depth) if spec.fluid.is_correlated else 0.0
    quantities = [
        ("porosity", "", case.porosity, _around(arrays.porosity)),
        ("bulk volume", " m³", case.grid.volumes, _around(arrays.volumes)),
        ("pore volume", " m³", case.pore_volume, _around(arrays.pore_volume, absolute=2 * strain * arrays.pore_volume)),
        ("depth", " m", case.grid.centroids[:, 2], _around(depth, 1e-7, TOLERANCE * thickness)),
        ("initial pressure", " Pa", case.pressure, _around(arrays.pressure, 1e-5, head)),
        ("initial temperature", " K", case.temperature, _around(arrays.temperature, 1e-5)),
    ]
    for axis, values, planned in zip("ijk", case.permeability.T, arrays.permeability.T, strict=True):
        quantities.append((f"permeability along {axis}", " m²", values, _around(planned)))
    for name, unit, found, band in quantities:
        yield from _outside(name, unit, found, band, arrays.ijk)


def _fluids(spec: Spec, arrays: Arrays, case: Case) -> Iterator[str]:
    if (names := [phase.name for phase in case.phases]) != list(spec.fluid.phases):
        yield f"The spec has the phases {' and '.join(spec.fluid.phases)}, but {' and '.join(names)} were built"
        return
    by_depth = np.argsort(arrays.centroids[:, 2], kind="stable")
    cells = np.unique(by_depth[np.linspace(0, len(by_depth) - 1, _SAMPLED_CELLS).astype(int)])
    shift = (case.pressure - arrays.pressure)[cells]
    pressures = [arrays.water_pressure[cells] + shift, arrays.nonwetting_pressure[cells] + shift]
    for phase in case.phases:
        name, stated = phase.name, spec.fluid.phases[phase.name].surface_density
        if not math.isclose(phase.surface_density, stated, rel_tol=TOLERANCE):
            yield f"The {name}'s surface density was built as {phase.surface_density:.6g} kg/m³, not {stated:.6g}"
        saturation = spec.fluid.saturations(arrays.water_saturation, arrays.gas_saturation)[name]
        band = _around(saturation, absolute=TOLERANCE)
        yield from _outside(f"{name}'s saturation", "", phase.saturation, band, arrays.ijk)
        dissolved = None if arrays.gas_oil_ratio is None else arrays.gas_oil_ratio[cells]
        bands = expected_properties(spec.fluid, name, pressures, arrays.temperature[cells], dissolved)
        properties = (("density", " kg/m³", phase.density), ("viscosity", " Pa s", phase.viscosity))
        for (quantity, unit, values), band in zip(properties, bands, strict=True):
            sampled = None if values is None else values[cells]
            yield from _outside(f"{name}'s {quantity}", unit, sampled, band, arrays.ijk[cells])


def _wells(spec: Spec, arrays: Arrays, case: Case) -> Iterator[str]:
    yield from (f"Well {name} was not built" for name in sorted(spec.wells.keys() - {w.name for w in case.wells}))
    stages = timeline(spec)
    opened = {
        name: next((s.start for s in stages if s.controls[name].control != "shut"), math.inf) for name in spec.wells
    }
    reworked = {job.well for stage in stages for job in stage.workovers if stage.start <= opened[job.well]}
    for well in case.wells:
        cells = arrays.wells.get(well.name)
        if cells is None or well.cells.tolist() != cells.tolist():
            yield f"Well {well.name} was built in other cells than the spec's"
            continue
        stated, ijk = spec.wells[well.name], arrays.ijk[cells]
        if set(well.direction) != {stated.direction}:
            yield f"Well {well.name} was not built along {stated.direction}"
        radius, index = np.full(len(cells), stated.radius), well_index(spec, arrays, well.name)
        if well.name in reworked:
            # Its indices are checked after the solve, with its events.
            index = np.full(len(cells), np.nan)
        yield from _outside(f"radius of well {well.name}", " m", well.radius, _around(radius), ijk)
        yield from _outside(f"index of well {well.name}", " m³", well.well_index, _around(index, _INDEX_TOLERANCE), ijk)
        if well.reference_depth is not None:
            heel = _around(arrays.centroids[cells[:1], 2], 1e-7, TOLERANCE * arrays.extents[cells[0], 2])
            yield from _outside(
                f"reference depth of well {well.name}", " m", np.array([well.reference_depth]), heel, ijk
            )


def _schedule(spec: Spec, case: Case) -> Iterator[str]:
    if not math.isclose(case.duration, spec.schedule.duration, rel_tol=1e-6):
        yield f"The schedule was built to last {in_time(case.duration)}, not {in_time(spec.schedule.duration)}"
        return
    ends = [period.end for period in case.periods[:-1]]
    for stage in timeline(spec):
        controls = case.periods[np.searchsorted(ends, (stage.start + stage.end) / 2)].controls
        for name, control in stage.controls.items():
            if name in controls and not is_built_as(control, controls[name], len(case.phases)):
                yield f"Well {name} was built with another control than the spec's in the period `{stage.name}`"


def targets_reached(spec: Spec, arrays: Arrays, case: Case, result: Result) -> Iterator[Finding]:
    """Check the totals that were to be injected, which a well that falls back on its limit misses."""
    targets = spec.targets
    if not any(dict(targets).values()):
        return
    surface = {phase.name: phase.surface_density for phase in case.phases}
    volumes = [
        (surface[phase], float(np.maximum(rate, 0) @ result.steps))
        for well in result.wells.values()
        for phase, rate in well.rates.items()
    ]
    components = [rate for well in result.wells.values() for rate in well.component_rates.values()]
    by_component = sum(float(np.maximum(rate, 0) @ result.steps) for rate in components)
    mass = by_component if components else sum(density * volume for density, volume in volumes)
    reached = {
        "pore volumes": (targets.pore_volumes_injected, mass / injected_density(spec) / arrays.pore_volume.sum()),
        "kg": (targets.injected_mass, mass),
        "m³": (targets.injected_volume, sum(volume for _, volume in volumes)),
    }
    for unit, (wanted, actual) in reached.items():
        if wanted is not None and abs(actual - wanted) > TARGET_TOLERANCE * wanted:
            yield error(
                "target_missed",
                f"The target was to inject {wanted:.4g} {unit}, but {actual:.4g} went in.",
                "Raise the injectors' pressure limit, lengthen the run or lower the target.",
            )
