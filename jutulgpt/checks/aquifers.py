"""Checks on a spec's aquifers: that they were built as planned, and that they took no water that cannot flow."""

import math
from collections.abc import Iterator

import numpy as np

from jutulgpt.engines.case import Case
from jutulgpt.engines.result import Result
from jutulgpt.ledger.entries import by_key
from jutulgpt.ledger.findings import Finding, error, not_checked
from jutulgpt.spec.aquifer_cells import aquifer_parts
from jutulgpt.spec.arrays import Arrays
from jutulgpt.spec.model import Spec

_TOLERANCE, _WITH_OWN_BRINE = 0.01, 0.08
"""An engine with its own correlation for brine works out a time constant from its own viscosity."""
_MOST_COMPRESSIBLE = 4e-9
"""For each pascal that the pressure rises, connate water's saturation shrinks by less than this share."""
_NOTABLE = 0.02
"""Connate water that an aquifer took is an error beyond this share of the volume that passed through the wells."""


def aquifer_faults(spec: Spec, arrays: Arrays, case: Case) -> Iterator[str]:
    """Yield a sentence for each aquifer whose model, cells or constants in the engine are not the planned ones."""
    built, parts = {aquifer.name: aquifer for aquifer in case.aquifers or []}, aquifer_parts(spec, arrays)
    tolerance = _WITH_OWN_BRINE if spec.fluid.is_correlated else _TOLERANCE
    for name in spec.aquifers:
        own, found = [part for part in parts if part.name == name], built.get(name)
        if not own:
            yield f"The aquifer {name} adjoins no cell that another aquifer does not feed"
        elif found is None or found.kind != ("carter_tracy" if own[0].influence else "fetkovich"):
            yield f"The aquifer {name} was not built"
        elif not np.array_equal(np.sort(found.connected_cells), np.unique(arrays.aquifers[name] // 6)):
            yield f"The aquifer {name} was built on other cells than the spec's"
        else:
            for quantity, value, planned in (
                ("storage", found.storage, sum(part.storage for part in own)),
                ("time constant", found.time_constant, own[0].time_constant),
            ):
                if value is not None and not math.isclose(ratio := value / planned, 1, rel_tol=tolerance):
                    yield f"The {quantity} of the aquifer {name} was built {ratio:.4g} times as large as it should be"


def solved_as_planned(spec: Spec, arrays: Arrays, case: Case, result: Result) -> Iterator[Finding]:
    """Hold the aquifers' constants to the plan after the solve, which is when OPM Flow first gives them."""
    solved = case.model_copy(update={"aquifers": result.aquifers or case.aquifers})
    if any(aquifer.storage is None for aquifer in solved.aquifers or []):
        yield not_checked("aquifer_constants", "The engine did not give the constants of its aquifers.")
    for fault in aquifer_faults(spec, arrays, solved):
        yield error("aquifer_constants", f"{fault}, so the run is not the case that was asked for.")


def has_stated_aquifers(case: Case) -> bool:
    """Return whether the case is that of a spec with aquifers, and has more than water."""
    return len(case.phases) > 1 and any(entry.key.startswith("aquifers.") for entry in case.ledger)


def takes_only_mobile_water(case: Case, result: Result) -> Iterator[Finding]:
    """Report an aquifer that drew connate water out of its cells. Flow's do so whether or not it can flow."""
    water, saturations = case.phase("water"), result.fields.get("water_saturation")
    if water is None or saturations is None or not saturations.size:
        return
    ledger = by_key(case.ledger)
    stated = (ledger[key].value for key in ("curves.water.residual", "curves.table.saturation") if key in ledger)
    connate = next((float(np.min(value)) for value in stated if isinstance(value, float | list)), 0.0)
    moved = sum(
        float(np.abs(rates) @ result.steps) * phase.surface_density / float(phase.density.mean())
        for well in result.wells.values()
        for name, rates in well.rates.items()
        if (phase := case.phase(name)) and phase.density is not None
    )
    for aquifer in case.aquifers or []:
        cells = aquifer.connected_cells
        rise = (result.fields["pressure"][:, cells] - case.pressure[cells]).clip(min=0)
        floor = np.minimum(water.saturation[cells], connate) * (1 - _MOST_COMPRESSIBLE * rise) - 1e-4
        drained = float(((floor - saturations[:, cells]).clip(min=0) @ case.pore_volume[cells]).max())
        if drained > max(_NOTABLE * moved, 1e-4 * case.pore_volume[cells].sum()):
            yield error(
                "aquifer_backflow",
                f"The pressure rose above that of the aquifer {aquifer.name}, which then took {drained:.3g} m³ of "
                "connate water from cells in which water cannot flow.",
                "Give that side a water leg with initial.contact_depth, or choose with --engine one whose aquifers "
                "take back only water that can flow.",
            )
