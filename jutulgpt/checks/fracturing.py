"""The check that the rock can hold the pressures of a run. No simulator here breaks it."""

from collections.abc import Iterator

import numpy as np

from jutulgpt.checks.scales import in_time
from jutulgpt.checks.wording import length_text, pressure_text
from jutulgpt.engines.case import Case, Well
from jutulgpt.engines.packing import Floats
from jutulgpt.engines.result import Result, WellHistory
from jutulgpt.ledger.findings import Finding, error, not_checked, warning
from jutulgpt.spec.rock import FRACTURE_GRADIENT
from jutulgpt.units.constants import BAR, GRAVITY

OVERBURDEN_GRADIENT = 0.23 * BAR
HYDROSTATIC_GRADIENT = 0.1 * BAR
STRESS_RATIO = (FRACTURE_GRADIENT - HYDROSTATIC_GRADIENT) / (OVERBURDEN_GRADIENT - HYDROSTATIC_GRADIENT)
"""This is Eaton's ratio of the least effective stress to the vertical one."""
SHALLOWEST = 50.0
"""A model that lies wholly above this many metres is a core, a sandbox, or one that leaves its top at z = 0."""


def overburden(case: Case) -> Floats:
    """Return the weight of the rock above each cell, in Pa."""
    return OVERBURDEN_GRADIENT * case.grid.centroids[:, 2] + BAR


def fracture_pressure(case: Case) -> Floats | None:
    """Return the pressure at which each cell is assumed to fracture, in Pa, or None where z is no true depth.

    Overpressured rock is stronger than the gradient says, by Eaton's relation.
    """
    depth, weight = case.grid.centroids[:, 2], overburden(case)
    if depth.max() < SHALLOWEST or (case.pressure >= weight).any():
        return None
    return np.maximum(FRACTURE_GRADIENT * depth + BAR, case.pressure + STRESS_RATIO * (weight - case.pressure))


def injection_pressure(case: Case, well: Well, history: WellHistory, cell: int) -> Floats:
    """Return the pressure in the well at that cell's depth for each step, and zero while it injects nothing."""
    below_datum = 0.0 if well.reference_depth is None else case.grid.centroids[cell, 2] - well.reference_depth
    pressure = np.zeros_like(history.bhp)
    for phase in case.phases:
        if phase.name in history.rates:
            head = 0.0 if phase.density is None else phase.density[cell] * GRAVITY * below_datum
            is_injecting = (history.rates[phase.name] > 0) & (np.array(history.control) != "shut")
            pressure = np.where(is_injecting, history.bhp + head, pressure)
    return pressure


def rock_holds(case: Case, result: Result) -> Iterator[Finding]:
    """Hold each injector's pressure at every solver step, and then the cells', against the rock's strength."""
    if (strength := fracture_pressure(case)) is None:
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
    message = (
        f"{subject} reaches {pressure_text(case, peak)} at a depth of "
        f"{length_text(case, float(case.grid.centroids[cell, 2]))}, where the rock would fracture at about "
        f"{pressure_text(case, float(strength[cell]))} (an assumed gradient of 0.16 bar/m, or 0.7 psi/ft, and more "
        f"where it is overpressured) and the overburden weighs {pressure_text(case, weight)}. {span}"
    )
    return (error if peak > weight else warning)("fracture_pressure", message.strip())
