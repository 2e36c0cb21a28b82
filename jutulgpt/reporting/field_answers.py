"""Answers about a field's volumes and rates: of all wells or of those that are named, and at the time that is named."""

from itertools import pairwise

import numpy as np

from jutulgpt.engines.case import PhaseName
from jutulgpt.engines.packing import Floats
from jutulgpt.reporting.asked import Asked
from jutulgpt.reporting.values import listed, metric_text, percentage, quantity
from jutulgpt.runs.flows import PHASES, Flows, spells
from jutulgpt.runs.metrics import recovered_component

_MOST_WELLS = 8
_MOST_INTERRUPTIONS = 3
_LATER = r"\bremain|\bleft\b|\b(from|since|beyond)\b|\bafter (the end|\D{0,12}\d{4}|\d\d? \w+ \d{4})"


def product(asked: Asked) -> PhaseName | None:
    """Return the produced phase that the question names or, where it names none, the most valuable one."""
    produced: list[PhaseName] = [phase for phase in ("oil", "gas", "water") if asked.metrics.get(f"{phase}_produced")]
    named = [phase for phase in produced[:2] if asked.mentions(rf"\b{phase}\b") and phase != "water"]
    return next(iter(named or produced), None)


def in_place(asked: Asked) -> str | None:
    if asked.mentions(r"recover|produc|remain|\bleft\b|co2|carbon|\bend\b|final"):
        return None
    gas = "total_gas_in_place" if asked.has("total_gas_in_place") else "gas_in_place"
    names = {"oil_in_place": "oil", gas: "gas, free and dissolved" if gas.startswith("total") else "gas"}
    amounts = [f"{asked.text(name)} of {what}" for name, what in names.items() if asked.metrics.get(name)]
    free = f" Of the gas, {asked.text('free_gas_in_place')} is free." if asked.has("free_gas_in_place") else ""
    return f"At the start the model holds {listed(amounts)}.{free}" if amounts else None


def pore_volume(asked: Asked) -> str | None:
    if asked.mentions(r"recover|produc|water.?cut|\bwhen\b|\bafter\b|hydrocarbon"):
        return None
    said = f"The pore volume is {asked.text('pore_volume')} at the start."
    if asked.mentions("inject") and asked.has("pore_volumes_injected"):
        said += f" The wells inject {asked.text('pore_volumes_injected')} times that in {asked.duration}."
    return said


def _volume(asked: Asked, rate: Floats, start: float, end: float | None) -> float:
    times = np.append(0.0, asked.solved.result.times)
    so_far = np.append(0.0, np.cumsum(rate * np.diff(times)))
    before, after = np.interp([start, times[-1] if end is None else end], times, so_far)
    return float(after - before)


def _amount(asked: Asked, name: str, rate: Floats, start: float = 0.0, end: float | None = None) -> str:
    """Return the volume that a rate gives between two times, in the unit of the metric `name`."""
    return metric_text(name, _volume(asked, rate, start, end), asked.units)


def _part(asked: Asked, name: str, rate: Floats) -> str:
    """Return a sentence on the part of a total that falls in the time that is asked about, or else nothing."""
    time, since = asked.time, asked.since
    if since is not None and time is not None and since < asked.solved.result.times[-1]:
        span = f"between {asked.when(since)} and {asked.when(min(time, asked.solved.result.times[-1]))}"
        return f" Of that, {_amount(asked, name, rate, since, time)} come {span}."
    if not (time := asked.earlier_time):
        return ""
    first = f"{_amount(asked, name, rate, 0.0, time)} come in the first {asked.when(time)}"
    return f" Of that, {first}" + (
        f", and {_amount(asked, name, rate, time)} later." if asked.mentions(_LATER) else "."
    )


def _subject(asked: Asked, verb: str) -> str:
    return f"{listed(asked.wells)} {verb}{'s' if len(asked.wells) == 1 else ''}" if asked.wells else f"the wells {verb}"


def _opening(asked: Asked, verb: str) -> str:
    return _subject(asked, verb) if asked.wells else f"The wells {verb}"


def recovery(asked: Asked) -> str | None:
    result, phase = asked.solved.result, product(asked)
    if phase is None or phase == "water" or (not asked.question and phase != recovered_component(result)):
        return None
    name, rate = f"{phase}_produced", asked.flows.produced[phase]
    if asked.wells and not rate.any():
        return None
    is_counted = phase == recovered_component(result) and asked.has("recovery_factor") and not asked.wells
    factor = f": a recovery factor of {asked.text('recovery_factor')}" if is_counted else ""
    whole = f"{_opening(asked, 'produce')} {_amount(asked, name, rate)} of {phase} in {asked.duration}{factor}."
    if phase == "gas" and asked.mentions(r"\b(sold|sales?|sell|export\w*|net)\b"):
        return whole + (_net_gas(asked) or _part(asked, name, rate))
    return whole + _part(asked, name, rate)


def _net_gas(asked: Asked) -> str:
    """Return a sentence on the gas that is left of the produced after injection, or nothing if none is injected."""
    produced, injected = asked.flows.produced["gas"], asked.flows.injected["gas"]
    if not injected.any():
        return ""
    put_back, net = _amount(asked, "gas_injected", injected), _amount(asked, "gas_produced", produced - injected)
    return f" Less the {put_back} injected, that leaves {net}." + _part(asked, "gas_produced", produced - injected)


def one_volume(asked: Asked) -> str | None:
    """Return what is injected, or the water that is produced, where the question names one of those."""
    is_injected = asked.mentions(r"inject(ed|s|ion)?\b(?!.*\b(produc|recover))") and not asked.mentions(
        "produc|recover"
    )
    phases = [phase for phase in PHASES if asked.mentions(rf"\b{phase}\b")]
    if len(phases) != 1 or phases == ["oil"] or not (is_injected or phases == ["water"]) or asked.mentions(r"\brate"):
        return None
    if not is_injected and not asked.mentions("produc"):
        return None
    rates, verb = (asked.flows.injected, "inject") if is_injected else (asked.flows.produced, "produce")
    name, rate = f"{phases[0]}_{'injected' if is_injected else 'produced'}", rates[phases[0]]
    whole = f"{_opening(asked, verb)} {_amount(asked, name, rate)} of {phases[0]} in {asked.duration}."
    return whole + _part(asked, name, rate)


def volumes(asked: Asked) -> str | None:
    flows, time = asked.flows, asked.earlier_time
    sides = {("injected", "inject"): flows.injected, ("produced", "produce"): flows.produced}
    largest = max(flows.total(rate) for rates in sides.values() for rate in rates.values())
    clauses: list[str] = []
    for (side, verb), rates in sides.items():
        moved = [phase for phase in PHASES if flows.total(rates[phase]) > 1e-7 * largest]
        amounts = [f"{_amount(asked, f'{phase}_{side}', rates[phase], 0.0, time)} of {phase}" for phase in moved]
        if amounts:
            subject = verb + "s" * (len(asked.wells) == 1) if clauses else _subject(asked, verb)
            clauses.append(f"{subject} {listed(amounts)}")
    span = f"the first {asked.when(time)}" if time else asked.duration
    return f"In {span} {', and '.join(clauses)}." if clauses else None


def rate(asked: Asked) -> str | None:
    """Return a produced rate's peak and its last value, or its value at the time that is named."""
    phase: PhaseName | None = "water" if asked.mentions(r"\bwater (production )?rate") else product(asked)
    if phase is None or asked.mentions("inject") or not (values := asked.flows.produced[phase]).any():
        return None
    times, unit = asked.solved.result.times, asked.units["gas_rate" if phase == "gas" else "liquid_rate"]
    subject = f"{asked.whose} {phase} rate"
    if asked.mentions(r"\bwhen\b|how long"):
        if (level := asked.rate) is None:
            return _peak(asked, subject, values, quantity(values.max(), unit)) if asked.mentions("peak") else None
        if not (above := np.flatnonzero(values >= level * (1 - 1e-6))).size:
            return f"{subject} never reaches {quantity(level, unit)}: its peak is {quantity(values.max(), unit)}."
        if above[-1] == times.size - 1:
            return f"{subject} is at or above {quantity(level, unit)} when the run ends, after {asked.duration}."
        return f"{subject} falls below {quantity(level, unit)} for good after {asked.when(times[above[-1]])}."
    if asked.since is not None and asked.time is not None and asked.since < min(asked.time, times[-1]):
        start, end = asked.since, min(asked.time, times[-1])
        mean = quantity(_volume(asked, values, start, end) / (end - start), unit)
        return f"{subject} averages {mean} between {asked.when(start)} and {asked.when(end)}."
    if time := asked.earlier_time:
        return f"{subject} is {quantity(_during(asked, values, time), unit)} after {asked.when(time)}."
    return f"{_peak(asked, subject, values, quantity(values.max(), unit))} It ends at {quantity(values[-1], unit)}."


def _peak(asked: Asked, subject: str, values: Floats, highest: str) -> str:
    first = int(np.argmax(values >= values.max() * (1 - 1e-4)))
    when = f"after {asked.when(asked.solved.result.times[first - 1])}" if first else "at the start"
    return f"{subject} peaks at {highest}, {when}."


def _during(asked: Asked, values: Floats, time: float) -> float:
    """Return the value in the step that holds the time, or that ends at it."""
    return float(values[np.searchsorted(asked.solved.result.times, time * (1 - 1e-6))])


def first_at(times: Floats, values: Floats, level: float) -> float | None:
    """Return when a curve first reaches a level from below."""
    times, values = times[np.isfinite(values)], values[np.isfinite(values)]
    if not (above := np.flatnonzero(values >= level)).size:
        return None
    crossing = slice(max(above[0] - 1, 0), above[0] + 1)
    return float(np.interp(level, values[crossing], times[crossing]))


def water_cut(asked: Asked) -> str | None:
    times, cuts = asked.solved.result.times, asked.flows.water_cut
    if not asked.has("water_cut") or not (known := cuts[np.isfinite(cuts)]).size:
        return None
    subject = f"{asked.whose} water cut"
    ending = f"ends at {metric_text('water_cut', float(known[-1]), asked.units)}"
    if level := asked.amount("1"):
        if (time := first_at(times, cuts, level)) is None:
            return f"{subject} stays under {percentage(level)} for {asked.duration}, and {ending}."
        return f"{subject} reaches {percentage(level)} after {asked.when(time)}."
    if (time := asked.earlier_time) and np.isfinite(cut := np.interp(time, times, cuts)):
        return f"{subject} is {percentage(float(cut))} after {asked.when(time)}."
    return f"{subject} {ending}, in a run of {asked.duration}."


def gas_oil_ratio(asked: Asked) -> str | None:
    ratios, unit = asked.flows.gas_oil_ratio, asked.units["gas_oil_ratio"]
    if not asked.metrics.get("gas_produced") or not (known := ratios[np.isfinite(ratios)]).size:
        return None
    subject, times = f"{asked.whose} gas-oil ratio", asked.solved.result.times
    if (level := asked.ratio) and (time := first_at(times, ratios, level)) is not None:
        return f"{subject} reaches {quantity(level, unit)} after {asked.when(time)}."
    if (time := asked.earlier_time) and np.isfinite(ratio := _during(asked, ratios, time)):
        return f"{subject} is {quantity(ratio, unit)} after {asked.when(time)}."
    start, peak, end = (quantity(value, unit) for value in (known[0], known.max(), known[-1]))
    return f"{subject} starts at {start}, is at most {peak} and ends at {end}."


def interruptions(asked: Asked, is_on: np.ndarray) -> str:
    """Return the times between the first and the last step that is on at which it is off, as "from A to B"."""
    times = asked.solved.result.times
    gaps = [(times[last], times[first - 1]) for (_, last), (first, _) in pairwise(spells(is_on))]
    if len(gaps) > _MOST_INTERRUPTIONS:
        total = quantity(sum(end - start for start, end in gaps), asked.units["time"], 3)
        return f"{len(gaps)} times, for {total} in all"
    return listed([f"from {asked.when(start)} to {asked.when(end)}" for start, end in gaps])


def well_life(asked: Asked) -> str | None:
    """Return when each well that is named, or else each well, first flows, pauses and last flows."""
    result, sentences = asked.solved.result, []
    is_of_all = asked.mentions(r"\b(wells?|producers?|injectors?)\b") and len(result.wells) <= _MOST_WELLS
    if not (asked.wells or is_of_all):
        return None
    for name in asked.wells or result.wells:
        flows = Flows.of(result, [name])
        moved = sum((*flows.produced.values(), *flows.injected.values()), np.zeros_like(result.times))
        is_flowing = moved > 1e-6 * moved.max(initial=0)
        if not (steps := np.flatnonzero(is_flowing)).size:
            sentences.append(f"{name} never flows.")
            continue
        start = asked.when(result.times[steps[0] - 1]) if steps[0] else "the start"
        is_to_end = steps[-1] == result.times.size - 1
        end = "to the end of the run" if is_to_end else f"until {asked.when(result.times[steps[-1]])}"
        pauses = interruptions(asked, is_flowing)
        sentences.append(f"{name} flows from {start} {end}" + (f", but stops {pauses}." if pauses else "."))
    return " ".join(sentences) or None
