"""Comparing the case that an engine built from an edited deck with the one that it built before the edit."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from jutulgpt.checks.scales import in_time
from jutulgpt.engines.case import Case, Control, Phase, Target, control_names
from jutulgpt.engines.packing import Floats
from jutulgpt.ledger.edits import Edit, Value, following_edits
from jutulgpt.ledger.findings import Finding, error, note, warning

CHECK = "edit_as_asked"
TOLERANCE = 2e-5
"""This is relative, and allows for an engine that writes single precision."""

Edits = dict[str, Edit]


@dataclass(frozen=True)
class _Cells:
    """The cells that are active in both cases."""

    before: NDArray[np.intp]
    after: NDArray[np.intp]
    layers: NDArray[np.intp]

    def asked(self, values: Floats, edit: Edit | None) -> Floats:
        """Return what the values of the unedited case should become."""
        values = values[self.before]
        if edit is None:
            return values
        amount = np.array(edit.amount, dtype=float).ravel()
        amount = amount[self.layers] if amount.size > 1 else np.full(values.size, amount[0])
        return values * amount if edit.is_scale else amount


def edited_as_asked(before: Case, after: Case, requested: Mapping[str, Value]) -> list[Finding]:
    """Return an error unless what was named changed as asked, and nothing else did.

    `requested` has an SI value or a `Scale` for each ledger key, in the order in which they were applied.
    """
    edits = {key: Edit.of(key, value) for key, value in requested.items()}
    cells = _common_cells(before, after)
    faults = [
        *_rock(before, after, cells, edits),
        *_fluids(before, after, cells, edits),
        *_times(before, after, edits),
        *_wells(before, after, edits | {edit.key: edit for edit in following_edits(edits)}),
    ]
    found = list(_other_values_kept(after, edits))
    if moved := before.porosity.size + after.porosity.size - 2 * cells.layers.size:
        if "rock.porosity" in edits:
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


def _ratio(first: Floats, second: Floats) -> Floats:
    return first / np.where(second == 0, np.nan, second)


def _rock(before: Case, after: Case, cells: _Cells, edits: Edits) -> Iterator[str]:
    yield from _differs("a cell's volume", after.grid.volumes[cells.after], before.grid.volumes[cells.before])
    porosity = cells.asked(before.porosity, edits.get("rock.porosity"))
    yield from _differs("the porosity", after.porosity[cells.after], porosity)
    if "rock.compressibility" not in edits:
        pore_volume = before.pore_volume[cells.before] * _ratio(porosity, before.porosity[cells.before])
        yield from _differs("the pore volume", after.pore_volume[cells.after], pore_volume)
    old_x, old_y, old_z = before.permeability.T
    along_x = cells.asked(old_x, edits.get("rock.permeability"))
    scale = _ratio(along_x, old_x[cells.before]) if "rock.permeability" in edits else 1.0
    along_z = old_z[cells.before] * scale
    if anisotropy := edits.get("rock.kv_kh"):
        along_z = cells.asked(old_z, anisotropy) * (scale if anisotropy.is_scale else along_x)
    expected = along_x, old_y[cells.before] * scale, along_z
    for axis, built, values in zip("xyz", after.permeability[cells.after].T, expected, strict=True):
        yield from _differs(f"the permeability along {axis}", built, values)
    if "rock.permeability" in edits and not anisotropy:
        yield from _well_indices(before, after)


def _well_indices(before: Case, after: Case) -> Iterator[str]:
    """Yield a phrase for each well whose index has not followed the permeability of its cells."""
    edited = {well.name: well for well in after.wells}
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
    if not any(key.startswith("rock.") for key in edits):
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


def _times(before: Case, after: Case, edits: Edits) -> Iterator[str]:
    yield from _differs("the duration", after.duration, _asked(edits, "schedule.duration", before.duration))
    if not any(key.startswith(("schedule.", "solver.")) for key in edits):
        yield from _differs("the number of report steps", after.report_times.size, before.report_times.size)
    if (step := edits.get("solver.max_step")) and not step.is_scale and list(edits)[-1] == step.key:
        longest = np.diff(after.report_times, prepend=0.0).max()
        yield from _differs("the longest step", longest, min(longest, step.amount))


def _wells(before: Case, after: Case, edits: Edits) -> Iterator[str]:
    starts = [np.array([period.start for period in case.periods]) for case in (before, after)]
    end = min(before.duration, after.duration)
    edges = np.unique(np.concatenate([*starts, [end]]).clip(max=end))
    first_kinds: dict[str, str] = {}
    for time in ((edges[1:] + edges[:-1]) / 2)[np.diff(edges) > TOLERANCE * end]:
        old, new = (
            case.periods[int(np.searchsorted(times, time)) - 1].controls
            for case, times in zip((before, after), starts, strict=True)
        )
        for well, control in old.items():
            edited = new.get(well, Control(kind="shut"))
            if (edited.kind, edited.target) != (control.kind, control.target):
                if not ("shut" in (edited.kind, control.kind) and _may_open_or_shut(well, edits)):
                    yield f"well {well} has another control at {in_time(time)}"
            elif control.kind != "shut":
                is_first_kind = first_kinds.setdefault(well, control.kind) == control.kind
                for fault in _control(well, control, edited, edits, is_first_kind):
                    yield f"at {in_time(time)}, {fault}"


def _other_values_kept(after: Case, edits: Edits) -> Iterator[Finding]:
    """Warn where a well's target or limit was set, and the deck goes on to another value for it."""
    warned = set()
    for period in after.periods:
        for well, control in period.controls.items():
            numbers = _numbers(control) if control.kind != "shut" else {}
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


def _numbers(control: Control) -> dict[Target, float]:
    held = {} if control.target is None or control.value is None else {control.target: control.value}
    return control.limits | held


def _ledger_keys(well: str, control: Control, targets: Collection[Target]) -> dict[Target, str]:
    """Return the ledger key of each of a control's target and limits."""
    names = control_names(control.target or "other", [target for target in targets if target != "thp"])
    return {target: f"wells.{well}.{names.get(target, target)}" for target in targets}


def _control(well: str, control: Control, edited: Control, edits: Edits, is_first_kind: bool) -> Iterator[str]:
    old, new = _numbers(control), _numbers(edited)
    for target, key in _ledger_keys(well, control, old | new).items():
        edit, was, built = edits.get(key), old.get(target, np.nan), new.get(target, np.nan)
        if edit is None:
            if target not in old:
                yield f"{key} has appeared"
            yield from _differs(key, built, was)
        elif edit.is_scale and is_first_kind and not control.observed:
            yield from _differs(key, built, was * edit.amount)
