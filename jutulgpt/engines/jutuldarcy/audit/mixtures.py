"""Components and tracers: what a captured case has of them, and what each step moves."""

import re

import numpy as np

from jutulgpt.engines.case import PhaseName
from jutulgpt.engines.jutuldarcy.audit.capture import Capture
from jutulgpt.engines.jutuldarcy.audit.messages import Node, floats
from jutulgpt.engines.packing import Floats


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
    return dict(zip(names[1:], np.where(gas > 1e-7, overall[1:] / gas, 0.0), strict=True))


def water_and_gas_rates(mass_rate: float, mixture: Floats, surface_density: float) -> Floats:
    """Return an injector's rates where water is the first component, by what it is told to inject."""
    return np.asarray(np.array([mixture[0], 1 - mixture[0]]) * mass_rate / surface_density)


def _tracers(capture: Capture) -> dict[str, Node]:
    definition = capture.definition("TracerConcentrations")
    if definition is None:
        return {}
    names = [name.removeprefix("Tracer ") for name in definition["flux_type"]["names"]]
    return dict(zip(names, definition["flux_type"]["tracers"], strict=True))


def tracer_names(capture: Capture) -> list[str]:
    """Return the tracers' names. Those that a script does not name are numbered from 1."""
    return list(_tracers(capture))


def tracer_phases(capture: Capture) -> dict[str, PhaseName]:
    """Return the carrier of each tracer that only follows one phase."""
    plain = {name: tracer for name, tracer in _tracers(capture).items() if tracer.type == "SinglePhaseTracer"}
    return {name: capture.phases[int(tracer["phase_index"]) - 1] for name, tracer in plain.items()}


def tracer_rates(capture: Capture, well: Node, phase_rates: Floats) -> dict[str, float]:
    """Return the kilograms a second of each tracer's carrier through a well, times its concentration there."""
    if capture.is_compositional or well.get("tracers") is None:
        return {}
    injects = "injection_mixture" in well["control"]
    concentrations = well["control"].get("tracers") if injects else well["tracers"]
    names, masses = tracer_names(capture), phase_rates * capture.surface_densities
    values = dict(zip(names, np.zeros(len(names)) if concentrations is None else floats(concentrations), strict=True))
    return {name: float(values[name] * masses[capture.phases.index(of)]) for name, of in tracer_phases(capture).items()}
