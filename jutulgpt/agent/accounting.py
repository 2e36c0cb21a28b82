"""The old place of two functions of `overrides`."""

from jutulgpt.agent.overrides import scaled, stacked

__all__ = ["scaled", "stacked"]
