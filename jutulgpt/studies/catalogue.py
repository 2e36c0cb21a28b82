"""The studies by name.

Each is a module of this package with a class `Options` and a function `conduct(study, options)` that gives an Outcome.
"""

import importlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from jutulgpt.agent.state import Context
from jutulgpt.errors import UsageError
from jutulgpt.runs.record import Run
from jutulgpt.settings import Settings
from jutulgpt.studies.outcome import Outcome
from jutulgpt.studies.study import Study, study_record


def perform(name: str, run: Run, options: Mapping[str, Any], context: Context) -> Outcome:
    """An option that is None was not given. Raises CancelledError if the context is cancelled."""
    module = importlib.import_module(f"jutulgpt.studies.{name}")
    try:
        parsed = module.Options(**{option: value for option, value in options.items() if value is not None})
    except ValidationError as problem:
        faults = "; ".join(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in problem.errors())
        raise UsageError(f"Bad option for {name}: {faults}.") from None
    study = Study(name, run, parsed, context)
    if name != "crosscheck":
        study.require_own_engine()
    with study.in_turn():
        outcome: Outcome = module.conduct(study, parsed)
    return outcome


def stored_study(folder: Path, settings: Settings) -> tuple[str, Run, dict[str, Any]]:
    """The name, the run and the options of the study that has this folder.

    Options can name files to read, so they are taken only from a study that this user asked for.
    """
    file = folder / "study.json"
    run = Run(folder.resolve().parent.parent)
    if not file.is_file() or not study_record(run, description := file.read_bytes(), settings).exists():
        raise UsageError(
            f"{file} is damaged, or is not of a study that you started on this machine. Give the study's own command, "
            "which reuses the members that are finished."
        )
    stored = json.loads(description)
    return stored["study"], run, stored["options"]
