"""The physics of a captured case, told from the variables and parts of the simulator's own model."""

import numpy as np

from jutulgpt.engines.case import Features
from jutulgpt.engines.jutuldarcy.audit.capture import GROUPS, Capture
from jutulgpt.engines.jutuldarcy.audit.messages import Node, leaves

_HYSTERESIS_MODELS = ("KilloughHysteresis", "CarlsonHysteresis", "JargonHysteresis", "ImbibitionOnlyHysteresis")


def read_features(capture: Capture) -> Features:
    """Return the physics that the solver will apply."""
    system = capture.message["fluid"]["system"]
    has_flash = capture.is_compositional and not capture.has_water_apart
    dissolves = has_flash or any(system.get(table) is not None for table in ("rs_max", "rv_max"))
    return Features(
        gravity=_has_gravity(capture),
        capillary_pressure=capture.group("CapillaryPressure") is not None,
        hysteresis=_has_hysteresis(capture),
        rock_compressibility=_has_rock_compressibility(capture),
        dissolution=dissolves,
        # Any model accepts diffusivities, but only those of mixtures use them.
        diffusion=dissolves and bool(np.any(capture.reservoir["initial"].get("Diffusivities", 0.0))),
        tracers=_has_tracers(capture),
        polymer=any("polymer" in name.lower() for group in GROUPS for name in capture.reservoir[group]),
        fractures="Fractures" in capture.parts,
        multisegment_wells=any(well.type == "MultiSegmentWell" for well in capture.wells.values()),
    )


def _has_gravity(capture: Capture) -> bool:
    """Return False for a mesh without depth, and where the script has set gravity's term on the faces to zero."""
    name = "TwoPointGravityDifference"
    in_force, default = (capture.reservoir[values].get(name, 0.0) for values in ("initial", "defaults"))
    return capture.dimensions == 3 and bool(np.any(in_force) or not np.any(default))


def _has_hysteresis(capture: Capture) -> bool | None:
    """Return None for curves of the script's own that can see the saturations' history."""
    curves = capture.definition("RelativePermeabilities") or Node()
    if any(isinstance(field, Node) and field.type in _HYSTERESIS_MODELS for field in curves.values()):
        return True
    return None if capture.group("MaxSaturations") else False


def _has_rock_compressibility(capture: Capture) -> bool:
    if capture.group("FluidVolume") != "secondary_variables":
        return False
    # A compaction table has no such field.
    return bool(np.any(capture.variable("FluidVolume").get("expansion", True)))


def _has_tracers(capture: Capture) -> bool:
    """Return whether a tracer is present at the start or is injected. One that is only defined traces nothing."""
    amounts = [capture.reservoir["initial"].get("TracerConcentrations")]
    amounts += [forces.control(well).get("tracers") for forces in capture.forces for well in capture.wells]
    return any(np.any(values) for _, values in leaves(amounts))
