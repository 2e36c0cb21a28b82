"""Answers about what the wells produce, and when."""

import re

import numpy as np

from jutulgpt.reporting.asked import Asked
from jutulgpt.reporting.field_answers import first_at, interruptions, product
from jutulgpt.reporting.stream_answers import purity
from jutulgpt.reporting.units import shown
from jutulgpt.reporting.values import listed, number, percentage, quantity
from jutulgpt.runs import flows
from jutulgpt.runs.flows import Flows
from jutulgpt.runs.states import initial_mean_pressure
from jutulgpt.units.registry import NUMBER

_PLATEAU_BAND = 0.01
_OFF_RATE = ("bhp", "thp", "shut", "stopped")
_DEGREES = re.compile(
    rf"(?:\b(below|under|to|above)\s+)?({NUMBER})\s*(?:°|deg(?:rees?)?\b|deg|(?=[CFK]\b))\s*([CFK](?:\b|el|ahr|ent))?",
    re.IGNORECASE,
)


def plateau(asked: Asked) -> str | None:
    result, phase = asked.solved.result, product(asked)
    if phase is None:
        return None
    rate, on_rate = asked.flows.produced[phase], np.zeros(result.times.size, dtype=bool)
    for history in (result.wells[name] for name in asked.wells or result.wells):
        on_rate |= (history.total_rate < 0) & ~np.isin(history.control, _OFF_RATE)
    if not on_rate.any():
        return "There is no plateau: the producers are held by their pressures from their first step on."
    level = rate[on_rate].max()
    is_on = on_rate & (rate >= level * (1 - _PLATEAU_BAND))
    first = int(is_on.argmax())
    start = f"from {asked.when(result.times[first - 1])} on " if first else ""
    unit = asked.units["gas_rate" if phase == "gas" else "liquid_rate"]
    holds = f"{asked.whose if asked.wells else 'The'} {phase} rate holds at {quantity(level, unit)} {start}"
    last = int(np.flatnonzero(is_on)[-1])
    if last == result.times.size - 1:
        end = f"to the end of the run, at {asked.duration}"
    else:
        end = f"until {asked.when(result.times[last])}, and is lower by {asked.when(result.times[last + 1])}"
    dips = interruptions(asked, is_on)
    return f"{holds}{end}." + (f" In between it is lower {dips}." if dips else "")


def _pressure_reaches(asked: Asked, level: float, name: str) -> str:
    result, start = asked.solved.result, initial_mean_pressure(asked.solved.case)
    sign, verb = (1, "rise") if level > start else (-1, "fall")
    pressures = np.append(start, result.mean_pressure)
    if (time := first_at(np.append(0.0, result.times), sign * pressures, sign * level)) is not None:
        return f"The mean pressure {verb}s to {name} after {asked.when(time)}."
    nearest = quantity(sign * (sign * pressures).max(), asked.units["pressure"])
    return f"The mean pressure does not {verb} to {name} in the run's {asked.duration}: it gets as far as {nearest}."


def bubble_point(asked: Asked) -> str | None:
    level = asked.solved.value("fluid.oil.bubble_point")
    if not isinstance(level, float) or not asked.solved.result.mean_pressure.size:
        return None
    name = f"the bubble point of {quantity(level, asked.units['pressure'])}"
    if initial_mean_pressure(asked.solved.case) <= level:
        return f"The mean pressure is at or below {name} from the start."
    if asked.has("bubble_point_time"):
        return f"The mean pressure falls to {name} after {asked.when(asked.metrics['bubble_point_time'])}."
    return _pressure_reaches(asked, level, name)


def pressure(asked: Asked) -> str | None:
    if not asked.has("mean_pressure"):
        return None
    unit = asked.units["pressure"]
    if (level := asked.amount("Pa")) and asked.mentions(r"when|how long") and not asked.mentions(r"\bby\b"):
        return _pressure_reaches(asked, level, quantity(level, unit))
    start, result = quantity(initial_mean_pressure(asked.solved.case), unit), asked.solved.result
    if time := asked.earlier_time:
        pressures = np.append(initial_mean_pressure(asked.solved.case), result.mean_pressure)
        then = quantity(np.interp(time, np.append(0.0, result.times), pressures), unit)
        return f"The mean pressure goes from {start} to {then} in the first {asked.when(time)}."
    highest = f" The injectors reach {asked.text('max_injector_bhp')}." if asked.has("max_injector_bhp") else ""
    return f"The mean pressure goes from {start} to {asked.text('mean_pressure')} in {asked.duration}.{highest}"


def breakthrough(asked: Asked) -> str | None:
    case, result = asked.solved.case, asked.solved.result
    if case.physics == "compositional" and not asked.mentions("water"):
        return purity(asked)
    if case.thermal or not Flows.of(result).producing.any():
        return cooling(asked)
    is_gas = asked.mentions(r"\b(gas|CO2)\b") or not (asked.mentions("water") or asked.metrics.get("water_injected"))
    gas = case.phase("gas")
    has_free_gas = bool(gas is not None and case.phase("oil") and gas.saturation.any())
    if is_gas and (asked.metrics.get("gas_injected") or (has_free_gas and asked.mentions(r"\bgas\b"))):
        what, times = "Gas", flows.arrivals(result, "gas")
    elif case.phase("water") and len(case.phases) > 1 and not asked.mentions(r"\b(gas|CO2)\b(?!.*water)"):
        what, times = "Water", flows.breakthroughs(result, "water")
        cuts = Flows.of(result).water_cut
        if not case.phase("oil"):
            return None
        if not times and (first := cuts[np.isfinite(cuts)][:1]).size and first[0] > flows.WATER_CUT_RISE:
            return f"The producers make water from the start, at a cut of {percentage(first[0])} that does not rise."
    else:
        return None
    named = {name: time for name, time in times.items() if name in asked.wells}
    if not named and (dry := [name for name in asked.wells if Flows.of(result, [name]).producing.any()]):
        return f"{what} does not break through at {listed(dry)} in the run's {asked.duration}."
    if not times:
        return f"{what} does not break through in the run's {asked.duration}."
    arrivals = sorted((named or times).items(), key=lambda arrival: arrival[1])[:4]
    places = listed([f"at {name} after {asked.when(time)}" for name, time in arrivals])
    return f"{what} breaks through {places}." + (_whose_gas(asked, arrivals[0][1]) if what == "Gas" else "")


def _whose_gas(asked: Asked, arrival: float) -> str:
    """Return a sentence where the gas that arrives first is, or may be, not the injected gas."""
    if arrival < flows.gas_injection_start(asked.solved.result):
        return " No gas has been injected by then, so it is the reservoir's own."
    gas = asked.solved.case.phase("gas")
    if (gas is not None and gas.saturation.any()) or asked.metrics.get("bubble_point_time", np.inf) < arrival:
        return " The reservoir has free gas of its own, which this run does not tell from the injected gas."
    return ""


def cooling(asked: Asked) -> str | None:
    result = asked.solved.result
    temperature = flows.production_temperature(result)
    if not asked.solved.case.thermal or not (known := temperature[np.isfinite(temperature)]).size:
        return None
    unit, match = asked.units["temperature"], _DEGREES.search(asked.question)
    if match and match[3]:
        unit = shown({"c": "degC", "f": "degF", "k": "K"}[match[3][0].lower()])
    degree = 1 / (unit.of(1.0) - unit.of(0.0))
    if match and match[1]:
        drop = known.max() - (float(match[2]) - unit.of(0.0)) * degree
        change = f"to {number(float(match[2]))} {unit.label}"
        if drop <= 0:
            return f"The produced water is never warmer than {quantity(known.max(), unit)}."
    else:
        drop = (
            abs(float(match[2])) * degree
            if match
            else asked.solved.value("rock.thermal.cooling_threshold") or flows.COOLING
        )
        change = f"by {number(drop / degree)} {unit.label}"
    time = first_at(result.times, np.fmax.accumulate(temperature) - temperature, drop)
    warmest, last = quantity(known.max(), unit), quantity(known[-1], unit)
    course = f"It is {warmest} at its warmest, and {last} after {asked.duration}."
    if time is None:
        return f"The produced water does not cool {change} within the run. {course}"
    return f"The produced water has cooled {change} after {asked.when(time)}. {course}"


def heat(asked: Asked) -> str | None:
    if not asked.has("heat_produced", "production_temperature"):
        return None
    power = quantity(asked.metrics["heat_produced"] / asked.solved.result.times[-1], asked.units["power"], 3)
    return (
        f"The wells produce {asked.text('heat_produced')} of heat in {asked.duration}, a mean of {power}. "
        f"Production ends at {asked.text('production_temperature')}."
    )
