"""The numerical error of a run's results, from finer cells and shorter time steps on the same engine."""

from dataclasses import dataclass
from typing import Literal

from jutulgpt.studies.options import StudyOptions, option


@dataclass(frozen=True)
class Options(StudyOptions):
    only: Literal["grid", "time"] | None = option(None, "Refine the cells alone, or the time steps alone.")
    max_cells: int | None = option(None, "The largest grid [30000, or what halving the cells takes].", "N", ge=1)
