"""The neutral case, from the files that Flow writes before its first step and from OPM's parser."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jutulgpt.engines.case import Case, Control, Period, Phase, PhaseName, Physics, Well
from jutulgpt.engines.decks import fluids
from jutulgpt.engines.decks.ledger import AQUIFERS
from jutulgpt.engines.decks.schedule import Schedule
from jutulgpt.engines.opm.aquifers import built_aquifers
from jutulgpt.engines.opm.boundaries import conditions, outer_faces
from jutulgpt.engines.opm.connections import built_connections
from jutulgpt.engines.opm.features import built_features
from jutulgpt.engines.opm.grid import active_cells, built_grid, cell_numbers
from jutulgpt.engines.opm.groups import built_groups
from jutulgpt.engines.opm.outputs import Outputs
from jutulgpt.engines.opm.parsed import Parsed
from jutulgpt.engines.opm.tracers import deck_tracers
from jutulgpt.engines.opm.well_controls import WellControls
from jutulgpt.engines.packing import Floats

_PHYSICS: dict[str, Physics] = {"single_phase": "single_phase", "black_oil": "black_oil", "co2_brine": "co2_brine"}


def built_case(outputs: Outputs, parsed: Parsed, schedule: Schedule, controls: WellControls) -> Case:
    deck, init, active = outputs.deck, outputs.arrays("INIT"), active_cells(outputs)
    numbers = cell_numbers(active)
    phases = _phases(outputs)
    pressure = outputs.pressure(outputs.initial)
    wells = _wells(parsed, schedule, numbers)
    periods = _periods(outputs, schedule, controls.by_step(phases), np.append(pressure, np.nan)[numbers])
    indices = _well_indices(parsed, schedule, numbers, wells)
    return Case(
        physics=_PHYSICS.get(fluids.system(deck), "immiscible"),
        features=built_features(outputs),
        grid=built_grid(outputs, parsed, active),
        connections=built_connections(outputs, active),
        porosity=init.get("PORO"),
        permeability=np.column_stack([init.get(f"PERM{axis}", "permeability") for axis in "XYZ"]),
        pore_volume=init.get("PORV", "reservoir_volume")[active.ravel()],
        phases=list(phases.values()),
        components=list(phases),
        tracers={tracer.name: tracer.phase for tracer in deck_tracers(deck)},
        pressure=pressure,
        wells=wells,
        groups=built_groups(deck, parsed, schedule),
        aquifers=built_aquifers(outputs),
        periods=[period.model_copy(update={"well_indices": new}) for period, new in zip(periods, indices, strict=True)],
        report_times=schedule.times,
        start_date=schedule.start.isoformat().removesuffix("T00:00:00") if deck.last("START") else None,
        regions=_regions(outputs),
    )


def _phases(outputs: Outputs) -> dict[PhaseName, Phase]:
    state = outputs.initial
    return {
        name: Phase(
            name=name,
            surface_density=outputs.surface_density(name),
            saturation=saturation,
            density=state.density(name),
            viscosity=state.viscosity(name),
            is_mobile=state.is_mobile(name),
        )
        for name, saturation in outputs.saturations(state).items()
    }


def _regions(outputs: Outputs) -> dict[str, Any]:
    """Return the cells of each FIPNUM region, by the name that a rendered deck gives it in a comment."""
    if not (fipnum := outputs.deck.last("FIPNUM")):
        return {}
    numbers = outputs.arrays("INIT").get("FIPNUM").astype(int)
    comments = (line.split() for line in fipnum.text.splitlines() if line.startswith("-- region "))
    named = {words[2]: words[4] for words in comments if len(words) == 5}
    found = {named.get(str(number)) if named else f"FIPNUM_{number}": number for number in np.unique(numbers)}
    return {name: np.flatnonzero(numbers == number) for name, number in found.items() if name}


def _wells(parsed: Parsed, schedule: Schedule, numbers: NDArray[np.intp]) -> list[Well]:
    """Return the wells with every perforation that they ever have, as it is when first made."""
    connections: dict[str, dict[int, tuple[float, Any, float]]] = {}
    depths: dict[str, float] = {}
    for step in schedule.stages:
        for name, well in parsed.wells(step).items():
            known = connections.setdefault(name, {})
            for connection in well.connections():
                if (cell := int(numbers[connection.pos])) >= 0:
                    known.setdefault(cell, (connection.rw, connection.direction.lower(), connection.cf))
            if known and name not in depths:
                depths[name] = well.pos()[2]
    return [
        Well(
            name=name,
            cells=list(known),
            radius=[radius for radius, _, _ in known.values()],
            direction=[direction for _, direction, _ in known.values()],
            # A well that is too wide for Peaceman's formula gets an infinite index.
            well_index=[index if np.isfinite(index) else np.nan for _, _, index in known.values()],
            reference_depth=depths.get(name),
        )
        for name, known in connections.items()
    ]


def _well_indices(
    parsed: Parsed, schedule: Schedule, numbers: NDArray[np.intp], wells: list[Well]
) -> Iterator[dict[str, Floats]]:
    """Yield, for each period, the indices of the wells whose open perforations are not those of the period before."""
    cells = {well.name: well.cells.tolist() for well in wells}
    before: dict[str, dict[int, float]] = {name: {} for name in cells}
    for step in schedule.stages:
        changed = {}
        for name, well in parsed.wells(step).items():
            now = {int(numbers[each.pos]): each.cf for each in well.connections() if each.state == "OPEN"}
            if now != before[name]:
                indices = np.array([now.get(cell, 0.0) for cell in cells[name]])
                before[name], changed[name] = now, np.where(np.isfinite(indices), indices, np.nan)
        yield changed


def _periods(
    outputs: Outputs, schedule: Schedule, controls: Iterable[tuple[int, dict[str, Control]]], pressure: Floats
) -> Iterator[Period]:
    times = [0.0, *schedule.times]
    for (step, held), end in zip(controls, [*list(schedule.stages)[1:], len(schedule.times)], strict=True):
        yield Period(
            start=times[step],
            end=times[end],
            controls=held,
            boundary_pressures=_boundary_pressures(outputs, schedule, times[step], pressure),
            has_sources=bool(outputs.deck.last(*AQUIFERS, "SOURCE", "BCPROP")),
        )


def _boundary_pressures(outputs: Outputs, schedule: Schedule, time: float, initial: Floats) -> Floats | None:
    """Return the pressure outside each open face, given the initial pressures by (i, j, k), with NaN if inactive."""
    deck = outputs.deck
    held = conditions(deck, schedule, time)
    pressures = []
    for faces in outer_faces(deck, np.isfinite(initial).T) if held else []:
        kind, _, _, stated = held.get(faces.number, ("NONE", "", 0.0, np.nan))
        if kind == "DIRICHLET" and np.isfinite(stated):
            pressures.append(np.full(len(faces.ijk), stated))
        elif kind in ("DIRICHLET", "FREE"):
            pressures.append(initial[tuple(faces.ijk.T)])
    return np.concatenate(pressures) if pressures else None
