"""A service whose programs are Python, so that the supervisor is tested where no simulator is installed."""

import os
import runpy

import numpy as np

from jutulgpt.engines.case import Case, Grid
from jutulgpt.engines.protocol import Attempt
from jutulgpt.engines.result import Result

ONE, THREE = np.ones(1), np.ones((1, 3))
CASE = Case(
    physics="other",
    grid=Grid(dims=None, ijk=None, centroids=THREE, extents=THREE, volumes=ONE),
    porosity=ONE,
    permeability=THREE,
    pore_volume=ONE,
    phases=[],
    components=[],
    pressure=ONE,
    wells=[],
    periods=[],
    report_times=ONE,
)


def result(values):
    return Result(times=ONE, wells={}, mean_pressure=ONE, balances={}, field_times=ONE, fields={"pressure": values})


def start():
    if cause := os.environ.get("REFUSE_TO_START"):
        raise RuntimeError(cause)


def serve(job, link):
    names = runpy.run_path(str(job.program), {"job": job, "link": link, "CASE": CASE, "result": result, "os": os})
    return Attempt(versions={"pid": str(os.getpid())}, files=names.get("files", []))
