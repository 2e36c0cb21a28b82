"""Cases, results and run folders that are built by hand, with numbers whose sums are known. Nothing is simulated."""

from datetime import UTC, datetime

import numpy as np

from jutulgpt.engines.case import Case, Control, Grid, Period, Phase, Well
from jutulgpt.engines.packing import pack
from jutulgpt.engines.result import Balance, Result, WellHistory
from jutulgpt.ledger.entries import Entry
from jutulgpt.runs.metrics import metrics
from jutulgpt.runs.record import Header, Run, write_whole
from jutulgpt.runs.sealing import write_findings, write_header, write_ledger

DAY = 86400.0
CELL = np.array([10.0, 10.0, 2.0])
TOP = 1000.0
VTK_CORNERS = np.array([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0], [0, 0, 1], [1, 0, 1], [1, 1, 1], [0, 1, 1]])


def box_grid(dims):
    ijk = np.indices(dims[::-1]).reshape(3, -1)[::-1].T
    centroids = (ijk + 0.5) * CELL + [0, 0, TOP]
    volumes = np.full(len(ijk), CELL.prod())
    return Grid(dims=dims, ijk=ijk, centroids=centroids, extents=np.tile(CELL, (len(ijk), 1)), volumes=volumes)


def faulted_grid(dims):
    """Corner-point cells that dip along x and step down half way, with the second cell inactive."""
    box = box_grid(dims)
    active = np.arange(len(box.ijk)) != 1
    ijk = box.ijk[active]
    corners = (ijk[:, None] + VTK_CORNERS) * CELL + [0, 0, TOP]
    corners[..., 2] += 0.05 * corners[..., 0] + 3 * (ijk[:, :1] >= dims[0] // 2)
    shapes = {"nodes": corners.reshape(-1, 3), "hexahedra": np.arange(8 * len(ijk)).reshape(-1, 8)}
    sizes = {"extents": box.extents[active], "volumes": box.volumes[active]}
    return Grid(dims=dims, ijk=ijk, centroids=corners.mean(axis=1), **sizes, **shapes)


def unstructured_grid(dims):
    box = box_grid(dims)
    shift = np.random.default_rng(1).uniform(-2, 2, box.centroids.shape) * [1, 1, 0]
    return Grid(dims=None, ijk=None, centroids=box.centroids + shift, extents=1.4 * box.extents, volumes=box.volumes)


def flood_case(grid=None, wells=("INJ", "PROD"), other="oil", **changes):
    """Porosity 0.25 at 100 bar, for 100 days. One well injects in the first cell, and one produces in the last."""
    grid = grid or box_grid((4, 4, 1))
    ones = np.ones(len(grid.volumes))
    controls = {name: Control(kind=kind) for name, kind in zip(wells, ("injector", "producer"), strict=False)}
    parts = {
        "physics": "immiscible",
        "grid": grid,
        "porosity": 0.25 * ones,
        "permeability": np.full((ones.size, 3), 1e-13),
        "pore_volume": 0.25 * grid.volumes,
        "phases": [
            Phase(name="water", surface_density=1000, saturation=0.2 * ones, density=1250 * ones),
            Phase(name=other, surface_density=800, saturation=0.8 * ones, density=800 * ones),
        ],
        "components": ["water", other],
        "pressure": 100e5 * ones,
        "wells": [
            Well(name=name, cells=[cell], radius=[0.1], direction=["z"])
            for name, cell in zip(wells, (0, ones.size - 1), strict=False)
        ],
        "periods": [Period(start=0, end=100 * DAY, controls=controls)],
        "report_times": DAY * np.array([50, 100]),
    }
    return Case(**parts | changes)


def history(bar, temperature=None, **daily):
    rates = {phase: np.array(rate) / DAY for phase, rate in daily.items()}
    return WellHistory(bhp=np.full(4, bar * 1e5), rates=rates, control=["rate"] * 4, temperature=temperature)


def flood_result(case, **changes):
    """Steps of 10, 40, 20 and 30 days: 400 m³ of water in; 300 m³ of oil and 100 m³ of water out."""
    histories = history(120, water=[4, 4, 4, 4]), history(90, oil=[-4, -4, -2, -2], water=[0, 0, -2, -2])
    distance = np.linalg.norm(case.grid.centroids - case.grid.centroids[0], axis=1)
    near = 1 - distance / (distance.max() or 1)
    water = 0.2 + np.outer([0.3, 0.6], near)
    other = f"{case.phases[-1].name}_saturation"
    parts = {
        "times": DAY * np.array([10, 50, 70, 100]),
        "wells": {well.name: rows for well, rows in zip(case.wells, histories, strict=False)},
        "mean_pressure": 1e5 * np.array([101, 102, 103, 104]),
        "balances": {"oil": Balance(initial=800 * 640, final=800 * 340, injected=0, produced=800 * 300)},
        "field_times": case.report_times,
        "fields": {"pressure": 1e5 * (100 + np.outer([15, 10], near)), other: 1 - water, "water_saturation": water},
    }
    return Result(**parts | changes)


def entry(key, value, unit="1", source="user", **more):
    return Entry(key=key, value=value, unit=unit, source=source, **{"evidence": "so stated"} | more)


def saved_run(folder, case=None, result=None, ledger=(), findings=(), **header):
    for name, data in {"case.npz": case, "result.npz": result}.items():
        if data is not None:
            write_whole(folder / name, pack(data))
    write_ledger(folder, ledger)
    write_findings(folder, findings)
    known = {"created": datetime(2026, 1, 1, tzinfo=UTC), "input": "flood.jl", "kind": "script", "verdict": "valid"}
    measured = metrics(case, result) if case and result else {}
    write_header(folder, Header(**known | {"engine": "opm", "metrics": measured} | header))
    return Run(folder)


def flood_run(folder, grid=None, **more):
    case = flood_case(grid)
    return saved_run(folder, case, flood_result(case), **more)
