"""The tested well of a well test, and the volume that gives it its wellbore storage."""

from jutulgpt.spec.fluids import compressibility_at
from jutulgpt.spec.model import Spec


def tested_well(spec: Spec) -> str | None:
    """Return the name of the well that a well test is of, or None if the spec is no well test."""
    return next((name for name, well in spec.wells.items() if dict(spec).get("well_test") and well.control != "shut"), None)


def storage_volume(spec: Spec, name: str) -> float:
    """Return the volume of fluid, in m³, whose compression is the well's storage: V = C / c. Most wells have none."""
    if name != tested_well(spec) or not dict(spec)["well_test"].wellbore_storage:
        return 0.0
    (phase,) = spec.fluid.phases
    compressibility = compressibility_at(spec.fluid, phase, spec.initial.pressure, spec.initial.temperature)
    return float(dict(spec)["well_test"].wellbore_storage / compressibility)
