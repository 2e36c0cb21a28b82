"""Wells, their perforations and bores, and the limits of the time steps."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from jutulgpt.engines.opm.rendering.text import Record, keyword, listing
from jutulgpt.engines.opm.support import SMALL_PORE_VOLUME
from jutulgpt.engines.opm.working_copy import SHORTEST_STEP
from jutulgpt.spec.arrays import Arrays
from jutulgpt.spec.events import EventSchedule
from jutulgpt.spec.model import Solver, Spec
from jutulgpt.spec.well_index import index_factor, well_index
from jutulgpt.units.constants import DAY
from jutulgpt.units.systems import SYSTEMS

_SEGMENT_VOLUME = 0.003
"""The volume of a plain well in Flow, in m³."""


def wells(spec: Spec, arrays: Arrays, schedule: EventSchedule) -> Iterator[str]:
    heads: list[Record] = []
    phase = spec.fluid.reference_phase.upper()
    groups = {well: group for group, members in schedule.groups.items() for well in members}
    for name in schedule.wells:
        heel = arrays.wells[name][0]
        i, j, _ = (arrays.ijk[heel] + 1).tolist()
        heads.append([name, groups[name], i, j, arrays.centroids[heel, 2], phase, None, None, "SHUT", "YES"])
    yield listing("WELSPECS", "Name, group, i, j, depth of the BHP in m, phase, 2*, when idle, crossflow", heads)
    yield listing("COMPORD", "Perforations run from heel to toe", [["*", "INPUT"]])
    yield from perforations(spec, arrays, schedule.wells)
    for name in segmented(spec, arrays, schedule):
        yield from _slim_bore(name, arrays.wells[name], arrays)
    yield listing("WTEST", "A well that could not flow is tried again at every step", [["*", SHORTEST_STEP, "P"]])


def perforations(spec: Spec, arrays: Arrays, names: Sequence[str]) -> Iterator[str]:
    """Yield the keywords that open all the cells of these wells."""
    records = [record for name in names for record in _connections(spec, arrays, name)]
    about = "Name, i, j, k1, k2, status, 1*, index (1* is Peaceman's), diameter in m, 1*, skin, D factor, direction"
    yield listing("COMPDAT", about, records)
    if fractional := [name for name in names if spec.wells[name].fraction != 1 and not spec.wells[name].path]:
        factors: list[Record] = [[name, index_factor(spec, arrays, name)] for name in fractional]
        yield listing("WPIMULT", "Factor on the index of a well that lies on a side of the model", factors)


def _connections(spec: Spec, arrays: Arrays, name: str) -> list[Record]:
    well, ijk = spec.wells[name], (arrays.ijk[arrays.wells[name]] + 1).tolist()
    bore: Record = [2 * well.radius, None, well.skin, 0, well.direction.upper()]
    if well.path:
        units = SYSTEMS["METRIC"]
        unit = units["viscosity"].factor * units["reservoir_rate"].factor / units["pressure"].factor
        # Flow takes an index of zero for one that is left to it.
        indices = np.maximum(np.nan_to_num(well_index(spec, arrays, name)) / unit, 1e-30).tolist()
        return [[name, i, j, k, k, "OPEN", None, index, *bore] for (i, j, k), index in zip(ijk, indices, strict=True)]
    unbroken = well.direction == "z" and ijk[-1][2] - ijk[0][2] == len(ijk) - 1
    spans = [[*ijk[0], ijk[-1][2]]] if unbroken else [[i, j, k, k] for i, j, k in ijk]
    return [[name, *span, "OPEN", None, None, *bore] for span in spans]


def stops(spec: Spec, names: Iterable[str]) -> Iterator[str]:
    """Yield the keyword that shuts these wells at the surface only, if the spec is a well test.

    Flow refills a stopped producer with equal parts of all phases at each step, and passes those on to the well's
    cell. A stopped injector stays full of its own phase.
    """
    phases = spec.fluid.phases
    usual = next(phase for phase in ("oil", "gas", "water") if phase in phases)
    held = {name: spec.wells[name].phase if spec.wells[name].phase in phases else usual for name in names}
    if spec.well_test and held:
        records: list[Record] = [[name, phase.upper(), "STOP", "RATE", 0] for name, phase in held.items()]
        yield listing("WCONINJE", "Shut at the surface and full of this phase, so that the pressure is known", records)


def segmented(spec: Spec, arrays: Arrays, schedule: EventSchedule) -> list[str]:
    """Return the wells that need segments.

    A plain well holds three litres, too much for a core. It also weighs its column by the rates of the step before, so
    a producer of two phases from several depths swings from step to step where its drawdown is small. A plain gas
    injector mixes the liquid that enters its foot into its whole column, and so puts gas where none would go.
    """
    if arrays.pore_volume.sum() < SMALL_PORE_VOLUME:
        return list(arrays.wells)
    if len(spec.fluid.phases) == 1:
        return []
    producers = {event.well for event in schedule.control_events if event.control.kind == "producer"}
    mixed, depths = producers | schedule.gas_injectors, arrays.centroids[:, 2]
    return [name for name, cells in arrays.wells.items() if name in mixed and np.ptp(depths[cells]) > 0]


def _slim_bore(name: str, cells: np.ndarray, arrays: Arrays) -> Iterator[str]:
    depths, volume = arrays.centroids[cells, 2], min(1e-7 * arrays.pore_volume.sum(), _SEGMENT_VOLUME)
    top: Record = [name, depths[0], 0, volume, "ABS", "H--"]
    # Without friction a length has no effect, but Flow wants each segment to be longer than it is tall.
    lengths = np.cumsum(np.ceil(np.abs(np.diff(depths, prepend=depths[0]))) + 1).tolist()
    segments: list[Record] = [
        [number + 1, number + 1, 1, number, length, depth, 0.1, 1e-5, None, volume]
        for number, (length, depth) in enumerate(zip(lengths, depths.tolist(), strict=True), start=1)
    ]
    yield listing("WELSEGS", "A bore without friction and almost without volume", [top, *segments])
    ijk = (arrays.ijk[cells] + 1).tolist()
    joints = [
        [*cell, 1, length - 0.5, length + 0.5, None, None, None, None, number + 1]
        for number, (cell, length) in enumerate(zip(ijk, lengths, strict=True), start=1)
    ]
    yield listing("COMPSEGS", "One segment for each perforation", [[name], *joints])


def tuning(solver: Solver) -> str:
    about = f"First, longest and shortest step in days / / Newton iterations\n-- solver.max_cuts {solver.max_cuts}"
    steps = [min(solver.first_step, solver.max_step) / DAY, solver.max_step / DAY, SHORTEST_STEP]
    return keyword("TUNING", about, steps, [], [solver.max_iterations])
