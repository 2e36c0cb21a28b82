"""Time steps, boundaries, sources and the solver's settings."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePath

import numpy as np

from jutulgpt.engines.jutuldarcy.audit.built_case import axial_permeability
from jutulgpt.engines.jutuldarcy.audit.capture import RESERVOIR, Capture
from jutulgpt.engines.jutuldarcy.audit.controls import forces_call
from jutulgpt.engines.jutuldarcy.audit.messages import Node, as_data, condensed, described, floats, leaves
from jutulgpt.engines.jutuldarcy.audit.provenance import Provenance
from jutulgpt.engines.jutuldarcy.audit.readings import (
    EditError,
    Editor,
    JuliaEdit,
    Reading,
    new_values,
    number,
    setter,
    together,
    unit_of,
)
from jutulgpt.engines.jutuldarcy.audit.trace import Call, Credit, inherited, stated_in
from jutulgpt.ledger.edits import Edit
from jutulgpt.limits import MAX_STEPS

_SOLVER_KEYS = {
    "max_timestep": ("max_step", "s"),
    "min_timestep": ("min_step", "s"),
    "max_nonlinear_iterations": ("max_iterations", "1"),
    "max_timestep_cuts": ("max_cuts", "1"),
}
_SET_THROUGH = {
    "max_timestep": ("max_dt",),
    "timestep_selectors": ("initial_dt", "max_dt", "timesteps", "target_its", "target_ds", "target_dz", "offset_its"),
    "linear_solver": ("precond", "rtol", "linear_solver_arg", "linear_solver_backend"),
}
_SHOWS_ONLY = (
    *("info_level", "debug_level", "end_report", "id", "extra_timing", "ascii_terminal", "in_memory_reports"),
    *("report_level", "progress_", "table_formatter", "output_", "error_on_incomplete"),
)
_FIELDS_OF_A_BOUNDARY = 7
"""A call with this many arguments gives every field by position."""
_CONDITION_FIELDS = {
    "cell": ("cells", "1"),
    "pressure": ("pressure", "Pa"),
    "temperature": ("temperature", "K"),
    "trans_flow": ("transmissibility", "m^3"),
    "trans_thermal": ("thermal_transmissibility", "W/K"),
    "density": ("density", "kg/m^3"),
}
_BED_UNITS = {"bed_conductivity": "W/m/K", "bed_heat_capacity": "J/kg/K", "bed_density": "kg/m^3"}
BUILDS_A_CONDITION = {
    "bc": ("FlowBoundaryCondition", "flow_boundary_condition", "flow_boundary_condition!"),
    "sources": ("SourceTerm",),
}


def time_readings(capture: Capture, provenance: Provenance) -> Iterator[Reading]:
    dt, stretches = capture.dt, capture.stretches
    call = capture.case_reader or next((c for c in capture.chain if c.name == "JutulCase"), capture.handover)
    credit = call.credit(position=1) if call.name == "JutulCase" else call.place.credit
    duration = float(dt.sum())

    def stretch(edit: Edit) -> list[JuliaEdit]:
        return [JuliaEdit(("dt",), [1, *np.full(len(dt), new_values(edit, duration) / duration)], "scale")]

    def split(edit: Edit) -> list[JuliaEdit]:
        parts = float(new_values(edit, len(dt))) / len(dt)
        if parts < 1 or not parts.is_integer() or parts * len(dt) > MAX_STEPS:
            raise EditError(f"each step is split evenly, so it takes a multiple of {len(dt)}, up to {MAX_STEPS:,}")
        return [JuliaEdit((), parts, "split_steps")]

    yield Reading("schedule.duration", duration, "s", credit, editor=stretch)
    yield Reading("schedule.report_steps", len(dt), "1", credit, "numerical", split)
    yield Reading("schedule.step_lengths", condensed(dt), "s", credit, "numerical")
    if len(stretches) > 1:
        yield number("schedule.period_lengths", [one.end - one.start for one in stretches], "s", credit)
    if date := capture.message["start_date"]:
        yield Reading("schedule.start_date", date, "", credit, "unused")


def boundary_readings(capture: Capture, provenance: Provenance) -> Iterator[Reading]:
    if not any(forces.open_faces for forces in capture.forces):
        call = forces_call(capture, capture.forces[0])
        credit = inherited(f"no boundary conditions are given to {call or capture.handover}")
        can_open = capture.grid.ijk is not None and capture.physics in ("single_phase", "immiscible", "co2_brine")
        editor = (lambda edit: _open_sides(capture, edit)) if can_open and len(capture.phases) > 1 else None
        yield Reading("boundaries.sides", "closed", "", credit, editor=editor)
    first = capture.stretches[0].forces
    for kind in first.parts.get(RESERVOIR) or {}:
        prefix = "boundaries" if kind == "bc" else kind
        yield from _conditions(capture, first.open_faces if kind == "bc" else first.on_reservoir(kind), kind, prefix)
        settings = [as_data(stretch.forces.on_reservoir(kind)) for stretch in capture.stretches]
        if any(setting != settings[0] for setting in settings):
            call = forces_call(capture, capture.stretches[-1].forces) or capture.handover
            yield Reading(f"{prefix}.schedule", described(settings), "", call.at(kind).credit)


def heat_readings(capture: Capture, provenance: Provenance) -> Iterator[Reading]:
    """Yield the faces that only conduct heat, and the properties of the beds by which a rendered script sets them."""
    faces = capture.stretches[0].forces.heated_faces
    for reading in _conditions(capture, faces, "bc", "boundaries.heat"):
        yield replace(reading, editor=None)
    beds = capture.message["config"].get("post_iteration_hook")
    if faces and isinstance(beds, Node) and beds.type == "ConfiningBeds":
        for name, unit in _BED_UNITS.items():
            yield Reading(f"rock.thermal.{name}", beds[name], unit, capture.handover.place.credit)


def _conditions(capture: Capture, conditions: list[Node], kind: str, prefix: str) -> Iterator[Reading]:
    if not conditions:
        return
    maker = capture.case_reader or capture.trace.maker(conditions[0], *BUILDS_A_CONDITION.get(kind, ()))
    for field in conditions[0]:
        key, unit = _CONDITION_FIELDS.get(field, (field, ""))
        column = [condition.get(field) for condition in conditions]
        if all(isinstance(value, int | float) for value in column):
            value = condensed(column)
        else:
            value = described(column[0] if all(as_data(one) == as_data(column[0]) for one in column) else column)
        editor = None
        if field in ("pressure", "temperature", "trans_flow", "value"):
            editor = together(
                *(
                    setter(("forces", other.number, RESERVOIR, kind, *path), old)
                    for other in capture.forces
                    for path, old in leaves((other.parts.get(RESERVOIR) or {}).get(kind))
                    if path[-1] == field
                )
            )
        unused = field in ("temperature", "trans_thermal") and not capture.thermal
        credit = _condition_credit(maker, field)
        yield Reading(
            f"{prefix}.{key}", value, unit or unit_of(value), credit, "unused" if unused else "physics", editor
        )


def _condition_credit(maker: Call | None, field: str) -> Credit:
    if maker is None or maker.reads_a_case:
        return stated_in(maker)
    if maker.name == "FlowBoundaryCondition" and len(maker.arguments) == _FIELDS_OF_A_BOUNDARY:
        return maker.place.credit
    has_domain = any(isinstance(one, Node) and one.type == "DataDomain" for one in maker.arguments)
    if has_domain and field.startswith("trans_"):
        if maker.gives(field):
            return maker.credit(field)
        half_cells = maker.place.credit.worded(f"half of each cell along `dir`, in {maker}")
        return replace(half_cells, source=maker.credit("dir").source)
    position = {"cell": 0, "pressure": 1, "value": 1, "temperature": 2}.get(field)
    if position:
        # The domain, and the list that a function with ! adds to, come ahead of these arguments.
        position += int(has_domain) + int(maker.name.endswith("!"))
    return maker.credit(field, position=position)


def _open_sides(capture: Capture, edit: Edit) -> list[JuliaEdit]:
    """Join each cell on a vertical side, through half of itself, to its own initial pressure."""
    if edit.amount != "open":
        raise EditError('it can be changed to "open"')
    grid, rows = capture.grid, []
    assert grid.ijk is not None and grid.dims
    permeability = axial_permeability(floats(capture.reservoir["data"]["permeability"]), capture.dimensions)
    temperature = floats(capture.reservoir["initial"].get("Temperature", np.full(len(grid.volumes), 298.15)))
    for axis in (0, 1):
        for end in (0, grid.dims[axis] - 1) if grid.dims[axis] > 1 else ():
            cells = np.flatnonzero(grid.ijk[:, axis] == end)
            conductance = 2 * permeability[cells, axis] * grid.volumes[cells] / grid.extents[cells, axis] ** 2
            rows.append([cells + 1, capture.initial("Pressure")[cells], temperature[cells], conductance])
    if not rows:
        raise EditError("the grid is a single column, so it has no sides to open")
    conditions = np.hstack(rows)
    return [JuliaEdit(("forces", forces.number, RESERVOIR, "bc"), conditions, "boundary") for forces in capture.forces]


def solver_readings(capture: Capture, provenance: Provenance) -> Iterator[Reading]:
    config: Node = capture.message["config"]
    setup = capture.trace.maker(config) or capture.handover

    def credit(name: str, *others: str) -> Credit:
        if write := capture.trace.write(config, name):
            return write.place.credit
        call = capture.handover if any(map(capture.handover.gives, (name, *others))) else setup
        return call.credit(name, *others)

    yield Reading("solver.method", capture.message["simulator"].type, "", credit("method", "mode"), "numerical")
    for name, setting in config.items():
        key, unit = _SOLVER_KEYS.get(name, (name, ""))
        value = PurePath(setting).name if name == "output_path" and setting else described(setting)
        shows_only = name.startswith(_SHOWS_ONLY)
        others = [
            k for call in (setup, capture.handover) for k in call.keywords if "tol_" in k and name == "tolerances"
        ]
        is_number = isinstance(setting, int | float) and not isinstance(setting, bool)
        editor = setter(("config", name), setting) if is_number and not shows_only else None
        if name == "max_timestep":
            editor = together(setter(("config", name), setting), _selector_setting(config, "max"))
        source = credit(name, *_SET_THROUGH.get(name, others))
        yield Reading(
            f"solver.{key}", value, unit or unit_of(value), source, "unused" if shows_only else "numerical", editor
        )
    for path, value in leaves(config["timestep_selectors"]):
        if path[-1] == "init_abs":
            at = ("config", "timestep_selectors", *path)
            yield number("solver.first_step", value, "s", credit("initial_dt"), "numerical", at)
    for path, value in leaves(config["tolerances"]):
        if path[:1] == (RESERVOIR,) and path[-2:] in (("mass_conservation", "CNV"), ("mass_conservation", "MB")):
            name = f"tol_{str(path[-1]).lower()}"
            yield number(f"solver.{name}", value, "1", credit(name), "numerical", ("config", "tolerances", *path))


def _selector_setting(config: Node, field: str) -> Editor:
    selectors = leaves(config["timestep_selectors"])
    return together(
        *(setter(("config", "timestep_selectors", *path), old) for path, old in selectors if path[1:] == (field,))
    )
