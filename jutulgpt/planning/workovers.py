"""The cells that events perforate."""

from jutulgpt.errors import UnclearError
from jutulgpt.planning.conflicts import OutsideGridError
from jutulgpt.planning.events import prefixes, wells_of
from jutulgpt.planning.model import Model
from jutulgpt.planning.regions import cells_of_layers
from jutulgpt.planning.worksheet import Worksheet


def new_perforations(sheet: Worksheet, model: Model) -> None:
    """Enter the cells that events open, and lengthen each well so that it passes through them all."""
    opened: dict[str, list[str]] = {}
    for event in prefixes(sheet):
        key = f"{event}.perforations"
        if sheet.get(f"{event}.action") in ("shut", "stop"):
            continue
        if sheet.stated(layers := f"{event}.layers"):
            sheet.derive(key, cells_of_layers(sheet, layers, model.grid), f"the cells of {layers}", layers)
        if not sheet.stated(key):
            if sheet.get(f"{event}.action") == "perforate":
                raise UnclearError(f"`{event}` does not say what to open. Give its `layers` or `perforations`.")
            continue
        sheet.accept(key)
        for well in wells_of(sheet, model, event):
            _refuse_unfit(sheet, model, well, key)
            opened.setdefault(well, []).append(key)
    for well, keys in opened.items():
        _lengthen(sheet, model, well, keys)


def _refuse_unfit(sheet: Worksheet, model: Model, well: str, key: str) -> None:
    (first, last), heel, toe = (sheet.value(name) for name in (key, f"wells.{well}.heel", f"wells.{well}.toe"))
    if sheet.value(f"wells.{well}.direction") != "z" or heel[:2] != toe[:2] or sheet.value(f"wells.{well}.path"):
        raise UnclearError(f"{sheet.cite(key)} cannot apply to {well}: only a vertical well can be re-perforated.")
    if not first <= last <= model.grid.unrefined[2]:
        raise OutsideGridError(f"{sheet.cite(key)} is outside the grid's {model.grid.unrefined[2]} layers of cells.")
    if not model.geology.active[first - 1 : last, heel[1] - 1, heel[0] - 1].any():
        raise OutsideGridError(f"{sheet.cite(key)} opens only inactive cells of {well}.")


def _lengthen(sheet: Worksheet, model: Model, well: str, keys: list[str]) -> None:
    heel_key, toe_key, first_key = (f"wells.{well}.{name}" for name in ("heel", "toe", "first_perforations"))
    (i, j, top), (_, _, bottom) = sheet.value(heel_key), sheet.value(toe_key)
    layers = [top, bottom, *(layer for key in keys for layer in sheet.value(key))]
    if sheet.stated(first_key):
        layers += sheet.get(first_key)
        sheet.accept(first_key)
    if {min(layers), max(layers)} == {top, bottom}:
        return
    if top > bottom or "user" in (sheet.ledger[heel_key].source, sheet.ledger[toe_key].source):
        raise UnclearError(
            f"{sheet.cite(keys[0])} lies beyond the heel and the toe of {well}. Give the well its `cell` and its "
            "first `perforations` in their place."
        )
    sheet.derive(first_key, [top, bottom], "the cells that are open before any event", unless_stated=True)
    for key, layer in ((heel_key, min(layers)), (toe_key, max(layers))):
        inputs = [*getattr(sheet.ledger[key].origin, "inputs", ()), *keys]
        sheet.withdraw(key)
        sheet.derive(key, [i, j, layer], "the end of all cells that are ever perforated", using=inputs)
    model.paths[well] = (slice(min(layers) - 1, max(layers)), slice(j - 1, j), slice(i - 1, i))
