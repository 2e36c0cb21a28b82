"""The share of each well that lies inside an element of a repeating pattern."""

import math

from jutulgpt.ledger.findings import note
from jutulgpt.planning.draft import Draft
from jutulgpt.planning.duties import Duty
from jutulgpt.planning.patterns import Site
from jutulgpt.spec.model import SIDES, Grid

_REPEATING = ("five_spot", "quarter_five_spot", "line_drive")
_ON_RATE = "a whole well at the centre of its cell, since a quarter five-spot's rates are the model's own"


def settle_fractions(draft: Draft, sites: list[Site], duties: list[Duty], grid: Grid) -> None:
    """Give each well its `fraction`, and say which wells are not whole."""
    whole = _why_whole(draft, duties, grid)
    shares = {}
    for site in sites:
        key = f"wells.{site.name}.fraction"
        draft.copy(key, draft.first([f"wells.{site.name}", site.kind], "fraction") or key)
        sides = 0 if whole else _mirrored_sides(draft, site, grid)
        places = (whole or "a whole well, inside the model", "on a side of the pattern", "in a corner of the pattern")
        if (share := draft.follow(key, 0.5**sides, places[sides])) < 1:
            shares[site.name] = share
    if shares and any(draft.ledger[f"wells.{name}.fraction"].source == "derived" for name in shares):
        listed = ", ".join(f"{share:.0%} of {name}" for name, share in shares.items())
        message = (
            f"The model is one element of a repeating pattern, and holds {listed:.300}. A well's stated rate is that "
            "of the whole well. The model takes that share of it, and the results count only what is in the model."
        )
        draft.findings.append(note("fractional_wells", message, "For whole wells, set `pattern_repeats` to false."))


def wells_worth(draft: Draft, duties: list[Duty]) -> float:
    """Return how many whole wells these duties come to."""
    return math.fsum(fraction(draft, duty) for duty in duties)


def fraction(draft: Draft, duty: Duty) -> float:
    """Return the share of the duty's well that is in the model."""
    return float(draft.keep(f"wells.{duty.well}.fraction"))


def _why_whole(draft: Draft, duties: list[Duty], grid: Grid) -> str | None:
    """Return why no well is shared with a neighbouring pattern, or None if those on the sides are."""
    repeats, pattern = draft.take("pattern_repeats"), draft.given.get("pattern")
    is_named = pattern is not None and pattern.source == "user" and pattern.value in _REPEATING
    if repeats is False or not (repeats or is_named):
        return "a whole well, since the model is no element of a repeating pattern"
    if min(grid.unrefined[:2]) == 1:
        return "a whole well, since the model is a single row of cells"
    if grid.file:
        return "a whole well, since the sides of grid.file are no planes of symmetry"
    all_on_pressure = all(
        duty.is_shut
        or (duty.amount_keys and duty.amount_keys[0].endswith(".bhp") and "rate_limit" not in duty.option_keys)
        for duty in duties
    )
    if not repeats and draft.keep("pattern") == "quarter_five_spot" and not all_on_pressure:
        return _ON_RATE
    return None


def _mirrored_sides(draft: Draft, site: Site, grid: Grid) -> int:
    """Return on how many closed sides the well lies. One that was put in a cell lies at that cell's centre."""
    owners = (f"wells.{site.name}", site.kind)
    in_a_cell = any(draft.stated(f"{owner}.cell") for owner in owners)
    in_a_cell |= draft.ledger[f"wells.{site.name}.heel"].source == "user"
    if draft.keep(f"wells.{site.name}.direction") != "z" or (in_a_cell and not draft.peek("pattern_repeats")):
        return 0
    heel, count = draft.keep(f"wells.{site.name}.heel"), 0
    for axis in (0,) if draft.keep("pattern") == "line_drive" else (0, 1):
        if heel[axis] in (1, grid.unrefined[axis]):
            side = SIDES[2 * axis + (heel[axis] > 1)]
            stated = (draft.peek(f"boundaries.{name}") for name in (side, "sides", "all"))
            count += next(filter(None, stated), "closed") == "closed"
    return count
