"""Names and keywords that the simulator accepts without a word and never reads."""

import difflib
import re
from collections.abc import Iterable, Iterator

import numpy as np

from jutulgpt.engines.jutuldarcy.audit.capture import GROUPS, RESERVOIR, Capture
from jutulgpt.engines.jutuldarcy.audit.controls import forces_call, kind_of
from jutulgpt.engines.jutuldarcy.audit.messages import Node, Numbers, floats
from jutulgpt.engines.jutuldarcy.audit.provenance import BUILDS_A_STATE, BUILDS_A_WELL, Provenance
from jutulgpt.engines.jutuldarcy.audit.rock_readings import READ_BY_THE_SIMULATOR
from jutulgpt.ledger.findings import Finding, error, warning

_OTHER_WORDS = {
    r"k|k_?[xyzhv]+|kv_?kh|perm\w*|\w+_perm(eability)?": "permeability",
    r"phi|φ|ϕ|Φ|poro\w*": "porosity",
    r"ntg|n2g|net_?gross": "net_to_gross",
    r"t|temp": "temperature",
}
_NOT_ROCK_DATA = r".*(viscosit|compressib|density|pressure|saturation|conductivit|heat_capacit|salinity).*|depth"
_ROLES = {
    "AbstractRelativePermeabilities": "RelativePermeabilities",
    "AbstractCapillaryPressure": "CapillaryPressure",
    "PhaseMassDensities": "PhaseMassDensities",
}
"""The one name under which the simulator looks for each kind of variable."""


def nearest(name: str, names: Iterable[str], cutoff: float = 0.6) -> str | None:
    lower = {other.lower(): other for other in sorted(names)}
    return next((lower[match] for match in difflib.get_close_matches(name.lower(), lower, 1, cutoff)), None)


def _did_you_mean(name: str, names: Iterable[str]) -> str | None:
    return f"Did you mean {match}?" if (match := nearest(name, names)) else None


def unknown_rock_data(capture: Capture, provenance: Provenance) -> Iterator[Finding]:
    """A domain stores any keyword as cell data, and the default of the one that was meant stays in force."""
    data, builder = capture.reservoir["data"], provenance.domain_builder
    for key in data.keys() - READ_BY_THE_SIMULATOR:
        write = capture.trace.write(data, key)
        place = write.place if write else builder.at(key) if builder and builder.gives(key) else None
        if place is None:
            continue
        aliases = (real for pattern, real in _OTHER_WORDS.items() if re.fullmatch(pattern, key, re.IGNORECASE))
        meant = next(aliases, None) or nearest(key, READ_BY_THE_SIMULATOR, 0.8)
        message = f"The domain is given `{key}` ({place}), which the simulator stores and never reads"
        reads = sum(source.count(f":{key}") for source in capture.trace.sources.values())
        if meant and (meant not in data or provenance.data(meant).source == "inherited") and reads <= bool(write):
            yield place.locate(
                error("ignored_keyword", f"{message}, so `{meant}` keeps its default.", f"Write `{meant}`.")
            )
        elif reads <= bool(write) and (meant or re.fullmatch(_NOT_ROCK_DATA, key, re.IGNORECASE)):
            fix = f"Put it into `{meant}`." if meant else "Set it on the model, its parameters or its initial state."
            yield place.locate((warning if write else error)("ignored_keyword", f"{message}.", fix))


def unknown_variables(capture: Capture, provenance: Provenance) -> Iterator[Finding]:
    """`replace_variables!` passes over a name that no part of a model with wells has."""
    for call, _, after in provenance.model_changes:
        for name in (
            call.keywords if call.name.startswith(("replace_variables", "set_")) and "rock" not in call.name else []
        ):
            given = call.keywords[name]
            if not isinstance(given, Node) or call.keywords.get("throw") is False or name in after["names"]:
                continue
            if capture.group(name) and capture.definition(name).id == given.id:  # type: ignore[union-attr]
                continue
            role = _role_of(capture.trace.maker(given).record.get("kinds", [])) if capture.trace.maker(given) else None  # type: ignore[union-attr]
            meant = role or nearest(name, after["names"])
            fix = (
                f"Write {meant}."
                if meant in after["names"]
                else "Add it with set_secondary_variables! on the reservoir model."
            )
            yield call.at(name).locate(
                error(
                    "ignored_variable",
                    f"{call} ignores {name}: the model has no variable of that name to replace.",
                    fix,
                )
            )


def _role_of(kinds: list[str]) -> str | None:
    return next((_ROLES[kind] for kind in kinds if kind in _ROLES), None)


def misnamed_variables(capture: Capture, provenance: Provenance) -> Iterator[Finding]:
    """A variable that is added under a name of its own is computed and never used."""
    for name, variable in capture.reservoir["secondary_variables"].items():
        role = _role_of(variable["kinds"]) or nearest(name, ("PhaseViscosities", "FluidVolume"), 0.85)
        if not role or role == name or provenance.variable(name).origin.source != "user" or capture.case_reader:
            continue
        if (
            not capture.group(role)
            or provenance.variable(role).origin.source == "inherited"
            and role in _ROLES.values()
            or capture.group(role) == "parameters"
        ):
            where = provenance.variable(name).origin.evidence
            yield error(
                "ignored_variable",
                f"The variable {name} ({where}) is never used: the simulator looks for {role}.",
                f"Name it {role}.",
            )


def unknown_parameters(capture: Capture, provenance: Provenance) -> Iterator[Finding]:
    """The simulator takes from a dictionary of parameters only those that the model has."""
    if (handed := provenance.handed_parameters) is None:
        return
    if capture.message["multimodel"]:
        for name in handed.now.keys() - capture.parts.keys():
            fix = f"Write parameters[:{RESERVOIR}][:{name}]."
            yield error("ignored_parameter", f"parameters[:{name}] is ignored: it is not a part of the model.", fix)
    for part, own in capture.parts.items():
        names = set(handed.share(handed.now, part))
        if (maker := handed.maker) and maker.name == "setup_parameters":
            names.update(*(handed.share(given, part) for given in (maker.keywords, *maker.arguments[1:2])))
        for name in sorted(names - own["parameters"].keys() - {"T", "perform_copy"}):
            stated = handed.statement(part, name)
            if stated is None and name in handed.share(handed.then, part):
                continue
            why = (
                "the model computes it from other variables"
                if capture.group(name, part)
                else "the model has no such parameter"
            )
            yield error(
                "ignored_parameter",
                f"{name} in the parameters{f' ({stated.evidence})' if stated else ''} is ignored: {why}.",
                "Replace the variable instead."
                if capture.group(name, part)
                else _did_you_mean(name, own["parameters"]),
            )


def parameters_without_extra_out(capture: Capture, provenance: Provenance) -> Iterator[Finding]:
    """`setup_reservoir_model` reads `parameters` only when it is asked to return them."""
    call = provenance.model_builder
    if call and call.keywords.get("parameters") and call.keywords.get("extra_out") is not True:
        yield call.at("parameters").locate(
            error(
                "ignored_keyword",
                f"The `parameters` given to {call} are ignored, because `extra_out` is not true.",
                "Build them with setup_parameters, and pass them to the simulator.",
            )
        )


def unused_initial_values(capture: Capture, provenance: Provenance) -> Iterator[Finding]:
    """Only primary variables have an initial value. In an isothermal model, temperature is not one."""
    call = capture.trace.maker(capture.message["state0"])
    if (
        call is None
        or call.name not in BUILDS_A_STATE[:2]
        or (call.name == "setup_state" and capture.message["multimodel"])
    ):
        return
    for name, given in call.keywords.items():
        if name in capture.reservoir["primary_variables"] or not name[0].isupper() or _holds(capture, name, given):
            continue
        place = call.at(name)
        if name == "Temperature":
            held = f"; it stays at {capture.initial(name).mean():.2f} K" if capture.group(name) else ""
            yield place.locate(
                error(
                    "ignored_initial_value",
                    f"The Temperature given to {call} is ignored, because the model is isothermal{held}.",
                    "Give reservoir_domain the `temperature`, or build the model with thermal = true.",
                )
            )
        elif capture.physics != "black_oil" or not capture.group(name):
            computed = capture.group(name) == "secondary_variables" and name == "Saturations"
            yield place.locate(
                (warning if computed else error)(
                    "ignored_initial_value",
                    f"{name}, given to {call}, is ignored: the initial state is set by "
                    f"{', '.join(capture.reservoir['primary_variables'])} alone.",
                    "Set it in the parameters." if capture.group(name) == "parameters" else None,
                )
            )


def _holds(capture: Capture, name: str, given: object) -> bool:
    """Whether the case has this value all the same."""
    actual = capture.reservoir["initial"].get(name)
    if actual is None or not isinstance(given, int | float | list | Numbers):
        return False
    if isinstance(given, Numbers) and given.digest == actual.digest:
        return True
    values = floats(given)
    values = values[:, None] if values.ndim == 1 and actual.ndim == 2 else values
    return values.size in (1, len(actual), actual.size) and bool(np.allclose(values, actual))


def discarded_solver_settings(capture: Capture, provenance: Provenance) -> Iterator[Finding]:
    """With `config` and no `simulator`, `simulate_reservoir` builds settings from its keywords and throws them away."""
    call = capture.handover
    if call.name != "simulate_reservoir":
        return
    if call.gives("config") and not call.gives("simulator"):
        kept = (
            "config",
            "simulator",
            "restart",
            "parameters",
            "forces",
            "method",
            "mode",
            "presolve_wells",
            "info_level",
        )
        if lost := [name for name in call.keywords if name not in kept]:
            yield call.at(lost[0]).locate(
                error(
                    "ignored_keyword",
                    f"{call} discards {', '.join(lost)}, because it is given a `config` and no `simulator`.",
                    "Give them to setup_reservoir_simulator, or pass its simulator too.",
                )
            )
    wanted, held = capture.message["termination"], capture.message["config"].get("termination_criterion")
    if wanted is not None and held is not None and wanted.type != "NoTerminationCriterion" == held.type:
        yield call.place.locate(
            error(
                "ignored_keyword",
                f"{call} does not pass on the case's termination_criterion, so it is ignored.",
                "Give termination_criterion to simulate_reservoir itself.",
            )
        )


def unknown_wells(capture: Capture, provenance: Provenance) -> Iterator[Finding]:
    """Nothing checks the names in `control` and `limits`, and a well without a control is shut."""
    for forces in capture.forces:
        call = forces_call(capture, forces)
        for facility in set(forces.facilities.values()):
            for keyword in ("control", "limits"):
                for name in forces.parts[facility][keyword].keys() - capture.wells.keys():
                    finding = error(
                        "unknown_well",
                        f"`{keyword}` names a well {name}, which the model does not have; its wells are "
                        f"{', '.join(list(capture.wells)[:8])}.",
                        _did_you_mean(name, capture.wells) or "Pass the well to setup_reservoir_model.",
                    )
                    yield call.at(keyword).locate(finding) if call else finding


def things_left_out(capture: Capture, provenance: Provenance) -> Iterator[Finding]:
    """Forces, wells, curves and boundary conditions that the script built, and gave to nothing."""
    trace, handover = capture.trace, capture.handover
    if len([call for call in trace.calls if call.name.startswith("simulate")]) > 1 or trace.may_yet_solve():
        return
    built = [c for c in trace.named("setup_reservoir_forces", "setup_forces") if any(c.keywords.values())]
    if (
        built
        and forces_call(capture, capture.forces[0]) is None
        and all(kind_of(capture.forces[0].control(well)) == "shut" for well in capture.wells)
    ):
        yield handover.place.locate(
            error(
                "forces_not_passed",
                f"The forces from {built[-1]} are not passed to {handover}, so every well is shut and every boundary closed.",
                "Pass `forces = ...`.",
            )
        )
    for call in trace.named(*BUILDS_A_WELL):
        if (name := call.keywords.get("name", "Well")) not in capture.wells and not capture.case_reader:
            message = f"Well {name} is built by {call}, but it is not in the model."
            yield call.place.locate(warning("left_out", message, "Pass it in `wells = [...]`."))
    for kind, names in (("bc", ("FlowBoundaryCondition", "flow_boundary_condition")), ("sources", ("SourceTerm",))):
        if (calls := trace.named(*names)) and not any(forces.on_reservoir(kind) for forces in capture.forces):
            yield calls[-1].place.locate(
                warning(
                    "left_out",
                    f"{calls[-1]} is in none of the forces, so it has no effect.",
                    f"Pass it as `{kind} = ...`.",
                )
            )
    named = {given.id for call in trace.calls for given in call.keywords.values() if isinstance(given, Node)}
    for call in trace.calls:
        role = _role_of(call.record.get("kinds", []))
        if role and call.result.id not in named and not any(_has(capture, group, call.result) for group in GROUPS):
            if not capture.group(role) or provenance.variable(role).origin.source == "inherited":
                message = f"The {call} is never given to the model, so the simulator's own {role} stay in force."
                yield call.place.locate(
                    error(
                        "left_out",
                        message,
                        f"Set it with set_secondary_variables!(reservoir_model(model), {role} = ...).",
                    )
                )


def _has(capture: Capture, group: str, definition: Node) -> bool:
    return any(one["definition"].id == definition.id for part in capture.parts.values() for one in part[group].values())


CHECKS = (
    unknown_rock_data,
    unknown_variables,
    misnamed_variables,
    unknown_parameters,
    parameters_without_extra_out,
    unused_initial_values,
    discarded_solver_settings,
    unknown_wells,
    things_left_out,
)
