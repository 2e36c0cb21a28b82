"""The tested well of a well test, and the volume that gives it its wellbore storage."""

from jutulgpt.spec.fluids import compressibility_at
from jutulgpt.spec.model import Spec


def tested_well(spec: Spec) -> str | None:
    """Return the name of the well that a well test is of, or None if the spec is no well test."""
    flowing = (name for name, well in spec.wells.items() if well.control != "shut")
    return next(flowing, None) if spec.well_test else None


def storage_volume(spec: Spec, name: str) -> float:
    """Return the volume of fluid, in m³, whose compression is the well's storage: V = C / c. Most wells have none."""
    if not spec.well_test or not spec.well_test.wellbore_storage or name != tested_well(spec):
        return 0.0
    (phase,) = spec.fluid.phases
    compressibility = compressibility_at(spec.fluid, phase, spec.initial.pressure, spec.initial.temperature)
    return spec.well_test.wellbore_storage / compressibility
