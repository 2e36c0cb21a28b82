"""An event as a spec states it. `timeline` writes it out as the changes and triggers of `events`."""

from collections.abc import Collection
from typing import Literal

from jutulgpt.spec.conditions import Condition
from jutulgpt.spec.controls import KIND_SPELLINGS, MODE_SPELLINGS, Kind, Mode, Stream
from jutulgpt.spec.fields import Part, Span, about
from jutulgpt.spec.groups import GroupTargets

Verb = Literal["drill", "open", "reopen", "shut", "convert", "change", "perforate", "stop"]
_VERBS = {
    "drill": "add start new_well infill online on_stream onstream",
    "shut": "shut_in shutin close abandon plug p&a",
    "reopen": "re_open restart",
    "change": "set control change_control set_control set_rate change_rate skin set_skin change_skin stimulate "
    "workover work_over stimulation acid acidize acidise",
    "convert": "conversion",
    "perforate": "reperforate re_perforate recomplete re_complete recompletion",
    "stop": "stop_run stop_the_run end end_run exit",
}
_SPELLINGS = {word: verb for verb, words in _VERBS.items() for word in words.split()}
_CLUES: dict[Verb, tuple[str, ...]] = {
    "drill": ("cell", "position"),
    "convert": ("kind",),
    "perforate": ("perforations", "layers"),
}
_SAYING_NOTHING = ("at", "date", "when", "condition", "wells", "group", "cost")


def implied_action(stated: Collection[str]) -> tuple[Verb, str] | None:
    """Return the action of an event that states these keys but no action, with the key that shows it."""
    clues = [(verb, name) for verb, names in _CLUES.items() for name in names if name in stated]
    others: list[tuple[Verb, str]] = [
        ("change", name) for name in stated if name.partition(".")[0] not in _SAYING_NOTHING
    ]
    return next(iter(clues + others), None)


class StatedEvent(Part):
    """What happens to some wells, to a group or to the run, at a time or on a condition.

    What the event does not state of a well's control stays as it was, unless the well is converted.
    """

    at: float | None = about("s", "Time of the event.", "not_negative")
    condition: Condition | None = about("", "The event happens once, after the first step at whose end this holds.")
    action: Verb = about(
        "",
        "What happens. A well is shut until it is drilled or first opened; `stop` ends the run.",
        spellings=_SPELLINGS,
    )
    wells: list[str] | None = about("", "The wells that it happens to.")
    kind: Kind | None = about("", "What a converted well becomes.", spellings=KIND_SPELLINGS)
    control: Mode | None = about("", "What the wells are held to from then on.", spellings=MODE_SPELLINGS)
    phase: Stream | None = about("", "What an injector injects from then on, or what a producer's rate counts.")
    rate: float | None = about("m^3/s", "New target rate at the surface.", "positive")
    reservoir_rate: float | None = about("m^3/s", "New target rate in the reservoir.", "positive")
    bhp: float | None = about("Pa", "New target bottom-hole pressure.", "positive")
    thp: float | None = about("Pa", "New target tubing-head pressure.", "positive")
    rate_limit: float | None = about("m^3/s", "New highest surface rate.", "positive")
    bhp_limit: float | None = about("Pa", "New limit on the bottom-hole pressure.", "positive")
    thp_limit: float | None = about("Pa", "New limit on the tubing-head pressure.", "positive")
    uptime: float | None = about("1", "New share of the time for which the wells flow.", "share", shown_in="%")
    composition: str | None = about("", "The gas that is injected from then on.")
    temperature: float | None = about("K", "New temperature of the injected water.", "positive")
    perforations: Span | None = about("1", "First and last cell from the top that is open from then on.", "positive")
    skin: float | None = about("1", "New skin factor.")
    cost: float | None = about("USD", "Capital that is spent when the event happens.", "not_negative", shown_in="MMUSD")
    group: str | None = about("", "The group whose targets change.")
    targets: GroupTargets | None = about("", "A new target replaces the group's one to produce, or to inject.")
