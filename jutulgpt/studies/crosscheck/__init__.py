"""The same case on the other simulators."""

from dataclasses import dataclass
from pathlib import Path

from jutulgpt.studies.options import StudyOptions, option


@dataclass(frozen=True)
class Options(StudyOptions):
    failure = "unless they agree"
    changes_engine = True

    tolerance: float = option(0.01, "The largest difference that is agreement.", "FRACTION", gt=0, lt=1)
    against: Path | None = option(None, "A run that another simulator has already made.", "RUN", is_run=True)  # noqa: RUF009
