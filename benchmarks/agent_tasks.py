"""Gives the tasks in agent_tasks.yaml to the agent, and scores "ran" and "is what was asked" apart.

python benchmarks/agent_tasks.py --model PROVIDER:NAME [TASK ...] [--only spec|beyond] [--jobs N] [--out DIR]

"Is what was asked" is measured here on the built case and the result. It uses neither our checks nor our verdict.
"""

import argparse
import json
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import yaml

from jutulgpt.interfaces import api
from jutulgpt.runs.events import read_events

HERE = Path(__file__).parent
DAY, BAR, MILLIDARCY, ZERO_CELSIUS = 86400, 1e5, 9.869233e-16, 273.15
TOLERANCE = 0.015


def controls(case, kind):
    """The first control of each well that is ever of this kind."""
    found = {}
    for period in case.periods:
        for name, control in period.controls.items():
            if control.kind == kind:
                found.setdefault(name, control)
    return found


def mean_while_open(result, name, values):
    is_open = np.array(result.wells[name].control) != "shut"
    return np.average(values[is_open], weights=result.steps[is_open])


def pressures(case, result, kind):
    return [mean_while_open(result, name, result.wells[name].bhp) / BAR for name in controls(case, kind)]


def injection_rates(case, result):
    """From the mass that went in, since the reported volume is the target whatever the density."""
    density = next(phase.surface_density for phase in case.phases if phase.name == "water")
    wells = controls(case, "injector")
    return [mean_while_open(result, name, result.wells[name].mass_rate) / density * DAY for name in wells]


def corners(case):
    grid = case.grid
    return (grid.centroids - grid.extents / 2).min(axis=0), (grid.centroids + grid.extents / 2).max(axis=0)


def perforations(case, kind):
    name = next(iter(controls(case, kind)))
    return case.grid.ijk[next(well.cells for well in case.wells if well.name == name)]


def corner_to_corner(case, _):
    apart = abs(perforations(case, "injector")[0] - perforations(case, "producer")[0])
    return list(apart[:2] + 1) == list(case.grid.dims[:2])


def viscosity(case, name):
    return np.median(next(phase.viscosity for phase in case.phases if phase.name == name)) * 1e3


def built(case, ending):
    """What the audit read from the simulator's objects, where the neutral case has no field for it."""
    return [entry.value for entry in case.ledger if entry.key.endswith(ending) and entry.value is not None]


def has_fracture(case, _):
    is_thin = np.isclose(case.grid.extents[:, 1], 1e-3, rtol=TOLERANCE)
    is_resolved = is_thin.any() and case.permeability[is_thin, 0].min() > 100 * np.median(case.permeability[:, 0])
    return bool(is_resolved) or any(meets(aperture, 1e-3) for aperture in built(case, "Fractures.data.aperture"))


def injected_mass(result):
    return sum(balance.injected for balance in result.balances.values())


def injects_co2(_, result):
    name = next(name for name in result.balances if name.lower() in ("co2", "carbondioxide"))
    return result.balances[name].injected > 0.99 * injected_mass(result) > 0


def source_rate(case, result):
    density = next(phase.surface_density for phase in case.phases if phase.name == "water")
    return result.balances["water"].inflow / density / result.times[-1] * DAY


MEASURES = {
    "physics": lambda case, _: case.physics,
    "components": lambda case, _: len(case.components),
    "cells": lambda case, _: list(case.grid.dims),
    "size_m": lambda case, _: list(corners(case)[1] - corners(case)[0]),
    "top_m": lambda case, _: corners(case)[0][2],
    "porosity": lambda case, _: np.median(case.porosity),
    "permeability_md": lambda case, _: np.median(case.permeability[:, :2]) / MILLIDARCY,
    "kv_kh": lambda case, _: np.median(case.permeability[:, 2] / case.permeability[:, 0]),
    "layer_md": lambda case, _: [
        case.permeability[case.grid.ijk[:, 2] == k, 0].mean() / MILLIDARCY for k in range(case.grid.dims[2])
    ],
    "oil_cp": lambda case, _: viscosity(case, "oil"),
    "water_cp": lambda case, _: viscosity(case, "water"),
    "initial_bar": lambda case, _: case.pressure.mean() / BAR,
    "celsius": lambda case, _: case.temperature.mean() - ZERO_CELSIUS,
    "years": lambda _, result: result.times[-1] / DAY / 365.25,
    "period_days": lambda case, _: [(period.end - period.start) / DAY for period in case.periods],
    "opening_days": lambda case, _: sorted(
        next(p.start for p in case.periods if p.controls[well.name].kind != "shut") / DAY for well in case.wells
    ),
    "injected_m3_day": injection_rates,
    "injected_tonnes": lambda _, result: injected_mass(result) / 1e3,
    "injected_celsius": lambda case, _: [c.temperature - ZERO_CELSIUS for c in controls(case, "injector").values()],
    "pore_volumes_injected": lambda case, result: (
        injected_mass(result) / case.phases[0].density.mean() / case.pore_volume.sum()
    ),
    "injector_bar": lambda case, result: pressures(case, result, "injector"),
    "producer_bar": lambda case, result: pressures(case, result, "producer"),
    "injector_limit_bar": lambda case, _: [c.limits["bhp"] / BAR for c in controls(case, "injector").values()],
    "highest_bhp_bar": lambda _, result: max(well.bhp.max() for well in result.wells.values()) / BAR,
    "corner_to_corner": corner_to_corner,
    "producer_is_slanted": lambda case, _: bool(np.ptp(perforations(case, "producer"), axis=0)[[0, 2]].min() >= 2),
    "open_boundary": lambda _, result: any(b.inflow + b.outflow > 0 for b in result.balances.values()),
    "source_m3_day": source_rate,
    "cools": lambda case, result: bool(result.fields["temperature"][-1].min() < case.temperature.min() - 10),
    "gas_appears": lambda case, result: bool(
        result.fields["gas_saturation"][-1].mean() > case.phases[-1].saturation.mean() + 0.01
    ),
    "injects_co2": injects_co2,
    "has_fracture": has_fracture,
    "capillary": lambda case, _: bool(built(case, "curves.capillary_pressure")),
    "tracer_injected": lambda case, _: any(np.any(value) for value in built(case, ".tracers")),
    "multisegment_wells": lambda case, _: built(case, ".model").count("MultiSegmentWell"),
}


def meets(found, wanted):
    if isinstance(wanted, dict):
        return found < wanted["below"]
    if isinstance(wanted, list):
        return len(found) == len(wanted) and all(map(meets, found, wanted))
    return found == wanted if isinstance(wanted, str | bool) else bool(np.isclose(found, wanted, rtol=TOLERANCE))


def misses(task, case, result):
    for name, wanted in task["expect"].items():
        measure = MEASURES[name]
        try:
            if not meets(found := measure(case, result), wanted):
                yield f"{name} is {found}, not {wanted}"
        except (StopIteration, LookupError, TypeError, AttributeError, ZeroDivisionError):
            yield f"the case has no {name}"


def score(task, run):
    case, result = run.case, run.result
    ran = result is not None and bool(np.isclose(result.times[-1], case.duration))
    faults = list(misses(task, case, result)) if ran else [f.message for f in run.findings if f.severity == "error"]
    calls = [event for event in read_events(run.folder) if event["event"] == "model_call"]
    return {
        "id": task["id"],
        "beyond": task.get("beyond", False),
        "verdict": run.header.verdict,
        "ran": ran,
        "as_asked": ran and not faults,
        "repairs": sum(finding.check == "repair" for finding in run.findings),
        "calls": len(calls),
        "cost": sum(call["cost"] or 0 for call in calls),
        "faults": [fault[:300] for fault in faults],
        "run": str(run.folder),
    }


def attempt(task, options):
    inputs = [HERE / task["script"]] if "script" in task else []
    settings = {"model": options.model, "out": options.out / task["id"], "lessons": options.lessons}
    settings |= {"engine": "jutuldarcy", "time_limit": 1200}
    row = score(task, api.run(*inputs, prompt=task["request"], write=task.get("write", "auto"), **settings)[0])
    print(json.dumps(row, ensure_ascii=False), flush=True)
    return row


def summarise(title, rows):
    def count(holds):
        return sum(map(holds, rows))

    print(
        f"{title}: {len(rows)} tasks, {count(lambda r: r['ran'])} ran, {count(lambda r: r['as_asked'])} were what was "
        f"asked; {count(lambda r: r['verdict'] == 'valid' and not r['as_asked'])} called valid but not what was asked, "
        f"{count(lambda r: r['verdict'] != 'valid' and r['as_asked'])} as asked but not called valid; "
        f"{count(lambda r: r['repairs'])} repairs, {count(lambda r: r['calls'])} calls, "
        f"${count(lambda r: r['cost']):.2f}"
    )


def main():
    tasks = {task["id"]: task for task in yaml.safe_load((HERE / "agent_tasks.yaml").read_text(encoding="utf-8"))}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", metavar="TASK", help=f"by default all: {', '.join(tasks)}")
    parser.add_argument("--model", required=True, help="PROVIDER:NAME, or none for the rules alone")
    parser.add_argument("--only", choices=["spec", "beyond"])
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--out", type=Path, default=Path("logs/agent_tasks"))
    options = parser.parse_args()
    if unknown := set(options.names) - set(tasks):
        parser.error(f"there is no task {min(unknown)}")
    chosen = [tasks[name] for name in options.names or tasks]
    chosen = [task for task in chosen if options.only in (None, "beyond" if task.get("beyond") else "spec")]
    # The user's own lessons would help the model, and the benchmark's would stay behind among them.
    with tempfile.TemporaryDirectory() as options.lessons, ThreadPoolExecutor(options.jobs) as pool:
        rows = list(pool.map(lambda task: attempt(task, options), chosen))
    summarise("Within the spec", [row for row in rows if not row["beyond"]])
    summarise("Beyond the spec", [row for row in rows if row["beyond"]])
    summarise("All", rows)


if __name__ == "__main__":
    main()
