"""The physical checks that are made on a deck's own text, where the built case cannot show the fault or its place."""

from collections.abc import Callable, Iterator

import numpy as np

from jutulgpt.engines.case import DEEP
from jutulgpt.engines.decks import fluids
from jutulgpt.engines.decks.cells import END_POINTS, CellArrays, Cells
from jutulgpt.engines.decks.curves import saturation_tables
from jutulgpt.engines.decks.deck import Deck
from jutulgpt.engines.decks.item_findings import item_findings
from jutulgpt.engines.decks.schedule import read_schedule
from jutulgpt.engines.decks.table_findings import pvt_findings, saturation_findings
from jutulgpt.formats.keywords import Keyword
from jutulgpt.ledger.findings import Finding, Severity
from jutulgpt.units.systems import SYSTEMS

_LIQUID_DENSITIES = {"water": (700.0, 1700.0), "oil": (400.0, 1700.0)}
"""The plausible surface densities, in kg/m³. Decks for CO2 storage call their brine oil."""
_HYDROSTATIC = (0.9e4, 1.3e4)
"""The range of hydrostatic gradients, in Pa/m."""
_ROUNDING = 1e-4


def deck_findings(deck: Deck) -> list[Finding]:
    """Return what is physically wrong with a deck on any engine, each with its keyword, file and line."""
    cells = CellArrays(deck)
    tables = [*saturation_findings(deck), *pvt_findings(deck)]
    end_points = [] if tables else _end_points(deck, cells)
    items = [*item_findings(deck, cells), *_no_simulation(deck)]
    return [*_unit_keyword(deck), *tables, *end_points, *_contacts(deck, cells), *items]


def deck_checks(deck: Deck) -> list[str]:
    """Return the names of the checks that `deck_findings` makes on this deck."""
    applies = {
        "deck_units": bool(deck.last("DENSITY", "EQUIL")),
        "saturation_table": len(deck.phases) > 1,
        "pvt_table": any(deck.last(*fluids.PVT_KEYWORDS[phase]) for phase in deck.phases),
        "end_points": bool(deck.last("ENDSCALE")),
        "no_oil": _has_oil_contacts(deck),
        "deck_item": True,
    }
    return [name for name, made in applies.items() if made]


def _no_simulation(deck: Deck) -> Iterator[Finding]:
    if keyword := deck.last("NOSIM"):
        problem = "asks only for a check of the data, but is not obeyed"
        yield keyword.finding("deck_item", "note", problem, "To build the case without solving it, give --dry-run.")


def _unit_keyword(deck: Deck) -> Iterator[Finding]:
    """Yield a finding where the densities, or the pressure at the datum, are plausible only in other units."""
    stated = deck.last(*SYSTEMS)
    own = stated.name if stated else "METRIC"
    says = f"the deck says {own} ({stated.place})" if stated else "the deck has no unit keyword, so it is METRIC"
    liquids = [phase for phase in _LIQUID_DENSITIES if phase in deck.phases and not deck.last("CO2STORE", "H2STORE")]
    density = deck.last("DENSITY")
    numbers = {phase: density.number(fluids.DENSITY_ITEM[phase]) for phase in liquids} if density else {}
    given = {phase: number for phase, number in numbers.items() if number is not None}

    def weighs_right(system: str) -> bool:
        unit = SYSTEMS[system]["density"].factor
        return all(_within(number * unit, _LIQUID_DENSITIES[phase]) for phase, number in given.items())

    if density and given:
        if likely := _other_system(own, weighs_right):
            phase, number = next(iter(given.items()))
            yield density.finding(
                "deck_units",
                "error",
                f"gives {phase} a density of {number:g} {deck.units['density'].shown}, because {says}. "
                f"No {phase} weighs that, but the number is right under {likely}",
                f"If the deck's numbers are in {likely} units, make {likely} its unit keyword. If not, mend DENSITY.",
            )
    elif equil := deck.last("EQUIL"):
        depth = equil.number(0)
        pressure = equil.number(1) if depth else None
        if not depth or not pressure:
            return

        def is_hydrostatic(system: str) -> bool:
            metres = depth * SYSTEMS[system]["length"].factor
            return metres > DEEP and _within(pressure * SYSTEMS[system]["pressure"].factor / metres, _HYDROSTATIC)

        if (likely := _other_system(own, is_hydrostatic)) and "FIELD" in (own, likely):
            yield equil.finding(
                "deck_units",
                "warning",
                f"has {pressure:g} {deck.units['pressure'].shown} at {depth:g} {deck.units['length'].shown}, because "
                f"{says}. That is far from the weight of a column of water, which it would match under {likely}",
                f"If the deck's numbers are in {likely} units, make {likely} its unit keyword.",
            )


def _within(value: float, limits: tuple[float, float]) -> bool:
    return limits[0] <= value <= limits[1]


def _other_system(own: str, fits: Callable[[str], bool]) -> str | None:
    return None if fits(own) else next(filter(fits, ("METRIC", "FIELD")), None)


def _end_points(deck: Deck, cells: CellArrays) -> Iterator[Finding]:
    """Yield a finding where scaled end points leave a phase no range of saturation in which it is mobile."""
    if not deck.last("ENDSCALE"):
        return
    points = {name: _with_table_values(deck, cells, name) for name in END_POINTS}
    porous = cells.active & (cells.partly("PORO") != 0)
    rules: list[tuple[tuple[str, ...], str, Cells, Severity]] = [
        ((name,), "is not between 0 and 1", np.abs(points[name] - 0.5) - 0.5, "error") for name in END_POINTS
    ]
    for low, high in (("SWL", "SWU"), ("SWCR", "SWU"), ("SGL", "SGU"), ("SGCR", "SGU")):
        rules.append(((low, high), "are in the wrong order", points[low] - points[high], "error"))
    for low, high in (("SWL", "SWCR"), ("SGL", "SGCR")):
        rules.append(
            ((low, high), "let the phase flow below its lowest saturation", points[low] - points[high], "warning")
        )
    rules.append((("SWCR", "SOWCR"), "add up to more than 1", points["SWCR"] + points["SOWCR"] - 1, "error"))
    for names, problem, excess, severity in rules:
        stated = [cells.origins[name] for name in names if name in cells.origins]
        if stated and (wrong := porous & (excess > _ROUNDING)).any():
            k, j, i = np.argwhere(wrong)[0]
            values = " and ".join(f"{name} = {points[name][k, j, i]:g}" for name in names)
            yield stated[0].finding(
                "end_points",
                severity,
                f"leaves {wrong.sum():,} cells with end points that cannot hold: at ({i + 1}, {j + 1}, {k + 1}), "
                f"{values} {problem}",
                "Keep SWL ≤ SWCR < SWU and SGL ≤ SGCR < SGU. What is not stated for a cell comes from its table.",
            )


def _with_table_values(deck: Deck, cells: CellArrays, name: str) -> Cells:
    """Return an end point of each cell: the stated one, or else that of its table. NaN is one that is not known."""
    if name in cells.origins:
        return cells.partly(name)
    values = np.full(cells.active.shape, np.nan)
    tables = saturation_tables(deck, f"S{name[1]}OF") or saturation_tables(deck, f"S{name[1]}FN")
    if name == "SOWCR":
        tables = [table[::-1, ::2] * [-1, 1] + [1, 0] for table in saturation_tables(deck, "SWOF")]
    regions = cells.partly("SATNUM") if "SATNUM" in cells.origins else np.ones_like(values)
    for region, table in enumerate([] if deck.last("ENPTVD", "IMPORT") else tables, 1):
        immobile = table[table[:, 1] == 0, 0]
        critical = immobile[-1] if immobile.size else table[0, 0]
        values[regions == region] = {"L": table[0, 0], "U": table[-1, 0], "R": critical}[name[-1]]
    return values


def _has_oil_contacts(deck: Deck) -> bool:
    return "oil" in deck.phases and len(deck.phases) > 1 and bool(deck.last("EQUIL")) and not deck.last("CO2STORE")


def _contacts(deck: Deck, cells: CellArrays) -> Iterator[Finding]:
    if not _has_oil_contacts(deck) or deck.last("DEPTH") or not (depths := cells.depth_range()):
        return
    equil = deck.all("EQUIL")[-1]
    regions = [record for record, items in enumerate(equil.records) if any(items)]
    causes = [_why_no_oil(deck, equil, record, *depths) for record in regions]
    if causes and all(causes):
        settings = (setting for stage in read_schedule(deck).stages.values() for setting in stage.values())
        targets = {"oil" if setting.phase == "oil" else setting.target for setting in settings if setting.is_open}
        wants_oil = "oil_rate" in targets and "oil" not in targets
        yield equil.finding(
            "no_oil",
            "error" if wants_oil else "warning",
            f"{causes[0]}, so the model starts without oil" + (", yet a well is to produce oil" if wants_oil else ""),
            "Depth grows downwards. Put the water-oil contact (item 3) below the oil, and the gas-oil contact "
            "(item 5) above it.",
        )


def _why_no_oil(deck: Deck, equil: Keyword, record: int, top: float, bottom: float) -> str | None:
    unit = deck.units["length"].shown
    water, gas = (equil.number(item, record) or 0.0 for item in (2, 4))
    if "water" in deck.phases and water <= top and not equil.number(3, record):
        return f"has its water-oil contact at {water:g} {unit}, no deeper than the top of the grid at {top:g} {unit}"
    if "gas" in deck.phases and not deck.last("VAPOIL") and gas >= bottom and not equil.number(5, record):
        return f"has its gas-oil contact at {gas:g} {unit}, below the bottom of the grid at {bottom:g} {unit}"
    return None
