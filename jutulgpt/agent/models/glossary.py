"""The keys as a reader is told them: few enough words for a small model's context."""

import functools
import re
from dataclasses import replace

from jutulgpt.spec.keys import CATALOGUE, Key

UNLISTED = re.compile(
    r"schedule\.periods\.|regions\.\*\.(curves|trace|width|[ijxy]$)|wells\.|producer\.|solver\.|.*\.(pvt|table)\."
    r"|boundaries\.[xy]|grid\.(d[xyz]|base_cells|layer_cells|refinement|grad)|.*\.(seed|correlation|heel|toe|kind)$"
)
"""Repeats of other keys, and those that a sentence seldom states. A reader may still use them."""
EXPLAINED = re.compile(
    r".*(heterogeneity|_ratio|relief|grid\.(cells|size|dimensions)|_time|_limit|total_|pore_volume|cell$|position"
    r"|perforations|\.layers|thickness|seasonal|snapshots|system|PHASE\.density|salinity|trapped)"
)
"""Keys whose names alone could mislead."""


@functools.cache
def glossary() -> list[Key]:
    keys: dict[str, Key] = {}
    for key in CATALOGUE.values():
        name = re.sub(r"\.(water|oil|gas)\.", ".PHASE.", key.name).replace("injector.", "WELL.").replace("*", "NAME")
        if not UNLISTED.match(key.name):
            keys.setdefault(name, replace(key, name=name, description=key.description if EXPLAINED.match(name) else ""))
    return sorted(keys.values(), key=lambda key: key.name.partition(".")[0].lower())
