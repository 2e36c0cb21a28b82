"""A spec's keys, measured on a built case. Each gives a value for every way in which the words can be meant."""

from collections.abc import Callable
from typing import Any

import numpy as np

from jutulgpt.engines.case import SURFACE_RATES, Case, Control, Well
from jutulgpt.ledger.entries import by_key, is_array_summary

PHASES = {"water_oil": {"water", "oil"}, "water_gas": {"water", "gas"}, "co2_brine": {"water", "gas"}}
AXES = {"nx": 0, "ny": 1, "nz": 2, "length": 0, "width": 1, "thickness": 2}


def _size(case: Case) -> list[float]:
    grid = case.grid
    spans = (grid.centroids + grid.extents / 2).max(axis=0) - (grid.centroids - grid.extents / 2).min(axis=0)
    # Folded layers are less thick than they are tall.
    return [float(spans[0]), float(spans[1]), float(min(spans[2], grid.volumes.sum() / (spans[0] * spans[1])))]


def _rock(case: Case, values: Any, wanted: Any) -> list[Any]:
    """Return the median and the mean of a rock property or, for a list, its layers with and without repeats."""
    if not isinstance(wanted, list):
        return [float(np.median(values)), float(values.mean())]
    if case.grid.ijk is None:
        return []
    layers = [float(np.median(values[case.grid.ijk[:, 2] == k])) for k in np.unique(case.grid.ijk[:, 2])]
    return [layers, [value for above, value in zip([None, *layers], layers, strict=False) if value != above]]


def _within(values: Any, wanted: float) -> list[Any]:
    """Return the nearest to a wanted value within the cells' range, where a value at a datum must lie."""
    return [] if values is None else [float(np.clip(wanted, values.min(), values.max()))]


def _of_phase(case: Case, name: str, field: str) -> list[float]:
    values = [getattr(phase, field) for phase in case.phases if phase.name == name]
    return [float(np.median(value)) for value in values if value is not None]


def _viscosity_ratio(case: Case, _: Any) -> list[Any]:
    return [
        oil / water for oil in _of_phase(case, "oil", "viscosity") for water in _of_phase(case, "water", "viscosity")
    ]


def control_value(control: Control, field: str) -> float | None:
    volume = control.value if control.target in SURFACE_RATES else None
    mass = control.value if control.target == "mass_rate" else volume and volume * (control.density or 0)
    return {
        "rate": mass / control.density if mass and control.density else volume,
        "mass_rate": mass,
        "bhp": control.value if control.target == "bhp" else None,
        "bhp_limit": control.limits.get("bhp"),
        "rate_limit": next((control.limits[target] for target in SURFACE_RATES if target in control.limits), None),
        "temperature": control.temperature,
    }[field]


def _injected(case: Case, field: str) -> list[float]:
    """Return the total injected, which is known before the solve only where every injector is on a rate."""
    flows = [(control_value(c, field), p) for p in case.periods for c in p.controls.values() if c.kind == "injector"]
    is_known = all(rate is not None for rate, _ in flows)
    return [sum((rate or 0.0) * (period.end - period.start) for rate, period in flows)] if is_known else []


def _pore_volumes(case: Case, _: Any) -> list[Any]:
    densities = [phase.density.mean() for phase in case.phases if phase.density is not None]
    return [float(mass / rho / case.pore_volume.sum()) for mass in _injected(case, "mass_rate") for rho in densities]


def _injection_end(case: Case) -> float:
    return max((p.end for p in case.periods if any(c.kind == "injector" for c in p.controls.values())), default=0.0)


def _system(case: Case, wanted: str) -> list[Any]:
    """Return the wanted fluid system if the case fits it, or else its own. A mixture fits any named fluids."""
    names = {phase.name for phase in case.phases}
    has_phases = case.physics == "compositional" or PHASES.get(wanted, set()) <= names
    fits = has_phases and {"geothermal": case.thermal, "single_phase": len(names) == 1}.get(wanted, True)
    return [wanted if fits else f"{'thermal' if case.thermal else 'isothermal'} flow of {', '.join(sorted(names))}"]


def _structure(case: Case, wanted: str) -> list[Any]:
    if case.grid.ijk is None:
        return []
    depths = case.grid.centroids[case.grid.ijk[:, 2] == 0, 2]
    if np.ptp(depths) < 1e-6:
        return ["flat"]
    return ["folded layers"] if wanted == "flat" else []


def _lognormal(case: Case, wanted: str) -> list[Any]:
    fields = {"permeability": [case.permeability[:, 0]], "porosity": [case.porosity]}
    is_random = all(
        np.unique(f).size > f.size / 2 for f in fields.get(wanted, [case.permeability[:, 0], case.porosity])
    )
    return [wanted if is_random else "no random field"]


def _initial_state(case: Case, _: Any) -> list[Any]:
    is_level = np.ptp(case.grid.centroids[:, 2]) < 1e-6
    return ["uniform", "hydrostatic"] if is_level else ["uniform" if np.ptp(case.pressure) < 1 else "hydrostatic"]


MEASURES: dict[str, Callable[[Case, Any], list[Any]]] = {
    "grid.cells": lambda case, _: [list(case.grid.dims)] if case.grid.dims else [],
    "grid.size": lambda case, _: [_size(case)],
    "grid.area": lambda case, _: [_size(case)[0] * _size(case)[1]],
    "grid.top_depth": lambda case, _: [float((case.grid.centroids - case.grid.extents / 2)[:, 2].min())],
    "grid.cell_size": lambda case, size: [np.median(case.grid.extents, axis=0)[: max(np.size(size), 2)].tolist()],
    "grid.structure": _structure,
    "rock.porosity": lambda case, wanted: _rock(case, case.porosity, wanted),
    "rock.permeability": lambda case, wanted: _rock(case, np.sqrt(case.permeability[:, :2].prod(axis=1)), wanted),
    "rock.vertical_permeability": lambda case, wanted: _rock(case, case.permeability[:, 2], wanted),
    "rock.kv_kh": lambda case, wanted: _rock(case, case.permeability[:, 2] / case.permeability[:, 0], wanted),
    "rock.lognormal": _lognormal,
    "fluid.system": _system,
    "fluid.viscosity_ratio": _viscosity_ratio,
    "fluid.dissolution": lambda case, _: [bool(case.features.dissolution)],
    "curves.capillary": lambda case, _: [bool(case.features.capillary_pressure)],
    "curves.hysteresis": lambda case, _: [bool(case.features.hysteresis)],
    "initial.state": _initial_state,
    "initial.pressure": lambda case, wanted: _within(case.pressure, wanted),
    "initial.temperature": lambda case, wanted: _within(case.temperature, wanted),
    "schedule.duration": lambda case, _: [case.duration],
    "schedule.steps": lambda case, _: [case.report_times.size],
    "schedule.injection_time": lambda case, _: [_injection_end(case)],
    "schedule.monitoring_time": lambda case, _: [case.duration - _injection_end(case)],
    "targets.injected_mass": lambda case, _: _injected(case, "mass_rate"),
    "targets.injected_volume": lambda case, _: _injected(case, "rate"),
    "targets.pore_volumes_injected": _pore_volumes,
}


def controls_of(case: Case, owner: str) -> dict[str, list[Control]]:
    """Return the controls, while it is open, of each well of a kind or of the one that `wells.NAME` names."""
    controls: dict[str, list[Control]] = {}
    for period in case.periods:
        for name, control in period.controls.items():
            if control.kind != "shut" and owner in (control.kind, f"wells.{name}"):
                controls.setdefault(name, []).append(control)
    return controls


def _place(case: Case, well: Well, wanted: str) -> str:
    """Return the wanted place if the well is there. "One corner" is read as a particular one, so any will do."""
    low, high = case.grid.centroids[:, :2].min(axis=0), case.grid.centroids[:, :2].max(axis=0)
    cells, reach = case.grid.centroids[well.cells, :2], 1.01 * case.grid.extents[:, :2].max(axis=0)
    at_edge = np.minimum(cells - low, high - cells) < reach / 2
    fits = at_edge.any(axis=1) if wanted in ("west", "east", "south", "north") else at_edge.all(axis=1)
    fits = (abs(cells - (low + high) / 2) <= reach).all(axis=1) if wanted == "centre" else fits
    return wanted if fits.any() else f"{well.name} elsewhere"


def _of_wells(case: Case, owner: str, field: str, wanted: Any) -> list[Any]:
    controls, built = controls_of(case, owner), by_key(case.ledger)
    wells = [well for well in case.wells if well.name in controls]
    if field == "count":
        return [len(wells)]
    if field in ("total_rate", "total_mass_rate"):
        return [sum(control_value(own[0], field.removeprefix("total_")) or 0.0 for own in controls.values())]
    if field == "cell" and case.grid.ijk is not None:
        return [(case.grid.ijk[well.cells[0], :2] + 1).tolist() for well in wells] or [None]
    if field == "place":
        return [_place(case, well, wanted) for well in wells] or [None]
    if field == "direction":
        return [wanted if (well.direction[0] == "z") == (wanted == "z") else well.direction[0] for well in wells]
    if field in ("radius", "diameter"):
        return [[float(well.radius.max()) * (2 if field == "diameter" else 1) for well in wells]]
    found = [built[key].value for well in wells if (key := f"wells.{well.name}.{field}") in built]
    return [found] if found and field in ("skin", "phase", "kind", "control") else []


def _boundary(case: Case, side: str, wanted: str) -> list[Any]:
    """Return the state of a side. A case tells only whether any side is open, so a closed one may be unknown."""
    if not case.has_open_boundary:
        return ["closed"]
    return ["open"] if wanted == "open" or side == "all" else []


def measured(case: Case, key: str, wanted: Any) -> list[Any]:
    """Return the values that the built case may be said to have for a key, or none where code cannot tell."""
    owner, _, field = key.rpartition(".")
    built = by_key(case.ledger)
    if key in MEASURES:
        return MEASURES[key](case, wanted)
    if owner == "grid" and field in AXES:
        return [values[AXES[field]] for values in measured(case, "grid.cells" if len(field) == 2 else "grid.size", 0)]
    if owner in ("injector", "producer") or owner.startswith("wells."):
        return _of_wells(case, owner, field, wanted)
    if owner == "boundaries" and isinstance(wanted, str):
        return _boundary(case, field, wanted)
    if field == "viscosity":
        return _of_phase(case, owner.removeprefix("fluid."), field)
    if owner == "initial" and field.endswith("_saturation"):
        return _of_phase(case, field.removesuffix("_saturation"), "saturation")
    if key in ("curves.exponent", "curves.residual"):
        each = [built[name].value for phase in case.phases if (name := f"curves.{phase.name}.{field}") in built]
        return [each] if each else []
    return [built[key].value] if key in built and not is_array_summary(built[key].value) else []
