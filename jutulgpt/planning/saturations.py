"""The initial saturation and the fluid contact, which depend on what the wells do."""

import numpy as np

from jutulgpt.ledger.findings import warning
from jutulgpt.planning.curves import WETTABILITY
from jutulgpt.planning.model import Model
from jutulgpt.planning.rules import Assumes, rule
from jutulgpt.planning.worksheet import Worksheet
from jutulgpt.spec.fluid_systems import PhaseName
from jutulgpt.spec.model import Initial

_SATURATION = "initial.water_saturation"
_CONTACT = "initial.contact_depth"


@rule(
    Assumes(
        _SATURATION,
        sized_to=["injector.count", "producer.count", _CONTACT],
        needs=["curves.**"],
        described_by=[WETTABILITY],
    ),
    Assumes(_CONTACT, needs=["grid.top_depth", "grid.relief", "grid.size", "wells.*.toe"]),
)
def initial_saturation(sheet: Worksheet, model: Model) -> None:
    """Start a field at its connate water and an aquifer full of water, and give stored gas a cushion."""
    if other := model.fluid.nonwetting:
        _plan_saturation(sheet, model, other)
    sheet.assume_defaults("initial")
    model.initial = sheet.part(Initial, "initial")


def _plan_saturation(sheet: Worksheet, model: Model, other: PhaseName) -> None:
    wells, geology = model.well_periods, model.geology
    flowing = {well.kind for well in wells if not well.is_shut}
    is_storage = flowing == {"injector", "producer"} and len({well.period for well in wells}) > 1
    injected = [sheet.get(well.option_keys.get("phase", "")) for well in wells if well.kind == "injector"]
    holds_gas = model.system == "water_gas" and (is_storage or "injector" not in flowing)
    if sheet.value(_CONTACT) is not None or other == "oil" or "water" in injected or holds_gas:
        saturation = sheet.assume(
            _SATURATION, float(model.tables[0].saturation[0]), "connate water, which does not flow"
        )
    else:
        saturation = sheet.assume(_SATURATION, 1.0, "an aquifer")
    depths = geology.geometry.centroids[..., 2]
    if is_storage and other == "gas" and saturation < 1 and sheet.value("grid.relief") > 0:
        under_wells = max(depths[cells].max() for cells in model.paths.values())
        contact = float(np.ceil((under_wells + depths[geology.active].max()) / 2))
        sheet.assume(_CONTACT, contact, "a cushion of gas around the wells, over water on the flanks")
    sheet.accept(_CONTACT)
    if (contact := sheet.value(_CONTACT)) is not None and contact <= depths[geology.active].min():
        message = f"{sheet.cite(_CONTACT)} is above every cell, so the model holds no {other}."
        sheet.report(warning("contact_outside", message, "Depth grows downwards from the surface."))
