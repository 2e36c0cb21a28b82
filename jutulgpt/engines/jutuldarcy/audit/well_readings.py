"""Wells, their controls and their limits."""

from collections.abc import Iterator

import numpy as np

from jutulgpt.engines.case import SURFACE_RATES
from jutulgpt.engines.jutuldarcy.audit.built_case import directions, perforated_cells
from jutulgpt.engines.jutuldarcy.audit.capture import GROUPS, Capture, Forces
from jutulgpt.engines.jutuldarcy.audit.controls import (
    LIMITS,
    forces_call,
    is_stated,
    kind_of,
    limit_value,
    own_limit,
    target_of,
)
from jutulgpt.engines.jutuldarcy.audit.messages import Node, as_data, condensed, described, floats
from jutulgpt.engines.jutuldarcy.audit.provenance import BUILDS_A_WELL, Provenance
from jutulgpt.engines.jutuldarcy.audit.readings import (
    Editor,
    JuliaEdit,
    Reading,
    new_values,
    number,
    only_value,
    unit_of,
)
from jutulgpt.engines.jutuldarcy.audit.rock_readings import data_path
from jutulgpt.engines.jutuldarcy.audit.trace import Call, Credit, credit_in, derived, inherited, stated_in
from jutulgpt.ledger.edits import Edit
from jutulgpt.ledger.entries import Role

_MOST_PERIODS = 12
"""With more periods than this, as in a history of monthly rates, a well's later controls are one entry."""
_UNITS = {"bhp": "Pa", "mass_rate": "kg/s"}
_FROM_THE_RESERVOIR = (
    *("permeability", "net_to_gross", "thermal_conductivity", "temperature", "pvtnum"),
    *("cell_dims", "cell_length", "cell_centroids", "perforation_centroids"),
)
_KEYWORDS = {"well_index": "WI", "thermal_well_index": "WIth", "radius": "cell_radius", "roughness": "friction"}


def well_builder(capture: Capture, name: str) -> Call | None:
    named = (
        call for call in reversed(capture.trace.named(*BUILDS_A_WELL)) if call.keywords.get("name", "Well") == name
    )
    return capture.trace.maker(capture.wells[name]["data"]) or capture.case_reader or next(named, None)


def well_readings(capture: Capture, provenance: Provenance) -> Iterator[Reading]:
    for name in capture.wells:
        yield from _control(capture, capture.stretches[0].forces, name, f"wells.{name}", first=True)
        yield from _completion(capture, provenance, name)
        yield from _wellbore(capture, provenance, name)
    yield from _later_controls(capture)


def _argument(call: Call | None, *keywords: str) -> Credit:
    """Return the credit for what one of these keywords supplies. A call that reads a deck states everything."""
    return call.place.credit if call and call.reads_a_case else credit_in(call, *keywords)


def _completion(capture: Capture, provenance: Provenance, name: str) -> Iterator[Reading]:
    part, call, prefix = capture.wells[name], well_builder(capture, name), f"wells.{name}"
    data, cells, ijk = part["data"], perforated_cells(capture, name), capture.grid.ijk

    def credit(key: str, *keywords: str) -> Credit:
        return provenance.data_in(data, call, key, *keywords)

    stated = stated_in(call)
    yield Reading(f"{prefix}.cells", condensed(cells + 1), "1", stated)
    if call and call.name == "setup_vertical_well" and ijk is not None:
        for key, cell in (("heel", cells[0]), ("toe", cells[-1])):
            role: Role = "physics" if np.ptp(ijk[:, 2]) else "unused"
            yield Reading(f"{prefix}.{key}", (ijk[cell] + 1).tolist(), "1", call.credit(key), role)
    for key, field, unit in (("radius", "perforation_radius", "m"), ("skin", "skin", "1")):
        at = data_path(field, name) if np.isnan(data["well_index"]).all() else None
        yield number(f"{prefix}.{key}", data[field], unit, credit(field, key), at=at)
    axes = directions(data["perforation_direction"])
    along = stated if call and call.name.endswith(("trajectory", "vertical_well")) else _argument(call, "dir")
    yield Reading(f"{prefix}.direction", axes[0] if len(set(axes)) == 1 else "".join(axes), "", along)
    yield Reading(f"{prefix}.model", part.type, "", _argument(call, "simple_well", "neighborship", "N"))
    if capture.dimensions == 3:
        yield number(f"{prefix}.reference_depth", data["cell_centroids"][2, 0], "m", _argument(call, "reference_depth"))
    formula = "Peaceman's formula, from the radius, skin, direction and the cells' rock"
    index = credit("well_index", "WI") if np.isfinite(data["well_index"]).any() else None
    index = index or provenance.parameter("WellIndices", name, formula=formula)
    at = ("parameters", name, "WellIndices")
    yield number(f"{prefix}.well_index", capture.initial("WellIndices", name), "m^3", index, at=at)
    if capture.is_compositional:
        yield Reading(
            f"{prefix}.surface_conditions", as_data(part["well"]["surface"]), "", _argument(call, "surface_conditions")
        )
    for key, values in data.items():
        if key not in ("perforation_radius", "skin", "perforation_direction", "well_index", *_FROM_THE_RESERVOIR):
            value, source = described(values), credit(key, _KEYWORDS.get(key, key))
            if value is not None:
                yield Reading(f"{prefix}.data.{key}", value, unit_of(value), source, _role(capture, key, source))


def _role(capture: Capture, key: str, credit: Credit) -> Role:
    if any(word in key for word in ("thermal", "material", "casing", "grouting")):
        return "physics" if capture.thermal and credit.source == "user" else "unused"
    return "physics" if key == "roughness" or credit.source == "user" else "numerical"


def _wellbore(capture: Capture, provenance: Provenance, name: str) -> Iterator[Reading]:
    """Yield what a well's own model holds that the reservoir's does not, or holds otherwise."""
    part, prefix = capture.wells[name], f"wells.{name}"
    builder = provenance.model_builder
    own = Node()
    for group in GROUPS:
        for variable, held in part[group].items():
            definition, reservoirs = held["definition"], capture.definition(variable)
            if reservoirs is not None and (
                definition.id == reservoirs.id or as_data(definition) == as_data(reservoirs)
            ):
                continue
            if variable in ("PhaseMassDensities", "PhaseViscosities") and definition:
                credit = inherited(f"{definition.type}: the reservoir's {variable} was not given to the well")
                if call := capture.case_reader or capture.trace.maker(definition):
                    credit = call.place.credit
                yield Reading(f"{prefix}.variables.{variable}", described(definition), "", credit)
            else:
                own[variable] = definition
    own["well"] = part["well"]
    yield Reading(
        f"{prefix}.wellbore", described(own), "", inherited(f"set up by {builder or 'the model'}"), "numerical"
    )
    computed = Node()
    for variable in sorted(part["parameters"].keys() & part["initial"].keys() - {"WellIndices"}):
        credit = provenance.parameter(variable, name)
        if credit.source == "user" or (variable == "PhaseViscosities" and part.type == "MultiSegmentWell"):
            yield number(f"{prefix}.parameters.{variable}", capture.initial(variable, name), "1", credit)
        else:
            computed[variable] = part["initial"][variable]
    computed |= {variable: part["initial"].get(variable) for variable in part["primary_variables"]}
    credit = derived("the well's geometry, and the initial state of its cells")
    yield Reading(f"{prefix}.start", described(Node(sorted(computed.items()))), "", credit, "numerical")


def _control(capture: Capture, forces: Forces, well: str, prefix: str, first: bool = False) -> Iterator[Reading]:
    control, call = forces.control(well), forces_call(capture, forces)
    kind = kind_of(control)
    if kind == "shut":
        credit = inherited(f"DisabledControl: {call or 'no call'} gives it no control")
        if call and (call.reads_a_case or well in (call.keywords.get("control") or {})):
            credit = call.place.credit
        later = [other for stretch in capture.stretches if (other := kind_of(stretch.forces.control(well))) != "shut"]
        if first:
            yield Reading(f"{prefix}.kind", later[0] if later else kind, "", credit)
        yield Reading(f"{prefix}.control", kind, "", credit)
        return
    maker = capture.trace.maker(control) or capture.case_reader or capture.trace.maker(None, control.type)
    stated = stated_in(maker)

    target = target_of(control, capture)
    yield Reading(f"{prefix}.kind", kind, "", stated)
    yield Reading(f"{prefix}.control", "rate" if target in SURFACE_RATES else target, "", stated)
    if target == "other":
        yield Reading(f"{prefix}.target", described(control["target"]), "", stated)
    else:
        valued = capture.trace.maker(control["target"])
        yield Reading(
            f"{prefix}.{'rate' if target in SURFACE_RATES else target}",
            abs(float(control["target"]["value"])),
            _UNITS.get(target, "m^3/s"),
            valued.place.credit if valued else stated,
            editor=_target_editor(capture, well, control) if first else None,
        )
    if kind == "injector":
        yield from _stream(capture, control, prefix, maker, _temperature_editor(capture, well) if first else None)
    elif target in SURFACE_RATES:
        yield Reading(f"{prefix}.phase", "total" if target == "rate" else target.removesuffix("_rate"), "", stated)
    factor = control["factor"]
    yield Reading(
        f"{prefix}.efficiency", factor, "1", _argument(maker, "factor"), "unused" if factor == 1 else "physics"
    )
    yield from _limits(capture, forces, well, prefix, first)
    if (mask := forces.mask(well)) is not None:
        yield number(
            f"{prefix}.perforation_mask", mask, "1", call.credit(well) if call and call.gives(well) else stated
        )


def _stream(
    capture: Capture, control: Node, prefix: str, maker: Call | None, heats: Editor | None
) -> Iterator[Reading]:
    """Yield what an injector injects. `heats` edits its temperature."""
    stated, mixture = stated_in(maker), floats(control["injection_mixture"])
    if mixture.max() == 1 and len(mixture) == len(capture.phases) and capture.physics != "compositional":
        yield Reading(f"{prefix}.phase", capture.phases[int(mixture.argmax())], "", stated)
    else:
        yield Reading(f"{prefix}.mixture", dict(zip(capture.components, mixture.tolist(), strict=False)), "1", stated)
    yield Reading(f"{prefix}.density", control["mixture_density"], "kg/m^3", _argument(maker, "density"))
    role: Role = "physics" if capture.thermal else "unused"
    heats = heats if capture.thermal else None
    yield Reading(
        f"{prefix}.temperature", as_data(control["temperature"]), "K", _argument(maker, "temperature"), role, heats
    )
    yield Reading(f"{prefix}.booked_phases", as_data(control["phases"]), "", _argument(maker, "phases"), "numerical")
    for field in ("enthalpy", "tracers"):
        if control.get(field) is not None:
            yield Reading(f"{prefix}.{field}", described(control[field]), "", _argument(maker, field))


def _limits(capture: Capture, forces: Forces, well: str, prefix: str, first: bool) -> Iterator[Reading]:
    control, call, limits = forces.control(well), forces_call(capture, forces), forces.limits(well)
    supplier = inherited(f"default_limits of {control.type}, in {call or 'setup_forces'}")
    usual = "rate" if own_limit(control) == "bhp" else "bhp"
    for name in dict.fromkeys([usual, *limits]):
        if name == own_limit(control):
            continue
        stated = name in limits and is_stated(capture, forces, well, name)
        credit = call.at("limits").credit if call and stated else supplier
        value = as_data(limit_value(limits[name])) if name in limits else None
        target = LIMITS.get(name, name)
        editor = _limit_editor(capture, well, control, name) if first and name in LIMITS and name != "resv" else None
        role: Role = "physics" if name in LIMITS or stated else "numerical"
        yield Reading(f"{prefix}.{target}_limit", value, _UNITS.get(target, "m^3/s"), credit, role, editor)


def _alike(capture: Capture, well: str, control: Node) -> list[Forces]:
    """Return the sets of forces in which a well has the same role and the same kind of target."""
    return [
        forces
        for forces in capture.forces
        if (other := forces.control(well)).type == control.type and other["target"].type == control["target"].type
    ]


def _target_editor(capture: Capture, well: str, control: Node) -> Editor:
    """Return an editor that scales a target in every period of its kind, or sets it where it had the first value."""

    def edits(edit: Edit) -> Iterator[JuliaEdit]:
        for forces in _alike(capture, well, control):
            old = forces.control(well)["target"]["value"]
            if edit.is_scale or old == control["target"]["value"]:
                new = np.copysign(new_values(edit, abs(old)), old)
                facility = ("forces", forces.number, forces.facilities[well])
                yield JuliaEdit((*facility, "control", well, "target", "value"), new)
                if isinstance(forces.limits(well).get(limit := own_limit(control) or ""), int | float):
                    yield JuliaEdit((*facility, "limits", well, limit), new)

    return edits


def _limit_editor(capture: Capture, well: str, control: Node, name: str) -> Editor:
    sign = -1 if kind_of(control) == "producer" and name != "bhp" else 1

    def edits(edit: Edit) -> Iterator[JuliaEdit]:
        for forces in _alike(capture, well, control):
            old = forces.limits(well).get(name)
            new = only_value(edit) if old is None else new_values(edit, abs(old))
            yield JuliaEdit(("forces", forces.number, forces.facilities[well], "limits", well, name), sign * new)

    return edits


def _temperature_editor(capture: Capture, well: str) -> Editor:
    def edits(edit: Edit) -> Iterator[JuliaEdit]:
        for forces in capture.forces:
            if "temperature" in (control := forces.control(well)):
                path = ("forces", forces.number, forces.facilities[well], "control", well, "temperature")
                yield JuliaEdit(path, new_values(edit, control["temperature"]))

    return edits


def _later_controls(capture: Capture) -> Iterator[Reading]:
    stretches = capture.stretches
    for well in capture.wells if len(stretches) > 1 else []:
        settings = [
            as_data([one.forces.control(well), Node(one.forces.limits(well)), one.forces.mask(well)])
            for one in stretches
        ]
        if len(stretches) > _MOST_PERIODS:
            call = forces_call(capture, stretches[-1].forces) or capture.handover
            yield Reading(f"wells.{well}.schedule", described(settings), "", call.place.credit)
            continue
        for index, (stretch, setting) in enumerate(zip(stretches, settings, strict=True), 1):
            if setting != settings[0]:
                yield from _control(capture, stretch.forces, well, f"schedule.periods.{index}.wells.{well}")
