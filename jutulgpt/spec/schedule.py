"""How long a spec runs, its periods and its totals."""

from jutulgpt.spec.controls import Control
from jutulgpt.spec.fields import Name, Part, about
from jutulgpt.spec.ranges import times

_PROJECT_LENGTHS = times(0.5, 2, "short to long projects")


class Period(Part):
    duration: float = about("s", "Length of the period.", "positive", plausible=_PROJECT_LENGTHS)
    cyclic: bool = about(
        "", "Whether the period is part of the cycle that repeats.", assumed=(True, "all periods repeat together")
    )
    wells: dict[Name, Control] = about("", "The controls that are not as in the first period.", default={})


class Schedule(Part):
    """Periods and cycles are shorthands. `timeline.event_schedule` gives the events that they come to."""

    duration: float = about("s", "Simulated time.", "positive", plausible=_PROJECT_LENGTHS)
    start_date: str | None = about("", "The date on which the run starts, as in 2027-01-31.", glossary="hidden")
    periods: dict[Name, Period] = about(
        "", "In order; empty where the controls never change.", default={}, glossary="hidden"
    )
    cycles: int = about("1", "How often the cyclic periods run.", "positive")
    steps: int = about("1", "Report steps; period ends and snapshots can add some.", "positive", role="numerical")
    snapshots: list[float] | None = about(
        "s", "Times at which maps are wanted.", "positive", role="numerical", glossary="explained"
    )
    snapshot_pore_volumes: list[float] | None = about(
        "1", "Pore volumes injected at each snapshot.", "positive", role="numerical", glossary="explained"
    )


class Targets(Part):
    """Totals over all injectors and the whole run. They set the rate or the duration where that is not given."""

    pore_volumes_injected: float | None = about(
        "1",
        "Pore volumes to inject, measured at the fluid's initial reservoir density.",
        "positive",
        glossary="explained",
    )
    injected_mass: float | None = about("kg", "Mass to inject.", "positive")
    injected_volume: float | None = about("m^3", "Surface volume to inject.", "positive")
