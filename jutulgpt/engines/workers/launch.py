"""How an engine's workers are started, and the environment that they get."""

import os
import re
import site
from pathlib import Path

from pydantic import BaseModel

import jutulgpt

_SHAPING = re.compile(r"(JULIA|JUTUL|JUTULDARCY|OMP|OPENBLAS|MKL)_\w+|(DY)?LD_LIBRARY_PATH|PYTHON(PATH|HOME)|HOME")
_INCIDENTAL = re.compile(r"PATH|LANG|LC_\w+|TZ")
_NETWORK = re.compile(r"(https?|all|no)_proxy|SSL_CERT_(FILE|DIR)|JULIA_PKG_SERVER", re.IGNORECASE)
_SECRET = re.compile(r"KEY|TOKEN|SECRET|PASS|CREDENTIAL|AUTH", re.IGNORECASE)


class Launch(BaseModel):
    name: str
    title: str
    """The worker's name on the screen, as in "starting Julia"."""
    service: str
    """A module with `start()` and `serve(job, link)`, and optionally `sources()` and `tidy()`."""
    environment: dict[str, str] = {}
    readable: list[Path] = []
    """What a confined worker needs besides the system's libraries and Python."""
    versions: dict[str, str] = {}
    """A worker that was started with other versions is replaced."""
    memory: float = 0.3
    """Gigabytes that a worker holds with a small case."""
    patience: float = 2.0
    """Seconds to wait for a busy worker before one is started beyond the cores: about what a start costs."""

    def shaping_variables(self) -> dict[str, str]:
        """Return the variables that can change a result. Workers that differ in them are not interchangeable."""
        variables = _inherited(_SHAPING) | self.environment
        root = str(Path(jutulgpt.__file__).parents[1])
        if root not in site.getsitepackages():
            variables["PYTHONPATH"] = os.pathsep.join(filter(None, [root, variables.get("PYTHONPATH")]))
        return variables

    def variables(self, confined: bool) -> dict[str, str]:
        """Return a worker's environment. Only listed names pass, because a secret can hide under any other."""
        variables = _inherited(_INCIDENTAL) | _inherited(_NETWORK) | self.shaping_variables()
        # The address of a proxy or a package server can hold a password.
        return {name: value for name, value in variables.items() if not (confined and _NETWORK.fullmatch(name))}


def reaches_workers(name: str) -> bool:
    """Return whether an unconfined worker gets the variable of this name."""
    return any(name in _inherited(names) for names in (_SHAPING, _INCIDENTAL, _NETWORK))


def _inherited(names: re.Pattern[str]) -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if names.fullmatch(name) and not _SECRET.search(name)}
