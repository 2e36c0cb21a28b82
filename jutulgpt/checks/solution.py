"""Checks on the solution as a whole: that it is complete, conserves mass and stays physical."""

from collections.abc import Iterator

import numpy as np

from jutulgpt.checks.scales import RUNAWAY, VACUUM, in_time
from jutulgpt.checks.wording import pressure_text
from jutulgpt.engines.case import Case
from jutulgpt.engines.result import Result
from jutulgpt.ledger.findings import Finding, error, not_checked, warning
from jutulgpt.units.constants import BAR

BALANCE_TOLERANCE = 1e-3


def schedule_completed(case: Case, result: Result) -> Iterator[Finding]:
    """Report a solve that stopped early. A simulator that gives up returns the steps that it had, with no error."""
    reached = float(result.times[-1]) if result.times.size else 0.0
    if reached < case.duration * (1 - 1e-6) and not (result.ended_by and reached):
        yield error(
            "schedule_incomplete",
            f"The run is incomplete: the solver stopped after {in_time(reached)} of {in_time(case.duration)}, with "
            f"{result.effort.cuts} steps cut. {result.effort.diagnosis or ''}".strip(),
            "Check the units and controls first; then allow shorter steps, more iterations or more cuts.",
        )


def solved_afresh(case: Case, result: Result) -> Iterator[Finding]:
    """Report results that were read from disk, since they may come from any earlier version of the script."""
    if result.reloaded:
        yield error(
            "results_reloaded",
            "Results were reloaded from disk and not solved, so they may belong to another case than this ledger's.",
            "Pass restart = false, or empty the output folder.",
        )


def mass_balance(case: Case, result: Result) -> Iterator[Finding]:
    """Report a component whose gain is not what flowed in. Each is judged by its own mass, so none can hide."""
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


def states_bounded(case: Case, result: Result) -> Iterator[Finding]:
    """Report states that are not finite, saturations that are no fractions, and a pressure at the solver's floor."""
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
                f"The pressure collapsed to {pressure_text(case, values.min())}: more is taken out than the "
                "reservoir can give.",
                "Lower the production rate, or give the producers a bottom-hole pressure limit.",
            )


def pressure_contained(case: Case, result: Result) -> Iterator[Finding]:
    """Report a pressure that ran away. No simulator here breaks the rock, so it comes out as an ordinary number."""
    if (pressure := result.fields.get("pressure")) is None or not pressure.size:
        yield not_checked("runaway_pressure", "The run reached no report time, so the cells' pressures are not known.")
        return
    start, peak = float(case.pressure.max()), float(pressure.max())
    change = f"from {pressure_text(case, start)} to {pressure_text(case, peak)}"
    in_wells = {name: float(well.bhp.max()) for name, well in result.wells.items()}
    fix = "Inject less, give the injectors a pressure limit, or let fluid leave through a well or a boundary."
    if peak > start + RUNAWAY:
        yield error("runaway_pressure", f"The pressure ran away, {change}.", fix)
    elif in_wells and (highest := max(in_wells.values())) > start + RUNAWAY:
        name = max(in_wells, key=in_wells.__getitem__)
        severity = error if highest > start + 2 * RUNAWAY else warning
        yield severity(
            "runaway_pressure", f"The pressure in well {name} ran away to {pressure_text(case, highest)}.", fix
        )
    elif peak > max(3 * start, start + 400 * BAR):
        yield warning("runaway_pressure", f"The pressure rose {change}.", fix)
