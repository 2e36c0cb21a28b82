"""The share of each well that lies inside an element of a repeating pattern."""

import math

from jutulgpt.ledger.findings import note, warning
from jutulgpt.planning.boundaries import LATERAL_SIDES
from jutulgpt.planning.model import Model
from jutulgpt.planning.patterns import REPEATING, Site
from jutulgpt.planning.well_periods import WellPeriod
from jutulgpt.planning.worksheet import Values, Worksheet
from jutulgpt.spec.grid import SIDES, Grid

_ON_RATE = "a whole well at the centre of its cell, since a quarter five-spot's rates are the model's own"


def seven_spot_box(sheet: Worksheet, model: Model) -> None:
    """Give a seven-spot's box the shape of its regular hexagons, as far as its length and width are left open."""
    if "seven" not in (sheet.get("pattern") or "") or "grid.file" in model.files:
        return
    keys, inputs = ("grid.length", "grid.width"), ["pattern", "grid.area"]
    length, width = (sheet.get("grid.size") or [sheet.get(key) for key in keys])[:2]
    is_counted = any(map(sheet.stated, ("grid.cell_size", "grid.dx", "grid.dy")))
    if length and width and abs(length / width / math.sqrt(3) - 1) > 0.05:
        message = "A seven-spot's hexagons are regular in a box that is √3 times as long as wide. These are stretched."
        sheet.report(warning("stretched_pattern", message, "Give only grid.area or grid.length."))
    elif not (length and width) and not is_counted and not ((length or width) and sheet.stated("grid.area")):
        area = sheet.get("grid.area") or math.prod(model.scenario.size[:2])
        length = length or (width * math.sqrt(3) if width else math.sqrt(area * math.sqrt(3)))
        formula = "a seven-spot's box is √3 times as long as wide"
        for key, value in zip(keys, (length, length / math.sqrt(3)), strict=True):
            sheet.derive(key, value, formula, using=[*inputs, *keys], unless_stated=True)
    message = "The smallest rectangle that repeats holds two seven-spots: a whole one, and a quarter in each corner."
    sheet.report(note("two_patterns", message, "Give grid.area as twice that of one pattern."))


def fractions(sheet: Worksheet, model: Model) -> None:
    """Give each well its `fraction`, and say which wells are not whole."""
    sheet.accept("pattern_repeats", "pattern")
    whole = _why_whole(sheet, model.well_periods, model.grid)
    shares = {}
    for site in model.sites:
        key = f"wells.{site.name}.fraction"
        sheet.copy(key, site.stated_key(sheet, "fraction"))
        sides = 0 if whole else _mirrored_sides(sheet, site, model.grid)
        places = (whole or "a whole well, inside the model", "on a side of the pattern", "in a corner of the pattern")
        inputs = ["pattern", "pattern_repeats", f"wells.{site.name}.heel", *LATERAL_SIDES]
        if (share := sheet.derive(key, 0.5**sides, places[sides], using=inputs, unless_stated=True)) < 1:
            shares[site.name] = share
    if shares and any(sheet.ledger[f"wells.{name}.fraction"].source == "derived" for name in shares):
        listed = ", ".join(f"{share:.0%} of {name}" for name, share in shares.items())
        message = (
            f"The model is one element of a repeating pattern, and holds {listed:.300}. A well's stated rate is that "
            "of the whole well. The model takes that share of it, and the results count only what is in the model."
        )
        sheet.report(note("fractional_wells", message, "For whole wells, set `pattern_repeats` to false."))


def wells_worth(sheet: Values, wells: list[WellPeriod]) -> float:
    """Return how many whole wells these come to."""
    return math.fsum(fraction(sheet, well) for well in wells)


def fraction(sheet: Values, well: WellPeriod) -> float:
    """Return the share of the well that is in the model."""
    return float(sheet.value(f"wells.{well.name}.fraction"))


def _why_whole(sheet: Values, wells: list[WellPeriod], grid: Grid) -> str | None:
    """Return why no well is shared with a neighbouring pattern, or None if those on the sides are."""
    repeats, pattern = sheet.get("pattern_repeats"), sheet.given.get("pattern")
    is_named = pattern is not None and pattern.source == "user" and pattern.value in REPEATING
    if repeats is False or not (repeats or is_named):
        return "a whole well, since the model is no element of a repeating pattern"
    if min(grid.unrefined[:2]) == 1:
        return "a whole well, since the model is a single row of cells"
    if grid.file:
        return "a whole well, since the sides of grid.file are no planes of symmetry"
    all_on_pressure = all(
        well.is_shut
        or (well.amount_keys and well.amount_keys[0].endswith(".bhp") and "rate_limit" not in well.option_keys)
        for well in wells
    )
    if not repeats and sheet.value("pattern") == "quarter_five_spot" and not all_on_pressure:
        return _ON_RATE
    return None


def _mirrored_sides(sheet: Values, site: Site, grid: Grid) -> int:
    """Return on how many closed sides the well lies. One that was put in a cell lies at that cell's centre."""
    in_a_cell = site.stated_key(sheet, "cell") or sheet.ledger[f"wells.{site.name}.heel"].source == "user"
    is_vertical = sheet.value(f"wells.{site.name}.direction") == "z" and not sheet.value(f"wells.{site.name}.path")
    if not is_vertical or (in_a_cell and not sheet.get("pattern_repeats")):
        return 0
    heel, count = sheet.value(f"wells.{site.name}.heel"), 0
    for axis in (0,) if sheet.value("pattern") == "line_drive" else (0, 1):
        if heel[axis] in (1, grid.unrefined[axis]):
            count += sheet.get(f"boundaries.{SIDES[2 * axis + (heel[axis] > 1)]}") != "open"
    return count
