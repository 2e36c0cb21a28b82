"""The mass of each named gas that the wells move, whether the model follows components or has one fixed gas."""

import numpy as np

from jutulgpt.engines.packing import Floats
from jutulgpt.runs.flows import Flows
from jutulgpt.runs.solved import Solved
from jutulgpt.spec.compositions import parse_composition
from jutulgpt.spec.gases import molar_mass


def fixed_composition(solved: Solved) -> dict[str, float]:
    """Return the mole fractions of a named gas that is the same everywhere, and nothing for any other model."""
    text = solved.value("fluid.composition")
    return dict(parse_composition(text)) if isinstance(text, str) and not solved.case.molar_masses else {}


def mass_rates(solved: Solved, sign: int) -> dict[str, Floats]:
    """Return the kg/s of each component that all wells inject, for a sign of 1, or produce, for a sign of -1."""
    result, gas = solved.result, solved.case.phase("gas")
    if gas and (fractions := fixed_composition(solved)):
        flows = Flows.of(result)
        rate = (flows.injected if sign > 0 else flows.produced)["gas"] * gas.surface_density
        weights = {name: fraction * molar_mass(name) for name, fraction in fractions.items()}
        return {name: rate * weight / sum(weights.values()) for name, weight in weights.items()}
    rates: dict[str, Floats] = {}
    for history in result.wells.values():
        for name, rate in history.component_rates.items():
            rates[name.lower()] = rates.get(name.lower(), 0.0) + np.maximum(sign * rate, 0)
    return rates
