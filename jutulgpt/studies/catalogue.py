"""The studies by name. The commands, the chat, MCP and the Python API all offer what is listed here.

A study is the package of its name. That defines `Options`, and imports nothing slow so that `--help` stays quick. Its
module `procedure` has the function `conduct(study, options)`, which is annotated with the type of its outcome.
"""

import importlib
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, get_type_hints

if TYPE_CHECKING:
    from jutulgpt.studies.options import StudyOptions
    from jutulgpt.studies.outcome import Outcome
    from jutulgpt.studies.study import Study

STUDIES = {
    "crosscheck": "Run the same spec or deck on each other simulator, and compare.",
    "refine": "Estimate the numerical error, from finer grids and shorter time steps.",
    "impact": "Rank the values that you did not give by their effect on the result.",
    "ensemble": "Sweep or sample ledger keys, seeds and files, for P90, P50 and P10, maps and a NetCDF data set.",
    "match": "Fit ledger keys to observed well data.",
    "optimize": "Choose well controls for net present value or recovery, and confirm them with a validated run.",
}


def options_model(name: str) -> "type[StudyOptions]":
    model: type[StudyOptions] = importlib.import_module(f"jutulgpt.studies.{name}").Options
    return model


def procedure(name: str) -> "Callable[[Study, Any], Outcome]":
    conduct: Callable[[Study, Any], Outcome] = importlib.import_module(f"jutulgpt.studies.{name}.procedure").conduct
    return conduct


def outcome_model(name: str) -> "type[Outcome]":
    model: type[Outcome] = get_type_hints(procedure(name))["return"]
    return model
