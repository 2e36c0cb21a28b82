"""The working copy as OPM's own parser understands it."""

from pathlib import Path
from typing import Any

import opm.io.deck  # noqa: F401  (gives items their `defaulted`, `valid` and `value`)
from opm.io.ecl_state import EclipseState
from opm.io.parser import ParseContext, Parser, action
from opm.io.schedule import Schedule

# Flow has read the deck by now, and has let these pass.
_TOLERATED = ("PARSE_RANDOM_SLASH", "PARSE_MISSING_DIMS_KEYWORD", "SUMMARY_*")


class Parsed:
    def __init__(self, path: Path) -> None:
        self.deck = Parser().parse(str(path), ParseContext([(fault, action.ignore) for fault in _TOLERATED]))
        self.state = EclipseState(self.deck)
        self.schedule = Schedule(self.deck, self.state)

    def wells(self, step: int) -> dict[str, Any]:
        return {well.name: well for well in self.schedule.get_wells(step)}
