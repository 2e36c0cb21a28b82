"""A compositional model's components and tables, as its script needs them."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from jutulgpt.engines.jutuldarcy.rendering.literals import number
from jutulgpt.engines.jutuldarcy.rendering.refused_events import has_reservoir_rates
from jutulgpt.spec import gases
from jutulgpt.spec.compositions import Composition, parse_composition
from jutulgpt.spec.events import SetTargets
from jutulgpt.spec.fluid_systems import Compositional
from jutulgpt.spec.mixture_tables import TABULATED, MixtureTable, mixture_table
from jutulgpt.spec.model import Spec
from jutulgpt.spec.timeline import event_schedule


@dataclass(frozen=True)
class Mixture:
    table: MixtureTable
    in_place: str
    """It is the Julia source of the reservoir's gas."""

    @property
    def components(self) -> list[str]:
        return self.table.components

    @property
    def points(self) -> int:
        """The number of blends along each axis of the table."""
        return int(self.table.viscosity.shape[0]) if self.table.viscosity.ndim > 1 else 1

    @property
    def constants(self) -> dict[str, tuple[float, ...]]:
        return {name: gases.constants(name) for name in ("water", *self.components)}

    @property
    def standard_volumes(self) -> list[float]:
        return [gases.standard_molar_volume(name) for name in self.components]


def composition_source(text: str) -> str:
    """Return a composition as a named tuple of mole fractions. Only known components' names reach the script."""
    return f"({', '.join(f'{name} = {number(share)}' for name, share in parse_composition(text))},)"


def _named_gases(spec: Spec) -> list[Composition]:
    assert isinstance(spec.fluid, Compositional)
    texts = [spec.fluid.composition, *(event.control.composition for event in event_schedule(spec).control_events)]
    return [parse_composition(text) for text in texts if text]


def write_mixture(spec: Spec, folder: Path) -> Mixture | None:
    """Write a compositional model's tables into `arrays/`, and return what its script states. Others have none."""
    if not isinstance(spec.fluid, Compositional) or not spec.fluid.composition:
        return None
    table = mixture_table(_named_gases(spec), spec.initial.temperature, TABULATED)
    for name in ("pressure", "volume_times_pressure", "viscosity"):
        np.asarray(getattr(table, name), dtype="<f8").tofile(folder / "arrays" / f"gas_{name}.f64")
    return Mixture(table, composition_source(spec.fluid.composition))


def beyond_mixtures(spec: Spec) -> Iterator[tuple[str, str]]:
    """Yield what JutulDarcy cannot do of a spec's mixture and tracers, each with what to do about it."""
    if isinstance(spec.fluid, Compositional):
        if spec.fluid.water.pvt:
            yield "a table for the water of a compositional model", "Leave out fluid.water.pvt."
        schedule = event_schedule(spec)
        targets = [target for action in schedule.actions if isinstance(action, SetTargets) for target in action.targets]
        if has_reservoir_rates(schedule) or any(target.mode == "reinjection" for target in targets):
            yield "reservoir-volume rates or reinjection in a compositional model", "Give surface rates."
        if spec.tracers:
            yield "tracers in a compositional model", "Add a trace of a component, such as helium, to the injected gas."
    elif spec.tracers and len(spec.fluid.phases) > 1 and event_schedule(spec).gas_injectors:
        yield "tracers in a model with a gas injector, whose bore has segments", "Run it on OPM Flow."
    elif spec.tracers and spec.fluid.system == "co2_brine":
        yield "tracers in a CO2 model", "Set fluid.dissolution to false and run it on OPM Flow."
