"""Checks that the case that was built and solved is the one that the spec states."""

from collections.abc import Iterator

import numpy as np

from jutulgpt.engines.case import Case
from jutulgpt.engines.result import Result
from jutulgpt.ledger.comparison import same_value
from jutulgpt.ledger.entries import Entry, by_key
from jutulgpt.ledger.findings import Finding, error
from jutulgpt.spec.arrays import Arrays
from jutulgpt.spec.fluids import injected_density
from jutulgpt.spec.model import Spec

TOLERANCE = 1e-3
TARGET_TOLERANCE = 0.01


def _is_number(value: object) -> bool:
    if isinstance(value, list):
        return bool(value) and all(map(_is_number, value))
    return isinstance(value, int | float) and not isinstance(value, bool)


def built_as_planned(plan: list[Entry], arrays: Arrays, case: Case) -> Iterator[Finding]:
    """Every number that the engine reads back under a key of the spec must be the spec's."""
    built = by_key(case.ledger)
    # A table has one slope on each side of a row, so what stands for its compressibility is only a summary.
    slopes = {
        e.key.replace("pvt.density", "compressibility") for e in plan if e.key.endswith("pvt.density") and e.value
    }
    for entry in plan:
        # Regions, random fields and a structure make these more than the spec's number, so the arrays stand in.
        if entry.key.startswith(("rock.porosity", "rock.permeability", "rock.kv_kh", "grid.", "initial.")):
            continue
        found = None if entry.key in slopes else built.get(entry.key)
        if found and _is_number(entry.value) and _is_number(found.value):  # noqa: SIM102
            if not same_value(entry.value, found.value, TOLERANCE):
                yield _mismatch(
                    f"{entry.key} is {entry.value} {entry.unit} in the spec, but was built as {found.value}"
                )
    if len(case.porosity) != len(arrays.porosity):
        yield _mismatch(f"The spec has {len(arrays.porosity)} active cells, but {len(case.porosity)} were built")
        return
    for name, planned, actual, tolerance in (
        ("porosity", arrays.porosity, case.porosity, TOLERANCE),
        ("permeability", arrays.permeability, case.permeability, TOLERANCE),
        ("cell depth", arrays.centroids[:, 2], case.grid.centroids[:, 2], 0.01),
        ("bulk volume", arrays.volumes.sum(), case.grid.volumes.sum(), 0.01),
    ):
        if not np.allclose(actual, planned, rtol=tolerance, atol=tolerance * np.ptp(planned) * (name == "cell depth")):
            yield _mismatch(f"The {name} that was built differs from the spec's")
    for well in case.wells:
        if set(well.cells.tolist()) != set(np.asarray(arrays.wells.get(well.name, [])).tolist()):
            yield _mismatch(f"Well {well.name} was built in other cells than the spec's")
    for name in arrays.wells.keys() - {well.name for well in case.wells}:
        yield _mismatch(f"Well {name} was not built")


def _mismatch(what: str) -> Finding:
    return error("stated_value", f"{what}, so the run would not be the case that was asked for.")


def targets_reached(spec: Spec, arrays: Arrays, case: Case, result: Result) -> Iterator[Finding]:
    """A well that falls back on its limit injects less than the total that was asked for."""
    targets = spec.targets
    if not any(dict(targets).values()):
        return
    surface = {phase.name: phase.surface_density for phase in case.phases}
    volumes = [
        (surface[phase], float(np.maximum(rate, 0) @ result.steps))
        for well in result.wells.values()
        for phase, rate in well.rates.items()
    ]
    mass = sum(density * volume for density, volume in volumes)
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
