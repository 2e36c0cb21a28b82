"""What `optimize` gives."""

from pydantic import BaseModel

from jutulgpt.reporting.page import Table
from jutulgpt.reporting.units import Units
from jutulgpt.studies.outcome import InRun, Outcome


class OptimisedControl(BaseModel):
    key: str
    before: float
    value: float
    low: float
    high: float
    shown: tuple[str, str, str]
    """The value before, the optimised one and the range, in the user's units."""


class Optimum(Outcome):
    objective: str
    before: float
    after: float | None = None
    """The objective in the confirming run, or None if no such run is valid and within the limits."""
    change: float | None = None
    controls: list[OptimisedControl] = []
    limits: dict[str, tuple[str, str]] = {}
    """What each limited result was before and is after."""
    converged: bool = False
    optimised_run: InRun | None = None

    @property
    def succeeded(self) -> bool:
        return self.after is not None

    def tables(self, units: Units) -> list[Table]:
        settings = [(setting.key, *setting.shown) for setting in self.controls]
        return [
            Table("Controls", ("Key", "Before", "Optimised", "Range"), settings, keyed=True),
            Table("Limits", ("Limit", "Before", "Optimised"), [(name, *both) for name, both in self.limits.items()]),
        ]
