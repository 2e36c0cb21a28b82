"""The analytical aquifers that a rendered script gives the reservoir as its sources, and what they supplied."""

import numpy as np

from jutulgpt.engines.aquifers import joined_aquifers
from jutulgpt.engines.case import Aquifer
from jutulgpt.engines.jutuldarcy.audit.capture import RESERVOIR, Capture
from jutulgpt.engines.jutuldarcy.audit.messages import Node, floats

_FIELDS = {"name", "cells", "storage", "time_constant", "influence"}


def analytical_aquifers(capture: Capture) -> list[Aquifer]:
    """Return the aquifers that the solver was handed for every step."""
    first, *later = ([one for one in forces.on_reservoir("sources") if _is_aquifer(one)] for forces in capture.forces)
    if any(len(sources) != len(first) for sources in later):
        return []
    return joined_aquifers(
        Aquifer(
            name=source["name"],
            kind="carter_tracy" if floats(source["influence"]).size else "fetkovich",
            connected_cells=floats(source["cells"]).astype(int) - 1,
            own_cells=[],
            storage=source["storage"],
            time_constant=source["time_constant"],
        )
        for source in first
    )


def _is_aquifer(source: object) -> bool:
    return isinstance(source, Node) and source.type == "Aquifer" and set(source) >= _FIELDS


class AquiferInflux:
    """The surface volume of water that each aquifer gives a second, step by step, from the solver's own equations."""

    def __init__(self, capture: Capture) -> None:
        self._capture, self._aquifers = capture, analytical_aquifers(capture)
        self.rates: dict[str, list[float]] = {aquifer.name: [] for aquifer in self._aquifers}

    def add(self, flows: list[Node]) -> None:
        """Add a step, given what each kind of force took from its cells."""
        sources = [force for force in flows if (force["part"], force["kind"]) == (RESERVOIR, "sources")]
        for aquifer in self._aquifers:
            leaving = sum(
                floats(force["leaving"])[:, np.isin(floats(force["cells"]) - 1, aquifer.connected_cells)].sum()
                for force in sources
            )
            density = self._capture.surface_densities[self._capture.phases.index("water")]
            self.rates[aquifer.name].append(float(-leaving / density))
