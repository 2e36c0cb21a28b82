"""What a deck states, and what it leaves out, as ledger entries. The defaults that an engine applies are its own."""

import hashlib
from collections.abc import Iterator
from typing import Any

import numpy as np

from jutulgpt.engines.case import control_names
from jutulgpt.engines.decks import fluids
from jutulgpt.engines.decks.cells import CellArrays, Cells, by_layer
from jutulgpt.engines.decks.curves import gives_gas_pressure, has_capillary_pressure
from jutulgpt.engines.decks.deck import Deck
from jutulgpt.engines.decks.schedule import Schedule, Setting, Stated, read_schedule, unconditional, well_records
from jutulgpt.formats.keywords import Keyword
from jutulgpt.ledger.entries import Entry, array_summary
from jutulgpt.ledger.origins import Line, Simulator
from jutulgpt.units.constants import ZERO_CELSIUS
from jutulgpt.units.systems import Quantity

AQUIFERS = ("AQUFETP", "AQUCT", "AQUFLUX")
_LONGEST_QUOTE = 200
_ABSENCES = {
    "rock.compressibility": ("ROCK", "ROCKTAB", "ROCK2D"),
    "curves.hysteresis": ("EHYSTR",),
    "boundaries.open": ("BCPROP", "BC"),
    "boundaries.aquifers": (*AQUIFERS, "AQUNUM"),
}


def deck_ledger(deck: Deck) -> list[Entry]:
    """Return a deck's values under the spec's keys, then as `deck.KEYWORD` for each keyword that shapes the result."""
    cells, schedule = CellArrays(deck), read_schedule(deck)
    return [
        *_grid(deck, cells),
        *_rock(deck, cells),
        *_fluid(deck),
        *_initial(deck, cells),
        *_wells(deck, schedule),
        *_schedule(deck, schedule),
        *_absences(deck),
        *_keywords(deck),
    ]


def stated(deck: Deck, key: str, value: Any, quantity: Quantity | None, keyword: Keyword) -> Entry:
    """Return an entry for an SI value that a keyword states or, without a quantity, for one that is no number."""
    unit, shown = deck.units[quantity][1:] if quantity else ("", None)
    return Entry(key=key, value=value, unit=unit, source="user", origin=Line(keyword.place), shown_in=shown)


def control_values(setting: Setting) -> dict[str, Stated]:
    """Return a well's target and limits by the last part of their ledger keys."""
    names = control_names(setting.target, [*setting.values, *setting.computed])
    return {names[target]: value for target, value in setting.values.items()}


def _item(deck: Deck, key: str, name: str, item: int, quantity: Quantity) -> Iterator[Entry]:
    if given := deck.number(item, name):
        number, keyword = given
        yield stated(deck, key, number * deck.units[quantity].factor, quantity, keyword)


def _absent(key: str, reason: str, unit: str = "") -> Entry:
    return Entry(key=key, value=None, unit=unit, source="inherited", origin=Simulator(reason))


def _grid(deck: Deck, cells: CellArrays) -> Iterator[Entry]:
    dimens = deck.last("DIMENS") or deck.all("SPECGRID")[-1]
    yield stated(deck, "grid.cells", list(deck.dims), "ratio", dimens)
    if extent := cells.extent():
        metre = deck.units["length"].factor
        sizes = deck.last("COORD", "DXV") or cells.origins["DX"]
        depths = deck.last("ZCORN", "DEPTHZ") or cells.origins["TOPS"]
        yield stated(deck, "grid.size", [size * metre for size in extent[0]], "length", sizes)
        yield stated(deck, "grid.top_depth", extent[1] * metre, "length", depths)


def _rock(deck: Deck, cells: CellArrays) -> Iterator[Entry]:
    def array(key: str, values: Cells, quantity: Quantity, name: str) -> Entry:
        values = values * deck.units[quantity].factor
        layers = by_layer(values, cells.active)
        value = array_summary(values[cells.active]) if layers is None else layers
        return stated(deck, key, value, quantity, cells.origins[name])

    if (porosity := cells.get("PORO")) is not None:
        yield array("rock.porosity", porosity, "ratio", "PORO")
    if (along_x := cells.get("PERMX")) is not None:
        yield array("rock.permeability", along_x, "permeability", "PERMX")
        if (along_y := cells.get("PERMY")) is not None and not np.array_equal(along_x, along_y, equal_nan=True):
            yield array("rock.permeability_y", along_y, "permeability", "PERMY")
        if (along_z := cells.get("PERMZ")) is not None and along_x[cells.active].all():
            yield array("rock.kv_kh", along_z / np.where(cells.active, along_x, 1.0), "ratio", "PERMZ")
    yield from _item(deck, "rock.reference_pressure", "ROCK", 0, "pressure")
    yield from _item(deck, "rock.compressibility", "ROCK", 1, "compressibility")


def _fluid(deck: Deck) -> Iterator[Entry]:
    if phase_keyword := deck.last("WATER", "OIL", "GAS"):
        yield stated(deck, "fluid.system", fluids.system(deck), None, phase_keyword)
    if reference := fluids.reference_pressure(deck):
        yield stated(deck, "fluid.reference_pressure", reference[0], "pressure", reference[1])
    for phase in deck.phases:
        if (density := fluids.surface_density(deck, phase)) is not None:
            origin = deck.all("DENSITY", "GRAVITY")[-1]
            yield stated(deck, f"fluid.{phase}.surface_density", density, "density", origin)
        if found := fluids.properties(deck, phase):
            for quantity in ("density", "viscosity", "compressibility"):
                if (value := getattr(found, quantity)) is not None:
                    yield stated(deck, f"fluid.{phase}.{quantity}", value, quantity, found.keyword)


def _initial(deck: Deck, cells: CellArrays) -> Iterator[Entry]:
    pressure_key = "initial.gas_pressure" if gives_gas_pressure(deck) else "initial.pressure"
    if equil := deck.last("EQUIL"):
        yield stated(deck, "initial.state", "hydrostatic", None, equil)
        yield from _item(deck, "initial.datum_depth", "EQUIL", 0, "length")
        yield from _item(deck, "initial.pressure", "EQUIL", 1, "pressure")
        if "water" in deck.phases and len(deck.phases) > 1:
            yield from _item(deck, "initial.contact_depth", "EQUIL", 2, "length")
        if {"oil", "gas"} <= {*deck.phases}:
            yield from _item(deck, "initial.gas_oil_contact_depth", "EQUIL", 4, "length")
    arrays: dict[str, tuple[str, Quantity]] = {
        "PRESSURE": (pressure_key, "pressure"),
        "SWAT": ("initial.water_saturation", "ratio"),
    }
    for name, (key, quantity) in arrays.items():
        if (values := cells.get(name)) is not None:
            values = values * deck.units[quantity].factor
            uniform = by_layer(values, cells.active)
            if not isinstance(uniform, float):
                key = f"{key}_field"
            value = uniform if isinstance(uniform, float) else array_summary(values[cells.active])
            yield stated(deck, key, value, quantity, cells.origins[name])
    if temperature := deck.number(0, "RTEMP", "RTEMPA"):
        degrees, keyword = temperature
        kelvin, shown = ((degrees + 459.67) / 1.8, "°F") if deck.last("FIELD") else (degrees + ZERO_CELSIUS, "°C")
        origin = Line(keyword.place)
        yield Entry(key="initial.temperature", value=kelvin, unit="K", source="user", origin=origin, shown_in=shown)


def _wells(deck: Deck, schedule: Schedule) -> Iterator[Entry]:
    completions: dict[str, list[tuple[Keyword, int]]] = {well: [] for well in schedule.wells}
    for keyword in unconditional(deck):
        for record, pattern in well_records(keyword) if keyword.name == "COMPDAT" else []:
            for well in schedule.matching(pattern):
                completions[well].append((keyword, record))
    for well in schedule.wells:
        if settings := schedule.planned_settings(well):
            yield from _control(deck, f"wells.{well}", settings[0])
        yield from _completion(deck, f"wells.{well}", completions[well])


def _control(deck: Deck, prefix: str, setting: Setting) -> Iterator[Entry]:
    keyword = setting.keyword
    control = {"bhp": "bhp", "other": "other"}.get(setting.target, "rate") if setting.is_open else "shut"
    yield stated(deck, f"{prefix}.kind", setting.kind, None, keyword)
    yield stated(deck, f"{prefix}.control", control, None, keyword)
    if setting.phase:
        yield stated(deck, f"{prefix}.phase", setting.phase, None, keyword)
    elif control == "rate":
        yield stated(deck, f"{prefix}.target", setting.target, None, keyword)
    for name, value in control_values(setting).items():
        yield stated(deck, f"{prefix}.{name}", value.value, value.quantity, value.keyword)
    if control == "rate" and "bhp" not in setting.values:
        yield _absent(f"{prefix}.bhp_limit", f"{keyword.name} states none ({keyword.place})", "Pa")
    if control == "bhp" and len(setting.values) == 1:
        yield _absent(f"{prefix}.rate_limit", f"{keyword.name} states none ({keyword.place})", "m^3/s")


def _completion(deck: Deck, prefix: str, records: list[tuple[Keyword, int]]) -> Iterator[Entry]:
    """Yield an entry for each value that all of a well's perforations share."""
    shared: dict[str, tuple[int, float, Quantity]] = {
        "radius": (8, deck.units["length"].factor / 2, "length"),
        "skin": (10, 1.0, "ratio"),
    }
    for name, (item, factor, quantity) in shared.items():
        values = {keyword.number(item, record) for keyword, record in records}
        if len(values) == 1 and (value := values.pop()) is not None:
            yield stated(deck, f"{prefix}.{name}", value * factor, quantity, records[0][0])
    directions = {keyword.word(12, record).lower() for keyword, record in records}
    if len(directions) == 1 and (direction := directions.pop()):
        yield stated(deck, f"{prefix}.direction", direction, None, records[0][0])


def _schedule(deck: Deck, schedule: Schedule) -> Iterator[Entry]:
    if schedule.clocks:
        last = list(schedule.clocks)[-1]
        yield stated(deck, "schedule.duration", schedule.duration, "time", last)
        steps = stated(deck, "schedule.report_steps", len(schedule.times), "ratio", last)
        yield steps.model_copy(update={"role": "numerical"})
    if start := deck.last("START"):
        yield stated(deck, "schedule.start", schedule.start.isoformat(), None, start)


def _absences(deck: Deck) -> Iterator[Entry]:
    for key, names in _ABSENCES.items():
        if not deck.last(*names) and (len(deck.phases) > 1 or not key.startswith("curves")):
            yield _absent(key, f"the deck has no {' or '.join(names)}")
    if len(deck.phases) > 1 and not has_capillary_pressure(deck):
        yield _absent("curves.capillary_pressure", "it is zero in all of the deck's saturation tables", "Pa")


def _keywords(deck: Deck) -> Iterator[Entry]:
    """Yield the keywords as entries, so that no change to a deck escapes a comparison of ledgers."""
    occurrences: dict[str, list[Keyword]] = {}
    for keyword in deck.keywords:
        if keyword.shapes_result:
            occurrences.setdefault(keyword.name, []).append(keyword)
    for name, keywords in occurrences.items():
        entry = stated(deck, f"deck.{name}", _as_written(keywords), None, keywords[0])
        yield entry if keywords[0].affects_physics else entry.model_copy(update={"role": "numerical"})


def _as_written(keywords: list[Keyword]) -> str:
    """Return keywords as text, because their numbers are in the deck's units."""
    text = " ".join(" ".join([*body.split(), "/"]) for keyword in keywords for body in keyword.bodies)
    if len(text) <= _LONGEST_QUOTE:
        return text or "on"
    return f"{text[:60].rpartition(' ')[0]} … (sha256 {hashlib.sha256(text.encode()).hexdigest()[:16]})"
