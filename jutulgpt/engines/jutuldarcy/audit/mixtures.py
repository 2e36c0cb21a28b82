"""Components and tracers: what a captured case has of them, and what each step moves."""

import re
from collections import defaultdict

import numpy as np

from jutulgpt.engines.case import PhaseName
from jutulgpt.engines.jutuldarcy.audit.capture import Capture
from jutulgpt.engines.jutuldarcy.audit.messages import Node, floats
from jutulgpt.engines.packing import Floats
from jutulgpt.engines.result import Result
from jutulgpt.engines.tracers import tracer_balance


def molar_masses(capture: Capture) -> dict[str, float]:
    """Return those of a compositional model's components, without water that is a phase of its own."""
    if capture.physics != "compositional":
        return {}
    mixture = (capture.message["fluid"]["system"].get("equation_of_state") or {}).get("mixture") or {}
    properties = mixture.get("properties") or []
    masses = {name: float(each["mw"]) for name, each in zip(capture.components, properties, strict=False)}
    return dict(list(masses.items())[capture.has_water_apart :])


def mole_fraction_fields(capture: Capture, overall: Floats) -> dict[str, Floats]:
    """Return each component's mole fraction in the oil and gas of each cell, which is zero where there is no gas."""
    names = [f"{re.sub(r'[^A-Za-z0-9]+', '_', name)}_mole_fraction" for name in capture.components]
    if not capture.has_water_apart:
        return dict(zip(names, overall, strict=False))
    gas = overall[1:].sum(axis=0)
    return dict(zip(names[1:], np.where(gas > 1e-5, overall[1:] / gas, 0.0), strict=True))


def water_and_gas_rates(mass_rate: float, mixture: Floats, surface_density: float) -> Floats:
    """Return an injector's rates where water is the first component, by what it is told to inject."""
    return np.asarray(np.array([mixture[0], 1 - mixture[0]]) * mass_rate / surface_density)


def _tracers(capture: Capture) -> dict[str, Node]:
    definition = capture.definition("TracerConcentrations")
    if definition is None:
        return {}
    names = [name.removeprefix("Tracer ") for name in definition["flux_type"]["names"]]
    return dict(zip(names, definition["flux_type"]["tracers"], strict=True))


def tracer_fields(capture: Capture, concentrations: Floats) -> dict[str, Floats]:
    """Return each tracer's concentrations. Those that a script does not name are numbered from 1."""
    names = (f"tracer_{re.sub(r'[^A-Za-z0-9-]+', '_', name)}" for name in _tracers(capture))
    return dict(zip(names, np.atleast_2d(concentrations), strict=True))


def tracer_phases(capture: Capture) -> dict[str, PhaseName]:
    """Return the carrier of each tracer that only follows one phase."""
    plain = {name: tracer for name, tracer in _tracers(capture).items() if tracer.type == "SinglePhaseTracer"}
    return {name: capture.phases[int(tracer["phase_index"]) - 1] for name, tracer in plain.items()}


class Streams:
    """What each well moved of each component and each tracer, step by step."""

    def __init__(self, capture: Capture) -> None:
        self._capture = capture
        self._names = list(_tracers(capture))
        # In these a phase's mass is its surface volume times one density.
        is_plain = capture.physics in ("single_phase", "immiscible", "black_oil")
        self._carriers = {
            name: capture.phases.index(phase)
            for name, phase in tracer_phases(capture).items()
            if is_plain and (phase == "water" or capture.physics != "black_oil")
        }
        start = capture.reservoir["initial"].get("TracerMasses")
        self._initial = self._final = np.zeros(0) if start is None else np.atleast_2d(floats(start)).sum(axis=1)
        self._components: dict[str, list[Floats]] = defaultdict(list)
        self._tracers: dict[str, list[dict[str, float]]] = defaultdict(list)

    def add_well(self, name: str, well: Node, component_rates: Floats, phase_rates: Floats) -> None:
        if self._capture.physics == "compositional":
            self._components[name].append(component_rates)
        if self._carriers and well.get("tracers") is not None:
            given = well["control"].get("tracers") if "injection_mixture" in well["control"] else well["tracers"]
            values = np.zeros(len(self._names)) if given is None else floats(given)
            masses = phase_rates * self._capture.surface_densities
            rates = {tracer: values[self._names.index(tracer)] * masses[row] for tracer, row in self._carriers.items()}
            self._tracers[name].append(rates)

    def end_step(self, step: Node) -> None:
        if step.get("tracer_masses") is not None:
            self._final = floats(step["tracer_masses"]).copy()

    def added_to(self, result: Result) -> Result:
        """Return the result with the wells' rates of components and tracers, and the tracers' balances."""
        for well, rates in self._components.items():
            result.wells[well].component_rates = dict(zip(self._capture.components, np.array(rates).T, strict=True))
        for tracer in self._carriers if self._tracers else ():
            for well, steps in self._tracers.items():
                result.wells[well].tracer_rates[tracer] = np.array([step[tracer] for step in steps])
            row = self._names.index(tracer)
            result.tracer_balances[tracer] = tracer_balance(result, tracer, self._initial[row], self._final[row])
        return result
