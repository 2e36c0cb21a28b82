"""Checks that a well test's gauge and its wellbore storage were built, read back from the result."""

from collections.abc import Iterator

import numpy as np

from jutulgpt.engines.case import Case
from jutulgpt.engines.result import Result
from jutulgpt.ledger.findings import Finding, error, not_checked
from jutulgpt.spec.model import Spec
from jutulgpt.spec.timeline import timeline
from jutulgpt.spec.wellbore import tested_well
from jutulgpt.units.constants import BAR

_TOLERANCE = 0.05
_LEAST_SHARE = 0.3
"""Storage can be read only from a step in which the bore gives at least this share of the rate."""


def gauge_reads(spec: Spec, result: Result) -> Iterator[Finding]:
    """Report a well that was cut off from the reservoir while it was shut, since its pressure then means nothing."""
    middles = result.times - result.steps / 2
    for stage in timeline(spec):
        steps = np.flatnonzero((middles > stage.start) & (middles < stage.end))
        for name, control in stage.controls.items():
            if control.control == "shut" and any(result.wells[name].control[step] == "shut" for step in steps):
                message = (
                    f"Well {name} was shut at its perforations in the period `{stage.name}`, so it has no pressure."
                )
                yield error("shut_in_pressure", message)


def storage_as_stated(spec: Spec, case: Case, result: Result) -> Iterator[Finding]:
    """Hold the storage at the first report time to the spec's: (surface rate − sandface rate) / (dp/dt)."""
    assert spec.well_test
    stated, (phase,) = spec.well_test.wellbore_storage, case.phases
    well = next(well for well in case.wells if well.name == tested_well(spec))
    history, cells = result.wells[well.name], well.cells
    step = int(np.abs(result.times - result.field_times[0]).argmin())
    rise = np.append(0.0, history.bhp - case.pressure[cells[0]])
    speed = (rise[step + 1] - rise[step]) / result.steps[step]
    if well.well_index is None or phase.viscosity is None or phase.density is None:
        yield not_checked("wellbore_storage", "The engine gave no well index, so the storage was not read back.")
        return
    rate = history.total_rate[step] * phase.surface_density / phase.density[cells[0]]
    drive = rise[step + 1] - (result.fields["pressure"][0, cells] - case.pressure[cells])
    stored = rate - well.well_index @ (drive / phase.viscosity[cells])
    if abs(stated * speed) < _LEAST_SHARE * abs(rate) or abs(rise[step + 1]) > _TOLERANCE * case.pressure[cells[0]]:
        message = f"The storage of {well.name} acts only before the first report time, so it was not read back."
        yield not_checked("wellbore_storage", message)
    elif abs(stored / speed / stated - 1) > _TOLERANCE:
        message = f"Well {well.name} stored {stored / speed * BAR:.3g} m³/bar, and the spec says {stated * BAR:.3g}."
        yield error("wellbore_storage", message)
