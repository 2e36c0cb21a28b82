"""The units in which a run is shown: those that the user wrote, and usual ones of the same system for the rest."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from jutulgpt.ledger.entries import Entry
from jutulgpt.ledger.keys import Key
from jutulgpt.spec.keys import declaration
from jutulgpt.units.constants import DAY, HOUR, YEAR
from jutulgpt.units.registry import UnitError, from_si, parse_unit
from jutulgpt.units.systems import SYSTEMS, Quantity


class Kind(NamedTuple):
    """A kind of quantity, with its usual unit in each of the two systems."""

    metric: str
    field: str
    stated_by: tuple[str, ...] = ()
    """Wildcard patterns for the ledger keys whose unit the user would expect for every quantity of this kind."""

    @property
    def si(self) -> str:
        return parse_unit(self.metric).si


def _as_in_decks(quantity: Quantity, *stated_by: str) -> Kind:
    return Kind(SYSTEMS["METRIC"][quantity].shown, SYSTEMS["FIELD"][quantity].shown, stated_by)


_GRID_LENGTHS = ("size", "length", "width", "top_depth", "dx", "cell_size")
KINDS = {
    "pressure": _as_in_decks("pressure", "initial.pressure*", "*bhp*"),
    "length": _as_in_decks("length", *(f"grid.{name}*" for name in _GRID_LENGTHS)),
    "temperature": Kind("degC", "degF", ("*temperature*",)),
    "permeability": Kind("mD", "mD", ("rock.permeability*",)),
    "viscosity": _as_in_decks("viscosity", "*viscosity*"),
    "density": _as_in_decks("density", "*density*"),
    "compressibility": _as_in_decks("compressibility", "*compressibility*"),
    "liquid_rate": _as_in_decks("liquid_rate", "*rate*"),
    "gas_rate": _as_in_decks("gas_rate", "*rate*"),
    "mass_rate": Kind("kg/s", "kg/s", ("*mass_rate*",)),
    "liquid": _as_in_decks("liquid_volume"),
    "gas": _as_in_decks("gas_volume"),
    "pore_volume": Kind("m^3", "bbl"),
    "area": Kind("m^2", "acre", ("grid.area*",)),
    "mass": Kind("t", "t"),
    "wellbore_storage": Kind("m^3/bar", "bbl/psi"),
    "small_mass": Kind("kg", "kg"),
    "large_mass": Kind("Mt", "Mt"),
    "yearly_mass": Kind("Mt/year", "Mt/year"),
    "large_area": Kind("km^2", "acre"),
    "money": Kind("MMUSD", "MMUSD"),
    "heat": Kind("GWh", "GWh"),
    "power": Kind("MW", "MW"),
    "gradient": Kind("K/km", "K/km"),
    "time": _as_in_decks("time", "schedule.duration*"),
}
_OILFIELD = re.compile(r"psi|ft|feet|foot|stb|bbl|barrel|bpd|scf|degF|fahrenheit|°F|lb|acre", re.IGNORECASE)
_PLAIN_UNITS = {"B[OWL]PD|bpd": "STB/day", "scfd": "scf/day", "RB": "STB", "R(?=c?m)": "S"}
"""Units that name a fluid or a place, and shorthands for rates, with what stands for them in other results."""
_LABELS = {"MMUSD": "million $", "GUSD": "billion $", "kUSD": "thousand $", "USD": "$"}
_LABELS |= {"degC": "°C", "degF": "°F", "^2": "²", "^3": "³", "m3": "m³", "*": "·", "STB": "stb"}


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
    steps = ((3 * YEAR, "year"), (DAY, "day"), (HOUR, "hour"), (60, "minute"))
    return next((name for least, name in steps if seconds >= least), "s")


def _written_unit(entry: Entry) -> str | None:
    try:
        written = parse_unit(entry.shown_in or "")
    except UnitError:
        return None
    return written.name if entry.shown_in and written.si == entry.unit else None


def _plain(unit: str) -> str:
    for particular, plain in _PLAIN_UNITS.items():
        unit = re.sub(particular, plain, unit)
    return unit


def _gas_wells(entries: list[Entry]) -> set[str]:
    """Return the names of wells, and the roles, under which a rate is one of gas."""
    names = {_owner(entry.key) for entry in entries if Key(entry.key).name == "phase" and entry.value == "gas"}
    has_oil = any(entry.key.startswith("fluid.oil.") for entry in entries)
    return names and names | ({"injector"} if has_oil else {"injector", "producer"})


def _owner(key: str) -> str:
    """Return the well or the role that a key such as `wells.INJ.rate` belongs to."""
    return Key(Key(key).owner).name


class Units:
    """The unit in which to show each kind of quantity of one run."""

    def __init__(self, ledger: Iterable[Entry] = ()) -> None:
        entries = list(ledger)
        self._gas_wells = _gas_wells(entries)
        stated = self._stated_units(entries)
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

    def _stated_units(self, entries: list[Entry]) -> dict[str, str]:
        """Return the first unit that was written for each kind of quantity."""
        stated: dict[str, str] = {}
        # A rendered deck has units too, which are not the user's.
        for entry in [entry for entry in entries if entry.source == "user"] or entries:
            kind, unit = self._kind(entry.key, entry.unit, entry.shown_in or ""), _written_unit(entry)
            if kind and unit and any(fnmatchcase(entry.key, pattern) for pattern in KINDS[kind].stated_by):
                stated.setdefault(kind, _plain(unit))
        return stated

    def __getitem__(self, kind: str) -> Shown:
        """Return the unit for a key of KINDS, "fraction", "ppm", "gas_oil_ratio" or "pressure_difference"."""
        if kind == "pressure_difference":
            return shown(self._names["pressure"].removesuffix("g"))
        if kind == "ppm":
            return shown(kind)
        if kind == "gas_oil_ratio":
            return shown("Mscf/stb") if self.oilfield else Shown(None, "m³/m³")
        return Shown(None, "") if kind == "fraction" else shown(self._names[kind])

    def for_key(self, key: str, unit: str) -> Shown:
        """Return the unit in which to show a ledger key or a metric, given its SI unit."""
        kind = self._kind(key, unit)
        return self[kind] if kind else Shown(None, _label(unit))

    def for_entry(self, entry: Entry) -> Shown:
        if unit := _written_unit(entry):
            return shown(unit)
        if entry.unit == "s" and isinstance(entry.value, int | float):
            whole_days = entry.value % DAY == 0 and entry.value % YEAR != 0
            return shown("day" if whole_days else time_unit(entry.value))
        if entry.key.endswith("gas_oil_ratio") and entry.unit == "1":
            return self["gas_oil_ratio"]
        if (declared := declaration(entry.key)) and declared.shown_in and declared.unit == entry.unit:
            return shown(declared.shown_in)
        return self.for_key(entry.key, entry.unit)

    def _kind(self, key: str, unit: str, written: str = "") -> str | None:
        gas = "gas" in key or "scf" in written.lower() or _owner(key) in self._gas_wells
        if unit == "m^3/s":
            return "gas_rate" if gas else "liquid_rate"
        if unit == "m^2":
            return "area" if "area" in key else "permeability"
        if unit == "m^3":
            # A well index is in cubic metres too, and is no volume.
            is_fluid = any(word in key for word in ("produced", "injected", "in_place"))
            fluid = ("gas" if gas else "liquid") if is_fluid else None
            return "pore_volume" if "pore_volume" in key else fluid
        if unit == "K" and (key.startswith("solver.") or "temperature" not in key):
            return None  # It may be a difference, which an offset would spoil.
        return next((name for name, kind in KINDS.items() if kind.si == unit), None)
