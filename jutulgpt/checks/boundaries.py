"""Checks on flow through a spec's open sides."""

from collections.abc import Iterator

from jutulgpt.engines.packing import Floats
from jutulgpt.engines.result import Result
from jutulgpt.ledger.findings import Finding, warning
from jutulgpt.spec.arrays import Integers
from jutulgpt.spec.model import Side

LARGE_SHARE = 0.2


def inflow_is_resolved(sides: dict[Side, Integers], water_saturation: Floats, result: Result) -> Iterator[Finding]:
    """Water that enters a cell of oil or gas has that cell's mobility in JutulDarcy, and its own in OPM Flow."""
    inflow = sum(balance.inflow - balance.outflow for balance in result.balances.values())
    produced = sum(balance.produced for balance in result.balances.values())
    dry = [side for side, cells in sides.items() if (water_saturation[cells] < 0.95).any()]
    if dry and inflow > LARGE_SHARE * produced > 0:
        yield warning(
            "boundary_inflow",
            f"Water from outside makes up for {inflow / produced:.0%} of what is produced, and enters cells of oil or "
            f"gas (at {', '.join(dry)}). How fast it does so depends on the grid and on the engine.",
            "Extend the model into the water leg, or run `jutulgpt crosscheck` and `jutulgpt refine`.",
        )
