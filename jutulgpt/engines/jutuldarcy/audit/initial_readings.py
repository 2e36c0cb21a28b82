"""The initial state."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from jutulgpt.engines.jutuldarcy.audit.built_case import perforated_cells
from jutulgpt.engines.jutuldarcy.audit.capture import RESERVOIR, Capture
from jutulgpt.engines.jutuldarcy.audit.messages import Node, condensed, floats
from jutulgpt.engines.jutuldarcy.audit.provenance import BUILDS_A_STATE, Provenance
from jutulgpt.engines.jutuldarcy.audit.readings import (
    EditError,
    Editor,
    JuliaEdit,
    Reading,
    new_values,
    number,
    snake_case,
)
from jutulgpt.engines.jutuldarcy.audit.trace import Credit, credit_in, derived
from jutulgpt.ledger.edits import Edit

_EQUILIBRIUM = {
    "datum_pressure": ("Pa", 1),
    "datum_depth": ("m", 2),
    **dict.fromkeys(("woc", "goc", "wgc"), ("m", None)),
    **dict.fromkeys(("pc_woc", "pc_goc", "pc_wgc"), ("Pa", None)),
}
"""Each field of an equilibrium region has this unit, and this place among the arguments."""


def initial_readings(capture: Capture, provenance: Provenance) -> Iterator[Reading]:
    state = capture.message["state0"]
    call = capture.case_reader or capture.trace.maker(state) or capture.trace.maker(None, *BUILDS_A_STATE)
    own = state.get(RESERVOIR, state) if state else Node()

    def credit(name: str) -> Credit:
        if write := capture.trace.entry_write(own, name):
            return write.place.credit
        return (call.at(name) if call else capture.handover.place).credit

    primary = capture.reservoir["primary_variables"]
    pressure = condensed(capture.initial("Pressure"))
    yield Reading("initial.pressure", pressure, "Pa", credit("Pressure"), editor=_state(capture, "Pressure"))
    if capture.group("Temperature"):
        yield _temperature(capture, provenance, credit("Temperature"))
    yield from _saturations(capture, credit("Saturations"))
    for name, values in capture.reservoir["initial"].items():
        if (name in primary and name not in ("Pressure", "Temperature", "Saturations")) or name in ("Rs", "Rv"):
            yield number(f"initial.{snake_case(name)}", _same_in_every_cell(values), "1", credit(name))
    if call and len(call.arguments) > 1:
        yield from _equilibrium(capture, call.arguments[1])


def _temperature(capture: Capture, provenance: Provenance, credit: Credit) -> Reading:
    """Return the initial temperature. In an isothermal model it is a parameter, which the domain may supply."""
    is_state = capture.group("Temperature") == "primary_variables"
    if not is_state:
        credit = provenance.parameter("Temperature")
        if credit.source == "inherited" and "temperature" in capture.reservoir["data"]:
            credit = provenance.data("temperature")
    editor = _state(capture, "Temperature", "state0" if is_state else "parameters")
    value, builder = condensed(capture.initial("Temperature")), provenance.model_builder
    if not is_state and builder and builder.gives("temperature"):
        return Reading("initial.temperature", value, "K", credit, "unused")
    return Reading("initial.temperature", value, "K", credit, editor=editor)


def _saturations(capture: Capture, credit: Credit) -> Iterator[Reading]:
    is_free = capture.group("Saturations") == "primary_variables" and len(capture.phases) == 2
    if capture.is_compositional:
        credit = derived("a flash of the initial composition")
    for row, phase in enumerate(capture.phases if len(capture.phases) > 1 else []):
        saturation, editor = condensed(capture.initial("Saturations")[row]), _saturation(capture, row)
        yield Reading(f"initial.{phase}_saturation", saturation, "1", credit, editor=editor if is_free else None)


def _equilibrium(capture: Capture, given: Any) -> Iterator[Reading]:
    regions = given if isinstance(given, list) else [given]
    for index, region in enumerate(regions, 1):
        if isinstance(region, Node) and region.type == "EquilibriumRegion":
            call = capture.trace.maker(region)
            prefix = "initial.equilibrium" + (f".{index}" if len(regions) > 1 else "")
            for field, (unit, position) in _EQUILIBRIUM.items():
                yield number(f"{prefix}.{field}", region[field], unit, credit_in(call, field, position=position))


def _same_in_every_cell(values: Any) -> Any:
    array = floats(values)
    return array[:, 0] if array.ndim == 2 and (array == array[:, :1]).all() else array


def _state(capture: Capture, name: str, group: str = "state0") -> Editor:
    """Return an editor of an initial value. Each well starts as the first of its cells does."""

    def edits(edit: Edit) -> Iterator[JuliaEdit]:
        yield JuliaEdit((group, RESERVOIR, name), new := new_values(edit, capture.initial(name)))
        for well in capture.wells:
            if capture.group(name, well):
                start = new[perforated_cells(capture, well)[0]]
                yield JuliaEdit((group, well, name), np.full(capture.initial(name, well).shape, start))

    return edits


def _saturation(capture: Capture, row: int) -> Editor:
    def edits(edit: Edit) -> Iterator[JuliaEdit]:
        own = new_values(edit, capture.initial("Saturations")[row])
        if own.min() < 0 or own.max() > 1:
            raise EditError("a saturation lies between 0 and 1")
        both = np.array([own, 1 - own] if row == 0 else [1 - own, own])
        yield JuliaEdit(("state0", RESERVOIR, "Saturations"), both)
        for well in capture.wells:
            if capture.group("Saturations", well) == "primary_variables":
                start = both[:, perforated_cells(capture, well)[:1]]
                shape = capture.initial("Saturations", well).shape
                yield JuliaEdit(("state0", well, "Saturations"), np.broadcast_to(start, shape))

    return edits
