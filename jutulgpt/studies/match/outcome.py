"""What `match` gives."""

from pydantic import BaseModel

from jutulgpt.reporting.page import Table
from jutulgpt.reporting.units import Units
from jutulgpt.reporting.values import number
from jutulgpt.studies.outcome import InRun, Outcome

ACCEPTABLE = 2.0
"""The largest misfit that is a match, in standard deviations."""


class FittedValue(BaseModel):
    """One fitted parameter, in SI units, or as factors where the run has no one number for the key."""

    key: str
    is_factor: bool
    value: float
    interval: tuple[float, float]
    """The 95 % interval, as far as the run is linear around the fit."""
    spread_kept: float
    """The spread after the fit over that before it."""
    determined: bool
    shown: tuple[str, str, str]
    """The value before, the fitted one and its interval, in the user's units."""


class Match(Outcome):
    misfit_before: float
    misfit_after: float | None = None
    """Both misfits are root mean squares, in standard deviations of the observations."""
    misfits: dict[str, tuple[float, float]] = {}
    """The misfit of each series, before and after the fit."""
    parameters: list[FittedValue] = []
    undetermined: list[str] = []
    left_out: dict[str, str] = {}
    fitted_run: InRun | None = None

    @property
    def succeeded(self) -> bool:
        return self.misfit_after is not None and self.misfit_after <= ACCEPTABLE

    def tables(self, units: Units) -> list[Table]:
        estimates = [(e.key, *e.shown, "yes" if e.determined else "no") for e in self.parameters]
        misfits = [(name, number(before, 3), number(after, 3)) for name, (before, after) in self.misfits.items()]
        return [
            Table("Parameters", ("Key", "Before", "Fitted", "95 % interval", "Determined"), estimates, keyed=True),
            Table("Misfit, in standard deviations", ("Series", "Before", "After"), misfits),
            Table("Left out", ("What", "Why"), list(self.left_out.items()), explained=True),
        ]
