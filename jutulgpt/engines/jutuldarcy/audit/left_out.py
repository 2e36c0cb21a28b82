"""What the script built and then gave to nothing. That is a fault only if no other solve can be waiting for it."""

from collections.abc import Iterator

from jutulgpt.engines.jutuldarcy.audit.capture import Capture
from jutulgpt.engines.jutuldarcy.audit.controls import SETS_FORCES, forces_call
from jutulgpt.engines.jutuldarcy.audit.ignored_input import role_of
from jutulgpt.engines.jutuldarcy.audit.lost_edits import unused_parameter_edits
from jutulgpt.engines.jutuldarcy.audit.messages import identity
from jutulgpt.engines.jutuldarcy.audit.provenance import BUILDS_A_WELL, Provenance
from jutulgpt.engines.jutuldarcy.audit.schedule_readings import BUILDS_A_CONDITION
from jutulgpt.ledger.findings import Finding


def forces_left_out(capture: Capture, provenance: Provenance) -> Iterator[Finding]:
    built = [call for call in capture.trace.named(*SETS_FORCES) if any(map(call.gives, call.keywords))]
    if built and forces_call(capture, capture.forces[0]) is None:
        call = capture.handover
        message = f"The forces from {built[-1]} are not passed to {call}, so every well and boundary is shut."
        yield call.place.error("forces_not_passed", message, "Pass `forces = ...`.")


def parameters_left_out(capture: Capture, provenance: Provenance) -> Iterator[Finding]:
    """Report parameters that are edited while others are passed, often of the same name and built a second time."""
    if provenance.has_own_parameters:
        yield from unused_parameter_edits(capture, provenance)


def domain_left_out(capture: Capture, provenance: Provenance) -> Iterator[Finding]:
    model = provenance.model_builder
    for call in capture.trace.named("reservoir_domain")[-1:]:
        if model and call.number > model.number and call.keywords:
            message = f"{call} comes after {model}, so the model still has the earlier rock."
            yield call.place.warning("left_out", message, "Build the wells and the model again.")


def wells_left_out(capture: Capture, provenance: Provenance) -> Iterator[Finding]:
    for call in capture.trace.named(*BUILDS_A_WELL):
        if (name := call.keywords.get("name", "Well")) not in capture.wells:
            message = f"Well {name} is built by {call}, but it is not in the model."
            yield call.place.warning("left_out", message, "Pass it in `wells = [...]`.")


def conditions_left_out(capture: Capture, provenance: Provenance) -> Iterator[Finding]:
    for kind, names in BUILDS_A_CONDITION.items():
        calls = capture.trace.named(*names)
        if calls and not any(forces.on_reservoir(kind) for forces in capture.forces):
            message = f"{calls[-1]} is in none of the forces, so it has no effect."
            yield calls[-1].place.error("left_out", message, f"Pass it as `{kind} = ...`.")


def variables_left_out(capture: Capture, provenance: Provenance) -> Iterator[Finding]:
    given = {identity(value) for call in capture.trace.calls for value in call.keywords.values()}
    for call in capture.trace.calls:
        role = role_of(call.kinds)
        if role and call.result.id not in given and provenance.is_left_to_the_simulator(role):
            yield call.place.error(
                "left_out",
                f"{call} is never given to the model, so the simulator's own choice of {role} stays in force.",
                f"Set it with set_secondary_variables!(reservoir_model(model), {role} = ...).",
            )


CHECKS = (
    forces_left_out,
    parameters_left_out,
    domain_left_out,
    wells_left_out,
    conditions_left_out,
    variables_left_out,
)
