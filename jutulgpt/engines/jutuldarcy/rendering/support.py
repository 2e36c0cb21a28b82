"""What a spec can state and JutulDarcy cannot do."""

from jutulgpt.engines.jutuldarcy.rendering.mixtures import beyond_mixtures
from jutulgpt.engines.jutuldarcy.rendering.refused_events import refused_events
from jutulgpt.ledger.findings import Finding, error
from jutulgpt.spec.controls import Control
from jutulgpt.spec.model import Spec
from jutulgpt.spec.timeline import event_schedule
from jutulgpt.units.constants import ATMOSPHERE, BAR, ZERO_CELSIUS

CHECK = "unsupported_physics"

MODEL_PARTS = ("Reservoir", "Facility", "Fractures")
"""JutulDarcy keeps these beside the wells, by name."""
TABLE_TEMPERATURES = (274.15, 473.15)
TABLE_PRESSURES = (ATMOSPHERE, 1000 * BAR)
"""Of its CO2 and water models. Beyond the tables, it holds their last values without a word."""


def unsupported(spec: Spec) -> list[Finding]:
    findings = [
        error(CHECK, f"JutulDarcy uses the name {name} for a part of its own model.", "Give the well another name.")
        for name in spec.wells
        if name in MODEL_PARTS
    ]
    findings += [error(CHECK, f"JutulDarcy cannot do {what}.", fix) for what, fix in beyond_mixtures(spec)]
    schedule = event_schedule(spec)
    findings += [error(CHECK, f"JutulDarcy has no {what}.", "Run it on OPM Flow.") for what in refused_events(schedule)]
    controls = [event.control for event in schedule.control_events]
    if spec.fluid.is_correlated:
        findings += _beyond_tables(spec, controls)
    if spec.fluid.system == "black_oil" and not spec.fluid.redissolution:
        message = "JutulDarcy cannot keep free gas out of undersaturated oil (fluid.redissolution: false)."
        findings.append(error(CHECK, message, "Run it on OPM Flow."))
    if spec.fluid.system == "black_oil" and spec.fluid.three_phase_model != "saturation_weighted":
        message = "JutulDarcy's versions of Stone's models are not the published ones (fluid.three_phase_model)."
        findings.append(error(CHECK, message, "Run it on OPM Flow."))
    dissolves = spec.fluid.system == "co2_brine" and spec.fluid.dissolution
    if dissolves and any(c.phase == "total" and (c.rate or c.rate_limit) for c in controls):
        message = "JutulDarcy cannot hold a producer to one rate for brine and CO2 together where CO2 dissolves."
        findings.append(error(CHECK, message, "Set producer.phase to water or gas, or hold the well at a pressure."))
    return findings


def _beyond_tables(spec: Spec, controls: list[Control]) -> list[Finding]:
    initial, grid = spec.initial, spec.grid
    depths = (grid.top_depth, grid.top_depth + grid.relief + grid.size[2])
    temperatures = [initial.temperature + initial.temperature_gradient * (z - initial.datum_depth) for z in depths]
    temperatures += [control.temperature for control in controls if control.temperature]
    pressures = [initial.pressure, *(control.bhp for control in controls if control.bhp)]
    outside = [
        f"{t - ZERO_CELSIUS:.4g} °C" for t in temperatures if not TABLE_TEMPERATURES[0] <= t <= TABLE_TEMPERATURES[1]
    ]
    outside += [f"{p / BAR:.4g} bar" for p in pressures if not TABLE_PRESSURES[0] <= p <= TABLE_PRESSURES[1]]
    if not outside:
        return []
    message = (
        "JutulDarcy's tables of water and CO2 cover 1 to 200 °C and 1 to 1000 bar, "
        f"and this model reaches {', '.join(dict.fromkeys(outside))}."
    )
    return [error(CHECK, message, "Keep the initial state and the wells within those ranges.")]
