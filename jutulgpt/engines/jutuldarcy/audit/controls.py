"""Well controls and limits in neutral terms."""

import math
from collections.abc import Container
from typing import Any, Literal

from jutulgpt.engines.case import Control, Target
from jutulgpt.engines.jutuldarcy.audit.capture import Capture, Forces
from jutulgpt.engines.jutuldarcy.audit.messages import Node, floats
from jutulgpt.engines.jutuldarcy.audit.trace import Call

TARGETS: dict[str, tuple[Target, str]] = {
    "BottomHolePressureTarget": ("bhp", "bhp"),
    "TotalRateTarget": ("rate", "rate"),
    "SurfaceOilRateTarget": ("oil_rate", "orat"),
    "SurfaceWaterRateTarget": ("water_rate", "wrat"),
    "SurfaceGasRateTarget": ("gas_rate", "grat"),
    "SurfaceLiquidRateTarget": ("liquid_rate", "lrat"),
    "TotalMassRateTarget": ("mass_rate", "mrat"),
    "TotalReservoirRateTarget": ("reservoir_rate", "resv_rate"),
    "ReservoirVolumeRateTarget": ("reservoir_rate", "rvolrat"),
    "ReservoirVoidageTarget": ("reservoir_rate", "resv"),
}
"""Each type of target has a neutral name, and the name that it goes by as a limit."""
LIMITS: dict[str, Target] = {limit: target for target, limit in TARGETS.values()}
SETS_FORCES = ("setup_reservoir_forces", "setup_forces")

_NO_FLOW = 1e-19


def kind_of(control: Node) -> Literal["injector", "producer", "shut"]:
    return "injector" if "injection_mixture" in control else "shut" if control.type == "DisabledControl" else "producer"


def target_of(control: Node, capture: Capture) -> Target:
    target = TARGETS[control["target"].type][0] if control["target"].type in TARGETS else "other"
    # The simulator books brine as its liquid, which is otherwise oil.
    return "water_rate" if target == "oil_rate" and capture.physics == "co2_brine" else target


def own_limit(control: Node) -> str | None:
    """Return the name under which the simulator repeats a well's target among its limits, to come back to it."""
    return TARGETS[control["target"].type][1] if control["target"].type in TARGETS else None


def holding(control: Node, capture: Capture) -> str:
    """Return what held a well in one step. One that would flow backwards is held at next to no rate, and is shut."""
    if kind_of(control) == "shut":
        return "shut"
    target = target_of(control, capture)
    return "shut" if target == "rate" and abs(control["target"]["value"]) <= _NO_FLOW else target


def limit_value(limit: Any) -> float:
    """Return a limit's magnitude. A reservoir-volume limit comes with the state at which it is measured."""
    return abs(float(limit[0] if isinstance(limit, list) else limit))


def forces_call(capture: Capture, forces: Forces) -> Call | None:
    """Return the call that set up the forces, or None where they were left to the simulator, which shuts all wells."""
    if call := capture.trace.maker(forces.parts):
        return call
    stated = any(
        call.gives("forces") or (call.name == "JutulCase" and len(call.arguments) > 2) for call in capture.chain
    )
    return capture.case_reader or (capture.trace.maker(None, *SETS_FORCES) if stated else None)


def is_stated(capture: Capture, forces: Forces, well: str, limit: str) -> bool:
    """Return whether the script wrote a limit, even if it equals the simulator's own."""
    if (forces.default_limits.get(well) or {}).get(limit) != forces.limits(well)[limit]:
        return True
    call = forces_call(capture, forces)
    written = call.keywords.get("limits") if call else None
    return isinstance(written, Node) and limit in (written.get(well) or {})


def read_control(capture: Capture, forces: Forces, well: str) -> Control:
    limits = forces.limits(well)
    stated = [name for name in limits if is_stated(capture, forces, well, name)]
    return neutral_control(capture, forces.control(well), limits, stated)


def neutral_control(capture: Capture, control: Node, limits: dict[str, Any], stated: Container[str]) -> Control:
    """Return a well's control. Its rates are the simulator's own, times the share of the time for which it runs."""
    kind = kind_of(control)
    if kind == "shut":
        return Control(kind=kind)
    target, factor = target_of(control, capture), float(control.get("factor", 1.0))
    result = Control(kind=kind, target=target)
    if target != "other":
        result.value = abs(control["target"]["value"]) * (1 if target == "bhp" else factor)
    for name, limit in limits.items():
        if name in LIMITS and name != own_limit(control) and math.isfinite(value := limit_value(limit)):
            kept = result.limits if name in stated else result.inherited_limits
            kept[LIMITS[name]] = value * (1 if name == "bhp" else factor)
    if kind == "injector":
        result.mix = dict(zip(capture.components, floats(control["injection_mixture"]).tolist(), strict=False))
        result.density = control["mixture_density"]
        result.temperature = control["temperature"] if math.isfinite(control["temperature"]) else None
    return result
