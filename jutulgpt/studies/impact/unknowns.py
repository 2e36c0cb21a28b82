"""The values of a run that nobody gave, each with the trials that span its plausible range."""

import math
from dataclasses import dataclass, field, replace
from typing import Any

from jutulgpt.ledger.comparison import same_value
from jutulgpt.ledger.edits import Scale
from jutulgpt.ledger.entries import Entry, by_key
from jutulgpt.planning.terms import is_term
from jutulgpt.reporting.outline import is_from_spec
from jutulgpt.reporting.values import listed
from jutulgpt.runs.record import Run
from jutulgpt.runs.states import initial_mean_pressure
from jutulgpt.spec.fluid_systems import FLUIDS
from jutulgpt.studies.impact.ranges import plausible_range
from jutulgpt.studies.impact.surroundings import Surroundings
from jutulgpt.studies.variations import magnitude

_SIDES = {"xmin": 0, "xmax": 0, "ymin": 1, "ymax": 1}
_SAID_BY_THE_SPEC = ("curves.", "boundaries.", "deck.", "wells.")
"""What an engine reports under these names, for a spec, says again what the spec has under others."""
_FOLLOW_TEMPERATURE = {"fluid.salinity", "fluid.gas.pvt.density"}
"""Keys of a spec whose fluids come from correlations, and so change with the temperature."""
_DIP = math.radians(2)


@dataclass
class Unknown:
    entry: Entry
    reason: str
    """For its range or, with no trials, why it has none."""
    trials: list[tuple[Any, dict[str, Any]]] = field(default_factory=list)
    """A value to try, and the ledger keys to vary for that."""


def surroundings_of(run: Run) -> Surroundings:
    assert run.case
    return Surroundings.of(run.ledger, initial_mean_pressure(run.case))


def unknowns(run: Run) -> list[Unknown]:
    assert run.case
    case = surroundings_of(run)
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
            found[entry.key] = _in_spec(entry, case)
        elif entry.key in run.case.changeable or is_term(entry.key):
            found[entry.key] = _ranged(entry, case)
        else:
            where = "the simulator" if planned else f"the {run.header.program_kind.name} itself"
            found[entry.key] = Unknown(entry, f"only {where} can change it")
    return list((_with_sides_together(found, planned["grid.cells"].value) if planned else found).values())


def _ranged(entry: Entry, case: Surroundings) -> Unknown:
    if (plausible := plausible_range(entry, case)) is None:
        return Unknown(entry, "no range is plausible in general")
    ends: list[Any] = []
    for end in plausible.ends(entry.key, entry.value, case):
        possible = _as_tried(entry, case.bounded(entry.key, end)) if isinstance(end, float) else end
        if not any(same_value(possible, other) for other in (entry.value, *ends)):
            ends.append(possible)
    trials = [(end, case.with_followers(entry.key, end)) for end in ends]
    if not trials:
        return Unknown(entry, plausible.reason if entry.key == "boundaries.top" else "no other value fits")
    followers = [f"`{key}`" for key in trials[0][1] if key != entry.key]
    return Unknown(entry, plausible.reason + (f"; with it move {listed(followers)}" if followers else ""), trials)


def _as_tried(entry: Entry, end: float) -> Any:
    """Return the end itself or, for a value that differs from place to place, the factor that takes its mean there."""
    mean = magnitude(entry.value)
    if isinstance(entry.value, int | float) or not mean:
        return end
    return Scale(float(f"{end / mean:.3g}"))


def _in_spec(entry: Entry, case: Surroundings) -> Unknown:
    """Return a spec's unknown. Some absences are filled under other keys, and some values act only through others."""
    key, value = entry.key, entry.value
    if key == "rock.heterogeneity":
        field = {"rock.heterogeneity.permeability": 1.0}
        return Unknown(entry, "one field whose ln permeability has a deviation of 1", [("lognormal", field)])
    if (key, value) == ("grid.structure", "flat"):
        dipping = {key: "dip", "grid.relief": math.tan(_DIP) * case.values["grid.size"][0]}
        return Unknown(entry, "a gentle dip along x", [("a dip of 2°", dipping)])
    if key.endswith("surface_density") and FLUIDS[case.values["fluid.system"]].is_correlated:
        return Unknown(entry, "it is a constant of the pure fluid")
    if key == "initial.temperature" and not any(case.values.get(name) is not None for name in _FOLLOW_TEMPERATURE):
        return Unknown(entry, "here it only sets the assumed viscosities, which are varied themselves")
    return _ranged(entry, case)


def _with_sides_together(found: dict[str, Unknown], cells: list[int]) -> dict[str, Unknown]:
    """Return the unknowns with the four sides as one: whether the reservoir goes on past the model."""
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
