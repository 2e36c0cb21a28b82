"""Names and keywords that the simulator accepts without a word and never reads."""

import difflib
import re
from collections.abc import Iterable, Iterator

import numpy as np

from jutulgpt.engines.jutuldarcy.audit.capture import RESERVOIR, Capture
from jutulgpt.engines.jutuldarcy.audit.controls import forces_call
from jutulgpt.engines.jutuldarcy.audit.messages import Node, Numbers, floats
from jutulgpt.engines.jutuldarcy.audit.provenance import BUILDS_A_STATE, Provenance
from jutulgpt.engines.jutuldarcy.audit.rock_readings import READ_BY_THE_SIMULATOR
from jutulgpt.ledger.findings import Finding, error, warning

_OTHER_WORDS = {
    r"k|k_?[xyzhv]+|kv_?kh|perm\w*|\w+_perm(eability)?": "permeability",
    r"phi|φ|ϕ|Φ|poro\w*": "porosity",
    r"ntg|n2g|net_?gross": "net_to_gross",
    r"t|temp": "temperature",
}
_NOT_ROCK_DATA = (
    r"(?!.*region).*(viscosit|compressib|density|pressure|saturation|conductivit|heat_capacit|salinity).*|depth"
)
_ROLES = {
    "AbstractRelativePermeabilities": "RelativePermeabilities",
    "AbstractCapillaryPressure": "CapillaryPressure",
    "PhaseMassDensities": "PhaseMassDensities",
}
"""The simulator looks for each kind of variable under this one name."""
_READ_BESIDE_A_CONFIG = (
    *("config", "simulator", "restart", "parameters", "forces"),
    *("method", "mode", "presolve_wells", "info_level"),
)


def nearest(name: str, names: Iterable[str], cutoff: float = 0.6) -> str | None:
    lower = {other.lower(): other for other in sorted(names)}
    return next((lower[match] for match in difflib.get_close_matches(name.lower(), lower, 1, cutoff)), None)


def _did_you_mean(name: str, names: Iterable[str]) -> str | None:
    return f"Did you mean {match}?" if (match := nearest(name, names)) else None


def unknown_rock_data(capture: Capture, provenance: Provenance) -> Iterator[Finding]:
    """Report a keyword that a domain stores and never reads, which leaves the default of the one that was meant."""
    data, builder = capture.reservoir["data"], provenance.domain_builder
    for key in sorted(data.keys() - READ_BY_THE_SIMULATOR):
        write = capture.trace.write(data, key)
        place = write.place if write else builder.at(key) if builder and builder.gives(key) else None
        if place is None:
            continue
        aliases = (real for pattern, real in _OTHER_WORDS.items() if re.fullmatch(pattern, key, re.IGNORECASE))
        meant = next(aliases, None) or nearest(key, READ_BY_THE_SIMULATOR, 0.8)
        message = f"The domain is given `{key}` ({place}), which the simulator stores and never reads"
        is_for_the_script = re.search(rf"\[\s*:{re.escape(key)}\b[^\]]*\](?!\s*\.?=[^=])", capture.trace.text)
        if meant and meant in data and provenance.data(meant).source == "inherited":
            finding = error("ignored_keyword", f"{message}, so `{meant}` keeps its default.", f"Write `{meant}`.")
            yield place.locate(finding)
        elif not is_for_the_script and (meant or re.fullmatch(_NOT_ROCK_DATA, key, re.IGNORECASE)):
            fix = f"Put it into `{meant}`." if meant else "Set it on the model, its parameters or its initial state."
            yield place.locate((warning if write else error)("ignored_keyword", f"{message}.", fix))


def unknown_variables(capture: Capture, provenance: Provenance) -> Iterator[Finding]:
    """Report a name that `replace_variables!` passes over because no part of a model with wells has it."""
    for call, _, after in provenance.model_changes:
        if not call.name.endswith(("_variables!", "_parameters!")) or call.keywords.get("throw") is False:
            continue
        for name, given in call.keywords.items():
            if isinstance(given, Node) and name not in after["names"]:
                maker = capture.trace.maker(given)
                meant = role_of(maker.kinds if maker else []) or nearest(name, after["names"])
                add = f"Add it with set_secondary_variables!(reservoir_model(model), {meant or name} = ...)."
                message = f"{call} ignores {name}: the model has no variable of that name to replace."
                fix = f"Write {meant}." if meant in after["names"] else add
                yield call.at(name).error("ignored_variable", message, fix)


def role_of(kinds: list[str]) -> str | None:
    return next((_ROLES[kind] for kind in kinds if kind in _ROLES), None)


def misnamed_variables(capture: Capture, provenance: Provenance) -> Iterator[Finding]:
    """Report a variable that was added under a name of its own, and so is computed and never used."""
    for name, variable in capture.reservoir["secondary_variables"].items():
        role = role_of(variable["kinds"]) or nearest(name, ("PhaseViscosities", "FluidVolume"), 0.85)
        credit = provenance.variable(name).credit
        if role and role != name and credit.source == "user" and provenance.is_left_to_the_simulator(role):
            message = f"The variable {name} ({credit.evidence}) is never used: the simulator looks for {role}."
            yield error("ignored_variable", message, f"Name it {role}.")


def unknown_parameters(capture: Capture, provenance: Provenance) -> Iterator[Finding]:
    """Report the entries of a dictionary of parameters that the model does not have, and so ignores."""
    if (handed := provenance.handed_parameters) is None:
        return
    if capture.message["multimodel"]:
        for name in sorted(handed.now.keys() - capture.parts.keys()):
            message = f"parameters[:{name}] is ignored: it is not a part of the model."
            yield error("ignored_parameter", message, f"Write parameters[:{RESERVOIR}][:{name}].")
    for part, own in capture.parts.items():
        names = set(handed.share(handed.now, part))
        if (maker := handed.maker) and maker.name == "setup_parameters":
            names.update(*(handed.share(given, part) for given in (maker.keywords, *maker.arguments[1:2])))
        for name in sorted(names - own["parameters"].keys() - {"T", "perform_copy"}):
            stated = handed.statement(part, name)
            if stated is None and name in handed.share(handed.then, part):
                continue
            why = "the model has no such parameter"
            fix = _did_you_mean(name, own["parameters"])
            if capture.group(name, part):
                why, fix = "the model computes it from other variables", "Replace the variable instead."
            where = f" ({stated.evidence})" if stated else ""
            yield error("ignored_parameter", f"{name} in the parameters{where} is ignored: {why}.", fix)


def parameters_without_extra_out(capture: Capture, provenance: Provenance) -> Iterator[Finding]:
    """Report `parameters` that `setup_reservoir_model` ignores because it is not asked to return them."""
    call = provenance.model_builder
    if call and call.keywords.get("parameters") and call.keywords.get("extra_out") is not True:
        yield call.at("parameters").error(
            "ignored_keyword",
            f"The `parameters` given to {call} are ignored, because `extra_out` is not true.",
            "Build them with setup_parameters, and pass them to the simulator.",
        )


def unused_initial_values(capture: Capture, provenance: Provenance) -> Iterator[Finding]:
    """Report an initial value for what is no primary variable, such as temperature in an isothermal model."""
    call = capture.trace.maker(capture.message["state0"])
    if (
        call is None
        or call.name not in BUILDS_A_STATE[:2]
        or (call.name == "setup_state" and capture.message["multimodel"])
    ):
        return
    for name, given in call.keywords.items():
        if name in capture.reservoir["primary_variables"] or name in ("cell_nz", "T") or _holds(capture, name, given):
            continue
        place = call.at(name)
        if name.lower() == "temperature" and not capture.thermal:
            held = f"; it stays at {capture.initial(name.title()).mean():.2f} K" if capture.group(name.title()) else ""
            yield place.error(
                "ignored_initial_value",
                f"The {name} given to {call} is ignored, because the model is isothermal{held}.",
                "Give reservoir_domain the `temperature`, or build the model with thermal = true.",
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


def unused_state_edits(capture: Capture, provenance: Provenance) -> Iterator[Finding]:
    """Report a write into the initial state that is lost, because only the primary variables are taken from it."""
    whole = capture.message["state0"] or Node()
    own = whole.get(RESERVOIR, whole)
    unread = [(whole, name) for name in whole if whole is not own and name not in capture.parts]
    unread += [(own, name) for name in own if name not in capture.reservoir["primary_variables"]]
    for state, name in unread:
        write = capture.trace.entry_write(state, name)
        if write and not _holds(capture, name, state[name]):
            primary = ", ".join(capture.reservoir["primary_variables"])
            yield write.place.error(
                "ignored_initial_value",
                f"{name}, written into the initial state at {write.place}, is ignored.",
                f"Only {primary} count, under :{RESERVOIR} in a model with wells.",
            )


def _holds(capture: Capture, name: str, given: object) -> bool:
    """Return whether the case has this value all the same."""
    actual = capture.reservoir["initial"].get(name)
    if not isinstance(given, int | float | list | Numbers):
        return False
    if actual is None:
        return name in ("Rs", "Rv") and not floats(given).any()
    if isinstance(given, Numbers) and given.digest == actual.digest:
        return True
    values = floats(given)
    values = values[:, None] if values.ndim == 1 and actual.ndim == 2 else values
    return values.size in (1, len(actual), actual.size) and bool(np.allclose(values, actual))


def discarded_solver_settings(capture: Capture, provenance: Provenance) -> Iterator[Finding]:
    """Report the settings that `simulate_reservoir` throws away, as it does with a `config` and no `simulator`."""
    call = capture.handover
    if call.name != "simulate_reservoir":
        return
    lost = [name for name in call.keywords if name not in _READ_BESIDE_A_CONFIG]
    if lost and call.gives("config") and not call.gives("simulator"):
        yield call.at(lost[0]).error(
            "ignored_keyword",
            f"{call} discards {', '.join(lost)}, because it is given a `config` and no `simulator`.",
            "Give them to setup_reservoir_simulator, or pass its simulator too.",
        )
    wanted, held = capture.message["termination"], capture.message["config"].get("termination_criterion")
    if wanted is not None and held is not None and wanted.type != "NoTerminationCriterion" == held.type:
        yield call.place.error(
            "ignored_keyword",
            f"{call} does not pass on the case's termination_criterion, so it is ignored.",
            "Give termination_criterion to simulate_reservoir itself.",
        )


def unknown_wells(capture: Capture, provenance: Provenance) -> Iterator[Finding]:
    """Report a name in `control` or `limits` that is no well. The well that was meant is then shut."""
    for forces in capture.forces:
        call = forces_call(capture, forces)
        for facility in sorted(set(forces.facilities.values())):
            for keyword in ("control", "limits"):
                for name in sorted(forces.parts[facility][keyword].keys() - capture.wells.keys()):
                    finding = error(
                        "unknown_well",
                        f"`{keyword}` names a well {name}, which the model does not have; its wells are "
                        f"{', '.join(list(capture.wells)[:8])}.",
                        _did_you_mean(name, capture.wells) or "Pass the well to setup_reservoir_model.",
                    )
                    yield call.at(keyword).locate(finding) if call else finding


CHECKS = (
    unknown_rock_data,
    unknown_variables,
    misnamed_variables,
    unknown_parameters,
    parameters_without_extra_out,
    unused_initial_values,
    unused_state_edits,
    discarded_solver_settings,
    unknown_wells,
)
