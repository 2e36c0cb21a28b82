"""What can be measured at a well or for the whole field, by name, and at other times than the solver's own."""

from typing import NamedTuple

import numpy as np

from jutulgpt.engines.case import Case
from jutulgpt.engines.packing import Floats
from jutulgpt.engines.result import Result
from jutulgpt.reporting.units import KINDS
from jutulgpt.runs.flows import PHASES, Flows, production_temperature
from jutulgpt.runs.states import initial_mean_pressure

SAME_TIME = 1e-6
"""The relative difference within which two times are the same. An engine may write them in single precision."""


class Quantity(NamedTuple):
    title: str
    kind: str
    """A kind of quantity that `Units` knows."""
    rate: str | None = None
    """The rate that a cumulative volume sums."""

    @property
    def unit(self) -> str:
        return KINDS[self.kind].si if self.kind in KINDS else "1"


QUANTITIES = {
    "bhp": Quantity("Bottom-hole pressure", "pressure"),
    "mean_pressure": Quantity("Mean pressure", "pressure"),
    "temperature": Quantity("Temperature", "temperature"),
    "water_cut": Quantity("Water cut", "fraction"),
    "gas_oil_ratio": Quantity("Gas-oil ratio", "gas_oil_ratio"),
}
for _phase in (*PHASES, "liquid"):
    _kind, _title = "gas" if _phase == "gas" else "liquid", _phase.capitalize()
    for _side, _noun in (("produced", "production"), ("injected", "injection")):
        if _side == "injected" and _phase not in ("water", "gas"):
            continue
        QUANTITIES[f"{_phase}_{_noun}_rate"] = Quantity(f"{_title} {_noun} rate", f"{_kind}_rate")
        QUANTITIES[f"{_phase}_{_side}"] = Quantity(f"{_title} {_side}", _kind, f"{_phase}_{_noun}_rate")


def by_step(result: Result, well: str | None, name: str) -> Floats:
    """Return a well's quantity, or with None the field's, at each of the solver's steps. NaN means it has none."""
    flows, history = Flows.of(result, [well] if well else None), result.wells[well] if well else None
    if rate := QUANTITIES[name].rate:
        return flows.cumulative(by_step(result, well, rate))
    values = {
        **{f"{phase}_production_rate": rate for phase, rate in flows.produced.items()},
        **{f"{phase}_injection_rate": rate for phase, rate in flows.injected.items()},
        "liquid_production_rate": flows.liquid,
    }.get(name)
    if name in ("water_cut", "gas_oil_ratio"):
        values = getattr(flows, name)
    elif history and name in ("bhp", "temperature") and (values := getattr(history, name)) is not None:
        values = np.where(np.array(history.control) == "shut", np.nan, values)
    elif not history and name in ("mean_pressure", "temperature"):
        values = result.mean_pressure if name == "mean_pressure" else production_temperature(result)
    return np.full_like(result.times, np.nan) if values is None else values


def at_times(case: Case, result: Result, well: str | None, name: str, times: Floats) -> Floats:
    """Return a quantity at any times: linear within steps, never across a change of controls, and NaN after the end."""
    values, ends = by_step(result, well, name), result.times
    if QUANTITIES[name].rate or name == "mean_pressure":
        first = initial_mean_pressure(case) if name == "mean_pressure" else 0.0
        found = np.interp(times, np.append(0.0, ends), np.append(first, values))
    else:
        step = np.minimum(np.searchsorted(ends * (1 + SAME_TIME), times), ends.size - 1)
        period = np.searchsorted([period.end for period in case.periods], ends - result.steps / 2)
        before = np.maximum(step - 1, 0)
        earlier = np.where((period[before] == period[step]) & np.isfinite(values[before]), values[before], values[step])
        found = values[step] + (earlier - values[step]) * np.clip((ends[step] - times) / result.steps[step], 0, 1)
    return np.where(times <= ends[-1] * (1 + SAME_TIME), found, np.nan)
