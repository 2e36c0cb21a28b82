"""The finer runs of a refinement study."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from jutulgpt.engines.packing import Floats
from jutulgpt.ledger.edits import Scale
from jutulgpt.ledger.entries import by_key
from jutulgpt.limits import MAX_CELLS
from jutulgpt.reporting.outline import is_from_spec
from jutulgpt.runs.record import Run
from jutulgpt.studies.variations import Variation

USUAL_MOST_CELLS = 30_000
_SPLITS = ((3, 5), (3,), (2,))
"""The series of splits, best first. An odd split leaves each well where it was, at the centre of its old cell."""
_SHORTENINGS = (2, 4)


@dataclass
class FinerRun:
    variation: Variation
    split: int = 1
    """The number of parts of a cell along each axis that has more than one cell."""


def usual_step(ends: Floats) -> float:
    """Return the mean step in s, weighted by the steps' lengths so that short first steps count for little."""
    steps = np.diff(ends, prepend=0.0)
    return float(steps @ steps / steps.sum())


def finer_time_runs(run: Run) -> list[FinerRun]:
    return [FinerRun(Variation(f"steps / {n}", values)) for n in _SHORTENINGS if (values := _shorter_steps(run, n))]


def finer_grid_runs(run: Run, most_cells: int | None, with_time: bool) -> list[FinerRun]:
    """Return the runs on finer grids. There are none without a spec, or where no split fits the limit."""
    if not is_from_spec(run):
        return []
    plan = by_key(run.plan)
    cells, refinement = plan["grid.cells"].value, plan["grid.refinement"].value
    axes, count = sum(n > 1 for n in cells), math.prod(cells)
    most = min(most_cells or max(USUAL_MOST_CELLS, count * 2**axes), MAX_CELLS)
    levels = []
    for split in next((splits for splits in _SPLITS if axes and count * splits[-1] ** axes <= most), ()):
        values = {"grid.refinement": [old * split if n > 1 else old for old, n in zip(refinement, cells, strict=True)]}
        label = f"cells and steps / {split}" if with_time else f"cells / {split}"
        levels.append(FinerRun(Variation(label, values | (_shorter_steps(run, split) if with_time else {})), split))
    return levels


def _shorter_steps(run: Run, times: int) -> dict[str, Any]:
    """Return the values that shorten the steps that the solver really took, which may be far below its limit."""
    assert run.case and run.result
    longest = usual_step(run.result.times) / times
    if is_from_spec(run):
        if growth := by_key(run.plan).get("well_test.step_growth"):
            return {growth.key: growth.value / times}
        return {"solver.max_step": longest}
    if "schedule.report_steps" in run.case.changeable:
        parts = max(times, round(usual_step(run.case.report_times) / longest))
        return {"schedule.report_steps": Scale(parts)}
    return {"solver.max_step": longest} if "solver.max_step" in run.case.changeable else {}
