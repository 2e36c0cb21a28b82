"""The units in which a run is shown: those that the user wrote, and usual ones of the same system for the rest."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from jutulgpt.ledger.entries import Entry
from jutulgpt.units.constants import DAY, YEAR
from jutulgpt.units.registry import UnitError, from_si, parse_unit


class Kind(NamedTuple):
    si: str
    metric: str
    field: str
    stated_by: str = "$^"
    """The ledger keys whose unit the user would expect for every quantity of this kind."""


KINDS = {
    "pressure": Kind("Pa", "bar", "psi", r"^initial\.pressure|bhp"),
    "length": Kind("m", "m", "ft", r"^grid\.(size|length|width|top_depth|dx|cell_size)"),
    "temperature": Kind("K", "degC", "degF", "temperature"),
    "permeability": Kind("m^2", "mD", "mD", r"^rock\.permeability"),
    "viscosity": Kind("Pa*s", "cP", "cP", "viscosity"),
    "density": Kind("kg/m^3", "kg/m^3", "lb/ft^3", "density"),
    "compressibility": Kind("1/Pa", "1/bar", "1/psi", "compressibility"),
    "liquid_rate": Kind("m^3/s", "m^3/day", "stb/day", "rate"),
    "gas_rate": Kind("m^3/s", "m^3/day", "Mscf/day", "rate"),
    "mass_rate": Kind("kg/s", "kg/s", "kg/s", "mass_rate"),
    "liquid": Kind("m^3", "m^3", "stb"),
    "gas": Kind("m^3", "m^3", "Mscf"),
    "pore_volume": Kind("m^3", "m^3", "bbl"),
    "area": Kind("m^2", "m^2", "acre", r"^grid\.area"),
    "mass": Kind("kg", "t", "t"),
    "heat": Kind("J", "GWh", "GWh"),
    "power": Kind("W", "MW", "MW"),
    "gradient": Kind("K/m", "K/km", "K/km"),
    "time": Kind("s", "day", "day", r"^schedule\.duration"),
}
_OILFIELD = re.compile(r"psi|ft|feet|foot|stb|bbl|barrel|bpd|scf|degF|fahrenheit|°F|lb|acre", re.IGNORECASE)
_LABELS = {"degC": "°C", "degF": "°F", "^2": "²", "^3": "³", "m3": "m³", "*": "·", "STB": "stb"}


class Shown(NamedTuple):
    """A unit to show values in. With no name they stay in SI."""

    name: str | None
    label: str

    def of(self, value: Any) -> Any:
        return value if self.name is None else from_si(value, self.name)

    def titled(self, title: str) -> str:
        return f"{title} ({self.label})" if self.label else title


def _label(unit: str) -> str:
    for plain, pretty in _LABELS.items():
        unit = unit.replace(plain, pretty)
    return "" if unit == "1" else unit


def shown(unit: str) -> Shown:
    return Shown(unit, _label(unit))


def time_unit(seconds: float) -> str:
    steps = ((3 * YEAR, "year"), (DAY, "day"), (3600, "hour"), (60, "minute"))
    return next((name for least, name in steps if seconds >= least), "s")


def _written_unit(entry: Entry) -> str | None:
    try:
        written = parse_unit(entry.shown_in or "")
    except UnitError:
        return None
    return written.name if entry.shown_in and written.si == entry.unit else None


def _gas_wells(entries: list[Entry]) -> set[str]:
    """The names, and the roles, under which a rate is one of gas."""
    names = {_owner(entry.key) for entry in entries if entry.key.endswith(".phase") and entry.value == "gas"}
    has_oil = any(entry.key.startswith("fluid.oil.") for entry in entries)
    return names and names | ({"injector"} if has_oil else {"injector", "producer"})


def _owner(key: str) -> str:
    return key.rpartition(".")[0].rpartition(".")[2]


class Units:
    def __init__(self, ledger: Iterable[Entry] = ()) -> None:
        entries = list(ledger)
        self._gas_wells = _gas_wells(entries)
        stated: dict[str, str] = {}
        # A rendered deck has units too, which are not the user's.
        for entry in [entry for entry in entries if entry.source == "user"] or entries:
            kind = self._kind(entry.key, entry.unit, entry.shown_in or "")
            if kind and kind not in stated and re.search(KINDS[kind].stated_by, entry.key):
                stated |= {kind: unit} if (unit := _written_unit(entry)) else {}
        telling = [unit for kind, unit in stated.items() if KINDS[kind].metric != KINDS[kind].field]
        self.oilfield = 2 * sum(bool(_OILFIELD.search(unit)) for unit in telling) > len(telling)
        self._names = {name: kind.field if self.oilfield else kind.metric for name, kind in KINDS.items()}
        for entry in entries:
            if entry.key == "schedule.duration" and isinstance(entry.value, int | float):
                self._names["time"] = time_unit(entry.value)
        for fluid in ("liquid", "gas"):
            # Those who give litres a second do not count years of flow in litres.
            if "/" in (rate := stated.get(f"{fluid}_rate", "")) and not rate.endswith("/s"):
                self._names[fluid] = rate.partition("/")[0]
        # Those who give the model's width in kilometres do not give depths and radii in them.
        self._names |= {kind: unit for kind, unit in stated.items() if unit not in ("km", "mile")}

    def __getitem__(self, kind: str) -> Shown:
        """Takes a key of KINDS, "fraction" or "gas_oil_ratio"."""
        if kind == "gas_oil_ratio":
            return shown("Mscf/stb") if self.oilfield else Shown(None, "m³/m³")
        return Shown(None, "") if kind == "fraction" else shown(self._names[kind])

    def for_key(self, key: str, unit: str) -> Shown:
        """For a ledger key or a metric's name, with its SI unit."""
        kind = self._kind(key, unit)
        return self[kind] if kind else Shown(None, _label(unit))

    def for_entry(self, entry: Entry) -> Shown:
        if unit := _written_unit(entry):
            return shown(unit)
        if entry.unit == "s" and isinstance(entry.value, int | float):
            whole_days = entry.value % DAY == 0 and entry.value % YEAR != 0
            return shown("day" if whole_days else time_unit(entry.value))
        return self.for_key(entry.key, entry.unit)

    def _kind(self, key: str, unit: str, written: str = "") -> str | None:
        gas = "gas" in key or "scf" in written.lower() or _owner(key) in self._gas_wells
        if unit == "m^3/s":
            return "gas_rate" if gas else "liquid_rate"
        if unit == "m^2":
            return "area" if "area" in key else "permeability"
        if unit == "m^3":
            # A well index is in cubic metres too, and is no volume.
            fluid = ("gas" if gas else "liquid") if re.search("produced|injected|in_place", key) else None
            return "pore_volume" if "pore_volume" in key else fluid
        if unit == "K" and (key.startswith("solver.") or "temperature" not in key):
            return None  # It may be a difference, which an offset would spoil.
        return next((name for name, kind in KINDS.items() if kind.si == unit), None)
