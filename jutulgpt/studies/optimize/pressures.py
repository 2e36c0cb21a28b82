"""The pressures that limits hold: those of the wells at every solver step, as well as those of the cells."""

from dataclasses import dataclass

import numpy as np

from jutulgpt.checks.fracturing import LIMIT_TOLERANCE, fracture_pressure, injection_pressure, loadings
from jutulgpt.engines.packing import Floats
from jutulgpt.reporting.units import Units
from jutulgpt.reporting.values import percentage
from jutulgpt.runs.record import Run
from jutulgpt.runs.states import regions
from jutulgpt.spec.permits import Fracture


def highest_pressures(run: Run) -> Floats:
    """Return each cell's highest pressure, or that of an injector that perforates it, in Pa."""
    case, result = run.case, run.result
    assert case and result
    highest = np.max([case.pressure, *result.fields.get("pressure", ())], axis=0)
    for well in case.wells:
        for cell in well.cells if well.name in result.wells else ():
            in_well = injection_pressure(case, well, result.wells[well.name], int(cell))
            highest[cell] = max(highest[cell], in_well.max(initial=0.0))
    return np.asarray(highest)


def peak_rise(run: Run, region: str) -> float:
    """Return the largest rise above the initial pressure in a region, or with none in the model, in Pa."""
    assert run.case
    rise = highest_pressures(run) - run.case.pressure
    return float(rise[regions(run.case)[region]].max() if region else rise.max())


@dataclass(frozen=True)
class FractureLimit:
    """No pressure passes the one at which the rock fractures, or the share of it that the run allows."""

    stated: Fracture | None = None

    def value(self, run: Run) -> float:
        """Return the highest pressure as a share of the fracture pressure at its place."""
        assert run.case and run.result
        if self.stated:
            return max(float(loading.shares.max()) for loading in loadings(run.case, run.result, self.stated))
        strength = fracture_pressure(run.case)
        return np.nan if strength is None else float((highest_pressures(run) / strength).max())

    def room(self, run: Run, base: Run) -> float:
        if self.stated and self.stated.limit:
            # A well that is held at the limit stands on it only to within the check's tolerance.
            return 1 + LIMIT_TOLERANCE - self.value(run) / self.stated.limit
        return 1 - self.value(run)

    def value_text(self, run: Run, units: Units) -> str:
        return f"{percentage(self.value(run))} of it"

    def text(self, units: Units) -> str:
        if self.stated:
            return f"Pressure at most {percentage(self.stated.limit or 1.0)} of the fracture pressure"
        return "Pressure at most the assumed fracture pressure"
