"""Checks that a compositional model held and injected the gases that the spec names."""

from collections.abc import Iterator, Mapping

import numpy as np

from jutulgpt.engines.case import Case
from jutulgpt.engines.result import Result
from jutulgpt.ledger.findings import Finding, error
from jutulgpt.spec import gases
from jutulgpt.spec.compositions import Composition, in_words, parse_composition
from jutulgpt.spec.fluid_systems import Compositional
from jutulgpt.spec.model import Spec
from jutulgpt.spec.timeline import event_schedule

TOLERANCE = 1e-4
_TRACE = 1e-4
"""A model with less than this share of its mass as gas has only the traces that the solver keeps."""


def _found(case: Case, masses: Mapping[str, float]) -> Composition:
    moles = {name: masses[name] / molar_mass for name, molar_mass in case.molar_masses.items()}
    return tuple((name, amount / sum(moles.values())) for name, amount in moles.items() if amount > 0)


def _is_same(found: Composition, stated: Composition) -> bool:
    names = {name for name, _ in (*found, *stated)}
    return all(abs(dict(found).get(name, 0.0) - dict(stated).get(name, 0.0)) <= TOLERANCE for name in names)


def gases_as_named(spec: Spec, case: Case, result: Result) -> Iterator[Finding]:
    """Hold the gas in place, and what each well injected in each step, to the spec's compositions."""
    if not isinstance(spec.fluid, Compositional) or not spec.fluid.composition:
        return
    if not case.molar_masses:
        yield error("gas_composition", "The model was built without the components that the spec names.")
        return
    initial = {name: balance.initial for name, balance in result.balances.items()}
    own = parse_composition(spec.fluid.composition)
    has_gas = sum(initial[name] for name in case.molar_masses) > _TRACE * sum(initial.values())
    if has_gas and not _is_same(found := _found(case, initial), own):
        yield error("gas_composition", f"The gas in place was built as {in_words(found)}, not {in_words(own)}.")
    for well in result.wells:
        yield from _injected(spec, case, result, well, own)


def _injected(spec: Spec, case: Case, result: Result, well: str, own: Composition) -> Iterator[Finding]:
    """Report the first step in which a well injects another gas than it should, or a wrong mass for its volume."""
    schedule, history = event_schedule(spec), result.wells[well]
    is_timed = not any(getattr(action, "well", None) == well for each in schedule.triggers for action in each.actions)
    events = sorted((event for event in schedule.control_events if event.well == well), key=lambda event: event.time)
    volume = history.rates["gas"]
    for step in np.flatnonzero(volume > 1e-6 * np.abs(volume).max(initial=0)):
        middle = result.times[step] - result.steps[step] / 2
        possible = [event for event in events if event.time < middle][-1:] if is_timed else events
        stated = [parse_composition(text) if (text := event.control.composition) else own for event in possible]
        masses = {name: float(history.component_rates[name][step]) for name in case.molar_masses}
        found, density = _found(case, masses), sum(masses.values()) / volume[step]
        if not any(_is_same(found, each) for each in stated):
            yield error("gas_composition", f"{well} injected {in_words(found)}, not {in_words(stated[0])}.")
            return
        if abs(density / gases.standard_density(found) - 1) > 10 * TOLERANCE:
            message = f"{well}'s volumes are not standard ones: each m³ of {in_words(found)} weighs {density:.4g} kg."
            yield error("gas_composition", message)
            return
