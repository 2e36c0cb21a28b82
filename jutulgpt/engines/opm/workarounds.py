"""Keywords that Flow misreads or ignores, and whose effect can be had by leaving others out."""

from jutulgpt.engines.decks.deck import Deck
from jutulgpt.engines.decks.schedule import unconditional
from jutulgpt.formats.keywords import Keyword


def as_meant(deck: Deck) -> Deck:
    """Return the deck that means to Flow what this one means to Eclipse."""
    return _without_hysteresis(_until_exit(deck))


def _until_exit(deck: Deck) -> Deck:
    """Return the deck up to an EXIT outside any action, which Flow would take as an order not to start."""
    end = next((keyword for keyword in unconditional(deck) if keyword.name == "EXIT"), None)
    return deck.replaced({keyword: [] for keyword in deck.keywords[deck.keywords.index(end) :]}) if end else deck


def _without_hysteresis(deck: Deck) -> Deck:
    """Return the deck without its hysteresis if it has NOHYST, which overrides the HYSTER of SATOPTS."""
    if not deck.last("NOHYST"):
        return deck
    edits: dict[Keyword, list[Keyword]] = {keyword: [] for keyword in deck.all("EHYSTR", "WAGHYSTR", "HYST")}
    for options in deck.all("SATOPTS"):
        others = [item for record in options.records for item in record if item and item.upper() != "HYSTER"]
        edits[options] = [options.with_records([others], "Without HYSTER, as NOHYST asks")] if others else []
    return deck.replaced(edits)
