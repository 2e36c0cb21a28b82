import pytest

from jutulgpt.engines.decks.deck import read_deck
from jutulgpt.engines.opm.log import FlowLog
from jutulgpt.engines.opm.working_copy import write_working_copy
from tests.engines.small_deck import write

YEAR = 365 * 86400


@pytest.mark.parametrize(("days", "tries", "stalled"), [(1e-7, 2, True), (0.5, 2, False), (1e-7, 1, False)])
def test_a_solve_has_stalled_only_if_it_cuts_its_steps_and_gets_nowhere(tmp_path, days, tries, stalled):
    log = FlowLog(write_working_copy(read_deck(write(tmp_path)), tmp_path))
    for step in range(400):
        for _ in range(tries):
            log.read(f"Starting time step {step}, stepsize {days} days, at day {step * days}/365, date = 01-Jan-1983\n")
    assert (log.cuts, log.stalled(YEAR)) == (400 * (tries - 1), stalled)
