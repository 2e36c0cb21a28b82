"""Checks on what reaches an open boundary, and on what crosses it."""

from collections.abc import Iterator

import numpy as np

from jutulgpt.checks.scales import in_time
from jutulgpt.engines.case import Case
from jutulgpt.engines.result import Result
from jutulgpt.ledger.findings import Finding, not_checked, note, warning

PLUME_SATURATION = 0.01
COOLING = 1.0
"""A cell that has cooled or warmed by this many kelvin has been reached by the thermal front."""
NOTABLE_LOSS = 0.01


def oil_enters(case: Case, result: Result) -> Iterator[Finding]:
    """Warn where outside oil makes up for what is produced. A boundary may let in whatever fluid its cell holds."""
    oil = result.balances.get("oil")
    if oil and len(case.phases) > 1 and (entered := oil.inflow - oil.outflow) > 0.05 * oil.produced > 0:
        yield warning(
            "oil_inflow",
            f"Oil from a boundary or a source makes up for {entered / oil.produced:.0%} of the oil produced.",
        )


def front_stays_inside(case: Case, result: Result) -> Iterator[Finding]:
    """Report a plume or a front that reaches an open side, beyond which there is no rock to measure it in."""
    if not result.boundary_outflow:
        if any(balance.outflow for balance in result.balances.values()):
            yield not_checked("front_at_boundary", "Fluid left the model, but the engine did not say where.")
        return
    outlets = np.flatnonzero(sum(result.boundary_outflow.values()) > 0)
    gas = "CO2" if case.physics == "co2_brine" else "gas"
    lost = {"oil": _share_lost(result, "oil"), gas: _share_lost(result, "co2", "gas")}
    # A core, or any single row of cells, is flooded through to its open end on purpose.
    finding = note if (np.ptp(case.grid.centroids, axis=0) > 1e-6).sum() <= 1 else warning
    if (arrival := _plume_arrival(case, result, outlets)) is not None:
        yield finding(
            "front_at_boundary",
            f"The {gas} plume reaches an open side of the model within {in_time(arrival)}, so its true extent is "
            f"greater than the model shows. {lost.pop(gas):.2%} of the {gas} left that way.",
            "Make the model wide enough to hold the plume.",
        )
    if (arrival := _heat_arrival(case, result, outlets)) is not None:
        yield finding(
            "front_at_boundary",
            f"The thermal front reaches an open side of the model within {in_time(arrival)}, and water that leaves "
            "there does not come back to the wells.",
            "Make the model wide enough to hold the front.",
        )
    if not any(balance.produced for balance in result.balances.values()):
        finding = note  # The open side is the model's only outlet.
    for fluid, share in lost.items():
        if share > NOTABLE_LOSS and len(case.phases) > 1:
            yield finding(
                "front_at_boundary",
                f"{share:.1%} of the {fluid} left the model through an open side.",
                "Close that side, or extend the model so that its open sides lie in the water.",
            )


def _plume_arrival(case: Case, result: Result, cells: np.ndarray) -> float | None:
    """Return the first report time at which gas is in one of those cells that started without any."""
    gas = case.phase("gas")
    if gas is None or "gas_saturation" not in result.fields:
        return None
    fresh = cells[gas.saturation[cells] <= PLUME_SATURATION]
    return _first_time(result, result.fields["gas_saturation"][:, fresh] > PLUME_SATURATION)


def _heat_arrival(case: Case, result: Result, cells: np.ndarray) -> float | None:
    """Return the first report time at which one of those cells has cooled or warmed."""
    if not case.thermal or case.temperature is None or "temperature" not in result.fields:
        return None
    return _first_time(result, np.abs(result.fields["temperature"][:, cells] - case.temperature[cells]) > COOLING)


def _first_time(result: Result, reached: np.ndarray) -> float | None:
    steps = np.flatnonzero(reached.any(axis=1))
    return float(result.field_times[steps[0]]) if steps.size else None


def _share_lost(result: Result, *names: str) -> float:
    """Return what left through open boundaries of the component with one of these names, over all there was of it."""
    for component, outflow in result.boundary_outflow.items():
        if component.lower() in names and (balance := result.balances.get(component)):
            present = balance.initial + balance.injected + balance.inflow
            return float(outflow.sum()) / present if present else 0.0
    return 0.0
