"""Shorthands for the schedule and its periods."""

from typing import Literal

from jutulgpt.spec import controls
from jutulgpt.spec.fields import Name, Part, about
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
    periods: dict[Name, Period] = about("", "Shorthands for each period.", glossary="hidden")
