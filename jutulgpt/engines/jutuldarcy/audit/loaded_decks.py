"""Decks that a script reads for itself. One that is the program is judged before it gets here."""

from collections.abc import Iterator
from pathlib import Path

from jutulgpt.engines.decks.deck import read_deck
from jutulgpt.engines.jutuldarcy.audit.trace import Trace
from jutulgpt.engines.jutuldarcy.decks import unsupported_in_deck
from jutulgpt.errors import UsageError
from jutulgpt.ledger.findings import Finding, warning

_READS_A_DECK = ("setup_case_from_data_file", "simulate_data_file", "parse_data_file")


def _decks(trace: Trace) -> list[Path]:
    names = [call.arguments[0] for call in trace.named(*_READS_A_DECK) if call.arguments]
    paths = dict.fromkeys(trace.program.parent / name for name in names if isinstance(name, str))
    return [path for path in paths if path != trace.program]


def deck_faults(trace: Trace) -> Iterator[Finding]:
    for deck in _decks(trace):
        try:
            yield from unsupported_in_deck(deck)
        except UsageError as problem:
            yield warning("unchecked_deck", f"{deck.name} could not be searched for ignored keywords: {problem}")


def deck_files(trace: Trace) -> Iterator[Path]:
    for deck in _decks(trace):
        try:
            yield from read_deck(deck).files.values()
        except UsageError:
            yield deck
