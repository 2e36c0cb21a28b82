"""A compositional run in a report: the purity of what each well produces, and each component's balance."""

from collections.abc import Iterator

import numpy as np

from jutulgpt.reporting.drawing.charts import Chart, PlottedLine
from jutulgpt.reporting.drawing.style import SERIES
from jutulgpt.reporting.page import Table
from jutulgpt.reporting.units import Units
from jutulgpt.reporting.values import mass, percentage, quantity
from jutulgpt.runs import purity
from jutulgpt.runs.solved import Solved
from jutulgpt.spec.compositions import in_words, label, parse_composition

_MOST_CHARTS = 6


def charts(solved: Solved, units: Units) -> Iterator[Chart]:
    """Yield the composition of each producer's stream or, of many, that of all together."""
    produced = {well: fractions for well in solved.result.wells if (fractions := purity.mole_fractions(solved, [well]))}
    if len(produced) > _MOST_CHARTS:
        produced = {"all wells": purity.mole_fractions(solved)}
    times = units["time"].of(solved.result.times)
    for well, fractions in produced.items():
        lines = [
            PlottedLine(label(name), times, 100 * fraction, SERIES[place % len(SERIES)])
            for place, (name, fraction) in enumerate(fractions.items())
        ]
        yield Chart(f"Produced by {well} (mole %)", units["time"].titled("Time"), lines, from_zero=True)


def tables(solved: Solved, units: Units) -> Iterator[Table]:
    """Yield each component's balance and, where production is broken by injection or rest, each stretch's purity."""
    if not solved.case.molar_masses or not solved.result.balances:
        return
    terms = ("initial", "injected", "produced", "inflow", "outflow", "final")
    rows = [
        [label(name), *(mass(round(getattr(balance, term))) for term in terms)]
        for name, balance in solved.result.balances.items()
    ]
    columns = ["Component", "At the start", "Injected", "Produced", "Flowed in", "Flowed out", "At the end"]
    yield Table("Balance of each component", columns, rows)
    stored, stretches = purity.stored_component(solved), purity.withdrawals(solved)
    if stored is None or len(stretches) < 2:
        return
    fraction, times = purity.mole_fractions(solved)[stored], solved.result.times
    rows = [
        [
            quantity(times[steps][-1], units["time"], 3),
            *map(percentage, (purity.mean_fractions(solved, steps)[stored], np.min(fraction[steps]))),
        ]
        for steps in stretches
    ]
    note = "These are mole fractions in what all wells produce, without water."
    yield Table(f"Purity of the {label(stored)} in each withdrawal", ["Ends after", "Mean", "Lowest"], rows, note)


def sentences(solved: Solved, units: Units) -> Iterator[str]:
    """Yield what a named gas is, and what its model leaves out."""
    if not isinstance(text := solved.value("fluid.composition"), str):
        return
    gas = in_words(parse_composition(text))
    if solved.value("fluid.system") != "compositional":
        yield f"The gas is {gas}. Those of its properties that were not stated are CoolProp's."
        return
    injected = {entry.value for key, entry in solved.ledger.items() if key.endswith(".composition") and entry.value}
    others = sorted({in_words(parse_composition(each)) for each in injected} - {gas})
    yield f"The gas in place is {gas}" + (f", and the wells inject {'; '.join(others)}." if others else ".")
    yield (
        "Density and viscosity follow each cell's composition and pressure, from CoolProp. The gases mix within each "
        "cell, so coarse cells lower the purity; diffusion, dissolution in water and reactions are left out."
    )
