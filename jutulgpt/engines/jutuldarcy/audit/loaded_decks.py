"""Decks that a script reads for itself. One that is the program is judged before it gets here."""

from collections.abc import Iterator
from pathlib import Path

from jutulgpt.engines.decks.deck import read_deck
from jutulgpt.engines.jutuldarcy.audit.trace import Trace
from jutulgpt.engines.jutuldarcy.decks import unsupported_in_deck
from jutulgpt.errors import UsageError
from jutulgpt.ledger.findings import Finding, not_checked

_READS_A_DECK = ("setup_case_from_data_file", "simulate_data_file", "parse_data_file")


def _decks(trace: Trace) -> list[Path]:
    names = [call.arguments[0] for call in trace.named(*_READS_A_DECK) if call.arguments]
    paths = dict.fromkeys(trace.program.parent / name for name in names if isinstance(name, str))
    return [path for path in paths if path != trace.program]


def deck_faults(trace: Trace) -> Iterator[Finding]:
    decks = _decks(trace)
    if not decks and trace.program.suffix.lower() != ".data":
        reader = next(call for call in trace.calls if call.reads_a_case)
        message = f"The input of {reader} is no deck file, so it was not searched for what JutulDarcy ignores."
        yield not_checked("unsupported_keyword", message)
    for deck in decks:
        try:
            yield from unsupported_in_deck(deck)
        except UsageError as problem:
            message = f"{deck.name} could not be searched for ignored keywords: {problem}"
            yield not_checked("unsupported_keyword", message)


def deck_files(trace: Trace) -> Iterator[Path]:
    for deck in _decks(trace):
        try:
            yield from read_deck(deck).files.values()
        except UsageError:
            yield deck
