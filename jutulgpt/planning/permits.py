"""The fracture pressure, and the injectors' pressures that keep under a share of it."""

from dataclasses import replace

from jutulgpt.errors import UnclearError
from jutulgpt.planning.conflicts import ImpossibleError
from jutulgpt.planning.model import Model
from jutulgpt.planning.rules import Assumes
from jutulgpt.planning.well_periods import WellPeriod
from jutulgpt.planning.worksheet import Values, Worksheet, show
from jutulgpt.spec.fluids import density_at
from jutulgpt.spec.permits import Fracture
from jutulgpt.spec.rock import FRACTURE_GRADIENT
from jutulgpt.units.constants import GRAVITY

GRADIENT, PRESSURE, DEPTH, LIMIT = (f"fracture.{name}" for name in ("gradient", "pressure", "depth", "limit"))
_POSSIBLE_GRADIENTS = (5e3, 4e4)
_ROUNDING = 1e-6


def complete_permit(sheet: Worksheet, top_of_injection: float | None = None) -> None:
    """Enter the footprint's threshold and the fracture pressure, as far as they were stated."""
    if sheet.stated("footprint.threshold"):
        sheet.accept("footprint.threshold")
    if not sheet.mentions("fracture"):
        return
    sheet.accept(*filter(sheet.stated, (PRESSURE, LIMIT)))
    if sheet.stated(PRESSURE) and not sheet.stated(DEPTH):
        if top_of_injection is None:
            raise UnclearError(f"{sheet.cite(PRESSURE)} needs `{DEPTH}`, the depth at which it holds.")
        sheet.assume(DEPTH, top_of_injection, "the top of the shallowest injector's perforations")
    elif sheet.stated(DEPTH) and not sheet.stated(PRESSURE):
        raise UnclearError(f"{sheet.cite(DEPTH)} needs `{PRESSURE}`. A gradient alone holds at every depth.")
    elif sheet.stated(DEPTH):
        sheet.accept(DEPTH)
    low, high = _POSSIBLE_GRADIENTS
    if not low <= sheet.assume(GRADIENT, FRACTURE_GRADIENT, "usual for normally pressured rock") <= high:
        raise ImpossibleError(
            f"{sheet.cite(GRADIENT)} is impossible: rock fractures at about 0.12 to 0.25 bar/m.",
            "Write it with its unit, as in 0.16 bar/m or 0.7 psi/ft.",
        )


@Assumes(DEPTH, needs=["grid.top_depth", "wells.*.heel"])
def fracture_limit(sheet: Worksheet, model: Model) -> None:
    """Hold an injector that has no control of its own at the allowed pressure, where nothing is produced."""
    injectors = _injectors(model)
    complete_permit(sheet, min((_top(sheet, model, well.name)[0] for well in injectors), default=None))
    if not sheet.value(LIMIT):
        return
    if not injectors:
        raise UnclearError(f"{sheet.cite(LIMIT)} limits injectors, and the model has none.")
    is_flood = model.system != "co2_brine" and any(well.kind == "producer" for well in model.well_periods)
    for well in injectors:
        control = sheet.get(well.control_key or "")
        is_flat_out = control == "bhp" or not (control or is_flood or sheet.mentions("targets"))
        if well.lacks_amount and is_flat_out:
            sheet.derive(well.key("control"), "bhp", f"no rate is given, so the well runs at {LIMIT}", using=[LIMIT])
            _derive_pressure(sheet, model, well, "bhp")
            model.well_periods[model.well_periods.index(well)] = replace(well, amount_keys=[well.key("bhp")])


def limited_injectors(sheet: Worksheet, model: Model) -> None:
    """Give each injector on rate the allowed pressure as its limit, unless it has a lower one of its own."""
    for well in _injectors(model) if sheet.value(LIMIT) else ():
        name = "bhp" if sheet.value(well.key("control")) == "bhp" else "bhp_limit"
        key, allowed = well.key(name), allowed_pressure(sheet, model, well.name, sheet.value(well.key("phase")))
        if (own := sheet.value(key)) is not None and own <= allowed * (1 + _ROUNDING):
            continue
        if not sheet.stated(key):
            _derive_pressure(sheet, model, well, name)
            continue
        sheet.conflict(
            f"{sheet.cite(key)} is above the {show(key, allowed, sheet.given[key].shown_in)} that {sheet.cite(LIMIT)} "
            f"allows at the top of {well.name}. Lower it, or leave one of the two out.",
            LIMIT,
            [key, *(f"{level}.{name}" for level in well.levels)],
        )


def _injectors(model: Model) -> list[WellPeriod]:
    return [well for well in model.well_periods if well.kind == "injector" and not well.is_shut]


def _top(sheet: Values, model: Model, well: str) -> tuple[float, float]:
    """Return the depth of the top of a well's perforations, and that at which its bottom-hole pressure is given."""
    cells, geology, parts = model.paths[well], model.geology, model.grid.refinement[2]
    is_active = geology.active[cells]
    heights = geology.geometry.extents[cells][is_active][:, 2]
    tops = geology.geometry.centroids[cells][is_active][:, 2] - heights / 2
    if sheet.value(f"wells.{well}.direction") != "z" and not sheet.value(f"wells.{well}.path"):
        # Of the parts of a split layer, a horizontal well takes the middle one or, of two, that nearer the grid's edge.
        is_high = 2 * sheet.value(f"wells.{well}.heel")[2] <= model.grid.unrefined[2] + 1
        tops = tops + heights / parts * ((parts - is_high) // 2)
    return float(tops.min()), float(tops[0] + heights[0] / parts / 2)


def allowed_pressure(sheet: Worksheet, model: Model, well: str, phase: str) -> float:
    """Return the bottom-hole pressure, in Pa, that puts the allowed share on the top of the well's perforations."""
    (top, datum), reservoir = _top(sheet, model, well), model.reservoir
    at_top, start = sheet.value(LIMIT) * sheet.part(Fracture, "fracture").at(top), reservoir.pressure_at(well)
    # The fluid is lightest at the initial pressure, so the weight of its column is never overstated.
    density = float(density_at(reservoir.fluid, phase, start, reservoir.initial.temperature))  # type: ignore[arg-type]
    if (allowed := at_top + density * GRAVITY * (datum - top)) <= start:
        raise ImpossibleError(
            f"{sheet.cite(LIMIT)} allows {show(PRESSURE, at_top)} at the top of {well}, at a depth of {top:.6g} m, and "
            f"the reservoir starts at {show(PRESSURE, start)} there, so nothing can be injected.",
            f"Check `grid.top_depth`, `initial.pressure` and `{GRADIENT}`.",
        )
    return float(allowed)


def _derive_pressure(sheet: Worksheet, model: Model, well: WellPeriod, name: str) -> None:
    top, datum = _top(sheet, model, well.name)
    formula = (
        f"{LIMIT} × the fracture pressure at the top of the perforations ({top:.6g} m), plus the weight of the "
        f"injected fluid down to the centre of the heel's cell ({datum:.6g} m)"
    )
    allowed = allowed_pressure(sheet, model, well.name, sheet.value(well.key("phase")))
    inputs = [LIMIT, GRADIENT, PRESSURE, DEPTH, "grid.top_depth", f"wells.{well.name}.heel"]
    sheet.derive(well.key(name), allowed, formula, using=inputs)
