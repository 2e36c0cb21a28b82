"""Reading the places, perforations and skins that were given to a deck's wells back from the built case."""

from collections.abc import Iterator, Mapping

import numpy as np

from jutulgpt.checks.scales import in_time
from jutulgpt.engines.case import Case, Well
from jutulgpt.engines.packing import Floats
from jutulgpt.engines.schedule_edits import ScheduleEdits
from jutulgpt.ledger.edits import Edit
from jutulgpt.ledger.entries import by_key

_SKIN_MARGIN = 0.1
"""Peaceman's formula on a cell's widths is this near to an engine's own, as a skin factor, on most grids."""


def reworked_wells(asked: ScheduleEdits, edits: Mapping[str, Edit]) -> set[str]:
    """Return the wells whose cells or indices an edit changes."""
    timed = (change for change in asked.well_events if change.event.perforations or change.event.skin is not None)
    skins = (key[len("wells.") : -len(".skin")] for key in edits if key.startswith("wells.") and key.endswith(".skin"))
    return {*asked.new_wells, *asked.moves, *skins, *(change.well for change in timed)}


class EditedWells:
    def __init__(self, before: Case, after: Case, asked: ScheduleEdits, edits: Mapping[str, Edit]) -> None:
        self._before, self._after, self._asked, self._edits = before, after, asked, edits
        self._old, self._new = ({well.name: well for well in case.wells} for case in (before, after))
        self.unknown: list[str] = []
        """The built case cannot show these edits. It is filled in by `faults`."""

    def faults(self) -> Iterator[str]:
        reworked = reworked_wells(self._asked, self._edits)
        for name in (*self._old, *self._asked.new_wells):
            if name not in self._new:
                yield f"well {name} is missing"
            elif name in reworked:
                faults = [*self._place(name), *self._perforations(name), *self._skins(name)]
                yield from (f"well {name} {fault}" for fault in faults[:1])
            elif "rock.porosity" not in self._edits and _cells(self._before, self._old[name]) != self._cells(name):
                yield f"well {name} has other cells"
        yield from (f"well {name} has appeared" for name in self._new.keys() - {*self._old, *self._asked.new_wells})

    def _cells(self, name: str) -> list[tuple[int, ...]]:
        return _cells(self._after, self._new[name])

    def _column(self, i: int, j: int, first: int, last: int) -> set[tuple[int, ...]]:
        """Return the active cells of a column, counted from one."""
        assert self._after.grid.ijk is not None
        ijk = self._after.grid.ijk + 1
        within = (ijk[:, 0] == i) & (ijk[:, 1] == j) & (ijk[:, 2] >= first) & (ijk[:, 2] <= last)
        return set(map(tuple, ijk[within].tolist()))

    def _place(self, name: str) -> Iterator[str]:
        cells = self._cells(name)
        is_perforated_anew = any(each.event.perforations for each in self._asked.well_events if each.well == name)
        if new := self._asked.new_wells.get(name):
            wanted = self._column(*new.cell, *new.layers)
            if not (wanted <= set(cells) if is_perforated_anew else wanted == set(cells)):
                yield f"is not in layers {new.layers[0]} to {new.layers[1]} of cell {new.cell}"
            if not np.allclose(self._new[name].radius, new.radius, rtol=1e-4):
                yield f"has a radius of {self._new[name].radius[0]:.4g} m"
        if head := self._asked.moves.get(name):
            old = _cells(self._before, self._old[name])
            if len({cell[:2] for cell in old}) > 1:
                # The head of a deviated well need not be above any of its cells.
                is_moved = cells != old and len({cell[:2] for cell in cells}) > 1
            else:
                is_moved = {cell[:2] for cell in cells} == {head}
            if not is_moved:
                yield f"is not in cell {head}"

    def _perforations(self, name: str) -> Iterator[str]:
        changes = [change for change in self._asked.timed(name) if change.event.perforations]
        indices = indices_in_time(self._after, name)
        if changes and not indices:
            self.unknown.append(f"the perforations of {name}")
        for time in sorted({*indices, *(change.time for change in changes)}) if indices else []:
            for change in [change for change in changes if change.time <= time * (1 + 1e-6)][-1:]:
                assert change.event.perforations is not None
                if fault := self.perforation_fault(name, _at(indices, time), change.event.perforations):
                    yield f"{fault} at {in_time(time)}"

    def perforation_fault(self, name: str, indices: Floats, layers: tuple[int, int]) -> str | None:
        """Say how a well with these indices is not open in just some layers."""
        cells = self._cells(name)
        columns = {cell[:2] for cell in cells}
        wanted = {cell for cell in cells if layers[0] <= cell[2] <= layers[1]}
        wanted |= self._column(cells[0][0], cells[0][1], *layers) if len(columns) == 1 else set()
        opened = {cell for cell, index in zip(cells, indices, strict=True) if index != 0}
        # A cell without permeability has no index although it is open.
        well = self._new[name]
        tight = {
            cell for cell, each in zip(cells, self._after.permeability[well.cells], strict=True) if not each[:2].all()
        }
        if wanted - tight != opened - tight:
            return f"is open in layers {sorted({cell[2] for cell in opened})}"
        return None

    def _skins(self, name: str) -> Iterator[str]:
        skins = {0.0: new.skin} if (new := self._asked.new_wells.get(name)) else {}
        if edit := self._edits.get(f"wells.{name}.skin"):
            skins[0.0] = edit.applied_to(self._old_skin(name))
        skins |= {each.time: each.event.skin for each in self._asked.timed(name) if each.event.skin is not None}
        well = self._new[name]
        indices = indices_in_time(self._after, name)
        if skins and not indices and (set(skins) != {0} or well.well_index is None):
            self.unknown.append(f"the skin of {name}")
            return
        indices = indices or ({} if well.well_index is None else {0.0: well.well_index})
        for time in sorted({*indices, *skins}):
            for skin in [skin for since, skin in skins.items() if since <= time * (1 + 1e-6)][-1:]:
                if time >= min(indices) and (fault := self.skin_fault(name, _at(indices, time), skin)):
                    yield f"{fault} at {in_time(time)}"

    def _old_skin(self, name: str) -> float:
        stated = by_key(self._before.ledger).get(f"wells.{name}.skin")
        return stated.value if stated and isinstance(stated.value, int | float) else 0.0

    def skin_fault(self, name: str, indices: Floats, skin: float) -> str | None:
        """Say how a well's indices do not have a skin, by Peaceman's formula."""
        old_skin = self._old_skin(name)
        implied = _implied_skin(self._after, self._new[name], indices)
        if not (np.abs(implied - skin) > _SKIN_MARGIN + 0.01 * abs(skin)).any():
            return None
        old = self._old.get(name)
        if old and old.well_index is not None:
            is_unchanged = old.well_index.size == indices.size and np.allclose(old.well_index, indices, 1e-6, 0)
            follows_formula = not (
                np.abs(_implied_skin(self._before, old, old.well_index) - old_skin) > _SKIN_MARGIN
            ).any()
            if follows_formula or (is_unchanged and skin != old_skin):
                return f"has the index of a skin of {np.nanmean(implied):.3g}"
        self.unknown.append(f"the size of the skin of {name}, whose index is not Peaceman's for its cells' widths")
        return None


def _cells(case: Case, well: Well) -> list[tuple[int, ...]]:
    """Return a well's i, j and k counted from one, or its cells' numbers on a mesh that has none."""
    ijk = well.cells[:, None] if case.grid.ijk is None else case.grid.ijk[well.cells] + 1
    return list(map(tuple, ijk.tolist()))


def indices_in_time(case: Case, well: str) -> dict[float, Floats]:
    """Return a well's indices from each time at which they change, if the engine tells."""
    return {period.start: period.well_indices[well] for period in case.periods if well in period.well_indices}


def _at(indices: dict[float, Floats], time: float) -> Floats:
    begun = [values for since, values in indices.items() if since <= time * (1 + 1e-6)]
    return begun[-1] if begun else np.zeros_like(next(iter(indices.values())))


def _implied_skin(case: Case, well: Well, indices: Floats) -> Floats:
    """Return the skin with which Peaceman's formula gives each index, or NaN where a perforation is shut."""
    cells = well.cells
    widths = case.grid.extents[cells].copy()
    widths[:, 2] *= np.minimum(case.net_share(cells), 1)
    along = np.array(["xyz".index(direction) for direction in well.direction])
    rows = np.arange(cells.size)
    (d1, d2), (k1, k2) = (
        [each[rows, (along + turn) % 3] for turn in (1, 2)] for each in (widths, case.permeability[cells])
    )
    with np.errstate(divide="ignore", invalid="ignore"):
        equivalent_radius = 0.28 * np.sqrt(k2 * d1**2 + k1 * d2**2) / (np.sqrt(k1) + np.sqrt(k2))
        resistance = 2 * np.pi * np.sqrt(k1 * k2) * widths[rows, along] / indices
        return np.where(indices > 0, resistance - np.log(equivalent_radius / well.radius), np.nan)
