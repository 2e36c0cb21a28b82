"""Where the cases that two engines built differ, without the noise of their different ways of describing a case."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from jutulgpt.engines.case import Case
from jutulgpt.ledger.comparison import Difference, same_value
from jutulgpt.ledger.entries import Entry, array_summary, by_key, is_array_summary
from jutulgpt.ledger.keys import Key
from jutulgpt.ledger.origins import Simulator
from jutulgpt.runs.record import Run
from jutulgpt.studies.variations import magnitude

TOLERANCE = 1e-4
"""This lies above single precision and the digits of a rendered deck, and below what moves a result."""
_CELL_TOLERANCE = 1e-3
_FLUID_TOLERANCE = 5e-3
"""Each engine has its own tables of water and CO2, and they agree to about this."""
_ENGINES_OWN = ("engine", "waivers.", "deck.")
_PHASE_RATE_LIMITS = ("oil_rate_limit", "water_rate_limit", "gas_rate_limit", "liquid_rate_limit")
_BUILT_CELLS = Simulator("the built cells")


def discrepancies(first: Run, second: Run) -> list[Difference]:
    """Return the differences, the physical ones first, and among those the causes before what follows from them."""
    found: dict[str, Difference] = {}
    built = [(first.case.ledger, second.case.ledger)] if first.case and second.case else []
    for ours, theirs in [(first.plan, second.plan), *built, (first.ledger, second.ledger)]:
        found = {difference.key: difference for difference in _shared(ours, theirs)} | found
    plan = by_key(first.plan)
    ordered = [difference for difference in reversed(found.values()) if not _is_mean_against_flowing(difference, plan)]
    if first.case and second.case:
        ordered += [change for change in _in_cells(first.case, second.case) if change.key not in found]
    return sorted(ordered, key=lambda difference: not is_physical(difference))


def is_physical(difference: Difference) -> bool:
    return all(entry and entry.role != "numerical" for entry in (difference.before, difference.after))


def _shared(first: list[Entry], second: list[Entry]) -> Iterator[Difference]:
    """Yield the differences in the keys that both ledgers have, last first. Any other is one engine's wording."""
    theirs = _by_common_key(second)
    for key, ours in reversed(_by_common_key(first).items()):
        other = theirs.get(key)
        is_used = other and not ours.role == other.role == "unused" and not key.startswith(_ENGINES_OWN)
        tolerance = _FLUID_TOLERANCE if _is_from_tables(key) else TOLERANCE
        if other and is_used and not _datum_against_cells(ours, other) and _differ(ours.value, other.value, tolerance):
            yield Difference(key=key, before=ours, after=other)


def _by_common_key(ledger: list[Entry]) -> dict[str, Entry]:
    """Return the entries by key. A rate limit that one engine names by its phase also counts as the total's."""
    entries = by_key(ledger)
    for key, entry in list(entries.items()):
        common = f"{Key(key).owner}.rate_limit"
        if Key(key).name in _PHASE_RATE_LIMITS and common in entries and entries[common].value is None:
            entries[common] = entry
    return entries


def _is_from_tables(key: str) -> bool:
    return key.startswith("built.") or key.endswith(".surface_density")


def _datum_against_cells(first: Entry, second: Entry) -> bool:
    """Return whether one engine gives a value at a datum and the other in each cell. `_in_cells` compares those."""
    is_in_cells = Key(first.key).matches("initial.**", "fluid.*.density", "fluid.*.viscosity")
    return is_in_cells and isinstance(first.value, float) != isinstance(second.value, float)


def _is_mean_against_flowing(difference: Difference, plan: dict[str, Entry]) -> bool:
    """Return whether one engine has a well's rate while it flows, and the other that rate times its uptime."""
    key = Key(difference.key)
    uptime = plan.get(f"{key.owner}.uptime")
    rates = [entry.value for entry in (difference.before, difference.after) if entry]
    if not (uptime and "rate" in key.name and len(rates) == 2 and all(magnitude(rate) for rate in rates)):
        return False
    mean, flowing = sorted(map(_extremes, rates), key=max)
    return same_value(mean, [rate * uptime.value for rate in flowing], TOLERANCE)


def _differ(first: Any, second: Any, tolerance: float) -> bool:
    if first is None or second is None:
        return bool(first or second)
    if (magnitude(first) is None) != (magnitude(second) is None):
        return False  # Such as gravity, which is "on" in a deck and an acceleration in a script.
    if magnitude(first) is not None and (is_array_summary(first) or is_array_summary(second)):
        return not same_value(_extremes(first), _extremes(second), tolerance)
    return not same_value(first, second, tolerance)


def _extremes(value: Any) -> list[float]:
    summary = value if is_array_summary(value) else array_summary(value)
    return [summary["min"], summary["max"]]


def _arrays(case: Case) -> dict[str, tuple[Any, str]]:
    arrays: dict[str, tuple[Any, str]] = {
        "rock.porosity": (case.porosity, "1"),
        "rock.permeability": (case.permeability[:, :2], "m^2"),
        "rock.vertical_permeability": (case.permeability[:, 2], "m^2"),
        "grid.depths": (case.grid.centroids[:, 2], "m"),
        "grid.volumes": (case.grid.volumes, "m^3"),
        "initial.pressure": (case.pressure, "Pa"),
    }
    for phase in case.phases:
        arrays[f"initial.{phase.name}_saturation"] = (phase.saturation, "1")
        arrays[f"fluid.{phase.name}.surface_density"] = (np.array([phase.surface_density]), "kg/m^3")
        for name, values, unit in (("density", phase.density, "kg/m^3"), ("viscosity", phase.viscosity, "Pa*s")):
            if values is not None:
                arrays[f"built.{phase.name}.{name}"] = (values, unit)
    for well in case.wells:
        arrays[f"wells.{well.name}.cells"] = (np.sort(well.cells) + 1, "1")
        if well.well_index is not None:
            arrays[f"wells.{well.name}.well_index"] = (np.sort(well.well_index), "m^3")
    return arrays


def _in_cells(first: Case, second: Case) -> Iterator[Difference]:
    """Yield the differences cell by cell, since a ledger keeps only the statistics of an array."""
    theirs = _arrays(second)
    for key, (ours, unit) in _arrays(first).items():
        if key not in theirs:
            continue
        other = theirs[key][0]
        relative = 0 if key.endswith(".cells") else _FLUID_TOLERANCE if _is_from_tables(key) else _CELL_TOLERANCE
        floor = _CELL_TOLERANCE if key.endswith("saturation") else 0.0
        if ours.shape != other.shape or not np.allclose(ours, other, rtol=relative, atol=floor):
            before, after = (
                Entry(key=key, value=array_summary(values), unit=unit, source="derived", origin=_BUILT_CELLS)
                for values in (ours, other)
            )
            yield Difference(key=key, before=before, after=after)
