"""Which OPM Flow there is: the one that the settings name, the wheel, or a `flow` on PATH, in that order."""

import shutil
from importlib import metadata
from pathlib import Path

from jutulgpt.engines.protocol import Requirement

FLOW_VARIABLE = "OPM_FLOW_EXECUTABLE"
"""The environment variable that tells a worker to use an executable and not the wheel."""
_FIX = "Its wheels are for Linux on x86-64: `pip install {}`. Elsewhere, {}."


def version_of(distribution: str) -> str | None:
    try:
        return metadata.version(distribution)
    except metadata.PackageNotFoundError:
        return None


def executable(named: Path | None) -> Path | None:
    """Return the `flow` executable to use, or None where the wheel serves or there is no Flow."""
    found = shutil.which(named) if named else None if version_of("opm-simulators") else shutil.which("flow")
    return Path(found).resolve() if found else None


def requirements(named: Path | None) -> list[Requirement]:
    flow, wheel, parser = executable(named), None if named else version_of("opm-simulators"), version_of("opm")
    missing = f"{named} is not an executable" if named else "neither opm-simulators nor a `flow` on PATH"
    return [
        Requirement(
            name="OPM Flow",
            met=bool(flow or wheel),
            detail=str(flow) if flow else f"opm-simulators {wheel}" if wheel else missing,
            fix=None if flow or wheel else _FIX.format("opm-simulators", "put a `flow` on PATH"),
        ),
        Requirement(
            name="OPM's parser",
            met=bool(parser),
            detail=f"opm {parser}" if parser else "the Python package `opm` is not installed",
            fix=None if parser else _FIX.format("opm", "build opm-common with its Python bindings"),
        ),
    ]
