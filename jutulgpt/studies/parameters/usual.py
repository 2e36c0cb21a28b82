"""How uncertain a value is taken to be where nobody says."""

from jutulgpt.errors import UsageError
from jutulgpt.studies.parameters.parameter import Parameter

SIGMAS = {
    "permeability": 0.7,
    "kv_kh": 0.7,
    "compressibility": 0.7,
    "entry_pressure": 0.7,
    "viscosity": 0.3,
    "pressure": 0.05,
    "bhp": 0.05,
    "density": 0.03,
    "temperature": 0.015,
    "depth": 0.005,
}
"""Of the logarithm, by the first of these words that the key's last part holds."""
OTHER_SIGMA = 0.15


def usual_spread(parameter: Parameter) -> str:
    name = parameter.entry.key.rpartition(".")[2]
    if name == "seed":
        raise UsageError("Give the seeds, as in 1..20.")
    return f"lognormal(x1, {next((sigma for word, sigma in SIGMAS.items() if word in name), OTHER_SIGMA)})"
