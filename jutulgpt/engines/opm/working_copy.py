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
from jutulgpt.engines.decks.deck import BINARY_FILES, Deck
from jutulgpt.engines.decks.keywords import Keyword, added
from jutulgpt.engines.decks.ledger import AQUIFERS, has_capillary_pressure
from jutulgpt.engines.opm.boundaries import outer_faces
from jutulgpt.engines.opm.phases import absent_phases, with_absent_phases

NAME = "CASE"
_OUTPUT_CONTROLS = re.compile(
    r"RPT\w*|(UNIF|FMT|MULT)OUTS?|(NO)?(ECHO|WARN)|TITLE|INIT|GRIDFILE|NOGGF|SUMTHIN|NOSIM|MESSAGES|WRFT(PLT)?|SAVE"
)


@dataclass(frozen=True)
class WorkingCopy:
    path: Path
    keywords: list[Keyword]
    first_lines: list[int]

    def origin(self, line: int) -> tuple[Keyword, int]:
        """The keyword at a line of the copy, and that line's number in the user's file."""
        index = max(bisect.bisect_right(self.first_lines, line) - 1, 0)
        return self.keywords[index], self.keywords[index].line + line - self.first_lines[index]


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
    schedule = deck.all("SCHEDULE")[0]
    edits[schedule] = [schedule, added("RPTRST", _restart_arrays(deck, first=False), section="SCHEDULE")]
    keywords = (
        with_absent_phases(deck)
        .replaced(edits)
        .extended("GRID", [added("INIT")])
        .extended("SOLUTION", [added("RPTRST", _restart_arrays(deck, first=True))])
        .extended("SUMMARY", _summary_vectors(deck))
        .keywords
    )
    path = folder / f"{NAME}.DATA"
    path.write_text("".join(keyword.text for keyword in keywords), encoding="utf-8")
    lengths = (keyword.text.count("\n") for keyword in keywords)
    return WorkingCopy(path, keywords, list(itertools.accumulate(lengths, initial=1))[:-1])


def water_pressure_offset(deck: Deck) -> str | None:
    """Between water and gas we give the water's pressure: Flow's, less this restart array."""
    if deck.phases == ["water", "gas"] and has_capillary_pressure(deck):
        return "PCOW" if absent_phases(deck) else "PCGW"
    return None


def _restart_arrays(deck: Deck, first: bool) -> list[str]:
    at_start = ["DEN", "VISC", "BW", "BO", "BG", *([] if deck.last("CO2STORE") else ["FIP"])]
    always = [water_pressure_offset(deck), *(["FIP", "KRG"] if deck.last("CO2STORE") else [])]
    # Flow fills its boundary vectors only while these are asked for.
    always += ["FLOWS", "FLOWS-"] if deck.last("BCPROP") else []
    return ["BASIC=2", *(f"{name}={int(first)}" for name in at_start), *filter(None, always)]


def _summary_vectors(deck: Deck) -> Iterator[Keyword]:
    letters = [phase[0].upper() for phase in deck.phases]
    in_place = [f"F{phase[0].upper()}IP" for phase in (*deck.phases, *absent_phases(deck))]
    yield from (added(name) for name in ("TIMESTEP", "FPRP", *in_place))
    if deck.last("WELSPECS"):
        rates = [f"W{letter}{way}R" for letter in (*letters, "V") for way in "IP"]
        yield from (added(name, []) for name in ("WBHP", "WMCTL", "WEFFG", *rates))
    if deck.last(*AQUIFERS):
        yield added("AAQR", [])
    if deck.last("BCPROP"):
        faces = list(outer_faces(deck, CellArrays(deck).active))
        for direction in sorted({face.direction for face in faces}):
            cells = np.unique(np.concatenate([face.ijk for face in faces if face.direction == direction]), axis=0)
            yield from (added(f"BFLO{letter}{direction}", *(cells + 1).tolist(), []) for letter in letters)
