"""The controls and events that a spec can state and JutulDarcy cannot follow."""

from jutulgpt.spec.events import EventSchedule, SetTargets
from jutulgpt.spec.fluid_systems import Fluid


def refused_events(schedule: EventSchedule, fluid: Fluid) -> list[tuple[str, str]]:
    """Return a noun phrase for each thing in the schedule that cannot be rendered, with what to do about it."""
    controls = [event.control for event in schedule.control_events]
    modes = {target.mode for action in schedule.actions if isinstance(action, SetTargets) for target in action.targets}
    is_by_volume = any(control.reservoir_rate for control in controls) or modes - {"rate", "reinjection"}
    refused = []
    if any(control.thp or control.thp_limit for control in controls):
        refused.append(("tubing-head pressure (thp, thp_limit)", "Run it on OPM Flow."))
    if is_by_volume and fluid.system == "compositional":
        what = "reservoir-volume rate (reservoir_rate, voidage_replacement) in a compositional model"
        refused.append((what, "State a surface rate."))
    return refused
