"""What JutulDarcy would ignore, misread or fail on in a deck.

Its parser announces some of the keywords that it drops, and the audit reports those from the live parser. It is silent
about others, and about single items, and asking it costs a start of Julia before an engine is even chosen. So this
lists what its source is known to honour, and anything else counts as not supported.
"""

import fnmatch
import re
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from jutulgpt.engines.decks.deck import Deck, read_deck
from jutulgpt.formats.keywords import Keyword
from jutulgpt.formats.shapes import SECTIONS
from jutulgpt.ledger.findings import Finding

_ARRAYS = "PERMX PERMY PERMZ PORO NTG ACTNUM DX DY DZ TOPS SATNUM PVTNUM EQLNUM FIPNUM"
_OPERATORS = "EQUALS COPY ADD MULTIPLY"
_MODEL = f"""
    DIMENS METRIC FIELD START WATER OIL GAS DISGAS VAPOIL NONNC NEWTRAN NOHYST {_ARRAYS} {_OPERATORS} BOX ENDBOX
    SPECGRID COORD ZCORN DXV DYV DZV GRIDUNIT MINPV MINPORV PINCH MULTX MULTY MULTZ MULTPV FAULTS MULTFLT
    DENSITY PVTW PVCDO PVDO PVDG PVTO PVTG ROCK ROCKTAB ROCKCOMP SWOF SGOF SWFN SGFN SOF2 SOF3
    EQUIL RSVD RVVD PBVD PRESSURE SWAT SGAS RS RV
    THERMAL THCROCK THCWATER SPECHEAT SPECROCK WATDENT WATVISCT OILVISCT TEMPI RTEMP RTEMPVD
    COMPS NCOMPS EOS CNAMES ACF MW PCRIT TCRIT VCRIT ZCRIT BIC SSHIFT STCOND ZMF ZMFVD
    POLYMER PLYADS PLYMAX PLYROCK PLYVISC PLMIXPAR
"""
_WELLS = "WELSPECS COMPDAT COMPORD WCONPROD WCONHIST WCONINJE WCONINJH WELOPEN WELTARG WTEMP WPOLYMER WINJGAS"
_SCHEDULE = f"{_WELLS} WELLSTRE GRUPTREE DATES TSTEP"
_HARMLESS = """
    TITLE ECHO NOECHO INIT GRIDFILE UNIFIN UNIFOUT UNIFSAVE MULTOUT MULTSAVE SAVE MONITOR MSGFILE MESSAGES MEMORY
    NOWARN NOWARNEP NOINSPEC NORSSPEC NOSIM EXTRAPMS EXCEL FILLEPS FIPNUM FIPZON MAPAXES MAPUNITS GDORIENT COORDSYS
    DATUM RUNSUM SEPARATE WRFTPLT WPOTCALC RPTGRID RPTINIT RPTONLY RPTPRINT RPTPROPS RPTREGS RPTRST RPTSCHED RPTSOL
    TABDIMS EQLDIMS REGDIMS WELLDIMS FAULTDIM AQUDIMS ACTDIMS SMRYDIMS UDADIMS UDQDIMS VFPIDIMS VFPPDIMS WSEGDIMS
    PIMTDIMS TUNING TUNINGDP NSTACK NUPCOL WSEGITER ZIPPY2 FULLIMP CPR PARALLEL
"""
HONOURED = frozenset(f"{_MODEL} {_SCHEDULE}".split())
READ_PAST = frozenset(_HARMLESS.split())
"""These do not affect the physics, but any other of their kind stops the parser."""

ITEMS: dict[str, list[tuple[int, str, str]]] = {
    "WELSPECS": [(8, "STD|NO", "inflow equation"), (10, "YES", "ban on crossflow"), (11, "0", "PVT table")],
    "COMPDAT": [(6, "OPEN|SHUT", "status"), (7, "0", "curves"), (12, "0", "D-factor"), (14, "0", "drainage radius")],
    "WCONPROD": [
        (2, "OPEN|SHUT", "status"),
        (3, "[OWGL]RAT|BHP", "control"),
        (8, "", "reservoir rate"),
        (10, "0", "tubing-head pressure"),
    ],
    "WCONHIST": [(2, "OPEN|SHUT", "status"), (3, "[OWGL]RAT|RESV|BHP", "control")],
    "WCONINJE": [
        (3, "OPEN|SHUT", "status"),
        (4, "RATE|BHP", "control"),
        (6, "", "reservoir rate"),
        (8, "0", "tubing-head pressure"),
        (10, "0", "dissolved or vaporised fraction"),
    ],
    "WCONINJH": [(3, "OPEN|SHUT", "status"), (8, "0", "dissolved or vaporised fraction")],
    "WELOPEN": [(2, "OPEN|SHUT", "status")],
    "WELTARG": [(2, "[OWGL]RAT|BHP", "control")],
    "PINCH": [(2, "GAP", "gap option"), (4, "TOPBOT", "transmissibility option"), (5, "TOP", "multiplier option")],
    "ROCKCOMP": [(1, "REVERS|IRREVERS", "kind of compaction"), (3, "NO", "compaction by water")],
    "COPY": [(2, _ARRAYS.replace(" ", "|"), "array")],
    **{name: [(1, _ARRAYS.replace(" ", "|"), "array")] for name in ("EQUALS", "ADD", "MULTIPLY")},
}
"""The number of an item, the values besides the default that are honoured, and what the item is."""

Fault = tuple[Keyword, str]


def unsupported_in_deck(deck: Path) -> list[Finding]:
    """One error for each keyword and cause, at its first occurrence."""
    contents = read_deck(deck)
    findings: dict[tuple[str, str], Finding] = {}
    for rule in RULES:
        for keyword, cause in rule(contents):
            findings.setdefault(
                (keyword.name, cause),
                Finding(
                    check="unsupported_keyword",
                    severity="error",
                    message=f"{keyword.name} ({keyword.place}): JutulDarcy {cause}.",
                    fix="Run the deck with --engine opm, or change it if that is what you mean.",
                    file=keyword.file,
                    line=keyword.line,
                ),
            )
    return list(findings.values())


def _unknown_keywords(deck: Deck) -> Iterator[Fault]:
    for keyword in deck.keywords:
        if keyword.section == "SUMMARY" or keyword.name in (*SECTIONS, "END") or keyword.name in READ_PAST:
            continue
        if not keyword.affects_physics:
            yield keyword, "cannot read past this keyword, though it does not affect the physics"
        elif keyword.name not in HONOURED:
            yield keyword, "ignores this keyword or is not known to honour it, so it would solve another model"
        elif keyword.section == "SCHEDULE" and keyword.name not in _SCHEDULE.split():
            yield keyword, "ignores this keyword in the SCHEDULE section"


def _ignored_items(deck: Deck) -> Iterator[Fault]:
    for keyword in deck.all(*ITEMS):
        for record in range(len(keyword.records)):
            for number, honoured, meaning in ITEMS[keyword.name]:
                value = re.sub(r"^0*\.0*$", "0", keyword.word(number - 1, record))
                if value and not re.fullmatch(honoured, value):
                    yield keyword, f"does not honour item {number}, the {meaning} ({value})"


def _misread_repeats(deck: Deck) -> Iterator[Fault]:
    for keyword in deck.all(*_WELLS.split(), *_OPERATORS.split(), "FAULTS", "MULTFLT", "BOX", "EQUIL"):
        if repeated := re.search(r"(?<!\S)\d+\*[^\s*]+", " ".join(keyword.bodies)):
            yield keyword, f"reads a repeated value such as {repeated[0]} as defaults"


def _loose_wildcards(deck: Deck) -> Iterator[Fault]:
    wells = {record[0] for keyword in deck.all("WELSPECS") for record in keyword.records if record and record[0]}
    for keyword in deck.all(*_WELLS.split()):
        for pattern in {record[0] for record in keyword.records if record and record[0] and "*" in record[0]}:
            anywhere = set(fnmatch.filter(wells, f"*{pattern}*")) - set(fnmatch.filter(wells, pattern))
            if anywhere:
                yield keyword, f"matches '{pattern}' anywhere in a name, so it would also apply to {min(anywhere)}"


def _rates_in_another_unit(deck: Deck) -> Iterator[Fault]:
    """It takes the unit of an injection rate from the well's preferred phase, and field units differ by phase."""
    if not deck.last("FIELD"):
        return
    is_gas = {
        keyword.item(0, record): keyword.word(5, record) == "GAS"
        for keyword in deck.all("WELSPECS")
        for record in range(len(keyword.records))
    }
    for keyword in deck.all("WCONINJE", "WCONINJH"):
        for record in range(len(keyword.records) - 1):
            wells = fnmatch.filter(filter(None, is_gas), keyword.item(0, record) or "")
            if any(is_gas[well] != (keyword.word(1, record) == "GAS") for well in wells):
                yield keyword, "reads the rate in the unit of the well's phase in WELSPECS, not of the injected one"


def _other_geometry(deck: Deck) -> Iterator[Fault]:
    nx, ny, nz = deck.dims
    if (nonnc := deck.last("NONNC")) and deck.last("ZCORN"):
        yield nonnc, "connects cells across faults all the same"
    if (unit := deck.last("GRIDUNIT")) and unit.word(0)[:1] != ("F" if deck.last("FIELD") else "M"):
        yield unit, "reads the grid in the deck's own units all the same"
    for axis, name in enumerate(("DZ", "DY", "DX")):
        if (keyword := deck.last(name)) and (sizes := keyword.numbers()).size == nx * ny * nz:
            along = np.moveaxis(sizes.reshape(nz, ny, nx), axis, 0)
            if not np.allclose(along, along[:, :1, :1]):
                yield keyword, "needs sizes that change only along their own axis"


def _other_depths(deck: Deck) -> Iterator[Fault]:
    if not (keyword := deck.last("TOPS")):
        return
    tops, layer = keyword.numbers(), deck.dims[0] * deck.dims[1]
    dz = stated.numbers() if (stated := deck.last("DZ")) else np.empty(0)
    if (tops[:layer] != tops[:1]).any():
        yield keyword, "bends the cells to fit uneven tops, where the deck means level cells in steps"
    elif tops.size == dz.size and not np.allclose((tops + dz)[:-layer], tops[layer:]):
        yield keyword, "reads only the first layer's tops, and closes the gaps between layers"


def _other_fluids(deck: Deck) -> Iterator[Fault]:
    if deck.phases == ["water", "gas"]:
        for keyword in deck.all("SWFN", "SGFN"):
            if any(keyword.numbers(record)[2::3].any() for record in range(len(keyword.bodies))):
                yield keyword, "ignores capillary pressure between water and gas"
    density = deck.last("DENSITY")
    if density and deck.last("PVDO", "PVDG", "PVCDO") and len({tuple(each) for each in density.records if each}) > 1:
        yield density, "scales dead oil and dry gas by the density of water where PVT regions differ"


RULES: list[Callable[[Deck], Iterator[Fault]]] = [
    _unknown_keywords,
    _ignored_items,
    _misread_repeats,
    _loose_wildcards,
    _rates_in_another_unit,
    _other_geometry,
    _other_depths,
    _other_fluids,
]
