"""What the script built and then gave to nothing."""

from collections.abc import Iterator

from jutulgpt.engines.jutuldarcy.audit.capture import Capture
from jutulgpt.engines.jutuldarcy.audit.controls import SETS_FORCES, forces_call
from jutulgpt.engines.jutuldarcy.audit.ignored_input import role_of
from jutulgpt.engines.jutuldarcy.audit.messages import identity
from jutulgpt.engines.jutuldarcy.audit.provenance import BUILDS_A_WELL, Provenance
from jutulgpt.engines.jutuldarcy.audit.schedule_readings import BUILDS_A_CONDITION
from jutulgpt.ledger.findings import Finding, error, warning


def _is_the_only_solve(capture: Capture) -> bool:
    """With several, what one leaves out may be meant for another."""
    solves = [call for call in capture.trace.calls if call.name.startswith("simulate")]
    return len(solves) == 1 and not capture.trace.may_yet_call("simulate")


def forces_left_out(capture: Capture, provenance: Provenance) -> Iterator[Finding]:
    built = [call for call in capture.trace.named(*SETS_FORCES) if any(map(call.gives, call.keywords))]
    if built and forces_call(capture, capture.forces[0]) is None and _is_the_only_solve(capture):
        call = capture.handover
        message = f"The forces from {built[-1]} are not passed to {call}, so every well and boundary is shut."
        yield call.place.locate(error("forces_not_passed", message, "Pass `forces = ...`."))


def wells_left_out(capture: Capture, provenance: Provenance) -> Iterator[Finding]:
    for call in capture.trace.named(*BUILDS_A_WELL) if _is_the_only_solve(capture) else []:
        if (name := call.keywords.get("name", "Well")) not in capture.wells:
            message = f"Well {name} is built by {call}, but it is not in the model."
            yield call.place.locate(warning("left_out", message, "Pass it in `wells = [...]`."))


def conditions_left_out(capture: Capture, provenance: Provenance) -> Iterator[Finding]:
    for kind, names in BUILDS_A_CONDITION.items() if _is_the_only_solve(capture) else []:
        calls = capture.trace.named(*names)
        if calls and not any(forces.on_reservoir(kind) for forces in capture.forces):
            message = f"{calls[-1]} is in none of the forces, so it has no effect."
            yield calls[-1].place.locate(error("left_out", message, f"Pass it as `{kind} = ...`."))


def variables_left_out(capture: Capture, provenance: Provenance) -> Iterator[Finding]:
    trace = capture.trace
    if not _is_the_only_solve(capture) or trace.may_yet_call("replace_variables", "set_secondary_variables"):
        return
    given = {identity(value) for call in trace.calls for value in call.keywords.values()}
    for call in trace.calls:
        role = role_of(call.kinds)
        if role and call.result.id not in given and provenance.is_left_to_the_simulator(role):
            yield call.place.locate(
                error(
                    "left_out",
                    f"{call} is never given to the model, so the simulator's own choice of {role} stays in force.",
                    f"Set it with set_secondary_variables!(reservoir_model(model), {role} = ...).",
                )
            )


CHECKS = (forces_left_out, wells_left_out, conditions_left_out, variables_left_out)
