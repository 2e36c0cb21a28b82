"""Edits that the script made and that never reached the simulator."""

import re
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from jutulgpt.engines.jutuldarcy.audit.built_case import perforated_cells
from jutulgpt.engines.jutuldarcy.audit.capture import RESERVOIR, Capture
from jutulgpt.engines.jutuldarcy.audit.controls import SETS_FORCES, own_limit
from jutulgpt.engines.jutuldarcy.audit.messages import Node, Numbers, as_data, floats, identity
from jutulgpt.engines.jutuldarcy.audit.provenance import ParameterSet, Provenance
from jutulgpt.engines.jutuldarcy.audit.trace import Call
from jutulgpt.engines.jutuldarcy.audit.well_readings import well_builder
from jutulgpt.engines.packing import Floats
from jutulgpt.ledger.findings import Finding, error

_FOLLOWS_THE_DOMAIN = (
    "Transmissibilities",
    "FluidVolume",
    "StaticFluidVolume",
    "Temperature",
    "RockDensity",
    "RockHeatCapacity",
)


def _lost(capture: Capture, own: ParameterSet) -> list[str]:
    """Return the parameters that the script set in this dictionary, and that the simulator holds otherwise."""
    return [
        name
        for part, held in capture.parts.items()
        for name, values in own.share(own.now, part).items()
        if isinstance(values, Numbers) and name in held["parameters"] and name in held["initial"]
        if values.digest != held["initial"][name].digest
        if own.statement(part, name) or (own.then is not None and not own.is_as_built(part, name))
    ]


def parameters_not_passed(capture: Capture, provenance: Provenance) -> Iterator[Finding]:
    """Report edited parameters that are not passed on, so that the simulator builds its own from the defaults."""
    if not provenance.has_own_parameters and not capture.trace.may_yet_pass("parameters"):
        yield from unused_parameter_edits(capture, provenance)


def unused_parameter_edits(capture: Capture, provenance: Provenance) -> Iterator[Finding]:
    trace, handed = capture.trace, provenance.handed_parameters
    used = {identity(given) for call in trace.calls for given in (*call.arguments, *call.keywords.values())}
    for own in provenance.parameter_sets:
        maker = own.maker
        if own is handed or maker is None or own.now.id in used or not _is_for(maker, capture):
            continue
        if lost := list(dict.fromkeys(_lost(capture, own))):
            call = next((call for call in capture.chain if call.name == "JutulCase"), capture.handover)
            yield call.place.error(
                "parameters_not_passed",
                f"The script sets {', '.join(lost)} in the parameters from {maker}, but does not pass them to "
                f"{call}, so those values are lost.",
                "Pass `parameters = ...`.",
            )


def _is_for(maker: Call, capture: Capture) -> bool:
    return capture.message["model"].id in map(identity, [*maker.arguments, *maker.products])


def edited_copies(capture: Capture, provenance: Provenance) -> Iterator[Finding]:
    """Report an edit of a slice or a name, which is a copy and leaves the parameter's own array alone."""
    text = capture.trace.text
    for name, parameter in re.findall(r"(?m)^\s*(\w+)\s*=\s*\w+(?:\[:\w+\])?\[:(\w+)\](?:\[.*\])?\s*(?:#.*)?$", text):
        assignments = re.findall(rf"(?m)^\s*(?:@\. )?{name}\b(?:\[.*?\])?\s*\.?[-+*/]?=(?!=)", text)
        is_never_read = len(assignments) == len(re.findall(rf"\b{name}\b", text)) > 1
        if is_never_read and capture.group(parameter) == "parameters":
            handed = provenance.handed_parameters
            if handed and provenance.has_own_parameters and provenance.parameter(parameter).source != "user":
                yield error(
                    "lost_edit",
                    f"The script changes `{name}`, which is a copy of {parameter}, and not the parameters.",
                    "Write into the array itself, with `[row, :] .= value`, or take a `view` of it.",
                )


def edited_too_late(capture: Capture, provenance: Provenance) -> Iterator[Finding]:
    """Report parameters and variables that were edited after the simulator took its own copy of them."""
    builder = capture.trace.maker(capture.message["simulator"])
    if builder is None:
        return
    handed = provenance.handed_parameters
    lost = [name for name in (_lost(capture, handed) if handed else []) if not name.startswith(("Max", "Min"))]
    for name, now in capture.message["model"]["variables"].items():
        if (definition := capture.definition(name)) is None or definition.id != now:
            lost.append(name)
    if lost:
        yield builder.place.error(
            "lost_edit",
            f"The script changes {', '.join(dict.fromkeys(lost))} after {builder} took its own copy of the "
            "parameters and variables, so the change never reaches the solver.",
            "Make the change before the simulator is built.",
        )


def domain_edited_too_late(capture: Capture, provenance: Provenance) -> Iterator[Finding]:
    """Report a domain that was edited after the parameters or the wells were computed from it."""
    handed, data = provenance.handed_parameters, capture.reservoir["data"]
    built = handed.maker if handed else None
    late = [
        (key, write.place)
        for key in data
        if built and (write := capture.trace.entry_write(data, key))
        if write.after >= built.number
    ]
    stale = [
        name
        for name in _FOLLOWS_THE_DOMAIN
        if handed and (default := capture.reservoir["defaults"].get(name)) is not None
        if not handed.statement(RESERVOIR, name) and (handed.then is None or handed.is_as_built(RESERVOIR, name))
        if not np.allclose(default, capture.initial(name), rtol=1e-9, atol=0)
    ]
    if late and stale:
        key, place = late[0]
        yield place.error(
            "lost_edit",
            f"The domain's {key} is changed at {place}, after {built} computed {', '.join(stale)} from it, so the "
            "change never reaches the solver.",
            "Change the domain first, or build the parameters again.",
        )
        return
    for name, well in capture.wells.items():
        own, rock = (
            floats(well["data"]["permeability"]),
            floats(data["permeability"])[..., perforated_cells(capture, name)],
        )
        call = well_builder(capture, name)
        from_domain = call and call.arguments and identity(call.arguments[0]) == data.id
        if call and from_domain and np.isnan(well["data"]["well_index"]).any() and not _same(own, rock):
            yield call.place.warning(
                "lost_edit",
                f"The permeability was changed after {call}, so the index of well {name} still has the old one.",
                "Change the domain before the wells are set up.",
            )


def _same(first: Floats, second: Floats) -> bool:
    return bool(np.allclose(np.atleast_2d(first)[0], np.atleast_2d(second)[0], rtol=1e-9, atol=0))


def _reuses(capture: Capture, keyword: str) -> Iterator[tuple[Call, Call]]:
    """Yield each two calls in a row that set up forces from the very same dictionary."""
    by_dictionary: dict[int, list[Call]] = {}
    for call in capture.trace.named(*SETS_FORCES):
        if isinstance(given := call.keywords.get(keyword), Node) and keyword in call.record.get("keywords_after", {}):
            by_dictionary.setdefault(given.id, []).append(call)
    for calls in by_dictionary.values():
        yield from pairwise(calls)


def shared_controls(capture: Capture, provenance: Provenance) -> Iterator[Finding]:
    """Report a dictionary of controls that was changed later, which changes the forces that keep it too."""
    in_use = {forces.parts.id: forces for forces in capture.forces}
    for call, _ in _reuses(capture, "control"):
        if (forces := in_use.get(identity(call.result))) is None:
            continue
        then = call.record["keywords_after"]["control"]
        if changed := [w for w in capture.wells if w in then and as_data(then[w]) != as_data(forces.control(w))]:
            yield call.place.error(
                "shared_controls",
                f"The `control` dictionary given to {call} is changed later and used again, so the control of "
                f"{', '.join(changed[:5])} in this period is lost: it has the later one.",
                "Give each period its own dictionary, or a copy.",
            )


def carried_limits(capture: Capture, provenance: Provenance) -> Iterator[Finding]:
    """Report an old target that `setup_reservoir_forces` wrote into the caller's `limits`, for the next call."""
    in_use = {forces.parts.id: forces for forces in capture.forces}
    for first, second in _reuses(capture, "limits"):
        if (forces := in_use.get(identity(second.result))) is None:
            continue
        for well, name, value in _written_by_the_simulator(first):
            defaults = forces.default_limits.get(well)
            if defaults and forces.limits(well).get(name) == value != defaults.get(name):
                yield second.at("limits").error(
                    "reused_limits",
                    f"The `limits` dictionary is used again by {second}, after {first} wrote into it, so the "
                    f"old target of {well} ({name} = {value:.6g}) is carried forward as a limit.",
                    "Give each call its own dictionary, or a copy.",
                )


def _written_by_the_simulator(call: Call) -> Iterator[tuple[str, str, float]]:
    """Yield each well's target, where a call added it to the limits that it was given."""
    stated, after = call.keywords["limits"], call.record["keywords_after"]
    for well, control in (after.get("control") or {}).items():
        name = own_limit(control) if "target" in control else None
        if name and name not in (stated.get(well) or {}) and name in (after["limits"].get(well) or {}):
            yield well, name, control["target"]["value"]


CHECKS = (
    parameters_not_passed,
    edited_copies,
    edited_too_late,
    domain_edited_too_late,
    shared_controls,
    carried_limits,
)
