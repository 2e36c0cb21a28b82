"""The well controls that are optimised, their ranges, and the capacities that they share."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import stats

from jutulgpt.engines.packing import Floats
from jutulgpt.errors import UsageError
from jutulgpt.ledger.entries import by_key
from jutulgpt.ledger.keys import Key
from jutulgpt.runs.record import Run
from jutulgpt.runs.states import initial_mean_pressure
from jutulgpt.studies.parameters.parameter import (
    RATES,
    Parameter,
    held_operation,
    ledger_values,
    movable_entries,
    rounded,
)
from jutulgpt.studies.parameters.parsing import read_parameters

_CONTROLS = (*RATES, "wells.*.bhp", "schedule.periods.*.wells.*.bhp")


@dataclass(frozen=True)
class Controls:
    """The controls of a search. A point gives each control's place in its range, from 0 to 1."""

    parameters: list[Parameter]
    shared: list[list[int]]
    """Groups of rates whose sum may not exceed the run's own."""
    run: Run

    @property
    def ranges(self) -> Floats:
        """The lowest amounts, and the highest."""
        return np.array([parameter.distribution.support() for parameter in self.parameters]).T

    @property
    def own(self) -> Floats:
        """The run's point, which may lie outside the ranges."""
        low, high = self.ranges
        return np.asarray(([1.0 if p.is_factor else p.current or 0.0 for p in self.parameters] - low) / (high - low))

    def amounts(self, point: Floats) -> list[float]:
        low, high = self.ranges
        return [rounded(amount) for amount in low + point * (high - low)]

    def capacities(self) -> Floats:
        """Return the matrix that turns a step from the run's point into each shared capacity's relative excess."""
        widths = np.ptp(self.ranges, axis=0)
        rows = np.zeros((len(self.shared), len(self.parameters)))
        for row, group in zip(rows, self.shared, strict=True):
            row[group] = [self._fraction(place) * self.parameters[place].value_of(widths[place]) for place in group]
            row /= self.own_total(group)
        return rows

    def own_total(self, group: list[int]) -> float:
        """Return the rate that a group of wells has in the run, counting what lies in the model."""
        return sum(self._fraction(place) * (self.parameters[place].current or 0.0) for place in group)

    def _fraction(self, place: int) -> float:
        well = Key(self.parameters[place].entry.key).well
        entry = by_key(self.run.ledger).get(f"wells.{well}.fraction")
        return float(entry.value) if entry else 1.0

    def values(self, point: Floats) -> dict[str, object]:
        return held_operation(self.run, _is_total) | ledger_values(self.parameters, self.amounts(point), self.run)


def _is_total(key: Key) -> bool:
    """Return whether a key would tie a well's rate to the others' or to the duration."""
    return key.section == "targets" or "pore_volume" in key.name or key.name.startswith("total_")


def read_controls(texts: Sequence[str], run: Run) -> Controls:
    texts = texts or _usual_controls(run)
    # Keys without a range get theirs below, once it is known which of them share a capacity.
    unranged = "x1..x2"
    parameters = read_parameters(texts, run, lambda _: unranged)
    bare = {
        parameter.name for parameter in read_parameters([t for t in texts if "=" not in t], run, lambda _: unranged)
    }
    groups: dict[tuple[object, ...], list[int]] = defaultdict(list)
    for place, parameter in enumerate(parameters):
        _require_control(parameter, run)
        if parameter.name in bare and Key(parameter.name).name == "rate":
            traits = (_trait(parameter, name, run) for name in ("kind", "phase"))
            groups[Key(parameter.name).period, *traits].append(place)
    shared = [group for group in groups.values() if len(group) > 1]
    for place, parameter in enumerate(parameters):
        if parameter.name in bare:
            low, high = _usual_factors(parameter, any(place in group for group in shared), run)
            parameters[place] = replace(parameter, distribution=stats.uniform(low, high - low))
    return Controls(parameters, shared, run)


def _usual_controls(run: Run) -> list[str]:
    """Return the key of every well's target."""
    keys = [
        key
        for key, entry in movable_entries(run).items()
        if Key(key).matches(*_CONTROLS) and isinstance(entry.value, int | float) and entry.value > 0
    ]
    if not (targets := [key for key in keys if not _is_limit(key, run)]):
        raise UsageError("This run has no well rate or pressure that can be changed.")
    return targets


def _require_control(parameter: Parameter, run: Run) -> None:
    if Key(parameter.name).well is None or parameter.current is None:
        raise UsageError(f"`{parameter.name}` is no control that a well has in this run, as wells.NAME.rate is.")
    if _is_limit(parameter.name, run):
        raise UsageError(f"`{parameter.name}` is that well's limit, which stays in force. Move its target instead.")
    if parameter.choices or parameter.distribution.dist.name != "uniform":
        raise UsageError(f"`{parameter.name}` takes a range, LOW..HIGH.")


def _is_limit(key: str, run: Run) -> bool:
    """Return whether a `rate` or a `bhp` is the limit of a well whose target is the other."""
    name, control = Key(key).name, by_key(run.ledger).get(f"{Key(key).owner}.control")
    if name not in ("rate", "bhp") or control is None or not isinstance(control.value, str):
        return False
    return (control.value.casefold() == "bhp") != (name == "bhp")


def _trait(parameter: Parameter, name: str, run: Run) -> object:
    entry = by_key(run.ledger).get(f"{Key(parameter.name).owner}.{name}")
    return entry and entry.value


def _usual_factors(parameter: Parameter, is_shared: bool, run: Run) -> tuple[float, float]:
    """Return a control's usual range, as factors. A pressure may give 0.1 to 1.5 times the run's drawdown."""
    if Key(parameter.name).name != "bhp":
        return (0.1, 2.5) if is_shared else (0.5, 1.5)
    assert run.case and parameter.current
    direction = 1 if _trait(parameter, "kind", run) == "injector" else -1
    drawdown = max(direction * (1 - initial_mean_pressure(run.case) / parameter.current), 0.02)
    gentlest, hardest = 1 - direction * 0.9 * drawdown, 1 + direction * min(0.5 * drawdown, 0.5)
    return min(gentlest, hardest), max(gentlest, hardest)
