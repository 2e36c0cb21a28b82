"""The working copy as OPM's own parser understands it."""

from typing import Any

import opm.io.deck  # noqa: F401  (gives items their `defaulted`, `valid` and `value`)
from opm.io.ecl_state import EclipseState
from opm.io.parser import ParseContext, Parser, action
from opm.io.schedule import Schedule

from jutulgpt.engines.opm.working_copy import WorkingCopy
from jutulgpt.errors import UsageError

# Flow has read the deck by now, and has let these pass.
_TOLERATED = ("PARSE_RANDOM_SLASH", "PARSE_MISSING_DIMS_KEYWORD", "SUMMARY_*")


class Parsed:
    def __init__(self, copy: WorkingCopy) -> None:
        """Parse the copy, or raise UsageError for a fault that a lenient Flow let pass, such as a misspelt well."""
        try:
            context = ParseContext([(fault, action.ignore) for fault in _TOLERATED])
            self.deck = Parser().parse(str(copy.path), context)
            self.state = EclipseState(self.deck)
            self.schedule = Schedule(self.deck, self.state)
        except (RuntimeError, ValueError) as fault:
            raise UsageError(copy.with_places(" ".join(str(fault).split()))) from None

    def wells(self, step: int) -> dict[str, Any]:
        return {well.name: well for well in self.schedule.get_wells(step)}
