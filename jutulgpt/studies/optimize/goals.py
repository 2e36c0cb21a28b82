"""What is to be gained, and the limits that the results must keep."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from jutulgpt.errors import UsageError
from jutulgpt.reporting.units import Units
from jutulgpt.reporting.values import metric_text, number, percentage
from jutulgpt.runs.metrics import metric, metrics
from jutulgpt.runs.record import Run
from jutulgpt.studies.optimize.pressures import peak_rise
from jutulgpt.studies.well_quantities import by_step
from jutulgpt.units.constants import YEAR
from jutulgpt.units.registry import UnitError, parse_quantity, parse_unit

PRICES = {
    "oil": ("oil_production_rate", 1, "70/bbl"),
    "gas": ("gas_production_rate", 1, "3/Mscf"),
    "water_production": ("water_production_rate", -1, "5/bbl"),
    "water_injection": ("water_injection_rate", -1, "3/bbl"),
    "gas_injection": ("gas_injection_rate", -1, "3/Mscf"),
}
"""For each price: the rate that it is paid on, 1 for an income or -1 for a cost, and its default amount."""


@dataclass(frozen=True)
class PresentValue:
    prices: dict[str, str]
    discount: float
    title = "Net present value"
    sign = 1

    @classmethod
    def at(cls, texts: Sequence[str], discount: float) -> "PresentValue":
        prices = {name: usual for name, (_, _, usual) in PRICES.items()}
        for text in texts:
            name, _, price = (part.strip() for part in text.partition("="))
            prices[name] = re.sub(r"\$|USD", "", price).strip()
            try:
                if name not in PRICES or _per_volume(prices[name]) < 0:
                    raise UnitError
            except UnitError:
                raise UsageError(
                    f"--price {text}: write an amount for a volume, as in oil=70/bbl or gas=0.1/m3, for one of "
                    f"{', '.join(PRICES)}. Costs are positive."
                ) from None
        return cls(prices, discount)

    def of(self, run: Run) -> float:
        """Return the net present value. Each step's cash is discounted from the middle of that step."""
        result = run.result
        assert result
        cash = sum(
            sign * _per_volume(self.prices[name]) * by_step(result, None, rate)
            for name, (rate, sign, _) in PRICES.items()
        )
        years = (result.times - result.steps / 2) / YEAR
        return float(np.cumsum(cash * result.steps / (1 + self.discount) ** years)[-1])

    def text(self, value: float, units: Units) -> str:
        return f"{number(value / 1e6)} million" if abs(value) >= 1e6 else number(value)

    def terms(self, run: Run) -> str:
        assert run.case
        present = {phase.name for phase in run.case.phases}
        prices = [f"{name.replace('_', ' ')} {p}" for name, p in self.prices.items() if name.split("_")[0] in present]
        return f"Prices are {', '.join(prices)}, discounted at {percentage(self.discount)} a year, with no other costs."


def _per_volume(text: str) -> float:
    amount, unit = parse_quantity(text)
    if unit.si != parse_unit("1/m^3").si and amount:
        raise UnitError
    return amount


@dataclass(frozen=True)
class MetricGoal:
    name: str
    sign: int
    """This is 1 to raise the metric, and -1 to lower it."""

    @property
    def title(self) -> str:
        return metric(self.name).title

    def of(self, run: Run) -> float:
        return measured(self.name, run)

    def text(self, value: float, units: Units) -> str:
        return metric_text(self.name, value, units)


Goal = PresentValue | MetricGoal


def measured(name: str, run: Run) -> float:
    """Return a metric of the run. A breakthrough that never came counts as one at the end."""
    never = run.case.duration if name.endswith("breakthrough_time") and run.case else np.nan
    return run.header.metrics.get(name, never)


def present_metrics(run: Run) -> dict[str, float]:
    """Return the run's metrics as they are worked out now. An older run's peak pressure left out its wells."""
    assert run.case and run.result
    return run.header.metrics | metrics(run.case, run.result)


@dataclass(frozen=True)
class Limit:
    metric: str
    bound: float
    sign: int
    """This is 1 for a ceiling, and -1 for a floor."""

    @classmethod
    def read(cls, text: str, run: Run) -> "Limit":
        parts = re.fullmatch(r"\s*([\w.-]+)\s*([<>])=?(.*)", text)
        if not parts or parts[1] not in present_metrics(run):
            raise UsageError(
                f"--limit {text}: write METRIC<=VALUE or METRIC>=VALUE, as in 'peak_pressure<=300 bar', with one of "
                f"{', '.join(present_metrics(run))}."
            )
        try:
            bound, unit = parse_quantity(parts[3])
        except UnitError as problem:
            raise UsageError(f"--limit {text}: {problem}") from None
        if unit.si != metric(parts[1]).unit and (bound or unit.name != "1"):
            raise UsageError(f"--limit {text}: the value needs a unit of the kind of {metric(parts[1]).unit}.")
        if "rise" in parts[1]:
            bound -= unit.offset  # A rise is a difference, to which the offset of a gauge pressure does not apply.
        return cls(parts[1], bound, 1 if parts[2] == "<" else -1)

    @property
    def holds_pressure(self) -> bool:
        """Whether it is a ceiling on the pressure of the whole model or of its injectors."""
        return self.sign > 0 and self.metric in ("peak_pressure", "peak_pressure_rise", "max_injector_bhp")

    def value(self, run: Run) -> float:
        """Return the limited result. A pressure, or its rise, includes the wells' at every solver step."""
        name, _, region = self.metric.partition(".")
        if name == "peak_pressure_rise":
            return peak_rise(run, region)
        if name in ("peak_pressure", "max_injector_bhp"):
            return present_metrics(run).get(self.metric, np.nan)
        return measured(self.metric, run)

    def room(self, run: Run, base: Run) -> float:
        """Return the room that is left, as a share of the bound. It is negative beyond the bound."""
        scale = abs(self.bound) or abs(self.value(base)) or 1.0
        return self.sign * (self.bound - self.value(run)) / scale

    def value_text(self, run: Run, units: Units) -> str:
        return metric_text(self.metric, self.value(run), units)

    def text(self, units: Units) -> str:
        side = "at most" if self.sign > 0 else "at least"
        return f"{metric(self.metric).title} {side} {metric_text(self.metric, self.bound, units)}"
