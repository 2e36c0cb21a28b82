"""How far apart the field curves of two runs are."""

import numpy as np

from jutulgpt.runs.record import Run

_JUDGED_CURVES = ("liquid", "gas", "pressure", "mass")
"""The kinds of curve that are compared. Rates and ratios are not, since they jump with each engine's time steps."""


def curve_gaps(run: Run, other: Run) -> dict[str, float]:
    """Return how far apart two runs' curves are. A trace of water is judged against all the liquid, not itself."""
    from jutulgpt.reporting.drawing.curves import field_curves

    assert run.case and run.result and other.case and other.result
    sides = field_curves(run.case, run.result), field_curves(other.case, other.result)
    times = np.union1d(run.case.report_times, other.case.report_times)
    kinds = {title: curve.kind for side in sides for title, curve in side.items() if curve.kind in _JUDGED_CURVES}
    # One engine may not report a state of the CO2, whereas a volume that is missing did not flow.
    kinds = {title: kind for title, kind in kinds.items() if kind != "mass" or all(title in side for side in sides)}
    values = {
        title: np.array([np.interp(times, *side[title][1:]) if title in side else 0 * times for side in sides])
        for title in kinds
    }
    # Where a gas well brings up a few barrels, they are judged against a thousandth of the pore volume.
    traces = {"liquid": 1e-3 * float(run.case.pore_volume.sum())} if "gas" in kinds.values() else {}
    gaps = {}
    for title, (ours, theirs) in values.items():
        scale = max(np.abs(values[like]).max() for like, kind in kinds.items() if kind == kinds[title])
        gap = np.abs(ours - theirs) / (max(scale, traces.get(kinds[title], 0.0)) or 1.0)
        gaps[title] = float(max(gap[-1], np.average(gap, weights=np.diff(times, prepend=0.0))))
    return gaps
