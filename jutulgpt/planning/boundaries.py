"""Which sides of the model are open, which depends on what the wells do."""

from jutulgpt.grids.compass import side_by_index
from jutulgpt.ledger.findings import note
from jutulgpt.planning.model import Model
from jutulgpt.planning.patterns import REPEATING
from jutulgpt.planning.rules import Assumes
from jutulgpt.planning.well_periods import WellPeriod
from jutulgpt.planning.worksheet import Values, Worksheet
from jutulgpt.spec.grid import SIDES, Side

LATERAL_SIDES = [f"boundaries.{side}" for side in SIDES[:4]]


@Assumes(*LATERAL_SIDES, needs=["pattern", "wells.*.heel", "wells.*.control", "boundaries.**", "aquifers.**"])
def open_sides(sheet: Worksheet, model: Model) -> None:
    """Open the sides where what is injected has no other way out, unless the user chose sides or aquifers."""
    periods: dict[str, set[str]] = {}
    for well in model.well_periods:
        periods.setdefault(well.period, set()).update([] if well.is_shut else [well.kind])
    only_injects = {"injector"} == set().union(*periods.values())
    is_gas_field = model.system == "compositional" or sheet.stated("initial.composition")
    needs_outlet = (only_injects and not is_gas_field) or (
        model.reservoir.is_aquifer and {"injector"} in periods.values()
    )
    has_wells_on_sides = sheet.value("pattern") in REPEATING
    is_open = needs_outlet or (model.system in ("co2_brine", "geothermal") and not has_wells_on_sides)
    is_chosen = sheet.mentions("aquifers") or any(sheet.get(f"boundaries.{side}") == "open" for side in SIDES)
    opened = _sides_to_open(sheet, model, model.well_periods) if is_open and not is_chosen else []
    for side in SIDES:
        key = f"boundaries.{side}"
        if side in opened:
            sheet.assume(key, "open", "the formation goes on past the model, and takes what is displaced")
        else:
            reason = "no flow across the side" if side in SIDES[:4] else "a seal lies there"
            sheet.assume(key, "closed", reason)
    sheet.assume_defaults("boundaries")


def _sides_to_open(sheet: Values, model: Model, wells: list[WellPeriod]) -> list[Side]:
    """Return the lateral sides without a well on them, which would flow straight through. Failing those, return all."""
    heels = [sheet.value(f"wells.{well.name}.heel") for well in wells]
    sides, free = [], []
    for position, side in enumerate(SIDES[:4]):
        axis, is_far = divmod(side_by_index(model.geometry, position), 2)
        if (count := model.grid.unrefined[axis]) > 1:
            sides.append(side)
            if all(heel[axis] != (count if is_far else 1) for heel in heels):
                free.append(side)
    return free or sides


def insulation(sheet: Worksheet, model: Model) -> None:
    """Say that no heat comes from the rock above and below a geothermal model that holds none of that rock."""
    kinds = [sheet.value(f"regions.{name}.kind") for name in model.regions]
    if model.system == "geothermal" and "caprock" not in kinds and not sheet.value("rock.thermal.confining_beds"):
        thickness = model.grid.size[2]
        message = (
            f"No heat crosses the top and bottom of this {thickness:.3g} m reservoir. Real rock above and below "
            "warms the cooled water, from about 30 m away in 30 years, so the real reservoir cools later."
        )
        fix = "To count that heat, set rock.thermal.confining_beds to true."
        sheet.report(note("insulated_reservoir", message, fix))
