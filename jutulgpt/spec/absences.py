"""The meaning of an absence, for callers that have not moved to `lookup(key).absence`."""

from jutulgpt.spec.keys import lookup


def absence(key: str) -> str | None:
    return lookup(key).absence
