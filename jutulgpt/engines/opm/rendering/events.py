"""Events as keywords, for the schedule of a rendered deck or of a user's own."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np

from jutulgpt.engines.decks.deck import Deck
from jutulgpt.engines.decks.schedule import read_schedule, well_records
from jutulgpt.engines.opm.rendering.text import Record, array, listing
from jutulgpt.errors import UnclearError
from jutulgpt.formats.keywords import Keyword
from jutulgpt.spec.controls import Control
from jutulgpt.spec.events import SAME_TIME, SetControl
from jutulgpt.spec.fluid_systems import PhaseName
from jutulgpt.units.systems import Units

_PRODUCER_RATES = ("ORAT", "WRAT", "GRAT", "LRAT")


def control_keywords(events: Sequence[SetControl], phases: Collection[PhaseName], units: Units) -> Iterator[str]:
    """Yield the keywords for events that happen at one time, in a deck that has these phases and units."""
    rates = " or ".join(dict.fromkeys(units[name].shown.replace("^", "") for name in ("liquid_rate", "gas_rate")))
    pressure = units["pressure"].shown
    if injectors := [_injector(event, units) for event in events if event.control.kind == "injector"]:
        about = f"Name, phase, status, control, surface {rates}, 1*, BHP in {pressure} (1* is no limit)"
        yield listing("WCONINJE", about, injectors)
    if producers := [_producer(event, phases, units) for event in events if event.control.kind == "producer"]:
        about = f"Name, status, control, surface {rates} of oil, water, gas and liquid, 1*, BHP in {pressure}"
        yield listing("WCONPROD", about, producers)


def report_steps(steps: Sequence[float], units: Units) -> str:
    """Return a TSTEP with steps that are given in seconds."""
    unit = units["time"]
    return array("TSTEP", f"Report steps, {unit.shown}s", np.round(np.divide(steps, unit.factor), 14))


def with_event(deck: Deck, event: SetControl) -> Deck:
    """Return the deck with the event in its schedule. A report step in which the event falls is split there."""
    schedule = read_schedule(deck)
    margin = SAME_TIME * schedule.duration
    clock = next((keyword for keyword, end in schedule.clocks.items() if end > event.time + margin), None)
    if clock is None or event.time < 0:
        raise UnclearError(f"The new control of {event.well} starts outside the schedule of {deck.name}.")
    earlier = deck.keywords[: deck.keywords.index(clock)]
    if event.well not in {name for each in earlier if each.name == "WELSPECS" for _, name in well_records(each)}:
        raise UnclearError(f"{deck.name} has no well {event.well} at the time of its new control.")
    texts = list(control_keywords([event], deck.phases, deck.units))
    end = schedule.clocks[clock]
    start = max((time for time in schedule.clocks.values() if time < end), default=0.0)
    if event.time <= start + margin:
        return deck.replaced({clock: [*map(_added, texts), clock]})
    before = [start, *(time for time in schedule.times if start < time < event.time - margin), event.time]
    after = [event.time, *(time for time in schedule.times if event.time + margin < time <= end)]
    first, rest = (report_steps(np.diff(times).tolist(), deck.units) for times in (before, after))
    return deck.replaced({clock: [_added(text) for text in (first, *texts, rest)]})


def _added(text: str) -> Keyword:
    return Keyword(text.partition("\n")[0], f"{text}\n", section="SCHEDULE")


def _rate_and_pressure(control: Control, counted: str, units: Units) -> tuple[float | None, float | None]:
    """Return both in the deck's units. Whichever of the two is not the target is the limit."""
    rate, pressure = {
        "rate": (control.rate, control.bhp_limit),
        "bhp": (control.rate_limit, control.bhp),
        "shut": (None, None),
    }[control.control]
    rate_unit = units["gas_rate" if counted == "gas" else "liquid_rate"]
    return rate and rate / rate_unit.factor, pressure and pressure / units["pressure"].factor


def _status(control: Control) -> str:
    return "SHUT" if control.control == "shut" else "OPEN"


def _injector(event: SetControl, units: Units) -> Record:
    control = event.control
    rate, pressure = _rate_and_pressure(control, control.phase, units)
    mode = "RATE" if control.control == "rate" else "BHP"
    return [event.well, control.phase.upper(), _status(control), mode, rate, None, pressure]


def _producer(event: SetControl, phases: Collection[PhaseName], units: Units) -> Record:
    control = event.control
    counted: str = control.phase
    if counted == "total":
        counted = "liquid" if len(phases) > 1 else next(iter(phases))
    rate, pressure = _rate_and_pressure(control, counted, units)
    mode = f"{counted[0].upper()}RAT"
    rates = [rate if mode == other else None for other in _PRODUCER_RATES]
    return [event.well, _status(control), mode if control.control == "rate" else "BHP", *rates, None, pressure]
