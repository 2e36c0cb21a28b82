"""The one file that Flow really reads: the user's physics, with the output that our checks need."""

import bisect
import itertools
import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from jutulgpt.engines.decks.cells import CellArrays
from jutulgpt.engines.decks.curves import gives_gas_pressure
from jutulgpt.engines.decks.deck import BINARY_FILES, Deck
from jutulgpt.engines.decks.ledger import AQUIFERS
from jutulgpt.engines.opm.actions import wells_reperforated
from jutulgpt.engines.opm.boundaries import block_vectors, outer_faces
from jutulgpt.engines.opm.phases import absent_phases, with_absent_phases
from jutulgpt.engines.opm.tracers import deck_tracers, tracer_vectors
from jutulgpt.formats.keywords import Keyword, added
from jutulgpt.formats.scanner import write_keyword_file

NAME = "CASE"
SHORTEST_STEP = 1e-12
"""This is in the deck's unit of time. At the shortest step of TUNING, Eclipse goes on but Flow gives up."""
_PLACE = re.compile(rf"(?:\S*/)?{NAME}\.DATA'?,? (?:at )?line:? ?(\d+)")
_OUTPUT_CONTROLS = re.compile(
    r"RPT\w*|(UNIF|FMT|MULT)OUTS?|(NO)?(ECHO|WARN)|TITLE|INIT|GRIDFILE|NOGGF|SUMTHIN|NOSIM|MESSAGES|WRFT(PLT)?|SAVE"
)
_GROUP_VECTORS = {
    "GCONPROD": ("MCTP", *(f"{letter}PR{target}" for letter in "OWGL" for target in ("", "T"))),
    "GCONINJE": ("MCTW", "MCTG", "WIR", "WIRT", "GIR", "GIRT"),
}


@dataclass(frozen=True)
class WorkingCopy:
    path: Path
    keywords: list[Keyword]
    first_lines: list[int]

    def origin(self, line: int) -> tuple[Keyword, int]:
        """Return the keyword at a line of the copy, and that line's number in the user's file."""
        index = max(bisect.bisect_right(self.first_lines, line) - 1, 0)
        return self.keywords[index], self.keywords[index].line + line - self.first_lines[index]

    def with_places(self, message: str) -> str:
        """Return one of Flow's messages with the user's own files and lines in place of the copy's."""
        return _PLACE.sub(self._place, message)

    def _place(self, match: re.Match[str]) -> str:
        keyword, line = self.origin(int(match[1]))
        return f"{keyword.file}, line {line} ({keyword.name})" if keyword.file else keyword.place


def retries_wells(deck: Deck) -> bool:
    """Return whether the copy tells Flow to try again a well that once could not flow, which it would shut for good."""
    return not deck.last("WTEST", "VFPPROD", "VFPINJ")


def lacks_grid_file(deck: Deck) -> bool:
    """Return whether Flow cannot write the grid in this deck's units."""
    return deck.last("PVT-M") is not None


def write_working_copy(deck: Deck, folder: Path) -> WorkingCopy:
    edits: dict[Keyword, list[Keyword]] = {
        keyword: []
        for keyword in deck.keywords
        if keyword.section == "SUMMARY" or _OUTPUT_CONTROLS.fullmatch(keyword.name)
    }
    for number, keyword in enumerate(deck.all(*BINARY_FILES)):
        source = deck.files[deck.links[keyword]]
        shutil.copyfile(source, folder / (name := f"FILE{number}{source.suffix}"))
        edits[keyword] = [keyword.with_records([[name, *keyword.records[0][1:]]], "A copy")]
    for keyword in deck.all("TUNING"):
        first, *rest = keyword.records or [[]]
        steps = [keyword.item(0), keyword.item(1), SHORTEST_STEP, *first[3:]]
        edits[keyword] = [keyword.with_records([steps, *rest], "With no shortest step")]
    if retries_wells(deck):
        retry = added("WTEST", ["*", SHORTEST_STEP, "P"], [], section="SCHEDULE")
        edits |= {keyword: [keyword, retry] for keyword in deck.all("WELSPECS") if any(keyword.records)}
    schedule = deck.all("SCHEDULE")[0]
    edits[schedule] = [schedule, added("RPTRST", _restart_arrays(deck, first=False), section="SCHEDULE")]
    keywords = (
        with_absent_phases(deck)
        .replaced(edits)
        .extended("GRID", [added("INIT"), added("GRIDFILE", [0, 0 if lacks_grid_file(deck) else 1])])
        .extended("SOLUTION", [added("RPTRST", _restart_arrays(deck, first=True))])
        .extended("SUMMARY", _summary_vectors(deck))
        .keywords
    )
    path = folder / f"{NAME}.DATA"
    write_keyword_file(path, "".join(keyword.text for keyword in keywords))
    lengths = (keyword.text.count("\n") for keyword in keywords)
    return WorkingCopy(path, keywords, list(itertools.accumulate(lengths, initial=1))[:-1])


def _restart_arrays(deck: Deck, first: bool) -> list[str]:
    """Return the items of RPTRST for the first state or for the later ones. A request holds until it is set to zero."""
    always = ["DEN"]
    if gives_gas_pressure(deck):
        always.append("PCGW")
    if deck.last("CO2STORE") or deck_tracers(deck):
        always.append("FIP")
    at_start = ["FIP", "VISC", *(f"{name}{phase[0].upper()}" for phase in deck.phases for name in ("B", "KR"))]
    if "oil" in deck.phases:
        at_start += ["PCOW", "PCOG"]
    return ["BASIC=2", *always, *(f"{name}={int(first)}" for name in at_start if name not in always)]


def _summary_vectors(deck: Deck) -> Iterator[Keyword]:
    letters = [phase[0].upper() for phase in deck.phases]
    in_place = [f"F{phase[0].upper()}IP" for phase in (*deck.phases, *absent_phases(deck))]
    yield from (added(name) for name in ("TIMESTEP", "FPRP", *in_place))
    if deck.last("WELSPECS"):
        rates = [f"W{letter}{way}R" for letter in (*letters, "V") for way in "IP"]
        targets = [f"{rate}T" for rate in (*rates, "WLPR")]
        observed = [f"W{letter}{way}RH" for letter in letters for way in "IP"]
        states = ["WBHP", "WBHPT", "WTHP", "WMCTL", "WSTAT", "WEFFG"]
        yield from (added(name, []) for name in (*states, *rates, *targets, *observed))
    if reperforated := wells_reperforated(deck):
        yield from (added(name, *([pattern] for pattern in reperforated), []) for name in ("CTFAC", "CPR"))
    for keyword, vectors in _GROUP_VECTORS.items():
        for vector in vectors if deck.last(keyword) else ():
            yield from (added(f"F{vector}"), added(f"G{vector}", []))
    if deck.last(*AQUIFERS):
        yield added("AAQR", [])
    if deck.last("BCPROP"):
        faces = [group.ijk for group in outer_faces(deck, CellArrays(deck).active)]
        cells = np.unique(np.concatenate([np.empty((0, 3), dtype=int), *faces]), axis=0) + 1
        yield from (added(name, *cells.tolist(), []) for name in block_vectors(deck))
    yield from tracer_vectors(deck)
