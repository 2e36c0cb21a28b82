"""Checks that each well did what its control asked."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from jutulgpt.checks.histories import history_kept
from jutulgpt.checks.scales import in_time
from jutulgpt.checks.well_targets import TOLERANCE, achieved, controls_in_force, listed
from jutulgpt.checks.wording import pressure_text
from jutulgpt.engines.case import Case, Control
from jutulgpt.engines.result import Result, WellHistory
from jutulgpt.ledger.entries import by_key
from jutulgpt.ledger.findings import Finding, Severity, error, not_checked, warning
from jutulgpt.ledger.origins import Line

State = Literal[
    "met", "limit", "inherited", "missed", "passed", "idle", "still", "blocked", "reversed", "leaking", "unknown"
]
"""A well is `idle` against a rate target, and `still` where a stated pressure or its group allows no flow.

An injector is `blocked` where that pressure is well below the reservoir's.
"""

_PRESSURES = ("bhp", "thp")
_FAR_BELOW = 0.8
"""An injector at this share of the mean pressure has not merely filled the reservoir up to its limit."""
_MODES = {
    "oil_rate": "ORAT",
    "water_rate": "WRAT",
    "gas_rate": "GRAT",
    "liquid_rate": "LRAT",
    "reservoir_rate": "RESV",
    "rate": "RATE",
    "bhp": "BHP",
    "thp": "THP",
}
"""These are the names that a deck gives to the targets."""


class _Standing(NamedTuple):
    state: State
    quantity: str = ""
    keyword: str | None = None


def controls_met(case: Case, result: Result) -> Iterator[Finding]:
    """Report each well that left its target. Only falling back on a limit that the user stated is no fault."""
    if unread := [well.name for well in case.wells if well.name not in result.wells]:
        yield error("well_control", f"The results of {listed(unread, 'well')} could not be read, so cannot be trusted.")
    dead: list[str] = []
    departures: dict[tuple[_Standing, Severity], list[str]] = defaultdict(list)
    for name, history in result.wells.items():
        spent = _time_spent(case, result, name)
        total = sum(spent.values())
        if (
            spent
            and all(standing.state in ("idle", "still", "blocked") for standing in spent)
            and not _is_on_call(spent)
        ):
            dead.append(f"{name} (open for {in_time(total)})")
            continue
        yield from _edit_capped(case, name, spent)
        for standing, seconds in spent.items():
            if standing.state != "met":
                at = _pressure_reached(case, history) if standing[:2] == ("inherited", "bhp") else ""
                span = f"{name} ({at}for {in_time(seconds)} of {in_time(total)})"
                departures[standing, _severity(standing, seconds / total)].append(span)
    if dead:
        yield error(
            "well_never_flows",
            f"{listed(dead, 'Well')} never flowed.",
            "Compare the bottom-hole pressure with the reservoir's, and check that the fluid can move.",
        )
    yield from (_departure(standing, severity, wells) for (standing, severity), wells in departures.items())
    yield from history_kept(case, result)


def _edit_capped(case: Case, name: str, spent: dict[_Standing, float]) -> Iterator[Finding]:
    """Warn where a deck's rate was changed, but the well's group held it to another."""
    capped = sum(seconds for standing, seconds in spent.items() if standing[:2] == ("limit", "group"))
    entry = by_key(case.ledger).get(f"wells.{name}.rate") if capped else None
    if entry and not isinstance(entry.origin, Line) and any(standing.keyword for standing in spent):
        yield warning(
            "well_control",
            f"{entry.key} was changed, but for {in_time(capped)} of {in_time(sum(spent.values()))} the well's group "
            "set its rate, so the change did not take full effect.",
            "Change the group's rate in GCONINJE or GCONPROD too.",
        )


def _is_on_call(spent: dict[_Standing, float]) -> bool:
    """Return whether a well only waited for its group to give it a rate."""
    return all(standing.quantity == "group" for standing in spent)


def _time_spent(case: Case, result: Result, name: str) -> dict[_Standing, float]:
    """Return the seconds that a well spent in each standing, leaving out those in which it was rightly shut."""
    history, seconds = result.wells[name], result.steps
    flow = history.total_rate
    trickle = 1e-9 * float(np.median(case.pore_volume)) / case.duration
    leak = max(trickle, 1e-3 * np.abs(flow).max())
    spent: dict[_Standing, float] = defaultdict(float)
    for control, steps in controls_in_force(case, result, name):
        series = {str(target): achieved(history, control, target) for target in (control.target, *control.limits)}
        for step in steps:
            held, forward = history.control[step], flow[step] if control.kind == "injector" else -flow[step]
            if _calls_for_no_flow(control, held, trickle):
                if abs(forward) <= leak:
                    continue
                standing = _Standing("leaking")
            elif held in ("shut", "stopped") or abs(forward) <= trickle:
                standing = _without_flow(control, held, result.mean_pressure[step])
            elif forward < 0:
                standing = _Standing("reversed")
            else:
                values = {target: values[step] for target, values in series.items() if values is not None}
                standing = _with_flow(control, held, values)
            spent[standing._replace(keyword=_keyword_behind(standing, control))] += seconds[step]
    return spent


def _keyword_behind(standing: _Standing, control: Control) -> str | None:
    """Return the keyword that states the number which a finding on this standing speaks of."""
    quantity = standing.quantity or ("bhp" if standing.state in ("still", "blocked") else control.target)
    if standing.state == "inherited" or quantity == "group":
        quantity = control.target
    return next((name for target, name in control.later_keywords.items() if target == quantity), control.keyword)


def _calls_for_no_flow(control: Control, held: str, trickle: float) -> bool:
    rates = {str(target): value for target, value in control.limits.items() if target not in _PRESSURES}
    if control.kind == "shut" or 0 < rates.get(held, 0) <= trickle:
        return True
    if control.target in _PRESSURES:
        return False
    if control.value is not None:
        return control.value <= trickle
    return bool(control.observed) and not any(control.observed.values())


def _without_flow(control: Control, held: str, reservoir_pressure: float) -> _Standing:
    if held == "group":
        return _Standing("still", "group")
    if control.observed:
        # What it falls short of its history is reported as such.
        return _Standing("still", "history")
    pressure = control.value if control.target == "bhp" else control.limits.get("bhp")
    if control.kind == "injector" and pressure is not None and pressure < _FAR_BELOW * reservoir_pressure:
        return _Standing("blocked")
    has_pressure = any(target in _PRESSURES for target in (control.target, *control.limits))
    return _Standing("still" if has_pressure else "idle")


def _with_flow(control: Control, held: str, values: dict[str, float]) -> _Standing:
    for target, limit in control.limits.items():
        is_floor = target in _PRESSURES and control.kind == "producer"
        if target in values and (values[target] - limit) * (-1 if is_floor else 1) > TOLERANCE * limit:
            return _Standing("passed", target)
    if control.observed and control.target != "bhp":
        return _Standing("met")
    stated = {str(target): value for target, value in (*control.limits.items(), (control.target, control.value))}
    if held == "group":
        return _Standing("met" if control.target == "group" else "limit", held)
    if "other" in (held, control.target) or (held == "thp" and stated.get(held) is None):
        return _Standing("unknown", held)
    if held not in stated:
        return _Standing("inherited", held)
    wanted = stated[held]
    if held in values and wanted is not None and abs(values[held] - wanted) > TOLERANCE * wanted:
        return _Standing("missed", held)
    return _Standing("met" if held == control.target else "limit", held)


def _severity(standing: _Standing, share: float) -> Severity:
    if standing.state in ("limit", "still", "unknown"):
        return "note"
    if standing.state == "blocked":
        return "warning"
    # A lift curve has an unstable branch, on which a dying well can slip past its tubing-head limit for a step.
    return "error" if share > 0.01 and standing.quantity != "thp" else "warning"


def _pressure_reached(case: Case, history: WellHistory) -> str:
    return f"at {pressure_text(case, float(history.bhp[history.control.index('bhp')]))}, "


def _departure(standing: _Standing, severity: Severity, wells: list[str]) -> Finding:
    state, held, keyword = standing
    who, its = listed(wells, "Well"), "its" if len(wells) == 1 else "their"
    quantity = _MODES.get(held, held) if keyword else held.replace("_", " ")
    source = f" in {keyword}" if keyword else ""
    if state == "unknown":
        why = "a tubing-head pressure that the run itself sets" if held == "thp" else "a control of unknown value"
        return not_checked("well_control", f"{who} ran on {why}, so that is not checked.")
    special = {
        ("limit", "group"): f"ran at {its} share of the group's rate, not at {its} own target{source}",
        ("still", "group"): "stood still, as the group's target called for no flow",
        ("still", "history"): f"stood still, against {its} history{source}",
    }
    did = (
        special.get((state, held))
        or {
            "limit": f"ran at {its} stated {quantity} limit{source}, not {its} target",
            "still": f"stood still, as {its} pressure{source} allowed no flow",
            "blocked": f"could not inject, as {its} pressure{source} is far below the reservoir's",
            "inherited": f"could not keep {its} target{source}, and ran at a {quantity} limit that nobody stated",
            "idle": f"did not flow, against {its} rate target{source}",
            "missed": f"missed {its} {quantity} target{source} by more than {TOLERANCE:.0%}",
            "passed": f"passed {its} stated {quantity} limit{source}",
            "reversed": "flowed the wrong way",
            "leaking": "flowed at the surface while shut, stopped or held at no rate",
        }[state]
    )
    fix = f"Ask for a target that the reservoir can meet, or state a limit{source}." if state == "inherited" else None
    return Finding(check="well_control", severity=severity, message=f"{who} {did}.", fix=fix)
