"""The versions of our own side of a run."""

import functools
import platform
from importlib.metadata import version


@functools.cache
def own_versions() -> dict[str, str]:
    return {"jutulgpt": version("jutulgpt"), "python": platform.python_version(), "machine": platform.machine()}
