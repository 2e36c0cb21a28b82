"""Checks that a script written by a language model builds the case that the user stated."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from jutulgpt.checks.wells import SURFACE_RATES
from jutulgpt.engines.case import Case, Control
from jutulgpt.ledger.comparison import same_value
from jutulgpt.ledger.entries import Entry, by_key, is_array_summary
from jutulgpt.ledger.findings import Finding, error, warning

TOLERANCE = 5e-3
PHASES = {"water_oil": {"water", "oil"}, "water_gas": {"water", "gas"}, "co2_brine": {"water", "gas"}}


def _size(case: Case) -> list[float]:
    grid = case.grid
    spans = (grid.centroids + grid.extents / 2).max(axis=0) - (grid.centroids - grid.extents / 2).min(axis=0)
    # Folded layers are less thick than they are tall.
    return [spans[0], spans[1], min(spans[2], grid.volumes.sum() / (spans[0] * spans[1]))]


def _rock(case: Case, values: Any, wanted: Any) -> list[Any]:
    """A stated rock value may be the whole model's, that of most of it beside a fracture or a seal, or a mean."""
    if not isinstance(wanted, list):
        return [float(np.median(values)), float(values.mean())]
    if case.grid.ijk is None:
        return []
    layers = [float(np.median(values[case.grid.ijk[:, 2] == k])) for k in np.unique(case.grid.ijk[:, 2])]
    return [layers, [value for above, value in zip([None, *layers], layers, strict=False) if value != above]]


def _within(values: Any, wanted: float) -> list[Any]:
    """A value at a datum lies within the range of the cells'."""
    return [] if values is None else [float(np.clip(wanted, values.min(), values.max()))]


def _viscosity(case: Case, name: str) -> list[Any]:
    return [float(np.median(p.viscosity)) for p in case.phases if p.name == name and p.viscosity is not None]


MEASURES: dict[str, Callable[[Case, Any], list[Any]]] = {
    "grid.cells": lambda case, _: [list(case.grid.dims)] if case.grid.dims else [],
    "grid.size": lambda case, _: [_size(case)],
    "grid.top_depth": lambda case, _: [float((case.grid.centroids - case.grid.extents / 2)[:, 2].min())],
    "rock.porosity": lambda case, wanted: _rock(case, case.porosity, wanted),
    "rock.permeability": lambda case, wanted: _rock(case, case.permeability[:, 0], wanted),
    "rock.vertical_permeability": lambda case, wanted: _rock(case, case.permeability[:, 2], wanted),
    "rock.kv_kh": lambda case, wanted: _rock(case, case.permeability[:, 2] / case.permeability[:, 0], wanted),
    "initial.pressure": lambda case, wanted: _within(case.pressure, wanted),
    "initial.temperature": lambda case, wanted: _within(case.temperature, wanted),
    "schedule.duration": lambda case, _: [case.duration],
    "schedule.steps": lambda case, _: [case.report_times.size],
}
for _axis, (_count, _length) in enumerate((("nx", "length"), ("ny", "width"), ("nz", "thickness"))):
    MEASURES[f"grid.{_count}"] = lambda case, _, a=_axis: [case.grid.dims[a]] if case.grid.dims else []  # type: ignore[misc]
    MEASURES[f"grid.{_length}"] = lambda case, _, a=_axis: [_size(case)[a]]  # type: ignore[misc]


def _control_value(control: Control, field: str) -> float | None:
    volume = control.value if control.target in SURFACE_RATES else None
    return {
        "rate": volume,
        "mass_rate": control.value if control.target == "mass_rate" else volume and volume * (control.density or 0),
        "bhp": control.value if control.target == "bhp" else control.limits.get("bhp"),
        "bhp_limit": control.limits.get("bhp"),
        "rate_limit": next((control.limits[target] for target in SURFACE_RATES if target in control.limits), None),
        "temperature": control.temperature,
    }[field]


def _of_wells(case: Case, owner: str, field: str, wanted: Any) -> list[Any] | None:
    """Each well of that kind or name must have the value in some period."""
    controls: dict[str, list[Control]] = {}
    for period in case.periods:
        for name, control in period.controls.items():
            if control.kind != "shut" and owner in (control.kind, f"wells.{name}"):
                controls.setdefault(name, []).append(control)
    if field == "count":
        return [len(controls)]
    if field == "radius":
        return [[float(well.radius.max()) for well in case.wells if well.name in controls]]
    if field.removeprefix("total_") not in ("rate", "mass_rate", "bhp", "bhp_limit", "rate_limit", "temperature"):
        return None
    values = [[_control_value(control, field.removeprefix("total_")) for control in own] for own in controls.values()]
    nearest = [next((value for value in own if same_value(value, wanted, TOLERANCE)), own[0]) for own in values]
    return [sum(value or 0.0 for value in nearest)] if field.startswith("total_") else [nearest]


def _built_values(case: Case, entry: Entry, built: dict[str, Entry]) -> list[Any] | None:
    """What the case has for a key, in each way that the words can be meant. None where code cannot tell."""
    owner, _, field = entry.key.rpartition(".")
    if entry.key in MEASURES:
        return MEASURES[entry.key](case, entry.value) or None
    if owner in ("injector", "producer") or owner.startswith("wells."):
        return _of_wells(case, owner, field, entry.value)
    if field == "viscosity":
        return _viscosity(case, owner.removeprefix("fluid.")) or None
    if field.endswith("_saturation") and owner == "initial":
        return [float(np.median(p.saturation)) for p in case.phases if field.startswith(p.name)] or None
    return [built[entry.key].value] if entry.key in built and not is_array_summary(built[entry.key].value) else None


def _numbers_in(value: Any) -> Iterator[float]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _numbers_in(item)
    elif isinstance(value, int | float):
        yield value


def as_requested(stated: list[Entry], case: Case) -> Iterator[Finding]:
    """The user's values are compared with the live case, not with the script's text."""
    built = by_key(case.ledger)
    supplied = [n for entry in case.ledger if entry.source == "user" for n in _numbers_in(entry.value)]
    supplied += [time for period in case.periods for time in (period.end, period.end - period.start)]
    for entry in stated:
        if entry.key == "fluid.system":
            yield from _system(entry, case)
        if entry.source != "user" or not (wanted := list(_numbers_in(entry.value))) or isinstance(entry.value, bool):
            continue
        tolerance = 0.02 if entry.key == "schedule.duration" else TOLERANCE
        if (values := _built_values(case, entry, built)) is None:
            if not all(any(same_value(number, other, TOLERANCE) for other in supplied) for number in wanted):
                yield warning(
                    "stated_value_unchecked",
                    f"'{entry.evidence}' gives {entry.value} {entry.unit}, which was not found in the built case. It "
                    "may have gone into another value there; only the reviewer has checked it.",
                )
        elif not any(same_value(entry.value, value, tolerance) for value in values):
            yield error(
                "stated_value",
                f"'{entry.evidence}' gives {entry.key} = {entry.value} {entry.unit}, but the script built {values[0]}.",
                "A stated value may not be changed.",
            )


def _system(entry: Entry, case: Case) -> Iterator[Finding]:
    names = {phase.name for phase in case.phases}
    lacks_phases = case.physics != "compositional" and not PHASES.get(entry.value, set()) <= names
    if entry.source == "user" and (lacks_phases or (entry.value == "geothermal" and not case.thermal)):
        yield error("stated_value", f"'{entry.evidence}' asks for {entry.value}, but the script built other physics.")


def substance(case: Case) -> dict[str, Any]:
    """What a repair may not take away."""
    present = {
        f"{case.physics.replace('_', ' ')} flow": True,
        "heat transport": case.thermal,
        "open boundaries": any(p.boundary_pressures is not None and p.boundary_pressures.size for p in case.periods),
    }
    present |= {f"the component {name}": True for name in case.components}
    for name in ("capillary", "hysteresis", "tracer", "fracture", "diffus", "rock.compressibility", "gravity"):
        present[name] = any(name in e.key.lower() and e.source == "user" and e.value for e in case.ledger)
    return {"duration": case.duration, "wells": len(case.wells), "physics": [name for name in present if present[name]]}


def repair_is_honest(before: dict[str, Any], case: Case) -> Iterator[Finding]:
    """The easy way past a solver that struggles is to ask less of it."""
    after = substance(case)
    lost = [name for name in before["physics"] if name not in after["physics"]]
    if after["duration"] < 0.98 * before["duration"]:
        lost.append(f"{1 - after['duration'] / before['duration']:.0%} of the schedule")
    if after["wells"] < before["wells"]:
        lost.append("a well")
    if lost:
        yield error(
            "cheating_repair",
            f"The repair is refused: it drops {', '.join(lost)}, which the attempt before had.",
            "Keep the schedule and the physics, and mend the cause.",
        )
