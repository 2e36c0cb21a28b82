"""Shorthands for the schedule and its periods."""

from typing import Literal

from jutulgpt.spec import controls
from jutulgpt.spec.fields import DataFile, Name, Part, about
from jutulgpt.spec.inputs.controls import Rates, Shared


class RoleInPeriod(controls.Control, Shared):
    pass


class Period(Part):
    kind: Literal["injector", "producer", "shut"] = about("", "What every well does in the period.")
    injector: RoleInPeriod
    producer: RoleInPeriod
    wells: dict[Name, Rates]


class Schedule(Part):
    report_step: float = about("s", "Length of a report step.", "positive")
    seasonal: bool = about("", "Storage: each year the wells inject, rest, produce and rest.", glossary="explained")
    injection_time: float = about("s", "Time after which the injectors are shut.", "positive", glossary="explained")
    monitoring_time: float = about(
        "s", "Time that is simulated after the injectors are shut.", "positive", glossary="explained"
    )
    end_date: str = about("", "The date on which the run ends.", glossary="hidden")
    events_file: DataFile | None = about("", "A table of events, as CSV or xlsx.", glossary="hidden")
    history_file: DataFile | None = about(
        "", "A table of the rates that wells follow, as CSV or xlsx.", glossary="hidden"
    )
    periods: dict[Name, Period] = about("", "Shorthands for each period.", glossary="hidden")
