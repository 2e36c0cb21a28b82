"""The physics of the case that Flow built."""

import numpy as np

from jutulgpt.engines.case import Features
from jutulgpt.engines.opm.outputs import Arrays, Outputs
from jutulgpt.engines.opm.tracers import deck_tracers

_DISSOLVED_GAS, _VAPORISED_OIL, _HYSTERESIS = 0, 1, 6
"""These are the places of Flow's switches in the LOGIHEAD array of its INIT file."""
_WATER_TABLES, _GAS_TABLES = 20, 23
"""At these places the TABDIMS array gives the start, the rows and the number of the saturation tables in TAB."""
_PADDING = 1e19
"""Flow fills the unused rows of a table with a number above this."""


def built_features(outputs: Outputs) -> Features:
    """Return the physics that Flow switched on. Its INIT file omits gravity, compaction and segments."""
    deck, init = outputs.deck, outputs.arrays("INIT")
    switches = init.get("LOGIHEAD").astype(bool)
    compressibilities = [rock.number(1, record) for rock in deck.all("ROCK") for record in range(len(rock.records))]
    return Features(
        gravity=not deck.last("NOGRAV"),
        capillary_pressure=len(deck.phases) > 1 and _has_capillary_pressure(init),
        hysteresis=switches[_HYSTERESIS],
        rock_compressibility=bool(deck.last("ROCKCOMP")) or any(compressibilities),
        dissolution=switches[_DISSOLVED_GAS] or switches[_VAPORISED_OIL],
        multisegment_wells=bool(deck.last("WELSEGS")),
        tracers=bool(deck_tracers(deck)) or (None if deck.last("TRACER") else False),
        # A deck that asks for one of these three is refused, or solved without it.
        diffusion=False,
        polymer=False,
        fractures=False,
    )


def _has_capillary_pressure(init: Arrays) -> bool:
    """Return whether the third column of any of Flow's tables for water or gas holds other than zeros."""
    sizes, tables = init.get("TABDIMS").astype(int), init.get("TAB")
    for place in (_WATER_TABLES, _GAS_TABLES):
        start, rows, count = sizes[place : place + 3]
        column = tables[start - 1 :][2 * rows * count : 3 * rows * count]
        if column[np.abs(column) < _PADDING].any():
            return True
    return False
