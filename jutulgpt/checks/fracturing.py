"""The check that the rock can hold the pressures of a run. No simulator here breaks it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from jutulgpt.checks.scales import in_time
from jutulgpt.checks.wording import length_text, pressure_text
from jutulgpt.engines.case import Case, Well
from jutulgpt.engines.packing import Floats
from jutulgpt.engines.result import Result, WellHistory
from jutulgpt.ledger.entries import Entry
from jutulgpt.ledger.findings import Finding, error, not_checked, warning
from jutulgpt.spec.permits import Fracture
from jutulgpt.spec.rock import FRACTURE_GRADIENT
from jutulgpt.units.constants import BAR, GRAVITY

OVERBURDEN_GRADIENT = 0.23 * BAR
HYDROSTATIC_GRADIENT = 0.1 * BAR
STRESS_RATIO = (FRACTURE_GRADIENT - HYDROSTATIC_GRADIENT) / (OVERBURDEN_GRADIENT - HYDROSTATIC_GRADIENT)
"""This is Eaton's ratio of the least effective stress to the vertical one."""
SHALLOWEST = 50.0
"""A model that lies wholly above this many metres is a core, a sandbox, or one that leaves its top at z = 0."""
LIMIT_TOLERANCE = 0.005
"""A pressure within this share of its limit is on that limit."""


def stated_fracture(ledger: Iterable[Entry]) -> Fracture | None:
    """Return the fracture pressure that a run's ledger states, if it states one."""
    start = "fracture."
    values = {entry.key.removeprefix(start): entry.value for entry in ledger if entry.key.startswith(start)}
    return Fracture.model_validate(values) if values else None


def overburden(case: Case) -> Floats:
    """Return the weight of the rock above each cell, in Pa."""
    return OVERBURDEN_GRADIENT * case.grid.centroids[:, 2] + BAR


def fracture_pressure(case: Case, stated: Fracture | None = None) -> Floats | None:
    """Return the pressure at which each cell fractures, in Pa, or None where it is not stated and z is no true depth.

    Overpressured rock is stronger than the assumed gradient says, by Eaton's relation.
    """
    depth, weight = case.grid.centroids[:, 2], overburden(case)
    if stated:
        return np.asarray(stated.at(depth))
    if depth.max() < SHALLOWEST or (case.pressure >= weight).any():
        return None
    return np.maximum(FRACTURE_GRADIENT * depth + BAR, case.pressure + STRESS_RATIO * (weight - case.pressure))


def injection_pressure(case: Case, well: Well, history: WellHistory, cell: int, height: float = 0.0) -> Floats:
    """Return the pressure in the well at a height above that cell's centre, and zero in steps without injection."""
    below_datum = 0.0 if well.reference_depth is None else case.grid.centroids[cell, 2] - well.reference_depth
    below_datum -= height
    pressure = np.zeros_like(history.bhp)
    for phase in case.phases:
        if phase.name in history.rates:
            head = 0.0 if phase.density is None else phase.density[cell] * GRAVITY * below_datum
            is_injecting = (history.rates[phase.name] > 0) & (np.array(history.control) != "shut")
            pressure = np.where(is_injecting, history.bhp + head, pressure)
    return pressure


def rock_holds(case: Case, result: Result) -> Iterator[Finding]:
    """Hold each injector's pressure at every solver step, and then the cells', against the rock's strength."""
    if (strength := fracture_pressure(case, stated_fracture(case.ledger))) is None:
        yield not_checked(
            "fracture_pressure",
            "Pressures were not compared with the rock's strength, because the model's depths are not those of a "
            f"buried reservoir: {pressure_text(case, float(case.pressure.max()))} at "
            f"{length_text(case, float(case.grid.centroids[:, 2].min()))}.",
        )
        return
    found = []
    for well in case.wells:
        if well.cells.size and (history := result.wells.get(well.name)):
            top = int(well.cells[np.argmin(case.grid.centroids[well.cells, 2])])
            pressure = injection_pressure(case, well, history, top)
            if (above := pressure > strength[top]).any():
                span = f"The well is above the fracture pressure for {in_time(float(result.steps[above].sum()))}."
                found.append(_fractured(case, f"Injector {well.name}", float(pressure.max()), top, strength, span))
    if not found and (pressures := result.fields.get("pressure")) is not None and pressures.size:
        peaks = pressures.max(axis=0)
        if peaks[worst := int(np.argmax(peaks - strength))] > strength[worst]:
            found.append(_fractured(case, "The reservoir", float(peaks[worst]), worst, strength, ""))
    yield from found


def _fractured(case: Case, subject: str, peak: float, cell: int, strength: Floats, span: str) -> Finding:
    weight = float(overburden(case)[cell])
    is_stated = stated_fracture(case.ledger) is not None
    assumed = "an assumed gradient of 0.16 bar/m, or 0.7 psi/ft, and more where it is overpressured"
    message = (
        f"{subject} reaches {pressure_text(case, peak)} at a depth of "
        f"{length_text(case, float(case.grid.centroids[cell, 2]))}, where the rock would fracture at about "
        f"{pressure_text(case, float(strength[cell]))} ({'by `fracture.gradient`' if is_stated else assumed}) "
        f"and the overburden weighs {pressure_text(case, weight)}. {span}"
    )
    return (error if peak > weight else warning)("fracture_pressure", message.strip())


class Loading(NamedTuple):
    """The pressure at one injector, or the worst in the rock, as a share of the fracture pressure at its place."""

    well: str | None
    times: Floats
    shares: Floats
    """A well's share is zero while it injects nothing."""
    depth: float
    """The depth at which the share is highest."""

    def first_above(self, share: float) -> float | None:
        """Return when the share is first passed. A well's pressure holds through its whole step."""
        if not (above := np.flatnonzero(self.shares > share)).size:
            return None
        if self.well or not above[0]:
            return float(np.append(0.0, self.times)[above[0]])
        crossing = slice(above[0] - 1, above[0] + 1)
        return float(np.interp(share, self.shares[crossing], self.times[crossing]))


def loadings(case: Case, result: Result, fracture: Fracture) -> list[Loading]:
    """Return the loading at the top of each injector's perforations at every step, and the rock's at report times."""
    centres, half = case.grid.centroids[:, 2], case.grid.extents[:, 2] / 2
    found = []
    for well in case.wells:
        if well.cells.size and (history := result.wells.get(well.name)):
            cell = int(well.cells[np.argmin((centres - half)[well.cells])])
            pressure, top = injection_pressure(case, well, history, cell, half[cell]), centres[cell] - half[cell]
            if pressure.any():
                found.append(Loading(well.name, result.times, pressure / max(fracture.at(top), BAR), float(top)))
    if (pressures := result.fields.get("pressure")) is not None and pressures.size:
        shares = np.vstack([case.pressure, pressures]) / np.maximum(fracture.at(centres), BAR)
        depth = float(centres[shares.max(axis=0).argmax()])
        found.append(Loading(None, np.append(0.0, result.field_times), shares.max(axis=1), depth))
    return found


def first_excess(every: Iterable[Loading], limit: float) -> tuple[float, Loading] | None:
    """Return when and where a pressure first passes the limit, of those that pass it by more than the tolerance."""
    beyond = [loading for loading in every if loading.shares.max() > limit * (1 + LIMIT_TOLERANCE)]
    return min(((loading.first_above(limit) or 0.0, loading) for loading in beyond), key=lambda x: x[0], default=None)


def has_limit(case: Case) -> bool:
    fracture = stated_fracture(case.ledger)
    return fracture is not None and fracture.limit is not None


def limit_holds(case: Case, result: Result) -> Iterator[Finding]:
    """Hold the injectors and the rock against the allowed share of the fracture pressure."""
    fracture = stated_fracture(case.ledger)
    assert fracture is not None and fracture.limit is not None
    if (excess := first_excess(loadings(case, result, fracture), fracture.limit)) is None:
        return
    time, loading = excess
    allowed = pressure_text(case, fracture.limit * fracture.at(loading.depth))
    message = (
        f"{f'Injector {loading.well}' if loading.well else 'The reservoir'} reaches {loading.shares.max():.1%} of the "
        f"fracture pressure at a depth of {length_text(case, loading.depth)}, where `fracture.limit` allows "
        f"{fracture.limit:.1%}, or {allowed}. It passes that {f'after {in_time(time)}' if time else 'from the start'}."
    )
    if loading.well:
        yield error("fracture_limit", message, f"Limit the bottom-hole pressure of {loading.well} to {allowed}.")
    else:
        fix = "The limit throttles each well at its own depth. For shallower rock, inject less or lower the limit."
        yield warning("fracture_limit", message, fix)
