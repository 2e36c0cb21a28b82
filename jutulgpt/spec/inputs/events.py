"""Shorthands for events and groups."""

from jutulgpt.spec.fields import Interval, Part, Span, about
from jutulgpt.spec.inputs.controls import Rates


class Event(Rates):
    """With a group, the rate of a phase is the group's target, and with wells it is each well's."""

    date: str = about("", "The date of the event, counted from `schedule.start_date`.")
    when: str = about("", "The condition in words, as in 'P1 water cut > 95 %'.")
    layers: Span = about("1", "First and last geological layer that is open from then on.", "positive")
    cell: Span = about("1", "i, j of the well that is drilled.", "positive")
    position: Interval = about("m", "x, y of the well that is drilled.")
    water_injection_rate: float = about("m^3/s", "The group's new target for injecting water.", "positive")
    gas_injection_rate: float = about("m^3/s", "The group's new target for injecting gas.", "positive")
    voidage_replacement: float = about("1", "The group's new voidage replacement ratio.", "positive")
    reinjection: float = about("1", "The new share that the group reinjects.", "positive")


class Group(Part):
    gas_injection_mass_rate: float = about("kg/s", "Mass rate that the gas injectors share.", "positive")
