"""What a deck must have before Flow can be started on it. Flow's own words for these gaps do not name them."""

from jutulgpt.engines.decks.deck import Deck
from jutulgpt.engines.decks.fluids import PVT_KEYWORDS
from jutulgpt.engines.decks.schedule import Schedule, read_schedule
from jutulgpt.errors import UsageError

_OTHER_PVT = ("CO2STORE", "H2STORE", "PVCO", "PVZG", "PVTGW", "PVTWSALT")
_CURVES = ("SWOF", "SGOF", "SLGOF", "SWFN", "SGFN", "SGWFN", "WSF", "SWOFLET", "SGOFLET")


def solvable_schedule(deck: Deck) -> Schedule:
    """Return the deck's schedule, or raise UsageError for the first thing that a solve needs and the deck lacks."""
    if not deck.phases:
        raise UsageError(f"{deck.name} has no phase. Put WATER, OIL or GAS in its RUNSPEC section.")
    needs: dict[str, tuple[str, ...]] = {}
    if not deck.last(*_OTHER_PVT):
        needs = {f"PVT data for its {phase}": PVT_KEYWORDS[phase] for phase in deck.phases}
        needs["surface densities"] = ("DENSITY", "GRAVITY")
    for what, names in needs.items():
        if not deck.last(*names):
            raise UsageError(f"{deck.name} has no {what}. Put {' or '.join(names)} in its PROPS section.")
    if len(deck.phases) > 1 and not deck.last(*_CURVES):
        raise UsageError(f"{deck.name} has no saturation tables. Put SWOF, SGOF or their like in its PROPS section.")
    if not (schedule := read_schedule(deck)).times:
        raise deck.all("SCHEDULE")[0].fault("has no TSTEP or DATES, so there is nothing to solve")
    return schedule
