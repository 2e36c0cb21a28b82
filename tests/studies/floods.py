"""Small floods for the studies that move values, and observations made from one."""

import csv

import numpy as np

from jutulgpt.interfaces import api
from jutulgpt.runs.record import Run

MILLIDARCY = 9.86923266716013e-16
_FLUIDS = {
    "fluid.system": "water_oil",
    "fluid.oil.viscosity": "3 cP",
    "fluid.water.viscosity": "1 cP",
    "grid.top_depth": "2000 m",
    "initial.pressure": "200 bar",
    "rock.porosity": 0.2,
    "producer.bhp": "180 bar",
}
LAYERED = _FLUIDS | {
    "pattern": "quarter_five_spot",
    "grid.cells": "6, 6, 3",
    "grid.size": "300, 300, 30 m",
    "grid.layer_thickness": "6, 10, 14 m",
    "rock.permeability": "200, 200, 200 mD",
    "rock.kv_kh": 0.001,
    "injector.rate": "250 m3/day",
    "schedule.duration": "2400 day",
    "schedule.steps": 48,
}
FIVE_SPOT = _FLUIDS | {
    "pattern": "five_spot",
    "grid.cells": "9, 9, 1",
    "grid.size": "450, 450, 15 m",
    "rock.permeability": "300 mD",
    "rock.heterogeneity.permeability": 1.2,
    "rock.heterogeneity.porosity": 0.25,
    "rock.heterogeneity.seed": 3,
    "rock.heterogeneity.correlation_length": "150, 150, 15 m",
    "injector.count": 4,
    "injector.rate": "60 m3/day",
    "schedule.duration": "1500 day",
    "schedule.steps": 15,
}
TINY = _FLUIDS | {
    "pattern": "quarter_five_spot",
    "grid.cells": "3, 3, 2",
    "grid.size": "150, 150, 10 m",
    "rock.permeability": "200 mD",
    "injector.rate": "40 m3/day",
    "schedule.duration": "600 day",
    "schedule.steps": 6,
    "solver.max_step": "100 day",
}


def solved(values, folder, engine="opm"):
    """The run that is in the folder already, or a new one."""
    if earlier := sorted(folder.glob("*/run.json")):
        return Run(earlier[0].parent)
    folder.mkdir(parents=True, exist_ok=True)
    (spec := folder / "flood.yaml").write_text("".join(f"{key}: '{value}'\n" for key, value in values.items()))
    (run,) = api.run(spec, out=folder, engine=engine, model="none")
    assert run.header.verdict == "valid", run.findings
    return run


def noisy_observations(run, noise, seed=0):
    """The injector's pressure and the producer's rates at each report time, each off by its own normal error."""
    table, generator = api.wells(run), np.random.default_rng(seed)
    at_reports = np.isclose(table["time (day)"].to_numpy()[:, None], run.case.report_times / 86400).any(axis=1)
    measured = {"INJ": ["bhp (bar)"], "PROD": ["oil production rate (m3/day)", "water production rate (m3/day)"]}
    columns = [column for own in measured.values() for column in own]
    with (path := run.folder.parent / f"observed-{seed}.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, ["well", "time (day)", *columns])
        writer.writeheader()
        for _, row in table[at_reports].iterrows():
            values = {name: f"{row[name] * (1 + noise * generator.normal()):.5g}" for name in measured[row["well"]]}
            writer.writerow({"well": row["well"], "time (day)": f"{row['time (day)']:.6g}"} | values)
    return path
