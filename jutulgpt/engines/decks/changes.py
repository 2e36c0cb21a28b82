"""Changes to ledger keys, made as edits to a deck. Each edited keyword says so in a comment."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from jutulgpt.engines.case import PhaseName
from jutulgpt.engines.decks import fluids
from jutulgpt.engines.decks.cells import CellArrays
from jutulgpt.engines.decks.curves import table_count
from jutulgpt.engines.decks.deck import Deck
from jutulgpt.engines.decks.ledger import control_values, deck_ledger
from jutulgpt.engines.decks.schedule import HISTORIES, Schedule, Stated, read_schedule
from jutulgpt.engines.decks.units import Quantity
from jutulgpt.errors import UnclearError
from jutulgpt.formats.keywords import Item, Keyword, format_array
from jutulgpt.ledger.entries import Entry, by_key
from jutulgpt.limits import MAX_STEPS


@dataclass(frozen=True)
class Change:
    key: str
    amount: Any
    """A factor, or an SI value; for an array, one number or one a layer."""
    is_factor: bool

    @property
    def note(self) -> str:
        return f"Changed: {self.key} {'times' if self.is_factor else 'set, in SI units, to'} {self.amount}"

    def number(self, before: float) -> float:
        """`before` is NaN for an absence."""
        if isinstance(self.amount, list):
            raise UnclearError(f"{self.key} takes one number, not {self.amount}.")
        if self.is_factor and math.isnan(before):
            raise UnclearError(f"The deck has no {self.key} to multiply. Give it a value.")
        return float(before * self.amount if self.is_factor else self.amount)


Edit = Callable[[Deck, Change], Deck]

_ITEMS: dict[str, tuple[str, int, Quantity]] = {
    "rock.compressibility": ("ROCK", 1, "compressibility"),
    "fluid.water.compressibility": ("PVTW", 2, "compressibility"),
    "fluid.oil.compressibility": ("PVCDO", 2, "compressibility"),
    **{f"fluid.{phase}.surface_density": ("DENSITY", item, "density") for phase, item in fluids.DENSITY_ITEM.items()},
    "initial.pressure": ("EQUIL", 1, "pressure"),
    "initial.contact_depth": ("EQUIL", 2, "length"),
    "initial.gas_oil_contact_depth": ("EQUIL", 4, "length"),
}


def apply_changes(deck: Deck, changes: Mapping[str, Any]) -> tuple[Deck, list[Entry]]:
    """The edited deck, and an entry for each changed key that says what was done."""
    made = [_read_change(key, value) for key, value in changes.items()]
    for change in made:
        edits = _edits(deck)
        if change.key not in edits:
            raise UnclearError(f"{change.key} cannot be changed in {deck.name}. {_alternatives(change.key, edits)}")
        deck = edits[change.key](deck, change)
    ledger = by_key(deck_ledger(deck)) if made else {}
    return deck, [_recorded(change, ledger.get(change.key)) for change in made]


def changeable_keys(deck: Deck) -> list[str]:
    return list(_edits(deck))


def _read_change(key: str, value: Any) -> Change:
    is_factor = isinstance(value, dict) and list(value) == ["times"]
    amount = value["times"] if is_factor else value
    numbers = amount if isinstance(amount, list) and amount else [amount]
    if not all(isinstance(number, int | float) and 0 <= number < math.inf for number in numbers):
        raise UnclearError(f"{key} cannot become {value!r}. Give a number that is not negative, or a factor.")
    return Change(key, amount, is_factor)


def _recorded(change: Change, entry: Entry | None) -> Entry:
    if entry is None:
        value = {"times": change.amount} if change.is_factor else change.amount
        return Entry(key=change.key, value=value, unit="", source="user", evidence=change.note)
    return entry.model_copy(update={"evidence": f"{change.note}, in a copy of {entry.evidence}"})


def _alternatives(key: str, edits: Mapping[str, Edit]) -> str:
    near = [other for other in edits if other.rpartition(".")[0] == key.rpartition(".")[0]] or list(edits)
    return f"These can: {', '.join(near[:30])}{', …' if len(near) > 30 else ''}. For anything else, edit the deck."


def _edits(deck: Deck) -> dict[str, Edit]:
    schedule, cells = read_schedule(deck), CellArrays(deck)
    edits: dict[str, Edit] = {}
    known = {name for name in cells.origins if cells.get(name) is not None}
    # Pore volumes and transmissibilities that the deck states outright would override a change to the rock.
    if "PORO" in known and not deck.last("PORV"):
        edits["rock.porosity"] = partial(_change_array, ["PORO"], "ratio")
    if {"PERMX", "PERMY", "PERMZ"} <= known and not deck.last("TRANX", "TRANY", "TRANZ"):
        edits["rock.permeability"] = partial(_change_array, ["PERMX", "PERMY", "PERMZ"], "permeability")
        edits["rock.kv_kh"] = _change_anisotropy
    if "PRESSURE" in known:
        edits["initial.pressure"] = partial(_change_array, ["PRESSURE"], "pressure")
    for key, (name, item, quantity) in _ITEMS.items():
        if (keyword := deck.last(name)) and keyword.item(item) is not None:
            edits[key] = partial(_change_item, keyword, item, quantity)
    if not deck.last("ROCK", "ROCKTAB", "ROCK2D") and fluids.reference_pressure(deck):
        edits["rock.compressibility"] = _add_rock_compressibility
    for phase in deck.phases:
        if (found := fluids.properties(deck, phase)) and found.viscosity:
            edits[f"fluid.{phase}.viscosity"] = partial(_change_viscosity, phase, found.viscosity)
    if schedule.times:
        edits["schedule.duration"] = partial(_change_duration, schedule)
        edits["schedule.report_steps"] = edits["solver.max_step"] = partial(_split_steps, schedule)
    for well in schedule.wells:
        for name, values in _well_values(schedule, well).items():
            edits[f"wells.{well}.{name}"] = partial(_change_well, well, values)
    return edits


def _change_array(names: list[str], quantity: Quantity, deck: Deck, change: Change) -> Deck:
    """The first array takes the change, and the others keep their ratio to it."""
    cells = CellArrays(deck)
    arrays = {name: np.nan_to_num(values) for name in names if (values := cells.get(name)) is not None}
    first, amount = arrays[names[0]], _per_layer(deck, change)
    if change.is_factor:
        changed = {name: values * amount for name, values in arrays.items()}
    else:
        amount = amount / deck.units[quantity].factor
        ones = np.ones_like(first)
        changed = {name: amount * np.divide(v, first, out=ones.copy(), where=first != 0) for name, v in arrays.items()}
    return _with_arrays(deck, changed, cells.origins[names[0]], change)


def _change_anisotropy(deck: Deck, change: Change) -> Deck:
    cells = CellArrays(deck)
    base = cells.get("PERMZ" if change.is_factor else "PERMX")
    assert base is not None
    return _with_arrays(deck, {"PERMZ": np.nan_to_num(base) * _per_layer(deck, change)}, cells.origins["PERMZ"], change)


def _per_layer(deck: Deck, change: Change) -> Any:
    if isinstance(change.amount, list) and len(change.amount) not in (1, deck.dims[2]):
        raise UnclearError(f"{change.key} has {len(change.amount)} values, but {deck.name} has {deck.dims[2]} layers.")
    return np.reshape(change.amount, (-1, 1, 1))


def _with_arrays(deck: Deck, arrays: Mapping[str, Any], origin: Keyword, change: Change) -> Deck:
    new = [
        replace(origin, name=name, text=f"{name}\n-- {change.note}\n{format_array(values.ravel())}\n")
        for name, values in arrays.items()
    ]
    whole_grid = [Keyword("ENDBOX", "ENDBOX\n\n")] if deck.last("BOX") else []
    return deck.extended(origin.section, [*whole_grid, *new])


def _change_item(keyword: Keyword, item: int, quantity: Quantity, deck: Deck, change: Change) -> Deck:
    """In every region."""
    records, factor = _editable(keyword), deck.units[quantity].factor
    for index, record in enumerate(records):
        if (before := keyword.number(item, index)) is not None:
            record[item] = change.number(before * factor) / factor
    return deck.replaced({keyword: [keyword.with_records(records, change.note)]})


def _add_rock_compressibility(deck: Deck, change: Change) -> Deck:
    reference = fluids.reference_pressure(deck)
    assert reference is not None
    unit = deck.units["pressure"].factor
    rock = replace(reference[1], name="ROCK")
    records = [[reference[0] / unit, change.number(math.nan) * unit]] * table_count(deck, 1)
    return deck.extended("PROPS", [rock.with_records(records, change.note)])


def _change_viscosity(phase: PhaseName, before: float, deck: Deck, change: Change) -> Deck:
    """A table keeps its shape."""
    keyword = deck.all(*fluids.PVT_KEYWORDS[phase])[-1]
    records, factor = _editable(keyword), change.number(before) / before
    for index, record in enumerate(records):
        for item in fluids.viscosity_items(keyword, len(record)):
            if (viscosity := keyword.number(item, index)) is not None:
                record[item] = viscosity * factor
    return deck.replaced({keyword: [keyword.with_records(records, change.note)]})


def _well_values(schedule: Schedule, well: str) -> dict[str, list[Stated]]:
    """Each number that controls the well in its first role. Observed histories are not ours to change."""
    settings = schedule.settings(well)
    values: dict[str, dict[Stated, None]] = {}
    for setting in settings:
        same_role = (setting.kind, setting.phase) == (settings[0].kind, settings[0].phase)
        if same_role and setting.keyword.name not in HISTORIES:
            for name, value in (setting.missing_limit | control_values(setting)).items():
                values.setdefault(name, {})[value] = None
    return {name: list(found) for name, found in values.items()}


def _change_well(well: str, values: list[Stated], deck: Deck, change: Change) -> Deck:
    """A factor holds in every period. A value replaces the first one wherever that is repeated."""
    given = [stated for stated in values if not math.isnan(stated.value)]
    repeated = [stated for stated in values if np.isclose(stated.value, values[0].value, atol=0, equal_nan=True)]
    chosen = set(given if change.is_factor and given else repeated)
    edited: dict[Keyword, list[list[Item | float]]] = {}
    # From the end, so that a record that is put in does not move those still to be edited.
    for stated in sorted(values, key=lambda stated: -stated.record):
        if stated in chosen:
            records = edited.setdefault(stated.keyword, _editable(stated.keyword))
            record = records[stated.record]
            if record[0] != well:
                # The record names several wells, so this one gets its own straight after it.
                records.insert(stated.record + 1, record := [well, *record[1:]])
            record += [None] * (stated.item + 1 - len(record))
            record[stated.item] = change.number(stated.value) / deck.units[stated.quantity].factor
    return deck.replaced({keyword: [keyword.with_records(records, change.note)] for keyword, records in edited.items()})


def _change_duration(schedule: Schedule, deck: Deck, change: Change) -> Deck:
    """A longer run goes on with the last controls and steps like the last."""
    end = change.number(schedule.duration)
    if end <= 0:
        raise UnclearError(f"{change.key} must be longer than zero.")
    last_step = float(np.diff(schedule.times, prepend=0.0)[-1])
    count = _allowed(max(1, math.ceil((end - schedule.duration) / last_step - 1e-6)), len(schedule.times), change)
    kept = [time for time in schedule.times if time < end * (1 - 1e-9)]
    return _retimed(deck, schedule, [*kept, *np.linspace(kept[-1] if kept else 0, end, count + 1)[1:]], change)


def _split_steps(schedule: Schedule, deck: Deck, change: Change) -> Deck:
    """Shorter report steps force shorter time steps on every engine."""
    steps = np.diff(schedule.times, prepend=0.0)
    if change.key == "solver.max_step":
        parts = np.ceil(steps / max(change.number(steps.max()), 1e-9) - 1e-9).clip(1)
    elif (ratio := change.number(steps.size) / steps.size) >= 1 and ratio.is_integer():
        parts = np.full(steps.size, ratio)
    else:
        raise UnclearError(f"{change.key} can only become a whole multiple of the deck's {steps.size}.")
    _allowed(int(parts.sum()), 0, change)
    spans = zip(schedule.times, steps, parts, strict=True)
    times = [float(time) for end, step, count in spans for time in np.linspace(end - step, end, int(count) + 1)[1:]]
    return _retimed(deck, schedule, times, change)


def _allowed(count: int, besides: int, change: Change) -> int:
    if count + besides > MAX_STEPS:
        raise UnclearError(f"That {change.key} takes {count + besides:,} report steps; the limit is {MAX_STEPS:,}.")
    return count


def _retimed(deck: Deck, schedule: Schedule, times: list[float], change: Change) -> Deck:
    """Each TSTEP or DATES becomes a TSTEP with the new times that fall in its span, and the last takes the rest."""
    steps = np.diff(times, prepend=0.0) / deck.units["time"].factor
    ends = [*np.searchsorted(times, list(schedule.clocks.values())[:-1], side="right"), len(times)]
    edits: dict[Keyword, list[Keyword]] = {}
    for keyword, start, end in zip(schedule.clocks, [0, *ends], ends, strict=False):
        text = f"TSTEP\n-- {change.note}\n{format_array(steps[start:end])}\n" if end > start else ""
        edits[keyword] = [replace(keyword, name="TSTEP", text=text)] if text else []
    return deck.replaced(edits)


def _editable(keyword: Keyword) -> list[list[Item | float]]:
    return [list(record) for record in keyword.records]
