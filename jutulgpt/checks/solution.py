"""Checks on the solution as a whole: that it is complete, conserves mass and stays physical."""

from collections.abc import Iterator

import numpy as np

from jutulgpt.checks.scales import BAR, RUNAWAY, VACUUM, in_bar, in_time
from jutulgpt.engines.case import Case
from jutulgpt.engines.result import Result
from jutulgpt.ledger.findings import Finding, error, warning

BALANCE_TOLERANCE = 1e-3
OVERBURDEN_GRADIENT = 2.3e4


def schedule_completed(case: Case, result: Result) -> Iterator[Finding]:
    """A simulator that gives up returns the steps that it had, without an error."""
    reached = float(result.times[-1]) if result.times.size else 0.0
    if reached < case.duration * (1 - 1e-6):
        yield error(
            "schedule_incomplete",
            f"The run is incomplete: the solver stopped after {in_time(reached)} of {in_time(case.duration)}, with "
            f"{result.effort.cuts} steps cut. {result.effort.diagnosis or ''}".strip(),
            "Check the units and controls first; then allow shorter steps, more iterations or more cuts.",
        )


def solved_afresh(case: Case, result: Result) -> Iterator[Finding]:
    """Stored states may come from any earlier version of the script."""
    if result.reloaded:
        yield error(
            "results_reloaded",
            "Results were reloaded from disk and not solved, so they may belong to another case than this ledger's.",
            "Pass restart = false, or empty the output folder.",
        )


def mass_balance(case: Case, result: Result) -> Iterator[Finding]:
    """What a component gained is what flowed in, judged against its own mass so that a minor one cannot hide."""
    rounding = 1e-9 * sum(balance.initial for balance in result.balances.values())
    for component, balance in result.balances.items():
        entered = balance.injected + balance.inflow
        gap = balance.final - balance.initial - (entered - balance.produced - balance.outflow)
        scale = max(balance.initial + entered, balance.final)
        if not abs(gap) <= BALANCE_TOLERANCE * scale + rounding + balance.rounding:
            yield error(
                "mass_balance",
                f"The mass of {component} does not balance: {abs(gap):.4g} kg {'appeared' if gap > 0 else 'vanished'}, "
                f"{abs(gap) / scale if scale else 1:.2%} of its own mass.",
                "Tighten the solver's tolerances or shorten its steps.",
            )
    for component in case.components:
        if component not in result.balances:
            yield error("mass_balance", f"The mass balance of {component} could not be read, so it is unchecked.")


def oil_enters(case: Case, result: Result) -> Iterator[Finding]:
    """Unless it is told otherwise, JutulDarcy lets in whatever fluid the cell holds, so an open side supplies oil."""
    oil = result.balances.get("oil")
    if oil and len(case.phases) > 1 and (entered := oil.inflow - oil.outflow) > 0.05 * oil.produced > 0:
        yield warning(
            "oil_inflow",
            f"Oil from a boundary or a source makes up for {entered / oil.produced:.0%} of the oil produced.",
            "For an aquifer, give the boundary a `fractional_flow` of water alone.",
        )


def states_bounded(case: Case, result: Result) -> Iterator[Finding]:
    """Every state is finite, saturations are fractions, and pressure has not collapsed to the solver's floor."""
    series = {f"the history of {n}": np.array([w.bhp, *w.rates.values()]) for n, w in result.wells.items()}
    for name, values in (result.fields | series).items():
        if not values.size:
            continue
        if not np.isfinite(values).all():
            yield error("states_bounded", f"Some values in {name} are not finite.")
        elif name.endswith("_saturation") and (values.min() < -1e-3 or values.max() > 1 + 1e-3):
            yield error("states_bounded", f"{name} runs from {values.min():.4g} to {values.max():.4g}, outside 0 to 1.")
        elif name == "pressure" and values.min() <= 1.01 * VACUUM:
            yield error(
                "states_bounded",
                f"The pressure collapsed to {in_bar(values.min())}: more is taken out than the reservoir can give.",
                "Lower the production rate, or give the producers a bottom-hole pressure limit.",
            )


def pressure_contained(case: Case, result: Result) -> Iterator[Finding]:
    """No simulator here breaks the rock, so pressures that would do so come out as ordinary numbers."""
    if (pressure := result.fields.get("pressure")) is None or not pressure.size:
        return
    start, peaks = float(case.pressure.max()), pressure.max(axis=0)
    peak = float(peaks.max())
    in_wells = {name: float(well.bhp.max()) for name, well in result.wells.items()}
    fix = "Inject less, give the injectors a pressure limit, or let fluid leave through a well or a boundary."
    overburden = OVERBURDEN_GRADIENT * case.grid.centroids[:, 2] + BAR
    if peak > start + RUNAWAY:
        yield error("runaway_pressure", f"The pressure ran away, from {in_bar(start)} to {in_bar(peak)}.", fix)
    elif in_wells and (highest := max(in_wells.values())) > start + RUNAWAY:
        name = max(in_wells, key=in_wells.__getitem__)
        severity = error if highest > start + 2 * RUNAWAY else warning
        yield severity("runaway_pressure", f"The pressure in well {name} ran away to {in_bar(highest)}.", fix)
    # Many models leave the top at z = 0. Depth counts only where the initial pressure bears it out.
    elif overburden.min() > 50 * BAR and (case.pressure < overburden).all() and (peaks > overburden).any():
        yield warning("runaway_pressure", f"The pressure reaches {in_bar(peak)}, more than the rock above weighs.", fix)
    elif peak > max(3 * start, start + 400 * BAR):
        yield warning("runaway_pressure", f"The pressure rose from {in_bar(start)} to {in_bar(peak)}.", fix)
