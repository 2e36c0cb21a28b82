"""The check that each well's two pressures are related as its lift table says."""

from collections.abc import Iterator

import numpy as np

from jutulgpt.checks.event_replay import Replay
from jutulgpt.checks.scales import in_time
from jutulgpt.engines.packing import Floats
from jutulgpt.engines.result import Result
from jutulgpt.ledger.findings import Finding, error, warning
from jutulgpt.spec.arrays import Arrays
from jutulgpt.spec.lift import LiftTable
from jutulgpt.spec.model import Spec
from jutulgpt.spec.timeline import event_schedule
from jutulgpt.spec.well_lift import well_tables
from jutulgpt.units.constants import BAR

CHECK = "lift_table"
_TOLERANCE = 0.01
_HEAVIEST_COLUMN = 1.3e4
"""Pa/m. The simulator carries a pressure from the table's datum to the well's by the weight of what flows."""


def lift_tables_followed(spec: Spec, arrays: Arrays, result: Result) -> Iterator[Finding]:
    """Report a well that a tubing-head pressure held outside its table, or at another pressure than the table's."""
    from scipy.interpolate import RegularGridInterpolator

    schedule = event_schedule(spec)
    replay = Replay(schedule, result)
    for (name, kind), table in well_tables(spec, arrays, schedule).items():
        history = result.wells[name]
        is_held = replay.is_open(name, kind) & (np.array(history.control) == "thp") & (history.total_rate != 0)
        if history.thp is None or not is_held.any():
            continue
        share = replay.uptime(name) * spec.wells[name].fraction
        rates = {str(phase): np.abs(rate / share)[is_held] for phase, rate in history.rates.items()}
        points = np.column_stack([history.thp[is_held], *_places(table, rates)])
        axes = table.thp, table.water, table.gas, table.rates
        varying = [index for index, axis in enumerate(axes) if axis.size > 1]
        first, last = (np.array([axes[index][end] for index in varying]) for end in (0, -1))
        points = points[:, varying]
        is_outside = (np.abs(points - points.clip(first, last)) > _TOLERANCE * (last - first)).any(axis=1)
        if is_outside.any():
            seconds = float(result.steps[is_held] @ is_outside)
            message = f"For {in_time(seconds)} the rate or a ratio of well {name} lay outside its lift table."
            yield warning(CHECK, message, "The table was extrapolated. Extend it.")
        interpolated = RegularGridInterpolator([axes[index] for index in varying], table.bhp.squeeze())
        gap = np.abs(history.bhp[is_held] - interpolated(points.clip(first, last)))
        depth = float(arrays.centroids[arrays.wells[name][0], 2])
        allowed = _TOLERANCE * history.bhp[is_held] + _HEAVIEST_COLUMN * abs(depth - (table.datum or depth))
        if (is_off := (gap > allowed) & ~is_outside).any():
            seconds = float(result.steps[is_held] @ is_off)
            yield (error if seconds > _TOLERANCE * result.times[-1] else warning)(
                CHECK,
                f"For {in_time(seconds)} the bottom-hole pressure of well {name} was up to "
                f"{gap[is_off].max() / BAR:.3g} bar off its lift table.",
            )


def _places(table: LiftTable, rates: dict[str, Floats]) -> list[Floats]:
    """Return the water ratio, the gas ratio and the rate as the table defines them."""
    none = np.zeros_like(next(iter(rates.values())))
    oil, water, gas = (rates.get(phase, none) for phase in ("oil", "water", "gas"))
    ratios = {"WOR": (water, oil), "WCT": (water, oil + water), "WGR": (water, gas)}
    ratios |= {"GOR": (gas, oil), "GLR": (gas, oil + water), "OGR": (oil, gas)}
    pairs = (ratios[name] for name in (table.water_ratio, table.gas_ratio))
    flow = {"OIL": oil, "WAT": water, "GAS": gas, "LIQ": oil + water}[table.flow]
    return [*(np.divide(part, whole, out=none.copy(), where=whole > 0) for part, whole in pairs), flow]
