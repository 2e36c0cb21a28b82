"""What is to be gained, and the limits that the results must keep."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from jutulgpt.errors import UnclearError, UsageError
from jutulgpt.reporting.units import Units, shown
from jutulgpt.reporting.values import dollars, metric_text, percentage, quantity
from jutulgpt.runs.economics import CashFlow
from jutulgpt.runs.metrics import metric, metrics
from jutulgpt.runs.record import Run
from jutulgpt.spec.economics import Economics
from jutulgpt.spec.keys import keys_in
from jutulgpt.spec.money import in_dollars
from jutulgpt.spec.values import parse_value
from jutulgpt.studies.optimize.pressures import peak_rise
from jutulgpt.units.registry import UnitError, parse_quantity

PRICES = {
    "oil": ("oil_price", "70/bbl"),
    "gas": ("gas_price", "3/Mscf"),
    "water_production": ("water_cost", "5/bbl"),
    "water_injection": ("water_injection_cost", "3/bbl"),
    "gas_injection": ("gas_injection_cost", "3/Mscf"),
}
"""For each name that `--price` takes: its key in `economics`, and its amount for a run that has no economics."""
DISCOUNT = 0.1


@dataclass(frozen=True)
class PresentValue:
    economics: Economics
    is_the_runs_own: bool
    title = "Net present value"
    sign = 1

    @classmethod
    def at(cls, texts: Sequence[str], discount: float | None, run: Run) -> "PresentValue":
        """Return the goal with the run's own economics or else the usual prices, changed by those that are given."""
        assert run.solved
        own = run.solved.under("economics")
        usual = dict(_price(f"{name}={amount}") for name, (_, amount) in PRICES.items())
        values = (own or usual | {"discount_rate": DISCOUNT, "discounting": "as_earned"}) | dict(map(_price, texts))
        if discount is not None:
            values["discount_rate"] = discount
        return cls(Economics.model_validate(values), bool(own))

    def of(self, run: Run) -> float:
        assert run.solved
        return CashFlow.of(run.solved, self.economics).npv()

    def text(self, value: float, units: Units) -> str:
        return dollars(value)

    def terms(self, run: Run) -> str:
        assert run.case
        absent = tuple({"oil", "gas", "water"} - {phase.name for phase in run.case.phases})
        amounts = [
            f"{key.label} {quantity(value, shown(key.usual_unit))}"
            for name, key in keys_in("economics").items()
            if "USD" in key.unit and (value := getattr(self.economics, name)) and not name.startswith(absent)
        ]
        rest = "the rest is as in the run's `economics`" if self.is_the_runs_own else "there are no other costs"
        rate = percentage(self.economics.discount_rate)
        return f"Prices are: {', '.join(amounts)}. Cash is discounted at {rate} a year, and {rest}."


def _price(text: str) -> tuple[str, float]:
    """Return the key of `economics` and the SI value of a `--price`, whose dollar sign may be left out."""
    name, _, price = (part.strip() for part in text.partition("="))
    name = PRICES[name][0] if name in PRICES else name
    try:
        is_amount = name in keys_in("economics") and "USD" in keys_in("economics")[name].unit
        has_currency = re.search(r"\$|USD|dollar", price, re.IGNORECASE) or price == "0"
        value = parse_value(f"economics.{name}", price if has_currency else f"${price}")[0] if is_amount else None
    except UnclearError:
        value = None
    if value is None or value < 0:
        raise UsageError(
            f"--price {text}: write an amount for a volume, as in oil=70/bbl or gas=0.1/m3, for one of "
            f"{', '.join(PRICES)}, or an amount under its name in `economics`. Costs are positive."
        )
    return name, value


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
    return run.header.metrics | metrics(run.case, run.result, run.ledger)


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
            bound, unit = parse_quantity(in_dollars(parts[3].strip()))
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
