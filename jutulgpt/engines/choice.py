"""The engines by name, for the callers that have not yet moved to `registry`."""

from jutulgpt.engines.registry import ENGINES, engine_named

__all__ = ["TITLES", "engine_named"]
TITLES = {name: engine.title for name, engine in ENGINES.items()}
