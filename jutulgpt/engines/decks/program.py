"""An Eclipse deck as a program."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from jutulgpt.engines.decks.changes import apply_changes, asked_of_schedule
from jutulgpt.engines.decks.deck import Deck, read_deck
from jutulgpt.engines.decks.findings import deck_checks, deck_findings
from jutulgpt.engines.decks.ledger import deck_ledger
from jutulgpt.engines.program import NotPortableError, PreparedProgram, Program, is_absolute
from jutulgpt.engines.schedule_edits import ScheduleEdits
from jutulgpt.ledger.edits import Value
from jutulgpt.ledger.entries import Entry

_FIXES = {
    "permeability_range": "Give PERMX, PERMY and PERMZ in mD, and check any MULTIPLY of them.",
    "viscosity_range": "Give it in cP, and check the order of the columns in the PVT keywords.",
    "density_range": (
        "Check DENSITY (oil, water, gas) against the unit keyword: kg/m³ under METRIC, lb/ft³ under FIELD."
    ),
    "compressibility_range": "Check ROCK, PVTW and PVCDO, which take it per bar under METRIC and per psi under FIELD.",
    "pressure_range": "Give it in bar under METRIC and in psi under FIELD, and check its place in the record.",
    "temperature_range": "Give it in °C under METRIC and in °F under FIELD.",
    "duration_range": "Check TSTEP, which is in days (hours under LAB), and DATES.",
    "rate_range": "Check the rate in WCONINJE or WCONPROD against the unit keyword, and the connections in COMPDAT.",
    "well_never_flows": "Open it in WCONPROD or WCONINJE, with open connections in COMPDAT.",
    "fracture_pressure": "Inject less, add wells, or lower the pressure limit in item 7 of WCONINJE.",
    "oil_inflow": "For an aquifer, make the face DIRICHLET with WATER in BCPROP, and check SOURCE.",
}


class EclipseDeck(Program):
    fixes = _FIXES

    @cached_property
    def _deck(self) -> Deck:
        return read_deck(self.path)

    def ledger(self) -> list[Entry]:
        return deck_ledger(self._deck)

    def prepare(self, edits: Mapping[str, Value], folder: Path) -> PreparedProgram:
        deck, edited = apply_changes(self._deck, edits)
        return PreparedProgram(deck.save(folder), deck_ledger(deck), edited, deck_findings(deck), deck_checks(deck))

    def asked_of_schedule(self, edits: Mapping[str, Value]) -> ScheduleEdits:
        return asked_of_schedule(self._deck, edits)

    def copy(self, folder: Path) -> Path:
        return self._deck.save(folder)

    def unconfined_files(self) -> list[Path]:
        return list(self._deck.files.values())

    def files_to_send(self) -> list[Path]:
        if any(map(is_absolute, self._deck.links.values())):
            raise NotPortableError("it includes a file by an absolute path")
        return [self.path, *self._deck.files.values()]
