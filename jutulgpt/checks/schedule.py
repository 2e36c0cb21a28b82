"""Checks on the length of the run."""

from collections.abc import Iterator

import numpy as np

from jutulgpt.checks.scales import in_time
from jutulgpt.checks.wording import is_stated_with_unit
from jutulgpt.engines.case import Case
from jutulgpt.ledger.findings import Finding, error, warning
from jutulgpt.units.constants import DAY, YEAR


def duration_range(case: Case) -> Iterator[Finding]:
    """Report a run that is too short or too long. Days or years, read as seconds, leave a field less than a day."""
    span = float((np.ptp(case.grid.centroids, axis=0) + case.grid.extents.max(axis=0)).max())
    is_well_test = any(entry.key == "well_test.step_growth" for entry in case.ledger)
    if not case.duration > 0 or (np.diff(case.report_times, prepend=0) <= 0).any():
        yield error("duration_range", "The schedule has no steps, or steps that are not positive.")
    elif case.duration < DAY and span > 20 and not is_well_test and not is_stated_with_unit(case, "schedule.duration"):
        yield warning(
            "duration_range",
            f"The whole run lasts {in_time(case.duration)}, a short duration for a model {span:.0f} m across.",
        )
    elif case.duration > 1e5 * YEAR:
        yield warning("duration_range", f"The run lasts {in_time(case.duration)}. Were its steps converted twice?")
