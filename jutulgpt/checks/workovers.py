"""The check that new perforations and skins gave each well the indices that they come to."""

from collections.abc import Iterator

import numpy as np

from jutulgpt.checks.event_replay import Replay
from jutulgpt.checks.scales import in_time
from jutulgpt.engines.case import Case
from jutulgpt.engines.packing import Floats
from jutulgpt.engines.result import Result
from jutulgpt.ledger.findings import Finding, error, not_checked
from jutulgpt.spec.arrays import Arrays
from jutulgpt.spec.events import Perforate, SetSkin
from jutulgpt.spec.model import Spec
from jutulgpt.spec.well_index import well_index

_TOLERANCE = 5e-3


def workovers_done(spec: Spec, arrays: Arrays, case: Case, replay: Replay) -> Iterator[Finding]:
    """Hold each well's indices to Peaceman's, from each step in which an event changes them or opens the well."""
    workovers = [(step, action) for step, action in replay.actions if isinstance(action, Perforate | SetSkin)]
    for well in dict.fromkeys(action.well for _, action in workovers):
        own = [(step, action) for step, action in workovers if action.well == well]
        is_open = replay.is_open(well)
        for step in sorted({*(step for step, _ in own), *replay.controls[well]}):
            if not is_open[step]:
                continue
            wanted = _indices(spec, arrays, well, [action for first, action in own if first <= step])
            if (built := _built_indices(case, replay.result, well, step)) is None:
                yield not_checked("event_effect", f"The engine does not tell the new well indices of {well}.")
                break
            if (np.abs(built - wanted) > _TOLERANCE * np.abs(wanted) + 1e-6 * np.nanmax(wanted)).any():
                start = replay.result.times[step] - replay.result.steps[step]
                message = f"From {in_time(start)} on, {well} had other perforations or skin than its events give it."
                yield error("event_effect", message)
                break


def _indices(spec: Spec, arrays: Arrays, well: str, done: list[Perforate | SetSkin]) -> Floats:
    skin = next((each.skin for each in reversed(done) if isinstance(each, SetSkin)), spec.wells[well].skin)
    first, last = next((each.layers for each in reversed(done) if isinstance(each, Perforate)), (1, np.inf))
    changed = spec.model_copy(update={"wells": spec.wells | {well: spec.wells[well].model_copy(update={"skin": skin})}})
    layers = arrays.ijk[arrays.wells[well], 2] + 1
    return np.where((first <= layers) & (layers <= last), well_index(changed, arrays, well), 0.0)


def _built_indices(case: Case, result: Result, well: str, step: int) -> Floats | None:
    if by_step := result.wells[well].well_indices:
        found = [indices for first, indices in sorted(by_step.items()) if first <= step]
    else:
        middle = result.times[step] - result.steps[step] / 2
        found = [each.well_indices[well] for each in case.periods if each.start < middle and well in each.well_indices]
    if not found and (by_step or any(well in period.well_indices for period in case.periods)):
        return next(each.well_index for each in case.wells if each.name == well)
    return found[-1] if found else None
