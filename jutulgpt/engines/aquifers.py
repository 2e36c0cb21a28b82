"""Aquifers that an engine builds in several parts."""

from collections.abc import Iterable

import numpy as np

from jutulgpt.engines.case import Aquifer


def joined_aquifers(parts: Iterable[Aquifer]) -> list[Aquifer]:
    """Return one aquifer for each name, with the cells, the storage and the mean time constant of its parts."""
    joined: dict[str, Aquifer] = {}
    for part in parts:
        whole = joined.setdefault(part.name, part)
        if whole is part:
            continue
        whole.connected_cells = np.union1d(whole.connected_cells, part.connected_cells)
        if whole.storage and whole.time_constant and part.storage and part.time_constant:
            index = whole.storage / whole.time_constant + part.storage / part.time_constant
            whole.storage += part.storage
            whole.time_constant = whole.storage / index
    return list(joined.values())
