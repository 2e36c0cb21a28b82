"""The deck, section by section."""

from collections.abc import Iterator
from pathlib import Path

from jutulgpt.engines.opm.rendering import fluids, grid, tracers, wells
from jutulgpt.engines.opm.rendering.aquifers import aquifer_keywords
from jutulgpt.engines.opm.rendering.schedule import RenderedSchedule
from jutulgpt.engines.opm.rendering.text import keyword, placed, section
from jutulgpt.spec.arrays import Arrays, load_arrays
from jutulgpt.spec.events import EventSchedule
from jutulgpt.spec.model import Spec
from jutulgpt.spec.tables import curve_tables
from jutulgpt.spec.timeline import event_schedule

_HEADER = """\
-- Written by JutulGPT from spec.yaml. It states every physical choice, and z is depth.
-- To run it alone: flow {name} --enable-tuning=true
"""


def render(spec: Spec, folder: Path, name: str) -> Path:
    arrays, schedule = load_arrays(folder), event_schedule(spec)
    faces, conditions = grid.open_sides(spec, arrays) if spec.boundaries.open_sides else ("", "")
    rock = [*grid.geometry(spec, arrays), *grid.rock(arrays), faces or "-- All sides are closed.\n"]
    events = RenderedSchedule(spec, arrays, schedule)
    sections = {
        "RUNSPEC": [*_run_specification(spec, arrays, schedule), *events.dimensions(), *tracers.dimensions(spec)],
        "GRID": rock,
        "PROPS": [*fluids.properties(spec), *fluids.curves(spec), *tracers.properties(spec)],
        "REGIONS": list(grid.regions(spec, arrays)),
        "SOLUTION": [*fluids.initial_state(spec, arrays), *tracers.initial_state(spec)],
        "SUMMARY": list(_summary(spec)),
        "SCHEDULE": [
            wells.tuning(spec.solver),
            fluids.dissolution(spec),
            conditions,
            *(wells.wells(spec, arrays, schedule) if spec.wells else []),
        ],
    }
    for title, more in vars(aquifer_keywords(spec, arrays)).items():
        sections[title.upper()] += more
    parts = [_HEADER.format(name=name)]
    for title, keywords in sections.items():
        parts += [section(title), *(placed(text, folder) for text in keywords if text)] if keywords else []
    (path := folder / name).write_text("\n".join([*parts, *events.text(), "END\n"]), encoding="utf-8")
    return path


def _run_specification(spec: Spec, arrays: Arrays, schedule: EventSchedule) -> Iterator[str]:
    yield keyword("DIMENS", "Cells along x, y and z", spec.grid.cells)
    yield "".join(f"{name}\n" for name in (*fluids.switches(spec), "METRIC", "UNIFOUT"))
    tables = fluids.saturation_tables(spec)
    if len(tables) > len(curve_tables(spec)):
        yield keyword("SATOPTS", "Hysteresis", ["HYSTER"])
    yield keyword("TABDIMS", "Saturation tables, PVT tables, rows of each, regions", fluids.table_sizes(spec))
    if spec.wells:
        most = max(len(cells) for cells in arrays.wells.values())
        sizes = [len(schedule.wells), most, len(schedule.groups), max(map(len, schedule.groups.values()))]
        yield keyword("WELLDIMS", "Wells, perforations, groups, wells in one", sizes)
        if wells.segmented(spec, arrays, schedule):
            yield keyword("WSEGDIMS", "Wells with segments, segments, branches", [len(spec.wells), most + 1, 1])


def _summary(spec: Spec) -> Iterator[str]:
    totals = [f"F{phase[0].upper()}{way}T" for phase in spec.fluid.phases for way in "PI"]
    yield "\n".join(["FPRP", *totals, *(["WBHP", "/"] if spec.wells else [])]) + "\n"
