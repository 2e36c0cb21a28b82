"""Answers about stored CO2, and about the pressure that injecting takes."""

import numpy as np

from jutulgpt.checks.fracturing import first_excess, loadings, stated_fracture
from jutulgpt.reporting.asked import Asked
from jutulgpt.reporting.units import Units
from jutulgpt.reporting.values import listed, mass, metric_text, percentage, quantity
from jutulgpt.runs.flows import Flows
from jutulgpt.runs.footprint import footprint
from jutulgpt.runs.solved import Solved
from jutulgpt.runs.states import ABOVE_SEAL, regions, seal_cells
from jutulgpt.runs.storage import co2_rates, injection_time

_TRACE = 1e-9
"""A share of the injected CO2 that is no more than the solver's rounding."""


def stored(asked: Asked) -> str | None:
    if not asked.metrics.get("co2_injected") or not asked.has("co2_injection_rate"):
        return None
    case, result = asked.solved.case, asked.solved.result
    rate, _ = co2_rates(case, result)
    time = quantity(injection_time(case, result), asked.units["time"], 3)
    amount = f"{asked.text('co2_injected')} of CO2 go in over {time}, a mean of {asked.text('co2_injection_rate')}"
    losses = {"co2_produced": "are produced again", "co2_leaked": "pass the seal", "co2_escaped": "leave the model"}
    least = 1e-3 * asked.metrics["co2_injected"]
    if lost := [f"{asked.text(name)} {fate}" for name, fate in losses.items() if asked.metrics.get(name, 0.0) > least]:
        amount += f", of which {listed(lost)}"
    if not (limit := asked.solved.value("fracture.limit")):
        highest = f" The highest bottom-hole pressure is {asked.text('max_injector_bhp')}."
        return f"{amount}.{highest if asked.has('max_injector_bhp') else ''}"
    allowed = f"{percentage(limit)} of the fracture pressure"
    if not asked.has("co2_capacity"):
        return f"{amount}. {_against_limit(asked)} The capacity is greater: leave the rate out to find it."
    if _excess(asked):
        return f"{asked.text('co2_capacity')} of CO2 fit under {allowed}. {_against_limit(asked)}"
    filling = f"That is what the open model takes in {time}; it would take more in longer"
    if not (case.has_open_boundary or case.has_sources or Flows.of(result).producing.any()):
        most = result.times[np.searchsorted(np.cumsum(rate * result.steps), 0.9 * (rate @ result.steps))]
        filling = f"Nine tenths of it are in after {asked.when(float(most))}"
    elif not case.has_open_boundary:
        filling = f"That is a mean of {asked.text('co2_injection_rate')} for {time}"
    return (
        f"{asked.text('co2_capacity')} of CO2 fit under {allowed}, at a bottom-hole pressure of up to "
        f"{asked.text('max_injector_bhp')}. {filling}{f'; {listed(lost)}' if lost else ''}."
    )


def _excess(asked: Asked) -> str | None:
    solved, fracture = asked.solved, stated_fracture(asked.solved.ledger.values())
    if fracture is None or not fracture.limit:
        return None
    if (found := first_excess(loadings(solved.case, solved.result, fracture), fracture.limit)) is None:
        return None
    time, loading = found
    place = loading.well or f"The rock at a depth of {quantity(loading.depth, asked.units['length'])}"
    return f"{place} passes the limit after {asked.when(time)}, and reaches {percentage(loading.shares.max())}."


def _against_limit(asked: Asked) -> str:
    if excess := _excess(asked):
        return excess
    limit = asked.solved.value("fracture.limit")
    if (time := asked.metrics.get("limit_reached_time")) is not None:
        held = _first_on_pressure(asked.solved, time)
        verb = "The pressure comes close to" if held is None else "Injection is held back by"
        time = time if held is None else held
        when = f"after {asked.when(time)}" if time else "from the start"
        return f"{verb} the limit of {percentage(limit)} of the fracture pressure {when}."
    under = f", under the limit of {percentage(limit)}" if limit else ""
    return f"The pressure reaches {asked.text('fracture_share')} of the fracture pressure{under}."


def _first_on_pressure(solved: Solved, since: float) -> float | None:
    """Return the first time from `since` on at which an injector's pressure, and not its rate, is in control."""
    result, times = solved.result, []
    for history in result.wells.values():
        is_held = (np.array(history.control) == "bhp") & (history.total_rate > 0) & (result.times >= since)
        times += (result.times - result.steps)[is_held][:1].tolist()
    return max(min(times), since) if times else None


def injection_pressure(asked: Asked) -> str | None:
    if not asked.has("max_injector_bhp") or asked.mentions("producer"):
        return None
    highest = f"The highest bottom-hole pressure of an injector is {asked.text('max_injector_bhp')}."
    if asked.has("fracture_share"):
        return f"{_against_limit(asked)} {highest}"
    if asked.mentions(r"\bfrac"):
        return f"{highest} The run has no `fracture.gradient` to compare that with."
    return highest


def seal(asked: Asked) -> str | None:
    if not (injected := asked.metrics.get("co2_injected")):
        return None
    if not asked.has("co2_in_seal"):
        return "The model has no caprock, so it cannot show whether CO2 enters or passes one."
    inside, above = asked.metrics["co2_in_seal"], asked.metrics.get("co2_leaked")
    if max(inside, above or 0.0) <= _TRACE * injected:
        return f"No CO2 is in or above the caprock after {asked.duration}, of {mass(injected)} injected."
    fields, cells = asked.solved.result.fields, seal_cells(asked.solved.case)
    free = sum(fields[name][-1, cells].sum() for name in ("co2_mobile", "co2_trapped") if name in fields)
    form = ", all of it dissolved in brine" if free <= _TRACE * injected < inside else ""
    passed = _past_the_seal(asked.solved, above, injected)
    share = f"{percentage(inside / injected)} of the {mass(injected)} injected"
    return f"After {asked.duration} the caprock holds {mass(inside)} of CO2{form}: {share}. {passed}"


def _past_the_seal(solved: Solved, above: float | None, injected: float) -> str:
    overburden = regions(solved.case).get(ABOVE_SEAL)
    if overburden is None:
        return "The model has nothing above the caprock."
    if above is None:
        return "The engine does not tell how much of the CO2 that left the model had passed it."
    amount = f"{mass(above)}, or {percentage(above / injected)},"
    for well in solved.case.wells:
        if np.isin(well.cells, overburden).any() and np.setdiff1d(well.cells, overburden).size:
            return f"{amount} got above it, but {well.name} is open there, so that need not have crossed the rock."
    return f"{amount} have passed through it." if above else "None has passed through it."


def footprint_sentence(solved: Solved, units: Units) -> str | None:
    if (found := footprint(solved)) is None:
        return None
    threshold = quantity(solved.value("footprint.threshold"), units["pressure_difference"])
    edge = " That reaches the model's edge, so the model's size sets it." if found.reaches_edge else ""
    if found.is_drained:
        edge = " The open boundaries hold the pressure down, so an aquifer without end may have a larger footprint."
    if not found.area:
        return f"The pressure rises by less than {threshold} in every cell.{edge}"
    area = metric_text("footprint_area", found.area, units)
    radius = "" if found.radius is None else f", out to {quantity(found.radius, units['length'], 3)} from an injector"
    return f"The pressure rises by more than {threshold} under {area}{radius}.{edge}"


def pressure_footprint(asked: Asked) -> str | None:
    return footprint_sentence(asked.solved, asked.units)


def plume(asked: Asked) -> str | None:
    if not asked.has("plume_extent"):
        return None
    if asked.mentions("pressure"):
        return pressure_footprint(asked)
    area = f" and covers {asked.text('plume_area')}" if asked.has("plume_area") else ""
    return f"After {asked.duration} the plume reaches {asked.text('plume_extent')} from the nearest injector{area}."


def trapping(asked: Asked) -> str | None:
    if not (injected := asked.metrics.get("co2_injected")):
        return None
    fates = [fate for fate in ("mobile", "trapped", "dissolved", "escaped") if asked.metrics.get(f"co2_{fate}")]
    shares = listed([f"{percentage(asked.metrics[f'co2_{fate}'] / injected)} {fate}" for fate in fates])
    left_out = " The model has no dissolution." if asked.solved.case.features.dissolution is False else ""
    return f"After {asked.duration}, the {mass(injected)} of CO2 are {shares}.{left_out}" if fates else None
