"""Flow as a child process, because a bad deck can abort it and the cause is only in its log."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from jutulgpt.engines.decks import fluids
from jutulgpt.engines.decks.deck import Deck
from jutulgpt.engines.opm import wheel
from jutulgpt.engines.opm.installation import FLOW_VARIABLE
from jutulgpt.engines.opm.phases import absent_phases, simulator_for
from jutulgpt.engines.opm.support import tuned_cuts

_OPTIONS = (
    "--output-dir=.",
    "--threads-per-process=1",
    # The initial state must be on disk when the first step is announced.
    "--enable-async-ecl-output=false",
    "--enable-esmry=false",
    # Otherwise Flow gets past a hard step by shutting a well, which is another model.
    "--min-time-step-before-shutting-problematic-wells-in-days=0",
)


def _options(deck: Deck, lenient: bool) -> Iterator[str]:
    yield from _OPTIONS
    if lenient:
        yield "--parsing-strictness=low"
    if (cuts := tuned_cuts(deck)) is not None:
        yield from ("--enable-tuning=true", f"--solver-max-restarts={cuts}")
        if deck.last("WELSEGS"):
            # After three switches Flow would keep such a well on its rate, even past its pressure limit.
            yield "--maximum-number-of-well-switches=30"
    if all((found := fluids.properties(deck, phase)) and found.compressibility == 0 for phase in deck.phases):
        # Only the wells fix the pressure then, and the usual preconditioner's matrix is singular without them.
        yield from ("--linear-solver=ilu0", "--matrix-add-well-contributions=true", "--linear-solver-max-iter=2000")
    if absent_phases(deck) and deck.last("ENDSCALE"):
        # The added phase's table cannot follow each cell's scaled end points, and is never read away from zero.
        yield "--check-satfunc-consistency=false"


@contextmanager
def started_flow(deck: Deck, path: Path, lenient: bool) -> Iterator["subprocess.Popen[str]"]:
    """Start Flow on a deck's working copy, and end it afterwards. A lenient Flow passes over unsupported keywords."""
    own = os.environ.get(FLOW_VARIABLE)
    command = [own] if own else [sys.executable, "-P", wheel.__file__, simulator_for(deck)]
    with subprocess.Popen(
        [*command, path.name, *_options(deck, lenient)],
        cwd=path.parent,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as flow:
        try:
            yield flow
        finally:
            with suppress(PermissionError):
                flow.kill()
