"""The values of a run that nobody gave, each with the trials that span its plausible range."""

import math
from dataclasses import dataclass, field, replace
from typing import Any

from jutulgpt.ledger.comparison import same_value
from jutulgpt.ledger.entries import Entry, by_key
from jutulgpt.reporting.outline import is_from_spec
from jutulgpt.runs.record import Run
from jutulgpt.runs.states import initial_mean_pressure
from jutulgpt.studies.ranges import Surroundings, plausible_range

_SIDES = {"xmin": 0, "xmax": 0, "ymin": 1, "ymax": 1}
_SAID_BY_THE_SPEC = ("curves.", "boundaries.", "deck.", "wells.")
"""What an engine reports under these names, for a spec, says again what the spec has under others."""
_DIP = math.radians(2)


@dataclass
class Unknown:
    entry: Entry
    reason: str
    """For its range or, with no trials, why it has none."""
    trials: list[tuple[Any, dict[str, Any]]] = field(default_factory=list)
    """A value to try, and the ledger keys to vary for that."""


def unknowns(run: Run) -> list[Unknown]:
    assert run.case
    case = Surroundings({entry.key: entry.value for entry in run.ledger}, initial_mean_pressure(run.case))
    planned = by_key(run.plan) if is_from_spec(run) else {}
    entries = [
        entry
        for entry in run.ledger
        if entry.source in ("assumed", "inherited") and entry.role == "physics"
        if not planned or entry.key in planned or not entry.key.startswith(_SAID_BY_THE_SPEC)
    ]
    found = {}
    for entry in entries:
        if entry.key in planned:
            found[entry.key] = _in_spec(entry, case, planned)
        elif entry.key in run.case.changeable:
            found[entry.key] = _ranged(entry, case)
        else:
            where = "the simulator" if planned else f"the {'deck' if run.header.kind == 'deck' else 'script'} itself"
            found[entry.key] = Unknown(entry, f"only {where} can change it")
    return list((_with_sides_together(found, planned["grid.cells"].value) if planned else found).values())


def _ranged(entry: Entry, case: Surroundings) -> Unknown:
    if (plausible := plausible_range(entry)) is None:
        return Unknown(entry, "no range is plausible in general")
    ends = plausible.ends(entry.key, entry.value, case)
    trials = [(end, {entry.key: end}) for end in ends if not same_value(end, entry.value)]
    return Unknown(
        entry, plausible.reason if trials or entry.key == "boundaries.top" else "no other value fits", trials
    )


def _in_spec(entry: Entry, case: Surroundings, planned: dict[str, Entry]) -> Unknown:
    """Some absences are filled under other keys, and some values take another with them."""
    key, value = entry.key, entry.value
    if key == "rock.heterogeneity":
        field = {"rock.heterogeneity.permeability": 1.0}
        return Unknown(entry, "one field whose ln permeability has a deviation of 1", [("lognormal", field)])
    if (key, value) == ("grid.structure", "flat"):
        dipping = {key: "dip", "grid.relief": math.tan(_DIP) * case.values["grid.size"][0]}
        return Unknown(entry, "a gentle dip along x", [("a dip of 2°", dipping)])
    if key.endswith("surface_density") and case.values["fluid.system"] in ("co2_brine", "geothermal"):
        return Unknown(entry, "it is a constant of the pure fluid")
    unknown, connate = _ranged(entry, case), planned.get("initial.water_saturation")
    if key == "curves.water.residual" and connate and connate.source == "assumed" and connate.value == value:
        trials = [(end, values | {connate.key: end}) for end, values in unknown.trials]
        return Unknown(entry, f"{unknown.reason}; the initial water stays connate", trials)
    return unknown


def _with_sides_together(found: dict[str, Unknown], cells: list[int]) -> dict[str, Unknown]:
    """Whether the reservoir goes on past the model is one question, not four."""
    sides = {key: axis for side, axis in _SIDES.items() if (key := f"boundaries.{side}") in found}
    across = [key for key, axis in sides.items() if cells[axis] > 1]
    rest = {key: unknown for key, unknown in found.items() if key not in sides}
    rest |= {key: Unknown(found[key].entry, "the model has one cell that way") for key in sides if key not in across}
    if not across:
        return rest
    first = found[across[0]]
    other = first.trials[0][0]
    entry = first.entry.model_copy(update={"key": "boundaries.sides"}) if len(across) > 1 else first.entry
    return rest | {entry.key: replace(first, entry=entry, trials=[(other, dict.fromkeys(across, other))])}
