"""What the specs and plans of earlier releases left unsaid, so that they still plan to the model that was run."""

from collections.abc import Iterator
from typing import Any

from jutulgpt.ledger.entries import Entry, by_key
from jutulgpt.ledger.origins import Stored
from jutulgpt.spec.keys import generic, lookup

_FRESH_WATER = 998.20715
_AS_STORED = Stored("as in the stored run")
_EARLIER_HEAT = {"rock.thermal.confining_beds": False, "rock.thermal.advection": "upwind"}
_IN_PORE_VOLUMES = ("targets.pore_volumes_injected", "schedule.snapshot_pore_volumes")
_IN_EVERY_RESOLVED_SPEC = ("grid.refinement", "initial.temperature_gradient", "boundaries.bottom", "solver.max_cuts")


def with_stored_meaning(entries: list[Entry]) -> list[Entry]:
    """Return the entries, with those added that fix what a resolved spec of an earlier release meant."""
    known = by_key(entries)
    kinds = {generic(key) for key in known}
    if kinds >= {*_IN_EVERY_RESOLVED_SPEC, "rock.thermal.density"}:
        unsaid = {key: value for key, value in _EARLIER_HEAT.items() if key not in known}
        entries = entries + [
            Entry(key=k, value=v, unit="", source="derived", origin=_AS_STORED) for k, v in unsaid.items()
        ]
    if not kinds >= {*_IN_EVERY_RESOLVED_SPEC, "wells.*.toe"} or "wells.*.fraction" in kinds:
        return entries
    entries = [entry for entry in entries if not _is_fresh_density_of_brine(entry, known)]
    pinned = {
        key: Entry(key=key, value=value, unit=lookup(key).unit, source="derived", origin=_AS_STORED)
        for key, value in _unsaid(known)
        if key not in known or known[key].source != "user" or key in _IN_PORE_VOLUMES
    }
    return [pinned.pop(entry.key, entry) for entry in entries] + list(pinned.values())


def _is_fresh_density_of_brine(entry: Entry, known: dict[str, Entry]) -> bool:
    """Return whether this is fresh water's surface density, which those specs gave the brine of every CO2 model."""
    if entry.key != "fluid.water.surface_density" or entry.value != _FRESH_WATER:
        return False
    system, salinity = (known[key].value if key in known else None for key in ("fluid.system", "fluid.salinity"))
    return system == "co2_brine" and bool(salinity)


def is_pinned(entry: Entry) -> bool:
    """Return whether the entry is one that `with_stored_meaning` added."""
    return isinstance(entry.origin, Stored)


def _unsaid(known: dict[str, Entry]) -> Iterator[tuple[str, Any]]:
    values = {key: entry.value for key, entry in known.items()}
    if not values.keys() & {"injector.fraction", "producer.fraction", "pattern_repeats"}:
        yield from ((key.replace(".toe", ".fraction"), 1.0) for key in values if generic(key) == "wells.*.toe")
    yield from ((key, None) for key in ("grid.dx", "grid.dy", "grid.dz") if values.get(key, 0) is None)
    # The density of CO2 is now another, so the stored rates and times no longer come to the stored pore volumes.
    if values.get("fluid.system") == "co2_brine" and known["solver.max_cuts"].source == "user":
        yield from ((key, None) for key in _IN_PORE_VOLUMES if values.get(key))
    if values.get("pattern") == "line_drive":
        kinds = [kind for key, kind in values.items() if generic(key) == "wells.*.kind"]
        yield from ((f"{kind}.count", kinds.count(kind)) for kind in ("injector", "producer"))
    yield from _unsaid_of_regions(values)


def _unsaid_of_regions(values: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    regions = {key.removesuffix(".kind"): kind for key, kind in values.items() if generic(key) == "regions.*.kind"}
    for region, kind in regions.items():
        if kind == "fault":
            yield f"{region}.cuts_through", False
        if kind == "fault" and "caprock" in regions.values() and f"{region}.k" in values:
            yield f"{region}.k", values[f"{region}.k"]
        for name in ("curves", "curves.entry_pressure"):
            if kind != "caprock" and values.get(f"{region}.{name}", 0) is None:
                yield f"{region}.{name}", None
        for name in ("porosity", "permeability"):
            if values.get(f"{region}.{name}_multiplier") and values.get(f"{region}.{name}"):
                yield f"{region}.{name}", values[f"{region}.{name}"]
