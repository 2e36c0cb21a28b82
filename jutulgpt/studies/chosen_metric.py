"""The result that a study is about."""

from jutulgpt.errors import UsageError
from jutulgpt.runs.metrics import metric
from jutulgpt.runs.record import Run

_BY_PURPOSE = ("npv", "co2_capacity", "oil_produced", "heat_produced", "plume_extent")


def chosen_metric(run: Run, name: str | None) -> str:
    known = run.header.metrics
    if name is None:
        names = (*_BY_PURPOSE, *_of_the_stream(known), "gas_produced", *_fallbacks(known))
        return next((name for name in names if known.get(name)), next(iter(known)))
    if name not in known:
        raise UsageError(f"This run has no metric {name!r}. Give --metric one of: {', '.join(known)}.")
    return name


def _of_the_stream(known: dict[str, float]) -> list[str]:
    """Return the purity of each injected component, the highest first, and then the tracers' arrivals."""
    injected = [name.partition(".")[2] for name in known if name.startswith("component_injected.")]
    purities = sorted((f"purity.{component}" for component in injected), key=lambda name: -known.get(name, 0.0))
    return [*purities, *(name for name in known if name.startswith("tracer_breakthrough_time."))]


def _fallbacks(known: dict[str, float]) -> tuple[str, ...]:
    """Return the metrics to try next. A run that only injects is judged by its wells' pressure, not a cell's."""
    pressures = ("max_injector_bhp", "peak_pressure_rise", "mean_pressure")
    return ("water_produced",) if known.get("water_produced") else pressures


def relative_change(value: float, base: float) -> float:
    """Return the change as a signed share of the base. From a base of zero, any change counts as 100 %."""
    return (value - base) / abs(base or value or 1.0)


def title_of(name: str) -> str:
    """Return a metric's title as it stands inside a sentence."""
    title = metric(name).title
    return title if title[:2].isupper() else title[0].lower() + title[1:]
