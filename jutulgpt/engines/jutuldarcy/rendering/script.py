"""The script, from its templates. They choose the physics; this gives them the numbers."""

import functools
from pathlib import Path

import jinja2
import numpy as np

from jutulgpt.engines.jutuldarcy.rendering import cells, controls, literals, mixtures
from jutulgpt.engines.jutuldarcy.rendering.events import event_list
from jutulgpt.spec import brine
from jutulgpt.spec.aquifer_cells import aquifer_parts
from jutulgpt.spec.arrays import Arrays, load_arrays
from jutulgpt.spec.events import EventSchedule
from jutulgpt.spec.live_oil import whole_table
from jutulgpt.spec.model import Spec
from jutulgpt.spec.tables import curve_tables, pvt_table
from jutulgpt.spec.timeline import event_schedule
from jutulgpt.spec.well_index import well_index
from jutulgpt.spec.wellbore import storage_volume

PROGRAM_NAME = "model.jl"
KEEP_MULTIGRID_FROM = 5000
"""Cells. On fewer, keeping it through a time step saves too little to make up for the odd cut that it causes."""


@functools.cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {
        "in_unit": literals.in_unit,
        "number": literals.number,
        "vector": literals.vector,
        "repeating": literals.repeating,
        "matrix": literals.matrix,
        "quoted": literals.quoted,
        "symbol": literals.symbol,
    }
    return environment


def _segmented_wells(spec: Spec, arrays: Arrays, schedule: EventSchedule) -> list[str]:
    """Return the wells whose bore can hold both gas and liquid, so that its weight changes along it."""
    wells = schedule.gas_injectors if len(spec.fluid.phases) > 1 else set()
    if spec.fluid.system == "black_oil" and not spec.tracers:
        producers = {event.well for event in schedule.control_events if event.control.kind == "producer"}
        wells |= {name for name in producers if np.ptp(arrays.centroids[arrays.wells[name], 2]) > 0}
    return [name for name in spec.wells if name in wells]


def render(spec: Spec, folder: Path) -> Path:
    """Write the script into a folder whose `arrays/` the spec has filled."""
    arrays = load_arrays(folder)
    tables = curve_tables(spec)
    schedule = event_schedule(spec)
    listed = event_list(spec, arrays, schedule)
    forces, blocks = ([], []) if listed else controls.forces_and_blocks(schedule, spec.fluid)
    text = (
        _templates()
        .get_template("model.jl.j2")
        .render(
            dict(spec),
            arrays=arrays,
            aquifer_parts=functools.partial(aquifer_parts, spec, arrays),
            phases=spec.fluid.phases,
            dissolves=spec.fluid.system == "co2_brine" and spec.fluid.dissolution,
            brine=brine,
            mixture=mixtures.write_mixture(spec, folder),
            tables=tables,
            capillary=any(table.has_capillary_pressure for table in tables),
            keeps_multigrid=arrays.porosity.size >= KEEP_MULTIGRID_FROM,
            segmented=_segmented_wells(spec, arrays, schedule),
            forces=forces,
            blocks=blocks,
            event_list=listed,
            has_beds=bool(spec.rock.thermal and spec.rock.thermal.confining_beds),
            storage_volume=functools.partial(storage_volume, spec),
            pvt_table=functools.partial(pvt_table, spec),
            whole_table=whole_table,
            well_index=lambda name: np.nan_to_num(well_index(spec, arrays, name)),
            spelt_out=functools.partial(cells.spelt_out, arrays=arrays),
            perforations=functools.partial(cells.perforations, arrays=arrays),
        )
    )
    program = folder / PROGRAM_NAME
    program.write_text(text, encoding="utf-8", newline="\n")
    return program
