"""Checks that each well did what its control asked."""

import functools
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from jutulgpt.checks.scales import in_bar, in_time
from jutulgpt.checks.wells import SURFACE_RATES
from jutulgpt.engines.case import Case, Control
from jutulgpt.engines.packing import Floats
from jutulgpt.engines.result import Result, WellHistory
from jutulgpt.ledger.findings import Finding, error, note, warning

TOLERANCE = 0.02
PHASES_OF = {"oil_rate": ("oil",), "water_rate": ("water",), "gas_rate": ("gas",), "liquid_rate": ("oil", "water")}


def _measured(history: WellHistory, control: Control, target: str) -> Floats | None:
    """The quantity that a target names, positive in the direction that the control asks for."""
    sign = 1 if control.kind == "injector" else -1
    if target == "bhp":
        return history.bhp
    if target in SURFACE_RATES and sign > 0 and control.density and history.mass_rate is not None:
        return history.mass_rate / control.density
    if target in SURFACE_RATES:
        chosen = [rate for phase, rate in history.rates.items() if phase in PHASES_OF.get(target, (phase,))]
        return sign * sum(chosen, np.zeros_like(history.bhp))
    other = {"mass_rate": history.mass_rate, "reservoir_rate": history.reservoir_rate}.get(target)
    return None if other is None else sign * other


def _time_spent(case: Case, result: Result, name: str, history: WellHistory) -> dict[tuple[str, str], float]:
    """Seconds in each state: (met, limit, inherited, missed, passed, idle, reversed or leaking; its target)."""
    flow = sum(history.rates.values(), np.zeros_like(history.bhp))
    trickle = 1e-9 * float(np.median(case.pore_volume)) / case.duration
    steps = result.steps
    periods = np.searchsorted([period.end for period in case.periods[:-1]], result.times - steps / 2)
    spent: dict[tuple[str, str], float] = defaultdict(float)

    @functools.cache
    def measured(period: int) -> dict[str, Floats | None]:
        control = case.periods[period].controls[name]
        return {target: _measured(history, control, target) for target in (control.target, *control.limits) if target}

    for step, (index, held) in enumerate(zip(periods, history.control, strict=True)):
        control = case.periods[index].controls[name]
        forward = flow[step] if control.kind == "injector" else -flow[step]
        if control.target == "other":
            continue
        if control.kind == "shut" or control.value == 0:
            state = ("leaking", "") if abs(forward) > max(trickle, 1e-3 * np.abs(flow).max()) else None
        elif held == "shut" or abs(forward) <= trickle:
            state = ("idle", "bhp" if control.target == "bhp" or "bhp" in control.limits else "rate")
        elif forward < 0:
            state = ("reversed", "")
        else:
            values = {target: series[step] for target, series in measured(index).items() if series is not None}
            state = _standing(control, held, values)
        if state:
            spent[state] += steps[step]
    return spent


def _standing(control: Control, held: str, values: dict[str, float]) -> tuple[str, str]:
    for target, limit in control.limits.items():
        is_floor = target == "bhp" and control.kind == "producer"
        if target in values and (values[target] - limit) * (-1 if is_floor else 1) > TOLERANCE * limit:
            return "passed", target
    stated = {str(target): value for target, value in (*control.limits.items(), (control.target, control.value))}
    if held not in stated and held != "other":
        return "inherited", held
    wanted = stated.get(held)
    if held in values and wanted is not None and abs(values[held] - wanted) > TOLERANCE * wanted:
        return "missed", held
    return "met" if held == control.target else "limit", held


def controls_met(case: Case, result: Result) -> Iterator[Finding]:
    """A well may fall back on a limit that the modeller stated. Anything else is not the case that was asked for."""
    for well in case.wells:
        if (history := result.wells.get(well.name)) is None:
            yield error("well_control", f"The results of well {well.name} could not be read, so it is unchecked.")
            continue
        spent = _time_spent(case, result, well.name, history)
        total = sum(spent.values())
        if spent and all(state == "idle" for state, _ in spent):
            yield error(
                "well_never_flows",
                f"Well {well.name} never flowed, although its control was open for {in_time(total)}.",
                "Compare its bottom-hole pressure with the reservoir's, and check that its fluid can move.",
            )
            continue
        for (state, held), seconds in spent.items():
            if state != "met":
                yield _departure(well.name, history, state, held, seconds, total)


def _departure(name: str, history: WellHistory, state: str, held: str, seconds: float, total: float) -> Finding:
    span, quantity = f"for {in_time(seconds)} of {in_time(total)}", held.replace("_", " ")
    grave = error if seconds > 0.01 * total else warning
    if state == "limit":
        return note("well_control", f"Well {name} ran at its stated {quantity} limit, not its target, {span}.")
    if state == "idle" and held == "bhp":
        return note("well_control", f"Well {name} stood still {span}, as its bottom-hole pressure allowed no flow.")
    if state == "inherited":
        at = f" ({in_bar(float(history.bhp[history.control.index(held)]))})" if held == "bhp" else ""
        return grave(
            "well_control",
            f"Well {name} could not keep its target, and ran at a {quantity} limit{at} that nobody stated, {span}.",
            "Ask for a target that the reservoir can meet, or state a limit.",
        )
    did = {
        "idle": "was shut by the simulator, against its rate target,",
        "missed": f"missed its {quantity} target by more than {TOLERANCE:.0%}",
        "passed": f"passed its stated {quantity} limit",
        "reversed": "flowed the wrong way",
        "leaking": "flowed while it was to be shut,",
    }
    return grave("well_control", f"Well {name} {did[state]} {span}.")
