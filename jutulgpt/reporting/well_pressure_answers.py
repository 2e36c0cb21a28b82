"""Answers about the wells' own pressures, at the bottom hole and at the tubing head."""

import numpy as np

from jutulgpt.engines.packing import Floats
from jutulgpt.reporting.asked import Answer, Asked
from jutulgpt.reporting.field_answers import first_at
from jutulgpt.reporting.values import quantity
from jutulgpt.runs.shut_pressures import bottom_hole_pressure, tubing_head_pressure

_BOTTOM = r"\bf?bhf?ps?\b|bottom.?hole|(flowing|well|producer'?s?'?) pressure"
_TOP = r"\bf?[tw]hps?\b|tubing|well.?head"
_OF_A_PERMIT = r"\bfrac|throttl|\bsafe"
_OF_THE_RESERVOIR = r"(mean|average|reservoir|field) pressure"
_MOST_WELLS = 4


def well_pressures(asked: Asked) -> str | None:
    """Return the pressure of the wells that are named, or else of the producers."""
    case, result = asked.solved.case, asked.solved.result
    is_top, is_bottom = asked.mentions(_TOP), asked.mentions(_BOTTOM)
    if asked.mentions(_OF_A_PERMIT) or not (is_top or is_bottom or asked.wells):
        return None
    if not (is_top or is_bottom) and asked.mentions(_OF_THE_RESERVOIR):
        return None
    wells, sentences = asked.wells or _unnamed_wells(asked, is_top), []
    for name in wells[:_MOST_WELLS]:
        if is_top:
            sentences.append(_course(asked, f"{name}'s tubing-head pressure", tubing_head_pressure(result, name)))
        if is_bottom or not is_top:
            sentences.append(_course(asked, f"{name}'s bottom-hole pressure", bottom_hole_pressure(case, result, name)))
    if len(wells) > _MOST_WELLS:
        sentences.append("wells.csv has the other wells.")
    return " ".join(sentences) or None


def _unnamed_wells(asked: Asked, is_top: bool) -> list[str]:
    """Return the wells of a question that names none. Injectors' bottom-hole pressures have an answer of their own."""
    wells = asked.solved.result.wells
    injectors = [name for name, history in wells.items() if (history.total_rate > 0).any()]
    producers = [name for name, history in wells.items() if (history.total_rate < 0).any()]
    if asked.mentions("inject") or not producers:
        return injectors if is_top else []
    if injectors and not is_top and asked.mentions(r"highest|\bmax|\bpeak|\blimit") and not asked.mentions("produc"):
        return []
    return producers


def _course(asked: Asked, what: str, pressures: Floats) -> str:
    """Return a sentence on a pressure at the time that is asked about, on when it reaches a level, or on its range."""
    unit, times, known = asked.units["pressure"], asked.solved.result.times, np.flatnonzero(np.isfinite(pressures))
    if not known.size:
        why = "only a well that flows and has a lift table has one" if "tubing" in what else "the well never opens"
        return f"{what} is not known: {why}."
    if (level := asked.amount("Pa")) and asked.mentions(r"when|how long") and not asked.mentions(r"\bby\b"):
        return _reaches(asked, what, times[known], pressures[known], level)
    if time := asked.earlier_time:
        step = int(np.searchsorted(times, time * (1 - 1e-6)))
        if step not in known:
            return f"{what} is not known after {asked.when(time)}, as the well does not flow then."
        return f"{what} is {quantity(np.interp(time, times[known], pressures[known]), unit)} after {asked.when(time)}."
    last = f"{quantity(pressures[known[-1]], unit)} after {asked.when(times[known[-1]])}"
    low, high = (quantity(each, unit) for each in (pressures[known].min(), pressures[known].max()))
    return f"{what} is {low} throughout." if low == high else f"{what} is {last}, and ranges from {low} to {high}."


def _reaches(asked: Asked, what: str, times: Floats, pressures: Floats, level: float) -> str:
    unit = asked.units["pressure"]
    is_rise = asked.mentions(r"rise|exceed|climb") or (level > pressures[0] and not asked.mentions("fall|drop|below"))
    sign, verb = (1, "rise") if is_rise else (-1, "fall")
    # A well that is held at a limit reports that pressure in single precision.
    if (time := first_at(times, sign * pressures, sign * level - 1e-6 * level)) is not None:
        return f"{what} {verb}s to {quantity(level, unit)} after {asked.when(time)}."
    nearest = quantity(sign * (sign * pressures).max(), unit)
    return f"{what} does not {verb} to {quantity(level, unit)} in {asked.duration}: it gets as far as {nearest}."


ANSWER = Answer(rf"{_BOTTOM}|{_TOP}|pressure", well_pressures)
