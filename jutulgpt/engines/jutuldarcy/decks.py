"""What JutulDarcy would ignore, misread or fail on in a deck.

Its parser announces some of the keywords that it drops, and the audit reports those from the live parser. It is silent
about others, and about single items, and asking it costs a start of Julia before an engine is even chosen. So this
lists what its source is known to honour, and anything else counts as not supported.
"""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from jutulgpt.engines.decks.deck import Deck, read_deck
from jutulgpt.engines.decks.no_effect import changes_nothing, switches
from jutulgpt.engines.jutuldarcy import deck_grid, deck_wells
from jutulgpt.engines.jutuldarcy.deck_wells import WELL_KEYWORDS, Fault
from jutulgpt.formats.keywords import Keyword
from jutulgpt.formats.shapes import SECTIONS
from jutulgpt.ledger.findings import Finding, not_checked

_ARRAYS = "PERMX PERMY PERMZ PORO NTG ACTNUM DX DY DZ TOPS SATNUM PVTNUM EQLNUM FIPNUM"
_OPERATORS = "EQUALS COPY ADD MULTIPLY"
_MODEL = f"""
    DIMENS METRIC FIELD START WATER OIL GAS DISGAS VAPOIL NONNC NEWTRAN {_ARRAYS} {_OPERATORS} BOX ENDBOX
    SPECGRID COORD ZCORN DXV DYV DZV GRIDUNIT MINPV MINPORV PINCH MULTX MULTY MULTZ MULTPV FAULTS MULTFLT
    DENSITY PVTW PVCDO PVDO PVDG PVTO PVTG ROCK ROCKTAB ROCKCOMP SWOF SGOF SWFN SGFN SOF2 SOF3
    EQUIL RSVD RVVD PBVD PRESSURE SWAT SGAS RS RV
    THERMAL THCROCK THCWATER SPECHEAT SPECROCK WATDENT WATVISCT OILVISCT TEMPI RTEMP RTEMPVD
    COMPS NCOMPS EOS CNAMES ACF MW PCRIT TCRIT VCRIT ZCRIT BIC SSHIFT STCOND ZMF ZMFVD
    POLYMER PLYADS PLYMAX PLYROCK PLYVISC PLMIXPAR
"""
_SCHEDULE = f"{' '.join(WELL_KEYWORDS)} WELLSTRE GRUPTREE DATES TSTEP"
HONOURED = frozenset(f"{_MODEL} {_SCHEDULE}".split())
SIZES = frozenset(("TABDIMS", "EQLDIMS", "REGDIMS", "WELLDIMS"))
"""These do not affect the physics, but its parser counts the tables by them."""
_UNCOMPARED = {"THERMAL": "thermal", "POLYMER": "polymer", "COMPS": "compositional"}

_POSITIVE = r"\+?[0.]*[1-9].*"
ITEMS: dict[str, list[tuple[int, str, str]]] = {
    "WELSPECS": [
        (5, "[^-].*", "negative reference depth"),
        (8, "STD|NO", "inflow equation"),
        (10, "YES", "ban on crossflow"),
        (11, "0", "PVT table"),
    ],
    "COMPDAT": [
        (6, "OPEN|SHUT", "status"),
        (7, "0", "curves"),
        (8, _POSITIVE, "connection factor"),
        (10, _POSITIVE, "Kh"),
        (12, "0", "D-factor"),
        (14, "0", "drainage radius"),
    ],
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
    "EQUIL": [(4, "0", "capillary pressure at the contact"), (6, "0", "capillary pressure at the contact")],
    "PINCH": [(2, "GAP", "gap option"), (4, "TOPBOT", "transmissibility option"), (5, "TOP", "multiplier option")],
    "ROCKCOMP": [(1, "REVERS|IRREVERS", "kind of compaction"), (3, "NO", "compaction by water")],
    "COPY": [(2, _ARRAYS.replace(" ", "|"), "array")],
    **{name: [(1, _ARRAYS.replace(" ", "|"), "array")] for name in ("EQUALS", "ADD", "MULTIPLY")},
}
"""The number of an item, the values besides the default that are honoured, and what the item is."""


def unsupported_in_deck(deck: Path) -> list[Finding]:
    """Return an error for each keyword and cause, at its first place, and then what is not known to be right."""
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
                    fix="Change the deck, if the model is meant to be without this.",
                    file=keyword.file,
                    line=keyword.line,
                ),
            )
    return [*findings.values(), *_open_questions(contents)]


def is_left_out(deck: Deck, keyword: Keyword) -> bool:
    """Say whether JutulDarcy is spared a keyword, because its parser stops at many that change nothing."""
    if keyword.name in (*SECTIONS, *SIZES) or (keyword.name in HONOURED and keyword.section != "SUMMARY"):
        return False
    return keyword.name == "OPTIONS" or changes_nothing(deck, keyword)


def _open_questions(deck: Deck) -> Iterator[Finding]:
    for options in deck.all("OPTIONS"):
        if numbers := ", ".join(map(str, switches(options))):
            problem = f"sets item {numbers}, a switch of Eclipse's own. The result is that of the deck without it"
            yield options.finding("ignored_keyword", "warning", problem)
    for name, kind in _UNCOMPARED.items():
        if keyword := deck.last(name):
            yield not_checked(
                "unsupported_keyword",
                f"{name} ({keyword.place}): JutulDarcy knows this deck's {kind} keywords, but there is no second "
                "engine to confirm that it reads each of their items as Eclipse does.",
            )


def _unknown_keywords(deck: Deck) -> Iterator[Fault]:
    for keyword in deck.keywords:
        if keyword.name in (*SECTIONS, *SIZES) or is_left_out(deck, keyword):
            continue
        if keyword.name not in HONOURED:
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
    for keyword in deck.all(*WELL_KEYWORDS, *_OPERATORS.split(), "FAULTS", "MULTFLT", "BOX", "EQUIL"):
        if repeated := re.search(r"(?<!\S)\d+\*[^\s*]+", " ".join(keyword.bodies)):
            yield keyword, f"reads a repeated value such as {repeated[0]} as defaults"


def _misread_numbers(deck: Deck) -> Iterator[Fault]:
    for keyword in deck.all(*HONOURED):
        for body in keyword.bodies:
            if "," in body:
                yield keyword, "does not read commas between values"
            if ("D" in body or "d" in body) and (
                number := re.search(r"(?<![^\s*])[-+]?[\d.]+[Dd][-+]?\d+(?!\S)", body)
            ):
                yield keyword, f"does not read a D as an exponent, as in {number[0]}"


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
    _misread_numbers,
    deck_wells.loose_wildcards,
    deck_wells.rates_in_another_unit,
    deck_wells.moved_wells,
    deck_wells.cold_injectors,
    deck_wells.reordered_keywords,
    deck_wells.lost_targets,
    deck_wells.reopened_connections,
    deck_grid.other_boxes,
    deck_grid.other_arrays,
    deck_grid.other_geometry,
    deck_grid.other_depths,
    deck_grid.contacts_within_cells,
    _other_fluids,
]
