"""Relative permeability and capillary pressure."""

from collections.abc import Iterator

import numpy as np

from jutulgpt.engines.jutuldarcy.audit.capture import RESERVOIR, Capture
from jutulgpt.engines.jutuldarcy.audit.fluid_readings import by_factor, in_every_part
from jutulgpt.engines.jutuldarcy.audit.messages import Node, described, floats, leaves
from jutulgpt.engines.jutuldarcy.audit.provenance import Provenance, Supplier
from jutulgpt.engines.jutuldarcy.audit.readings import (
    Editor,
    JuliaEdit,
    Reading,
    new_values,
    only_value,
    together,
    unit_of,
)
from jutulgpt.engines.jutuldarcy.audit.trace import derived, inherited
from jutulgpt.ledger.edits import Edit
from jutulgpt.ledger.entries import Role

_CURVES = "RelativePermeabilities"
_CAPILLARITY = "CapillaryPressure"
_PORE_SIZE_INDEX = 2.0
_LOWEST_SATURATION = 0.01
"""Brooks and Corey's capillary pressure is infinite in dry rock, so an added curve is level below this."""


def curve_readings(capture: Capture, provenance: Provenance) -> Iterator[Reading]:
    if len(capture.phases) == 1:
        return
    definition, supplier = capture.variable(_CURVES), provenance.variable(_CURVES)
    yield Reading("curves.relative_permeability", definition.type, "", supplier.credit)
    if definition.type == "BrooksCoreyRelativePermeabilities":
        yield from _corey(capture, definition, supplier)
    else:
        for name, field in definition.items():
            numerical = name in ("phases", "hysteresis_s_threshold", "hysteresis_s_eps")
            role: Role = "numerical" if numerical else "unused" if field is None else "physics"
            value = described(field)
            yield Reading(f"curves.tables.{name}", value, unit_of(value), supplier.field(name, field), role)
    yield _capillary_pressure(capture, provenance)


def _corey(capture: Capture, definition: Node, supplier: Supplier) -> Iterator[Reading]:
    for field in ("exponents", "residuals", "endpoints"):
        for row, phase in enumerate(capture.phases):
            editor = in_every_part(capture, _CURVES, (field,), row)
            if field == "residuals":
                editor = together(editor, _total_residual(floats(definition[field])[row]))
            credit = supplier.field(field, definition[field])
            yield Reading(f"curves.{phase}.{field[:-1]}", float(definition[field][row]), "1", credit, editor=editor)
    yield Reading("curves.total_residual", definition["residual_total"], "1", derived("the sum of the residuals given"))
    yield Reading("curves.trapped_saturation", None, "1", inherited(f"{definition.type} has no hysteresis"))


def _total_residual(old: float) -> Editor:
    path = ("parts", RESERVOIR, "secondary_variables", _CURVES, "residual_total")
    return lambda edit: [JuliaEdit(path, new_values(edit, old) - old, "add")]


def _capillary_pressure(capture: Capture, provenance: Provenance) -> Reading:
    definition = capture.definition(_CAPILLARITY)
    if definition is not None:
        editors = [in_every_part(capture, _CAPILLARITY, path) for path, _ in leaves(definition) if path[-1] == "F"]
        credit = provenance.variable(_CAPILLARITY).credit
        return Reading("curves.capillary_pressure", described(definition), "", credit, editor=by_factor(editors))

    def add(edit: Edit) -> list[JuliaEdit]:
        """Add a curve as the other phase's pressure less the reference phase's, against the other's saturation."""
        wetting = min(range(2), key=lambda row: ("water", "oil", "gas").index(capture.phases[row]))
        saturation = np.append(0.0, np.geomspace(_LOWEST_SATURATION, 1, 60))
        pressure = only_value(edit) * np.maximum(saturation, _LOWEST_SATURATION) ** (-1 / _PORE_SIZE_INDEX)
        if capture.message["fluid"]["system"]["reference_phase_index"] == wetting + 1:
            return [JuliaEdit((), np.column_stack([1 - saturation[::-1], pressure[::-1]]), "capillary_pressure")]
        return [JuliaEdit((), np.column_stack([saturation, -pressure]), "capillary_pressure")]

    credit = inherited(f"no CapillaryPressure variable is selected by {provenance.model_builder or 'the model'}")
    return Reading("curves.entry_pressure", None, "Pa", credit, editor=add if len(capture.phases) == 2 else None)
