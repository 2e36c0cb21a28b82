"""CPU seconds for the metrics, exports and report of a made-up result with 40 report steps.

Run from the top of a checkout, once for each size so that imports count: python -m benchmarks.reports 100 100 30
"""

import importlib
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from jutulgpt.runs.exports import write_exports
from jutulgpt.runs.metrics import metrics
from tests.built_runs import DAY, box_grid, faulted_grid, flood_case, flood_result, saved_run


def main(dims):
    layered = dims[2] > 1
    case = flood_case((faulted_grid if layered else box_grid)(dims), report_times=np.linspace(2.5, 100, 40) * DAY)
    case.permeability *= np.random.default_rng(0).lognormal(sigma=layered, size=(case.porosity.size, 1))
    result = flood_result(case)
    result.fields = {name: np.linspace(first, last, 40) for name, (first, last) in result.fields.items()}
    with tempfile.TemporaryDirectory() as folder:
        run = saved_run(Path(folder), case, result)
        for name, work in {
            "metrics": lambda: metrics(case, result),
            "exports": lambda: write_exports(run.folder, case, result),
            "report": lambda: importlib.import_module("jutulgpt.reporting.report").write_report(run),
        }.items():
            start = time.process_time()
            work()
            print(f"{name}: {time.process_time() - start:.2f} s")


if __name__ == "__main__":
    main(tuple(map(int, sys.argv[1:])))
