"""The ledger entries that only Flow can give: what its parser defaulted, and what it built from that."""

import math
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from jutulgpt.engines.case import Case
from jutulgpt.engines.decks.deck import Deck
from jutulgpt.engines.opm.outputs import Outputs
from jutulgpt.engines.opm.parsed import Parsed
from jutulgpt.engines.opm.phases import absent_phases
from jutulgpt.formats.keywords import Keyword
from jutulgpt.ledger.entries import Entry, Role, array_summary
from jutulgpt.ledger.origins import Assumption, Line, Simulator
from jutulgpt.units.systems import SYSTEMS, Quantity

_SOLVER_SETTINGS = re.compile(
    r"^(Tolerance(?:Cnv|Mb)(?:Relaxed)?|ToleranceWells|NewtonM\w+Iterations|LinearSolver(?:Reduction)?|TimeStepControl|DsMax"
    r'|SolverMax\w+|InitialTimeStepInDays|ShutUnsolvableWells|EnableTuning)="(.*?)"',
    re.M,
)
_ZERO_MATTERS = re.compile(r"SKIN|D_FACTOR|PC_[OG][WO]C|OWC|GOC|DATUM_DEPTH|\w*COMPRESSIBILITY|\w*VISCOSIBILITY")
_SWITCHED_OFF = re.compile(r"TIME|DENSITY_CALC|well_model|INFLOW_EQ|Kh|[IJK][12]|\w+_flag\w*")
_TOLD_BY_FACTOR: tuple[Quantity, ...] = ("pressure", "compressibility", "time", "viscosity")
"""The parser names no unit, but each of these quantities has its own factor from METRIC to SI."""


def flow_entries(outputs: Outputs, parsed: Parsed, case: Case, stated: list[Entry]) -> list[Entry]:
    """Return the deck's own entries, and after them each that the deck leaves open."""
    keys = {entry.key for entry in stated}
    found = [*_built(outputs.deck, case), *_wells(outputs.deck, case), *_items(outputs.deck, parsed), *_solver(outputs)]
    return [*stated, *(entry for entry in found if entry.key not in keys)]


def _inherited(key: str, value: Any, unit: str, evidence: str, role: Role = "physics") -> Entry:
    return Entry(key=key, value=value, unit=unit, source="inherited", origin=Simulator(evidence), role=role)


def _measured(deck: Deck, key: str, values: Any, quantity: Quantity, evidence: str) -> Entry:
    array = np.asarray(values, dtype=float)
    value = float(array.flat[0]) if (array == array.flat[0]).all() else array_summary(array)
    _, unit, shown = deck.units[quantity]
    return _inherited(key, value, unit, evidence).model_copy(update={"shown_in": shown})


def _built(deck: Deck, case: Case) -> Iterator[Entry]:
    """Yield entries for arrays that binary files or intricate operations give, and for what has no keyword."""
    for key, values, quantity in (
        ("rock.porosity", case.porosity, "ratio"),
        ("rock.permeability", case.permeability[:, 0], "permeability"),
    ):
        entry = _measured(deck, key, values, "ratio" if quantity == "ratio" else "permeability", "")
        yield entry.model_copy(update={"source": "user", "origin": Line(deck.all("GRID")[0].place)})
    prefix = "fluid.correlations" if deck.last("CO2STORE", "H2STORE") else "fluid"
    for phase in case.phases:
        yield _measured(deck, f"{prefix}.{phase.name}.surface_density", phase.surface_density, "density", "OPM Flow")
        if prefix != "fluid":
            source = "OPM Flow's correlations, in the initial state"
            yield _measured(deck, f"{prefix}.{phase.name}.density", phase.density, "density", source)
            yield _measured(deck, f"{prefix}.{phase.name}.viscosity", phase.viscosity, "viscosity", source)
    if len(deck.phases) == 3 and not deck.last("STONE", "STONE1", "STONE2"):
        yield _inherited("curves.three_phase_oil", "saturation-weighted", "", "OPM Flow, as the deck has no STONE")
    yield _inherited("initial.temperature", None, "K", "the deck is isothermal and has no RTEMP", "unused")
    yield _inherited("gravity", "off" if deck.last("NOGRAV") else "on", "", "OPM Flow")
    if absent := absent_phases(deck):
        reason = "OPM Flow's wheel needs three phases for this deck; the run checks that these stay absent"
        yield Entry(
            key="solver.added_phases",
            value=absent,
            unit="",
            source="assumed",
            origin=Assumption(reason),
            role="numerical",
        )


def _wells(deck: Deck, case: Case) -> Iterator[Entry]:
    for well in case.wells:
        prefix = f"wells.{well.name}"
        if well.cells.size:
            yield _measured(deck, f"{prefix}.radius", well.radius, "length", "OPM's parser, COMPDAT item 9")
            depth = _measured(
                deck, f"{prefix}.reference_depth", well.reference_depth, "length", "OPM's parser, WELSPECS"
            )
            yield _stated_if(depth, _record_with(deck, "WELSPECS", well.name, 4))
            index = array_summary(well.well_index if well.well_index is not None else [])
            entry = _inherited(f"{prefix}.connection_factors", index, "m^3", "OPM's parser, by Peaceman's formula")
            yield _stated_if(entry, _record_with(deck, "COMPDAT", well.name, 7))
        limits = (period.controls[well.name].inherited_limits.get("bhp") for period in case.periods)
        if (limit := next((limit for limit in limits if limit is not None), None)) is not None:
            yield _measured(deck, f"{prefix}.default_bhp_limit", limit, "pressure", "OPM's parser, as none is stated")


def _record_with(deck: Deck, name: str, well: str, item: int) -> Keyword | None:
    return next(
        (
            keyword
            for keyword in deck.all(name)
            if any(record[:1] == [well] and any(record[item : item + 1]) for record in keyword.records)
        ),
        None,
    )


def _stated_if(entry: Entry, keyword: Keyword | None) -> Entry:
    return entry.model_copy(update={"source": "user", "origin": Line(keyword.place)}) if keyword else entry


def _items(deck: Deck, parsed: Parsed) -> Iterator[Entry]:
    """Yield one entry for each item that any record of a keyword leaves to the parser."""
    own = {keyword.name: keyword for keyword in reversed(deck.keywords) if keyword.shapes_result}
    unused = {f"deck.DENSITY.{phase.upper()}" for phase in ("water", "oil", "gas") if phase not in deck.phases}
    unused.add("deck.BCPROP.PRESSURE")  # Flow takes the cell's initial pressure, and not the parser's 1 bar.
    seen = set()
    for keyword in parsed.deck:
        for record in keyword if keyword.name in own else []:
            for number, item in enumerate(record, start=1):
                key = f"deck.{keyword.name}.{item.name()}"
                if key not in seen and len(item) == 1 and item.defaulted:
                    seen.add(key)
                    value, unit = _default(keyword.name, item)
                    role = "unused" if key in unused else _role(own[keyword.name], item.name(), value)
                    yield _inherited(key, value, unit, f"OPM's parser, {keyword.name} item {number}", role)


def _default(keyword: str, item: Any) -> tuple[Any, str]:
    """Return an item's default in SI, and its unit. The parser does not give those of rates and pressures."""
    if not item.valid or item.is_uda():
        return None, ""
    if not item.is_double():
        return (item.get_int(0), "1") if item.is_int() else (item.get_str(0), "")
    raw = item.get_raw(0)
    try:
        value = item.get_SI(0)
    except (ValueError, RuntimeError):
        value = raw
    if keyword == "DENSITY":
        return value, "kg/m^3"
    for unit in (SYSTEMS["METRIC"][quantity] for quantity in _TOLD_BY_FACTOR):
        if raw and math.isclose(value / raw, unit.factor, rel_tol=1e-6):
            return value, unit.si
    return value, "m" if re.search("DEPTH|RADIUS|^OWC|^GOC|THICKNESS|GAP$", item.name()) else "1"


def _role(keyword: Keyword, item: str, value: Any) -> Role:
    if not keyword.affects_physics:
        return "numerical"
    matters = value is not None and (value != 0 or _ZERO_MATTERS.fullmatch(item))
    return "physics" if matters and not _SWITCHED_OFF.fullmatch(item) else "unused"


def _solver(outputs: Outputs) -> Iterator[Entry]:
    """Yield the solver's settings, which Flow lists at the top of its print file."""
    with outputs.path("PRT").open(encoding="utf-8", errors="replace") as printed:
        settings = _SOLVER_SETTINGS.findall(printed.read(50_000))
    for name, text in settings:
        value, unit = (float(text), "1") if re.fullmatch(r"[\d.]+(e[-+]\d+)?", text) else (text, "")
        yield _inherited(f"solver.flow.{name}", value, unit, "OPM Flow's parameter list", "numerical")
