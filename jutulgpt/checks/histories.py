"""Checks on wells that follow observed rates. A missed history is a poor match, and so a warning."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from jutulgpt.checks.well_targets import TOLERANCE, achieved, controls_in_force, listed
from jutulgpt.engines.case import Case
from jutulgpt.engines.result import Result
from jutulgpt.ledger.findings import Finding, note, warning
from jutulgpt.spec.model import Spec

MATCH = 0.1
"""The total of a rate that the well does not control may differ by this share without remark."""
_FLUIDS = {"oil_rate": "oil", "water_rate": "water", "gas_rate": "gas", "liquid_rate": "liquid", "rate": "injection"}


@dataclass
class _Totals:
    """The simulated and the observed total of one rate, as volumes at the surface."""

    simulated: float = 0.0
    observed: float = 0.0

    def differs(self, tolerance: float) -> bool:
        return self.observed > 0 and abs(self.simulated - self.observed) > tolerance * self.observed


@dataclass
class _Match:
    keywords: set[str] = field(default_factory=set)
    kept: dict[str, _Totals] = field(default_factory=lambda: defaultdict(_Totals))
    """These are the totals of each rate while it was the well's target."""
    free: dict[str, _Totals] = field(default_factory=lambda: defaultdict(_Totals))
    on_voidage: float = 0.0
    off_voidage: float = 0.0
    """The target was the observed rates' reservoir volume for `on_voidage` seconds, and was lost for this many."""


def history_kept(case: Case, result: Result) -> Iterator[Finding]:
    """Compare the total of the rate that each well was to keep, and those of its other rates, with the observed."""
    missed: dict[str, set[str]] = {}
    unmatched: dict[str, set[str]] = {}
    for name in result.wells:
        match = _match(case, result, name)
        shortfalls = list(_shares(match.kept, TOLERANCE))
        if match.off_voidage > TOLERANCE * match.on_voidage:
            shortfalls.append(f"off its reservoir rate for {match.off_voidage / match.on_voidage:.0%} of the time")
        if gaps := shortfalls or list(_shares(match.free, MATCH)):
            (missed if shortfalls else unmatched)[f"{name} ({', '.join(gaps)})"] = match.keywords
    yield from _findings(missed, unmatched)


def recorded_rates_kept(spec: Spec, result: Result) -> Iterator[Finding]:
    """Compare what each well of a spec moved during its history with what was recorded."""
    missed: dict[str, set[str]] = {}
    unmatched: dict[str, set[str]] = {}
    for name, well in spec.wells.items():
        if not (history := well.history) or name not in result.wells:
            continue
        times = np.minimum(history.times, result.times[-1])
        seconds = np.diff(np.clip(np.append(0.0, result.times), times[0], times[-1])) / well.fraction
        moved: dict[str, float] = {phase: abs(rate @ seconds) for phase, rate in result.wells[name].rates.items()}
        followed = _followed_phases(well.phase, list(moved))
        target = "rate" if well.kind == "injector" else f"{followed[0] if len(followed) == 1 else 'liquid'}_rate"
        kept = _Totals(sum(moved[phase] for phase in followed), float(np.diff(times) @ history.rates[:-1]))
        recorded = {phase: getattr(history, f"{phase}_produced") for phase in moved if times[-1] == history.times[-1]}
        free = {f"{phase}_rate": _Totals(moved[phase], volume) for phase, volume in recorded.items() if volume}
        shortfalls = list(_shares({target: kept}, TOLERANCE))
        if gaps := shortfalls or list(_shares(free, MATCH)):
            (missed if shortfalls else unmatched)[f"{name} ({', '.join(gaps)})"] = set()
    yield from _findings(missed, unmatched)


def _followed_phases(stream: str, phases: list[str]) -> list[str]:
    if stream in phases:
        return [stream]
    return [phase for phase in phases if phase != "gas" or (stream == "total" and "oil" not in phases)]


def _findings(missed: dict[str, set[str]], unmatched: dict[str, set[str]]) -> Iterator[Finding]:
    """Report the wells that lost their target, and those whose other rates are off. Each has its deck's keywords."""
    if missed:
        yield warning(
            "history_missed",
            f"{listed(list(missed), 'Well')} could not keep {_source(missed)}.",
            "Check the rates' units, and the connections, permeability and pressure support around each such well.",
        )
    if unmatched:
        who = listed(list(unmatched), "Well")
        yield note("history_missed", f"{who} kept the target of {_source(unmatched)}, but not its other rates.")


def _source(keywords: dict[str, set[str]]) -> str:
    names = sorted(set().union(*keywords.values()))
    return f"the observed history in {' and '.join(names)}" if names else "the observed history"


def _shares(totals: dict[str, _Totals], tolerance: float) -> Iterator[str]:
    for target, total in totals.items():
        if total.differs(tolerance):
            yield f"{total.simulated / total.observed:.0%} of the observed {_FLUIDS[target]}"


def _match(case: Case, result: Result, name: str) -> _Match:
    history, match = result.wells[name], _Match()
    for control, steps in controls_in_force(case, result, name):
        if not any(control.observed.values()):
            continue
        match.keywords |= {control.keyword} if control.keyword else set()
        seconds, rates = result.steps[steps], dict(control.observed)
        if control.target == "reservoir_rate":
            match.on_voidage += seconds.sum()
            match.off_voidage += seconds[~np.isin(np.array(history.control)[steps], ("reservoir_rate", "group"))].sum()
        elif control.target == "liquid_rate" and control.value:
            rates["liquid_rate"] = control.value
        for target, rate in rates.items():
            if (simulated := achieved(history, control, target)) is not None:
                totals = (match.kept if target == control.target else match.free)[target]
                totals.simulated += float(simulated[steps] @ seconds)
                totals.observed += rate * seconds.sum()
    return match
