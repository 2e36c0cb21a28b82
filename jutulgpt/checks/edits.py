"""Comparing the case that an engine built from an edited deck with the one that it built before the edit."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from jutulgpt.checks.edited_schedule import (
    TOLERANCE,
    controls_at,
    flowing_numbers,
    is_replaced,
    moments,
    schedule_faults,
)
from jutulgpt.checks.edited_wells import EditedWells, reworked_wells
from jutulgpt.checks.scales import in_time
from jutulgpt.engines.case import Case, Control, Phase, Target, control_names
from jutulgpt.engines.packing import Floats
from jutulgpt.engines.region_edits import RegionEdit, region_edits
from jutulgpt.engines.schedule_edits import ScheduleEdits
from jutulgpt.ledger.edits import Edit, Value, following_edits
from jutulgpt.ledger.findings import Finding, error, not_checked, note, warning
from jutulgpt.ledger.keys import Key

CHECK = "edit_as_asked"

Edits = dict[str, Edit]


@dataclass(frozen=True)
class _Cells:
    """The cells that are active in both cases."""

    before: NDArray[np.intp]
    after: NDArray[np.intp]
    layers: NDArray[np.intp]

    def asked(self, values: Floats, edit: Edit) -> Floats:
        """Return what an edit makes of the values in these cells."""
        amount = np.array(edit.amount, dtype=float).ravel()
        amount = amount[self.layers] if amount.size > 1 else np.full(values.size, amount[0])
        return values * amount if edit.is_scale else amount


def edited_as_asked(
    before: Case, after: Case, requested: Mapping[str, Value], asked: ScheduleEdits | None = None
) -> list[Finding]:
    """Return an error unless what was named changed as asked, and nothing else did.

    `requested` has an SI value or a `Scale` for each ledger key, in the order in which they were applied.
    `asked` has the wells and events that those keys add to the schedule.
    """
    edits = {key: Edit.of(key, value) for key, value in requested.items()}
    cells = _common_cells(before, after)
    asked = asked or ScheduleEdits()
    regions = region_edits(edits.values(), before.grid.dims) if before.grid.dims else []
    lost = [f"which cells are in {each.name}" for each in regions if _cells_in(before, each) is None]
    wells = EditedWells(before, after, asked, edits)
    faults = [
        *([] if lost else _rock(before, after, cells, edits, regions)),
        *_well_indices(before, after, edits, reworked_wells(asked, edits)),
        *_fluids(before, after, cells, edits),
        *_times(before, after, edits, asked),
        *_wells(before, after, edits | {edit.key: edit for edit in following_edits(edits)}, asked),
        *schedule_faults(before, after, asked),
        *wells.faults(),
    ]
    found = [*_other_values_kept(after, edits, asked), *_actions_kept(before, asked)]
    if unknown := dict.fromkeys([*lost, *wells.unknown]):
        found.append(not_checked(CHECK, f"The built case does not show {'; '.join(unknown)}."))
    if moved := before.porosity.size + after.porosity.size - 2 * cells.layers.size:
        if _changes(edits, "porosity"):
            message = f"With the new porosity, {moved:,} cells cross the least pore volume of an active cell."
            found.append(note(CHECK, message))
        else:
            faults.append(f"{moved:,} cells became active or inactive")
    if faults:
        message = f"The change to {', '.join(edits)} did not come out as asked: {'; '.join(faults[:3])}."
        found.append(error(CHECK, message, "Make the change in the deck itself."))
    return found


def _common_cells(before: Case, after: Case) -> _Cells:
    if before.grid.ijk is None or after.grid.ijk is None or before.grid.dims is None:
        every = np.arange(min(before.porosity.size, after.porosity.size))
        return _Cells(every, every, np.zeros_like(every))
    numbers = (np.ravel_multi_index(tuple(ijk.T), before.grid.dims) for ijk in (before.grid.ijk, after.grid.ijk))
    _, old, new = np.intersect1d(*numbers, return_indices=True)
    return _Cells(old, new, before.grid.ijk[old, 2].astype(np.intp))


def _differs(name: str, built: ArrayLike, expected: ArrayLike, margin: float = 0.0) -> Iterator[str]:
    """Yield a phrase for the first built value that is not the expected one. An expected NaN allows anything."""
    built, expected = np.broadcast_arrays(np.atleast_1d(built), np.atleast_1d(expected))
    wrong = ~np.isclose(built, expected, rtol=TOLERANCE, atol=margin) & ~np.isnan(expected)
    if wrong.any():
        where = f" in one of {wrong.sum():,} cells" if wrong.size > 1 else ""
        yield f"{name} is {built[wrong][0]:.6g} in place of {expected[wrong][0]:.6g} (SI units){where}"


def _asked(edits: Edits, key: str, before: float) -> float:
    """Return what one number of the unedited case should become."""
    return float(edits[key].applied_to(before)) if key in edits else before


def _changes(edits: Edits, name: str) -> bool:
    """Return whether a property of the rock is edited, in the whole grid or in a region."""
    return any(Key(key).matches(f"rock.{name}", f"regions.*.{name}", f"regions.*.{name}_multiplier") for key in edits)


def _cells_in(case: Case, region: RegionEdit) -> NDArray[np.bool_] | None:
    """Return which of a case's cells are in a region, or None where the case cannot tell."""
    assert case.grid.ijk is not None
    within = region.in_box(case.grid.ijk)
    if region.fipnum is None:
        return within
    numbered = case.regions.get(f"FIPNUM_{region.fipnum}")
    return None if numbered is None else within & np.isin(np.arange(within.size), numbered)


def _ratio(first: Floats, second: Floats) -> Floats:
    return first / np.where(second == 0, np.nan, second)


def _rock(before: Case, after: Case, cells: _Cells, edits: Edits, regions: list[RegionEdit]) -> Iterator[str]:
    yield from _differs("a cell's volume", after.grid.volumes[cells.after], before.grid.volumes[cells.before])
    porosity, permeability = before.porosity[cells.before], before.permeability[cells.before]
    everywhere = np.ones(porosity.size, dtype=bool)
    whole = [(Key(key).name, edit, everywhere) for key, edit in edits.items() if Key(key).section == "rock"]
    parts = ((region, _cells_in(before, region)) for region in regions)
    local = [(*each, within[cells.before]) for region, within in parts if within is not None for each in region.edits]
    for name, edit, within in (*whole, *local):
        along_x, _, along_z = permeability.T
        if name == "porosity":
            porosity = np.where(within, cells.asked(porosity, edit), porosity)
        elif name == "permeability":
            new = np.where(within, cells.asked(along_x, edit), along_x)
            scale = np.where(within, _ratio(new, along_x), 1.0)
            permeability = np.column_stack([new, permeability[:, 1] * scale, along_z * scale])
        elif name == "kv_kh":
            new = cells.asked(along_z, edit) * (1.0 if edit.is_scale else along_x)
            permeability = np.column_stack([permeability[:, :2], np.where(within, new, along_z)])
    yield from _differs("the porosity", after.porosity[cells.after], porosity)
    if "rock.compressibility" not in edits:
        pore_volume = before.pore_volume[cells.before] * _ratio(porosity, before.porosity[cells.before])
        yield from _differs("the pore volume", after.pore_volume[cells.after], pore_volume)
    for axis, built, values in zip("xyz", after.permeability[cells.after].T, permeability.T, strict=True):
        yield from _differs(f"the permeability along {axis}", built, values)


def _well_indices(before: Case, after: Case, edits: Edits, reworked: set[str]) -> Iterator[str]:
    """Yield a phrase for each well whose index has not followed the permeability of its cells, and nothing else."""
    if _changes(edits, "kv_kh"):
        return
    edited = {well.name: well for well in after.wells if well.name not in reworked}
    for old in before.wells:
        new = edited.get(old.name)
        if new and old.well_index is not None and new.well_index is not None and old.cells.size == new.cells.size:
            scale = _ratio(after.permeability[new.cells, 0], before.permeability[old.cells, 0])
            yield from _differs(f"the index of well {old.name}", new.well_index, old.well_index * scale)


def _fluids(before: Case, after: Case, cells: _Cells, edits: Edits) -> Iterator[str]:
    """Yield the faults in the fluids. Only an edit of their weights or the equilibrium may move the initial state."""
    moves_state = any(key.startswith(("initial.", "fluid.")) and not key.endswith("viscosity") for key in edits)
    if not moves_state:
        yield from _differs("the initial pressure", after.pressure[cells.after], before.pressure[cells.before])
    elif (pressure := edits.get("initial.pressure")) and pressure.is_scale and len(edits) == 1:
        rise = after.pressure[cells.after].mean() - before.pressure[cells.before].mean()
        if abs(pressure.amount - 1) > 1e-3 and rise * (pressure.amount - 1) <= 0:
            yield "the initial pressure did not follow"
    for old, new in zip(before.phases, after.phases, strict=True):
        density = _asked(edits, f"fluid.{old.name}.surface_density", old.surface_density)
        yield from _differs(f"the surface density of {old.name}", new.surface_density, density)
        if not moves_state:
            yield from _phase(old, new, cells, edits)


def _phase(old: Phase, new: Phase, cells: _Cells, edits: Edits) -> Iterator[str]:
    # Capillary pressure that is scaled by a J-function follows the rock.
    if not any(key.startswith(("rock.", "regions.")) for key in edits):
        saturations = new.saturation[cells.after], old.saturation[cells.before]
        yield from _differs(f"the initial saturation of {old.name}", *saturations, margin=1e-5)
    if old.density is not None and new.density is not None:
        yield from _differs(f"the density of {old.name}", new.density[cells.after], old.density[cells.before])
    if old.viscosity is not None and new.viscosity is not None:
        built, expected = new.viscosity[cells.after], old.viscosity[cells.before]
        if edit := edits.get(f"fluid.{old.name}.viscosity"):
            # A value holds at the reference pressure, and scales the whole table.
            expected = expected * (edit.amount if edit.is_scale else np.nanmedian(_ratio(built, expected)))
        yield from _differs(f"the viscosity of {old.name}", built, expected)


def _times(before: Case, after: Case, edits: Edits, asked: ScheduleEdits) -> Iterator[str]:
    yield from _differs("the duration", after.duration, _asked(edits, "schedule.duration", before.duration))
    if not any(key.startswith(("schedule.", "solver.")) for key in edits):
        added = [time for time in asked.times if np.abs(np.append(before.report_times, 0) - time).min() > 0.01]
        yield from _differs(
            "the number of report steps", after.report_times.size, before.report_times.size + len(added)
        )
    if (step := edits.get("solver.max_step")) and not step.is_scale and list(edits)[-1] == step.key:
        longest = np.diff(after.report_times, prepend=0.0).max()
        yield from _differs("the longest step", longest, min(longest, step.amount))


def _wells(before: Case, after: Case, edits: Edits, asked: ScheduleEdits) -> Iterator[str]:
    first_kinds: dict[str, str] = {}
    observed = _observed_wells(before)
    for time in moments([before, after], asked):
        old, new = controls_at(before, time), controls_at(after, time)
        for well, control in old.items():
            if is_replaced(asked, well, time, control):
                continue
            edited = new.get(well, Control(kind="shut"))
            if (edited.kind, edited.target) != (control.kind, control.target):
                if not ("shut" in (edited.kind, control.kind) and _may_open_or_shut(well, edits)):
                    yield f"well {well} has another control at {in_time(time)}"
            elif control.kind != "shut":
                is_planned = time > asked.forecast_start or well not in observed
                is_first_kind = is_planned and first_kinds.setdefault(well, control.kind) == control.kind
                for fault in _control(well, control, edited, edits, is_first_kind):
                    yield f"at {in_time(time)}, {fault}"


def _observed_wells(case: Case) -> set[str]:
    """Return the wells that follow a history at some time."""
    return {well for period in case.periods for well, control in period.controls.items() if control.observed}


def _actions_kept(before: Case, asked: ScheduleEdits) -> Iterator[Finding]:
    """Warn where the deck's own actions may replace a control that an event gives."""
    changed = dict.fromkeys(each.well for each in asked.well_events if each.sets_control or each.is_open is not None)
    controls = before.periods[-1].controls
    if steered := [well for well in changed if well in controls and controls[well].provisional]:
        message = f"The deck's own actions stay as they are, and may give {', '.join(steered)} another control."
        yield warning(CHECK, message, "Look at the wells' curves, or take the wells out of those actions.")


def _other_values_kept(after: Case, edits: Edits, asked: ScheduleEdits) -> Iterator[Finding]:
    """Warn where a well's target or limit was set, and the deck goes on to another value for it."""
    warned, observed = set(), _observed_wells(after)
    for period in after.periods:
        for well, control in period.controls.items():
            is_history = well in observed and (period.start + period.end) / 2 < asked.forecast_start
            is_own = control.kind != "shut" and not is_history and not is_replaced(asked, well, period.end, control)
            numbers = flowing_numbers(control) if is_own else {}
            for target, key in _ledger_keys(well, control, numbers).items():
                edit, value = edits.get(key), numbers[target]
                if edit and not edit.is_scale and key not in warned and any(_differs(key, value, edit.amount)):
                    warned.add(key)
                    yield warning(
                        CHECK,
                        f"{key} was set only where it had its first value. At {in_time(period.start)} the deck gives "
                        "it another, which stays.",
                        "To change every period, give a factor, or edit the deck.",
                    )


def _may_open_or_shut(well: str, edits: Edits) -> bool:
    """Return whether an edit may have taken a well's rate to or from zero, at which a simulator shuts it."""
    own = [edit for key, edit in edits.items() if key.startswith(f"wells.{well}.") and "rate" in key]
    return any(not edit.is_scale or edit.amount == 0 for edit in own)


def _ledger_keys(well: str, control: Control, targets: Collection[Target]) -> dict[Target, str]:
    """Return the ledger key of each of a control's target and limits."""
    names = control_names(control.target or "other", [target for target in targets if target != "thp"])
    return {target: f"wells.{well}.{names.get(target, target)}" for target in targets}


def _control(well: str, control: Control, edited: Control, edits: Edits, is_first_kind: bool) -> Iterator[str]:
    old, new = flowing_numbers(control), flowing_numbers(edited)
    for target, key in _ledger_keys(well, control, old | new).items():
        edit, was, built = edits.get(key), old.get(target, np.nan), new.get(target, np.nan)
        if edit is None:
            if target not in old:
                yield f"{key} has appeared"
            yield from _differs(key, built, was)
        elif edit.is_scale and is_first_kind and not control.observed:
            yield from _differs(key, built, was * edit.amount)
