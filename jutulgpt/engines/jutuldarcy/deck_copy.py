"""The one file that JutulDarcy reads of a deck: its model, without the keywords that would only stop the parser."""

from pathlib import Path

from jutulgpt.engines.decks.deck import read_deck
from jutulgpt.engines.jutuldarcy.decks import is_left_out


def write_working_copy(program: Path, folder: Path) -> Path:
    """Write the copy under the deck's own name. Comments that are not UTF-8 lose their odd bytes."""
    deck = read_deck(program)
    text = "".join(keyword.text for keyword in deck.keywords if not is_left_out(deck, keyword))
    (copy := folder / program.name).write_text(text, encoding="utf-8", errors="replace")
    return copy
