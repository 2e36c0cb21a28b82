"""Checks that each tracer went in as the spec states, and that all of it is accounted for."""

from collections.abc import Iterator

import numpy as np

from jutulgpt.checks.scales import in_time
from jutulgpt.engines.case import Case
from jutulgpt.engines.packing import Floats
from jutulgpt.engines.result import Result
from jutulgpt.ledger.findings import Finding, error
from jutulgpt.spec.model import Spec
from jutulgpt.spec.tracers import Tracer

TOLERANCE = 0.01


def tracer_balance(case: Case, result: Result) -> Iterator[Finding]:
    """Report a tracer that was lost or made, or that was held back where its carrier left the model."""
    for name, balance in result.tracer_balances.items():
        if (entered := balance.initial + balance.injected) == 0:
            continue
        if abs(gap := (entered - balance.produced - balance.final) / entered) > TOLERANCE:
            yield error(
                "tracer_balance",
                f"The tracer {name} does not balance: {abs(gap):.1%} of it {'is missing' if gap > 0 else 'is extra'}.",
                "An engine may lose tracer that crosses between layers through a well: try another --engine.",
            )
        if (held := _held_back(case, result, name) / entered) > TOLERANCE:
            yield error(
                "tracer_balance",
                f"The tracer {name} reaches an open side or an aquifer, where up to {min(held, 1):.0%} of it should "
                "leave the model. Neither engine lets a tracer out there.",
                "Make the model larger, or close its sides with `boundaries.all: closed`.",
            )


def _held_back(case: Case, result: Result, tracer: str) -> float:
    """Return the most kilograms of marked fluid that can have been in what left the model of the tracer's carrier."""
    concentrations, carrier = result.fields.get(f"tracer_{tracer}"), case.tracers[tracer]
    if concentrations is None or not concentrations.size or carrier not in result.balances:
        return 0.0
    highest = concentrations.max(axis=0)
    through_sides = result.boundary_outflow.get(carrier, np.zeros_like(highest))
    into_aquifers = result.balances[carrier].outflow - through_sides.sum()
    at_aquifers = max((highest[aquifer.connected_cells].mean() for aquifer in case.aquifers or ()), default=0.0)
    return float(through_sides @ highest + max(into_aquifers, 0.0) * at_aquifers)


def tracers_injected(spec: Spec, case: Case, result: Result) -> Iterator[Finding]:
    """Hold what the engine injected of each tracer to its well's flow during its time span."""
    for name, tracer in spec.tracers.items() if result.field_times.size else ():
        if case.tracers.get(name) != tracer.phase or name not in result.tracer_balances:
            yield error("tracer_injected", f"The tracer {name} was not built as one of the {tracer.phase}.")
            continue
        carried = _carried(tracer, case, result)
        found = np.maximum(result.wells[tracer.well].tracer_rates[name], 0) * result.steps
        span = f"from {in_time(tracer.start)} to {in_time(tracer.end)}"
        if not carried.any():
            yield error(
                "tracer_injected",
                f"{tracer.well} injects no {tracer.phase} {span}, so none of the tracer {name} went in.",
                f"Change tracers.{name}.well, or its start and duration.",
            )
        elif (gap := np.abs(found - carried).sum() / carried.sum()) > TOLERANCE:
            message = (
                f"The tracer {name} differs by {gap:.1%} from the {tracer.phase} that {tracer.well} injects {span}."
            )
            yield error("tracer_injected", message)


def _carried(tracer: Tracer, case: Case, result: Result) -> Floats:
    """Return the kilograms of the carrier that the tracer's well injected within its span, in each step."""
    carrier = case.phase(tracer.phase)
    assert carrier is not None
    within = np.minimum(result.times, tracer.end) - np.maximum(result.times - result.steps, tracer.start)
    rate = np.maximum(result.wells[tracer.well].rates[tracer.phase], 0) * carrier.surface_density
    return np.asarray(rate * np.where(within > 1e-6 * result.steps, within, 0.0))
