"""The initial saturations and the boundaries, which both depend on what the wells do."""

import numpy as np

from jutulgpt.ledger.findings import note, warning
from jutulgpt.planning.draft import Draft
from jutulgpt.planning.duties import Duty
from jutulgpt.planning.wells import Cells
from jutulgpt.spec.geology import Geology
from jutulgpt.spec.model import SIDES, Boundaries, Fluid, Grid, Initial, Side
from jutulgpt.spec.tables import SampledCurves

_SATURATION = "initial.water_saturation"
_CONTACT = "initial.contact_depth"


def settle_initial(
    draft: Draft,
    fluid: Fluid,
    tables: list[SampledCurves],
    duties: list[Duty],
    geology: Geology,
    paths: dict[str, Cells],
) -> Initial:
    if not tables:
        return draft.part(Initial, "initial")
    other = list(fluid.phases)[1]
    if (held := draft.take(key := f"initial.{other}_saturation")) is not None:
        draft.derive(_SATURATION, round(1 - held, 12), f"1 - {key}", key)
    flowing = {duty.kind for duty in duties if not duty.is_shut}
    is_storage = flowing == {"injector", "producer"} and len({duty.period for duty in duties}) > 1
    injects_water = "water" in (
        draft.peek(duty.option_keys.get("phase", "")) for duty in duties if duty.kind == "injector"
    )
    is_field = (
        other == "oil" or injects_water or (fluid.system == "water_gas" and (is_storage or "injector" not in flowing))
    )
    if draft.keep(_CONTACT) is not None or is_field:
        saturation = draft.assume(_SATURATION, float(tables[0].saturation[0]), "connate water, which does not flow")
    else:
        saturation = draft.assume(_SATURATION, 1.0, "an aquifer")
    depths = geology.geometry.centroids[..., 2]
    if is_storage and other == "gas" and saturation < 1 and draft.keep("grid.relief") > 0:
        under_wells = max(depths[cells].max() for cells in paths.values())
        contact = float(np.ceil((under_wells + depths[geology.active].max()) / 2))
        draft.assume(_CONTACT, contact, "a cushion of gas around the wells, over water on the flanks")
    if (contact := draft.keep(_CONTACT)) is not None and contact <= depths[geology.active].min():
        message = f"{draft.cite(_CONTACT)} is above every cell, so the model holds no {other}."
        draft.findings.append(warning("contact_outside", message, "Depth grows downwards from the surface."))
    return draft.part(Initial, "initial")


def settle_boundaries(draft: Draft, fluid: Fluid, grid: Grid, duties: list[Duty], is_aquifer: bool) -> Boundaries:
    periods: dict[str, set[str]] = {}
    for duty in duties:
        periods.setdefault(duty.period, set()).update([] if duty.is_shut else [duty.kind])
    only_injects = {"injector"} == set().union(*periods.values())
    needs_outlet = only_injects or (is_aquifer and {"injector"} in periods.values())
    has_wells_on_sides = draft.keep("pattern") in ("five_spot", "quarter_five_spot", "line_drive")
    is_open = needs_outlet or (fluid.system in ("co2_brine", "geothermal") and not has_wells_on_sides)
    free = _sides_to_open(draft, grid, duties)
    for position, side in enumerate(SIDES):
        key = f"boundaries.{side}"
        general = [name for name in ["boundaries.sides"] * (position < 4) + ["boundaries.all"] if draft.stated(name)]
        for name in general if draft.stated(key) else general[1:]:
            draft.shadows.setdefault(name, []).append(key if draft.stated(key) else general[0])
        if general and not draft.stated(key):
            draft.copy(key, general[0])
        is_chosen = any(draft.peek(f"boundaries.{other}") == "open" for other in SIDES)
        if is_open and side in free and not is_chosen:
            draft.assume(key, "open", "the formation goes on past the model, and takes what is displaced")
        else:
            draft.assume(key, "closed", "a seal lies there" if position >= 4 else "no flow across the side")
    return draft.part(Boundaries, "boundaries")


def _sides_to_open(draft: Draft, grid: Grid, duties: list[Duty]) -> list[Side]:
    """Return the lateral sides without a well on them, which would flow straight through. Failing those, return all."""
    heels = [draft.keep(f"wells.{duty.well}.heel") for duty in duties]
    sides, free = [], []
    for position, side in enumerate(SIDES[:4]):
        axis, is_far = divmod(position, 2)
        if (count := grid.unrefined[axis]) > 1:
            sides.append(side)
            if all(heel[axis] != (count if is_far else 1) for heel in heels):
                free.append(side)
    return free or sides


def note_insulation(draft: Draft, fluid: Fluid, grid: Grid) -> None:
    """Say that no heat comes from the rock above and below a geothermal model that holds none of that rock."""
    if fluid.system == "geothermal" and "caprock" not in map(draft.keep, _kind_keys(draft)):
        message = (
            f"No heat crosses the top and bottom of this {grid.size[2]:.3g} m reservoir. Real rock above and below "
            "warms the cooled water, from about 30 m away in 30 years, so the real reservoir cools later. Coarse "
            "cells make the breakthrough early too: `jutulgpt refine` says by how much."
        )
        fix = "To count that heat, add layers of tight rock above and below as regions of the kind caprock."
        draft.findings.append(note("insulated_reservoir", message, fix))


def _kind_keys(draft: Draft) -> list[str]:
    return [f"regions.{name}.kind" for name in draft.names("regions")]
