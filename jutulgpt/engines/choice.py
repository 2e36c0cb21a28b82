"""The engines by name."""

from jutulgpt.engines.protocol import Engine, EngineName
from jutulgpt.settings import Settings

TITLES: dict[EngineName, str] = {"jutuldarcy": "JutulDarcy", "opm": "OPM Flow"}
"""In order of preference."""


def engine_named(name: EngineName, settings: Settings) -> Engine:
    if name == "opm":
        from jutulgpt.engines.opm.engine import OpmFlow

        return OpmFlow(settings)
    from jutulgpt.engines.jutuldarcy.engine import JutulDarcy

    return JutulDarcy(settings)
