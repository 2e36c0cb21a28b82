"""Which observations count, how far each may be off, and what a run predicts for them."""

from dataclasses import dataclass, replace

import numpy as np

from jutulgpt.engines.packing import Floats
from jutulgpt.errors import UsageError
from jutulgpt.reporting.values import counted, number
from jutulgpt.runs.record import Run
from jutulgpt.studies.match.observations import Observations, Series
from jutulgpt.studies.well_quantities import QUANTITIES, at_times
from jutulgpt.units.constants import DAY

NOISE = {"pressure": 0.01, "temperature": 0.003}
OTHER_NOISE = 0.05
FLOOR = 0.1
"""A value below this share of its series' largest gets the error of that share, or zeros would outweigh all else."""
_FOLLOWS_FROM = {
    **{name: [quantity.rate] for name, quantity in QUANTITIES.items() if quantity.rate},
    "water_cut": ["oil_production_rate", "water_production_rate"],
    "liquid_production_rate": ["oil_production_rate", "water_production_rate"],
    "gas_oil_ratio": ["oil_production_rate", "gas_production_rate"],
}


@dataclass(frozen=True)
class WeightedObservations:
    series: list[Series]
    errors: list[Floats]
    """The standard deviation of each observation."""

    def residuals(self, run: Run) -> Floats:
        """Return the run's departures from all observations, in standard deviations."""
        return np.concatenate(self.residuals_by_series(run))

    def residuals_by_series(self, run: Run) -> list[Floats]:
        # A well that this run shuts has no pressure or ratio. That counts as zero, and so as a poor match.
        predictions = (np.nan_to_num(predicted(run, series)) for series in self.series)
        return [(p - s.values) / e for p, s, e in zip(predictions, self.series, self.errors, strict=True)]


def misfit(residuals: Floats) -> float:
    """Return the root mean square of the residuals, which is about 1 for a run that is within the noise."""
    return float(np.sqrt(np.mean(residuals**2)))


def predicted(run: Run, series: Series) -> Floats:
    assert run.case and run.result
    return at_times(run.case, run.result, series.well, series.quantity, series.times)


def with_errors(observations: Observations, run: Run, noise: float | None) -> WeightedObservations:
    """Return the series that can be compared with the run, with their errors. The rest are noted in `left_out`."""
    present = {(series.well, series.quantity) for series in observations.series}
    kept = []
    for series in observations.series:
        sources = _FOLLOWS_FROM.get(series.quantity)
        if _is_idle(series, run):
            continue
        if sources and all((series.well, source) in present for source in sources):
            observations.left_out[series.name] = "follows from rates that are used, and would count them twice"
        elif (comparable := _comparable(series, run, observations)).times.size:
            kept.append(comparable)
    if not kept:
        causes = "; ".join(f"{what} {why}" for what, why in list(observations.left_out.items())[:3])
        raise UsageError(f"None of the observations can be compared with the run. {causes}.")
    return WeightedObservations(kept, [_errors(series, kept, run, noise) for series in kept])


def _is_idle(series: Series, run: Run) -> bool:
    """Return whether a series is zeros that every run would match, as an injector's production is."""
    assert run.case
    kinds = {
        c.kind for period in run.case.periods for name, c in period.controls.items() if series.well in (None, name)
    }
    return not series.values.any() and ("injector" if "inject" in series.quantity else "producer") not in kinds


def _comparable(series: Series, run: Run, observations: Observations) -> Series:
    assert run.case
    usable = (series.times > 0) & np.isfinite(predicted(run, series))
    if lost := int((~usable & (series.times != 0)).sum()):
        days = f"days {number(series.times[0] / DAY)} to {number(series.times[-1] / DAY)}"
        observations.left_out[series.name] = (
            f"has {counted(lost, 'value')} of {series.times.size:,} at times when the run has none: it spans {days}, "
            f"the run ends on day {number(run.case.duration / DAY)}, and a shut well has no pressure"
        )
    return replace(series, times=series.times[usable], values=series.values[usable])


def _errors(series: Series, every: list[Series], run: Run, noise: float | None) -> Floats:
    """Return each value's standard deviation. A series of zeros takes its scale from others of its kind."""
    kind = QUANTITIES[series.quantity].kind
    peers = [other for other in every if QUANTITIES[other.quantity].kind == kind]
    largest = max(max(np.abs(other.values).max(), np.abs(predicted(run, other)).max()) for other in peers) or 1.0
    own = np.abs(series.values).max()
    scale = 1.0 if kind == "fraction" else own if own > 0.01 * largest else largest
    return np.asarray((noise or NOISE.get(kind, OTHER_NOISE)) * np.maximum(np.abs(series.values), FLOOR * scale))
