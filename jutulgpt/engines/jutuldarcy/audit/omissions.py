"""What a script went without: absent packages, its plotting, and its calls of Pkg."""

from collections.abc import Iterator
from pathlib import Path

from jutulgpt.engines.jutuldarcy.audit.messages import Node
from jutulgpt.engines.jutuldarcy.audit.trace import Place, Trace
from jutulgpt.ledger.findings import Finding, note, warning

_OUTCOMES = {"plotting": "the plotting is skipped", "package": "the script runs only until it needs it"}


class Omissions:
    def __init__(self, ending: Node, trace: Trace) -> None:
        self._places: dict[str, dict[str, Place]] = {}
        for kind, name, file, line in ending["omissions"]:
            self._places.setdefault(kind, {})[name] = trace.place(file, line)

    def _of(self, kind: str) -> dict[str, Place]:
        return self._places.get(kind, {})

    @property
    def activated(self) -> list[Path]:
        """The project that the script activated for itself, if it did."""
        return [Path(folder) for folder in self._of("activation")]

    def findings(self) -> Iterator[Finding]:
        for kind, outcome in _OUTCOMES.items():
            for name, place in self._of(kind).items():
                # The linter uses the same words, so that the user reads it once.
                message = f"{place}: the package {name} is not installed, so {outcome}."
                yield place.warning("missing_package", message, _how_to_add(name))
        if (drawn := self._of("drawing")) and not self._of("plotting"):
            message = f"The plotting was skipped, because no Makie package such as GLMakie is loaded: {_listed(drawn)}."
            yield warning("missing_package", message, "To have it, add `using GLMakie` to the script.")
        if calls := self._of("installation"):
            # A developed package may be the user's own build of the simulator.
            yield (warning if "Pkg.develop" in calls else note)(
                "installation_skipped",
                f"A run installs nothing and changes no project, so it skipped {_listed(calls)}.",
                "If the script needs those packages or versions, install them in its project first.",
            )

    def cause(self, lack: str, thrown: str) -> str:
        """Say why a statement could not run, given what it lacked ("name" or "value") and Julia's own message."""
        plotting = list(self._of("plotting"))
        if lack == "value":
            packages = " or ".join(plotting or ["GLMakie"])
            return f"This statement needs a value from the plotting, which was skipped for want of {packages}."
        packages = " or ".join([*self._of("package"), *plotting])
        return f"{thrown.partition(' in `')[0].splitlines()[0]}. It may come from {packages}, which is not installed."


def _how_to_add(package: str) -> str:
    return f'To have it, add it to the script\'s project: `import Pkg; Pkg.add("{package}")`.'


def _listed(places: dict[str, Place]) -> str:
    return ", ".join(f"{name} ({place})" for name, place in places.items())
