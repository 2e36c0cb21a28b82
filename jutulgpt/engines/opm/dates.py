"""Times in a run, as a deck's author would write them."""

from datetime import timedelta

from jutulgpt.engines.decks.deck import Deck
from jutulgpt.engines.decks.schedule import Schedule


def when(deck: Deck, schedule: Schedule, seconds: float) -> str:
    """Return a phrase such as "on 1 Mar 2020 (day 60)". A deck without START has no date."""
    unit = deck.units["time"]
    elapsed = f"{unit.shown} {seconds / unit.factor:.6g}"
    if not deck.last("START"):
        return f"at {elapsed}"
    date = schedule.start + timedelta(seconds=round(seconds))
    return f"on {date.day} {date:%b %Y} ({elapsed})"
