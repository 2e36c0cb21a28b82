"""The keys as a reader is told them: few enough words for a small model's context."""

import functools
from dataclasses import replace

from jutulgpt.spec.keys import CATALOGUE, SpecKey

_PLACEHOLDERS = {"water": "PHASE", "oil": "PHASE", "gas": "PHASE", "injector": "WELL", "*": "NAME"}


@functools.cache
def glossary() -> list[SpecKey]:
    """Return one key for all phases and one for all wells. A reader may use the hidden keys too."""
    keys: dict[str, SpecKey] = {}
    for key in CATALOGUE.values():
        if key.glossary != "hidden":
            name = ".".join(_PLACEHOLDERS.get(part, part) for part in key.name.split("."))
            description = key.description if key.glossary == "explained" else ""
            keys.setdefault(name, replace(key, name=name, description=description))
    return sorted(keys.values(), key=lambda key: key.name.partition(".")[0].lower())
