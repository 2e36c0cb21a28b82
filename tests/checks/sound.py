"""The description of a sound two-well waterflood and of its result, for a test to spoil in one way."""

import numpy as np

from jutulgpt.engines.case import Case, Control, Grid, Period, Phase, Well
from jutulgpt.engines.result import Balance, Result, WellHistory
from jutulgpt.ledger.entries import Entry

DAY, BAR = 86400.0, 1e5
DIMS = (4, 4, 3)
N = 48
RATE = 100 / DAY
INJECT = Control(kind="injector", target="rate", value=RATE, mix={"water": 1.0}, density=1000.0)
PRODUCE = Control(kind="producer", target="bhp", value=180 * BAR)
IJK = np.array([(i, j, k) for k in range(3) for j in range(4) for i in range(4)])


def cells(value):
    return np.full(N, value, dtype=float)


def changed(model, **fields):
    return type(model)(**dict(model) | fields)


def entry(key, value, source="user"):
    return Entry(key=key, value=value, source=source, evidence="model.jl:1")


def grid(width=100.0, top=2000.0):
    extents = np.tile([width, width, 10.0], (N, 1))
    centroids = (IJK + 0.5) * extents + [0, 0, top]
    return Grid(dims=DIMS, ijk=IJK, centroids=centroids, extents=extents, volumes=extents.prod(axis=1))


def phase(name, surface, saturation, density=None, viscosity=1e-3):
    return Phase(
        name=name,
        surface_density=surface,
        saturation=cells(saturation),
        density=cells(density or surface),
        viscosity=cells(viscosity),
    )


def well(name, cell):
    return Well(name=name, cells=[cell], radius=[0.1], direction=["z"], well_index=[2e-12])


def periods(inject=INJECT, produce=PRODUCE, **fields):
    return [Period(start=0, end=400 * DAY, controls={"INJ": inject, "PROD": produce}, **fields)]


WATER, OIL = phase("water", 1000.0, 0.2), phase("oil", 850.0, 0.8, viscosity=5e-3)
GAS = phase("gas", 1.8, 0.8, density=700.0, viscosity=5e-5)
CASE = Case(
    physics="immiscible",
    grid=grid(),
    porosity=cells(0.25),
    permeability=np.full((N, 3), 2e-13),
    pore_volume=0.25 * grid().volumes,
    phases=[WATER, OIL],
    components=["water", "oil"],
    pressure=200 * BAR + 1e4 * grid(top=0).centroids[:, 2],
    wells=[well("INJ", 0), well("PROD", 15)],
    periods=periods(),
    report_times=[200 * DAY, 400 * DAY],
    ledger=[entry("fluid.water.compressibility", 4e-10), entry("fluid.oil.compressibility", 1e-9)],
)


def history(bhp, control, **rates):
    return WellHistory(
        bhp=np.full(4, bhp),
        rates={name: np.broadcast_to(rate, 4) for name, rate in rates.items()},
        control=[control] * 4 if isinstance(control, str) else control,
    )


RESULT = Result(
    times=np.arange(1, 5) * 100 * DAY,
    wells={"INJ": history(220 * BAR, "rate", water=RATE), "PROD": history(180 * BAR, "bhp", oil=-RATE)},
    mean_pressure=np.full(4, 200 * BAR),
    balances={
        "water": Balance(initial=2.4e8, final=2.8e8, injected=4e7, produced=0),
        "oil": Balance(initial=8.16e8, final=7.82e8, injected=0, produced=3.4e7),
    },
    field_times=CASE.report_times,
    fields={"pressure": np.full((2, N), 200 * BAR), "water_saturation": np.full((2, N), 0.23)},
)
