"""The documentation of the installed JutulDarcy, as Julia reports it."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from jutulgpt.engines.jutuldarcy.installation import Installation
from jutulgpt.engines.workers.supervisor import WorkerError
from jutulgpt.errors import UsageError

_PACKAGES = ("JutulDarcy", "Jutul", "GeoEnergyIO", "MultiComponentFlash")
_ROLES = {"simulator": "JutulDarcy", "framework": "Jutul", "peripheral": ["MultiComponentFlash"]}


class JuliaDocumentation:
    def __init__(self, installation: Installation, call: Callable[[str, dict[str, Any]], Any]) -> None:
        self._installation, self._call = installation, call
        self.shortfall = installation.shortfall()

    def state(self) -> str:
        """Return a hash of the packages' versions, and of the last edit to any that is used in place."""
        project = self._installation.project
        state: list[object] = [project.folder, _ROLES, Path(__file__).with_name("reflection.jl").read_bytes()]
        for name in filter(project.packages.__contains__, _PACKAGES):
            state.append(project.packages[name])
            if source := project.source_of(name):
                state.append(max((file.stat().st_mtime_ns for file in (source / "src").rglob("*.jl")), default=0))
        return hashlib.sha256(repr(state).encode()).hexdigest()[:16]

    def catalogue(self) -> dict[str, Any]:
        try:
            return {**self._call("jutulgpt.engines.jutuldarcy.reflection:reflect", {}), **_ROLES}
        except WorkerError as failure:
            raise UsageError(f"JutulDarcy's docstrings could not be read. {failure}") from failure
