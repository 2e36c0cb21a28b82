"""History matching: fitting ledger values to observed well data, and saying which of them the data leave open."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

from jutulgpt.limits import MAX_MEMBERS
from jutulgpt.studies.options import StudyOptions, option


@dataclass(frozen=True)
class Options(StudyOptions):
    failure = "unless the fitted run is valid and matches them"

    data: Path | None = option(  # noqa: RUF009
        None,
        "Observed well data as CSV: well, time or date, and quantities with units.",
        "CSV",
        is_required=True,
        sent_as="observations",
    )
    fit: tuple[str, ...] = option(
        (),
        "What to fit [permeability and porosity].",
        "KEY[=RANGE]",
        has_ranges=True,
        examples=("rock.permeability[*]", "regions.north.permeability_multiplier", "fluid.oil.viscosity=2..10 cP"),
    )
    noise: float | None = option(
        None, "The error of each observation [0.05 on rates, 0.01 on pressures].", "FRACTION", gt=0, lt=1
    )
    start: datetime | None = option(None, "The run's first day, where the data have dates.", "YYYY-MM-DD")  # noqa: RUF009
    dates: Literal["dmy", "mdy"] | None = option(None, "The order in dates, where the file leaves it open.")
    decimal: Literal["point", "comma"] | None = option(None, "The decimal mark, where the file leaves it open.")
    members: int | None = option(None, "Runs in each round of the smoother [16].", "N", ge=4, le=MAX_MEMBERS)
    iterations: int = option(4, "Rounds of the smoother.", "N", ge=1, le=20)
    seed: int = option(0, "The seed of the sampling.", "N", ge=0)
